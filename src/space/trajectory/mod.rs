//! The path that the game wants a character to take over level ground, and the one that it has taken.

mod goal;
mod motion;
mod route;
mod trail;

use glam::{DVec3, Vec3};

pub use self::goal::{Goal, Waypoint};
use self::goal::{heading, yaw_of};
use self::motion::are_sound;
pub(crate) use self::motion::{Motion, Springs, wrapped};
use self::route::{Route, STILL};
use self::trail::Trail;
use crate::base::axes::AxisMap;
use crate::base::persist::{persist_enum, persist_struct};
use crate::base::transform::WorldTransform;

/// A character that has been at the end of its route for so many seconds, and is within so many metres, is let go.
const SETTLED: (f32, f32) = (1.0, 0.01);
/// Metres a second. A base that moves faster has been put somewhere else.
const FASTEST: f32 = 1e3;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Source {
    #[default]
    Stick,
    Route,
    Host,
}

persist_enum!(Source { 0 => Stick, 1 => Route, 2 => Host });

/// A goal, and how far a character has got with it.
#[derive(Debug, Default)]
pub(crate) struct Course {
    source: Source,
    /// What the stick asks for. With no facing it keeps the one that it has.
    velocity: Vec3,
    facing: Option<f32>,
    route: Route,
    /// Where the game has the character now.
    now: Motion,
    /// Where its base is, and which way that faces.
    place: DVec3,
    yaw: f32,
    /// The base at the start of the last frame, and that frame's seconds.
    last: Option<(DVec3, f32)>,
    /// How the base really moved in that frame.
    measured: Vec3,
    trail: Trail,
}

persist_struct!(Course { source, velocity, facing, route, now, place, yaw, last, measured, trail });

impl Course {
    /// Takes a goal that has passed [`Goal::check`], in the host's axes.
    pub fn aim(&mut self, goal: &Goal, base: &WorldTransform, inward: &AxisMap) {
        let level = |velocity: Vec3| inward.vector(velocity).with_y(0.0).clamp_length_max(FASTEST);
        let (source, velocity) = match *goal {
            Goal::Velocity { velocity, facing } => {
                self.facing = yaw_of(facing, inward).or(heading(level(velocity), STILL));
                (Source::Stick, level(velocity))
            }
            Goal::None => return self.aim(&Goal::Velocity { velocity: Vec3::ZERO, facing: Vec3::ZERO }, base, inward),
            Goal::Path(_) => (Source::Route, Vec3::ZERO),
            Goal::Arrive { velocity, .. } => (Source::Route, level(velocity)),
            Goal::Trajectory(_) => (Source::Host, Vec3::ZERO),
        };
        (self.source, self.velocity) = (source, velocity);
        self.route.set(goal.waypoints(), velocity, base.position, inward);
    }

    /// Starts a frame of `dt` seconds from where the base really is, whatever was planned.
    pub fn observe(&mut self, base: &WorldTransform, teleported: bool, dt: f32) {
        let yaw = heading(base.rotation * Vec3::Z, 1e-3).unwrap_or(self.yaw);
        let moved = self.last.map(|(place, seconds)| ((base.position - place).as_vec3().with_y(0.0), seconds));
        match moved.filter(|(way, seconds)| !teleported && way.length() <= FASTEST * seconds.max(0.01)) {
            Some((way, seconds)) => {
                self.trail.extend(way, yaw, seconds);
                self.measured = if seconds > 0.0 { way / seconds.max(1e-6) } else { self.measured };
            }
            None => {
                self.now = Motion { velocity: self.now.velocity, yaw, ..Motion::default() };
                self.trail = Trail::steady(self.now.velocity, yaw);
            }
        }
        (self.place, self.yaw, self.last) = (base.position, yaw, Some((base.position, dt)));
    }

    /// The way that the base faces.
    pub fn yaw(&self) -> f32 {
        self.yaw
    }

    /// Where the character is wanted some seconds from now, or where it was.
    pub fn at(&self, time: f32, springs: Springs) -> Motion {
        match self.source {
            Source::Host if time >= 0.0 || self.route.reaches_back_to(time) => {
                self.route.verbatim(self.place, self.now.yaw, time)
            }
            _ if time < 0.0 => self.trail.before(-time, self.yaw),
            Source::Route => self.route.planned(self.now, self.place, springs, time),
            _ => self.now.eased(self.velocity, self.facing.unwrap_or(self.now.yaw), springs, time),
        }
    }

    /// The end of a route: the seconds until it is due, the way there, and the facing if it asks for one.
    pub fn arrival(&self) -> Option<(f32, Vec3, Option<f32>)> {
        self.route.end(self.place).filter(|_| self.source == Source::Route)
    }

    /// The places that a route passes.
    pub fn waypoints(&self) -> impl Iterator<Item = DVec3> {
        self.route.positions().filter(|_| self.source == Source::Route)
    }

    /// Lets some seconds pass, in which the plan got to `now` and the base moved and turned. `now` is relative to the
    /// base as it was. Without it, the plan starts again from what the base does.
    pub fn advance(&mut self, seconds: f32, now: Option<Motion>, way: Vec3, turn: f32) {
        (self.place, self.yaw) = (self.place + way.as_dvec3(), wrapped(self.yaw + turn));
        let now =
            now.filter(Motion::is_finite).map(|now| Motion { offset: now.offset - way, yaw: wrapped(now.yaw), ..now });
        self.now = now.unwrap_or(Motion { velocity: self.measured, yaw: self.yaw, ..Motion::default() });
        self.route.clock += f64::from(seconds);
        let Some((due, left, yaw)) = self.arrival() else { return };
        let passes = self.velocity.length() > STILL;
        if (passes && due <= 0.0) || (due < -SETTLED.0 && left.length() < SETTLED.1) {
            (self.source, self.facing) = (Source::Stick, yaw.or(heading(self.velocity, STILL)));
        }
    }

    /// Whether loaded state can be played on.
    pub fn is_sound(&self) -> bool {
        let Motion { offset, velocity, acceleration, yaw, spin } = self.now;
        let vectors = [self.velocity, self.measured, offset, velocity, acceleration];
        let last = self.last.is_none_or(|(place, seconds)| place.is_finite() && (0.0..f32::MAX).contains(&seconds));
        are_sound(&vectors, &[self.yaw, self.facing.unwrap_or(0.0), yaw, spin])
            && last
            && self.place.is_finite()
            && self.route.is_sound()
            && self.trail.is_sound()
    }
}
