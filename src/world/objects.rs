//! Making, moving and destroying objects.

use std::sync::Arc;

use super::World;
use super::chunk::{Chunk, Row};
use super::storage::Location;
use crate::base::error::{Result, ensure};
use crate::base::handle::Object;
use crate::base::simd::FloatMode;
use crate::base::transform::{Transform, WorldTransform};
use crate::object::placement::check_time_scale;
use crate::object::{Placement, Posture};
use crate::rig::Skeleton;
use crate::rig::skeleton::Joint;

/// The skeleton of every prop. No host holds it, so a restore supplies it.
pub(super) fn prop_skeleton() -> Result<Arc<Skeleton>> {
    Skeleton::new("prop", vec![Joint::new("root", None, Transform::IDENTITY)], None)
}

impl World {
    /// Makes an object in its rest pose, standing on `base`.
    pub fn create(&mut self, skeleton: &Arc<Skeleton>, base: WorldTransform) -> Result<Object> {
        self.check_between_phases()?;
        let _mode = FloatMode::standard();
        let base = self.inward().world_transform(base.checked()?);
        let object = self.storage.table.insert(Location::default())?;
        let location = self.storage.insert(Row::new(object, Placement::new(base), Posture::new(skeleton)));
        self.storage.chunk_mut(location.chunk).refresh(self.level, location.row);
        self.runner.reserve_for(self.storage.table.len());
        Ok(object)
    }

    /// Makes an object with a single joint, `root`, for a prop or a vertex-animated mesh.
    pub fn create_prop(&mut self, base: WorldTransform) -> Result<Object> {
        self.create(&prop_skeleton()?, base)
    }

    /// Destroys an object. What was attached to it stays where it is, unattached.
    pub fn destroy(&mut self, object: Object) -> Result<()> {
        let (location, _mode) = (self.locate(object)?, FloatMode::standard());
        self.storage.evict(location);
        self.storage.table.remove(object);
        Ok(())
    }

    /// Whether a handle refers to an object of this world.
    pub fn contains(&self, object: Object) -> bool {
        self.storage.table.get(object).is_ok()
    }

    /// Every object, in an order that is the same in every replay.
    pub fn objects(&self) -> impl Iterator<Item = Object> {
        self.storage.table.iter().map(|(object, _)| object)
    }

    /// An object's skeleton.
    pub fn skeleton(&self, object: Object) -> Result<Arc<Skeleton>> {
        self.read(object, |chunk, row| Ok(chunk.postures[row].skeleton.clone()))
    }

    /// The ground-level frame that an object's joints and vertices are relative to.
    pub fn base(&self, object: Object) -> Result<WorldTransform> {
        self.read(object, |chunk, row| Ok(self.outward().world_transform(chunk.families().base(row))))
    }

    /// Moves, turns or scales an object, as part of its continuous motion.
    pub fn set_base(&self, object: Object, base: WorldTransform) -> Result<()> {
        self.write(object, |chunk, row| {
            self.checked_base(chunk, row, base).map(|base| chunk.placements[row].base = base)
        })
    }

    /// [`set_base`](Self::set_base) for many objects. If one item is refused, none is applied.
    pub fn set_bases(&self, bases: impl IntoIterator<Item = (Object, WorldTransform), IntoIter: Clone>) -> Result<()> {
        self.write_batch(
            bases.into_iter(),
            |item| item.0,
            |chunk, row, item| self.checked_base(chunk, row, item.1).map(drop),
            |chunk, row, item| {
                if let Ok(base) = self.checked_base(chunk, row, item.1) {
                    chunk.placements[row].base = base;
                }
            },
        )
    }

    /// Puts an object, and what it carries, somewhere else. Nothing treats the jump as motion.
    pub fn teleport(&self, object: Object, base: WorldTransform) -> Result<()> {
        self.write(object, |chunk, row| {
            chunk.placements[row].base = self.checked_base(chunk, row, base)?;
            for carried in row..chunk.len() {
                let is_carried = chunk.rows_to_top(carried).any(|above| above == row);
                chunk.placements[carried].teleported |= is_carried;
            }
            Ok(())
        })
    }

    fn checked_base(&self, chunk: &Chunk, row: usize, base: WorldTransform) -> Result<WorldTransform> {
        let free = chunk.placements[row].carrier.is_none();
        ensure!(free, InvalidArgument, "the object is attached, so its parent moves it: detach it, or attach it anew");
        Ok(self.inward().world_transform(base.checked()?))
    }

    /// Stops or restarts an object's clock. A paused object still follows its base, its parent and the host's edits.
    pub fn set_paused(&self, object: Object, paused: bool) -> Result<()> {
        self.write(object, |chunk, row| {
            chunk.placements[row].paused = paused;
            Ok(())
        })
    }

    /// Whether an object's clock is stopped.
    pub fn is_paused(&self, object: Object) -> Result<bool> {
        self.read(object, |chunk, row| Ok(chunk.placements[row].paused))
    }

    /// Sets how fast an object's clock runs: 1 is normal. Objects that follow its skeleton follow its clock too.
    pub fn set_time_scale(&self, object: Object, scale: f32) -> Result<()> {
        self.write(object, |chunk, row| check_time_scale(scale).map(|()| chunk.placements[row].time_scale = scale))
    }

    /// How fast an object's clock runs.
    pub fn time_scale(&self, object: Object) -> Result<f32> {
        self.read(object, |chunk, row| Ok(chunk.placements[row].time_scale))
    }
}
