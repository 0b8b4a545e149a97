//! One object's open queries, and the answers that it has.
//!
//! A system [asks](Queries::ask) in one phase and takes the [reply](Queries::reply) in a later one. The built-in scene
//! answers at that moment, inside the range, so a frame needs no barrier for it.

use super::query::{QueryKind, SceneAnswer, SceneHit, SceneQuery};
use super::scenery::Scenery;
use crate::base::debug::{DebugDraw, Overlay};
use crate::base::error::{Result, ensure};
use crate::base::persist::{Persist, Reader, Writer, persist_struct};

/// A host's answer is used for at most this many frames after its query.
pub(crate) const MAX_AGE: u64 = 4;

/// An answer as a system sees it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Reply {
    /// The frame that asked, which may be an earlier one.
    pub frame: u64,
    /// `None` if nothing is there.
    pub hit: Option<SceneHit>,
    pub from_host: bool,
}

persist_struct!(Reply { frame, hit, from_host });

#[derive(Debug)]
struct Slot {
    query: SceneQuery,
    reply: Option<Reply>,
    /// Whether the reply was there in the frame that asked. A host that is that quick has nothing on its way.
    timely: bool,
    /// Answers to earlier frames are about another place.
    first_frame: u64,
}

persist_struct!(Slot { query, reply, timely, first_frame });

impl Slot {
    fn is_finite(&self) -> bool {
        let SceneQuery { origin, direction, distance, radius, half_axis, .. } = self.query;
        let hit = self.reply.and_then(|reply| reply.hit);
        origin.is_finite()
            && (direction + half_axis + distance + radius).is_finite()
            && hit.is_none_or(|hit| {
                hit.position.is_finite() && (hit.normal + hit.distance).is_finite() && hit.transform.checked().is_ok()
            })
    }
}

#[derive(Debug)]
struct Asker {
    layers: u32,
    ignore: u64,
    /// Sorted by tag.
    slots: Vec<Slot>,
    /// The slots' tags, so that a search reads few cache lines. Derived.
    tags: Vec<u32>,
}

impl Persist for Asker {
    fn save(&self, writer: &mut Writer) {
        writer.put(&(self.layers, self.ignore));
        writer.put(&self.slots);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let ((layers, ignore), slots): (_, Vec<Slot>) = reader.get()?;
        let sound = slots.is_sorted_by(|a, b| a.query.tag < b.query.tag) && slots.iter().all(Slot::is_finite);
        ensure!(sound, InvalidData, "a scene query or its answer is damaged");
        Ok(Self { layers, ignore, tags: slots.iter().map(|slot| slot.query.tag).collect(), slots })
    }
}

#[derive(Debug, Default)]
pub(crate) struct Queries {
    asker: Option<Box<Asker>>,
}

persist_struct!(Queries { asker });

impl Queries {
    fn asker(&mut self) -> &mut Asker {
        self.asker
            .get_or_insert_with(|| Box::new(Asker { layers: u32::MAX, ignore: 0, slots: Vec::new(), tags: Vec::new() }))
    }

    fn slots(&self) -> &[Slot] {
        self.asker.as_ref().map_or(&[], |asker| &asker.slots)
    }

    #[inline]
    fn slot(&mut self, tag: u32) -> Option<&mut Slot> {
        let Asker { slots, tags, .. } = &mut **self.asker.as_mut()?;
        tags.binary_search(&tag).ok().map(|index| &mut slots[index])
    }

    pub fn set_filter(&mut self, layers: u32, ignore: u64) {
        let asker = self.asker();
        (asker.layers, asker.ignore) = (layers, ignore);
    }

    /// Makes room for `count` more tags, so that asking need not allocate.
    pub fn reserve(&mut self, count: usize) {
        let Asker { slots, tags, .. } = self.asker();
        slots.reserve(count);
        tags.reserve_exact(slots.capacity() - tags.len());
    }

    /// Opens a query, whose object, tag and frame are set, in place of the last one with its tag.
    #[inline]
    pub fn ask(&mut self, query: SceneQuery) {
        let asker = self.asker();
        let query = SceneQuery { layers: query.layers & asker.layers, ignore: asker.ignore, ..query };
        match asker.tags.binary_search(&query.tag) {
            Ok(index) => asker.slots[index].query = query,
            Err(index) => {
                asker.tags.insert(index, query.tag);
                asker.slots.insert(index, Slot { query, reply: None, timely: false, first_frame: query.frame })
            }
        }
    }

    /// Drops a system's queries with their answers, also those still on their way. `system` is its first tag.
    pub fn forget(&mut self, system: u32) {
        if let Some(asker) = self.asker.as_mut().filter(|it| it.tags.iter().any(|tag| tag >> 16 == system >> 16)) {
            asker.tags.retain(|tag| tag >> 16 != system >> 16);
            asker.slots.retain(|slot| slot.query.tag >> 16 != system >> 16);
        }
    }

    /// The queries of this frame that the host has not answered.
    pub fn open(&self, frame: u64) -> impl Iterator<Item = &SceneQuery> {
        let answered = move |slot: &Slot| slot.reply.is_some_and(|reply| reply.from_host && reply.frame == frame);
        self.slots().iter().filter(move |slot| slot.query.frame == frame && !answered(slot)).map(|slot| &slot.query)
    }

    /// Takes a host's answer, unless it is out of date.
    pub fn submit(&mut self, answer: &SceneAnswer) {
        let Some(slot) = self.slot(answer.tag) else { return };
        let oldest = slot.reply.filter(|reply| reply.from_host).map_or(slot.first_frame, |reply| reply.frame);
        if (oldest..=slot.query.frame).contains(&answer.frame) {
            (slot.reply, slot.timely) = (Some(Reply { frame: answer.frame, hit: answer.hit, from_host: true }), false);
        }
    }

    /// The best answer that there is in `frame`: the host's, else the built-in scene's. `None` is unanswered.
    pub fn reply(&mut self, tag: u32, frame: u64, scenery: &Scenery) -> Option<Reply> {
        let slot = self.slot(tag)?;
        let recent = |asked: u64| frame.wrapping_sub(asked) <= MAX_AGE;
        if let Some(reply) = slot.reply.filter(|reply| reply.from_host && recent(reply.frame)) {
            slot.timely |= reply.frame == frame;
            if reply.frame == slot.query.frame || !slot.timely || scenery.is_empty() {
                return slot.reply;
            }
        }
        let answerable = !scenery.is_empty() && recent(slot.query.frame);
        slot.reply =
            answerable.then(|| Reply { frame: slot.query.frame, hit: scenery.cast(&slot.query), from_host: false });
        slot.reply
    }

    /// Draws this frame's queries: grey while unanswered, red for a miss, and green up to a hit.
    pub fn draw(&self, frame: u64, draw: &mut DebugDraw) {
        for Slot { query, reply, .. } in self.slots().iter().filter(|slot| slot.query.frame == frame) {
            let (color, length) = match reply.map(|reply| reply.hit) {
                None => (0x888888, query.distance),
                Some(None) => (0xd05050, query.distance),
                Some(Some(hit)) => {
                    draw.line(Overlay::Contacts, hit.position, hit.position + hit.normal.as_dvec3() * 0.05, 0xffffff);
                    (0x3f8f5f, hit.distance.min(query.distance))
                }
            };
            let end = query.origin + (query.direction * length).as_dvec3();
            draw.line(Overlay::Contacts, query.origin, end, color);
            if query.kind != QueryKind::Ray {
                let half = query.half_axis.as_dvec3();
                super::shape::draw_capsule(draw, Overlay::Contacts, [end - half, end + half], query.radius, color);
            }
        }
    }
}
