//! Per-joint weights for partial blends.

use std::sync::Arc;

use super::Skeleton;
use crate::base::asset::AssetType;
use crate::base::error::{Result, ensure};
use crate::base::persist::content_hash;
use crate::base::simd::{LANES, Lanes};

/// How much of a layer reaches each joint, from 0 to 1.
#[derive(Debug)]
pub struct JointMask {
    name: String,
    skeleton: Arc<Skeleton>,
    weights: Vec<Lanes>,
    content_hash: u64,
}

impl JointMask {
    /// A mask with one weight for each joint of the skeleton.
    pub fn new(name: impl Into<String>, skeleton: &Arc<Skeleton>, weights: &[f32]) -> Result<Arc<Self>> {
        let (name, count) = (name.into(), skeleton.joint_count());
        let given = weights.len();
        ensure!(given == count, InvalidArgument, "mask \"{name}\" has {given} weights for {count} joints");
        let mut lanes = vec![Lanes::ZERO; count.div_ceil(LANES)];
        for (index, (joint, &weight)) in skeleton.joints().iter().zip(weights).enumerate() {
            let (joint, sound) = (&joint.name, (0.0..=1.0).contains(&weight));
            ensure!(sound, InvalidArgument, "mask \"{name}\" gives \"{joint}\" the weight {weight}, outside 0 to 1");
            lanes[index / LANES].0[index % LANES] = weight;
        }
        let content_hash = content_hash(|writer| {
            writer.put(&name);
            writer.put(skeleton);
            writer.put(&lanes);
        });
        Ok(Arc::new(Self { name, skeleton: skeleton.clone(), weights: lanes, content_hash }))
    }

    /// A mask in which each named joint gives its weight to everything below it, down to the next named joint.
    /// The rest get 0.
    pub fn from_branches(
        name: impl Into<String>,
        skeleton: &Arc<Skeleton>,
        branches: &[(&str, f32)],
    ) -> Result<Arc<Self>> {
        let mut weights = vec![None; skeleton.joint_count()];
        for &(joint, weight) in branches {
            weights[skeleton.joint_index(joint)?] = Some(weight);
        }
        for joint in skeleton.parents_first() {
            weights[joint] = weights[joint].or_else(|| weights[skeleton.parent(joint)?]);
        }
        Self::new(name, skeleton, &weights.iter().map(|weight| weight.unwrap_or(0.0)).collect::<Vec<_>>())
    }

    /// The skeleton that it was made for.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// One weight for each joint.
    pub fn weights(&self) -> &[f32] {
        &bytemuck::cast_slice(&self.weights)[..self.skeleton.joint_count()]
    }

    pub(crate) fn lanes(&self) -> &[Lanes] {
        &self.weights
    }
}

impl AssetType for JointMask {
    const KIND: &'static str = "mask";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}
