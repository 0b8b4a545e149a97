//! When a node searches, what it asks for, and whether it jumps.

use std::ops::Range;

use glam::{Mat4, Vec3};

use super::channel::Subject;
use super::format::ChannelKind;
use super::settings::{MatchSettings, Movement, Wishes};
use super::{Cursor, MotionDatabase, MotionMatch, MotionQuery, Pilot};
use crate::base::asset::AssetType;
use crate::base::name::NameId;
use crate::base::persist::{persist_enum, persist_struct};
use crate::base::simd::Level;
use crate::rig::analysis::Travel;
use crate::space::trajectory::{Springs, wrapped};

/// No jump goes to within so many seconds of the frame that is playing.
const TOO_NEAR: f32 = 0.3;
/// Playback leaves a take with so many seconds to go, so that the old pose still has a velocity to hand over.
const LEAVE_AT: f32 = 0.04;
/// A change in the goal of this much, in metres a second or in radians, is searched for at once.
const SHARP: (f32, f32) = (0.7, 0.6);
/// Seconds ahead at which the wanted path shows what the goal is.
const INTENT: f32 = 1.0;
/// A frame goes nowhere if it travels and turns less than so many metres and radians by then.
const NOWHERE: (f32, f32) = (0.15, 0.3);
/// A goal leads somewhere if its path is longer by then, in metres.
const SOMEWHERE: f32 = 0.45;

/// Why a search was made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Cause {
    #[default]
    Entered,
    Interval,
    SharpInput,
    Ending,
    Tags,
    Interrupt,
}

persist_enum!(Cause { 0 => Entered, 1 => Interval, 2 => SharpInput, 3 => Ending, 4 => Tags, 5 => Interrupt });

/// All that is needed to make a search again, and so to explain it.
#[derive(Clone, Debug, Default)]
pub(super) struct LastSearch {
    /// The content hash of the database.
    pub database: u64,
    pub features: Vec<f32>,
    pub weights: Vec<f32>,
    pub tags: (u64, u64),
    pub skipped: (u32, u32),
    pub cause: Cause,
    /// The frame that was playing, and the one that it jumped to.
    pub from: Option<u32>,
    pub to: Option<u32>,
    /// Seconds since.
    pub age: f32,
    /// The velocity and facing that the goal then asked for.
    intent: (Vec3, f32),
}

persist_struct!(LastSearch { database, features, weights, tags, skipped, cause, from, to, age, intent });

impl LastSearch {
    pub fn query(&self) -> MotionQuery<'_> {
        let ((required_tags, forbidden_tags), skipped) = (self.tags, self.skipped.0..self.skipped.1);
        MotionQuery {
            weights: &self.weights,
            required_tags,
            forbidden_tags,
            skipped,
            ..MotionQuery::new(&self.features)
        }
    }
}

/// The character that searches.
pub(crate) struct Seeker<'a> {
    pub level: Level,
    pub scale: f32,
    /// Its last pose, in base space.
    pub joints: &'a [Mat4],
    /// From 0 to 1: where in the interval its searches fall.
    pub phase: f32,
}

/// What came of a node's turn to think.
pub(crate) enum Outcome {
    PlaysOn,
    /// The cursor that it should cut to.
    Jumps(Cursor),
    /// For the first time in a row, no frame passes its tags.
    NoMatch,
}

struct Live<'a> {
    pilot: &'a Pilot,
    cursor: &'a Cursor,
    seeker: &'a Seeker<'a>,
    springs: Springs,
    /// Whether the wanted path is taken to lead straight ahead.
    straight: bool,
}

impl Subject for Live<'_> {
    fn position(&self, joint: usize) -> Vec3 {
        self.seeker.joints.get(joint).map_or(Vec3::ZERO, |matrix| matrix.w_axis.truncate())
    }

    fn velocity(&self, _: usize) -> Vec3 {
        Vec3::ZERO
    }

    fn path(&self, time: f32) -> Travel {
        let wanted = self.pilot.wanted(time / self.cursor.speed.max(0.1), self.springs, self.seeker.scale);
        if self.straight && time > 0.0 {
            Travel { offset: Vec3::Z * wanted.offset.length(), yaw: 0.0 }
        } else {
            self.cursor.sided(wanted)
        }
    }

    fn curve(&self, _: NameId) -> f32 {
        0.0
    }
}

