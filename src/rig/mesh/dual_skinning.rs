//! Dual-quaternion skinning, in place.
//!
//! Let joint i have the matrix M and the rotation q. A vertex v goes to (Σ w·(M v)·q) / (Σ w·q), in quaternion
//! arithmetic. For rigid joints that is exactly the classic blend. Scaled and sheared joints need no separate pass,
//! and the result does not depend on where the mesh's origin is. (M v)·q is linear in v, so it is blended as a matrix.

use glam::{Mat4, Vec3, Vec4};

use super::dual_quaternion::product;
use super::source::Skin;
use super::{VertexBuffers, linear_skinning};
use crate::base::simd::{
    LANES, Lanes, Level, Quatx8, Simd, SimdBase, SimdCombine, SimdFrom, SimdSplit, Vec3x8, dispatch, f32x4, f32x8,
    transpose_halves,
};
use crate::base::transform::Transform;
use crate::rig::pose::Matrix;

/// Joints that are held at once. Those of a larger skin share places, so that skinning never allocates.
const PLACES: usize = 256;
/// Vertices that are skinned both ways at once, for a blended skin.
const BATCH: usize = 64;

/// The palette in the form that is blended, converted when first needed.
struct Joints<'a> {
    palette: &'a [Matrix],
    held: [u16; PLACES],
    /// Each column of the matrix, times the rotation.
    products: [Matrix; PLACES],
    rotations: [[f32; 4]; PLACES],
}

impl Joints<'_> {
    #[inline(always)]
    fn place_of(&mut self, joint: u16) -> usize {
        let place = usize::from(joint) % PLACES;
        if self.held[place] != joint {
            self.convert(joint, place);
        }
        place
    }

    #[cold]
    #[inline(never)]
    fn convert(&mut self, joint: u16, place: usize) {
        let matrix: &Mat4 = &Matrix::as_mat4s(self.palette)[usize::from(joint)];
        let rotation = Transform::from_matrix(matrix).rotation;
        let columns = [0, 1, 2, 3].map(|column| product(matrix.col(column).truncate(), rotation).to_array());
        (self.held[place], self.rotations[place]) = (joint, rotation.to_array());
        self.products[place] = bytemuck::cast(columns);
    }
}

/// Skins with dual quaternions. `shares`, if there are any, mix that for each vertex with the linear result.
pub(super) fn skin(level: Level, skin: &Skin, shares: Option<&[f32]>, palette: &[Matrix], out: &mut VertexBuffers) {
    let mut joints = Joints {
        palette,
        held: [u16::MAX; PLACES],
        products: [Matrix::default(); PLACES],
        rotations: [[0.0; 4]; PLACES],
    };
    let Some(shares) = shares else { return skin_purely(level, skin, &mut joints, out) };
    let (mut positions, mut normals, mut tangents) = ([Vec3::ZERO; BATCH], [Vec3::ZERO; BATCH], [Vec4::ZERO; BATCH]);
    for start in (0..out.positions.len()).step_by(BATCH) {
        let first_vertex = out.first_vertex + start;
        let mut linear = VertexBuffers {
            first_vertex,
            positions: part(out.positions, start, BATCH),
            normals: part(out.normals, start, BATCH),
            tangents: part(out.tangents, start, BATCH),
            skip_normalizing: true,
        };
        let mut dual = VertexBuffers {
            positions: copy(linear.positions, &mut positions),
            normals: copy(linear.normals, &mut normals),
            tangents: copy(linear.tangents, &mut tangents),
            ..linear
        };
        skin_purely(level, skin, &mut joints, &mut dual);
        linear_skinning::skin(level, skin, palette, &mut linear);
        mix(linear.positions, dual.positions, &shares[first_vertex..]);
        mix(linear.normals, dual.normals, &shares[first_vertex..]);
        mix(linear.tangents, dual.tangents, &shares[first_vertex..]);
    }
}

/// Up to `count` values from `start`. An array that is not wanted is empty, and so is every part of it.
#[inline(always)]
fn part<T>(all: &mut [T], start: usize, count: usize) -> &mut [T] {
    let length = all.len();
    &mut all[start.min(length)..(start + count).min(length)]
}

fn copy<'a, T: Copy>(values: &[T], room: &'a mut [T]) -> &'a mut [T] {
    let room = &mut room[..values.len()];
    room.copy_from_slice(values);
    room
}

fn mix<T>(linear: &mut [T], dual: &[T], shares: &[f32])
where
    T: Copy + std::ops::AddAssign + std::ops::Sub<Output = T> + std::ops::Mul<f32, Output = T>,
{
    for ((linear, &dual), &share) in linear.iter_mut().zip(dual).zip(shares) {
        *linear += (dual - *linear) * share;
    }
}

fn skin_purely(level: Level, skin: &Skin, joints: &mut Joints, out: &mut VertexBuffers) {
    // A constant count unrolls the blend.
    dispatch!(level, simd => match skin.influences {
        4 => skin_with(simd, 4, skin, joints, out),
        count => skin_with(simd, count as usize, skin, joints, out),
    });
}

