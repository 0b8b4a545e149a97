//! Cuts frames into fixed steps.
//!
//! The steps run until they reach or pass the frame's time, so the output is interpolated at that very time. Lagging
//! behind would show cloth inside a limb that has moved on.

use super::MotionFormat;
use crate::base::persist::persist_struct;

/// A frame that ends this near a step, in steps, ends on it. Otherwise rounding would give 9 steps, then 11.
const SNAP: f32 = 1e-3;
/// The farthest that a frame's motion is continued, in frames.
const MAX_FRACTION: f32 = 2.0;

#[derive(Debug, Default)]
pub(super) struct Clock {
    /// How far the last step is past the last frame, in steps.
    lead: f32,
}

persist_struct!(Clock { lead });

/// The steps of one frame.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ticks {
    pub count: u32,
    start: f32,
    stride: f32,
}

impl Ticks {
    /// Where a step begins and ends, with the last frame at 0 and this one at 1.
    pub fn fractions(&self, index: u32) -> [f32; 2] {
        [index, index + 1].map(|steps| (self.start + self.stride * steps as f32).min(MAX_FRACTION))
    }
}

impl Clock {
    pub fn advance(&mut self, motion: &MotionFormat, dt: f32) -> Ticks {
        let span = dt.min(motion.max_frame_time) * motion.rate;
        if span < 1e-6 {
            return Ticks::default();
        }
        let lead = 1.0 - self.blend();
        let count = (span - lead - SNAP).ceil().max(0.0);
        self.lead = Some(lead + count - span).filter(|&lead| lead > SNAP).unwrap_or(0.0);
        Ticks { count: count as u32, start: lead / span, stride: 1.0 / span }
    }

    pub fn blend(&self) -> f32 {
        if (0.0..=1.0).contains(&self.lead) { 1.0 - self.lead } else { 1.0 }
    }
}
