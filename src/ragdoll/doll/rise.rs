//! Getting up: the lying pose gives way to a clip, and the clip to the animation.

use glam::Vec3;

use super::show::mix;
use super::{Doll, Stage, Stand};
use crate::animation::tasks::{PoseStack, PoseTask};
use crate::base::persist::persist_struct;
use crate::base::simd::{Level, dispatch};
use crate::base::transform::Transform;
use crate::ik::turn::{blend, smoothstep};
use crate::object::Posture;
use crate::object::ragdoll_behavior::RagdollBehavior;
use crate::ragdoll::body::Motion;
use crate::space::query::SceneQuery;
use crate::space::scenery::Scenery;

/// The seconds in which the lying pose gives way.
const GATHERING: f32 = 0.9;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rise {
    /// Which of the ragdoll's clips.
    pub clip: u32,
    /// How well its first pose matched, from 0 to 1.
    pub fit: f32,
    pub seconds: f32,
    /// The object's base at the start, and the clip's at the start and at the end.
    pub bases: [Motion; 3],
}

persist_struct!(Rise { clip, fit, seconds, bases });

impl Doll {
    pub(super) fn begin_rising(&mut self, stand: &Stand) {
        let rotations = || self.links.iter().map(|link| link.motion.rotation);
        let fits = self.ragdoll.get_ups.iter().map(|get_up| get_up.fit(&self.ragdoll, rotations())).enumerate();
        let Some((clip, (turn, fit))) = fits.max_by(|a, b| a.1.1.total_cmp(&b.1.1)) else {
            self.behavior = RagdollBehavior::Animated;
            return self.stop();
        };
        let (root, body) = (&self.links[0].motion, &self.bodies[0]);
        // The pelvis lies on the ground, unless it is far above the lowest part.
        let floor = body.bounds(root)[0].y;
        let floor = if floor - self.floor() < body.reach() { floor } else { self.floor() };
        let own = self.ragdoll.get_ups[clip].base_for(root.point(body.anchor), turn, self.scale, floor);
        let from = Motion {
            position: (stand.base.position - self.origin).as_vec3(),
            rotation: stand.base.rotation,
            ..Motion::default()
        };
        let to = if stand.is_free { Motion { position: own.position.with_y(self.floor()), ..own } } else { from };
        self.rise =
            Rise { clip: clip as u32, fit, seconds: 0.0, bases: [from, if stand.is_free { own } else { from }, to] };
        self.links.iter_mut().for_each(|link| link.target = link.motion);
        (self.stage, self.acting, self.still, self.resting) = (Stage::Rising, RagdollBehavior::Animated, 0.0, 0.0);
        self.pushes.clear();
        self.contacts.clear();
    }

    /// At the start of getting up, finds the ground where it will stand, if the built-in scene has any.
    pub fn find_footing(&mut self, scenery: &Scenery) {
        if self.stage == Stage::Rising && self.rise.seconds == 0.0 {
            let (place, reach) = (&mut self.rise.bases[2].position, 3.0 * self.bodies[0].reach());
            let mut query =
                SceneQuery::ray(self.origin + (*place + Vec3::Y * reach).as_dvec3(), Vec3::NEG_Y, 2.0 * reach);
            query.layers = self.ragdoll.layers;
            if let Some(hit) = scenery.cast(&query).filter(|hit| hit.distance > 0.0) {
                place.y = (hit.position.y - self.origin.y) as f32;
            }
        }
    }

    /// Returns false if the pose ran out of the range of numbers.
    pub(super) fn show_rising(
        &mut self,
        level: Level,
        stand: &Stand,
        posture: &mut Posture,
        stack: &mut PoseStack,
    ) -> bool {
        self.rise.seconds += stand.dt;
        let (ragdoll, Rise { clip, seconds, bases: [from, lying, to], .. }) = (&*self.ragdoll, self.rise);
        let get_up = &ragdoll.get_ups[clip as usize];
        let progress = smoothstep(0.0, get_up.seconds - 0.5 * get_up.fade, seconds);
        if stand.is_free {
            self.base.position = self.origin + from.position.lerp(to.position, progress).as_dvec3();
            self.base.rotation = blend(from.rotation, to.rotation, progress);
        }
        let gathering = GATHERING.min(0.5 * get_up.seconds);
        let weight = 1.0 - smoothstep(get_up.seconds - get_up.fade, get_up.seconds, seconds);
        dispatch!(level, simd => stack.run(simd, PoseTask::Sample(&get_up.clip, get_up.time(seconds))));
        let ([played], pose) = (stack.take(), &mut posture.pose);
        let local = |joint: usize| Transform { rotation: played.rotation(joint).normalize(), ..played.get(joint) };

        self.edits.begin(&ragdoll.joints, pose);
        let base = Transform::new(lying.position.lerp(to.position, smoothstep(0.0, 0.6, progress)), to.rotation);
        let root = Transform { scale: Vec3::splat(self.scale), ..base }
            * get_up.centering
            * ragdoll.frame_of(ragdoll.bindings[0].joint, None, local);
        let root = self.root_local(pose, root.translation, root.rotation);
        mix(pose, ragdoll.bindings[0].joint, &root, weight);
        for (index, joint) in ragdoll.joints.iter().map(|&joint| usize::from(joint)).enumerate().skip(1) {
            // Fingers and the like have shown the animation until now.
            let entered = if index < ragdoll.moved_joints { 1.0 } else { smoothstep(0.0, gathering, seconds) };
            mix(pose, joint, &local(joint), weight * entered);
        }
        let (lying, done) = (1.0 - seconds / gathering, seconds >= get_up.seconds);
        self.links.iter_mut().for_each(|link| link.shown = link.shown.min(lying).max(0.0));
        self.blend_bodies(pose);
        let (sound, base) = (self.edits.end(pose), self.base);
        self.observe(&base, posture, stand.dt);
        if done {
            self.stop();
            if self.behavior == RagdollBehavior::GetUp {
                self.behavior = RagdollBehavior::Animated;
            }
        }
        sound
    }
}
