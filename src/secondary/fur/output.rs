//! What a renderer gets.

use bytemuck::{Pod, Zeroable};
use glam::{Quat, Vec3};

use super::anchors::Posed;
use super::strands::{Motion, Strands, sine};
use crate::base::axes::AxisMap;
use crate::base::simd::{
    LANES, Lanes, Level, Quatx8, Simd, SimdBase, SimdCombine, SimdSplit, Vec3x8, dispatch, f32x8, transpose_halves,
};

/// Where one feather is, in base space: two four-float vectors of a GPU buffer.
///
/// Its card has its hinge at the origin and a length of 1 along the forward axis, and its outer face looks up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct FeatherInstance {
    /// The hinge.
    pub position: [f32; 3],
    /// The card's scale.
    pub length: f32,
    /// A unit quaternion: x, y, z and w.
    pub rotation: [f32; 4],
}

impl FeatherInstance {
    /// Moves a point of the card into base space.
    pub fn transform_point(&self, point: Vec3) -> Vec3 {
        Vec3::from(self.position) + Quat::from_array(self.rotation) * (point * self.length)
    }

    pub(crate) fn converted(self, map: &AxisMap) -> Self {
        Self {
            position: map.vector(self.position.into()).into(),
            length: map.length(self.length),
            rotation: map.rotation(Quat::from_array(self.rotation)).to_array(),
        }
    }
}

/// The skin where a feather grows, which never changes: three four-number vectors of a GPU buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct FeatherRoot {
    /// The mesh's vertex colour, or white.
    pub color: [f32; 4],
    /// The mesh's texture coordinates, or zeros.
    pub uv: [f32; 2],
    /// The shares of the second and third of `vertices`. The first has the rest.
    pub shares: [f32; 2],
    /// The corners of its triangle, to mix any other attribute.
    pub vertices: [u32; 3],
    /// From 0 to 1, to vary its look.
    pub random: f32,
}

/// The hair at one vertex, in base space: one four-float vector of a GPU buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct ShellOffset {
    /// From the vertex to the hair's tip.
    pub tip: [f32; 3],
    /// That vector's length, which is 0 where the skin is bare.
    pub length: f32,
}

impl ShellOffset {
    pub(crate) fn converted(self, map: &AxisMap) -> Self {
        Self { tip: map.vector(self.tip.into()).into(), length: map.length(self.length) }
    }
}

/// Strands as they show now.
#[derive(Clone, Copy)]
pub(super) struct Shown<'a> {
    pub strands: &'a Strands,
    pub posed: &'a [Posed],
    /// With its weight. Without it they are at rest.
    pub motion: Option<(&'a Motion, f32)>,
}

impl Shown<'_> {
    /// `out` has one for each strand.
    pub fn write_feathers(self, level: Level, out: &mut [FeatherInstance]) {
        dispatch!(level, simd => {
            let (whole, rest) = out.as_chunks_mut::<LANES>();
            for (block, eight) in whole.iter_mut().enumerate() {
                *eight = self.feathers(simd, block);
            }
            if !rest.is_empty() {
                rest.copy_from_slice(&self.feathers(simd, whole.len())[..rest.len()]);
            }
        });
    }

    /// `vertices` has one for each strand, and `out` one for each vertex of the mesh.
    pub fn write_shells(self, level: Level, vertices: &[u32], out: &mut [ShellOffset]) {
        if vertices.len() < out.len() {
            out.fill(ShellOffset::default());
        }
        dispatch!(level, simd => {
            for (block, vertices) in vertices.chunks(LANES).enumerate() {
                let (_, rotation, length) = self.place(simd, block);
                let zero = f32x8::splat(simd, 0.0);
                let (mut tip, mut lengths) = ([Lanes::ZERO; 3], Lanes::ZERO);
                rotation.rotate(Vec3x8 { x: zero, y: zero, z: length }).store(&mut tip);
                lengths.store(length);
                for (lane, &vertex) in vertices.iter().enumerate() {
                    out[vertex as usize] = ShellOffset { tip: [tip[0].0[lane], tip[1].0[lane], tip[2].0[lane]], length: lengths.0[lane] };
                }
            }
        });
    }

    #[inline(always)]
    fn feathers<S: Simd>(&self, simd: S, block: usize) -> [FeatherInstance; LANES] {
        let (root, rotation, length) = self.place(simd, block);
        let places = transpose_halves(simd, [root.x, root.y, root.z, length]);
        let turns = transpose_halves(simd, [rotation.xyz.x, rotation.xyz.y, rotation.xyz.z, rotation.w]);
        let mut eight = [Lanes::ZERO; LANES];
        for lane in 0..4 {
            let (place, turn) = (places[lane].split(), turns[lane].split());
            eight[lane].store(place.0.combine(turn.0));
            eight[lane + 4].store(place.1.combine(turn.1));
        }
        bytemuck::cast(eight)
    }

    /// Hinges, rotations and lengths. A strand sways within its lifted plane, which keeps the stacking true.
    #[inline(always)]
    fn place<S: Simd>(&self, simd: S, block: usize) -> (Vec3x8<S>, Quatx8<S>, f32x8<S>) {
        let placed = self.strands.anchors.place(simd, block, self.posed);
        let (half_lift, half_sway) = match self.motion {
            Some((motion, weight)) => {
                (motion.lifts[block].load(simd) * 0.5, motion.swings[block].sway[0].load(simd) * (0.5 * weight))
            }
            None => (self.strands.resting[block].load(simd) * 0.5, f32x8::splat(simd, 0.0)),
        };
        let (sin, cos) = (sine(half_lift), sine(-half_lift + std::f32::consts::FRAC_PI_2));
        let swing = Quatx8 { xyz: Vec3x8 { x: -sin, y: cos * half_sway, z: -(sin * half_sway) }, w: cos }.normalize();
        (placed.root, placed.frame * swing, self.strands.lengths[block].load(simd) * placed.scale)
    }
}
