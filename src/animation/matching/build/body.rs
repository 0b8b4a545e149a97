//! The joints that matter to locomotion, found from a skeleton's names and shape.

use crate::base::transform::Transform;
use crate::rig::analysis::guess_feet;
use crate::rig::pose::Pose;
use crate::rig::{Skeleton, sides};

pub(super) struct Body<'a> {
    pub skeleton: &'a Skeleton,
    /// Left and right joints.
    pub pairs: Vec<(usize, usize)>,
    /// The left and the right foot, each from the ankle down, or nothing.
    pub feet: Vec<Vec<usize>>,
    /// The length of a leg, in metres.
    pub size: f32,
}

impl<'a> Body<'a> {
    pub fn new(skeleton: &'a Skeleton) -> Self {
        let feet: Vec<Vec<usize>> = guess_feet(skeleton).into_iter().map(|foot| foot.joints).collect();
        let mut body = Self { skeleton, pairs: sides::joint_pairs(skeleton), feet, size: 1.0 };
        let rest = body.model(skeleton.rest_pose());
        let leg = body.feet.first().map(|foot| rest[foot[0]].translation.distance(rest[skeleton.root()].translation));
        body.size = leg.filter(|&size| size > 1e-3).unwrap_or(1.0);
        body
    }

    /// Every joint in base space.
    pub fn model(&self, pose: &Pose) -> Vec<Transform> {
        let unit = |local: Transform| Transform { rotation: local.rotation.normalize(), ..local };
        let mut model: Vec<Transform> = (0..self.skeleton.joint_count()).map(|joint| unit(pose.get(joint))).collect();
        self.skeleton.accumulate(&mut model);
        model
    }

    /// The joint on the other side, or the same one.
    pub fn twin(&self, joint: usize) -> usize {
        let pair = self.pairs.iter().find(|pair| pair.0 == joint || pair.1 == joint);
        pair.map_or(joint, |pair| pair.0 + pair.1 - joint)
    }

    /// Whether the hips carry a joint, as they do not a prop or an IK target.
    pub fn carries(&self, joint: usize) -> bool {
        self.skeleton.chain_to_top(joint).any(|above| above == self.skeleton.root())
    }
}
