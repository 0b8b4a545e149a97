//! Transforms: local ones in f32, and world ones with f64 positions.

use glam::{DVec3, Mat3, Mat4, Quat, Vec3};

use super::error::{Result, ensure};
use super::limits::{MAX_MAGNITUDE, all_in_range};
use super::persist::persist_struct;

/// Scales, then rotates, then translates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Offset from the parent.
    pub translation: Vec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Scale along each local axis.
    pub scale: Vec3,
}

persist_struct!(Transform { translation, rotation, scale });

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Transform {
    /// Changes nothing.
    pub const IDENTITY: Self = Self::new(Vec3::ZERO, Quat::IDENTITY);

    /// A transform of scale 1.
    pub const fn new(translation: Vec3, rotation: Quat) -> Self {
        Self { translation, rotation, scale: Vec3::ONE }
    }

    /// A plain offset.
    pub const fn from_translation(translation: Vec3) -> Self {
        Self::new(translation, Quat::IDENTITY)
    }

    /// Splits an affine matrix. Shear is dropped, a mirror becomes a negative X scale, and collapsed axes are allowed.
    pub fn from_matrix(matrix: &Mat4) -> Self {
        let basis = Mat3::from_mat4(*matrix);
        let mirror = if basis.determinant() < 0.0 { -1.0 } else { 1.0 };
        let columns = [basis.x_axis * mirror, basis.y_axis, basis.z_axis];
        let mut axes = columns.map(Vec3::try_normalize);
        let rotation = axes.iter().position(Option::is_some).map_or(Quat::IDENTITY, |first| {
            axes.rotate_left(first);
            let a = axes[0].unwrap_or(Vec3::X);
            let b = (axes[1].and_then(|b| b.reject_from_normalized(a).try_normalize()))
                .or_else(|| axes[2].and_then(|c| c.cross(a).try_normalize()))
                .unwrap_or_else(|| a.any_orthonormal_vector());
            let mut frame = [a, b, a.cross(b)];
            frame.rotate_right(first);
            Quat::from_mat3(&Mat3::from_cols(frame[0], frame[1], frame[2])).normalize()
        });
        let scale = Vec3::new(columns[0].length() * mirror, columns[1].length(), columns[2].length());
        Self { translation: matrix.w_axis.truncate(), rotation, scale }
    }

    /// The same transform as a matrix.
    pub fn to_matrix(&self) -> Mat4 {
        Mat4::from_scale_rotation_translation(self.scale, self.rotation, self.translation)
    }

    /// Moves a point from this frame into its parent's.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        self.translation + self.rotation * (self.scale * point)
    }

    /// Refuses numbers that are not finite and zero rotations, and normalises the rotation.
    pub(crate) fn checked(self) -> Result<Self> {
        let Self { translation, rotation, scale } = self;
        ensure!(
            all_in_range(&translation.to_array()),
            InvalidArgument,
            "the translation {translation} is not finite or is too large"
        );
        ensure!(all_in_range(&scale.to_array()), InvalidArgument, "the scale {scale} is not finite or is too large");
        Ok(Self { rotation: checked_rotation(rotation)?, ..self })
    }
}

/// Chains a parent and a child. It is exact unless the parent's scale is uneven, where matrices would shear.
impl std::ops::Mul for Transform {
    type Output = Self;

    #[inline]
    fn mul(self, child: Self) -> Self {
        Self {
            translation: self.transform_point(child.translation),
            rotation: self.rotation * child.rotation,
            scale: self.scale * child.scale,
        }
    }
}

/// A place in the world, such as a character's base.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct WorldTransform {
    /// In f64, so that it stays exact far from the origin.
    pub position: DVec3,
    /// A unit quaternion.
    pub rotation: Quat,
    /// Uniform, and above 0.
    pub scale: f32,
}

persist_struct!(WorldTransform { position, rotation, scale });

impl Default for WorldTransform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl WorldTransform {
    /// The world's origin.
    pub const IDENTITY: Self = Self::new(DVec3::ZERO, Quat::IDENTITY);

    /// A place of scale 1.
    pub const fn new(position: DVec3, rotation: Quat) -> Self {
        Self { position, rotation, scale: 1.0 }
    }

    /// Moves a point from this frame into the world.
    #[inline]
    pub fn transform_point(&self, point: Vec3) -> DVec3 {
        self.position + (self.rotation * (point * self.scale)).as_dvec3()
    }

    /// Moves a point from the world into this frame.
    #[inline]
    pub fn inverse_transform_point(&self, point: DVec3) -> Vec3 {
        self.rotation.conjugate() * (point - self.position).as_vec3() / self.scale
    }

    /// Refuses numbers that are not finite, zero rotations and scales of 0 or less, and normalises the rotation.
    pub(crate) fn checked(self) -> Result<Self> {
        let Self { position, rotation, scale } = self;
        ensure!(
            position.abs().cmple(DVec3::splat(MAX_COORDINATE)).all(),
            InvalidArgument,
            "the position {position} is not finite or is too large"
        );
        ensure!(
            (1.0 / MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(&scale),
            InvalidArgument,
            "the scale is {scale}, but must be finite and above 0"
        );
        Ok(Self { rotation: checked_rotation(rotation)?, ..self })
    }

    /// Whether it is in range, and its rotation is of unit length but for rounding.
    #[inline]
    pub(crate) fn is_sound(&self) -> bool {
        self.position.abs().cmple(DVec3::splat(MAX_COORDINATE)).all()
            && (1.0 / MAX_MAGNITUDE..=MAX_MAGNITUDE).contains(&self.scale)
            && (0.9..1.1).contains(&self.rotation.length_squared())
    }
}

/// Metres from the origin along any axis.
const MAX_COORDINATE: f64 = 1e15;

/// Normalises a rotation. One that is unit already keeps its bits, so reading and writing back changes nothing.
pub(crate) fn checked_rotation(rotation: Quat) -> Result<Quat> {
    let squared = rotation.length_squared();
    ensure!((1e-12..1e12).contains(&squared), InvalidArgument, "the rotation {rotation} is zero or not finite");
    Ok(if (squared - 1.0).abs() < 1e-6 { rotation } else { rotation.normalize() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matrices_split_with_mirrors_and_collapsed_axes() {
        let rotation = Quat::from_axis_angle(Vec3::new(1.0, 2.0, 3.0).normalize(), 1.1);
        for scale in [[2.0, 3.0, 0.01], [1.0, -1.0, 1.0], [0.0, 1.0, 2.0], [1.0, 0.0, 2.0], [0.0, 0.0, 2.0], [0.0; 3]] {
            let matrix = Transform { translation: Vec3::X, rotation, scale: scale.into() }.to_matrix();
            assert!(Transform::from_matrix(&matrix).to_matrix().abs_diff_eq(matrix, 1e-5), "{scale:?}");
        }
    }
}
