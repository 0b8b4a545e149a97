//! Steering a graph, and playing clips through it or without one.

use std::collections::BTreeMap;

use glam::{Quat, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Asset, Error, Graph, Move, NameId, Play, Playable, Result, Transition, TransitionMode, Value};

use super::movement::{MOVEMENT, check_free};
use super::{Action, Driver};
use crate::scene::Stage;
use crate::scene::check::{in_range, invalid, one};

/// Metres a second, each second.
const GRAVITY: f32 = 9.81;

fn graph_of(stage: &Stage, actor: usize) -> Result<Option<std::sync::Arc<Graph>>> {
    Ok(stage.world.components(stage.object(actor))?.iter().find_map(|asset: &Asset| asset.downcast().ok()))
}

/// Sets a parameter, and suggests the nearest name if there is none.
fn set(stage: &Stage, actor: usize, name: &str, value: Value) -> Result<()> {
    stage.world.set_parameter(stage.object(actor), name, value).map_err(|error| match graph_of(stage, actor) {
        Ok(Some(graph)) if !graph.parameter_names().any(|known| known == name) => {
            Error::unknown_name("parameter", name, graph.parameter_names())
        }
        _ => error,
    })
}

/// Sets parameters to numbers, names of choices, or true or false. True sets a trigger.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct SetParameters(BTreeMap<String, serde_json::Value>);

impl Action for SetParameters {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        self.0.iter().try_for_each(|(name, given)| {
            let whole = given.as_i64().and_then(|whole| whole.try_into().ok()).map(Value::Int);
            let number = whole.or(given.as_f64().map(|number| Value::Float(number as f32)));
            let value = number.or(given.as_bool().map(Value::Bool)).or(given.as_str().map(Value::from));
            set(stage, actor, name, value.ok_or_else(|| invalid(format!("{name}: {given} is no parameter's value")))?)
        })
    }
}

/// Plays a clip in a slot of its graph or, if it has none, as its whole animation.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct PlayClip {
    /// One of its graph's clips, or else a move or a clip.
    clip: String,
    /// The default is the graph's first.
    slot: Option<String>,
    /// The length of the way in. The default is the clip's own transition.
    seconds: Option<f32>,
    /// The way in, given a length.
    #[serde(default)]
    mode: TransitionMode,
    /// Seconds into the clip.
    #[serde(default)]
    start: f32,
    /// Negative plays backwards.
    #[serde(default = "one")]
    speed: f32,
    /// Whether it repeats. The default is as the clip says.
    #[serde(rename = "loop")]
    looping: Option<bool>,
}

fn slot_id(slot: &Option<String>) -> NameId {
    slot.as_deref().map_or(NameId::NONE, NameId::of)
}

impl Action for PlayClip {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let in_graph = graph_of(stage, actor)?.and_then(|graph| graph.find_move(&self.clip).ok().cloned());
        let what = match in_graph.or_else(|| stage.assets.library.get::<Move>(&self.clip).ok()) {
            Some(played) => Playable::Move(played),
            None => Playable::Clip(stage.assets.clip(stage.actors[actor].model.as_deref(), &self.clip)?),
        };
        let mut how = Play::in_slot(slot_id(&self.slot)).at(self.start).with_speed(self.speed);
        let way_in = if self.mode == TransitionMode::Fade { Transition::fade } else { Transition::inertialize };
        (how.looping, how.transition) = (self.looping, self.seconds.map(way_in));
        stage.world.play(stage.object(actor), what, &how)
    }
}

/// Empties a slot.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StopClip {
    /// The default is the graph's first.
    slot: Option<String>,
    /// The length of the fade. The default is the clip's own transition.
    seconds: Option<f32>,
}

impl Action for StopClip {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        stage.world.stop(stage.object(actor), slot_id(&self.slot), self.seconds.map(Transition::fade))
    }
}

/// Moves it as a game's controller does, and tells its graph how fast in the parameter `speed`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Drive {
    /// Metres a second.
    speed: f32,
    /// The most by which its speed changes in a second.
    #[serde(default = "default_acceleration")]
    acceleration: f32,
    /// The radius of a turn to its left in metres, or to its right if negative. The default is straight ahead.
    radius: Option<f32>,
}

fn default_acceleration() -> f32 {
    6.0
}

impl Action for Drive {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        in_range("speed", self.speed, 0.0..=1e3)?;
        in_range("acceleration", self.acceleration, 0.0..=1e6)?;
        in_range("the size of the radius", self.radius.map_or(1.0, f32::abs), 0.01..=1e6)?;
        check_free(stage, actor)?;
        set(stage, actor, "speed", current_speed(stage, actor).into())?;
        stage.drive(actor, MOVEMENT, self.clone());
        Ok(())
    }
}

fn current_speed(stage: &Stage, actor: usize) -> f32 {
    stage.actors[actor].signals.get("drive").map_or(0.0, |velocity| velocity.z)
}

impl Driver for Drive {
    fn drive(&mut self, stage: &mut Stage, actor: usize) -> Result<bool> {
        let (object, dt, before) = (stage.object(actor), stage.own_dt(actor)?, current_speed(stage, actor));
        let speed = before + (self.speed - before).clamp(-self.acceleration * dt, self.acceleration * dt);
        stage.actors[actor].signals.insert("drive", Vec3::Z * speed);
        let mut base = stage.world.base(object)?;
        base.position += (base.rotation * Vec3::Z * (speed * dt)).as_dvec3();
        base.rotation = Quat::from_rotation_y(self.radius.map_or(0.0, |radius| speed * dt / radius)) * base.rotation;
        stage.world.set_base(object, base)?;
        set(stage, actor, "speed", speed.into()).map(|()| true)
    }
}

/// Throws it up and lets it fall back to the height that it left.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Jump {
    /// How high it gets, in metres.
    height: f32,
    /// A bool parameter that is true from now until it is about to land.
    parameter: Option<String>,
    /// Seconds before it leaves the ground, for the crouch.
    #[serde(default)]
    delay: f32,
    /// Seconds before touching down at which the parameter turns false.
    #[serde(default)]
    lead: f32,
}

#[derive(Clone)]
struct Jumping {
    jump: Jump,
    time: f32,
}

impl Action for Jump {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        in_range("height", self.height, 0.0..=1e3)?;
        in_range("delay", self.delay, 0.0..=60.0)?;
        in_range("lead", self.lead, 0.0..=60.0)?;
        check_free(stage, actor)?;
        self.parameter.iter().try_for_each(|name| set(stage, actor, name, true.into()))?;
        // Drivers run in the order of their channels, and this one comes after those that move it along the ground.
        stage.drive(actor, "up and down", Jumping { jump: self.clone(), time: -self.delay });
        Ok(())
    }
}

impl Driver for Jumping {
    fn drive(&mut self, stage: &mut Stage, actor: usize) -> Result<bool> {
        let flight = (8.0 * self.jump.height / GRAVITY).sqrt();
        let height = |time: f32| (0.5 * GRAVITY * time * (flight - time)).max(0.0);
        let (before, mut base) = (height(self.time), stage.world.base(stage.object(actor))?);
        self.time += stage.own_dt(actor)?;
        base.position.y += f64::from(height(self.time)) - f64::from(before);
        stage.world.set_base(stage.object(actor), base)?;
        let flying = self.time < flight - self.jump.lead;
        self.jump.parameter.iter().try_for_each(|name| set(stage, actor, name, flying.into()))?;
        Ok(self.time < flight)
    }
}
