//! A rig's parts as joints of one skeleton, and their sizes in its rest pose.

use glam::Vec3;

use super::CreatureRig;
use super::format::RigFormat;
use super::head::HeadRig;
use super::legs::{Leg, form_teams};
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::transform::Transform;
use crate::ik::limb::joint_below;
use crate::object::Posture;
use crate::object::intent::Build;
use crate::rig::Skeleton;

/// Lengths are in base space, where the creature faces +Z.
#[derive(Debug, Default)]
pub(super) struct Anatomy {
    pub trunk: Trunk,
    pub head: Option<HeadRig>,
    /// The room that it needs, at a scale of 1.
    pub build: Build,
}

/// All but the head.
#[derive(Debug, Default)]
pub(super) struct Trunk {
    /// From the hips to the chest. It is never empty.
    pub spine: Vec<usize>,
    /// The height of the hips, which lengths scale with.
    pub size: f32,
    pub tail: Vec<usize>,
    /// How far ahead of the base each bone of the spine, and then of the tail, has its middle.
    pub stations: Vec<f32>,
    pub legs: Vec<Leg>,
    /// The legs' mean distance from hip to tip.
    pub leg_length: f32,
    /// Halfway between the hindmost hips and the foremost, and how far those are apart.
    pub middle: Vec3,
    pub wheelbase: f32,
}

impl Trunk {
    fn new(format: &RigFormat, skeleton: &Skeleton, rest: &[Transform], checks: Checks) -> Result<Self> {
        let spine = chain("spine", &format.spine, None, skeleton, checks)?;
        let mut tail = chain("tail", &format.tail, Some(spine[0]), skeleton, checks)?;
        // Its very end must clear the ground, named or not.
        for joint in skeleton.parents_first() {
            let is_only_child = |&end: &usize| {
                skeleton.parent(joint) == Some(end) && skeleton.branch_size(end) == skeleton.branch_size(joint) + 1
            };
            if tail.last().is_some_and(is_only_child) {
                tail.push(joint);
            }
        }
        let leg = |(index, leg)| Leg::new(&format!("legs[{index}]"), leg, &spine, skeleton, rest, checks);
        let mut legs = format.legs.iter().enumerate().map(leg).collect::<Result<Vec<_>>>()?;
        form_teams(&mut legs);
        let tops: Vec<usize> = legs.iter().map(|leg| leg.joints[0]).chain(tail.first().copied()).collect();
        for (index, &top) in tops.iter().enumerate() {
            let path = if index < legs.len() { format!("legs[{index}].joints[0]") } else { "tail[0]".into() };
            let others = tops.iter().enumerate().filter(|other| other.0 != index).map(|other| other.1);
            let carried = others.chain(&spine).find(|&&other| skeleton.is_within(other, top));
            let name = carried.map_or("", |&joint| &skeleton.joints()[joint].name);
            checks.that(path, carried.is_none(), format_args!("it carries \"{name}\", which is in another part"))?;
        }
        let off_hips = |&first: &usize| spine.get(1).is_none_or(|&second| !skeleton.is_within(first, second));
        checks.that("tail[0]", tail.first().is_none_or(off_hips), "it must hang from the spine's first joint")?;

        let at = |joint: usize| rest[joint].translation;
        let middles = |chain: &[usize]| {
            let next = |index: usize| chain[(index + 1).min(chain.len() - 1)];
            (0..chain.len()).map(|index| 0.5 * (at(chain[index]).z + at(next(index)).z)).collect::<Vec<_>>()
        };
        let size = at(spine[0]).y.max(1e-3);
        let props: Vec<Vec3> = if legs.is_empty() {
            spine.iter().map(|&it| at(it)).collect()
        } else {
            legs.iter().map(|it| it.hip).collect()
        };
        let (low, high) = props.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &it| (low.min(it), high.max(it)));
        let lengths = legs.iter().map(|leg| leg.hip.distance(leg.home)).sum::<f32>();
        Ok(Self {
            stations: [middles(&spine), middles(&tail)].concat(),
            leg_length: if legs.is_empty() { size } else { (lengths / legs.len() as f32).max(1e-3) },
            middle: 0.5 * (low + high),
            wheelbase: high.z - low.z,
            spine,
            size,
            tail,
            legs,
        })
    }

    /// How far a place is from the hindmost hips (0) to the foremost (1).
    pub fn along(&self, z: f32) -> f32 {
        0.5 + (z - self.middle.z) / self.wheelbase.max(0.5 * self.leg_length)
    }

    /// Joints lie inside the skin, so their extent is padded.
    fn build(&self, format: &RigFormat, skeleton: &Skeleton, rest: &[Transform]) -> Build {
        let hangs = |joint: usize, top: Option<&usize>| top.is_some_and(|&top| skeleton.is_within(joint, top));
        let in_body = |&joint: &usize| hangs(joint, self.spine.first()) && !hangs(joint, self.tail.first());
        let places = (0..rest.len()).filter(in_body).map(|joint| rest[joint].translation);
        let (low, high) = places.fold((Vec3::ZERO, Vec3::ZERO), |(low, high), it| (low.min(it), high.max(it)));
        let back = self.spine.iter().map(|&joint| rest[joint].translation.y).fold(0.0, f32::max);
        let length = (self.stations[self.spine.len() - 1] - self.stations[0]).abs().max(0.5 * self.size);
        Build {
            width: 2.0 * (high.x.max(-low.x) + 0.1 * self.size),
            standing_height: high.y.max(back + 0.2 * self.size),
            crouching_height: high.y.max(back + 0.2 * self.size),
            front: high.z + 0.05 * self.size,
            back: 0.1 * self.size - low.z,
            turn_radius: length / format.bend.max_deg.to_radians(),
        }
    }
}

