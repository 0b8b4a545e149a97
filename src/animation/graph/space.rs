//! The weights of a blend space's points. At most three are above 0, and they vary continuously.

use crate::base::sort::Sort;
use glam::Vec2;

/// Weights below this are dropped, since a branch costs the same at any weight.
const NEGLIGIBLE: f32 = 1e-4;

#[derive(Debug)]
pub(super) struct Space {
    points: Vec<Vec2>,
    /// Scales each axis to the points' extent, so that degrees and metres a second can share a space.
    scale: Vec2,
    edges: Vec<[usize; 2]>,
    triangles: Vec<[usize; 3]>,
    /// On a line: the points from left to right.
    order: Vec<usize>,
}

impl Space {
    /// The points must differ. They are joined shortest edge first, which copes with grids, rings and straight lines.
    pub fn new(points: &[Vec2]) -> Self {
        let extent = points.iter().fold(Vec2::MIN, |a, &b| a.max(b)) - points.iter().fold(Vec2::MAX, |a, &b| a.min(b));
        let scale = Vec2::select(extent.cmpgt(Vec2::splat(1e-9)), extent.recip(), Vec2::ZERO);
        let points: Vec<Vec2> = points.iter().map(|&point| point * scale).collect();
        let all = 0..points.len();
        let (mut edges, mut triangles, mut order) = (Vec::<[usize; 2]>::new(), Vec::new(), Vec::new());
        if scale.y == 0.0 {
            order.extend(all);
            order.order_by(|&a, &b| points[a].x.total_cmp(&points[b].x));
            return Self { points, scale, edges, triangles, order };
        }
        let side = |[a, b]: [usize; 2], c: usize| (points[b] - points[a]).perp_dot(points[c] - points[a]);
        let mut candidates: Vec<[usize; 2]> = all.clone().flat_map(|b| (0..b).map(move |a| [a, b])).collect();
        candidates.order_by(|p, q| points[p[0]].distance(points[p[1]]).total_cmp(&points[q[0]].distance(points[q[1]])));
        for edge @ [a, b] in candidates {
            let on_it =
                |c: usize| side(edge, c).abs() < 1e-6 && (points[a] - points[c]).dot(points[b] - points[c]) < 0.0;
            let crosses = |&other @ [c, d]: &[usize; 2]| {
                side(edge, c) * side(edge, d) < 0.0 && side(other, a) * side(other, b) < 0.0
            };
            if !all.clone().any(on_it) && !edges.iter().any(crosses) {
                edges.push(edge);
            }
        }
        for &[a, b] in &edges {
            for c in (b + 1..points.len()).filter(|&c| edges.contains(&[a, c]) && edges.contains(&[b, c])) {
                let area = side([a, b], c);
                let inside = |d: usize| [[a, b], [b, c], [c, a]].iter().all(|&edge| side(edge, d) * area > 0.0);
                if area.abs() > 1e-6 && !all.clone().any(inside) {
                    triangles.push([a, b, c]);
                }
            }
        }
        Self { points, scale, edges, triangles, order }
    }

    /// Points and their weights, which sum to 1. Outside the points, the nearest place among them is used.
    #[inline]
    pub fn weights(&self, at: Vec2) -> [(usize, f32); 3] {
        let at = at * self.scale;
        if self.order.is_empty() {
            return self.on_plane(at);
        }
        let above = self.order.iter().position(|&point| self.points[point].x > at.x).unwrap_or(self.order.len());
        let (a, b) = (self.order[above.saturating_sub(1)], self.order[above.min(self.order.len() - 1)]);
        between(a, b, if a == b { 0.0 } else { (at.x - self.points[a].x) / (self.points[b].x - self.points[a].x) })
    }

    fn on_plane(&self, at: Vec2) -> [(usize, f32); 3] {
        for &[a, b, c] in &self.triangles {
            let [p, q, r] = [a, b, c].map(|point| self.points[point] - at);
            let areas = [q.perp_dot(r), r.perp_dot(p), p.perp_dot(q)];
            let whole = areas[0] + areas[1] + areas[2];
            if areas.iter().all(|area| area / whole > NEGLIGIBLE) {
                return [(a, areas[0] / whole), (b, areas[1] / whole), (c, areas[2] / whole)];
            }
        }
        let mut nearest = (f32::INFINITY, between(0, 0, 0.0));
        for &[a, b] in &self.edges {
            let (along, offset) = (self.points[b] - self.points[a], at - self.points[a]);
            let share = (offset.dot(along) / along.length_squared().max(1e-30)).clamp(0.0, 1.0);
            let distance = offset.distance_squared(along * share);
            if distance < nearest.0 {
                nearest = (distance, between(a, b, share));
            }
        }
        nearest.1
    }
}

#[inline]
fn between(a: usize, b: usize, share: f32) -> [(usize, f32); 3] {
    let share = if (NEGLIGIBLE..1.0 - NEGLIGIBLE).contains(&share) { share } else { f32::from(share > 0.5) };
    [(a, 1.0 - share), (b, share), (a, 0.0)]
}
