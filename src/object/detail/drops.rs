//! Which joints each level drops from one skeleton, and the kernels that skip them.

use super::DetailLevels;
use crate::base::error::Result;
use crate::base::simd::{LANES, Lanes, Quatx8, Select, Simd, SimdBase, Vec3x8, f32x8};
use crate::rig::Skeleton;
use crate::rig::pose::Pose;

/// Past every level.
const NEVER: f32 = 1000.0;
/// A joint with this many children is a hand or a face.
const FAN: usize = 3;

#[derive(Debug, Default)]
pub(super) struct Drops {
    /// For each joint, the first level that is without it.
    joints: Vec<Lanes>,
    /// For each block of the pose, the least and the greatest of those.
    blocks: Vec<[f32; 2]>,
    /// The least of all.
    first: f32,
}

impl Drops {
    pub fn new(levels: &DetailLevels, skeleton: &Skeleton) -> Result<Self> {
        let (mut from, twigs) = (vec![NEVER; skeleton.joint_count()], twig_lengths(skeleton));
        for (index, level) in levels.format.levels.iter().enumerate().rev() {
            for (place, name) in level.drop.iter().enumerate() {
                let at = |error| levels.document.at(format_args!("levels[{index}].drop[{place}]"), error);
                from[skeleton.joint_index(name).map_err(at)?] = index as f32;
            }
            let short = twigs.iter().zip(&mut from).filter(|(length, _)| **length < level.drop_shorter_than);
            short.for_each(|(_, from)| *from = index as f32);
        }
        for joint in skeleton.parents_first() {
            from[joint] = skeleton.parent(joint).map_or(from[joint], |parent| from[joint].min(from[parent]));
        }
        let range = |block: &[f32]| block.iter().fold([NEVER, 0.0], |[low, high], &it| [low.min(it), it.max(high)]);
        let lanes = |block: &[f32]| Lanes(std::array::from_fn(|lane| block.get(lane).copied().unwrap_or(NEVER)));
        let (joints, blocks) = from.chunks(LANES).map(|block| (lanes(block), range(block))).unzip();
        Ok(Self { joints, blocks, first: range(&from)[0] })
    }

    pub fn count(&self, depth: f32) -> usize {
        self.joints.iter().flat_map(|lanes| lanes.0).filter(|&from| from <= depth).count()
    }

    /// Whether any joint is on its way to rest, or there.
    #[inline]
    pub fn apply_at(&self, depth: f32) -> bool {
        self.first < depth + 1.0
    }

    /// Whether every joint of a block is at rest.
    #[inline(always)]
    fn has_dropped(&self, block: usize, depth: f32) -> bool {
        self.blocks[block][1] <= depth
    }

    /// Writes the pose that lies a `share` of the way between two others, except in blocks that are dropped.
    #[inline(always)]
    pub fn between<S: Simd>(&self, simd: S, [from, to]: [&Pose; 2], share: f32, depth: f32, out: &mut Pose) {
        let (weight, scaled) = (f32x8::splat(simd, share), from.is_scaled() || to.is_scaled() || out.is_scaled());
        out.curves.copy_from(&from.curves);
        out.curves.merge(&to.curves, |ours, theirs| {
            ours.sum += (theirs.sum - ours.sum) * share;
            ours.coverage += (theirs.coverage - ours.coverage) * share;
        });
        if scaled {
            out.mark_scaled();
        }
        let (from, to, out) = (from.blocks(), to.blocks(), out.blocks_mut());
        for block in 0..self.blocks.len() {
            if self.has_dropped(block, depth) {
                continue;
            }
            let turn =
                Quatx8::load(simd, &from.rotations[block]).lerp(Quatx8::load(simd, &to.rotations[block]), weight);
            turn.normalize().store(&mut out.rotations[block]);
            mix(simd, &from.translations[block], &to.translations[block], weight).store(&mut out.translations[block]);
            if scaled {
                mix(simd, &from.scales[block], &to.scales[block], weight).store(&mut out.scales[block]);
            }
        }
    }

    /// Takes joints towards the rest pose. Those that are dropped get its very bits.
    #[inline(always)]
    pub fn rest<S: Simd>(&self, simd: S, rest: &Pose, depth: f32, pose: &mut Pose) {
        let scaled = rest.is_scaled() || pose.is_scaled();
        if scaled {
            pose.mark_scaled();
        }
        let (rest, pose) = (rest.blocks(), pose.blocks_mut());
        for (block, joints) in self.joints.iter().enumerate() {
            if self.has_dropped(block, depth) {
                (pose.rotations[block], pose.translations[block]) = (rest.rotations[block], rest.translations[block]);
                if scaled {
                    pose.scales[block] = rest.scales[block];
                }
            } else if self.blocks[block][0] < depth + 1.0 {
                let gone = f32x8::splat(simd, depth + 1.0) - joints.load(simd);
                let gone = gone.simd_lt(0.0).select(f32x8::splat(simd, 0.0), gone);
                let gone = gone.simd_gt(1.0).select(f32x8::splat(simd, 1.0), gone);
                let (own, theirs) = (&mut pose.rotations[block], &rest.rotations[block]);
                Quatx8::load(simd, own).lerp(Quatx8::load(simd, theirs), gone).normalize().store(own);
                let own = &mut pose.translations[block];
                mix(simd, own, &rest.translations[block], gone).store(own);
                if scaled {
                    mix(simd, &pose.scales[block], &rest.scales[block], gone).store(&mut pose.scales[block]);
                }
            }
        }
    }
}

#[inline(always)]
fn mix<S: Simd>(simd: S, from: &[Lanes; 3], to: &[Lanes; 3], weight: f32x8<S>) -> Vec3x8<S> {
    Vec3x8::load(simd, from).lerp(Vec3x8::load(simd, to), weight)
}

/// For each child of a fan, the length of its branch, in metres. Other joints are endless.
fn twig_lengths(skeleton: &Skeleton) -> Vec<f32> {
    let matrices = skeleton.rest_matrices();
    let (mut lengths, mut children) = (vec![0.0_f32; matrices.len()], vec![0; matrices.len()]);
    for joint in skeleton.parents_first().rev() {
        let (own, matrix) = (&skeleton.joints()[joint], &matrices[joint]);
        let tip = own.tip.map_or(0.0, |tip| matrix.transform_vector3(tip).length());
        lengths[joint] = lengths[joint].max(tip).max(own.skin_radius);
        if let Some(parent) = skeleton.parent(joint) {
            lengths[parent] = lengths[parent].max(lengths[joint] + (matrix.w_axis - matrices[parent].w_axis).length());
            children[parent] += 1;
        }
    }
    let hangs_from_fan = |joint: usize| skeleton.parent(joint).is_some_and(|parent| children[parent] >= FAN);
    (0..lengths.len()).map(|joint| if hangs_from_fan(joint) { lengths[joint] } else { f32::INFINITY }).collect()
}
