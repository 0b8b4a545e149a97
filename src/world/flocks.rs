//! Flocks: the host's calls, and the steps of the decide phase that need the whole world.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::World;
use super::chunk::Chunk;
use super::storage::{Location, Storage};
use crate::base::asset::AssetType;
use crate::base::error::{Error, Result, ensure, error};
use crate::base::features::CrowdBox;
use crate::base::handle::Object;
use crate::base::limits::MAX_FLOCK_OBSTACLES;
use crate::base::simd::FloatMode;
use crate::base::sort::Sort;
use crate::base::value::Value;
use crate::behavior::flock::{Agent, Flock, FlockGoal, Herd};
use crate::object::family::own_dt;
use crate::space::obstacle::Obstacle;
use crate::space::query::SceneQuery;

/// Parameters move in steps of this size, since a graph does more work in a frame in which one has changed.
const PARAMETER_STEP: f32 = 1.0 / 64.0;

impl Chunk {
    pub(super) fn has_herds(&self) -> bool {
        self.herds.iter().any(Option::is_some)
    }

    /// New rules take over the agents of the old.
    pub(super) fn set_flock(&mut self, row: usize, rules: Arc<Flock>) {
        self.herds[row].get_or_insert_with(|| CrowdBox::new(Herd::new(rules.clone()))).rules = rules.clone();
        self.queries[row].forget(SceneQuery::FLOCK);
    }

    pub(super) fn remove_flock(&mut self, row: usize, rules: &Flock) -> Result<()> {
        let removed = self.herds[row].take_if(|herd| herd.rules.content_hash() == rules.content_hash());
        ensure!(removed.is_some(), NotFound, "the object does not have the flock \"{}\"", rules.name());
        self.queries[row].forget(SceneQuery::FLOCK);
        Ok(())
    }

    fn herd(&self, row: usize) -> Result<&Herd> {
        self.herds[row].as_deref().ok_or_else(no_flock)
    }

    fn herd_mut(&mut self, row: usize) -> Result<&mut Herd> {
        self.herds[row].as_deref_mut().ok_or_else(no_flock)
    }

    fn check_driven(&self, row: usize, rules: &Flock) -> Result<()> {
        ensure!(
            self.placements[row].carrier.is_none(),
            InvalidArgument,
            "its character is attached, so its parent moves it"
        );
        let Some(animator) = self.animators[row].as_ref().filter(|it| it.graph().is_some()) else { return Ok(()) };
        let mut names = rules.parameters.iter().flatten();
        let checked = names.try_for_each(|&name| animator.check_parameter(name, Value::Float(0.0)).map(drop));
        checked.map_err(|error| error.within(format_args!("the parameters of flock \"{}\"", rules.name())))
    }

    /// Makes a row follow its agent.
    #[inline]
    fn drive(&mut self, row: usize, agent: &Agent, rules: &Flock) {
        let placement = &mut self.placements[row];
        if placement.carrier.is_some() {
            return;
        }
        let mut base = placement.base;
        base.rotation = agent.rotation;
        if rules.moves_bases() {
            (base.position, placement.steered) = (agent.position, true);
        }
        placement.move_to(base);
        let Some(animator) = &mut self.animators[row] else { return };
        for (name, value) in rules.parameters.into_iter().zip([agent.velocity.length(), agent.turn, agent.velocity.y]) {
            let value = Value::Float((value / PARAMETER_STEP) as i32 as f32 * PARAMETER_STEP);
            if let Some(Ok(checked)) = name.map(|name| animator.check_parameter(name, value)) {
                animator.set_parameter(checked);
            }
        }
    }
}

fn no_flock() -> Error {
    error!(NotFound, "the object has no flock")
}

impl Storage {
    /// Takes a flock out while `visit` reaches its characters, which may be in any chunk.
    fn with_herd(&mut self, holder: Object, visit: impl FnOnce(&mut Self, Location, &mut Herd)) {
        let location = self.location(holder);
        if let Some(mut herd) = self.chunk_mut(location.chunk).herds[location.row].take() {
            visit(self, location, &mut herd);
            self.chunk_mut(location.chunk).herds[location.row] = Some(herd);
        }
    }
}

impl World {
    /// Copies every flock for its agents to see, and cuts them into batches.
    pub(super) fn begin_flocking(&mut self) {
        let frame = self.frame();
        let Self { flocking, storage, scenery, .. } = self;
        flocking.clear();
        flocking.holders.clear();
        for chunk in storage.chunks.iter_mut().map(|chunk| chunk.get_mut()) {
            flocking
                .holders
                .extend((0..chunk.len()).filter(|&row| chunk.herds[row].is_some()).map(|row| chunk.objects[row]));
        }
        flocking.holders.order_in_place(|holder| holder.index());
        for index in 0..flocking.holders.len() {
            let holder = flocking.holders[index];
            storage.with_herd(holder, |storage, Location { chunk, row }, herd| {
                herd.retain(|agent| agent.object == Object::NULL || follow_character(storage, agent));
                let chunk = storage.chunk_mut(chunk);
                herd.probe(holder, frame.index, &mut chunk.queries[row], scenery);
                flocking.add(
                    holder,
                    herd,
                    chunk.families().base(row).position,
                    own_dt(&chunk.placements, row, frame.dt),
                );
            });
        }
        flocking.find_rivals();
        self.runner.batches = flocking.batch_count();
    }

