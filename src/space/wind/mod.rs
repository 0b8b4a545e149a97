//! A world's wind: a steady part, gusts that drift along with it, and local sources.
//!
//! The field is a function of place and time, so a frame spends nothing on it until a system samples it.

mod local;
mod settings;

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};

pub(crate) use self::local::{LocalWind, wave_wide};
pub use self::settings::{Wind, WindSource};
use crate::base::debug::{DebugDraw, Overlay};
use crate::base::error::{Result, ensure, error};
use crate::base::limits::MAX_WIND_SOURCES;
use crate::base::persist::persist_struct;

/// A source at work.
#[derive(Clone, Debug)]
struct Blowing {
    id: u64,
    source: WindSource,
    /// When its `seconds` began.
    started: f64,
    /// The waves that it would have sent by time 0, chosen so that a change of frequency makes no jump.
    waves_at_zero: f64,
}

persist_struct!(Blowing { id, source, started, waves_at_zero });

impl Blowing {
    fn waves(&self, time: f64) -> f64 {
        self.waves_at_zero + f64::from(self.source.frequency) * time
    }

    /// The share of its life that has passed, if it has an end.
    fn age(&self, time: f64) -> Option<f64> {
        (self.source.seconds > 0.0).then(|| (time - self.started) / f64::from(self.source.seconds))
    }

    fn is_over(&self, time: f64) -> bool {
        self.age(time).is_some_and(|age| age >= 1.0)
    }

    /// From 0 to 1. A source with an end peaks a third of the way through.
    fn strength(&self, time: f64) -> f32 {
        self.age(time).map(|age| age.clamp(0.0, 1.0) as f32).map_or(1.0, |age| 6.75 * age * (1.0 - age) * (1.0 - age))
    }
}

/// All the wind of one world, in Sinew's axes.
#[derive(Clone, Debug, Default)]
pub(crate) struct WindField {
    wind: Wind,
    /// Where the pattern of gusts would have been at time 0, chosen so that a change of velocity makes no jump.
    pattern_at_zero: DVec3,
    /// In order of their ids.
    sources: Vec<Blowing>,
}

persist_struct!(WindField { wind, pattern_at_zero, sources });

impl WindField {
    pub fn wind(&self) -> Wind {
        self.wind
    }

    pub fn set(&mut self, wind: Wind, time: f64) -> Result<()> {
        wind.check()?;
        self.pattern_at_zero += (self.wind.velocity.as_dvec3() - wind.velocity.as_dvec3()) * time;
        self.wind = wind;
        Ok(())
    }

    /// Adds a source, or changes the one with this id and keeps its waves running.
    pub fn set_source(&mut self, id: u64, source: WindSource, time: f64) -> Result<()> {
        source.check()?;
        let others = self.sources.iter().filter(|it| it.id != id && !it.is_over(time)).count();
        ensure!(others < MAX_WIND_SOURCES, LimitExceeded, "a world takes at most {MAX_WIND_SOURCES} wind sources");
        self.sources.retain(|it| !it.is_over(time));
        let place = self.sources.binary_search_by_key(&id, |it| it.id);
        let old = place.ok().map(|index| &self.sources[index]);
        let waves_at_zero = old.map_or(0.0, |old| old.waves(time)) - f64::from(source.frequency) * time;
        let started = old.filter(|old| old.source.seconds == source.seconds).map_or(time, |old| old.started);
        let blowing = Blowing { id, source, started, waves_at_zero };
        match place {
            Ok(index) => self.sources[index] = blowing,
            Err(index) => self.sources.insert(index, blowing),
        }
        Ok(())
    }

    pub fn remove_source(&mut self, id: u64, time: f64) -> Result<()> {
        let index = self.sources.iter().position(|it| it.id == id && !it.is_over(time));
        self.sources.remove(index.ok_or_else(|| error!(NotFound, "there is no wind source {id}"))?);
        Ok(())
    }

    /// Refuses a field from a damaged snapshot.
    pub fn check(&self) -> Result<()> {
        self.wind.check()?;
        self.sources.iter().try_for_each(|it| it.source.check())?;
        let sound = self.pattern_at_zero.is_finite()
            && self.sources.len() <= MAX_WIND_SOURCES
            && self.sources.is_sorted_by(|a, b| a.id < b.id)
            && self.sources.iter().all(|it| it.started.is_finite() && it.waves_at_zero.is_finite());
        ensure!(sound, InvalidData, "its wind is damaged");
        Ok(())
    }

    /// The air's velocity at one point. For many, use [`Self::around`].
    pub fn at(&self, position: DVec3, time: f64) -> Vec3 {
        self.around(position, 0.0, time).at(Vec3::ZERO)
    }

    /// Draws how far the air goes in a quarter of a second at points around `centre`, and the sources that reach it.
    pub fn draw(&self, centre: DVec3, time: f64, draw: &mut DebugDraw) {
        const REACH: f32 = 2.0;
        if !draw.wants(Overlay::Wind) {
            return;
        }
        let local = self.around(centre, REACH, time);
        if local.is_calm() {
            return;
        }
        for offset in (0..9).map(|index| Vec3::new((index % 3 - 1) as f32, 1.0, (index / 3 - 1) as f32)) {
            let from = centre + offset.as_dvec3();
            draw.cross(Overlay::Wind, from, 0.02, 0x7fd4ff);
            draw.line(Overlay::Wind, from, from + (0.25 * local.at(offset)).as_dvec3(), 0x7fd4ff);
        }
        for WindSource { position, radius, .. } in self.reaching(centre, REACH, time).map(|it| it.source) {
            let rim = |step: u32| {
                let (sin, cos) = libm::sincos(f64::from(step) * TAU / 24.0);
                position + DVec3::new(sin, 0.0, cos) * f64::from(radius)
            };
            draw.cross(Overlay::Wind, position, 0.15, 0x3d8bff);
            (0..24).for_each(|step| draw.line(Overlay::Wind, rim(step), rim(step + 1), 0x3d8bff));
        }
    }

    fn reaching(&self, centre: DVec3, radius: f32, time: f64) -> impl Iterator<Item = &Blowing> {
        self.sources.iter().filter(move |it| {
            let reach = f64::from(it.source.radius + radius);
            it.source.position.distance_squared(centre) < reach * reach && !it.is_over(time)
        })
    }
}
