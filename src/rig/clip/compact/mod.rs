//! The compact encoding: bit-packed corrections at several time scales, sampled in place.
//!
//! Every animated number is a *column* of a [`Pyramid`], and eight columns are decoded at once. A rotation is a twist
//! and two swings in a frame of its own, so that the twist, which moves little, gets few bits and a hinge has no swing.
//! Translations and scales add to a constant pose.

mod clock;
mod encoder;
mod fit;
mod pyramid;
mod rotation;
mod stored;

use self::clock::Clock;
pub(super) use self::encoder::encode;
use self::pyramid::{Bundle, Pyramid};
use self::rotation::RotationBlock;
use crate::base::simd::{LANES, Lanes, Level, Simd, dispatch};
use crate::rig::pose::Pose;

/// Up to eight components of translations and scales.
#[derive(Clone, Debug, Default)]
struct ValueBlock {
    bundle: Bundle,
    /// For each live lane, which float of the pose's rows it adds to.
    targets: [u32; LANES],
}

/// The columns that share one list of key times.
#[derive(Debug)]
struct Stream {
    clock: Clock,
    rotations: Vec<RotationBlock>,
    values: Vec<ValueBlock>,
    pyramid: Pyramid,
}

impl Stream {
    #[inline(always)]
    fn apply<S: Simd>(&self, simd: S, time: f32, pose: &mut Pose) {
        let (key, share) = self.clock.locate(time);
        let mut cursor = self.pyramid.cursor(key);
        let rotations = pose.blocks_mut().rotations;
        for block in &self.rotations {
            block.sample(simd, &mut cursor, share, &mut rotations[block.index as usize]);
        }
        let floats: &mut [f32] = bytemuck::cast_slice_mut(pose.rows_mut());
        for block in &self.values {
            let [(from, to)] = cursor.next(simd, std::array::from_ref(&block.bundle));
            let mut values = Lanes::ZERO;
            values.store(from + (to - from) * share);
            for lane in (0..LANES).take_while(|&lane| block.bundle.step.0[lane] > 0.0) {
                floats[block.targets[lane] as usize] += values.0[lane];
            }
        }
    }
}

#[derive(Debug)]
pub(super) struct CompactKeys {
    /// What never changes, and the middle of each animated translation's and scale's range.
    constants: Pose,
    streams: Vec<Stream>,
}

impl CompactKeys {
    /// The kernel is large, so it is entered here once and not inlined into everything that samples.
    #[inline(never)]
    pub fn sample(&self, level: Level, time: f32, pose: &mut Pose) {
        dispatch!(level, simd => {
            pose.copy_from(&self.constants);
            for stream in &self.streams {
                stream.apply(simd, time, pose);
            }
        });
    }

    pub fn size_in_bytes(&self) -> usize {
        let stream_size = |stream: &Stream| {
            stream.clock.size_in_bytes()
                + size_of_val(&stream.rotations[..])
                + size_of_val(&stream.values[..])
                + stream.pyramid.size_in_bytes()
        };
        self.constants.block_count() * 10 * size_of::<Lanes>() + self.streams.iter().map(stream_size).sum::<usize>()
    }
}
