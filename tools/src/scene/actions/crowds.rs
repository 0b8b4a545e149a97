//! Flocks, and levels of detail.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Agent, FlockGoal, Random, Result, Skeleton};

use super::ik::Obstacle;
use super::movement::MOVEMENT;
use super::{Action, Driver};
use crate::scene::check::{self, in_range, invalid};
use crate::scene::limits::AGENT_BYTES;
use crate::scene::{Assets, Stage};

/// Makes it the character of an agent.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct JoinFlock {
    /// The character that has the flock. List it first.
    flock: String,
    /// Metres a second at which it starts, the way that it faces.
    #[serde(default)]
    speed: f32,
}

impl Action for JoinFlock {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let (flock, object) = (stage.object(stage.find(&self.flock, actor)?), stage.object(actor));
        let velocity = stage.world.base(object)?.rotation * Vec3::Z * in_range("speed", self.speed, 0.0..=1e3)?;
        stage.stop_driving(actor, MOVEMENT);
        stage.world.set_agents(flock, [Agent::driving(actor as u64, object, velocity)])
    }
}

/// Tells its flock something. What is left out stays as it is.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Flock {
    /// The way to go. Zero sets it free.
    direction: Option<[f32; 3]>,
    /// The place to go to.
    position: Option<[f64; 3]>,
    /// What to steer around.
    obstacles: Option<Vec<Obstacle>>,
    /// What to flee, as far as its radius.
    threats: Option<Vec<Obstacle>>,
    /// Agents with no character.
    agents: Option<Scatter>,
}

/// At seeded places in a box about the flock's object, and heading any way.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Scatter {
    count: u32,
    /// In metres.
    size: [f32; 3],
    /// Metres a second.
    speed: f32,
}

impl Scatter {
    fn agent(&self, index: u32, home: DVec3, random: &mut Random) -> Agent {
        let offset = Vec3::from(self.size.map(|size| random.between(-0.5, 0.5) * size));
        let (sine, cosine) = libm::sincosf(random.between(0.0, std::f32::consts::TAU));
        // Above the ids of the agents that have characters.
        Agent::new(1 << 32 | u64::from(index), home + offset.as_dvec3(), Vec3::new(sine, 0.0, cosine) * self.speed)
    }
}

impl Action for Flock {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let (world, flock, origin) = (&stage.world, stage.object(actor), stage.actors[actor].origin);
        let goal = match (self.direction.map(Vec3::from), self.position) {
            (Some(_), Some(_)) => return Err(invalid("give a direction or a position, not both")),
            (Some(Vec3::ZERO), _) => Some(FlockGoal::None),
            (Some(direction), _) => Some(FlockGoal::Direction { direction }),
            (_, Some(at)) => Some(FlockGoal::Position { position: origin + check::position("position", at)? }),
            _ => None,
        };
        goal.into_iter().try_for_each(|goal| world.set_flock_goal(flock, goal))?;
        let placed = |shapes: &[Obstacle]| shapes.iter().map(|shape| shape.placed(origin)).collect::<Vec<_>>();
        self.obstacles.iter().try_for_each(|shapes| world.set_flock_obstacles(flock, &placed(shapes)))?;
        self.threats.iter().try_for_each(|shapes| world.set_flock_threats(flock, &placed(shapes)))?;
        let Some(scatter) = &self.agents else { return Ok(()) };
        let (home, mut random) = (world.base(flock)?.position, stage.random(actor, "agents"));
        let count = in_range("count", scatter.count, 0..=1_000_000)?;
        world.set_agents(flock, (0..count).map(|index| scatter.agent(index, home, &mut random)))
    }

    fn bytes(&self, _: &Assets, _: Option<&Arc<Skeleton>>) -> usize {
        self.agents.as_ref().map_or(0, |scatter| AGENT_BYTES.saturating_mul(scatter.count as usize))
    }
}

/// Sets its importance, for its levels of detail.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Importance {
    /// The importance, or with `seen_from` what it is at a distance of one metre.
    value: f32,
    /// From now on, the value is divided by its distance from this place.
    seen_from: Option<[f64; 3]>,
}

impl Action for Importance {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        self.seen_from.map(|eye| check::position("seen_from", eye)).transpose()?;
        self.clone().drive(stage, actor)?;
        stage.drive(actor, "importance", self.clone());
        Ok(())
    }
}

impl Driver for Importance {
    fn drive(&mut self, stage: &mut Stage, actor: usize) -> Result<bool> {
        let object = stage.object(actor);
        let place = stage.world.base(object)?.position - stage.actors[actor].origin;
        let distance = self.seen_from.map_or(1.0, |eye| place.distance(eye.into()).max(0.01) as f32);
        stage.world.set_importances([(object, self.value / distance)]).map(|()| self.seen_from.is_some())
    }
}
