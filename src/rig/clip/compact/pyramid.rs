//! Columns of numbers as a coarse line plus ever finer corrections, with random access.
//!
//! Level 0 holds every [`SEGMENT`]th key and the last. Each further level holds the keys midway between those above it,
//! as the height of a parabola that is added over that interval. So there is one code for each key, smooth motion
//! leaves most of them small, and any two neighbouring keys are sums of the same [`TAPS`] codes. Codes are listed level
//! by level, and each [`RUN`] of them has its own bit width in each column.

use std::ops::Range;

use glam::Vec3;

use crate::base::error::{Result, ensure};
use crate::base::persist::{Reader, Writer};
use crate::base::simd::{
    Bytes, LANES, Lanes, Select, Simd, SimdBase, SimdCombine, SimdFrom, SimdInt, f32x8, i32x8, u8x16, u8x32, u32x8,
    u64x4,
};

const DEPTH: usize = 4;
const SEGMENT: usize = 1 << DEPTH;
const TAPS: usize = DEPTH + 2;
const RUN: usize = 16;
/// Eight codes of this many bits, starting anywhere in a byte, fit in one load.
pub(super) const MAX_WIDTH: u32 = 15;
const LOAD: usize = 16;
/// Covers the loads for any block's words, so that one bounds check serves them all.
const SPARE: usize = 64 + LOAD;

/// Eight columns that are decoded together.
#[derive(Clone, Debug, Default)]
pub(super) struct Bundle {
    /// What one unit of each lane's code is worth; 0 in a lane without a column.
    pub step: Lanes,
    /// A bit for each lane whose codes outgrow [`MAX_WIDTH`], and have their high parts in a second word.
    pub wide: u8,
}

impl Bundle {
    /// A bit for each lane that has a column.
    pub fn live(&self) -> u8 {
        (0..LANES).map(|lane| u8::from(self.step.0[lane] > 0.0) << lane).sum()
    }

    pub fn count(&self) -> usize {
        self.step.0.iter().filter(|&&step| step > 0.0).count()
    }
}

/// The lanes in use in each word of a block: the low parts of its bundles, then their high parts if any has one.
pub(super) fn words(bundles: &[Bundle]) -> impl Iterator<Item = u8> {
    let high = if is_wide(bundles) { bundles } else { &[] };
    bundles.iter().map(Bundle::live).chain(high.iter().map(|bundle| bundle.wide))
}

#[inline(always)]
fn is_wide(bundles: &[Bundle]) -> bool {
    bundles.iter().fold(0, |any, bundle| any | bundle.wide) != 0
}

/// Splits a code into a low part that fits [`MAX_WIDTH`] bits, and a high part that is mostly 0.
pub(super) fn split(code: i32) -> [i16; 2] {
    let high = (code + (1 << (MAX_WIDTH - 1))) >> MAX_WIDTH;
    [(code - (high << MAX_WIDTH)) as i16, high as i16]
}

/// Which keys belong to which level.
#[derive(Clone, Copy, Debug)]
struct Shape {
    last: usize,
}

impl Shape {
    #[inline(always)]
    fn anchors(self) -> usize {
        self.last.div_ceil(SEGMENT) + 1
    }

    /// How many keys the level has whose intervals reach `half` keys to either side.
    #[inline(always)]
    fn count(self, half: usize) -> usize {
        (self.last + half - 1) / (2 * half)
    }

    /// The interval that starts at a key, cut short by the end.
    #[inline(always)]
    fn interval(self, start: usize, length: usize) -> Range<usize> {
        start..(start + length).min(self.last)
    }
}

/// The parabola over an interval that is 1 at `half` keys from its start.
#[inline(always)]
fn bump(interval: &Range<usize>, half: usize, key: usize) -> f32 {
    let height = |key: usize| ((key - interval.start) * (interval.end - key)) as i32 as f32;
    height(key) / height(interval.start + half)
}

#[inline(always)]
fn ramp(interval: &Range<usize>, key: usize) -> f32 {
    (key - interval.start) as i32 as f32 / (interval.end - interval.start) as i32 as f32
}

