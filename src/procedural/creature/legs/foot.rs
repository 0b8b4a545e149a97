//! One foot's state, and where it goes along the ground. [`height`](super::height) decides how high.
//!
//! Everything is in base space, and each frame carries it over by how the base has moved over the foot's own ground.

use glam::Vec3;

use super::foothold::Foothold;
use super::gait::{Gait, Observation, Pace, yaw_of};
use super::limb::{Leg, Sole};
use super::search::{FARTHEST, Search};
use super::support::Support;
use super::way::{DirectWay, SAMPLES};
use super::{FIRST_SAMPLE, FIRST_SEARCH, HEEL, Rules};
use crate::base::persist::{persist_enum, persist_struct};
use crate::base::transform::Transform;
use crate::ik::turn::{self, smoothstep};
use crate::procedural::creature::Tick;
use crate::procedural::creature::probes::{Spot, apart};
use crate::procedural::spring::{Spring, lag};

/// The most that a planted foot is turned against its leg, in radians.
const MAX_TWIST: f32 = 0.7;
/// In mid-swing, a sound foothold is tested again after this many seconds.
const RETEST: f32 = 0.06;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Stage {
    Swinging,
    /// The clip has it down, but it has yet to reach a foothold. It hovers just above the ground.
    #[default]
    Settling,
    Planted,
}

persist_enum!(Stage { 0 => Swinging, 1 => Settling, 2 => Planted });

/// What is known of the ground straight below.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Below {
    /// Nobody answered, so it is taken to be the base's plane.
    #[default]
    Unanswered,
    Nothing,
    Ground {
        spot: Spot,
    },
}

persist_enum!(Below { 0 => Unanswered, 1 => Nothing, 2 => Ground { spot } });

impl Below {
    pub fn spot(self) -> Option<Spot> {
        if let Self::Ground { spot } = self { Some(spot) } else { None }
    }
}

/// A step that the clip does not take.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Shuffle {
    pub left: f32,
    pub seconds: f32,
    pub height: f32,
}

persist_struct!(Shuffle { left, seconds, height });

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Foot {
    /// Whether there is a last frame to go on from, for the planning and for the heights.
    pub started: bool,
    pub placed: bool,
    pub stage: Stage,
    /// The seconds since it lifted, or began to settle.
    pub elapsed: f32,
    pub sole: Sole,
    pub gait: Gait,
    pub pace: Pace,
    pub support: Support,
    /// Where the tip is along the ground, with the height that it is lifted from. And that in the last frame.
    pub place: Vec3,
    pub before: Vec3,
    /// How far the tip is above standing there.
    pub lift: f32,
    /// The part of that which takes it over high ground.
    pub over: f32,
    /// From the animated tip to the place.
    pub offset: Spring<Vec3>,
    /// What the offset is to be on landing, to avoid a bad place.
    pub shift: Vec3,
    /// How far it is turned from the animated foot about the vertical.
    pub twist: f32,
    /// The normals that the foot and its toes are tilted to.
    pub normals: [Vec3; 2],
    /// What it stands on, or last did.
    pub ground: Spot,
    pub below: Below,
    pub samples: [Option<Spot>; SAMPLES],
    pub search: Search,
    /// The seconds since its way and its foothold were asked about, and whether answers come in the frame that asks.
    pub untested: f32,
    pub timely: bool,
    /// The seconds until it lands.
    pub left: f32,
    pub shuffle: Shuffle,
    /// The share of the direct way in its swing.
    pub directness: f32,
    /// Whether the leg fell short in the last frame.
    pub strained: bool,
}

persist_struct!(Foot {
    started,
    placed,
    stage,
    elapsed,
    sole,
    gait,
    pace,
    support,
    place,
    before,
    lift,
    over,
    offset,
    shift,
    twist,
    normals,
    ground,
    below,
    samples,
    search,
    untested,
    timely,
    left,
    shuffle,
    directness,
    strained
});

/// A leg as this frame's clip has it.
pub(super) struct Animated<'a> {
    pub leg: &'a Leg,
    pub sole: Sole,
    /// The tip before the spine bends, and what the bend does to it.
    pub tip: Vec3,
    pub bend: &'a Transform,
    /// For how long its own team, and the other, have had a foot in the air, if they have.
    pub lifted: [Option<f32>; 2],
}

