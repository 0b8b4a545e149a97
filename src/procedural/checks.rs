//! Checks of authored joints and directions.

use std::fmt::Display;

pub(super) use crate::base::checks::Checks;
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
}
