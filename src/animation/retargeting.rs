//! An object that takes its pose from its parent's, on another rig.

use std::sync::Arc;

use super::tasks::{PoseStack, PoseTask};
use crate::base::asset::AssetType;
use crate::base::debug::Decision;
use crate::base::error::{Result, ensure};
use crate::base::event::{Reports, Warning};
use crate::base::handle::Object;
use crate::base::persist::persist_struct;
use crate::base::simd::Simd;
use crate::object::{Families, Posture, Store};
use crate::rig::pose::Pose;
use crate::rig::retarget::{RetargetScratch, Retargeter};

#[derive(Debug, Default)]
pub(crate) struct Retargeting {
    pub retargeter: Option<Arc<Retargeter>>,
}

persist_struct!(Retargeting { retargeter });

#[derive(Debug, Default)]
pub(crate) struct RetargetingScratch {
    joints: RetargetScratch,
    pose: Pose,
}

impl Retargeting {
    pub fn set(&mut self, retargeter: Arc<Retargeter>, posture: &Posture) -> Result<()> {
        let mut changed = Self { retargeter: Some(retargeter) };
        changed.relink(posture).map(|()| *self = changed)
    }

    pub fn remove(&mut self, retargeter: &Retargeter) -> Result<()> {
        let removed = self.retargeter.take_if(|held| held.content_hash() == retargeter.content_hash());
        ensure!(removed.is_some(), NotFound, "the object does not have retargeter \"{}\"", retargeter.name());
        Ok(())
    }

    /// Pushes the parent's pose, retargeted. The parent's pose phase must be over.
    pub fn run<S: Simd>(
        &self,
        simd: S,
        (families, row, object): (Families, usize, Object),
        scratch: &mut RetargetingScratch,
        stack: &mut PoseStack,
        reports: &mut Reports,
    ) {
        let Some(retargeter) = &self.retargeter else { return };
        let parent = families.placements[row].carrier.as_ref().map(|carrier| &families.postures[carrier.parent_row]);
        let Some(parent) = parent.filter(|parent| parent.skeleton.has_layout_of(retargeter.source())) else {
            let message = "it has a retargeter, but no parent with that retargeter's source skeleton";
            return reports.warnings.push(Warning { object, message });
        };
        retargeter
            .map_pose((0..parent.skeleton.joint_count()).map(|joint| parent.pose.get(joint)), &mut scratch.joints);
        scratch.pose.copy_from(retargeter.target().rest_pose());
        scratch.joints.locals.iter().enumerate().for_each(|(joint, &local)| scratch.pose.set(joint, local));
        scratch.pose.curves.copy_from(&parent.pose.curves);
        stack.run(simd, PoseTask::Push(&scratch.pose));
    }

    pub fn explain(&self, decisions: &mut Vec<Decision>) {
        decisions.extend(self.retargeter.iter().map(|retargeter| {
            let mapped = (0..retargeter.target().joint_count()).filter_map(|it| retargeter.source_joint(it)).count();
            let how = if retargeter.bodies().is_some() { "body parts" } else { "names" };
            Decision {
                source: "retargeting".into(),
                choice: retargeter.source().name().into(),
                weight: 1.0,
                detail: format!("{mapped} joints mapped by {how}, at {:.2} times the size", retargeter.scale()),
            }
        }));
    }
}

impl Store for Retargeting {
    fn relink(&mut self, posture: &Posture) -> Result<()> {
        self.retargeter.iter().try_for_each(|retargeter| {
            posture.skeleton.check_layout(retargeter.target(), format_args!("retargeter \"{}\"", retargeter.name()))
        })
    }
}
