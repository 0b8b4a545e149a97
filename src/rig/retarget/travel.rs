//! Where the target's hips go, so that its feet meet the ground where the source's do.
//!
//! Limbs keep the source's directions exactly. What other proportions would do to a planted foot is taken up by the hips.

use glam::Vec3;

use super::calibration::Calibration;
use super::humanoid::Humanoid;
use crate::base::transform::Transform;
use crate::rig::Skeleton;

/// A foot this much higher than the other, in leg lengths, has half the say of a planted one.
const HALF_SAY_HEIGHT: f32 = 0.06;
/// The lowest point of the feet is a soft minimum of this width, in leg lengths, so that the hips have no kinks.
const SOLE_SOFTNESS: f32 = 0.01;

#[derive(Debug)]
struct Legs {
    hips: [usize; 2],
    ankles: [usize; 2],
    toes: [usize; 2],
    /// Of the ankle and the toe, on a flat foot.
    heights: [f32; 2],
    length: f32,
}

impl Legs {
    fn center(&self, joints: &[Transform]) -> Vec3 {
        joints[self.hips[0]].translation.midpoint(joints[self.hips[1]].translation)
    }

    fn ankle_from_hip(&self, joints: &[Transform], side: usize) -> Vec3 {
        joints[self.ankles[side]].translation - joints[self.hips[side]].translation
    }

    /// The height of each heel and each ball.
    fn soles(&self, joints: &[Transform]) -> [f32; 4] {
        [0, 1, 2, 3].map(|it| joints[[self.ankles, self.toes][it / 2][it % 2]].translation.y - self.heights[it / 2])
    }

    fn lowest(&self, joints: &[Transform]) -> f32 {
        let soles = self.soles(joints);
        let lowest = soles.into_iter().fold(f32::MAX, f32::min);
        let weights = soles.map(|height| say((height - lowest) / (SOLE_SOFTNESS * self.length)));
        lowest
            + soles.iter().zip(weights).map(|(it, weight)| (it - lowest) * weight).sum::<f32>()
                / weights.iter().sum::<f32>()
    }
}

/// 1 at 0, a half at 1, and soon nothing.
fn say(excess: f32) -> f32 {
    1.0 / (1.0 + excess * excess * excess * excess)
}

#[derive(Debug)]
pub(super) struct Travel {
    /// The source's and the target's joint that carries the body.
    pub roots: [usize; 2],
    /// The target's size over the source's.
    pub scale: f32,
    anchor: Anchor,
}

#[derive(Debug)]
enum Anchor {
    Feet([Legs; 2]),
    /// The roots' rest positions.
    Rest([Vec3; 2]),
}

impl Travel {
    pub fn of_humanoids(bodies: &[Humanoid; 2], calibrations: &[Calibration; 2]) -> Self {
        // Toes count only if both have them.
        let with_toes = bodies.iter().flat_map(|body| body.toes).all(|toe| toe.is_some());
        let legs = [0, 1].map(|rig| {
            let (body, [ankle, toe]) = (&bodies[rig], calibrations[rig].foot_heights);
            Legs {
                hips: body.legs.map(|leg| leg.upper),
                ankles: body.legs.map(|leg| leg.end),
                toes: [0, 1].map(|side| body.toes[side].filter(|_| with_toes).unwrap_or(body.legs[side].end)),
                heights: [ankle, if with_toes { toe } else { ankle }],
                length: calibrations[rig].leg_length,
            }
        });
        Self {
            roots: [bodies[0].hips, bodies[1].hips],
            scale: legs[1].length / legs[0].length,
            anchor: Anchor::Feet(legs),
        }
    }

    /// For rigs of any shape, which are sized by the bones that they share.
    pub fn of_any(skeletons: [&Skeleton; 2], rests: &[Vec<Transform>; 2], shared: &[(usize, usize)]) -> Self {
        let roots = [skeletons[0].root(), skeletons[1].root()];
        let heights = [0, 1].map(|rig| rests[rig][roots[rig]].translation.y);
        let spreads = [0, 1].map(|rig| {
            let from_root = |pair: &(usize, usize)| {
                rests[rig][[pair.0, pair.1][rig]].translation.distance(rests[rig][roots[rig]].translation)
            };
            shared.iter().map(from_root).sum::<f32>()
        });
        let sizes = [heights, spreads].into_iter().find(|sizes| sizes.iter().all(|&size| size > 1e-4));
        let anchor = Anchor::Rest([0, 1].map(|rig| rests[rig][roots[rig]].translation));
        Self { roots, scale: sizes.map_or(1.0, |[from, to]| to / from), anchor }
    }

    /// How far to move the target, whose joints are turned already. Both poses are in base space.
    pub fn shift(&self, source: &[Transform], target: &[Transform]) -> Vec3 {
        let [from, to] = match &self.anchor {
            Anchor::Feet(legs) => legs,
            Anchor::Rest([from, to]) => {
                return *to + (source[self.roots[0]].translation - *from) * self.scale
                    - target[self.roots[1]].translation;
            }
        };
        let soles = from.soles(source);
        let lift = (soles[0].min(soles[2]) - soles[1].min(soles[3])) / (HALF_SAY_HEIGHT * from.length);
        let says = [say(lift.max(0.0)), say(lift.min(0.0))];
        let misses =
            [0, 1].map(|side| from.ankle_from_hip(source, side) * self.scale - to.ankle_from_hip(target, side));
        let miss = (misses[0] * says[0] + misses[1] * says[1]) / (says[0] + says[1]);
        (from.center(source) * self.scale - to.center(target) + miss)
            .with_y(from.lowest(source) * self.scale - to.lowest(target))
    }
}
