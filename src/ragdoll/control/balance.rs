//! Staying up. A network decides where the feet press, when and where they step, and how the trunk and arms move.
//!
//! It always sees one leg as the left, with lengths in legs, so one set of weights serves both sides and any size.

use glam::{Quat, Vec3};

use super::legs::Carriage;
use super::network::{Design, evaluate};
use super::senses::{Senses, Sole, Support};
use super::{Figure, sided};
use crate::base::limits::all_in_range;
use crate::base::persist::persist_struct;
use crate::ik::turn::{from_vector, smoothstep};
use crate::ragdoll::GRAVITY;

#[rustfmt::skip]
pub(super) const DESIGN: Design = Design {
    inputs: &[
        "bias", "capture_x", "capture_z", "velocity_x", "velocity_z", "ahead_x", "ahead_z", "crossing", "outside",
        "lean_x", "lean_z", "pitching", "rolling", "foot_x", "foot_z", "swinging", "phase",
    ],
    outputs: &[
        ("press_x", 0.0, 0.01), ("press_z", 0.0, 0.015), ("urge", -0.05, 0.1), ("choice", 0.0, 0.05),
        ("step_x", 0.08, 0.03), ("step_z", 0.0, 0.03), ("step_time", 0.0, 0.12), ("lift", 0.08, 0.015),
        ("crouch", 0.0, 0.012), ("tilt_x", 0.0, 0.04), ("tilt_z", 0.0, 0.05), ("spine_x", 0.0, 0.05),
        ("spine_z", 0.0, 0.06), ("arm_x", 0.0, 0.06), ("arm_z", 0.0, 0.06), ("swing_gain", -0.5, 0.25),
        ("hip_gain", -0.3, 0.25), ("knee_gain", -0.7, 0.25),
    ],
    reflexes: &[
        // The ankles press beyond the capture point, which drives it back.
        ("press_x", "capture_x", 2.5, 0.4), ("press_z", "capture_z", 2.5, 0.4),
        // A step begins when that point leaves the feet, with the leg that need not cross the other.
        ("urge", "outside", 5.0, 1.0), ("choice", "crossing", -3.0, 0.8), ("choice", "ahead_x", 0.0, 0.4),
        // It lands beyond where that point will be.
        ("step_x", "ahead_x", 1.0, 0.12), ("step_z", "ahead_z", 1.0, 0.12),
        ("step_x", "velocity_x", 0.0, 0.12), ("step_z", "velocity_z", 0.0, 0.12),
        ("step_time", "outside", 0.0, 0.4), ("step_time", "crossing", 0.0, 0.4), ("crouch", "outside", 0.0, 0.05),
        // The trunk and the arms are flung the way of the fall.
        ("tilt_x", "capture_x", 0.0, 0.3), ("tilt_z", "capture_z", 0.0, 0.3),
        ("tilt_x", "velocity_x", 0.0, 0.3), ("tilt_z", "velocity_z", 0.0, 0.3),
        ("spine_x", "capture_x", 0.0, 0.4), ("spine_z", "capture_z", 0.0, 0.4),
        ("spine_x", "velocity_x", 0.0, 0.4), ("spine_z", "velocity_z", 0.0, 0.4),
        ("arm_x", "outside", 2.0, 0.5), ("arm_x", "swinging", 0.3, 0.1), ("arm_x", "velocity_x", -1.0, 0.6),
        ("arm_z", "velocity_z", -1.5, 0.6),
    ],
};

/// The time of a step, as a share of the time in which a fall grows e-fold.
const STEP_TIME: f32 = 0.85;
/// In legs: the least distance between the feet, side to side, and the longest step.
const NARROWEST: f32 = 0.17;
const LONGEST: f32 = 0.95;
/// In legs: how far the feet may be from the animation's stance without a step to set that right.
const UNTIDY: f32 = 0.16;
/// In the time of a fall: how long it tries to shift its weight for that step.
const TIDY_PATIENCE: f32 = 5.0;
/// In legs: how near the other foot the capture point must have come by then.
const TIDY_LIFT: f32 = 0.09;
/// How much longer that step takes than others.
const TIDY_TIME: f32 = 1.4;
/// The phases from which a touch ends a step, and from which its aim no longer changes.
const EARLIEST_LANDING: f32 = 0.7;
const LAST_AIM: f32 = 0.8;
/// The share of the weight that keeps a planted foot on the ground.
const LEAST_LOAD: f32 = 0.05;
/// How near its edge a sole presses. Any nearer, it would tip.
const SOLE_SHARE: f32 = 0.8;

