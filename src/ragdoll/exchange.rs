//! What passes between a ragdoll and the physics engine that moves it.
//!
//! A body's frame is its shape's, at its centre of mass. A joint twists or hinges about its frame's sideways axis,
//! which is X, or Y in Unreal's axes.

use glam::{DVec3, Quat, Vec3};

use super::body::BodyShape;
use crate::base::axes::AxisMap;
use crate::base::error::{Result, ensure};
use crate::base::limits::all_in_range;
use crate::base::persist::persist_enum;
use crate::base::transform::{Transform, WorldTransform};

/// Which physics engine moves a ragdoll.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RagdollPhysics {
    /// Sinew's own, against the built-in scene. It needs the `physics` feature.
    BuiltIn,
    /// The host's.
    Host,
}

persist_enum!(RagdollPhysics { 0 => BuiltIn, 1 => Host });

/// One body of a ragdoll, and the joint that it hangs by.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyDescription {
    /// The skeleton's joint that it moves.
    pub joint: usize,
    /// The earlier body that it hangs from. Only the first has none, and so no joint.
    pub parent: Option<usize>,
    /// Kilograms.
    pub mass: f32,
    /// Its moments of inertia about its own axes.
    pub inertia: Vec3,
    /// What collides.
    pub shape: BodyShape,
    /// The coefficient of friction of its contacts.
    pub friction: f32,
    /// A bit for each body of the same ragdoll that it must not collide with.
    pub ignores: u64,
    /// Its frame, from the position and rotation of the skeleton's joint.
    pub in_joint: Transform,
    /// The joint's frame in its own. At angles of 0 it meets `anchor_in_parent`.
    pub anchor: Transform,
    /// The joint's frame in the parent's.
    pub anchor_in_parent: Transform,
    /// Whether the joint only twists.
    pub hinge: bool,
    /// The lowest angle about each of the joint's axes: the twist, and the parts of the swing's rotation vector.
    pub lowest: Vec3,
    /// The highest.
    pub highest: Vec3,
}

impl BodyDescription {
    pub(crate) fn converted(self, map: &AxisMap) -> Self {
        let (unit, [lowest, highest]) = (map.length(1.0), range(map, self.lowest, self.highest));
        Self {
            inertia: map.scale(self.inertia) * (unit * unit),
            shape: match self.shape {
                BodyShape::Capsule { half_length, radius } => {
                    BodyShape::Capsule { half_length: half_length * unit, radius: radius * unit }
                }
                BodyShape::Box { half_size } => BodyShape::Box { half_size: map.scale(half_size) * unit },
            },
            in_joint: map.transform(self.in_joint),
            anchor: map.transform(self.anchor),
            anchor_in_parent: map.transform(self.anchor_in_parent),
            lowest,
            highest,
            ..self
        }
    }
}

fn range(map: &AxisMap, lowest: Vec3, highest: Vec3) -> [Vec3; 2] {
    let (lowest, highest) = (map.spin(lowest), map.spin(highest));
    [lowest.min(highest), lowest.max(highest)]
}

/// Where a body is in the world, and how it moves.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BodyState {
    /// Of its centre of mass.
    pub position: DVec3,
    /// Of its shape.
    pub rotation: Quat,
    /// Of its centre of mass.
    pub velocity: Vec3,
    /// Its angular velocity, in radians a second about the world's axes.
    pub spin: Vec3,
    /// Whether it presses on anything but its own ragdoll.
    pub touching: bool,
}

impl BodyState {
    /// A body that touches nothing.
    pub const fn new(position: DVec3, rotation: Quat, velocity: Vec3, spin: Vec3) -> Self {
        Self { position, rotation, velocity, spin, touching: false }
    }

    /// The same, saying whether it presses on anything but its own ragdoll.
    pub const fn with_touching(self, touching: bool) -> Self {
        Self { touching, ..self }
    }

    pub(crate) fn converted(self, map: &AxisMap) -> Self {
        Self {
            position: map.position(self.position),
            rotation: map.rotation(self.rotation),
            velocity: map.vector(self.velocity),
            spin: map.spin(self.spin),
            ..self
        }
    }

    pub(super) fn checked(self) -> Result<Self> {
        let rotation = WorldTransform::new(self.position, self.rotation).checked()?.rotation;
        for (what, vector) in [("velocity", self.velocity), ("spin", self.spin)] {
            ensure!(
                all_in_range(&vector.to_array()),
                InvalidArgument,
                "the {what} {vector} is not finite or is too large"
            );
        }
        Ok(Self { rotation, ..self })
    }
}

/// How a body takes part in a step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum BodyMode {
    /// The ragdoll is not simulated. Take the body out of the physics world.
    #[default]
    Off,
    /// The animation moves it, whatever it meets.
    Kinematic,
    /// Forces move it.
    Dynamic,
}

/// The muscles and limits of a joint for one step, as three motors about `axes`. A hinge has only the sideways one.
///
/// Each gives the body `stiffness × (error − angle) + damping × (spin − speed)`, up to `max_torque` either way, and
/// its parent the opposite. The angle counts from the start of the step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Motor {
    /// The rotation in the world that the body is pulled to, for engines whose drives take a rotation.
    pub target: Quat,
    /// The motors' axes in the world. They are fixed in the parent for the step.
    pub axes: Quat,
    /// Radians to the target.
    pub error: Vec3,
    /// The wanted angular velocity relative to the parent.
    pub spin: Vec3,
    /// What the muscles can give at the present angle and speed.
    pub max_torque: Vec3,
    /// Radians to the lower limits. They are 0 or less while the limits hold.
    pub to_lowest: Vec3,
    /// Radians to the upper limits.
    pub to_highest: Vec3,
    /// Torque for each radian.
    pub stiffness: f32,
    /// Torque for each radian a second.
    pub damping: f32,
}

/// What a physics engine is to do with one body in its next step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BodyDrive {
    /// How it takes part.
    pub mode: BodyMode,
    /// Whether the engine's body must be given `state` first: at the start, after a push or a teleport, and in every
    /// step of a kinematic body.
    pub reset: bool,
    /// The body at the start of the step.
    pub state: BodyState,
    /// Its joint, if it is dynamic and has a parent.
    pub motor: Motor,
}

impl BodyDrive {
    pub(crate) fn converted(self, map: &AxisMap) -> Self {
        if map.is_identity() {
            return self;
        }
        let (motor, area) = (self.motor, map.length(1.0) * map.length(1.0));
        let [to_lowest, to_highest] = range(map, motor.to_lowest, motor.to_highest);
        let motor = Motor {
            target: map.rotation(motor.target),
            axes: map.rotation(motor.axes),
            error: map.spin(motor.error),
            spin: map.spin(motor.spin),
            max_torque: map.scale(motor.max_torque) * area,
            to_lowest,
            to_highest,
            stiffness: motor.stiffness * area,
            damping: motor.damping * area,
        };
        Self { state: self.state.converted(map), motor, ..self }
    }
}
