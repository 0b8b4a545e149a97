//! One shove of one character on level ground.

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};
use sinew::{
    BodyDescription, Clip, Error, Layer, Object, Ragdoll, RagdollBehavior, RagdollController, RagdollPart,
    RagdollState, Random, Result, ShapeSource, Solid, SolidShape, World, WorldTransform,
};

const DT: f32 = 1.0 / 60.0;

/// A push from standing, but for its strength.
#[derive(Clone, Copy, Debug)]
pub struct Shove {
    /// Radians to the left of forward.
    pub direction: f32,
    /// Whether it meets the pelvis (below 0.2), the belly (below 0.4) or the chest.
    pub height: f32,
    /// How far it passes beside the body's centre, from -1 to 1.
    pub offset: f32,
    /// How far through its clip the character is, from 0 to 1.
    pub phase: f32,
}

impl Shove {
    /// Shoves from directions that are spread evenly around.
    pub fn spread(count: usize, random: &mut Random) -> Vec<Self> {
        let shove = |index: usize| Self {
            direction: std::f32::consts::TAU * (index as f32 + random.between(0.0, 1.0)) / count as f32,
            height: random.between(0.0, 1.0),
            offset: random.between(-1.0, 1.0),
            phase: random.between(0.0, 1.0),
        };
        (0..count).map(shove).collect()
    }
}

/// How a character tries to stay up.
#[derive(Clone, Copy, Debug)]
pub enum Conduct<'a> {
    /// Its muscles track the animation, with these factors on their stiffness and damping.
    Tracking([f32; 2]),
    /// It staggers, by a controller or untrained.
    Staggering(Option<&'a Arc<RagdollController>>),
}

/// How a shove ended.
#[derive(Clone, Copy, Debug, Default)]
pub struct Recovery {
    /// Whether it was upright throughout, and at the end nearly at rest.
    pub stayed_up: bool,
    /// Until it fell or was steady, or else the whole trial.
    pub seconds: f32,
    /// The steps that it took.
    pub steps: u32,
    /// The furthest that its chest leant, in radians.
    pub tilt: f32,
}

/// How a fall ended. Speeds are downward, in metres a second.
#[derive(Clone, Copy, Debug, Default)]
pub struct Fall {
    /// The head's greatest speed in a frame that ends near the ground, or in the one before. It is 0 if it stays clear.
    pub impact: f32,
    /// Its greatest speed at any height.
    pub peak: f32,
    /// The least gap between the head and the ground, in metres.
    pub clearance: f32,
}

/// A ragdoll, the clip that it stands in, and a floor.
pub struct Arena {
    ragdoll: Arc<Ragdoll>,
    clip: Option<Arc<Clip>>,
    floor: Arc<SolidShape>,
    bodies: Vec<BodyDescription>,
    /// Pelvis, belly, chest and head.
    trunk: [usize; 4],
    /// The height of the pelvis when it stands.
    stature: f32,
}

impl Arena {
    /// Without a clip, the character stands in its rest pose.
    pub fn new(ragdoll: &Arc<Ragdoll>, clip: Option<Arc<Clip>>) -> Result<Self> {
        let floor = SolidShape::new("floor", ShapeSource::Box { half_size: Vec3::new(500.0, 1.0, 500.0) })?;
        let mut arena = Self { ragdoll: ragdoll.clone(), clip, floor, bodies: Vec::new(), trunk: [0; 4], stature: 0.0 };
        let (world, character) = arena.stage(0.0)?;
        world.set_ragdoll_behavior(character, RagdollBehavior::Stagger)?;
        let names = || ragdoll.body_names().iter().map(String::as_str);
        let body =
            |name: &str| names().position(|own| own == name).ok_or_else(|| Error::unknown_name("body", name, names()));
        arena.trunk = [0, body("belly").or(body("chest"))?, body("chest")?, body("head")?];
        arena.bodies = world.ragdoll_description(character)?;
        arena.stature = arena.place(&world, character, 0)?.0.y as f32;
        Ok(arena)
    }

    /// The ragdoll.
    pub fn ragdoll(&self) -> &Arc<Ragdoll> {
        &self.ragdoll
    }

    /// The metres a second that stand for 1 at this body's size: those of a man whose pelvis is 1 m high.
    pub fn pace(&self) -> f32 {
        self.stature.max(1e-3).sqrt()
    }

    /// Refuses a controller that was made for another ragdoll.
    pub fn check(&self, controller: &Arc<RagdollController>) -> Result<()> {
        self.stage(0.0).and_then(|(world, character)| world.add_component(character, controller))
    }

    fn stage(&self, phase: f32) -> Result<(World, Object)> {
        let mut world = World::default();
        world.set_solid(Solid::new(1, &self.floor, WorldTransform::new(DVec3::NEG_Y, Quat::IDENTITY)))?;
        let character = world.create(self.ragdoll.skeleton(), WorldTransform::IDENTITY)?;
        if let Some(clip) = &self.clip {
            world.set_layers(character, &[Layer::new(clip).with_looping(true).at(phase * clip.duration())])?;
        }
        world.add_component(character, &self.ragdoll)?;
        world.step(0.0).map(|()| (world, character))
    }

