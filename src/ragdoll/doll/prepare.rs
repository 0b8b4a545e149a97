//! The start of a ragdoll's frame: it reads the animation, and starts, changes or stops its simulation.

use glam::{Quat, Vec3};

use super::{Doll, Link, Stage, Stand};
use crate::base::transform::WorldTransform;
use crate::ik::turn::to_vector;
use crate::object::Posture;
use crate::object::ragdoll_behavior::RagdollBehavior;
use crate::ragdoll::body::Motion;
use crate::ragdoll::control::Stepper;

/// Seconds in which physics takes over, and in which it gives way.
const FADE_IN: f32 = 0.1;
const FADE_OUT: f32 = 0.4;
/// Seconds for which a part gives way to a hit, before it fades out.
pub(super) const FLINCH: f32 = 0.5;
/// Metres from the origin at which that is moved, so that f32 stays exact.
const FARTHEST: f32 = 8.0;
/// The most that an animation or a push gives a body, in metres and radians a second. More is a cut, not motion.
const FASTEST: f32 = 50.0;

impl Doll {
    /// Runs once in a frame, however often it is called.
    pub fn prepare(&mut self, frame: u64, stand: &Stand, posture: &mut Posture) {
        if !self.busy || std::mem::replace(&mut self.prepared, frame) == frame {
            return;
        }
        self.release(posture);
        (self.dt, self.left) = (stand.dt, stand.dt);
        if stand.teleported && self.behavior == RagdollBehavior::Animated
            || (stand.base.scale / self.scale - 1.0).abs() > 1e-3
        {
            self.stop();
        }
        if stand.teleported && self.stage != Stage::Off {
            self.follow_teleport(stand.base);
        }
        self.base = stand.base;
        match self.stage {
            Stage::Off if self.is_wanted(stand) => self.watch(stand, posture),
            Stage::Off => self.pushes.clear(),
            Stage::Watching if stand.dt > 0.0 => self.start(stand, posture),
            Stage::Watching => {}
            Stage::Simulating => self.observe(&stand.base, posture, stand.dt),
            Stage::Rising if self.behavior.is_physical() => self.fall_again(stand, posture),
            Stage::Rising => self.pushes.clear(),
        }
        if self.stage == Stage::Simulating {
            if self.behavior == RagdollBehavior::GetUp {
                return self.begin_rising(stand);
            }
            self.choose_bodies(stand, posture);
            self.apply_pushes();
            if self.links[0].motion.position.abs().max_element() > FARTHEST * self.scale.max(1.0) {
                let shift = self.links[0].motion.position.round();
                self.origin += shift.as_dvec3();
                self.carry(Quat::IDENTITY, -shift);
            }
        }
    }

    fn is_wanted(&self, stand: &Stand) -> bool {
        let partly = !self.pushes.is_empty() || self.links.iter().any(|link| link.part.physics > 0.0);
        self.behavior != RagdollBehavior::Animated || partly && stand.fade > 0.0
    }

    pub(super) fn stop(&mut self) {
        self.links.iter_mut().for_each(|link| *link = Link { part: link.part, ..Link::default() });
        (self.stage, self.acting, self.stepper) = (Stage::Off, RagdollBehavior::Animated, Stepper::default());
        (self.still, self.resting, self.slow) = (0.0, 0.0, 0.0);
        self.contacts.clear();
        self.solids.clear();
    }

    fn watch(&mut self, stand: &Stand, posture: &Posture) {
        (self.stage, self.origin, self.scale) = (Stage::Watching, stand.base.position, stand.base.scale);
        self.derive();
        self.observe(&stand.base, posture, 0.0);
    }

