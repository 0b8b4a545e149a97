//! Goals for motion matching: a stick, a timed route, and a player who never tires.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Goal, Random, Result, Waypoint};

use super::movement::MOVEMENT;
use super::{Action, Driver};
use crate::scene::Stage;
use crate::scene::check::{self, each, in_range};

/// The signals that hold what the stick asks for.
pub(crate) const VELOCITY: &str = "velocity";
pub(crate) const FACING: &str = "facing";

fn direction(yaw_deg: Option<f32>) -> Result<Vec3> {
    yaw_deg.map_or(Ok(Vec3::ZERO), |degrees| Ok(check::yaw(degrees)? * Vec3::Z))
}

fn push_stick(stage: &mut Stage, actor: usize, velocity: Vec3, facing: Vec3) -> Result<()> {
    stage.world.set_goal(stage.object(actor), &Goal::Velocity { velocity, facing })?;
    stage.actors[actor].signals.extend([(VELOCITY, velocity), (FACING, facing)]);
    Ok(())
}

/// Holds the stick, for a character whose graph has a `match` node.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stick {
    /// Metres a second.
    #[serde(default)]
    velocity: [f32; 3],
    /// The way to face. The default is the way of travel.
    yaw_deg: Option<f32>,
}

impl Action for Stick {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        stage.stop_driving(actor, MOVEMENT);
        push_stick(stage, actor, self.velocity.into(), direction(self.yaw_deg)?)
    }
}

/// Sends it through waypoints, each at its time. With one, it arrives there.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(crate) struct Route(Vec<Stop>);

/// A place to be.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Waypoint")]
struct Stop {
    /// In metres.
    position: [f64; 3],
    /// Seconds from now.
    after: f32,
    /// The way to face there. The default is the way of travel.
    yaw_deg: Option<f32>,
}

impl Action for Route {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let waypoints = each("route", &self.0, |stop| {
            let position = stage.actors[actor].origin + check::position("position", stop.position)?;
            Ok(Waypoint::new(position, stop.after).facing(direction(stop.yaw_deg)?))
        })?;
        stage.stop_driving(actor, MOVEMENT);
        stage.actors[actor].signals.remove(VELOCITY);
        stage.world.set_goal(stage.object(actor), &Goal::Path(&waypoints))
    }
}

/// Plays the stick from the seed. Each minute holds 3 stops, 4 walks, 3 strafes in any direction and 6 runs, which
/// take over 20 s, in any order, with turns of every size and 3 reversals.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct RandomStick {
    /// The least and most metres a second of a walk.
    walk: [f32; 2],
    /// The same for a run.
    run: [f32; 2],
    /// The same for a strafe, in which it keeps its facing.
    strafe: [f32; 2],
}

impl Default for RandomStick {
    fn default() -> Self {
        Self { walk: [0.9, 1.5], run: [2.6, 3.3], strafe: [0.5, 1.0] }
    }
}

#[derive(Clone, Copy)]
enum Cue {
    Stand,
    Walk,
    Strafe,
    Run,
}

#[derive(Clone)]
struct Gamer {
    speeds: RandomStick,
    random: Random,
    /// What is left of this minute, last first: each cue with its turn and its seconds.
    cues: Vec<(Cue, f32, f32)>,
    yaw: f32,
    wait: f32,
}

impl Action for RandomStick {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        for (key, [low, high]) in [("walk", self.walk), ("run", self.run), ("strafe", self.strafe)] {
            in_range(key, high, in_range(key, low, 0.0..=100.0)?..=100.0)?;
        }
        let (random, facing) =
            (stage.random(actor, "stick"), stage.world.base(stage.object(actor))?.rotation * Vec3::Z);
        push_stick(stage, actor, Vec3::ZERO, facing)?;
        let yaw = libm::atan2f(facing.x, facing.z);
        stage.drive(actor, MOVEMENT, Gamer { speeds: self.clone(), random, cues: Vec::new(), yaw, wait: 0.0 });
        Ok(())
    }
}

impl Gamer {
    fn deal(&mut self) {
        let deck = [(Cue::Stand, 3, 2.4), (Cue::Walk, 4, 3.4), (Cue::Strafe, 3, 3.2), (Cue::Run, 6, 4.2)];
        for (cue, count, seconds) in deck {
            for card in 0..count {
                let turn = match (cue, card) {
                    (Cue::Walk, 0) | (Cue::Run, 0 | 1) => PI,
                    _ => self.random.between(-PI, PI),
                };
                let card = (cue, turn, seconds * self.random.between(0.85, 1.15));
                self.cues.insert(self.random.below(self.cues.len() + 1), card);
            }
        }
        let total: f32 = self.cues.iter().map(|cue| cue.2).sum();
        self.cues.iter_mut().for_each(|cue| cue.2 *= 60.0 / total);
    }
}

impl Driver for Gamer {
    fn drive(&mut self, stage: &mut Stage, actor: usize) -> Result<bool> {
        if self.cues.is_empty() {
            self.deal();
        }
        if let Some((cue, turn, seconds)) = self.cues.pop_if(|_| self.wait <= 0.0) {
            let (heading, RandomStick { walk, run, strafe }) = (self.yaw + turn, self.speeds.clone());
            let ([low, high], yaw) = match cue {
                Cue::Stand => ([0.0; 2], self.yaw),
                Cue::Walk => (walk, heading),
                Cue::Strafe => (strafe, self.yaw),
                Cue::Run => (run, heading),
            };
            let towards = |yaw: f32| Quat::from_rotation_y(yaw) * Vec3::Z;
            push_stick(stage, actor, towards(heading) * self.random.between(low, high), towards(yaw))?;
            (self.yaw, self.wait) = (yaw, self.wait + seconds);
        }
        self.wait -= stage.own_dt(actor)?;
        Ok(true)
    }
}