impl Foot {
    pub fn carry(&mut self, by: &Transform) {
        (self.place, self.before) = (by.transform_point(self.place), by.transform_point(self.before));
        self.normals = self.normals.map(|normal| by.rotation * normal);
        self.ground.carry(by);
        self.search.carry(by);
        self.samples.iter_mut().flatten().for_each(|sample| sample.carry(by));
        self.twist += if self.stage == Stage::Swinging { 0.0 } else { yaw_of(by.rotation) };
    }

    /// Follows the clip for a frame, and moves along the ground.
    pub fn plan(&mut self, animated: &Animated, rules: &Rules, tick: &Tick) {
        let (Animated { leg, sole, tip, .. }, dt, frame) = (animated, tick.situation.dt, tick.situation.frame);
        let mut seen = Observation {
            tip: *tip,
            lift: sole.lift,
            velocity: Vec3::ZERO,
            pace: Vec3::ZERO,
            marked: leg
                .contact_curve
                .map(|name| tick.posture.curve(name, -1.0))
                .filter(|&it| it >= 0.0)
                .map(|it| it > 0.5),
            contact_height: rules.format.contact_height * rules.size,
            size: rules.size,
        };
        if !self.started {
            let (place, gait) = (sole.tip.with_y(0.0), Gait::start(&seen, leg.home));
            let (ground, normals) = (Spot::flat(place), [Vec3::Y; 2]);
            *self = Self { started: true, sole: *sole, gait, place, ground, normals, ..Self::default() };
            self.begin(if gait.down { Stage::Settling } else { Stage::Swinging }, frame);
        } else {
            let mut carry = self.support.carry(&tick.motion, self.place, dt);
            if matches!(self.below, Below::Unanswered) {
                carry.translation.y = 0.0;
            }
            self.before = self.place;
            self.carry(&carry);
            if dt > 1e-6 {
                self.pace.follow(&carry, dt);
                let moved = (sole.tip - carry.transform_point(self.sole.tip)).with_y(sole.lift - self.sole.lift);
                (seen.velocity, seen.pace) = (moved / dt, self.pace.velocity_at(sole.tip));
                self.gait.advance(&seen, leg.home, dt);
                self.twist -= yaw_of(sole.heading * self.sole.heading.conjugate());
                self.change_stage(animated, rules, frame, dt);
            }
        }
        self.sole = *sole;
        self.search.print.span = sole.heading * leg.print;
        match self.stage {
            Stage::Swinging => self.swing(animated, seen.velocity.with_y(0.0), rules, tick),
            Stage::Settling => self.settle(rules, dt),
            Stage::Planted => {}
        }
        if self.stage != Stage::Swinging {
            (self.left, self.search.natural, self.search.print.hip) =
                (0.0, sole.tip, sole.hip + Vec3::Y * self.place.y);
            self.offset = Spring::at_rest((self.place - sole.tip).with_y(0.0));
        }
    }

    /// Starts looking for a foothold anew, from where it is.
    pub fn begin(&mut self, stage: Stage, frame: u64) {
        (self.stage, self.elapsed, self.search) = (stage, 0.0, Search::new(frame));
        (self.ground.point, self.samples, self.directness) = (self.place, [None; SAMPLES], 0.0);
        if stage == Stage::Swinging {
            self.shift = Vec3::ZERO;
        }
    }

    fn change_stage(&mut self, animated: &Animated, rules: &Rules, frame: u64, dt: f32) {
        self.elapsed += dt;
        self.shuffle.left = (self.shuffle.left - dt).max(0.0);
        if !self.gait.down && (self.stage != Stage::Swinging || self.gait.elapsed == 0.0) {
            return self.begin(Stage::Swinging, frame);
        }
        if self.stage == Stage::Swinging || matches!(self.below, Below::Nothing) {
            return;
        }
        let (stray, most) = ((self.offset.value - self.shift).length(), rules.format.max_drift * rules.size);
        let twisted = self.twist.abs() / MAX_TWIST;
        let steps = if self.gait.stands(rules.size) {
            // A clip that stands gets its feet back under it, a team at a time while that will do.
            let at_rest = self.pace.velocity_at(self.place).length() < 0.05 * rules.size;
            let patience = match animated.lifted {
                [None, None] if at_rest => 0.25,
                [None, None] => 0.35,
                [Some(seconds), None] if seconds < 0.05 && !at_rest => 0.1,
                [Some(_), None] => 0.6,
                [_, Some(_)] => 1.4,
            };
            (stray / most).max(twisted) > patience
                || (self.strained && stray > 0.3 * most && animated.lifted[1].is_none())
        } else {
            // One that walks will soon lift the foot. Where it slides, the pinned foot may well be the better placed.
            let outstretched = apart(self.place, animated.bend.transform_point(animated.leg.home)) > 1.5 * most;
            (stray > most && (outstretched || self.strained)) || twisted > 1.5
        };
        if steps && self.elapsed > 0.1 {
            let seconds = 0.28 * rules.size.sqrt();
            let height = (0.4 * stray).max(0.04 * rules.size).min(0.1 * rules.size);
            self.shuffle = Shuffle { left: seconds, seconds, height };
            self.begin(Stage::Swinging, frame);
        }
    }

