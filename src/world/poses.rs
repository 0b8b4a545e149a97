//! Layers, poses, joints and curves.

use glam::Mat4;

use super::World;
use crate::animation::layers::{Layer, LayerUpdate};
use crate::base::error::{Result, ensure};
use crate::base::handle::Object;
use crate::base::limits::in_range;
use crate::base::name::NameId;
use crate::base::transform::{Transform, WorldTransform};

/// Refuses a buffer with room for fewer than `needed` items.
pub(super) fn check_room(room: usize, needed: usize, what: &str) -> Result<usize> {
    ensure!(room >= needed, InvalidArgument, "the buffer holds {room} {what}, but {needed} are needed");
    Ok(needed)
}

impl World {
    /// Replaces an object's layers, from the bottom up. With none, its pose stays as it was last written.
    pub fn set_layers(&self, object: Object, layers: &[Layer]) -> Result<()> {
        self.write(object, |chunk, row| chunk.layers[row].set(layers, &mut chunk.postures[row]))
    }

    /// One of an object's layers as it is now, or `None` past the last.
    pub fn layer(&self, object: Object, index: usize) -> Result<Option<Layer>> {
        self.read(object, |chunk, row| Ok(chunk.layers[row].as_slice().get(index).cloned()))
    }

    /// Sets times and weights of many objects' layers. If one item is refused, none is applied.
    pub fn update_layers(&self, updates: impl IntoIterator<Item = LayerUpdate, IntoIter: Clone>) -> Result<()> {
        self.write_batch(
            updates.into_iter(),
            |update| update.object,
            |chunk, row, update| chunk.layers[row].check_update(update),
            |chunk, row, update| chunk.layers[row].update(update),
        )
    }

    /// Copies every joint's local transform, as it is now, into `locals`. Returns the number of joints.
    pub fn read_pose(&self, object: Object, locals: &mut [Transform]) -> Result<usize> {
        self.read(object, |chunk, row| {
            let (posture, outward) = (&chunk.postures[row], self.outward());
            let count = check_room(locals.len(), posture.skeleton.joint_count(), "transforms")?;
            (0..count).for_each(|joint| locals[joint] = outward.transform(posture.pose.get(joint)));
            Ok(count)
        })
    }

    /// Sets the local transforms of the joints from `first_joint` on.
    ///
    /// Later phases work on them. The next pose phase overwrites them, unless nothing animates the object.
    pub fn write_pose(&self, object: Object, first_joint: usize, locals: &[Transform]) -> Result<()> {
        self.write(object, |chunk, row| {
            let (posture, inward) = (&mut chunk.postures[row], self.inward());
            posture.skeleton.check_joint(first_joint.saturating_add(locals.len().saturating_sub(1)))?;
            for (joint, local) in posture.skeleton.joints()[first_joint..].iter().zip(locals) {
                local.checked().map_err(|error| error.within(format_args!("joint \"{}\"", joint.name)))?;
            }
            for (joint, local) in (first_joint..).zip(locals) {
                posture.pose.set(joint, inward.transform(local.checked()?));
            }
            Ok(())
        })
    }

    /// Where one joint is in the world, from the pose as it is now. Its scale is the base's.
    pub fn joint_in_world(&self, object: Object, joint: usize) -> Result<WorldTransform> {
        self.read(object, |chunk, row| {
            chunk.postures[row].skeleton.check_joint(joint)?;
            Ok(self.outward().world_transform(chunk.families().joint_in_world(row, joint)))
        })
    }

    /// Copies every joint's matrix in base space, as of the last output phase. Returns the number of joints.
    pub fn model_matrices(&self, object: Object, matrices: &mut [Mat4]) -> Result<usize> {
        self.read(object, |chunk, row| {
            let own = chunk.postures[row].joint_matrices();
            check_room(matrices.len(), own.len(), "matrices").inspect(|_| self.outward().copy_matrices(own, matrices))
        })
    }

    /// A curve's value as it is now. One that neither the host nor a clip gives is 0.
    pub fn curve(&self, object: Object, name: impl Into<NameId>) -> Result<f32> {
        self.read(object, |chunk, row| Ok(chunk.families().curve(row, name.into(), 0.0)))
    }

    /// Sets curves, such as morph weights, over whatever the clips give, until they are cleared.
    pub fn set_curves(&self, object: Object, curves: impl IntoIterator<Item = (NameId, f32)>) -> Result<()> {
        // The caller's iterator may read this world, so it runs while no lock is held.
        let curves: smallvec::SmallVec<[_; 256]> = curves.into_iter().collect();
        let curves = curves.iter().copied();
        self.write(object, |chunk, row| {
            for (index, (_, value)) in curves.clone().enumerate() {
                ensure!(
                    in_range(value),
                    InvalidArgument,
                    "item {index}: the value {value} is not finite or is too large"
                );
            }
            let posture = &mut chunk.postures[row];
            posture.check_room_for_curves(curves.clone().map(|curve| curve.0))?;
            curves.for_each(|(name, value)| posture.set_host_curve(name, Some(value)));
            Ok(())
        })
    }

    /// Hands a curve back to the clips.
    pub fn clear_curve(&self, object: Object, name: impl Into<NameId>) -> Result<()> {
        self.write(object, |chunk, row| {
            chunk.postures[row].set_host_curve(name.into(), None);
            Ok(())
        })
    }
}
