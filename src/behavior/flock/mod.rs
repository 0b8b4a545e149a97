//! Flocking: agents that steer by their neighbours, on the ground or in the air.
//!
//! An object with a [`Flock`] holds the agents. In the decide phase each flock is copied into a grid, batches of agents
//! are steered from those copies as ranges of their own, and the results are written back.

mod agent;
mod avoid;
mod grid;
mod inspect;
mod probes;
mod rules;
mod steer;
mod view;
mod work;

use std::sync::Arc;

pub use agent::{Agent, FlockGoal};
use glam::{DVec3, Vec3};
pub use rules::Flock;
pub(crate) use work::Flocking;

use self::probes::Sensed;
use crate::base::axes::Axes;
use crate::base::error::{Result, ensure, error};
use crate::base::features::CrowdBox;
use crate::base::limits::{MAX_AGENTS, MAX_FLOCK_OBSTACLES};
use crate::base::persist::persist_struct;
use crate::object::{Posture, Store};
use crate::space::obstacle::Obstacle;

const SMALL_BATCH: usize = 256;

/// The store.
pub(crate) type Herds = Option<CrowdBox<Herd>>;

/// One flock's state.
#[derive(Debug)]
pub(crate) struct Herd {
    pub rules: Arc<Flock>,
    /// In the order of their ids.
    pub agents: Vec<Agent>,
    pub obstacles: Vec<Obstacle>,
    pub threats: Vec<Obstacle>,
    pub goal: FlockGoal,
    /// One for each agent, or none if the rules have no probes.
    sensed: Vec<Sensed>,
    /// Empty room for the host's next batch of agents. It is no state.
    pub spare: Vec<Agent>,
}

persist_struct!(Herd { rules, agents, obstacles, threats, goal, sensed } derived { spare });

impl Herd {
    pub fn new(rules: Arc<Flock>) -> Self {
        let (agents, obstacles, threats, sensed, spare) = Default::default();
        Self { rules, agents, obstacles, threats, goal: FlockGoal::None, sensed, spare }
    }

    /// Adds checked agents, given in the order of their different ids, each in the place of any with its id.
    pub fn set(&mut self, mut agents: Vec<Agent>) -> Result<()> {
        let is_new = |agent: &Agent| self.agents.binary_search_by_key(&agent.id, |own| own.id).is_err();
        let (old, added) = (self.agents.len(), agents.iter().filter(|agent| is_new(agent)).count());
        ensure!(old + added <= MAX_AGENTS, LimitExceeded, "a flock has at most {MAX_AGENTS} agents");
        self.agents.resize(old + added, Agent::new(0, DVec3::ZERO, Vec3::ZERO));
        self.sensed.resize(if self.sensed.is_empty() { 0 } else { old + added }, Sensed::default());
        // They are merged in from the back. The old ones below `unmoved` are where they were, and all from `done` on are final.
        let (mut unmoved, mut done) = (old, old + added);
        // The room that filled a large flock is not needed again, unless the host also sets agents that it has.
        let recurs = added < agents.len() || added <= SMALL_BATCH;
        while let Some(mut agent) = agents.pop() {
            agent.velocity.y *= f32::from(self.rules.flies());
            agent.rotation = agent.velocity.try_normalize().map_or(agent.rotation, |it| agent::facing(it, 0.0));
            let found = self.agents[..unmoved].binary_search_by_key(&agent.id, |own| own.id);
            let (Ok(index) | Err(index)) = found;
            let later = index + usize::from(found.is_ok())..unmoved;
            (unmoved, done) = (index, done - later.len() - 1);
            put_before(&mut self.agents, later.clone(), done, agent);
            if !self.sensed.is_empty() {
                let sensed = found.map_or(Sensed::default(), |index| self.sensed[index]);
                put_before(&mut self.sensed, later, done, sensed);
            }
        }
        if recurs {
            self.spare = agents;
        }
        Ok(())
    }

    pub fn remove(&mut self, ids: impl Iterator<Item = u64> + Clone) -> Result<()> {
        let find = |agents: &[Agent], id| agents.binary_search_by_key(&id, |agent| agent.id);
        for id in ids.clone() {
            find(&self.agents, id).map_err(|_| error!(NotFound, "the flock has no agent with the id {id}"))?;
        }
        for id in ids {
            find(&self.agents, id).into_iter().for_each(|index| self.agents[index].velocity = Vec3::NAN);
        }
        self.retain(|agent| !agent.velocity.is_nan());
        Ok(())
    }

    /// Lets `keep` change each agent, and say whether it stays.
    pub fn retain(&mut self, mut keep: impl FnMut(&mut Agent) -> bool) {
        let mut kept = 0;
        for index in 0..self.agents.len() {
            if keep(&mut self.agents[index]) {
                if kept < index {
                    self.agents[kept] = self.agents[index];
                    let sensed = self.sensed.get(index).copied().unwrap_or_default();
                    self.sensed.get_mut(kept).into_iter().for_each(|own| *own = sensed);
                }
                kept += 1;
            }
        }
        self.agents.truncate(kept);
        self.sensed.truncate(kept);
    }
}

/// Puts an item at an index, and moves the items of `later` to follow it.
fn put_before<T: Copy>(items: &mut [T], later: std::ops::Range<usize>, index: usize, item: T) {
    if later.start != index + 1 {
        items.copy_within(later, index + 1);
    }
    items[index] = item;
}

impl Store for Herds {
    fn relink(&mut self, _: &Posture) -> Result<()> {
        let Some(herd) = self else { return Ok(()) };
        let (same, shapes) = (Axes::default().inward(), [&herd.obstacles, &herd.threats]);
        let fits = herd.agents.is_sorted_by(|a, b| a.id < b.id)
            && herd.agents.len() <= MAX_AGENTS
            && shapes.iter().all(|list| list.len() <= MAX_FLOCK_OBSTACLES);
        ensure!(fits, InvalidData, "a flock is out of order or too large");
        herd.agents.iter().try_for_each(|agent| agent.checked().map(drop))?;
        shapes.into_iter().flatten().try_for_each(|shape| shape.converted(&same).map(drop))?;
        herd.goal.converted(&same).map(drop)
    }
}
