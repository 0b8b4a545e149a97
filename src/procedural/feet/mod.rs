//! Foot locking and ground adaptation for bipeds.
//!
//! All state is in base space, and each frame carries it over by the base's own motion. So it is as exact far from
//! the origin as near it, "up" is the base's, and a teleport only has to hide its jump.

mod ground;
mod inspect;
mod legs;
mod lock;
mod reach;
mod settings;

use std::sync::Arc;

use glam::{Quat, Vec3};
pub use settings::FootPlacement;

use self::ground::{Finding, Ground, PROBES_PER_FOOT, Survey, probe_spots};
use self::legs::{Legs, Sole};
use self::lock::{Floor, Footing, Lock, Slip};
use self::reach::Goal;
use super::situation::Situation;
use crate::base::error::Result;
use crate::base::name::NameId;
use crate::base::persist::persist_struct;
use crate::base::transform::{Transform, WorldTransform};
use crate::ik::limb::{Limb, joint_in_base, local_rotation};
use crate::ik::turn::{self, smoothstep};
use crate::ik::two_bone::{TwoBone, TwoBoneTurns};
use crate::object::Posture;
use crate::procedural::spring::Spring;
use crate::rig::Skeleton;
use crate::space::queries::Queries;
use crate::space::query::SceneQuery;
use crate::space::scenery::Scenery;

/// The queries that a character asks in a frame.
pub(crate) const PROBES: usize = 2 * PROBES_PER_FOOT;
/// Curves that scale all of it, and the locking alone. Both are 1 unless a clip or the host says otherwise.
const WEIGHT_CURVE: NameId = NameId::of("foot_ik");
const LOCK_CURVE: NameId = NameId::of("foot_lock");
/// The shortest time in which the weight goes from 0 to 1.
const FADE: f32 = 0.15;
const PELVIS_RATE: f32 = 24.0;
/// A base this far above the ground under both feet is starting to be, and then is, in the air.
const AIRBORNE: [f32; 2] = [0.25, 0.4];

#[derive(Clone, Copy, Debug, Default)]
struct Foot {
    /// As animated in the last frame.
    sole: Sole,
    /// The animated toe's, over the ground.
    velocity: Vec3,
    lock: Lock,
    ground: Ground,
}

persist_struct!(Foot { sole, velocity, lock, ground });

#[derive(Clone, Copy, Debug, Default)]
struct State {
    /// The last frame's, unless this is the first.
    base: Option<WorldTransform>,
    /// From the base space before that one into it.
    motion: Transform,
    feet: [Foot; 2],
    floor: Floor,
    /// How far the pelvis is raised.
    pelvis: Spring<f32>,
    weight: f32,
}

persist_struct!(State { base, motion, feet, floor, pelvis, weight });

impl State {
    /// From the last frame's base space to this one's. Across a jump, the base is taken to go on as it did.
    fn motion(&self, situation: &Situation, size: f32) -> (Transform, bool) {
        let Some(last) = &self.base else { return (Transform::IDENTITY, true) };
        situation.motion_since(last, size).map_or((self.motion, true), |motion| (motion, false))
    }

    fn is_finite(&self) -> bool {
        let of =
            |Foot { lock, ground, .. }: &Foot| lock.offset.value.element_sum() + lock.yaw.value + ground.level.value;
        (self.feet.iter().map(of).sum::<f32>() + self.pelvis.value + self.floor.toe + self.floor.ankle).is_finite()
    }
}

/// One character's feet.
#[derive(Debug)]
pub(crate) struct Feet {
    pub settings: Arc<FootPlacement>,
    state: State,
    /// Derived.
    legs: Legs,
    /// What [`plan`](Self::plan) leaves for [`finish`](Self::finish).
    goals: [Goal; 2],
}

persist_struct!(Feet { settings, state } derived { legs, goals });

impl Feet {
    pub fn new(settings: Arc<FootPlacement>, skeleton: &Skeleton) -> Result<Self> {
        Ok(Self {
            legs: Legs::find(&settings, skeleton)?,
            settings,
            state: State::default(),
            goals: Default::default(),
        })
    }

