//! Finds neighbours through a uniform grid that wraps around, so that stragglers cost it nothing.

use glam::{IVec3, UVec3, Vec3};

/// One search looks at no more points than this, so that agents which were all put in one spot cannot stall a frame.
pub(super) const MOST_EXAMINED: usize = 2048;

/// A point's squared distance, and its place in the grid.
pub(super) type Found = (f32, u32);

#[derive(Debug, Default)]
pub(super) struct Grid {
    cells_per_metre: f32,
    /// How many cells it has along each axis, as powers of two.
    bits: UVec3,
    /// Where each cell's points begin, and the last one's end. Cells along x follow one another.
    starts: Vec<u32>,
    /// Sorted by cell.
    pub points: Vec<Vec3>,
    /// For each of those, its index as it was given.
    pub sources: Vec<u32>,
    /// For each point as it was given, its place here.
    pub places: Vec<u32>,
    pub bounds: [Vec3; 2],
}

impl Grid {
    /// A `flat` grid has one layer.
    pub fn build(&mut self, points: impl ExactSizeIterator<Item = Vec3> + Clone, cell_size: f32, flat: bool) {
        let count = points.len();
        self.bounds = points.clone().fold([Vec3::MAX, Vec3::MIN], |[low, high], it| [low.min(it), high.max(it)]);
        self.cells_per_metre = cell_size.recip();
        let wanted = ((self.bounds[1] - self.bounds[0]) * self.cells_per_metre + 2.0).as_uvec3();
        self.bits = wanted.map(|cells| cells.clamp(1, 1 << 20).next_power_of_two().ilog2());
        self.bits.y *= u32::from(!flat);
        let most = (4 * count).next_power_of_two();
        while self.bits.element_sum() > most.ilog2() {
            let longest = self.bits.max_position();
            self.bits[longest] -= 1;
        }
        self.starts.clear();
        self.starts.reserve(most + 2);
        self.starts.resize((1 << self.bits.element_sum()) + 2, 0);
        self.places.clear();
        for point in points.clone() {
            let cell = self.index(self.cell(point));
            self.places.push(cell as u32);
            self.starts[cell + 2] += 1;
        }
        (2..self.starts.len()).for_each(|cell| self.starts[cell] += self.starts[cell - 1]);
        self.points.resize(count, Vec3::ZERO);
        self.sources.resize(count, 0);
        for ((source, point), place) in points.enumerate().zip(&mut self.places) {
            let next = &mut self.starts[*place as usize + 1];
            *place = std::mem::replace(next, *next + 1);
            (self.points[*place as usize], self.sources[*place as usize]) = (point, source as u32);
        }
    }

    #[inline]
    fn cell(&self, point: Vec3) -> IVec3 {
        // Rounds down without a call, which the baseline instruction set would need.
        let scaled = (point * self.cells_per_metre).clamp(Vec3::splat(-1e9), Vec3::splat(1e9));
        let whole = scaled.as_ivec3();
        whole - IVec3::from(scaled.cmplt(whole.as_vec3()))
    }

    #[inline]
    fn last_cell(&self) -> IVec3 {
        (IVec3::ONE << self.bits) - 1
    }

    #[inline]
    fn index(&self, cell: IVec3) -> usize {
        let cell = (cell & self.last_cell()).as_uvec3();
        (((cell.z << self.bits.y | cell.y) << self.bits.x) | cell.x) as usize
    }

