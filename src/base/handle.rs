//! Generational handles.

use super::error::{Result, ensure, error};
use super::limits::MAX_OBJECTS;
use super::persist::{Persist, Reader, Writer};

const GENERATION_BITS: u32 = 24;
const INDEX_BITS: u32 = 22;
const KIND_BITS: u32 = 4;
const TAG_BITS: u32 = 14;

/// What a handle refers to. No kind is 0, so no valid handle is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum HandleKind {
    /// A world, in the C ABI.
    World = 1,
    /// An asset, in the C ABI.
    Asset = 2,
    /// An object in a world.
    Object = 3,
}

/// The fields of a 64-bit handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HandleParts {
    /// Which world issued it; 14 bits.
    pub tag: u16,
    /// Its slot; 22 bits.
    pub index: u32,
    /// Which use of the slot; 24 bits.
    pub generation: u32,
}

impl HandleParts {
    /// The largest tag.
    pub const MAX_TAG: u16 = (1 << TAG_BITS) - 1;
    /// The largest generation.
    pub const MAX_GENERATION: u32 = (1 << GENERATION_BITS) - 1;

    /// Packs the fields. Bits beyond a field's width are dropped.
    pub const fn pack(self, kind: HandleKind) -> u64 {
        let head = ((self.tag & Self::MAX_TAG) as u64) << KIND_BITS | kind as u64;
        let slot = head << INDEX_BITS | (self.index as u64 & ((1 << INDEX_BITS) - 1));
        slot << GENERATION_BITS | (self.generation & Self::MAX_GENERATION) as u64
    }

    /// Unpacks a handle, refusing a null one and one of another kind.
    #[inline]
    pub fn unpack(handle: u64, kind: HandleKind) -> Result<Self> {
        let found = (handle >> (GENERATION_BITS + INDEX_BITS)) & ((1 << KIND_BITS) - 1);
        if found == kind as u64 { Ok(Self::of(handle)) } else { Err(wrong_kind(handle, found, kind)) }
    }

    const fn of(handle: u64) -> Self {
        Self {
            tag: (handle >> (GENERATION_BITS + INDEX_BITS + KIND_BITS)) as u16,
            index: (handle >> GENERATION_BITS) as u32 & ((1 << INDEX_BITS) - 1),
            generation: handle as u32 & Self::MAX_GENERATION,
        }
    }
}

#[cold]
fn wrong_kind(handle: u64, found: u64, wanted: HandleKind) -> super::error::Error {
    let describe = |kind: u64| ["a world", "an asset", "an object"].get((kind as usize).wrapping_sub(1)).copied();
    let wanted = describe(wanted as u64).unwrap_or_default();
    match describe(found) {
        _ if handle == 0 => error!(InvalidHandle, "the handle is null, where {wanted} is needed"),
        Some(found) => error!(InvalidHandle, "the handle is of the wrong kind: {found}, where {wanted} is needed"),
        None => error!(InvalidHandle, "{handle:#x} is not a handle, where {wanted} is needed"),
    }
}

/// A character, a piece of equipment or a prop in a [`World`](crate::World).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Object(u64);

impl Object {
    /// Refers to nothing.
    pub const NULL: Self = Self(0);

    /// The handle as the C ABI passes it.
    pub const fn to_bits(self) -> u64 {
        self.0
    }

    /// A handle from [`to_bits`](Self::to_bits). It is checked when it is used.
    pub const fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    /// The slot, which orders objects the same way in every replay.
    pub(crate) const fn index(self) -> u32 {
        HandleParts::of(self.0).index
    }

    /// From 0 up to 1: where in a period its turn comes. Multiples of the golden ratio spread any run of objects evenly.
    #[inline]
    pub(crate) fn stagger(self) -> f32 {
        (self.index().wrapping_mul(0x9e37_79b9) >> 8) as f32 / (1 << 24) as f32
    }
}

/// The world's tag is left out, so that equal worlds hash alike.
impl Persist for Object {
    fn save(&self, writer: &mut Writer) {
        writer.put(&(self.0 & (u64::MAX >> TAG_BITS)));
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let bits: u64 = reader.get()?;
        Ok(Self(if bits == 0 { 0 } else { bits | u64::from(reader.world_tag) << (64 - TAG_BITS) }))
    }
}

