//! Moving a character's base, as a game's controller does.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, OnceLock};

use glam::{DVec3, Quat, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::Result;

use super::{Action, Driver};
use crate::scene::Stage;
use crate::scene::check::{self, each, in_range, invalid};
use crate::scene::limits::at_most;

/// The channel of every driver that moves a base, so that a new one ends the last.
pub(crate) const MOVEMENT: &str = "movement";

/// Moves it straight ahead, or round a point, in step with its lowest layer.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Travel {
    /// The metres a second of its gait. Its scale, its clock and the speed of its lowest layer multiply this.
    speed: f32,
    /// A point to circle, at the distance at which it stands.
    around: Option<[f64; 3]>,
}

impl Action for Travel {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        in_range("speed", self.speed, -1e3..=1e3)?;
        self.around.map(|centre| check::position("around", centre)).transpose()?;
        check_free(stage, actor)?;
        stage.drive(actor, MOVEMENT, self.clone());
        Ok(())
    }
}

impl Driver for Travel {
    fn drive(&mut self, stage: &mut Stage, actor: usize) -> Result<bool> {
        let object = stage.object(actor);
        let mut base = stage.world.base(object)?;
        let pace = stage.world.layer(object, 0)?.map_or(1.0, |layer| layer.speed);
        let stride = base.rotation * Vec3::Z * (self.speed * base.scale * pace * stage.own_dt(actor)?);
        let arm =
            self.around.map(|centre| (base.position - stage.actors[actor].origin - DVec3::from(centre)).with_y(0.0));
        match arm.map(|arm| arm.as_vec3()).filter(|arm| arm.length() > 1e-3) {
            Some(arm) => {
                let turn = Quat::from_rotation_y(arm.cross(stride).y / arm.length_squared());
                base.position += (turn * arm - arm).as_dvec3();
                base.rotation = (turn * base.rotation).normalize();
            }
            None => base.position += stride.as_dvec3(),
        }
        stage.world.set_base(object, base).map(|()| true)
    }
}

/// Moves it from where it stands through some points, turning to face the way it goes.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FollowPath {
    /// In metres.
    points: Vec<[f64; 3]>,
    /// Metres in a second of its own clock.
    speed: f32,
    /// The most degrees that it turns in a second.
    #[serde(default = "default_turn_rate")]
    turn_rate_deg: f32,
    /// Whether the last point leads back to the first.
    #[serde(default, rename = "loop")]
    looping: bool,
    /// One copy for all who follow it.
    #[serde(skip)]
    shared: OnceLock<Arc<FollowPath>>,
}

fn default_turn_rate() -> f32 {
    360.0
}

#[derive(Clone)]
struct OnPath {
    path: Arc<FollowPath>,
    next: usize,
}

impl Action for FollowPath {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        at_most("points", self.points.len(), sinew::limits::MAX_WAYPOINTS)?;
        if each("points", &self.points, |&point| check::position("a coordinate", point))?.is_empty() {
            return Err(invalid("points: the list is empty"));
        }
        in_range("speed", self.speed, 0.0..=1e3)?;
        in_range("turn_rate_deg", self.turn_rate_deg, 0.0..=1e6)?;
        check_free(stage, actor)?;
        stage.drive(
            actor,
            MOVEMENT,
            OnPath { path: self.shared.get_or_init(|| Arc::new(self.clone())).clone(), next: 0 },
        );
        Ok(())
    }
}

impl Driver for OnPath {
    fn drive(&mut self, stage: &mut Stage, actor: usize) -> Result<bool> {
        let (FollowPath { points, speed, turn_rate_deg, looping, .. }, dt) = (&*self.path, stage.own_dt(actor)?);
        let mut base = stage.world.base(stage.object(actor))?;
        let (start, mut left) = (base.position, f64::from(speed * dt));
        // One lap at most, so that a loop of no length ends.
        for _ in 0..points.len() {
            let Some(&point) = points.get(self.next) else { break };
            let ahead = stage.actors[actor].origin + DVec3::from(point) - base.position;
            base.position += ahead.clamp_length_max(left);
            left -= ahead.length();
            if left < 0.0 {
                break;
            }
            self.next = if *looping { (self.next + 1) % points.len() } else { self.next + 1 };
        }
        if let Some(way) = (base.position - start).with_y(0.0).try_normalize() {
            let heading = |direction: Vec3| libm::atan2f(direction.x, direction.z);
            let turn = (heading(way.as_vec3()) - heading(base.rotation * Vec3::Z) + PI).rem_euclid(TAU) - PI;
            let most = turn_rate_deg.to_radians() * dt;
            base.rotation = (Quat::from_rotation_y(turn.clamp(-most, most)) * base.rotation).normalize();
        }
        stage.world.set_base(stage.object(actor), base).map(|()| self.next < points.len())
    }
}

/// Ends its travel or its path.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stop {}

impl Action for Stop {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        stage.stop_driving(actor, MOVEMENT);
        Ok(())
    }
}

pub(super) fn check_free(stage: &Stage, actor: usize) -> Result<()> {
    stage.actors[actor].carrier.map_or(Ok(()), |_| Err(invalid("it is an attachment, so its carrier moves it")))
}
