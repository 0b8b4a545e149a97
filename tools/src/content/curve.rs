//! Easing and splines, shared by shapes and motions.

use std::f32::consts::TAU;
use std::ops::{Add, Mul, Sub};

/// The longest motion that is generated, in seconds.
pub(super) const MAX_SECONDS: f32 = 3600.0;

/// Rises smoothly from 0 at `from` to 1 at `to`, which may be the smaller of the two.
pub(super) fn ease(from: f32, to: f32, x: f32) -> f32 {
    let t = ((x - from) / (to - from)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

/// Rises over `edge` after `from`, holds 1, and falls over `edge` before `to`.
pub(super) fn window(from: f32, to: f32, edge: f32, x: f32) -> f32 {
    ease(from, from + edge, x) * ease(to, to - edge, x)
}

/// The sine of a number of whole turns.
pub(super) fn sine(turns: f32) -> f32 {
    libm::sinf(TAU * turns)
}

/// The cosine of a number of whole turns.
pub(super) fn cosine(turns: f32) -> f32 {
    libm::cosf(TAU * turns)
}

/// A smooth curve through keys in ascending order. It holds the first and last outside their range.
pub(super) fn spline<T>(keys: &[(f32, T)], x: f32) -> T
where
    T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>,
{
    let next = keys.partition_point(|key| key.0 <= x);
    if next == 0 || next == keys.len() {
        return keys[next.saturating_sub(1)].1;
    }
    let slope = |key: usize| {
        let (before, after) = (keys[key.saturating_sub(1)], keys[(key + 1).min(keys.len() - 1)]);
        (after.1 - before.1) * (1.0 / (after.0 - before.0))
    };
    let ((start, from), (end, to)) = (keys[next - 1], keys[next]);
    let t = (x - start) / (end - start);
    let bend = slope(next - 1) * (1.0 - t) - slope(next) * t;
    from + (to - from) * ease(0.0, 1.0, t) + bend * ((end - start) * t * (1.0 - t))
}

/// Evenly spaced times from 0 to `seconds`, about `rate` a second.
pub(super) fn key_times(seconds: f32, rate: f32) -> Vec<f32> {
    let seconds = seconds.min(MAX_SECONDS);
    let intervals = (seconds * rate).round().max(1.0);
    (0..=intervals as usize).map(|key| seconds * (key as f32 / intervals)).collect()
}
