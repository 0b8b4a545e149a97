//! Walking and running along any path. Footprints are planned first, and the body is hung between them.

use glam::{FloatExt, Vec3};

use super::rig::Rig;
use super::stance::{Arm, Foot, Place, Side, Stance};
use crate::content::curve::{MAX_SECONDS, cosine, ease, sine, spline, window};

/// Strides a second, by the standard body's speed.
const CADENCE: [(f32, f32); 6] = [(0.0, 0.88), (1.3, 0.96), (1.9, 1.12), (2.6, 1.33), (3.2, 1.4), (6.0, 1.8)];
/// The share of a stride that a foot spends on the ground, by speed.
const DUTY: [(f32, f32); 6] = [(0.0, 0.64), (1.3, 0.61), (1.9, 0.54), (2.6, 0.38), (3.2, 0.32), (6.0, 0.22)];

/// Seconds for a stride while starting or stopping hard.
const HURRIED_PERIOD: f32 = 0.62;
/// How far the standard body travels over a planted foot before it must lift.
const LONGEST_STANCE: f32 = 0.85;

/// Samples a second of how far the hips must sink.
const DIP_RATE: f32 = 60.0;
/// Seconds over which the hips ease into a dip, and out of it.
const DIP_SECONDS: f32 = 0.22;

/// How the path moves at one moment, in its own frame and scaled to the standard body.
#[derive(Clone, Copy, Debug)]
struct Pace {
    velocity: Vec3,
    speed: f32,
    /// 0 standing, 1 at a full walk.
    stride: f32,
    /// 0 walking, 1 running.
    run: f32,
    /// 0 jogging, 1 sprinting.
    sprint: f32,
    /// The velocity's direction, shortened when nearly still.
    heading: Vec3,
}

impl Pace {
    fn new(velocity: Vec3) -> Self {
        let speed = velocity.length();
        let (stride, run, sprint) = (ease(0.0, 1.4, speed), ease(1.6, 2.8, speed), ease(2.8, 6.2, speed));
        Self { velocity, speed, stride, run, sprint, heading: velocity / speed.max(0.5) }
    }

    /// Seconds for a stride. Steps to the side and back are shorter and quicker.
    fn period(&self) -> f32 {
        let haste = 0.6 * self.heading.x * self.heading.x + 0.15 * (-self.heading.z).max(0.0);
        1.0 / (spline(&CADENCE, self.speed) * (1.0 + haste * (1.0 - self.run)))
    }

    /// The foot's pitch as it leaves the ground and as it lands.
    fn pitches(&self) -> (f32, f32) {
        let (ahead, behind, aside) = (self.heading.z.max(0.0), (-self.heading.z).max(0.0), self.heading.x.abs());
        let push = 0.15 + (0.75 * self.stride + 0.1 * self.run) * ahead + 0.15 * aside;
        let strike = (-0.3 * self.stride).lerp(-0.12 + 0.3 * self.sprint, self.run) * ahead;
        (push, strike + 0.45 * behind + 0.15 * aside * aside)
    }
}

/// One swing of one foot.
#[derive(Clone, Copy, Debug)]
struct Step {
    lift: f32,
    land: f32,
    period: f32,
    pace: Pace,
    print: Place,
}

/// The steps with which a rig follows a path on level ground. It stands still wherever the path does.
pub struct Gait<'a> {
    rig: &'a Rig,
    path: Box<dyn Fn(f32) -> Place + 'a>,
    crouch: f32,
    /// Left and right in turn.
    steps: Vec<Step>,
    /// How far the hips must sink to reach the feet, [`DIP_RATE`] times a second.
    dips: Vec<f32>,
}

