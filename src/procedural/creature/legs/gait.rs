//! When the playing clip has a foot down, and where its next step will end.
//!
//! It is all read from the poses as they come, so it serves clips, blends, matched motion and a host's own animation.

use glam::{Quat, Vec3};

use crate::base::persist::persist_struct;
use crate::base::transform::Transform;
use crate::ik::turn::{self, smoothstep};
use crate::procedural::spring::lag;

/// A foot that has lifted does not land again within so many seconds.
const SHORTEST_SWING: f32 = 0.08;
/// A foot is late by this many seconds when the last step says nothing more about where it will land.
const OVERDUE: f32 = 0.08;

/// How the base moves over the ground under one foot.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::procedural::creature) struct Pace {
    pub velocity: Vec3,
    pub yaw_rate: f32,
    measured: bool,
}

persist_struct!(Pace { velocity, yaw_rate, measured });

impl Pace {
    /// `carry` takes what is fixed to the ground from the last frame's base space to this one's.
    pub fn follow(&mut self, carry: &Transform, dt: f32) {
        let share = if std::mem::replace(&mut self.measured, true) { lag(0.04, dt) } else { 1.0 };
        self.velocity += (-carry.translation.with_y(0.0) / dt - self.velocity) * share;
        self.yaw_rate += (-yaw_of(carry.rotation) / dt - self.yaw_rate) * share;
    }

    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity + Vec3::Y.cross(point) * self.yaw_rate
    }

    /// Where the base will be if it goes on like this.
    pub fn after(&self, seconds: f32) -> Transform {
        let half = turn::about(Vec3::Y, 0.5 * (self.yaw_rate * seconds).clamp(-1.2, 1.2));
        Transform::new(half * self.velocity * seconds, half * half)
    }
}

/// The angle of a turn that is mostly about the vertical.
#[inline]
pub(super) fn yaw_of(turn: Quat) -> f32 {
    // One frame's turn is small, and then its sine will do.
    if turn.w > 0.999 { 2.0 * turn.y } else { turn::to_vector(turn).y }
}

/// A swing of the clip's.
#[derive(Clone, Copy, Debug, Default)]
struct Stride {
    /// Where it ends, as animated.
    landing: Vec3,
    seconds: f32,
    /// How far the base goes meanwhile. Unlike the time, it stays the same when the clip is played faster.
    travel: f32,
}

persist_struct!(Stride { landing, seconds, travel });

/// What the animated foot did in a frame.
pub(super) struct Observation {
    /// As animated, before the spine bends.
    pub tip: Vec3,
    pub lift: f32,
    /// Its velocity over the ground, with its rise as Y, and that of the base above it.
    pub velocity: Vec3,
    pub pace: Vec3,
    /// Whether an authored curve has it down.
    pub marked: Option<bool>,
    pub contact_height: f32,
    pub size: f32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gait {
    pub down: bool,
    /// The seconds and the base's travel since it last lifted or landed.
    pub elapsed: f32,
    travelled: f32,
    /// The seconds for which the clip has held the foot still under the body.
    idle: f32,
    /// The least lift of this stance.
    lowest: f32,
    expected: Stride,
    /// Whether `expected` is the last swing, rather than a guess.
    learned: bool,
    /// Whether this swing was seen from its start.
    watched: bool,
}

persist_struct!(Gait { down, elapsed, travelled, idle, lowest, expected, learned, watched });

impl Gait {
    pub fn start(seen: &Observation, home: Vec3) -> Self {
        let expected = Stride { landing: home, seconds: 0.2 * seen.size.sqrt(), travel: 0.0 };
        let down = seen.marked.unwrap_or(seen.lift < seen.contact_height);
        Self { down, lowest: seen.lift, expected, elapsed: if down { 0.0 } else { SHORTEST_SWING }, ..Self::default() }
    }

    pub fn advance(&mut self, seen: &Observation, home: Vec3, dt: f32) {
        self.elapsed += dt;
        self.travelled += seen.pace.length() * dt;
        self.idle = if (seen.velocity - seen.pace).length() < 0.1 * seen.size { self.idle + dt } else { 0.0 };
        self.lowest = self.lowest.min(seen.lift);
        let down = seen.marked.unwrap_or_else(|| if self.down { !self.lifts(seen) } else { self.lands(seen) });
        if down == self.down {
            return;
        }
        if down && self.watched && self.elapsed < 3.0 * seen.size.sqrt() {
            self.expected = Stride { landing: seen.tip, seconds: self.elapsed, travel: self.travelled };
            self.learned = true;
        } else if !down && !self.learned {
            self.expected = Stride { landing: 2.0 * home - seen.tip, seconds: 0.4 * seen.size.sqrt(), travel: 0.0 };
        }
        (self.down, self.watched, self.lowest, self.elapsed, self.travelled) = (down, true, seen.lift, 0.0, 0.0);
    }

    /// Whether the clip is not about to lift the foot.
    pub fn stands(&self, size: f32) -> bool {
        self.elapsed > size.sqrt() || self.idle > 0.2
    }

    fn lifts(&self, seen: &Observation) -> bool {
        let rises = seen.lift - self.lowest.max(0.0) > 0.25 * seen.contact_height && seen.velocity.y > 0.15 * seen.size;
        let drags = seen.advance().is_some_and(|ahead| ahead > 1.2 * seen.pace.length() + 0.2 * seen.size);
        seen.lift > seen.contact_height || rises || drags
    }

    /// A low foot lands when it stops over the ground, or, in a clip that slides, when it stops sinking.
    fn lands(&self, seen: &Observation) -> bool {
        let (speed, size, ahead) = (seen.pace.length(), seen.size, seen.advance());
        let stopped =
            seen.velocity.with_y(0.0).length() < 0.15 * speed + 0.1 * size || ahead.is_some_and(|it| it < 0.0);
        let bottomed = seen.velocity.y > -0.05 * size && ahead.is_none_or(|it| it < speed + 0.1 * size);
        let low = seen.lift < seen.contact_height && (seen.velocity.y < 0.1 * size || seen.lift < 0.0);
        low && self.elapsed >= SHORTEST_SWING && (stopped || bottomed)
    }

    /// The seconds until the clip lands the foot, and where it does, given where it has it now.
    pub fn landing(&self, tip: Vec3, speed: f32, size: f32) -> (f32, Vec3) {
        let Stride { landing, seconds, travel } = self.expected;
        let by_time = seconds - self.elapsed;
        let left = match travel > 0.1 * size && speed > 0.1 * size {
            true => ((travel - self.travelled) / speed).min(by_time + 2.0 * seconds),
            false => by_time,
        };
        (left.max(0.0), landing.lerp(tip, smoothstep(0.0, -OVERDUE, left)))
    }
}

impl Observation {
    /// How fast the foot goes the way that the base does, if that moves.
    fn advance(&self) -> Option<f32> {
        let speed = self.pace.length();
        (speed > 0.1 * self.size).then(|| self.velocity.dot(self.pace) / speed)
    }
}