impl Anatomy {
    pub fn new(rig: &CreatureRig, skeleton: &Skeleton) -> Result<Self> {
        let (format, checks) = (&rig.format, Checks(&rig.document));
        let rest = skeleton.rest_frames();
        let trunk = Trunk::new(format, skeleton, &rest, checks)?;
        let head = format.head.as_ref().map(|head| HeadRig::new(head, &trunk, skeleton, &rest, checks)).transpose()?;
        let mut build = trunk.build(format, skeleton, &rest);
        if let Some(HeadRig { heights, front, .. }) = head {
            ([build.standing_height, build.crouching_height], build.front) = (heights, front.max(build.front));
        }
        Ok(Self { trunk, head, build })
    }

    /// The joints that the modules change.
    pub fn joints(&self) -> impl Iterator<Item = usize> {
        let Trunk { spine, tail, legs, .. } = &self.trunk;
        let legs = legs.iter().flat_map(|leg| leg.joints.iter().chain(&leg.ball));
        spine.iter().chain(tail).chain(legs).copied().chain(self.head.iter().flat_map(HeadRig::joints))
    }
}

/// A joint in base space, from an ancestor and its frame. That is nearly always its parent.
#[inline(always)]
pub(super) fn descend(posture: &Posture, (ancestor, frame): (usize, Transform), joint: usize) -> Transform {
    let Posture { skeleton, pose, .. } = posture;
    match skeleton.parent(joint) == Some(ancestor) {
        true => frame * pose.get(joint),
        false => frame * joint_below(skeleton, pose, Some(ancestor), joint),
    }
}

/// Resolves the names at `path`, each of which must hang from the last, and the first from `top`.
pub(super) fn chain(
    path: &str,
    names: &[String],
    mut top: Option<usize>,
    skeleton: &Skeleton,
    checks: Checks,
) -> Result<Vec<usize>> {
    let resolve = |(index, name): (usize, &String)| {
        let joint = checks.joint(format_args!("{path}[{index}]"), skeleton, name)?;
        if let Some(top) = top.replace(joint) {
            let (hangs, top) = (skeleton.is_below(joint, top), &skeleton.joints()[top].name);
            checks.that(
                format_args!("{path}[{index}]"),
                hangs,
                format_args!("\"{name}\" does not hang from \"{top}\""),
            )?;
        }
        Ok(joint)
    };
    names.iter().enumerate().map(resolve).collect()
}
