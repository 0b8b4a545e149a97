//! Eight-wide vectors with a run-time choice of instruction set.
//!
//! A kernel is an `#[inline(always)]` function that is generic over [`Simd`], entered through [`dispatch`]. It uses
//! only operations whose bits are the same everywhere: no fused multiply-add, approximate reciprocal or library sum.
//! Closures, and the crate's `to_bits` and `from_bits`, may stay out of line and lose the instruction set: avoid them.

mod float_mode;
mod wide;

pub(crate) use fearless_simd::prelude::*;
pub(crate) use fearless_simd::{Level, f32x4, f32x8, i32x8, u8x16, u8x32, u32x8, u64x4};
pub use float_mode::FloatMode;
pub(crate) use wide::*;

/// Which instructions the kernels use. Every level gives the same bits.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SimdLevel {
    /// The fastest that the processor has: AVX2 or SSE4.2 on x86-64, NEON on aarch64.
    #[default]
    Best,
    /// What every processor of the target has: SSE2 on x86-64, NEON on aarch64.
    Baseline,
}

impl SimdLevel {
    pub(crate) fn resolve(self) -> Level {
        match self {
            Self::Best => Level::new(),
            Self::Baseline => Level::baseline(),
        }
    }
}

/// Runs a kernel with the instructions of a [`Level`]. AVX-512 runs as AVX2, since the kernels are eight wide.
/// Debug builds leave SSE4.2 out, to compile sooner, as do builds without its feature.
macro_rules! dispatch {
    ($level:expr, $simd:ident => $kernel:expr) => {{
        let level: $crate::base::simd::Level = $level;
        #[cfg(target_arch = "x86_64")]
        {
            use $crate::base::simd::Simd;
            if let Some($simd) = level.as_avx2() {
                Simd::vectorize($simd, #[inline(always)] || $kernel)
            } else if cfg!(all(feature = "sse4", not(debug_assertions))) && let Some($simd) = level.as_sse4_2() {
                Simd::vectorize($simd, #[inline(always)] || $kernel)
            } else {
                let $simd = level.as_sse2().expect("every x86-64 processor has SSE2");
                Simd::vectorize($simd, #[inline(always)] || $kernel)
            }
        }
        #[cfg(not(target_arch = "x86_64"))]
        {
            fearless_simd::dispatch!(level, $simd => $kernel)
        }
    }};
}

pub(crate) use dispatch;
