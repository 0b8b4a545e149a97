//! A mesh welded into particles, without its degenerate and repeated triangles.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

use crate::base::error::{Result, ensure};
use crate::base::simd::LANES;
use crate::secondary::solver::MAX_PARTICLES;

pub(super) struct Sheet {
    /// Each particle at rest. The eight of a block are near each other.
    pub positions: Vec<Vec3>,
    /// For each particle, the first vertex that was welded into it.
    pub vertices: Vec<u32>,
    /// For each vertex, its particle, unless no sound triangle uses it.
    pub particles: Vec<Option<u16>>,
    /// Neighbours are wound alike.
    pub triangles: Vec<[u16; 3]>,
    /// For each edge, lower particle first, the triangles that have it.
    pub edges: BTreeMap<[u16; 2], Vec<usize>>,
}

pub(super) fn ordered(a: u16, b: u16) -> [u16; 2] {
    [a.min(b), a.max(b)]
}

fn sides([a, b, c]: [u16; 3]) -> [[u16; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

impl Sheet {
    pub fn weld(positions: &[Vec3], indices: &[u32], tolerance: f32) -> Result<Self> {
        let firsts = first_within(positions, tolerance);
        let mut seen = BTreeSet::new();
        let is_new = |corners: &[u32; 3]| {
            let mut sorted = *corners;
            sorted.sort_unstable();
            sorted[0] != sorted[1] && sorted[1] != sorted[2] && seen.insert(sorted)
        };
        let welded = indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|it| firsts[it as usize]));
        let triangles: Vec<[u32; 3]> = welded.filter(is_new).collect();
        ensure!(!triangles.is_empty(), InvalidData, "it has no triangle whose corners are over {tolerance} m apart");
        let mut vertices: Vec<u32> = BTreeSet::from_iter(triangles.as_flattened()).into_iter().copied().collect();
        let count = vertices.len();
        ensure!(count <= MAX_PARTICLES, LimitExceeded, "it has {count} particles, over the limit of {MAX_PARTICLES}");
        cluster(&mut vertices, positions);
        let mut own = vec![None; positions.len()];
        vertices.iter().zip(0..=u16::MAX).for_each(|(&vertex, particle)| own[vertex as usize] = Some(particle));
        let mut sheet = Self {
            positions: vertices.iter().map(|&vertex| positions[vertex as usize]).collect(),
            vertices,
            particles: firsts.iter().map(|&first| own[first as usize]).collect(),
            triangles: triangles.iter().map(|it| it.map(|vertex| own[vertex as usize].unwrap_or(0))).collect(),
            edges: BTreeMap::new(),
        };
        for (index, &corners) in sheet.triangles.iter().enumerate() {
            sides(corners).into_iter().for_each(|[a, b]| sheet.edges.entry(ordered(a, b)).or_default().push(index));
        }
        sheet.wind_alike();
        Ok(sheet)
    }

    /// Turns triangles to face as the first of their piece does, since a two-sided mesh may have left either side.
    fn wind_alike(&mut self) {
        let mut reached = vec![false; self.triangles.len()];
        for first in 0..reached.len() {
            let mut waiting = Vec::from_iter((!std::mem::replace(&mut reached[first], true)).then_some(first));
            while let Some(triangle) = waiting.pop() {
                for [a, b] in sides(self.triangles[triangle]) {
                    let &[one, other] = &self.edges[&ordered(a, b)][..] else { continue };
                    let next = one + other - triangle;
                    if !std::mem::replace(&mut reached[next], true) {
                        if sides(self.triangles[next]).contains(&[a, b]) {
                            self.triangles[next].swap(1, 2);
                        }
                        waiting.push(next);
                    }
                }
            }
        }
    }

    pub fn position(&self, particle: u16) -> Vec3 {
        self.positions[usize::from(particle)]
    }

    pub fn length(&self, [a, b]: [u16; 2]) -> f32 {
        self.position(a).distance(self.position(b))
    }

    /// For each particle, those that these edges join it to.
    pub fn neighbours(&self, edges: impl IntoIterator<Item = [u16; 2]>) -> Vec<Vec<u16>> {
        let mut neighbours = vec![Vec::new(); self.positions.len()];
        for [a, b] in edges {
            neighbours[usize::from(a)].push(b);
            neighbours[usize::from(b)].push(a);
        }
        neighbours
    }
}

/// For each vertex, the first one that is within `tolerance` of it and is itself a first.
fn first_within(positions: &[Vec3], tolerance: f32) -> Vec<u32> {
    let cell =
        |position: Vec3| position.to_array().map(|it| (f64::from(it) / f64::from(8.0 * tolerance)).floor() as i64);
    let mut cells: BTreeMap<[i64; 3], Vec<u32>> = BTreeMap::new();
    let first = |(&position, vertex): (&Vec3, u32)| {
        let (low, high) = (cell(position - tolerance), cell(position + tolerance));
        let corners =
            (0..8).map(|corner| [0, 1, 2].map(|axis| if corner >> axis & 1 == 0 { low[axis] } else { high[axis] }));
        let near = BTreeSet::from_iter(corners).into_iter().filter_map(|cell| cells.get(&cell)).flatten().copied();
        let found = near.filter(|&other| positions[other as usize].distance(position) <= tolerance).min();
        found.unwrap_or_else(|| {
            cells.entry(cell(position)).or_default().push(vertex);
            vertex
        })
    };
    positions.iter().zip(0..).map(first).collect()
}

/// Sorts vertices by halving them along their longest extent, down to single blocks.
fn cluster(vertices: &mut [u32], positions: &[Vec3]) {
    let points = vertices.iter().map(|&vertex| positions[vertex as usize]);
    let extent = points.clone().fold(Vec3::MIN, Vec3::max) - points.fold(Vec3::MAX, Vec3::min);
    let axis = extent.max_position();
    vertices.sort_by(|&a, &b| positions[a as usize][axis].total_cmp(&positions[b as usize][axis]));
    if vertices.len() > LANES {
        let (low, high) = vertices.split_at_mut((vertices.len() / 2).next_multiple_of(LANES));
        cluster(low, positions);
        cluster(high, positions);
    }
}
