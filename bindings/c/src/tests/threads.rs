//! Both ways of threading, the busy status, and poisoning.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use super::host::*;

fn on_threads(world: SinewWorld, ranges: u32, threads: u32) {
    thread::scope(|scope| {
        for first in 0..threads {
            let own = (first..ranges).step_by(threads as usize);
            scope.spawn(move || own.for_each(|range| ok(sinew_phase_run_ranges(world, range, range + 1))));
        }
    });
}

unsafe extern "C" fn parallel_for(threads: *mut c_void, world: SinewWorld, ranges: u32) {
    on_threads(world, ranges, *threads.cast());
}

#[test]
fn every_way_of_running_a_frame_gives_the_same_bits() {
    let sources = Sources::new(40);
    let run = |frame: &dyn Fn(SinewWorld)| {
        let crowd = Crowd::new(&sources, 70, SINEW_AXES_GLTF);
        (0..4).for_each(|_| frame(crowd.world));
        (state_hash(crowd.world), crowd.matrices())
    };
    let inline = run(&step);
    // With no threads, every range is left out, and is made up for.
    for threads in [0, 2, 7_u32] {
        let context = (&raw const threads).cast_mut().cast();
        assert!(inline == run(&|world| ok(unsafe { sinew_world_step(world, DT, Some(parallel_for), context) })));
        let phase_by_phase = run(&|world| {
            ok(sinew_frame_begin(world, DT));
            for phase in 0..SINEW_PHASE_COUNT {
                on_threads(world, one(|out| unsafe { sinew_phase_begin(world, phase, out) }), threads);
                ok(sinew_phase_end(world));
            }
        });
        assert!(inline == phase_by_phase);
    }
}

#[test]
fn calls_during_a_step_or_an_open_phase_are_busy() {
    unsafe extern "C" fn meddle(crowd: *mut c_void, world: SinewWorld, ranges: u32) {
        let crowd = &*crowd.cast::<Crowd>();
        fails(sinew_object_set_paused(world, crowd.objects[0], 1), SINEW_ERROR_BUSY, "exclusive call");
        fails(sinew_world_step(world, DT, None, null_mut()), SINEW_ERROR_BUSY, "needs it alone");
        fails(sinew_world_destroy(world), SINEW_ERROR_BUSY, "needs it alone");
        fails(sinew_phase_run_ranges(world, 0, ranges + 1), SINEW_ERROR_INVALID_ARGUMENT, "ranges");
        // Assets are no part of a world.
        drop(Crowd::new(&Sources::new(42), 1, SINEW_AXES_GLTF));
    }
    let sources = Sources::new(41);
    let (crowd, calm) = (Crowd::new(&sources, 3, SINEW_AXES_GLTF), Crowd::new(&sources, 3, SINEW_AXES_GLTF));
    ok(unsafe { sinew_world_step(crowd.world, DT, Some(meddle), (&raw const crowd).cast_mut().cast()) });
    step(calm.world);
    assert_eq!(state_hash(crowd.world), state_hash(calm.world));
    ok(sinew_frame_begin(crowd.world, DT));
    assert_eq!(one(|out| unsafe { sinew_phase_begin(crowd.world, SINEW_PHASE_POSE, out) }), 1);
    fails(sinew_object_set_paused(crowd.world, crowd.objects[0], 1), SINEW_ERROR_BUSY, "pose phase has not ended");
    ok(sinew_world_destroy(crowd.world));
}

#[test]
fn threads_write_different_characters_at_once_and_keep_their_own_messages() {
    let sources = Sources::new(43);
    let (crowd, serial) = (Crowd::new(&sources, 16, SINEW_AXES_GLTF), Crowd::new(&sources, 16, SINEW_AXES_GLTF));
    let edit = |crowd: &Crowd, first: usize| {
        assert_eq!(
            sinew_object_set_paused(crowd.world, crowd.objects[0], 10 + first as u32),
            SINEW_ERROR_INVALID_ARGUMENT
        );
        for index in (0..100).flat_map(|_| (first..16).step_by(4)) {
            ok(unsafe {
                sinew_objects_set_bases(crowd.world, &crowd.objects[index], 1, 0, &place(index + 5).into(), 0)
            });
        }
        assert!(message().contains(&format!("it is 1{first}")));
    };
    thread::scope(|scope| {
        for first in 0..4 {
            let crowd = &crowd;
            scope.spawn(move || edit(crowd, first));
        }
    });
    (0..4).for_each(|first| edit(&serial, first));
    assert_eq!(state_hash(crowd.world), state_hash(serial.world));
}

