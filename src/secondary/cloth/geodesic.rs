//! Distances along a sheet.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;

use super::sheet::Sheet;

pub(super) struct Geodesics<'a> {
    sheet: &'a Sheet,
    /// For each particle, the other two corners of each of its triangles.
    fans: Vec<Vec<[u16; 2]>>,
}

impl<'a> Geodesics<'a> {
    pub fn new(sheet: &'a Sheet) -> Self {
        let mut fans = vec![Vec::new(); sheet.positions.len()];
        for &[a, b, c] in &sheet.triangles {
            [[a, b, c], [b, c, a], [c, a, b]].into_iter().for_each(|[own, a, b]| fans[usize::from(own)].push([a, b]));
        }
        Self { sheet, fans }
    }

    /// Each particle's distance from the nearest of `sources`, which is infinite if nothing leads there. From a single
    /// source, paths cross triangles in straight lines. From several they keep to the edges, and so are a little longer.
    pub fn distances(&self, sources: &[u16]) -> Vec<f32> {
        let (mut distances, mut settled) = (vec![f32::INFINITY; self.fans.len()], vec![false; self.fans.len()]);
        sources.iter().for_each(|&source| distances[usize::from(source)] = 0.0);
        // The bits of distances sort as the distances do.
        let mut waiting: BinaryHeap<_> = sources.iter().map(|&source| Reverse((0, source))).collect();
        while let Some(Reverse((_, from))) = waiting.pop() {
            if std::mem::replace(&mut settled[usize::from(from)], true) {
                continue;
            }
            for (to, other) in self.fans[usize::from(from)].iter().flat_map(|&[a, b]| [(a, b), (b, a)]) {
                let known = [from, other].map(|it| distances[usize::from(it)]);
                let straight =
                    (sources.len() == 1 && settled[usize::from(other)]).then(|| self.across([from, other], known, to));
                let distance =
                    straight.flatten().unwrap_or(f32::INFINITY).min(known[0] + self.sheet.length([from, to]));
                if distance < distances[usize::from(to)] {
                    distances[usize::from(to)] = distance;
                    waiting.push(Reverse((distance.to_bits(), to)));
                }
            }
        }
        distances
    }

    pub fn to_pins(&self, pinned: &[bool]) -> Vec<f32> {
        self.distances(&(0..pinned.len() as u16).filter(|&it| pinned[usize::from(it)]).collect::<Vec<_>>())
    }

    /// Lays a triangle flat, with the source at its known distances behind one side, and measures to the third corner.
    /// It gives nothing if that line misses the side.
    fn across(&self, side: [u16; 2], known: [f32; 2], corner: u16) -> Option<f32> {
        let width = f64::from(self.sheet.length(side));
        let place = |distances: [f32; 2]| {
            let [near, far] = distances.map(f64::from);
            let along = (near * near - far * far + width * width) / (2.0 * width);
            DVec2::new(along, (near * near - along * along).sqrt())
        };
        let (source, corner) = (place(known), place(side.map(|end| self.sheet.length([end, corner]))));
        let crossing = source.x + (corner.x - source.x) * source.y / (source.y + corner.y);
        (0.0..=width).contains(&crossing).then(|| DVec2::new(corner.x - source.x, corner.y + source.y).length() as f32)
    }
}
