//! The part of a skeleton that an iterative solver works on, and its pose while it does.

use glam::{Quat, Vec3};

use super::limit::Limit;
use crate::base::transform::Transform;
use crate::rig::Skeleton;
use crate::rig::pose::Pose;
use crate::space::shape::Capsule;

/// How a solver may use a joint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct JointUse {
    pub limit: Option<Limit>,
    /// How readily it turns, from 0 for never to 1.
    pub mobility: f32,
    /// The thickness of the bone that starts at it, for obstacles.
    pub radius: f32,
}

impl JointUse {
    pub const FIXED: Self = Self { limit: None, mobility: 0.0, radius: 0.0 };
}

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub joint: usize,
    pub parent: Option<usize>,
    pub usage: JointUse,
    /// Whether it or an ancestor can turn.
    pub moves: bool,
}

/// Some end joints with all their ancestors, parents first.
#[derive(Clone, Debug)]
pub(crate) struct Linkage {
    pub nodes: Vec<Node>,
    /// The nodes that can turn.
    pub turning: Vec<usize>,
}

impl Linkage {
    pub fn new(skeleton: &Skeleton, ends: &[usize], usage: impl Fn(usize) -> JointUse) -> Self {
        let (mut needed, mut node_of) = (vec![false; skeleton.joint_count()], vec![None; skeleton.joint_count()]);
        ends.iter().flat_map(|&end| skeleton.chain_to_top(end)).for_each(|joint| needed[joint] = true);
        let mut nodes: Vec<Node> = Vec::new();
        for joint in skeleton.parents_first().filter(|&joint| needed[joint]) {
            let (parent, usage) = (skeleton.parent(joint).and_then(|parent| node_of[parent]), usage(joint));
            let moves = usage.mobility > 0.0 || parent.is_some_and(|parent: usize| nodes[parent].moves);
            node_of[joint] = Some(nodes.len());
            nodes.push(Node { joint, parent, usage, moves });
        }
        Self { turning: (0..nodes.len()).filter(|&node| nodes[node].usage.mobility > 0.0).collect(), nodes }
    }

    pub fn node_of(&self, joint: usize) -> Option<usize> {
        self.nodes.iter().position(|node| node.joint == joint)
    }

    /// A node and its ancestors, as far up as any can turn.
    pub fn upward(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent).take_while(|&node| self.nodes[node].moves)
    }
}

/// A point on a joint, and where it should go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Effector {
    pub node: usize,
    /// In the joint's frame, whose scale is ignored.
    pub offset: Vec3,
    pub position: Vec3,
    /// For the joint.
    pub rotation: Quat,
    /// How much the rotation matters, from 0 to 1.
    pub rotation_weight: f32,
}

/// A bone that is in or near an obstacle.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Touch {
    /// The node at which the bone starts.
    pub node: usize,
    pub point: Vec3,
    /// The way out.
    pub normal: Vec3,
    /// Negative while there is a gap.
    pub depth: f32,
}

/// A linkage's pose.
#[derive(Debug, Default)]
pub(crate) struct Stance {
    pub local: Vec<Transform>,
    /// In base space. Call [`update`](Self::update) after changing a local transform.
    pub model: Vec<Transform>,
}

impl Stance {
    pub fn read(&mut self, linkage: &Linkage, pose: &Pose) {
        self.local.clear();
        self.local.extend(linkage.nodes.iter().map(|node| pose.get(node.joint)));
        self.model.clone_from(&self.local);
        self.update(linkage, 0);
    }

    /// Brings base-space transforms up to date, from one node on.
    pub fn update(&mut self, linkage: &Linkage, first: usize) {
        for (index, node) in linkage.nodes.iter().enumerate().skip(first) {
            self.model[index] = node.parent.map_or(self.local[index], |parent| self.model[parent] * self.local[index]);
        }
    }

    /// Sets every turning joint's rotation, within its limit.
    pub fn set_rotations(&mut self, linkage: &Linkage, rotations: impl Iterator<Item = Quat>) {
        linkage.turning.iter().zip(rotations).for_each(|(&node, rotation)| self.set_rotation(linkage, node, rotation));
        self.update(linkage, 0);
    }

    pub fn set_rotation(&mut self, linkage: &Linkage, node: usize, local: Quat) {
        let limit = &linkage.nodes[node].usage.limit;
        self.local[node].rotation = limit.as_ref().map_or_else(|| local.normalize(), |limit| limit.clamp(local));
    }

    pub fn rotations(&self, linkage: &Linkage) -> impl Iterator<Item = Quat> {
        linkage.turning.iter().map(|&node| self.local[node].rotation)
    }

    pub fn parent_rotation(&self, linkage: &Linkage, node: usize) -> Quat {
        linkage.nodes[node].parent.map_or(Quat::IDENTITY, |parent| self.model[parent].rotation)
    }

    /// Turns a joint in base space as far as its limit allows, and returns the turn that it made. Base-space
    /// transforms are left as they were.
    pub fn turn(&mut self, linkage: &Linkage, node: usize, turn: Quat) -> Quat {
        let (parent, before) = (self.parent_rotation(linkage, node), self.model[node].rotation);
        self.set_rotation(linkage, node, parent.conjugate() * turn * before);
        parent * self.local[node].rotation * before.conjugate()
    }

    /// The base-space axis of a joint that is a hinge.
    pub fn hinge(&self, linkage: &Linkage, node: usize) -> Option<Vec3> {
        linkage.nodes[node].usage.limit.filter(Limit::is_hinge).map(|limit| self.model[node].rotation * limit.axis)
    }

    pub fn point(&self, node: usize, offset: Vec3) -> Vec3 {
        self.model[node].translation + self.model[node].rotation * offset
    }

    /// The first joint that moves an effector, and how far from there the effector can get.
    pub fn reach(&self, linkage: &Linkage, effector: &Effector) -> (Vec3, f32) {
        let turning = linkage.upward(effector.node).filter(|&node| linkage.nodes[node].usage.mobility > 0.0);
        turning.fold((self.point(effector.node, effector.offset), 0.0), |(below, length), node| {
            (self.model[node].translation, length + below.distance(self.model[node].translation))
        })
    }

    /// How the bone that ends at `node` meets an obstacle. Bones that cannot move meet nothing.
    pub fn touch(&self, linkage: &Linkage, node: usize, obstacle: &Capsule) -> Option<Touch> {
        let parent = linkage.nodes[node].parent.filter(|&parent| linkage.nodes[parent].moves)?;
        let (from, to) = (self.model[parent].translation, self.model[node].translation);
        let gap = Capsule { from, to, radius: linkage.nodes[parent].usage.radius }.gap(obstacle);
        Some(Touch { node: parent, point: gap.point, normal: gap.normal, depth: -gap.distance })
    }

    pub fn touches(&self, linkage: &Linkage, obstacles: &[Capsule]) -> impl Iterator<Item = Touch> {
        let of = move |obstacle| (0..linkage.nodes.len()).filter_map(move |node| self.touch(linkage, node, obstacle));
        obstacles.iter().flat_map(of)
    }
}
