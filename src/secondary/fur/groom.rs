//! The skin as the fur sees it: a mesh in base space, with a length, a density and a comb at each vertex.

use std::collections::BTreeMap;
use std::ops::{Add, Mul};

use glam::{Mat3, Mat4, Quat, Vec3};

use super::format::{FurFormat, RegionFormat};
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::rig::mesh::source::{MeshBinding, SkinningMethod};
use crate::rig::{Mesh, Skeleton};

/// A point of the skin, as a mix of three vertices.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spot {
    pub vertices: [u32; 3],
    pub shares: [f32; 3],
}

impl Spot {
    pub fn at_vertex(vertex: u32) -> Self {
        Self { vertices: [vertex; 3], shares: [1.0, 0.0, 0.0] }
    }

    pub fn mix<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(&self, values: &[T]) -> T {
        let part = |corner: usize| values[self.vertices[corner] as usize] * self.shares[corner];
        part(0) + part(1) + part(2)
    }
}

pub(super) struct Groom<'a> {
    pub mesh: &'a Mesh,
    /// For each palette entry, its joint in the skeleton.
    pub joints: Vec<usize>,
    /// For each palette entry, the matrix from `positions` to its joint.
    pub binds: Vec<Mat4>,
    /// The bind pose, turned and scaled to stand as the skeleton does at rest.
    pub positions: Vec<Vec3>,
    /// Smooth across seams and hard edges, so that the fur does not part there.
    pub normals: Vec<Vec3>,
    pub combs: Vec<Vec3>,
    pub lengths: Vec<f32>,
    pub densities: Vec<f32>,
    /// For each emotion, the radians by which it raises each vertex's fur.
    pub emotions: Vec<Vec<f32>>,
}

impl<'a> Groom<'a> {
    pub fn new(format: &FurFormat, mesh: &'a Mesh, skeleton: &Skeleton, checks: Checks) -> Result<Self> {
        let (source, count) = (mesh.source(), mesh.vertex_count());
        checks.that("mesh", !source.indices.is_empty(), "the mesh has no triangles")?;
        let joints = mesh.palette_joints().iter().map(|name| checks.at("skeleton", skeleton.joint_index(name)));
        let joints: Vec<usize> = joints.collect::<Result<_>>()?;
        let binds = match &source.binding {
            MeshBinding::Skinned { skin } => skin.inverse_binds.clone(),
            _ => vec![Mat4::IDENTITY],
        };
        let top = (0..joints.len()).min_by_key(|&entry| skeleton.chain_to_top(joints[entry]).count());
        let into_base = top.map_or(Mat4::IDENTITY, |top| skeleton.rest_matrices()[joints[top]] * binds[top]);
        let back = into_base.try_inverse().filter(Mat4::is_finite);
        checks.that("mesh", back.is_some(), "the mesh is flattened to nothing at rest")?;
        let positions: Vec<_> = source.positions.iter().map(|&point| into_base.transform_point3(point)).collect();
        let names = format.emotions();
        let mut groom = Self {
            mesh,
            joints,
            binds: binds.iter().map(|&bind| bind * back.unwrap_or_default()).collect(),
            normals: smooth_normals(&positions, &source.indices, into_base.determinant().signum()),
            positions,
            combs: vec![Vec3::from(format.comb).normalize(); count],
            lengths: vec![1.0; count],
            densities: vec![1.0; count],
            emotions: vec![vec![0.0; count]; names.len()],
        };
        for (index, region) in format.regions.iter().enumerate() {
            let shares = groom.shares_in(region, &format!("regions[{index}]"), skeleton, checks)?;
            paint(&mut groom.combs, region.comb.map(|comb| Vec3::from(comb).normalize()), &shares);
            paint(&mut groom.lengths, region.length, &shares);
            paint(&mut groom.densities, region.density, &shares);
            for (lifts, &name) in groom.emotions.iter_mut().zip(&names) {
                paint(lifts, region.emotions.get(name).map(|degrees| degrees.to_radians()), &shares);
            }
        }
        Ok(groom)
    }

