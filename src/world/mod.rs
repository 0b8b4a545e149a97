//! The world: its stores, the order of its phases, and snapshots.
//!
//! Methods here check handles, convert axes and lock a chunk. The work itself belongs to the systems.

mod adjust;
mod authored;
mod barriers;
mod chunk;
mod cloth;
mod colliders;
mod components;
mod details;
mod ffi_support;
mod flocks;
mod fur;
mod graphs;
mod heads;
mod hierarchy;
mod inspect;
mod interactions;
mod matching;
mod meshes;
mod minds;
mod objects;
mod origin;
mod overflow;
mod packages;
mod pairing;
mod parameters;
mod phases;
mod poses;
mod ragdolls;
mod reload;
mod scene;
mod secondary;
mod snapshot;
mod storage;
mod systems;
mod wind;

use std::sync::atomic::{AtomicU32, Ordering};

use self::chunk::Chunk;
pub use self::graphs::{RootMotion, Seek};
use self::phases::Runner;
use self::storage::{Location, Storage};
use crate::base::axes::{Axes, AxisMap};
use crate::base::error::{Error, Result, error};
use crate::base::handle::{HandleParts, HandleTable, Object};
use crate::base::simd::{FloatMode, Level, SimdLevel};
use crate::space::scenery::Scenery;

/// What is fixed when a world is made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct WorldSettings {
    /// The axes and unit of everything that the world's methods take and return.
    pub axes: Axes,
    /// Which instructions to use. Results do not depend on it.
    pub simd: SimdLevel,
    /// Whether to measure [`World::phase_time`], which reads the clock a few times for each range.
    pub time_phases: bool,
}

impl WorldSettings {
    /// The same settings with other axes.
    #[must_use]
    pub fn with_axes(self, axes: Axes) -> Self {
        Self { axes, ..self }
    }

    /// The same settings with another choice of instructions.
    #[must_use]
    pub fn with_simd(self, simd: SimdLevel) -> Self {
        Self { simd, ..self }
    }
}

/// A set of animated objects that step together.
///
/// Methods that take `&self` may be called from any number of threads at once between phases, those that change an
/// object included. While a phase is open they fail as [busy](crate::ErrorKind::Busy).
#[derive(Debug)]
pub struct World {
    settings: WorldSettings,
    level: Level,
    storage: Storage,
    flocking: crate::behavior::flock::Flocking,
    pub(crate) scenery: Scenery,
    sights: crate::behavior::mind::Sights,
    wind: crate::space::wind::WindField,
    matcher: crate::interaction::Matcher,
    loans: crate::secondary::colliders::Loans,
    tag_edits: crate::secondary::colliders::TagEdits,
    seen_barriers: barriers::SeenBarriers,
    runner: Runner,
}

impl Default for World {
    fn default() -> Self {
        Self::new(WorldSettings::default())
    }
}

impl World {
    /// An empty world.
    pub fn new(settings: WorldSettings) -> Self {
        static WORLDS_MADE: AtomicU32 = AtomicU32::new(0);
        let tag = WORLDS_MADE.fetch_add(1, Ordering::Relaxed) as u16 & HandleParts::MAX_TAG;
        Self {
            settings,
            level: settings.simd.resolve(),
            storage: Storage::new(HandleTable::new(tag)),
            flocking: Default::default(),
            scenery: Scenery::default(),
            sights: Default::default(),
            wind: Default::default(),
            matcher: Default::default(),
            loans: Default::default(),
            tag_edits: Default::default(),
            seen_barriers: Default::default(),
            runner: Runner::default(),
        }
    }

    /// What it was made with.
    pub fn settings(&self) -> WorldSettings {
        self.settings
    }

    #[inline]
    pub(crate) fn inward(&self) -> AxisMap {
        self.settings.axes.inward().shifted(self.runner.progress.origin.inward)
    }

    #[inline]
    fn outward(&self) -> AxisMap {
        self.settings.axes.outward().shifted(self.runner.progress.origin.outward)
    }

    #[inline]
    fn check_between_phases(&self) -> Result<()> {
        self.runner.open_phase().map_or(Ok(()), |phase| Err(error!(Busy, "the {} phase has not ended", phase.name())))
    }

    #[inline]
    fn locate(&self, object: Object) -> Result<Location> {
        self.check_between_phases()?;
        self.storage.table.get(object).copied()
    }

    /// Runs `read` on an object's chunk and row.
    #[inline]
    fn read<T>(&self, object: Object, read: impl FnOnce(&Chunk, usize) -> Result<T>) -> Result<T> {
        let (location, _mode) = (self.locate(object)?, FloatMode::standard());
        read(&self.storage.chunks[location.chunk].read(), location.row)
    }

    /// Runs `write` on an object's chunk and row. It must check everything before it changes anything.
    #[inline]
    fn write<T>(&self, object: Object, write: impl FnOnce(&mut Chunk, usize) -> Result<T>) -> Result<T> {
        let (location, _mode) = (self.locate(object)?, FloatMode::standard());
        write(&mut self.storage.chunks[location.chunk].write(), location.row)
    }

    /// Checks every item of a batch, then applies them all, so that a bad item changes nothing. Neighbours in one
    /// chunk share a lock.
    #[inline]
    fn write_batch<T>(
        &self,
        items: impl Iterator<Item = T> + Clone,
        object: impl Fn(&T) -> Object,
        check: impl Fn(&Chunk, usize, &T) -> Result<()>,
        apply: impl Fn(&mut Chunk, usize, &T),
    ) -> Result<()> {
        self.check_between_phases()?;
        let _mode = FloatMode::standard();
        for applying in [false, true] {
            let mut items = items.clone().enumerate().peekable();
            while items.peek().is_some() {
                // The caller's iterator may read this world, so it runs while no lock is held.
                let (group, mut held) = (items.by_ref().take(16).collect::<smallvec::SmallVec<[_; 16]>>(), None);
                for (index, item) in &group {
                    let in_batch = |error: Error| error.within(format_args!("item {index}"));
                    let location = *self.storage.table.get(object(item)).map_err(in_batch)?;
                    held.take_if(|(chunk, _)| *chunk != location.chunk);
                    let (_, chunk) =
                        held.get_or_insert_with(|| (location.chunk, self.storage.chunks[location.chunk].write()));
                    if applying {
                        apply(chunk, location.row, item);
                    } else {
                        check(chunk, location.row, item).map_err(in_batch)?;
                    }
                }
            }
        }
        Ok(())
    }
}
