//! Validation of a mesh's arrays, and their canonical form.

use std::collections::BTreeSet;

use glam::Vec3;

use super::source::{MeshBinding, MeshSource, MorphTarget, Skin, SkinningMethod};
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_CURVES, MAX_INFLUENCES, MAX_JOINTS, MAX_VERTICES, all_in_range, in_range};
use crate::base::sort::Sort;

pub(super) fn check_and_tidy(mesh: &mut MeshSource) -> Result<()> {
    let count = mesh.positions.len();
    ensure!(count > 0, InvalidArgument, "it has no positions");
    ensure!(count <= MAX_VERTICES, LimitExceeded, "it has {count} vertices, over the limit of {MAX_VERTICES}");
    check_array(&mesh.positions, count, "position")?;
    check_optional(&mesh.normals, count, "normal")?;
    check_optional(&mesh.tangents, count, "tangent")?;
    check_optional(&mesh.uvs, count, "texture coordinate")?;
    check_optional(&mesh.colors, count, "colour")?;
    ensure!(all_in_range(&mesh.material.color.to_array()), InvalidArgument, "its material's colour is not finite");
    let indices = mesh.indices.len();
    ensure!(indices.is_multiple_of(3), InvalidArgument, "it has {indices} indices, which are not whole triangles");
    check_vertex_indices(&mesh.indices, count)?;
    if let MeshBinding::Skinned { skin } = &mut mesh.binding {
        check_skin(skin, count)?;
        tidy_weights(skin)?;
    }
    for (index, frame) in mesh.frames.iter().enumerate() {
        (check_array(&frame.positions, count, "position").and(check_array(
            &frame.normals,
            mesh.normals.len(),
            "normal",
        )))
        .map_err(|error| error.within(format_args!("frame {index}")))?;
    }
    let targets = mesh.morph_targets.len();
    ensure!(targets <= MAX_CURVES, LimitExceeded, "it has {targets} morph targets, over the limit of {MAX_CURVES}");
    let mut names = BTreeSet::new();
    for target in &mut mesh.morph_targets {
        ensure!(!target.name.is_empty(), InvalidArgument, "a morph target has no name");
        ensure!(names.insert(target.name.clone()), InvalidArgument, "two morph targets are \"{}\"", target.name);
        tidy_target(target, count).map_err(|error| error.within(format_args!("morph target \"{}\"", target.name)))?;
    }
    Ok(())
}

fn check_array<T: bytemuck::Pod>(values: &[T], count: usize, what: &str) -> Result<()> {
    ensure!(values.len() == count, InvalidArgument, "it has {} {what}s, where {count} are needed", values.len());
    let bad = values.iter().position(|value| !all_in_range(bytemuck::cast_slice(std::slice::from_ref(value))));
    ensure!(bad.is_none(), InvalidArgument, "{what} {} is not finite or is too large", bad.unwrap_or_default());
    Ok(())
}

fn check_optional<T: bytemuck::Pod>(values: &[T], count: usize, what: &str) -> Result<()> {
    if values.is_empty() { Ok(()) } else { check_array(values, count, what) }
}

fn check_vertex_indices(indices: &[u32], count: usize) -> Result<()> {
    let highest = indices.iter().copied().max().unwrap_or(0);
    ensure!((highest as usize) < count, InvalidArgument, "it refers to vertex {highest}, but there are {count}");
    Ok(())
}

fn check_skin(skin: &Skin, vertices: usize) -> Result<()> {
    let (joints, influences) = (skin.joints.len(), skin.influences as usize);
    ensure!(joints > 0 && influences > 0, InvalidArgument, "its skin has no joints or no weights");
    ensure!(joints <= MAX_JOINTS, LimitExceeded, "its skin has {joints} joints, over the limit of {MAX_JOINTS}");
    ensure!(influences <= MAX_INFLUENCES, LimitExceeded, "it has {influences} weights a vertex, over {MAX_INFLUENCES}");
    check_array(&skin.inverse_binds, joints, "inverse bind")?;
    check_array(&skin.weights, vertices * influences, "weight")?;
    if let SkinningMethod::Blended { shares } = &skin.method {
        check_array(shares, vertices, "dual-quaternion share")?;
        let bad = shares.iter().position(|share| !(0.0..=1.0).contains(share));
        ensure!(bad.is_none(), InvalidArgument, "dual-quaternion share {} is outside 0 to 1", bad.unwrap_or_default());
    }
    let (indices, weights) = (skin.indices.len(), skin.weights.len());
    ensure!(indices == weights, InvalidArgument, "its skin has {indices} joint indices but {weights} weights");
    for (slot, (&index, &weight)) in skin.indices.iter().zip(&skin.weights).enumerate() {
        let vertex = slot / influences;
        ensure!(weight >= 0.0, InvalidArgument, "vertex {vertex} has the negative weight {weight}");
        let known = weight == 0.0 || (index as usize) < joints;
        ensure!(known, InvalidArgument, "vertex {vertex} uses joint {index}, but its skin has {joints}");
    }
    Ok(())
}

/// Normalises each vertex's weights, puts the heaviest first, and drops the slots that no vertex needs.
fn tidy_weights(skin: &mut Skin) -> Result<()> {
    let given = skin.influences as usize;
    let used = |weights: &[f32]| weights.iter().filter(|&&weight| weight > 0.0).count();
    let needed = skin.weights.chunks(given).map(used).max().unwrap_or(1);
    let (mut indices, mut weights, mut pairs) = (Vec::new(), Vec::new(), Vec::new());
    for (vertex, (own_indices, own_weights)) in skin.indices.chunks(given).zip(skin.weights.chunks(given)).enumerate() {
        pairs.clear();
        pairs.extend(own_indices.iter().copied().zip(own_weights.iter().copied()));
        pairs.order_by(|a, b| b.1.total_cmp(&a.1));
        let sum: f32 = pairs.iter().map(|pair| pair.1).sum();
        ensure!(sum > 1e-20, InvalidArgument, "vertex {vertex} has no weight on any joint");
        // Weights that sum to 1 already keep their bits, so that rebuilding a mesh changes nothing.
        let sum = if (sum - 1.0).abs() < 1e-6 { 1.0 } else { sum };
        indices.extend(pairs[..needed].iter().map(|&(index, weight)| if weight > 0.0 { index } else { 0 }));
        weights.extend(pairs[..needed].iter().map(|pair| pair.1 / sum));
    }
    (skin.influences, skin.indices, skin.weights) = (needed as u32, indices, weights);
    Ok(())
}

fn tidy_target(target: &mut MorphTarget, vertices: usize) -> Result<()> {
    let count = target.vertices.len();
    ensure!(in_range(target.default_weight), InvalidArgument, "its default weight is not finite");
    check_vertex_indices(&target.vertices, vertices)?;
    check_array(&target.positions, count, "position")?;
    check_optional(&target.normals, count, "normal")?;
    let moves =
        |&i: &usize| target.positions[i] != Vec3::ZERO || target.normals.get(i).is_some_and(|&n| n != Vec3::ZERO);
    let mut kept: Vec<usize> = (0..count).filter(moves).collect();
    kept.order_by_key(|&i| target.vertices[i]);
    target.vertices = kept.iter().map(|&i| target.vertices[i]).collect();
    target.positions = kept.iter().map(|&i| target.positions[i]).collect();
    target.normals = kept.iter().filter_map(|&i| target.normals.get(i).copied()).collect();
    let twice = target.vertices.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| pair[0]);
    ensure!(twice.is_none(), InvalidArgument, "it lists vertex {} twice", twice.unwrap_or_default());
    Ok(())
}
