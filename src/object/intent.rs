//! What a character means to do, and what its body needs. A mind or the host writes the first in the decide phase,
//! and the body's modules read it in the adjust phase.

use glam::{DVec3, Vec3};

use super::{Posture, Store};
use crate::base::error::{Result, ensure};
use crate::base::handle::Object;
use crate::base::limits::{all_in_range, in_range};
use crate::base::persist::persist_struct;

/// The store. Most objects have no intent.
pub(crate) type Intents = Option<Box<Intent>>;

/// Lengths are metres in the world, so they include the base's scale.
#[derive(Clone, Debug, Default)]
pub(crate) struct Intent {
    /// The curve that the base is on. Without one, a body goes by how its base moves.
    pub way: Option<Way>,
    /// The point in the world to look at.
    pub look: Option<DVec3>,
    /// What to catch, if it comes within reach.
    pub catch: Option<Quarry>,
    /// Written by the body: the room that it needs.
    pub build: Option<Build>,
    /// Written by the body: it is catching or holding something, so it should stay where it is.
    pub busy: bool,
}

persist_struct!(Intent { way, look, catch, build, busy });

/// The path through the base, as evenly spaced samples of its Bézier curves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Way {
    /// Level offsets from the base, in the world's directions, from behind it to ahead. The middle one is zero.
    pub points: [Vec3; Self::POINTS],
    /// The length of path between two points.
    pub spacing: f32,
    /// How fast the base goes along it, in metres a second.
    pub speed: f32,
}

persist_struct!(Way { points, spacing, speed });

impl Way {
    pub const POINTS: usize = 17;
    pub const MIDDLE: usize = Self::POINTS / 2;

    /// The offset from the base after some metres along the path, or with fewer than 0 before. Past the samples it
    /// goes straight on.
    pub fn at(&self, distance: f32) -> Vec3 {
        let place = distance / self.spacing + Self::MIDDLE as f32;
        let index = (place as usize).min(Self::POINTS - 2);
        self.points[index].lerp(self.points[index + 1], place - index as f32)
    }

    /// The direction of travel there, which changes without jumps.
    pub fn direction(&self, distance: f32) -> Vec3 {
        (self.at(distance + self.spacing) - self.at(distance - self.spacing)).normalize_or(Vec3::Z)
    }

    fn is_sound(&self) -> bool {
        let numbers = self.spacing > 0.0 && all_in_range(&[self.spacing, self.speed]);
        numbers && self.points.iter().all(|point| all_in_range(&point.to_array()))
    }
}

/// Something in flight, as it was at the start of this frame.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Quarry {
    /// Null if it is not one of the world's objects.
    pub object: Object,
    /// Its centre.
    pub position: DVec3,
    pub velocity: Vec3,
    pub radius: f32,
}

persist_struct!(Quarry { object, position, velocity, radius });

/// The room that a body needs.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Build {
    pub width: f32,
    /// From the ground to the top of its head or back.
    pub standing_height: f32,
    pub crouching_height: f32,
    /// How far it reaches ahead of its base, to the tip of the nose.
    pub front: f32,
    /// How far it reaches behind its base, a tail aside.
    pub back: f32,
    /// The radius of the tightest curve that its spine can follow.
    pub turn_radius: f32,
}

persist_struct!(Build { width, standing_height, crouching_height, front, back, turn_radius });

impl Build {
    pub fn is_sound(&self) -> bool {
        let Self { width, standing_height, crouching_height, front, back, turn_radius } = *self;
        [width, standing_height, crouching_height, front, back, turn_radius].iter().all(|&it| it >= 0.0 && in_range(it))
    }
}

impl Store for Intents {
    fn relink(&mut self, _posture: &Posture) -> Result<()> {
        let Some(intent) = self else { return Ok(()) };
        let flies = |it: Quarry| it.position.is_finite() && all_in_range(&it.velocity.extend(it.radius).to_array());
        let sound = intent.way.is_none_or(|way| way.is_sound())
            && intent.look.is_none_or(DVec3::is_finite)
            && intent.catch.is_none_or(flies)
            && intent.build.is_none_or(|build| build.is_sound());
        ensure!(sound, InvalidData, "an intent is not finite");
        Ok(())
    }
}
