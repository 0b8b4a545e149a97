//! What all of a character's matching nodes share: its goal, and how it is moved.

use glam::Vec3;

use super::Cursor;
use super::cursor::into_own;
use super::decide::LastSearch;
use super::settings::{Handling, MatchSettings, Movement};
use crate::base::persist::persist_struct;
use crate::rig::analysis::Travel;
use crate::space::trajectory::{Course, Motion, Springs, wrapped};

/// Seconds ahead at which the wanted and the matched path are compared for steering.
const HORIZON: f32 = 0.6;
/// The share of the angle between them that steering takes away in a second.
const STEERING_GAIN: f32 = 5.0;
/// Metres a second between which a character goes from standing, with no heading to steer or pace to match, to moving.
const MOVING: (f32, f32) = (0.15, 0.45);
/// Seconds before an arrival from which what the animation would miss it by is spread over the time left.
const WARP_WINDOW: f32 = 1.2;
/// The most that this adds, in metres and in radians a second.
const MAX_WARP: (f32, f32) = (1.0, 2.5);
/// A clamped character is pulled to the game's by this share of the gap each second, but by no more than this share
/// of its own movement, which hides the sliding.
const PULL: (f32, f32) = (4.0, 0.4);

#[derive(Debug, Default)]
pub(crate) struct Pilot {
    pub course: Course,
    /// Of the node that drives the character most, if any does, with the share of all such nodes.
    pub driver: Option<(Handling, f32)>,
    pub(super) last: LastSearch,
}

persist_struct!(Pilot { course, driver, last });

impl Pilot {
    /// Whether loaded state is finite.
    pub fn is_sound(&self) -> bool {
        let driver = self.driver.is_none_or(|(Handling { springs, max_distance, max_angle, .. }, share)| {
            [springs.velocity, springs.facing].iter().all(|seconds| (1e-3..=1e3).contains(seconds))
                && [max_distance, max_angle, share].iter().all(|value| (0.0..=1e9).contains(value))
        });
        driver && self.course.is_sound()
    }

    /// The wanted path, in the character's own frame and at the size of its clips.
    pub(super) fn wanted(&self, time: f32, springs: Springs, scale: f32) -> Travel {
        let motion = self.course.at(time, springs);
        into_own(motion.offset, motion.yaw, self.course.yaw(), scale)
    }

    /// The [arrival](Course::arrival), once it is near enough to be warped to.
    pub(super) fn near_arrival(&self) -> Option<(f32, Vec3, Option<f32>)> {
        self.course.arrival().filter(|arrival| arrival.0 < WARP_WINDOW)
    }

    /// Bends a cursor's path and pace towards the wanted ones, since no database has every turn and speed.
    pub fn steer(&self, cursor: &mut Cursor, settings: &MatchSettings, scale: f32) {
        let (database, [slowest, fastest]) = (&*settings.database, settings.speed_range);
        let wanted = self.wanted(HORIZON, settings.handling.springs, scale);
        let matched = cursor.path(database, HORIZON * cursor.speed);
        let (wanted_length, matched_length) = (wanted.offset.length(), matched.offset.length());
        let moving = |length: f32| ((length / HORIZON - MOVING.0) / (MOVING.1 - MOVING.0)).clamp(0.0, 1.0);
        let both_move = moving(wanted_length.min(matched_length));
        cursor.wanted_rate =
            1.0 + ((wanted_length / matched_length.max(1e-6)).clamp(slowest, fastest) - 1.0) * both_move;
        cursor.wanted_rate = cursor.wanted_rate.clamp(slowest, fastest);
        let (across, along) = (matched.offset.cross(wanted.offset).y, matched.offset.dot(wanted.offset));
        let (astray, askew) = (libm::atan2f(across, along), wrapped(wanted.yaw - matched.yaw));
        // Turning on planted feet shows, so a character is turned to its facing only while it steps.
        let stepping = moving(matched_length).max((matched.yaw.abs() / HORIZON - 0.3).clamp(0.0, 1.0));
        let error = astray * both_move + askew * (1.0 - both_move) * stepping;
        let yaw = (STEERING_GAIN * error).clamp(-settings.max_steering, settings.max_steering);
        cursor.steering = Travel { offset: Vec3::ZERO, yaw };
        if let Some((due, way, facing)) = self.near_arrival() {
            let target = into_own(way, facing.unwrap_or(0.0), self.course.yaw(), scale);
            let (reached, seconds) = (cursor.path(database, due.max(0.0) * cursor.pace()), due.max(0.06));
            let turn = facing.map_or(0.0, |_| wrapped(target.yaw - reached.yaw) / seconds);
            let offset = ((target.offset - reached.offset) / seconds).clamp_length_max(MAX_WARP.0);
            cursor.steering = Travel { offset, yaw: turn.clamp(-MAX_WARP.1, MAX_WARP.1) };
        }
    }

    /// Lets some seconds pass in which the graph's root motion is `travel`, and returns how the base should move.
    pub fn advance(&mut self, seconds: f32, travel: Travel, scale: f32) -> Travel {
        let (yaw, mut travel, mut now) = (self.course.yaw(), travel, None);
        let in_world = |travel: Travel| Travel { offset: Vec3::ZERO, yaw }.then(travel).offset.with_y(0.0) * scale;
        if let Some((handling, share)) = self.driver {
            let game = self.course.at(seconds, handling.springs);
            let wanted = into_own(game.offset, game.yaw, yaw, scale);
            let gap =
                Travel { offset: (wanted.offset - travel.offset).with_y(0.0), yaw: wrapped(wanted.yaw - travel.yaw) };
            let closed = match handling.movement {
                Movement::Animation => Travel::NONE,
                Movement::Game => gap,
                Movement::Clamped => clamp(gap, travel, seconds, handling.max_distance / scale, handling.max_angle),
            };
            travel = travel.plus(closed, share.min(1.0));
            let follows = handling.movement != Movement::Clamped || share < 0.5;
            now = Some(Motion { offset: if follows { in_world(travel) } else { game.offset }, ..game });
        }
        self.course.advance(seconds, now, in_world(travel), travel.yaw);
        self.last.age += seconds;
        travel
    }
}

/// The part of the gap to the game's character that a clamped one closes, while it moves by `own`.
fn clamp(gap: Travel, own: Travel, seconds: f32, max_distance: f32, max_angle: f32) -> Travel {
    let closed = |gap: f32, own: f32, most: f32| (gap * (PULL.0 * seconds).min(1.0)).min(PULL.1 * own).max(gap - most);
    let distance = closed(gap.offset.length(), own.offset.length(), max_distance);
    let angle = closed(gap.yaw.abs(), own.yaw.abs(), max_angle);
    Travel { offset: gap.offset.normalize_or_zero() * distance, yaw: angle.copysign(gap.yaw) }
}
