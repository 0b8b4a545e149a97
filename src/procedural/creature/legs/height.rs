//! What a foot does with its answers: it plants, and finds its height and tilt.

use glam::Vec3;

use super::foot::{Below, Foot, Stage};
use super::foothold::Foothold;
use super::way::SAMPLES;
use super::{FIRST_SAMPLE, FIRST_SEARCH, HEEL, Rules};
use crate::ik::turn::smoothstep;
use crate::procedural::creature::Tick;
use crate::procedural::creature::probes::{Spot, apart};
use crate::procedural::spring::lag;

/// How far from the tested place a foot may be planted, and how far the ground may change under it, in leg lengths.
const SLACK: f32 = 0.02;
/// The most leg lengths in a second that a foot rises to clear the ground.
const CLIMB: f32 = 7.0;

impl Foot {
    /// Takes the answers to [`probe`](Self::probe). Returns the height of what is below it, however far down.
    pub fn listen(&mut self, first: usize, rules: &Rules, tick: &mut Tick) -> Option<f32> {
        let (frame, guessed) = (tick.situation.frame, matches!(self.below, Below::Unanswered));
        let depth = self.look_down(first, rules, tick);
        if !self.placed || tick.situation.teleported {
            self.drop_to_ground(rules, frame);
        }
        if self.stage == Stage::Planted {
            match self.below {
                Below::Unanswered if guessed => {}
                Below::Ground { spot }
                    if !guessed && (spot.height_at(self.place) - self.ground.point.y).abs() < SLACK * rules.size =>
                {
                    self.ground.point.y = spot.height_at(self.place);
                }
                _ => self.begin(Stage::Settling, frame),
            }
        }
        if self.stage != Stage::Planted {
            self.look_ahead(first, rules, tick);
        }
        let slack = if self.search.troubled { 1e-3 } else { SLACK } * rules.size;
        let arrived = |hold: &Foothold| self.stage == Stage::Settling && apart(hold.spot.point, self.place) <= slack;
        if let Some(hold) = self.usable_hold().filter(arrived).filter(|_| !self.strained) {
            self.ground = Spot { point: self.place.with_y(hold.spot.height_at(self.place)), ..hold.spot };
            (self.stage, self.over) = (Stage::Planted, 0.0);
            // What counts as straying is measured from here, if it could not stand where the clip has it.
            self.shift =
                if self.search.cause.is_some() || self.search.troubled { self.offset.value } else { self.shift };
        }
        let heel = (self.stage == Stage::Swinging).then(|| tick.answer(first + HEEL)).flatten();
        let heel =
            heel.filter(|it| it.frame >= self.search.since).and_then(|it| tick.ground(&it, self.support.velocity));
        self.find_height(heel, rules, tick.situation.dt);
        self.placed = true;
        depth
    }

    fn look_down(&mut self, first: usize, rules: &Rules, tick: &mut Tick) -> Option<f32> {
        let Some(reply) = tick.answer(first) else {
            (self.below, self.support) = (Below::Unanswered, Default::default());
            return Some(0.0);
        };
        self.timely = reply.frame == tick.situation.frame;
        // Something that passes over a planted foot is not what it stands on.
        let passes = |hit: &crate::SceneHit| {
            hit.id != self.support.id() && tick.spot(hit).point.y > self.place.y + rules.format.max_step * rules.size
        };
        if self.stage == Stage::Planted
            && !tick.situation.teleported
            && matches!(self.below, Below::Ground { .. })
            && reply.hit.as_ref().is_some_and(passes)
        {
            self.below = Below::Ground { spot: self.ground };
            return Some(self.place.y);
        }
        if let Some(hit) = &reply.hit
            && let Some(error) = self.support.observe(hit, reply.frame, self.place, &tick.situation)
        {
            let place = self.place;
            self.carry(&error);
            match self.stage {
                Stage::Swinging => self.place = place.with_y(self.place.y),
                _ => self.offset.value = (self.place - self.sole.tip).with_y(0.0),
            }
        }
        let found = tick.ground(&reply, self.support.velocity);
        self.below = found.filter(|spot| rules.is_in_range(spot)).map_or(Below::Nothing, |spot| Below::Ground { spot });
        found.map(|spot| spot.point.y)
    }

    /// Goes at once to the ground below, where there is no last frame or that was somewhere else.
    fn drop_to_ground(&mut self, rules: &Rules, frame: u64) {
        let Below::Ground { spot } = self.below else { return };
        let expected = if self.stage == Stage::Planted { SLACK } else { rules.format.max_step } * rules.size;
        if !self.placed || (spot.point.y - self.place.y).abs() > expected {
            (self.place.y, self.ground, self.placed) = (spot.height_at(self.place), spot, false);
            self.ground.normal = if spot.normal.y >= rules.flattest { spot.normal } else { Vec3::Y };
            if self.stage == Stage::Planted {
                self.begin(Stage::Settling, frame);
            }
        }
    }

