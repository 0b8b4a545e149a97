//! Creating, equipping, attaching, moving and destroying.

use sinew::glam::{Quat, Vec3};
use sinew::{
    Asset, AssetType, Attachment, Clip, Goal, InteractionRequest, InteractionSet, Layer, Library, Object, Result,
    World, WorldTransform,
};

use crate::game::{Deed, Game};

/// Few, so that a million frames take minutes.
const MOST_OBJECTS: usize = 5;

/// How to make one of the scene's objects again, from whichever edition of its assets is loaded.
#[derive(Clone)]
pub struct Recipe {
    skeleton: String,
    clip: Option<String>,
    components: Vec<(&'static str, String)>,
    carried: Vec<Recipe>,
}

impl Recipe {
    pub fn of_all(world: &World) -> Vec<Self> {
        world.objects().map(|object| Self::of(world, object)).collect()
    }

    fn of(world: &World, object: Object) -> Self {
        let carried = world.objects().filter(|&other| world.parent(other).unwrap() == Some(object));
        Self {
            skeleton: world.skeleton(object).unwrap().name().into(),
            clip: world.layer(object, 0).unwrap().map(|layer| layer.clip.name().into()),
            components: world.components(object).unwrap().iter().map(|it| (it.kind(), it.name().into())).collect(),
            carried: carried.map(|other| Self::of(world, other)).collect(),
        }
    }

    /// After a reload some parts may no longer fit. It then does without them.
    fn make(&self, world: &mut World, library: &Library, place: WorldTransform) -> Result<Object> {
        let object = match library.get(&self.skeleton) {
            Ok(skeleton) => world.create(&skeleton, place)?,
            Err(_) => world.create_prop(place)?,
        };
        if let Some(clip) = &self.clip {
            _ = world.set_layers(object, &[Layer::new(&library.get::<Clip>(clip)?)]);
        }
        for (kind, name) in &self.components {
            _ = world.add_component(object, library.find(kind, name)?);
        }
        for recipe in &self.carried {
            let carried = recipe.make(world, library, place)?;
            _ = world.attach(carried, object, Attachment::Skeleton);
        }
        Ok(object)
    }
}

pub fn create(game: &mut Game) -> Result<()> {
    while game.objects().len() >= MOST_OBJECTS {
        let doomed = game.any_object().unwrap();
        game.world.destroy(doomed)?;
    }
    let (recipe, mut place) = (game.recipes[game.random.below(game.recipes.len())].clone(), game.any_place());
    let object = recipe.make(&mut game.world, &game.library, place).unwrap();
    // One who interacts needs a partner whose path crosses its own.
    if recipe.components.iter().any(|component| component.0 == InteractionSet::KIND) {
        let (turn, scale) = (place.rotation, place.scale);
        place.position = place.transform_point(Vec3::new(1.6, 0.0, -1.0));
        place.rotation *= Quat::from_rotation_y(-21_f32.to_radians());
        let partner = recipe.make(&mut game.world, &game.library, place).unwrap();
        game.runners = vec![(object, turn * Vec3::Z * 4.0 * scale), (partner, place.rotation * Vec3::Z * 5.65 * scale)];
        for player in [object, partner] {
            _ = game.world.set_interaction_requests(player, &[InteractionRequest::new("tackle").only_once()]);
        }
    }
    Ok(())
}

/// Moves a runner as a game's controller does.
pub fn run(world: &World, runner: Object, velocity: Vec3, dt: f32) -> Result<()> {
    let (mut base, control) = (world.base(runner)?, world.interaction(runner)?.map_or(0.0, |status| status.control));
    base.position += (velocity * dt * (1.0 - control)).as_dvec3();
    world.set_base(runner, base)?;
    world.set_parameter(runner, "speed", velocity.length() / base.scale)?;
    world.set_goal(runner, &Goal::Velocity { velocity, facing: Vec3::ZERO })
}

fn attach(game: &mut Game, child: Object) -> Result<()> {
    let parent = game.any_object().unwrap();
    let offset = WorldTransform::new(game.any_vector(1.0).as_dvec3(), Quat::from_scaled_axis(game.any_vector(2.0)));
    let attachment = match game.random.below(3) {
        0 => Attachment::Skeleton,
        1 => Attachment::Base { offset },
        _ => Attachment::Joint { joint: game.any_joint(parent), offset },
    };
    game.world.attach(child, parent, attachment)
}

fn is_component(asset: &Asset) -> bool {
    !["clip", "skeleton"].contains(&asset.kind())
}

pub const DEEDS: &[Deed] = &[
    Deed("create", 12, |game, _| create(game)),
    Deed("destroy", 6, |game, object| game.world.destroy(object)),
    Deed("add a component", 80, |game, object| {
        let asset = game.any_asset(is_component);
        game.world.add_component(object, asset)
    }),
    Deed("remove a component", 20, |game, object| {
        let worn = game.pick(&game.world.components(object)?);
        let asset = worn.unwrap_or_else(|| game.any_asset(is_component));
        game.world.remove_component(object, asset)
    }),
    Deed("attach", 10, attach),
    Deed("detach", 20, |game, object| game.world.detach(object)),
    Deed("teleport", 15, |game, object| {
        let place = game.any_place();
        game.world.teleport(object, place)
    }),
    Deed("jump without a teleport", 4, |game, object| {
        let place = game.any_place();
        game.world.set_base(object, place)
    }),
    Deed("pause", 10, |game, object| game.world.set_paused(object, game.random.below(5) == 0)),
    Deed("scale time", 8, |game, object| {
        let scale = game.pick(&[0.0, 0.3, 1.0, 1.0, 1.0, 3.0]).unwrap();
        game.world.set_time_scale(object, scale)
    }),
];
