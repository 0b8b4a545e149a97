//! Animation clips: authored keys, and the form that is sampled at run time.

mod accuracy;
mod allowance;
mod channel;
mod compact;
mod decode;
mod fast;
mod fast_encoder;
pub mod keys;
mod linear;
mod looping;
pub mod source;
mod stored;
mod tracks;

use std::sync::{Arc, OnceLock};

use self::accuracy::ErrorMetric;
use self::channel::{Channels, Join};
use self::compact::CompactKeys;
use self::fast::FastKeys;
use self::keys::{Keys, Side};
use self::source::ClipSource;
use super::Skeleton;
use super::analysis::{Analysis, AnalysisSettings};
use super::pose::Pose;
use crate::base::asset::AssetType;
use crate::base::budget::Budget;
use crate::base::error::{Result, ensure};
use crate::base::limits::in_range;
use crate::base::name::NameId;
use crate::base::persist::content_hash;
use crate::base::simd::{FloatMode, Simd, SimdLevel, dispatch};
use crate::base::sort::Sort;
use crate::base::transform::Transform;

/// What measuring the error of one joint at one key costs, as if it were memory.
pub(crate) const MEASURED_JOINT_BYTES: usize = 8;

/// How a clip's keys are stored. Either is sampled in place, and holds the same error bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// The quickest to sample.
    #[default]
    Fast,
    /// A fraction of the size, and a few times slower to sample.
    Compact,
}

impl std::fmt::Display for Encoding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(if *self == Self::Fast { "fast" } else { "compact" })
    }
}

/// How closely a clip must follow its source, and how it is stored.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClipSettings {
    /// The farthest that a point of skin may stray, in metres, measured in base space. The default is 0.1 mm.
    pub max_error: f32,
    /// How far from each joint those points lie, in metres, unless its skin reaches farther. The default is 3 cm.
    pub shell_distance: f32,
    /// Speed or size. The default is speed.
    pub encoding: Encoding,
}

impl Default for ClipSettings {
    fn default() -> Self {
        Self { max_error: 1e-4, shell_distance: 0.03, encoding: Encoding::Fast }
    }
}

#[derive(Debug)]
struct Curve {
    id: NameId,
    name: String,
    /// Linear, with a repeated time at each jump.
    keys: Keys<f32>,
}

#[derive(Debug)]
enum JointKeys {
    Fast(FastKeys),
    Compact(CompactKeys),
}

impl JointKeys {
    /// The keys, and their measured error in metres.
    fn encode(channels: &Channels, metric: &ErrorMetric, encoding: Encoding, budget: &Budget) -> Result<(Self, f32)> {
        let fast = || fast_encoder::encode(channels, metric, budget).map(|(keys, error)| (Self::Fast(keys), error));
        if encoding == Encoding::Fast {
            return fast();
        }
        crate::base::features::COOKING.require()?;
        let (keys, error) = compact::encode(channels, metric, budget)?;
        // The bound matters more than the size.
        let closer = (error > metric.bound).then(fast).transpose()?.filter(|fast| fast.1 < error);
        Ok(closer.unwrap_or((Self::Compact(keys), error)))
    }
}

/// An immutable animation. Sampling it takes no state, so any time costs the same as the next.
#[derive(Debug)]
pub struct Clip {
    name: String,
    skeleton: Arc<Skeleton>,
    source_start: f32,
    duration: f32,
    looping: bool,
    cut: Option<f32>,
    tags: Vec<String>,
    error: f32,
    joints: JointKeys,
    /// Sorted by id.
    curves: Vec<Curve>,
    content_hash: u64,
    /// Made when first asked for.
    analysis: OnceLock<Arc<Analysis>>,
}

impl Clip {
    /// Encodes a clip for a skeleton. It plays on any skeleton with the same layout.
    pub fn new(skeleton: &Arc<Skeleton>, source: &ClipSource, settings: &ClipSettings) -> Result<Arc<Self>> {
        let _mode = FloatMode::standard();
        for (name, value) in [("max_error", settings.max_error), ("shell_distance", settings.shell_distance)] {
            ensure!(value > 0.0 && in_range(value), InvalidArgument, "{name} is {value}, but must be above 0");
        }
        let mut channels = Channels::new(source.sampler(skeleton)?);
        let metric = ErrorMetric::new(skeleton, &channels, settings);
        if source.looping {
            looping::close(&mut channels, skeleton, &metric);
        }
        let budget = &source.budget();
        let encoded = JointKeys::encode(&channels, &metric, settings.encoding, budget)
            .and_then(|joints| Ok((joints, curves(source, &channels, budget)?)));
        let ((joints, error), curves) =
            encoded.map_err(|error| error.within(format_args!("clip \"{}\"", source.name)))?;
        let mut clip = Self {
            name: source.name.clone(),
            skeleton: skeleton.clone(),
            source_start: channels.source_start,
            duration: channels.duration(),
            looping: source.looping,
            cut: source.cut.map(|cut| (cut - channels.source_start).clamp(0.0, channels.duration())),
            tags: source.tags.clone(),
            error,
            joints,
            curves,
            content_hash: 0,
            analysis: OnceLock::new(),
        };
        clip.content_hash = content_hash(|writer| clip.save(writer));
        Ok(Arc::new(clip))
    }

