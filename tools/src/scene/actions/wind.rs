//! The world's wind, and sources of it.

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{NameId, Result};

use super::Action;
use crate::scene::{Stage, check};

/// Sets the wind that blows everywhere, whoever does it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Wind {
    /// Where the air goes, in metres a second.
    velocity: [f32; 3],
    /// How far gusts stray from that, as a share of its speed.
    #[serde(default)]
    gusts: f32,
    /// Metres from one gust to the next. The default is 8.
    #[serde(default)]
    gust_size: f32,
}

impl Action for Wind {
    fn apply(&self, stage: &mut Stage, _actor: usize) -> Result<()> {
        let mut wind = sinew::Wind::new(Vec3::from(self.velocity)).with_gusts(self.gusts);
        wind.gust_size = self.gust_size;
        stage.world.set_wind(wind)
    }
}

/// Starts a ball of moving air, or changes the one of this name. Only the first copy of the scene has it.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct WindSource {
    /// Tells it from other sources.
    #[serde(default)]
    name: String,
    /// Its centre in the scene.
    position: [f64; 3],
    /// How far it reaches.
    radius: f32,
    /// Metres a second away from the centre. Below 0 the air gathers.
    #[serde(default)]
    speed: f32,
    /// Air that moves one way throughout.
    #[serde(default)]
    velocity: [f32; 3],
    /// Metres between its waves. With 0 it blows steadily.
    #[serde(default)]
    wavelength: f32,
    /// Waves a second.
    #[serde(default)]
    frequency: f32,
    /// It swells and dies away within this time. With 0 it stays.
    #[serde(default)]
    seconds: f32,
}

impl Action for WindSource {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        // One source for each copy would pass the world's limit.
        if stage.actors[actor].copy > 0 {
            return Ok(());
        }
        let position = stage.actors[actor].origin + check::position("position", self.position)?;
        let mut source = sinew::WindSource::new(position, self.radius, self.speed);
        (source.velocity, source.seconds) = (self.velocity.into(), self.seconds);
        stage.world.set_wind_source(NameId::of(&self.name).0, source.with_waves(self.wavelength, self.frequency))
    }
}
