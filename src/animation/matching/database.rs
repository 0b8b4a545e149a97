//! The motion database: frames of clips, and their features.

use std::sync::Arc;

use super::channel::{MAX_FUTURE, MAX_PAST, MotionChannel};
use super::index::Index;
use super::take::Take;
use crate::animation::tasks::{PoseStack, PoseTask};
use crate::base::asset::AssetType;
use crate::base::error::{Error, Result, ensure};
use crate::base::json::JsonDocument;
use crate::base::limits::{MAX_MOTION_FEATURES, MAX_MOTION_TAGS, all_in_range};
use crate::base::persist::{Reader, Writer, content_hash, persist_struct};
use crate::base::simd::Simd;
use crate::base::sort::Sort;
use crate::base::transform::Transform;
use crate::rig::mirror::MirrorTable;
use crate::rig::{Clip, Skeleton, sides};

/// Frames of clips, indexed by their features for motion matching.
#[derive(Debug)]
pub struct MotionDatabase {
    pub(super) data: Cooked,
    mirror: Option<MirrorTable>,
    content_hash: u64,
    /// The JSON that it was built from. A package does not hold that.
    pub(super) document: Option<JsonDocument>,
    /// The hash of the version that the host loaded, before any of its clips was reloaded.
    pub(crate) origin: u64,
}

/// What a package holds of a database.
#[derive(Debug)]
pub(super) struct Cooked {
    pub name: String,
    pub skeleton: Arc<Skeleton>,
    pub takes: Vec<Take>,
    pub channels: Vec<MotionChannel>,
    /// The mean of each feature.
    pub means: Vec<f32>,
    pub tags: Vec<String>,
    /// For each frame, the seconds until playback must have left its take.
    pub runways: Vec<f32>,
    /// The left and the right foot's joints, lowest last.
    pub feet: Vec<Vec<u16>>,
    /// For each frame, a bit for each foot that is down.
    pub contacts: Vec<u8>,
    /// A pose that is its own mirror image, if any take is mirrored.
    pub symmetric: Option<Vec<Transform>>,
    pub index: Index,
}

persist_struct!(Cooked { name, skeleton, takes, channels, means, tags, runways, feet, contacts, symmetric, index });

/// Where a frame of a database comes from.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct MotionFrame<'a> {
    /// Its clip.
    pub clip: &'a Arc<Clip>,
    /// Seconds into the clip.
    pub time: f32,
    /// Whether it is of the mirrored copy.
    pub mirrored: bool,
    /// A bit for each of the database's [tags](MotionDatabase::tags) that it has.
    pub tags: u64,
    /// What is added to its cost, by rules and by the database itself.
    pub bias: f32,
    /// Whether a search can return it.
    pub searchable: bool,
}

impl MotionDatabase {
    pub(super) fn new(data: Cooked, document: Option<JsonDocument>) -> Self {
        let mirror = data.symmetric.as_ref().map(|pose| mirror_table(&data.skeleton, pose, &data.takes));
        let content_hash = content_hash(|writer| writer.put(&data));
        Self { data, mirror, content_hash, document, origin: content_hash }
    }

    /// The name by which other assets refer to it.
    pub fn name(&self) -> &str {
        &self.data.name
    }

