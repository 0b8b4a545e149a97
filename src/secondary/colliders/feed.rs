//! Hands a solver the shapes that pass its filter, as they were a frame ago and as they are now.

use std::mem::discriminant;

use super::{Collection, ColliderShape, Filter, SweptShape, TagEdits};
use crate::base::handle::Object;
use crate::base::persist::persist_struct;

/// Every shape that an object sees in this frame.
#[derive(Clone, Copy)]
pub(crate) struct Shapes<'a> {
    pub collection: &'a Collection,
    pub edits: &'a TagEdits,
}

/// One solver's memory of its shapes. It is part of the solver's state.
#[derive(Debug, Default)]
pub(crate) struct ShapeFeed {
    /// Each shape's owner and key, and where it was at the last update.
    last: Vec<((Object, u64), Option<ColliderShape>)>,
    /// Each shape's place in the collection. Derived, as is the rest.
    chosen: Vec<usize>,
    /// That of the collection that they were chosen from.
    revision: Option<u64>,
    swept: Vec<SweptShape>,
}

persist_struct!(ShapeFeed { last } derived { chosen, revision, swept });

impl ShapeFeed {
    /// Call it once in each frame that the solver runs, always with one filter. A shape that has just appeared has not
    /// moved, and with `restart` none has: pass that after a teleport, or after frames without a call.
    /// Shapes on the joints that the solver `swings`, given by object and joint, are left out.
    pub fn update(
        &mut self,
        filter: &Filter,
        swings: impl Fn(Object, usize) -> bool,
        shapes: Shapes,
        restart: bool,
    ) -> &[SweptShape] {
        if self.revision != Some(shapes.collection.revision) {
            self.choose(filter, &swings, shapes);
        }
        self.swept.clear();
        for (&index, (_, last)) in self.chosen.iter().zip(&mut self.last) {
            let candidate = &shapes.collection.candidates[index];
            let now = Some(candidate.placed).filter(ColliderShape::is_sound);
            let before = std::mem::replace(last, now).filter(|_| !restart && !candidate.jumped);
            self.swept.extend(now.map(|current| SweptShape { previous: before.unwrap_or(current), current }));
        }
        &self.swept
    }

    fn choose(
        &mut self,
        filter: &Filter,
        swings: &dyn Fn(Object, usize) -> bool,
        Shapes { collection, edits }: Shapes,
    ) {
        let (before, accepts) = (std::mem::take(&mut self.last), filter.acceptor(edits));
        self.chosen.clear();
        for (index, candidate) in collection.candidates.iter().enumerate() {
            let is_own = candidate.bound.joint().is_some_and(|joint| swings(candidate.owner, joint));
            if candidate.overridden_by.is_none() && accepts(candidate.bound.tag) && !is_own {
                let key = (candidate.owner, candidate.key);
                let last = before.iter().find(|entry| entry.0 == key).and_then(|entry| entry.1);
                let fits =
                    |last: &ColliderShape| last.is_sound() && discriminant(last) == discriminant(&candidate.placed);
                self.last.push((key, last.filter(fits)));
                self.chosen.push(index);
            }
        }
        self.swept.reserve(self.chosen.len());
        self.revision = Some(collection.revision);
    }
}