impl Cursor {
    /// Seconds until it must think again.
    pub fn horizon(&self, database: &MotionDatabase) -> f32 {
        let leaves = self.placed && !self.stranded && self.pace() > 0.0;
        let ending = if leaves { (self.runway(database) - LEAVE_AT) / self.pace() } else { f32::MAX };
        self.wait.min(ending).max(1.0 / 240.0)
    }
}

impl Pilot {
    /// Makes room, so that no search of this database allocates.
    pub fn reserve(&mut self, database: &MotionDatabase) {
        let LastSearch { features, weights, .. } = &mut self.last;
        features.reserve_exact(database.feature_count().saturating_sub(features.len()));
        weights.reserve_exact(database.channels().len().saturating_sub(weights.len()));
    }

    /// Searches if there is cause to.
    pub fn think(&mut self, cursor: &mut Cursor, settings: &MatchSettings, wishes: Wishes, seeker: &Seeker) -> Outcome {
        let (database, ahead) = (&*settings.database, self.course.at(INTENT, settings.handling.springs));
        let intent = (ahead.velocity / seeker.scale, ahead.yaw);
        let cause = self.cause(cursor, database, wishes, intent);
        // The beat is kept through forced searches, or a crowd that is given one order would fall into step.
        if !cursor.placed && !cursor.stranded {
            cursor.wait = settings.interval * (1.0 - seeker.phase);
        } else if cursor.wait <= 0.0 {
            cursor.wait = settings.interval + cursor.wait % settings.interval;
        }
        let Some(cause) = cause else { return Outcome::PlaysOn };
        let from = cursor.placed.then(|| cursor.frame(database));
        let may_stay = matches!(cause, Cause::Interval | Cause::SharpInput) && !cursor.stranded;
        let staying = from.filter(|_| may_stay);
        let stands = |found: Option<MotionMatch>| {
            found.map(|it| it.frame).or(staying).is_some_and(|frame| goes_nowhere(database, frame))
        };
        self.ask(cursor, settings, wishes, seeker, false);
        let mut found = self.search(settings, seeker.level, from, staying);
        // Without turns in the data, standing is nearer to a path that leads aside than walking is, and one that stands
        // is not steered. So it sets off straight ahead, and steering brings it round.
        if stands(found) && self.could_steer_round(settings, seeker.scale) {
            let skipped = self.last.skipped;
            self.ask(cursor, settings, wishes, seeker, true);
            match self.search(settings, seeker.level, from, staying) {
                ahead if !stands(ahead) => found = ahead,
                _ => {
                    self.ask(cursor, settings, wishes, seeker, false);
                    self.last.skipped = skipped;
                }
            }
        }
        let last = &mut self.last;
        (last.cause, last.intent, last.age) = (cause, intent, 0.0);
        (last.from, last.to) = (from.map(|frame| frame as u32), found.map(|found| found.frame as u32));
        let was_stranded = std::mem::replace(&mut cursor.stranded, found.is_none() && !may_stay);
        match found {
            Some(found) => Outcome::Jumps(jumped(cursor, database, found.frame)),
            None if cursor.stranded && !was_stranded => Outcome::NoMatch,
            None => Outcome::PlaysOn,
        }
    }

    /// The best frame for the last query, away from the one that is playing. It must beat `staying`, if that is given.
    fn search(
        &mut self,
        settings: &MatchSettings,
        level: Level,
        from: Option<usize>,
        staying: Option<usize>,
    ) -> Option<MotionMatch> {
        let (database, last) = (&*settings.database, &mut self.last);
        let Range { start, end } = from.map_or(0..0, |frame| database.frames_near(frame, TOO_NEAR));
        last.skipped = (start, end);
        let mut query = last.query();
        if let Some(frame) = staying {
            query.max_cost = database.cost(level, &query, frame) - settings.continue_bias;
        }
        let found = database.best(level, &query);
        if found.is_some() || staying.is_some() {
            return found;
        }
        // A database may have nothing else.
        last.skipped = (0, 0);
        database.best(level, &last.query())
    }

