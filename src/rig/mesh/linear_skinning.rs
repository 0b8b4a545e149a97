//! Linear blend skinning. A matrix is two vectors, so each weight costs two multiplies.

use glam::Vec3;

use super::VertexBuffers;
use super::source::{MeshSource, Skin};
use crate::base::simd::{Level, Simd, SimdBase, SimdCombine, SimdSplit, dispatch, f32x4, f32x8};
use crate::rig::pose::Matrix;

/// The first two and the last two columns of a matrix.
type Columns<S> = [f32x8<S>; 2];

pub(super) fn transform(level: Level, matrix: &Matrix, out: &mut VertexBuffers) {
    dispatch!(level, simd => {
        for vertex in 0..out.positions.len() {
            move_vertex(simd, [matrix.0[0].load(simd), matrix.0[1].load(simd)], vertex, out.positions, out.normals, out.tangents);
        }
    });
}

pub(super) fn skin(level: Level, skin: &Skin, palette: &[Matrix], out: &mut VertexBuffers) {
    // A constant count unrolls the blend.
    dispatch!(level, simd => match skin.influences {
        1 => skin_with(simd, 1, skin, palette, out),
        2 => skin_with(simd, 2, skin, palette, out),
        3 => skin_with(simd, 3, skin, palette, out),
        4 => skin_with(simd, 4, skin, palette, out),
        count => skin_with(simd, count as usize, skin, palette, out),
    });
}

#[inline(always)]
fn skin_with<S: Simd>(simd: S, influences: usize, skin: &Skin, palette: &[Matrix], out: &mut VertexBuffers) {
    let slots = out.range().start * influences..out.range().end * influences;
    let vertices =
        skin.indices[slots.clone()].chunks_exact(influences).zip(skin.weights[slots].chunks_exact(influences));
    let (positions, normals, tangents) = (&mut *out.positions, &mut *out.normals, &mut *out.tangents);
    for (vertex, (indices, weights)) in vertices.enumerate() {
        move_vertex(simd, blend(simd, indices, weights, palette), vertex, positions, normals, tangents);
    }
}

/// Skins positions and normals of four weights straight from their mesh, which spares copying them first.
pub(super) fn skin_from(level: Level, source: &MeshSource, skin: &Skin, palette: &[Matrix], out: &mut VertexBuffers) {
    let range = out.range();
    let (indices, weights) = (skin.indices.as_chunks::<4>().0, skin.weights.as_chunks::<4>().0);
    let blends = indices[range.clone()].iter().zip(&weights[range.clone()]);
    let from = source.positions[range.clone()].iter().zip(&source.normals[range]);
    let to = out.positions.iter_mut().zip(out.normals.iter_mut());
    dispatch!(level, simd => {
        for (((indices, weights), from), to) in blends.zip(from).zip(to) {
            let columns = blend(simd, indices, weights, palette);
            (*to.0, *to.1) = (multiply(simd, columns, *from.0, 1.0), multiply(simd, columns, *from.1, 0.0));
        }
    });
}

#[inline(always)]
fn blend<S: Simd>(simd: S, indices: &[u16], weights: &[f32], palette: &[Matrix]) -> Columns<S> {
    let Matrix([left, right]) = &palette[indices[0] as usize];
    let mut columns = [left.load(simd) * weights[0], right.load(simd) * weights[0]];
    for slot in 1..indices.len() {
        let Matrix([left, right]) = &palette[indices[slot] as usize];
        columns = [columns[0] + left.load(simd) * weights[slot], columns[1] + right.load(simd) * weights[slot]];
    }
    columns
}

#[inline(always)]
fn move_vertex<S: Simd>(
    simd: S,
    columns: Columns<S>,
    vertex: usize,
    positions: &mut [Vec3],
    normals: &mut [Vec3],
    tangents: &mut [glam::Vec4],
) {
    positions[vertex] = multiply(simd, columns, positions[vertex], 1.0);
    if let Some(normal) = normals.get_mut(vertex) {
        *normal = multiply(simd, columns, *normal, 0.0);
    }
    if let Some(tangent) = tangents.get_mut(vertex) {
        *tangent = multiply(simd, columns, tangent.truncate(), 0.0).extend(tangent.w);
    }
}

#[inline(always)]
fn multiply<S: Simd>(simd: S, columns: Columns<S>, vector: Vec3, w: f32) -> Vec3 {
    let xy = f32x4::splat(simd, vector.x).combine(f32x4::splat(simd, vector.y));
    let zw = f32x4::splat(simd, vector.z).combine(f32x4::splat(simd, w));
    let (low, high) = (columns[0] * xy + columns[1] * zw).split();
    let [x, y, z, _]: [f32; 4] = (low + high).into();
    Vec3::new(x, y, z)
}
