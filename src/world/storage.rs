//! Which chunk and row each object is in. Where that is never shows in a result.

use std::collections::BTreeSet;

use parking_lot::RwLock;

use super::chunk::{Chunk, Row};
use crate::base::handle::{HandleTable, Object};

/// New families join a chunk while it has fewer rows than this. Small chunks spread well over threads, and keep their
/// poses in the cache from one phase to the next.
const CHUNK_ROWS: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Location {
    pub chunk: usize,
    pub row: usize,
}

#[derive(Debug)]
pub(super) struct Storage {
    pub table: HandleTable<Location>,
    pub chunks: Vec<RwLock<Chunk>>,
    /// The chunks that have room for another family.
    open: BTreeSet<usize>,
}

impl Storage {
    pub fn new(table: HandleTable<Location>) -> Self {
        Self { table, chunks: Vec::new(), open: BTreeSet::new() }
    }

    /// Where a live object is.
    pub fn location(&self, object: Object) -> Location {
        self.table.get(object).copied().unwrap_or_default()
    }

    pub fn chunk_mut(&mut self, chunk: usize) -> &mut Chunk {
        self.chunks[chunk].get_mut()
    }

    pub fn any(&mut self, test: impl Fn(&Chunk) -> bool) -> bool {
        self.chunks.iter_mut().any(|chunk| test(chunk.get_mut()))
    }

    /// Visits every object, in an order that is the same in every replay.
    pub fn each_row(&mut self, mut visit: impl FnMut(&mut Chunk, usize)) {
        self.table.iter().for_each(|(_, location)| visit(self.chunks[location.chunk].get_mut(), location.row));
    }

    /// Stores the row of a live handle, after its parent if it has one.
    pub fn insert(&mut self, mut row: Row) -> Location {
        let chunk = match &mut row.placement.carrier {
            Some(carrier) => {
                let parent = self.location(carrier.parent);
                carrier.parent_row = parent.row;
                parent.chunk
            }
            None => self.open.first().copied().unwrap_or_else(|| {
                self.chunks.push(RwLock::default());
                self.chunks.len() - 1
            }),
        };
        let location = Location { chunk, row: self.chunk_mut(chunk).len() };
        self.table.set(row.object, location);
        self.chunk_mut(chunk).push(row);
        self.chunk_mut(chunk).note_colliders(location.row);
        self.note_room(chunk);
        location
    }

    /// Takes out an object and everything that it carries, parents first. Their handles stay live.
    pub fn take_subtree(&mut self, top: Location) -> Vec<Row> {
        let chunk = self.chunks[top.chunk].get_mut();
        chunk.note_colliders(top.row);
        let taken: Vec<usize> = chunk.subtree(top.row).collect();
        let mut rows: Vec<Row> = taken.iter().rev().map(|&row| chunk.remove(row)).collect();
        rows.reverse();
        for row in top.row..chunk.len() {
            self.table.set(chunk.objects[row], Location { chunk: top.chunk, row });
            if let Some(carrier) = &mut chunk.placements[row].carrier {
                carrier.parent_row -= taken.partition_point(|&gone| gone < carrier.parent_row);
            }
        }
        self.note_room(top.chunk);
        while self.chunks.last_mut().is_some_and(|chunk| chunk.get_mut().objects.is_empty()) {
            self.chunks.pop();
            self.open.remove(&self.chunks.len());
        }
        rows
    }

    /// Drops an object's row, and leaves what it carried where it now is. Its handle stays live.
    pub fn evict(&mut self, location: Location) {
        let chunk = self.chunk_mut(location.chunk);
        let object = chunk.objects[location.row];
        for row in location.row + 1..chunk.len() {
            if chunk.placements[row].parent() == Some(object) {
                chunk.placements[row].base = chunk.families().base(row).checked().unwrap_or(chunk.placements[row].base);
            }
        }
        for mut row in self.take_subtree(location).into_iter().skip(1) {
            row.placement.carrier.take_if(|carrier| carrier.parent == object);
            self.insert(row);
        }
    }

    fn note_room(&mut self, chunk: usize) {
        if self.chunk_mut(chunk).len() < CHUNK_ROWS {
            self.open.insert(chunk);
        } else {
            self.open.remove(&chunk);
        }
    }
}
