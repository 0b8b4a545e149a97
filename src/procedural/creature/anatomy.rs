//! A rig's parts as joints of one skeleton, and their sizes in its rest pose.

use super::CreatureRig;
use super::head::HeadRig;
use crate::base::error::Result;
use crate::base::transform::Transform;
use crate::procedural::checks::Checks;
use crate::rig::Skeleton;

/// Lengths are in base space, where the creature faces +Z.
#[derive(Debug, Default)]
pub(super) struct Anatomy {
    pub trunk: Trunk,
    pub head: Option<HeadRig>,
}

/// All but the head.
#[derive(Debug, Default)]
pub(super) struct Trunk {
    /// From the hips to the chest. It is never empty.
    pub spine: Vec<usize>,
    /// The height of the hips, which lengths scale with.
    pub size: f32,
}

impl Anatomy {
    pub fn new(rig: &CreatureRig, skeleton: &Skeleton) -> Result<Self> {
        let (format, checks) = (&rig.format, Checks(&rig.document));
        let mut rest: Vec<Transform> = skeleton.joints().iter().map(|joint| joint.rest).collect();
        skeleton.accumulate(&mut rest);
        let spine = chain("spine", &format.spine, None, skeleton, checks)?;
        let trunk = Trunk { size: rest[spine[0]].translation.y.max(1e-3), spine };
        let head = format.head.as_ref().map(|head| HeadRig::new(head, &trunk, skeleton, &rest, checks)).transpose()?;
        Ok(Self { trunk, head })
    }

    /// The joints that the modules change.
    pub fn joints(&self) -> impl Iterator<Item = usize> {
        self.trunk.spine.iter().copied().chain(self.head.iter().flat_map(HeadRig::joints))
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
            let (hangs, top) = (skeleton.chain_to_top(joint).skip(1).any(|it| it == top), &skeleton.joints()[top].name);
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
