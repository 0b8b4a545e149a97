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
    Bytes, LANES, Lanes, Simd, SimdBase, SimdCombine, SimdFrom, SimdInt, f32x8, i32x8, u8x16, u8x32, u32x8,
};

const DEPTH: usize = 4;
const SEGMENT: usize = 1 << DEPTH;
const TAPS: usize = DEPTH + 2;
const RUN: usize = 8;
/// Eight codes of this many bits, starting anywhere in a byte, fit in one load.
pub(super) const MAX_WIDTH: u32 = 15;
const LOAD: usize = 16;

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

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.step.0.iter().filter(|&&step| step > 0.0).count()
    }

    /// The lanes in use in each of its words.
    pub fn words(&self) -> impl Iterator<Item = u8> + use<> {
        [self.live()].into_iter().chain((self.wide != 0).then_some(self.wide))
    }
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
    /// For each run and word, the lanes' bit widths, four bits each.
    widths: Vec<u32>,
    /// The codes, and [`LOAD`] spare bytes.
    bytes: Vec<u8>,
}

/// The sum of a word's widths.
#[inline(always)]
fn total(widths: u32) -> u32 {
    ((widths & 0x0f0f_0f0f) + (widths >> 4 & 0x0f0f_0f0f)).wrapping_mul(0x0101_0101) >> 24
}

/// The word and lane of every column, given the lanes in use in each word.
fn columns(words: &[u8]) -> Vec<(usize, usize)> {
    let all = (0..words.len()).flat_map(|word| (0..LANES).map(move |lane| (word, lane)));
    all.filter(|&(word, lane)| words[word] >> lane & 1 != 0).collect()
}

impl Pyramid {
    /// `words` holds each lane's codes, as many as there are keys, or none.
    pub fn new(key_count: usize, words: &[[Vec<i16>; LANES]]) -> Self {
        let (mut widths, mut bytes) = (Vec::new(), Vec::new());
        for first in (0..key_count).step_by(RUN) {
            let rows = first..key_count.min(first + RUN);
            let needed = |&code: &i16| if code == 0 { 0 } else { 17 - (code ^ code >> 15).leading_zeros() };
            let width = |codes: &Vec<i16>| codes.get(rows.clone()).unwrap_or_default().iter().map(needed).max();
            let lanes: Vec<_> = words.iter().flatten().map(|codes| (codes, width(codes).unwrap_or(0))).collect();
            widths.extend(lanes.chunks(LANES).map(|word| word.iter().rfold(0, |all, lane| all << 4 | lane.1)));
            let (mut pending, mut count) = (0_u32, 0);
            for row in rows {
                for &(codes, width) in lanes.iter().filter(|lane| lane.1 > 0) {
                    pending |= ((i32::from(codes[row]) + (1 << (width - 1))) as u32) << count;
                    count += width;
                    while count >= 8 {
                        bytes.push(pending as u8);
                        (pending, count) = (pending >> 8, count - 8);
                    }
                }
            }
            bytes.extend((count > 0).then_some(pending as u8));
        }
        let (runs, _) = Self::place_runs(key_count, words.len(), &widths);
        Self::assemble(key_count, runs, widths, &bytes)
    }

    /// Where each run starts, and the bytes that they take together.
    fn place_runs(key_count: usize, word_count: usize, widths: &[u32]) -> (Vec<Run>, usize) {
        let mut size = 0_usize;
        let place = |(run, widths): (usize, &[u32])| {
            let placed = Run { first_byte: size as u32, row_bits: widths.iter().copied().map(total).sum() };
            size = size.saturating_add((RUN.min(key_count - run * RUN) * placed.row_bits as usize).div_ceil(8));
            placed
        };
        (widths.chunks(word_count).enumerate().map(place).collect(), size)
    }

    fn assemble(key_count: usize, runs: Vec<Run>, widths: Vec<u32>, bytes: &[u8]) -> Self {
        let (shape, word_count) = (Shape { last: key_count - 1 }, widths.len() / runs.len());
        Self { shape, word_count, runs, widths, bytes: [bytes, &[0; LOAD]].concat() }
    }

