//! The search kernels. A frame's cost has the same bits whichever of them computes it.

use std::ops::Range;

use super::{Child, Index, MAX_DEPTH, NO_FRAME, STRIDE, TagSummary};
use crate::base::simd::{LANES, Lanes, Simd, SimdBase, SimdMask, f32x8};

/// A query in the index's own terms.
pub(crate) struct Probe<'a> {
    /// Centred, scaled and padded.
    pub features: &'a [f32],
    /// A factor for each feature, unless all are 1.
    pub weights: Option<&'a [f32]>,
    pub required: u64,
    pub forbidden: u64,
    pub skipped: Range<u32>,
    /// The highest cost that counts as a match. It is finite.
    pub limit: f32,
}

impl Probe<'_> {
    #[inline(always)]
    pub fn accepts(&self, frame: u32, tags: u64) -> bool {
        self.may_accept(TagSummary { any: tags, all: tags }) && !self.skipped.contains(&frame)
    }

    #[inline(always)]
    fn may_accept(&self, tags: TagSummary) -> bool {
        (self.required & !tags.any) | (self.forbidden & tags.all) == 0
    }
}

/// The best so far. Of equal costs, the lower frame wins.
#[derive(Clone, Copy)]
pub(crate) struct Found {
    pub cost: f32,
    pub frame: u32,
}

impl Found {
    #[inline(always)]
    fn nothing(probe: &Probe) -> Self {
        Self { cost: probe.limit, frame: NO_FRAME }
    }

    #[inline(always)]
    fn offer(&mut self, cost: f32, frame: u32) {
        if cost < self.cost || (cost == self.cost && frame < self.frame) {
            *self = Self { cost, frame };
        }
    }

    #[inline(always)]
    fn finish(self) -> Option<Self> {
        (self.frame != NO_FRAME).then_some(self)
    }
}

impl Index {
    /// The best frame, by way of the tree.
    #[inline(always)]
    pub fn search<S: Simd>(&self, simd: S, probe: &Probe) -> Option<Found> {
        let projected = self.basis.project(simd, probe.features);
        // Along the features' own axes a bound is rounded just as the cost is, so it needs no allowance.
        let (boxes, query, (factor, term)) = match probe.weights {
            None => (&self.principal_boxes, &projected[..self.basis.width()], self.basis.allowance(probe.features)),
            Some(_) => (&self.own_boxes, probe.features, (1.0, 0.0)),
        };
        let (rows, filtered) = (2 * query.len() + 1, probe.required | probe.forbidden != 0);
        let mut best = Found::nothing(probe);
        let mut stack = [(0.0, Child::default()); (MAX_DEPTH + 1) * LANES];
        let (mut depth, mut next) = (0, Child::default());
        loop {
            let start = next.start as usize;
            if next.blocks == 0 {
                let (bias, sides) = (&boxes[start * rows + rows - 1], &boxes[start * rows..][..rows - 1]);
                let distances = distances(simd, sides.as_chunks::<2>().0, query, probe.weights);
                let bounds = (distances * factor - term) + bias.load(simd);
                let mut open = bounds.simd_le(best.cost).to_bitmask();
                let (bounds, first): ([f32; LANES], usize) = (bounds.into(), depth);
                let mut nearest = (f32::INFINITY, depth);
                while open != 0 {
                    let lane = open.trailing_zeros() as usize % LANES;
                    open &= open - 1;
                    if !filtered || probe.may_accept(self.summaries[start][lane]) {
                        stack[depth] = (bounds[lane], self.children[start][lane]);
                        nearest =
                            std::hint::select_unpredictable(bounds[lane] < nearest.0, (bounds[lane], depth), nearest);
                        depth += 1;
                    }
                }
                if depth > first {
                    stack.swap(nearest.1, depth - 1);
                }
            } else {
                for block in start..start + next.blocks as usize {
                    self.try_block(simd, block, probe, &mut best);
                }
            }
            loop {
                let Some(top) = depth.checked_sub(1) else { return best.finish() };
                depth = top;
                if stack[top].0 <= best.cost {
                    next = stack[top].1;
                    break;
                }
            }
        }
    }

