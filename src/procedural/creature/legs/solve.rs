//! Takes a leg of any number of segments to its foot's goal, and keeps as much of the clip's shape as it can.
//!
//! All joints fold or unfold together by one amount, which a root finder chooses. The hip then aims the leg.

use glam::{Quat, Vec3};

use super::limb::{Frames, Leg, MAX_LEG_JOINTS};
use crate::ik::turn::{self, smoothstep};
use crate::rig::pose::Pose;

/// The share of each bend that may be straightened. A leg that went all the way would snap.
const STRAIGHTEST: f32 = 0.85;
/// How far the amount of folding may go. At 1, the joint that stands out most has turned by a right angle.
const FOLDS: [f32; 3] = [0.4, 1.5, 6.0];
/// In radians.
const MAX_HEEL_LIFT: f32 = 0.7;

pub(super) struct Goal {
    pub tip: Vec3,
    /// What the foot and the toes are turned by, in base space.
    pub foot: Quat,
    pub toes: Quat,
    /// The axis that the heel rises about.
    pub across: Vec3,
}

/// Turns a joint whose rotation in base space is `frame` by a turn in that space.
#[inline]
pub(in crate::procedural::creature) fn turn_joint(pose: &mut Pose, joint: usize, frame: Quat, turn: Quat) {
    let local = Quat::from_vec4((frame.conjugate() * turn.xyz()).extend(turn.w));
    pose.set_rotation(joint, (pose.rotation(joint) * local).normalize());
}

/// The segments, and how the joint at the top of each but the first turns for an amount of 1, as
/// axis × tan(angle / 2). Each joint stops at an amount of its own.
struct Folding {
    bones: [Vec3; MAX_LEG_JOINTS],
    turns: [Vec3; MAX_LEG_JOINTS],
    stops: [f32; MAX_LEG_JOINTS],
    count: usize,
}

impl Folding {
    fn straightening(frames: &Frames, count: usize) -> Self {
        let mut folding = Self { bones: [Vec3::ZERO; _], turns: [Vec3::ZERO; _], stops: [1.0; _], count };
        for index in 0..count {
            let bone = frames.joints[index + 1].translation - frames.joints[index].translation;
            folding.bones[index] = bone;
            if index > 0 {
                let above = folding.bones[index - 1];
                let lengths = (above.length_squared() * bone.length_squared()).sqrt();
                folding.turns[index] =
                    bone.cross(above) * (STRAIGHTEST / (lengths + above.dot(bone)).max(0.05 * lengths));
            }
        }
        folding
    }

    /// Joints fold by how far they stand out from the leg's line, so that a straight one is the last to buckle.
    fn fold_instead(&mut self, leg: &Leg, frames: &Frames) {
        let hip = frames.joints[0].translation;
        let (line, length) = (frames.joints[self.count].translation - hip).normalize_and_length();
        let lever = |index: usize| (frames.joints[index].translation - hip).cross(line).length() + 0.05 * length;
        let longest = (1..self.count).map(lever).fold(1e-12, f32::max);
        for index in 1..self.count {
            let (above, below) = (self.bones[index - 1].normalize_or_zero(), self.bones[index].normalize_or_zero());
            let (bend, hinge) = (above.cross(below), frames.joints[index].rotation * leg.hinges[index]);
            let room = 0.6 * (1.0 + above.dot(below)) / bend.length().max(1e-3);
            let gain = lever(index) / longest;
            self.turns[index] = (bend + hinge).normalize_or(hinge) * gain;
            self.stops[index] = room.min(2.5) / gain;
        }
    }

    #[inline]
    fn turn(&self, index: usize, amount: f32) -> Quat {
        Quat::from_vec4((self.turns[index] * amount.min(self.stops[index])).extend(1.0)).normalize()
    }

    /// From the hip to the foot.
    #[inline]
    fn span(&self, amount: f32) -> Vec3 {
        let last = self.count - 1;
        (1..=last).rev().fold(self.bones[last], |below, index| {
            let axis = self.turns[index] * amount.min(self.stops[index]);
            let swept = axis.cross(below);
            self.bones[index - 1] + below + (swept + axis.cross(swept)) * (2.0 / (1.0 + axis.length_squared()))
        })
    }

