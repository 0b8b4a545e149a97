//! A* over a navmesh's polygons.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::{MAX_CORNERS, Navmesh, Polygon, Spot, WALL, funnel, nearest_on};

#[derive(Clone, Copy, Debug, Default)]
struct Visit {
    /// The search that the rest belongs to.
    search: u64,
    closed: bool,
    from: u32,
    /// Where the way enters the polygon, and its length up to there.
    entry: Vec3,
    length: f32,
}

/// Working memory. It allocates only when it meets a larger navmesh than before.
#[derive(Debug, Default)]
pub(crate) struct Search {
    searches: u64,
    visits: Vec<Visit>,
    /// The bits of a positive float sort as it does, and the polygon breaks ties.
    open: BinaryHeap<Reverse<(u32, u32)>>,
    /// The left and right end of each edge that the way crosses.
    gates: Vec<[Vec3; 2]>,
}

impl Search {
    /// Replaces `corners` with a taut way between two spots, and says whether there is one. Of more than `most`
    /// corners, the later ones are left out, but not the end.
    pub fn run(&mut self, navmesh: &Navmesh, start: Spot, end: Spot, most: usize, corners: &mut Vec<Vec3>) -> bool {
        let polygons = &navmesh.polygons[..];
        corners.clear();
        self.open.clear();
        self.gates.clear();
        if self.visits.len() < polygons.len() {
            self.visits.resize(polygons.len(), Visit::default());
            self.open.reserve(polygons.len() * MAX_CORNERS);
            self.gates.reserve(polygons.len() + 1);
        }
        if !self.explore(polygons, start, end) {
            return false;
        }
        self.gates.push([end.position; 2]);
        let mut polygon = end.polygon;
        while polygon != start.polygon {
            let from = self.visits[polygon as usize].from;
            self.gates.extend(gate(&polygons[from as usize], polygon));
            polygon = from;
        }
        self.gates.reverse();
        funnel::pull(start.position, &self.gates, most, corners);
        corners.push(end.position);
        true
    }

    fn explore(&mut self, polygons: &[Polygon], start: Spot, end: Spot) -> bool {
        self.searches += 1;
        let first = Visit { search: self.searches, entry: start.position, ..Visit::default() };
        self.visits[start.polygon as usize] = first;
        self.open.push(Reverse((0, start.polygon)));
        while let Some(Reverse((_, polygon))) = self.open.pop() {
            if polygon == end.polygon {
                return true;
            }
            let here = self.visits[polygon as usize];
            if std::mem::replace(&mut self.visits[polygon as usize].closed, true) {
                continue;
            }
            for (next, edge) in polygons[polygon as usize].edges().filter(|edge| edge.0 != WALL) {
                let entry = crossing(edge, here.entry.xz(), end.position.xz());
                let (length, known) = (here.length + here.entry.distance(entry), &mut self.visits[next as usize]);
                let estimate = length + entry.distance(end.position);
                let beaten = || known.closed || known.length + known.entry.distance(end.position) <= estimate;
                if known.search != self.searches || !beaten() {
                    *known = Visit { from: polygon, entry, length, ..first };
                    self.open.push(Reverse((estimate.to_bits(), next)));
                }
            }
        }
        false
    }
}

/// The point of an edge at which a way between two points crosses it best. Midpoints would mislead in large polygons.
fn crossing(edge: [Vec3; 2], from: Vec2, to: Vec2) -> Vec3 {
    let line = (edge[1] - edge[0]).xz();
    let [before, after] = [from, to].map(|point| line.perp_dot(point - edge[0].xz()).abs());
    nearest_on(edge, from.lerp(to, before / (before + after).max(1e-12)))
}

/// The left and right end of the edge that leads from a polygon to its neighbour.
fn gate(polygon: &Polygon, neighbour: u32) -> Option<[Vec3; 2]> {
    let (_, [from, to]) = polygon.edges().find(|edge| edge.0 == neighbour)?;
    let inside: f32 = polygon.edges().map(|(_, [corner, _])| (to - from).xz().perp_dot((corner - from).xz())).sum();
    Some(if inside > 0.0 { [to, from] } else { [from, to] })
}
