//! What a host reads of a cloth: vertices, bounds, debug lines and decisions.

use glam::{Mat3, Vec3};

use super::Drape;
use super::skinning::Palette;
use crate::base::asset::AssetType;
use crate::base::debug::{DebugDraw, Decision, Overlay};
use crate::base::error::Result;
use crate::base::simd::{Level, SimdLevel};
use crate::base::transform::WorldTransform;
use crate::object::Families;
use crate::rig::mesh::{Bounds, Deformation, VertexBuffers};
use crate::secondary::solver::get_row;

/// An edge that is longer than at rest by this share is drawn in red.
const STRAINED: f32 = 0.05;

impl Drape {
    fn with_skinning<T>(
        &self,
        level: Level,
        families: Families,
        row: usize,
        use_it: impl FnOnce(&Deformation) -> T,
    ) -> T {
        let curve = |name, default| families.curve(row, name, default);
        let posed = (&**self.cloth.mesh(), &families.postures[row].matrices[..], &curve as _);
        self.mesh_binding.deformation(level, posed, &mut Palette::new(), use_it)
    }

    fn needs_skinning(&self) -> bool {
        self.shown_weight < 1.0 || self.cloth.is_partly_skinned
    }

    /// The vertices of the cloth's mesh, in base space.
    pub fn deform(&self, level: Level, families: Families, row: usize, out: &mut VertexBuffers) -> Result<()> {
        let (mesh, weight) = (self.cloth.mesh(), self.shown_weight);
        mesh.check_buffers(out)?;
        if self.needs_skinning() {
            self.with_skinning(level, families, row, |deformation| mesh.deform(level, deformation, out))?;
        }
        if weight == 0.0 {
            return Ok(());
        }
        let (turn, first) = (Mat3::from_quat(self.to_base.rotation), out.first_vertex);
        let mix =
            |skinned: Vec3, simulated: Vec3| if weight < 1.0 { skinned.lerp(simulated, weight) } else { simulated };
        let mix_unit = |skinned: Vec3, simulated: Vec3| {
            if weight < 1.0 { mix(skinned, simulated).normalize_or(simulated) } else { simulated }
        };
        for (index, (position, follower)) in out.positions.iter_mut().zip(&self.cloth.followers[first..]).enumerate() {
            let Some(follower) = follower else { continue };
            let (point, frame) = follower.frame(|it| [get_row(&self.positions, it), get_row(&self.normals, it)]);
            *position = mix(*position, turn * (point + frame * follower.offset) + self.to_base.translation);
            if let Some(normal) = out.normals.get_mut(index) {
                *normal = mix_unit(*normal, turn * (frame * follower.normal));
            }
            if let Some(tangent) = out.tangents.get_mut(index) {
                let sign = mesh.source().tangents[first + index].w;
                *tangent = mix_unit(tangent.truncate(), turn * (frame * follower.tangent)).extend(sign);
            }
        }
        Ok(())
    }

    fn particle(&self, index: usize) -> Vec3 {
        self.to_base.transform_point(get_row(&self.positions, index))
    }

    pub fn bounds(&self, families: Families, row: usize) -> Bounds {
        let level = SimdLevel::Baseline.resolve();
        let skinned = || self.with_skinning(level, families, row, |deformation| self.cloth.mesh().bounds(deformation));
        if self.shown_weight == 0.0 {
            return skinned();
        }
        let Bounds { min, max } =
            (0..self.cloth.particle_count()).map(|it| self.particle(it)).fold(Bounds::EMPTY, Bounds::including);
        let simulated = Bounds { min: min - self.cloth.margin, max: max + self.cloth.margin };
        if self.needs_skinning() { simulated.union(skinned()) } else { simulated }
    }

    /// Each side's ends in base space, and the share by which it is longer than at rest.
    fn sides(&self) -> impl Iterator<Item = ([Vec3; 2], f32)> {
        self.cloth.sides.iter().map(|&(ends, rest)| {
            let [a, b] = ends.map(|end| self.particle(end.into()));
            ([a, b], a.distance(b) / rest - 1.0)
        })
    }

    /// Draws the pins, and the edges that are strained.
    pub fn draw(&self, base: &WorldTransform, draw: &mut DebugDraw) {
        if self.shown_weight == 0.0 || !draw.wants(Overlay::Contacts) {
            return;
        }
        let is_pinned = |particle: u16| self.cloth.properties.inverse_mass(particle.into()) == 0.0;
        for (([a, b], stretch), (ends, _)) in self.sides().zip(&self.cloth.sides) {
            if stretch > STRAINED || is_pinned(ends[0]) && is_pinned(ends[1]) {
                let color = if stretch > STRAINED { 0xff4040 } else { 0xffd24a };
                draw.line(Overlay::Contacts, base.transform_point(a), base.transform_point(b), color);
            }
        }
    }

    pub fn explain(&self, decisions: &mut Vec<Decision>) {
        let (choice, detail) = if self.shown_weight == 0.0 {
            ("skinned", "it is not simulated: its weight is 0, or no frame has run".to_owned())
        } else {
            let (particles, shapes) = (self.cloth.particle_count(), self.simulation.obstacles.shapes().len());
            let stretch = 100.0 * self.sides().map(|side| side.1).fold(0.0, f32::max);
            let choice = if self.simulation.is_asleep() { "asleep" } else { "simulated" };
            (choice, format!("{particles} particles against {shapes} shapes; the worst edge is {stretch:.0}% longer"))
        };
        let source = format!("cloth {}", self.cloth.name());
        decisions.push(Decision { source, choice: choice.to_owned(), weight: self.shown_weight, detail });
    }
}
