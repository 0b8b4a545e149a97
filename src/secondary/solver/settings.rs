//! The settings that chains and cloth have in common.

use serde::{Deserialize, Serialize};

use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::json::JsonDocument;

/// Keeps one long frame of a fine cloth to about a second of work.
const MAX_STEPS_IN_FRAME: f32 = 1000.0;

/// What a teleport does to the simulation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum OnTeleport {
    /// It goes on as if there had been no jump.
    #[default]
    Keep,
    /// It starts again from the animated pose.
    Reset,
}

/// How it is stepped, and how much of its carrier's motion it feels. Lengths and speeds follow the object's scale.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct MotionFormat {
    /// Fixed steps a second. Each solves every constraint once, so more steps stretch less and cost more.
    pub rate: f32,
    /// The most seconds that one frame simulates. The rest of a longer frame is dropped.
    pub max_frame_time: f32,
    /// In the world, in metres a second squared, with Y up.
    pub gravity: [f32; 3],
    /// How fast motion relative to the carrier dies away, per second.
    pub damping: f32,
    /// How fast it takes up the speed of the air, per second.
    pub drag: f32,
    /// The share of the carrier's travel that it feels, from 0 to 1.
    pub linear_inertia: f32,
    /// The share of the carrier's turning that it feels, from 0 to 1.
    pub angular_inertia: f32,
    /// The most of the carrier's speed that it feels, in metres a second.
    pub max_speed: f32,
    /// The most of the carrier's turning that it feels, in degrees a second.
    pub max_turn_rate_deg: f32,
    /// The fastest that a particle flies relative to the carrier, in metres a second.
    pub max_particle_speed: f32,
    /// What a teleport does.
    pub on_teleport: OnTeleport,
    /// A move of more metres than this in one frame counts as a teleport.
    pub teleport_distance: f32,
    /// A turn of the base by more degrees than this in one frame counts as a teleport.
    pub teleport_deg: f32,
    /// It sleeps once every particle has been slower than this for half a second. With 0 it never does.
    pub sleep_speed: f32,
}

impl Default for MotionFormat {
    fn default() -> Self {
        Self {
            rate: 600.0,
            max_frame_time: 0.1,
            gravity: [0.0, -9.81, 0.0],
            damping: 1.0,
            drag: 0.3,
            linear_inertia: 1.0,
            angular_inertia: 1.0,
            max_speed: 12.0,
            max_turn_rate_deg: 720.0,
            max_particle_speed: 15.0,
            on_teleport: OnTeleport::Keep,
            teleport_distance: 3.0,
            teleport_deg: 120.0,
            sleep_speed: 0.005,
        }
    }
}

impl MotionFormat {
    /// `path` is where these settings stand in the document.
    pub fn check(&self, document: &JsonDocument, path: &str) -> Result<()> {
        let ranges = [
            ("rate", self.rate, 30.0, 10_000.0),
            ("max_frame_time", self.max_frame_time, 0.001, 1.0),
            ("gravity[0]", self.gravity[0], -1000.0, 1000.0),
            ("gravity[1]", self.gravity[1], -1000.0, 1000.0),
            ("gravity[2]", self.gravity[2], -1000.0, 1000.0),
            ("damping", self.damping, 0.0, 1000.0),
            ("drag", self.drag, 0.0, 1000.0),
            ("linear_inertia", self.linear_inertia, 0.0, 1.0),
            ("angular_inertia", self.angular_inertia, 0.0, 1.0),
            ("max_speed", self.max_speed, 0.0, 1000.0),
            ("max_turn_rate_deg", self.max_turn_rate_deg, 0.0, 10_000.0),
            ("max_particle_speed", self.max_particle_speed, 0.01, 1000.0),
            ("teleport_distance", self.teleport_distance, 0.01, 1e6),
            ("teleport_deg", self.teleport_deg, 1.0, 180.0),
            ("sleep_speed", self.sleep_speed, 0.0, 1.0),
        ];
        let checks = Checks(document);
        ranges
            .into_iter()
            .try_for_each(|(key, value, low, high)| checks.within(format_args!("{path}.{key}"), value, low..=high))?;
        let steps = self.rate * self.max_frame_time;
        let rule = format_args!("at this rate it is {steps} steps, but a frame has at most {MAX_STEPS_IN_FRAME}");
        checks.that(format_args!("{path}.max_frame_time"), steps <= MAX_STEPS_IN_FRAME, rule)
    }

    /// Seconds in one step.
    pub fn step_time(&self) -> f32 {
        1.0 / self.rate
    }
}
