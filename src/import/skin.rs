//! What a model's meshes say about its joints.

use glam::{Mat4, Vec3};

use super::model::ModelMesh;
use crate::base::error::Result;
use crate::rig::skeleton::is_named_like_hips;
use crate::{Joint, MeshBinding, Skeleton};

/// A lighter weight does not make a vertex part of a joint's skin.
const SKIN_WEIGHT: f32 = 0.1;

/// Sets each joint's skin radius, and returns which joints deform a skin.
pub(super) fn measure_skin(skeleton: &Skeleton, meshes: &[ModelMesh], joints: &mut [Joint]) -> Result<Vec<bool>> {
    let rest = skeleton.rest_matrices();
    let mut deforms = vec![false; joints.len()];
    let mut reach = |joint: usize, local: Vec3| {
        let radius = &mut joints[joint].skin_radius;
        *radius = radius.max(rest[joint].transform_vector3(local).length());
    };
    for source in meshes.iter().map(|part| part.mesh.source()) {
        match &source.binding {
            MeshBinding::Base => {}
            MeshBinding::Rigid { joint } => {
                let joint = skeleton.joint_index(joint)?;
                source.positions.iter().for_each(|&position| reach(joint, position));
            }
            MeshBinding::Skinned { skin } => {
                let bound = skin.joints.iter().zip(&skin.inverse_binds);
                let bound: Vec<(usize, &Mat4)> =
                    bound.map(|(name, matrix)| Ok((skeleton.joint_index(name)?, matrix))).collect::<Result<_>>()?;
                for (slot, (&index, &weight)) in skin.indices.iter().zip(&skin.weights).enumerate() {
                    if weight >= SKIN_WEIGHT {
                        let (joint, inverse_bind) = bound[index as usize];
                        deforms[joint] = true;
                        reach(joint, inverse_bind.transform_point3(source.positions[slot / skin.influences as usize]));
                    }
                }
            }
        }
    }
    Ok(deforms)
}

/// Finds the hips among the joints that deform the skin, which IK handles and mesh nodes cannot mislead.
pub(super) fn find_hips(skeleton: &Skeleton, deforms: &[bool]) -> Option<usize> {
    let mut below: Vec<usize> = deforms.iter().map(|&deforms| deforms.into()).collect();
    let total: usize = below.iter().sum();
    for joint in skeleton.parents_first().rev() {
        if let Some(parent) = skeleton.parent(joint) {
            below[parent] += below[joint];
        }
    }
    let mut trunk = skeleton.parents_first().filter(|&joint| 2 * below[joint] > total);
    let named = trunk.find(|&joint| is_named_like_hips(&skeleton.joints()[joint].name));
    named.or_else(|| skeleton.parents_first().find(|&joint| deforms[joint] && 2 * below[joint] > total))
}
