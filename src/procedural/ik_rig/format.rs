//! The JSON of an IK rig.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Chains that reach for targets or aim at them. Lengths are metres, in Sinew's axes.
#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct RigFormat {
    /// A loaded skeleton to check the names against at once. The rig fits any skeleton that has its joints.
    pub skeleton: Option<String>,
    /// The frame of every axis and offset.
    #[serde(default)]
    pub vectors_in: VectorFrame,
    /// Limits, comfort and thickness, by joint name.
    #[serde(default)]
    pub joints: BTreeMap<String, JointFormat>,
    /// Parts of the body that `ccd` and `jacobian` chains steer around.
    #[serde(default)]
    pub obstacles: Vec<ObstacleFormat>,
    /// Solved in this order, so large parts of the body go first.
    pub chains: Vec<ChainFormat>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum VectorFrame {
    /// The character's, as it stands in its rest pose: +X is its left, +Y up and +Z forward.
    #[default]
    RestPose,
    /// The joint's own.
    Joint,
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct JointFormat {
    /// It turns about one axis only.
    pub hinge: Option<HingeFormat>,
    /// It swings within a cone, and twists within a range.
    pub cone: Option<ConeFormat>,
    /// How much it prefers to stay as animated. At 2 it turns about half as much as at 1.
    pub comfort: f32,
    /// No `aim`, `ccd` or `jacobian` chain turns it.
    pub locked: bool,
    /// The thickness of the bone that starts here, for obstacles.
    pub radius: f32,
}

impl Default for JointFormat {
    fn default() -> Self {
        Self { hinge: None, cone: None, comfort: 1.0, locked: false, radius: 0.0 }
    }
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct HingeFormat {
    /// Angles about it follow the right-hand rule.
    pub axis: [f32; 3],
    /// The least and the greatest angle from the rest pose.
    pub range_deg: [f32; 2],
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct ConeFormat {
    /// Along the bone. By default it points at the joint's largest branch.
    pub axis: Option<[f32; 3]>,
    /// Where the bone points in the middle of the cone. By default that is as in the rest pose.
    pub center: Option<[f32; 3]>,
    /// The cone's half angle.
    pub swing_deg: f32,
    /// The least and the greatest twist about the bone. By default it is free.
    pub twist_deg: Option<[f32; 2]>,
}

/// A sphere or capsule that rides on the body, where it is before its chain is solved.
#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct ObstacleFormat {
    /// The sphere's centre, or one end of the capsule.
    pub joint: String,
    /// From that joint.
    #[serde(default)]
    pub offset: [f32; 3],
    /// The capsule's other end.
    pub to_joint: Option<String>,
    /// From `to_joint`, or without one from `joint`.
    pub to_offset: Option<[f32; 3]>,
    pub radius: f32,
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct ChainFormat {
    pub solver: SolverFormat,
    /// The first joint that turns.
    pub root: String,
    /// For `two_bone`: the knee or elbow. By default it is the joint nearest halfway.
    pub middle: Option<String>,
    /// One, or for `jacobian` up to eight.
    pub targets: Vec<TargetFormat>,
    /// For `two_bone`: where the knee or elbow points, in the character's frame. By default that is as animated.
    pub pole: Option<[f32; 3]>,
    /// For `two_bone`: the last stretch of the reach, over which the limb falls behind its target. 0 by default.
    pub softness: Option<f32>,
    /// For `aim`: the line of sight. +Z by default.
    pub forward: Option<[f32; 3]>,
    /// For `aim`: the most that it turns from the animation. 180 by default.
    pub max_deg: Option<f32>,
    /// For `ccd` and `jacobian`: the miss at which it stops. 0.0002 by default.
    pub tolerance: Option<f32>,
    /// For `ccd` and `jacobian`: the most iterations in one try. 64 by default.
    pub iterations: Option<u32>,
    /// For `ccd` and `jacobian`: further tries from other poses, when the first meets a dead end. 12 by default.
    pub restarts: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum SolverFormat {
    /// An arm or a leg, solved exactly.
    TwoBone,
    /// Points a joint at the target, and shares the turn along the chain.
    Aim,
    /// Cyclic coordinate descent, for one target.
    Ccd,
    /// Damped least squares, for several targets at once.
    Jacobian,
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct TargetFormat {
    /// The joint that goes to the target, or aims at it.
    pub joint: String,
    /// What the host calls the target. By default that is the joint's name.
    pub name: Option<String>,
    /// From the joint to the point that meets the target, or where the line of sight starts.
    #[serde(default)]
    pub offset: [f32; 3],
}

impl TargetFormat {
    pub fn name(&self) -> &str {
        self.name.as_ref().unwrap_or(&self.joint)
    }
}
