//! Running a frame: in one call, or phase by phase and range by range.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::World;
use super::barriers::{Barriers, Step};
use super::chunk::Chunk;
use super::systems::{Context, Scratch};
use crate::base::error::{Result, ensure, error};
use crate::base::event::{Event, Reports, Warning};
use crate::base::frame::{Frame, Inline, Jobs, Phase};
use crate::base::limits::MAX_STEP;
use crate::base::persist::persist_struct;
use crate::base::simd::FloatMode;
use crate::base::sort::Sort;

/// Room for reports is set aside as objects are made, so that a busy frame need not allocate.
const REPORTS_PER_OBJECT: usize = 4;
const REPORTS_PER_RANGE: usize = 256;

/// Where the world is in time, and what the frame has reported.
#[derive(Debug, Default)]
pub(super) struct Progress {
    pub frame: Frame,
    /// The last phase of this frame that has ended.
    ended: Option<Phase>,
    pub events: Vec<Event>,
    pub origin: super::origin::Origin,
}

persist_struct!(Progress { frame, ended, events, origin });

impl Progress {
    /// Refuses a snapshot's clock or origin if no world could have got there.
    pub fn check(&self) -> Result<()> {
        let Frame { index, dt, time } = self.frame;
        let is_sound = index < 1 << 62 && (0.0..=MAX_STEP).contains(&dt) && (0.0..1e15).contains(&time);
        ensure!(is_sound, InvalidData, "its clock is out of range");
        self.origin.check()
    }
}

/// Reports as threads hand them in, each with a key that sorts them the same way for any number of threads.
#[derive(Debug, Default)]
struct Inbox {
    events: Vec<(Key, Event)>,
    warnings: Vec<(Key, Warning)>,
}

/// The phase, the object's slot, and the order of arrival.
type Key = (Phase, u32, usize);

#[derive(Debug)]
struct OpenPhase {
    phase: Phase,
    ranges: usize,
    barriers: Barriers,
}

#[derive(Debug, Default)]
pub(super) struct Runner {
    pub progress: Progress,
    pub warnings: Vec<Warning>,
    open: Option<OpenPhase>,
    /// Counts runs of phases, so that a chunk can tell whether it has had its turn.
    run: u64,
    /// How many of the run's ranges are batches of agents. They come before the chunks.
    pub batches: usize,
    ranges_done: AtomicUsize,
    inbox: Mutex<Inbox>,
    /// One for each thread that has ever run ranges at the same moment.
    scratch: Mutex<Vec<Scratch>>,
    nanoseconds: [AtomicU64; Phase::ALL.len()],
}

impl Runner {
    #[inline]
    pub fn open_phase(&self) -> Option<Phase> {
        self.open.as_ref().map(|open| open.phase)
    }

    pub fn reserve_for(&mut self, objects: usize) {
        let (room, events) = (REPORTS_PER_OBJECT * objects, &mut self.progress.events);
        events.reserve(room.saturating_sub(events.len()));
        self.inbox.get_mut().events.reserve(room);
    }

    fn hand_in(&self, phase: Phase, reports: &mut Reports) {
        if reports.events.is_empty() && reports.warnings.is_empty() {
            return;
        }
        let Inbox { events, warnings } = &mut *self.inbox.lock();
        reports.events.drain(..).for_each(|it| events.push(((phase, it.object.index(), events.len()), it)));
        reports.warnings.drain(..).for_each(|it| warnings.push(((phase, it.object.index(), warnings.len()), it)));
    }

    fn publish(&mut self) {
        fn in_order<T>(keyed: &mut Vec<(Key, T)>, out: &mut Vec<T>) {
            keyed.order_in_place(|entry| entry.0);
            out.extend(keyed.drain(..).map(|entry| entry.1));
        }
        let inbox = self.inbox.get_mut();
        in_order(&mut inbox.events, &mut self.progress.events);
        in_order(&mut inbox.warnings, &mut self.warnings);
    }
}

impl World {
    /// Runs a whole frame of `dt` seconds on this thread.
    pub fn step(&mut self, dt: f32) -> Result<()> {
        self.step_with(dt, &Inline)
    }

