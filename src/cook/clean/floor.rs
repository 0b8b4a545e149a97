//! Where the floor is.

use glam::Vec3;

use super::key_times;
use crate::base::error::{Result, ensure};
use crate::base::limits::in_range;
use crate::base::simd::FloatMode;
use crate::rig::Skeleton;
use crate::rig::clip::keys::Keys;
use crate::rig::clip::source::{ClipSource, JointTrack};

/// Low enough to be a foot on the ground, and high enough to pass over a few frames that dip below it.
const PERCENTILE: usize = 5;

/// The height of the lower toe while it is on the ground: the 5th percentile over the clip's frames, in metres.
///
/// Toes are the joints below the hips that are named so. Without any, feet serve, and without those, every joint.
pub fn toe_height(clip: &ClipSource, skeleton: &Skeleton) -> Result<f32> {
    let _mode = FloatMode::standard();
    let (sampler, toes, mut pose) = (clip.sampler(skeleton)?, toes(skeleton), Vec::new());
    let lowest = |time| {
        sampler.sample(time, &mut pose);
        skeleton.accumulate(&mut pose);
        toes.iter().map(|&toe| pose[toe].translation.y).fold(f32::INFINITY, f32::min)
    };
    let mut heights: Vec<f32> = key_times(clip).into_iter().map(lowest).collect();
    heights.sort_by(f32::total_cmp);
    Ok(heights[(heights.len() - 1) * PERCENTILE / 100])
}

/// Raises or lowers the clip so that its [`toe_height`] becomes `height`, and returns by how many metres it rose.
pub fn set_floor(clip: &mut ClipSource, skeleton: &Skeleton, height: f32) -> Result<f32> {
    let rise = height - toe_height(clip, skeleton)?;
    raise(clip, skeleton, rise).map(|()| rise)
}

/// Moves the whole clip up by this many metres.
pub fn raise(clip: &mut ClipSource, skeleton: &Skeleton, metres: f32) -> Result<()> {
    ensure!(in_range(metres), InvalidArgument, "the height {metres} is not finite or is too large");
    clip.sampler(skeleton)?;
    let start = clip.span().0;
    for (joint, top) in skeleton.joints().iter().enumerate().filter(|(_, joint)| joint.parent.is_none()) {
        let index = clip.joints.iter().position(|track| track.joint == joint).unwrap_or_else(|| {
            clip.joints.push(JointTrack { joint, ..JointTrack::default() });
            clip.joints.len() - 1
        });
        let at_rest = || Keys::linear(vec![start], vec![top.rest.translation]);
        let keys = clip.joints[index].translation.get_or_insert_with(at_rest);
        keys.values.iter_mut().for_each(|value| *value += Vec3::Y * metres);
    }
    Ok(())
}

fn toes(skeleton: &Skeleton) -> Vec<usize> {
    let mut in_body = vec![false; skeleton.joint_count()];
    for joint in skeleton.parents_first() {
        in_body[joint] = joint == skeleton.root() || skeleton.parent(joint).is_some_and(|parent| in_body[parent]);
    }
    let named = |words: &[&str]| -> Vec<usize> {
        let matches =
            |joint: usize| words.iter().any(|word| skeleton.joints()[joint].name.to_lowercase().contains(word));
        (0..in_body.len()).filter(|&joint| in_body[joint] && matches(joint)).collect()
    };
    let choices: [&[&str]; 3] = [&["toe", "ball_"], &["foot", "ankle", "paw", "hoof"], &[""]];
    choices.into_iter().map(named).find(|found| !found.is_empty()).unwrap_or_default()
}
