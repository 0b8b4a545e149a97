//! The pose that a skeleton's meshes were bound in. A file saved on an animated frame stands only in that.

use std::sync::Arc;

use crate::base::transform::Transform;
use crate::rig::mesh::source::MeshBinding;
use crate::rig::{Mesh, Skeleton};

/// Local transforms: the rest pose, with each joint of a skin that fits the skeleton turned as it was bound.
pub(super) fn bind_pose(skeleton: &Skeleton, meshes: &[Arc<Mesh>]) -> Vec<Transform> {
    let mut bound = vec![None; skeleton.joint_count()];
    for mesh in meshes {
        let MeshBinding::Skinned { skin } = &mesh.source().binding else { continue };
        let joints: Option<Vec<usize>> = skin.joints.iter().map(|name| skeleton.find_joint(name)).collect();
        for (joint, inverse) in joints.into_iter().flatten().zip(&skin.inverse_binds) {
            bound[joint].get_or_insert(Transform::from_matrix(inverse).rotation.conjugate());
        }
    }
    let mut locals: Vec<Transform> = skeleton.joints().iter().map(|joint| joint.rest).collect();
    for joint in skeleton.parents_first() {
        let above = skeleton.parent(joint).and_then(|parent| bound[parent]).unwrap_or_default();
        let rotation = *bound[joint].get_or_insert(above * locals[joint].rotation);
        locals[joint].rotation = (above.conjugate() * rotation).normalize();
    }
    locals
}
