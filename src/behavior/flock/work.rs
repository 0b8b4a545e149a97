//! One decide phase of all flocks: their views, and the batches that threads steer. None of it is state.

use std::ops::Range;

use glam::{DVec3, Vec3};
use parking_lot::Mutex;

use super::Herd;
use super::agent::facing;
use super::grid::MOST_EXAMINED;
use super::steer::{Steering, Step};
use super::view::View;
use crate::base::handle::Object;
use crate::space::shape::Capsule;

const BATCH: usize = 256;
const GRAVITY: f32 = 9.81;
/// Seconds over which the rate of turn is smoothed, for leaning and for graphs.
const TURN_SMOOTHING: f32 = 0.25;

#[derive(Debug, Default)]
struct Batch {
    view: usize,
    places: Range<usize>,
    /// Empty until it has run.
    steps: Vec<Step>,
    obstacles: Vec<Capsule>,
    threats: Vec<Capsule>,
}

#[derive(Debug, Default)]
pub(crate) struct Flocking {
    /// The first `view_count` are this phase's. The others keep their memory.
    views: Vec<View>,
    view_count: usize,
    batches: Vec<Mutex<Batch>>,
    batch_count: usize,
    /// For the objects that have flocks, in the order of their slots.
    pub holders: Vec<Object>,
}

impl Flocking {
    pub fn clear(&mut self) {
        (self.view_count, self.batch_count) = (0, 0);
    }

    pub fn add(&mut self, object: Object, herd: &Herd, home: DVec3, dt: f32) {
        if self.view_count == self.views.len() {
            self.views.push(View::new(herd.rules.clone()));
        }
        let view = &mut self.views[self.view_count];
        view.fill(object, herd, home, dt);
        // A flock whose clock stands still is seen by others, and does not move.
        for first in (0..herd.agents.len()).step_by(BATCH).filter(|_| dt > 0.0) {
            if self.batch_count == self.batches.len() {
                self.batches.push(Mutex::new(Batch { steps: Vec::with_capacity(BATCH), ..Batch::default() }));
            }
            let batch = self.batches[self.batch_count].get_mut();
            (batch.view, batch.places) = (self.view_count, first..herd.agents.len().min(first + BATCH));
            batch.steps.clear();
            self.batch_count += 1;
        }
        self.view_count += 1;
    }

    /// Called when every flock has been added.
    pub fn find_rivals(&mut self) {
        for index in 0..self.view_count {
            let (mut rivals, views) = (std::mem::take(&mut self.views[index].rivals), &self.views[..self.view_count]);
            let format = &views[index].rules.format;
            rivals.clear();
            if !format.flee.is_empty() || !format.keep_from.is_empty() {
                rivals.reserve(views.len().min(16));
                rivals.extend(views.iter().enumerate().filter_map(|(at, other)| views[index].rival(at, other)));
            }
            self.views[index].rivals = rivals;
        }
    }

    pub fn batch_count(&self) -> usize {
        self.batch_count
    }

    pub fn has_run(&self, batch: usize) -> Option<bool> {
        self.batches[batch].try_lock().map(|batch| !batch.steps.is_empty())
    }

    /// Steers a batch, unless that has been done. It says whether it did.
    pub fn run(&self, batch: usize) -> bool {
        let Batch { view, places, steps, obstacles, threats } = &mut *self.batches[batch].lock();
        if !steps.is_empty() {
            return false;
        }
        let view = &self.views[*view];
        let format = &view.rules.format;
        let points = view.grid.points[places.clone()].iter();
        let [low, high] = points.fold([Vec3::MAX, Vec3::MIN], |[low, high], &it| [low.min(it), high.max(it)]);
        let reach = format.speed.max * (format.look_ahead + view.dt) + 2.0 * format.radius + format.spacing;
        for (near, all, reach) in [(&mut *obstacles, &view.obstacles, reach), (&mut *threats, &view.threats, 0.0)] {
            near.clear();
            near.reserve(all.capacity());
            near.extend(all.iter().filter(|it| {
                let grown = it.radius + reach;
                (it.from.min(it.to) - grown).cmple(high).all() && (it.from.max(it.to) + grown).cmpge(low).all()
            }));
        }
        let mut steering = Steering {
            view,
            views: &self.views,
            obstacles,
            threats,
            most_turn: libm::sincosf((format.turn_rate_deg * view.dt).min(180.0).to_radians()),
            steepest: libm::sinf(format.max_climb_deg.to_radians()),
            found: &mut [(0.0, 0); MOST_EXAMINED],
        };
        steps.extend(places.clone().map(|place| steering.step(place)));
        true
    }

    /// Moves the agents of the flock that was added as number `index`, and says whether they had a step to take.
    pub fn apply(&mut self, index: usize, herd: &mut Herd) -> bool {
        let (view, batches) = (&self.views[index], &mut self.batches[..self.batch_count]);
        let first = batches.partition_point(|batch| batch.lock().view < index);
        let (format, follow) = (&view.rules.format, (view.dt / TURN_SMOOTHING).min(1.0));
        let lean = if view.rules.flies() { format.bank / GRAVITY } else { 0.0 };
        for (agent, &place) in herd.agents.iter_mut().zip(&view.grid.places).filter(|_| view.dt > 0.0) {
            let Step { offset, motion } =
                batches[first + place as usize / BATCH].get_mut().steps[place as usize % BATCH];
            if !(offset.is_finite() && motion.heading.is_finite()) {
                continue;
            }
            let turn = (agent.rotation * Vec3::Z).cross(motion.heading).y / view.dt.max(1e-6);
            agent.turn += (turn - agent.turn) * follow;
            (agent.position, agent.velocity) = (agent.position + offset.as_dvec3(), motion.heading * motion.speed);
            agent.rotation = facing(motion.heading, (agent.turn * motion.speed * lean).clamp(-2.0, 2.0));
        }
        view.dt > 0.0
    }
}
