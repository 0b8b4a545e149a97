//! Cyclic coordinate descent: each joint in turn, from the tip up, points the effector at its target.

use glam::{Quat, Vec3};

use super::linkage::{Linkage, Stance};
use super::search::Problem;
use super::turn;

/// The most that a joint turns in one sweep. Without it the last joints curl up before the others have had a turn.
const LARGEST_TURN: f32 = 0.35;
/// Later sweeps go ever farther past each joint's own best angle, or a nearly straight chain would crawl.
const OVERSHOOT_PER_SWEEP: f32 = 0.07;
const MAX_OVERSHOOT: f32 = 1.85;

pub(super) fn sweep(problem: &Problem, stance: &mut Stance, sweeps_before: u32) {
    let overshoot = (1.0 + OVERSHOOT_PER_SWEEP * sweeps_before as f32).min(MAX_OVERSHOOT);
    let (linkage, Some(effector)) = (problem.linkage, problem.effectors.first()) else { return };
    let holds_rotation = effector.rotation_weight > 0.0;
    let mut tip = stance.point(effector.node, effector.offset);
    for node in linkage.upward(effector.node) {
        let (mobility, pivot) = (linkage.nodes[node].usage.mobility, stance.model[node].translation);
        let (from, to) = (tip - pivot, effector.position - pivot);
        if mobility == 0.0 || (node == effector.node && holds_rotation) || from.length_squared() < 1e-10 {
            continue;
        }
        let wanted = (pointing(linkage, stance, node, from, to) * overshoot).clamp_length_max(LARGEST_TURN) * mobility;
        tip = pivot + stance.turn(linkage, node, turn::from_vector(wanted)) * from;
    }
    stance.update(linkage, linkage.turning.first().copied().unwrap_or(0));
    push_out(problem, stance);
    if holds_rotation && linkage.nodes[effector.node].usage.mobility > 0.0 {
        stance.turn(linkage, effector.node, effector.rotation * stance.model[effector.node].rotation.conjugate());
        stance.update(linkage, effector.node);
    }
}

/// The rotation vector with which a joint best turns one direction into another.
pub(super) fn pointing(linkage: &Linkage, stance: &Stance, node: usize, from: Vec3, to: Vec3) -> Vec3 {
    match stance.hinge(linkage, node) {
        Some(axis) => axis * turn::angle_about(axis, from, to),
        None => turn::to_vector(turn::between(from, to)),
    }
}

/// Moves each bone out of the obstacles, from the top down, with the nearest joints that have the leverage.
fn push_out(problem: &Problem, stance: &mut Stance) {
    let linkage = problem.linkage;
    for end in 0..linkage.nodes.len() {
        for obstacle in problem.obstacles {
            for node in linkage.upward(end).skip(1).filter(|&node| linkage.nodes[node].usage.mobility > 0.0) {
                let Some(touch) = stance.touch(linkage, end, obstacle).filter(|touch| touch.depth > 0.0) else { break };
                let lever = (touch.point - stance.model[node].translation).cross(touch.normal);
                let lever = stance.hinge(linkage, node).map_or(lever, |axis| axis * axis.dot(lever));
                let wanted = lever * (touch.depth / (lever.length_squared() + 4.0 * touch.depth * touch.depth + 1e-9));
                if stance.turn(linkage, node, turn::from_vector(wanted)) != Quat::IDENTITY {
                    stance.update(linkage, node);
                }
            }
        }
    }
}
