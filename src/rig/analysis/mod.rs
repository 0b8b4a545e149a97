//! What a clip does on the ground: how it travels, when its feet are down, and how fast an in-place cycle would go.

mod contacts;
mod feet;
mod root;
mod travel;

use glam::Vec3;

pub(crate) use self::feet::{Foot, guess_feet};
pub(crate) use self::root::{RootSource, RootTrack};
pub(crate) use self::travel::Travel;
use super::pose::Pose;
use super::{Clip, Skeleton};
use crate::base::simd::{FloatMode, SimdLevel, dispatch};
use crate::base::transform::Transform;

const SAMPLES_PER_SECOND: f32 = 120.0;
const MAX_INTERVALS: usize = 1 << 16;
/// A long clip of a huge or very deep skeleton is sampled more sparsely still.
const MAX_JOINT_SAMPLES: usize = 1 << 25;

/// What to analyse, and how.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct AnalysisSettings {
    /// The first and last second of the clip. Results count from the first.
    pub range: (f32, f32),
    pub looping: bool,
    pub root: RootSource,
    /// Whether rising and falling is root motion too.
    pub vertical: bool,
    pub feet: Vec<Foot>,
}

impl AnalysisSettings {
    /// The whole clip, with everything guessed.
    pub fn of(clip: &Clip) -> Self {
        let (range, feet) = ((0.0, clip.duration()), guess_feet(clip.skeleton()));
        Self { range, looping: clip.is_looping(), root: RootSource::Auto, vertical: false, feet }
    }
}

#[derive(Debug)]
pub(crate) struct Analysis {
    pub settings: AnalysisSettings,
    /// `None` for a clip that stays in place.
    pub root: Option<RootTrack>,
    /// For each foot, when it lands and lifts, ascending. In a loop, a contact across the seam is two.
    pub contacts: Vec<Vec<(f32, f32)>>,
    /// The mean velocity in its own frame at which its feet do not slide.
    pub velocity: Vec3,
}

impl Analysis {
    pub fn new(clip: &Clip, settings: AnalysisSettings) -> Self {
        let _mode = FloatMode::standard();
        let samples = Samples::new(clip, &settings);
        let root = RootTrack::extract(clip.skeleton(), &samples, &settings);
        let travel = root.as_ref().map(RootTrack::mean_velocity).filter(|it| it.length() > 0.05 * samples.size);
        let (contacts, velocity) = contacts::detect(&samples, &settings, travel);
        Self { settings, root, contacts, velocity }
    }

    /// When a foot lands. Being down at the start is no landing, unless a loop ends with the foot up.
    pub fn landings(&self, foot: usize) -> impl Iterator<Item = f32> {
        let (contacts, (start, end)) = (&self.contacts[foot], self.settings.range);
        let lands_at_seam = self.settings.looping && contacts.last().is_some_and(|last| last.1 < end - start);
        contacts.iter().map(|contact| contact.0).filter(move |&time| time > 0.0 || lands_at_seam)
    }

    pub fn is_down(&self, foot: usize, time: f32) -> bool {
        let contacts = &self.contacts[foot];
        contacts.get(contacts.partition_point(|contact| contact.1 < time)).is_some_and(|contact| contact.0 <= time)
    }
}

/// Some joints in base space, at even times from the first second to the last.
struct Samples {
    duration: f32,
    intervals: usize,
    /// The hips, then their parent, and so on to the top.
    carriers: Vec<Vec<Transform>>,
    /// For each foot, each of its joints.
    feet: Vec<Vec<Vec<Vec3>>>,
    /// About the height of the hips, which thresholds scale with.
    size: f32,
}

impl Samples {
    fn new(clip: &Clip, settings: &AnalysisSettings) -> Self {
        let (skeleton, (start, end)) = (clip.skeleton(), settings.range);
        let chain: Vec<usize> = skeleton.chain_to_top(skeleton.root()).collect();
        let most = MAX_INTERVALS.min(MAX_JOINT_SAMPLES / skeleton.joint_count().max(16 * chain.len()));
        let intervals = (((end - start) * SAMPLES_PER_SECOND).round() as usize).clamp(1, most);
        let mut carriers = vec![Vec::new(); chain.len()];
        let mut feet: Vec<_> = settings.feet.iter().map(|foot| vec![Vec::new(); foot.joints.len()]).collect();
        let (mut pose, level) = (Pose::default(), SimdLevel::Best.resolve());
        for index in 0..=intervals {
            let time = start + (end - start) * (index as f32 / intervals as f32);
            dispatch!(level, simd => clip.sample(simd, time, &mut pose));
            let mut model = Transform::IDENTITY;
            for (&joint, track) in chain.iter().zip(&mut carriers).rev() {
                model = model * unit(pose.get(joint));
                track.push(model);
            }
            for (&joint, track) in settings.feet.iter().flat_map(|foot| &foot.joints).zip(feet.iter_mut().flatten()) {
                let to_parent = |point, joint| unit(pose.get(joint)).transform_point(point);
                track.push(skeleton.chain_to_top(joint).fold(Vec3::ZERO, to_parent));
            }
        }
        Self { duration: end - start, intervals, carriers, feet, size: leg_length(skeleton, &settings.feet) }
    }

    fn interval(&self) -> f32 {
        (self.duration / self.intervals as f32).max(1e-6)
    }
}

fn unit(local: Transform) -> Transform {
    Transform { rotation: local.rotation.normalize(), ..local }
}

fn leg_length(skeleton: &Skeleton, feet: &[Foot]) -> f32 {
    let rest = skeleton.rest_frames();
    let hips = rest[skeleton.root()].translation;
    let reaches = feet.iter().flat_map(|foot| &foot.joints).map(|&joint| rest[joint].translation.distance(hips));
    Some(reaches.reduce(f32::min).unwrap_or(hips.y)).filter(|&size| size > 1e-3).unwrap_or(1.0)
}