    /// Moves the agents, and their characters.
    pub(super) fn end_flocking(&mut self) {
        let Self { flocking, storage, .. } = self;
        for index in 0..flocking.holders.len() {
            storage.with_herd(flocking.holders[index], |storage, _, herd| {
                if !flocking.apply(index, herd) {
                    return;
                }
                for agent in herd.agents.iter().filter(|agent| agent.object != Object::NULL) {
                    let Location { chunk, row } = storage.location(agent.object);
                    storage.chunk_mut(chunk).drive(row, agent, &herd.rules);
                }
            });
        }
    }

    /// Adds agents to an object's [`Flock`], each in the place of any with its id. If one is refused, none is applied.
    ///
    /// An agent that drives a character and has no velocity starts facing as the character does.
    pub fn set_agents(&self, flock: Object, agents: impl IntoIterator<Item = Agent>) -> Result<()> {
        let (rules, mut batch) = self.write(flock, |chunk, row| {
            chunk.herd_mut(row).map(|herd| (herd.rules.clone(), std::mem::take(&mut herd.spare)))
        })?;
        let (inward, _mode) = (self.inward(), FloatMode::standard());
        let check = |agent: Agent| {
            if agent.object == Object::NULL {
                return Ok(agent.checked()?.converted(&inward));
            }
            let base = self.read(agent.object, |chunk, row| {
                chunk.check_driven(row, &rules).map(|()| chunk.placements[row].base)
            })?;
            let agent =
                Agent { position: base.position, rotation: Quat::IDENTITY, ..agent }.checked()?.converted(&inward);
            Ok(Agent { position: base.position, rotation: base.rotation, ..agent })
        };
        for (index, agent) in agents.into_iter().enumerate() {
            batch.push(check(agent).map_err(|error: Error| error.within(format_args!("item {index}")))?);
        }
        batch.order_in_place(|agent| agent.id);
        if let Some(pair) = batch.windows(2).find(|pair| pair[0].id == pair[1].id) {
            return Err(error!(InvalidArgument, "two of the agents have the id {}", pair[0].id));
        }
        self.write(flock, |chunk, row| chunk.herd_mut(row)?.set(batch))
    }

    /// Takes agents out of a flock. Their characters stay. If one id is unknown, none is removed.
    pub fn remove_agents(&self, flock: Object, ids: &[u64]) -> Result<()> {
        self.write(flock, |chunk, row| chunk.herd_mut(row)?.remove(ids.iter().copied()))
    }

    /// Appends a flock's agents, in the order of their ids.
    pub fn agents(&self, flock: Object, agents: &mut Vec<Agent>) -> Result<()> {
        let outward = self.outward();
        self.read(flock, |chunk, row| {
            agents.extend(chunk.herd(row)?.agents.iter().map(|agent| agent.converted(&outward)));
            Ok(())
        })
    }

    /// Sets a flock's general direction.
    pub fn set_flock_goal(&self, flock: Object, goal: FlockGoal) -> Result<()> {
        self.write(flock, |chunk, row| {
            chunk.herd_mut(row)?.goal = goal.converted(&self.inward())?;
            Ok(())
        })
    }

    /// Replaces the obstacles that a flock's agents steer around, and never enter.
    pub fn set_flock_obstacles(&self, flock: Object, obstacles: &[Obstacle]) -> Result<()> {
        self.write(flock, |chunk, row| self.replace_shapes(&mut chunk.herd_mut(row)?.obstacles, obstacles))
    }

    /// Replaces what a flock's agents flee. Each is feared as far as its radius.
    pub fn set_flock_threats(&self, flock: Object, threats: &[Obstacle]) -> Result<()> {
        self.write(flock, |chunk, row| self.replace_shapes(&mut chunk.herd_mut(row)?.threats, threats))
    }

    fn replace_shapes(&self, own: &mut Vec<Obstacle>, given: &[Obstacle]) -> Result<()> {
        let (count, inward) = (given.len(), self.inward());
        ensure!(
            count <= MAX_FLOCK_OBSTACLES,
            LimitExceeded,
            "there are {count}, but a flock takes {MAX_FLOCK_OBSTACLES}"
        );
        for (index, shape) in given.iter().enumerate() {
            shape.converted(&inward).map_err(|error| error.within(format_args!("item {index}")))?;
        }
        own.clear();
        own.extend(given.iter().filter_map(|shape| shape.converted(&inward).ok()));
        Ok(())
    }
}

/// Puts an agent where its character is, and says whether that still exists.
#[inline]
fn follow_character(storage: &mut Storage, agent: &mut Agent) -> bool {
    // A failed look-up would make a message, and so allocate.
    if storage.table.occupant(agent.object) != Some(agent.object) {
        return false;
    }
    let Location { chunk, row } = storage.location(agent.object);
    let placement = &storage.chunk_mut(chunk).placements[row];
    agent.position = placement.base.position;
    if placement.teleported && agent.velocity == Vec3::ZERO {
        agent.rotation = placement.base.rotation;
    }
    true
}
