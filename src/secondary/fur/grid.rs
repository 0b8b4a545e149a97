//! Finds the points near a place, while a fur is built.

use glam::{IVec3, Vec3};

/// A search ends after this many, so that a pile of points at one place cannot take for ever.
const MOST_VISITS: usize = 512;
const NONE: u32 = u32::MAX;

pub(super) struct Grid {
    cell: f32,
    /// For each bucket, its newest point.
    heads: Vec<u32>,
    /// Each point's cell, and the point before it in its bucket.
    points: Vec<(IVec3, u32)>,
}

impl Grid {
    pub fn new(cell: f32, capacity: usize) -> Self {
        Self { cell, heads: vec![NONE; (4 * capacity).next_power_of_two()], points: Vec::with_capacity(capacity) }
    }

    fn cell_of(&self, point: Vec3) -> IVec3 {
        (point / self.cell).floor().clamp(Vec3::splat(-1e9), Vec3::splat(1e9)).as_ivec3()
    }

    fn bucket(&self, cell: IVec3) -> usize {
        let mixed = cell.wrapping_mul(IVec3::new(73_856_093, 19_349_663, 83_492_791));
        (mixed.x ^ mixed.y ^ mixed.z) as usize & (self.heads.len() - 1)
    }

    /// Points are numbered in the order that they are added.
    pub fn add(&mut self, point: Vec3) {
        let cell = self.cell_of(point);
        let bucket = self.bucket(cell);
        self.points.push((cell, self.heads[bucket]));
        self.heads[bucket] = self.points.len() as u32 - 1;
    }

    /// Visits the points within `radius`, taken as two cells at most, and some beyond.
    pub fn near(&self, centre: Vec3, radius: f32, mut visit: impl FnMut(usize)) {
        let radius = radius.min(2.0 * self.cell);
        let (low, mut visits) = (self.cell_of(centre - radius), 0);
        let high = self.cell_of(centre + radius).min(low + 4);
        for (y, z) in (low.z..=high.z).flat_map(|z| (low.y..=high.y).map(move |y| (y, z))) {
            for cell in (low.x..=high.x).map(|x| IVec3::new(x, y, z)) {
                let mut point = self.heads[self.bucket(cell)];
                while point != NONE && visits < MOST_VISITS {
                    let (own, next) = self.points[point as usize];
                    if own == cell {
                        visit(point as usize);
                    }
                    (point, visits) = (next, visits + 1);
                }
            }
        }
    }
}
