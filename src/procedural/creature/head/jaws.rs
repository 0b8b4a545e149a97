//! Where a ball sits between the jaws' colliders, and how far that opens them.

use glam::{Quat, Vec3};

use super::format::{CatchFormat, JawFormat};
use super::rig::{HeadRig, Part, Resting};
use crate::base::error::Result;
use crate::ik::limb::joint_below;
use crate::ik::turn;
use crate::object::Posture;
use crate::space::shape::Capsule;

/// Things are gripped this far along the upper jaw, and drawn back no farther than that.
pub(super) const FRONT: f32 = 0.9;
const BACK: f32 = 0.3;

/// Points are offsets from the head joint in the rest pose. Angles open the jaw from that pose.
#[derive(Debug)]
pub(super) struct Jaws {
    pub part: Part,
    pub hinge: Vec3,
    pub upper: Capsule,
    pub lower: Capsule,
    pub open: f32,
    /// From the upper jaw into the mouth.
    inward: Vec3,
}

impl Jaws {
    pub fn new(format: &CatchFormat, head: usize, resting: Resting) -> Result<Self> {
        let jaw = resting.below("head.catch.jaw", &format.jaw, head)?;
        let skull = resting.rest[head].translation;
        let hinge = (resting.rest[jaw].translation - skull).with_x(0.0);
        let local = |point: Vec3| (point - skull).with_x(0.0);
        let upper = resting
            .points(|it| resting.skeleton.is_within(it, head) && !resting.skeleton.is_within(it, jaw))
            .map(local);
        let lower = resting.points(|it| resting.skeleton.is_within(it, jaw)).map(local);
        let nose = upper.max_by(|a, b| a.z.total_cmp(&b.z)).filter(|nose| nose.z > hinge.z);
        let chin = lower.max_by(|a, b| a.distance(hinge).total_cmp(&b.distance(hinge)));
        let capsule = |key: &str, given: Option<JawFormat>, tip: Option<Vec3>| {
            let measured = Capsule { from: hinge, to: tip.unwrap_or(hinge), radius: 0.0 };
            let capsule =
                given.map_or(measured, |it| Capsule { from: it.from.into(), to: it.to.into(), radius: it.radius });
            let long = (capsule.to - capsule.from).with_x(0.0).length() > 1e-4;
            let rule = format_args!("the {key} jaw has no length: give `{key}` a `from` and a `to` that differ");
            resting.checks.that("head.catch", long, rule).map(|()| capsule)
        };
        let (upper, lower) = (capsule("upper", format.upper, nose)?, capsule("lower", format.lower, chin)?);
        let inward = Vec3::X.cross(upper.to - upper.from).normalize();
        Ok(Self { part: Part::new(jaw, resting.rest), hinge, upper, lower, open: format.open_deg.to_radians(), inward })
    }

    /// The direction in which the mouth opens.
    pub fn axis(&self) -> Vec3 {
        turn::about(Vec3::X, 0.4 * self.open) * (self.upper.to - self.upper.from).normalize()
    }

    /// The centre of a ball that touches the upper jaw, this share of the way along it.
    pub fn seat(&self, along: f32, radius: f32) -> Vec3 {
        self.upper.from.lerp(self.upper.to, along) + self.inward * (radius + self.upper.radius)
    }

    /// The angle at which the line of the lower jaw touches a ball.
    pub fn angle_on(&self, centre: Vec3, radius: f32) -> f32 {
        let (up, arm) =
            ((self.lower.to - self.lower.from).cross(Vec3::X).normalize(), (centre - self.hinge).with_x(0.0));
        let height = (self.lower.from - self.hinge).dot(up) + self.lower.radius + radius;
        turn::angle_about(Vec3::X, up, arm) - libm::acosf((height / arm.length().max(1e-9)).clamp(-1.0, 1.0))
    }

    pub fn fits(&self, along: f32, radius: f32) -> bool {
        self.angle_on(self.seat(along, radius), radius) <= self.open
    }

    /// How far back a ball can be drawn, as a share of the way along the upper jaw.
    pub fn deepest(&self, radius: f32) -> f32 {
        (0..=12_u8)
            .map(|step| BACK + (FRONT - BACK) * f32::from(step) / 12.0)
            .find(|&it| self.fits(it, radius))
            .unwrap_or(FRONT)
    }

    /// The lower collider, with the jaw at an angle.
    pub fn lower_at(&self, angle: f32) -> Capsule {
        let turned = |point: Vec3| self.hinge + turn::about(Vec3::X, angle) * (point - self.hinge);
        Capsule { from: turned(self.lower.from), to: turned(self.lower.to), ..self.lower }
    }

    /// Takes the jaw from where the clip has it to an angle, by `weight`.
    pub fn pose(&self, rig: &HeadRig, angle: f32, weight: f32, posture: &mut Posture) {
        let (joint, pose) = (self.part.joint, &mut posture.pose);
        let animated = joint_below(&posture.skeleton, pose, Some(rig.head.joint), joint).rotation;
        let wanted: Quat = rig.head.unrest * turn::about(Vec3::X, angle) * self.part.unrest.conjugate();
        let local = (pose.rotation(joint) * animated.conjugate() * wanted).normalize();
        pose.set_rotation(joint, turn::blend(pose.rotation(joint), local, weight));
    }
}