    /// The bodies begin where the animation had them a frame ago, at the speed that it has moved them since.
    fn start(&mut self, stand: &Stand, posture: &Posture) {
        self.links.iter_mut().for_each(|link| link.motion = link.target);
        self.observe(&stand.base, posture, stand.dt);
        for link in &mut self.links {
            (link.motion.velocity, link.motion.spin, link.reset) = (link.target.velocity, link.target.spin, true);
        }
        // Until a step says otherwise, what is low down is taken to stand on the ground.
        for (body, link) in self.bodies.iter().zip(&mut self.links) {
            link.touching =
                f64::from(body.bounds(&link.motion)[0].y - 0.1 * body.reach()) + self.origin.y < stand.base.position.y;
        }
        self.stage = Stage::Simulating;
    }

    /// Takes over from a get-up clip, whose poses the targets have been following.
    fn fall_again(&mut self, stand: &Stand, posture: &Posture) {
        for link in &mut self.links {
            (link.motion, link.shown, link.dynamic, link.reset) = (link.target, 1.0, true, true);
        }
        self.observe(&stand.base, posture, 0.0);
        self.stage = Stage::Simulating;
    }

    /// Reads the targets from a pose. With no time since the last, they have no velocities.
    pub(super) fn observe(&mut self, base: &WorldTransform, posture: &Posture, dt: f32) {
        let (ragdoll, pose, per_second) = (&*self.ragdoll, &posture.pose, if dt > 1e-6 { 1.0 / dt } else { 0.0 });
        let rate = |new: Quat, old: Quat| (to_vector(new * old.conjugate()) * per_second).clamp_length_max(FASTEST);
        for (index, body) in self.bodies.iter().enumerate() {
            let (parent, link) = (self.links[body.parent].target, &mut self.links[index]);
            let (position, rotation, spin);
            if index == 0 {
                let joint = ragdoll.frame_of(ragdoll.bindings[0].joint, None, |joint| pose.get(joint));
                rotation = (base.rotation * joint.rotation * ragdoll.bindings[0].turn).normalize();
                position = (base.transform_point(joint.translation) - self.origin).as_vec3() - rotation * body.anchor;
                spin = rate(rotation, link.target.rotation);
            } else {
                let turn = ragdoll.turn_in(index, |joint| pose.rotation(joint));
                let turn =
                    if self.stage == Stage::Watching || body.limits.is_hinge { body.limits.clamp(turn) } else { turn };
                (link.rate, link.turn) = (rate(turn, link.turn), turn);
                rotation = (parent.rotation * turn).normalize();
                (position, spin) = (body.hung_from(&parent, rotation), parent.spin + parent.rotation * link.rate);
            }
            let velocity =
                ((position - link.target.position) * per_second).clamp_length_max(FASTEST * self.scale.max(1.0));
            link.target = Motion { position, rotation, velocity, spin };
        }
    }

    /// Eases each body toward physics or animation. It is dynamic for as long as any of physics shows.
    fn choose_bodies(&mut self, stand: &Stand, posture: &Posture) {
        let whole = self.behavior.is_physical();
        if whole && self.acting != self.behavior {
            let carries_on = [self.acting, self.behavior]
                .iter()
                .all(|it| matches!(it, RagdollBehavior::Balance | RagdollBehavior::Stagger));
            (self.acting, self.stepper) = (self.behavior, if carries_on { self.stepper } else { Stepper::default() });
        }
        for push in self.pushes.iter().filter(|_| !whole) {
            let top = self.ragdoll.bodies_to_top(push.body.into()).filter(|&body| body > 0).last().unwrap_or(1);
            for body in (1..self.links.len()).filter(|&body| self.ragdoll.bodies_to_top(body).any(|above| above == top))
            {
                self.links[body].flinch = FLINCH;
            }
        }
        let was_free = self.links[0].dynamic;
        let follows =
            !matches!(self.acting, RagdollBehavior::Limp | RagdollBehavior::Brace | RagdollBehavior::ProtectHead);
        let tense =
            (0..self.links.len()).fold(0_u64, |bits, body| bits | u64::from(self.links[body].slack == 0.0) << body);
        for link in &mut self.links {
            let wanted = if whole { 1.0 } else { stand.fade * if link.flinch > 0.0 { 1.0 } else { link.part.physics } };
            link.shown = wanted.max(link.shown - stand.dt / FADE_OUT).min(link.shown + stand.dt / FADE_IN);
            link.dynamic = wanted > 0.0 || link.shown > 0.0;
            link.flinch = (link.flinch - stand.dt).max(0.0);
            let is_slack = link.dynamic && (!follows || link.part.strength == 0.0);
            link.slack = if is_slack { 1.0 } else { (link.slack - stand.dt / FADE_OUT).max(0.0) };
        }
        if self.is_slack() {
            let carried = self.ragdoll.carried_joints().zip(&mut self.held).filter(|it| tense >> it.0.1 & 1 == 1);
            carried.for_each(|((joint, _), held)| *held = posture.pose.rotation(joint));
        }
        if !self.links.iter().any(|link| link.dynamic) {
            self.pushes.clear();
            return self.stop();
        }
        if was_free && !self.links[0].dynamic {
            self.acting = RagdollBehavior::Animated;
            self.reseat();
        }
    }

