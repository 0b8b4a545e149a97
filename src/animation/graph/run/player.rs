//! A playhead on a move, which fires each event that it passes once, and keeps every window's begin and end in pairs.

use std::sync::Arc;

use super::Tick;
use crate::animation::graph::Move;
use crate::animation::graph::format::{Gate, PlayMode};
use crate::animation::graph::moves::SHORTEST_LOOP;
use crate::animation::graph::program::{FOOTSTEP, Program};
use crate::animation::graph::timeline::Cue;
use crate::base::asset::AssetType;
use crate::base::event::{Event, EventKind};
use crate::base::name::NameId;
use crate::rig::analysis::Travel;

#[derive(Clone, Debug)]
pub(super) enum Source {
    /// One of the graph's moves.
    Graph(u32),
    /// One that the host gave.
    Own(Arc<Move>),
}

impl Source {
    #[inline]
    pub fn get<'a>(&'a self, program: &'a Program) -> &'a Move {
        match self {
            Self::Graph(index) => &program.moves[*index as usize].1,
            Self::Own(played) => played,
        }
    }
}

#[derive(Debug)]
pub(super) struct Player {
    pub source: Source,
    pub head: Playhead,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Playhead {
    /// In the move's own time, and which span of its timeline that is in.
    pub time: f64,
    pub span: u32,
    /// Its seconds to each of the object's.
    pub rate: f64,
    /// Its share of the root motion, and of the pose for the events that report it.
    pub drive: f32,
    pub voice: f32,
    /// A bit for each window whose begin the host has heard.
    pub open: u64,
    pub mode: PlayMode,
    /// Until it is placed, `time` is how far in it is to start.
    pub placed: bool,
    /// Whether it has yet to move, and so to fire the events that it stands on.
    pub fresh: bool,
    /// Whether a ping-pong is on its way back.
    pub returning: bool,
    /// Whether a hold has reached its end, or anything else has passed one since the graph last settled.
    pub ended: bool,
    pub mirrored: bool,
    /// Whether it leaves its slot at its cut.
    pub leaves: bool,
}

impl Tick<'_> {
    pub(super) fn report(&mut self, kind: EventKind, name: NameId, index: u32, value: f32) {
        self.reports.events.push(Event { index, value, ..Event::new(kind, self.object, name) });
        match kind {
            EventKind::Point | EventKind::WindowBegan => self.scratch.heard.push(name),
            EventKind::Footstep => self.scratch.heard.extend([name, FOOTSTEP]),
            _ => {}
        }
    }
}

impl Player {
    pub fn new(source: Source, program: &Program, start: f32) -> Self {
        let head = Playhead {
            time: start.into(),
            span: 0,
            rate: 0.0,
            drive: 0.0,
            voice: 0.0,
            open: 0,
            mode: source.get(program).mode,
            placed: false,
            fresh: true,
            returning: false,
            ended: false,
            mirrored: false,
            leaves: false,
        };
        Self { source, head }
    }

    /// Whether it has played far enough for a transition.
    pub fn has_reached(&self, program: &Program, gate: Gate) -> bool {
        let Playhead { time, rate, ended, placed, .. } = self.head;
        ended || (gate == Gate::Cut && placed && rate >= 0.0 && time >= f64::from(self.source.get(program).cut))
    }
}

impl Playhead {
    /// Puts it at a time without passing through what lies between.
    pub fn jump(&mut self, played: &Move, time: f64, backwards: bool) {
        let length = played.timeline.length();
        if length < SHORTEST_LOOP {
            self.mode = PlayMode::Hold;
        }
        let laps =
            if self.mode == PlayMode::Loop && !(0.0..=length).contains(&time) { (time / length).floor() } else { 0.0 };
        self.time = (time - laps * length).clamp(0.0, length);
        (self.span, self.placed, self.ended) = (played.timeline.span_at(self.time, backwards), true, false);
    }

    /// Seconds until it reaches the next stop.
    #[inline]
    pub fn horizon(&self, played: &Move) -> f64 {
        let distance = played.timeline.stops[self.span as usize + usize::from(self.rate > 0.0)].time - self.time;
        if self.rate == 0.0 || (self.ended && distance == 0.0) { f64::INFINITY } else { distance / self.rate }
    }

    /// Its time a little later, for measuring velocities.
    #[inline]
    pub fn ahead(&self, played: &Move, seconds: f32) -> f32 {
        if seconds == 0.0 {
            return self.time as f32;
        }
        let mut later = *self;
        later.jump(played, self.time + self.rate * f64::from(seconds), false);
        later.time as f32
    }

    /// The root's velocity, in the base's frame.
    pub fn velocity(&self, played: &Move) -> Travel {
        const SPAN: f64 = 1.0 / 60.0;
        let (from, to) = ((self.time - SPAN).max(0.0), (self.time + SPAN).min(played.timeline.length()));
        let moving = to > from && !(self.ended && self.mode == PlayMode::Hold);
        let velocity =
            Travel::NONE.plus(played.travel(from, to), if moving { (self.rate / (to - from)) as f32 } else { 0.0 });
        if self.mirrored { velocity.mirrored() } else { velocity }
    }

