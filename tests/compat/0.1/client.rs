//! A program written for Sinew 0.1. It must build and pass, unchanged, with every later release.

use std::f32::consts::{FRAC_PI_2, SQRT_2};
use std::ops::Range;
use std::sync::Arc;

use sinew::cook::Package;
use sinew::glam::{DVec3, Mat4, Quat, Vec3};
use sinew::*;

const ORIGIN: WorldTransform = WorldTransform::IDENTITY;

struct Game {
    library: Library,
    world: World,
}

/// Runs each range by itself, from the last.
struct Backwards;

impl Jobs for Backwards {
    fn run(&self, count: usize, job: &(dyn Fn(Range<usize>) + Sync)) {
        (0..count).rev().for_each(|index| job(index..index + 1));
    }
}

fn near(value: impl Into<f64>, wanted: f32) -> bool {
    (value.into() - f64::from(wanted)).abs() < 0.01
}

impl Game {
    /// Two bones of 1 m along X, and a loop of 2 s that raises them to Y and lowers them again.
    fn new(axes: Axes) -> Result<Self> {
        let bone = |name, parent| Joint::new(name, Some(parent), Transform::from_translation(Vec3::X));
        let joints = vec![Joint::new("shoulder", None, Transform::IDENTITY), bone("elbow", 0), bone("hand", 1)];
        let arm = Skeleton::new("arm", joints, None)?;
        let (mut source, times) = (ClipSource::new("raise"), vec![0.0, 1.0, 2.0]);
        let turns = RotationKeys::linear(times.clone(), [0.0, FRAC_PI_2, 0.0].map(Quat::from_rotation_z));
        source.joints.push(JointTrack { joint: 0, translation: None, rotation: Some(turns), scale: None });
        source.curves.push(CurveTrack { name: "effort".into(), keys: Keys::linear(times, vec![0.0, 1.0, 0.0]) });
        source.looping = true;
        let library = Library::new();
        library.insert(Clip::new(&arm, &source, &ClipSettings::default())?);
        library.insert(arm);
        Ok(Self { library, world: World::new(WorldSettings::default().with_axes(axes)) })
    }

    /// An arm, with the assets of files in the content's folder as its components.
    fn spawn(&mut self, names: &[&str]) -> Result<Object> {
        let object = self.world.create(&self.library.get("arm")?, ORIGIN)?;
        let content = std::env::args().nth(1).expect("the content's folder");
        for name in names {
            let document = JsonDocument::open(format!("{content}/{name}.json"))?;
            self.world.add_component(object, self.library.build(&document)?)?;
        }
        Ok(object)
    }

    fn run(&mut self, frames: usize) -> Result<()> {
        (0..frames).try_for_each(|_| self.world.step(1.0 / 60.0))
    }

    fn hand(&self, object: Object) -> Result<DVec3> {
        Ok(self.world.joint_in_world(object, 2)?.position)
    }
}

fn plays_skins_and_rolls_back(game: &mut Game) -> Result<()> {
    let (object, raise): (_, Arc<Clip>) = (game.spawn(&[])?, game.library.get("raise")?);
    let mut source = MeshSource::new("arm/sleeve", vec![Vec3::X], Vec::new());
    source.binding = MeshBinding::Rigid { joint: "elbow".into() };
    let (sleeve, world) = (Mesh::new(source)?, &mut game.world);
    let sword = world.create_prop(ORIGIN)?;
    world.set_layers(object, &[Layer::new(&raise).with_weight(0.5)])?;
    world.update_layers([LayerUpdate::new(object, 0).with_weight(1.0)])?;
    world.add_component(object, &sleeve)?;
    world.attach(sword, object, Attachment::Joint { joint: 2, offset: ORIGIN })?;
    world.step_with(1.0, &Backwards)?;

    let (mut matrices, mut vertices) = ([Mat4::IDENTITY; 3], [Vec3::ZERO]);
    assert_eq!(world.model_matrices(object, &mut matrices)?, 3);
    world.deform(object, &sleeve, &mut VertexBuffers::new(&mut vertices, &mut []))?;
    assert!(near(matrices[2].w_axis.y, 2.0) && near(vertices[0].y, 2.0) && near(world.base(sword)?.position.y, 2.0));
    assert!(near(world.curve(object, "effort")?, 1.0) && world.bounds(object)?.max.y > 1.99);

    let snapshot = world.snapshot()?;
    world.begin_frame(1.5)?;
    Phase::ALL.iter().try_for_each(|&phase| world.run_phase(phase, &Inline))?;
    assert!(
        matches!(world.events(), [Event { kind: EventKind::LayerLooped, name, .. }] if *name == NameId::of("raise"))
    );
    assert!(near(game.hand(object)?.y, SQRT_2));
    game.world.restore(&snapshot, &game.library)?;
    assert!(near(game.hand(object)?.y, 2.0));
    Ok(())
}

