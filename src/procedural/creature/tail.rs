//! Raises the tail where the ground behind comes up to it.

use glam::{Quat, Vec3};

use super::Tick;
use super::anatomy::Trunk;
use crate::base::persist::persist_struct;
use crate::ik::turn;
use crate::procedural::spring::Spring;

/// Under its middle and its end, and where its end is about to be.
pub(super) const PROBES: usize = 3;
const LOOK_AHEAD: f32 = 0.3;
/// The gap that it keeps, as a share of the hips' height, unless the clip has it lower.
const GAP: f32 = 0.2;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tail {
    raised: Spring<f32>,
    /// Its root and the points that are probed, as they were before it was raised in the last frame.
    points: Option<(Vec3, [Vec3; PROBES])>,
}

persist_struct!(Tail { raised, points });

impl Tail {
    pub fn probe(&self, first: usize, trunk: &Trunk, velocity: Vec3, layers: u32, tick: &mut Tick) {
        let Some((root, points)) = self.points else { return };
        for (index, point) in points.into_iter().enumerate() {
            let point = if index == PROBES - 1 { point + velocity * LOOK_AHEAD } else { point };
            // No higher than it has to, or a low ceiling would be taken for the ground.
            let top = root.y.max(point.y + self.raised.value * point.distance(root) + 0.1 * trunk.size);
            tick.cast(first + index, [point.with_y(top), Vec3::Y * (point.y - trunk.size - top)], 0.0, layers);
        }
    }

    /// The turn about its root. `heights` are those of the points above the clip's floor.
    pub fn advance(
        &mut self,
        first: usize,
        (root, points): (Vec3, [Vec3; PROBES]),
        heights: [f32; PROBES],
        size: f32,
        weight: f32,
        tick: &mut Tick,
    ) -> Quat {
        let mut wanted = 0.0_f32;
        for (index, point) in points.into_iter().enumerate() {
            let Some(ground) = tick.answer(first + index).and_then(|reply| tick.ground(&reply, Vec3::ZERO)) else {
                continue;
            };
            let (lowest, length) =
                (ground.height_at(point) + heights[index].min(GAP * size), point.distance(root).max(1e-6));
            let elevation = |height: f32| libm::asinf(((height - root.y) / length).clamp(-1.0, 0.8));
            if lowest > point.y + 1e-3 * size {
                wanted = wanted.max(elevation(lowest) - elevation(point.y));
            }
        }
        self.raised.advance(wanted, if wanted > self.raised.value { 25.0 } else { 6.0 }, tick.situation.dt);
        self.points = Some((root, points));
        if !(self.raised.value + self.raised.velocity).is_finite() {
            *self = Self::default();
        }
        let outward = (points[PROBES - 1] - root).with_y(0.0) - Vec3::Z * (0.2 * size);
        turn::about(outward.cross(Vec3::Y).normalize_or(Vec3::X), self.raised.value * weight)
    }
}
