//! What a graph asks of interactions and ragdolls, and what it takes from them.

use glam::{Quat, Vec3};

use super::Animator;
use super::tree::State;
use crate::animation::graph::program::ParameterKind;
use crate::base::name::NameId;
use crate::object::ragdoll_behavior::RagdollBehavior;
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

    /// What the last live node that has a say asks of the ragdoll. A state that is fading out has none.
    #[inline]
    pub fn ragdoll_wish(&self) -> Option<RagdollBehavior> {
        let tree = self.tree();
        let is_current = |mut at: usize| {
            while let Some(parent) = self.lives[..at].iter().rposition(|live| live.depth < self.lives[at].depth) {
                if matches!(self.lives[parent].state, State::Fader) && tree.children(parent).last() != Some(at) {
                    return false;
                }
                at = parent;
            }
            true
        };
        (0..self.lives.len()).rev().find_map(|at| tree.node(at)?.ragdoll.filter(|_| is_current(at)))
    }

    /// Sets a float or a bool, if the graph has one of this name.
    #[inline]
    pub fn offer_parameter(&mut self, name: NameId, value: f32) {
        let program = self.tree().program;
        match program.find_parameter(name).map(|index| (index, program.parameters[index].kind)) {
            Some((index, ParameterKind::Float)) if value.is_finite() => self.set_parameter((index, value)),
            Some((index, ParameterKind::Bool)) => self.set_parameter((index, f32::from(value != 0.0))),
            _ => {}
        }
    }

    /// Replaces a share of this frame's root motion.
    pub fn offer_motion(&mut self, motion: (Vec3, Quat), share: f32) {
        self.wanted = (self.wanted.0.lerp(motion.0, share), self.wanted.1.lerp(motion.1, share));
        self.granted = (!self.host_moves).then_some(self.wanted);
    }
}
