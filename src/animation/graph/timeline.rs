//! A move's time, cut at every moment at which something happens. Between two stops a playhead only moves.

use std::ops::Range;

pub(super) use crate::base::limits::MAX_WINDOWS;
use crate::base::name::NameId;
use crate::base::sort::Sort;

#[derive(Clone, Copy, Debug)]
pub(super) enum Cue {
    Point { name: NameId, value: f32 },
    Footstep { foot: usize },
}

#[derive(Clone, Debug)]
pub(super) struct Window {
    pub name: NameId,
    pub value: f32,
    pub span: Range<f32>,
}

/// A moment, and the span from it to the next.
#[derive(Debug)]
pub(super) struct Stop {
    pub time: f64,
    pub cues: Vec<Cue>,
    /// A bit for each window that is open during the span.
    pub windows: u64,
    /// Marker time, in cycles.
    phase: f64,
    /// How many seconds a whole cycle would take at this span's pace.
    pub cycle: f32,
}

#[derive(Debug)]
pub(super) struct Timeline {
    /// At least two: the first at 0, the last at the end.
    pub stops: Vec<Stop>,
    pub windows: Vec<Window>,
    pub has_markers: bool,
}

impl Timeline {
    /// Every time must lie from 0 to `length`.
    pub fn new(length: f32, cut: f32, cues: &[(f32, Cue)], windows: Vec<Window>, markers: &[(f32, &str)]) -> Self {
        let knots = knots(length, markers);
        let mut times = vec![0.0, cut, length];
        times.extend(cues.iter().map(|cue| cue.0).chain(markers.iter().map(|marker| marker.0)));
        times.extend(windows.iter().flat_map(|window| [window.span.start, window.span.end]));
        times.sort_by(f32::total_cmp);
        times.dedup();
        times.resize(times.len().max(2), 0.0);
        let stop = |&time: &f32| {
            let open = windows.iter().enumerate().filter(|(_, window)| window.span.contains(&time));
            let knot = &knots[knots.partition_point(|knot| knot.time <= f64::from(time)).saturating_sub(1)];
            let phase = knot.phase + (f64::from(time) - knot.time) / f64::from(knot.cycle);
            let windows = open.fold(0, |bits, (index, _)| bits | 1 << index);
            Stop { time: time.into(), cues: Vec::new(), windows, phase, cycle: knot.cycle }
        };
        let mut stops: Vec<Stop> = times.iter().map(stop).collect();
        for &(time, cue) in cues {
            stops[times.partition_point(|&stop| stop < time)].cues.push(cue);
        }
        Self { stops, windows, has_markers: !markers.is_empty() }
    }

    #[inline]
    pub fn length(&self) -> f64 {
        self.stops[self.stops.len() - 1].time
    }

    /// The span that a playhead at this time is about to move through.
    pub fn span_at(&self, time: f64, backwards: bool) -> u32 {
        let passed = self.stops.partition_point(|stop| stop.time < time || (stop.time == time && !backwards));
        (passed.clamp(1, self.stops.len() - 1) - 1) as u32
    }

    pub fn phase_at(&self, span: u32, time: f64) -> f64 {
        let stop = &self.stops[span as usize];
        stop.phase + (time - stop.time) / f64::from(stop.cycle)
    }

    /// The first time at the same point of a cycle as this phase.
    pub fn time_at(&self, phase: f64) -> f64 {
        let within = |pair: &[Stop]| {
            let cycles = phase - pair[0].phase;
            Some(pair[0].time + (cycles - cycles.floor()) * f64::from(pair[0].cycle))
                .filter(|&time| time < pair[1].time)
        };
        self.stops.windows(2).find_map(within).unwrap_or(0.0)
    }
}

struct Knot {
    time: f64,
    phase: f64,
    cycle: f32,
}

/// A cycle starts at each marker whose name sorts first, and its markers divide it evenly. So clips line up wherever
/// their markers lie, and however many cycles each holds. The first knot is at or before 0.
fn knots(length: f32, markers: &[(f32, &str)]) -> Vec<Knot> {
    let mut markers: Vec<(f32, &str)> =
        markers.iter().map(|&(time, name)| (if time < length { time } else { 0.0 }, name)).collect();
    markers.order_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(b.1)));
    markers.dedup_by_key(|marker| marker.0);
    let Some(anchor) = markers.iter().map(|marker| marker.1).min() else {
        return vec![Knot { time: 0.0, phase: 0.0, cycle: length.max(1e-6) }];
    };
    let count = markers.len();
    let time = |index: usize| f64::from(markers[index % count].0) + f64::from(length) * (index / count) as f64;
    let mut starts: Vec<usize> = (0..count).filter(|&index| markers[index].1 == anchor).collect();
    starts.push(starts[0] + count);
    let mut knots = Vec::new();
    for pair in starts.windows(2) {
        let parts = (pair[1] - pair[0]) as f64;
        for index in pair[0]..pair[1] {
            let (phase, cycle) = ((index - pair[0]) as f64 / parts, ((time(index + 1) - time(index)) * parts) as f32);
            let lap_before = time(index % count) - f64::from(length);
            knots.extend([lap_before, time(index % count)].map(|time| Knot { time, phase, cycle: cycle.max(1e-6) }));
        }
    }
    knots.order_by(|a, b| a.time.total_cmp(&b.time));
    knots
}
