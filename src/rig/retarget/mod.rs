//! Playing one rig's motion on another.

mod authored;
mod bake;
mod bind_pose;
mod calibration;
pub mod humanoid;
mod mapping;
mod names;
mod travel;

use std::sync::Arc;

use glam::{Quat, Vec3};

pub(crate) use self::calibration::Calibration;
use self::humanoid::Humanoid;
use self::mapping::Mapping;
use super::clip::source::SourceSampler;
use super::{Clip, Mesh, Skeleton};
use crate::base::asset::AssetType;
use crate::base::error::{Result, ensure};
use crate::base::persist::content_hash;
use crate::base::simd::FloatMode;
use crate::base::transform::Transform;

/// Poses taken from each clip that a retargeter learns from.
const POSES_PER_CLIP: usize = 96;

/// What a [`Retargeter`] cannot find out from the two skeletons.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct RetargetSettings {
    /// Overrides: a target joint, and the source joint that it follows, or `None` to leave it at rest.
    pub joints: Vec<(String, Option<String>)>,
    /// Skinned meshes of either rig. Their bind pose stands in for a rest pose that does not stand.
    pub meshes: Vec<Arc<Mesh>>,
    pub(crate) poses: Vec<Vec<Transform>>,
}

impl RetargetSettings {
    /// Shows how the source's joints bend, and how it stands. A source whose rest pose is no standing pose, as in much
    /// mocap, needs at least one clip; walking or standing serves best.
    pub fn learn_from(&mut self, clip: &Clip) {
        self.poses.extend(spread(0.0, clip.duration()).map(|time| clip.local_pose(time)));
    }

    /// [`learn_from`](Self::learn_from), for a clip that is not encoded yet.
    pub fn learn_from_source(&mut self, sampler: &SourceSampler) {
        let (_mode, (start, end)) = (FloatMode::standard(), sampler.source.span());
        for time in spread(start, end) {
            let mut pose = Vec::new();
            sampler.sample(time, &mut pose);
            self.poses.push(pose);
        }
    }
}

fn spread(start: f32, end: f32) -> impl Iterator<Item = f32> {
    (0..POSES_PER_CLIP).map(move |index| start + (end - start) * (index as f32 + 0.5) / POSES_PER_CLIP as f32)
}

/// A map from one skeleton's poses to another's. It bakes clips, and as a component it retargets a parent's pose live.
#[derive(Debug)]
pub struct Retargeter {
    name: String,
    source: Arc<Skeleton>,
    target: Arc<Skeleton>,
    mapping: Mapping,
    content_hash: u64,
}

/// Working memory for [`Retargeter::map_pose`].
#[derive(Debug, Default)]
pub(crate) struct RetargetScratch {
    source: Vec<Transform>,
    target: Vec<Transform>,
    /// The result: the target's local transforms.
    pub locals: Vec<Transform>,
}

impl Retargeter {
    /// Maps two humanoids by their body parts, and any other two rigs by their joints' names.
    pub fn new(
        name: impl Into<String>,
        source: &Arc<Skeleton>,
        target: &Arc<Skeleton>,
        settings: &RetargetSettings,
    ) -> Result<Arc<Self>> {
        Self::build(name.into(), source, target, settings).map(Arc::new)
    }

    fn build(
        name: String,
        source: &Arc<Skeleton>,
        target: &Arc<Skeleton>,
        settings: &RetargetSettings,
    ) -> Result<Self> {
        let _mode = FloatMode::standard();
        let fits = settings.poses.iter().all(|pose| pose.len() == source.joint_count());
        ensure!(fits, Mismatch, "retargeter \"{name}\" learns from a clip that is not for \"{}\"", source.name());
        let mapping =
            Mapping::new(source, target, settings).map_err(|it| it.within(format_args!("retargeter \"{name}\"")))?;
        let content_hash = content_hash(|writer| {
            writer.put(&name);
            writer.put(source);
            writer.put(target);
            writer.put(&settings.joints);
            writer.put(&settings.meshes);
            writer.put(&settings.poses);
        });
        Ok(Self { name, source: source.clone(), target: target.clone(), mapping, content_hash })
    }

    /// The skeleton whose motion it takes.
    pub fn source(&self) -> &Arc<Skeleton> {
        &self.source
    }

    /// The skeleton that it animates.
    pub fn target(&self) -> &Arc<Skeleton> {
        &self.target
    }

    /// The target's size over the source's, by which travel is scaled. For humanoids it is the ratio of their legs.
    pub fn scale(&self) -> f32 {
        self.mapping.travel.scale
    }

    /// The source joint that a target joint mostly follows, if any.
    pub fn source_joint(&self, target_joint: usize) -> Option<usize> {
        let rule = self.mapping.rules.get(target_joint)?.as_ref()?;
        Some(rule.sources[usize::from(rule.share > 0.5)].0)
    }

    /// The source's and the target's body parts, if they were mapped as humanoids.
    pub fn bodies(&self) -> Option<&[Humanoid; 2]> {
        self.mapping.bodies.as_ref()
    }

    /// Turns the source's local transforms into the target's, in `scratch.locals`.
    pub(crate) fn map_pose(&self, source_locals: impl Iterator<Item = Transform>, scratch: &mut RetargetScratch) {
        let RetargetScratch { source, target, locals } = scratch;
        source.clear();
        source.extend(source_locals);
        self.source.accumulate(source);
        locals.clear();
        locals.extend(self.target.joints().iter().map(|joint| joint.rest));
        target.resize(locals.len(), Transform::IDENTITY);
        for joint in self.target.parents_first() {
            let parent = self.target.parent(joint).map_or(Transform::IDENTITY, |parent| target[parent]);
            if let Some(rule) = &self.mapping.rules[joint] {
                let turn = |(from, offset): (usize, Quat)| source[from].rotation * offset;
                let first = turn(rule.sources[0]);
                let wanted = if rule.share > 0.0 { first.lerp(turn(rule.sources[1]), rule.share) } else { first };
                locals[joint].rotation = (parent.rotation.conjugate() * wanted).normalize();
            }
            target[joint] = parent * locals[joint];
        }
        let root = self.mapping.travel.roots[1];
        let parent = self.target.parent(root).map_or(Transform::IDENTITY, |parent| target[parent]);
        let shift = parent.rotation.conjugate() * self.mapping.travel.shift(source, target) / parent.scale;
        locals[root].translation += if shift.is_finite() { shift } else { Vec3::ZERO };
    }
}

impl AssetType for Retargeter {
    const KIND: &'static str = "retargeter";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}
