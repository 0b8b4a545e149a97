//! The `head` section, bound to a skeleton.

use glam::{Quat, Vec3};

use super::super::anatomy::{Trunk, chain};
use super::catch_rig::CatchRig;
use super::format::{HeadFormat, LookFormat};
use super::neck::MAX_BONES;
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::transform::Transform;
use crate::rig::Skeleton;

/// A joint, and the inverse of its rotation at rest. That turns its own frame into one with the rest pose's axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Part {
    pub joint: usize,
    pub unrest: Quat,
}

impl Part {
    pub fn new(joint: usize, rest: &[Transform]) -> Self {
        Self { joint, unrest: rest[joint].rotation.conjugate().normalize() }
    }
}

/// Angles are radians.
#[derive(Debug)]
pub(super) struct LookRig {
    pub forward: Vec3,
    pub yaw: f32,
    pub pitch: [f32; 2],
    pub rate: f32,
    pub follow: f32,
    pub eyes: Vec<Part>,
    pub eye_angle: f32,
    pub eye_rate: f32,
}

/// Lengths are in base space, and points are offsets from the head joint in the rest pose's axes.
#[derive(Debug)]
pub(in super::super) struct HeadRig {
    pub(super) hips: usize,
    /// The height of the hips.
    pub(super) size: f32,
    /// What carries the neck.
    pub(super) chest: Part,
    /// From the neck's root to the head, each the parent of the next.
    pub(super) neck: Vec<usize>,
    pub(super) head: Part,
    pub(super) pivot: Vec3,
    /// The foremost and the highest point of the head.
    pub(super) tip: Vec3,
    pub(super) ear: Vec3,
    pub(super) radius: f32,
    pub(super) stretch: f32,
    /// 1 if the neck arches up at rest, and -1 if it sags.
    pub(super) arch: f32,
    pub(super) margin: f32,
    pub(super) layers: u32,
    pub(super) crown: f32,
    pub(super) back: f32,
    /// The most that the trunk is lowered.
    pub(super) crouch: f32,
    pub(super) foresight: f32,
    /// The rise of the line from the hips to the chest at rest, for each unit along the ground.
    pub(super) rest_slope: f32,
    /// From the neck's root to the front of the face, stretched out.
    pub(super) reach: f32,
    pub(super) look: LookRig,
    pub(super) catch: Option<CatchRig>,
    /// The height that the creature needs, standing and crouching.
    pub heights: [f32; 2],
    /// How far its nose is ahead of its base.
    pub front: f32,
}

/// A skeleton in its rest pose.
#[derive(Clone, Copy)]
pub(super) struct Resting<'a> {
    pub skeleton: &'a Skeleton,
    pub rest: &'a [Transform],
    pub checks: Checks<'a>,
}

impl Resting<'_> {
    /// Where these joints and their tips are.
    pub fn points(&self, chosen: impl Fn(usize) -> bool) -> impl Iterator<Item = Vec3> {
        let joints = self.skeleton.joints().iter().zip(self.rest).enumerate().filter(move |it| chosen(it.0));
        joints
            .flat_map(|(_, (joint, at))| [Some(at.translation), joint.tip.map(|tip| at.transform_point(tip))])
            .flatten()
    }

    /// The joint of this name, which must hang from `top`.
    pub fn below(&self, path: &str, name: &str, top: usize) -> Result<usize> {
        let (joint, above) = (self.checks.joint(path, self.skeleton, name)?, &self.skeleton.joints()[top].name);
        let hangs = self.skeleton.is_below(joint, top);
        self.checks.that(path, hangs, format_args!("\"{name}\" does not hang from \"{above}\"")).map(|()| joint)
    }
}

