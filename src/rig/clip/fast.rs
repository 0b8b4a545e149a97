//! The fast encoding: whole-byte integer keys that one shuffle spreads into a vector.
//!
//! A sampled pose is a constant pose plus what each stream adds. A stream holds the components that share one list of
//! key times. Most clips have one; sparse tracks get their own, so that a dense track does not inflate them.

use crate::base::simd::{Bytes, Lanes, Simd, SimdBase, SimdCombine, SimdInt, f32x8, i32x8, u8x16};
use crate::rig::pose::Pose;

/// Bytes in one load, which holds the codes of four lanes.
pub(super) const LOAD: usize = 16;

/// How to decode one animated row of a pose.
#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    /// What one unit of each lane's code is worth; 0 in a constant lane.
    pub step: Lanes,
    /// Which loaded byte goes where, so that each lane becomes an i32.
    pub shuffle: [u8; 2 * LOAD],
    /// Where in a frame the loads for the low and the high four lanes start.
    pub offsets: [u32; 2],
    /// Which row of the pose.
    pub index: u32,
}

/// Key times with a table that finds any time's interval in constant time.
#[derive(Debug)]
pub(super) struct Timeline {
    /// Ascending from 0. A repeated time is a jump.
    pub times: Vec<f32>,
    buckets_per_second: f32,
    /// For each bucket, how many times fall in earlier ones.
    keys_before: Vec<u32>,
}

impl Timeline {
    pub fn new(times: Vec<f32>) -> Self {
        let buckets_per_second = times.len() as f32 / times.last().map_or(1.0, |last| last.max(1e-6));
        let mut timeline = Self { keys_before: vec![0; times.len() + 2], times, buckets_per_second };
        for key in 0..timeline.times.len() {
            let bucket = timeline.bucket(timeline.times[key]);
            timeline.keys_before[bucket + 1] += 1;
        }
        for bucket in 1..timeline.keys_before.len() {
            timeline.keys_before[bucket] += timeline.keys_before[bucket - 1];
        }
        timeline
    }

    #[inline(always)]
    fn bucket(&self, time: f32) -> usize {
        ((time * self.buckets_per_second) as u32 as usize).min(self.times.len())
    }

    /// The keys on either side of a time of 0 or more, and how far it lies from the first to the second.
    #[inline(always)]
    pub fn locate(&self, time: f32) -> (usize, usize, f32) {
        let bucket = self.bucket(time);
        let (low, high) = (self.keys_before[bucket] as usize, self.keys_before[bucket + 1] as usize);
        let key = (low + self.times[low..high].partition_point(|&key| key <= time)).saturating_sub(1);
        match self.times.get(key + 1) {
            Some(next) => (key, key + 1, (time - self.times[key]) / (next - self.times[key])),
            None => (key, key, 0.0),
        }
    }
}

#[derive(Debug)]
pub(super) struct Stream {
    pub timeline: Timeline,
    pub rows: Vec<Row>,
    pub frame_size: usize,
    /// One frame for each key time, and [`LOAD`] spare bytes, so that a load may start anywhere.
    pub frames: Vec<u8>,
}

impl Stream {
    #[inline(always)]
    fn add_to<S: Simd>(&self, simd: S, time: f32, pose: &mut [Lanes]) {
        let (before, after, share) = self.timeline.locate(time);
        let size = self.frame_size + LOAD;
        let (before, after) =
            (&self.frames[before * self.frame_size..][..size], &self.frames[after * self.frame_size..][..size]);
        for row in &self.rows {
            let (from, to) = (row.codes(simd, before), row.codes(simd, after));
            let out = &mut pose[row.index as usize];
            out.store(out.load(simd) + (from + (to - from) * share) * row.step.load(simd));
        }
    }
}

impl Row {
    #[inline(always)]
    fn codes<S: Simd>(&self, simd: S, frame: &[u8]) -> f32x8<S> {
        let [low, high] = [self.offsets[0] as usize, self.offsets[1] as usize];
        let bytes = u8x16::from_slice(simd, &frame[low..low + LOAD])
            .combine(u8x16::from_slice(simd, &frame[high..high + LOAD]));
        bytes.swizzle_dyn_within_blocks(self.shuffle).bitcast::<i32x8<S>>().to_float()
    }
}

#[derive(Debug)]
pub(super) struct FastKeys {
    /// Constant components, and the middle of each animated one's range.
    pub constants: Pose,
    pub streams: Vec<Stream>,
}

impl FastKeys {
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, time: f32, pose: &mut Pose) {
        pose.copy_from(&self.constants);
        for stream in &self.streams {
            stream.add_to(simd, time, pose.rows_mut());
        }
    }

    /// Every stream's key times, ascending and without repeats.
    pub fn key_times(&self) -> Vec<f32> {
        let mut times: Vec<f32> = self.streams.iter().flat_map(|stream| &stream.timeline.times).copied().collect();
        times.push(0.0);
        times.sort_by(f32::total_cmp);
        times.dedup();
        times
    }

    pub fn size_in_bytes(&self) -> usize {
        let stream_size = |stream: &Stream| {
            let Timeline { times, keys_before, .. } = &stream.timeline;
            size_of_val(&times[..])
                + size_of_val(&keys_before[..])
                + size_of_val(&stream.rows[..])
                + stream.frames.len()
        };
        self.constants.block_count() * 10 * size_of::<Lanes>() + self.streams.iter().map(stream_size).sum::<usize>()
    }
}
