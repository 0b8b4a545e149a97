//! Skin deformers.

use glam::Mat4;

use super::matrix;
use crate::base::budget::Budget;
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_INFLUENCES, MAX_JOINTS};
use crate::import::context::PART_BYTES;
use crate::{Skin, SkinningMethod};

/// The skin of vertices that come from these control points. Those without weights follow `node`, the mesh's own.
pub(super) fn read(
    deformer: &ufbx::SkinDeformer,
    points: &[u32],
    node: usize,
    names: &[String],
    budget: &Budget,
) -> Result<Skin> {
    let clusters = &deformer.clusters;
    ensure!(clusters.len() < MAX_JOINTS, LimitExceeded, "its skin has more joints than the limit of {MAX_JOINTS}");
    let bone =
        |cluster: &ufbx::SkinCluster| cluster.bone_node.as_ref().map_or(node, |bone| bone.element.typed_id as usize);
    for cluster in clusters {
        budget.spend(1, PART_BYTES + names[bone(cluster)].len(), "joints of skins")?;
    }
    let mut joints: Vec<String> = clusters.iter().map(|cluster| names[bone(cluster)].clone()).collect();
    let mut inverse_binds: Vec<Mat4> = clusters.iter().map(|cluster| matrix(&cluster.geometry_to_bone)).collect();

    let weights_of = |point: u32| {
        let vertex = deformer.vertices.get(point as usize);
        let listed =
            vertex.and_then(|v| deformer.weights.get(v.weight_begin as usize..)?.get(..v.num_weights as usize));
        listed.unwrap_or_default().iter().filter(|entry| entry.weight as f32 > 0.0)
    };
    let counts = points.iter().filter_map(|&point| deformer.vertices.get(point as usize)).map(|it| it.num_weights);
    let influences = counts.fold(1, u32::max) as usize;
    ensure!(
        influences <= MAX_INFLUENCES,
        LimitExceeded,
        "a vertex has {influences} weights, over the limit of {MAX_INFLUENCES}"
    );
    budget.spend(points.len(), influences * size_of::<(u16, f32)>(), "weights")?;
    let (mut indices, mut weights) = (Vec::new(), Vec::new());
    for &point in points {
        let start = indices.len();
        for entry in weights_of(point) {
            indices.push(entry.cluster_index as u16);
            weights.push(entry.weight as f32);
        }
        if indices.len() == start {
            indices.push(clusters.len() as u16);
            weights.push(1.0);
        }
        indices.resize(start + influences, 0);
        weights.resize(start + influences, 0.0);
    }
    if indices.contains(&(clusters.len() as u16)) {
        joints.push(names[node].clone());
        inverse_binds.push(Mat4::IDENTITY);
    }

    let share =
        |&point: &u32| deformer.vertices.get(point as usize).map_or(0.0, |v| (v.dq_weight as f32).clamp(0.0, 1.0));
    let shares: Vec<f32> = points.iter().map(share).collect();
    // A skin keeps its painted shares when it is switched to another method.
    let method = match deformer.skinning_method {
        ufbx::SkinningMethod::Linear | ufbx::SkinningMethod::Rigid => SkinningMethod::Linear,
        ufbx::SkinningMethod::DualQuaternion => SkinningMethod::DualQuaternion,
        _ if shares.iter().all(|&share| share == 0.0) => SkinningMethod::Linear,
        _ if shares.iter().all(|&share| share == 1.0) => SkinningMethod::DualQuaternion,
        _ => SkinningMethod::Blended { shares },
    };
    Ok(Skin { method, ..Skin::new(joints, inverse_binds, influences as u32, indices, weights) })
}
