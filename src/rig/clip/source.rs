//! A clip as authored, before it is encoded.

use glam::{Quat, Vec3};

use super::allowance::Allowance;
use super::keys::{EulerOrder, Keys, RotationKeys, Side};
use crate::base::axes::AxisMap;
use crate::base::error::{Error, Result, ensure};
use crate::base::limits::{MAX_CURVES, in_range};
use crate::base::name::NameId;
use crate::base::transform::Transform;
use crate::rig::Skeleton;

/// The keys of one joint, relative to its parent. What has no keys stays at rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct JointTrack {
    /// The joint's index in the skeleton.
    pub joint: usize,
    /// Metres.
    pub translation: Option<Keys<Vec3>>,
    /// In any of the three forms.
    pub rotation: Option<RotationKeys>,
    /// Along each local axis.
    pub scale: Option<Keys<Vec3>>,
}

/// A named float. One that has the name of a morph target drives it.
#[derive(Clone, Debug, PartialEq)]
pub struct CurveTrack {
    /// Unique in its clip.
    pub name: String,
    /// Its keys.
    pub keys: Keys<f32>,
}

/// Keyframes on the author's own clock, in Sinew's axes. [`Clip::new`](crate::Clip::new) encodes them for playing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ClipSource {
    /// The name by which other assets refer to the clip.
    pub name: String,
    /// At most one for each joint.
    pub joints: Vec<JointTrack>,
    /// Named floats.
    pub curves: Vec<CurveTrack>,
    /// The first and last second to keep. Without it, the clip runs from its earliest key to its latest.
    pub range: Option<(f32, f32)>,
    /// Whether it is meant to repeat. A loop that ends in another pose than it starts in gains one closing interval.
    pub looping: bool,
    /// The second from which another clip may take over, on the author's clock.
    pub cut: Option<f32>,
    /// Words to file it under, such as `walk` or `injured`.
    pub tags: Vec<String>,
    pub(crate) allowance: Allowance,
}

impl ClipSource {
    /// A clip with no tracks yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The key times of each track.
    pub fn timelines(&self) -> impl Iterator<Item = &[f32]> {
        let joints = self.joints.iter().flat_map(|track| {
            let [translation, scale] = [&track.translation, &track.scale].map(|keys| Some(&keys.as_ref()?.times[..]));
            [translation, track.rotation.as_ref().map(RotationKeys::times), scale]
        });
        joints.flatten().chain(self.curves.iter().map(|curve| &curve.keys.times[..]))
    }

    /// Its first and last second on the author's clock.
    pub fn span(&self) -> (f32, f32) {
        let spans = self.timelines().filter_map(|times| Some((*times.first()?, *times.last()?)));
        self.range.or_else(|| spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))).unwrap_or_default()
    }

    /// Checks that it is well formed and fits the skeleton, and returns a view that evaluates it exactly.
    pub fn sampler<'a>(&'a self, skeleton: &'a Skeleton) -> Result<SourceSampler<'a>> {
        self.check(skeleton).map_err(|error| error.within(format_args!("clip \"{}\"", self.name)))?;
        Ok(SourceSampler { source: self, skeleton })
    }

    fn check(&self, skeleton: &Skeleton) -> Result<()> {
        if let Some((start, end)) = self.range {
            let sound = in_range(start) && in_range(end) && start <= end;
            ensure!(sound, InvalidArgument, "its range, {start} s to {end} s, is not finite or runs backwards");
        }
        ensure!(self.cut.is_none_or(in_range), InvalidArgument, "its cut time is not finite");
        let mut seen = vec![false; skeleton.joint_count()];
        for track in &self.joints {
            skeleton.check_joint(track.joint)?;
            let name = &skeleton.joints()[track.joint].name;
            ensure!(!std::mem::replace(&mut seen[track.joint], true), InvalidArgument, "\"{name}\" has two tracks");
            let place = |part| move |error: Error| error.within(format_args!("the {part} of \"{name}\""));
            track.translation.iter().try_for_each(Keys::check).map_err(place("translation"))?;
            track.rotation.iter().try_for_each(RotationKeys::check).map_err(place("rotation"))?;
            track.scale.iter().try_for_each(Keys::check).map_err(place("scale"))?;
        }
        let count = self.curves.len();
        ensure!(count <= MAX_CURVES, LimitExceeded, "it has {count} curves, over the limit of {MAX_CURVES}");
        let mut seen = std::collections::BTreeSet::new();
        for CurveTrack { name, keys } in &self.curves {
            ensure!(!name.is_empty(), InvalidArgument, "a curve has no name");
            ensure!(seen.insert(NameId::of(name)), InvalidArgument, "two curves are named \"{name}\"");
            keys.check().map_err(|error| error.within(format_args!("curve \"{name}\"")))?;
        }
        Ok(())
    }

    /// Changes its axes and unit. Curves are left as they are.
    pub fn convert(&mut self, map: &AxisMap) {
        for track in &mut self.joints {
            track.translation = track.translation.as_ref().map(|keys| keys.map(|value| map.vector(value)));
            track.scale = track.scale.as_ref().map(|keys| keys.map(|value| map.scale(value)));
            track.rotation = track.rotation.as_ref().map(|rotation| match rotation {
                RotationKeys::Quaternion(keys) => {
                    RotationKeys::Quaternion(keys.map(|value| map.rotation(Quat::from_vec4(value)).into()))
                }
                RotationKeys::AxisAngle(keys) => {
                    RotationKeys::AxisAngle(keys.map(|value| map.spin(value.truncate()).extend(value.w)))
                }
                RotationKeys::Euler(order, keys) => {
                    let axes = order.axes().map(|axis| map.scale(Vec3::AXES[axis]).max_position());
                    let order = EulerOrder::ALL.into_iter().find(|order| order.axes() == axes).unwrap_or(*order);
                    RotationKeys::Euler(order, keys.map(|angles| map.spin(angles)))
                }
            });
        }
    }
}

/// Evaluates a checked [`ClipSource`] exactly, and slowly. It is what a clip's error is measured against.
#[derive(Clone, Copy, Debug)]
pub struct SourceSampler<'a> {
    pub(crate) source: &'a ClipSource,
    pub(crate) skeleton: &'a Skeleton,
}

impl SourceSampler<'_> {
    /// Replaces `locals` with every joint's local transform at a time on the author's clock.
    pub fn sample(&self, time: f32, locals: &mut Vec<Transform>) {
        locals.clear();
        locals.extend(self.skeleton.joints().iter().map(|joint| joint.rest));
        for track in &self.source.joints {
            let local = &mut locals[track.joint];
            local.translation = track.translation.as_ref().map_or(local.translation, |keys| keys.at(time, Side::After));
            local.rotation = track.rotation.as_ref().map_or(local.rotation, |keys| keys.at(time, Side::After));
            local.scale = track.scale.as_ref().map_or(local.scale, |keys| keys.at(time, Side::After));
        }
    }

    /// Each curve's value at a time on the author's clock, in the source's order.
    pub fn curves(&self, time: f32) -> impl Iterator<Item = f32> {
        self.source.curves.iter().map(move |curve| curve.keys.at(time, Side::After))
    }
}
