//! Builds the compact encoding, tightening until the error bound holds.

use glam::Vec3;

use super::fit::{self, Columns};
use super::pyramid::{self, Bundle, Pyramid, split};
use super::rotation::RotationBlock;
use super::{Clock, CompactKeys, Stream, ValueBlock};
use crate::base::budget::Budget;
use crate::base::error::Result;
use crate::base::simd::{LANES, SimdLevel};
use crate::base::sort::Sort;
use crate::rig::clip::accuracy::ErrorMetric;
use crate::rig::clip::channel::{Channels, Join};
use crate::rig::clip::tracks;
use crate::rig::pose::{Part, Pose};

const ATTEMPTS: usize = 7;
/// The share of the bound that rounding may use at first...
const FIRST_SHARE: f32 = 0.97;
/// ...and that the measured error may reach. The rest is for what lies between the probes.
const MARGIN: f32 = 0.99;
/// The share of the allowance by which one channel may stray from a curved source between its keys.
const CURVE_SHARE: f32 = 0.15;
/// The share of the allowance that the densest stream gets when there are others.
const MAIN_SHARE: f32 = 0.7;

/// The encoded keys, and their measured error in metres.
pub(in crate::rig::clip) fn encode(
    channels: &Channels,
    metric: &ErrorMetric,
    budget: &Budget,
) -> Result<(CompactKeys, f32)> {
    let (level, left) = (SimdLevel::Best.resolve(), budget.left());
    let attempt = |allowance: f32, slack: f32| -> Result<_> {
        budget.rewind_to(left);
        let (keys, times) = encode_within(channels, metric, allowance, slack, budget)?;
        let error = metric.worst(channels, &times, |time, pose| keys.sample(level, time, pose));
        Ok((keys, error))
    };
    // Evenly spaced times are uneven by the rounding of the author's clock, or that of the take they were cut from.
    let slack = (2.0 * f32::EPSILON * (channels.source_start.abs() + channels.duration())).max(4e-6);
    let mut allowance = FIRST_SHARE * metric.bound;
    let mut best = attempt(allowance, slack)?;
    let mut error = best.1;
    for round in 1..ATTEMPTS {
        if best.1 <= MARGIN * metric.bound || !budget.allows_retry(left) {
            break;
        }
        allowance *= (FIRST_SHARE * metric.bound / error).clamp(0.4, 1.0 - 0.03 * (round * round).min(16) as f32);
        let next = attempt(allowance, if round < 3 { slack } else { 0.0 })?;
        error = next.1;
        if error < best.1 {
            best = next;
        }
    }
    Ok(best)
}

/// The keys, and every time at which there is one.
fn encode_within(
    channels: &Channels,
    metric: &ErrorMetric,
    allowance: f32,
    slack: f32,
    budget: &Budget,
) -> Result<(CompactKeys, Vec<f32>)> {
    let (mut constants, groups) = tracks::plan(channels, metric, CURVE_SHARE * allowance, Join::Arc, budget)?;
    let (mut streams, mut all_times) = (Vec::new(), vec![0.0]);
    for (index, group) in groups.iter().enumerate() {
        let share = match (index, groups.len() - 1) {
            (_, 0) => 1.0,
            (0, _) => MAIN_SHARE,
            (_, others) => (1.0 - MAIN_SHARE) / (others as f32).sqrt(),
        };
        let times: Vec<f32> = group.moments.iter().map(|moment| moment.time).collect();
        all_times.extend(&times);
        let mut fitted = fit::fit(channels, metric, group, share * allowance, budget)?;
        fitted.order_by_key(|track| (track.joint, track.part as u8));
        for track in fitted.iter().filter(|track| track.part == Part::Rotation) {
            // It is overwritten when sampling, and the rest pose costs no bytes.
            constants.set_rotation(track.joint, metric.skeleton().joints()[track.joint].rest.rotation);
        }
        streams.extend(pack(Clock::new(times, slack), &fitted, &mut constants));
    }
    all_times.sort_by(f32::total_cmp);
    all_times.dedup();
    Ok((CompactKeys { constants, streams }, all_times))
}

/// The low and the high parts of a bundle's codes.
type Words = [[Vec<i16>; LANES]; 2];

fn place(bundle: &mut Bundle, words: &mut Words, lane: usize, track: &Columns, component: usize) {
    let (low, high): (Vec<i16>, Vec<i16>) = track.codes.iter().map(|codes| split(codes[component]).into()).unzip();
    bundle.step.0[lane] = track.step[component];
    words[0][lane] = low;
    if high.iter().any(|&part| part != 0) {
        bundle.wide |= 1 << lane;
        words[1][lane] = high;
    }
}

/// `tracks` are in the order of their joints. There is no stream if all of them round to a constant.
fn pack(clock: Clock, tracks: &[Columns], constants: &mut Pose) -> Option<Stream> {
    let moves = |track: &Columns, component: usize| track.codes.iter().any(|codes| codes[component] != 0);
    let mut words = Vec::new();
    let mut emit = |bundles: &[Bundle], parts: &mut [Words]| {
        let order = (0..2).flat_map(|half| (0..bundles.len()).map(move |bundle| (bundle, half)));
        let order = order.take(pyramid::words(bundles).count());
        words.extend(order.map(|(bundle, half)| std::mem::take(&mut parts[bundle][half])));
    };

    let (turns, others): (Vec<&Columns>, Vec<&Columns>) = tracks.iter().partition(|track| track.frame.is_some());
    let mut rotations = Vec::new();
    for tracks in turns.chunk_by(|a, b| a.joint / LANES == b.joint / LANES) {
        let mut block = RotationBlock::new((tracks[0].joint / LANES) as u32);
        for (track, frame) in tracks.iter().filter_map(|track| Some((track, track.frame?))) {
            block.set_frame(track.joint % LANES, frame);
        }
        let mut parts: [Words; 3] = Default::default();
        for (component, bundle) in block.angles.iter_mut().enumerate() {
            for track in tracks.iter().filter(|track| component == 0 || moves(track, component)) {
                place(bundle, &mut parts[component], track.joint % LANES, track, component);
            }
        }
        emit(&block.angles, &mut parts);
        rotations.push(block);
    }

    let mut columns = Vec::new();
    for track in others {
        let (first_row, lane) = (constants.first_row(track.joint, track.part), track.joint % LANES);
        for component in 0..Vec3::AXES.len() {
            constants.rows_mut()[first_row + component].0[lane] = track.middle[component];
            let target = ((first_row + component) * LANES + lane) as u32;
            columns.extend(moves(track, component).then_some((track, component, target)));
        }
    }
    let mut values = Vec::new();
    for columns in columns.chunks(LANES) {
        let (mut block, mut parts) = (ValueBlock::default(), Words::default());
        for (lane, &(track, component, target)) in columns.iter().enumerate() {
            block.targets[lane] = target;
            place(&mut block.bundle, &mut parts, lane, track, component);
        }
        emit(std::slice::from_ref(&block.bundle), &mut [parts]);
        values.push(block);
    }
    (!words.is_empty()).then(|| Stream { pyramid: Pyramid::new(clock.key_count(), &words), clock, rotations, values })
}
