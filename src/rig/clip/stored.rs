//! A clip as a package holds it. Loading checks everything that sampling relies on.

use std::sync::Arc;

use super::compact::CompactKeys;
use super::fast::{FastKeys, LOAD, Row, Stream, Timeline};
use super::keys::Keys;
use super::{Clip, Curve, JointKeys};
use crate::base::error::{Result, ensure, error};
use crate::base::limits::{MAX_CURVES, all_in_range, in_range};
use crate::base::name::NameId;
use crate::base::persist::{Persist, Reader, Writer, hash_bytes, persist_struct};
use crate::base::simd::LANES;
use crate::rig::Skeleton;
use crate::rig::pose::{Part, Pose};

const FAST: u8 = 0;
const COMPACT: u8 = 1;

impl Clip {
    pub(crate) fn save(&self, writer: &mut Writer) {
        writer.put(&self.name);
        writer.put(&self.skeleton);
        writer.put(&[self.source_start, self.duration, self.error]);
        writer.put(&self.looping);
        writer.put(&self.cut);
        writer.put(&self.tags);
        writer.put(&self.curves);
        match &self.joints {
            JointKeys::Fast(keys) => {
                writer.put(&FAST);
                keys.save(writer);
            }
            JointKeys::Compact(keys) => {
                writer.put(&COMPACT);
                keys.save(writer, &self.skeleton);
            }
        }
    }

    /// Reads a clip that fills the rest of the reader.
    pub(crate) fn load(reader: &mut Reader) -> Result<Arc<Self>> {
        let content_hash = hash_bytes(reader.remaining());
        let (name, skeleton): (String, Arc<Skeleton>) = reader.get()?;
        let [source_start, duration, error]: [f32; 3] = reader.get()?;
        let (looping, cut): (bool, Option<f32>) = reader.get()?;
        let times_are_sound = source_start.is_finite()
            && duration.is_finite()
            && duration >= 0.0
            && cut.is_none_or(|cut| (0.0..=duration).contains(&cut));
        ensure!(times_are_sound, InvalidData, "its start, duration or cut time is invalid");
        let (tags, curves): (Vec<String>, Vec<Curve>) = reader.get()?;
        let sorted = curves.is_sorted_by(|a, b| a.id < b.id);
        ensure!(sorted && curves.len() <= MAX_CURVES, InvalidData, "its curves are out of order or too many");
        let joints = match reader.get()? {
            FAST => JointKeys::Fast(FastKeys::load(reader, &skeleton)?),
            COMPACT => JointKeys::Compact(CompactKeys::load(reader, &skeleton)?),
            other => return Err(error!(Unsupported, "its encoding, number {other}, is newer than this library")),
        };
        let clip = Self {
            name,
            skeleton,
            source_start,
            duration,
            looping,
            cut,
            tags,
            error,
            joints,
            curves,
            content_hash,
            analysis: Default::default(),
        };
        Ok(Arc::new(clip))
    }
}

impl Persist for Curve {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.name);
        writer.put(&self.keys.times);
        writer.put(&self.keys.values);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let name: String = reader.get()?;
        let keys = Keys::linear(reader.get()?, reader.get()?);
        keys.check().map_err(|error| error.within(format_args!("curve \"{name}\"")))?;
        Ok(Self { id: NameId::of(&name), name, keys })
    }
}

impl Persist for Timeline {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.times);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let times: Vec<f32> = reader.get()?;
        let sound = times.first() == Some(&0.0) && times.is_sorted() && times.iter().all(|time| time.is_finite());
        ensure!(sound, InvalidData, "its key times do not ascend from 0");
        Ok(Self::new(times))
    }
}

persist_struct!(Row { step, shuffle, offsets, index });

impl Persist for Stream {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.timeline);
        writer.put(&self.rows);
        writer.put(&(self.frame_size as u32));
        writer.bytes.extend_from_slice(&self.frames);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let (timeline, rows): (Timeline, Vec<Row>) = reader.get()?;
        let frame_size = reader.get::<u32>()? as usize;
        let frames = reader.take(frame_size.saturating_mul(timeline.times.len()).saturating_add(LOAD))?.to_vec();
        let fits = |row: &Row| {
            all_in_range(&row.step.0)
                && row.offsets.iter().all(|&offset| offset as usize <= frame_size)
                && row.shuffle.iter().all(|&byte| usize::from(byte) < LOAD)
        };
        ensure!(rows.iter().all(fits), InvalidData, "a row of keys lies outside its frame");
        Ok(Self { timeline, rows, frame_size, frames })
    }
}

impl FastKeys {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.constants);
        writer.put(&self.streams);
    }

    fn load(reader: &mut Reader, skeleton: &Skeleton) -> Result<Self> {
        let (mut constants, streams): (Pose, Vec<Stream>) = reader.get()?;
        let fits = constants.block_count() == skeleton.joint_count().div_ceil(LANES);
        ensure!(fits && constants.curves == Default::default(), InvalidData, "its pose does not fit its skeleton");
        let finite = constants.rows_mut().iter().flat_map(|row| row.0).all(in_range);
        ensure!(finite, InvalidData, "its pose is not finite");
        let last_row = streams.iter().flat_map(|stream| &stream.rows).map(|row| row.index as usize).max().unwrap_or(0);
        ensure!(last_row < constants.rows_mut().len(), InvalidData, "it animates a joint that its skeleton lacks");
        if last_row >= constants.first_row(0, Part::Scale) {
            constants.mark_scaled();
        }
        Ok(Self { constants, streams })
    }
}
