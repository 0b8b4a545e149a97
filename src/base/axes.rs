//! Conversion between a host's axes and units and Sinew's own.

use glam::{DVec3, Mat4, Quat, Vec3, Vec4};

use super::transform::{Transform, WorldTransform};

/// An engine's axes and unit of length. A character that faces forward in one faces forward in all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Axes {
    /// glTF's, Godot's and Sinew's own: right-handed, Y up, +Z forward, metres.
    #[default]
    Gltf,
    /// Left-handed, Y up, +Z forward, metres.
    Unity,
    /// Left-handed, Z up, +X forward, centimetres.
    Unreal,
}

impl Axes {
    /// Converts from these axes to Sinew's.
    #[inline]
    pub const fn inward(self) -> AxisMap {
        match self {
            Self::Gltf => AxisMap::IDENTITY,
            Self::Unity => {
                AxisMap { source: [0, 1, 2], sign: [-1.0, 1.0, 1.0], unit: 1.0, mirrors: true, shift: DVec3::ZERO }
            }
            Self::Unreal => {
                AxisMap { source: [1, 2, 0], sign: [-1.0, 1.0, 1.0], unit: 0.01, mirrors: true, shift: DVec3::ZERO }
            }
        }
    }

    /// Converts from Sinew's axes to these.
    #[inline]
    pub const fn outward(self) -> AxisMap {
        match self {
            Self::Gltf | Self::Unity => self.inward(),
            Self::Unreal => {
                AxisMap { source: [2, 0, 1], sign: [1.0, -1.0, 1.0], unit: 100.0, mirrors: true, shift: DVec3::ZERO }
            }
        }
    }
}

/// A change of axes and unit, with one method for each kind of quantity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct AxisMap {
    source: [u8; 3],
    sign: [f32; 3],
    unit: f64,
    mirrors: bool,
    /// Added to converted world positions.
    shift: DVec3,
}

impl AxisMap {
    /// Changes nothing.
    pub const IDENTITY: Self =
        Self { source: [0, 1, 2], sign: [1.0; 3], unit: 1.0, mirrors: false, shift: DVec3::ZERO };

    /// Whether handedness changes, which reverses the sense of angles.
    #[inline]
    pub fn mirrors(&self) -> bool {
        self.mirrors
    }

    /// Whether a triangle's corners go in the opposite order. Unity's front faces are clockwise. Unreal's are
    /// counter-clockwise as glTF's are, though its axes are left-handed too.
    #[inline]
    pub fn reverses_winding(&self) -> bool {
        self.source == [0, 1, 2] && self.mirrors
    }

    /// Whether it changes nothing.
    #[inline]
    pub fn is_identity(&self) -> bool {
        !self.mirrors && self.unit == 1.0
    }

    /// A distance or speed.
    #[inline]
    pub fn length(&self, length: f32) -> f32 {
        length * self.unit as f32
    }

    /// Scale factors along each axis.
    #[inline]
    pub fn scale(&self, scale: Vec3) -> Vec3 {
        Vec3::from(self.source.map(|axis| scale[axis as usize]))
    }

    /// A direction or normal, which has no unit.
    #[inline]
    pub fn direction(&self, direction: Vec3) -> Vec3 {
        self.scale(direction) * Vec3::from(self.sign)
    }

    /// A tangent, with the bitangent's sign in w.
    #[inline]
    pub fn tangent(&self, tangent: Vec4) -> Vec4 {
        self.direction(tangent.truncate()).extend(if self.mirrors { -tangent.w } else { tangent.w })
    }

    /// A point, offset or velocity.
    #[inline]
    pub fn vector(&self, vector: Vec3) -> Vec3 {
        self.direction(vector) * self.unit as f32
    }

    /// An axis of rotation or an angular velocity.
    #[inline]
    pub fn spin(&self, axis: Vec3) -> Vec3 {
        if self.mirrors { -self.direction(axis) } else { self.direction(axis) }
    }

    /// A position in the world.
    #[inline]
    pub fn position(&self, position: DVec3) -> DVec3 {
        let turned = DVec3::from(self.source.map(|axis| position[axis as usize])) * Vec3::from(self.sign).as_dvec3();
        if self.shift == DVec3::ZERO { turned * self.unit } else { turned * self.unit + self.shift }
    }

    /// The same, for a host whose origin is not the world's.
    #[inline]
    pub(crate) fn shifted(self, shift: DVec3) -> Self {
        Self { shift, ..self }
    }

    /// A rotation.
    #[inline]
    pub fn rotation(&self, rotation: Quat) -> Quat {
        Quat::from_vec4(self.spin(rotation.xyz()).extend(rotation.w))
    }

    /// A local transform.
    #[inline]
    pub fn transform(&self, local: Transform) -> Transform {
        if self.is_identity() {
            return local;
        }
        Transform {
            translation: self.vector(local.translation),
            rotation: self.rotation(local.rotation),
            scale: self.scale(local.scale),
        }
    }

    /// A place in the world.
    #[inline]
    pub fn world_transform(&self, place: WorldTransform) -> WorldTransform {
        if self.is_identity() && self.shift == DVec3::ZERO {
            return place;
        }
        WorldTransform { position: self.position(place.position), rotation: self.rotation(place.rotation), ..place }
    }

    /// An affine matrix.
    #[inline]
    pub fn matrix(&self, matrix: &Mat4) -> Mat4 {
        let column =
            |i: usize| (self.direction(matrix.col(self.source[i] as usize).truncate()) * self.sign[i]).extend(0.0);
        Mat4::from_cols(column(0), column(1), column(2), self.vector(matrix.w_axis.truncate()).extend(1.0))
    }

    /// Converts `matrices` into `out`, as far as the shorter reaches.
    pub(crate) fn copy_matrices(&self, matrices: &[Mat4], out: &mut [Mat4]) {
        let count = matrices.len().min(out.len());
        if self.is_identity() {
            out[..count].copy_from_slice(&matrices[..count]);
        } else {
            out.iter_mut().zip(matrices).for_each(|(out, matrix)| *out = self.matrix(matrix));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn converting_commutes_with_transforming_and_round_trips() {
        let rotation = Quat::from_axis_angle(Vec3::new(1.0, 2.0, 3.0).normalize(), 0.7);
        let local = Transform { translation: Vec3::new(0.1, 0.2, 0.3), rotation, scale: Vec3::new(1.0, 2.0, 3.0) };
        let point = Vec3::new(0.5, -0.25, 1.0);
        for axes in [Axes::Gltf, Axes::Unity, Axes::Unreal] {
            let out = axes.outward();
            let expected = out.vector(local.transform_point(point));
            assert!(out.transform(local).transform_point(out.vector(point)).abs_diff_eq(expected, 1e-3));
            assert!(out.matrix(&local.to_matrix()).transform_point3(out.vector(point)).abs_diff_eq(expected, 1e-3));
            assert!(axes.inward().vector(out.vector(point)).abs_diff_eq(point, 1e-6));
        }
        assert_eq!(Axes::Unreal.outward().vector(Vec3::new(1.0, 2.0, 3.0)), Vec3::new(300.0, -100.0, 200.0));
    }
}