    /// The name by which other assets refer to it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The skeleton that it was made for.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// Its length in seconds. Its own time runs from 0 to this.
    pub fn duration(&self) -> f32 {
        self.duration
    }

    /// What its time 0 is on the author's clock.
    pub fn source_start(&self) -> f32 {
        self.source_start
    }

    /// Whether it was made to repeat.
    pub fn is_looping(&self) -> bool {
        self.looping
    }

    /// The time from which another clip may take over, if its author gave one.
    pub fn cut_time(&self) -> Option<f32> {
        self.cut
    }

    /// The words that its author filed it under.
    pub fn tags(&self) -> &[String] {
        &self.tags
    }

    /// The worst error that was measured, in metres. It exceeds the bound only where f32 cannot resolve the bound.
    pub fn error(&self) -> f32 {
        self.error
    }

    /// How its keys are stored. A clip that only [`Encoding::Fast`] can hold within its bound has that encoding.
    pub fn encoding(&self) -> Encoding {
        match self.joints {
            JointKeys::Fast(_) => Encoding::Fast,
            JointKeys::Compact(_) => Encoding::Compact,
        }
    }

    /// The memory that its keys take, in bytes.
    pub fn size_in_bytes(&self) -> usize {
        let curves = self.curves.iter().map(|curve| 2 * size_of_val(&curve.keys.times[..]));
        let joints = match &self.joints {
            JointKeys::Fast(keys) => keys.size_in_bytes(),
            JointKeys::Compact(keys) => keys.size_in_bytes(),
        };
        joints + curves.sum::<usize>()
    }

    /// The names of its curves.
    pub fn curve_names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.curves.iter().map(|curve| curve.name.as_str())
    }

    /// A curve's value at a time, if it has that curve.
    pub fn curve(&self, name: impl Into<NameId>, time: f32) -> Option<f32> {
        let index = self.curves.binary_search_by_key(&name.into(), |curve| curve.id).ok()?;
        Some(self.curves[index].keys.at(self.clamp(time), Side::After))
    }

    /// Every joint's local transform at a time, in Sinew's axes. This is for tools: it allocates.
    pub fn local_pose(&self, time: f32) -> Vec<Transform> {
        let _mode = FloatMode::standard();
        let mut pose = Pose::default();
        dispatch!(SimdLevel::Best.resolve(), simd => self.sample(simd, time, &mut pose));
        let unit = |local: Transform| Transform { rotation: local.rotation.normalize(), ..local };
        (0..self.skeleton.joint_count()).map(|joint| unit(pose.get(joint))).collect()
    }

    /// Writes the pose at a time, which is held within the clip. Rotations come out close to unit length.
    #[inline(always)]
    pub(crate) fn sample<S: Simd>(&self, simd: S, time: f32, pose: &mut Pose) {
        let time = self.clamp(time);
        match &self.joints {
            JointKeys::Fast(keys) => keys.sample(simd, time, pose),
            JointKeys::Compact(keys) => keys.sample(simd.level(), time, pose),
        }
        if !self.curves.is_empty() {
            self.sample_curves(time, pose);
        }
    }

    /// Its root motion and foot contacts, with everything guessed.
    pub(crate) fn analysis(&self) -> &Arc<Analysis> {
        self.analysis.get_or_init(|| Arc::new(Analysis::new(self, AnalysisSettings::of(self))))
    }

    fn sample_curves(&self, time: f32, pose: &mut Pose) {
        pose.curves.assign(self.curves.iter().map(|curve| (curve.id, curve.keys.at(time, Side::After))));
    }

    #[inline]
    fn clamp(&self, time: f32) -> f32 {
        if time > 0.0 { time.min(self.duration) } else { 0.0 }
    }
}

impl AssetType for Clip {
    const KIND: &'static str = "clip";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

/// The share of a curve's range (or of 1, if that is more) by which it may stray from its source.
const CURVE_TOLERANCE: f32 = 1e-4;

fn curves(source: &ClipSource, channels: &Channels, budget: &Budget) -> Result<Vec<Curve>> {
    let mut budget = channel::KeyBudget::new(budget);
    let mut curves = Vec::with_capacity(source.curves.len());
    for (track, channel) in source.curves.iter().zip(&channels.curves) {
        let size = track.keys.values.iter().fold(1.0, |size: f32, value| size.max(value.abs()));
        let mut points = channel.polyline(CURVE_TOLERANCE * size, Join::Chord, &mut budget)?;
        if points.iter().all(|point| point.value == points[0].value) {
            points.truncate(1);
        }
        let (times, values) = points.iter().map(|point| (point.moment.time, point.value.x)).unzip();
        curves.push(Curve { id: NameId::of(&track.name), name: track.name.clone(), keys: Keys::linear(times, values) });
    }
    curves.order_by_key(|curve| curve.id);
    Ok(curves)
}
