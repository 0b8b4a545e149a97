//! Checks of authored joints, directions and lists.

use std::fmt::Display;

use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::rig::Skeleton;
use crate::space::query::checked_direction;

impl Checks<'_> {
    pub fn direction(self, path: impl Display, direction: Option<[f32; 3]>) -> Result<()> {
        self.at(path, direction.map_or(Ok(()), |direction| checked_direction("direction", direction.into()).map(drop)))
    }

    pub fn joint(self, path: impl Display, skeleton: &Skeleton, name: &str) -> Result<usize> {
        self.at(path, skeleton.joint_index(name))
    }

    pub fn joints(self, path: impl Display, skeleton: &Skeleton, names: &[String]) -> Result<Vec<usize>> {
        names
            .iter()
            .enumerate()
            .map(|(index, name)| self.joint(format_args!("{path}[{index}]"), skeleton, name))
            .collect()
    }

    /// Refuses a list that is too long.
    pub fn at_most(self, path: impl Display, count: usize, most: usize) -> Result<()> {
        self.that(path, count <= most, format_args!("there are {count}, but may be at most {most}"))
    }
}
