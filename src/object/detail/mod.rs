//! Levels of detail: how often an object is posed, with which joints, and which systems it keeps.
//!
//! One number, the depth, moves steadily towards the wanted level, and everything else follows from it. Poses are
//! computed ahead of time and approached, so a coarse level does not lag behind its events and root motion.

mod budget;
mod drops;
mod levels;

use std::sync::Arc;

pub(crate) use budget::Savings;
pub use levels::DetailLevels;

use self::drops::Drops;
use super::fades::Fades;
use super::{Posture, Store};
use crate::base::debug::{DebugDraw, Decision, Overlay};
use crate::base::error::{Result, ensure};
use crate::base::handle::Object;
use crate::base::limits::in_range;
use crate::base::persist::{Persist, Reader, Writer, persist_struct};
use crate::base::simd::Simd;
use crate::base::transform::WorldTransform;
use crate::rig::pose::Pose;

/// The store.
pub(crate) type Details = Option<Box<Detail>>;

#[derive(Clone, Copy, Debug, Default)]
struct Clock {
    /// The last frame in which the depth moved, or 0 before the first.
    frame: u64,
    /// Seconds from the first of the two poses to the second. It is 0 while there are none.
    span: f32,
    /// Seconds since the first.
    elapsed: f32,
    /// Seconds until a held pose is computed again. It is `None` unless poses are held.
    wait: Option<f32>,
    /// Whether this frame's pose phase wrote the pose, and whether it left it alone on purpose.
    posed: bool,
    held: bool,
}

persist_struct!(Clock { frame, span, elapsed, wait, posed, held });

/// One object's level of detail.
#[derive(Debug)]
#[repr(C, align(64))]
pub(crate) struct Detail {
    pub levels: Arc<DetailLevels>,
    clock: Clock,
    depth: f32,
    importance: f32,
    by_importance: u8,
    by_budget: u8,
    /// Derived.
    drops: Arc<Drops>,
    /// The poses that are interpolated.
    ends: [Pose; 2],
}

/// What the pose phase does for an object.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Posing {
    /// Nothing.
    Hold,
    /// It computes the present pose, as if there were no levels.
    Present,
    /// It interpolates, after computing each end for which there is a time, in seconds from now.
    Between([Option<f32>; 2]),
}

impl Detail {
    /// Takes the place of `old`, whose importance and depth carry over.
    pub fn new(levels: Arc<DetailLevels>, posture: &Posture, old: Option<&Self>) -> Result<Box<Self>> {
        let drops = levels.drops_for(&posture.skeleton)?;
        let ends = [(); 2].map(|()| posture.pose.with_room_for_curves());
        let (importance, depth) = old.map_or((f32::MAX, 0.0), |old| (old.importance, old.depth));
        let clock = Clock { frame: old.map_or(0, |old| old.clock.frame), ..Clock::default() };
        let mut detail = Self { levels, clock, depth, importance, by_importance: 0, by_budget: 0, drops, ends };
        detail.fit_levels();
        Ok(Box::new(detail))
    }

    fn fit_levels(&mut self) {
        let last = self.levels.last();
        (self.depth, self.by_budget) = (self.depth.min(last as f32), self.by_budget.min(last as u8));
        self.set_importance(self.importance);
    }

    #[inline]
    pub fn set_importance(&mut self, importance: f32) {
        if self.clock.frame == 0 {
            self.by_importance = u8::MAX;
        }
        self.importance = importance;
        self.by_importance = self.levels.level_for(importance, self.by_importance.into()) as u8;
    }

    #[inline]
    pub fn wanted_level(&self) -> usize {
        self.by_importance.max(self.by_budget).into()
    }

    pub fn depth(&self) -> f32 {
        self.depth
    }

    /// Moves towards the wanted level, once a frame, and returns the fades if they have changed. An object that is
    /// `needed` whole heads for the first level, and one that has `jumped` is there at once.
    #[inline]
    pub fn settle(&mut self, frame: u64, dt: f32, needed: bool, jumped: bool) -> Option<Fades> {
        let last_frame = std::mem::replace(&mut self.clock.frame, frame);
        self.clock.held &= last_frame == frame;
        let wanted = if needed { 0.0 } else { self.wanted_level() as f32 };
        if last_frame == frame || (self.depth == wanted && last_frame != 0) {
            return None;
        }
        let fade = self.levels.format.fade;
        let most = if jumped || last_frame == 0 || fade == 0.0 { f32::MAX } else { dt / fade };
        self.depth = wanted.max(self.depth - most).min(self.depth + most);
        Some(self.fades())
    }

    pub fn fades(&self) -> Fades {
        self.levels.fades(self.depth)
    }

    /// Forgets the poses that it was interpolating, for a frame that something else poses.
    pub fn bypass(&mut self) {
        self.clock = Clock { frame: self.clock.frame, ..Clock::default() };
    }