impl HeadRig {
    pub fn new(
        format: &HeadFormat,
        trunk: &Trunk,
        skeleton: &Skeleton,
        rest: &[Transform],
        checks: Checks,
    ) -> Result<Self> {
        let (resting, hips) = (Resting { skeleton, rest, checks }, trunk.spine[0]);
        let named = chain("head.neck", &format.neck, Some(hips), skeleton, checks)?;
        let head = resting.below("head.joint", &format.joint, named[named.len() - 1])?;
        let chest = skeleton.parent(named[0]).unwrap_or(hips);
        let mut neck: Vec<usize> = skeleton.chain_to_top(head).take_while(|&joint| joint != chest).collect();
        neck.reverse();
        checks.that("head.neck", neck.len() <= MAX_BONES + 1, format_args!("it has more than {MAX_BONES} joints"))?;

        let at = |joint: usize| rest[joint].translation;
        let (root, skull, chord) = (at(neck[0]), at(head), at(head) - at(neck[0]));
        checks.that(
            "head.neck",
            chord.length() > 1e-3 * trunk.size,
            "it has no length: it starts where the head does",
        )?;
        let length: f32 = neck.windows(2).map(|pair| at(pair[0]).distance(at(pair[1]))).sum();
        let bulge: f32 = neck.iter().map(|&joint| (at(joint) - root).dot(chord.cross(Vec3::X))).sum();

        let face = || resting.points(|joint| skeleton.is_within(joint, head)).map(|point| point - skull);
        let nose = face().max_by(|a, b| a.z.total_cmp(&b.z)).filter(|nose| nose.z > 0.1 * length);
        let pivot = format.pivot.map_or(nose.map_or(Vec3::Z * (0.4 * length), |it| it.with_x(0.0) * 0.8), Vec3::from);
        let radius = format.radius.unwrap_or(0.4 * pivot.length());
        let margin = format.margin.unwrap_or(0.05 * trunk.size);
        let crown = format.ceiling.crown.unwrap_or(face().fold(radius, |top, point| top.max(point.y + 0.2 * radius)));
        let back = format.ceiling.back.unwrap_or((root.y - at(chest).y).max(0.0) + radius);
        let crouch = if format.ceiling.weight > 0.0 { format.ceiling.crouch * trunk.size } else { 0.0 };
        let back_top = at(hips).y.max(at(chest).y) + back;
        let standing = back_top.max(skull.y + crown).max(skull.y + pivot.y + radius);
        let ducked = back_top.max(root.y - super::ceiling::LOWEST * chord.length() + crown) - crouch;
        let along = at(chest) - at(hips);
        Ok(Self {
            hips,
            size: trunk.size,
            chest: Part::new(chest, rest),
            head: Part::new(head, rest),
            pivot,
            tip: nose.filter(|_| format.pivot.is_none()).unwrap_or(pivot + pivot.normalize() * (0.6 * radius)),
            ear: face().max_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or_default().with_y(crown),
            radius,
            stretch: format.stretch,
            arch: if bulge < -0.1 * length * length { -1.0 } else { 1.0 },
            margin,
            layers: format.layers,
            crown,
            back,
            crouch,
            foresight: format.ceiling.seconds,
            rest_slope: super::ceiling::slope(along, trunk.size),
            reach: length + pivot.length() + radius,
            look: LookRig::new(&format.look, head, resting)?,
            catch: format.catch.as_ref().map(|catch| CatchRig::new(catch, &neck, length, resting)).transpose()?,
            heights: [standing, if format.ceiling.weight > 0.0 { ducked + margin } else { standing }.min(standing)],
            front: skull.z + pivot.z + radius,
            neck,
        })
    }

    /// The joints that it changes.
    pub fn joints(&self) -> impl Iterator<Item = usize> {
        let small = self.look.eyes.iter().chain(self.catch.iter().map(|catch| &catch.jaws.part));
        self.neck.iter().copied().chain(small.map(|part| part.joint))
    }
}

impl LookRig {
    fn new(format: &LookFormat, head: usize, resting: Resting) -> Result<Self> {
        let eye = |(index, name): (usize, &String)| {
            resting.below(&format!("head.look.eyes[{index}]"), name, head).map(|joint| Part::new(joint, resting.rest))
        };
        Ok(Self {
            forward: Vec3::from(format.forward).normalize(),
            yaw: format.yaw_deg.to_radians(),
            pitch: format.pitch_deg.map(f32::to_radians),
            rate: 5.0 / format.seconds,
            follow: format.follow,
            eyes: format.eyes.iter().enumerate().map(eye).collect::<Result<_>>()?,
            eye_angle: format.eye_deg.to_radians(),
            eye_rate: 5.0 / format.eye_seconds,
        })
    }
}
