//! Where a character has been.

use glam::Vec3;

use super::motion::{Motion, are_sound, wrapped};
use crate::base::persist::persist_struct;

/// Seconds between marks, and enough of them for two seconds.
const SPACING: f32 = 0.1;
const MARKS: usize = 22;

/// Marks, newest first: the way from the character to each in the world's axes, and the facing that it had there.
#[derive(Debug, Default)]
pub(super) struct Trail {
    offsets: [Vec3; MARKS],
    yaws: [f32; MARKS],
    /// Seconds since the newest.
    age: f32,
}

persist_struct!(Trail { offsets, yaws, age });

impl Trail {
    /// As if it had always moved so.
    pub fn steady(velocity: Vec3, yaw: f32) -> Self {
        Self { offsets: std::array::from_fn(|mark| velocity * (mark as f32 * -SPACING)), yaws: [yaw; MARKS], age: 0.0 }
    }

    pub fn is_sound(&self) -> bool {
        are_sound(&self.offsets, &self.yaws) && (0.0..SPACING).contains(&self.age)
    }

    /// Notes a straight move that took some seconds.
    pub fn extend(&mut self, way: Vec3, yaw: f32, seconds: f32) {
        self.offsets.iter_mut().for_each(|offset| *offset -= way);
        self.age = (self.age + seconds).min(SPACING * MARKS as f32);
        while self.age >= SPACING {
            self.age -= SPACING;
            self.offsets.rotate_right(1);
            self.yaws.rotate_right(1);
            (self.offsets[0], self.yaws[0]) = (way * -(self.age / seconds.max(1e-6)).min(1.0), yaw);
        }
    }

    /// Some seconds ago, for a character that now faces `yaw`.
    pub fn before(&self, seconds: f32, yaw: f32) -> Motion {
        let mark = |index: usize| (self.offsets[index.min(MARKS - 1)], self.yaws[index.min(MARKS - 1)]);
        let place = ((seconds - self.age) / SPACING).min(MARKS as f32);
        let (newer, older, share) = match place < 0.0 {
            true => ((Vec3::ZERO, yaw), mark(0), seconds / self.age),
            false => (mark(place as usize), mark(place as usize + 1), place.fract()),
        };
        Motion {
            offset: newer.0.lerp(older.0, share),
            yaw: newer.1 + wrapped(older.1 - newer.1) * share,
            ..Motion::default()
        }
    }
}
