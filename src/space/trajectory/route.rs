//! Waypoints with times, and the way through them.

use glam::{DVec3, Vec3};

use super::goal::{Waypoint, heading, yaw_of};
use super::motion::{Motion, Springs, are_sound, wrapped};
use crate::base::axes::AxisMap;
use crate::base::persist::persist_struct;

/// A waypoint other than the last counts as passed this many seconds early, so that a near miss is no swerve.
const PASSED: f32 = 0.15;
/// In the last seconds of a leg, a character that is behind arrives late rather than impossibly fast.
const HURRY: f32 = 0.5;
/// Metres within which a character steps to a waypoint without turning to it.
const SIDESTEP: f32 = 0.8;
/// Slower than this, in metres a second, there is no way of travel to face.
pub(super) const STILL: f32 = 0.05;
/// Metres. A goal that is farther counts as this far, which keeps every sum finite.
const FARTHEST: f32 = 1e6;

#[derive(Clone, Copy, Debug)]
struct Stop {
    position: DVec3,
    yaw: Option<f32>,
    /// On the route's clock.
    time: f32,
}

persist_struct!(Stop { position, yaw, time });

#[derive(Debug, Default)]
pub(super) struct Route {
    stops: Vec<Stop>,
    /// Seconds since it was given.
    pub clock: f64,
    pub end_velocity: Vec3,
    /// Its fastest leg, in metres a second.
    pace: f32,
}

persist_struct!(Route { stops, clock, end_velocity, pace });

fn level(way: DVec3) -> Vec3 {
    way.with_y(0.0).clamp_length_max(FARTHEST.into()).as_vec3()
}

impl Route {
    pub fn set(&mut self, points: &[Waypoint], end_velocity: Vec3, from: DVec3, inward: &AxisMap) {
        let stop = |it: &Waypoint| Stop {
            position: inward.position(it.position),
            yaw: yaw_of(it.facing, inward),
            time: it.time,
        };
        self.stops.clear();
        self.stops.extend(points.iter().map(stop));
        (self.clock, self.end_velocity, self.pace) = (0.0, end_velocity, end_velocity.length());
        let mut before = Stop { position: from, yaw: None, time: 0.0 };
        for &stop in &self.stops {
            let speed = level(stop.position - before.position).length() / (stop.time - before.time).max(PASSED);
            (self.pace, before) = (self.pace.max(speed), stop);
        }
    }

    pub fn is_sound(&self) -> bool {
        let sound = |stop: &Stop| {
            stop.position.abs().cmple(DVec3::splat(1e30)).all() && are_sound(&[], &[stop.time, stop.yaw.unwrap_or(0.0)])
        };
        self.stops.iter().all(sound)
            && self.pace >= 0.0
            && are_sound(&[self.end_velocity], &[self.clock as f32, self.pace])
    }

    pub fn positions(&self) -> impl Iterator<Item = DVec3> {
        self.stops.iter().map(|stop| stop.position)
    }

    fn due(&self, stop: &Stop) -> f32 {
        (f64::from(stop.time) - self.clock) as f32
    }

    /// The last stop: the seconds until it is due, the way to it from a place, and its facing if it has one.
    pub fn end(&self, from: DVec3) -> Option<(f32, Vec3, Option<f32>)> {
        self.stops.last().map(|stop| (self.due(stop), level(stop.position - from), stop.yaw))
    }

    /// Some seconds along a way that starts with `motion`, relative to a base, and passes the stops ahead on time.
    pub fn planned(&self, mut motion: Motion, base: DVec3, springs: Springs, time: f32) -> Motion {
        let passed = self.stops.partition_point(|stop| self.due(stop) < PASSED);
        let mut start = 0.0;
        for (index, stop) in self.stops.iter().enumerate().skip(passed.min(self.stops.len().saturating_sub(1))) {
            let offset = level(stop.position - base);
            let (way, mut seconds) = (offset - motion.offset, (self.due(stop) - start).max(1e-3));
            if seconds < HURRY {
                seconds = seconds.max(way.length() / (1.5 * self.pace + 0.5));
            }
            let onward = |next: &Stop| level(next.position - stop.position) / (next.time - stop.time).max(1e-3);
            let velocity = self.stops.get(index + 1).map_or(self.end_velocity, |next| {
                // It takes a corner no faster than the slower leg, and so comes to rest before a wait.
                let (before, after) = (way / seconds, onward(next));
                ((before + after) * 0.5).clamp_length_max(before.length().min(after.length()))
            });
            let travel_yaw = heading(way, SIDESTEP).unwrap_or(motion.yaw);
            let yaw = stop.yaw.or(heading(velocity, STILL)).unwrap_or(travel_yaw);
            let end = Motion { offset, velocity, yaw, ..Motion::default() };
            motion = motion.towards(end, travel_yaw, springs, seconds, (time - start).min(seconds));
            start += seconds;
            if time <= start {
                return motion;
            }
        }
        Motion { offset: motion.offset + motion.velocity * (time - start), ..motion }
    }

    /// The stops as they are, at some seconds from now. Past the ends it goes straight on. `yaw` serves where the
    /// stops neither face nor go anywhere.
    pub fn verbatim(&self, base: DVec3, yaw: f32, time: f32) -> Motion {
        let after =
            self.stops.partition_point(|stop| self.due(stop) < time).max(1).min(self.stops.len().saturating_sub(1));
        let (Some(from), Some(to)) = (self.stops.get(after.saturating_sub(1)), self.stops.get(after)) else {
            return Motion { yaw, ..Motion::default() };
        };
        let (span, since) = ((to.time - from.time).max(1e-3), time - self.due(from));
        let velocity = level(to.position - from.position) / span;
        let [start, end] = [from, to].map(|stop| stop.yaw.or(heading(velocity, STILL)).unwrap_or(yaw));
        let yaw = start + wrapped(end - start) * (since / span).clamp(0.0, 1.0);
        let offset = (level(from.position - base) + velocity * since).clamp_length_max(FARTHEST);
        Motion { offset, velocity, yaw, ..Motion::default() }
    }

    /// Whether it says where the character was so many seconds from now.
    pub fn reaches_back_to(&self, time: f32) -> bool {
        self.stops.first().is_some_and(|stop| self.due(stop) <= time)
    }
}
