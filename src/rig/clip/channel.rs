//! A clip's tracks in one form, on the clip's own clock: what encoders work from.

use glam::{Quat, Vec3, Vec4};

use super::keys::{Interpolation, Keys, RotationKeys, Side, slerp};
use super::source::SourceSampler;
use crate::base::budget::Budget;
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_CLIP_KEYS;
use crate::base::transform::Transform;
use crate::rig::pose::Part;

/// Where in an interval a straight line strays most: from an arc near a fifth and four fifths, from a bend midway.
pub(super) const PROBES: [f32; 3] = [0.2113, 0.5, 0.7887];
const MAX_HALVINGS: u32 = 18;

/// A time, and which side of a jump at that time is meant.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) struct Moment {
    pub time: f32,
    pub side: Side,
}

impl Moment {
    pub fn at(time: f32) -> Self {
        Self { time, side: Side::After }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Point {
    pub moment: Moment,
    pub value: Vec4,
}

/// How an encoding leads from one key of a rotation to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Join {
    /// Along the straight line between the quaternions.
    Chord,
    /// At a steady rate, over at most a third of a turn.
    Arc,
}

/// Counts the keys made for a clip, so that a few wild source keys cannot claim all memory.
pub(super) struct KeyBudget<'a> {
    keys: usize,
    budget: &'a Budget,
}

impl<'a> KeyBudget<'a> {
    pub fn new(budget: &'a Budget) -> Self {
        Self { keys: 0, budget }
    }

    fn spend(&mut self) -> Result<()> {
        self.keys += 1;
        ensure!(self.keys <= MAX_CLIP_KEYS, LimitExceeded, "its error bound needs over {MAX_CLIP_KEYS} keys");
        // Its moment and its codes take as much again.
        self.budget.spend(1, 2 * size_of::<Point>(), "keys within its error bound")
    }
}

enum Motion {
    Still(Vec4),
    Vector(Keys<Vec4>),
    Rotation(RotationKeys),
}

/// One rotation, translation, scale or curve.
pub(super) struct Channel {
    motion: Motion,
    is_rotation: bool,
    /// Where the authored keys stop counting.
    end: f32,
    /// When a loop's closing interval ends, and the value there.
    pub closing: Option<(f32, Vec4)>,
}

impl Channel {
    /// The authored key times within the clip.
    pub fn key_times(&self) -> impl Iterator<Item = f32> {
        let times = match &self.motion {
            Motion::Still(_) => &[][..],
            Motion::Vector(keys) => &keys.times,
            Motion::Rotation(keys) => keys.times(),
        };
        times.iter().copied().filter(|&time| (0.0..=self.end).contains(&time))
    }

    fn steps(&self) -> bool {
        match &self.motion {
            Motion::Still(_) => false,
            Motion::Vector(keys) | Motion::Rotation(RotationKeys::Quaternion(keys) | RotationKeys::AxisAngle(keys)) => {
                keys.interpolation == Interpolation::Step
            }
            Motion::Rotation(RotationKeys::Euler(_, keys)) => keys.interpolation == Interpolation::Step,
        }
    }

    fn is_linear(&self) -> bool {
        matches!(&self.motion, Motion::Vector(keys) | Motion::Rotation(RotationKeys::Quaternion(keys))
            if keys.interpolation == Interpolation::Linear)
    }

    pub fn value(&self, moment: Moment) -> Vec4 {
        if let Some((time, target)) = self.closing.filter(|_| moment.time > self.end) {
            let (last, share) = (self.value(Moment::at(self.end)), (moment.time - self.end) / (time - self.end));
            return match (self.steps(), self.is_rotation) {
                _ if moment >= Moment::at(time) => target,
                (true, _) => last,
                _ if share >= 1.0 => target,
                (false, true) => slerp(last, target, share).normalize(),
                (false, false) => last + (target - last) * share,
            };
        }
        match &self.motion {
            Motion::Still(value) => *value,
            Motion::Vector(keys) => keys.at(moment.time, moment.side),
            Motion::Rotation(keys) => keys.at(moment.time, moment.side).into(),
        }
    }

    /// `value`, or for a rotation whichever of its two signs lies nearer to `near`.
    pub fn aligned(&self, value: Vec4, near: Vec4) -> Vec4 {
        if self.is_rotation && value.dot(near) < 0.0 { -value } else { value }
    }

    /// How far apart two values are. For rotations it is about half the angle.
    pub fn distance(&self, a: Vec4, b: Vec4) -> f32 {
        a.distance(self.aligned(b, a))
    }

    /// Points whose straight connections stay within `tolerance`: the authored keys, halved where that is needed.
    pub fn polyline(&self, tolerance: f32, join: Join, budget: &mut KeyBudget) -> Result<Vec<Point>> {
        let point = |moment| Point { moment, value: self.value(moment) };
        let mut points = vec![point(Moment::at(0.0))];
        for time in self.key_times().chain([self.end]).chain(self.closing.map(|closing| closing.0)) {
            let last = points[points.len() - 1];
            if time > last.moment.time {
                let (before, after) = (point(Moment { time, side: Side::Before }), point(Moment::at(time)));
                let jumps = self.distance(before.value, after.value) > 0.0;
                self.refine(
                    last,
                    if jumps { before } else { after },
                    (tolerance, join),
                    MAX_HALVINGS,
                    &mut points,
                    budget,
                )?;
                points.extend(jumps.then_some(after));
            }
        }
        Ok(points)
    }

