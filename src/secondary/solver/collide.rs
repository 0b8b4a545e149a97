//! Keeps particles, and the edges between them, out of shapes.

use super::contact::{Moving, Response};
use super::links::{batch_lanes, batch_slots, colour};
use super::particles::{gather, scatter};
use super::wide::{larger, saturate};
use super::{Obstacles, Particles, Properties, Rows, Step, set_row};
use crate::base::simd::*;

/// Shapes that are tested together, one for each bit of a mask.
const GROUP: usize = 32;
/// The speed at which something that is found inside a shape comes out, in metres a second.
const RECOVERY_SPEED: f32 = 4.0;
/// Seconds for which particles are slowed after a new overlap.
const BRAKING_TIME: f32 = 0.03;
/// The share of its ends' radius that an edge keeps from shapes. The rest lets short edges go untested.
const EDGE_CLEARANCE: f32 = 0.5;
/// How much longer than stated an edge may be and still be found.
const STRETCH_ALLOWANCE: f32 = 1.1;

#[derive(Clone, Debug)]
struct EdgeBatch {
    slots: [[u16; LANES]; 2],
    particles: [[u16; LANES]; 2],
    inverse_masses: [Lanes; 2],
    radii: [Lanes; 2],
    /// On a shape that is rounder than this, none of these edges can sag too far between ends that are clear.
    safe_radius: f32,
}

/// The edges that collide.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edges {
    batches: Vec<EdgeBatch>,
    /// For each particle, half its longest edge.
    reaches: Vec<Lanes>,
    /// For each block of particles, the largest of its edges' safe radii.
    safe_radii: Vec<f32>,
}

impl Edges {
    /// From each edge's particles and the longest that it gets.
    pub fn new(edges: &[([u16; 2], f32)], properties: &Properties) -> Self {
        let pairs: Vec<[u16; 2]> = edges.iter().map(|edge| edge.0).collect();
        let half = |index: usize| edges[index].1 * 0.5 * STRETCH_ALLOWANCE;
        let mut reaches = vec![Lanes::ZERO; properties.radii.len()];
        for (index, particle) in
            pairs.iter().enumerate().flat_map(|(index, pair)| pair.map(|it| (index, usize::from(it))))
        {
            let reach = &mut reaches[particle / LANES].0[particle % LANES];
            *reach = reach.max(half(index));
        }
        let safe_radius = |&index: &usize| {
            let [a, b] = pairs[index].map(usize::from);
            if properties.inverse_mass(a) == 0.0 || properties.inverse_mass(b) == 0.0 {
                return f32::MAX;
            }
            let ends = properties.radius(a).min(properties.radius(b)).max(1e-6);
            let middle = ends * EDGE_CLEARANCE;
            (half(index) * half(index) + middle * middle - ends * ends) / (2.0 * (ends - middle))
        };
        let batch = |members: &Vec<usize>| {
            let of_ends = |value: fn(&Properties, usize) -> f32| {
                [0, 1].map(|end| batch_lanes(members, |index| value(properties, pairs[index][end].into())))
            };
            EdgeBatch {
                slots: batch_slots(members, &pairs, properties),
                particles: [0, 1].map(|end| std::array::from_fn(|lane| pairs[members[lane % members.len()]][end])),
                inverse_masses: of_ends(Properties::inverse_mass),
                radii: of_ends(Properties::radius),
                safe_radius: members.iter().map(safe_radius).fold(0.0, f32::max),
            }
        };
        let mut batches: Vec<EdgeBatch> = colour(&pairs, properties).iter().map(batch).collect();
        batches.sort_by(|a, b| b.safe_radius.total_cmp(&a.safe_radius));
        let mut safe_radii = vec![0.0_f32; reaches.len()];
        for (index, pair) in pairs.iter().enumerate() {
            for block in pair.map(|particle| usize::from(particle) / LANES) {
                safe_radii[block] = safe_radii[block].max(safe_radius(&index));
            }
        }
        Self { batches, reaches, safe_radii }
    }

    /// Makes this copy of `original` fit particles whose distances and radii have all grown by a factor.
    pub fn scale_from(&mut self, original: &Self, factor: f32) {
        let scaled = |lanes: Lanes| Lanes(lanes.0.map(|value| value * factor));
        for (batch, original) in self.batches.iter_mut().zip(&original.batches) {
            (batch.radii, batch.safe_radius) = (original.radii.map(scaled), original.safe_radius * factor);
        }
        self.reaches.iter_mut().zip(&original.reaches).for_each(|(reach, &original)| *reach = scaled(original));
        self.safe_radii.iter_mut().zip(&original.safe_radii).for_each(|(radius, original)| *radius = original * factor);
    }
}

