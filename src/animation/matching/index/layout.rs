//! Builds the tree, and lays the frames out in its order.

use super::basis::Basis;
use super::cluster::{self, LEAF, Point};
use super::{Child, Index, NO_FRAME, STRIDE, TagSummary};
use crate::base::simd::{LANES, Lanes, SimdLevel, dispatch};

/// One frame, as the index is given it.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    /// Centred, and scaled so that every cooked weight is 1.
    pub features: &'a [f32],
    pub bias: f32,
    pub tags: u64,
    pub searchable: bool,
}

const NOTHING: Lanes = Lanes([f32::INFINITY; LANES]);

impl Index {
    /// At least one entry must be searchable.
    pub fn new(entries: &[Entry]) -> Self {
        let width = entries[0].features.len().next_multiple_of(STRIDE);
        let (searchable, hidden): (Vec<u32>, Vec<u32>) =
            (0..entries.len() as u32).partition(|&frame| entries[frame as usize].searchable);
        let rows: Vec<&[f32]> = searchable.iter().map(|&frame| entries[frame as usize].features).collect();
        let (basis, level) = (Basis::new(&rows, width), SimdLevel::Best.resolve());
        let point = |(&frame, row)| Point { frame, place: dispatch!(level, simd => basis.project(simd, row)) };
        let mut points: Vec<Point> = searchable.iter().zip(rows.iter().copied()).map(point).collect();
        let mut index = Self {
            width: width as u32,
            blocks: Vec::new(),
            searchable_blocks: points.len().div_ceil(LANES) as u32,
            frames: Vec::new(),
            tags: Vec::new(),
            slots: vec![0; entries.len()],
            children: Vec::new(),
            summaries: Vec::new(),
            own_boxes: Vec::new(),
            principal_boxes: Vec::new(),
            basis,
        };
        index.add_node(entries, &mut points, 0);
        let ordered: Vec<u32> = points.iter().map(|point| point.frame).collect();
        ordered.chunks(LANES).chain(hidden.chunks(LANES)).for_each(|frames| index.add_block(entries, frames));
        index
    }

    /// Adds a node over points that start at a slot, and then the nodes below it.
    fn add_node(&mut self, entries: &[Entry], points: &mut [Point], first_slot: usize) -> u32 {
        let (node, groups) = (self.children.len(), cluster::groups(points));
        let entry = |point: &Point| entries[point.frame as usize];
        let (mut biases, mut summaries) = (NOTHING, [TagSummary::default(); LANES]);
        for (lane, group) in groups.iter().enumerate() {
            summaries[lane].all = u64::MAX;
            for entry in points[group.clone()].iter().map(entry) {
                biases.0[lane] = if entry.bias < biases.0[lane] { entry.bias } else { biases.0[lane] };
                summaries[lane].any |= entry.tags;
                summaries[lane].all &= entry.tags;
            }
        }
        let members = || groups.iter().map(|group| &points[group.clone()]);
        let own = boxes(members(), self.width(), |point| entries[point.frame as usize].features);
        self.own_boxes.extend(own.into_iter().chain([biases]));
        self.principal_boxes.extend(boxes(members(), self.basis.width(), |it| &it.place).into_iter().chain([biases]));
        self.summaries.push(summaries);
        // An unused child is never entered, since its bias is infinite.
        self.children.push([Child { start: 0, blocks: 1 }; LANES]);
        for (lane, group) in groups.into_iter().enumerate() {
            let slot = first_slot + group.start;
            self.children[node][lane] = match group.len() {
                count @ ..=LEAF => Child { start: (slot / LANES) as u32, blocks: count.div_ceil(LANES) as u32 },
                _ => Child { start: self.add_node(entries, &mut points[group], slot), blocks: 0 },
            };
        }
        node as u32
    }

    fn add_block(&mut self, entries: &[Entry], frames: &[u32]) {
        let (first_row, width) = (self.blocks.len(), self.width());
        self.blocks.extend(std::iter::repeat_n(Lanes::ZERO, width).chain([NOTHING]));
        for (lane, &frame) in frames.iter().enumerate() {
            let (entry, rows) = (entries[frame as usize], &mut self.blocks[first_row..]);
            rows.iter_mut().zip(entry.features).for_each(|(row, &value)| row.0[lane] = value);
            rows[width].0[lane] = entry.bias;
            self.slots[frame as usize] = self.frames.len() as u32;
            self.frames.push(frame);
            self.tags.push(entry.tags);
        }
        self.frames.resize(self.frames.len().next_multiple_of(LANES), NO_FRAME);
        self.tags.resize(self.frames.len(), 0);
    }
}

/// The lows and highs of each group, axis by axis.
fn boxes<'a>(
    groups: impl Iterator<Item = &'a [Point]>,
    width: usize,
    place: impl Fn(&'a Point) -> &'a [f32],
) -> Vec<Lanes> {
    let mut rows = vec![[Lanes::ZERO; 2]; width];
    for (lane, group) in groups.enumerate() {
        for (index, point) in group.iter().enumerate() {
            for ([low, high], &value) in rows.iter_mut().zip(place(point)) {
                low.0[lane] = if index == 0 || value < low.0[lane] { value } else { low.0[lane] };
                high.0[lane] = if index == 0 || value > high.0[lane] { value } else { high.0[lane] };
            }
        }
    }
    rows.into_flattened()
}