    pub fn relink(&mut self, skeleton: &Skeleton) -> Result<()> {
        Legs::find(&self.settings, skeleton).map(|legs| self.legs = legs)
    }

    /// The joints that it changes.
    pub fn joints(&self) -> impl Iterator<Item = usize> {
        self.legs.each.iter().flat_map(|leg| leg.limb.0.into_iter().chain(leg.toe)).chain([self.legs.pelvis])
    }

    /// Asks where the ground is under the animated feet.
    pub fn probe(&self, situation: &Situation, posture: &Posture, queries: &mut Queries) {
        let (Situation { object, frame, base, .. }, format, size) = (*situation, &self.settings.format, self.legs.size);
        let unwanted = situation.fades.feet == 0.0
            || format.max_step == 0.0
            || (self.state.weight == 0.0 && posture.curve(WEIGHT_CURVE, 1.0) <= 0.0);
        if unwanted || self.state.motion(situation, size).1 {
            queries.forget(SceneQuery::FEET);
        }
        if unwanted {
            return;
        }
        let (range, mut tag) = (format.max_step * size, SceneQuery::FEET);
        for (leg, foot) in self.legs.each.iter().zip(&self.state.feet) {
            let sole = leg.read(posture).1;
            let toe = sole.toe + foot.lock.offset.value + foot.lock.offset.velocity * situation.dt;
            for spot in probe_spots(&sole, toe, foot.velocity * (1.0 - foot.lock.contact), size) {
                let ray = SceneQuery::ray(
                    base.transform_point(spot.with_y(range)),
                    base.rotation * Vec3::NEG_Y,
                    2.0 * range * base.scale,
                );
                if ray.origin.is_finite() {
                    queries.ask(SceneQuery { object, tag, frame, layers: format.layers, ..ray });
                }
                tag += 1;
            }
        }
    }

    /// Moves the pelvis, and returns the legs to solve, unless there is nothing to do.
    pub fn plan(
        &mut self,
        situation: &Situation,
        posture: &mut Posture,
        queries: &mut Queries,
        scenery: &Scenery,
    ) -> Option<[TwoBone; 2]> {
        if situation.fades.feet == 0.0 {
            self.state = State::default();
            return None;
        }
        let read = self.legs.each.each_ref().map(|leg| leg.read(posture));
        let (mut frames, soles) = (read.map(|it| it.0), read.map(|it| it.1));
        let fresh = self.state.base.is_none();
        self.track(situation, &soles, posture, queries, scenery);

        let (state, size, dt) = (&mut self.state, self.legs.size, situation.dt);
        let highest = state.feet[0].ground.height.max(state.feet[1].ground.height);
        let wanted =
            posture.curve(WEIGHT_CURVE, 1.0).clamp(0.0, 1.0) * smoothstep(AIRBORNE[1], AIRBORNE[0], -highest / size);
        let most = if fresh { 1.0 } else { dt / FADE };
        state.weight = wanted.max(state.weight - most).min(state.weight + most).min(situation.fades.feet);

        let max_tilt = self.settings.format.max_tilt_deg.to_radians();
        self.goals = [0, 1].map(|side| Goal::new(&soles[side], &state.feet[side], max_tilt, size, state.weight));
        let clearance = self.settings.format.clearance;
        for (goal, foot) in self.goals.iter_mut().zip(&state.feet).filter(|_| clearance > 0.0) {
            goal.clear_ground(foot, clearance, size, state.weight);
        }
        let height = reach::pelvis_height(&frames, &self.goals, &state.feet, size, state.weight);
        state.pelvis.value += 0.5 * (state.feet[0].ground.drift + state.feet[1].ground.drift) * state.weight;
        state.pelvis.advance(height, PELVIS_RATE, if fresh { 10.0 } else { dt });
        let range = (self.settings.format.max_step + 0.1) * size * state.weight;
        // With no range, the sign of the zero would depend on the processor.
        state.pelvis.value = state.pelvis.value.max(-range).min(range) + 0.0;
        if !state.is_finite() {
            *state = State::default();
        }
        if state.weight == 0.0 {
            return None;
        }

        let (pelvis, raise) = (self.legs.pelvis, Vec3::Y * state.pelvis.value);
        let parent =
            posture.skeleton.parent(pelvis).map(|parent| joint_in_base(&posture.skeleton, &posture.pose, parent));
        let local = parent.map_or(raise, |parent| parent.rotation.conjugate() * raise / parent.scale);
        posture.pose.set_translation(pelvis, posture.pose.translation(pelvis) + local);
        frames.as_flattened_mut().iter_mut().for_each(|frame| frame.translation += raise);
        Some([0, 1].map(|side| {
            let hinge = Limb::hinge(&frames[side], soles[side].across);
            let problem = self.goals[side].problem(&frames[side], &soles[side], hinge, size);
            TwoBone { weight: smoothstep(0.0, 0.1, state.weight), ..problem }
        }))
    }