    fn look_ahead(&mut self, first: usize, rules: &Rules, tick: &mut Tick) {
        if matches!(self.below, Below::Unanswered) {
            (self.search.hold, self.search.troubled) = (Some(Foothold::on(Spot::flat(self.aim().with_y(0.0)))), false);
            self.samples = [None; SAMPLES];
            return;
        }
        if self.untested > 0.0 {
            return;
        }
        let drift = self.support.velocity;
        for index in 0..SAMPLES {
            let reply = (self.stage == Stage::Swinging).then(|| tick.answer(first + FIRST_SAMPLE + index)).flatten();
            self.samples[index] =
                reply.filter(|it| it.frame >= self.search.since).and_then(|it| tick.ground(&it, drift));
        }
        let steps =
            |from: Spot, to: &Spot| if to.normal.y >= rules.flattest && rules.can_step(&from, to) { *to } else { from };
        let start =
            self.search.sound_hold().filter(|_| self.stage == Stage::Settling).map_or(self.ground, |it| it.spot);
        let from = self.samples.iter().flatten().fold(start, steps);
        self.search.listen(first + FIRST_SEARCH, &from, drift, rules, tick);
    }

    /// `heel` is the ground under the heel of a foot that swings.
    fn find_height(&mut self, heel: Option<Spot>, rules: &Rules, dt: f32) {
        let (size, way, place) = (rules.size, self.way(), self.place);
        let level = |point: Vec3| match self.stage {
            Stage::Planted => self.ground.height_at(point),
            Stage::Settling => way.to.height_at(point),
            Stage::Swinging => way.level(point),
        };
        // A change of plan moves the level at once, and the foot follows it.
        let sink = |height: f32| {
            height.signum() * (height.abs() - dt * (0.3 * size + 20.0 * height.abs()).min(2.5 * size)).max(0.0)
        };
        let behind = if self.placed { sink(self.before.y - level(self.before)) } else { 0.0 };
        self.place.y = level(place) + behind;

        let hold = self.search.hold.filter(Foothold::is_ground);
        let share = if self.stage == Stage::Swinging { way.share(place) } else { 1.0 };
        let tilt = if self.placed { lag(0.025, dt) } else { 1.0 };
        let hold = hold.or(self.below.spot().map(Foothold::on).filter(Foothold::is_ground));
        for (normal, to) in
            self.normals.iter_mut().zip(hold.map_or([Vec3::Y; 2], |it| [it.sole_normal, it.spot.normal]))
        {
            *normal = normal.lerp(self.ground.normal.lerp(to, share), tilt).normalize_or(Vec3::Y);
        }
        // Ground that turns up late is climbed quickly, but not in one frame.
        let highest = if self.placed { self.lift + CLIMB * size * dt } else { f32::MAX };
        if self.stage == Stage::Planted {
            self.lift = sink(self.lift.min(self.sole.lift.max(0.0) + 2.0 * rules.clearance()))
                .max((-behind).min(highest))
                .max(0.0);
            return;
        }

        // It never moves along the ground without leaving it.
        let gone = apart(place, self.ground.point);
        let clearance = rules.clearance().min(3.0 * gone) / self.normals[1].y.max(0.5);
        let phase = if self.shuffle.seconds > 0.0 { self.shuffle.left / self.shuffle.seconds } else { 0.0 };
        let arc = self.sole.lift.max(4.0 * phase * (1.0 - phase) * self.shuffle.height);
        let mut over = 0.0;
        if self.stage == Stage::Swinging {
            let crest = way.crest(place, &self.samples, self.search.print.span.length(), rules) - self.place.y;
            let leaving = smoothstep(0.0, 0.08 * size, gone).max(smoothstep(0.0, 0.12, self.elapsed));
            over = crest.max(0.0) * leaving * smoothstep(0.0, 0.1 * size, apart(place, way.to.point));
        }
        self.over += (over - self.over) * lag(if over > self.over { 0.015 } else { 0.03 }, dt);
        let floor = match self.below {
            Below::Ground { spot } => {
                // The foot may not have tilted to that ground yet, and on a slope its tip must be higher to be as clear.
                let steeper = (self.normals[1].y / spot.normal.y.max(0.5) - 1.0).max(0.0);
                let room = steeper * (clearance + (self.sole.tip.y - self.sole.lift) / self.normals[1].y.max(0.5));
                (spot.height_at(place) + room - self.place.y).min(self.over + rules.highest_lift())
            }
            _ => 0.0,
        };
        let sole = Spot { point: place.with_y(self.place.y), normal: self.normals[0] };
        let heel =
            heel.map(|it| it.point.y - sole.height_at(it.point)).filter(|&it| it < self.over + rules.highest_lift());
        self.over = self.over.max(floor).max(heel.unwrap_or(0.0)).min(highest);
        // High ground takes the place of some of the clip's arc, so that the foot does not prance.
        self.lift = arc.max(self.over + (0.4 * arc).max(clearance));
    }
}
