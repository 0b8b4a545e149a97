//! Particles: where they are, where they were a step ago, and where the animation has them.

use glam::Vec3;

use super::Step;
use super::wide::{choose, larger, multiply};
use crate::base::error::Result;
pub(crate) use crate::base::limits::MAX_PARTICLES;
use crate::base::persist::{Persist, Reader, Writer, persist_struct};
use crate::base::simd::*;

/// A coordinate past this means that the pose, and with it the simulation, has left the range of numbers.
const SANE_DISTANCE: f32 = 1e6;

/// Eight vectors, as a row each of x, y and z.
pub(crate) type Rows = [Lanes; 3];

#[inline]
pub(crate) fn get_row(rows: &[Rows], index: usize) -> Vec3 {
    let ([x, y, z], lane) = (&rows[index / LANES], index % LANES);
    Vec3::new(x.0[lane], y.0[lane], z.0[lane])
}

#[inline]
pub(crate) fn set_row(rows: &mut [Rows], index: usize, value: Vec3) {
    let ([x, y, z], lane) = (&mut rows[index / LANES], index % LANES);
    (x.0[lane], y.0[lane], z.0[lane]) = value.into();
}

/// Eight points of four floats each, the last 0, so that a link fetches each of its ends with one load.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Points([Lanes; 4]);

impl Points {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Vec3x8<S> {
        let [a, b, c, d] = &self.0;
        let [x, y, z, _] = transpose_halves(simd, [a.load(simd), b.load(simd), c.load(simd), d.load(simd)]);
        Vec3x8 { x, y, z }
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, Vec3x8 { x, y, z }: Vec3x8<S>) {
        let [a, b, c, d] = transpose_halves(x.simd, [x, y, z, f32x8::splat(x.simd, 0.0)]);
        self.0 = [Lanes(a.into()), Lanes(b.into()), Lanes(c.into()), Lanes(d.into())];
    }
}

impl Persist for Points {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.0);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        reader.get().map(Self)
    }
}

/// Where a particle lies among the points, such that transposing a block puts its particles in order.
#[inline(always)]
pub(super) fn slot(index: usize) -> usize {
    index & !7 | (index & 3) << 1 | (index >> 2) & 1
}

#[inline(always)]
pub(super) fn load_pair<S: Simd>(simd: S, points: &[[f32; 4]], slots: &[u16; LANES], lane: usize) -> f32x8<S> {
    let (low, high) = (points[usize::from(slots[lane])], points[usize::from(slots[lane + 4])]);
    f32x4::simd_from(simd, low).combine(f32x4::simd_from(simd, high))
}

#[inline(always)]
pub(super) fn add_pair<S: Simd>(points: &mut [[f32; 4]], slots: &[u16; LANES], lane: usize, pair: f32x8<S>) {
    let (low, high) = pair.split();
    let point = &mut points[usize::from(slots[lane])];
    *point = (f32x4::simd_from(pair.simd, *point) + low).into();
    let point = &mut points[usize::from(slots[lane + 4])];
    *point = (f32x4::simd_from(pair.simd, *point) + high).into();
}

#[inline(always)]
fn store_pair<S: Simd>(points: &mut [[f32; 4]], slots: &[u16; LANES], lane: usize, pair: f32x8<S>) {
    let (low, high) = pair.split();
    points[usize::from(slots[lane])] = low.into();
    points[usize::from(slots[lane + 4])] = high.into();
}

#[inline(always)]
pub(super) fn gather<S: Simd>(simd: S, points: &[Points], slots: &[u16; LANES]) -> Vec3x8<S> {
    let points = bytemuck::cast_slice(points);
    let (a, b) = (load_pair(simd, points, slots, 0), load_pair(simd, points, slots, 1));
    let (c, d) = (load_pair(simd, points, slots, 2), load_pair(simd, points, slots, 3));
    let [x, y, z, _] = transpose_halves(simd, [a, b, c, d]);
    Vec3x8 { x, y, z }
}

#[inline(always)]
pub(super) fn scatter<S: Simd>(points: &mut [Points], slots: &[u16; LANES], Vec3x8 { x, y, z }: Vec3x8<S>) {
    let points = bytemuck::cast_slice_mut(points);
    let [a, b, c, d] = transpose_halves(x.simd, [x, y, z, f32x8::splat(x.simd, 0.0)]);
    store_pair(points, slots, 0, a);
    store_pair(points, slots, 1, b);
    store_pair(points, slots, 2, c);
    store_pair(points, slots, 3, d);
}

