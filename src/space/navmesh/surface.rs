//! A navmesh's triangles, in a grid that finds them by place.

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::{Triangle, nearest_on};
use crate::base::error::{Result, ensure};

/// The grid has about so many cells for each triangle.
const CELLS_PER_TRIANGLE: f32 = 2.0;
/// Cells that a triangle may be listed in, on average.
const MAX_LISTINGS: usize = 256;
/// The share of a triangle by which a point may miss it, so that no crack opens between two.
const SEAM: f32 = 1e-3;

/// A point on a navmesh.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spot {
    pub position: Vec3,
    pub(super) polygon: u32,
}

pub(super) struct Surface {
    triangles: Vec<Triangle>,
    low: Vec2,
    cells_per_metre: f32,
    last_cell: UVec2,
    /// Where each cell's triangles start in `listed`.
    starts: Vec<u32>,
    listed: Vec<u32>,
}

fn bounds(points: impl Iterator<Item = Vec3>) -> [Vec2; 2] {
    points.fold([Vec2::MAX, Vec2::MIN], |[low, high], point| [low.min(point.xz()), high.max(point.xz())])
}

impl Triangle {
    #[inline]
    fn height(&self, at: Vec2) -> Option<f32> {
        let [a, b, c] = self.corners;
        let (first, second, offset) = ((b - a).xz(), (c - a).xz(), at - a.xz());
        let scale = first.perp_dot(second).recip();
        let (u, v) = (offset.perp_dot(second) * scale, first.perp_dot(offset) * scale);
        (u >= -SEAM && v >= -SEAM && u + v <= 1.0 + SEAM).then_some(a.y + u * (b.y - a.y) + v * (c.y - a.y))
    }

    fn nearest(&self, at: Vec2) -> Vec3 {
        let [a, b, c] = self.corners;
        let nearer = |one: Vec3, other: Vec3| {
            if other.xz().distance_squared(at) < one.xz().distance_squared(at) { other } else { one }
        };
        let on_edge = || [[a, b], [b, c], [c, a]].into_iter().map(|edge| nearest_on(edge, at)).fold(a, nearer);
        self.height(at).map_or_else(on_edge, |height| Vec3::new(at.x, height, at.y))
    }
}

impl Surface {
    pub fn new(triangles: Vec<Triangle>) -> Result<Self> {
        let [low, high] = bounds(triangles.iter().flat_map(|it| it.corners));
        let (size, cells) = ((high - low).max(Vec2::splat(1e-3)), triangles.len() as f32 * CELLS_PER_TRIANGLE);
        let cells_per_metre = (cells / (size.x * size.y)).sqrt().min(cells / size.max_element());
        let last_cell = (size * cells_per_metre).as_uvec2();
        let mut surface = Self { triangles, low, cells_per_metre, last_cell, starts: Vec::new(), listed: Vec::new() };
        let mut listings = Vec::new();
        for (triangle, index) in surface.triangles.iter().zip(0..) {
            listings.extend(surface.cells(bounds(triangle.corners.into_iter())).map(|cell| (cell, index)));
            ensure!(listings.len() <= MAX_LISTINGS * surface.triangles.len(), InvalidData, "its triangles overlap");
        }
        listings.sort_unstable();
        let start = |cell: usize| listings.partition_point(|listing| listing.0 < cell) as u32;
        surface.starts = (0..=surface.index(last_cell) + 1).map(start).collect();
        surface.listed = listings.iter().map(|listing| listing.1).collect();
        Ok(surface)
    }

    pub fn triangles(&self) -> &[Triangle] {
        &self.triangles
    }

    #[inline]
    fn cell(&self, at: Vec2) -> UVec2 {
        ((at - self.low) * self.cells_per_metre).as_uvec2().min(self.last_cell)
    }

    #[inline]
    fn index(&self, cell: UVec2) -> usize {
        cell.y as usize * (self.last_cell.x as usize + 1) + cell.x as usize
    }

    fn cells(&self, bounds: [Vec2; 2]) -> impl Iterator<Item = usize> {
        let [low, high] = bounds.map(|corner| self.cell(corner));
        (low.y..=high.y).flat_map(move |y| (low.x..=high.x).map(move |x| self.index(UVec2::new(x, y))))
    }

    #[inline]
    fn in_cell(&self, cell: usize) -> impl Iterator<Item = &Triangle> {
        let listed = &self.listed[self.starts[cell] as usize..self.starts[cell + 1] as usize];
        listed.iter().map(|&index| &self.triangles[index as usize])
    }

    /// The height of the triangle over or under a point that is nearest to `height`, and within `rise` of it.
    #[inline]
    pub fn under(&self, at: Vec2, height: f32, rise: f32) -> Option<f32> {
        let (mut best, mut least) = (None, rise);
        for found in self.in_cell(self.index(self.cell(at))).filter_map(|triangle| triangle.height(at)) {
            let gap = (found - height).abs();
            if gap <= least {
                (best, least) = (Some(found), gap);
            }
        }
        best
    }

    pub fn nearest(&self, point: Vec3, reach: f32, rise: f32, allowed: impl Fn(u32) -> bool) -> Option<Spot> {
        let (at, mut best, mut least) = (point.xz(), None, f32::MAX);
        let near = self.cells([at - reach, at + reach]).flat_map(|cell| self.in_cell(cell));
        for triangle in near.filter(|triangle| allowed(triangle.polygon)) {
            let position = triangle.nearest(at);
            let (along, up) = (position.xz().distance(at), (position.y - point.y).abs());
            // Height counts for little, or a point over a slope would slide along it.
            if along <= reach && up <= rise && along + 0.25 * up < least {
                (best, least) = (Some(Spot { position, polygon: triangle.polygon }), along + 0.25 * up);
            }
        }
        best
    }
}