    /// The amount that makes it `length` long, or comes nearest, by false position with the Illinois rule.
    fn amount_for(&self, length: f32, now: f32) -> f32 {
        let miss = |amount: f32| self.span(amount).length() - length;
        let (mut old, mut new) = ((0.0, now - length), (0.0, now - length));
        for &end in if length < now { &FOLDS[..] } else { &[1.0] } {
            if old.1 * new.1 > 0.0 && new.1.abs() >= 1e-5 * length {
                (old, new) = (new, (end, miss(end)));
            }
        }
        if old.1 * new.1 > 0.0 {
            return if new.1.abs() < old.1.abs() { new.0 } else { old.0 };
        }
        for _ in 0..12 {
            if new.1.abs() < 1e-5 * length {
                break;
            }
            let amount = new.0 - new.1 * (new.0 - old.0) / (new.1 - old.1);
            let next = (amount, miss(amount));
            old = if next.1 * new.1 < 0.0 { new } else { (old.0, 0.5 * old.1) };
            new = next;
        }
        new.0
    }
}

/// Changes the pose. Returns by how much the leg is too short, in which case the foot is raised off its goal.
pub(super) fn solve(leg: &Leg, frames: &Frames, goal: &Goal, pose: &mut Pose) -> f32 {
    let count = leg.joints.len() - 1;
    let (hip, foot) = (frames.joints[0].translation, frames.joints[count]);
    let mut folding = Folding::straightening(frames, count);
    let now = foot.translation.distance(hip);
    let longest = folding.span(1.0).length().max(now);

    let ball = goal.tip - goal.toes * (frames.tip - frames.ball.translation);
    let instep = goal.foot * (foot.translation - frames.ball.translation);
    let heel = lift_heel(instep, hip - ball, 0.5 * (now + longest), goal.across);
    let mut span = ball + heel * instep - hip;
    let shortfall = (span.length() - longest).max(0.0);
    if shortfall > 0.0 && span.y < 0.0 {
        // Straight up, since that is where it is known to be clear.
        let depth = (longest * longest - span.with_y(0.0).length_squared()).max(0.0).sqrt();
        span.y = (-depth).min(span.y + 2.0 * shortfall);
    }

    let length = span.length();
    if length < now {
        folding.fold_instead(leg, frames);
    }
    let amount = folding.amount_for(length, now);
    let mut above = turn::between(folding.span(amount), span);
    turn_joint(pose, leg.joints[0], frames.joints[0].rotation, above);
    for index in 1..count {
        let turn = folding.turn(index, amount);
        turn_joint(pose, leg.joints[index], frames.joints[index].rotation, turn);
        above *= turn;
    }
    let turned = heel * goal.foot;
    turn_joint(pose, leg.joints[count], foot.rotation, above.conjugate() * turned);
    if let Some(ball) = leg.ball {
        turn_joint(pose, ball, frames.ball.rotation, turned.conjugate() * goal.toes);
    }
    shortfall
}

/// The turn about the ball that takes most of a trailing leg's stretch past `easy`. Both vectors are from the ball.
fn lift_heel(instep: Vec3, hip: Vec3, easy: f32, across: Vec3) -> Quat {
    let (stretch, product) = (hip.distance(instep) - easy, instep.length() * hip.length());
    let Some(axis) = instep.cross(hip).try_normalize().filter(|_| stretch > 0.0 && product > 1e-12) else {
        return Quat::IDENTITY;
    };
    let angle_at = |length: f32| {
        libm::acosf(
            ((instep.length_squared() + hip.length_squared() - length * length) / (2.0 * product)).clamp(-1.0, 1.0),
        )
    };
    let now = angle_at(easy + stretch);
    let angle = (now - angle_at(easy + 0.3 * stretch)).min(0.8 * now).min(MAX_HEEL_LIFT);
    turn::about(axis, angle * smoothstep(0.0, 0.5, axis.dot(across)))
}
