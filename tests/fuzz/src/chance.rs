//! Random choices, and the numbers that code is least likely to expect.

use sinew::Random;

const REALS: [f64; 22] = [
    0.0, 1e-45, 1e-38, 1e-30, 1e-20, 1e-12, 1e-7, 1e-4, 0.01, 0.5, 1.0, 2.0, 90.0, 180.0, 1e3, 3600.0, 1e5, 1e6, 1e9,
    1e19, 3e38, 1e300,
];
const INTEGERS: [u64; 14] =
    [0, 1, 2, 7, 8, 9, 64, 255, 256, 65_535, 65_536, i32::MAX as u64, u32::MAX as u64, u64::MAX];

pub trait Chance {
    fn one_in(&mut self, count: usize) -> bool;
    fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T>;
    /// Finite, though it may not be as an `f32`.
    fn extreme_real(&mut self) -> f64;
    /// As `extreme_real`, or not finite at all.
    fn any_real(&mut self) -> f64;
    fn extreme_integer(&mut self) -> u64;
}

impl Chance for Random {
    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    fn extreme_real(&mut self) -> f64 {
        REALS[self.below(REALS.len())] * if self.one_in(4) { -1.0 } else { 1.0 }
    }

    fn any_real(&mut self) -> f64 {
        [f64::NAN, f64::INFINITY, f64::NEG_INFINITY].get(self.below(24)).copied().unwrap_or_else(|| self.extreme_real())
    }

    fn extreme_integer(&mut self) -> u64 {
        INTEGERS[self.below(INTEGERS.len())]
    }
}