    /// A body's centre and rotation, from the output pose.
    fn place(&self, world: &World, character: Object, body: usize) -> Result<(DVec3, Quat)> {
        let BodyDescription { joint, in_joint, .. } = self.bodies[body];
        let joint = world.joint_in_world(character, joint)?;
        Ok((joint.transform_point(in_joint.translation), joint.rotation * in_joint.rotation))
    }

    /// `speed` is what the impulse gives the whole body.
    fn shoved(&self, shove: Shove, speed: f32, behavior: RagdollBehavior) -> Result<(World, Object)> {
        let (world, character) = self.stage(shove.phase)?;
        let body = self.trunk[((shove.height * 5.0) as usize).min(2)];
        let (sine, cosine) = libm::sincosf(shove.direction);
        let beside = Vec3::new(cosine, 0.0, -sine) * (0.06 * shove.offset * self.stature);
        let point = self.place(&world, character, body)?.0 + beside.as_dvec3();
        let impulse = Vec3::new(sine, 0.0, cosine) * (speed * self.ragdoll.mass());
        world.push_ragdoll(character, self.bodies[body].joint, impulse, Some(point))?;
        world.set_ragdoll_behavior(character, behavior).map(|()| (world, character))
    }

    /// Shoves it, and watches for some seconds. A `hasty` trial ends as soon as the ragdoll says that it is steady or
    /// falling. Otherwise only the output pose counts.
    pub fn recover(&self, conduct: Conduct, shove: Shove, speed: f32, seconds: f32, hasty: bool) -> Result<Recovery> {
        let behavior =
            if let Conduct::Tracking(_) = conduct { RagdollBehavior::Powered } else { RagdollBehavior::Stagger };
        let (mut world, character) = self.shoved(shove, speed, behavior)?;
        match conduct {
            Conduct::Tracking([stiffness, damping]) => {
                world.set_ragdoll_part(
                    character,
                    self.bodies[0].joint,
                    RagdollPart::default().with_gains(stiffness, damping),
                )?;
            }
            Conduct::Staggering(controller) => {
                controller.into_iter().try_for_each(|it| world.add_component(character, it))?
            }
        }
        let (mut recovery, mut before, mut pelvis) = (Recovery::default(), RagdollState::default(), DVec3::ZERO);
        while recovery.seconds < seconds * self.pace() {
            world.step(DT)?;
            let (state, now) = (world.ragdoll_state(character)?, self.place(&world, character, 0)?.0);
            let (height, speed) = (now.y as f32 / self.stature, now.distance(pelvis) as f32 / DT / self.pace());
            recovery = Recovery {
                stayed_up: height > 0.8 && (hasty || speed < 0.3),
                seconds: recovery.seconds + DT,
                steps: recovery.steps + u32::from(state.stepping && !before.stepping),
                tilt: recovery.tilt.max(state.tilt),
            };
            if height < 0.55 || hasty && state.falling {
                return Ok(Recovery { stayed_up: false, ..recovery });
            } else if hasty && state.steady {
                break;
            }
            (before, pelvis) = (state, now);
        }
        Ok(recovery)
    }

    /// Shoves it over. It tries to stay up by `first`, untrained, and from the moment when it senses that it is falling
    /// it does `then`. Gives nothing if it does not fall.
    pub fn fall(
        &self,
        [first, then]: [RagdollBehavior; 2],
        controller: Option<&Arc<RagdollController>>,
        shove: Shove,
        speed: f32,
    ) -> Result<Option<Fall>> {
        let (mut world, character) = self.shoved(shove, speed, first)?;
        controller.into_iter().try_for_each(|it| world.add_component(character, it))?;
        let frames = |seconds: f32| 0..(seconds * self.pace() / DT) as u32;
        let head = |world: &World| {
            let (center, rotation) = self.place(world, character, self.trunk[3])?;
            Ok::<_, Error>((center.y as f32, center.y as f32 - self.bodies[self.trunk[3]].shape.extent(rotation).y))
        };
        let mut waiting = frames(1.5);
        while !world.ragdoll_state(character)?.falling {
            if waiting.next().is_none() {
                return Ok(None);
            }
            world.step(DT)?;
        }
        world.set_ragdoll_behavior(character, then)?;
        let (mut fall, mut height, mut before) =
            (Fall { clearance: f32::MAX, ..Fall::default() }, head(&world)?.0, 0.0_f32);
        for _ in frames(1.5) {
            world.step(DT)?;
            let (now, gap) = head(&world)?;
            let speed = (height - now) / DT;
            if gap < 0.02 * self.stature {
                fall.impact = fall.impact.max(speed.max(before));
            }
            (fall.peak, fall.clearance, height, before) = (fall.peak.max(speed), fall.clearance.min(gap), now, speed);
        }
        Ok(Some(fall))
    }
}

/// The way in which the `index`th of some falls begins: by turns with its feet in place and staggering, at a speed of
/// 1.4 to 2.4 m/s.
pub(super) fn toppling(arena: &Arena, index: usize, shove: Shove) -> (RagdollBehavior, f32) {
    let first = [RagdollBehavior::Balance, RagdollBehavior::Stagger][index % 2];
    (first, arena.pace() * (1.4 + 0.5 * shove.phase + 0.5 * (index % 2) as f32))
}
