//! From local transforms to matrices in base space.

use bytemuck::{Pod, Zeroable};
use glam::Mat4;

use super::Pose;
use crate::base::simd::{
    Bytes, LANES, Lanes, Quatx8, Simd, SimdBase, SimdFrom, SimdSplit, Spread, Vec3x8, f32x4, f32x8, transpose_halves,
    u32x8,
};
use crate::rig::skeleton::Link;

/// A column-major 4×4 matrix, two columns to a vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Matrix(pub [Lanes; 2]);

/// The three upper rows of an affine matrix.
pub(crate) type AffineRows = [[f32; 4]; 3];

impl Matrix {
    pub const IDENTITY: Self =
        Self([Lanes([1.0, 0.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0]), Lanes([0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0])]);

    #[inline]
    pub fn as_mat4s(matrices: &[Self]) -> &[Mat4] {
        bytemuck::cast_slice(matrices)
    }

    #[inline(always)]
    fn quarters(&self) -> &[[f32; 4]; 4] {
        bytemuck::cast_ref(self)
    }
}

#[inline(always)]
fn in_both_halves<S: Simd>(simd: S, values: &[f32; 4]) -> f32x8<S> {
    f32x8::block_splat(f32x4::simd_from(simd, *values))
}

/// Multiplies matrices, with its shuffles kept in registers.
#[derive(Clone, Copy)]
pub(crate) struct Composer<S: Simd> {
    simd: S,
    left: Spread<S>,
    right: Spread<S>,
}

impl<S: Simd> Composer<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self { simd, left: Spread::new(simd, 0, 1), right: Spread::new(simd, 2, 3) }
    }

    /// The product `parent × child`.
    #[inline(always)]
    pub fn product(self, parent: &Matrix, child: &AffineRows) -> Matrix {
        let (Self { simd, left, right }, columns) = (self, parent.quarters());
        let (x, a) = (in_both_halves(simd, &columns[0]), in_both_halves(simd, &child[0]));
        let (y, b) = (in_both_halves(simd, &columns[1]), in_both_halves(simd, &child[1]));
        let (z, c) = (in_both_halves(simd, &columns[2]), in_both_halves(simd, &child[2]));
        let high_half = u32x8::simd_from(simd, [0, 0, 0, 0, !0, !0, !0, !0]);
        let origin: f32x8<S> = (parent.0[1].load(simd).bitcast::<u32x8<S>>() & high_half).bitcast();
        let first = x * left.of(a) + y * left.of(b) + z * left.of(c);
        let second = (x * right.of(a) + y * right.of(b)) + (z * right.of(c) + origin);
        Matrix([Lanes(first.into()), Lanes(second.into())])
    }

    #[inline(always)]
    fn under_parent(self, link: &Link, matrices: &[Matrix]) -> Matrix {
        let [rows @ .., _] = matrices[link.joint as usize].quarters();
        self.product(matrices.get(link.parent as usize).unwrap_or(&Matrix::IDENTITY), rows)
    }
}

/// Joints that take their matrices from another object's.
#[derive(Clone, Copy)]
pub(crate) struct Followed<'a> {
    /// For each joint, the leader's joint.
    pub joints: &'a [Option<u16>],
    pub matrices: &'a [Matrix],
}

/// Fills `out`, which has a matrix for every lane of the pose, with base-space matrices.
#[inline(always)]
pub(crate) fn model_matrices<S: Simd>(
    simd: S,
    pose: &Pose,
    links: &[Link],
    followed: Option<Followed>,
    out: &mut [Matrix],
) {
    write_local_rows(simd, pose, out);
    let composer = Composer::new(simd);
    match followed {
        None => {
            for link in links {
                out[link.joint as usize] = composer.under_parent(link, out);
            }
        }
        Some(leader) => {
            for link in links {
                out[link.joint as usize] = match leader.joints[link.joint as usize] {
                    Some(theirs) => leader.matrices[theirs as usize],
                    None => composer.under_parent(link, out),
                };
            }
        }
    }
}

/// Parks each joint's local [`AffineRows`] in its own output slot, which spares a scratch buffer.
#[inline(always)]
fn write_local_rows<S: Simd>(simd: S, pose: &Pose, out: &mut [Matrix]) {
    let blocks = pose.blocks();
    for (block, out) in out.as_chunks_mut::<LANES>().0.iter_mut().enumerate() {
        let Quatx8 { xyz: Vec3x8 { x, y, z }, w } = Quatx8::load(simd, &blocks.rotations[block]);
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (xx, yy, zz, xy, xz, yz) = (x * x2, y * y2, z * z2, x * y2, x * z2, y * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        let one = Lanes::ONE.load(simd);
        let mut x_axis = Vec3x8 { x: one - (yy + zz), y: xy + wz, z: xz - wy };
        let mut y_axis = Vec3x8 { x: xy - wz, y: one - (xx + zz), z: yz + wx };
        let mut z_axis = Vec3x8 { x: xz + wy, y: yz - wx, z: one - (xx + yy) };
        if pose.is_scaled() {
            let scale = Vec3x8::load(simd, &blocks.scales[block]);
            (x_axis, y_axis, z_axis) = (x_axis * scale.x, y_axis * scale.y, z_axis * scale.z);
        }
        let origin = Vec3x8::load(simd, &blocks.translations[block]);
        let out: &mut [[[f32; 4]; 4]; LANES] = bytemuck::cast_mut(out);
        scatter_row(simd, [x_axis.x, y_axis.x, z_axis.x, origin.x], 0, out);
        scatter_row(simd, [x_axis.y, y_axis.y, z_axis.y, origin.y], 1, out);
        scatter_row(simd, [x_axis.z, y_axis.z, z_axis.z, origin.z], 2, out);
    }
}

#[inline(always)]
fn scatter_row<S: Simd>(simd: S, elements: [f32x8<S>; 4], row: usize, out: &mut [[[f32; 4]; 4]; LANES]) {
    let pairs = transpose_halves(simd, elements);
    for joint in 0..4 {
        let (low, high) = pairs[joint].split();
        out[joint][row] = low.into();
        out[joint + 4][row] = high.into();
    }
}
