//! Fitting a walk to a take, and a space to walks.

mod axes;
mod learn;
mod principal;
mod track;
mod window;

use std::f32::consts::{FRAC_PI_2, TAU};

use glam::Vec3;

pub use self::learn::{GaitLabel, Walker};
use self::principal::Principal;
use self::track::Track;
use self::window::{CYCLES, SAMPLES, Window};
use super::walk::marker::ANKLES;
use super::walk::{Markers, Walk};
use crate::base::error::{Result, ensure, error};
use crate::base::simd::FloatMode;
use crate::base::sort::Sort;
use crate::rig::Skeleton;
use crate::rig::clip::source::ClipSource;

/// Seconds between the starts that are tried.
const START_INTERVAL: f32 = 0.05;
/// No two cycles of a walk take less, in seconds.
const SHORTEST: f32 = 1.0;
/// Two postures whose phases have a smaller sine between them would have to cancel each other to hold the motion.
const LEAST_SEPARATION: f32 = 0.5;

/// A [`Walk`] that was fitted to the two steadiest cycles of a take, and how well.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WalkFit {
    /// At the actor's size.
    pub walk: Walk,
    /// The first and last second of those cycles, on the take's clock.
    pub range: (f32, f32),
    /// The share of the postures' variance in them that four principal components hold.
    pub variance_explained: f32,
    /// The mean distance in metres of the walk's markers from the take's, with travel and heading removed.
    pub marker_error: f32,
    /// The metres a second at which the pelvis travelled. It is 0 on a treadmill.
    pub travel_speed: f32,
}

impl WalkFit {
    /// Fits a take of a humanoid, or says why it is too short or no walk. A loop is repeated as needed.
    pub fn new(skeleton: &Skeleton, take: &ClipSource) -> Result<Self> {
        let (_mode, sampler) = (FloatMode::standard(), take.sampler(skeleton)?);
        let window = Track::new(&sampler).and_then(|track| steadiest(&track));
        window.map(|window| Self::of(&window)).map_err(|error| error.within(format_args!("take \"{}\"", take.name)))
    }

    fn of(window: &Window) -> Self {
        let offsets = window.postures.iter().map(|markers| {
            let offsets = markers.iter().zip(&window.cycle.terms[0]).flat_map(|(at, mean)| (at - mean).to_array());
            offsets.map(f64::from).collect()
        });
        let offsets: Vec<Vec<f64>> = offsets.collect();
        let width = offsets[0].len();
        let principal = Principal::new(width, |a, b| offsets.iter().map(|row| row[a] * row[b]).sum());
        // The phase of the sinusoid that a component's score follows.
        let phase = |component: usize, term: usize| {
            let weights = &principal.vectors[component];
            let amount = |term: &Markers| -> f64 {
                term.iter().flat_map(Vec3::to_array).zip(weights).map(|(it, weight)| f64::from(it) * weight).sum()
            };
            libm::atan2(amount(&window.cycle.terms[term + 1]), amount(&window.cycle.terms[term])) as f32
        };
        // A component's sign is arbitrary. The first is made to put the left foot ahead.
        let lead = principal.vectors[0][3 * ANKLES[0] + 2] - principal.vectors[0][3 * ANKLES[1] + 2];
        let origin = phase(0, 1) + if lead < 0.0 { 0.5 * TAU } else { 0.0 };
        let apart = |first: f32, second: f32| match (second - first).rem_euclid(0.5 * TAU) {
            gap if libm::sinf(gap) < LEAST_SEPARATION => first + FRAC_PI_2,
            gap => first + gap,
        };
        let third = (phase(2, 3) - 2.0 * origin).rem_euclid(0.5 * TAU);
        let phases = [apart(0.0, phase(1, 1) - origin), third, apart(third, phase(3, 3) - 2.0 * origin)];

        // The postures are solved for by least squares. Eigenvectors would also hold what does not repeat.
        let mut cycle = window.cycle;
        cycle.advance(-origin);
        let mut postures = cycle.terms;
        for (term, first, second) in [(1, 0.0, phases[0]), (3, phases[1], phases[2])] {
            let (first, second, gap) = (libm::sincosf(first), libm::sincosf(second), libm::sinf(second - first));
            let pairs = || cycle.terms[term].iter().zip(&cycle.terms[term + 1]).enumerate();
            pairs().for_each(|(at, (sin, cos))| postures[term][at] = (sin * second.0 - cos * second.1) / gap);
            pairs().for_each(|(at, (sin, cos))| postures[term + 1][at] = (cos * first.1 - sin * first.0) / gap);
        }
        let walk = Walk { postures, frequency: cycle.frequency, phases };

        let misses = window.postures.iter().enumerate().flat_map(|(index, markers)| {
            let model = walk.markers((Window::phase(index) + origin / TAU) / walk.frequency);
            markers.iter().zip(model).map(|(real, model)| real.distance(model))
        });
        Self {
            walk,
            range: (window.start, window.start + CYCLES / walk.frequency),
            variance_explained: principal.share(4),
            marker_error: misses.sum::<f32>() / (SAMPLES * Walk::MARKERS.len()) as f32,
            travel_speed: window.velocity.length(),
        }
    }
}

/// The two cycles of walking that repeat best. If there are none, the error is about those that repeat best.
fn steadiest(track: &Track) -> Result<Window> {
    let ((first, last), steps) = (track.span(), track.steps());
    let seconds = last - first;
    ensure!(seconds >= SHORTEST, InvalidData, "it is too short: it lasts {seconds:.2} s, and two cycles are needed");
    let count = steps.len();
    ensure!(count > 0, InvalidData, "it is not a walk: neither foot ever swings past the other");
    ensure!(count >= 3, InvalidData, "it is too short: its feet pass {count} times, and two cycles have four steps");
    let period_from = |start: f32| {
        let next = steps.partition_point(|&step| step < start).min(count - 3);
        steps[next + 2] - steps[next]
    };
    let starts = (0..(seconds / START_INTERVAL) as usize).map(|index| first + index as f32 * START_INTERVAL);
    let tried =
        starts.map(|start| (start, period_from(start))).filter(|(start, period)| start + CYCLES * period <= last);
    let mut tried: Vec<_> =
        tried.map(|(start, period)| (Window::new(track, start, period).unsteadiness, start, period)).collect();
    tried.order_by(|a, b| a.0.total_cmp(&b.0));
    let mut refusal = None;
    for (_, start, period) in tried {
        let rough = Window::new(track, start, period);
        if let Err(reason) = rough.check() {
            refusal.get_or_insert(reason);
            continue;
        }
        let periods = (-16..=16).map(|step| period * (1.0 + 0.0025 * step as f32));
        let windows = periods.filter(|period| start + CYCLES * period <= last).map(|it| Window::new(track, start, it));
        return Ok(windows.fold(rough, |best, other| if other.unsteadiness < best.unsteadiness { other } else { best }));
    }
    let needed = CYCLES * period_from(first);
    Err(refusal.unwrap_or_else(|| {
        error!(InvalidData, "it is too short: it lasts {seconds:.2} s, and two of its cycles take {needed:.2} s")
    }))
}
