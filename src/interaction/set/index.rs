//! For each type, bit sets that say which interactions could start with a partner at some distance, angle and facing.

use std::f32::consts::{PI, TAU};

use super::Interaction;
use crate::base::name::NameId;
use crate::interaction::measures::{ANGLE, DISTANCE, FACING, Measures, SPEED, difference, is_angle};

const BINS: usize = 32;
/// The partner's measures that are indexed. The master's speed follows them.
const AXES: [usize; 5] = [DISTANCE, ANGLE, FACING, SPEED, SPEED];
const MASTER_AXIS: usize = 4;
/// Metres a second that the bins of speeds cover. The last bin takes all that is faster.
const TOP_SPEED: f32 = 12.0;

/// The interactions of one type.
#[derive(Debug)]
pub(crate) struct Group {
    pub kind: NameId,
    /// Indices into the set's interactions.
    pub interactions: Vec<u32>,
    /// The farthest from its master that any role can start.
    pub reach: f32,
    /// The most seconds ahead that any can be chosen.
    pub approach: f32,
    /// For each axis, a row for each bin and one for a measure that does not apply. A row has a bit an interaction.
    rows: Vec<u64>,
    words: usize,
}

impl Group {
    pub(super) fn all(interactions: &[Interaction], widening: f32) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        for (index, interaction) in interactions.iter().enumerate() {
            let kind = interaction.kind;
            let at = groups.iter().position(|group| group.kind == kind).unwrap_or_else(|| {
                groups.push(Self {
                    kind,
                    interactions: Vec::new(),
                    reach: 0.0,
                    approach: 0.0,
                    rows: Vec::new(),
                    words: 0,
                });
                groups.len() - 1
            });
            let group = &mut groups[at];
            group.interactions.push(index as u32);
            group.approach = group.approach.max(interaction.approach);
            for entry in 0..interaction.entries.len() {
                let distances = interaction.others.iter().map(|&role| &interaction.bands(entry)[role][DISTANCE]);
                group.reach =
                    distances.fold(group.reach, |reach, band| reach.max(band.centre + band.reach(widening) + 0.01));
            }
        }
        groups.iter_mut().for_each(|group| group.fill(interactions, widening));
        groups
    }

    /// Where an axis starts, and the width of its bins.
    #[inline]
    fn scale(&self, axis: usize) -> (f32, f32) {
        match AXES[axis] {
            DISTANCE => (0.0, self.reach / BINS as f32),
            SPEED => (0.0, TOP_SPEED / BINS as f32),
            _ => (-PI, TAU / BINS as f32),
        }
    }

    fn fill(&mut self, interactions: &[Interaction], widening: f32) {
        self.words = self.interactions.len().div_ceil(64);
        self.rows = vec![0; AXES.len() * (BINS + 1) * self.words];
        for (bit, interaction) in self.interactions.iter().map(|&index| &interactions[index as usize]).enumerate() {
            for (axis, &measure) in AXES.iter().enumerate() {
                let role = if axis == MASTER_AXIS { interaction.master } else { interaction.others[0] };
                let (start, width) = self.scale(axis);
                for bin in 0..=BINS {
                    let overlaps = |entry: usize| {
                        let band = &interaction.bands(entry)[role][measure];
                        let apart = difference(measure, start + (bin as f32 + 0.5) * width, band.centre);
                        let open = bin == BINS - 1 && !is_angle(measure) && apart < 0.0;
                        // A little over half a bin, for rounding.
                        open || apart.abs() <= band.reach(widening) + 0.51 * width
                    };
                    if bin == BINS || (0..interaction.entries.len()).any(overlaps) {
                        self.rows[(axis * (BINS + 1) + bin) * self.words + bit / 64] |= 1 << (bit % 64);
                    }
                }
            }
        }
    }

    /// Visits every interaction that these two could start, and a few that they cannot.
    #[inline]
    pub fn visit(&self, master: &Measures, partner: &Measures, mut visit: impl FnMut(usize)) {
        let rows: [&[u64]; AXES.len()] = std::array::from_fn(|axis| {
            let (value, (start, width)) =
                (if axis == MASTER_AXIS { master } else { partner }[AXES[axis]], self.scale(axis));
            let bin = if value.is_nan() { BINS } else { (((value - start) / width) as usize).min(BINS - 1) };
            &self.rows[(axis * (BINS + 1) + bin) * self.words..][..self.words]
        });
        for word in 0..self.words {
            let mut bits = rows.iter().fold(u64::MAX, |bits, row| bits & row[word]);
            while bits != 0 {
                visit(self.interactions[64 * word + bits.trailing_zeros() as usize] as usize);
                bits &= bits - 1;
            }
        }
    }
}
