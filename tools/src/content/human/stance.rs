//! A pose of the mannequin, described as an animator would: hips, chest, head, arms and footprints.

use glam::{EulerRot, FloatExt, Mat3, Quat, Vec2, Vec3};

use super::joints::right_of;
use crate::content::curve::ease;

/// One side of the body. As an index, left is 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Toward +X.
    Left,
    /// Toward -X.
    Right,
}

impl Side {
    /// Left, then right.
    pub const BOTH: [Self; 2] = [Self::Left, Self::Right];

    /// The sign of X on this side.
    pub fn sign(self) -> f32 {
        if self == Self::Left { 1.0 } else { -1.0 }
    }

    pub(super) fn joint(self, left: usize) -> usize {
        if self == Self::Left { left } else { right_of(left) }
    }

    /// Carries a rotation between this side and the left.
    pub(super) fn mirror(self, rotation: Quat) -> Quat {
        Quat::from_xyzw(rotation.x, rotation.y * self.sign(), rotation.z * self.sign(), rotation.w)
    }
}

/// A position and a heading.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Place {
    /// In metres.
    pub position: Vec3,
    /// Radians to the left of +Z. It does not wrap, so that it can be interpolated.
    pub yaw: f32,
}

impl Place {
    /// The heading as a rotation.
    pub fn rotation(&self) -> Quat {
        Quat::from_rotation_y(self.yaw)
    }

    /// Part of the way to another place.
    pub fn mix(self, other: Self, t: f32) -> Self {
        Self { position: self.position.lerp(other.position, t), yaw: self.yaw.lerp(other.yaw, t) }
    }

    /// The same place as seen from `base`.
    pub fn relative_to(self, base: Self) -> Self {
        Self { position: base.rotation().conjugate() * (self.position - base.position), yaw: self.yaw - base.yaw }
    }
}

/// Where a foot is. Changing only its pitch rolls it without sliding.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Foot {
    /// The point of the flat sole below the ankle, in base space.
    pub print: Place,
    /// Radians. Above 0 the heel rises about the ball of the foot; below 0 the toes rise about the heel.
    pub pitch: f32,
    /// 0 on the ground, to 1 in the air, where the toes relax and the hips no longer sink to keep the foot in reach.
    pub airborne: f32,
}

/// An arm's pose relative to the chest. It is given as for the left arm, and mirrored on the right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Arm {
    /// Turns the upper arm from its T-pose.
    pub shoulder: Quat,
    /// Radians by which the clavicle rises (x) and comes forward (y).
    pub shrug: Vec2,
    /// Radians of bend at the elbow.
    pub bend: f32,
    /// Radians by which the hand turns thumb-inward (x), tilts away from the thumb (y) and bends back (z).
    pub wrist: Vec3,
    /// 0 for a flat hand, 1 for a fist.
    pub curl: f32,
}

impl Arm {
    /// An arm that hangs, swung `forward` and lifted `outward` by these radians.
    pub fn hanging(forward: f32, outward: f32, bend: f32) -> Self {
        let lowered = Quat::from_rotation_z(outward - std::f32::consts::FRAC_PI_2);
        Self::turned(Quat::from_rotation_x(-forward) * lowered * Quat::from_rotation_x(0.2), bend)
    }

    /// An arm whose upper arm and forearm point in these directions: outward, up and forward.
    pub fn pointing(upper_arm: [f32; 3], forearm: [f32; 3]) -> Self {
        let [upper_arm, forearm] = [upper_arm, forearm].map(|direction| Vec3::from(direction).normalize_or(Vec3::X));
        Self::turned(frame(upper_arm, forearm), libm::acosf(upper_arm.dot(forearm).clamp(-1.0, 1.0)))
    }

    fn turned(shoulder: Quat, bend: f32) -> Self {
        let direction = shoulder * Vec3::X;
        let shrug = Vec2::new(0.4 * ease(-0.6, 1.2, direction.y) - 0.08, 0.16 * direction.z);
        Self { shoulder, shrug, bend, wrist: Vec3::ZERO, curl: 0.33 }
    }

    /// The same arm with its hand closed this far.
    pub fn curled(self, curl: f32) -> Self {
        Self { curl, ..self }
    }

    /// The same arm with its hand turned thumb-inward by these radians.
    pub fn twisted(self, twist: f32) -> Self {
        Self { wrist: self.wrist.with_x(twist), ..self }
    }

    /// Part of the way to another pose.
    pub fn mix(self, other: Self, t: f32) -> Self {
        Self {
            shoulder: self.shoulder.lerp(other.shoulder, t),
            shrug: self.shrug.lerp(other.shrug, t),
            bend: self.bend.lerp(other.bend, t),
            wrist: self.wrist.lerp(other.wrist, t),
            curl: self.curl.lerp(other.curl, t),
        }
    }
}

/// A whole pose. Start from [`Rig::standing`](super::Rig::standing).
///
/// Turns are radians in base space: pitch forward (x), yaw to the left (y) and roll to the right (z).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stance {
    /// Where the root is. Everything else is relative to it.
    pub base: Place,
    /// The hips' offset from rest, in metres. They sink further if a planted foot would be out of reach.
    pub hips: Vec3,
    /// The turn of the hips.
    pub hips_turn: Vec3,
    /// The turn of the upper chest. The spine bends evenly to give it.
    pub chest_turn: Vec3,
    /// The turn of the head. The neck takes a share.
    pub head_turn: Vec3,
    /// Radians by which the jaw drops.
    pub jaw: f32,
    /// Left and right.
    pub arms: [Arm; 2],
    /// Left and right.
    pub feet: [Foot; 2],
}

impl Stance {
    /// Part of the way to another pose. A foot with the same print in both stays planted.
    pub fn mix(&self, other: &Self, t: f32) -> Self {
        let foot = |from: Foot, to: Foot| Foot {
            print: from.print.mix(to.print, t),
            pitch: from.pitch.lerp(to.pitch, t),
            airborne: from.airborne.lerp(to.airborne, t),
        };
        Self {
            base: self.base.mix(other.base, t),
            hips: self.hips.lerp(other.hips, t),
            hips_turn: self.hips_turn.lerp(other.hips_turn, t),
            chest_turn: self.chest_turn.lerp(other.chest_turn, t),
            head_turn: self.head_turn.lerp(other.head_turn, t),
            jaw: self.jaw.lerp(other.jaw, t),
            arms: [0, 1].map(|side| self.arms[side].mix(other.arms[side], t)),
            feet: [0, 1].map(|side| foot(self.feet[side], other.feet[side])),
        }
    }

    /// The pose at a time, easing from this one at time 0 through later keys in ascending order.
    pub fn through(&self, keys: &[(f32, Self)], time: f32) -> Self {
        let next = keys.partition_point(|key| key.0 <= time);
        let (start, from) = next.checked_sub(1).map_or((0.0, *self), |key| keys[key]);
        keys.get(next).map_or(from, |(end, to)| from.mix(to, ease(start, *end, time)))
    }
}

/// The rotation of a pitch, yaw and roll.
pub(super) fn turn(angles: Vec3) -> Quat {
    Quat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z)
}

/// The rotation that takes X to the unit vector `x`, and Z as near to `toward` as it can.
pub(super) fn frame(x: Vec3, toward: Vec3) -> Quat {
    let y = toward.cross(x).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y))).normalize()
}
