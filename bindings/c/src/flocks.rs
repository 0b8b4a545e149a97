//! Flocks
//!
//! A flock is a component, loaded from JSON of the kind `flock`. The object that has it, which may be a prop, holds the
//! agents. They move in the decide phase.

use sinew::{Agent, FlockGoal, Obstacle};

use crate::ik::SinewObstacle;
use crate::support::*;

needs_feature!(CROWDS);

/// A flock goes where it likes.
pub const SINEW_FLOCK_GOAL_NONE: u32 = 0;
/// It goes one way.
pub const SINEW_FLOCK_GOAL_DIRECTION: u32 = 1;
/// It goes to a place, and mills about there.
pub const SINEW_FLOCK_GOAL_POSITION: u32 = 2;

/// One member of a flock.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewAgent {
    /// The host's number for it, which is unique in its flock.
    pub id: u64,
    /// The character that it drives, or null. Such an agent is where its character is, and ends with it.
    pub object: SinewObject,
    /// On the ground, its feet's; in the air, its centre's. Ignored where an agent with a character is set.
    pub position: SinewPosition,
    /// That of a base which faces the way that it goes. Where an agent is set, it counts only with no character and no
    /// velocity, and may be all zero.
    pub rotation: SinewQuat,
    /// A length in a second.
    pub velocity: SinewVec3,
    /// Must be 0.
    pub reserved: u32,
}

impl From<&Agent> for SinewAgent {
    fn from(&Agent { id, object, position, velocity, rotation, .. }: &Agent) -> Self {
        let (position, rotation, velocity) = (position.into(), rotation.into(), velocity.into());
        Self { id, object: object.into(), position, rotation, velocity, reserved: 0 }
    }
}

/// Adds agents to a flock, each in the place of any with its id. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_flock_set_agents(
    world: SinewWorld,
    flock: SinewObject,
    agents: *const SinewAgent,
    count: u32,
    stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let agents = Input::new("agents", agents, count, stride)?;
        agents.try_each(|agent| check_reserved(agent.reserved))?;
        let agents = agents.iter().map(|given| {
            let mut agent = Agent::new(given.id, given.position.into(), given.velocity.into());
            agent.object = given.object.into();
            if given.rotation != (SinewQuat { x: 0.0, y: 0.0, z: 0.0, w: 0.0 }) {
                agent.rotation = given.rotation.into();
            }
            agent
        });
        Ok(world.set_agents(flock.into(), agents)?)
    })
}

/// Takes agents out of a flock by their ids. Their characters stay. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_flock_remove_agents(
    world: SinewWorld,
    flock: SinewObject,
    ids: *const u64,
    count: u32,
    stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let given = Input::new("ids", ids, count, stride)?;
        world.scratch(|ids: &mut Vec<u64>| {
            ids.extend(given.iter());
            Ok(world.remove_agents(flock.into(), ids)?)
        })
    })
}

/// Gives a flock's agents, in the order of their ids. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_flock_get_agents(
    world: SinewWorld,
    flock: SinewObject,
    agents: *mut SinewAgent,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let out = Output::new("agents", agents, capacity, stride, out_count)?;
        world.scratch(|agents: &mut Vec<Agent>| {
            world.agents(flock.into(), agents)?;
            out.write_all(agents.iter())
        })
    })
}

/// Sets a flock's general direction. `kind` is a `SINEW_FLOCK_GOAL_` constant, and `target` the direction or the place,
/// or null for no goal. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_flock_set_goal(
    world: SinewWorld,
    flock: SinewObject,
    kind: u32,
    target: *const SinewPosition,
) -> SinewStatus {
    with_world(world, |world| {
        let target = || read("target", target).map(sinew::glam::DVec3::from);
        let goal = match choose("kind", kind, &[None, Some(false), Some(true)])? {
            None => FlockGoal::None,
            Some(false) => FlockGoal::Direction { direction: target()?.as_vec3() },
            Some(true) => FlockGoal::Position { position: target()? },
        };
        Ok(world.set_flock_goal(flock.into(), goal)?)
    })
}

/// Replaces the obstacles, at most 4,096, that a flock's agents steer around and never enter. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_flock_set_obstacles(
    world: SinewWorld,
    flock: SinewObject,
    obstacles: *const SinewObstacle,
    count: u32,
    stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let given = Input::new("obstacles", obstacles, count, stride)?;
        with_shapes(world, given, |obstacles| world.set_flock_obstacles(flock.into(), obstacles))
    })
}

/// Replaces what a flock's agents flee, at most 4,096 things. Each is feared as far as its radius. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_flock_set_threats(
    world: SinewWorld,
    flock: SinewObject,
    threats: *const SinewObstacle,
    count: u32,
    stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let given = Input::new("threats", threats, count, stride)?;
        with_shapes(world, given, |threats| world.set_flock_threats(flock.into(), threats))
    })
}

fn with_shapes(
    world: &HostedWorld,
    given: Input<SinewObstacle>,
    set: impl FnOnce(&[Obstacle]) -> sinew::Result<()>,
) -> Result {
    given.try_each(|shape| check_reserved(shape.reserved))?;
    world.scratch(|shapes: &mut Vec<Obstacle>| {
        shapes.extend(given.iter().map(Obstacle::from));
        Ok(set(shapes)?)
    })
}
