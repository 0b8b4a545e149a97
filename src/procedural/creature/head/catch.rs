//! Catching: predict, reach, close, draw back, hold and let go.

use glam::{DVec3, Quat, Vec3};

use super::super::Tick;
use super::catch_rig::CatchRig;
use super::face::Face;
use super::jaws::FRONT;
use super::neck::Neck;
use super::reach::{Anchor, Flight};
use crate::base::error::Result;
use crate::base::event::{Event, EventKind};
use crate::base::handle::Object;
use crate::base::name::NameId;
use crate::base::persist::{persist_enum, persist_struct};
use crate::ik::turn::{self, smoothstep};
use crate::object::intent::Quarry;
use crate::procedural::spring::Spring;

/// A throw that is noticed late is still tried if this share of the lead time is left.
const HURRIED: f32 = 0.5;
/// It gives up on a throw that strays this share of its reach out of the region.
const STRAYED: f32 = 0.35;
/// Seconds in which the jaws snap shut.
const SNAP: f32 = 0.08;

/// How far a creature has got with a catch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum CatchStage {
    /// It will catch what comes within reach.
    #[default]
    Ready = 0,
    /// Its mouth is on the way.
    Reaching = 1,
    /// It has something in its jaws.
    Holding = 2,
    /// It has missed or let go, and its head is coming back.
    Recovering = 3,
}

persist_enum!(CatchStage { 0 => Ready, 1 => Reaching, 2 => Holding, 3 => Recovering });

/// Why a creature that is ready has not started.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Waiting {
    #[default]
    Nothing,
    OutOfReach,
    Early,
    TooBig,
    Blocked,
}

persist_enum!(Waiting { 0 => Nothing, 1 => OutOfReach, 2 => Early, 3 => TooBig, 4 => Blocked });

/// How something lies in the mouth.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Grip {
    /// Its centre's offset from its seat when the jaws closed, in the face's frame.
    slip: Vec3,
    /// Its rotation then, in the same frame.
    pub rotation: Quat,
    /// Its centre in its own base space.
    pub centre: Vec3,
    /// Where it is now, in base space.
    pub place: Face,
    /// In the world.
    pub velocity: Vec3,
    secured: bool,
    pub letting_go: bool,
}

persist_struct!(Grip { slip, rotation, centre, place, velocity, secured, letting_go });

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Catch {
    pub stage: CatchStage,
    pub waiting: Waiting,
    pub object: Object,
    /// In base space.
    pub radius: f32,
    /// Seconds since the stage began.
    age: f32,
    /// Seconds until the jaws close. In the frame that they do, it is 0 or less.
    pub left: f32,
    /// Where the mouth goes in base space, and the head's rotation there.
    pub goal: Spring<Vec3>,
    rotation: Quat,
    /// How much that counts, now and when the reach ended; and the seconds since then.
    pub share: f32,
    peak: f32,
    returning: f32,
    pub jaw_angle: f32,
    pub jaw_weight: f32,
    pub grip: Grip,
    /// The quarry's position as it was last left, to tell whether the host has renewed it.
    pub seen: DVec3,
}

persist_struct!(Catch {
    stage,
    waiting,
    object,
    radius,
    age,
    left,
    goal,
    rotation,
    share,
    peak,
    returning,
    jaw_angle,
    jaw_weight,
    grip,
    seen
});

impl Catch {
    pub fn is_busy(&self) -> bool {
        matches!(self.stage, CatchStage::Reaching | CatchStage::Holding)
    }

    /// Ends a reach or a hold, and returns the event that says so.
    pub fn give_up(&mut self, creature: Object) -> Option<Event> {
        let kind = match self.stage {
            CatchStage::Reaching => EventKind::CatchMissed,
            CatchStage::Holding => EventKind::CatchReleased,
            _ => return None,
        };
        self.enter(CatchStage::Recovering);
        Some(self.event(kind, creature, 0.0))
    }

    fn event(&self, kind: EventKind, creature: Object, value: f32) -> Event {
        Event { other: self.object, value, ..Event::new(kind, creature, NameId::of("catch")) }
    }

    fn enter(&mut self, stage: CatchStage) {
        if self.stage == CatchStage::Reaching {
            (self.peak, self.returning) = (self.share, 0.0);
        }
        (self.stage, self.age) = (stage, 0.0);
    }

    /// This frame's quarry. One that nobody has renewed flies on by itself.
    fn track(&mut self, rig: &CatchRig, tick: &mut Tick) -> Option<Quarry> {
        let (quarry, dt) = (tick.intent.catch.as_mut()?, tick.situation.dt);
        if quarry.position == self.seen {
            let fall = Vec3::NEG_Y * (rig.gravity * dt);
            quarry.position += ((quarry.velocity + 0.5 * fall) * dt).as_dvec3();
            quarry.velocity += fall;
            let away = (quarry.position - tick.situation.base.position).as_vec3();
            let far = 20.0 * rig.sector.distance[1] * tick.situation.base.scale;
            if away.length() > far && away.dot(quarry.velocity) > 0.0 && quarry.velocity.y <= 0.0 {
                tick.intent.catch = None;
                return None;
            }
        }
        self.seen = quarry.position;
        Some(*quarry)
    }