    /// Runs a whole frame of `dt` seconds on the host's threads.
    ///
    /// Each range goes through the phases while its data is in the cache, so this is the fastest way to run a frame.
    pub fn step_with(&mut self, dt: f32, jobs: &dyn Jobs) -> Result<()> {
        self.begin_frame(dt)?;
        let barriers = self.needed_barriers(Phase::ALL);
        for phases in Phase::ALL.chunk_by(|&phase, &next| !barriers.divide(phase, next)) {
            self.run_together(phases, barriers, jobs);
        }
        Ok(())
    }

    /// Starts a frame of `dt` seconds, and clears the last one's events, warnings and timings.
    ///
    /// Its phases then run in order. Any may be left out.
    pub fn begin_frame(&mut self, dt: f32) -> Result<()> {
        self.check_between_phases()?;
        ensure!(
            (0.0..=MAX_STEP).contains(&dt),
            InvalidArgument,
            "dt is {dt}, but must be from 0 to {MAX_STEP} seconds"
        );
        let _mode = FloatMode::standard();
        let Runner { progress, warnings, nanoseconds, .. } = &mut self.runner;
        let Frame { index, time, .. } = progress.frame;
        (progress.frame, progress.ended) =
            (Frame { index: index.wrapping_add(1), dt, time: time + f64::from(dt) }, None);
        progress.events.clear();
        warnings.clear();
        *nanoseconds = Default::default();
        Ok(())
    }

    /// Runs one phase on the host's threads, or with [`Inline`] on this one.
    pub fn run_phase(&mut self, phase: Phase, jobs: &dyn Jobs) -> Result<()> {
        self.check_next(phase)?;
        let barriers = self.needed_barriers(&[phase]);
        self.run_together(&[phase], barriers, jobs);
        Ok(())
    }

    /// Opens a phase, and returns how many independent ranges it has. That is 0 if nothing uses it.
    pub fn begin_phase(&mut self, phase: Phase) -> Result<usize> {
        self.check_next(phase)?;
        let barriers = self.needed_barriers(&[phase]);
        let ranges = self.open_run(&[phase], barriers);
        self.runner.open = Some(OpenPhase { phase, ranges, barriers });
        Ok(ranges)
    }

    /// Runs some of the open phase's ranges. Any threads may call it at once, each with ranges of its own.
    pub fn run_ranges(&self, ranges: Range<usize>) -> Result<()> {
        let OpenPhase { phase, ranges: count, .. } = self.open()?;
        let sound = ranges.start <= ranges.end && ranges.end <= *count;
        ensure!(sound, InvalidArgument, "ranges {ranges:?} are asked for, but the {} phase has {count}", phase.name());
        for range in ranges.clone() {
            let has_run = match range.checked_sub(self.runner.batches) {
                Some(chunk) => self.storage.chunks[chunk].try_read().map(|chunk| chunk.last_run == self.runner.run),
                None => self.flocking.has_run(range),
            };
            let has_run = has_run.ok_or_else(|| error!(Busy, "another thread is running range {range}"))?;
            ensure!(!has_run, WrongPhase, "range {range} has run already");
        }
        self.run_part(&[*phase], ranges);
        Ok(())
    }

    /// Ends the open phase, and publishes its events. Ranges that nobody ran are run first, on this thread.
    pub fn end_phase(&mut self) -> Result<()> {
        let &OpenPhase { phase, ranges, barriers } = self.open()?;
        self.close_run(&[phase], barriers, ranges);
        self.runner.open = None;
        Ok(())
    }

    /// The frame that is under way, or the last one.
    pub fn frame(&self) -> Frame {
        self.runner.progress.frame
    }

    /// The events of this frame's ended phases: by phase, then by object, then in the order that they happened.
    pub fn events(&self) -> &[Event] {
        &self.runner.progress.events
    }

    /// What this frame's ended phases had to work around.
    pub fn warnings(&self) -> &[Warning] {
        &self.runner.warnings
    }

    /// The time that a phase took in this frame, summed over threads. It is 0 unless the settings ask for it.
    pub fn phase_time(&self, phase: Phase) -> Duration {
        Duration::from_nanos(self.runner.nanoseconds[phase as usize].load(Relaxed))
    }

    /// The last phase of this frame that has ended.
    pub(super) fn last_phase(&self) -> Option<Phase> {
        self.runner.progress.ended
    }

    fn open(&self) -> Result<&OpenPhase> {
        self.runner.open.as_ref().ok_or_else(|| error!(WrongPhase, "no phase is open"))
    }