/// Issues a world's object handles, and maps each live one to a `T`.
#[derive(Clone, Debug)]
pub(crate) struct HandleTable<T> {
    tag: u16,
    slots: Vec<(u32, Option<T>)>,
    free: Vec<u32>,
    live: usize,
}

impl<T> HandleTable<T> {
    pub fn new(tag: u16) -> Self {
        Self { tag, slots: Vec::new(), free: Vec::new(), live: 0 }
    }

    pub fn tag(&self) -> u16 {
        self.tag
    }

    pub fn len(&self) -> usize {
        self.live
    }

    fn handle(&self, index: usize) -> Object {
        let parts = HandleParts { tag: self.tag, index: index as u32, generation: self.slots[index].0 };
        Object(parts.pack(HandleKind::Object))
    }

    pub fn insert(&mut self, value: T) -> Result<Object> {
        let index = self.free.pop().map_or(self.slots.len(), |index| index as usize);
        if index == self.slots.len() {
            ensure!(index < MAX_OBJECTS, LimitExceeded, "a world holds at most {MAX_OBJECTS} objects");
            self.slots.push((0, None));
        }
        self.slots[index].1 = Some(value);
        self.live += 1;
        Ok(self.handle(index))
    }

    #[inline]
    pub fn get(&self, object: Object) -> Result<&T> {
        let parts = HandleParts::unpack(object.0, HandleKind::Object)?;
        ensure!(parts.tag == self.tag, InvalidHandle, "the object handle belongs to another world");
        match self.slots.get(parts.index as usize) {
            Some((generation, Some(value))) if *generation == parts.generation => Ok(value),
            _ => Err(error!(InvalidHandle, "the object handle is stale: its object no longer exists")),
        }
    }

    /// Replaces the value of a handle that is known to be live.
    pub fn set(&mut self, object: Object, value: T) {
        self.slots[object.index() as usize].1 = Some(value);
    }

    /// Ends a handle that is known to be live. A slot whose generations have run out is never used again.
    pub fn remove(&mut self, object: Object) {
        let slot = &mut self.slots[object.index() as usize];
        slot.1 = None;
        self.live -= 1;
        if slot.0 < HandleParts::MAX_GENERATION {
            slot.0 += 1;
            self.free.push(object.index());
        }
    }

    /// Whatever is live in a handle's slot, of any generation.
    pub fn occupant(&self, object: Object) -> Option<Object> {
        let index = object.index() as usize;
        self.slots.get(index)?.1.as_ref().map(|_| self.handle(index))
    }

    /// Makes handles from a snapshot live, with default values. Each one's slot must be free, or be its own.
    pub fn adopt(&mut self, objects: impl Iterator<Item = Object>)
    where
        T: Default,
    {
        for HandleParts { index, generation, .. } in objects.map(|object| HandleParts::of(object.0)) {
            while self.slots.len() <= index as usize {
                self.free.push(self.slots.len() as u32);
                self.slots.push((0, None));
            }
            let earlier = std::mem::replace(&mut self.slots[index as usize], (generation, Some(T::default())));
            self.live += usize::from(earlier.1.is_none());
        }
        self.free.retain(|&index| self.slots[index as usize].1.is_none());
    }

    /// Live handles in slot order.
    pub fn iter(&self) -> impl Iterator<Item = (Object, &T)> {
        self.slots.iter().enumerate().filter_map(|(index, slot)| Some((self.handle(index), slot.1.as_ref()?)))
    }
}

/// Saves which handles are live and which come next. The values are left out, and load as their default.
impl<T: Default> Persist for HandleTable<T> {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.slots.iter().map(|slot| (slot.0, slot.1.is_some())).collect::<Vec<_>>());
        writer.put(&self.free);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let (slots, free): (Vec<(u32, bool)>, Vec<u32>) = reader.get()?;
        let mut taken: Vec<bool> = slots.iter().map(|slot| slot.1).collect();
        let sound = slots.len() <= MAX_OBJECTS
            && slots.iter().all(|slot| slot.0 <= HandleParts::MAX_GENERATION)
            && free.iter().all(|&i| taken.get_mut(i as usize).is_some_and(|taken| !std::mem::replace(taken, true)));
        ensure!(sound, InvalidData, "the handle table is inconsistent");
        let live = slots.iter().filter(|slot| slot.1).count();
        let slots = slots.into_iter().map(|(generation, live)| (generation, live.then(T::default))).collect();
        Ok(Self { tag: reader.world_tag, slots, free, live })
    }
}
