//! Where the game wants a character to go.

use glam::{DVec3, Vec3};

use crate::base::axes::AxisMap;
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_WAYPOINTS, all_in_range, in_range};

/// A place to be at a time.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Waypoint {
    /// In world space. Its height is ignored.
    pub position: DVec3,
    /// The direction to face there. Zero faces the way of travel.
    pub facing: Vec3,
    /// Seconds from now.
    pub time: f32,
}

impl Waypoint {
    /// A place to pass after `time` seconds, facing the way of travel.
    pub const fn new(position: DVec3, time: f32) -> Self {
        Self { position, facing: Vec3::ZERO, time }
    }

    /// The same, facing a direction.
    pub const fn facing(self, facing: Vec3) -> Self {
        Self { facing, ..self }
    }
}

/// Where a character is heading. Motion matching follows it, and interactions plan by a [`Goal::Velocity`]. It holds
/// until the next goal, so a host need not repeat it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Goal<'a> {
    /// Stick input. Springs ease the character from what it is doing to this.
    Velocity {
        /// In world space. Its vertical part is ignored.
        velocity: Vec3,
        /// The direction to face. Zero faces the way of travel.
        facing: Vec3,
    },
    /// Passes each waypoint at its time, and stops at the last. The way there is planned anew on every frame.
    Path(&'a [Waypoint]),
    /// Gets to one place, facing so, at a time.
    Arrive {
        /// Where, how and when.
        at: Waypoint,
        /// The velocity to have there, and to keep afterwards. Zero stops.
        velocity: Vec3,
    },
    /// The host's own prediction, which is taken as it is, with straight lines between the points. Times may be
    /// negative, for the past. The point at time 0 is where the game has the character.
    Trajectory(&'a [Waypoint]),
    /// No wish: motion matching comes to a stop, and interactions take the character to go on as it moves.
    None,
}

impl Goal<'_> {
    pub(super) fn waypoints(&self) -> &[Waypoint] {
        match self {
            Self::Velocity { .. } | Self::None => &[],
            Self::Path(points) | Self::Trajectory(points) => points,
            Self::Arrive { at, .. } => std::slice::from_ref(at),
        }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let sound = |what: &str, vector: Vec3| {
            ensure!(
                all_in_range(&vector.to_array()),
                InvalidArgument,
                "the {what} {vector} is not finite or is too large"
            );
            Ok(())
        };
        match *self {
            Self::Velocity { velocity, facing } => return sound("velocity", velocity).and(sound("facing", facing)),
            Self::Arrive { velocity, .. } => sound("velocity", velocity)?,
            Self::Path(_) | Self::Trajectory(_) => {}
            Self::None => return Ok(()),
        }
        let (points, mut earlier) = (self.waypoints(), f32::NEG_INFINITY);
        ensure!(!points.is_empty(), InvalidArgument, "there are no waypoints");
        ensure!(points.len() <= MAX_WAYPOINTS, LimitExceeded, "a goal has at most {MAX_WAYPOINTS} waypoints");
        for (index, &Waypoint { position, facing, time }) in points.iter().enumerate() {
            let near = position.abs().cmple(DVec3::splat(1e15)).all();
            ensure!(near, InvalidArgument, "waypoint {index}: the position {position} is not finite or is too large");
            sound("facing", facing).map_err(|error| error.within(format_args!("waypoint {index}")))?;
            ensure!(in_range(time), InvalidArgument, "waypoint {index}: the time {time} is not finite or is too large");
            ensure!(
                time > earlier,
                InvalidArgument,
                "waypoint {index}: its time, {time} s, is not after the one before"
            );
            let ahead = time >= 0.0 || matches!(self, Self::Trajectory(_));
            ensure!(ahead, InvalidArgument, "waypoint {index}: its time, {time} s, is in the past");
            earlier = time;
        }
        Ok(())
    }
}

/// The turn about the vertical that faces a direction in the host's axes, if it has a level part.
pub(super) fn yaw_of(direction: Vec3, inward: &AxisMap) -> Option<f32> {
    heading(inward.direction(direction), 1e-6)
}

/// The turn about the vertical that faces along a vector, if its level part is longer than `least`.
pub(super) fn heading(vector: Vec3, least: f32) -> Option<f32> {
    (vector.with_y(0.0).length() > least).then(|| libm::atan2f(vector.x, vector.z))
}
