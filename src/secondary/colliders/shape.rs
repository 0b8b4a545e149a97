//! The shapes that chains and cloth collide with.

use glam::{Mat3, Quat, Vec3};

use crate::base::axes::AxisMap;
use crate::base::limits::all_in_range;
use crate::base::persist::persist_enum;

/// A solid that chains and cloth stay out of.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ColliderShape {
    /// Two spheres and everything between them. With both in one place it is a sphere, and with unequal radii it tapers.
    Capsule {
        /// The first sphere's centre.
        from: Vec3,
        /// The second sphere's centre.
        to: Vec3,
        /// The radius at `from`, and at `to`.
        radii: [f32; 2],
    },
    /// A box with sharp edges.
    Box {
        /// Its middle.
        center: Vec3,
        /// From its own axes.
        rotation: Quat,
        /// Half its size along each of its own axes.
        half_size: Vec3,
    },
    /// Everything behind a plane.
    Plane {
        /// Any point on it.
        point: Vec3,
        /// A unit vector out of the solid.
        normal: Vec3,
    },
}

persist_enum!(ColliderShape {
    0 => Capsule { from, to, radii },
    1 => Box { center, rotation, half_size },
    2 => Plane { point, normal },
});

/// One shape's motion over a frame. Both are of one variant, finite, and with unit rotations and normals.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SweptShape {
    /// At the last frame, in the base space that the simulated object had then.
    pub previous: ColliderShape,
    /// At this frame, in its base space now.
    pub current: ColliderShape,
}

impl ColliderShape {
    /// How far a point is from the surface. It is negative inside.
    pub fn distance(&self, point: Vec3) -> f32 {
        match *self {
            Self::Capsule { from, to, radii: [first, second] } => {
                let (line, offset) = (to - from, point - from);
                let length = line.length();
                if length <= (first - second).abs().max(1e-9) {
                    return (offset.length() - first).min(point.distance(to) - second);
                }
                // The nearest sphere of a taper lies towards its thick end.
                let (along, slope) = (offset.dot(line) / length, (second - first) / length);
                let across = (offset - line * (along / length)).length();
                let share =
                    ((along + across * slope / (1.0 - slope * slope).max(1e-12).sqrt()) / length).clamp(0.0, 1.0);
                (offset - line * share).length() - (first + (second - first) * share)
            }
            Self::Box { center, rotation, half_size } => {
                let past = (rotation.conjugate() * (point - center)).abs() - half_size;
                past.max(Vec3::ZERO).length() + past.max_element().min(0.0)
            }
            Self::Plane { point: on, normal } => (point - on).dot(normal),
        }
    }

    /// The same solid after a scale, a rotation and a move.
    #[inline]
    pub(crate) fn moved(&self, scale: f32, turn: Quat, offset: Vec3) -> Self {
        let place = |point: Vec3| offset + turn * (point * scale);
        match *self {
            Self::Capsule { from, to, radii } => {
                Self::Capsule { from: place(from), to: place(to), radii: radii.map(|radius| radius * scale) }
            }
            Self::Box { center, rotation, half_size } => {
                Self::Box { center: place(center), rotation: turn * rotation, half_size: half_size * scale }
            }
            Self::Plane { point, normal } => Self::Plane { point: place(point), normal: turn * normal },
        }
    }

    /// The same solid in other axes.
    pub(crate) fn converted(&self, map: &AxisMap) -> Self {
        match *self {
            Self::Capsule { from, to, radii } => {
                Self::Capsule { from: map.vector(from), to: map.vector(to), radii: radii.map(|it| map.length(it)) }
            }
            Self::Box { center, rotation, half_size } => Self::Box {
                center: map.vector(center),
                rotation: map.rotation(rotation),
                half_size: map.vector(half_size).abs(),
            },
            Self::Plane { point, normal } => Self::Plane { point: map.vector(point), normal: map.direction(normal) },
        }
    }

    /// Whether a solver can use it. One on a joint that has collapsed or run out of numbers is left out.
    #[inline]
    pub(super) fn is_sound(&self) -> bool {
        let is_unit = |squared: f32| (squared - 1.0).abs() < 1e-3;
        let fits = |vector: Vec3| all_in_range(&vector.to_array());
        match *self {
            Self::Capsule { from, to, radii } => {
                fits(from) && fits(to) && all_in_range(&radii) && radii[0].max(radii[1]) > 0.0
            }
            Self::Box { center, rotation, half_size } => {
                fits(center) && fits(half_size) && is_unit(rotation.length_squared())
            }
            Self::Plane { point, normal } => fits(point) && is_unit(normal.length_squared()),
        }
    }
}

/// The rotation of a joint's axes. A mirrored joint gives that of its Y and Z.
#[inline]
pub(crate) fn rotation_of(axes: Mat3) -> Quat {
    let y = axes.y_axis.normalize_or(Vec3::Y);
    let x = y.cross(axes.z_axis).try_normalize().unwrap_or_else(|| y.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize()
}
