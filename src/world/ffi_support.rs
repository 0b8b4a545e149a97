//! What the C ABI's batch calls need so as to copy once and to fail as a whole. It is no part of the API.

use glam::Mat4;

use super::World;
use crate::base::error::{Result, ensure};
use crate::base::handle::Object;
use crate::base::limits::in_range;
use crate::base::name::NameId;
use crate::rig::Mesh;
use crate::rig::pose::Matrix;

#[doc(hidden)]
impl World {
    /// Lends an object's model matrices or, given a mesh, its palette. They are in Sinew's axes.
    #[inline]
    pub fn lend_matrices(&self, object: Object, mesh: Option<&Mesh>, use_them: impl FnOnce(&[Mat4])) -> Result<()> {
        self.read(object, |chunk, row| {
            let appearance = &chunk.appearances[row];
            use_them(match mesh {
                Some(mesh) => Matrix::as_mat4s(appearance.palette(appearance.get(mesh)?)),
                None => chunk.postures[row].joint_matrices(),
            });
            Ok(())
        })
    }

    /// Sets the same curves on many objects, to `value(object's index, name's index)`. If one is refused, none is set.
    pub fn set_curves_of_many(
        &self,
        objects: impl Iterator<Item = Object> + Clone,
        names: impl Iterator<Item = NameId> + Clone,
        value: impl Fn(usize, usize) -> f32,
    ) -> Result<()> {
        self.write_batch(
            objects.enumerate(),
            |item| item.1,
            |chunk, row, &(item, _)| {
                for (curve, _) in names.clone().enumerate() {
                    let value = value(item, curve);
                    ensure!(in_range(value), InvalidArgument, "value {curve} is {value}: not finite, or too large");
                }
                chunk.postures[row].check_room_for_curves(names.clone())
            },
            |chunk, row, &(item, _)| {
                for (curve, name) in names.clone().enumerate() {
                    chunk.postures[row].set_host_curve(name, Some(value(item, curve)));
                }
            },
        )
    }
}
