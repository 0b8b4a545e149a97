//! Pointing an axis of a joint at a target, with the turn shared along the chain above it.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::linkage::{Linkage, Stance};
use super::search::Outcome;
use super::{ccd, turn};

/// Turning the chain moves the eye, and limits pass turns on to other joints, so it takes a few rounds.
const ROUNDS: u32 = 16;
const TOLERANCE: f32 = 2e-4;
/// A limited aim lets go over this last angle before the target is straight behind, where it would change sides.
const LETTING_GO: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Aim {
    pub node: usize,
    /// Where the line of sight starts, in the joint's frame.
    pub offset: Vec3,
    /// The line of sight: a unit vector in the joint's frame.
    pub forward: Vec3,
    pub target: Vec3,
    /// The most that the line of sight turns from where it was.
    pub max_angle: f32,
    /// The joint rolls about the line of sight to be nearest this rotation.
    pub rotation: Quat,
    /// How much of that roll it makes, from 0 to 1.
    pub rotation_weight: f32,
}

impl Aim {
    /// The line of sight, and the way from its start to `target`.
    fn sight(&self, stance: &Stance, target: Vec3) -> (Vec3, Vec3) {
        (stance.model[self.node].rotation * self.forward, target - stance.point(self.node, self.offset))
    }

    pub fn solve(&self, linkage: &Linkage, stance: &mut Stance) -> Outcome {
        let (forward, toward) = self.sight(stance, self.target);
        let needed = turn::to_vector(turn::between(forward, toward));
        let (angle, mut target) = (needed.length(), self.target);
        if angle > self.max_angle {
            let hold = turn::smoothstep(PI, (PI - LETTING_GO).max(self.max_angle).min(PI - 1e-3), angle);
            let allowed = turn::from_vector(needed * (hold * self.max_angle / angle));
            target += allowed * forward * toward.length() - toward;
        }
        let mut outcome = Outcome::default();
        while outcome.iterations < ROUNDS && !outcome.solved {
            self.share_turn(linkage, stance, |stance, node| {
                let (forward, toward) = self.sight(stance, target);
                // A near target would make the eye overshoot, since it moves as the joint turns.
                let lever = stance.point(self.node, self.offset).distance(stance.model[node].translation);
                let gain = toward.length() / (toward.length() + 0.5 * lever + 1e-9);
                ccd::pointing(linkage, stance, node, forward, toward) * gain
            });
            let (forward, toward) = self.sight(stance, target);
            outcome.solved = forward.distance(toward.normalize_or(forward)) < TOLERANCE;
            outcome.iterations += 1;
        }
        if self.rotation_weight > 0.0 {
            self.roll(linkage, stance);
        }
        Outcome { solved: outcome.solved && angle <= self.max_angle, ..outcome }
    }

    /// Lets each joint, from the top down, make its share of what `left` says is still to do.
    fn share_turn(&self, linkage: &Linkage, stance: &mut Stance, left: impl Fn(&Stance, usize) -> Vec3) {
        let mobility = |node: usize| linkage.nodes[node].usage.mobility;
        let mut mobility_left: f32 = linkage.turning.iter().map(|&node| mobility(node)).sum();
        for &node in &linkage.turning {
            let share = mobility(node) / mobility_left.max(mobility(node));
            stance.turn(linkage, node, turn::from_vector(left(stance, node) * share));
            stance.update(linkage, node);
            mobility_left -= mobility(node);
        }
    }

    fn roll(&self, linkage: &Linkage, stance: &mut Stance) {
        let (now, up) = (stance.model[self.node].rotation, self.forward.any_orthonormal_vector());
        let forward = now * self.forward;
        let wanted = turn::between(self.rotation * self.forward, forward) * self.rotation;
        let angle = turn::angle_about(forward, now * up, wanted * up);
        stance.turn(linkage, self.node, turn::about(forward, angle * self.rotation_weight));
        stance.update(linkage, self.node);
    }
}