    /// Hangs the parts that stay dynamic from the animated body, as they hung from the simulated one.
    fn reseat(&mut self) {
        for index in (1..self.links.len()).rev() {
            let parent = self.links[self.bodies[index].parent].motion.rotation;
            self.links[index].motion.rotation = parent.conjugate() * self.links[index].motion.rotation;
        }
        for (index, body) in self.bodies.iter().enumerate() {
            let (parent, link) = (self.links[body.parent].motion, &mut self.links[index]);
            let (animated, rotation) =
                (link.target.after(-self.dt), (parent.rotation * link.motion.rotation).normalize());
            let hung = Motion { position: body.hung_from(&parent, rotation), rotation, ..animated };
            (link.motion, link.reset) = (if link.dynamic { hung } else { animated }, true);
        }
    }

    fn apply_pushes(&mut self) {
        for push in self.pushes.drain(..) {
            // An animated first body cannot give way, so the next takes its hits.
            let index = usize::from(push.body).max(usize::from(!self.links[0].dynamic)).min(self.links.len() - 1);
            let (body, link) = (&self.bodies[index], &mut self.links[index]);
            let arm = push.point.map_or(Vec3::ZERO, |point| (point - self.origin).as_vec3() - link.motion.position);
            let impulse = push.impulse.clamp_length_max(FASTEST * body.mass);
            body.strike(&mut link.motion, impulse, arm.clamp_length_max(body.reach()));
            (link.motion.spin, link.reset) = (link.motion.spin.clamp_length_max(FASTEST), true);
            (self.still, self.slow, self.stepper.calm) = (0.0, 0.0, 0.0);
        }
    }

    /// Takes the bodies along. Their speeds and contacts are kept, so that a shift of the origin changes nothing.
    fn follow_teleport(&mut self, base: WorldTransform) {
        let (before, from_base) = (self.base, self.origin - self.base.position);
        if before.rotation == base.rotation {
            self.origin = base.position + from_base;
        } else {
            let turn = base.rotation * before.rotation.conjugate();
            self.origin = base.position + (turn * from_base.as_vec3()).as_dvec3();
            self.carry(turn, Vec3::ZERO);
            self.contacts.clear();
        }
        for push in &mut self.pushes {
            push.point = push.point.map(|point| base.transform_point(before.inverse_transform_point(point)));
        }
        self.links.iter_mut().for_each(|link| link.reset = true);
        self.solids.clear();
    }

    fn carry(&mut self, turn: Quat, shift: Vec3) {
        for link in &mut self.links {
            (link.motion, link.target) = (link.motion.carried(turn, shift), link.target.carried(turn, shift));
        }
        self.stepper.carry(turn, shift);
        self.rise.bases = self.rise.bases.map(|base| base.carried(turn, shift));
    }
}