    /// Moves its clock on by a frame. `shown` is the last frame's pose.
    #[inline(always)]
    pub fn plan<S: Simd>(&mut self, simd: S, object: Object, dt: f32, jumped: bool, shown: &Pose) -> Posing {
        let stagger = object.stagger();
        // On its way out of the held levels, it interpolates from the start.
        let (level, clock) =
            (&self.levels.format.levels[self.wanted_level().min(self.depth as usize)], &mut self.clock);
        (clock.posed, clock.held) = (true, false);
        if !level.interpolate {
            let period = level.rate.map_or(0.0, |rate| rate.max(1e-6).recip());
            let wait = clock.wait.filter(|_| !jumped).map(|wait| wait.min(period) - dt);
            clock.held = wait.is_some_and(|wait| wait > 0.0);
            let next = wait.map_or(period * stagger, |wait| if clock.held { wait } else { (wait + period).max(0.0) });
            (clock.wait, clock.span, clock.posed) = (Some(next), 0.0, !clock.held);
            return if clock.held { Posing::Hold } else { Posing::Present };
        }
        let (period, was_held) = (self.levels.period(self.depth), clock.wait.take().is_some());
        if jumped || dt == 0.0 {
            clock.span = 0.0;
            return Posing::Present;
        }
        let left = clock.span - clock.elapsed;
        if clock.span > 0.0 && left >= dt && left <= 2.0 * period + dt {
            clock.elapsed += dt;
            return Posing::Between([None; 2]);
        }
        if period <= 1.5 * dt {
            clock.span = 0.0;
            return Posing::Present;
        }
        let [from, to] = &mut self.ends;
        if was_held {
            from.copy_from(shown);
        } else if clock.span > 0.0 {
            from.blend(simd, to, (clock.elapsed / clock.span).min(1.0), None);
            from.normalize(simd);
        } else {
            (clock.span, clock.elapsed) = (dt + (period - dt) * stagger, 0.0);
            return Posing::Between([Some(0.0), Some(clock.span)]);
        }
        (clock.span, clock.elapsed) = (period + 0.5 * dt, dt);
        Posing::Between([None, Some(clock.span - dt)])
    }

    #[inline]
    pub fn end(&mut self, index: usize) -> &mut Pose {
        &mut self.ends[index]
    }

    #[inline(always)]
    pub fn interpolate<S: Simd>(&self, simd: S, pose: &mut Pose) {
        let share = (self.clock.elapsed / self.clock.span).min(1.0);
        self.drops.between(simd, self.ends.each_ref(), share, self.depth, pose);
    }

    /// Whether the last frame's pose and matrices stand.
    #[inline]
    pub fn is_held(&self) -> bool {
        self.clock.held
    }

    /// Takes the dropped joints of a fresh pose to rest, before any system reads them.
    #[inline(always)]
    pub fn drop_joints<S: Simd>(&mut self, simd: S, posture: &mut Posture) {
        if std::mem::take(&mut self.clock.posed) && self.drops.apply_at(self.depth) {
            self.drops.rest(simd, posture.skeleton.rest_pose(), self.depth, &mut posture.pose);
        }
    }

    /// A ring about its base, from green at the first level to red at the last.
    pub fn draw(&self, base: &WorldTransform, draw: &mut DebugDraw) {
        let red = (255.0 * self.depth / self.levels.last().max(1) as f32) as u32;
        let point = |step: u8| {
            let (sine, cosine) = libm::sincosf(f32::from(step) * std::f32::consts::TAU / 12.0);
            base.transform_point(glam::Vec3::new(0.4 * cosine, 0.02, 0.4 * sine))
        };
        (0..12).for_each(|step| draw.line(Overlay::Base, point(step), point(step + 1), red << 16 | (255 - red) << 8));
    }

    pub fn explain(&self, decisions: &mut Vec<Decision>) {
        let (wanted, dropped) = (self.wanted_level(), self.drops.count(self.depth));
        let reason = match self.importance {
            _ if self.by_budget > self.by_importance => "the budget".into(),
            f32::MAX => "no importance set".into(),
            importance => format!("importance {importance:.3}"),
        };
        let rate = self.levels.format.levels[wanted].rate.map_or("every frame".into(), |rate| format!("at {rate} Hz"));
        decisions.push(Decision {
            source: "detail".into(),
            choice: format!("level {wanted}"),
            weight: (1.0 - (self.depth - wanted as f32).abs()).max(0.0),
            detail: format!("{reason}; posed {rate}; {dropped} joints dropped"),
        });
    }
}

pub(crate) fn check_importance(importance: f32) -> Result<()> {
    let sound = importance >= 0.0 && in_range(importance);
    ensure!(sound, InvalidArgument, "the importance is {importance}, but must be finite and 0 or more");
    Ok(())
}

impl Persist for Detail {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.levels);
        writer.put(&self.clock);
        writer.put(&([self.depth, self.importance], [self.by_importance, self.by_budget]));
        self.ends.iter().filter(|_| self.clock.span > 0.0).for_each(|pose| writer.put(pose));
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let (levels, clock): (_, Clock) = reader.get()?;
        let ([depth, importance], [by_importance, by_budget]): ([f32; 2], [u8; 2]) = reader.get()?;
        let sound = depth >= 0.0
            && importance >= 0.0
            && [clock.span, clock.elapsed].iter().all(|&it| it >= 0.0 && in_range(it));
        ensure!(sound, InvalidData, "a level of detail is out of range");
        let ends = if clock.span > 0.0 { [reader.get()?, reader.get()?] } else { Default::default() };
        Ok(Self { levels, clock, depth, importance, by_importance, by_budget, drops: Arc::default(), ends })
    }
}

impl Store for Details {
    fn relink(&mut self, posture: &Posture) -> Result<()> {
        let Some(own) = self else { return Ok(()) };
        own.drops = own.levels.drops_for(&posture.skeleton)?;
        if own.ends.iter().any(|pose| pose.block_count() != posture.pose.block_count()) {
            (own.ends, own.clock.span) = ([(); 2].map(|()| posture.pose.with_room_for_curves()), 0.0);
        }
        own.fit_levels();
        Ok(())
    }
}