/// Codes for three columns of two or more keys, and the values that they decode to, each within half a step.
pub(super) fn quantize(values: &[Vec3], step: Vec3, codes: &mut Vec<[i32; 3]>, decoded: &mut Vec<Vec3>) {
    let shape = Shape { last: values.len() - 1 };
    let per_step = Vec3::select(step.cmpgt(Vec3::ZERO), step.recip(), Vec3::ZERO);
    codes.clear();
    let mut emit = |value: Vec3| {
        const LIMIT: i32 = 1 << 28;
        let code = (value * per_step).to_array().map(|it| ((it + 0.5_f32.copysign(it)) as i32).clamp(-LIMIT, LIMIT));
        codes.push(code);
        Vec3::from(code.map(|code| code as f32)) * step
    };
    decoded.clear();
    decoded.push(emit(values[0]));
    for start in (0..shape.last).step_by(SEGMENT) {
        let interval = shape.interval(start, SEGMENT);
        let (from, to) = (decoded[start], emit(values[interval.end]));
        decoded.extend((start + 1..interval.end).map(|key| from + (to - from) * ramp(&interval, key)).chain([to]));
    }
    for half in (1..=DEPTH).map(|level| SEGMENT >> level) {
        for start in (0..shape.count(half)).map(|index| 2 * half * index) {
            let interval = shape.interval(start, 2 * half);
            let height = emit(values[start + half] - decoded[start + half]);
            for (key, value) in decoded.iter_mut().enumerate().take(interval.end).skip(start + 1) {
                *value += height * bump(&interval, half, key);
            }
        }
    }
}

#[derive(Clone, Copy, Debug)]
struct Run {
    first_byte: u32,
    /// The bits of one code of every column.
    row_bits: u32,
}

/// A stream's codes. A *word* is eight lanes' worth of columns.
#[derive(Debug)]
pub(super) struct Pyramid {
    shape: Shape,
    word_count: usize,
    runs: Vec<Run>,
    /// For each run and word, a byte for each lane: the bit at which its code ends, counted from the word's start.
    ends: Vec<u64>,
    /// The codes in two's complement, and [`SPARE`] bytes.
    bytes: Vec<u8>,
}

/// Multiplying by it turns eight bytes into their running sums.
const RUNNING_SUM: u64 = 0x0101_0101_0101_0101;

/// The bits of a whole word.
#[inline(always)]
fn total(ends: u64) -> u32 {
    (ends >> 56) as u32
}

/// The word and lane of every column, given the lanes in use in each word.
fn columns(words: &[u8]) -> Vec<(usize, usize)> {
    let all = (0..words.len()).flat_map(|word| (0..LANES).map(move |lane| (word, lane)));
    all.filter(|&(word, lane)| words[word] >> lane & 1 != 0).collect()
}

impl Pyramid {
    /// `words` holds each lane's codes, as many as there are keys, or none.
    pub fn new(key_count: usize, words: &[[Vec<i16>; LANES]]) -> Self {
        let (mut ends, mut bytes) = (Vec::new(), Vec::new());
        for first in (0..key_count).step_by(RUN) {
            let rows = first..key_count.min(first + RUN);
            let needed = |&code: &i16| 17 - (code ^ code >> 15).leading_zeros();
            let width = |codes: &Vec<i16>| codes.get(rows.clone()).unwrap_or_default().iter().map(needed).max();
            let lanes: Vec<_> = words.iter().flatten().map(|codes| (codes, width(codes).unwrap_or(0))).collect();
            let widths = lanes.chunks(LANES).map(|word| word.iter().rfold(0, |all, lane| all << 8 | u64::from(lane.1)));
            ends.extend(widths.map(|widths| widths.wrapping_mul(RUNNING_SUM)));
            let (mut pending, mut count) = (0_u32, 0);
            for row in rows {
                for &(codes, width) in lanes.iter().filter(|lane| lane.1 > 0) {
                    pending |= (codes[row] as u32 & ((1 << width) - 1)) << count;
                    count += width;
                    while count >= 8 {
                        bytes.push(pending as u8);
                        (pending, count) = (pending >> 8, count - 8);
                    }
                }
            }
            bytes.extend((count > 0).then_some(pending as u8));
        }
        let (runs, _) = Self::place_runs(key_count, words.len(), &ends);
        Self::assemble(key_count, runs, ends, &bytes)
    }