    /// `slide` is how the animated tip moves over the ground.
    fn swing(&mut self, animated: &Animated, slide: Vec3, rules: &Rules, tick: &Tick) {
        let (sole, dt, size) = (self.sole, tick.situation.dt, rules.size);
        let mut lead = Vec3::ZERO;
        if self.gait.down {
            // A foot that the base drags along lands ahead, so that it can stay down for longer.
            let pace = self.pace.velocity_at(sole.tip);
            let slide = pace * (slide.dot(pace) / (pace.length_squared() + 1e-9)).clamp(0.0, 1.0);
            self.left = self.shuffle.left;
            lead = (slide * self.shuffle.seconds).clamp_length_max(0.3 * rules.format.max_drift * size);
            lead *= f32::from(self.left > 0.0);
            self.search.natural = sole.tip + slide * self.left + lead;
        } else {
            let (left, landing) = self.gait.landing(animated.tip, self.pace.velocity_at(sole.tip).length(), size);
            self.left = left;
            self.search.natural = self.base_after(left, tick).transform_point(animated.bend.transform_point(landing));
        }
        self.search.print.hip = sole.hip + Vec3::Y * self.place.y + self.pace.velocity * self.left.min(0.15);
        let lands = self.gait.down && self.left == 0.0;
        let hold = self.search.hold.filter(|_| self.search.sound_hold().is_some() || self.left < 0.2);
        if let Some(hold) = hold.filter(|_| self.search.troubled && !lands) {
            self.shift = (hold.spot.point - self.search.natural).with_y(0.0).clamp_length_max(FARTHEST * size);
        }
        if !lands || self.shuffle.seconds == 0.0 {
            arrive(&mut self.offset, self.shift + lead, (self.left - 0.03).max(0.06), dt);
        }
        self.twist *= 1.0 - lag(0.06, dt);

        // The farther the step is from the clip's, the less of the clip's flourish is safe.
        let natural = (sole.tip + self.offset.value).with_y(self.place.y);
        let way = self.way();
        let uneven = self.shift.length() + way.from.step_to(&way.to);
        let wanted = rules.format.directness * smoothstep(0.03 * size, 0.15 * size, uneven);
        self.directness += (wanted * f32::from(self.left > 0.0) - self.directness) * lag(0.06, dt);
        self.place = natural.lerp(way.at(way.share(natural)), self.directness).with_y(self.place.y);
        if lands {
            (self.stage, self.elapsed, self.shuffle) = (Stage::Settling, 0.0, Shuffle::default());
        }
    }

    fn settle(&mut self, rules: &Rules, dt: f32) {
        let goal = match self.usable_hold() {
            Some(hold) => hold.spot.point,
            // With nothing to stand on, it goes with the clip.
            None if matches!(self.below, Below::Nothing) || self.search.is_exhausted() => {
                self.twist *= 1.0 - lag(0.1, dt);
                self.place = (self.sole.tip + self.offset.value * (1.0 - lag(0.1, dt))).with_y(self.place.y);
                return;
            }
            None => return,
        };
        let speed = 0.5 * rules.size + 12.0 * apart(goal, self.place);
        self.place = self.place.move_towards(goal.with_y(self.place.y), speed * dt);
    }

    /// A sound foothold, or else the least bad once all have been tried.
    pub fn usable_hold(&self) -> Option<Foothold> {
        self.search.sound_hold().or(self.search.hold.filter(|_| self.search.is_exhausted()))
    }

