//! The end of a ragdoll's frame: the bodies are blended into the pose, and the base follows them.

use glam::{Quat, Vec3};

use super::{Doll, Stage, Stand};
use crate::animation::tasks::PoseStack;
use crate::base::simd::Level;
use crate::base::transform::{Transform, WorldTransform};
use crate::ik::turn::{blend, smoothstep};
use crate::object::Posture;
use crate::object::ragdoll_behavior::RagdollBehavior;
use crate::ragdoll::control::Senses;
use crate::ragdoll::joint::heading;
use crate::rig::pose::Pose;

/// In metres a second, at scale 1: what counts as hardly moving, and as not moving visibly.
const STILL: f32 = 0.3;
const RESTING: f32 = 0.05;
/// The seconds in which the base takes up most of a change of height or heading.
const FOLLOWING: f32 = 0.08;

impl Doll {
    /// Returns the new base, and whether the simulation had to be given up.
    pub fn show(
        &mut self,
        level: Level,
        stand: &Stand,
        posture: &mut Posture,
        stack: &mut PoseStack,
    ) -> (WorldTransform, bool) {
        let mut sound = self.is_in_range();
        self.hit = if self.hit.1 > 1 { (self.hit.0, self.hit.1 - 1) } else { (0.0, 0) };
        self.base = stand.base;
        match self.stage {
            Stage::Simulating if sound => {
                self.note_stillness();
                if stand.is_free && self.links[0].dynamic && self.acting != RagdollBehavior::Animated {
                    self.follow_bodies(&posture.pose);
                }
                let count = if self.is_slack() { self.ragdoll.joints.len() } else { self.ragdoll.moved_joints };
                self.edits.begin(&self.ragdoll.joints[..count], &posture.pose);
                self.blend_bodies(&mut posture.pose);
                sound = self.edits.end(&mut posture.pose);
            }
            Stage::Rising if sound => sound = self.show_rising(level, stand, posture, stack),
            _ => {}
        }
        if !sound || self.base.checked().is_err() {
            self.stop();
            (self.base, sound) = (stand.base, false);
        }
        let waits = self.behavior != RagdollBehavior::Animated || self.links.iter().any(|link| link.part.physics > 0.0);
        self.busy = self.stage != Stage::Off || waits || self.hit.1 > 0 || !self.pushes.is_empty();
        (self.base, !sound)
    }

    fn note_stillness(&mut self) {
        let speeds = self.bodies.iter().zip(&self.links).map(|(body, link)| body.speed(&link.motion));
        let speed = speeds.fold(0.0, f32::max) / self.scale.sqrt();
        let slow = self.acting == RagdollBehavior::Limp
            && Senses::of(&self.bodies, &self.links).velocity.length() < STILL * self.scale.sqrt();
        self.slow = if slow { (self.slow + self.dt).min(1e6) } else { 0.0 };
        let longer = |seconds: f32, below: f32| if speed < below { (seconds + self.dt).min(1e6) } else { 0.0 };
        (self.still, self.resting) = (longer(self.still, STILL), longer(self.resting, RESTING));
    }

    /// The height of the lowest point of any body.
    pub(super) fn floor(&self) -> f32 {
        self.bodies.iter().zip(&self.links).map(|(body, link)| body.bounds(&link.motion)[0].y).fold(f32::MAX, f32::min)
    }

    /// Keeps the base under the body, and facing its way while it is upright, so that the animation can take over.
    fn follow_bodies(&mut self, pose: &Pose) {
        let (root, base) = (&self.links[0], &mut self.base);
        let (share, upright) =
            (self.dt / (self.dt + FOLLOWING), smoothstep(0.6, 0.9, (root.motion.rotation * Vec3::Y).y));
        let turn = heading(root.motion.rotation * Vec3::X) * heading(root.target.rotation * Vec3::X).conjugate();
        let turn = blend(Quat::IDENTITY, turn, share * upright);
        base.rotation = (turn * base.rotation).normalize();
        let animated = self.ragdoll.frame_of(self.ragdoll.bindings[0].joint, None, |joint| pose.get(joint)).translation;
        let below = root.motion.point(self.bodies[0].anchor) - base.rotation * animated * base.scale;
        let before = (base.position - self.origin).as_vec3();
        let shift = below.with_y(before.y + (self.floor() - before.y) * share) - before;
        self.base.position += shift.as_dvec3();
        // The targets go along, since this is no motion of the animation's.
        for link in &mut self.links {
            link.target = link.target.carried(turn, before + shift - turn * before);
        }
    }

    /// The first body's joint in its parent joint's frame, from its place and rotation in the world.
    pub(super) fn root_local(&self, pose: &Pose, position: Vec3, rotation: Quat) -> Transform {
        let ragdoll = &*self.ragdoll;
        let above = ragdoll.skeleton.parent(ragdoll.bindings[0].joint);
        let above = above.map_or(Transform::IDENTITY, |above| ragdoll.frame_of(above, None, |joint| pose.get(joint)));
        let position = self.base.inverse_transform_point(self.origin + position.as_dvec3());
        within(&above, position, self.base.rotation.conjugate() * rotation)
    }

    pub(super) fn blend_bodies(&self, pose: &mut Pose) {
        let (ragdoll, weight) = (&*self.ragdoll, |body: usize| self.weight(body));
        for (index, (body, binding)) in
            self.bodies.iter().zip(&ragdoll.bindings).enumerate().filter(|it| weight(it.0) > 0.0)
        {
            let (own, parent) = (&self.links[index].motion, &self.links[body.parent].motion);
            let (position, rotation) = (own.point(body.anchor), own.rotation * binding.turn.conjugate());
            let local = if index == 0 {
                self.root_local(pose, position, rotation)
            } else {
                let inward = parent.rotation.conjugate();
                within(&binding.mount, inward * (position - parent.position) / self.scale, inward * rotation)
            };
            mix(pose, binding.joint, &local, weight(index));
        }
        if self.is_slack() {
            for ((joint, body), &held) in ragdoll.carried_joints().zip(&self.held) {
                pose.set_rotation(joint, blend(pose.rotation(joint), held, self.links[body].slack * weight(body)));
            }
        }
        for bridge in &ragdoll.bridges {
            let bodies =
                std::iter::successors(Some(bridge.bodies), |bits| Some(bits & (bits - 1)).filter(|&it| it != 0));
            mix(
                pose,
                bridge.joint,
                &bridge.local,
                bodies.map(|bits| weight(bits.trailing_zeros() as usize)).fold(0.0, f32::max),
            );
        }
    }

    pub(super) fn is_slack(&self) -> bool {
        self.links.iter().any(|link| link.slack > 0.0)
    }

    /// How much of a body shows.
    pub(super) fn weight(&self, body: usize) -> f32 {
        let link = &self.links[body];
        // A weight that the host holds stands as it is. The way there and back is eased.
        let held = link.part.physics;
        if link.shown > held { held + (1.0 - held) * smoothstep(held, 1.0, link.shown) } else { link.shown }
    }
}

fn within(frame: &Transform, position: Vec3, rotation: Quat) -> Transform {
    let inward = frame.rotation.conjugate();
    Transform::new(inward * (position - frame.translation) / frame.scale, (inward * rotation).normalize())
}

/// Moves a joint of a pose part of the way to another place and rotation.
pub(super) fn mix(pose: &mut Pose, joint: usize, local: &Transform, weight: f32) {
    if weight > 0.0 {
        pose.set_rotation(joint, blend(pose.rotation(joint), local.rotation, weight));
        pose.set_translation(joint, pose.translation(joint).lerp(local.translation, weight));
    }
}