    /// The best frame, by trying every one.
    #[inline(always)]
    pub fn scan<S: Simd>(&self, simd: S, probe: &Probe) -> Option<Found> {
        let mut best = Found::nothing(probe);
        for block in 0..self.searchable_blocks as usize {
            self.try_block(simd, block, probe, &mut best);
        }
        best.finish()
    }

    /// The best of some frames.
    #[inline(always)]
    pub fn search_among<S: Simd>(&self, simd: S, probe: &Probe, frames: &[u32]) -> Option<Found> {
        let mut best = Found::nothing(probe);
        let (mut block, mut costs) = (usize::MAX, [0.0; LANES]);
        for &frame in frames {
            let slot = self.slots[frame as usize] as usize;
            if slot / LANES < self.searchable_blocks as usize && probe.accepts(frame, self.tags[slot]) {
                if slot / LANES != block {
                    block = slot / LANES;
                    costs = self.costs(simd, block, probe).into();
                }
                best.offer(costs[slot % LANES], frame);
            }
        }
        best.finish()
    }

    /// One frame's cost, whether or not a search could return it.
    #[inline(always)]
    pub fn cost<S: Simd>(&self, simd: S, probe: &Probe, frame: usize) -> f32 {
        let slot = self.slots[frame] as usize;
        <[f32; LANES]>::from(self.costs(simd, slot / LANES, probe))[slot % LANES]
    }

    #[inline(always)]
    fn costs<S: Simd>(&self, simd: S, block: usize, probe: &Probe) -> f32x8<S> {
        let (features, bias) = self.block(block).split_at(self.width());
        distances(simd, features, probe.features, probe.weights) + bias[0].load(simd)
    }

    #[inline(always)]
    fn try_block<S: Simd>(&self, simd: S, block: usize, probe: &Probe, best: &mut Found) {
        let costs = self.costs(simd, block, probe);
        let mut open = costs.simd_le(best.cost).to_bitmask();
        let costs: [f32; LANES] = costs.into();
        while open != 0 {
            let lane = open.trailing_zeros() as usize % LANES;
            open &= open - 1;
            let frame = self.frames[block * LANES + lane];
            if probe.accepts(frame, self.tags[block * LANES + lane]) {
                best.offer(costs[lane], frame);
            }
        }
    }
}

/// Eight points or boxes along one axis.
trait Extent {
    /// The way from the nearest part of each to a value.
    fn gap<S: Simd>(&self, simd: S, value: f32x8<S>) -> f32x8<S>;
}

impl Extent for Lanes {
    #[inline(always)]
    fn gap<S: Simd>(&self, simd: S, value: f32x8<S>) -> f32x8<S> {
        value - self.load(simd)
    }
}

impl Extent for [Lanes; 2] {
    /// The sign of a zero may differ between processors here, and squaring drops it.
    #[inline(always)]
    fn gap<S: Simd>(&self, simd: S, value: f32x8<S>) -> f32x8<S> {
        value - value.max(self[0].load(simd)).min(self[1].load(simd))
    }
}

/// Weighted squared distances. A weight of 1 changes no bit.
#[inline(always)]
fn distances<S: Simd, E: Extent>(simd: S, axes: &[E], query: &[f32], weights: Option<&[f32]>) -> f32x8<S> {
    let mut sums = [f32x8::splat(simd, 0.0); STRIDE];
    let steps = axes.as_chunks::<STRIDE>().0.iter().zip(query.as_chunks::<STRIDE>().0);
    match weights {
        None => {
            for (axes, query) in steps {
                for at in 0..STRIDE {
                    let gap = axes[at].gap(simd, f32x8::splat(simd, query[at]));
                    sums[at] += gap * gap;
                }
            }
        }
        Some(weights) => {
            for ((axes, query), weights) in steps.zip(weights.as_chunks::<STRIDE>().0) {
                for at in 0..STRIDE {
                    let gap = axes[at].gap(simd, f32x8::splat(simd, query[at]));
                    sums[at] += gap * gap * weights[at];
                }
            }
        }
    }
    (sums[0] + sums[1]) + (sums[2] + sums[3])
}
