//! World handles: finding a world, refusing a race, poisoning, and lending a frame to the host's threads.

use std::any::Any;
use std::ops::{Deref, DerefMut, Range};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use parking_lot::{Mutex, RwLock};
use sinew::ffi_support::{HandleKind, HandleParts};
use sinew::{AxisMap, World};

use super::{Failure, Result, Within, guard_for, new_handle, require};
use crate::basics::*;
use crate::values::SinewWorld;

const MAX_WORLDS: usize = 1024;

/// A world, and the buffers in which its calls convert arrays.
pub(crate) struct HostedWorld {
    world: World,
    pub recorder: Mutex<Option<sinew::recording::Recorder>>,
    spare: Mutex<Vec<Box<dyn Any + Send>>>,
}

impl HostedWorld {
    /// Lends an empty vector that keeps its capacity from call to call, so that steady frames allocate nothing.
    pub fn scratch<T: Send + 'static, R>(&self, use_it: impl FnOnce(&mut Vec<T>) -> R) -> R {
        let found = {
            let mut spare = self.spare.lock();
            spare.iter().position(|it| it.is::<Vec<T>>()).map(|index| spare.swap_remove(index))
        };
        let mut vector: Box<Vec<T>> = found.and_then(|it| it.downcast().ok()).unwrap_or_default();
        let result = use_it(&mut vector);
        vector.clear();
        self.spare.lock().push(vector);
        result
    }

    /// Converts from Sinew's axes to the host's.
    #[inline]
    pub fn to_host(&self) -> AxisMap {
        self.world.settings().axes.outward()
    }
}

impl Deref for HostedWorld {
    type Target = World;

    fn deref(&self) -> &World {
        &self.world
    }
}

impl DerefMut for HostedWorld {
    fn deref_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

type Job<'a> = &'a (dyn Fn(Range<usize>) + Sync);

/// Slots are static, so finding one takes no lock that worlds share. Each has a cache line to itself.
#[repr(align(64))]
struct Slot {
    /// The live handle, or 0.
    handle: AtomicU64,
    poisoned: AtomicBool,
    /// Calls on the world try this lock, and never wait for it.
    world: RwLock<Option<Box<HostedWorld>>>,
    /// The count of ranges and the work, while the host's parallel-for runs.
    job: RwLock<Option<(usize, Job<'static>)>>,
}

static SLOTS: [Slot; MAX_WORLDS] = [const {
    Slot {
        handle: AtomicU64::new(0),
        poisoned: AtomicBool::new(false),
        world: RwLock::new(None),
        job: RwLock::new(None),
    }
}; MAX_WORLDS];

impl Slot {
    #[inline]
    fn of(world: SinewWorld) -> Result<&'static Self> {
        let index = HandleParts::unpack(world.bits, HandleKind::World).within("world")?.index;
        SLOTS.get(index as usize).filter(|slot| slot.holds(world)).ok_or_else(stale)
    }

    #[inline]
    fn holds(&self, world: SinewWorld) -> bool {
        self.handle.load(Ordering::Acquire) == world.bits
    }

    /// Runs `body` under a lock that the caller holds. The world may have gone since the slot was found.
    #[inline]
    fn enter(&self, world: SinewWorld, body: impl FnOnce() -> Result) -> Result {
        if !self.holds(world) {
            return Err(stale());
        }
        if self.poisoned.load(Ordering::Acquire) {
            return Err(Failure::new(
                SINEW_ERROR_POISONED,
                "world: an earlier call met a bug in Sinew, so it can only be destroyed",
            ));
        }
        catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|payload| {
            self.poisoned.store(true, Ordering::Release);
            Err(Failure::of_panic(&*payload))
        })
    }

    #[inline]
    fn share(&self, world: SinewWorld, body: impl FnOnce(&HostedWorld) -> Result) -> Result {
        let held = self.world.try_read().ok_or_else(|| busy("an exclusive call on it is under way"))?;
        self.enter(world, || body(held.as_deref().ok_or_else(stale)?))
    }
}