#[inline(always)]
fn slots_of(indices: &[u16; LANES]) -> [u16; LANES] {
    let mut slots = *indices;
    for index in &mut slots {
        *index = slot(usize::from(*index)) as u16;
    }
    slots
}

/// What never changes about the particles, a block of eight at a time. Lanes past the last particle are pinned.
#[derive(Clone, Debug, Default)]
pub(crate) struct Properties {
    count: usize,
    /// 0 pins a particle to its target.
    pub inverse_masses: Vec<Lanes>,
    /// How far each keeps from shapes.
    pub radii: Vec<Lanes>,
}

impl Properties {
    /// From each particle's inverse mass and radius. There must be at most [`MAX_PARTICLES`].
    pub fn new(particles: impl ExactSizeIterator<Item = (f32, f32)>) -> Self {
        let count = particles.len();
        let rows = vec![Lanes::ZERO; count.div_ceil(LANES)];
        let mut properties = Self { count, inverse_masses: rows.clone(), radii: rows };
        for (index, (inverse_mass, radius)) in particles.enumerate() {
            properties.inverse_masses[index / LANES].0[index % LANES] = inverse_mass;
            properties.radii[index / LANES].0[index % LANES] = radius;
        }
        properties
    }

    pub fn count(&self) -> usize {
        self.count
    }

    /// A particle past the last block, for the idle lanes of a gather or scatter.
    pub fn spare(&self) -> u16 {
        self.count.next_multiple_of(LANES) as u16
    }

    pub fn inverse_mass(&self, index: usize) -> f32 {
        self.inverse_masses[index / LANES].0[index % LANES]
    }

    pub fn radius(&self, index: usize) -> f32 {
        self.radii[index / LANES].0[index % LANES]
    }
}

#[derive(Debug, Default)]
pub(crate) struct Particles {
    /// With one spare block at the end.
    pub(super) positions: Vec<Points>,
    pub(super) previous: Vec<Points>,
    targets: Vec<Rows>,
    last_targets: Vec<Rows>,
    /// Seconds for which each step still takes half their speed away.
    pub(super) braking: f32,
}

persist_struct!(Particles { positions, previous, targets, last_targets, braking });

impl Particles {
    pub fn new(count: usize) -> Self {
        let blocks = count.div_ceil(LANES);
        let (points, rows) = (vec![Points::default(); blocks + 1], vec![Rows::default(); blocks]);
        Self { positions: points.clone(), previous: points, targets: rows.clone(), last_targets: rows, braking: 0.0 }
    }

    /// Whether loaded state has room for exactly these particles. Nothing else may be called unless it has.
    pub fn fits(&self, count: usize) -> bool {
        let blocks = count.div_ceil(LANES);
        [self.positions.len(), self.previous.len()] == [blocks + 1; 2]
            && [self.targets.len(), self.last_targets.len()] == [blocks; 2]
    }

    pub fn block_count(&self) -> usize {
        self.targets.len()
    }

    /// Makes the targets the last frame's, and gives the rows to fill with this frame's.
    pub fn next_targets(&mut self) -> &mut [Rows] {
        std::mem::swap(&mut self.targets, &mut self.last_targets);
        &mut self.targets
    }

    /// This frame's.
    pub fn targets(&self) -> &[Rows] {
        &self.targets
    }

    /// A block's targets, at one of [`Step::fractions`].
    #[inline(always)]
    pub fn target<S: Simd>(&self, simd: S, block: usize, fraction: f32) -> Vec3x8<S> {
        let now = Vec3x8::load(simd, &self.targets[block]);
        now.lerp(Vec3x8::load(simd, &self.last_targets[block]), f32x8::splat(simd, 1.0 - fraction))
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S, block: usize) -> Vec3x8<S> {
        self.positions[block].load(simd)
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, block: usize, positions: Vec3x8<S>) {
        self.positions[block].store(positions);
    }

    /// Where a block was when the step began.
    #[inline(always)]
    pub fn load_previous<S: Simd>(&self, simd: S, block: usize) -> Vec3x8<S> {
        self.previous[block].load(simd)
    }

    /// Moving these along with the positions corrects a block without giving it speed.
    #[inline(always)]
    pub fn store_previous<S: Simd>(&mut self, block: usize, positions: Vec3x8<S>) {
        self.previous[block].store(positions);
    }

    #[inline(always)]
    pub fn gather<S: Simd>(&self, simd: S, indices: &[u16; LANES]) -> Vec3x8<S> {
        gather(simd, &self.positions, &slots_of(indices))
    }

