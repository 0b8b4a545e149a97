//! A host's allocator that counts what each thread takes.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use super::host::*;
use crate::memory::sinew_memory_set_allocator;

thread_local! {
    static COUNTS: Cell<(usize, isize)> = const { Cell::new((0, 0)) };
}

pub unsafe extern "C" fn allocate(_: *mut c_void, size: u64, alignment: u32) -> *mut c_void {
    COUNTS.set((COUNTS.get().0 + 1, COUNTS.get().1 + size as isize));
    System.alloc(Layout::from_size_align_unchecked(size as usize, alignment as usize)).cast()
}

pub unsafe extern "C" fn free(_: *mut c_void, block: *mut c_void, size: u64, alignment: u32) {
    COUNTS.set((COUNTS.get().0, COUNTS.get().1 - size as isize));
    System.dealloc(block.cast(), Layout::from_size_align_unchecked(size as usize, alignment as usize));
}

/// How many allocations `work` makes on this thread, and how many more bytes are held after it.
pub fn measure(work: impl FnOnce()) -> (usize, isize) {
    ok(unsafe { sinew_memory_set_allocator(Some(allocate), Some(free), null_mut()) });
    let before = COUNTS.get();
    work();
    (COUNTS.get().0 - before.0, COUNTS.get().1 - before.1)
}

/// Whether the test of this name has the process to itself. If not, it is run again in one of its own, and must pass.
pub fn is_alone(test: &str) -> bool {
    const ALONE: &str = "SINEW_TEST_ALONE";
    if std::env::var_os(ALONE).is_some() {
        return true;
    }
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    let output = again.args(["--exact", test, "--test-threads", "1"]).env(ALONE, "1").output().unwrap();
    let report = String::from_utf8(output.stdout).unwrap();
    assert!(report.contains(" 1 passed"), "{report}");
    false
}