    /// Decides what to do in this frame, and returns the flight that it is watching. `admits` says whether there is
    /// room for the head at a point.
    pub fn decide(
        &mut self,
        rig: &CatchRig,
        tick: &mut Tick,
        anchor: &Anchor,
        able: bool,
        admits: impl Fn(Vec3) -> bool,
    ) -> Option<Flight> {
        let (base, dt, creature) = (tick.situation.base, tick.situation.dt, tick.situation.object);
        let quarry = self.track(rig, tick).filter(|it| able && (!self.is_busy() || it.object == self.object));
        let inward = |vector: Vec3| base.rotation.conjugate() * vector / base.scale;
        let own_velocity = if dt > 0.0 { -tick.motion.translation / dt } else { Vec3::ZERO };
        let flight = quarry.map(|it| Flight {
            position: base.inverse_transform_point(it.position),
            velocity: inward(it.velocity) - own_velocity,
            gravity: inward(Vec3::NEG_Y * rig.gravity),
        });
        (self.age, self.returning, self.waiting) = (self.age + dt, self.returning + dt, Waiting::Nothing);
        let goes_on = match (self.stage, flight.zip(quarry)) {
            (CatchStage::Ready, Some((flight, quarry))) if dt > 0.0 => {
                (self.object, self.radius) = (quarry.object, quarry.radius / base.scale);
                match self.plan(rig, anchor, &flight, dt, admits) {
                    Ok(time) => {
                        self.enter(CatchStage::Reaching);
                        (self.left, self.goal) = (time, Spring::at_rest(flight.at(time)));
                        self.rotation = rig.meeting(anchor, &flight, time);
                        tick.reports.events.push(self.event(EventKind::CatchStarted, creature, time));
                    }
                    Err(waiting) => self.waiting = waiting,
                }
                true
            }
            (CatchStage::Reaching, seen) => seen.is_some_and(|it| dt == 0.0 || self.correct(rig, anchor, &it.0, dt)),
            (CatchStage::Holding, _) => {
                if self.age >= rig.draw_seconds && !std::mem::replace(&mut self.grip.secured, true) {
                    tick.reports.events.push(self.event(EventKind::CatchSecured, creature, 0.0));
                }
                able && !self.grip.letting_go && rig.hold_seconds.is_none_or(|most| self.age < rig.draw_seconds + most)
            }
            (CatchStage::Recovering, _) if self.age >= rig.draw_seconds => {
                *self = Self { seen: self.seen, ..Self::default() };
                true
            }
            _ => true,
        };
        if !goes_on {
            tick.reports.events.extend(self.give_up(creature));
        }
        flight
    }

    /// When the jaws should close, if it is time to start.
    fn plan(
        &self,
        rig: &CatchRig,
        anchor: &Anchor,
        flight: &Flight,
        dt: f32,
        admits: impl Fn(Vec3) -> bool,
    ) -> Result<f32, Waiting> {
        let ([near, far], frame) = (rig.sector.distance, dt.min(rig.lead));
        let window = [HURRIED * rig.lead, rig.lead + 1.5 * frame];
        let (time, depth) = flight.best(window, 0.05 * (far - near), |point| rig.sector.depth(anchor, point));
        match () {
            () if !rig.jaws.fits(FRONT, self.radius) => Err(Waiting::TooBig),
            () if depth < 0.0 => Err(Waiting::OutOfReach),
            () if time > rig.lead + 0.5 * frame => Err(Waiting::Early),
            () if !admits(flight.at(time)) => Err(Waiting::Blocked),
            () => Ok(time),
        }
    }

    /// Aims again, and says whether it is still worth it.
    fn correct(&mut self, rig: &CatchRig, anchor: &Anchor, flight: &Flight, dt: f32) -> bool {
        let ([near, far], expected, last) = (rig.sector.distance, self.left - dt, self.goal.value);
        let slack = 0.5 * self.left;
        let mut time = flight.passing(last, expected).max(expected - slack).min(expected + slack);
        let mut depth = rig.sector.depth(anchor, flight.at(time));
        if depth < 0.0 {
            // The throw has changed, or the body has moved: another point of the arc may do.
            let score = |point: Vec3| rig.sector.depth(anchor, point).min(0.0) - 0.1 * point.distance(last);
            time = flight.best([(expected - slack).max(-dt), expected + slack], 0.05 * (far - near), score).0;
            depth = rig.sector.depth(anchor, flight.at(time));
        }
        if depth < -STRAYED * far || self.age > 3.0 * rig.lead {
            return false;
        }
        let share = (4.0 * dt / time.max(1e-6)).min(1.0);
        self.goal = Spring::at_rest(last.lerp(flight.at(time), share));
        (self.left, self.rotation) = (time, turn::blend(self.rotation, rig.meeting(anchor, flight, time), share));
        true
    }

