//! IK targets and obstacles, and keeping a base on the level.

use std::f32::consts::TAU;

use glam::{DVec3, EulerRot, Quat, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Result, SceneQuery};

use super::{Action, Driver};
use crate::scene::Stage;
use crate::scene::check::{self, each, in_range, invalid, one};

/// Sets a target of its IK rig, and keeps it up to date.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct IkTarget {
    /// The target's name in the rig.
    name: String,
    /// In metres: in the scene, or from what `on` names.
    #[serde(default)]
    position: [f64; 3],
    /// A character whose base, or whose `joint`, the target rides on.
    on: Option<String>,
    /// A joint of that character.
    joint: Option<String>,
    /// The rotation to hold: degrees about X, Y and Z, in this order. Without it the rotation is free.
    rotation_deg: Option<[f32; 3]>,
    /// How far the target swings either way along each axis, in metres.
    #[serde(default)]
    sway: [f32; 3],
    /// The seconds that each of those swings takes.
    #[serde(default = "default_sway_seconds")]
    sway_seconds: [f32; 3],
    /// From 0 to 1.
    #[serde(default = "one")]
    weight: f32,
    /// Seconds in which the weight would go all the way from 0 to 1.
    #[serde(default)]
    fade: f32,
}

fn default_sway_seconds() -> [f32; 3] {
    [4.0, 3.0, 5.0]
}

impl Action for IkTarget {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        check::position("position", self.position)?;
        each("sway_seconds", &self.sway_seconds, |&seconds| in_range("it", seconds, 0.01..=1e6))?;
        if self.joint.is_some() && self.on.is_none() {
            return Err(invalid("joint needs \"on\""));
        }
        self.clone().drive(stage, actor)?;
        stage.drive(actor, &format!("target {}", self.name), self.clone());
        Ok(())
    }
}

impl Driver for IkTarget {
    fn drive(&mut self, stage: &mut Stage, actor: usize) -> Result<bool> {
        let phases = Vec3::splat(TAU * stage.time() as f32) / Vec3::from(self.sway_seconds);
        let mut position = DVec3::from(self.position) + (Vec3::from(self.sway) * phases.map(libm::sinf)).as_dvec3();
        let mut frame = Quat::IDENTITY;
        if let Some(name) = &self.on {
            let carrier = stage.object(stage.find(name, actor)?);
            let place = match &self.joint {
                Some(joint) => {
                    stage.world.joint_in_world(carrier, stage.world.skeleton(carrier)?.joint_index(joint)?)?
                }
                None => stage.world.base(carrier)?,
            };
            (position, frame) = (place.transform_point(position.as_vec3()), place.rotation);
        } else {
            position += stage.actors[actor].origin;
        }
        let mut target =
            sinew::IkTarget::new(stage.object(actor), self.name.as_str(), position).with_weight(self.weight);
        if let Some([x, y, z]) = self.rotation_deg.map(|angles| angles.map(f32::to_radians)) {
            target = target.with_rotation(frame * Quat::from_euler(EulerRot::ZYX, z, y, x));
        }
        target.fade = self.fade;
        stage.world.set_ik_targets([target]).map(|()| true)
    }
}

/// Replaces the obstacles that its chains steer around.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct IkObstacles(Vec<Obstacle>);

/// A sphere or a capsule. Lengths are in metres.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Obstacle {
    /// The sphere's centre, or one end of the capsule.
    position: [f64; 3],
    /// The capsule's other end.
    to: Option<[f64; 3]>,
    radius: f32,
}

impl Obstacle {
    pub fn placed(&self, origin: DVec3) -> sinew::Obstacle {
        let [from, to] = [self.position, self.to.unwrap_or(self.position)].map(|point| origin + DVec3::from(point));
        sinew::Obstacle::capsule(from, to, self.radius)
    }
}

impl Action for IkObstacles {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let capsule = |it: &Obstacle| it.placed(stage.actors[actor].origin);
        stage.world.set_ik_obstacles(stage.object(actor), self.0.iter().map(capsule))
    }
}

/// Keeps its base on the level as it moves, as a game's controller with a round bottom does.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FollowGround {
    /// The controller's radius, in metres.
    #[serde(default = "default_radius")]
    radius: f32,
}

fn default_radius() -> f32 {
    0.2
}

impl Action for FollowGround {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        in_range("radius", self.radius, 0.001..=10.0)?;
        self.clone().drive(stage, actor)?;
        // Drivers run in the order of their channels, and this one comes after `MOVEMENT`.
        stage.drive(actor, "on the ground", self.clone());
        Ok(())
    }
}

impl Driver for FollowGround {
    fn drive(&mut self, stage: &mut Stage, actor: usize) -> Result<bool> {
        let mut base = stage.world.base(stage.object(actor))?;
        let (radius, reach) = (self.radius * base.scale, base.scale);
        let above = base.position + DVec3::Y * f64::from(reach + radius);
        if let Some(hit) = stage.world.cast(&SceneQuery::sweep(above, radius, Vec3::ZERO, Vec3::NEG_Y, 2.0 * reach))? {
            base.position.y += f64::from(reach - hit.distance);
        }
        stage.world.set_base(stage.object(actor), base).map(|()| true)
    }
}