/// Working memory for [`Obstacles::collide`].
#[derive(Debug, Default)]
pub(crate) struct CollisionScratch {
    shapes: Vec<Moving>,
    /// For each particle, the shapes that its edges may touch.
    near: Vec<[u32; LANES]>,
}

/// The hulls of a group of shapes, eight to a vector.
#[derive(Default)]
struct Hulls {
    from: [Rows; GROUP / LANES],
    line: [Rows; GROUP / LANES],
    inverse_square: [Lanes; GROUP / LANES],
    radius: [Lanes; GROUP / LANES],
    count: usize,
}

impl Hulls {
    #[inline]
    fn of(shapes: &[Moving]) -> Self {
        let mut hulls = Self { count: shapes.len(), ..Self::default() };
        for (index, hull) in shapes.iter().map(Moving::hull).enumerate() {
            set_row(&mut hulls.from, index, hull.from);
            set_row(&mut hulls.line, index, hull.line);
            hulls.inverse_square[index / LANES].0[index % LANES] = 1.0 / hull.line.length_squared().max(1e-12);
            hulls.radius[index / LANES].0[index % LANES] = hull.radius;
        }
        hulls
    }

    /// The shapes that a sphere may touch.
    #[inline(always)]
    fn touching<S: Simd>(&self, simd: S, centre: Vec3x8<S>, radius: f32) -> u32 {
        let mut mask = 0;
        for row in 0..self.count.div_ceil(LANES).min(GROUP / LANES) {
            let (offset, line) = (centre - Vec3x8::load(simd, &self.from[row]), Vec3x8::load(simd, &self.line[row]));
            let away = offset - line * saturate(offset.dot(line) * self.inverse_square[row].load(simd));
            let reach = self.radius[row].load(simd) + radius;
            mask |= (away.dot(away).simd_lt(reach * reach).to_bitmask() as u32) << (row * LANES);
        }
        mask & (u32::MAX >> (GROUP - self.count))
    }
}

impl Obstacles {
    /// Ends a step: pushes particles and edges out of the shapes, with Coulomb friction.
    #[inline(always)]
    pub fn collide<S: Simd>(
        &self,
        simd: S,
        step: &Step,
        particles: &mut Particles,
        (properties, edges): (&Properties, &Edges),
        friction: f32,
        scratch: &mut CollisionScratch,
    ) {
        self.prepare(step, particles.block_count(), scratch);
        let response = Response { friction, recovery: RECOVERY_SPEED * step.time };
        if step.settling && is_buried(simd, &scratch.shapes, particles, properties) {
            // What comes out drags its neighbours along, and they would fly on.
            particles.braking = BRAKING_TIME;
        }
        for shapes in scratch.shapes.chunks(GROUP) {
            if collide_particles(simd, shapes, response, particles, (properties, edges), &mut scratch.near) {
                collide_edges(simd, shapes, response, particles, edges, scratch.near.as_flattened());
            }
        }
    }

    fn prepare(&self, step: &Step, block_count: usize, scratch: &mut CollisionScratch) {
        scratch.shapes.clear();
        scratch.shapes.extend(self.during(step.fractions).map(Moving::new));
        scratch.near.resize(block_count, [0; LANES]);
    }
}

#[inline]
fn sharpest(shapes: &[Moving]) -> f32 {
    shapes.iter().filter_map(Moving::sharpness).fold(f32::MAX, f32::min).max(0.0)
}

/// Whether a free particle began the step inside a shape.
#[inline(always)]
fn is_buried<S: Simd>(simd: S, shapes: &[Moving], particles: &Particles, properties: &Properties) -> bool {
    for (block, inverse_masses) in properties.inverse_masses.iter().enumerate() {
        let (before, free) = (particles.load_previous(simd, block), inverse_masses.load(simd).simd_gt(0.0));
        for shape in shapes {
            if (free & shape.surface(simd, before).distance.simd_lt(0.0)).any_true() {
                return true;
            }
        }
    }
    false
}