    /// `words` has the lanes in use in each word. Only their widths are written.
    pub fn save(&self, writer: &mut Writer, words: &[u8]) {
        let columns = columns(words);
        for widths in self.widths.chunks(self.word_count) {
            let width = |&(word, lane): &(usize, usize)| (widths[word] >> (4 * lane) & 15) as u8;
            writer.bytes.extend(columns.chunks(2).map(|pair| width(&pair[0]) | pair.get(1).map_or(0, width) << 4));
        }
        writer.bytes.extend_from_slice(&self.bytes[..self.bytes.len() - LOAD]);
    }

    pub fn load(reader: &mut Reader, key_count: usize, words: &[u8]) -> Result<Self> {
        let (columns, run_count) = (columns(words), key_count.div_ceil(RUN));
        ensure!(!columns.is_empty(), InvalidData, "a stream of keys animates nothing");
        let bytes_a_run = columns.len().div_ceil(2);
        let stored = reader.take(run_count.saturating_mul(bytes_a_run))?;
        let mut widths = vec![0; run_count * words.len()];
        for (widths, stored) in widths.chunks_mut(words.len()).zip(stored.chunks(bytes_a_run)) {
            for (column, &(word, lane)) in columns.iter().enumerate() {
                widths[word] |= u32::from(stored[column / 2] >> (4 * (column % 2)) & 15) << (4 * lane);
            }
        }
        let (runs, size) = Self::place_runs(key_count, words.len(), &widths);
        Ok(Self::assemble(key_count, runs, widths, reader.take(size)?))
    }

    pub fn size_in_bytes(&self) -> usize {
        size_of_val(&self.runs[..]) + size_of_val(&self.widths[..]) + self.bytes.len()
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
        Tap { widths: &self.widths[row / RUN * self.word_count..][..self.word_count], bit, weights }
    }
}

/// A place in one row of codes, and what that row counts for at the two keys.
#[derive(Clone, Copy)]
struct Tap<'a> {
    widths: &'a [u32],
    bit: u64,
    weights: [f32; 2],
}

/// Decodes two neighbouring keys, bundle by bundle.
pub(super) struct Cursor<'a> {
    taps: [Tap<'a>; TAPS],
    bytes: &'a [u8],
    word: usize,
}

impl Cursor<'_> {
    /// The next bundle's values at the two keys.
    #[inline(always)]
    pub fn next<S: Simd>(&mut self, simd: S, bundle: &Bundle) -> (f32x8<S>, f32x8<S>) {
        let (mut from, mut to) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
        let mut step = bundle.step.load(simd);
        for _ in 0..1 + usize::from(bundle.wide != 0) {
            let (mut at_from, mut at_to) = (f32x8::splat(simd, 0.0), f32x8::splat(simd, 0.0));
            for tap in &mut self.taps {
                let widths = tap.widths[self.word];
                let codes = unpack(simd, &self.bytes[(tap.bit / 8) as usize..][..LOAD], tap.bit as u32 % 8, widths);
                tap.bit += u64::from(total(widths));
                at_from += codes * tap.weights[0];
                at_to += codes * tap.weights[1];
            }
            (from, to) = (from + at_from * step, to + at_to * step);
            step *= (1 << MAX_WIDTH) as f32;
            self.word += 1;
        }
        (from, to)
    }
}

/// Eight codes of the given widths, from `first_bit` of one load onwards.
#[inline(always)]
fn unpack<S: Simd>(simd: S, bytes: &[u8], first_bit: u32, widths: u32) -> f32x8<S> {
    let widths = u32x8::splat(simd, widths);
    let earlier = widths & u32x8::simd_from(simd, [0, 0xf, 0xff, 0xfff, 0xffff, 0xf_ffff, 0xff_ffff, 0xfff_ffff]);
    let in_pairs = (earlier & 0x0f0f_0f0f) + (earlier >> 4 & 0x0f0f_0f0f);
    let start = ((in_pairs * 0x0101_0101) >> 24) + first_bit;
    let range = u32x8::splat(simd, 1) << (widths >> u32x8::simd_from(simd, [0, 4, 8, 12, 16, 20, 24, 28]) & 15);
    // Bytes past the load wrap round, and fall outside the code.
    let window: u8x32<S> = (((start >> 3) * 0x0101_0101 + 0x0302_0100) & 0x0f0f_0f0f).bitcast();
    let bytes = u8x16::from_slice(simd, bytes);
    let bits: u32x8<S> = bytes.combine(bytes).swizzle_dyn_within_blocks(window).bitcast();
    ((bits >> (start & 7) & (range - 1)) - (range >> 1)).bitcast::<i32x8<S>>().to_float()
}
