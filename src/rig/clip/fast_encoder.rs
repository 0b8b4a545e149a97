//! Builds the fast encoding, tightening until the error bound holds.

use glam::Vec4;

use super::accuracy::ErrorMetric;
use super::channel::{Channels, Join, Moment};
use super::fast::{FastKeys, LOAD, Row, Stream, Timeline};
use super::tracks::{self, Group, Track};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::simd::{LANES, SimdLevel, dispatch};
use crate::base::sort::Sort;
use crate::rig::pose::Pose;

/// The share of the bound that one channel may use at first. Errors along a chain partly cancel.
const FIRST_SHARE: f32 = 0.4;
const ATTEMPTS: usize = 6;
/// Error is measured at probes only, so some of the bound is kept for what lies between them.
const MARGIN: f32 = 0.92;
/// Codes stay within this, which leaves room for rounding.
const CODE_RANGE: f64 = 0x7f00_0000 as f64;
/// A narrow code's low byte fills the three low bytes of its i32, which spares the decoder a mask.
const NARROW_STEP: i32 = 0x01_0101;

/// The encoded keys, and their measured error in metres.
pub(super) fn encode(channels: &Channels, metric: &ErrorMetric, budget: &Budget) -> Result<(FastKeys, f32)> {
    let (level, left) = (SimdLevel::Best.resolve(), budget.left());
    let attempt = |allowance: f32| -> Result<_> {
        budget.rewind_to(left);
        let keys = encode_within(channels, metric, allowance, budget)?;
        let error = metric.worst(channels, &keys.key_times(), |time, pose| {
            dispatch!(level, simd => keys.sample(simd, time, pose));
        });
        Ok((keys, error))
    };
    let mut allowance = FIRST_SHARE * metric.bound;
    let mut best = attempt(allowance)?;
    for _ in 1..ATTEMPTS {
        if best.1 <= MARGIN * metric.bound || !budget.allows_retry(left) {
            break;
        }
        allowance *= (0.7 * metric.bound / best.1).clamp(0.1, 0.6);
        let next = attempt(allowance)?;
        if next.1 < best.1 {
            best = next;
        }
    }
    Ok(best)
}

/// Encodes so that no one channel moves a point by much more than `allowance` metres.
fn encode_within(channels: &Channels, metric: &ErrorMetric, allowance: f32, budget: &Budget) -> Result<FastKeys> {
    let (mut constants, groups) = tracks::plan(channels, metric, allowance, Join::Chord, budget)?;
    let streams = groups.iter().map(|group| pack(group, &mut constants)).collect();
    Ok(FastKeys { constants, streams })
}

/// One animated component at every key of its stream.
struct Column {
    row: usize,
    lane: usize,
    step: f32,
    wide: bool,
    codes: Vec<i32>,
}

fn columns(track: &Track, moments: &[Moment], constants: &mut Pose) -> Vec<Column> {
    let mut previous = Vec4::W;
    let sample = |&moment: &Moment| {
        previous = track.channel.aligned(track.channel.value(moment), previous);
        previous
    };
    let values: Vec<Vec4> = moments.iter().map(sample).collect();
    let (low, high) = values.iter().fold((Vec4::MAX, Vec4::MIN), |(low, high), &it| (low.min(it), high.max(it)));
    let (first_row, lane) = (constants.first_row(track.joint, track.part), track.joint % LANES);
    let column = |component: usize| {
        let (row, middle) = (first_row + component, 0.5 * (low[component] + high[component]));
        constants.rows_mut()[row].0[lane] = middle;
        let radius = (high[component] - middle).max(middle - low[component]);
        (radius > (0.05 * track.tolerance).max(1e-20)).then(|| {
            let step = (f64::from(radius) / CODE_RANGE) as f32;
            let code = |value: &Vec4| ((f64::from(value[component]) - f64::from(middle)) / f64::from(step)) as i32;
            let wide = 0.5 * step * NARROW_STEP as f32 > 0.5 * track.tolerance;
            Column { row, lane, step, wide, codes: values.iter().map(code).collect() }
        })
    };
    (0..track.part.components()).filter_map(column).collect()
}

fn pack(group: &Group, constants: &mut Pose) -> Stream {
    let mut all: Vec<Column> =
        group.tracks.iter().flat_map(|track| columns(track, &group.moments, constants)).collect();
    all.order_by_key(|column| (column.row, column.lane));
    let width = |column: &Column| if column.wide { 4 } else { 2 };
    let frame_size: usize = all.iter().map(width).sum();
    let mut frames = vec![0; frame_size * group.moments.len() + LOAD];
    let (mut rows, mut offset) = (Vec::new(), 0);
    for in_row in all.chunk_by(|a, b| a.row == b.row) {
        let mut row = Row { index: in_row[0].row as u32, ..Row::default() };
        for in_half in in_row.chunk_by(|a, b| a.lane / 4 == b.lane / 4) {
            let load_start = offset;
            row.offsets[in_half[0].lane / 4] = load_start as u32;
            for column in in_half {
                let pattern = if column.wide { [0, 1, 2, 3] } else { [0, 0, 0, 1] };
                row.shuffle[4 * column.lane..][..4].copy_from_slice(&pattern.map(|i| (offset - load_start + i) as u8));
                row.step.0[column.lane] = column.step;
                for (frame, &code) in frames.chunks_exact_mut(frame_size).zip(&column.codes) {
                    let narrow =
                        [(((code & 0xff_ffff) + NARROW_STEP / 2) / NARROW_STEP) as u8, (code >> 24) as u8, 0, 0];
                    let bytes = if column.wide { code.to_le_bytes() } else { narrow };
                    frame[offset..][..width(column)].copy_from_slice(&bytes[..width(column)]);
                }
                offset += width(column);
            }
        }
        rows.push(row);
    }
    Stream { timeline: Timeline::new(group.moments.iter().map(|it| it.time).collect()), rows, frame_size, frames }
}
