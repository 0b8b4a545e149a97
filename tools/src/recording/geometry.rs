//! The tidied form of a mesh that both writers use.

use std::collections::BTreeMap;

use glam::{Mat4, Quat, Vec3, Vec4};

use super::{Character, CharacterFrame, Material, Mesh, MorphTarget, Recording, Transform};

pub(crate) trait Materials {
    /// A mesh's material, without a texture that cannot be shown on it.
    fn material_of(&self, mesh: &Mesh) -> Material;
}

impl Materials for Recording {
    fn material_of(&self, mesh: &Mesh) -> Material {
        let material = mesh.material.map_or_else(Material::default, |index| self.materials[index].clone());
        let usable = |&texture: &usize| !mesh.uvs.is_empty() && self.textures[texture].media_type().is_some();
        Material { texture: material.texture.filter(usable), ..material }
    }
}

pub(crate) trait Tidy {
    /// Unit normals for one shape of this mesh: the `given` ones, or else the area-weighted mean of the faces'.
    fn unit_normals(&self, positions: &[Vec3], given: &[Vec3]) -> Vec<Vec3>;

    /// The inverse bind of a palette entry, made exactly affine.
    fn inverse_bind(&self, entry: usize) -> Mat4;

    /// Each vertex's palette entries and weights: distinct, positive, heaviest first and summing to one.
    /// A vertex with no weight follows the first entry.
    fn tidy_weights(&self) -> Vec<Vec<(u16, f32)>>;
}

impl Tidy for Mesh {
    fn unit_normals(&self, positions: &[Vec3], given: &[Vec3]) -> Vec<Vec3> {
        let mut normals = given.to_vec();
        if normals.is_empty() {
            normals.resize(positions.len(), Vec3::ZERO);
            for triangle in self.indices.chunks_exact(3) {
                let [a, b, c] = [0, 1, 2].map(|corner| positions[triangle[corner] as usize]);
                let face = (b - a).cross(c - a);
                triangle.iter().for_each(|&vertex| normals[vertex as usize] += face);
            }
        }
        // Doubles keep the result a unit vector when the faces are tiny.
        normals.iter().map(|normal| normal.as_dvec3().normalize_or(glam::DVec3::Y).as_vec3()).collect()
    }

    fn inverse_bind(&self, entry: usize) -> Mat4 {
        let mut matrix = self.inverse_binds.get(entry).copied().unwrap_or(Mat4::IDENTITY);
        (matrix.x_axis.w, matrix.y_axis.w, matrix.z_axis.w, matrix.w_axis.w) = (0.0, 0.0, 0.0, 1.0);
        matrix
    }

    fn tidy_weights(&self) -> Vec<Vec<(u16, f32)>> {
        let tidy = |vertex: usize| {
            let mut pairs: Vec<(u16, f32)> = Vec::new();
            let range = vertex * self.influences..(vertex + 1) * self.influences;
            for (&joint, &weight) in self.joints[range.clone()].iter().zip(&self.weights[range]) {
                match pairs.iter_mut().find(|pair| pair.0 == joint) {
                    Some(pair) => pair.1 += weight,
                    None => pairs.push((joint, weight)),
                }
            }
            pairs.retain(|pair| pair.1 > 0.0);
            if pairs.is_empty() {
                pairs.push((0, 1.0));
            }
            pairs.sort_by(|a, b| b.1.total_cmp(&a.1));
            let total: f64 = pairs.iter().map(|pair| f64::from(pair.1)).sum();
            pairs.iter_mut().for_each(|pair| pair.1 = (f64::from(pair.1) / total) as f32);
            pairs
        };
        (0..self.positions.len()).map(tidy).collect()
    }
}

pub(crate) trait Offsets {
    /// Position and normal offsets by vertex, in order, with repeated vertices summed.
    fn offsets(&self) -> BTreeMap<u32, [Vec3; 2]>;
}

impl Offsets for MorphTarget {
    fn offsets(&self) -> BTreeMap<u32, [Vec3; 2]> {
        let mut offsets = BTreeMap::new();
        for (index, &vertex) in self.vertices.iter().enumerate() {
            let [position, normal] = offsets.entry(vertex).or_insert([Vec3::ZERO; 2]);
            *position += self.positions[index];
            *normal += self.normals.get(index).copied().unwrap_or_default();
        }
        offsets
    }
}

pub(crate) fn matrix(transform: &Transform) -> Mat4 {
    let Transform { translation, rotation, scale } = transform.continuing(Quat::IDENTITY);
    Mat4::from_scale_rotation_translation(scale, rotation, translation)
}

pub(crate) trait Posed {
    /// Each joint's matrix in the world, in one frame.
    fn world_matrices(&self, state: &CharacterFrame) -> Vec<Mat4>;
}

impl Posed for Character {
    fn world_matrices(&self, state: &CharacterFrame) -> Vec<Mat4> {
        let base = matrix(&state.base);
        let mut matrices = vec![base; self.joints.len()];
        for joint in self.parents_first() {
            let parent = self.joints[joint].parent.map_or(base, |parent| matrices[parent]);
            matrices[joint] = parent * matrix(&state.joints[joint]);
        }
        matrices
    }
}

pub(crate) trait Continuing {
    /// The same transform with a unit rotation in the hemisphere of `previous`, so that a track has no sign flips.
    fn continuing(&self, previous: Quat) -> Self;
}

impl Continuing for Transform {
    fn continuing(&self, previous: Quat) -> Self {
        let rotation = Vec4::from(self.rotation).try_normalize().map_or(Quat::IDENTITY, Quat::from_vec4);
        Self { rotation: if rotation.dot(previous) < 0.0 { -rotation } else { rotation }, ..*self }
    }
}
