//! One role's clip, split into a path on the ground and a pose relative to it.

use std::sync::Arc;

use glam::Vec3;
use smallvec::SmallVec;

use crate::base::error::Result;
use crate::base::simd::{Simd, SimdLevel, dispatch};
use crate::rig::analysis::{Analysis, AnalysisSettings, RootSource, Travel};
use crate::rig::pose::Pose;
use crate::rig::retarget::humanoid::Humanoid;
use crate::rig::{Clip, Skeleton};

pub(crate) const POSE_JOINTS: usize = 4;

/// Some joints' positions in base space, then their velocities.
pub(crate) type PoseFeatures = [Vec3; 2 * POSE_JOINTS];

/// The joints that poses are compared by: those named, or else the hands and feet.
#[derive(Debug)]
pub(crate) struct PoseJoints(pub Option<Vec<String>>);

impl PoseJoints {
    pub fn find(&self, skeleton: &Skeleton) -> Result<SmallVec<[usize; POSE_JOINTS]>> {
        match &self.0 {
            Some(names) => names.iter().map(|name| skeleton.joint_index(name)).collect(),
            None => Humanoid::detect(skeleton)
                .map(|body| body.arms.iter().chain(&body.legs).map(|limb| limb.end).collect())
                .map_err(|error| error.within("the hands and feet are not found, so name the pose_joints")),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Take {
    pub clip: Arc<Clip>,
    pub layout: u64,
    analysis: Arc<Analysis>,
}

impl Take {
    pub fn new(clip: &Arc<Clip>, trim: [f32; 2]) -> Self {
        let mut settings = AnalysisSettings { range: trim.into(), looping: false, ..AnalysisSettings::of(clip) };
        let mut analysis = Analysis::new(clip, settings.clone());
        // A role that never travels still stands somewhere in the takes.
        if analysis.root.is_none() {
            settings.root = RootSource::Hips;
            analysis = Analysis::new(clip, settings);
        }
        Self { clip: clip.clone(), layout: clip.skeleton().layout_hash(), analysis: analysis.into() }
    }

    pub fn trim(&self) -> [f32; 2] {
        self.analysis.settings.range.into()
    }

    #[inline]
    fn held(&self, time: f32) -> f32 {
        let [start, end] = self.trim();
        time.max(start).min(end)
    }

    /// Where its base is, in the takes' space.
    pub fn root(&self, time: f32) -> Travel {
        self.analysis.root.as_ref().map_or(Travel::NONE, |root| root.at(self.held(time) - self.trim()[0]))
    }

    /// Its mean velocity between two times, in the takes' space.
    pub fn velocity(&self, from: f32, to: f32) -> Vec3 {
        (self.root(to).offset - self.root(from).offset) / (self.held(to) - self.held(from)).max(1e-4)
    }

    /// Its pose relative to its base.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, time: f32, pose: &mut Pose) {
        let time = self.held(time);
        self.clip.sample(simd, time, pose);
        if let Some(root) = &self.analysis.root {
            root.remove_from(time - self.trim()[0], pose);
        }
    }

    /// The same with unit rotations, for building.
    pub fn pose(&self, time: f32) -> Pose {
        let (mut sampled, mut pose) = (Pose::default(), self.clip.skeleton().rest_pose().clone());
        dispatch!(SimdLevel::Best.resolve(), simd => {
            self.sample(simd, time, &mut sampled);
            pose.normalize_from(simd, &sampled);
        });
        pose
    }
}
