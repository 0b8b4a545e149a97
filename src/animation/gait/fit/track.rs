//! A take's markers over time.

use glam::Vec3;

use crate::animation::gait::cycle::leg_length;
use crate::animation::gait::walk::marker::{self, ANKLES, HIPS, PELVIS};
use crate::base::error::{Result, ensure};
use crate::base::limits::all_in_range;
use crate::rig::clip::source::SourceSampler;
use crate::rig::retarget::humanoid::Humanoid;

/// Samples a second.
const RATE: f32 = 120.0;
/// Only so many seconds of a take are looked at.
const LONGEST: f32 = 300.0;
/// Seconds that are left out at the start, where mocap often has a frame of T-pose.
const LEAD_IN: f32 = 1.0 / 30.0;
/// How far a foot must get ahead of the other for a step, in leg lengths.
const LEAST_LEAD: f32 = 0.1;

/// The toes follow the markers. They only tell walking from running.
pub(super) const TOES: [usize; 2] = [marker::COUNT, marker::COUNT + 1];
pub(super) type Points = [Vec3; marker::COUNT + 2];

pub(super) struct Track {
    start: f32,
    frames: Vec<Points>,
    pub leg_length: f32,
}

impl Track {
    pub fn new(take: &SourceSampler) -> Result<Self> {
        let body = Humanoid::detect(take.skeleton)?;
        let chest = body.spine.last().copied().unwrap_or(body.hips);
        let limbs = body.arms.iter().chain(&body.legs).flat_map(|limb| [limb.upper, limb.lower, limb.end]);
        let toes = [0, 1].map(|side| body.toes[side].unwrap_or(body.legs[side].end));
        let joints: Vec<usize> =
            [body.head().unwrap_or(chest), chest, body.hips].into_iter().chain(limbs).chain(toes).collect();
        let mut pose = Vec::new();
        let mut points = |time: f32| -> Points {
            take.sample(time, &mut pose);
            take.skeleton.accumulate(&mut pose);
            std::array::from_fn(|at| pose[joints[at]].translation)
        };
        let (first, last) = take.source.span();
        let (length, looping) = (last - first, take.source.looping && last > first);
        let lap = (points(last)[PELVIS] - points(first)[PELVIS]).with_y(0.0);
        let (start, seconds) = if looping { (first, 3.0 * length) } else { (first + LEAD_IN, length - LEAD_IN) };
        let frame = |index: usize| {
            let time = index as f32 / RATE;
            let laps = if looping { (time / length).floor() } else { 0.0 };
            points(start + time - laps * length).map(|point| point + lap * laps)
        };
        let frames: Vec<Points> = (0..=(seconds.min(LONGEST) * RATE) as usize).map(frame).collect();
        ensure!(all_in_range(bytemuck::cast_slice(&frames)), InvalidData, "its joints are out of the range of numbers");
        let leg_length = leg_length(&frames[0]);
        let plausible = (0.05..=20.0).contains(&leg_length);
        ensure!(plausible, InvalidData, "its legs are {leg_length:.3} m long; is its unit right?");
        Ok(Self { start, frames, leg_length })
    }

    /// Its first and last second.
    pub fn span(&self) -> (f32, f32) {
        (self.start, self.start + (self.frames.len() - 1) as f32 / RATE)
    }

    pub fn at(&self, time: f32) -> Points {
        let (place, last) = ((time - self.start) * RATE, self.frames.len() - 1);
        let [before, after] = [0, 1].map(|next| &self.frames[(place as usize + next).min(last)]);
        std::array::from_fn(|at| before[at].lerp(after[at], place.max(0.0).fract()))
    }

    /// The times at which one foot passes the other, and goes on to lead it.
    pub fn steps(&self) -> Vec<f32> {
        let lead = |points: &Points| (points[ANKLES[0]] - points[ANKLES[1]]).dot(facing(points));
        let leads: Vec<f32> = self.frames.iter().map(lead).collect();
        let (mut steps, mut leader, mut passed) = (Vec::new(), 0.0, None);
        for (index, pair) in leads.windows(2).enumerate() {
            if (pair[0] < 0.0) != (pair[1] < 0.0) {
                passed = Some(self.start + (index as f32 + pair[0] / (pair[0] - pair[1])) / RATE);
            }
            if pair[1].abs() > LEAST_LEAD * self.leg_length && pair[1].signum() != leader {
                leader = pair[1].signum();
                steps.extend(passed.take());
            }
        }
        steps
    }
}

/// The level direction that the hips face.
pub(super) fn facing(points: &Points) -> Vec3 {
    (points[HIPS[0]] - points[HIPS[1]]).cross(Vec3::Y).normalize_or(Vec3::Z)
}
