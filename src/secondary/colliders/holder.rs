//! An object's collider component, with its shapes bound to the object's joints.

use std::sync::Arc;

use glam::{Mat3, Mat4, Vec3};

use super::shape::rotation_of;
use super::{ColliderShape, Colliders};
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::handle::Object;
use crate::base::name::NameId;
use crate::base::persist::persist_struct;
use crate::rig::Skeleton;

/// A joint, or the base, as what carries one end of a shape.
#[derive(Clone, Copy, Debug)]
struct Seat {
    joint: Option<u16>,
    /// The joint's units in a metre at rest, so that a rig in centimetres does not shrink its shapes.
    units: f32,
}

impl Seat {
    #[inline]
    fn matrix<'a>(&self, joints: &'a [Mat4]) -> &'a Mat4 {
        self.joint.and_then(|joint| joints.get(usize::from(joint))).unwrap_or(&Mat4::IDENTITY)
    }

    /// Where a point on it is, and how much it has grown since rest.
    #[inline]
    fn place(&self, joints: &[Mat4], point: Vec3) -> (Vec3, f32) {
        let matrix = self.matrix(joints);
        (matrix.transform_point3(point * self.units), scale_of(matrix) * self.units)
    }
}

/// The largest of a matrix's scales.
#[inline]
pub(crate) fn scale_of(matrix: &Mat4) -> f32 {
    let [x, y, z] = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.truncate().length_squared());
    x.max(y).max(z).sqrt()
}

/// A shape on the joints of one skeleton.
#[derive(Clone, Copy, Debug)]
pub(super) struct BoundShape {
    pub tag: NameId,
    seats: [Seat; 2],
    local: ColliderShape,
}

impl BoundShape {
    /// The joint that carries it, or its first end.
    pub fn joint(&self) -> Option<usize> {
        self.seats[0].joint.map(usize::from)
    }

    /// In its owner's base space, given that object's joint matrices.
    #[inline]
    pub fn place(&self, joints: &[Mat4]) -> ColliderShape {
        let [seat, far] = &self.seats;
        let turn = || rotation_of(Mat3::from_mat4(*seat.matrix(joints)));
        match self.local {
            ColliderShape::Capsule { from, to, radii } => {
                let ((from, first), (to, second)) = (seat.place(joints, from), far.place(joints, to));
                ColliderShape::Capsule { from, to, radii: [radii[0] * first, radii[1] * second] }
            }
            ColliderShape::Box { center, rotation, half_size } => {
                let (center, scale) = seat.place(joints, center);
                ColliderShape::Box { center, rotation: turn() * rotation, half_size: half_size * scale }
            }
            ColliderShape::Plane { point, normal } => {
                let normal = seat.matrix(joints).transform_vector3(normal).normalize_or_zero();
                ColliderShape::Plane { point: seat.place(joints, point).0, normal }
            }
        }
    }
}

#[derive(Debug)]
pub(crate) struct Holder {
    pub asset: Arc<Colliders>,
    /// The host's, in place of the asset's.
    pub own_priority: Option<i32>,
    /// An object of another family whose shapes this one's group uses.
    pub lender: Option<Object>,
    /// Derived.
    pub(super) shapes: Vec<BoundShape>,
}

persist_struct!(Holder { asset, own_priority, lender } derived { shapes });

impl Holder {
    pub fn new(asset: Arc<Colliders>, skeleton: &Skeleton) -> Result<Self> {
        Ok(Self { shapes: Self::bind(&asset, skeleton)?, asset, own_priority: None, lender: None })
    }

    pub fn relink(&mut self, skeleton: &Skeleton) -> Result<()> {
        Self::bind(&self.asset, skeleton).map(|shapes| self.shapes = shapes)
    }

    pub fn priority(&self) -> i32 {
        self.own_priority.unwrap_or(self.asset.format.priority)
    }

    pub(super) fn bind(asset: &Colliders, skeleton: &Skeleton) -> Result<Vec<BoundShape>> {
        let (checks, rest) = (Checks(&asset.document), skeleton.rest_matrices());
        let mut bound = Vec::with_capacity(asset.shapes.len());
        for (index, (format, &local)) in asset.format.shapes.iter().zip(&asset.shapes).enumerate() {
            let seat = |key: &str, name: &str| -> Result<Seat> {
                let joint = checks.joint(format_args!("shapes[{index}].{key}"), skeleton, name)?;
                let scale = scale_of(&rest[joint]);
                Ok(Seat { joint: Some(joint as u16), units: if scale > 1e-9 { 1.0 / scale } else { 1.0 } })
            };
            let near =
                format.joint.as_ref().map_or(Ok(Seat { joint: None, units: 1.0 }), |name| seat("joint", name))?;
            let far = format.capsule.as_ref().and_then(|capsule| capsule.to_joint.as_ref());
            let seats = [near, far.map_or(Ok(near), |name| seat("capsule.to_joint", name))?];
            bound.push(BoundShape { tag: format.tag.as_deref().map_or(NameId::NONE, NameId::of), seats, local });
        }
        Ok(bound)
    }
}
