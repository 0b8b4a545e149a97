//! What motion matching is doing, in words and in lines.

use std::sync::Arc;

use glam::Vec3;

use super::decide::{Cause, LastSearch};
use super::settings::MatchSettings;
use super::{Cursor, MotionDatabase, MotionQuery, Pilot};
use crate::base::asset::AssetType;
use crate::base::debug::{DebugDraw, Decision, Overlay};
use crate::base::transform::WorldTransform;
use crate::rig::analysis::Travel;

const CANDIDATES: usize = 3;
const WANTED: u32 = 0x30a0ff;
const MATCHED: u32 = 0xffa030;
const TRAIL: u32 = 0x9098a0;

/// What a character's motion matching is playing, and its last search.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MatchReport {
    /// The database of the node that drives the character most.
    pub database: Arc<MotionDatabase>,
    /// The frame that is playing, or `None` if no frame has passed the node's tags yet.
    pub frame: Option<usize>,
    /// The playback rate.
    pub rate: f32,
    /// Whether the last search found nothing that passes the node's tags.
    pub no_match: bool,
    /// Seconds since the last search.
    pub since_search: f32,
    /// The frame that was playing then.
    pub searched_from: Option<usize>,
    /// The frame that the search jumped to, if it did.
    pub jumped_to: Option<usize>,
    search: LastSearch,
}

impl MatchReport {
    /// The query of the last search, for [`MotionDatabase::candidates`].
    pub fn query(&self) -> MotionQuery<'_> {
        self.search.query()
    }
}

impl Pilot {
    /// `None` if the last search was not of this node's database.
    pub fn report(&self, cursor: &Cursor, database: &Arc<MotionDatabase>) -> Option<MatchReport> {
        let last = Some(&self.last).filter(|last| last.database == database.content_hash())?;
        Some(MatchReport {
            database: database.clone(),
            frame: cursor.placed.then(|| cursor.frame(database)),
            rate: cursor.pace(),
            no_match: cursor.stranded,
            since_search: last.age,
            searched_from: last.from.map(|frame| frame as usize),
            jumped_to: last.to.map(|frame| frame as usize),
            search: last.clone(),
        })
    }

    /// What is playing, and then the last search: playing on against the best candidates, channel by channel.
    pub fn explain(&self, cursor: &Cursor, settings: &MatchSettings, weight: f32, decisions: &mut Vec<Decision>) {
        let (database, last) = (&*settings.database, &self.last);
        let mut say = |source: &str, choice: String, weight, detail| {
            decisions.push(Decision { source: source.into(), choice, weight, detail });
        };
        if cursor.placed {
            let (duration, turn) = (cursor.played(database).clip.duration(), cursor.steering.yaw.to_degrees());
            let detail =
                format!("{:.2} of {duration:.2} s at {:.2}x, steered {turn:.0}°/s", cursor.time, cursor.pace());
            say("matching", title(database, cursor.frame(database)), weight, detail);
        }
        if last.database != database.content_hash() {
            return;
        }
        let cause = match last.cause {
            Cause::Entered => "on entering",
            Cause::Interval => "at its interval",
            Cause::SharpInput => "on sharp input",
            Cause::Ending => "as the clip ran out",
            Cause::Tags => "for its tags",
            Cause::Interrupt => "on an interrupt",
        };
        let outcome = if last.to.is_some() { "jumped" } else { "played on" };
        let outcome = if cursor.stranded { "no match" } else { outcome };
        say("search", outcome.into(), weight, format!("{:.2} s ago, {cause}", last.age));
        let query = last.query();
        let playing = last.from.and_then(|frame| database.explain_frame(&query, frame as usize).ok());
        let best = database.candidates(&query, CANDIDATES).unwrap_or_default();
        let rows = playing.iter().map(|it| (it, true)).chain(best.iter().map(|it| (it, false)));
        for (candidate, was_playing) in rows {
            let (frame, parts) = (candidate.frame, database.channels().iter().zip(&candidate.channel_costs));
            let parts: String = parts.map(|(channel, cost)| format!("{} {cost:.2} + ", channel.name())).collect();
            let (time, bias) =
                (database.data.takes[database.take_of(frame)].time_of(frame), database.data.index.bias(frame));
            let note =
                if was_playing { format!("; playing, so {:.2} less", settings.continue_bias) } else { String::new() };
            let detail = format!("at {time:.2} s: {:.2} = {parts}bias {bias:.2}{note}", candidate.cost);
            say("candidates", title(database, frame), f32::from(last.to.or(last.from) == Some(frame as u32)), detail);
        }
    }

    /// Draws the wanted path, the matched one, the way that the character came, and its waypoints.
    pub fn draw(&self, cursor: &Cursor, settings: &MatchSettings, base: &WorldTransform, draw: &mut DebugDraw) {
        let times = || settings.database.channels().iter().flat_map(|channel| channel.times()).copied();
        let (past, future) = (times().fold(-1.0, f32::min), times().fold(0.5, f32::max));
        let mut trace = |path: &dyn Fn(f32) -> Travel, end: f32, height: f32, color: u32| {
            let point = |way: Travel, offset: Vec3| {
                base.transform_point(way.then(Travel { offset, yaw: 0.0 }).offset.with_y(height))
            };
            let along = |step: u8| point(path(end * f32::from(step) / 9.0), Vec3::ZERO);
            (0..9).for_each(|step| draw.line(Overlay::Trajectories, along(step), along(step + 1), color));
            for way in (1..=3).filter(|_| end > 0.0).map(|third| path(end * third as f32 / 3.0)) {
                for wing in [Vec3::new(0.06, 0.0, -0.12), Vec3::new(-0.06, 0.0, -0.12)] {
                    draw.line(Overlay::Trajectories, point(way, Vec3::ZERO), point(way, wing), color);
                }
            }
        };
        let wanted = |time: f32| self.wanted(time, settings.handling.springs, base.scale);
        trace(&|time| wanted(time.min(-1e-3)), past, 0.01, TRAIL);
        trace(&wanted, future, 0.02, WANTED);
        if cursor.placed {
            trace(&|time| cursor.path(&settings.database, time * cursor.pace()), future, 0.03, MATCHED);
        }
        for position in self.course.waypoints() {
            draw.cross(Overlay::Trajectories, position.with_y(base.position.y), 0.12 * base.scale, WANTED);
        }
    }
}

fn title(database: &MotionDatabase, frame: usize) -> String {
    let take = &database.data.takes[database.take_of(frame)];
    format!("{}{}", take.clip.name(), if take.mirrored { ", mirrored" } else { "" })
}
