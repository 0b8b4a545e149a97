//! Two cycles of a take, with travel and heading removed, and whether they are a walk.

use bytemuck::Zeroable;
use glam::Vec3;

use super::track::{Points, TOES, Track, facing};
use crate::animation::gait::cycle::{Cycle, MID_STANCE, Scores};
use crate::animation::gait::walk::Markers;
use crate::animation::gait::walk::marker::{ANKLES, PELVIS};
use crate::base::error::{Result, ensure};

pub(super) const CYCLES: f32 = 2.0;
/// Even samples over whole cycles make each term's least-squares fit a plain sum.
pub(super) const SAMPLES: usize = 96;
const PER_CYCLE: usize = SAMPLES / 2;

/// Leg lengths a second under which a take stays in place, and its hips give its heading.
const IN_PLACE: f32 = 0.15;
/// The most of a walk's motion that does not repeat.
const MOST_UNSTEADY: f32 = 0.15;
/// Degrees that it may turn, and that it may face away from its travel.
const MOST_TURN: f32 = 50.0;
const MOST_ASKEW: f32 = 35.0;
/// A foot that moves over the ground at less than this share of the speed is planted.
const PLANTED: f32 = 0.4;
/// A walker's feet are each planted for over half of the time, which is what sets a walk apart from a run.
const LEAST_DUTY: f32 = 0.48;

pub(super) struct Window {
    pub start: f32,
    pub postures: Vec<Markers>,
    toes: Vec<[Vec3; 2]>,
    /// The least-squares fit, at phase 0 at the start.
    pub cycle: Cycle,
    /// The share of the variance that it misses.
    pub unsteadiness: f32,
    /// Of the pelvis, in the middle.
    pub velocity: Vec3,
    /// The way that the hips face in each cycle.
    facings: [Vec3; 2],
    travels: bool,
}

impl Window {
    pub fn new(track: &Track, start: f32, period: f32) -> Self {
        let frames: Vec<Points> = (0..SAMPLES).map(|index| track.at(start + period * Self::phase(index))).collect();
        let halves = [&frames[..PER_CYCLE], &frames[PER_CYCLE..]];
        let facings = halves.map(|half| half.iter().map(facing).sum::<Vec3>().normalize_or(Vec3::Z));
        // The way that the pelvis goes in exactly one cycle is free of its sway. A line through that gives a parabola.
        let laps = halves[0].iter().zip(halves[1]).map(|(early, late)| (late[PELVIS] - early[PELVIS]).with_y(0.0));
        let from_middle = |index: usize, count: usize| Self::phase(index) - 0.5 * Self::phase(count - 1);
        let lap = laps.clone().sum::<Vec3>() / PER_CYCLE as f32;
        let spread: f32 =
            (0..PER_CYCLE).map(|index| from_middle(index, PER_CYCLE) * from_middle(index, PER_CYCLE)).sum();
        let bend = laps.enumerate().map(|(index, it)| it * from_middle(index, PER_CYCLE)).sum::<Vec3>() / spread;
        let centre = frames.iter().map(|points| points[PELVIS].with_y(0.0)).sum::<Vec3>() / SAMPLES as f32;
        let travels = lap.length() > IN_PLACE * track.leg_length * period;

        let (mut postures, mut toes, mut cycle) = (Vec::new(), Vec::new(), Cycle::zeroed());
        for (index, points) in frames.iter().enumerate() {
            let phase = from_middle(index, SAMPLES);
            let ahead = if travels { lap + bend * phase } else { facings[0] + facings[1] }.normalize_or(Vec3::Z);
            let (origin, left) =
                (centre + lap * phase + bend * (0.5 * (phase * phase - 1.0 / 3.0)), Vec3::Y.cross(ahead));
            let own =
                |at: usize| Vec3::new((points[at] - origin).dot(left), points[at].y, (points[at] - origin).dot(ahead));
            let markers: Markers = std::array::from_fn(own);
            let scores = Scores::at(Self::phase(index)).0.map(|score| 2.0 * score);
            for (term, score) in cycle.terms.iter_mut().zip([1.0].into_iter().chain(scores)) {
                term.iter_mut().zip(markers).for_each(|(sum, point)| *sum += point * (score / SAMPLES as f32));
            }
            postures.push(markers);
            toes.push(TOES.map(own));
        }
        cycle.frequency = 1.0 / period;
        let squares = |model: &dyn Fn(usize) -> Markers| -> f32 {
            let pairs = postures.iter().enumerate().flat_map(|(index, real)| real.iter().zip(model(index)));
            pairs.map(|(real, model)| real.distance_squared(model)).sum()
        };
        let missed = squares(&|index| cycle.markers(Scores::at(Self::phase(index))));
        let unsteadiness = missed / squares(&|_| cycle.terms[0]).max(1e-12);
        Self { start, postures, toes, cycle, unsteadiness, velocity: lap / period, facings, travels }
    }

    /// A sample's cycles since the start.
    pub fn phase(index: usize) -> f32 {
        index as f32 / PER_CYCLE as f32
    }

    pub fn check(&self) -> Result<()> {
        self.flaw().map_err(|flaw| flaw.within("it is not a walk"))
    }

    fn flaw(&self) -> Result<()> {
        let degrees = |a: Vec3, b: Vec3| libm::atan2f(a.cross(b).length(), a.dot(b)).to_degrees();
        let (turn, unsteady) = (CYCLES * degrees(self.facings[0], self.facings[1]), 100.0 * self.unsteadiness);
        ensure!(turn <= MOST_TURN, InvalidData, "it turns {turn:.0} degrees in its steadiest two cycles");
        let repeats = self.unsteadiness <= MOST_UNSTEADY;
        ensure!(repeats, InvalidData, "{unsteady:.0}% of the motion in its steadiest two cycles does not repeat");
        let askew = if self.travels { degrees(self.velocity, self.facings[0] + self.facings[1]) } else { 0.0 };
        ensure!(askew <= MOST_ASKEW, InvalidData, "it goes backwards or sideways, {askew:.0} degrees from its facing");

        let walk = self.cycle.to_walk();
        let aligned = Cycle::of(&walk);
        let rise = |side: usize| {
            let height = |phase: f32| aligned.swing(ANKLES[side], Scores::at(phase).for_side(side)).y;
            height(MID_STANCE + 0.5) - height(MID_STANCE)
        };
        ensure!(aligned.is_sound() && rise(0) + rise(1) > 0.0, InvalidData, "its feet are lower as they move forwards");
        let duty = self.duty(if self.travels { self.velocity.length() } else { walk.speed() });
        let percent = 100.0 * duty;
        ensure!(duty >= LEAST_DUTY, InvalidData, "it runs or slides, with each foot planted {percent:.0}% of the time");
        Ok(())
    }

    /// The share of the time for which a foot keeps pace with ground that passes at this speed.
    fn duty(&self, speed: f32) -> f32 {
        let passing = speed * Self::phase(1) / self.cycle.frequency;
        let still = |before: Vec3, after: Vec3| (after - before + Vec3::Z * passing).length() < PLANTED * passing;
        let planted = |&(index, side): &(usize, usize)| {
            still(self.postures[index - 1][ANKLES[side]], self.postures[index][ANKLES[side]])
                || still(self.toes[index - 1][side], self.toes[index][side])
        };
        let samples = (1..SAMPLES).flat_map(|index| [(index, 0), (index, 1)]);
        samples.filter(planted).count() as f32 / (2 * (SAMPLES - 1)) as f32
    }
}
