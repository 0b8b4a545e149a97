//! Eight floats in memory, and eight vectors or quaternions in registers.

use std::ops::{Add, Mul, Sub};

use bytemuck::{Pod, Zeroable};

use super::{Bytes, Select, Simd, SimdBase, SimdFloat, SimdFrom, f32x8, u8x32, u32x8};
use crate::base::error::Result;
use crate::base::persist::{Persist, Reader, Writer};

/// Floats in a vector.
pub(crate) const LANES: usize = 8;

/// One vector's worth of floats, aligned for loading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Lanes(pub [f32; LANES]);

impl Lanes {
    pub const ZERO: Self = Self([0.0; LANES]);
    pub const ONE: Self = Self([1.0; LANES]);

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f32x8<S> {
        f32x8::simd_from(simd, self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, value: f32x8<S>) {
        self.0 = value.into();
    }
}

impl Persist for Lanes {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.0);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        reader.get().map(Self)
    }
}

/// Transposes the low halves of four vectors as one 4×4 matrix, and the high halves as another.
#[inline(always)]
pub(crate) fn transpose_halves<S: Simd>(simd: S, rows: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        use std::arch::x86_64::{__m256, _mm256_shuffle_ps, _mm256_unpackhi_ps, _mm256_unpacklo_ps};
        fearless_simd::kernel!(
            #[inline(always)]
            fn within_lanes(_avx2: Avx2, rows: [__m256; 4]) -> [__m256; 4] {
                let (ab_low, ab_high) = (_mm256_unpacklo_ps(rows[0], rows[1]), _mm256_unpackhi_ps(rows[0], rows[1]));
                let (cd_low, cd_high) = (_mm256_unpacklo_ps(rows[2], rows[3]), _mm256_unpackhi_ps(rows[2], rows[3]));
                [
                    _mm256_shuffle_ps::<0x44>(ab_low, cd_low),
                    _mm256_shuffle_ps::<0xee>(ab_low, cd_low),
                    _mm256_shuffle_ps::<0x44>(ab_high, cd_high),
                    _mm256_shuffle_ps::<0xee>(ab_high, cd_high),
                ]
            }
        );
        let floats: [[f32; LANES]; 4] = [rows[0].into(), rows[1].into(), rows[2].into(), rows[3].into()];
        let [a, b, c, d]: [[f32; LANES]; 4] = bytemuck::cast(within_lanes(avx2, bytemuck::cast(floats)));
        return [Lanes(a).load(simd), Lanes(b).load(simd), Lanes(c).load(simd), Lanes(d).load(simd)];
    }
    use super::{SimdCombine, SimdSplit, f32x4};
    #[inline(always)]
    fn transpose<S: Simd>([a, b, c, d]: [f32x4<S>; 4]) -> [f32x4<S>; 4] {
        let (ac_low, ac_high, bd_low, bd_high) = (a.zip_low(c), a.zip_high(c), b.zip_low(d), b.zip_high(d));
        [ac_low.zip_low(bd_low), ac_low.zip_high(bd_low), ac_high.zip_low(bd_high), ac_high.zip_high(bd_high)]
    }
    let _ = simd;
    let (a, b, c, d) = (rows[0].split(), rows[1].split(), rows[2].split(), rows[3].split());
    let (low, high) = (transpose([a.0, b.0, c.0, d.0]), transpose([a.1, b.1, c.1, d.1]));
    [low[0].combine(high[0]), low[1].combine(high[1]), low[2].combine(high[2]), low[3].combine(high[3])]
}

/// A shuffle that fills each half of a vector with one of that half's elements.
#[derive(Clone, Copy)]
pub(crate) struct Spread<S: Simd>(u8x32<S>);

impl<S: Simd> Spread<S> {
    /// Make it outside the loop.
    #[inline(always)]
    pub fn new(simd: S, low: u32, high: u32) -> Self {
        let (low, high) = (0x0302_0100 + 0x0404_0404 * low, 0x0302_0100 + 0x0404_0404 * high);
        let indices = [low, low, low, low, high, high, high, high];
        // Given constants, the compiler trades one shuffle within the halves for two, one of them across.
        #[cfg(target_arch = "x86_64")]
        let indices = if simd.level().as_avx2().is_some() { std::hint::black_box(indices) } else { indices };
        Self(u32x8::simd_from(simd, indices).bitcast())
    }

