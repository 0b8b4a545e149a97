//! A flock as every agent sees it during one decide phase: in its grid's order, and near its own origin.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::grid::Grid;
use super::probes::Sensed;
use super::{Flock, FlockGoal, Herd};
use crate::base::asset::AssetType;
use crate::base::handle::Object;
use crate::space::obstacle::Obstacle;
use crate::space::shape::Capsule;

/// A longer frame moves a flock only this many seconds on, so that no agent leaps through an obstacle.
const LONGEST_STEP: f32 = 0.1;

/// How an agent moves.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Motion {
    /// A unit vector.
    pub heading: Vec3,
    pub speed: f32,
}

/// Another flock that one flees or keeps from.
#[derive(Clone, Copy, Debug)]
pub(super) struct Rival {
    pub view: usize,
    /// Takes a point of this flock to the other's.
    pub shift: Vec3,
    pub distance: f32,
    pub feared: bool,
}

#[derive(Debug)]
pub(super) struct View {
    pub object: Object,
    pub rules: Arc<Flock>,
    pub dt: f32,
    /// What all points are relative to.
    pub origin: DVec3,
    /// The flock's object.
    pub home: Vec3,
    pub goal: FlockGoal,
    pub grid: Grid,
    pub motions: Vec<Motion>,
    pub sensed: Vec<Sensed>,
    pub obstacles: Vec<Capsule>,
    pub threats: Vec<Capsule>,
    pub rivals: Vec<Rival>,
}

impl View {
    pub fn new(rules: Arc<Flock>) -> Self {
        let (dt, origin, home, goal, grid, motions, sensed, obstacles, threats, rivals) = Default::default();
        Self { object: Object::NULL, rules, dt, origin, home, goal, grid, motions, sensed, obstacles, threats, rivals }
    }

    pub fn fill(&mut self, object: Object, herd: &Herd, home: DVec3, dt: f32) {
        let (format, flies) = (&herd.rules.format, herd.rules.flies());
        // The median of three, so that one stray agent does not cost the others their precision.
        let [a, b, c] =
            [0, 1, 2].map(|third| herd.agents.get(third * herd.agents.len() / 3).map_or(home, |it| it.position));
        let origin = a.max(b).min(a.min(b).max(c));
        let local = |point: DVec3| (point - origin).as_vec3();
        (self.object, self.dt, self.goal) = (object, dt.min(LONGEST_STEP), herd.goal);
        (self.origin, self.home) = (origin, local(home));
        self.rules.clone_from(&herd.rules);
        // With the nearest few, a cell's reach holds about that many agents at their spacing.
        let crowded = |count: usize| (count as f32 * if flies { 0.25 } else { 0.35 }).sqrt().max(1.0) * format.spacing;
        let cell = format.max_neighbors.map_or(format.sight, |count| crowded(count + 1).min(format.sight));
        self.grid.build(herd.agents.iter().map(|agent| local(agent.position)), cell, !flies);
        self.motions.resize(herd.agents.len(), Motion::default());
        for (agent, &place) in herd.agents.iter().zip(&self.grid.places) {
            let facing = agent.rotation * Vec3::Z;
            let heading = if flies { facing } else { facing.with_y(0.0).normalize_or(Vec3::Z) };
            self.motions[place as usize] = Motion { heading, speed: agent.velocity.length() };
        }
        self.sensed.clear();
        self.sensed.extend(self.grid.sources.iter().filter_map(|&source| herd.sensed.get(source as usize)));
        let capsule = |it: &Obstacle| Capsule { from: local(it.from), to: local(it.to), radius: it.radius };
        for (own, given) in [(&mut self.obstacles, &herd.obstacles), (&mut self.threats, &herd.threats)] {
            own.clear();
            own.reserve(given.capacity());
            own.extend(given.iter().map(capsule));
        }
    }

    /// How this flock minds the one at `index`, if it does and is near enough.
    pub fn rival(&self, index: usize, other: &Self) -> Option<Rival> {
        let (format, name) = (&self.rules.format, other.rules.name());
        let feared = format.flee.get(name);
        let (distance, shift) = (*feared.or(format.keep_from.get(name))?, (self.origin - other.origin).as_vec3());
        let ([low, high], [their_low, their_high]) = (self.grid.bounds, other.grid.bounds);
        let is_near =
            (low + shift - distance).cmple(their_high).all() && (high + shift + distance).cmpge(their_low).all();
        (is_near && self.object != other.object).then_some(Rival {
            view: index,
            shift,
            distance,
            feared: feared.is_some(),
        })
    }

    #[inline]
    pub fn local(&self, point: DVec3) -> Vec3 {
        (point - self.origin).as_vec3()
    }

    /// What of a vector an agent can follow.
    #[inline]
    pub fn free(&self, vector: Vec3) -> Vec3 {
        if self.rules.flies() { vector } else { vector.with_y(0.0) }
    }
}