    /// How far the skin is skinned with dual quaternions at a spot, from 0 to 1.
    pub fn dual_share(&self, spot: &Spot) -> f32 {
        let MeshBinding::Skinned { skin } = &self.mesh.source().binding else { return 0.0 };
        match &skin.method {
            SkinningMethod::Linear => 0.0,
            SkinningMethod::DualQuaternion => 1.0,
            SkinningMethod::Blended { shares } => spot.mix(shares),
        }
    }

    /// The rotation whose +Y is out of the skin, and whose +Z is along the comb.
    pub fn frame(&self, spot: &Spot) -> Quat {
        let up = spot.mix(&self.normals).normalize_or(Vec3::Y);
        let across = up.cross(spot.mix(&self.combs));
        let across = if across.length_squared() > 1e-8 { across.normalize() } else { up.any_orthonormal_vector() };
        Quat::from_mat3(&Mat3::from_cols(across, up, across.cross(up))).normalize()
    }

    /// How far each vertex is in a region, from 0 to 1.
    fn shares_in(&self, region: &RegionFormat, path: &str, skeleton: &Skeleton, checks: Checks) -> Result<Vec<f32>> {
        let find = |key: &str, names: &[String]| checks.joints(format_args!("{path}.{key}"), skeleton, names);
        let (joints, branches) = (find("joints", &region.joints)?, find("branches", &region.branches)?);
        let mut named = vec![false; skeleton.joint_count()];
        branches.iter().for_each(|&top| named[top] = true);
        skeleton.parents_first().for_each(|joint| named[joint] |= skeleton.parent(joint).is_some_and(|it| named[it]));
        joints.iter().for_each(|&joint| named[joint] = true);
        let chosen: Vec<bool> = self.joints.iter().map(|&joint| named[joint]).collect();
        let colors = &self.mesh.source().colors;
        let has_paint = region.painted.is_none() || !colors.is_empty();
        checks.that(format_args!("{path}.painted"), has_paint, "the mesh has no vertex colours")?;
        let share = |vertex: usize| {
            let moved =
                self.mesh.weights(vertex).filter(|it| chosen.get(it.0) == Some(&true)).map(|it| it.1).sum::<f32>();
            let moved = if joints.is_empty() && branches.is_empty() { 1.0 } else { moved };
            let facing = region.facing.map_or(1.0, |way| 1.5 * self.normals[vertex].dot(Vec3::from(way).normalize()));
            let painted = region.painted.map_or(1.0, |channel| colors[vertex][channel as usize]);
            [moved, facing, painted].map(|share| share.clamp(0.0, 1.0)).iter().product()
        };
        Ok((0..self.positions.len()).map(share).collect())
    }
}

fn paint<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(values: &mut [T], new: Option<T>, shares: &[f32]) {
    let Some(new) = new else { return };
    values.iter_mut().zip(shares).for_each(|(value, &share)| *value = *value * (1.0 - share) + new * share);
}

fn smooth_normals(positions: &[Vec3], indices: &[u32], handedness: f32) -> Vec<Vec3> {
    let mut first_at = BTreeMap::new();
    let weld = |(vertex, point): (usize, &Vec3)| {
        *first_at.entry((*point + 0.0).to_array().map(f32::to_bits)).or_insert(vertex)
    };
    let welded: Vec<usize> = positions.iter().enumerate().map(weld).collect();
    let mut sums = vec![Vec3::ZERO; positions.len()];
    for corners in indices.chunks_exact(3) {
        let [a, b, c] = [0, 1, 2].map(|corner| positions[corners[corner] as usize]);
        corners.iter().for_each(|&vertex| sums[welded[vertex as usize]] += (b - a).cross(c - a) * handedness);
    }
    welded.iter().map(|&vertex| sums[vertex].normalize_or(Vec3::Y)).collect()
}
