//! One body's share of a ragdoll's state.

use glam::{Quat, Vec3};

use super::prepare::FLINCH;
use crate::base::error::{Result, ensure};
use crate::base::limits::all_in_range;
use crate::base::persist::{Persist, Reader, Writer, persist_struct};
use crate::ragdoll::body::Motion;
use crate::ragdoll::exchange::Motor;
use crate::ragdoll::muscle::Effort;

/// The host's settings for some of a ragdoll's bodies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RagdollPart {
    /// How much of physics shows while the rest is animated, from 0 to 1. The default is 0.
    pub physics: f32,
    /// A factor on the muscles' strength, from 0, which is limp, to 100. The default is 1.
    pub strength: f32,
    /// A factor on their stiffness, up to 100.
    pub stiffness: f32,
    /// A factor on their damping, up to 100.
    pub damping: f32,
}

persist_struct!(RagdollPart { physics, strength, stiffness, damping });

impl Default for RagdollPart {
    fn default() -> Self {
        Self::new(0.0, 1.0)
    }
}

impl RagdollPart {
    /// With the muscles' own stiffness and damping.
    pub const fn new(physics: f32, strength: f32) -> Self {
        Self { physics, strength, stiffness: 1.0, damping: 1.0 }
    }

    /// The same, with other factors on stiffness and damping.
    #[must_use]
    pub const fn with_gains(self, stiffness: f32, damping: f32) -> Self {
        Self { stiffness, damping, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        let Self { physics, strength, stiffness, damping } = *self;
        let values = [
            ("physics", physics, 1.0),
            ("strength", strength, 100.0),
            ("stiffness", stiffness, 100.0),
            ("damping", damping, 100.0),
        ];
        for (what, value, most) in values {
            ensure!((0.0..=most).contains(&value), InvalidArgument, "{what} is {value}, but must be from 0 to {most}");
        }
        Ok(())
    }
}

/// What a joint exerted at the end of the last step, for the solver to start from.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct JointForces {
    pub locked: [f32; 6],
    /// About each axis, the limit's and the motor's.
    pub angular: [[f32; 2]; 3],
}

persist_struct!(JointForces { locked, angular });

/// The same for a contact. The point and the normal are in the frame of the body's shape.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    pub body: u8,
    pub point: Vec3,
    pub normal: Vec3,
    pub pressure: f32,
    pub twist: f32,
    pub friction: Vec3,
}

persist_struct!(Touch { body, point, normal, pressure, twist, friction });

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::ragdoll) struct Link {
    pub part: RagdollPart,
    pub motion: Motion,
    /// Where the animation has it at the end of the frame.
    pub target: Motion,
    /// The animation's rotation relative to its parent, and how fast that changes.
    pub turn: Quat,
    pub rate: Vec3,
    /// How much of physics shows, before easing.
    pub shown: f32,
    /// Seconds for which it still reacts to a hit.
    pub flinch: f32,
    /// How far the joints that it carries, such as fingers, have stopped following the animation.
    pub slack: f32,
    pub dynamic: bool,
    pub touching: bool,
    /// Whether a host's body no longer matches it.
    pub reset: bool,
    pub forces: JointForces,
    /// Of the step that is under way. They are no state.
    pub effort: Effort,
    pub motor: Motor,
}

impl Persist for Link {
    fn save(&self, writer: &mut Writer) {
        writer.put(&(self.part, (self.motion, self.target)));
        writer.put(&((self.turn, self.rate), [self.shown, self.flinch, self.slack]));
        writer.put(&([self.dynamic, self.touching, self.reset], self.forces));
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let (part, (motion, target)): (RagdollPart, (Motion, Motion)) = reader.get()?;
        let ((turn, rate), [shown, flinch, slack]): ((Quat, Vec3), [f32; 3]) = reader.get()?;
        let ([dynamic, touching, reset], forces): ([bool; 3], JointForces) = reader.get()?;
        part.check()?;
        let shares = [shown, flinch / FLINCH, slack].iter().all(|share| (0.0..=1.0).contains(share));
        let finite = forces.locked.iter().chain(forces.angular.as_flattened()).all(|force| force.is_finite());
        let turns = all_in_range(&turn.to_array()) && all_in_range(&rate.to_array());
        let sound = motion.is_sound() && target.is_sound() && shares && finite && turns;
        ensure!(sound, InvalidData, "a ragdoll's body is out of range");
        Ok(Self {
            part,
            motion,
            target,
            turn,
            rate,
            shown,
            flinch,
            slack,
            dynamic,
            touching,
            reset,
            forces,
            ..Self::default()
        })
    }
}
