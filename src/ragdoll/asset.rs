//! The ragdoll asset.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::anatomy::Anatomy;
use super::body::{Body, Motion};
use super::exchange::BodyDescription;
use super::format::Format;
use super::get_up::GetUp;
use crate::base::asset::AssetType;
use crate::base::error::{Result, ensure, error};
use crate::base::transform::Transform;
use crate::rig::Skeleton;

/// How a body and the skeleton's joint stand to each other.
#[derive(Clone, Copy, Debug)]
pub(super) struct Binding {
    pub joint: usize,
    /// The body's rotation in the joint's frame.
    pub turn: Quat,
    /// The joint's parent joint in the frame of the body's parent.
    pub mount: Transform,
}

/// A joint between two bodies' joints. While physics shows, it holds its reference pose.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bridge {
    pub joint: usize,
    pub local: Transform,
    /// A bit for each body that hangs from it.
    pub bodies: u64,
}

/// Rigid bodies, joint limits and muscles for a skeleton. It is authored as JSON of the kind `ragdoll`, and generated
/// if that lists no bodies.
#[derive(Debug)]
pub struct Ragdoll {
    pub(super) name: String,
    pub(super) content_hash: u64,
    /// With its bodies written out.
    pub(super) format: Format,
    pub(super) skeleton: Arc<Skeleton>,
    pub(super) names: Vec<String>,
    pub(super) bodies: Vec<Body>,
    pub(super) bindings: Vec<Binding>,
    pub(super) bridges: Vec<Bridge>,
    /// The first body's joint and all below it.
    pub(super) joints: Vec<u16>,
    /// How many of `joints`, at its start, are bodies' or bridges.
    pub(super) moved_joints: usize,
    /// The body that carries each of the others.
    pub(super) carriers: Vec<u8>,
    /// The way that the reference pose faces in base space.
    pub(super) facing: Quat,
    pub(super) anatomy: std::result::Result<Anatomy, String>,
    pub(super) get_ups: Vec<GetUp>,
    pub(super) friction: f32,
    pub(super) layers: u32,
}

impl AssetType for Ragdoll {
    const KIND: &'static str = "ragdoll";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

impl Ragdoll {
    /// The skeleton that it was made for.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// Its bodies' names, each after its parent's.
    pub fn body_names(&self) -> &[String] {
        &self.names
    }

    /// The kilograms of all its bodies.
    pub fn mass(&self) -> f32 {
        self.bodies.iter().map(|body| body.mass).sum()
    }

    /// Its file with every body written out, one a line, to edit.
    pub fn to_json(&self) -> String {
        let header = Format { bodies: None, ..self.format.clone() };
        let text = |text: serde_json::Result<String>| text.unwrap_or_default();
        let bodies = self.format.bodies.iter().flatten().map(|body| text(serde_json::to_string(body)));
        let (name, header) = (text(serde_json::to_string(&self.name)), text(serde_json::to_string(&header)));
        let (keys, bodies) = (&header[1..header.len() - 1], bodies.collect::<Vec<_>>().join(",\n    "));
        format!(
            "{{\n  \"kind\": \"ragdoll\", \"version\": 1, \"name\": {name},\n  {keys},\n  \"bodies\": [\n    {bodies}\n  ]\n}}\n"
        )
    }

    /// How far each joint of a pose is pulled apart, in metres, and how far it passes its limits, in radians. There is
    /// one pair for each body but the first. The pose is local transforms in Sinew's axes.
    pub fn strain(&self, pose: &[Transform]) -> Result<Vec<(f32, f32)>> {
        let (given, needed) = (pose.len(), self.skeleton.joint_count());
        ensure!(given == needed, Mismatch, "the pose has {given} joints, and ragdoll \"{}\" {needed}", self.name);
        let mut frames = pose.to_vec();
        self.skeleton.accumulate(&mut frames);
        let place = |index: usize| {
            let joint = frames[self.bindings[index].joint];
            let rotation = (joint.rotation * self.bindings[index].turn).normalize();
            Motion { position: joint.translation - rotation * self.bodies[index].anchor, rotation, ..Motion::default() }
        };
        let strain = |(index, body): (usize, &Body)| {
            let (parent, own) = (place(body.parent), place(index));
            let gap = parent.point(body.parent_anchor).distance(own.point(body.anchor));
            (gap, body.limits.excess(parent.rotation.conjugate() * own.rotation))
        };
        Ok(self.bodies.iter().enumerate().skip(1).map(strain).collect())
    }

    pub(super) fn human(&self) -> Result<&Anatomy> {
        self.anatomy.as_ref().map_err(|lack| error!(Mismatch, "ragdoll \"{}\" is no human: {lack}", self.name))
    }

    /// The body that carries a joint. Joints outside the ragdoll belong to the first.
    pub(super) fn body_of(&self, joint: usize) -> usize {
        let bound = |joint| self.bindings.iter().position(|binding| binding.joint == joint);
        self.skeleton.chain_to_top(joint).find_map(bound).unwrap_or(0)
    }

    /// Each joint that is no body's and no bridge, with the body that carries it.
    pub(super) fn carried_joints(&self) -> impl Iterator<Item = (usize, usize)> {
        self.joints[self.moved_joints..].iter().zip(&self.carriers).map(|(&joint, &body)| (joint.into(), body.into()))
    }

    /// A body, its parent, and so on to the first.
    pub(super) fn bodies_to_top(&self, body: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(body), |&body| (body > 0).then(|| self.bodies[body].parent))
    }

    /// A joint of a pose, relative to a joint above it or else to the base.
    #[inline]
    pub(super) fn frame_of(&self, joint: usize, above: Option<usize>, local: impl Fn(usize) -> Transform) -> Transform {
        let between = self.skeleton.chain_to_top(joint).skip(1).take_while(|&joint| Some(joint) != above);
        between.fold(local(joint), |frame, joint| local(joint) * frame)
    }

    /// A body's rotation relative to its parent in a pose.
    #[inline]
    pub(super) fn turn_in(&self, body: usize, rotation: impl Fn(usize) -> Quat) -> Quat {
        let (own, parent) = (&self.bindings[body], &self.bindings[self.bodies[body].parent]);
        let between = self.skeleton.chain_to_top(own.joint).take_while(|&joint| joint != parent.joint);
        (parent.turn.conjugate() * between.fold(own.turn, |turn, joint| rotation(joint) * turn)).normalize()
    }

    pub(crate) fn describe(&self, scale: f32) -> impl Iterator<Item = BodyDescription> {
        self.bodies.iter().zip(&self.bindings).enumerate().map(move |(index, (body, binding))| {
            let (body, parent_axes) = (body.scaled(scale), self.bodies[body.parent].shape_axes);
            let within =
                |axes: Quat, at: Vec3, turn: Quat| Transform::new(axes.conjugate() * at, axes.conjugate() * turn);
            BodyDescription {
                joint: binding.joint,
                parent: (index > 0).then_some(body.parent),
                mass: body.mass,
                inertia: body.inertia,
                shape: body.shape,
                friction: self.friction,
                ignores: body.ignores,
                in_joint: Transform::new(binding.turn * -body.anchor, binding.turn * body.shape_axes),
                anchor: within(body.shape_axes, body.anchor, body.limits.in_body),
                anchor_in_parent: within(parent_axes, body.parent_anchor, body.limits.in_parent),
                hinge: body.limits.is_hinge,
                lowest: body.limits.lowest,
                highest: body.limits.highest,
            }
        })
    }
}
