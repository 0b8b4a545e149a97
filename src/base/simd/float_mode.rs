//! Shields Sinew's arithmetic from the host's floating-point mode.
#![allow(unsafe_code)]

use std::marker::PhantomData;

/// Holds this thread in the standard floating-point mode, and restores the host's when dropped.
///
/// Engines set flush-to-zero or unmask exceptions, which would change results or trap. Phases and asset builders
/// take this guard themselves.
pub struct FloatMode {
    host: Option<register::Bits>,
    same_thread: PhantomData<*const ()>,
}

impl FloatMode {
    /// Switches to round-to-nearest, with subnormals kept and exceptions masked.
    #[inline]
    #[must_use]
    pub fn standard() -> Self {
        let current = register::read();
        let standard = register::standard(current);
        if standard != current {
            register::write(standard);
        }
        Self { host: (standard != current).then_some(current), same_thread: PhantomData }
    }
}

impl Drop for FloatMode {
    #[inline]
    fn drop(&mut self) {
        if let Some(host) = self.host {
            register::write(host);
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod register {
    use std::arch::asm;

    pub type Bits = u32;

    #[inline]
    pub fn standard(current: Bits) -> Bits {
        const STATUS_FLAGS: Bits = 0x3f;
        const ALL_EXCEPTIONS_MASKED: Bits = 0x1f80;
        current & STATUS_FLAGS | ALL_EXCEPTIONS_MASKED
    }

    #[inline]
    pub fn read() -> Bits {
        let mut bits = 0;
        // SAFETY: stores MXCSR into a live local.
        unsafe { asm!("stmxcsr [{}]", in(reg) &raw mut bits, options(nostack, preserves_flags)) };
        bits
    }

    #[inline]
    pub fn write(bits: Bits) {
        // SAFETY: loads either the mode that Rust assumes or the one that the caller came in with.
        unsafe { asm!("ldmxcsr [{}]", in(reg) &raw const bits, options(nostack)) };
    }
}

#[cfg(target_arch = "aarch64")]
mod register {
    use std::arch::asm;

    pub type Bits = u64;

    #[inline]
    pub fn standard(_current: Bits) -> Bits {
        0
    }

    #[inline]
    pub fn read() -> Bits {
        let bits;
        // SAFETY: FPCR is readable at every privilege level.
        unsafe { asm!("mrs {}, fpcr", out(reg) bits, options(nostack, preserves_flags)) };
        bits
    }

    #[inline]
    pub fn write(bits: Bits) {
        // SAFETY: loads either the mode that Rust assumes or the one that the caller came in with.
        unsafe { asm!("msr fpcr, {}", in(reg) bits, options(nostack)) };
    }
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
mod register {
    pub type Bits = u32;

    pub fn standard(current: Bits) -> Bits {
        current
    }

    pub fn read() -> Bits {
        0
    }

    pub fn write(_bits: Bits) {}
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use std::hint::black_box;

    use super::*;

    #[test]
    fn flush_to_zero_is_lifted_and_put_back() {
        let subnormal = || black_box(black_box(f32::MIN_POSITIVE) * black_box(0.5)).to_bits();
        let original = register::read();
        register::write(original | 0x8040);
        let inside = {
            let _mode = FloatMode::standard();
            subnormal()
        };
        let outside = subnormal();
        register::write(original);
        assert_eq!((inside, outside), (0x0040_0000, 0));
    }
}