/// What the network wants, for one side and in that side's terms.
#[derive(Clone, Copy)]
struct Command {
    press: Vec3,
    urge: f32,
    choice: f32,
    step: Vec3,
    step_time: f32,
    lift: f32,
    crouch: f32,
    tilt: Vec3,
    spine: Vec3,
    arm: Vec3,
    /// Of the swinging leg, and of a planted hip and knee, as logarithms.
    gains: Vec3,
}

/// Which foot is in the air, and how far its step has come.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stepper {
    pub swinging: Option<u8>,
    /// From 0 at the lift to 1 at the planned landing. Before a tidying step, it counts the wait.
    phase: f32,
    /// Phase a second.
    rate: f32,
    /// The ankle's path.
    from: Vec3,
    pub to: Vec3,
    /// The foot that is to go back to the animation's stance, and whether one has since the last stumble.
    tidying: Option<u8>,
    tidied: bool,
    /// Seconds in which it has stood nearly still, with no step to come.
    pub calm: f32,
}

persist_struct!(Stepper { swinging, phase, rate, from, to, tidying, tidied, calm });

impl Stepper {
    pub fn is_sound(&self) -> bool {
        let numbers = [[self.phase, self.rate, self.calm], self.from.into(), self.to.into()];
        [self.swinging, self.tidying].iter().flatten().all(|&side| side < 2) && all_in_range(numbers.as_flattened())
    }

    pub fn carry(&mut self, turn: Quat, shift: Vec3) {
        (self.from, self.to) = (turn * self.from + shift, turn * self.to + shift);
    }
}

/// One control step.
struct Moment<'a, 'b> {
    figure: &'a mut Figure<'b>,
    weights: &'a [f32],
    senses: Senses,
    support: Support,
    /// The way that it faces.
    heading: Quat,
    /// The animation's feet, and the way that they face together.
    stance: ([Sole; 2], Quat),
}

pub(in crate::ragdoll) fn balance(
    figure: &mut Figure,
    weights: &[f32],
    stepper: &mut Stepper,
    may_step: bool,
    seconds: f32,
) {
    let senses = Senses::of(figure.bodies, figure.links);
    let support = Support::of(figure.parts, figure.bodies, figure.links, &senses);
    let soles = figure.parts.legs.map(|[.., foot]| Sole::of(&figure.bodies[foot], &figure.links[foot].target));
    let (heading, stance) = (Support::heading(&support.soles), (soles, Support::heading(&soles)));
    let mut moment = Moment { figure, weights, senses, support, heading, stance };
    moment.land(stepper, seconds);
    let mut commands = [0, 1].map(|side| moment.command(side, stepper));
    if stepper.swinging.is_none() && moment.lift(stepper, &commands, may_step, seconds) {
        commands = [0, 1].map(|side| moment.command(side, stepper));
    }
    moment.act(stepper, &commands, seconds);
}

impl Moment<'_, '_> {
    /// A level vector of the world, in legs, as one side sees it.
    fn seen(&self, vector: Vec3, side: usize) -> Vec3 {
        sided(self.heading.conjugate() * vector, side).with_y(0.0) / self.support.leg
    }

    fn in_world(&self, vector: Vec3, side: usize) -> Vec3 {
        self.heading * sided(vector, side) * self.support.leg
    }

    /// Where the capture point belongs.
    fn goal(&self, stepper: &Stepper) -> Vec3 {
        let planted = stepper.swinging.or(stepper.tidying).map(|side| 1 - usize::from(side));
        planted.map_or(self.support.middle(), |side| self.support.soles[side].center)
    }

    /// Where the animation has this foot, from the other.
    fn usual_step(&self, side: usize) -> Vec3 {
        let (soles, heading) = &self.stance;
        sided(heading.conjugate() * (soles[side].center - soles[1 - side].center), side).with_y(0.0) / self.support.leg
    }