    /// Brings each foot's ground and lock up to date.
    fn track(
        &mut self,
        situation: &Situation,
        soles: &[Sole; 2],
        posture: &Posture,
        queries: &mut Queries,
        scenery: &Scenery,
    ) {
        let (state, format, size, dt) = (&mut self.state, &self.settings.format, self.legs.size, situation.dt);
        let (fresh, (motion, teleported)) = (state.base.is_none(), state.motion(situation, size));
        if fresh {
            state.floor = self.legs.floor;
        }
        (state.base, state.motion) = (Some(situation.base), motion);
        let (situation, mut slips) = (&Situation { teleported, ..*situation }, [Slip::default(); 2]);
        for (side, foot) in state.feet.iter_mut().enumerate() {
            let (sole, first_tag) = (&soles[side], SceneQuery::FEET + (side * PROBES_PER_FOOT) as u32);
            let replies =
                std::array::from_fn(|probe| queries.reply(first_tag + probe as u32, situation.frame, scenery));
            if dt > 0.0 {
                foot.lock.turn_with(motion.rotation);
            }
            let toe = sole.toe + foot.lock.offset.value + foot.lock.offset.velocity * dt;
            let (lift, range) = (state.floor.lift(sole), format.max_step * size);
            foot.ground.advance(&Survey { situation, motion, replies, toe, lift, range, fresh });
            let last = if fresh { *sole } else { foot.sole.moved(&motion) };
            let (carried, spun, rise) =
                (foot.ground.velocity * dt, foot.ground.spin * dt, sole.toe.y - foot.sole.toe.y);
            slips[side] = Slip::between(&last, sole, &state.floor, carried, spun, rise);
            foot.sole = *sole;
        }
        if dt < 1e-6 || fresh {
            return;
        }
        state.floor.learn(soles, &slips, size, dt);
        let falling = state.feet.iter().all(|foot| foot.ground.finding == Finding::Missed);
        let weight =
            if format.lock && !falling { posture.curve(LOCK_CURVE, 1.0).clamp(0.0, 1.0) * state.weight } else { 0.0 };
        for (side, leg) in self.legs.each.iter().enumerate() {
            let footing =
                Footing { format, size, dt, floor: state.floor, weight, supported: state.feet[1 - side].lock.stands() };
            let foot = &mut state.feet[side];
            foot.velocity = slips[side].toe / dt;
            foot.lock.advance(&soles[side], &slips[side], &footing, |seen| posture.curve(leg.contact_curve, seen));
        }
    }

    /// Takes the solved legs, and turns the feet.
    pub fn finish(&self, turns: &[TwoBoneTurns; 2], posture: &mut Posture) {
        let Posture { skeleton, pose, .. } = posture;
        for ((leg, goal), turns) in self.legs.each.iter().zip(&self.goals).zip(turns) {
            leg.limb.apply(turns, pose);
            let ankle = leg.limb.0[2];
            pose.set_rotation(ankle, local_rotation(skeleton, pose, ankle, goal.rotation));
            if let Some(toe) = leg.toe.filter(|_| goal.heel_lift != Vec3::ZERO) {
                let parent: Quat = local_rotation(skeleton, pose, toe, Quat::IDENTITY);
                pose.set_rotation(toe, (turn::from_vector(parent * -goal.heel_lift) * pose.rotation(toe)).normalize());
            }
        }
    }
}