#[test]
fn a_reader_that_races_a_step_and_a_destroy_gets_only_statuses() {
    let crowd = Crowd::new(&Sources::new(44), 16, SINEW_AXES_GLTF);
    let (world, started) = (crowd.world, AtomicBool::new(false));
    let insist =
        |call: &dyn Fn() -> SinewStatus| ok(std::iter::repeat_with(call).find(|&it| it != SINEW_ERROR_BUSY).unwrap());
    thread::scope(|scope| {
        scope.spawn(|| {
            let last = std::iter::repeat_with(|| {
                started.store(true, Ordering::Release);
                thread::yield_now();
                unsafe { sinew_objects_get_bounds(world, &crowd.objects[9], 1, 0, &mut SinewBounds::default(), 0) }
            })
            .find(|status| ![SINEW_OK, SINEW_ERROR_BUSY].contains(status));
            fails(last.unwrap(), SINEW_ERROR_INVALID_HANDLE, "destroyed");
        });
        while !started.load(Ordering::Acquire) {
            thread::yield_now();
        }
        (0..200).for_each(|_| insist(&|| unsafe { sinew_world_step(world, DT, None, null_mut()) }));
        insist(&|| sinew_world_destroy(world));
    });
}

#[test]
fn a_panic_poisons_its_world_alone() {
    let panics: [&dyn Fn(SinewWorld) -> SinewStatus; 3] = [
        &|world| with_world(world, |_| panic!("on purpose")),
        &|world| with_world_mut(world, |_| panic!("on {}", std::hint::black_box("purpose"))),
        &|world| {
            with_world_mut(world, |_| {
                let on_a_worker = || fails(sinew_phase_run_ranges(world, 0, 1), SINEW_ERROR_INTERNAL, "on purpose");
                lend_job(world, 1, &|_| panic!("on purpose"), || thread::scope(|scope| drop(scope.spawn(on_a_worker))));
                Ok(())
            })
        },
    ];
    let healthy = new_world(SINEW_AXES_GLTF);
    for panic_in in panics {
        let world = new_world(SINEW_AXES_GLTF);
        step(world);
        fails(panic_in(world), SINEW_ERROR_INTERNAL, "a bug in Sinew");
        fails(sinew_frame_begin(world, DT), SINEW_ERROR_POISONED, "can only be destroyed");
        fails(unsafe { sinew_world_get_state_hash(world, &mut 0) }, SINEW_ERROR_POISONED, "can only be destroyed");
        step(healthy);
        ok(sinew_world_destroy(world));
    }
    fails(guard(|| panic!("on purpose")), SINEW_ERROR_INTERNAL, "on purpose");
    ok(sinew_world_destroy(healthy));
}

#[test]
#[cfg(target_arch = "x86_64")]
fn the_hosts_float_mode_changes_nothing_and_is_kept() {
    fn swap_mode(mode: u32) -> u32 {
        let mut old = 0_u32;
        unsafe { std::arch::asm!("stmxcsr [{}]", "ldmxcsr [{}]", in(reg) &raw mut old, in(reg) &raw const mode) };
        old
    }
    const FLUSH_TO_ZERO_AND_TRUNCATE: u32 = 0xffc0;
    let sources = Sources::new(45);
    let [plain, odd] = [(); 2].map(|()| Crowd::new(&sources, 3, SINEW_AXES_UNREAL));
    step(plain.world);
    let standard = swap_mode(FLUSH_TO_ZERO_AND_TRUNCATE);
    step(odd.world);
    let matrices = odd.matrices();
    assert_eq!(swap_mode(standard) & !0x3f, FLUSH_TO_ZERO_AND_TRUNCATE);
    assert!(matrices == plain.matrices());
}
