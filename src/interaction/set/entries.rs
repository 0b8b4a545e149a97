//! Entry points, which the rules pass or reject, and the frames behind them, which are ranked.

use std::f32::consts::{FRAC_PI_2, PI};
use std::ops::Range;

use glam::Vec3;

use super::format::InteractionFormat;
use super::roles::RULE_KEYS;
use super::site::Site;
use super::take::{POSE_JOINTS, PoseFeatures, PoseJoints, Take};
use super::{Interaction, Mark, Role, Source};
use crate::base::error::Result;
use crate::base::limits::MAX_ENTRY_FRAMES;
use crate::ik::limb::joint_in_base;
use crate::interaction::measures::*;
use crate::interaction::place::{turned, wrapped};

/// Seconds ahead at which paths are compared. The last is also where a clip is said to lead.
pub(crate) const PATH_TIMES: [f32; 2] = [0.3, 0.6];

/// Neighbouring frames that are alike.
#[derive(Debug)]
pub(crate) struct Entry {
    /// Indices into the interaction's frames.
    pub frames: Range<usize>,
}

/// One role at one frame.
#[derive(Debug)]
pub(crate) struct Sample {
    pub bands: Bands,
    /// Where it will be at the [`PATH_TIMES`], in its own frame.
    pub path: [Vec3; 2],
    pub pose: Option<Box<PoseFeatures>>,
    /// For a line: from its point that is nearest the master to the one that is met, to the line's own left.
    pub slide: f32,
}

impl Mark {
    /// Its point that is nearest to another.
    pub fn nearest(&self, to: Vec3) -> Vec3 {
        let along = if self.line { turned(Vec3::X, self.yaw) } else { Vec3::ZERO };
        self.point + along * along.dot(to - self.point)
    }
}

impl Role {
    /// What is accepted of a role that the takes have at these measures.
    fn tolerated(&self, measures: &Measures) -> Bands {
        let authored = |measure: usize, default: f32| {
            Some(self.rules.within[measure]).filter(|it| !it.is_nan()).unwrap_or(default)
        };
        let distance = authored(DISTANCE, 0.6);
        // Close by, a step to the side is a wide angle.
        let angle = match measures[DISTANCE] {
            ..0.15 => PI,
            apart => libm::asinf((distance / apart).min(1.0)).max(35_f32.to_radians()),
        };
        let defaults = [distance, angle, 40_f32.to_radians(), 1.5 + 0.2 * measures[SPEED], FRAC_PI_2, 0.3, 0.1];
        std::array::from_fn(|measure| Band::around(measures[measure], authored(measure, defaults[measure])))
    }
}

impl Interaction {
    /// What is accepted of a role at any time.
    pub(crate) fn bands_at(&self, role: usize, time: f32) -> Bands {
        let (master, own) = (self.roles[self.master].travel(time), &self.roles[role]);
        let sighting = match &own.source {
            Source::Take(take) => Sighting {
                offset: (role != self.master).then(|| take.root(time).offset - master.offset),
                yaw: take.root(time).yaw,
                speed: take.velocity(time - 0.05, time + 0.05).length(),
                // A role that keeps its path is led nowhere.
                course: if own.keeps_path { f32::NAN } else { course(take.velocity(time, time + PATH_TIMES[1])) },
                due: f32::NAN,
            },
            Source::Mark(mark) => Sighting {
                offset: Some(mark.nearest(master.offset) - master.offset),
                yaw: mark.yaw,
                speed: f32::NAN,
                course: f32::NAN,
                due: if mark.timed { mark.time - time } else { f32::NAN },
            },
        };
        own.tolerated(&sighting.measures(master.yaw, 1.0))
    }

    pub(super) fn derive_entries(
        &mut self,
        format: &InteractionFormat,
        joints: &PoseJoints,
        site: &Site,
    ) -> Result<()> {
        let every = site.number("frame_step", format.frame_step.unwrap_or(4) as f32, 1.0..=1e6)? as usize;
        let merge = site.number("merge", format.merge.unwrap_or(0.1), 0.0..=1.0)?;
        let first = (self.entry[0] * self.fps - 0.01).ceil() as u32;
        let last = ((self.entry[1] * self.fps + 0.01) as u32).max(first);
        let timed = self.roles.iter().filter_map(Role::mark).filter(|mark| mark.timed);
        let too_late = timed.fold(self.exit[1], |end, mark| end.min(mark.time));
        let frames = (first..=last).step_by(every).take_while(|&frame| self.time_of(frame) < too_late);
        self.frames = frames.take(MAX_ENTRY_FRAMES + 1).collect();
        if !(1..=MAX_ENTRY_FRAMES).contains(&self.frames.len()) {
            return site.refuse(
                "entry",
                format_args!("it must hold 1 to {MAX_ENTRY_FRAMES} entry frames before {too_late} s"),
            );
        }
        let mut compared = Vec::new();
        for (index, role) in self.roles.iter().enumerate() {
            let found = role.take().filter(|_| role.pose_weight > 0.0).map(|take| joints.find(take.clip.skeleton()));
            compared.push(
                found
                    .transpose()
                    .map_err(|error| site.item("roles", index, "role", &role.name).at("pose_weight", error))?,
            );
        }
        let times = self.frames.iter().map(|&frame| self.time_of(frame));
        let samples = times.flat_map(|time| (0..self.roles.len()).map(move |role| (role, time)));
        self.samples = samples.map(|(role, time)| self.sample(role, time, compared[role].as_deref())).collect();
        (0..self.frames.len()).for_each(|frame| self.add_entry(frame, merge));
        self.check_limits(site)
    }