    /// Moves by some of its own seconds. Returns the root motion, and whether it passed a stop.
    #[inline]
    pub fn advance(&mut self, played: &Move, step: f64, tick: &mut Tick) -> (Travel, bool) {
        let (from, to, stops) = (self.time, self.time + step, &played.timeline.stops);
        let calm = !self.fresh
            && !self.ended
            && stops[self.span as usize].time < to
            && to < stops[self.span as usize + 1].time;
        let (travel, passed) = if calm {
            self.time = to;
            (played.travel(from, to), false)
        } else {
            self.pass_stops(played, step, tick)
        };
        (if self.mirrored { travel.mirrored() } else { travel }, passed)
    }

    fn pass_stops(&mut self, played: &Move, mut step: f64, tick: &mut Tick) -> (Travel, bool) {
        let (stops, mut travel, mut passed) = (&played.timeline.stops, Travel::NONE, false);
        let last = stops.len() - 1;
        if std::mem::take(&mut self.fresh) {
            let on = (self.span as usize..=self.span as usize + 1).find(|&stop| stops[stop].time == self.time);
            on.into_iter().for_each(|stop| self.fire(played, stop, tick));
            self.open_windows(played, tick);
            passed = !tick.scratch.heard.is_empty();
        }
        while step != 0.0 {
            let forwards = step > 0.0;
            let stop = self.span as usize + usize::from(forwards);
            let distance = stops[stop].time - self.time;
            if self.mode == PlayMode::Hold && self.ended {
                if distance == 0.0 {
                    break;
                }
                (self.ended, passed) = (false, true);
                self.open_windows(played, tick);
            }
            let to = if step.abs() < distance.abs() { self.time + step } else { stops[stop].time };
            travel = travel.then(played.travel(std::mem::replace(&mut self.time, to), to));
            if step.abs() < distance.abs() {
                break;
            }
            (step, passed) = (step - distance, true);
            let at_end = stop == if forwards { last } else { 0 };
            if !at_end {
                self.span = stop as u32 - u32::from(!forwards);
            }
            self.close_windows(played, if at_end { 0 } else { stops[self.span as usize].windows }, false, tick);
            self.fire(played, stop, tick);
            self.ended |= at_end;
            match self.mode {
                _ if !at_end => {}
                PlayMode::Hold => {
                    self.report_finished(played, tick);
                    break;
                }
                PlayMode::Loop => {
                    (self.time, self.span) = (stops[last - stop].time, if forwards { 0 } else { last as u32 - 1 });
                    self.fire(played, last - stop, tick);
                }
                PlayMode::PingPong => (self.returning, self.rate, step) = (!self.returning, -self.rate, -step),
            }
            self.open_windows(played, tick);
        }
        (travel, passed)
    }

    fn fire(&self, played: &Move, stop: usize, tick: &mut Tick) {
        for cue in played.timeline.stops[stop].cues.iter().filter(|_| self.voice > 0.0) {
            match *cue {
                Cue::Point { name, value } => tick.report(EventKind::Point, name, 0, value),
                Cue::Footstep { foot } => {
                    let foot = if self.mirrored { played.feet[foot].1 } else { foot };
                    tick.report(EventKind::Footstep, played.feet[foot].0, foot as u32, self.voice);
                }
            }
        }
    }

    pub fn report_finished(&self, played: &Move, tick: &mut Tick) {
        if self.voice > 0.0 {
            tick.report(EventKind::ClipFinished, NameId::of(played.name()), 0, 0.0);
        }
    }

    /// The windows that should be open.
    #[inline]
    pub fn windows(&self, played: &Move) -> u64 {
        let silent = self.voice == 0.0 || self.fresh || (self.ended && self.mode == PlayMode::Hold);
        if silent { 0 } else { played.timeline.stops[self.span as usize].windows }
    }

    #[inline]
    pub fn open_windows(&mut self, played: &Move, tick: &mut Tick) {
        for index in bits(self.windows(played) & !self.open) {
            let window = &played.timeline.windows[index];
            tick.report(EventKind::WindowBegan, window.name, 0, window.value);
            self.open |= 1 << index;
        }
    }

    /// Ends the open windows, other than those to `keep`.
    #[inline]
    pub fn close_windows(&mut self, played: &Move, keep: u64, interrupted: bool, tick: &mut Tick) {
        for index in bits(self.open & !keep) {
            let window = &played.timeline.windows[index];
            tick.report(EventKind::WindowEnded, window.name, interrupted.into(), window.value);
        }
        self.open &= keep;
    }

    pub fn open_names(self, played: &Move) -> impl Iterator<Item = NameId> {
        bits(self.open).map(|index| played.timeline.windows[index].name)
    }
}

#[inline]
fn bits(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        lowest
    })
}