fn refuses_bad_input(game: &mut Game) -> Result<()> {
    let object = game.spawn(&[])?;
    assert_eq!(game.library.find("clip", "rase").unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(game.world.step(f32::NAN).unwrap_err().kind(), ErrorKind::InvalidArgument);
    game.world.destroy(object)?;
    assert_eq!(game.world.set_paused(object, true).unwrap_err().kind(), ErrorKind::InvalidHandle);
    Ok(())
}

fn walks_by_a_graph(game: &mut Game) -> Result<()> {
    let object = game.spawn(&["graph"])?;
    game.world.set_parameter(object, "go", true)?;
    game.run(10)?;
    let RootMotion { translation, rotation: _ } = game.world.root_motion(object)?;
    assert!(near(game.world.state_weight(object, "walk")?, 1.0) && near(60.0 * translation.length(), 2.0));
    assert_eq!(game.world.parameter(object, "go")?, Value::Bool(true));
    Ok(())
}

fn reaches_and_dangles(game: &mut Game) -> Result<()> {
    let [reaching, dangling, padded] = [game.spawn(&["reach"])?, game.spawn(&["chains"])?, game.spawn(&["colliders"])?];
    let (target, mut pads) = (DVec3::new(1.0, 1.0, 0.5), Vec::new());
    game.world.set_ik_targets([IkTarget::new(reaching, "hand", target)])?;
    game.run(30)?;
    game.world.colliders(padded, &mut pads)?;
    assert!(game.hand(reaching)?.abs_diff_eq(target, 0.01) && game.hand(dangling)?.y < -0.01);
    assert!(near(pads[0].shape.distance(Vec3::X), 0.75));
    Ok(())
}

fn sits_down(game: &mut Game) -> Result<()> {
    let object = game.spawn(&["interactions"])?;
    game.world.set_goal(object, &Goal::None)?;
    game.world.set_interaction_requests(object, &[InteractionRequest::new("sit").only_once()])?;
    game.world.set_locators(42, &[Locator::point("seat", DVec3::Z * 9.0)])?;
    game.run(1)?;
    assert_eq!(game.world.interaction_rejections(object)?[0].reason, RejectionReason::Distance);
    game.world.set_locators(42, &[Locator::point("seat", DVec3::Z * 2.0)])?;
    game.run(2)?;
    let status = game.world.interaction(object)?.expect("an interaction");
    assert_eq!((status.stage, status.start.members[1]), (InteractionStage::Playing, Member::Locator { id: 42 }));
    Ok(())
}

fn flocks_and_falls(game: &mut Game) -> Result<()> {
    let (flock, doll, mut agents) = (game.spawn(&["flock"])?, game.spawn(&["ragdoll"])?, Vec::new());
    game.world.set_agents(flock, [Agent::new(7, DVec3::ZERO, Vec3::X)])?;
    game.world.set_flock_goal(flock, FlockGoal::Direction { direction: Vec3::X })?;
    game.world.set_ragdoll_behavior(doll, RagdollBehavior::Limp)?;
    game.run(30)?;
    game.world.agents(flock, &mut agents)?;
    let mass: f32 = game.world.ragdoll_description(doll)?.iter().map(|body| body.mass).sum();
    assert!(agents[0].position.x > 0.2 && game.world.ragdoll_state(doll)?.velocity.y < -3.0 && near(mass, 30.0));
    Ok(())
}

fn has_a_floor_and_wind(Game { world, .. }: &mut Game) -> Result<()> {
    let floor = SolidShape::new("floor", ShapeSource::Box { half_size: Vec3::new(4.0, 0.5, 4.0) })?;
    world.set_solid(Solid::new(5, &floor, ORIGIN))?;
    world.set_wind(Wind::new(Vec3::X * 3.0).with_gusts(0.0))?;
    let hit = world.cast(&SceneQuery::ray(DVec3::Y * 3.0, Vec3::NEG_Y, 5.0))?.expect("the floor");
    assert!(hit.id == 5 && near(hit.distance, 2.5) && near(world.wind_at(DVec3::ZERO)?.x, 3.0));
    Ok(())
}

fn converts_and_packs() -> Result<()> {
    let (mut game, mut package, library) = (Game::new(Axes::Unreal)?, Package::default(), Library::new());
    let object = game.spawn(&[])?;
    game.run(1)?;
    assert!(near(game.hand(object)?.y, -200.0));
    package.add(game.library.find("clip", "raise")?);
    library.load_package(&package.to_bytes()?)?;
    assert!(library.get::<Clip>("raise")?.curve("effort", 0.5).is_some_and(|effort| near(effort, 0.5)));
    Ok(())
}

fn main() -> Result<()> {
    let parts = [
        plays_skins_and_rolls_back,
        refuses_bad_input,
        walks_by_a_graph,
        reaches_and_dangles,
        sits_down,
        flocks_and_falls,
        has_a_floor_and_wind,
    ];
    parts.into_iter().try_for_each(|part| part(&mut Game::new(Axes::Gltf)?))?;
    converts_and_packs()
}
