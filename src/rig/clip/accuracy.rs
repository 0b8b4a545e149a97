//! A clip's error, measured where skin would be.

use glam::{Affine3A, Vec3, Vec3A};

use super::ClipSettings;
use super::channel::{Channels, Moment, PROBES};
use crate::base::transform::Transform;
use crate::rig::Skeleton;
use crate::rig::pose::{Part, Pose};

/// The smallest error that f32 can resolve down a chain of joints, as a share of the distance from the base.
const RESOLUTION: f32 = 2e-6;

/// Measures error in base space, at a point either way along each axis of each joint.
pub(super) struct ErrorMetric<'a> {
    skeleton: &'a Skeleton,
    /// The error allowed, in metres.
    pub bound: f32,
    /// How far from each joint its points lie, in the joint's own units.
    shells: Vec<f32>,
    /// For each joint and part, about how many metres a point moves for a change of 1 in that channel.
    leverage: Vec<[f32; 3]>,
}

impl<'a> ErrorMetric<'a> {
    pub fn new(skeleton: &'a Skeleton, channels: &Channels, settings: &ClipSettings) -> Self {
        let joints = skeleton.joints();
        let largest = |joint: usize, part: Part, size: fn(Vec3) -> f32| {
            let channel = &channels.joints[joint][part as usize];
            let times = channel.key_times().chain([0.0, channels.end]);
            times.map(|time| size(channel.value(Moment::at(time)).truncate())).fold(0.0, f32::max)
        };
        let widest = |scale: Vec3| scale.abs().max_element();
        let local_scales: Vec<f32> = (0..joints.len()).map(|joint| largest(joint, Part::Scale, widest)).collect();
        let mut scales = local_scales.clone();
        skeleton.accumulate(&mut scales);
        let mut rest_scales: Vec<f32> = joints.iter().map(|joint| widest(joint.rest.scale)).collect();
        skeleton.accumulate(&mut rest_scales);

        // A joint that is collapsed at rest, to hide it, is measured at the size that the clip gives it.
        let shell = |joint: usize| {
            let scale = [rest_scales[joint], scales[joint]].into_iter().find(|&scale| scale > 1e-9).unwrap_or(1.0);
            settings.shell_distance.max(joints[joint].skin_radius) / scale
        };
        let shells: Vec<f32> = (0..joints.len()).map(shell).collect();
        let mut reach: Vec<f32> = shells.iter().zip(&scales).map(|(shell, scale)| shell * scale).collect();
        let mut leverage = vec![[0.0; 3]; joints.len()];
        let mut extent = 0.0_f32;
        for joint in skeleton.parents_first().rev() {
            let parent = skeleton.parent(joint);
            let parent_scale = parent.map_or(1.0, |parent| scales[parent]);
            leverage[joint] = [2.0 * reach[joint], parent_scale, reach[joint] / local_scales[joint].max(1e-9)];
            let from_parent = reach[joint] + parent_scale * largest(joint, Part::Translation, Vec3::length);
            let farthest = parent.map_or(&mut extent, |parent| &mut reach[parent]);
            *farthest = farthest.max(from_parent);
        }
        Self { skeleton, bound: settings.max_error.max(RESOLUTION * extent), shells, leverage }
    }

    pub fn skeleton(&self) -> &'a Skeleton {
        self.skeleton
    }

    /// How far from a joint its points lie, in the joint's own units.
    pub fn shell(&self, joint: usize) -> f32 {
        self.shells[joint]
    }

    pub fn leverage(&self, joint: usize, part: Part) -> f32 {
        self.leverage[joint][part as usize]
    }

    /// The worst error of `sample` at each of `times`, which ascend, and at the probes between them.
    pub fn worst(&self, channels: &Channels, times: &[f32], mut sample: impl FnMut(f32, &mut Pose)) -> f32 {
        let between = times.windows(2).flat_map(|pair| PROBES.map(|share| pair[0] + (pair[1] - pair[0]) * share));
        let (mut pose, mut exact, mut encoded) = (Pose::default(), Vec::new(), Vec::new());
        let mut worst = 0.0_f32;
        for time in times.iter().copied().chain(between) {
            sample(time, &mut pose);
            self.to_base_space(channels.locals(time), &mut exact);
            self.to_base_space((0..self.shells.len()).map(|joint| pose.get(joint)), &mut encoded);
            for ((exact, encoded), &shell) in exact.iter().zip(&encoded).zip(&self.shells) {
                let (turn, shift) = (encoded.matrix3 - exact.matrix3, encoded.translation - exact.translation);
                for axis in [turn.x_axis, turn.y_axis, turn.z_axis] {
                    worst = worst.max(farther_end(shift, axis * shell));
                }
            }
        }
        worst.sqrt()
    }

    fn to_base_space(&self, locals: impl Iterator<Item = Transform>, out: &mut Vec<Affine3A>) {
        out.clear();
        out.extend(locals.map(|local| {
            Affine3A::from_scale_rotation_translation(local.scale, local.rotation.normalize(), local.translation)
        }));
        self.skeleton.accumulate(out);
    }
}

/// The squared length of the longer of `middle + arm` and `middle - arm`.
#[inline]
fn farther_end(middle: Vec3A, arm: Vec3A) -> f32 {
    middle.length_squared() + arm.length_squared() + 2.0 * middle.dot(arm).abs()
}
