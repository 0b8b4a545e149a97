//! Parameters: named values that the game sets and an object's components read.

use super::World;
use super::chunk::Chunk;
use crate::animation::graph::Animator;
use crate::base::error::{Result, error};
use crate::base::handle::Object;
use crate::base::name::NameId;
use crate::base::value::Value;

impl Chunk {
    #[inline]
    fn with_parameters(&self, row: usize) -> Result<&Animator> {
        self.animators[row].as_deref().ok_or_else(|| error!(NotFound, "the object has no parameters: it has no graph"))
    }

    #[inline]
    pub(super) fn set_parameter(&mut self, row: usize, name: NameId, value: Value) -> Result<()> {
        let checked = self.with_parameters(row)?.check_parameter(name, value)?;
        self.animators[row].iter_mut().for_each(|animator| animator.set_parameter(checked));
        Ok(())
    }
}

impl World {
    /// Sets one of an object's parameters. The value must suit its type.
    pub fn set_parameter(&self, object: Object, name: impl Into<NameId>, value: impl Into<Value>) -> Result<()> {
        self.write(object, |chunk, row| chunk.set_parameter(row, name.into(), value.into()))
    }

    /// Sets parameters of many objects. If one item is refused, none is applied.
    pub fn set_parameters(
        &self,
        items: impl IntoIterator<Item = (Object, NameId, Value), IntoIter: Clone>,
    ) -> Result<()> {
        self.write_batch(
            items.into_iter(),
            |item| item.0,
            |chunk, row, item| chunk.with_parameters(row)?.check_parameter(item.1, item.2).map(drop),
            |chunk, row, item| drop(chunk.set_parameter(row, item.1, item.2)),
        )
    }

    /// A parameter as the object sees it now, after any smoothing.
    pub fn parameter(&self, object: Object, name: impl Into<NameId>) -> Result<Value> {
        self.read(object, |chunk, row| chunk.with_parameters(row)?.parameter(name.into()))
    }
}
