//! What the iterative solvers share: when to stop, and fresh starts to get out of a dead end.

use glam::{Quat, Vec3};

use super::linkage::{Effector, Linkage, Stance};
use super::{ccd, jacobian, turn};
use crate::base::random::Random;
use crate::space::shape::Capsule;

/// An error of one radian counts as this share of the reach.
pub(super) const LEVER: f32 = 0.25;
/// A try is given up when this many iterations fail to cut its error to `PROGRESS` of what it was.
const PATIENCE: u32 = 10;
const PROGRESS: f32 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Method {
    /// Cyclic coordinate descent, for the first effector.
    Ccd,
    /// Damped least squares, for all effectors at once.
    Jacobian,
}

/// The work that a solve may do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Effort {
    /// The error at which it stops.
    pub tolerance: f32,
    /// For each try.
    pub iterations: u32,
    /// Further tries from other poses.
    pub restarts: u32,
}

pub(crate) struct Problem<'a> {
    pub linkage: &'a Linkage,
    pub effectors: &'a [Effector],
    pub obstacles: &'a [Capsule],
    pub effort: Effort,
}

/// How a solve ended.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Outcome {
    pub solved: bool,
    /// Over all tries.
    pub iterations: u32,
}

/// Working memory for solve after solve.
#[derive(Debug, Default)]
pub(crate) struct Search {
    system: jacobian::System,
    best: Vec<Quat>,
    first: Vec<Quat>,
}

impl Search {
    /// Turns the stance's joints toward the targets.
    ///
    /// A fresh start is kept only if it solves the problem. Otherwise the pose that is nearest the given one stays,
    /// so that a target out of reach does not make the chain jump between near misses.
    pub fn solve(&mut self, method: Method, problem: &Problem, stance: &mut Stance) -> Outcome {
        let Problem { linkage, effectors, effort, .. } = *problem;
        let (mut size, mut in_reach) = (effort.tolerance, true);
        for effector in effectors {
            let (pivot, reach) = stance.reach(linkage, effector);
            size = size.max(reach);
            in_reach &= pivot.distance(effector.position) <= reach + effort.tolerance;
        }
        self.first.clear();
        self.first.extend(stance.rotations(linkage));
        stance.set_rotations(linkage, self.first.iter().copied());

        let mut outcome = Outcome::default();
        self.descend(method, problem, size, stance, &mut outcome);
        if outcome.solved || !in_reach {
            return outcome;
        }
        self.first.clear();
        self.first.extend(stance.rotations(linkage));
        let mut random = Random::new(0);
        for restart in 0..effort.restarts {
            // Early tries stay near the pose, so that the solution that is found tends to be a near one.
            let spread = 0.3 + 0.25 * restart as f32;
            let drawn = linkage.turning.iter().zip(&self.first).map(|(&node, &first)| {
                let drawn = match &linkage.nodes[node].usage.limit {
                    Some(limit) => limit.draw(&mut random),
                    None => first * turn::from_vector(Vec3::from([(); 3].map(|()| random.between(-1.0, 1.0)))),
                };
                turn::blend(first, drawn, spread)
            });
            stance.set_rotations(linkage, drawn);
            self.descend(method, problem, size, stance, &mut outcome);
            if outcome.solved {
                return outcome;
            }
        }
        stance.set_rotations(linkage, self.first.iter().copied());
        outcome
    }

    /// One try. It leaves the best pose that it met.
    fn descend(&mut self, method: Method, problem: &Problem, size: f32, stance: &mut Stance, outcome: &mut Outcome) {
        let (mut least, mut checkpoint) = (f32::INFINITY, f32::INFINITY);
        for iteration in 0..=problem.effort.iterations {
            let error = remaining_error(method, problem, size, stance);
            if error <= problem.effort.tolerance {
                outcome.solved = true;
                return;
            }
            if error < least || iteration == 0 {
                least = error;
                self.best.clear();
                self.best.extend(stance.rotations(problem.linkage));
            }
            let stalled = iteration % PATIENCE == 0 && least > PROGRESS * std::mem::replace(&mut checkpoint, least);
            if stalled || iteration == problem.effort.iterations {
                break;
            }
            match method {
                Method::Ccd => ccd::sweep(problem, stance, iteration),
                Method::Jacobian => self.system.step(problem, size, stance),
            }
            outcome.iterations += 1;
        }
        stance.set_rotations(problem.linkage, self.best.iter().copied());
    }
}

/// A length that bounds each effector's miss and each bone's depth in an obstacle.
fn remaining_error(method: Method, problem: &Problem, size: f32, stance: &Stance) -> f32 {
    let mut squares = 0.0;
    for effector in problem.effectors {
        squares += stance.point(effector.node, effector.offset).distance_squared(effector.position);
        // CCD leaves the rotation to the last joint, and more sweeps would not improve it.
        if method == Method::Jacobian && effector.rotation_weight > 0.0 {
            let miss = turn::to_vector(effector.rotation * stance.model[effector.node].rotation.conjugate());
            squares += (miss * (LEVER * size * effector.rotation_weight)).length_squared();
        }
    }
    for touch in stance.touches(problem.linkage, problem.obstacles) {
        let depth = jacobian::OBSTACLE_WEIGHT * touch.depth.max(0.0);
        squares += depth * depth;
    }
    squares.sqrt()
}
