//! Root motion: the path that a clip takes, and taking it out of the pose.

use std::f32::consts::TAU;

use glam::{Mat4, Quat, Vec3};

use super::{AnalysisSettings, Samples, Travel};
use crate::base::transform::Transform;
use crate::rig::pose::Pose;
use crate::rig::{Skeleton, sides};

/// Seconds over which the hips' sway and twist are averaged. A loop up to `WHOLE_CYCLE` long is averaged whole.
const SWAY_WINDOW: f32 = 0.4;
const TWIST_WINDOW: f32 = 0.8;
const WHOLE_CYCLE: f32 = 1.6;

/// Where root motion comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RootSource {
    /// A joint above the hips that moves, or else the hips if they travel, or else nowhere.
    Auto,
    Hips,
    None,
}

/// The frame on the ground that a clip's pose is made relative to.
#[derive(Debug)]
pub(crate) struct RootTrack {
    keys: Vec<Travel>,
    keys_per_second: f32,
    /// Whether its heading changes.
    pub turns: bool,
    /// The joint that travels, and its parent's constant place in base space.
    joint: usize,
    parent: Transform,
    into_parent: Mat4,
}

impl RootTrack {
    pub(super) fn extract(skeleton: &Skeleton, samples: &Samples, settings: &AnalysisSettings) -> Option<Self> {
        if settings.root == RootSource::None {
            return None;
        }
        let (rest, chain) = (skeleton.rest_frames(), skeleton.chain_to_top(skeleton.root()).collect::<Vec<_>>());
        // A rest pose that is no standing pose has its sides elsewhere.
        let mut legs = sides::joint_pairs(skeleton);
        legs.retain(|pair| skeleton.parent(pair.0) == Some(skeleton.root()));
        let side = Some(sides::leftward(&rest, &legs)).filter(|side| side.x.abs() < 0.7);
        let path = |link: usize| {
            let side = side.filter(|_| link == 0).unwrap_or(Vec3::X);
            ground_path(&samples.carriers[link], rest[chain[link]].rotation.conjugate() * side, settings.vertical)
        };
        let moves = |keys: &[Travel]| {
            let far = |key: &Travel| key.offset.distance(keys[0].offset) > 0.002 * samples.size;
            keys.iter().any(|key| far(key) || (key.yaw - keys[0].yaw).abs() > 0.005)
        };
        let root_joint = (1..chain.len()).rev().find(|&link| settings.root == RootSource::Auto && moves(&path(link)));
        let link = root_joint.unwrap_or(0);
        let mut keys = path(link);
        // Hips that a rig places away from its root, as a horse's, stay there. Where a take's top joint rests is chance.
        let reach = if link + 1 < chain.len() { samples.size } else { 0.1 * samples.size };
        let home = Some(rest[chain[link]].translation.with_y(0.0)).filter(|it| it.length() < reach).unwrap_or_default();
        if root_joint.is_none() {
            if settings.root == RootSource::Auto && !travels(&keys, home, samples.size, settings.looping) {
                return None;
            }
            keys = without_sway(&keys, samples, settings.looping);
        }
        keys.iter_mut().for_each(|key| *key = key.then(Travel { offset: -home, yaw: 0.0 }));
        let parent = samples.carriers.get(link + 1).map_or(Transform::IDENTITY, |track| track[0]);
        let into_parent = Some(parent.to_matrix()).filter(|matrix| matrix.determinant().abs() > 1e-20)?.inverse();
        let turns = keys.iter().any(|key| (key.yaw - keys[0].yaw).abs() > 1e-3);
        Some(Self { keys, turns, keys_per_second: 1.0 / samples.interval(), joint: chain[link], parent, into_parent })
    }

    /// Where the root is at a time, in the clip's own space.
    #[inline]
    pub fn at(&self, time: f32) -> Travel {
        let place = time * self.keys_per_second;
        let index = (place as u32 as usize).min(self.keys.len() - 2);
        let (from, to) = (self.keys[index], self.keys[index + 1]);
        from.plus(to.plus(from, -1.0), (place - index as f32).min(1.0))
    }

