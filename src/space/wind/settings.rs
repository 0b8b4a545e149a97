//! What the host says about the wind.

use glam::{DVec3, Vec3};

use crate::base::axes::AxisMap;
use crate::base::error::{Result, ensure};
use crate::base::persist::persist_struct;
use crate::base::transform::WorldTransform;

/// Metres a second. Anything faster is a mistake of units.
const MAX_SPEED: f32 = 1000.0;

/// The wind that blows everywhere in a world. Lengths and speeds are in the world's units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wind {
    /// Where the air goes on average, and how fast.
    pub velocity: Vec3,
    /// How far gusts stray from that, as a share of its speed, from 0 to 2.
    pub gusts: f32,
    /// The distance from one gust to the next. 0 stands for 8 m.
    pub gust_size: f32,
}

persist_struct!(Wind { velocity, gusts, gust_size });

impl Default for Wind {
    fn default() -> Self {
        Self::new(Vec3::ZERO)
    }
}

impl Wind {
    /// A steady wind.
    pub const fn new(velocity: Vec3) -> Self {
        Self { velocity, gusts: 0.0, gust_size: 0.0 }
    }

    /// The same wind with gusts of this share of its speed.
    #[must_use]
    pub const fn with_gusts(self, gusts: f32) -> Self {
        Self { gusts, ..self }
    }

    pub(crate) fn converted(self, map: &AxisMap) -> Self {
        Self { velocity: map.vector(self.velocity), gust_size: map.length(self.gust_size), ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        check_range("the wind's speed", self.velocity.length(), 0.0, MAX_SPEED, " m/s")?;
        check_range("gusts", self.gusts, 0.0, 2.0, "")?;
        if self.gust_size == 0.0 { Ok(()) } else { check_range("gust_size", self.gust_size, 0.01, 1e5, " m") }
    }
}

/// A ball of moving air, such as a blast, a breath, a fan or a rotor's wash. It fades to nothing at its radius.
/// Lengths and speeds are in the world's units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindSource {
    /// Its centre.
    pub position: DVec3,
    /// How far it reaches.
    pub radius: f32,
    /// How fast the air spreads from the centre. Below 0 it gathers there, and the waves travel inward too.
    pub speed: f32,
    /// Air that moves one way throughout, as from a fan.
    pub velocity: Vec3,
    /// The distance between its waves, with a lull between any two. With 0 it blows steadily.
    pub wavelength: f32,
    /// The waves that pass a point in a second.
    pub frequency: f32,
    /// It swells, dies away and is removed within this many seconds. With 0 it stays.
    pub seconds: f32,
}

persist_struct!(WindSource { position, radius, speed, velocity, wavelength, frequency, seconds });

impl WindSource {
    /// A steady source that stays.
    pub const fn new(position: DVec3, radius: f32, speed: f32) -> Self {
        Self { position, radius, speed, velocity: Vec3::ZERO, wavelength: 0.0, frequency: 0.0, seconds: 0.0 }
    }

    /// The same source, blowing in travelling waves.
    #[must_use]
    pub const fn with_waves(self, wavelength: f32, frequency: f32) -> Self {
        Self { wavelength, frequency, ..self }
    }

    pub(crate) fn converted(self, map: &AxisMap) -> Self {
        Self {
            position: map.position(self.position),
            radius: map.length(self.radius),
            speed: map.length(self.speed),
            velocity: map.vector(self.velocity),
            wavelength: map.length(self.wavelength),
            ..self
        }
    }

    pub(super) fn check(&self) -> Result<()> {
        WorldTransform { position: self.position, ..WorldTransform::IDENTITY }.checked()?;
        check_range("radius", self.radius, 0.001, 1e4, " m")?;
        check_range("speed", self.speed, -MAX_SPEED, MAX_SPEED, " m/s")?;
        check_range("the velocity's length", self.velocity.length(), 0.0, MAX_SPEED, " m/s")?;
        check_range("frequency", self.frequency, 0.0, 1000.0, " Hz")?;
        check_range("seconds", self.seconds, 0.0, 1e6, "")?;
        if self.wavelength == 0.0 { Ok(()) } else { check_range("wavelength", self.wavelength, 0.01, 1e5, " m") }
    }
}

fn check_range(name: &str, value: f32, low: f32, high: f32, unit: &str) -> Result<()> {
    let allowed = (low..=high).contains(&value);
    ensure!(allowed, InvalidArgument, "{name} is {value}{unit}, but must be from {low} to {high}");
    Ok(())
}
