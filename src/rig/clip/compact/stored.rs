//! The compact encoding as a package holds it: only what differs from the rest pose, and only the lanes in use.

use glam::Quat;

use super::pyramid::{self, Bundle, MAX_WIDTH, Pyramid};
use super::rotation::{FRAME_UNIT, Frame, RotationBlock};
use super::{Clock, CompactKeys, Stream, ValueBlock};
use crate::base::error::{Result, ensure};
use crate::base::limits::all_in_range;
use crate::base::persist::{Reader, Writer};
use crate::base::simd::LANES;
use crate::rig::Skeleton;
use crate::rig::pose::{Part, Pose};

/// A step is stored as the high half of its f32, with the sign bit set for a wide column.
const WIDE: u16 = 0x8000;
/// With codes that reach no farther than these, decoding stays finite.
const MAX_ANGLE_REACH: f32 = 1e8;
const MAX_VALUE_REACH: f32 = 1e20;

/// The largest step that can be stored and is not above this one.
pub(super) fn storable(step: f32) -> f32 {
    f32::from_bits(step.to_bits() & 0xffff_0000)
}

fn lanes_of(mask: u8) -> impl Iterator<Item = usize> {
    (0..LANES).filter(move |lane| mask >> lane & 1 != 0)
}

impl Bundle {
    fn save_lane(&self, writer: &mut Writer, lane: usize) {
        writer.put(&((self.step.0[lane].to_bits() >> 16) as u16 | (u16::from(self.wide >> lane & 1) * WIDE)));
    }

    fn load_lane(&mut self, reader: &mut Reader, lane: usize, max_reach: f32) -> Result<()> {
        let stored: u16 = reader.get()?;
        let (step, is_wide) = (f32::from_bits(u32::from(stored & !WIDE) << 16), stored & WIDE != 0);
        let reach = step * (1 << (MAX_WIDTH << u32::from(is_wide))) as f32;
        ensure!(stored == 0 || step.is_normal() && reach <= max_reach, InvalidData, "a column's step is invalid");
        self.step.0[lane] = step;
        self.wide |= u8::from(is_wide) << lane;
        Ok(())
    }
}

impl RotationBlock {
    fn save(&self, writer: &mut Writer) {
        writer.put(&(self.index as u16, self.angles[0].live()));
        for lane in lanes_of(self.angles[0].live()) {
            let Frame { before, after } = self.frame(lane);
            let bytes = [before, after].map(|it| it.to_array().map(|part| (part / FRAME_UNIT) as i8));
            let fits = bytes.map(from_bytes) == [before, after];
            writer.put(&fits);
            if fits {
                writer.put(&bytes)
            } else {
                writer.put(&[before, after])
            }
            self.angles.iter().for_each(|bundle| bundle.save_lane(writer, lane));
        }
    }

    fn load(reader: &mut Reader, joint_count: usize) -> Result<Self> {
        let (index, live): (u16, u8) = reader.get()?;
        let mut block = Self::new(index.into());
        for lane in lanes_of(live) {
            let joint = usize::from(index) * LANES + lane;
            ensure!(joint < joint_count, InvalidData, "it animates joint {joint}, which its skeleton lacks");
            let frame = if reader.get()? { reader.get::<[[i8; 4]; 2]>()?.map(from_bytes) } else { reader.get()? };
            ensure!(frame.into_iter().all(is_near_unit), InvalidData, "a joint's frame is no rotation");
            block.set_frame(lane, Frame { before: frame[0], after: frame[1] });
            block.angles.iter_mut().try_for_each(|bundle| bundle.load_lane(reader, lane, MAX_ANGLE_REACH))?;
        }
        ensure!(live != 0 && block.angles[0].live() == live, InvalidData, "an animated joint has no twist");
        Ok(block)
    }
}

fn from_bytes(bytes: [i8; 4]) -> Quat {
    Quat::from_array(bytes.map(|byte| f32::from(byte) * FRAME_UNIT))
}

fn is_near_unit(rotation: Quat) -> bool {
    (0.9..1.1).contains(&rotation.length_squared())
}

