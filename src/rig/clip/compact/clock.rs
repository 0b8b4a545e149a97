//! When a stream's keys are. Evenly spaced ones, as in motion capture, cost nothing each.

use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_CLIP_BYTES;
use crate::base::persist::{Persist, Reader, Writer};
use crate::rig::clip::fast::Timeline;

/// The times of two or more keys.
#[derive(Debug)]
pub(super) enum Clock {
    /// Only the last interval may have another length.
    Even {
        keys: u32,
        per_second: f64,
        end: f32,
    },
    Listed(Timeline),
}

impl Clock {
    /// `slack` is how many seconds a key may move to make the spacing even.
    pub fn new(times: Vec<f32>, slack: f32) -> Self {
        let last = times.len() - 1;
        let even = (last - 1).max(1);
        let per_second = even as f64 / f64::from(times[even]);
        let is_on_time = |key: usize| (key as f64 / per_second - f64::from(times[key])).abs() <= f64::from(slack);
        let clock = Self::Even { keys: times.len() as u32, per_second, end: times[last] };
        let is_even = clock.is_sound() && (0..last).all(is_on_time) && times.is_sorted_by(|a, b| a < b);
        if is_even { clock } else { Self::Listed(Timeline::new(times)) }
    }

    fn is_sound(&self) -> bool {
        (2..=MAX_CLIP_BYTES).contains(&self.key_count())
            && match *self {
                Self::Even { keys, per_second, end } => {
                    (1e-12..1e12).contains(&per_second) && f64::from(end) * per_second > f64::from(keys - 2)
                }
                Self::Listed(_) => true,
            }
    }

    pub fn key_count(&self) -> usize {
        match self {
            Self::Even { keys, .. } => *keys as usize,
            Self::Listed(timeline) => timeline.times.len(),
        }
    }

    /// The interval that holds a time of 0 or more, by its first key, and how far along it the time lies.
    #[inline(always)]
    pub fn locate(&self, time: f32) -> (usize, f32) {
        match self {
            &Self::Even { keys, per_second, end } => {
                let (position, final_key) = (f64::from(time) * per_second, keys - 2);
                let key = (position as u32).min(final_key);
                let along = position - f64::from(key);
                let length = if key == final_key { f64::from(end) * per_second - f64::from(key) } else { 1.0 };
                (key as usize, if along < length { (along / length) as f32 } else { 1.0 })
            }
            Self::Listed(timeline) => match timeline.locate(time) {
                (from, to, _) if from == to => (from.saturating_sub(1), 1.0),
                (from, _, share) => (from, share),
            },
        }
    }

    pub fn size_in_bytes(&self) -> usize {
        if matches!(self, Self::Listed(_)) { 8 * self.key_count() } else { 0 }
    }
}

impl Persist for Clock {
    fn save(&self, writer: &mut Writer) {
        writer.put(&matches!(self, Self::Listed(_)));
        match *self {
            Self::Even { keys, per_second, end } => writer.put(&(keys, (per_second, end))),
            Self::Listed(ref timeline) => writer.put(timeline),
        }
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let clock = if reader.get()? {
            Self::Listed(reader.get()?)
        } else {
            Self::Even { keys: reader.get()?, per_second: reader.get()?, end: reader.get()? }
        };
        ensure!(clock.is_sound(), InvalidData, "its key times are invalid");
        Ok(clock)
    }
}
