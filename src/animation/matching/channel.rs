//! Groups of features, and how each is measured.

use std::ops::Range;

use glam::Vec3;

use super::format::ChannelKind;
use crate::base::name::NameId;
use crate::base::persist::{persist_enum, persist_struct};
use crate::rig::analysis::Travel;

/// The farthest that a path feature looks into the past or the future, in seconds.
pub(super) const MAX_PAST: f32 = 2.0;
pub(super) const MAX_FUTURE: f32 = 10.0;

persist_enum!(ChannelKind { 0 => Position, 1 => Velocity, 2 => Path, 3 => Facing, 4 => Curve });

/// A group of features that is normalised and weighted as one.
#[derive(Clone, Debug)]
pub struct MotionChannel {
    pub(super) name: String,
    pub(super) kind: ChannelKind,
    pub(super) joints: Vec<u16>,
    pub(super) times: Vec<f32>,
    pub(super) curves: Vec<NameId>,
    pub(super) weight: f32,
    /// Its first feature.
    pub(super) start: u32,
    /// What centred features are multiplied by, so that their variances add up to the weight.
    pub(super) scale: f32,
}

persist_struct!(MotionChannel { name, kind, joints, times, curves, weight, start, scale });

/// Something that features are measured from: a frame of a take, or a live character. All is in its own frame.
pub(crate) trait Subject {
    fn position(&self, joint: usize) -> Vec3;
    fn velocity(&self, joint: usize) -> Vec3;
    fn path(&self, time: f32) -> Travel;
    fn curve(&self, name: NameId) -> f32;
}

impl MotionChannel {
    /// What weights and explanations call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it measures.
    pub fn kind(&self) -> ChannelKind {
        self.kind
    }

    /// The joints of a position or velocity channel.
    pub fn joints(&self) -> &[u16] {
        &self.joints
    }

    /// The times of a path or facing channel, in seconds from now.
    pub fn times(&self) -> &[f32] {
        &self.times
    }

    /// The weight that it was cooked with.
    pub fn weight(&self) -> f32 {
        self.weight
    }

    /// The factor that normalises and weights it: its cost is the squared distance of features that are scaled so.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// Where its features lie among a frame's.
    pub fn features(&self) -> Range<usize> {
        let count = match self.kind {
            ChannelKind::Position | ChannelKind::Velocity => 3 * self.joints.len(),
            ChannelKind::Path | ChannelKind::Facing => 2 * self.times.len(),
            ChannelKind::Curve => self.curves.len(),
        };
        self.start as usize..self.start as usize + count
    }

    /// Writes its own part of a frame's features.
    pub(crate) fn measure(&self, subject: &impl Subject, features: &mut [f32]) {
        let out = &mut features[self.features()];
        let joints = self.joints.iter().map(|&joint| usize::from(joint));
        let path = self.times.iter().map(|&time| subject.path(time));
        match self.kind {
            ChannelKind::Position => write(out, joints.map(|joint| subject.position(joint).to_array())),
            ChannelKind::Velocity => write(out, joints.map(|joint| subject.velocity(joint).to_array())),
            ChannelKind::Path => write(out, path.map(|at| [at.offset.x, at.offset.z])),
            ChannelKind::Facing => write(out, path.map(|at| libm::sincosf(at.yaw).into())),
            ChannelKind::Curve => write(out, self.curves.iter().map(|&name| [subject.curve(name)])),
        }
    }
}

fn write<const N: usize>(out: &mut [f32], values: impl Iterator<Item = [f32; N]>) {
    out.as_chunks_mut().0.iter_mut().zip(values).for_each(|(out, value)| *out = value);
}
