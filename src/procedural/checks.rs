//! Checks of authored values, whose errors give the place in the file.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::base::error::{Result, error};
use crate::base::json::JsonDocument;
use crate::base::limits::all_in_range;
use crate::rig::Skeleton;
use crate::space::query::checked_direction;

#[derive(Clone, Copy)]
pub(super) struct Checks<'a>(pub &'a JsonDocument);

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

    pub fn direction(self, path: impl Display, direction: Option<[f32; 3]>) -> Result<()> {
        self.at(path, direction.map_or(Ok(()), |direction| checked_direction("direction", direction.into()).map(drop)))
    }

    pub fn joint(self, path: impl Display, skeleton: &Skeleton, name: &str) -> Result<usize> {
        self.at(path, skeleton.joint_index(name))
    }
}
