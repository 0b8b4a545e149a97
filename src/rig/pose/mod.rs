//! A skeleton's local transforms, eight joints to a vector.
//!
//! Vectors run across the joints of one character, not across characters. So a lone character, a mixed crowd and a
//! uniform one take the same path at the same speed, and no result can depend on how characters are grouped.

mod blend;
mod curves;
mod matrices;

pub(crate) use curves::Curves;
use glam::{Quat, Vec3};
pub(crate) use matrices::{AffineRows, Composer, Followed, Matrix, model_matrices};

use crate::base::error::{Result, ensure};
use crate::base::persist::{Persist, Reader, Writer};
use crate::base::simd::{LANES, Lanes};
use crate::base::transform::Transform;

const ROWS_PER_BLOCK: usize = 10;

/// One of the three parts of a joint's transform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Part {
    Rotation,
    Translation,
    Scale,
}

impl Part {
    pub const ALL: [Self; 3] = [Self::Rotation, Self::Translation, Self::Scale];

    pub fn components(self) -> usize {
        if self == Self::Rotation { 4 } else { 3 }
    }
}

/// Local transforms and curves. Lanes past the last joint hold the identity.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Pose {
    /// Every block's rotation rows, then every block's translation rows, then every block's scale rows.
    rows: Vec<Lanes>,
    /// While false, every scale is 1, and kernels leave those rows alone.
    scaled: bool,
    pub curves: Curves,
}

/// A pose's rows, block by block.
pub(crate) struct Blocks<'a> {
    pub rotations: &'a [[Lanes; 4]],
    pub translations: &'a [[Lanes; 3]],
    pub scales: &'a [[Lanes; 3]],
}

/// A pose's rows, block by block. Whoever changes a scale calls [`Pose::mark_scaled`].
pub(crate) struct BlocksMut<'a> {
    pub rotations: &'a mut [[Lanes; 4]],
    pub translations: &'a mut [[Lanes; 3]],
    pub scales: &'a mut [[Lanes; 3]],
}

impl Pose {
    pub fn from_transforms(locals: impl ExactSizeIterator<Item = Transform>) -> Self {
        let mut pose =
            Self { rows: vec![Lanes::ZERO; locals.len().div_ceil(LANES) * ROWS_PER_BLOCK], ..Self::default() };
        let lanes = pose.block_count() * LANES;
        let padded = locals.chain(std::iter::repeat(Transform::IDENTITY)).take(lanes);
        padded.enumerate().for_each(|(joint, local)| pose.set(joint, local));
        pose
    }

    /// A copy that can take as many curves as this one without allocating.
    pub fn with_room_for_curves(&self) -> Self {
        let mut copy = self.clone();
        copy.curves.reserve(self.curves.capacity());
        copy
    }

    #[inline]
    pub fn block_count(&self) -> usize {
        self.rows.len() / ROWS_PER_BLOCK
    }

    #[inline]
    pub fn is_scaled(&self) -> bool {
        self.scaled
    }

    #[inline]
    pub fn mark_scaled(&mut self) {
        self.scaled = true;
    }

    #[inline]
    pub fn blocks(&self) -> Blocks<'_> {
        let (rotations, rest) = self.rows.split_at(4 * self.block_count());
        let (translations, scales) = rest.split_at(3 * self.block_count());
        Blocks {
            rotations: rotations.as_chunks().0,
            translations: translations.as_chunks().0,
            scales: scales.as_chunks().0,
        }
    }

    #[inline]
    pub fn blocks_mut(&mut self) -> BlocksMut<'_> {
        let count = self.block_count();
        let (rotations, rest) = self.rows.split_at_mut(4 * count);
        let (translations, scales) = rest.split_at_mut(3 * count);
        BlocksMut {
            rotations: rotations.as_chunks_mut().0,
            translations: translations.as_chunks_mut().0,
            scales: scales.as_chunks_mut().0,
        }
    }

    #[inline]
    pub fn rows_mut(&mut self) -> &mut [Lanes] {
        &mut self.rows
    }

    /// The row of a part's first component. The others follow it, and the lane is `joint % LANES`.
    #[inline]
    pub fn first_row(&self, joint: usize, part: Part) -> usize {
        let rows_before = [0, 4, 7][part as usize] * self.block_count();
        rows_before + joint / LANES * part.components()
    }

    #[inline]
    fn read<const N: usize>(&self, joint: usize, part: Part) -> [f32; N] {
        let rows = &self.rows[self.first_row(joint, part)..][..N];
        std::array::from_fn(|component| rows[component].0[joint % LANES])
    }

    #[inline]
    fn write(&mut self, joint: usize, part: Part, values: &[f32]) {
        let first = self.first_row(joint, part);
        self.rows[first..].iter_mut().zip(values).for_each(|(row, &value)| row.0[joint % LANES] = value);
    }

    #[inline]
    pub fn rotation(&self, joint: usize) -> Quat {
        Quat::from_array(self.read(joint, Part::Rotation))
    }

    #[inline]
    pub fn translation(&self, joint: usize) -> Vec3 {
        self.read(joint, Part::Translation).into()
    }

    #[inline]
    pub fn get(&self, joint: usize) -> Transform {
        let scale = if self.scaled { self.read(joint, Part::Scale).into() } else { Vec3::ONE };
        Transform { translation: self.translation(joint), rotation: self.rotation(joint), scale }
    }

    #[inline]
    pub fn set_rotation(&mut self, joint: usize, rotation: Quat) {
        self.write(joint, Part::Rotation, &rotation.to_array());
    }

    #[inline]
    pub fn set_translation(&mut self, joint: usize, translation: Vec3) {
        self.write(joint, Part::Translation, &translation.to_array());
    }

    #[inline]
    pub fn set(&mut self, joint: usize, local: Transform) {
        self.set_rotation(joint, local.rotation);
        self.set_translation(joint, local.translation);
        self.write(joint, Part::Scale, &local.scale.to_array());
        self.scaled |= local.scale != Vec3::ONE;
    }

    /// Takes another pose's joints and curves. It allocates only if it has never been that large.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self) {
        let all = self.scaled || other.scaled || self.rows.len() != other.rows.len();
        self.rows.resize(other.rows.len(), Lanes::ZERO);
        let count = if all { other.rows.len() } else { 7 * other.block_count() };
        self.rows[..count].copy_from_slice(&other.rows[..count]);
        self.scaled = other.scaled;
        self.curves.copy_from(&other.curves);
    }
}

impl Persist for Pose {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.rows);
        writer.put(&self.curves);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let mut pose = Self { rows: reader.get()?, scaled: false, curves: reader.get()? };
        ensure!(pose.rows.len().is_multiple_of(ROWS_PER_BLOCK), InvalidData, "a pose is cut off");
        pose.scaled = pose.blocks().scales.as_flattened().iter().any(|row| *row != Lanes::ONE);
        Ok(pose)
    }
}
