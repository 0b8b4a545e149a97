//! An object's skeleton, pose and matrices.

use std::sync::Arc;

use glam::Mat4;

use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_CURVES;
use crate::base::name::NameId;
use crate::base::persist::{Persist, Reader, Writer};
use crate::base::simd::{LANES, Lanes, Simd};
use crate::rig::Skeleton;
use crate::rig::pose::{Matrix, Pose};

#[derive(Debug)]
pub(crate) struct Posture {
    pub skeleton: Arc<Skeleton>,
    /// Local transforms. An object that nothing animates keeps what was last written here.
    pub pose: Pose,
    /// In base space, as of the last output phase, one for each lane of the pose. Derived.
    pub matrices: Vec<Matrix>,
    /// The host's values, which win over the pose's. Sorted by name.
    host_curves: Vec<(NameId, f32)>,
}

impl Posture {
    pub fn new(skeleton: &Arc<Skeleton>) -> Self {
        let pose = skeleton.rest_pose().clone();
        let matrices = vec![Matrix::IDENTITY; pose.block_count() * LANES];
        Self { skeleton: skeleton.clone(), pose, matrices, host_curves: Vec::new() }
    }

    pub fn joint_matrices(&self) -> &[Mat4] {
        Matrix::as_mat4s(&self.matrices[..self.skeleton.joint_count()])
    }

    /// Whether every joint's matrix is finite.
    #[inline(always)]
    pub fn is_finite<S: Simd>(&self, simd: S) -> bool {
        // Zero times a number is zero only if the number is finite.
        let zero = Lanes::ZERO.load(simd);
        let mut sum = zero;
        for Matrix([left, right]) in &self.matrices[..self.skeleton.joint_count()] {
            sum += left.load(simd) * zero + right.load(simd) * zero;
        }
        <[f32; LANES]>::from(sum) == Lanes::ZERO.0
    }

    /// A curve's value, where `default` stands in for clips that lack it.
    pub fn curve(&self, name: NameId, default: f32) -> f32 {
        match self.host_curves.binary_search_by_key(&name, |curve| curve.0) {
            Ok(index) => self.host_curves[index].1,
            Err(_) => self.pose.curves.value(name, default),
        }
    }

    /// Refuses host values for these curves if they would pass the limit.
    pub fn check_room_for_curves(&self, names: impl Iterator<Item = NameId>) -> Result<()> {
        let added = names.filter(|name| self.host_curves.binary_search_by_key(name, |curve| curve.0).is_err()).count();
        ensure!(
            self.host_curves.len() + added <= MAX_CURVES,
            LimitExceeded,
            "an object holds at most {MAX_CURVES} curves"
        );
        Ok(())
    }

    /// Sets the host's value of a curve, or with `None` hands the curve back to the clips.
    pub fn set_host_curve(&mut self, name: NameId, value: Option<f32>) {
        match (self.host_curves.binary_search_by_key(&name, |curve| curve.0), value) {
            (Ok(index), Some(value)) => self.host_curves[index].1 = value,
            (Err(index), Some(value)) => self.host_curves.insert(index, (name, value)),
            (Ok(index), None) => drop(self.host_curves.remove(index)),
            (Err(_), None) => {}
        }
    }
}

impl Persist for Posture {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.skeleton);
        writer.put(&self.skeleton.layout_hash());
        writer.put(&self.pose);
        writer.put(&self.host_curves);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let mut posture = Self::new(&reader.get()?);
        let (layout, pose): (u64, Pose) = reader.get()?;
        // A reloaded skeleton with other joints starts from its rest pose.
        if layout == posture.skeleton.layout_hash() {
            ensure!(pose.block_count() == posture.pose.block_count(), InvalidData, "a pose does not fit its skeleton");
            posture.pose = pose;
        }
        posture.host_curves = reader.get()?;
        let curves = &posture.host_curves;
        let sound = curves.is_sorted_by(|a, b| a.0 < b.0) && curves.iter().all(|curve| curve.1.is_finite());
        ensure!(sound, InvalidData, "an object's curves are out of order or not finite");
        Ok(posture)
    }
}
