//! Tweening, morphing and skinning, in that order, straight into the caller's buffers.

use std::ops::Range;

use glam::{Vec3, Vec4};

use super::source::{MeshBinding, Skin, SkinningMethod};
use super::{Mesh, dual_skinning, linear_skinning};
use crate::base::error::{Result, ensure};
use crate::base::name::NameId;
use crate::base::persist::persist_struct;
use crate::base::simd::Level;
use crate::rig::pose::Matrix;

/// A mix of two frames of a vertex-animated mesh.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct VertexTween {
    /// The frame that shows at weight 0.
    pub from: u32,
    /// The frame that shows at weight 1.
    pub to: u32,
    /// From 0 to 1.
    pub weight: f32,
}

persist_struct!(VertexTween { from, to, weight });

impl VertexTween {
    /// The mix at a fractional frame, where the last frame leads back to the first.
    pub(super) fn at(frame: f32, count: usize) -> Self {
        if count == 0 || !frame.is_finite() {
            return Self::default();
        }
        let from = (frame.floor() as i64).rem_euclid(count as i64) as u32;
        Self { from, to: (from + 1) % count as u32, weight: frame - frame.floor() }
    }

    pub(crate) fn check(&self, mesh: &Mesh) -> Result<()> {
        let (name, count, last) = (mesh.name(), mesh.source.frames.len(), self.from.max(self.to));
        ensure!((last as usize) < count, InvalidArgument, "there is no frame {last}: mesh \"{name}\" has {count}");
        ensure!((0.0..=1.0).contains(&self.weight), InvalidArgument, "the weight {} is outside 0 to 1", self.weight);
        Ok(())
    }
}

/// Where deformed vertices go, in base space. The length of `positions` says how many are wanted.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct VertexBuffers<'a> {
    /// The mesh's vertex that goes first, so that threads can share a mesh.
    pub first_vertex: usize,
    /// One for each vertex wanted.
    pub positions: &'a mut [Vec3],
    /// As many as `positions`, or empty.
    pub normals: &'a mut [Vec3],
    /// As many as `positions`, or empty.
    pub tangents: &'a mut [Vec4],
    /// Leaves normals and tangents at whatever length blending gave them, for a shader that normalises anyway.
    pub skip_normalizing: bool,
}

impl<'a> VertexBuffers<'a> {
    /// Buffers for positions and, unless that slice is empty, normals, from the first vertex on.
    pub fn new(positions: &'a mut [Vec3], normals: &'a mut [Vec3]) -> Self {
        Self { positions, normals, ..Self::default() }
    }

    pub(super) fn range(&self) -> Range<usize> {
        self.first_vertex..self.first_vertex.saturating_add(self.positions.len())
    }
}

/// What one object does to one of its meshes.
pub(crate) struct Deformation<'a> {
    pub palette: &'a [Matrix],
    pub tween: VertexTween,
    /// Looks a curve up by name and default.
    pub curve: &'a dyn Fn(NameId, f32) -> f32,
}

impl Mesh {
    pub(crate) fn deform(&self, level: Level, deformation: &Deformation, out: &mut VertexBuffers) -> Result<()> {
        self.check_buffers(out)?;
        match self.plain_skin(deformation).filter(|_| !out.normals.is_empty() && out.tangents.is_empty()) {
            Some(skin) => linear_skinning::skin_from(level, &self.source, skin, deformation.palette, out),
            None => self.deform_in_place(level, deformation, out),
        }
        if !out.skip_normalizing {
            let unit = |vector: Vec3| vector * (1.0 / (vector.length_squared() + f32::MIN_POSITIVE).sqrt());
            out.normals.iter_mut().for_each(|normal| *normal = unit(*normal));
            out.tangents.iter_mut().for_each(|tangent| *tangent = unit(tangent.truncate()).extend(tangent.w));
        }
        Ok(())
    }