    fn refine(
        &self,
        from: Point,
        to: Point,
        (tolerance, join): (f32, Join),
        halvings: u32,
        points: &mut Vec<Point>,
        budget: &mut KeyBudget,
    ) -> Result<()> {
        let (start, span) = (from.moment.time, to.moment.time - from.moment.time);
        let is_arc = self.is_rotation && join == Join::Arc;
        let is_too_wide = is_arc && from.value.dot(to.value).abs() < 0.5;
        // No interval holds an authored key, so one that is linear already needs no probing.
        let is_exact = (is_arc || !self.is_rotation) && self.is_linear();
        let strays = |share: &f32| {
            let time = start + span * share;
            let line = if is_arc {
                slerp(from.value, to.value, (time - start) / span)
            } else {
                from.value + (self.aligned(to.value, from.value) - from.value) * ((time - start) / span)
            };
            let line = if self.is_rotation { line.normalize() } else { line };
            // Below a few rounding steps, more keys cannot help.
            let tolerance = tolerance.max(4.0 * f32::EPSILON * (from.value.length() + to.value.length()));
            time < to.moment.time && self.distance(line, self.value(Moment::at(time))) > tolerance
        };
        let middle = start + 0.5 * span;
        if halvings > 0
            && middle > start
            && middle < to.moment.time
            && (is_too_wide || !is_exact && PROBES.iter().any(strays))
        {
            let middle = Point { moment: Moment::at(middle), value: self.value(Moment::at(middle)) };
            self.refine(from, middle, (tolerance, join), halvings - 1, points, budget)?;
            return self.refine(middle, to, (tolerance, join), halvings - 1, points, budget);
        }
        points.push(to);
        budget.spend()
    }
}

/// Every channel of a clip, keyed or not.
pub(super) struct Channels {
    pub source_start: f32,
    /// Where the authored keys stop counting.
    pub end: f32,
    /// The length of a loop's closing interval, or 0.
    pub closing_interval: f32,
    /// For each joint, its channels in the order of [`Part::ALL`].
    pub joints: Vec<[Channel; 3]>,
    /// In the source's order.
    pub curves: Vec<Channel>,
}

impl Channels {
    pub fn new(SourceSampler { source, skeleton }: SourceSampler) -> Self {
        let (start, end) = source.span();
        let channel = |mut motion: Motion, is_rotation| {
            let times = match &mut motion {
                Motion::Still(_) => &mut [][..],
                Motion::Vector(keys)
                | Motion::Rotation(RotationKeys::Quaternion(keys) | RotationKeys::AxisAngle(keys)) => &mut keys.times,
                Motion::Rotation(RotationKeys::Euler(_, keys)) => &mut keys.times,
            };
            times.iter_mut().for_each(|time| *time -= start);
            Channel { motion, is_rotation, end: end - start, closing: None }
        };
        let still = |rest: Transform| {
            let [translation, scale] = [rest.translation, rest.scale].map(|value| Motion::Still(value.extend(0.0)));
            [channel(Motion::Still(rest.rotation.into()), true), channel(translation, false), channel(scale, false)]
        };
        let mut joints: Vec<_> = skeleton.joints().iter().map(|joint| still(joint.rest)).collect();
        for track in &source.joints {
            let vector =
                |keys: &Option<Keys<Vec3>>| Some(Motion::Vector(keys.as_ref()?.map(|value| value.extend(0.0))));
            let motions =
                [track.rotation.clone().map(Motion::Rotation), vector(&track.translation), vector(&track.scale)];
            for (slot, motion) in joints[track.joint].iter_mut().zip(motions) {
                if let Some(motion) = motion {
                    *slot = channel(motion, slot.is_rotation);
                }
            }
        }
        let curves = source.curves.iter().map(|curve| channel(Motion::Vector(curve.keys.map(|x| Vec4::X * x)), false));
        Self { source_start: start, end: end - start, closing_interval: 0.0, joints, curves: curves.collect() }
    }

    pub fn duration(&self) -> f32 {
        self.end + self.closing_interval
    }

    /// Each joint channel, with its joint and part.
    pub fn iter(&self) -> impl Iterator<Item = (usize, Part, &Channel)> {
        let joints = self.joints.iter().enumerate();
        joints
            .flat_map(|(joint, channels)| Part::ALL.into_iter().zip(channels).map(move |(part, it)| (joint, part, it)))
    }

    /// Every joint's exact local transform.
    pub fn locals(&self, time: f32) -> impl Iterator<Item = Transform> {
        self.joints.iter().map(move |channels| {
            let [rotation, translation, scale] = channels.each_ref().map(|channel| channel.value(Moment::at(time)));
            Transform {
                translation: translation.truncate(),
                rotation: Quat::from_vec4(rotation),
                scale: scale.truncate(),
            }
        })
    }
}
