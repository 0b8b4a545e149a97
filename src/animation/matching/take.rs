//! One clip in a database, as it is or mirrored, with the path that it takes.

use std::ops::Range;
use std::sync::Arc;

use glam::Vec3;

use crate::base::persist::persist_struct;
use crate::base::transform::Transform;
use crate::rig::analysis::Travel;
use crate::rig::pose::Pose;
use crate::rig::{Clip, Skeleton};

/// Seconds over which the velocity at the end of a one-shot is measured, to carry its path on.
const LAST_STRETCH: f32 = 0.2;

#[derive(Clone, Debug)]
pub(super) struct Take {
    pub clip: Arc<Clip>,
    pub mirrored: bool,
    /// Its first frame in the database.
    pub first: u32,
    /// At each frame, the place on the ground that the clip's pose is made relative to. There are at least two.
    pub roots: Vec<Travel>,
    /// The velocity at which an in-place cycle would travel.
    pub drift: Vec3,
}

persist_struct!(Take { clip, mirrored, first, roots, drift });

impl Take {
    pub fn frames(&self) -> Range<usize> {
        self.first as usize..self.first as usize + self.roots.len()
    }

    /// Seconds between frames.
    #[inline]
    pub fn interval(&self) -> f32 {
        self.clip.duration() / (self.roots.len() - 1) as f32
    }

    pub fn time_of(&self, frame: usize) -> f32 {
        ((frame - self.first as usize) as f32 * self.interval()).min(self.clip.duration())
    }

    /// The frame at or before a time, never the last, and the share of the way to the next.
    #[inline]
    pub fn locate(&self, time: f32) -> (usize, f32) {
        let place = time / self.interval();
        let index = (place as u32 as usize).min(self.roots.len() - 2);
        (self.first as usize + index, (place - index as f32).clamp(0.0, 1.0))
    }

    pub fn nearest_frame(&self, time: f32) -> usize {
        let (frame, share) = self.locate(time);
        frame + usize::from(share > 0.5)
    }

    /// A time within the clip: a loop wraps, and a one-shot holds.
    #[inline]
    pub fn wrap(&self, time: f32) -> f32 {
        let duration = self.clip.duration();
        let laps = if self.clip.is_looping() { (time / duration).floor() } else { 0.0 };
        (time - laps * duration).clamp(0.0, duration)
    }

    #[inline]
    fn root(&self, time: f32) -> Travel {
        let (frame, share) = self.locate(time);
        let keys = &self.roots[frame - self.first as usize..];
        keys[0].plus(keys[1].plus(keys[0], -1.0), share)
    }

    fn place_within(&self, time: f32) -> Travel {
        let root = self.root(time);
        Travel { offset: (root.offset + self.drift * time).with_y(0.0), ..root }
    }

    /// Past its ends a loop goes round again, and a one-shot keeps its velocity.
    fn place(&self, time: f32) -> Travel {
        let (duration, within) = (self.clip.duration(), self.wrap(time));
        let here = self.place_within(within);
        if within == time {
            return here;
        }
        if self.clip.is_looping() {
            let (start, end) = (self.place_within(0.0), self.place_within(duration));
            let laps = ((time - within) / duration).round();
            let lap = if laps > 0.0 { start.to(end) } else { end.to(start) };
            return start.then(repeated(lap, laps.abs() as u32)).then(start.to(here));
        }
        let stretch = LAST_STRETCH.min(duration).copysign(time);
        let velocity = (here.offset - self.place_within(within - stretch).offset) / stretch;
        Travel { offset: here.offset + velocity * (time - within), ..here }
    }

    /// The way that it goes from one time to another. Either may lie outside the clip.
    pub fn travel(&self, from: f32, to: f32) -> Travel {
        let travel = self.place(from).to(self.place(to));
        if self.mirrored { travel.mirrored() } else { travel }
    }

    /// Makes the clip's pose at a time relative to the root, before any mirroring. The joints above the hips come to
    /// rest, so that poses from anywhere on the capture floor differ little.
    pub fn take_root_out(&self, time: f32, pose: &mut Pose) {
        let (skeleton, root): (&Skeleton, _) = (self.clip.skeleton(), self.root(time));
        let (hips, back) = (skeleton.root(), root.rotation().conjugate());
        let (mut model, mut rest) = (pose.get(hips), Transform::IDENTITY);
        for joint in skeleton.chain_to_top(hips).skip(1) {
            let (local, at_rest) = (pose.get(joint), skeleton.joints()[joint].rest);
            (model, rest) = (Transform { rotation: local.rotation.normalize(), ..local } * model, at_rest * rest);
            pose.set(joint, at_rest);
        }
        let (place, into_parent) = (back * (model.translation - root.offset), rest.rotation.conjugate());
        let translation = into_parent * (place - rest.translation) / rest.scale;
        pose.set_translation(hips, if translation.is_finite() { translation } else { Vec3::ZERO });
        pose.set_rotation(hips, into_parent * back * model.rotation);
    }
}

fn repeated(mut lap: Travel, mut count: u32) -> Travel {
    let mut total = Travel::NONE;
    while count > 0 {
        total = if count & 1 == 1 { total.then(lap) } else { total };
        (lap, count) = (lap.then(lap), count >> 1);
    }
    total
}