    /// The skeleton of its clips.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.data.skeleton
    }

    /// How many frames it has, mirrored and excluded ones included. A clip's frames are consecutive.
    pub fn frame_count(&self) -> usize {
        self.data.runways.len()
    }

    /// How many features each frame has.
    pub fn feature_count(&self) -> usize {
        self.data.means.len()
    }

    /// The groups of its features, in order.
    pub fn channels(&self) -> &[MotionChannel] {
        &self.data.channels
    }

    /// The index of a channel, or an error that suggests the nearest.
    pub fn channel_index(&self, name: &str) -> Result<usize> {
        let names = || self.channels().iter().map(MotionChannel::name);
        names().position(|known| known == name).ok_or_else(|| Error::unknown_name("channel", name, names()))
    }

    /// Its tags, in the order of their bits.
    pub fn tags(&self) -> &[String] {
        &self.data.tags
    }

    /// A tag's bit, or an error that suggests the nearest.
    pub fn tag_mask(&self, name: &str) -> Result<u64> {
        let names = || self.tags().iter().map(String::as_str);
        let bit = names().position(|known| known == name).ok_or_else(|| Error::unknown_name("tag", name, names()))?;
        Ok(1 << bit)
    }

    /// Where a frame comes from.
    pub fn frame(&self, frame: usize) -> Result<MotionFrame<'_>> {
        self.check_frame(frame)?;
        let (take, index) = (&self.data.takes[self.take_of(frame)], &self.data.index);
        Ok(MotionFrame {
            clip: &take.clip,
            time: take.time_of(frame),
            mirrored: take.mirrored,
            tags: index.tags(frame),
            bias: index.bias(frame),
            searchable: index.is_searchable(frame),
        })
    }

    /// The frame nearest to a time of a clip, if the database has that copy of the clip.
    pub fn find_frame(&self, clip: &str, time: f32, mirrored: bool) -> Option<usize> {
        let take = self.data.takes.iter().find(|take| take.clip.name() == clip && take.mirrored == mirrored)?;
        Some(take.nearest_frame(time))
    }

    /// Writes a frame's features, in Sinew's axes and units.
    pub fn features(&self, frame: usize, out: &mut [f32]) -> Result<()> {
        self.check_frame(frame)?;
        self.check_feature_count(out.len())?;
        self.read_features(frame, out);
        Ok(())
    }

    /// The memory that it takes beside its clips, in bytes.
    pub fn size_in_bytes(&self) -> usize {
        let roots: usize = self.data.takes.iter().map(|take| size_of_val(&take.roots[..])).sum();
        self.data.index.size_in_bytes() + roots + 5 * self.frame_count()
    }

    pub(super) fn read_features(&self, frame: usize, out: &mut [f32]) {
        let mut stored = self.data.index.features(frame);
        for channel in self.channels() {
            for (feature, value) in channel.features().zip(&mut stored) {
                out[feature] = value / channel.scale + self.data.means[feature];
            }
        }
    }

    pub(super) fn check_frame(&self, frame: usize) -> Result<()> {
        let count = self.frame_count();
        ensure!(frame < count, InvalidArgument, "there is no frame {frame}: the database has {count}");
        Ok(())
    }

    pub(super) fn check_feature_count(&self, given: usize) -> Result<()> {
        let count = self.feature_count();
        ensure!(given == count, InvalidArgument, "there are {given} features, but the database has {count}");
        Ok(())
    }

    /// The names of its clips' curves, with repeats.
    pub(crate) fn curve_names(&self) -> impl Iterator<Item = &str> {
        self.data.takes.iter().flat_map(|take| take.clip.curve_names())
    }

    pub(super) fn take_of(&self, frame: usize) -> usize {
        self.data.takes.partition_point(|take| take.first as usize <= frame) - 1
    }

    /// Pushes a take's pose, relative to its root.
    pub(super) fn push_pose<S: Simd>(&self, simd: S, take: usize, time: f32, stack: &mut PoseStack) {
        push_pose(simd, &self.data.takes[take], self.mirror.as_ref(), time, stack);
    }

    pub(crate) fn save(&self, writer: &mut Writer) {
        writer.put(&self.data);
    }

    pub(crate) fn load(reader: &mut Reader) -> Result<Arc<Self>> {
        let data: Cooked = reader.get()?;
        data.check()?;
        Ok(Arc::new(Self::new(data, None)))
    }
}

impl Cooked {
    /// Refuses loaded data that could not have been built.
    fn check(&self) -> Result<()> {
        let (joints, mut frames, mut features) = (self.skeleton.joint_count(), 0, 0);
        for take in &self.takes {
            self.skeleton.check_layout(take.clip.skeleton(), format_args!("clip \"{}\"", take.clip.name()))?;
            let sound = take.first as usize == frames
                && take.roots.len() > 1
                && take.interval() > 1e-6
                && all_in_range(&take.drift.to_array())
                && take.roots.iter().all(|root| all_in_range(&root.offset.extend(root.yaw).to_array()));
            ensure!(sound, InvalidData, "its copy of clip \"{}\" is garbled", take.clip.name());
            frames = take.frames().end;
        }
        for channel in &self.channels {
            let sound = channel.start as usize == features
                && (1e-20..1e20).contains(&channel.scale)
                && channel.joints.iter().all(|&joint| usize::from(joint) < joints)
                && channel.times.iter().all(|time| (-MAX_PAST..=MAX_FUTURE).contains(time));
            ensure!(sound, InvalidData, "its channel \"{}\" is garbled", channel.name);
            features = channel.features().end;
        }
        let sound = frames > 0
            && (self.runways.len(), self.contacts.len(), self.means.len()) == (frames, frames, features)
            && (1..=MAX_MOTION_FEATURES).contains(&features.max(self.channels.len()))
            && self.tags.len() <= MAX_MOTION_TAGS
            && all_in_range(&self.means)
            && all_in_range(&self.runways)
            && self.feet.len() <= 2
            && self.feet.iter().flatten().all(|&joint| usize::from(joint) < joints)
            && self.symmetric.as_ref().is_none_or(|pose| pose.len() == joints);
        ensure!(sound, InvalidData, "its sizes disagree");
        self.symmetric.iter().flatten().try_for_each(|local| local.checked().map(drop))?;
        self.index.check(frames, features)
    }
}

pub(super) fn mirror_table(skeleton: &Skeleton, symmetric: &[Transform], takes: &[Take]) -> MirrorTable {
    let mut curves: Vec<&str> = takes.iter().flat_map(|take| take.clip.curve_names()).collect();
    curves.order_by(Ord::cmp);
    curves.dedup();
    MirrorTable::new(skeleton, &sides::joint_pairs(skeleton), Some(symmetric), &curves)
}

pub(super) fn push_pose<S: Simd>(simd: S, take: &Take, mirror: Option<&MirrorTable>, time: f32, stack: &mut PoseStack) {
    stack.run(simd, PoseTask::Sample(&take.clip, time));
    take.take_root_out(time, stack.top());
    if let Some(table) = mirror.filter(|_| take.mirrored) {
        stack.run(simd, PoseTask::Mirror(table));
    }
}

impl AssetType for MotionDatabase {
    const KIND: &'static str = "motion_database";

    fn name(&self) -> &str {
        &self.data.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}
