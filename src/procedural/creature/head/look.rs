//! Turns the head about its pivot toward a point, and the eyes ahead of it.

use glam::{Quat, Vec2, Vec3};

use super::face::{Face, aimed, angles};
use super::neck::Neck;
use super::rig::HeadRig;
use crate::base::persist::persist_struct;
use crate::ik::limb::joint_below;
use crate::ik::turn::{self, smoothstep};
use crate::object::Posture;
use crate::procedural::spring::Spring;

/// It loses interest in a target that goes from the first to the second of these angles past its limit to the side.
/// So it never has to change sides for one that is behind it.
const LETTING_GO: [f32; 2] = [0.6, 1.2];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Look {
    /// The yaw and pitch of the line of sight, in base space.
    sight: Spring<Vec2>,
    pub weight: Spring<f32>,
    /// Where the eyes are looking, from the neck's root: a direction, and the inverse of a distance.
    glance: Spring<Vec3>,
    nearness: Spring<f32>,
    eye_weight: Spring<f32>,
    /// Where it last wanted the pivot, from the neck's root.
    pivot: Vec3,
    /// Whether it is walking toward something that its turned head would catch on. Only the eyes look then.
    pub hemmed: bool,
}

persist_struct!(Look { sight, weight, glance, nearness, eye_weight, pivot, hemmed });

impl Look {
    pub fn is_idle(&self) -> bool {
        self.weight.value == 0.0 && self.eye_weight.value == 0.0
    }

    /// Where its pivot is from the neck's root with the head fully turned, if that is well to one side.
    pub fn aside(&self, rig: &HeadRig) -> Option<Vec3> {
        (!self.is_idle() && self.pivot.x.abs() > rig.radius).then_some(self.pivot)
    }

    /// Where the head goes to look at `target`, which is in base space.
    pub fn turn_head(&mut self, rig: &HeadRig, neck: &Neck, target: Option<Vec3>, weight: f32, dt: f32) -> Face {
        if target.is_none() && self.is_idle() {
            return neck.face;
        }
        let (look, pivot) = (&rig.look, neck.face.point(rig.pivot) - neck.root);
        // The side of the head says where it faces even while it points at the ground.
        let heading = (neck.face.rotation * Vec3::X).cross(Vec3::Y).normalize_or(Vec3::Z);
        let gaze = neck.face.rotation * look.forward;
        let rest_yaw = libm::atan2f(look.forward.x, look.forward.z);
        let animated =
            Vec2::new(libm::atan2f(heading.x, heading.z) + rest_yaw, libm::atan2f(gaze.y, gaze.dot(heading)));
        // A target within the head's own reach gives no steady direction.
        let target =
            target.and_then(|it| Some((it - neck.root).try_normalize()? * it.distance(neck.root).max(1.3 * rig.reach)));
        let (sight, interest) = target.map_or((self.sight.value, 0.0), |target| self.wanted(rig, neck, target, pivot));
        self.sight.advance(sight, look.rate, dt);
        self.weight.settle(if self.hemmed { 0.0 } else { interest }, look.rate, dt);
        if let Some(target) = target {
            let (direction, nearness) = (target.normalize(), target.length_recip());
            if self.eye_weight.value == 0.0 {
                (self.glance, self.nearness) = (Spring::at_rest(direction), Spring::at_rest(nearness));
            }
            self.glance.advance(direction, look.eye_rate, dt);
            self.nearness.advance(nearness, look.eye_rate, dt);
        }
        self.eye_weight.settle(interest, look.eye_rate, dt);

        let turned = |share: f32| {
            let change = (self.sight.value - animated) * share;
            aimed(animated.x + change.x, change.y) * turn::about(Vec3::Y, -animated.x)
        };
        self.pivot = turned(look.follow) * pivot;
        let share = weight * self.weight.value;
        let face = Face::placed(
            rig.pivot,
            neck.root + turned(share * look.follow) * pivot,
            turned(share) * neck.face.rotation,
        );
        if share > 0.0 { Face { position: neck.within_reach(face.position), ..face } } else { neck.face }
    }

    /// The line of sight to go to, and how much it counts. Points are from the neck's root.
    fn wanted(&mut self, rig: &HeadRig, neck: &Neck, target: Vec3, pivot: Vec3) -> (Vec2, f32) {
        let (look, inward) = (&rig.look, neck.facing.conjugate());
        let starting = self.weight.value == 0.0;
        if starting {
            self.pivot = Vec3::ZERO;
        }
        let [yaw, pitch] = angles(inward * (target - self.pivot));
        let limited = aimed(yaw.clamp(-look.yaw, look.yaw), pitch.clamp(look.pitch[0], look.pitch[1]));
        let seen = Vec2::from(angles(neck.facing * limited * Vec3::Z));
        if starting {
            // The weight alone eases it in.
            self.sight = Spring::at_rest(seen);
        }
        // The pivot moves as the head turns, which would make it overshoot a near target.
        let gain = 1.0 / (1.0 + look.follow * pivot.length() / target.distance(self.pivot));
        let aside = inward * target;
        let gone = (look.yaw + LETTING_GO[1]).min(3.1);
        let interest = smoothstep(gone, gone - LETTING_GO[1] + LETTING_GO[0], libm::atan2f(aside.x, aside.z).abs());
        (self.sight.value.lerp(seen, if interest > 0.0 { gain } else { 0.0 }), interest)
    }

    pub fn turn_eyes(&self, rig: &HeadRig, root: Vec3, face: Face, weight: f32, posture: &mut Posture) {
        let (look, share) = (&rig.look, weight * self.eye_weight.value);
        if share <= 0.0 || look.eyes.is_empty() {
            return;
        }
        let target = root + self.glance.value.normalize_or(Vec3::Z) / self.nearness.value.max(1e-9);
        let head = face.rotation * rig.head.unrest.conjugate();
        let scale =
            posture.skeleton.chain_to_top(rig.head.joint).fold(Vec3::ONE, |all, it| all * posture.pose.get(it).scale);
        for eye in &look.eyes {
            let below = joint_below(&posture.skeleton, &posture.pose, Some(rig.head.joint), eye.joint);
            let (rotation, ahead) = (head * below.rotation, face.rotation * look.forward);
            let wanted =
                turn::to_vector(turn::between(ahead, target - face.position - head * (below.translation * scale)));
            let sight = turn::from_vector(wanted.clamp_length_max(look.eye_angle)) * ahead;
            let change = turn::between(rotation * eye.unrest * look.forward, sight);
            let local = rotation.conjugate() * turn::blend(Quat::IDENTITY, change, share) * rotation;
            posture.pose.set_rotation(eye.joint, (posture.pose.rotation(eye.joint) * local).normalize());
        }
    }
}