/// Returns whether any edge is near a shape.
#[inline(always)]
fn collide_particles<S: Simd>(
    simd: S,
    shapes: &[Moving],
    response: Response,
    particles: &mut Particles,
    (properties, edges): (&Properties, &Edges),
    near: &mut [[u32; LANES]],
) -> bool {
    let (hulls, zero) = (Hulls::of(shapes), u32x8::splat(simd, 0));
    let (sharpest, mut any_near) = (sharpest(shapes), zero);
    for (block, near) in near.iter_mut().enumerate() {
        let (mut now, mut before) = (particles.load(simd, block), particles.load_previous(simd, block));
        let (radii, free) =
            (properties.radii[block].load(simd), properties.inverse_masses[block].load(simd).simd_gt(0.0));
        let safe_radius = edges.safe_radii.get(block).copied().unwrap_or(0.0);
        let reaches = if safe_radius > sharpest { edges.reaches[block] } else { Lanes::ZERO }.load(simd);
        let (first, last) = (block * LANES, (block * LANES + LANES).min(properties.count()) - 1);
        let centre = Vec3x8::splat(simd, (particles.position(first) + particles.position(last)) * 0.5);
        let (spread, spread_before) = (now - centre, before - centre);
        let extents = larger(spread.dot(spread), spread_before.dot(spread_before)).sqrt() + radii + reaches;
        let mut candidates = hulls.touching(simd, centre, larger(extents, 0.0).reduce_max());
        let (mut moved, mut near_shapes) = (false, zero);
        while candidates != 0 {
            let index = candidates.trailing_zeros() as usize;
            candidates &= candidates - 1;
            let surface = shapes[index].surface(simd, before);
            let travel = now - before;
            if let Some(sharpness) = shapes[index].sharpness().filter(|&radius| radius < safe_radius) {
                // An edge that touches has an end no farther out than half its length along the tangent.
                let slip = travel - surface.motion;
                let (out, touch) = (surface.distance + sharpness - slip.dot(slip).sqrt(), radii + sharpness);
                let close = (out * out.abs()).simd_lt(touch * touch + reaches * reaches);
                near_shapes |= close.select(u32x8::splat(simd, 1 << index), zero);
            }
            if let Some([push, recovery]) = response.resolve(&surface, travel, radii, free) {
                (now, before, moved) = (now + push, before + recovery, true);
            }
        }
        if moved {
            particles.store(block, now);
            particles.store_previous(block, before);
        }
        *near = near_shapes.into();
        any_near |= near_shapes;
    }
    !any_near.simd_eq(zero).all_true()
}

#[inline(always)]
fn collide_edges<S: Simd>(
    simd: S,
    shapes: &[Moving],
    response: Response,
    particles: &mut Particles,
    edges: &Edges,
    near: &[u32],
) {
    let sharpest = sharpest(shapes);
    let one = f32x8::splat(simd, 1.0);
    for batch in &edges.batches {
        if batch.safe_radius <= sharpest {
            break;
        }
        let mut candidates = 0;
        for &particle in batch.particles.as_flattened() {
            candidates |= near[usize::from(particle)];
        }
        if candidates == 0 {
            continue;
        }
        let [from, to] = &batch.slots;
        let mut now = [gather(simd, &particles.positions, from), gather(simd, &particles.positions, to)];
        let mut before = [gather(simd, &particles.previous, from), gather(simd, &particles.previous, to)];
        let weights = [batch.inverse_masses[0].load(simd), batch.inverse_masses[1].load(simd)];
        let radii = [batch.radii[0].load(simd), batch.radii[1].load(simd)];
        let mut moved = false;
        while candidates != 0 {
            let shape = &shapes[candidates.trailing_zeros() as usize];
            candidates &= candidates - 1;
            let line = before[1] - before[0];
            let along = shape.nearest_along(simd, before[0], line);
            let point = before[0] + line * along;
            let surface = shape.surface(simd, point);
            let shares = [weights[0] * (one - along), weights[1] * along];
            let yielding = shares[0] * (one - along) + shares[1] * along;
            // Beside a pinned end, a small push would need a huge swing of the other.
            let total = weights[0] + weights[1];
            let active = along.simd_gt(0.01) & along.simd_lt(0.99) & yielding.simd_gt(total * 0.02);
            let clearance = (radii[0] + (radii[1] - radii[0]) * along) * EDGE_CLEARANCE;
            let travel = now[0].lerp(now[1], along) - point;
            if let Some([push, recovery]) = response.resolve(&surface, travel, clearance, active) {
                let inverse = one / larger(yielding, total * 0.1 + 1e-12);
                let (first, second) = (shares[0] * inverse, shares[1] * inverse);
                now = [now[0] + push * first, now[1] + push * second];
                before = [before[0] + recovery * first, before[1] + recovery * second];
                moved = true;
            }
        }
        if moved {
            scatter(&mut particles.positions, from, now[0]);
            scatter(&mut particles.positions, to, now[1]);
            scatter(&mut particles.previous, from, before[0]);
            scatter(&mut particles.previous, to, before[1]);
        }
    }
}
