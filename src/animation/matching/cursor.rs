//! A node's place in its database.

use glam::Vec3;

use super::MotionDatabase;
use super::take::Take;
use crate::animation::tasks::PoseStack;
use crate::base::limits::all_in_range;
use crate::base::persist::persist_struct;
use crate::base::simd::Simd;
use crate::rig::analysis::Travel;

/// Seconds in which the playback rate gets most of the way to the wanted one.
const RATE_LAG: f32 = 0.15;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    /// Whether a search has given it a frame.
    pub placed: bool,
    pub(super) take: u32,
    pub(super) time: f32,
    /// The playback rate, and what that is easing to.
    pub(super) rate: f32,
    pub(super) wanted_rate: f32,
    /// What steering adds to its root motion each second.
    pub(super) steering: Travel,
    /// Seconds until its next regular search.
    pub(super) wait: f32,
    /// Whether its last search found nothing.
    pub stranded: bool,
    /// From the graph above it: its speed, its share of the root motion, how loud its footsteps are, and its side.
    pub speed: f32,
    pub drive: f32,
    pub voice: f32,
    pub mirrored: bool,
    /// A bit for each foot that it last had down.
    down: u8,
}

persist_struct!(Cursor {
    placed,
    take,
    time,
    rate,
    wanted_rate,
    steering,
    wait,
    stranded,
    speed,
    drive,
    voice,
    mirrored,
    down
});

impl Cursor {
    pub const NEW: Self = Self {
        placed: false,
        take: 0,
        time: 0.0,
        rate: 1.0,
        wanted_rate: 1.0,
        steering: Travel::NONE,
        wait: 0.0,
        stranded: false,
        speed: 1.0,
        drive: 0.0,
        voice: 0.0,
        mirrored: false,
        down: 3,
    };

    /// Whether a loaded cursor can play this database.
    pub fn fits(&self, database: &MotionDatabase) -> bool {
        let Travel { offset, yaw } = self.steering;
        let take = database.data.takes.get(self.take as usize);
        all_in_range(&[self.wait, offset.length(), yaw])
            && [self.rate, self.wanted_rate, self.speed].iter().all(|pace| (0.0..=100.0).contains(pace))
            && [self.drive, self.voice].iter().all(|share| (0.0..=2.0).contains(share))
            && take.is_some_and(|take| (0.0..=take.clip.duration()).contains(&self.time))
    }

    pub(super) fn played<'a>(&self, database: &'a MotionDatabase) -> &'a Take {
        &database.data.takes[self.take as usize]
    }

    pub(super) fn frame(&self, database: &MotionDatabase) -> usize {
        self.played(database).nearest_frame(self.time)
    }

    /// Seconds of the clip that pass in one of the character's.
    pub(super) fn pace(&self) -> f32 {
        self.rate * self.speed
    }

    /// Seconds of the clip that are left to play.
    pub(super) fn runway(&self, database: &MotionDatabase) -> f32 {
        let take = self.played(database);
        let (frame, share) = take.locate(self.time);
        database.data.runways[frame] - share * take.interval()
    }

    /// Where so many seconds of the clip lead.
    pub(super) fn path(&self, database: &MotionDatabase, seconds: f32) -> Travel {
        self.sided(self.played(database).travel(self.time, self.time + seconds))
    }

    /// Turns a way in the database into one for the character, or back.
    pub(super) fn sided(&self, travel: Travel) -> Travel {
        if self.mirrored { travel.mirrored() } else { travel }
    }

    /// The clip's own root motion, per second.
    pub fn velocity(&self, database: &MotionDatabase) -> Travel {
        const STEP: f32 = 1.0 / 60.0;
        Travel::NONE.plus(self.path(database, STEP), f32::from(self.placed) * self.pace() / STEP)
    }

    /// Plays on. Returns the root motion, and a bit for each foot that landed.
    pub fn advance(&mut self, database: &MotionDatabase, seconds: f32) -> (Travel, u8) {
        self.wait = (self.wait - seconds).max(-1.0);
        if !self.placed {
            return (Travel::NONE, 0);
        }
        let take = self.played(database);
        let left = if take.clip.is_looping() { f32::MAX } else { take.clip.duration() - self.time };
        let step = (seconds * self.pace()).min(left);
        let travel = self.path(database, step).plus(self.steering, seconds);
        self.time = take.wrap(self.time + step);
        self.rate += (self.wanted_rate - self.rate) * (1.0 - libm::expf(-seconds / RATE_LAG));
        let (before, down) = (self.down, database.data.contacts[self.frame(database)]);
        self.down = if self.mirrored { (down & 1) << 1 | (down >> 1) & 1 } else { down };
        (travel, self.down & !before)
    }

    /// Whether a joint belongs to a foot that is down.
    pub fn is_planted(&self, database: &MotionDatabase, joint: usize) -> bool {
        let foot = database.data.feet.iter().position(|foot| foot.iter().any(|&own| usize::from(own) == joint));
        self.placed && foot.is_some_and(|foot| self.down >> foot & 1 == 1)
    }

    /// Pushes the pose of some seconds from now.
    pub fn push_pose<S: Simd>(&self, simd: S, database: &MotionDatabase, ahead: f32, stack: &mut PoseStack) {
        let time = self.played(database).wrap(self.time + ahead * self.pace());
        database.push_pose(simd, self.take as usize, time, stack);
    }
}

/// A way in the world's axes, as one for a base that faces `yaw` and has a scale.
pub(super) fn into_own(offset: Vec3, facing: f32, yaw: f32, scale: f32) -> Travel {
    let own = Travel { offset: Vec3::ZERO, yaw }.to(Travel { offset, yaw: facing });
    Travel { offset: own.offset / scale, yaw: crate::space::trajectory::wrapped(own.yaw) }
}
