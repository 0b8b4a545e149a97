//! Memory
//!
//! All of Sinew's heap memory comes from one allocator for the whole process, which is the C library's until you set
//! yours. Steady frames do not call it.

use std::sync::atomic::Ordering::Relaxed;

use crate::support::*;

/// Returns `size` bytes at a multiple of `alignment`, which is a power of two and at least a pointer's size. Any thread
/// that is inside Sinew may call it. It must not call Sinew, throw or jump out. Returning null ends the process.
pub type SinewAllocate = Option<unsafe extern "C" fn(context: *mut c_void, size: u64, alignment: u32) -> *mut c_void>;

/// Takes back a block, perhaps on another thread. `size` and `alignment` are those that it was asked for with.
pub type SinewFree = Option<unsafe extern "C" fn(context: *mut c_void, block: *mut c_void, size: u64, alignment: u32)>;

/// What Sinew holds, in all worlds and assets together. Bytes are those asked of the allocator.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewMemoryInfo {
    /// The bytes held now.
    pub bytes: u64,
    /// The most that were ever held at once.
    pub peak_bytes: u64,
    /// The blocks held now.
    pub blocks: u64,
    /// How many blocks were ever asked for. Compare two readings to see whether the calls between them allocated.
    pub allocations: u64,
}

impl Growing for SinewMemoryInfo {}

/// Takes all later blocks from your allocator or, if both functions are null, from the C library's.
///
/// Call it first to have every block. You may call it again: each block goes back to the allocator that made it, so
/// keep `free_block` and `context` valid until their last block is back. One block is asked for and returned at once,
/// and an allocator that fails or misaligns it is refused. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_memory_set_allocator(
    allocate_block: SinewAllocate,
    free_block: SinewFree,
    context: *mut c_void,
) -> SinewStatus {
    /// A cache line, which is more than `malloc` promises.
    const TRIAL: u32 = 64;
    guard(|| {
        let paired = allocate_block.is_some() == free_block.is_some();
        require!(paired, "allocate_block and free_block must both be given, or both be null");
        let hooks = allocate_block.zip(free_block).map(|(allocate, free)| Hooks { allocate, free, context });
        if let Some(Hooks { allocate, free, .. }) = hooks {
            let block = allocate(context, TRIAL.into(), TRIAL);
            require!(!block.is_null(), "allocate_block returned null for {TRIAL} bytes");
            free(context, block, TRIAL.into(), TRIAL);
            require!(block.addr().is_multiple_of(TRIAL as usize), "allocate_block ignored an alignment of {TRIAL}");
        }
        HEAP.set_hooks(hooks);
        Ok(())
    })
}

/// Says how much memory Sinew holds, whoever supplies it. `struct_size` is `sizeof(SinewMemoryInfo)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_memory_get_info(out_info: *mut SinewMemoryInfo, struct_size: u32) -> SinewStatus {
    guard(|| {
        let [bytes, peak_bytes, blocks] =
            [&HEAP.bytes, &HEAP.peak_bytes, &HEAP.blocks].map(|it| it.load(Relaxed) as u64);
        let allocations = HEAP.allocations.load(Relaxed);
        write_info(
            out_info,
            struct_size,
            SinewMemoryInfo { bytes, peak_bytes: peak_bytes.max(bytes), blocks, allocations },
        )
    })
}