impl<'a> Gait<'a> {
    /// Plans `seconds` of steps, up to an hour. `path` gives the base at any time, also outside that range, and should
    /// be smooth. `crouch` runs from 0 (upright) to 1.
    pub fn new(rig: &'a Rig, seconds: f32, crouch: f32, path: impl Fn(f32) -> Place + 'a) -> Self {
        let mut gait = Self { rig, path: Box::new(path), crouch, steps: Vec::new(), dips: Vec::new() };
        let (seconds, mut lift) = (seconds.min(MAX_SECONDS), 0.0);
        while lift < seconds + 1.0 {
            if !gait.needs_step(lift) {
                lift += 0.05;
                continue;
            }
            let pace = gait.pace(lift + 0.25);
            // Steps are short and quick while the speed changes.
            let change = (gait.pace(lift + 0.6).speed - gait.pace(lift).speed).abs();
            let period = pace.period().lerp(pace.period().min(HURRIED_PERIOD), ease(0.1, 1.5, change));
            let land = lift + period * (1.0 - spline(&DUTY, pace.speed));
            gait.steps.push(Step { lift, land, period, pace, print: Place::default() });
            lift = gait.next_lift(lift + period / 4.0, lift + period / 2.0);
        }
        for index in 0..gait.steps.len() {
            let Step { land, lift, period, pace, .. } = gait.steps[index];
            let leaves = gait.steps.get(index + 2).map_or(lift + period, |next| next.lift);
            // The body passes over the foot before mid-stance, because the rising heel lengthens the leg behind.
            let passes = land.lerp(leaves, 0.5 - 0.08 * pace.heading.z.max(0.0) - 0.09 * pace.run);
            gait.steps[index].print = gait.print(Side::BOTH[index % 2], passes);
        }
        let times = (0..((seconds + DIP_SECONDS) * DIP_RATE) as usize).map(|sample| sample as f32 / DIP_RATE);
        gait.dips = times.map(|time| rig.sinking(&gait.wanted_stance(time))).collect();
        gait
    }

    /// Seconds for two steps at a steady velocity, given in the rig's own frame.
    pub fn period(rig: &Rig, velocity: Vec3) -> f32 {
        Pace::new(velocity / rig.size()).period()
    }

    /// The pose at a time.
    pub fn stance(&self, time: f32) -> Stance {
        // The body sinks into a long step ahead of time, rather than be jerked down by the leg.
        let near = self.dips.iter().enumerate().skip(((time - DIP_SECONDS) * DIP_RATE) as usize);
        let eased =
            |(sample, dip): (usize, &f32)| dip * ease(DIP_SECONDS, 0.0, (time - sample as f32 / DIP_RATE).abs());
        let mut stance = self.wanted_stance(time);
        stance.hips.y -= near.take((2.0 * DIP_SECONDS * DIP_RATE) as usize + 2).map(eased).fold(0.0, f32::max);
        stance
    }

