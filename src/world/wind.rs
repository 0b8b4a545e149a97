//! The wind that chains, cloth and fur feel.

use glam::{DVec3, Vec3};

use super::World;
use crate::base::error::Result;
use crate::base::simd::FloatMode;
use crate::base::transform::WorldTransform;
use crate::space::wind::{Wind, WindField, WindSource};

impl World {
    /// Sets the wind that blows everywhere. Its velocity and gusts may change in every frame.
    pub fn set_wind(&mut self, wind: Wind) -> Result<()> {
        let inward = self.inward();
        self.change_wind(|field, time| field.set(wind.converted(&inward), time))
    }

    /// The wind that blows everywhere.
    pub fn wind(&self) -> Wind {
        let _mode = FloatMode::standard();
        self.wind.wind().converted(&self.outward())
    }

    /// Adds a source under an id of yours, or changes the one with that id. A change keeps its waves running, and
    /// restarts its `seconds` only if they differ.
    pub fn set_wind_source(&mut self, id: u64, source: WindSource) -> Result<()> {
        let inward = self.inward();
        self.change_wind(|field, time| field.set_source(id, source.converted(&inward), time))
    }

    /// Ends a source at once.
    pub fn remove_wind_source(&mut self, id: u64) -> Result<()> {
        self.change_wind(|field, time| field.remove_source(id, time))
    }

    /// The air's velocity at a point now, so that the host's grass and particles can move with the fur.
    pub fn wind_at(&self, position: DVec3) -> Result<Vec3> {
        let _mode = FloatMode::standard();
        WorldTransform { position, ..WorldTransform::IDENTITY }.checked()?;
        Ok(self.outward().vector(self.wind.at(self.inward().position(position), self.frame().time)))
    }

    fn change_wind(&mut self, change: impl FnOnce(&mut WindField, f64) -> Result<()>) -> Result<()> {
        self.check_between_phases()?;
        let (time, _mode) = (self.frame().time, FloatMode::standard());
        change(&mut self.wind, time)
    }
}