    /// The points that are less than `radius` from a place.
    #[inline]
    pub fn within<'a>(&self, centre: Vec3, radius: f32, found: &'a mut [Found; MOST_EXAMINED]) -> &'a mut [Found] {
        let (low, last) = (self.cell(centre - radius), self.last_cell());
        let more = (self.cell(centre + radius) - low).min(last);
        let (first_x, mut count, mut left) = (low.x & last.x, 0, MOST_EXAMINED);
        // A row that runs off the grid's end goes on at its start.
        let spans = [[first_x, (first_x + more.x).min(last.x) + 1], [0, (first_x + more.x - last.x).max(0)]];
        for z in low.z..=low.z + more.z {
            for y in low.y..=low.y + more.y {
                if left == 0 {
                    return &mut found[..count];
                }
                let row = &self.starts[self.index(IVec3::new(0, y, z))..];
                for [from, to] in spans {
                    let from = row[from as usize] as usize;
                    let to = (row[to as usize] as usize).min(from + left);
                    left -= to - from;
                    for (place, point) in (from as u32..).zip(&self.points[from..to]) {
                        let squared = point.distance_squared(centre);
                        found[count % MOST_EXAMINED] = (squared, place);
                        count += usize::from(squared < radius * radius);
                    }
                }
            }
        }
        &mut found[..count]
    }

    /// The `most` nearest of those, in no order. Of equally near ones, the first in the grid are taken.
    #[inline]
    pub fn nearest<'a>(
        &self,
        centre: Vec3,
        radius: f32,
        most: usize,
        found: &'a mut [Found; MOST_EXAMINED],
    ) -> &'a mut [Found] {
        let mut reach = self.cells_per_metre.recip().min(radius);
        let mut count = self.within(centre, reach, found).len();
        while count < most && reach < radius {
            reach = (1.6 * reach).min(radius);
            count = self.within(centre, reach, found).len();
        }
        // The library's selection leaves an order that may change between releases of Rust, and sums would show it.
        let key = |&(squared, place): &Found| u64::from(squared.to_bits()) << 32 | u64::from(place);
        if count > most {
            let mut keys = [u64::MAX; super::rules::MAX_NEAREST + 1];
            for mut key in found[..count].iter().map(key) {
                keys[..most].iter_mut().for_each(|kept| (*kept, key) = (key.min(*kept), key.max(*kept)));
            }
            let unpacked = keys[..most].iter().map(|&key| (f32::from_bits((key >> 32) as u32), key as u32));
            found.iter_mut().zip(unpacked).for_each(|(found, nearest)| *found = nearest);
        }
        &mut found[..count.min(most)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::random::Random;

    #[test]
    fn it_finds_what_a_full_scan_finds() {
        let (mut random, mut grid, mut found) = (Random::new(7), Grid::default(), [(0.0, 0); MOST_EXAMINED]);
        let mut seen = 0;
        for case in 0..120 {
            let (size, flat, count) = (random.between(0.5, 40.0), case % 2 == 0, 1 + random.below(300));
            let mut points: Vec<Vec3> =
                (0..count).map(|_| Vec3::from([(); 3].map(|()| random.between(-size, size)))).collect();
            // A straggler makes the grid wrap.
            points[0] *= if case % 3 == 0 { 1e4 } else { 1.0 };
            grid.build(points.iter().copied(), random.between(0.3, 6.0), flat);
            for &centre in points.iter().take(20) {
                let (radius, most) = (random.between(0.1, 25.0), 1 + random.below(12));
                let mut scan: Vec<usize> =
                    (0..count).filter(|&it| points[it].distance_squared(centre) < radius * radius).collect();
                let sources = |found: &[Found]| {
                    let mut sources: Vec<_> = found.iter().map(|it| grid.sources[it.1 as usize] as usize).collect();
                    sources.sort_unstable();
                    sources
                };
                assert_eq!(sources(grid.within(centre, radius, &mut found)), scan, "case {case}");
                scan.sort_by(|&a, &b| {
                    points[a].distance_squared(centre).total_cmp(&points[b].distance_squared(centre))
                });
                scan.truncate(most);
                scan.sort_unstable();
                assert_eq!(sources(grid.nearest(centre, radius, most, &mut found)), scan, "case {case}");
                seen += scan.len();
            }
        }
        assert!(seen > 5000, "{seen}");
    }
}
