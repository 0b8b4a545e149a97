//! Errors that name their place in a scene.

use std::fmt::Display;
use std::ops::RangeInclusive;

use glam::{DVec3, Quat};
use sinew::{Error, ErrorKind, Result};

/// An error about what the user wrote.
pub(crate) fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidData, message)
}

/// Returns a value if it lies in a range. NaN does not.
pub(crate) fn in_range<T: PartialOrd + Display>(key: &str, value: T, range: RangeInclusive<T>) -> Result<T> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(invalid(format!("{key} is {value}, but must be from {} to {}", range.start(), range.end())))
}

/// A position within the size of the Earth.
pub(crate) fn position(key: &str, position: [f64; 3]) -> Result<DVec3> {
    position.iter().try_for_each(|&coordinate| in_range(key, coordinate, -1e7..=1e7).map(drop))?;
    Ok(position.into())
}

/// A turn about the up axis. At 0 a character faces +Z, and at 90 it faces +X.
pub(crate) fn yaw(degrees: f32) -> Result<Quat> {
    Ok(Quat::from_rotation_y(in_range("yaw_deg", degrees, -3600.0..=3600.0)?.to_radians()))
}

/// Adds the place to a result's error.
pub(crate) trait At<T> {
    fn at(self, place: impl Display) -> Result<T>;
}

impl<T> At<T> for Result<T> {
    fn at(self, place: impl Display) -> Result<T> {
        self.map_err(|error| error.within(place))
    }
}

/// Visits the items of the list `key`, and names the one that fails.
pub(crate) fn each<'a, T, U>(key: &str, items: &'a [T], mut visit: impl FnMut(&'a T) -> Result<U>) -> Result<Vec<U>> {
    items.iter().enumerate().map(|(index, item)| visit(item).at(format_args!("{key}[{index}]"))).collect()
}

/// A default for serde.
pub(crate) fn one() -> f32 {
    1.0
}
