//! The neck and head. The head's place is decided first: by looking, then catching, then ceilings, then walls. The
//! neck is solved to it afterwards, and the jaw and eyes come last.

mod catch;
mod catch_rig;
mod ceiling;
mod face;
mod format;
mod host;
mod inspect;
mod jaws;
mod look;
mod neck;
mod reach;
mod rig;
mod sensors;
mod walls;

use glam::{DVec3, Vec3};

pub use catch::CatchStage;
pub(super) use format::HeadFormat;
pub use host::{CatchStatus, Projectile};
pub use reach::CatchRegion;
pub(super) use rig::HeadRig;

use self::catch::Catch;
use self::ceiling::Ceiling;
use self::look::Look;
use self::neck::Neck;
use self::reach::Anchor;
use self::sensors::Sensor;
use self::walls::Walls;
use super::Tick;
use super::weights::Module;
use crate::base::persist::persist_struct;
use crate::space::query::SceneQuery;

/// The queries that a head asks in a frame.
pub(super) const PROBES: usize = Sensor::COUNT;

#[derive(Debug, Default)]
pub(super) struct Head {
    ceiling: Ceiling,
    look: Look,
    walls: Walls,
    catch: Catch,
    /// What it last looked at.
    target: Option<DVec3>,
}

persist_struct!(Head { ceiling, look, walls, catch, target });

impl Head {
    /// Whether a catch, or the way back from one, is under way.
    pub fn is_catching(&self) -> bool {
        self.catch.stage != CatchStage::Ready
    }

    /// At the end of the pose phase, on the animated pose.
    pub fn probe(&mut self, rig: &HeadRig, tick: &mut Tick) {
        if tick.situation.teleported {
            tick.queries.forget(SceneQuery::CREATURE_HEAD);
        }
        if tick.fresh {
            (self.ceiling, self.look, self.walls) = Default::default();
        }
        let speed = speed(rig, tick);
        if tick.weights[Module::Ceiling] > 0.0 {
            self.ceiling.probe(rig, tick, speed);
        }
        if tick.weights[Module::Look] > 0.0 {
            self.walls.probe(rig, tick, speed);
            if let Some(aside) = self.walking_aside(rig, tick) {
                self.walls.probe_aside(rig, tick, aside, speed);
            }
        }
    }

    fn walking_aside(&self, rig: &HeadRig, tick: &Tick) -> Option<Vec3> {
        self.look.aside(rig).filter(|_| speed(rig, tick) > 0.1 * rig.size)
    }

    /// How far to lower the hips and the shoulders, in base space, with the ceiling's weight applied.
    pub fn crouch(&mut self, rig: &HeadRig, tick: &mut Tick) -> [f32; 2] {
        let weight = tick.weights[Module::Ceiling];
        if weight <= 0.0 {
            self.ceiling = Ceiling::default();
            return [0.0; 2];
        }
        (self.ceiling.crouch(rig, tick) * weight).into()
    }

    /// After the legs.
    pub fn run(&mut self, rig: &HeadRig, tick: &mut Tick) {
        let [ceiling, look, catch] = [Module::Ceiling, Module::Look, Module::Catch].map(|module| tick.weights[module]);
        let catching = self.is_catching() || (catch > 0.0 && tick.intent.catch.is_some());
        if look <= 0.0 {
            (self.look, self.walls, self.target) = Default::default();
        }
        if !catching {
            self.catch.waiting = Default::default();
            if ceiling <= 0.0 && look <= 0.0 {
                return;
            }
        }
        let (neck, base, dt) = (Neck::read(rig, tick.posture), tick.situation.base, tick.situation.dt);
        let near = self.walls.sense(rig, tick);

        if rig.catch.is_none() {
            // A reload has taken catching away.
            tick.reports.events.extend(std::mem::take(&mut self.catch).give_up(tick.situation.object));
        }
        let catcher = rig.catch.as_ref().filter(|_| catching);
        let flight = catcher.and_then(|catcher| {
            let admits = |point| self.ceiling.admits(rig, point) && near.iter().flatten().all(|it| it.gap(point) > 0.0);
            self.catch.decide(catcher, tick, &Anchor { root: neck.root, facing: neck.facing }, catch > 0.5, admits)
        });

        let mut face = neck.face;
        if look > 0.0 {
            // With nothing else to look at, it watches what it may catch.
            let watched =
                tick.intent.catch.filter(|_| self.catch.stage != CatchStage::Recovering).map(|it| it.position);
            // It cannot look at what is in its own mouth.
            let held = |&point: &DVec3| base.inverse_transform_point(point).distance(neck.root) < 1.2 * rig.reach;
            self.target =
                tick.intent.look.or(watched).filter(|it| self.catch.stage != CatchStage::Holding || !held(it));
            self.look.hemmed = self.walking_aside(rig, tick).is_some() && Walls::is_hemmed(tick);
            face = self.look.turn_head(rig, &neck, self.target.map(|it| base.inverse_transform_point(it)), look, dt);
        }
        if let Some(catcher) = catcher {
            face = self.catch.move_head(catcher, &neck, face, dt);
        }
        if ceiling > 0.0 {
            self.ceiling.note_pose(rig, tick.posture, &neck, face, ceiling, dt);
            face = self.ceiling.duck(rig, &neck, face, ceiling);
        }
        if look > 0.0 {
            face = self.walls.avoid(rig, &neck, &near, face, look, tick);
        }
        if !face.is_finite() {
            tick.reports.events.extend(std::mem::take(self).catch.give_up(tick.situation.object));
            face = neck.face;
        } else if face != neck.face {
            let crest;
            (face, crest) = neck.solve(rig, face, &mut tick.posture.pose);
            self.ceiling.note_crest(rig, face, crest, dt);
        }

        if let Some(catcher) = catcher {
            self.catch.bite(catcher, tick, face, flight);
            if self.catch.jaw_weight > 0.0 {
                catcher.jaws.pose(rig, self.catch.jaw_angle, self.catch.jaw_weight, tick.posture);
            }
        }
        self.look.turn_eyes(rig, neck.root, face, look, tick.posture);
        tick.intent.busy = self.catch.is_busy();
    }
}

fn speed(rig: &HeadRig, tick: &Tick) -> f32 {
    let dt = tick.situation.dt;
    if dt > 0.0 { (tick.motion.translation.length() / dt).min(30.0 * rig.size) } else { 0.0 }
}
