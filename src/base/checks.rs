//! Checks of authored values, whose errors give the place in the file.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::error::{Result, error};
use super::json::JsonDocument;
use super::limits::all_in_range;

#[derive(Clone, Copy)]
pub(crate) struct Checks<'a>(pub &'a JsonDocument);

impl Checks<'_> {
    pub fn at<T>(self, path: impl Display, result: Result<T>) -> Result<T> {
        result.map_err(|error| self.0.at(path, error))
    }

    pub fn that(self, path: impl Display, holds: bool, rule: impl Display) -> Result<()> {
        if holds { Ok(()) } else { self.at(path, Err(error!(InvalidData, "{rule}"))) }
    }

    pub fn within(self, path: impl Display, value: f32, range: RangeInclusive<f32>) -> Result<()> {
        let (low, high) = (range.start(), range.end());
        self.that(path, range.contains(&value), format_args!("it is {value}, but must be from {low} to {high}"))
    }

    pub fn vector(self, path: impl Display, vector: [f32; 3]) -> Result<()> {
        self.that(path, all_in_range(&vector), "it is too large")
    }
}
