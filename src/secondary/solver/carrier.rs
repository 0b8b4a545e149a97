//! The frame that carries the particles, and how much of its motion they feel.

use glam::{Mat3, Quat, Vec3};

use super::MotionFormat;
use crate::base::persist::persist_struct;
use crate::base::transform::{Transform, WorldTransform};

/// Where carrier space is in this frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Carrier {
    pub base: WorldTransform,
    /// The carrying joint in base space, or the identity. Its scale is ignored.
    pub anchor: Transform,
    /// Whether the object, or anything that carries it, was teleported in this frame.
    pub teleported: bool,
}

impl Carrier {
    /// From carrier space to base space.
    pub fn to_base(self) -> Transform {
        Transform::new(self.anchor.translation, self.anchor.rotation.normalize())
    }

    /// From base space to carrier space.
    #[expect(clippy::wrong_self_convention, reason = "it pairs with `to_base`")]
    pub fn from_base(self) -> Transform {
        let back = self.to_base().rotation.conjugate();
        Transform::new(back * -self.anchor.translation, back)
    }

    /// A velocity in the world, such as the wind's, in carrier space.
    pub fn velocity_from_world(&self, velocity: Vec3) -> Vec3 {
        (self.base.rotation * self.to_base().rotation).conjugate() * velocity / self.base.scale
    }
}

/// One fixed step, in carrier space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    /// Its length in seconds.
    pub time: f32,
    /// Where it begins and ends, with the last frame's pose at 0 and this frame's at 1. The last may end past 1.
    pub fractions: [f32; 2],
    /// What gravity, the carrier's acceleration and its speed through the air add to every particle's move.
    pub(super) shift: Vec3,
    /// What the carrier's turning added to a position in the step before, and what it adds in this one.
    pub(super) turns: [Mat3; 2],
    pub(super) damping: f32,
    pub(super) drag: f32,
    pub(super) longest_move: f32,
    pub(super) settling: bool,
}

/// What is remembered of the carrier. Speeds are in base units.
#[derive(Debug, Default)]
pub(super) struct Inertia {
    base: WorldTransform,
    anchor: Transform,
    /// The base's velocity and spin in its own axes, which stand in for its motion across a teleport.
    base_motion: [Vec3; 2],
    /// The felt velocity and spin, in carrier space.
    motion: [Vec3; 2],
    /// The same as of the last step, if there has been one.
    stepped: Option<[Vec3; 2]>,
    /// The carrier's real turn in the last frame, in its own axes.
    turn: Vec3,
}

persist_struct!(Inertia { base, anchor, base_motion, motion, stepped, turn });

/// The carrier's motion over one frame, in its axes at the frame's end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Felt {
    gravity: Vec3,
    velocity: Vec3,
    pub spin: Vec3,
    velocity_change: Vec3,
    turn: Vec3,
    turns: [Mat3; 2],
    time: f32,
    damping: f32,
    drag: f32,
    longest_move: f32,
}

/// The short way from one rotation to another, as an axis of the first scaled by the angle.
fn turn_between(from: Quat, to: Quat) -> Vec3 {
    let turn = from.conjugate() * to;
    let (axis, sine) = (turn.xyz() * turn.w.signum(), turn.xyz().length());
    if from == to || sine < 1e-9 { Vec3::ZERO } else { axis * (2.0 * libm::atan2f(sine, turn.w.abs()) / sine) }
}

impl Inertia {
    pub fn at(carrier: &Carrier) -> Self {
        Self { base: carrier.base, anchor: carrier.to_base(), ..Self::default() }
    }

    fn base_travel(&self, base: &WorldTransform) -> Vec3 {
        -base.inverse_transform_point(self.base.position)
    }

    pub fn has_jumped(&self, motion: &MotionFormat, carrier: &Carrier) -> bool {
        carrier.teleported
            || self.base_travel(&carrier.base).length() > motion.teleport_distance
            || turn_between(self.base.rotation, carrier.base.rotation).length() > motion.teleport_deg.to_radians()
    }

    /// Takes in a frame's motion. Returns about how far that would move a particle that was at rest.
    pub fn follow(&mut self, motion: &MotionFormat, carrier: &Carrier, dt: f32, jumped: bool) -> f32 {
        let (base, anchor) = (carrier.base, carrier.to_base());
        let up = |base: &WorldTransform| base.rotation.conjugate() * Vec3::from(motion.gravity).normalize_or_zero();
        let mut stirred = up(&base).distance(up(&self.base)) + (base.scale / self.base.scale - 1.0).abs();
        if dt > 1e-6 {
            if !jumped {
                self.base_motion = [self.base_travel(&base) / dt, turn_between(self.base.rotation, base.rotation) / dt];
            }
            // The last frame's carrier, in this frame's base space.
            let back = Quat::from_scaled_axis(self.base_motion[1] * -dt);
            let before = Transform::new(self.base_motion[0] * -dt, back) * self.anchor;
            self.turn = turn_between(before.rotation, anchor.rotation);
            let into_new_axes = Quat::from_scaled_axis(-self.turn);
            self.stepped = self.stepped.map(|[velocity, spin]| [into_new_axes * velocity, spin]);
            let last_velocity = into_new_axes * self.motion[0];
            let travel = anchor.rotation.conjugate() * (anchor.translation - before.translation);
            let velocity = if anchor.translation.distance(self.anchor.translation) > motion.teleport_distance {
                last_velocity
            } else {
                (travel * (motion.linear_inertia / dt)).clamp_length_max(motion.max_speed)
            };
            let spin = self.turn * (motion.angular_inertia / dt);
            self.motion = [velocity, spin.clamp_length_max(motion.max_turn_rate_deg.to_radians())];
            stirred += self.turn.length() + (velocity.distance(last_velocity) - 1e-3).max(0.0) * 0.1;
        }
        (self.base, self.anchor) = (base, anchor);
        stirred
    }

    /// What a frame of `step_count` steps feels.
    pub fn felt(&mut self, motion: &MotionFormat, step_count: u32) -> Felt {
        let (time, [velocity, spin]) = (motion.step_time(), self.motion);
        let [last_velocity, last_spin] = self.stepped.unwrap_or(self.motion);
        if step_count > 0 {
            self.stepped = Some(self.motion);
        }
        let carrier = Carrier { base: self.base, anchor: self.anchor, teleported: false };
        let share = |rate: f32| rate * time / (1.0 + rate * time);
        Felt {
            gravity: carrier.velocity_from_world(motion.gravity.into()),
            velocity,
            spin,
            velocity_change: velocity - last_velocity,
            turn: self.turn,
            turns: [last_spin, spin].map(|spin| Mat3::from_quat(Quat::from_scaled_axis(spin * -time)) - Mat3::IDENTITY),
            time,
            damping: share(motion.damping),
            drag: share(motion.drag),
            longest_move: motion.max_particle_speed * time,
        }
    }
}

impl Felt {
    pub fn velocity(&self) -> Vec3 {
        self.velocity
    }

    pub fn step(&self, index: u32, fractions: [f32; 2]) -> Step {
        let Self { time, damping, drag, longest_move, .. } = *self;
        let kick = if index == 0 { self.velocity_change * (1.0 - drag) } else { Vec3::ZERO };
        let shift = (self.gravity * time - kick - self.velocity * drag) * time;
        let shift = Quat::from_scaled_axis(self.turn * (1.0 - fractions[0])) * shift;
        let turns = [self.turns[usize::from(index > 0)], self.turns[1]];
        Step { time, fractions, shift, turns, damping, drag, longest_move, settling: false }
    }
}
