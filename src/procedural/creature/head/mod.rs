//! The neck and head.

use serde::{Deserialize, Serialize};

use super::Tick;
use super::anatomy::{Trunk, chain};
use crate::base::debug::{DebugDraw, Decision};
use crate::base::error::Result;
use crate::base::persist::persist_struct;
use crate::base::transform::{Transform, WorldTransform};
use crate::object::Posture;
use crate::procedural::checks::Checks;
use crate::rig::Skeleton;

/// The queries that a head asks in a frame.
pub(super) const PROBES: usize = 0;

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct HeadFormat {
    /// The neck's joints from the chest up.
    pub neck: Vec<String>,
    /// The head.
    pub joint: String,
}

impl HeadFormat {
    pub(super) fn check(&self, _checks: Checks) -> Result<()> {
        Ok(())
    }

    /// The authored weights of the ceiling, look and catch modules.
    pub(super) fn weights(&self) -> [f32; 3] {
        [0.0; 3]
    }
}

#[derive(Debug)]
pub(super) struct HeadRig {
    joints: Vec<usize>,
}

impl HeadRig {
    pub fn new(
        format: &HeadFormat,
        trunk: &Trunk,
        skeleton: &Skeleton,
        _rest: &[Transform],
        checks: Checks,
    ) -> Result<Self> {
        let mut joints = chain("head.neck", &format.neck, Some(trunk.spine[0]), skeleton, checks)?;
        joints.push(checks.joint("head.joint", skeleton, &format.joint)?);
        Ok(Self { joints })
    }

    /// The joints that it changes.
    pub fn joints(&self) -> impl Iterator<Item = usize> {
        self.joints.iter().copied()
    }
}

#[derive(Debug, Default)]
pub(super) struct Head {
    crouch: [f32; 2],
}

persist_struct!(Head { crouch });

impl Head {
    /// At the end of the pose phase, on the animated pose.
    pub fn probe(&mut self, _rig: &HeadRig, _tick: &mut Tick) {}

    /// How far to lower the hips and the shoulders, in base space, with the ceiling's weight applied.
    pub fn crouch(&mut self, _rig: &HeadRig, _tick: &mut Tick) -> [f32; 2] {
        self.crouch
    }

    /// After the legs.
    pub fn run(&mut self, _rig: &HeadRig, _tick: &mut Tick) {}

    pub fn draw(&self, _rig: &HeadRig, _base: &WorldTransform, _posture: &Posture, _draw: &mut DebugDraw) {}

    pub fn explain(&self, _rig: &HeadRig, _base: &WorldTransform, _decisions: &mut Vec<Decision>) {}
}