impl ValueBlock {
    fn save(&self, writer: &mut Writer) {
        writer.put(&(self.bundle.count() as u8));
        for lane in 0..self.bundle.count() {
            writer.put(&self.targets[lane]);
            self.bundle.save_lane(writer, lane);
        }
    }

    fn load(reader: &mut Reader, constants: &mut Pose) -> Result<Self> {
        let (mut block, count) = (Self::default(), usize::from(reader.get::<u8>()?));
        let rows = constants.first_row(0, Part::Translation)..constants.rows_mut().len();
        for lane in 0..count.min(LANES) {
            block.targets[lane] = reader.get()?;
            let row = block.targets[lane] as usize / LANES;
            ensure!(rows.contains(&row), InvalidData, "it animates a joint that its skeleton lacks");
            if row >= constants.first_row(0, Part::Scale) {
                constants.mark_scaled();
            }
            block.bundle.load_lane(reader, lane, MAX_VALUE_REACH)?;
        }
        ensure!(count > 0 && block.bundle.count() == count, InvalidData, "an animated value has no step");
        Ok(block)
    }
}

fn words(rotations: &[RotationBlock], values: &[ValueBlock]) -> Vec<u8> {
    let values = values.iter().map(|block| std::slice::from_ref(&block.bundle));
    rotations.iter().map(|block| &block.angles[..]).chain(values).flat_map(pyramid::words).collect()
}

impl Stream {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.clock);
        writer.put(&(self.rotations.len() as u32));
        self.rotations.iter().for_each(|block| block.save(writer));
        writer.put(&(self.values.len() as u32));
        self.values.iter().for_each(|block| block.save(writer));
        self.pyramid.save(writer, &words(&self.rotations, &self.values));
    }

    fn load(reader: &mut Reader, joint_count: usize, constants: &mut Pose) -> Result<Self> {
        let clock: Clock = reader.get()?;
        let rotations = (0..reader.count()?).map(|_| RotationBlock::load(reader, joint_count));
        let rotations: Vec<_> = rotations.collect::<Result<_>>()?;
        let values: Vec<_> =
            (0..reader.count()?).map(|_| ValueBlock::load(reader, constants)).collect::<Result<_>>()?;
        let pyramid = Pyramid::load(reader, clock.key_count(), &words(&rotations, &values))?;
        Ok(Self { clock, rotations, values, pyramid })
    }
}

impl CompactKeys {
    pub fn save(&self, writer: &mut Writer, skeleton: &Skeleton) {
        for (index, joint) in skeleton.joints().iter().enumerate() {
            let (own, rest) = (self.constants.get(index), joint.rest);
            let differs = [own.rotation != rest.rotation, own.translation != rest.translation, own.scale != rest.scale];
            writer.put(&differs.iter().rfold(0_u8, |mask, &bit| mask << 1 | u8::from(bit)));
            let parts: [&[f32]; 3] = [&own.rotation.to_array(), &own.translation.to_array(), &own.scale.to_array()];
            for (part, _) in parts.into_iter().zip(differs).filter(|(_, differs)| *differs) {
                part.iter().for_each(|value| writer.put(value));
            }
        }
        writer.put(&(self.streams.len() as u32));
        self.streams.iter().for_each(|stream| stream.save(writer));
    }

    pub fn load(reader: &mut Reader, skeleton: &Skeleton) -> Result<Self> {
        let mut locals = Vec::new();
        for joint in skeleton.joints() {
            let (mut local, differs) = (joint.rest, reader.get::<u8>()?);
            local.rotation = if differs & 1 != 0 { reader.get()? } else { local.rotation };
            local.translation = if differs & 2 != 0 { reader.get()? } else { local.translation };
            local.scale = if differs & 4 != 0 { reader.get()? } else { local.scale };
            let is_finite = all_in_range(&local.translation.to_array()) && all_in_range(&local.scale.to_array());
            ensure!(
                is_finite && is_near_unit(local.rotation),
                InvalidData,
                "the pose of \"{}\" is invalid",
                joint.name
            );
            locals.push(local);
        }
        let mut constants = Pose::from_transforms(locals.into_iter());
        let streams = (0..reader.count()?).map(|_| Stream::load(reader, skeleton.joint_count(), &mut constants));
        Ok(Self { streams: streams.collect::<Result<_>>()?, constants })
    }
}