    /// Makes the clip's pose at a time relative to the root.
    #[inline]
    pub fn remove_from(&self, time: f32, pose: &mut Pose) {
        let root = self.at(time);
        let mut place = self.parent.transform_point(pose.translation(self.joint)) - root.offset;
        if root.yaw != 0.0 {
            let (back, parent): (Quat, Quat) = (root.rotation().conjugate(), self.parent.rotation);
            place = back * place;
            pose.set_rotation(self.joint, parent.conjugate() * back * parent * pose.rotation(self.joint));
        }
        pose.set_translation(self.joint, self.into_parent.transform_point3(place));
    }

    pub(super) fn mean_velocity(&self) -> Vec3 {
        let sum: Vec3 = self.keys.windows(2).map(|pair| pair[0].to(pair[1]).offset).sum();
        sum.with_y(0.0) * (self.keys_per_second / (self.keys.len() - 1) as f32)
    }
}

/// A joint's place and heading. The heading is that of its `side` axis, which bowing and rolling leave alone.
fn ground_path(track: &[Transform], side: Vec3, vertical: bool) -> Vec<Travel> {
    let mut yaw = 0.0;
    let key = |joint: &Transform| {
        let side = joint.rotation * side;
        if side.y.abs() < 0.95 {
            let heading = libm::atan2f(-side.z, side.x);
            // Rounding in the keys must not make a straight clip pay for turning.
            yaw = if heading.abs() < 1e-5 { 0.0 } else { heading } + libm::roundf((yaw - heading) / TAU) * TAU;
        }
        let rise = if vertical { joint.translation.y - track[0].translation.y } else { 0.0 };
        Travel { offset: joint.translation.with_y(rise), yaw }
    };
    track.iter().map(key).collect()
}

/// Whether the hips go somewhere, or stand far from where a character in place would.
fn travels(keys: &[Travel], home: Vec3, size: f32, looping: bool) -> bool {
    let net = keys[0].to(keys[keys.len() - 1]);
    let (distance, angle) = if looping { (0.1 * size, 0.15) } else { (0.75 * size, 0.7) };
    let strays = keys.iter().any(|key| key.offset.distance(home) > 1.2 * size);
    net.offset.length() > distance || net.yaw.abs() > angle || strays || keys.iter().all(|key| key.yaw.abs() > 1.3)
}

/// The hips' path without what each step adds. It covers the same ground.
fn without_sway(keys: &[Travel], samples: &Samples, looping: bool) -> Vec<Travel> {
    let count = samples.intervals;
    let whole = looping && samples.duration <= WHOLE_CYCLE;
    let width = |seconds: f32| if whole { count } else { ((seconds / samples.interval()) as usize | 1).min(count | 1) };
    // What is left of a loop, once its even arc is taken away, repeats.
    let lap = keys[0].to(keys[count]);
    let arc = |index: usize| keys[0].then(lap.along_arc(index as f32 / count as f32));
    let rest: Vec<Travel> =
        (0..=count).map(|index| if looping { arc(index).to(keys[index]) } else { keys[index] }).collect();
    let extended = |index: isize| match index {
        _ if looping => rest[index.rem_euclid(count as isize) as usize],
        ..0 => rest[0].plus(rest[0].plus(rest[index.unsigned_abs()], -1.0), 1.0),
        _ if index as usize > count => rest[count].plus(rest[count].plus(rest[2 * count - index as usize], -1.0), 1.0),
        _ => rest[index as usize],
    };
    let mean = |index: usize, width: usize| {
        let first = index as isize - width as isize / 2;
        let sum =
            (first..).take(width).fold(Travel::NONE, |sum, at| sum.plus(extended(at).plus(rest[index], -1.0), 1.0));
        rest[index].plus(sum, 1.0 / width as f32)
    };
    let smooth = |index: usize| {
        let at = if whole { 0 } else { index };
        let key = Travel { offset: mean(at, width(SWAY_WINDOW)).offset, yaw: mean(at, width(TWIST_WINDOW)).yaw };
        if looping { arc(index).then(key) } else { key }
    };
    (0..=count).map(smooth).collect()
}
