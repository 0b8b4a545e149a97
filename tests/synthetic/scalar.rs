//! The pose pipeline in plain glam: the tests' reference and the benchmarks' baseline.

use sinew::glam::{Mat4, Quat, Vec3};
use sinew::*;

/// Evenly spaced whole poses, interpolated joint by joint.
pub struct SampledClip {
    rate: f32,
    frames: Vec<Vec<Transform>>,
}

impl SampledClip {
    pub fn new(clip: &Clip, rate: f32) -> Self {
        let frames = (0..=(clip.duration() * rate).ceil() as usize + 1).map(|key| clip.local_pose(key as f32 / rate));
        Self { rate, frames: frames.collect() }
    }

    pub fn sample(&self, time: f32, out: &mut [Transform]) {
        let key = (time * self.rate) as usize;
        out.copy_from_slice(&self.frames[key]);
        blend(out, &self.frames[key + 1], |_| time * self.rate - key as f32);
    }
}

pub fn blend(pose: &mut [Transform], other: &[Transform], weight: impl Fn(usize) -> f32) {
    for (joint, (ours, theirs)) in pose.iter_mut().zip(other).enumerate() {
        ours.translation = ours.translation.lerp(theirs.translation, weight(joint));
        ours.rotation = ours.rotation.lerp(theirs.rotation, weight(joint));
        ours.scale = ours.scale.lerp(theirs.scale, weight(joint));
    }
}

pub fn add(pose: &mut [Transform], source: &[Transform], reference: &[Transform], weight: impl Fn(usize) -> f32) {
    for (joint, ((ours, source), reference)) in pose.iter_mut().zip(source).zip(reference).enumerate() {
        ours.translation += (source.translation - reference.translation) * weight(joint);
        ours.rotation *= Quat::IDENTITY.lerp(reference.rotation.inverse() * source.rotation, weight(joint));
        ours.scale *= Vec3::ONE.lerp(source.scale / reference.scale, weight(joint));
    }
}

pub fn model_matrices(skeleton: &Skeleton, pose: &[Transform], out: &mut [Mat4]) {
    for joint in skeleton.parents_first() {
        let local = pose[joint].to_matrix();
        out[joint] = skeleton.parent(joint).map_or(local, |parent| out[parent] * local);
    }
}

/// Morphs and skins positions and normals.
pub fn deform(mesh: &MeshSource, palette: &[Mat4], morphs: &[f32], positions: &mut [Vec3], normals: &mut [Vec3]) {
    positions.copy_from_slice(&mesh.positions);
    normals.copy_from_slice(&mesh.normals);
    for (target, &weight) in mesh.morph_targets.iter().zip(morphs) {
        for (index, &vertex) in target.vertices.iter().enumerate() {
            positions[vertex as usize] += target.positions[index] * weight;
            normals[vertex as usize] += target.normals[index] * weight;
        }
    }
    let MeshBinding::Skinned { skin } = &mesh.binding else { return };
    let count = skin.influences as usize;
    for (vertex, (indices, weights)) in skin.indices.chunks(count).zip(skin.weights.chunks(count)).enumerate() {
        let matrix: Mat4 = indices.iter().zip(weights).map(|(&index, &weight)| palette[index as usize] * weight).sum();
        positions[vertex] = matrix.transform_point3(positions[vertex]);
        normals[vertex] = matrix.transform_vector3(normals[vertex]).normalize();
    }
}