    fn check_next(&self, phase: Phase) -> Result<()> {
        self.check_between_phases()?;
        let Progress { frame, ended, .. } = &self.runner.progress;
        ensure!(frame.index > 0, WrongPhase, "no frame has begun");
        match ended.filter(|&ended| ended >= phase) {
            Some(ended) => {
                Err(error!(WrongPhase, "the {} phase cannot follow {}: begin a new frame", phase.name(), ended.name()))
            }
            None => Ok(()),
        }
    }

    /// Runs phases that no object needs another family's results between.
    fn run_together(&mut self, phases: &[Phase], barriers: Barriers, jobs: &dyn Jobs) {
        let count = self.open_run(phases, barriers);
        let jobs = if phases == [Phase::Match] && !self.matcher.scene.is_worth_threads() { &Inline } else { jobs };
        if count > 0 {
            jobs.run(count, &|ranges| {
                self.run_part(phases, ranges.start.min(ranges.end).min(count)..ranges.end.min(count))
            });
        }
        self.close_run(phases, barriers, count);
    }

    fn open_run(&mut self, phases: &[Phase], barriers: Barriers) -> usize {
        self.runner.run += 1;
        *self.runner.ranges_done.get_mut() = 0;
        self.runner.batches = 0;
        let first = phases[0];
        barriers.of(first).filter_map(|barrier| barrier.before).for_each(|step| self.run_alone(first, step));
        let has_work = self.storage.any(|chunk| phases.iter().any(|&phase| chunk.has_work(phase)));
        self.runner.batches + if has_work { self.storage.chunks.len() } else { 0 }
    }

    fn close_run(&mut self, phases: &[Phase], barriers: Barriers, count: usize) {
        if *self.runner.ranges_done.get_mut() < count {
            self.run_part(phases, 0..count);
        }
        self.runner.publish();
        let last = phases[phases.len() - 1];
        barriers.of(last).filter_map(|barrier| barrier.after).for_each(|step| self.run_alone(last, step));
        self.runner.progress.ended = Some(last);
    }

    fn run_alone(&mut self, phase: Phase, step: Step) {
        let (start, _mode) = (self.settings.time_phases.then(Instant::now), FloatMode::standard());
        step(self);
        self.add_time(phase, start);
    }

    fn add_time(&self, phase: Phase, start: Option<Instant>) {
        if let Some(start) = start {
            self.runner.nanoseconds[phase as usize].fetch_add(start.elapsed().as_nanos() as u64, Relaxed);
        }
    }

    /// Runs each of these ranges that has not had its turn.
    fn run_part(&self, phases: &[Phase], Range { start, end }: Range<usize>) {
        let (batches, _mode) = (self.runner.batches, FloatMode::standard());
        if crate::base::features::CROWDS.is_built && start < batches {
            let began = self.settings.time_phases.then(Instant::now);
            let done = (start..end.min(batches)).filter(|&batch| self.flocking.run(batch)).count();
            self.runner.ranges_done.fetch_add(done, Relaxed);
            self.add_time(Phase::Decide, began);
        }
        if end > batches {
            self.run_chunks(phases, start.saturating_sub(batches)..end - batches);
        }
    }

    fn run_chunks(&self, phases: &[Phase], chunks: Range<usize>) {
        let context = Context {
            level: self.level,
            frame: self.frame(),
            scenery: &self.scenery,
            wind: &self.wind,
            meeting: &self.matcher.scene,
            loans: &self.loans,
            sights: &self.sights,
            tag_edits: &self.tag_edits,
        };
        let mut scratch = self.runner.scratch.lock().pop().unwrap_or_default();
        scratch.reports.events.reserve(REPORTS_PER_RANGE);
        let mut done = 0;
        for chunk in &self.storage.chunks[chunks] {
            let mut chunk = chunk.write();
            if std::mem::replace(&mut chunk.last_run, self.runner.run) != self.runner.run {
                self.run_chunk(phases, &mut chunk, &context, &mut scratch);
                done += 1;
            }
        }
        self.runner.ranges_done.fetch_add(done, Relaxed);
        self.runner.scratch.lock().push(scratch);
    }

    fn run_chunk(&self, phases: &[Phase], chunk: &mut Chunk, context: &Context, scratch: &mut Scratch) {
        for &phase in phases {
            if chunk.has_work(phase) {
                let start = self.settings.time_phases.then(Instant::now);
                chunk.run(phase, context, scratch);
                self.runner.hand_in(phase, &mut scratch.reports);
                self.add_time(phase, start);
            }
        }
    }
}
