//! Running a frame
//!
//! `sinew_world_step` runs a whole frame, and is the fastest way. To act between phases, call `sinew_frame_begin`, then
//! run phases in order, each with `sinew_phase_run` or with `sinew_phase_begin`, `sinew_phase_run_ranges` and
//! `sinew_phase_end`. Any phase may be left out. Results are the same bit for bit however the ranges are shared out.

use std::ops::Range;

use sinew::{Jobs, Phase};

use crate::support::*;

/// Characters choose where to go and what to do.
pub const SINEW_PHASE_DECIDE: u32 = 0;
/// Requests to interact are matched.
pub const SINEW_PHASE_MATCH: u32 = 1;
/// Clocks advance, and events are emitted.
pub const SINEW_PHASE_ANIMATE: u32 = 2;
/// Clips are sampled and blended into each object's local pose.
pub const SINEW_PHASE_POSE: u32 = 3;
/// Procedural changes and IK.
pub const SINEW_PHASE_ADJUST: u32 = 4;
/// Ragdolls.
pub const SINEW_PHASE_PHYSICS: u32 = 5;
/// Hair, cloth and fur.
pub const SINEW_PHASE_SECONDARY: u32 = 6;
/// Attachments are placed, and model matrices and palettes are computed.
pub const SINEW_PHASE_OUTPUT: u32 = 7;
/// The number of phases, which later releases keep.
pub const SINEW_PHASE_COUNT: u32 = 8;

const _: () = assert!(SINEW_PHASE_COUNT as usize == Phase::ALL.len());

/// Your parallel-for. It has your threads call `sinew_phase_run_ranges` on parts of 0 to `range_count`, and returns when
/// they are done. Ranges that it leaves out are run afterwards.
///
/// It is called on the thread that steps, perhaps several times in a frame, and must not throw or jump out.
pub type SinewParallelFor = Option<unsafe extern "C" fn(context: *mut c_void, world: SinewWorld, range_count: u32)>;

/// Runs a whole frame of `dt` seconds, on your threads or, if `parallel_for` is null, on this one.
///
/// `context` is passed on untouched. Exclusive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_step(
    world: SinewWorld,
    dt: f32,
    parallel_for: SinewParallelFor,
    context: *mut c_void,
) -> SinewStatus {
    let jobs = HostJobs { world, parallel_for, context };
    with_world_mut(world, |world| Ok(world.step_with(dt, &jobs)?))
}

/// Starts a frame of `dt` seconds, and clears the last one's events, warnings and timings. Exclusive.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_frame_begin(world: SinewWorld, dt: f32) -> SinewStatus {
    with_world_mut(world, |world| Ok(world.begin_frame(dt)?))
}

/// Runs one SINEW_PHASE_*, on your threads or, if `parallel_for` is null, on this one. Exclusive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_phase_run(
    world: SinewWorld,
    phase: u32,
    parallel_for: SinewParallelFor,
    context: *mut c_void,
) -> SinewStatus {
    let jobs = HostJobs { world, parallel_for, context };
    with_world_mut(world, |world| Ok(world.run_phase(choose("phase", phase, Phase::ALL)?, &jobs)?))
}

/// Opens a SINEW_PHASE_*, and gives the number of its independent ranges, which is 0 if nothing uses it.
///
/// Until it ends, calls on objects are busy. Exclusive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_phase_begin(world: SinewWorld, phase: u32, out_range_count: *mut u32) -> SinewStatus {
    with_world_mut(world, |world| {
        let out = Out::new("out_range_count", out_range_count)?;
        out.set(world.begin_phase(choose("phase", phase, Phase::ALL)?)? as u32)
    })
}

/// Runs the ranges from `begin` up to but not including `end`, of the open phase or for a `SinewParallelFor`.
///
/// Any threads may call it at once, each with ranges of its own.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_phase_run_ranges(world: SinewWorld, begin: u32, end: u32) -> SinewStatus {
    guard(|| run_ranges(world, begin as usize..end as usize))
}

/// Ends the open phase, and publishes its events. Ranges that nobody ran are run first, on this thread. Exclusive.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_phase_end(world: SinewWorld) -> SinewStatus {
    with_world_mut(world, |world| Ok(world.end_phase()?))
}

struct HostJobs {
    world: SinewWorld,
    parallel_for: SinewParallelFor,
    context: *mut c_void,
}

impl Jobs for HostJobs {
    fn run(&self, count: usize, job: &(dyn Fn(Range<usize>) + Sync)) {
        let Some(parallel_for) = self.parallel_for else { return job(0..count) };
        // SAFETY: the host passed this function and context to the call that is under way.
        lend_job(self.world, count, job, || unsafe { parallel_for(self.context, self.world, count as u32) });
    }
}