    /// Takes the head from where it would otherwise be toward the catch.
    pub fn move_head(&mut self, rig: &CatchRig, neck: &Neck, face: Face, dt: f32) -> Face {
        if self.stage == CatchStage::Reaching {
            self.share = smoothstep(0.0, 0.9, self.age / (self.age + self.left.max(0.0)).max(1e-6)).max(self.share);
        } else {
            self.share = self.peak * smoothstep(rig.draw_seconds, 0.0, self.returning);
            // The head gives with the blow.
            self.goal.advance(self.goal.value, 6.0 / rig.draw_seconds, dt);
        }
        if self.share <= 0.0 {
            return face;
        }
        let seat = rig.jaws.seat(FRONT, self.radius);
        let (from, to) = (face.point(seat) - neck.root, self.goal.value - neck.root);
        let length = from.length() + (to.length() - from.length()) * self.share;
        let mouth = neck.root + from.lerp(to, self.share).normalize_or(Vec3::Z) * length;
        neck.reach_with(Face::placed(seat, mouth, turn::blend(face.rotation, self.rotation, self.share)), seat)
    }

    /// Works the jaws, now that the head is where it will be.
    pub fn bite(&mut self, rig: &CatchRig, tick: &mut Tick, face: Face, flight: Option<Flight>) {
        let (jaws, dt, creature) = (&rig.jaws, tick.situation.dt, tick.situation.object);
        let front = jaws.seat(FRONT, self.radius);
        if let (CatchStage::Reaching, true, Some(flight)) = (self.stage, self.left <= 0.0, flight) {
            // It may have passed the mouth at any moment of this frame.
            let time = flight.passing(face.point(front), self.left).max(-dt).min(0.0);
            let slip = face.rotation.conjugate() * (flight.at(time) - face.point(front));
            if slip.length() <= 0.5 * self.radius + 0.2 * jaws.upper.from.distance(jaws.upper.to) {
                self.enter(CatchStage::Holding);
                let place = Face { position: flight.at(-dt), ..face };
                let rotation = (tick.situation.base.rotation * face.rotation).conjugate();
                self.grip = Grip { slip, rotation, place, ..Grip::default() };
                self.goal.velocity =
                    (0.2 * flight.velocity).clamp_length_max(1.5 * rig.sector.distance[1] / rig.draw_seconds);
                tick.reports.events.push(self.event(EventKind::CatchGripped, creature, 0.0));
                tick.intent.catch = None;
            } else {
                tick.reports.events.extend(self.give_up(creature));
            }
        }
        match self.stage {
            CatchStage::Ready => {}
            CatchStage::Reaching => {
                let touching = jaws.angle_on(front, self.radius);
                self.jaw_angle = touching + (jaws.open - touching) * smoothstep(0.0, SNAP, self.left);
                self.jaw_weight = smoothstep(0.0, 0.7, self.share);
            }
            CatchStage::Holding => self.hold(rig, tick, face),
            CatchStage::Recovering => {
                self.jaw_weight = self.jaw_weight.min(smoothstep(0.6 * rig.draw_seconds, 0.0, self.age))
            }
        }
    }

    fn hold(&mut self, rig: &CatchRig, tick: &Tick, face: Face) {
        let (jaws, grip, base) = (&rig.jaws, &mut self.grip, &tick.situation.base);
        let drawn = smoothstep(0.0, rig.draw_seconds, self.age);
        let seat = jaws.seat(FRONT + (jaws.deepest(self.radius) - FRONT) * drawn, self.radius);
        let centre = seat + grip.slip * smoothstep(SNAP, 0.0, self.age);
        let across = rig.across.map_or(Quat::IDENTITY, |axis| {
            let axis = grip.rotation * axis;
            turn::blend(Quat::IDENTITY, turn::between(axis, Vec3::X * axis.x.signum()), smoothstep(0.0, 0.5, drawn))
        });
        let place =
            Face { position: face.point(centre), rotation: (face.rotation * across * grip.rotation).normalize() };
        if tick.situation.dt > 0.0 {
            let moved = place.position - tick.motion.transform_point(grip.place.position);
            grip.velocity = base.rotation * moved * (base.scale / tick.situation.dt);
        }
        (grip.place, self.jaw_angle, self.jaw_weight) = (place, jaws.angle_on(seat, self.radius), 1.0);
    }
}