    fn command(&self, side: usize, stepper: &Stepper) -> Command {
        let (support, chest) = (&self.support, self.figure.motion(self.figure.parts.chest));
        let (other, swinging) = (&support.soles[1 - side], stepper.swinging == Some(side as u8));
        // Where the capture point will be at the landing, if the other foot does all that it can until then.
        let left =
            if swinging { (1.0 - stepper.phase).max(0.0) * support.pace / stepper.rate.max(1e-3) } else { STEP_TIME };
        let offset = (support.capture - other.center).with_y(0.0);
        let pressed = other.within(offset, 0.7);
        let ahead = self.seen(pressed + (offset - pressed) * libm::expf(left.min(2.0)), side);
        let capture = self.seen(support.capture - self.goal(stepper), side);
        let velocity = self.seen(self.senses.velocity / support.pace, side);
        let lean = self.seen(chest.rotation * Vec3::Y * support.leg, side);
        let tipping = self.seen(chest.spin.cross(Vec3::Y) * (0.3 * support.leg / support.pace), side);
        let foot = self.seen(support.soles[side].center - other.center, side);
        #[rustfmt::skip]
        let inputs = [
            1.0, capture.x, capture.z, velocity.x, velocity.z, ahead.x, ahead.z, (-ahead.x).max(0.0),
            support.outside(support.capture) / support.leg, lean.x, lean.z, tipping.z, tipping.x, foot.x - 0.25, foot.z,
            f32::from(swinging), if swinging { stepper.phase - 0.5 } else { 0.0 },
        ];
        let out: [f32; 18] = evaluate(self.weights, inputs);
        let level = |first: usize| Vec3::new(out[first], 0.0, out[first + 1]);
        Command {
            press: level(0),
            urge: out[2],
            // Other things being equal, the shorter step is the better.
            choice: out[3] - ahead.length(),
            step: level(4),
            step_time: STEP_TIME * libm::expf(out[6].clamp(-0.6, 0.8)),
            lift: out[7].clamp(0.03, 0.3),
            crouch: out[8].clamp(-0.05, 0.3),
            tilt: level(9),
            spine: level(11),
            arm: level(13),
            gains: Vec3::from_slice(&out[15..]),
        }
    }

    fn land(&self, stepper: &mut Stepper, seconds: f32) {
        let Some(side) = stepper.swinging else { return };
        stepper.phase += stepper.rate * seconds;
        let touching = self.figure.links[self.figure.parts.legs[usize::from(side)][2]].touching;
        if stepper.phase > if touching { EARLIEST_LANDING } else { 2.0 } {
            *stepper = Stepper { tidied: stepper.tidying.is_some(), ..Stepper::default() };
        }
    }

    /// Begins a step if one is due, and says whether it did.
    fn lift(&self, stepper: &mut Stepper, commands: &[Command; 2], may_step: bool, seconds: f32) -> bool {
        let support = &self.support;
        let slow = self.senses.velocity.length() < 0.05 * support.leg * support.pace
            && support.outside(support.capture) == 0.0;
        stepper.calm = if slow && stepper.tidying.is_none() { (stepper.calm + seconds).min(1e3) } else { 0.0 };
        let mut side = usize::from(commands[1].choice > commands[0].choice);
        if !may_step {
            stepper.tidying = None;
            return false;
        } else if commands[side].urge > 0.0 {
            stepper.tidying = None;
        } else if let Some(tidying) = stepper.tidying {
            side = tidying.into();
            let offset = self.seen(support.capture - support.soles[1 - side].center, side);
            stepper.phase += seconds * support.pace;
            if stepper.phase > TIDY_PATIENCE {
                *stepper = Stepper { tidied: true, ..Stepper::default() };
                return false;
            } else if offset.length() > TIDY_LIFT {
                return false;
            }
        } else {
            let apart = self.seen(support.soles[0].center - support.soles[1].center, 0);
            if stepper.calm > 0.1 && !stepper.tidied && apart.distance(self.usual_step(0)) > UNTIDY {
                stepper.phase = 0.0;
                (stepper.tidying, stepper.calm) = (Some(u8::from(support.right_share(support.capture) < 0.5)), 0.0);
            }
            return false;
        }
        let from = self.figure.joint(self.figure.parts.legs[side][2]);
        let rate = support.pace / commands[side].step_time / if stepper.tidying.is_some() { TIDY_TIME } else { 1.0 };
        *stepper = Stepper {
            swinging: Some(side as u8),
            rate,
            from,
            to: from,
            tidying: stepper.tidying,
            ..Stepper::default()
        };
        true
    }