    /// Its skin, if that is the usual one of four linear weights, and nothing else changes its shape.
    fn plain_skin(&self, deformation: &Deformation) -> Option<&Skin> {
        let MeshBinding::Skinned { skin } = &self.source.binding else { return None };
        let is_usual = skin.influences == 4 && matches!(skin.method, SkinningMethod::Linear);
        let is_still = self.source.frames.is_empty() && self.morph_weights(deformation.curve).all(|it| it == 0.0);
        (is_usual && is_still).then_some(skin)
    }

    fn deform_in_place(&self, level: Level, deformation: &Deformation, out: &mut VertexBuffers) {
        self.write_shape(deformation.tween, out);
        self.add_morphs(deformation, out);
        match &self.source.binding {
            MeshBinding::Base => {}
            MeshBinding::Rigid { .. } => linear_skinning::transform(level, &deformation.palette[0], out),
            MeshBinding::Skinned { skin } => match &skin.method {
                SkinningMethod::Linear => linear_skinning::skin(level, skin, deformation.palette, out),
                SkinningMethod::DualQuaternion => dual_skinning::skin(level, skin, None, deformation.palette, out),
                SkinningMethod::Blended { shares } => {
                    dual_skinning::skin(level, skin, Some(shares), deformation.palette, out)
                }
            },
        }
    }

    pub(crate) fn check_buffers(&self, out: &VertexBuffers) -> Result<()> {
        let (name, count, range) = (self.name(), self.vertex_count(), out.range());
        ensure!(range.end <= count, InvalidArgument, "vertices {range:?} are wanted, but mesh \"{name}\" has {count}");
        let source = &self.source;
        for (what, wanted, held) in [
            ("normals", out.normals.len(), source.normals.len()),
            ("tangents", out.tangents.len(), source.tangents.len()),
        ] {
            ensure!(wanted == 0 || held > 0, InvalidArgument, "mesh \"{name}\" has no {what}");
            let positions = range.len();
            ensure!(
                wanted == 0 || wanted == positions,
                InvalidArgument,
                "{wanted} {what} but {positions} positions are wanted"
            );
        }
        Ok(())
    }

    fn write_shape(&self, tween: VertexTween, out: &mut VertexBuffers) {
        fn part<T>(all: &[T], first: usize, count: usize) -> &[T] {
            if count == 0 { &[] } else { &all[first..first + count] }
        }
        let (source, first) = (&self.source, out.first_vertex);
        out.tangents.copy_from_slice(part(&source.tangents, first, out.tangents.len()));
        let Some((from, to)) = source.frames.get(tween.from as usize).zip(source.frames.get(tween.to as usize)) else {
            out.positions.copy_from_slice(part(&source.positions, first, out.positions.len()));
            out.normals.copy_from_slice(part(&source.normals, first, out.normals.len()));
            return;
        };
        for (out, from, to) in
            [(&mut *out.positions, &from.positions, &to.positions), (out.normals, &from.normals, &to.normals)]
        {
            let [from, to]: [&[f32]; 2] = [from, to].map(|all| bytemuck::cast_slice(part(all, first, out.len())));
            for ((out, from), to) in bytemuck::cast_slice_mut::<_, f32>(out).iter_mut().zip(from).zip(to) {
                *out = from + (to - from) * tween.weight;
            }
        }
    }

    fn add_morphs(&self, deformation: &Deformation, out: &mut VertexBuffers) {
        let range = out.range();
        let weighted = self.morph_weights(deformation.curve).zip(&self.source.morph_targets);
        for (weight, target) in weighted.filter(|(weight, _)| *weight != 0.0) {
            let [start, end] =
                [range.start, range.end].map(|at| target.vertices.partition_point(|&it| (it as usize) < at));
            for (out, changes) in [(&mut *out.positions, &target.positions), (&mut *out.normals, &target.normals)] {
                if !out.is_empty() && !changes.is_empty() {
                    for (&vertex, &change) in target.vertices[start..end].iter().zip(&changes[start..end]) {
                        out[vertex as usize - range.start] += change * weight;
                    }
                }
            }
        }
    }
}
