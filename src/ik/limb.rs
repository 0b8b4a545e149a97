//! A two-bone limb in a skeleton: reading it from a pose, and writing the solution back.

use glam::{Quat, Vec3};

use super::two_bone::{TwoBone, TwoBoneTurns};
use crate::base::error::{Result, ensure};
use crate::base::transform::Transform;
use crate::rig::Skeleton;
use crate::rig::pose::Pose;

/// The sine of the bend at which the pose's own plane counts as much as the hint. A limb that is bent backwards by
/// less than this still bends the right way.
const HINT_WEIGHT: f32 = 0.3;

/// A joint in base space.
pub(crate) fn joint_in_base(skeleton: &Skeleton, pose: &Pose, joint: usize) -> Transform {
    joint_below(skeleton, pose, None, joint)
}

/// A joint in the frame of an ancestor, or with `None` in base space.
#[inline]
pub(crate) fn joint_below(skeleton: &Skeleton, pose: &Pose, ancestor: Option<usize>, joint: usize) -> Transform {
    let above = skeleton.chain_to_top(joint).skip(1).take_while(|&joint| Some(joint) != ancestor);
    above.fold(pose.get(joint), |below, joint| pose.get(joint) * below)
}

/// The hip, knee and ankle, or the like. Joints between them, such as twist joints, ride along.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Limb(pub [usize; 3]);

impl Limb {
    pub fn new(skeleton: &Skeleton, joints: [usize; 3]) -> Result<Self> {
        for pair in joints.windows(2) {
            let [upper, lower] = [pair[0], pair[1]].map(|joint| &skeleton.joints()[joint].name);
            let below = skeleton.chain_to_top(pair[1]).skip(1).any(|joint| joint == pair[0]);
            ensure!(below, InvalidArgument, "\"{lower}\" does not hang from \"{upper}\"");
        }
        Ok(Self(joints))
    }

    /// Its three joints in base space.
    pub fn read(&self, skeleton: &Skeleton, pose: &Pose) -> [Transform; 3] {
        let [root, middle, end] = self.0;
        let first = joint_in_base(skeleton, pose, root);
        let second = first * joint_below(skeleton, pose, Some(root), middle);
        [first, second, second * joint_below(skeleton, pose, Some(middle), end)]
    }

    /// The problem of taking the joints that [`read`](Self::read) gave to `target`.
    pub fn problem(frames: &[Transform; 3], hinge: Vec3, target: Vec3) -> TwoBone {
        TwoBone::new(frames.map(|frame| frame.translation), [frames[0].rotation, frames[1].rotation], hinge, target)
    }

    /// The hinge of a joint that the animation turns freely: across the limb as it is bent now, or along the unit
    /// `hint` when it is nearly straight.
    pub fn hinge(frames: &[Transform; 3], hint: Vec3) -> Vec3 {
        let [root, middle, end] = frames.map(|frame| frame.translation);
        let across = (middle - root).normalize_or_zero().cross((end - middle).normalize_or_zero());
        (across + hint * HINT_WEIGHT).normalize_or(hint)
    }

    pub fn apply(&self, turns: &TwoBoneTurns, pose: &mut Pose) {
        for (joint, turn) in [(self.0[0], turns.root), (self.0[1], turns.middle)] {
            pose.set_rotation(joint, (pose.rotation(joint) * turn).normalize());
        }
    }
}

/// The local rotation that gives a joint `rotation` in base space.
pub(crate) fn local_rotation(skeleton: &Skeleton, pose: &Pose, joint: usize, rotation: Quat) -> Quat {
    let parent = skeleton.chain_to_top(joint).skip(1).fold(Quat::IDENTITY, |below, joint| pose.rotation(joint) * below);
    (parent.conjugate() * rotation).normalize()
}

/// Of the joints between two, the one that is nearest halfway in a base-space pose.
pub(crate) fn joint_halfway(skeleton: &Skeleton, model: &[Transform], root: usize, end: usize) -> Option<usize> {
    let distance = |from: usize, to: usize| model[from].translation.distance(model[to].translation);
    let imbalance = |joint: usize| (distance(root, joint) - distance(joint, end)).abs();
    let between = skeleton.chain_to_top(end).take_while(|&joint| joint != root).skip(1);
    between.min_by(|&a, &b| imbalance(a).total_cmp(&imbalance(b)))
}
