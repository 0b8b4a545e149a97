//! Palette entries for hosts that skin with dual quaternions on their GPU.

use glam::{Mat4, Quat, Vec3};

use crate::base::transform::Transform;

/// A palette matrix as a scale, followed by a rotation and translation in the form of a unit dual quaternion.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DualQuaternion {
    /// The rotation.
    pub real: Quat,
    /// Half the translation, multiplied by `real` from the right.
    pub dual: Quat,
    /// Along the mesh's axes. Blend it linearly, and apply it to the vertex first.
    pub scale: Vec3,
}

impl Default for DualQuaternion {
    fn default() -> Self {
        Self::from_matrix(&Mat4::IDENTITY)
    }
}

impl DualQuaternion {
    /// Splits an affine matrix. Shear is dropped, and a mirror becomes a negative X scale.
    pub fn from_matrix(matrix: &Mat4) -> Self {
        let Transform { translation, rotation, scale } = Transform::from_matrix(matrix);
        Self { real: rotation, dual: product(0.5 * translation, rotation), scale }
    }

    /// Moves a point as the matrix would.
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.real * (self.scale * point) + 2.0 * (self.dual * self.real.conjugate()).xyz()
    }
}

/// A vector, taken as a quaternion, times a rotation.
pub(super) fn product(vector: Vec3, rotation: Quat) -> Quat {
    Quat::from_vec4(vector.extend(0.0)) * rotation
}
