//! How fast a clip walks, from the feet that it has on the ground.

use glam::Vec3;

use super::anatomy::Trunk;
use crate::rig::Clip;

const SAMPLES_PER_SECOND: f32 = 60.0;
const MAX_SAMPLES: usize = 4096;

/// The median velocity of the hips over the feet that are down. Feet are down while they are near their lowest.
pub(super) fn stance_velocity(trunk: &Trunk, clip: &Clip) -> Vec3 {
    let count = ((clip.duration() * SAMPLES_PER_SECOND) as usize).clamp(1, MAX_SAMPLES);
    let interval = clip.duration() / count as f32;
    let sample = |index: usize| {
        let mut pose = clip.local_pose(index as f32 * interval);
        clip.skeleton().accumulate(&mut pose);
        (pose[trunk.spine[0]].translation, trunk.legs.iter().map(|leg| pose[leg.tip].translation).collect())
    };
    let samples: Vec<(Vec3, Vec<Vec3>)> = (0..=count).map(sample).collect();
    let mut steps = Vec::new();
    for leg in 0..trunk.legs.len() {
        let lowest = samples.iter().map(|it| it.1[leg].y).fold(f32::MAX, f32::min);
        let floor = lowest.max(trunk.legs[leg].tip_height).min(0.2 * trunk.leg_length);
        let is_down = |pair: &&[(Vec3, Vec<Vec3>)]| pair.iter().all(|it| it.1[leg].y < floor + 0.02 * trunk.leg_length);
        steps.extend(samples.windows(2).filter(is_down).map(|pair| pair[0].1[leg] - pair[1].1[leg]));
    }
    let mut median = |axis: usize| {
        steps.sort_by(|a, b| a[axis].total_cmp(&b[axis]));
        steps.get(steps.len() / 2).map_or(0.0, |step| step[axis])
    };
    let travel = (samples[count].0 - samples[0].0).with_y(0.0) / count as f32;
    (Vec3::new(median(0), 0.0, median(2)) + travel) / interval.max(1e-6)
}
