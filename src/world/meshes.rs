//! What a renderer needs: palettes, morph weights, frames, bounds and deformed vertices.

use glam::{Mat4, Vec3};

use super::World;
use super::chunk::Chunk;
use super::poses::check_room;
use crate::base::error::Result;
use crate::base::handle::Object;
use crate::base::simd::FloatMode;
use crate::rig::Mesh;
use crate::rig::mesh::{Bounds, Deformation, DualQuaternion, VertexBuffers, VertexTween};
use crate::rig::pose::Matrix;

impl World {
    /// Copies a mesh's skinning matrices, as of the last output phase, and returns how many there are.
    ///
    /// They lead from the mesh's space to base space, in the order of [`Mesh::palette_joints`].
    pub fn palette(&self, object: Object, mesh: &Mesh, matrices: &mut [Mat4]) -> Result<usize> {
        self.read(object, |chunk, row| {
            let appearance = &chunk.appearances[row];
            let own = Matrix::as_mat4s(appearance.palette(appearance.get(mesh)?));
            check_room(matrices.len(), own.len(), "matrices").inspect(|_| self.outward().copy_matrices(own, matrices))
        })
    }

    /// The same palette as dual quaternions, for a shader that skins with them. Returns how many there are.
    pub fn dual_quaternions(&self, object: Object, mesh: &Mesh, entries: &mut [DualQuaternion]) -> Result<usize> {
        let _mode = FloatMode::standard();
        self.read(object, |chunk, row| {
            let appearance = &chunk.appearances[row];
            let own = Matrix::as_mat4s(appearance.palette(appearance.get(mesh)?));
            let count = check_room(entries.len(), own.len(), "dual quaternions")?;
            for (entry, matrix) in entries.iter_mut().zip(own) {
                *entry = DualQuaternion::from_matrix(&self.outward().matrix(matrix));
            }
            Ok(count)
        })
    }

    /// Copies the weight of each of a mesh's morph targets, and returns how many there are.
    pub fn morph_weights(&self, object: Object, mesh: &Mesh, weights: &mut [f32]) -> Result<usize> {
        self.with_deformation(object, mesh, |deformation| {
            let own = mesh.morph_weights(deformation.curve);
            let count = check_room(weights.len(), own.len(), "weights")?;
            weights.iter_mut().zip(own).for_each(|(out, weight)| *out = weight);
            Ok(count)
        })
    }

    /// The frames that a vertex-animated mesh shows.
    pub fn vertex_tween(&self, object: Object, mesh: &Mesh) -> Result<VertexTween> {
        self.with_deformation(object, mesh, |deformation| Ok(deformation.tween))
    }

    /// Chooses any two frames of a vertex-animated mesh, or with `None` hands the choice back to its frame curve.
    pub fn set_vertex_tween(&self, object: Object, mesh: &Mesh, tween: Option<VertexTween>) -> Result<()> {
        self.write(object, |chunk, row| chunk.appearances[row].set_tween(mesh, tween))
    }

    /// Tweens, morphs and skins a mesh on the CPU, into base space, with the palette of the last output phase.
    pub fn deform(&self, object: Object, mesh: &Mesh, out: &mut VertexBuffers) -> Result<()> {
        self.with_deformation(object, mesh, |deformation| mesh.deform(self.level, deformation, out))?;
        self.convert_vertices(out);
        Ok(())
    }

    pub(super) fn convert_vertices(&self, out: &mut VertexBuffers) {
        let outward = self.outward();
        if !outward.is_identity() {
            let _mode = FloatMode::standard();
            out.positions.iter_mut().for_each(|position| *position = outward.vector(*position));
            out.normals.iter_mut().for_each(|normal| *normal = outward.direction(*normal));
            out.tangents.iter_mut().for_each(|tangent| *tangent = outward.tangent(*tangent));
        }
    }

    /// A box in base space around an object's deformed meshes, or around its joints if it has none.
    pub fn bounds(&self, object: Object) -> Result<Bounds> {
        self.read(object, |chunk, row| {
            let Bounds { min, max } = chunk.bounds(row);
            let [a, b]: [Vec3; 2] = [min, max].map(|corner| self.outward().vector(corner));
            Ok(Bounds { min: a.min(b), max: a.max(b) })
        })
    }

    fn with_deformation<T>(
        &self,
        object: Object,
        mesh: &Mesh,
        use_it: impl FnOnce(&Deformation) -> Result<T>,
    ) -> Result<T> {
        self.read(object, |chunk, row| {
            let (appearance, curve) =
                (&chunk.appearances[row], |name, default| chunk.families().curve(row, name, default));
            use_it(&appearance.deformation(appearance.get(mesh)?, &curve))
        })
    }
}

impl Chunk {
    pub fn bounds(&self, row: usize) -> Bounds {
        let (appearance, curve) = (&self.appearances[row], |name, default| self.families().curve(row, name, default));
        let meshes = appearance.worn().iter().map(|worn| worn.mesh.bounds(&appearance.deformation(worn, &curve)));
        let cloths = self.drapes(row).iter().map(|drape| drape.bounds(self.families(), row));
        let fur = self.coats(row).map_or(0.0, |coats| coats.reach());
        let meshes = meshes.map(|skin| Bounds { min: skin.min - fur, max: skin.max + fur });
        meshes.chain(cloths).reduce(Bounds::union).unwrap_or_else(|| {
            let joints = self.postures[row].joint_matrices().iter().map(|matrix| matrix.w_axis.truncate());
            joints.fold(Bounds::EMPTY, Bounds::including)
        })
    }
}
