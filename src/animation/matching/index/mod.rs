//! Exact nearest-neighbour search over weighted features: an eight-way tree of boxes over clustered frames.
//!
//! Every child has two boxes. One lies along the features' own axes, and bounds the cost at any weights. The other
//! lies along their principal axes, which is far tighter, and serves while the weights are the cooked ones.

mod basis;
mod cluster;
mod layout;
mod search;

use self::basis::Basis;
pub(super) use self::layout::Entry;
pub(super) use self::search::Probe;
use crate::base::error::{Result, ensure};
use crate::base::persist::persist_struct;
use crate::base::simd::{LANES, Lanes};

/// Marks a lane that holds no frame.
const NO_FRAME: u32 = u32::MAX;
/// Nodes between the root and a leaf, at most.
const MAX_DEPTH: usize = 24;
/// Features are padded to a multiple of this, the number of sums that a kernel keeps.
pub(super) const STRIDE: usize = 4;

/// A leaf of some blocks, or another node.
#[derive(Clone, Copy, Debug, Default)]
struct Child {
    /// The first block, or the node.
    start: u32,
    /// 0 for a node.
    blocks: u32,
}

persist_struct!(Child { start, blocks });

/// The tags that any, and that all, of the frames below a child have.
#[derive(Clone, Copy, Debug, Default)]
struct TagSummary {
    any: u64,
    all: u64,
}

persist_struct!(TagSummary { any, all });

#[derive(Debug)]
pub(super) struct Index {
    width: u32,
    /// Eight frames to a block: a row for each feature, and then one of biases.
    blocks: Vec<Lanes>,
    /// Blocks past these hold the frames that a search never returns.
    searchable_blocks: u32,
    /// For each lane of each block.
    frames: Vec<u32>,
    tags: Vec<u64>,
    /// For each frame, its lane.
    slots: Vec<u32>,
    children: Vec<[Child; LANES]>,
    summaries: Vec<[TagSummary; LANES]>,
    /// For each node: a row of lows and one of highs for each axis, and then one of least biases.
    own_boxes: Vec<Lanes>,
    principal_boxes: Vec<Lanes>,
    basis: Basis,
}

persist_struct!(Index {
    width,
    blocks,
    searchable_blocks,
    frames,
    tags,
    slots,
    children,
    summaries,
    own_boxes,
    principal_boxes,
    basis
});

impl Index {
    /// The number of features, with padding.
    #[inline(always)]
    pub fn width(&self) -> usize {
        self.width as usize
    }

    #[inline(always)]
    fn block(&self, block: usize) -> &[Lanes] {
        &self.blocks[block * (self.width() + 1)..][..=self.width()]
    }

    pub fn features(&self, frame: usize) -> impl Iterator<Item = f32> {
        let slot = self.slots[frame] as usize;
        self.block(slot / LANES)[..self.width()].iter().map(move |row| row.0[slot % LANES])
    }

    pub fn bias(&self, frame: usize) -> f32 {
        let slot = self.slots[frame] as usize;
        self.block(slot / LANES)[self.width()].0[slot % LANES]
    }

    pub fn tags(&self, frame: usize) -> u64 {
        self.tags[self.slots[frame] as usize]
    }

    pub fn is_searchable(&self, frame: usize) -> bool {
        self.slots[frame] / (LANES as u32) < self.searchable_blocks
    }

    pub fn size_in_bytes(&self) -> usize {
        let rows = self.blocks.len() + self.own_boxes.len() + self.principal_boxes.len();
        let nodes = size_of_val(&self.children[..]) + size_of_val(&self.summaries[..]);
        rows * size_of::<Lanes>() + nodes + 12 * self.frames.len() + 4 * self.slots.len()
    }

    /// Refuses a loaded index that a search could get lost in.
    pub fn check(&self, frames: usize, features: usize) -> Result<()> {
        let (width, nodes, blocks) = (self.width(), self.children.len(), self.frames.len() / LANES);
        let sized = width == features.next_multiple_of(STRIDE)
            && self.basis.fits(width)
            && (self.frames.len(), self.tags.len(), self.slots.len()) == (blocks * LANES, blocks * LANES, frames)
            && self.blocks.len() == blocks * (width + 1)
            && self.searchable_blocks as usize <= blocks
            && nodes > 0
            && self.summaries.len() == nodes
            && self.own_boxes.len() == nodes * (2 * width + 1)
            && self.principal_boxes.len() == nodes * (2 * self.basis.width() + 1)
            && self.slots.iter().all(|&slot| (slot as usize) < self.frames.len())
            && self.frames.iter().all(|&frame| frame == NO_FRAME || (frame as usize) < frames);
        ensure!(sized, InvalidData, "the sizes in its search index disagree");
        let mut depths = vec![0; nodes];
        for (node, children) in self.children.iter().enumerate() {
            for child in children {
                let start = child.start as usize;
                let sound = match child.blocks {
                    0 => (node + 1..nodes).contains(&start) && depths[start] == 0 && depths[node] < MAX_DEPTH,
                    count => start as u64 + u64::from(count) <= u64::from(self.searchable_blocks),
                };
                ensure!(sound, InvalidData, "its search index is no tree");
                if child.blocks == 0 {
                    depths[start] = depths[node] + 1;
                }
            }
        }
        Ok(())
    }
}
