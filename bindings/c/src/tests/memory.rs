use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::counting;
use super::host::*;
use crate::memory::*;

/// One of the host's allocators.
#[derive(Default)]
struct Pool {
    bytes: AtomicU64,
    calls: AtomicU64,
}

impl Pool {
    fn install(&'static self) {
        unsafe extern "C" fn allocate(pool: *mut c_void, size: u64, alignment: u32) -> *mut c_void {
            assert!(size > 0 && alignment.is_power_of_two() && alignment as usize >= size_of::<usize>());
            (*pool.cast::<Pool>()).bytes.fetch_add(size, Relaxed);
            (*pool.cast::<Pool>()).calls.fetch_add(1, Relaxed);
            counting::allocate(pool, size, alignment)
        }
        unsafe extern "C" fn free(pool: *mut c_void, block: *mut c_void, size: u64, alignment: u32) {
            (*pool.cast::<Pool>()).bytes.fetch_sub(size, Relaxed);
            counting::free(pool, block, size, alignment);
        }
        let context = std::ptr::from_ref(self).cast_mut().cast();
        ok(unsafe { sinew_memory_set_allocator(Some(allocate), Some(free), context) });
    }
}

fn info() -> SinewMemoryInfo {
    sized(|out, size| unsafe { sinew_memory_get_info(out, size) })
}

#[test]
fn every_block_is_counted_and_goes_back_to_its_maker() {
    if !counting::is_alone("tests::memory::every_block_is_counted_and_goes_back_to_its_maker") {
        return;
    }
    let [first, second]: &[Pool; 2] = Box::leak(Box::default());
    let (sources, before) = (Sources::new(3), info());
    first.install();
    let crowd = Crowd::new(&sources, 20, SINEW_AXES_GLTF);
    step(crowd.world);
    let (grown, held) = (info(), first.bytes.load(Relaxed));
    assert!(held > 20_000, "{held}");
    assert_eq!(grown.bytes - before.bytes, held);
    assert_eq!(grown.allocations - before.allocations, first.calls.load(Relaxed) - 1);
    assert!(grown.blocks > before.blocks + 20 && grown.peak_bytes >= grown.bytes);

    second.install();
    let calls = first.calls.load(Relaxed);
    let other = Crowd::new(&sources, 20, SINEW_AXES_GLTF);
    assert_eq!(first.calls.load(Relaxed), calls);
    assert!(second.bytes.load(Relaxed) > 20_000);

    ok(unsafe { sinew_memory_set_allocator(None, None, null_mut()) });
    let calls = second.calls.load(Relaxed);
    step(other.world);
    drop((crowd, other));
    assert_eq!((first.bytes.load(Relaxed), second.bytes.load(Relaxed), second.calls.load(Relaxed)), (0, 0, calls));
    let after = info();
    assert_eq!((after.bytes, after.blocks), (before.bytes, before.blocks));
    assert!(after.peak_bytes >= grown.bytes + 20_000);
}

#[test]
fn allocators_that_cannot_work_are_refused() {
    unsafe extern "C" fn nothing(_: *mut c_void, _: u64, _: u32) -> *mut c_void {
        null_mut()
    }
    unsafe extern "C" fn askew(_: *mut c_void, _: u64, _: u32) -> *mut c_void {
        std::ptr::without_provenance_mut(80)
    }
    unsafe extern "C" fn forget(_: *mut c_void, _: *mut c_void, _: u64, _: u32) {}
    let refuses = |allocate: SinewAllocate, free: SinewFree, words| {
        fails(unsafe { sinew_memory_set_allocator(allocate, free, null_mut()) }, SINEW_ERROR_INVALID_ARGUMENT, words)
    };
    refuses(Some(nothing), None, "both");
    refuses(None, Some(forget), "both");
    refuses(Some(nothing), Some(forget), "returned null");
    refuses(Some(askew), Some(forget), "alignment of 64");
    fails(unsafe { sinew_memory_get_info(null_mut(), 32) }, SINEW_ERROR_INVALID_ARGUMENT, "out_info is null");
}
