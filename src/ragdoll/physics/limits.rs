//! Joint limits that rapier treats alike on every platform.
//!
//! It takes the sine and cosine of half a range's middle from the system's library, even with `enhanced-determinism`,
//! and libraries differ in how they round a result that lies near the midpoint of two floats.

use std::f32::consts::TAU;

/// Radians. A try widens by this times its number squared: mostly under 10⁻⁵, and at most 0.004.
const WIDENING: f32 = 2.5e-7;
const TRIES: u16 = 128;

/// Moves the farther limit out by a hair, to where no library would round differently.
pub(super) fn portable(min: f32, max: f32) -> (f32, f32) {
    // Rapier takes a whole turn for no limit.
    let tries = if max - min < TAU { TRIES } else { 0 };
    let widened = |attempt: u16| {
        let by = WIDENING * f32::from(attempt * attempt);
        if max > -min { (min, max + by) } else { (min - by, max) }
    };
    let is_portable = |&(min, max): &(f32, f32)| {
        let (sin, cos) = libm::sincos(f64::from((min + max) * 0.25));
        rounds_alike(sin) && rounds_alike(cos)
    };
    (0..tries).map(widened).find(is_portable).unwrap_or((min, max))
}

/// Whether every library that errs by less than 3/4 of the last place gives the same float for this exact value.
fn rounds_alike(exact: f64) -> bool {
    let nearest = exact.abs() as f32;
    (exact.abs() - f64::from(nearest)).abs() <= 0.25 * f64::from(nearest - nearest.next_down())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn the_system_agrees_with_exact_rounding_on_limits_that_have_barely_moved() {
        let mut random = Random::new(1);
        for case in 0..20_000 {
            let min = random.between(-2.5, 0.1);
            // A range that is almost centred is the hardest, since its cosine barely changes.
            let max = if case % 2 == 0 { random.between(0.1, 2.5) } else { min.abs() + random.between(0.0, 0.01) };
            let (low, high) = portable(min, max);
            assert!(low <= min && high >= max && (low == min || high == max) && (min - low) + (high - max) < 0.005);
            let angle = (low + high) * 0.5 * 0.5;
            let (sin, cos) = libm::sincos(angle.into());
            assert_eq!(angle.sin_cos(), (sin as f32, cos as f32), "{min} to {max}");
        }
    }
}
