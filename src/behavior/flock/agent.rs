//! One member of a flock, and where a flock is going.

use glam::{DVec3, Quat, Vec3};

use crate::base::axes::AxisMap;
use crate::base::error::{Result, ensure};
use crate::base::handle::Object;
use crate::base::limits::all_in_range;
use crate::base::persist::{persist_enum, persist_struct};
use crate::base::transform::WorldTransform;
use crate::space::query::{check_position, checked_direction};

/// One member of a flock.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Agent {
    /// The host's number for it, which is unique in its flock.
    pub id: u64,
    /// The character that it drives, or [`Object::NULL`]. Such an agent is where its character is, and ends with it.
    pub object: Object,
    /// On the ground, its feet's; in the air, its centre's.
    pub position: DVec3,
    /// In a second.
    pub velocity: Vec3,
    /// That of a base which faces the way that it goes, and leans into its turn in the air. Where an agent is set, it
    /// counts only if the velocity is zero.
    pub rotation: Quat,
    /// Radians a second to the left, smoothed.
    pub(crate) turn: f32,
}

persist_struct!(Agent { id, object, position, velocity, rotation, turn });

impl Agent {
    /// An agent with no character.
    pub fn new(id: u64, position: DVec3, velocity: Vec3) -> Self {
        Self { id, object: Object::NULL, position, velocity, rotation: Quat::IDENTITY, turn: 0.0 }
    }

    /// An agent that drives a character, from where that stands.
    pub fn driving(id: u64, object: Object, velocity: Vec3) -> Self {
        Self { object, ..Self::new(id, DVec3::ZERO, velocity) }
    }

    pub(crate) fn checked(self) -> Result<Self> {
        let (velocity, place) = (self.velocity, WorldTransform::new(self.position, self.rotation).checked()?);
        let sound = all_in_range(&velocity.extend(self.turn).to_array());
        ensure!(sound, InvalidArgument, "the velocity {velocity} is not finite or is too large");
        Ok(Self { rotation: place.rotation, ..self })
    }

    #[inline]
    pub(crate) fn converted(self, map: &AxisMap) -> Self {
        let (position, velocity) = (map.position(self.position), map.vector(self.velocity));
        Self { position, velocity, rotation: map.rotation(self.rotation), ..self }
    }
}

/// The general direction of a flock, which gives way to everything else.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum FlockGoal {
    /// It goes where it likes.
    #[default]
    None,
    /// It goes one way.
    Direction {
        /// Of any length.
        direction: Vec3,
    },
    /// It goes to a place, and mills about there.
    Position {
        /// In the world.
        position: DVec3,
    },
}

persist_enum!(FlockGoal { 0 => None, 1 => Direction { direction }, 2 => Position { position } });

impl FlockGoal {
    /// Checks it, and changes its axes.
    pub(crate) fn converted(self, map: &AxisMap) -> Result<Self> {
        Ok(match self {
            Self::None => self,
            Self::Direction { direction } => {
                Self::Direction { direction: map.direction(checked_direction("direction", direction)?) }
            }
            Self::Position { position } => {
                Self::Position { position: check_position(position).map(|()| map.position(position))? }
            }
        })
    }
}

/// The rotation that faces a unit `heading`, rolled to the left by the angle whose tangent is `lean`.
#[inline]
pub(super) fn facing(heading: Vec3, lean: f32) -> Quat {
    let level = (heading.x * heading.x + heading.z * heading.z).sqrt();
    // Half angles, without trigonometry. Each form of the yaw is exact where the other vanishes.
    let (sine, cosine) = if heading.z >= 0.0 { (heading.x, level + heading.z) } else { (level - heading.z, heading.x) };
    let yaw = if level > 1e-6 { Quat::from_xyzw(0.0, sine, 0.0, cosine) } else { Quat::IDENTITY };
    let pitch = Quat::from_xyzw(-heading.y, 0.0, 0.0, 1.0 + level);
    (yaw * pitch * Quat::from_xyzw(0.0, 0.0, -lean, 1.0 + (1.0 + lean * lean).sqrt())).normalize()
}
