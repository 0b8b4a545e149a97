//! What a graph asks of interactions, and what it takes from them.

use glam::{Quat, Vec3};

use super::Animator;
use crate::base::name::NameId;
use crate::rig::JointMask;
use crate::rig::pose::Pose;

/// A pose from outside the graph, with its weight and its mask.
pub(crate) type Guest<'a> = Option<(&'a Pose, f32, Option<&'a JointMask>)>;

impl Animator {
    /// The types and roles that are requested by the nodes that give most of the pose.
    pub fn wishes(&self) -> impl Iterator<Item = (NameId, NameId)> {
        let tree = self.tree();
        let asking = move |at: usize| tree.node(at).filter(|node| !node.requests.is_empty() && tree.weight(at) >= 0.5);
        (0..self.lives.len()).filter_map(asking).flat_map(|node| node.requests.iter().map(|request| request.0))
    }

    /// Replaces a share of this frame's root motion.
    pub fn offer_motion(&mut self, motion: (Vec3, Quat), share: f32) {
        self.wanted = (self.wanted.0.lerp(motion.0, share), self.wanted.1.lerp(motion.1, share));
        self.granted = (!self.host_moves).then_some(self.wanted);
    }
}
