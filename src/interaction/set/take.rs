//! One role's clip, split into a path on the ground and a pose relative to it.

use std::sync::Arc;

use glam::Vec3;
use smallvec::SmallVec;

use crate::base::error::Result;
use crate::base::simd::{Simd, SimdLevel, dispatch};
use crate::base::sort::Sort;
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

    pub fn feet(&self) -> impl Iterator<Item = &str> {
        self.analysis.settings.feet.iter().map(|foot| &*foot.name)
    }

    /// Each landing: the foot's index and name, and the time.
    pub fn footsteps(&self) -> impl Iterator<Item = (usize, &str, f32)> {
        let (analysis, start) = (&*self.analysis, self.trim()[0]);
        self.feet()
            .enumerate()
            .flat_map(move |(index, name)| analysis.landings(index).map(move |time| (index, name, start + time)))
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

/// The length of a clip's first frame, if that leaps to the next as the T-pose before a captured take does.
pub(super) fn lone_first_frame(clip: &Clip) -> Option<f32> {
    /// The least radians a joint, on average, and how many times the later frames' change that must be.
    const LEAP: f32 = 0.05;
    const CONTRAST: f32 = 4.0;
    // A clip does not keep its source's rate, so the usual ones are tried.
    [240.0_f32, 120.0, 60.0, 30.0].map(f32::recip).into_iter().find(|&frame| {
        let change = |index: usize| {
            let [from, to] = [index, index + 1].map(|at| clip.local_pose(at as f32 * frame));
            let turns = from.iter().zip(&to).map(|(a, b)| (a.rotation.conjugate() * b.rotation).xyz().length());
            turns.map(|sine| 2.0 * libm::asinf(sine.min(1.0))).sum::<f32>() / from.len() as f32
        };
        let first = change(0);
        first > LEAP && clip.duration() > 6.0 * frame && {
            let mut later = [1, 2, 3, 4, 5].map(change);
            let second = later[0];
            later.order_by(f32::total_cmp);
            first > 2.0 * second && first > CONTRAST * later[2]
        }
    })
}