    /// Where the base will be: along the way that it has been given, or else as it moves now.
    fn base_after(&self, seconds: f32, tick: &Tick) -> Transform {
        let Some(way) = tick.intent.way.as_ref().filter(|way| way.speed > 0.0) else { return self.pace.after(seconds) };
        let (base, distance) =
            (&tick.situation.base, self.pace.velocity.length() * tick.situation.base.scale * seconds);
        let turned = turn::between(way.direction(0.0), way.direction(distance));
        Transform::new(base.rotation.conjugate() * way.at(distance) / base.scale, turned)
    }

    /// Where it is expected to land.
    pub fn aim(&self) -> Vec3 {
        if self.stage == Stage::Swinging { self.search.natural + self.shift } else { self.place }
    }

    pub fn way(&self) -> DirectWay {
        let to = match (self.search.hold.filter(Foothold::is_ground), self.below) {
            (Some(hold), _) => hold.spot,
            (None, Below::Ground { spot }) => Spot::flat(self.aim().with_y(spot.point.y)),
            (None, _) => Spot::flat(self.aim().with_y(0.0)),
        };
        DirectWay { from: self.ground, to }
    }

    /// Asks about the ground below it and, unless it is planted, on its way and where it will land.
    pub fn probe(&mut self, first: usize, leg: &Leg, rules: &Rules, tick: &mut Tick) {
        let (format, above, down) = (rules.format, Vec3::Y * (0.7 * rules.size), Vec3::NEG_Y * (2.0 * rules.size));
        let top = self.place.with_y((self.place.y + self.over).max(0.0)) + above;
        tick.cast(first, [top, down], 0.0, format.layers);
        let (mut aim, dt) = (self.aim(), tick.situation.dt);
        let calm =
            self.timely && !self.search.troubled && self.search.sound_hold().is_some() && self.elapsed > 2.5 * dt;
        self.untested =
            if calm && self.left > 1.5 * RETEST && self.untested + dt < RETEST { self.untested + dt } else { 0.0 };
        match self.stage {
            Stage::Planted => return,
            Stage::Settling => aim.y = self.place.y.max(0.0),
            Stage::Swinging => {
                tick.cast(
                    first + HEEL,
                    [top + (self.sole.ankle - self.sole.tip).with_y(0.0), down],
                    0.0,
                    format.layers,
                );
                if self.untested > 0.0 {
                    return;
                }
                // Each ray starts above the ground that those before it have found, so that they feel their way uphill.
                let mut last = self.ground;
                for (index, sample) in self.samples.iter().enumerate() {
                    let point = self.ground.point.lerp(aim, (index + 1) as f32 / (SAMPLES + 1) as f32);
                    let layers = format.layers | format.obstacle_layers;
                    tick.cast(
                        first + FIRST_SAMPLE + index,
                        [point.with_y(guess(&last, point)) + above, down],
                        0.0,
                        layers,
                    );
                    last = sample.filter(|it| rules.can_step(&last, it)).unwrap_or(last);
                }
                aim.y = guess(&last, aim);
            }
        }
        let inward = if leg.home.x > 0.0 { Vec3::NEG_X } else { Vec3::X };
        self.search.ask(first + FIRST_SEARCH, aim, inward, rules, tick);
    }

    pub fn is_finite(&self) -> bool {
        let Self { place, offset, normals, pace, ground, .. } = self;
        let sum = place + offset.value + offset.velocity + normals[0] + normals[1] + pace.velocity + ground.point;
        (sum.element_sum() + self.lift + self.over + self.twist + self.directness + pace.yaw_rate).is_finite()
    }
}

/// Moves along the cubic that comes to rest at `goal` in `seconds`.
fn arrive(state: &mut Spring<Vec3>, goal: Vec3, seconds: f32, dt: f32) {
    let (share, gap, push) = ((dt / seconds).min(1.0), goal - state.value, state.velocity * seconds);
    let rest = 1.0 - share;
    state.value += gap * (share * share * (3.0 - 2.0 * share)) + push * (share * rest * rest);
    state.velocity = (gap * (6.0 * share * rest) + push * (rest * (1.0 - 3.0 * share))) / seconds;
}

/// The height of the ground some way from a known spot. Its slope may go on or end, and half of it is near either.
fn guess(known: &Spot, point: Vec3) -> f32 {
    0.5 * (known.point.y + known.height_at(point))
}
