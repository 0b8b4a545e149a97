//! The path that a clip takes over the ground, without the sway of each step.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};

use super::body::Body;
use crate::base::transform::Transform;
use crate::rig::Clip;
use crate::rig::analysis::Travel;

/// Seconds on each side over which the hips' place and heading are smoothed.
const SWAY: f32 = 0.35;
const TWIST: f32 = 0.5;

/// The root at each frame, and the velocity of a cycle that stays in place.
pub(super) fn extract(body: &Body, clip: &Clip, rate: f32) -> (Vec<Travel>, Vec3) {
    let (skeleton, intervals) = (body.skeleton, ((clip.duration() * rate).round() as usize).max(1));
    let interval = clip.duration() / intervals as f32;
    let rest = body.model(skeleton.rest_pose());
    let chain: Vec<usize> = skeleton.chain_to_top(skeleton.root()).collect();
    // The hip joints and the shoulders say where the body faces, whatever the rest pose and the bones' axes.
    let girdle = |pair: &&(usize, usize)| skeleton.parent(pair.0) == skeleton.parent(pair.1) && body.carries(pair.0);
    let girdles: Vec<(usize, usize)> = body.pairs.iter().filter(girdle).copied().collect();
    let mut tracks = vec![Vec::new(); chain.len()];
    for frame in 0..=intervals {
        let mut model = clip.local_pose(frame as f32 * interval);
        skeleton.accumulate(&mut model);
        let across: Vec3 = girdles.iter().map(|&(a, b)| model[a].translation - model[b].translation).sum();
        for (link, (&joint, track)) in chain.iter().zip(&mut tracks).enumerate() {
            let Transform { translation, rotation, .. } = model[joint];
            let turn: Quat = rotation * rest[joint].rotation.conjugate();
            let side = across.try_normalize().filter(|_| link == 0).unwrap_or(turn * Vec3::X);
            track.push(on_ground(translation, side, track.last()));
        }
    }
    let moves = |track: &&Vec<Travel>| {
        track.iter().map(|&key| track[0].to(key)).any(|way| way.offset.length() > 0.01 || way.yaw.abs() > 0.02)
    };
    if let Some(authored) = tracks[1..].iter().rev().find(moves) {
        return (authored.clone(), Vec3::ZERO);
    }
    let (hips, lap) = (&tracks[0], tracks[0][0].to(tracks[0][intervals]));
    let at_home = hips[0].offset.length() < 0.5 * body.size && hips[0].yaw.abs() < 1.0;
    if clip.is_looping() && at_home && lap.offset.length() < 0.1 * body.size && lap.yaw.abs() < 0.15 {
        return (vec![Travel::NONE; intervals + 1], clip.analysis().velocity);
    }
    let reach = |seconds: f32| (seconds / interval).round().clamp(1.0, 2.0 * intervals as f32) as isize;
    let smooth = |frame: usize| {
        let fit = |seconds: f32| fit_line(hips, frame, reach(seconds), clip.is_looping());
        Travel { offset: fit(SWAY).offset, yaw: fit(TWIST).yaw }
    };
    ((0..=intervals).map(smooth).collect(), Vec3::ZERO)
}

fn on_ground(position: Vec3, side: Vec3, before: Option<&Travel>) -> Travel {
    let last = before.map_or(0.0, |key| key.yaw);
    let heading = if side.y.abs() < 0.95 { libm::atan2f(-side.z, side.x) } else { last };
    Travel { offset: position.with_y(0.0), yaw: heading + libm::roundf((last - heading) / TAU) * TAU }
}

/// The value at a key of the line that best fits the keys within reach. Unlike a mean, it does not lag at the ends.
fn fit_line(keys: &[Travel], centre: usize, reach: isize, looping: bool) -> Travel {
    let last = keys.len() as isize - 1;
    let key = |index: isize| {
        let (start, end, laps) = (keys[0], keys[last as usize], index.div_euclid(last));
        let lap = if laps > 0 { start.to(end) } else { end.to(start) };
        let lapped = || (0..laps.abs()).fold(start, |at, _| at.then(lap));
        let beyond = || looping.then(|| lapped().then(start.to(keys[index.rem_euclid(last) as usize])));
        usize::try_from(index).ok().and_then(|index| keys.get(index).copied()).or_else(beyond)
    };
    let (mut moments, mut sum, mut slope) = ([0.0; 3], Travel::NONE, Travel::NONE);
    for step in -reach..=reach {
        let Some(key) = key(centre as isize + step) else { continue };
        let (away, x) = (key.plus(keys[centre], -1.0), step as f32);
        let weight = 1.0 - x.abs() / (reach + 1) as f32;
        moments = [moments[0] + weight, moments[1] + weight * x, moments[2] + weight * x * x];
        (sum, slope) = (sum.plus(away, weight), slope.plus(away, weight * x));
    }
    let determinant = moments[0] * moments[2] - moments[1] * moments[1];
    keys[centre].plus(sum, moments[2] / determinant).plus(slope, -moments[1] / determinant)
}
