//! Moving a base along a curve, and over the ground.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec2, Vec3, Vec3Swizzles};

use super::curve::{Curve, Heading};
use super::format::Movement;
use super::{GROUND_QUERY, Tick};
use crate::base::limits::all_in_range;
use crate::base::persist::persist_struct;
use crate::base::transform::WorldTransform;
use crate::object::intent::{Build, Way};
use crate::space::navmesh::Navmesh;
use crate::space::query::SceneQuery;
use crate::space::trajectory::wrapped;

/// Seconds by which the facing, and each of two filters of the height, trails what it follows. Each looks as far ahead.
const LAG: f32 = 0.12;
/// Seconds in which the way ahead takes the shape of a new plan.
const RESHAPING: f32 = 0.2;
/// Radians. A base that the host turns further has left its curve.
const TURNED_AWAY: f32 = 0.5;
const SEGMENTS: usize = Way::POINTS - 1;

fn lag(seconds: f32, dt: f32) -> f32 {
    1.0 - libm::expf(-dt / seconds)
}

/// Places are in the level's frame, so that they stay exact far from the origin.
#[derive(Debug, Default)]
pub(super) struct Travel {
    pub navmesh: Option<Arc<Navmesh>>,
    /// The level's frame, which is upright. Without a navmesh it stays near the character.
    pub frame: WorldTransform,
    /// Where the base is, or will be if the host lets it move.
    pub place: Vec3,
    angle: f32,
    pub curve: Curve,
    pub along: f32,
    pub speed: f32,
    /// The speed at which its legs should go, which turning adds to.
    pub pace: f32,
    /// The ground ahead, and that after the first filter.
    heights: [f32; 2],
    /// How far the real ground was over the navmesh, when it was last known.
    lift: f32,
    /// The direction of each segment of the way, from the base's.
    bends: [f32; SEGMENTS],
    /// What it offers as root motion, and in which frame.
    pub motion: (Vec3, Quat),
    pub stepped_in: u64,
}

persist_struct!(Travel {
    navmesh,
    frame,
    place,
    angle,
    curve,
    along,
    speed,
    pace,
    heights,
    lift,
    bends,
    motion,
    stepped_in
});

impl Travel {
    pub fn relink(&mut self) -> bool {
        let Self { place, angle, along, speed, pace, heights, lift, .. } = *self;
        let numbers = [place.x, place.y, place.z, angle, along, speed, pace, heights[0], heights[1], lift];
        let moves = all_in_range(&self.motion.0.to_array()) && self.motion.1.is_normalized();
        self.curve.relink()
            && all_in_range(&numbers)
            && all_in_range(&self.bends)
            && moves
            && self.frame.checked().is_ok()
    }

    pub fn local(&self, point: DVec3) -> Vec3 {
        self.frame.inverse_transform_point(point).clamp_length_max(1e6)
    }

    pub fn world(&self, at: Vec2, height: f32) -> DVec3 {
        self.frame.transform_point(Vec3::new(at.x, height, at.y))
    }

    /// Where the base is, and the direction that it travels in.
    pub fn heading(&self) -> Heading {
        Heading { at: self.place.xz(), angle: wrapped(self.curve.at(self.along).map_or(self.angle, |on| on.angle)) }
    }

    /// Takes the base as it really is, whatever was planned. Returns the share of the last move that the host allowed.
    pub fn observe(&mut self, base: &WorldTransform, teleported: bool, body: &Build) -> f32 {
        // With nothing else to go by, its plans jump with it.
        if teleported && self.navmesh.is_none() {
            self.frame.position = base.position - (self.frame.rotation * self.place).as_dvec3();
        }
        let (place, forward) = (self.local(base.position), self.frame.rotation.conjugate() * base.rotation * Vec3::Z);
        let (pushed, angle) = (place - self.place, libm::atan2f(forward.z, forward.x));
        self.heights = self.heights.map(|height| height + pushed.y);
        let mut lost = 0.0;
        if let Some(on) = self.curve.at(self.along) {
            lost = -pushed.xz().dot(on.direction());
            self.along = (self.along - lost).max(0.0).min(self.curve.length());
            let aside = self.curve.at(self.along).map_or(0.0, |on| on.at.distance(place.xz()));
            let fell = pushed.y.abs() > body.standing_height;
            if aside > 0.5 * body.width || fell || wrapped(angle - self.angle).abs() > TURNED_AWAY {
                self.curve.clear();
            }
        }
        (self.place, self.angle) = (place, angle);
        1.0 - lost / self.motion.0.xz().length().max(1e-3 * body.width)
    }

    /// Moves the level's frame to the base, while nothing is planned in it.
    pub fn recentre(&mut self, base: &WorldTransform) {
        if self.navmesh.is_none() && self.curve.is_empty() {
            self.heights = self.heights.map(|height| height - self.place.y);
            (self.frame.position, self.place) = (base.position, Vec3::ZERO);
        }
    }

