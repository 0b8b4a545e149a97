//! Goals
//!
//! A goal says where a character is heading. A graph's `match` node follows it, and interactions plan by one of
//! SINEW_GOAL_VELOCITY. Its object must have such a node or an interaction set.

use sinew::{Goal, Object, Waypoint};

use crate::support::*;

/// Eases to `velocity` and `facing`.
pub const SINEW_GOAL_VELOCITY: u32 = 0;
/// Passes each waypoint at its time, and stops at the last.
pub const SINEW_GOAL_PATH: u32 = 1;
/// Gets to its one waypoint at that time, and has `velocity` there.
pub const SINEW_GOAL_ARRIVE: u32 = 2;
/// Takes the waypoints as your own prediction. Times may be negative, and at 0 is where your game has the character.
pub const SINEW_GOAL_TRAJECTORY: u32 = 3;
/// No wish: motion matching comes to a stop, and interactions take the character to go on as it moves.
pub const SINEW_GOAL_NONE: u32 = 4;

/// A place to be at a time.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewWaypoint {
    /// In world space. Its height is ignored.
    pub position: SinewPosition,
    /// The direction to face there. Zero faces the way of travel.
    pub facing: SinewVec3,
    /// Seconds from now. They must rise.
    pub time: f32,
}

/// Where one object should go.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewGoal {
    /// Whose goal.
    pub object: SinewObject,
    /// A SINEW_GOAL_* constant.
    pub kind: u32,
    /// In world space, per second.
    pub velocity: SinewVec3,
    /// For SINEW_GOAL_VELOCITY, the direction to face. Zero faces the way of travel.
    pub facing: SinewVec3,
    /// Where its waypoints start among those of the call.
    pub first_waypoint: u32,
    /// How many it has.
    pub waypoint_count: u32,
    /// Must be 0.
    pub reserved: u32,
}

/// Gives objects new goals, which hold until the next. Goals and waypoints are copied. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_set_goals(
    world: SinewWorld,
    goals: *const SinewGoal,
    count: u32,
    stride: u32,
    waypoints: *const SinewWaypoint,
    waypoint_count: u32,
    waypoints_stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let goals = Input::new("goals", goals, count, stride)?;
        let given = Input::new("waypoints", waypoints, waypoint_count, waypoints_stride)?;
        world.scratch(|points| {
            let convert = |it: SinewWaypoint| Waypoint::new(it.position.into(), it.time).facing(it.facing.into());
            points.extend(given.iter().map(convert));
            goals.try_each(|goal| from_c(&goal, points).map(drop))?;
            Ok(world.set_goals(goals.iter().filter_map(|goal| from_c(&goal, points).ok()))?)
        })
    })
}

fn from_c<'a>(goal: &SinewGoal, points: &'a [Waypoint]) -> Result<(Object, Goal<'a>)> {
    check_reserved(goal.reserved)?;
    let own = points.get(goal.first_waypoint as usize..).and_then(|rest| rest.get(..goal.waypoint_count as usize));
    let own = own.ok_or_else(|| invalid!("its waypoints lie outside the {} of the call", points.len()))?;
    let made = match (goal.kind, own) {
        (SINEW_GOAL_VELOCITY, _) => Goal::Velocity { velocity: goal.velocity.into(), facing: goal.facing.into() },
        (SINEW_GOAL_PATH, _) => Goal::Path(own),
        (SINEW_GOAL_ARRIVE, &[at]) => Goal::Arrive { at, velocity: goal.velocity.into() },
        (SINEW_GOAL_ARRIVE, _) => return Err(invalid!("an arrival has one waypoint, not {}", own.len())),
        (SINEW_GOAL_TRAJECTORY, _) => Goal::Trajectory(own),
        (SINEW_GOAL_NONE, _) => Goal::None,
        (kind, _) => return Err(invalid!("kind is {kind}, which is no SINEW_GOAL_* constant")),
    };
    Ok((goal.object.into(), made))
}