    #[inline(always)]
    pub fn of(self, value: f32x8<S>) -> f32x8<S> {
        value.swizzle_dyn_within_blocks(self.0)
    }
}

/// Eight 3D vectors.
#[derive(Clone, Copy)]
pub(crate) struct Vec3x8<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
}

impl<S: Simd> Vec3x8<S> {
    #[inline(always)]
    pub fn splat(simd: S, vector: glam::Vec3) -> Self {
        Self { x: f32x8::splat(simd, vector.x), y: f32x8::splat(simd, vector.y), z: f32x8::splat(simd, vector.z) }
    }

    #[inline(always)]
    pub fn load(simd: S, rows: &[Lanes; 3]) -> Self {
        Self { x: rows[0].load(simd), y: rows[1].load(simd), z: rows[2].load(simd) }
    }

    #[inline(always)]
    pub fn store(self, rows: &mut [Lanes; 3]) {
        rows[0].store(self.x);
        rows[1].store(self.y);
        rows[2].store(self.z);
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.x * other.x + self.y * other.y + self.z * other.z
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self {
            x: self.y * other.z - self.z * other.y,
            y: self.z * other.x - self.x * other.z,
            z: self.x * other.y - self.y * other.x,
        }
    }

    #[inline(always)]
    pub fn lerp(self, other: Self, weight: f32x8<S>) -> Self {
        self + (other - self) * weight
    }
}

impl<S: Simd> Add for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y, z: self.z + other.z }
    }
}

impl<S: Simd> Sub for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y, z: self.z - other.z }
    }
}

impl<S: Simd> Mul<f32x8<S>> for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        Self { x: self.x * factor, y: self.y * factor, z: self.z * factor }
    }
}

/// Eight quaternions.
#[derive(Clone, Copy)]
pub(crate) struct Quatx8<S: Simd> {
    pub xyz: Vec3x8<S>,
    pub w: f32x8<S>,
}

impl<S: Simd> Quatx8<S> {
    #[inline(always)]
    pub fn identity(simd: S) -> Self {
        Self::load(simd, &[Lanes::ZERO, Lanes::ZERO, Lanes::ZERO, Lanes::ONE])
    }

    #[inline(always)]
    pub fn load(simd: S, rows: &[Lanes; 4]) -> Self {
        let xyz = Vec3x8 { x: rows[0].load(simd), y: rows[1].load(simd), z: rows[2].load(simd) };
        Self { xyz, w: rows[3].load(simd) }
    }

    #[inline(always)]
    pub fn store(self, rows: &mut [Lanes; 4]) {
        rows[0].store(self.xyz.x);
        rows[1].store(self.xyz.y);
        rows[2].store(self.xyz.z);
        rows[3].store(self.w);
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        (self.xyz.x * other.xyz.x + self.xyz.y * other.xyz.y) + (self.xyz.z * other.xyz.z + self.w * other.w)
    }

    #[inline(always)]
    pub fn conjugate(self) -> Self {
        Self { xyz: Vec3x8 { x: -self.xyz.x, y: -self.xyz.y, z: -self.xyz.z }, w: self.w }
    }

    #[inline(always)]
    pub fn rotate(self, vector: Vec3x8<S>) -> Vec3x8<S> {
        let turn = self.xyz.cross(vector + vector);
        vector + turn * self.w + self.xyz.cross(turn)
    }

    /// Zero, which a package's keys can decode to, becomes the identity.
    #[inline(always)]
    pub fn normalize(self) -> Self {
        let (one, squared) = (f32x8::splat(self.w.simd, 1.0), self.dot(self));
        let is_zero = squared.simd_lt(1e-30);
        let factor = one / is_zero.select(one, squared).sqrt();
        Self { xyz: self.xyz * factor, w: is_zero.select(one, self.w) * factor }
    }

    /// Blends the short way round, and leaves normalising to the caller.
    #[inline(always)]
    pub fn lerp(self, other: Self, weight: f32x8<S>) -> Self {
        let keep = f32x8::splat(weight.simd, 1.0) - weight;
        let take = self.dot(other).simd_lt(0.0).select(-weight, weight);
        Self { xyz: self.xyz * keep + other.xyz * take, w: self.w * keep + other.w * take }
    }
}

impl<S: Simd> Mul for Quatx8<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        Self {
            xyz: other.xyz * self.w + self.xyz * other.w + self.xyz.cross(other.xyz),
            w: self.w * other.w - self.xyz.dot(other.xyz),
        }
    }
}
