//! The JSON form of a ragdoll. Places and directions are in base space, in the reference pose.

use serde::{Deserialize, Serialize};

/// Bodies, limits and muscles for a skeleton. Without `bodies`, they are generated.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct Format {
    /// The skeleton that it is for.
    pub skeleton: String,
    /// A clip whose first pose is the reference pose. By default that is the rest pose.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pose: Option<String>,
    /// Meshes that generated bodies are fitted to. Without any, their thickness is guessed from the bones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub meshes: Vec<String>,
    /// The kilograms of all generated bodies together. By default it follows from their volume.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mass: Option<f32>,
    /// The coefficient of friction of its contacts. The default is 0.9.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub friction: Option<f32>,
    /// The layers of the built-in scene that it collides with. The default is all.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub layers: Option<u32>,
    /// Clips that lead from lying to standing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub get_up: Vec<GetUpFormat>,
    /// The bodies, each after the one that it hangs from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bodies: Option<Vec<BodyFormat>>,
}

/// The part of a clip in which the character gets up.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct GetUpFormat {
    /// The clip.
    pub clip: String,
    /// The second at which it lies. The default is 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<f32>,
    /// The second at which it is up. The default is its end. Before `start`, the clip plays backwards.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub end: Option<f32>,
    /// How fast it plays. The default is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speed: Option<f32>,
    /// The seconds in which it gives way to the animation at its end. The default is 0.4.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fade: Option<f32>,
}

/// One rigid body. It hangs from the body of the nearest joint above its own.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct BodyFormat {
    /// Unique in the ragdoll. Behaviours find a human's parts by the names that generation gives them.
    pub name: String,
    /// The joint that it moves.
    pub joint: String,
    /// Kilograms.
    pub mass: f32,
    /// What it collides with, and how its mass is spread.
    pub shape: ShapeFormat,
    /// How it can turn. Every body but the first has them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limits: Option<LimitsFormat>,
    /// What turns it. Without one it is always slack.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub muscle: Option<MuscleFormat>,
}

/// A body's shape.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub(crate) enum ShapeFormat {
    /// Every point within `radius` of a segment.
    Capsule { from: [f32; 3], to: [f32; 3], radius: f32 },
    /// A box of this full `size`, turned about the vertical by `yaw_deg`.
    Box {
        center: [f32; 3],
        size: [f32; 3],
        #[serde(default)]
        yaw_deg: f32,
    },
}

/// Ranges are a lowest and a highest angle, by the right-hand rule.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, rename_all = "snake_case")]
pub(crate) enum LimitsFormat {
    /// It turns about `axis` alone. The reference pose is at 0.
    Hinge { axis: [f32; 3], range_deg: [f32; 2] },
    /// It twists about `axis`, and that axis swings away from `center` (by default itself): first about `across`, and
    /// second about `center` × `across`.
    Ball {
        axis: [f32; 3],
        #[serde(skip_serializing_if = "Option::is_none")]
        center: Option<[f32; 3]>,
        across: [f32; 3],
        twist_deg: [f32; 2],
        swing_deg: [[f32; 2]; 2],
    },
}

/// The muscles about one joint.
#[derive(Clone, Copy, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct MuscleFormat {
    /// Newton metres at the best angle and at rest: about the twist or hinge axis, and about the two swing axes.
    pub strength: [f32; 3],
    /// Newton metres for each radian of error.
    pub stiffness: f32,
    /// Newton metres for each radian a second of error.
    pub damping: f32,
    /// The radians a second at which it has no strength left to speed the joint up.
    pub top_speed: f32,
}
