//! The phases of a frame, and what every system is told about the current one.

use std::ops::Range;

use super::persist::{persist_enum, persist_struct};

/// One stage of a frame. They run in this order, and the host may act between any two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Phase {
    /// Characters choose where to go and what to do.
    Decide,
    /// Requests to interact are matched.
    Match,
    /// Clocks advance, and events and pose tasks are emitted.
    Animate,
    /// Pose tasks run, and give each object its local pose.
    Pose,
    /// Procedural changes and IK.
    Adjust,
    /// Ragdolls.
    Physics,
    /// Hair, cloth and fur.
    Secondary,
    /// Attachments are placed, and matrices and palettes are computed.
    Output,
}

persist_enum!(Phase { 0 => Decide, 1 => Match, 2 => Animate, 3 => Pose, 4 => Adjust, 5 => Physics, 6 => Secondary, 7 => Output });

impl Phase {
    /// Every phase, in order.
    pub const ALL: &[Self] = &[
        Self::Decide,
        Self::Match,
        Self::Animate,
        Self::Pose,
        Self::Adjust,
        Self::Physics,
        Self::Secondary,
        Self::Output,
    ];

    /// Its name in lower case.
    pub const fn name(self) -> &'static str {
        ["decide", "match", "animate", "pose", "adjust", "physics", "secondary", "output"][self as usize]
    }
}

/// The frame that is under way, or the last one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// How many frames have begun.
    pub index: u64,
    /// Its length in seconds.
    pub dt: f32,
    /// Seconds from the world's start to its end.
    pub time: f64,
}

persist_struct!(Frame { index, dt, time });

/// The host's parallel-for. Sinew starts no threads of its own.
pub trait Jobs {
    /// Calls `job` on parts that together cover `0..count` once, on any threads, and returns when all are done.
    fn run(&self, count: usize, job: &(dyn Fn(Range<usize>) + Sync));
}

/// Runs everything on the calling thread.
#[derive(Clone, Copy, Debug, Default)]
pub struct Inline;

impl Jobs for Inline {
    fn run(&self, count: usize, job: &(dyn Fn(Range<usize>) + Sync)) {
        job(0..count);
    }
}