    /// Where each run starts, and the bytes that they take together.
    fn place_runs(key_count: usize, word_count: usize, ends: &[u64]) -> (Vec<Run>, usize) {
        let mut size = 0_usize;
        let place = |(run, ends): (usize, &[u64])| {
            let placed = Run { first_byte: size as u32, row_bits: ends.iter().copied().map(total).sum() };
            size = size.saturating_add((RUN.min(key_count - run * RUN) * placed.row_bits as usize).div_ceil(8));
            placed
        };
        (ends.chunks(word_count).enumerate().map(place).collect(), size)
    }

    fn assemble(key_count: usize, runs: Vec<Run>, ends: Vec<u64>, bytes: &[u8]) -> Self {
        let (shape, word_count) = (Shape { last: key_count - 1 }, ends.len() / runs.len());
        Self { shape, word_count, runs, ends, bytes: [bytes, &[0; SPARE]].concat() }
    }

    /// `words` has the lanes in use in each word. Only their widths are written.
    pub fn save(&self, writer: &mut Writer, words: &[u8]) {
        let columns = columns(words);
        for ends in self.ends.chunks(self.word_count) {
            let width = |&(word, lane): &(usize, usize)| (ends[word].wrapping_sub(ends[word] << 8) >> (8 * lane)) as u8;
            writer.bytes.extend(columns.chunks(2).map(|pair| width(&pair[0]) | pair.get(1).map_or(0, width) << 4));
        }
        writer.bytes.extend_from_slice(&self.bytes[..self.bytes.len() - SPARE]);
    }

    pub fn load(reader: &mut Reader, key_count: usize, words: &[u8]) -> Result<Self> {
        let (columns, run_count) = (columns(words), key_count.div_ceil(RUN));
        ensure!(!columns.is_empty(), InvalidData, "a stream of keys animates nothing");
        let bytes_a_run = columns.len().div_ceil(2);
        let stored = reader.take(run_count.saturating_mul(bytes_a_run))?;
        let mut ends = vec![0_u64; run_count * words.len()];
        for (widths, stored) in ends.chunks_mut(words.len()).zip(stored.chunks(bytes_a_run)) {
            for (column, &(word, lane)) in columns.iter().enumerate() {
                let width = stored[column / 2] >> (4 * (column % 2)) & 15;
                ensure!(width > 0, InvalidData, "a column's codes have no bits");
                widths[word] |= u64::from(width) << (8 * lane);
            }
        }
        ends.iter_mut().for_each(|widths| *widths = widths.wrapping_mul(RUNNING_SUM));
        let (runs, size) = Self::place_runs(key_count, words.len(), &ends);
        Ok(Self::assemble(key_count, runs, ends, reader.take(size)?))
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of_val(&self.runs[..]) + size_of_val(&self.ends[..]) + self.bytes.len()
    }

    /// Starts decoding a key that is not the last, and the key after it.
    #[inline(always)]
    pub fn cursor(&self, key: usize) -> Cursor<'_> {
        let (segment, mut first_row) = (key / SEGMENT, self.shape.anchors());
        let interval = self.shape.interval(segment * SEGMENT, SEGMENT);
        let along = [ramp(&interval, key), ramp(&interval, key + 1)];
        let mut taps = [self.tap(segment, [1.0 - along[0], 1.0 - along[1]]); TAPS];
        taps[1] = self.tap(segment + 1, along);
        for (level, tap) in taps[2..].iter_mut().enumerate() {
            let half = SEGMENT >> (level + 1);
            let (index, count) = (key / (2 * half), self.shape.count(half));
            let interval = self.shape.interval(2 * half * index, 2 * half);
            if index < count {
                *tap = self.tap(first_row + index, [bump(&interval, half, key), bump(&interval, half, key + 1)]);
            } else {
                tap.weights = [0.0; 2];
            }
            first_row += count;
        }
        Cursor { taps, bytes: &self.bytes, word: 0 }
    }

    #[inline(always)]
    fn tap(&self, row: usize, weights: [f32; 2]) -> Tap<'_> {
        let Run { first_byte, row_bits } = self.runs[row / RUN];
        let bit = 8 * u64::from(first_byte) + (row % RUN) as u64 * u64::from(row_bits);
        Tap { ends: &self.ends[row / RUN * self.word_count..][..self.word_count], bit, weights }
    }
}

/// A place in one row of codes, and what that row counts for at the two keys.
#[derive(Clone, Copy)]
struct Tap<'a> {
    ends: &'a [u64],
    bit: u64,
    weights: [f32; 2],
}