#[cold]
fn stale() -> Failure {
    Failure::new(SINEW_ERROR_INVALID_HANDLE, "world: the handle is stale: its world was destroyed")
}

#[cold]
fn busy(cause: &str) -> Failure {
    Failure::new(SINEW_ERROR_BUSY, format!("world: {cause}"))
}

const IN_USE: &str = "this call needs it alone, but another is under way";

pub(crate) fn add_world(world: World) -> Result<SinewWorld> {
    static CHOOSING: Mutex<()> = Mutex::new(());
    let _alone = CHOOSING.lock();
    let full = || Failure::new(SINEW_ERROR_LIMIT_EXCEEDED, format!("at most {MAX_WORLDS} worlds exist at once"));
    let index = SLOTS.iter().position(|slot| slot.handle.load(Ordering::Acquire) == 0).ok_or_else(full)?;
    let (slot, bits) = (&SLOTS[index], new_handle(HandleKind::World, index));
    *slot.world.write() = Some(Box::new(HostedWorld { world, recorder: Mutex::default(), spare: Mutex::default() }));
    slot.poisoned.store(false, Ordering::Release);
    slot.handle.store(bits, Ordering::Release);
    Ok(SinewWorld { bits })
}

pub(crate) fn remove_world(world: SinewWorld) -> Result {
    let slot = Slot::of(world)?;
    let mut held = slot.world.try_write().ok_or_else(|| busy(IN_USE))?;
    slot.handle.compare_exchange(world.bits, 0, Ordering::AcqRel, Ordering::Acquire).map_err(|_| stale())?;
    let _dropped_after_the_lock = held.take();
    drop(held);
    Ok(())
}

/// The guard of an export that threads may call at once. A panic poisons the world.
#[inline]
pub(crate) fn with_world<F: FnOnce(&HostedWorld) -> Result>(world: SinewWorld, body: F) -> SinewStatus {
    guard_for::<F>(|| Slot::of(world)?.share(world, body))
}

/// The guard of an export that needs its world alone. A panic poisons the world.
#[inline]
pub(crate) fn with_world_mut<F: FnOnce(&mut HostedWorld) -> Result>(world: SinewWorld, body: F) -> SinewStatus {
    guard_for::<F>(|| {
        let slot = Slot::of(world)?;
        let mut held = slot.world.try_write().ok_or_else(|| busy(IN_USE))?;
        slot.enter(world, || body(held.as_deref_mut().ok_or_else(stale)?))
    })
}

/// Lets [`run_ranges`] run `job` for as long as `host` runs. The caller is inside [`with_world_mut`].
pub(crate) fn lend_job(world: SinewWorld, count: usize, job: Job, host: impl FnOnce()) {
    let slot = Slot::of(world).expect("a world outlives its exclusive call");
    // SAFETY: the job is used only under the read lock, and is taken back under the write lock before its borrow ends.
    // `host` is a C function, which cannot unwind past that.
    *slot.job.write() = Some((count, unsafe { std::mem::transmute::<Job<'_>, Job<'static>>(job) }));
    host();
    *slot.job.write() = None;
    if slot.poisoned.load(Ordering::Acquire) {
        resume_unwind(Box::new("a range of this frame failed, and its own call has the reason"));
    }
}

/// Runs ranges of the job that is lent out, or else of the open phase.
pub(crate) fn run_ranges(world: SinewWorld, ranges: Range<usize>) -> Result {
    let slot = Slot::of(world)?;
    let lent = slot.job.read();
    let Some((count, job)) = *lent else {
        drop(lent);
        return slot.share(world, |world| Ok(world.run_ranges(ranges)?));
    };
    require!(
        ranges.start <= ranges.end && ranges.end <= count,
        "ranges {ranges:?} are asked for, but there are {count}"
    );
    slot.enter(world, || {
        job(ranges);
        Ok(())
    })
}