    fn wanted_stance(&self, time: f32) -> Stance {
        let (base, pace, size) = ((self.path)(time), self.pace(time), self.rig.size());
        let Pace { stride, run, sprint, heading, .. } = pace;
        let (phase, crouch) = (self.phase(time), self.crouch);
        // `swing` peaks with the left arm forward; `support` counts turns from the middle of the right foot's stance.
        let swing = cosine(phase + 0.07 * (1.0 - run)) * stride * (heading.z + 0.25 * heading.x * heading.x);
        let support = phase - 0.5 * (1.0 - spline(&DUTY, pace.speed));
        let (before, after) = ((self.path)(time - 0.3), (self.path)(time + 0.3));
        let thrust = (before.relative_to(base).position + after.relative_to(base).position) / (0.09 * size);
        let lean = Vec3::new(thrust.z, 0.0, -thrust.x).clamp_length_max(6.0) * 0.045;
        let glance = (after.yaw - base.yaw).clamp(-1.0, 1.0);
        let breath = sine(time / 3.6) * ease(0.5, 0.0, pace.speed);

        let mut stance = self.rig.standing();
        let bob = cosine(2.0 * support) * (0.014 * stride).lerp(-0.033 + 0.008 * sprint, run);
        let sink = (0.02 * stride + 0.02 * heading.x * heading.x).lerp(0.052, run) + 0.27 * crouch;
        let sway = -cosine(support) * (0.02 * stride).lerp(0.008, run);
        stance.base = base;
        stance.hips += size * Vec3::new(sway, bob - sink, 0.03 * run - 0.09 * crouch);
        let pitch = (0.04 * stride + 0.1 * run + 0.14 * sprint) * heading.z;
        let drop = -0.05 * stride * cosine(support + 0.08);
        stance.hips_turn = lean * 0.7 + Vec3::new(pitch + 0.4 * crouch, swing * (0.1 + 0.04 * run), drop);
        let twist = 0.25 * glance - swing * (0.08 + 0.13 * run + 0.06 * sprint);
        stance.chest_turn = lean + Vec3::new(1.2 * pitch + 0.62 * crouch - 0.012 * breath, twist, -0.3 * drop);
        stance.head_turn = lean * 0.3 + Vec3::new(0.4 * pitch + 0.1 * crouch, 0.6 * glance - 0.03 * swing, 0.0);
        for side in Side::BOTH {
            let swing = swing * side.sign();
            let forward =
                -0.04 - 0.2 * run + 0.1 * sprint + swing * (0.28 + 0.27 * run + 0.35 * sprint) * (1.0 - 0.5 * crouch);
            let bend = (0.28 + 0.08 * stride + 0.17 * swing).lerp(1.5 + 0.25 * swing, run);
            let arm = Arm::hanging(forward + 0.55 * crouch, 0.16 + 0.06 * run + 0.1 * crouch, bend + 0.85 * crouch);
            stance.arms[side as usize] = arm.curled(0.33 + 0.5 * run);
            let foot = self.foot(side, time);
            stance.feet[side as usize] = Foot { print: foot.print.relative_to(base), ..foot };
        }
        step_around(&mut stance.feet, size);
        stance
    }

    fn pace(&self, time: f32) -> Pace {
        let travel = (self.path)(time + 0.125).position - (self.path)(time - 0.125).position;
        Pace::new((self.path)(time).rotation().conjugate() * travel * 4.0 / self.rig.size())
    }

    /// Whether the path is about to move, or moved so lately that the feet are not yet side by side.
    fn needs_step(&self, time: f32) -> bool {
        let now = (self.path)(time);
        [time - 0.45, time + 0.25]
            .map(|time| (self.path)(time).relative_to(now))
            .iter()
            .any(|other| other.position.length() > 0.05 * self.rig.size() || other.yaw.abs() > 0.12)
    }

    /// When the foot that has waited longer lifts: as late as allowed, unless the body would leave it behind.
    fn next_lift(&self, earliest: f32, latest: f32) -> f32 {
        let landed = self.steps.iter().rev().nth(1).map_or(0.0, |step| step.land);
        let from = (self.path)(landed).position;
        let stretched = |time: &f32| (self.path)(*time).position.distance(from) > LONGEST_STANCE * self.rig.size();
        (0..16)
            .map(|part| earliest.lerp(latest, part as f32 / 16.0))
            .filter(|&time| time > landed)
            .find(stretched)
            .unwrap_or(latest)
    }

    /// The footprint that is under the body at a time.
    fn print(&self, side: Side, time: f32) -> Place {
        let (base, pace) = ((self.path)(time), self.pace(time));
        let rest = self.rig.standing().feet[side as usize].print;
        let narrowing = (0.22 * pace.stride + 0.15 * pace.run) * pace.heading.z.abs() - 0.3 * self.crouch;
        // Side steps are set wide, so that the feet close up without crossing.
        let straddle = (0.22 * pace.velocity.x.abs() * pace.period()).min(0.2) * self.rig.size() * side.sign();
        let offset = rest.position * (1.0 - narrowing) + Vec3::X * straddle;
        Place { position: base.position + base.rotation() * offset, yaw: base.yaw + rest.yaw * (1.0 - 0.6 * pace.run) }
    }

