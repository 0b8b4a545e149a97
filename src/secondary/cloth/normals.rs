//! Particles' normals, each from two lines across it. That needs no sum over triangles, so it runs eight at a time.

use glam::Vec3;

use super::sheet::Sheet;
use crate::base::simd::*;
use crate::secondary::solver::Particles;

/// For each block: the particles ahead, behind, to the left and to the right. At a border, one is the particle itself.
#[derive(Debug)]
pub(super) struct Crosses(Vec<[[u16; LANES]; 4]>);

impl Crosses {
    pub fn new(sheet: &Sheet) -> Self {
        let mut faces = vec![Vec3::ZERO; sheet.positions.len()];
        for corners in &sheet.triangles {
            let [a, b, c] = corners.map(|corner| sheet.position(corner));
            corners.iter().for_each(|&corner| faces[usize::from(corner)] += (b - a).cross(c - a));
        }
        let mut blocks = vec![[[0; LANES]; 4]; faces.len().div_ceil(LANES)];
        for (index, neighbours) in sheet.neighbours(sheet.edges.keys().copied()).iter().enumerate() {
            let own = index as u16;
            let direction = |particle: u16| (sheet.position(particle) - sheet.position(own)).normalize_or_zero();
            let towards = |wanted: Vec3| {
                let scores = neighbours.iter().map(|&particle| (direction(particle).dot(wanted), particle));
                scores.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|it| it.0 > 0.01).map_or(own, |it| it.1)
            };
            let nearest =
                neighbours.iter().min_by(|&&a, &&b| sheet.length([own, a]).total_cmp(&sheet.length([own, b])));
            let ahead = nearest.map_or(Vec3::X, |&particle| direction(particle));
            let left = faces[index].cross(ahead).normalize_or_zero();
            for (side, wanted) in [ahead, -ahead, left, -left].into_iter().enumerate() {
                blocks[index / LANES][side][index % LANES] = towards(wanted);
            }
        }
        Self(blocks)
    }

    /// The normals of particles at these positions.
    pub fn normals_at(&self, positions: &[Vec3]) -> Vec<Vec3> {
        let normal = |index: usize| {
            let [a, b, c, d] = self.0[index / LANES].map(|side| positions[usize::from(side[index % LANES])]);
            (a - b).cross(c - d).normalize_or_zero()
        };
        (0..positions.len()).map(normal).collect()
    }

    /// One block's normals. Where the sheet has collapsed they are zero.
    #[inline(always)]
    pub fn normals<S: Simd>(&self, simd: S, particles: &Particles, block: usize) -> Vec3x8<S> {
        let [a, b, c, d] = &self.0[block];
        let along = particles.gather(simd, a) - particles.gather(simd, b);
        let normals = along.cross(particles.gather(simd, c) - particles.gather(simd, d));
        normals * (f32x8::splat(simd, 1.0) / (normals.dot(normals) + 1e-30).sqrt())
    }
}
