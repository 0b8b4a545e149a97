//! The global allocator, which counts and hands on to the host's.
//!
//! Each block ends in a note of who made it. So the host can change its allocator at any time, with no race against
//! blocks that are held or on their way.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::UnsafeCell;
use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};

type Allocate = unsafe extern "C" fn(*mut c_void, u64, u32) -> *mut c_void;
type Free = unsafe extern "C" fn(*mut c_void, *mut c_void, u64, u32);

/// A host's allocator.
#[derive(Clone, Copy)]
pub(crate) struct Hooks {
    pub allocate: Allocate,
    pub free: Free,
    pub context: *mut c_void,
}

/// What follows each block, unaligned.
#[derive(Clone, Copy)]
struct Maker {
    /// `None` for the system's allocator.
    free: Option<Free>,
    context: *mut c_void,
}

pub(crate) struct Heap {
    /// Guards `hooks`. It spins, since a lock that parks may allocate, and it is held for one copy.
    locked: AtomicBool,
    hooks: UnsafeCell<Option<Hooks>>,
    /// Spares the lock while the host has set nothing.
    hosted: AtomicBool,
    pub bytes: AtomicUsize,
    pub peak_bytes: AtomicUsize,
    pub blocks: AtomicUsize,
    pub allocations: AtomicU64,
}

// SAFETY: `hooks` is only touched under `locked`, and the host promises that they work from any thread.
unsafe impl Sync for Heap {}

// The note at the end of each block would hide small overruns from a sanitizer.
#[cfg_attr(not(fuzzing), global_allocator)]
pub(crate) static HEAP: Heap = Heap {
    locked: AtomicBool::new(false),
    hooks: UnsafeCell::new(None),
    hosted: AtomicBool::new(false),
    bytes: AtomicUsize::new(0),
    peak_bytes: AtomicUsize::new(0),
    blocks: AtomicUsize::new(0),
    allocations: AtomicU64::new(0),
};

impl Heap {
    fn with_hooks<T>(&self, use_them: impl FnOnce(&mut Option<Hooks>) -> T) -> T {
        while self.locked.swap(true, Acquire) {
            std::thread::yield_now();
        }
        // SAFETY: the lock is held.
        let result = use_them(unsafe { &mut *self.hooks.get() });
        self.locked.store(false, Release);
        result
    }

    fn hooks(&self) -> Option<Hooks> {
        self.hosted.load(Acquire).then(|| self.with_hooks(|hooks| *hooks)).flatten()
    }

    /// Takes later blocks from `hooks`, or with `None` from the system.
    pub fn set_hooks(&self, hooks: Option<Hooks>) {
        self.with_hooks(|held| {
            *held = hooks;
            self.hosted.store(hooks.is_some(), Release);
        });
    }

    /// Notes who made a block, and counts it.
    unsafe fn adopt(&self, block: *mut u8, whole: Layout, maker: Maker) -> *mut u8 {
        if !block.is_null() {
            maker_of(block, whole).write_unaligned(maker);
            self.peak_bytes.fetch_max(self.bytes.fetch_add(whole.size(), Relaxed) + whole.size(), Relaxed);
            self.blocks.fetch_add(1, Relaxed);
            self.allocations.fetch_add(1, Relaxed);
        }
        block
    }

    fn uncount(&self, whole: Layout) {
        self.bytes.fetch_sub(whole.size(), Relaxed);
        self.blocks.fetch_sub(1, Relaxed);
    }
}

const SYSTEM: Maker = Maker { free: None, context: ptr::null_mut() };

/// A block with its note. The alignment is at least a pointer's, as `posix_memalign` needs.
fn whole(size: usize, align: usize) -> Option<Layout> {
    u32::try_from(align).ok()?;
    Layout::from_size_align(size.checked_add(size_of::<Maker>())?, align.max(align_of::<Maker>())).ok()
}

unsafe fn maker_of(block: *mut u8, whole: Layout) -> *mut Maker {
    block.add(whole.size() - size_of::<Maker>()).cast()
}

// SAFETY: a block is at least as large and as aligned as asked, and goes back to its maker with the layout that it had.
unsafe impl GlobalAlloc for Heap {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Some(whole) = whole(layout.size(), layout.align()) else { return ptr::null_mut() };
        match self.hooks() {
            None => self.adopt(System.alloc(whole), whole, SYSTEM),
            Some(Hooks { allocate, free, context }) => {
                let block = allocate(context, whole.size() as u64, whole.align() as u32);
                self.adopt(block.cast(), whole, Maker { free: Some(free), context })
            }
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let Some(whole) = whole(layout.size(), layout.align()) else { return };
        let Maker { free, context } = maker_of(block, whole).read_unaligned();
        match free {
            None => System.dealloc(block, whole),
            Some(free) => free(context, block.cast(), whole.size() as u64, whole.align() as u32),
        }
        self.uncount(whole);
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        let Some((old, new)) = whole(layout.size(), layout.align()).zip(whole(size, layout.align())) else {
            return ptr::null_mut();
        };
        if !self.hosted.load(Acquire) && maker_of(block, old).read_unaligned().free.is_none() {
            let moved = System.realloc(block, old, new.size());
            if !moved.is_null() {
                self.uncount(old);
            }
            return self.adopt(moved, new, SYSTEM);
        }
        let moved = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
        if !moved.is_null() {
            moved.copy_from_nonoverlapping(block, size.min(layout.size()));
            self.dealloc(block, layout);
        }
        moved
    }
}
