//! A rotation as three numbers: `before · swing · twist · after`.
//!
//! The twist is about X and the swing about an axis in the YZ plane. Each is stored as the tangent of a quarter of its
//! angle, which turns back into a quaternion without a root or a sine.

use glam::{Quat, Vec3};

use super::pyramid::{Bundle, Cursor};
use crate::base::simd::{Lanes, Quatx8, Select, Simd, SimdBase, Vec3x8, f32x8};

/// The two fixed rotations around a joint's swing and twist. They need not have unit length.
#[derive(Clone, Copy, Debug)]
pub(super) struct Frame {
    pub before: Quat,
    pub after: Quat,
}

/// The unit of a frame that is stored in bytes.
pub(super) const FRAME_UNIT: f32 = 1.0 / 128.0;

impl Frame {
    /// The frame in which `middle` has no swing or twist, and the twist is about the joint's own `axis`.
    pub fn new(middle: Quat, axis: Vec3) -> Self {
        // The opposite axis serves as well, and keeps clear of the half turn, where the arc is inexact.
        let axis = if axis.x < 0.0 { -axis } else { axis };
        let turn = Quat::from_xyzw(0.0, -axis.z, axis.y, 1.0 + axis.x).normalize();
        Self { before: middle * turn, after: turn.conjugate() }
    }

    /// A frame nearby that fits in bytes. With all three numbers stored, any frame is exact.
    pub fn rounded(self) -> Self {
        let round = |it: Quat| {
            Quat::from_array(it.to_array().map(|part| f32::from(libm::roundf(part * 127.0) as i8) * FRAME_UNIT))
        };
        Self { before: round(self.before), after: round(self.after) }
    }

    /// The axis of the twist, in the joint's own frame.
    pub fn axis(self) -> Vec3 {
        self.after.normalize().conjugate() * Vec3::X
    }

    pub fn angles(self, rotation: Quat) -> Vec3 {
        let turn = (self.before.conjugate() * rotation * self.after.conjugate()).normalize();
        let turn = if turn.w < 0.0 { -turn } else { turn };
        let twist = Quat::from_vec4(glam::Vec4::new(turn.x, 0.0, 0.0, turn.w).normalize_or(glam::Vec4::W));
        let swing = turn * twist.conjugate();
        Vec3::new(twist.x / (1.0 + twist.w), swing.y / (1.0 + swing.w), swing.z / (1.0 + swing.w))
    }

    pub fn rotation(self, Vec3 { x, y, z }: Vec3) -> Quat {
        let swing = Quat::from_xyzw(0.0, 2.0 * y, 2.0 * z, 1.0 - y * y - z * z);
        (self.before * swing * Quat::from_xyzw(2.0 * x, 0.0, 0.0, 1.0 - x * x) * self.after).normalize()
    }
}

/// The animated rotations among eight joints of a pose.
#[derive(Clone, Debug)]
pub(super) struct RotationBlock {
    /// Which block of the pose.
    pub index: u32,
    /// The twist, which is live in every animated lane, and the two swings.
    pub angles: [Bundle; 3],
    before: [Lanes; 4],
    after: [Lanes; 4],
}

impl RotationBlock {
    pub fn new(index: u32) -> Self {
        let identity = [Lanes::ZERO, Lanes::ZERO, Lanes::ZERO, Lanes::ONE];
        Self { index, angles: Default::default(), before: identity, after: identity }
    }

    pub fn frame(&self, lane: usize) -> Frame {
        let [before, after] = [self.before, self.after].map(|rows| Quat::from_array(rows.map(|row| row.0[lane])));
        Frame { before, after }
    }

    pub fn set_frame(&mut self, lane: usize, frame: Frame) {
        for (rows, rotation) in [(&mut self.before, frame.before), (&mut self.after, frame.after)] {
            rows.iter_mut().zip(rotation.to_array()).for_each(|(row, part)| row.0[lane] = part);
        }
    }

    /// Overwrites the animated lanes of `out`.
    #[inline(always)]
    pub fn sample<S: Simd>(&self, simd: S, cursor: &mut Cursor, share: f32, out: &mut [Lanes; 4]) {
        let [x, y, z] = cursor.next(simd, &self.angles);
        let turn = arc(swing_twist(x.0, y.0, z.0), swing_twist(x.1, y.1, z.1), share);
        let turn = (Quatx8::load(simd, &self.before) * turn * Quatx8::load(simd, &self.after)).normalize();
        let animated = self.angles[0].step.load(simd).simd_gt(0.0);
        let kept = Quatx8::load(simd, out);
        let (x, y) = (animated.select(turn.xyz.x, kept.xyz.x), animated.select(turn.xyz.y, kept.xyz.y));
        let (z, w) = (animated.select(turn.xyz.z, kept.xyz.z), animated.select(turn.w, kept.w));
        Quatx8 { xyz: Vec3x8 { x, y, z }, w }.store(out);
    }
}

#[inline(always)]
fn swing_twist<S: Simd>(x: f32x8<S>, y: f32x8<S>, z: f32x8<S>) -> Quatx8<S> {
    let one = f32x8::splat(x.simd, 1.0);
    let (twist, swing) = (x * x, y * y + z * z);
    let unit = one / ((one + twist) * (one + swing));
    let (sin, cos) = ((x + x) * unit, (one - twist) * unit);
    let (y, z, w) = (y + y, z + z, one - swing);
    Quatx8 { xyz: Vec3x8 { x: w * sin, y: y * cos + z * sin, z: z * cos - y * sin }, w: w * cos }
}

/// Turns at a steady rate, the short way round. The weights are the series of sin(tθ)/sin(θ) in cos(θ) - 1.
#[inline(always)]
fn arc<S: Simd>(from: Quatx8<S>, to: Quatx8<S>, share: f32) -> Quatx8<S> {
    const TERMS: [f32; 6] = [6.0, 5.0, 4.0, 3.0, 2.0, 1.0];
    let (cos, rest) = (from.dot(to), 1.0 - share);
    let gap = cos.abs() - 1.0;
    let (mut keep, mut take) = (f32x8::splat(cos.simd, 1.0), f32x8::splat(cos.simd, 1.0));
    for &term in &TERMS {
        let factor = 1.0 / (term * (2.0 * term + 1.0));
        keep = keep * (gap * ((rest * rest - term * term) * factor)) + 1.0;
        take = take * (gap * ((share * share - term * term) * factor)) + 1.0;
    }
    let (keep, take) = (keep * rest, cos.simd_lt(0.0).select(-take, take) * share);
    Quatx8 { xyz: from.xyz * keep + to.xyz * take, w: from.w * keep + to.w * take }
}
