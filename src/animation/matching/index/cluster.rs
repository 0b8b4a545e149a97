//! Splits frames into compact groups that fill whole blocks.

use std::ops::Range;

use super::basis::MAX_AXES;
use crate::base::simd::LANES;

/// A group of at most this many frames is a leaf.
pub(super) const LEAF: usize = 2 * LANES;
const REFINEMENTS: usize = 3;

type Place = [f32; MAX_AXES];

/// A frame along the principal axes.
#[derive(Clone, Copy)]
pub(super) struct Point {
    pub frame: u32,
    pub place: Place,
}

/// Orders the points into at most eight groups. Only the last can end within a block.
pub(super) fn groups(points: &mut [Point]) -> Vec<Range<usize>> {
    let mut groups = vec![(0..points.len(), 0.0)];
    while groups.len() < LANES {
        // A group that outweighs the rest goes first, which bounds the tree's depth.
        let urgency = |(range, scatter): &(Range<usize>, f32)| match range.len() {
            count if 2 * count > points.len() => f32::INFINITY,
            count if count > LEAF && points.len() <= LEAF * LANES => f32::MAX,
            _ => *scatter,
        };
        let splittable = (0..groups.len()).filter(|&at| groups[at].0.len() > LANES);
        let Some(at) = splittable.max_by(|&a, &b| urgency(&groups[a]).total_cmp(&urgency(&groups[b]))) else { break };
        let range = groups[at].0.clone();
        let cut = range.start + halve(&mut points[range.clone()]);
        let parts = [range.start..cut, cut..range.end].map(|part| (part.clone(), scatter(&points[part])));
        groups.splice(at..=at, parts);
    }
    groups.into_iter().map(|(range, _)| range).collect()
}

/// Sorts the points along the line between two clusters, and returns the best place to cut them.
fn halve(points: &mut [Point]) -> usize {
    let centre = mean(points);
    let spread = |axis: usize| points.iter().map(|it| (it.place[axis] - centre[axis]).abs()).sum::<f32>();
    let spreads: Place = std::array::from_fn(spread);
    let widest = (0..MAX_AXES).max_by(|&a, &b| spreads[a].total_cmp(&spreads[b]));
    let mut direction: Place = std::array::from_fn(|axis| f32::from(Some(axis) == widest));
    let mut cut = LANES;
    for _ in 0..REFINEMENTS {
        let along = |point: &Point| dot(&point.place, &direction);
        let mut order: Vec<(f32, &Point)> = points.iter().map(|point| (along(point), point)).collect();
        order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.frame.cmp(&b.1.frame)));
        let sorted: Vec<Point> = order.into_iter().map(|(_, point)| *point).collect();
        points.copy_from_slice(&sorted);
        cut = best_cut(points, &centre);
        direction = difference(&mean(&points[cut..]), &mean(&points[..cut]));
    }
    cut
}

/// The whole number of blocks, within the middle half, that leaves the least scatter.
fn best_cut(points: &[Point], centre: &Place) -> usize {
    let (count, mut sum, mut best) = (points.len(), [0.0; MAX_AXES], (-1.0, LANES));
    for (cut, point) in (1..count).zip(points) {
        sum.iter_mut().zip(difference(&point.place, centre)).for_each(|(sum, value)| *sum += value);
        if cut.is_multiple_of(LANES) && (count / 4..=count - count / 4).contains(&cut) {
            let gain = dot(&sum, &sum) / (cut as f32 * (count - cut) as f32);
            best = if gain > best.0 { (gain, cut) } else { best };
        }
    }
    best.1
}

fn scatter(points: &[Point]) -> f32 {
    let centre = mean(points);
    points.iter().map(|point| difference(&point.place, &centre)).map(|away| dot(&away, &away)).sum()
}

fn mean(points: &[Point]) -> Place {
    let mut sum = [0.0; MAX_AXES];
    for point in points {
        sum.iter_mut().zip(&point.place).for_each(|(sum, value)| *sum += value);
    }
    sum.map(|sum| sum / points.len() as f32)
}

fn difference(a: &Place, b: &Place) -> Place {
    std::array::from_fn(|axis| a[axis] - b[axis])
}

fn dot(a: &Place, b: &Place) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