    /// Where some particles were when the step began.
    #[inline(always)]
    pub fn gather_previous<S: Simd>(&self, simd: S, indices: &[u16; LANES]) -> Vec3x8<S> {
        gather(simd, &self.previous, &slots_of(indices))
    }

    #[inline(always)]
    pub fn scatter<S: Simd>(&mut self, indices: &[u16; LANES], positions: Vec3x8<S>) {
        scatter(&mut self.positions, &slots_of(indices), positions);
    }

    #[inline]
    pub fn position(&self, index: usize) -> Vec3 {
        Vec3::from_slice(&bytemuck::cast_slice::<_, [f32; 4]>(&self.positions)[slot(index)])
    }

    /// A block at the frame's own time, given [`Simulation::blend`](super::Simulation::blend).
    #[inline(always)]
    pub fn shown<S: Simd>(&self, simd: S, block: usize, blend: f32) -> Vec3x8<S> {
        self.load(simd, block).lerp(self.load_previous(simd, block), f32x8::splat(simd, 1.0 - blend))
    }

    /// Puts every particle on its target, at rest.
    pub(super) fn restart(&mut self) {
        self.last_targets.copy_from_slice(&self.targets);
        self.positions.fill(Points::default());
        let points: &mut [[f32; 4]] = bytemuck::cast_slice_mut(&mut self.positions);
        for index in 0..self.targets.len() * LANES {
            points[slot(index)] = get_row(&self.targets, index).extend(0.0).into();
        }
        self.previous.copy_from_slice(&self.positions);
    }

    /// Begins a step: free particles fly on, and pinned ones go to their targets. `pushes` is empty, or has an
    /// acceleration for each particle. For wind, that is its velocity times the drag.
    #[inline(always)]
    pub fn predict<S: Simd>(&mut self, simd: S, step: &Step, properties: &Properties, pushes: &[Rows]) {
        std::mem::swap(&mut self.positions, &mut self.previous);
        let (shift, turning) = (Vec3x8::splat(simd, step.shift), step.turns != [glam::Mat3::ZERO; 2]);
        let (in_air, squared_time) = (f32x8::splat(simd, 1.0 - step.drag), f32x8::splat(simd, step.time * step.time));
        let damping = if self.braking > 0.0 { step.damping.max(0.5) } else { step.damping };
        self.braking = (self.braking - step.time).max(0.0);
        let (kept, longest) = (in_air * (1.0 - damping), f32x8::splat(simd, step.longest_move));
        for (block, inverse_masses) in properties.inverse_masses.iter().enumerate() {
            let (now, before) = (self.previous[block].load(simd), self.positions[block].load(simd));
            let mut travel = (now - before) * kept + shift;
            if let Some(push) = pushes.get(block) {
                travel = travel + Vec3x8::load(simd, push) * squared_time;
            }
            if turning {
                travel = travel - multiply(&step.turns[0], before) * in_air;
                travel = travel + multiply(&step.turns[1], now + travel);
            }
            let squared = travel.dot(travel);
            if squared.simd_gt(longest * longest).any_true() {
                travel = travel * (longest / larger(squared.sqrt(), longest));
            }
            let (mut next, pinned) = (now + travel, inverse_masses.load(simd).simd_eq(0.0));
            if pinned.any_true() {
                next = choose(pinned, self.target(simd, block, step.fractions[1]), next);
            }
            self.positions[block].store(next);
        }
    }

    /// The farthest that a target has moved since the last frame.
    #[inline(always)]
    pub(super) fn target_travel<S: Simd>(&self, simd: S) -> f32 {
        let mut most = f32x8::splat(simd, 0.0);
        for (now, last) in self.targets.iter().zip(&self.last_targets) {
            let travel = Vec3x8::load(simd, now) - Vec3x8::load(simd, last);
            most = larger(travel.dot(travel), most);
        }
        most.reduce_max().sqrt()
    }

    /// The farthest that a particle moved in the last step, unless one is out of range.
    #[inline(always)]
    pub(super) fn longest_move<S: Simd>(&self, simd: S) -> Option<f32> {
        let mut most = f32x8::splat(simd, 0.0);
        for block in 0..self.block_count() {
            let now = self.load(simd, block);
            let travel = now - self.load_previous(simd, block);
            if !(now.dot(now) + travel.dot(travel)).simd_lt(SANE_DISTANCE * SANE_DISTANCE).all_true() {
                return None;
            }
            most = larger(travel.dot(travel), most);
        }
        Some(most.reduce_max().sqrt())
    }
}