/// Eight quaternions, one after the other.
type Eight = [Lanes; 4];

/// Blends one vertex at a time, and then divides eight at once.
#[inline(always)]
fn skin_with<S: Simd>(simd: S, influences: usize, skin: &Skin, joints: &mut Joints, out: &mut VertexBuffers) {
    let slots = out.range().start * influences..out.range().end * influences;
    let groups =
        skin.indices[slots.clone()].chunks(LANES * influences).zip(skin.weights[slots].chunks(LANES * influences));
    let (mut rotations, mut moved) = ([Lanes::ONE; 4], [[Lanes::ZERO; 4]; 3]);
    for (group, (indices, weights)) in groups.enumerate() {
        let positions = part(out.positions, group * LANES, LANES);
        let normals = part(out.normals, group * LANES, LANES);
        let tangents = part(out.tangents, group * LANES, LANES);
        for (lane, (indices, weights)) in
            indices.chunks_exact(influences).zip(weights.chunks_exact(influences)).enumerate()
        {
            let (columns, rotation) = blend(simd, joints, indices, weights);
            set(&mut rotations, lane, rotation);
            set(&mut moved[0], lane, multiply(simd, columns, positions[lane], 1.0));
            if let Some(&normal) = normals.get(lane) {
                set(&mut moved[1], lane, multiply(simd, columns, normal, 0.0));
            }
            if let Some(tangent) = tangents.get(lane) {
                set(&mut moved[2], lane, multiply(simd, columns, tangent.truncate(), 0.0));
            }
        }
        let rotation = load(simd, &rotations);
        let factor = f32x8::splat(simd, 1.0) / rotation.dot(rotation);
        let inverse = Quatx8 { xyz: rotation.xyz * factor, w: rotation.w * factor }.conjugate();
        for (vectors, moved) in [(positions, &moved[0]), (normals, &moved[1])] {
            if !vectors.is_empty() {
                for (vector, [x, y, z, _]) in vectors.iter_mut().zip(vector_parts(simd, moved, inverse)) {
                    *vector = Vec3::new(x, y, z);
                }
            }
        }
        if !tangents.is_empty() {
            for (tangent, [x, y, z, _]) in tangents.iter_mut().zip(vector_parts(simd, &moved[2], inverse)) {
                *tangent = Vec4::new(x, y, z, tangent.w);
            }
        }
    }
}

/// The weighted sums of a vertex's matrices and rotations, each on the side of its heaviest joint's rotation.
#[inline(always)]
fn blend<S: Simd>(simd: S, joints: &mut Joints, indices: &[u16], weights: &[f32]) -> ([f32x8<S>; 2], f32x4<S>) {
    let place = joints.place_of(indices[0]);
    let (Matrix([left, right]), first) = (&joints.products[place], joints.rotations[place]);
    let mut columns = [left.load(simd) * weights[0], right.load(simd) * weights[0]];
    let mut sum = f32x4::simd_from(simd, first) * weights[0];
    for slot in 1..indices.len() {
        let place = joints.place_of(indices[slot]);
        let (Matrix([left, right]), rotation) =
            (&joints.products[place], f32x4::simd_from(simd, joints.rotations[place]));
        let [x, y, z, w]: [f32; 4] = (rotation * f32x4::simd_from(simd, first)).into();
        let weight = weights[slot].copysign((x + z) + (y + w));
        columns = [columns[0] + left.load(simd) * weight, columns[1] + right.load(simd) * weight];
        sum += rotation * weight;
    }
    (columns, sum)
}

#[inline(always)]
fn multiply<S: Simd>(simd: S, columns: [f32x8<S>; 2], vector: Vec3, w: f32) -> f32x4<S> {
    let xy = f32x4::splat(simd, vector.x).combine(f32x4::splat(simd, vector.y));
    let zw = f32x4::splat(simd, vector.z).combine(f32x4::splat(simd, w));
    let (low, high) = (columns[0] * xy + columns[1] * zw).split();
    low + high
}

#[inline(always)]
fn set<S: Simd>(eight: &mut Eight, lane: usize, value: f32x4<S>) {
    bytemuck::cast_mut::<_, [[f32; 4]; LANES]>(eight)[lane] = value.into();
}

/// The lanes come out shuffled, which transposing back undoes.
#[inline(always)]
fn load<S: Simd>(simd: S, [a, b, c, d]: &Eight) -> Quatx8<S> {
    let [x, y, z, w] = transpose_halves(simd, [a.load(simd), b.load(simd), c.load(simd), d.load(simd)]);
    Quatx8 { xyz: Vec3x8 { x, y, z }, w }
}

/// The vector part of each product, followed by a number of no meaning.
#[inline(always)]
fn vector_parts<S: Simd>(simd: S, left: &Eight, right: Quatx8<S>) -> [[f32; 4]; LANES] {
    let Vec3x8 { x, y, z } = (load(simd, left) * right).xyz;
    let [a, b, c, d] = transpose_halves(simd, [x, y, z, z]);
    bytemuck::cast::<[[f32; LANES]; 4], _>([a.into(), b.into(), c.into(), d.into()])
}