    /// Goes on along the curve at up to `cruise`, which with 0 brings it to a stop.
    pub fn advance(&mut self, cruise: f32, movement: &Movement, body: &Build, tick: &mut Tick) {
        let (dt, before, turn_rate) = (tick.dt, self.along, movement.turn_rate_deg.to_radians());
        let was = self.curve.at(before);
        self.pick_speed(cruise, movement.acceleration * tick.base.scale, turn_rate, dt);
        let mut left = dt;
        for piece in self.curve.from(before) {
            let speed = self.speed.min(1.5 * piece.speed_limit(turn_rate));
            let seconds = (piece.end() - self.along) / speed.max(1e-9);
            if seconds > left {
                self.along += speed * left;
                break;
            }
            (self.along, left) = (piece.end(), left - seconds);
        }
        let (way, mut at, mut turn) = (self.along - before, self.place.xz(), 0.0);
        let ahead = |seconds: f32| self.curve.at((self.along + self.speed * seconds).min(self.curve.length()));
        if let (Some(was), Some(now), Some(soon)) = (was, ahead(0.0), ahead(LAG)) {
            at = now.at + (at - was.at) * (1.0 - lag(body.width, way));
            turn = wrapped(soon.angle - self.angle) * lag(LAG, dt);
        }
        let probe = ahead(2.0 * LAG).map_or(at, |it| it.at);
        let place = Vec3::new(at.x, self.settle(probe, movement.layers, body, tick), at.y);
        self.motion = (self.frame.rotation * (place - self.place), Quat::from_rotation_y(-turn));
        (self.place, self.angle, self.stepped_in) = (place, wrapped(self.angle + turn), tick.frame);
        if dt > 0.0 {
            self.pace = self.speed.max(0.4 * (body.front + body.back) * turn.abs() / dt);
        }
        self.reshape(way, turn, body, dt);
        if self.speed == 0.0 && cruise == 0.0 && turn.abs() < 1e-3 * dt {
            self.curve.clear();
        }
    }

    /// The speed from which it can still slow down for each curve ahead, and for the end.
    fn pick_speed(&mut self, cruise: f32, acceleration: f32, turn_rate: f32, dt: f32) {
        let slowing_to = |speed: f32, at: f32| {
            let distance = (at - self.along - self.speed * dt).max(0.0);
            (speed * speed + 2.0 * acceleration * distance).sqrt()
        };
        let (ahead, braking) = (self.curve.from(self.along), self.along + cruise * (dt + 0.5 * cruise / acceleration));
        let near = ahead.iter().take_while(|piece| piece.start <= braking);
        let limits = near.map(|piece| slowing_to(piece.speed_limit(turn_rate), piece.start));
        let wanted = limits.fold(cruise.min(slowing_to(0.05 * cruise, self.curve.length())), f32::min);
        let slowest = self.speed - acceleration * dt * if cruise == 0.0 { 1.0 } else { 2.0 };
        self.speed = if ahead.is_empty() { 0.0 } else { wanted.min(self.speed + acceleration * dt).max(slowest) };
    }

    /// The base's next height: the ground's as a ray finds it, or else the navmesh's, or else what it was.
    fn settle(&mut self, at: Vec2, layers: u32, body: &Build, tick: &mut Tick) -> f32 {
        let meshed = self.navmesh.as_ref().and_then(|navmesh| navmesh.ground(at, self.heights[0]));
        let (expected, range) = (meshed.map_or(self.heights[0], |it| it + self.lift), 0.5 * body.crouching_height);
        let ray = SceneQuery::ray(self.world(at, meshed.unwrap_or(expected) + range), Vec3::NEG_Y, 2.5 * range);
        tick.ask(GROUND_QUERY, layers, ray);
        let hit = tick.queries.reply(GROUND_QUERY, tick.frame, tick.scenery).and_then(|reply| reply.hit);
        let found = hit.filter(|hit| hit.distance > 0.0 && hit.normal.y > 0.3).map(|hit| {
            // A late answer is about an earlier place.
            let (point, normal) = (self.local(hit.position), self.frame.rotation.conjugate() * hit.normal);
            point.y - (at - point.xz()).dot(normal.xz()) / normal.y
        });
        let ground = found.filter(|found| (found - expected).abs() < 2.0 * range).unwrap_or(expected);
        self.lift = meshed.map_or(self.lift, |meshed| (ground - meshed).clamp(-range, range));
        let share = lag(LAG, tick.dt);
        self.heights = [ground, self.heights[1] + (ground - self.heights[1]) * share];
        self.place.y + (self.heights[1] - self.place.y) * share
    }

    fn spacing(body: &Build) -> f32 {
        body.front.max(body.back) / (Way::MIDDLE - 1) as f32
    }

    /// The way behind is dragged along, and the way ahead eases to the curve's, so that a new plan is no jolt.
    fn reshape(&mut self, way: f32, turn: f32, body: &Build, dt: f32) {
        let (spacing, easing) = (Self::spacing(body), lag(RESHAPING, dt));
        self.bends = self.bends.map(|bend| bend - turn);
        for segment in 0..SEGMENTS {
            let distance = (segment as f32 + 0.5 - Way::MIDDLE as f32) * spacing;
            let (wanted, share) = if segment < Way::MIDDLE {
                (self.bends[segment + 1], (way / spacing).min(1.0))
            } else {
                let on = self.curve.at(self.along + distance + self.speed * RESHAPING);
                (on.map_or(0.0, |on| wrapped(on.angle - self.angle)), easing)
            };
            let (bend, most) = (&mut self.bends[segment], (distance.abs() / body.turn_radius).min(FRAC_PI_2));
            *bend = (*bend + (wanted - *bend) * share).clamp(-most, most);
        }
    }

    pub fn way(&self, body: &Build) -> Way {
        let mut way = Way { points: [Vec3::ZERO; Way::POINTS], spacing: Self::spacing(body), speed: self.speed };
        let segment = |index: usize| {
            let step = Vec2::from_angle(self.angle + self.bends[index]) * way.spacing;
            self.frame.rotation * Vec3::new(step.x, 0.0, step.y)
        };
        for out in 0..Way::MIDDLE {
            let (ahead, behind) = (Way::MIDDLE + out, Way::MIDDLE - out);
            way.points[ahead + 1] = way.points[ahead] + segment(ahead);
            way.points[behind - 1] = way.points[behind] - segment(behind - 1);
        }
        way
    }
}