    /// Whether the goal leads somewhere, and only steering would turn the character to it.
    fn could_steer_round(&self, settings: &MatchSettings, scale: f32) -> bool {
        settings.max_steering > 0.0
            && settings.handling.movement != Movement::Game
            && self.near_arrival().is_none()
            && self.wanted(INTENT, settings.handling.springs, scale).offset.length() > SOMEWHERE
    }

    fn cause(&self, cursor: &Cursor, database: &MotionDatabase, wishes: Wishes, intent: (Vec3, f32)) -> Option<Cause> {
        if cursor.stranded {
            return (cursor.wait <= 0.0 || self.last.tags != (wishes.required, wishes.forbidden))
                .then_some(Cause::Tags);
        }
        let (tags, before) = (database.data.index.tags(cursor.frame(database)), self.last.intent);
        let causes = [
            (!cursor.placed, Cause::Entered),
            ((wishes.required & !tags) | (wishes.forbidden & tags) != 0, Cause::Tags),
            (cursor.runway(database) <= LEAVE_AT + 1e-4 && self.last.age > 0.0, Cause::Ending),
            (wishes.interrupt && self.last.age > 0.0, Cause::Interrupt),
            (intent.0.distance(before.0) > SHARP.0 || wrapped(intent.1 - before.1).abs() > SHARP.1, Cause::SharpInput),
            (cursor.wait <= 0.0, Cause::Interval),
        ];
        causes.into_iter().find_map(|(holds, cause)| holds.then_some(cause))
    }

    /// Makes the query: the pose that is playing, and the path that is wanted. A node that was just entered has no
    /// frame yet, and goes by where the character's joints are.
    fn ask(&mut self, cursor: &Cursor, settings: &MatchSettings, wishes: Wishes, seeker: &Seeker, straight: bool) {
        let (database, mut features) = (&*settings.database, std::mem::take(&mut self.last.features));
        features.resize(database.feature_count(), 0.0);
        database.read_features(cursor.frame(database), &mut features);
        self.last.weights.clear();
        self.last.weights.extend(wishes.weights);
        for (index, channel) in database.channels().iter().enumerate() {
            let live = Live { pilot: self, cursor, seeker, springs: settings.handling.springs, straight };
            match channel.kind {
                ChannelKind::Path | ChannelKind::Facing => channel.measure(&live, &mut features),
                _ if cursor.placed => {}
                ChannelKind::Position if !cursor.mirrored => channel.measure(&live, &mut features),
                _ => self.last.weights[index] = 0.0,
            }
        }
        (self.last.features, self.last.database) = (features, database.content_hash());
        self.last.tags = (wishes.required, wishes.forbidden);
    }
}

fn goes_nowhere(database: &MotionDatabase, frame: usize) -> bool {
    let take = &database.data.takes[database.take_of(frame)];
    let way = take.travel(take.time_of(frame), take.time_of(frame) + INTENT);
    way.offset.length() < NOWHERE.0 && way.yaw.abs() < NOWHERE.1
}

/// The cursor at another frame. It keeps its place between frames, so that the steps keep their rhythm.
fn jumped(cursor: &Cursor, database: &MotionDatabase, frame: usize) -> Cursor {
    let between = cursor.time - cursor.played(database).time_of(cursor.frame(database));
    let mut next = Cursor::clone(cursor);
    (next.placed, next.take) = (true, database.take_of(frame) as u32);
    let take = next.played(database);
    let most = 0.49 * take.interval();
    next.time = (take.time_of(frame) + between.clamp(-most, most)).clamp(0.0, take.clip.duration());
    next
}