/// Decodes two neighbouring keys, bundle by bundle.
pub(super) struct Cursor<'a> {
    taps: [Tap<'a>; TAPS],
    bytes: &'a [u8],
    word: usize,
}

/// Eight columns' values at two neighbouring keys.
pub(super) type Span<S> = (f32x8<S>, f32x8<S>);

impl Cursor<'_> {
    /// The values of the next block's bundles.
    #[inline(always)]
    pub fn next<S: Simd, const N: usize>(&mut self, simd: S, bundles: &[Bundle; N]) -> [Span<S>; N] {
        let mut spans = self.sums::<S, N>(simd);
        if is_wide(bundles) {
            let high = self.sums::<S, N>(simd);
            for index in 0..N {
                let lane_bits = u32x8::simd_from(simd, [1, 2, 4, 8, 16, 32, 64, 128]);
                let is_narrow = (lane_bits & u32::from(bundles[index].wide)).simd_eq(0);
                let worth = is_narrow.select(f32x8::splat(simd, 0.0), f32x8::splat(simd, (1 << MAX_WIDTH) as f32));
                spans[index] = (spans[index].0 + high[index].0 * worth, spans[index].1 + high[index].1 * worth);
            }
        }
        for index in 0..N {
            let step = bundles[index].step.load(simd);
            spans[index] = (spans[index].0 * step, spans[index].1 * step);
        }
        spans
    }

    /// The weighted sums of the next `N` words, of which there are at most four.
    #[inline(always)]
    fn sums<S: Simd, const N: usize>(&mut self, simd: S) -> [Span<S>; N] {
        let mut sums = [(f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0)); N];
        for tap in &mut self.taps {
            let (ends, bytes) = (&tap.ends[self.word..][..N], &self.bytes[(tap.bit / 8) as usize..][..SPARE]);
            let mut bit = tap.bit as u32 % 8;
            for index in 0..N {
                let codes = unpack(simd, &bytes[(bit / 8 % 64) as usize..][..LOAD], bit % 8, ends[index]);
                sums[index] = (sums[index].0 + codes * tap.weights[0], sums[index].1 + codes * tap.weights[1]);
                bit += total(ends[index]);
            }
            tap.bit = tap.bit / 8 * 8 + u64::from(bit);
        }
        self.word += N;
        sums
    }
}

/// Eight codes from `first_bit` of one load onwards. A lane of no bits gives a number that means nothing.
#[inline(always)]
fn unpack<S: Simd>(simd: S, bytes: &[u8], first_bit: u32, ends: u64) -> f32x8<S> {
    /// Gives each lane four copies of its own byte.
    const SPREAD: [u8; 32] = {
        let (mut indices, mut at) = ([0; 32], 0);
        while at < 32 {
            indices[at] = at as u8 / 4;
            at += 1;
        }
        indices
    };
    /// For each first bit, what leads from a code's end to a bit in each of the four bytes that end with it, mod 128.
    const REACH: [u32; 8] = {
        let (mut reach, mut bit) = ([0; 8], 0);
        while bit < 8 {
            reach[bit] = u32::from_le_bytes([103, 111, 119, 127]) + 0x0101_0101 * bit as u32;
            bit += 1;
        }
        reach
    };
    let ends = u64x4::splat(simd, ends);
    // Minus the width, mod 32, is the shift that brings a code from the top of a lane to its bottom.
    let drops: u32x8<S> =
        ((ends << 8).bitcast::<u8x32<S>>() - ends.bitcast::<u8x32<S>>()).swizzle_dyn_within_blocks(SPREAD).bitcast();
    let places =
        ends.bitcast::<u8x32<S>>().swizzle_dyn_within_blocks(SPREAD).bitcast::<u32x8<S>>() + REACH[first_bit as usize];
    let bytes = u8x16::from_slice(simd, bytes);
    let window = bytes.combine(bytes).swizzle_dyn_within_blocks((places >> 3 & 0x0f0f_0f0f).bitcast::<u8x32<S>>());
    let topmost: i32x8<S> = (window.bitcast::<u32x8<S>>() << (!places & 7)).bitcast();
    (topmost >> (drops & 31).bitcast::<i32x8<S>>()).to_float()
}