    /// The share of a stride since the left foot lifted.
    fn phase(&self, time: f32) -> f32 {
        let Some(index) = self.steps.partition_point(|step| step.lift <= time).checked_sub(1) else { return 0.0 };
        let step = &self.steps[index];
        let period =
            self.steps.get(index + 1).map_or(step.period, |next| step.period.min(2.0 * (next.lift - step.lift)));
        0.5 * (index % 2) as f32 + ((time - step.lift) / period).min(0.5)
    }

    /// A foot in the path's space.
    fn foot(&self, side: Side, time: f32) -> Foot {
        let landed = self.steps.partition_point(|step| step.lift <= time);
        let upcoming = landed + (landed + side as usize) % 2;
        let earlier = |back: usize| upcoming.checked_sub(back).map(|index| &self.steps[index]);
        let print = |step: Option<&Step>| step.map_or_else(|| self.print(side, 0.0), |step| step.print);
        let last = earlier(2);
        if let Some(step) = last.filter(|step| time < step.land) {
            return self.swinging(print(earlier(4)), step, (time - step.lift) / (step.land - step.lift));
        }
        let next = self.steps.get(upcoming);
        let available = last.zip(next).map_or(f32::MAX, |(last, next)| next.lift - last.land);
        let grounded = |step: &Step| (step.period - (step.land - step.lift)).min(available);
        let settling =
            last.map_or(0.0, |step| self.pitches(step).1 * ease(step.land + 0.25 * grounded(step), step.land, time));
        let pushing = next.map_or(0.0, |step| {
            let rise = (1.0 - (step.lift - time) / ((0.42 + 0.2 * step.pace.run) * grounded(step))).max(0.0);
            self.pitches(step).0 * rise * rise
        });
        Foot { print: print(last), pitch: settling + pushing, airborne: 0.0 }
    }

    fn pitches(&self, step: &Step) -> (f32, f32) {
        let (push, strike) = step.pace.pitches();
        (push * (1.0 - 0.2 * self.crouch), strike * (1.0 - 0.6 * self.crouch))
    }

    fn swinging(&self, from: Place, step: &Step, progress: f32) -> Foot {
        let Pace { stride, run, sprint, heading, .. } = step.pace;
        let mut print = from.mix(step.print, glide(progress, 0.42 - 0.14 * run));
        // A runner's heel kicks up behind; a walker's foot skims the ground.
        let height = 0.04 + 0.01 * stride + 0.16 * run + 0.17 * sprint;
        let arc = spline(&[(0.0, 0.0), (0.15, 0.5), (0.4, 1.0), (0.7, 0.62), (0.9, 0.2), (1.0, 0.0)], progress);
        print.position.y += self.rig.size() * height * arc * window(0.0, 1.0, 0.15, progress).sqrt();
        let (push, strike) = self.pitches(step);
        let trail = push * (1.15 + (0.6 * run + 0.5 * sprint) * heading.z.max(0.0));
        let crest = 0.12 + 0.16 * run;
        let rising = (progress / crest).min(1.0);
        let pitch = push.lerp(trail, rising * (2.0 - rising)).lerp(strike, ease(crest, 0.85 + 0.1 * run, progress));
        Foot { print, pitch, airborne: ease(0.05, 0.5, progress) * ease(1.0, 0.7, progress) }
    }
}

/// Swings an airborne foot wide of the other one.
fn step_around(feet: &mut [Foot; 2], size: f32) {
    let gap = (feet[0].print.position - feet[1].print.position) / size;
    let push = size * 0.1 * ease(0.16, 0.02, gap.x) * ease(-0.3, -0.1, gap.x) * ease(0.55, 0.15, gap.z.abs());
    for (foot, side) in feet.iter_mut().zip(Side::BOTH) {
        foot.print.position.x += side.sign() * push * foot.airborne;
    }
}

/// From 0 to 1, speeding up over the first `ramp` of the way and slowing down over the last.
fn glide(t: f32, ramp: f32) -> f32 {
    let (early, late) = ((ramp - t).max(0.0), (t - 1.0 + ramp).max(0.0));
    (t - ramp / 2.0 + (early * early - late * late) / (2.0 * ramp)) / (1.0 - ramp)
}