    fn act(&mut self, stepper: &mut Stepper, commands: &[Command; 2], seconds: f32) {
        let swinging = stepper.swinging.map(usize::from);
        // On both feet, each side has half the say.
        let say = swinging.map_or([0.5; 2], |side| [1.0 - side as f32, side as f32]);
        let agreed = |part: fn(&Command) -> Vec3| part(&commands[0]) * say[0] + sided(part(&commands[1]), 1) * say[1];
        let (press, tilt, spine) = (agreed(|it| it.press), agreed(|it| it.tilt), agreed(|it| it.spine));
        let crouch = commands[0].crouch * say[0] + commands[1].crouch * say[1];
        let gains = (commands[0].gains * say[0] + commands[1].gains * say[1]).map(libm::expf);

        self.figure.bend_spine(spine.x, spine.z);
        for (side, command) in commands.iter().enumerate() {
            let arm = self.figure.parts.arms[side][0];
            self.figure.aim(arm, side, |aim| aim + command.arm.with_x(command.arm.x.max(0.0)));
            *self.figure.effort(arm) = self.figure.effort(arm).with_gain(0.15);
        }
        if let Some(side) = swinging {
            self.step(side, stepper, &commands[side], gains.x, seconds);
        }
        let (support, senses) = (self.support, self.senses);
        let wanted = self.goal(stepper) + self.in_world(press, 0);
        let touching = self.figure.parts.legs.map(|leg| self.figure.links[leg[2]].touching);
        let right_share = match (swinging, touching) {
            (Some(side), _) => 1.0 - side as f32,
            _ => support.right_share(wanted).clamp(LEAST_LOAD, 1.0 - LEAST_LOAD),
        };
        let (offset, shares) = (support.offset(wanted, right_share), [1.0 - right_share, right_share]);
        let points = support.soles.map(|sole| sole.center + sole.within(offset, SOLE_SHARE));
        // The ground's push passes through the centre of mass, so that it does not spin the body.
        let line = senses.center - points[0].lerp(points[1], right_share);
        let force = line * (senses.mass * GRAVITY / line.y.max(0.5 * support.leg).max(0.8 * line.length()));
        let lead = (force / senses.mass * 0.2 / support.pace + senses.velocity * 0.15).with_y(0.0) / support.pace;
        let carriage = self.carriage(stepper, tilt, crouch, if swinging.is_some() { Vec3::ZERO } else { lead }, gains);
        for side in (0..2).filter(|&side| swinging != Some(side)) {
            self.figure.stand(side, &carriage, &support, shares[side]);
            self.figure.press(
                side,
                points[side],
                force * if touching[side] { shares[side] } else { 0.3 * shares[side] },
            );
        }
    }

    fn step(&mut self, side: usize, stepper: &mut Stepper, command: &Command, gain: f32, seconds: f32) {
        let (other, leg) = (self.support.soles[1 - side], self.support.leg);
        let mut step = command.step;
        if stepper.tidying.is_some() {
            let usual = self.usual_step(side);
            step = Vec3::new(step.x.max(usual.x), 0.0, step.z + usual.z);
        }
        let heading = self.heading * self.stance.1.conjugate() * self.stance.0[side].heading;
        let foot = &self.figure.bodies[self.figure.parts.legs[side][2]];
        let ankle = heading * foot.anchor + Vec3::Y * foot.shape.extent(foot.shape_axes).y;
        if stepper.phase < LAST_AIM {
            stepper.to = other.center
                + ankle
                + self.in_world(step.with_x(step.x.max(NARROWEST)).clamp_length_max(LONGEST), side);
        }
        let at = |phase: f32| {
            let height = if phase < 1.0 { libm::sinf(std::f32::consts::PI * phase) } else { 2.5 * (1.0 - phase) };
            stepper.from.lerp(stepper.to, smoothstep(0.0, 0.9, phase)) + Vec3::Y * (height * command.lift * leg)
        };
        let middle = stepper.phase + 0.5 * stepper.rate * seconds;
        let path = [at(middle), at(middle + 0.05)];
        self.figure.swing(side, path, 0.05 / stepper.rate.max(1e-3), heading, &self.senses, gain);
    }

    fn carriage(&self, stepper: &Stepper, tilt: Vec3, crouch: f32, lead: Vec3, gains: Vec3) -> Carriage {
        let (figure, leg) = (&*self.figure, self.support.leg);
        let between_hips = figure.parts.legs.map(|it| figure.bodies[it[0]].parent_anchor);
        let between_hips = between_hips[0].midpoint(between_hips[1]);
        let (hips, posed) = (figure.motion(0).point(between_hips), &figure.links[0].target);
        let usual = posed.point(between_hips).y - self.stance.0[0].center.y.min(self.stance.0[1].center.y);
        let floor = self.senses.center.y - self.support.height;
        let mut height = floor + usual.max(0.85 * leg) - crouch * leg;
        for side in 0..2 {
            let swinging = stepper.swinging == Some(side as u8);
            if !swinging || stepper.phase > 0.5 {
                let ankle = if swinging { stepper.to } else { figure.joint(figure.parts.legs[side][2]) };
                height = height.min(figure.highest_hips(side, ankle - lead, leg));
            }
        }
        let upright = self.stance.1.conjugate() * posed.rotation;
        Carriage {
            rotation: self.heading * from_vector(Vec3::new(tilt.z, 0.0, -tilt.x)) * upright,
            hips: hips.with_y(height.max(hips.y - 0.03 * leg).min(hips.y + 0.02 * leg)),
            lead,
            hip_gain: gains.y,
            knee_gain: gains.z,
        }
    }
}
