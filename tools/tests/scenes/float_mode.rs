//! A host that flushes subnormal numbers to zero, as engines do.
#![allow(unsafe_code)]

use std::arch::asm;
use std::hint::black_box;

fn flush_to_zero() {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: loads the standard MXCSR with flush-to-zero and denormals-are-zero, on a thread that ends with the test.
    unsafe {
        asm!("ldmxcsr [{}]", in(reg) &0x9fc0_u32, options(nostack));
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: sets only FPCR's flush-to-zero bit, on a thread that ends with the test.
    unsafe {
        asm!("msr fpcr, {}", in(reg) 1_u64 << 24, options(nostack));
    }
}

fn is_flushing() -> bool {
    black_box(black_box(f32::MIN_POSITIVE) * black_box(0.5)).to_bits() == 0
}

/// Runs `work` on a thread that flushes. So do those that it builds assets on and, on Unix, those that it starts.
pub fn flushing<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(2).start_handler(|_| flush_to_zero()).build().unwrap();
    pool.install(|| {
        assert!(!cfg!(unix) || std::thread::spawn(is_flushing).join().unwrap(), "a new thread does not flush");
        let result = work();
        assert!(is_flushing(), "the host's floating-point mode was not put back");
        result
    })
}