    fn sample(&self, role: usize, time: f32, joints: Option<&[usize]>) -> Sample {
        let own = &self.roles[role];
        let slide = |mark: &Mark| {
            (mark.point - mark.nearest(self.roles[self.master].travel(time).offset)).dot(turned(Vec3::X, mark.yaw))
        };
        Sample {
            bands: self.bands_at(role, time),
            path: PATH_TIMES.map(|ahead| own.travel(time).to(own.travel(time + ahead)).offset),
            pose: own.take().zip(joints).map(|(take, joints)| pose_features(take, joints, time).into()),
            slide: own.mark().filter(|mark| mark.line).map_or(0.0, slide),
        }
    }

    /// Adds a frame to the last entry point if that stays narrow, and otherwise begins another.
    fn add_entry(&mut self, frame: usize, merge: f32) {
        let own: Vec<Bands> = self.samples(frame).iter().map(|sample| sample.bands).collect();
        if let Some(last) = self.entries.last_mut().filter(|_| merge > 0.0) {
            let start = self.bands.len() - own.len();
            let held = self.bands[start..].as_flattened_mut();
            let alike = |(at, (held, own)): (usize, (&Band, &Band))| match [held, own].map(|it| it.spread.is_infinite())
            {
                [false, false] => {
                    2.0 * held.union(at % COUNT, *own).spread <= merge * held.tolerance.min(own.tolerance)
                }
                [held, own] => held == own,
            };
            if held.iter().zip(own.as_flattened()).enumerate().all(alike) {
                held.iter_mut()
                    .zip(own.as_flattened())
                    .enumerate()
                    .for_each(|(at, (held, own))| *held = held.union(at % COUNT, *own));
                last.frames.end = frame + 1;
                return;
            }
        }
        self.entries.push(Entry { frames: frame..frame + 1 });
        self.bands.extend(own);
    }

    /// Refuses limits that leave no entry point.
    fn check_limits(&self, site: &Site) -> Result<()> {
        let mut left: Vec<usize> = (0..self.entries.len()).collect();
        for (index, role) in self.roles.iter().enumerate() {
            for &(measure, [min, max]) in &role.rules.limits {
                let [floor, ceiling] = match measure {
                    DISTANCE | SPEED | TIME => [0.0, f32::MAX],
                    HEIGHT => [f32::MIN, f32::MAX],
                    _ => [-PI, PI],
                };
                let (low, high) = (min.max(floor), max.min(ceiling));
                left.retain(|&entry| {
                    let band = &self.bands(entry)[index][measure];
                    let centre = if is_angle(measure) { wrapped(band.centre) } else { band.centre };
                    low <= high
                        && [low, high, centre.clamp(low, high)].iter().any(|&it| !band.rejects(measure, it, 1.0))
                });
                if left.is_empty() {
                    let (name, site) = (RULE_KEYS[measure], site.item("roles", index, "role", &role.name));
                    let band = &self.bands(0)[index][measure];
                    let first = if is_angle(measure) { wrapped(band.centre).to_degrees() } else { band.centre };
                    let fault = format!(
                        "the rule {name} is impossible: no entry point meets its min and max; the first has {first:.2}"
                    );
                    return site.refuse(&format!("rules.{name}"), fault);
                }
            }
        }
        Ok(())
    }
}

fn pose_features(take: &Take, joints: &[usize], time: f32) -> PoseFeatures {
    const STEP: f32 = 1.0 / 60.0;
    let earlier = (time - STEP).max(take.trim()[0]);
    let (poses, mut features) = ([time, earlier, earlier + STEP].map(|time| take.pose(time)), PoseFeatures::default());
    for (index, &joint) in joints.iter().enumerate() {
        let [now, from, to] = poses.each_ref().map(|pose| joint_in_base(take.clip.skeleton(), pose, joint).translation);
        (features[index], features[POSE_JOINTS + index]) = (now, (to - from) / STEP);
    }
    features
}
