//! What a host tells a rig, frame by frame.

use glam::{DVec3, Quat, Vec3};

use crate::base::axes::AxisMap;
use crate::base::error::{Result, ensure};
use crate::base::handle::Object;
use crate::base::limits::all_in_range;
use crate::base::name::NameId;
use crate::base::persist::persist_struct;
use crate::base::transform::checked_rotation;
use crate::space::query::{check_length, check_position};

/// Where one target of an object's [`IkRig`](crate::IkRig) is, in the world. It holds until it is set again.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct IkTarget {
    /// Whose rig.
    pub object: Object,
    /// The target's name in the rig.
    pub name: NameId,
    /// Where to reach, or what to aim at.
    pub position: DVec3,
    /// The rotation that the joint should have. An aiming joint takes only its roll.
    pub rotation: Quat,
    /// From 0, which leaves the animation alone and costs nothing, to 1.
    pub weight: f32,
    /// How much `rotation` counts, from 0 to 1.
    pub rotation_weight: f32,
    /// The direction in which a knee or elbow should point, or zero for the rig's own.
    pub pole: Vec3,
    /// Seconds in which the weight in effect would go all the way from 0 to 1. With 0 it is `weight` at once.
    pub fade: f32,
}

persist_struct!(IkTarget { object, name, position, rotation, weight, rotation_weight, pole, fade });

impl IkTarget {
    /// A position at full weight.
    pub fn new(object: Object, name: impl Into<NameId>, position: DVec3) -> Self {
        let (name, rotation) = (name.into(), Quat::IDENTITY);
        Self { object, name, position, rotation, weight: 1.0, rotation_weight: 0.0, pole: Vec3::ZERO, fade: 0.0 }
    }

    /// The same with a rotation that counts fully.
    #[must_use]
    pub fn with_rotation(self, rotation: Quat) -> Self {
        Self { rotation, rotation_weight: 1.0, ..self }
    }

    /// The same at another weight.
    #[must_use]
    pub fn with_weight(self, weight: f32) -> Self {
        Self { weight, ..self }
    }

    /// Refuses what is out of range, and normalises the rotation.
    pub(crate) fn checked(self) -> Result<Self> {
        check_position(self.position)?;
        check_length("fade", self.fade)?;
        for (what, weight) in [("weight", self.weight), ("rotation weight", self.rotation_weight)] {
            ensure!((0.0..=1.0).contains(&weight), InvalidArgument, "the {what} is {weight}, but must be from 0 to 1");
        }
        ensure!(all_in_range(&self.pole.to_array()), InvalidArgument, "the pole {} is not finite", self.pole);
        Ok(Self { rotation: checked_rotation(self.rotation)?, ..self })
    }

    pub(crate) fn converted(self, map: &AxisMap) -> Self {
        let rotation = map.rotation(self.rotation);
        Self { position: map.position(self.position), rotation, pole: map.direction(self.pole), ..self }
    }
}
