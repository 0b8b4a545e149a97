//! Small helpers on eight lanes.

use glam::Mat3;

use crate::base::simd::*;

/// Unlike `max`, it gives the same bits everywhere for zeros of either sign. A NaN in `a` gives `b`.
#[inline(always)]
pub(crate) fn larger<S: Simd>(a: f32x8<S>, b: impl SimdInto<f32x8<S>, S>) -> f32x8<S> {
    let b = b.simd_into(a.simd);
    // On x86 the instruction is this very choice.
    if cfg!(target_arch = "x86_64") { a.max(b) } else { a.simd_gt(b).select(a, b) }
}

/// The counterpart of [`larger`].
#[inline(always)]
pub(crate) fn smaller<S: Simd>(a: f32x8<S>, b: impl SimdInto<f32x8<S>, S>) -> f32x8<S> {
    let b = b.simd_into(a.simd);
    if cfg!(target_arch = "x86_64") { a.min(b) } else { a.simd_lt(b).select(a, b) }
}

#[inline(always)]
pub(super) fn saturate<S: Simd>(value: f32x8<S>) -> f32x8<S> {
    smaller(larger(value, 0.0), 1.0)
}

#[inline(always)]
pub(super) fn choose<S: Simd>(mask: fearless_simd::mask32x8<S>, yes: Vec3x8<S>, no: Vec3x8<S>) -> Vec3x8<S> {
    Vec3x8 { x: mask.select(yes.x, no.x), y: mask.select(yes.y, no.y), z: mask.select(yes.z, no.z) }
}

#[inline(always)]
pub(crate) fn multiply<S: Simd>(matrix: &Mat3, vector: Vec3x8<S>) -> Vec3x8<S> {
    let simd = vector.x.simd;
    Vec3x8::splat(simd, matrix.x_axis) * vector.x
        + Vec3x8::splat(simd, matrix.y_axis) * vector.y
        + Vec3x8::splat(simd, matrix.z_axis) * vector.z
}
