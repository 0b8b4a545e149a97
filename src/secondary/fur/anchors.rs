//! Spots that ride on the skin, skinned eight at a time.
//!
//! Spots are sorted by their joints, so that a block shares a few and no lane gathers. For each joint a spot keeps the
//! sum of its three vertices, each times its weight, and so stays exactly on the skinned triangle.

use std::ops::Range;

use glam::{Mat4, Quat, Vec3};
use smallvec::SmallVec;

use super::groom::{Groom, Spot};
use crate::base::simd::{LANES, Lanes, Quatx8, Simd, SimdBase, SimdFloat, Vec3x8, f32x8};
use crate::base::transform::Transform;
use crate::rig::Skeleton;

/// A palette entry that the fur uses.
#[derive(Debug)]
pub(super) struct Bone {
    /// Its joint's name. A mesh that is bound to the base has none.
    pub joint: Option<String>,
    bind: Mat4,
    /// An earlier bone that is next to it, or itself if it is the first.
    neighbour: usize,
    /// The middle of its skin, and how far that reaches.
    ball: (Vec3, f32),
}

/// A bone as it is now.
#[derive(Clone, Copy, Debug)]
pub(super) struct Posed {
    columns: [Vec3; 4],
    rotation: Quat,
    scale: f32,
}

/// A fur's bones, parents first.
#[derive(Debug)]
pub(super) struct Bones {
    pub list: Vec<Bone>,
    /// For each palette entry, its bone.
    of_entry: Vec<u16>,
}

impl Bones {
    pub fn new<'a>(groom: &Groom, skeleton: &Skeleton, spots: impl Iterator<Item = &'a Spot>) -> Self {
        let mut boxes = vec![(Vec3::MAX, Vec3::MIN); groom.binds.len()];
        for vertex in spots.flat_map(|spot| spot.vertices).map(|vertex| vertex as usize) {
            for (entry, _) in groom.mesh.weights(vertex) {
                boxes[entry] =
                    (boxes[entry].0.min(groom.positions[vertex]), boxes[entry].1.max(groom.positions[vertex]));
            }
        }
        let upward = |entry: usize| groom.joints.get(entry).into_iter().flat_map(|&joint| skeleton.chain_to_top(joint));
        let mut entries: Vec<usize> = (0..boxes.len()).filter(|&entry| boxes[entry].0.x <= boxes[entry].1.x).collect();
        entries.sort_by_cached_key(|&entry| upward(entry).count());
        let (mut of_entry, mut of_joint, mut list) =
            (vec![0; boxes.len()], vec![None; skeleton.joint_count()], Vec::new());
        for (bone, entry) in entries.into_iter().enumerate() {
            let (low, high) = boxes[entry];
            list.push(Bone {
                joint: groom.mesh.palette_joints().get(entry).cloned(),
                bind: groom.binds[entry],
                neighbour: upward(entry).find_map(|joint| of_joint[joint]).unwrap_or(0),
                ball: (0.5 * (low + high), 0.5 * low.distance(high)),
            });
            of_entry[entry] = bone as u16;
            upward(entry).take(1).for_each(|joint| of_joint[joint] = Some(bone));
        }
        Self { list, of_entry }
    }

    /// Replaces `posed`, and returns how far from the base the skin reaches. `joints` has each bone's joint.
    pub fn pose(&self, joints: &[Option<u16>], matrices: &[Mat4], posed: &mut Vec<Posed>) -> f32 {
        let mut reach = 0.0f32;
        posed.clear();
        for (bone, joint) in self.list.iter().zip(joints) {
            let matrix = joint.map_or(bone.bind, |joint| matrices[usize::from(joint)] * bone.bind);
            let Transform { rotation, scale, .. } = Transform::from_matrix(&matrix);
            // Neighbours on the same side of the sphere can be summed without a test for each spot.
            let flipped = posed.get(bone.neighbour).is_some_and(|it| it.rotation.dot(rotation) < 0.0);
            let scale = scale.abs().max_element();
            let columns = [0, 1, 2, 3].map(|column| matrix.col(column).truncate());
            posed.push(Posed { columns, rotation: if flipped { -rotation } else { rotation }, scale });
            reach = reach.max(matrix.transform_point3(bone.ball.0).length() + bone.ball.1 * scale);
        }
        reach
    }
}

/// One bone's hold on eight spots.
#[derive(Clone, Debug, Default)]
struct Influence {
    /// Already multiplied by the weight.
    point: [Lanes; 3],
    weight: Lanes,
}

#[derive(Debug)]
struct Block {
    frame: [Lanes; 4],
    influences: Range<usize>,
}

#[derive(Debug, Default)]
pub(super) struct Anchors {
    blocks: Vec<Block>,
    influences: Vec<Influence>,
    /// One for each influence.
    bones: Vec<u16>,
    /// For each block, unless the skin is all linear.
    dual_shares: Vec<Lanes>,
}

/// Eight spots in base space.
pub(super) struct Placed<S: Simd> {
    pub root: Vec3x8<S>,
    /// +Y is out of the skin, and +Z is along the comb.
    pub frame: Quatx8<S>,
    pub scale: f32x8<S>,
}

/// Puts spots in the order that makes blocks cheap: by their joints, and then along the body.
pub(super) fn sort(groom: &Groom, spots: &mut [Spot]) {
    spots.sort_by_cached_key(|spot| {
        let weights = spot.vertices.iter().flat_map(|&vertex| groom.mesh.weights(vertex as usize));
        let mut entries: SmallVec<[u16; 12]> = weights.map(|(entry, _)| entry as u16).collect();
        entries.sort_unstable();
        entries.dedup();
        (entries, spot.vertices)
    });
}

/// One value for each of up to eight items. The last fills the lanes that are left.
pub(super) fn lanes<T>(items: &[T], value: impl Fn(&T) -> f32) -> Lanes {
    Lanes(std::array::from_fn(|lane| value(&items[lane.min(items.len() - 1)])))
}

impl Anchors {
    pub fn new(groom: &Groom, bones: &Bones, spots: &[Spot]) -> Self {
        let mut anchors = Self::default();
        for eight in spots.chunks(LANES) {
            let first = anchors.bones.len();
            for lane in 0..LANES {
                let spot = &eight[lane.min(eight.len() - 1)];
                for (vertex, share) in spot.vertices.into_iter().map(|vertex| vertex as usize).zip(spot.shares) {
                    for (entry, weight) in groom.mesh.weights(vertex) {
                        let Influence { point, weight: sum } = anchors.influence(first, bones.of_entry[entry]);
                        sum.0[lane] += share * weight;
                        (0..3).for_each(|axis| point[axis].0[lane] += share * weight * groom.positions[vertex][axis]);
                    }
                }
            }
            let frames: SmallVec<[_; LANES]> = eight.iter().map(|spot| groom.frame(spot).to_array()).collect();
            let frame = [0, 1, 2, 3].map(|part| lanes(&frames, |frame| frame[part]));
            anchors.blocks.push(Block { frame, influences: first..anchors.bones.len() });
            anchors.dual_shares.push(lanes(eight, |spot| groom.dual_share(spot)));
        }
        if anchors.dual_shares.iter().all(|shares| *shares == Lanes::ZERO) {
            anchors.dual_shares = Vec::new();
        }
        anchors
    }

    fn influence(&mut self, first: usize, bone: u16) -> &mut Influence {
        let found = self.bones[first..].iter().position(|&it| it == bone).unwrap_or_else(|| {
            self.bones.push(bone);
            self.influences.push(Influence::default());
            self.bones.len() - 1 - first
        });
        &mut self.influences[first + found]
    }

    #[inline(always)]
    pub fn place<S: Simd>(&self, simd: S, block: usize, posed: &[Posed]) -> Placed<S> {
        let Block { frame, influences } = &self.blocks[block];
        let (zero, bones) = (f32x8::splat(simd, 0.0), &self.bones[influences.clone()]);
        let none = Vec3x8 { x: zero, y: zero, z: zero };
        // The small start keeps the sum from being zero.
        let (mut root, mut scale, mut sum) = (none, zero, Quatx8 { xyz: none, w: zero + 1e-12 });
        for (influence, &bone) in self.influences[influences.clone()].iter().zip(bones) {
            let (bone, weight) = (&posed[usize::from(bone)], influence.weight.load(simd));
            root = root + influence.moved(simd, bone);
            sum = Quatx8 {
                xyz: sum.xyz + Vec3x8::splat(simd, bone.rotation.xyz()) * weight,
                w: sum.w + weight * bone.rotation.w,
            };
            scale += weight * bone.scale;
        }
        let inverse_length = f32x8::splat(simd, 1.0) / sum.dot(sum).sqrt();
        let turn = Quatx8 { xyz: sum.xyz * inverse_length, w: sum.w * inverse_length };
        if let Some(shares) = self.dual_shares.get(block) {
            let mut products = Quatx8 { xyz: none, w: zero };
            for (influence, &bone) in self.influences[influences.clone()].iter().zip(bones) {
                let bone = &posed[usize::from(bone)];
                let rotation = Quatx8 { xyz: Vec3x8::splat(simd, bone.rotation.xyz()), w: zero + bone.rotation.w };
                let product = Quatx8 { xyz: influence.moved(simd, bone), w: zero } * rotation;
                products = Quatx8 { xyz: products.xyz + product.xyz, w: products.w + product.w };
            }
            root = root.lerp((products * turn.conjugate()).xyz * inverse_length, shares.load(simd));
        }
        Placed { root, frame: turn * Quatx8::load(simd, frame), scale }
    }
}

impl Influence {
    #[inline(always)]
    fn moved<S: Simd>(&self, simd: S, bone: &Posed) -> Vec3x8<S> {
        transform(simd, &bone.columns, Vec3x8::load(simd, &self.point), self.weight.load(simd))
    }
}

#[inline(always)]
pub(super) fn transform<S: Simd>(simd: S, [x, y, z, origin]: &[Vec3; 4], point: Vec3x8<S>, w: f32x8<S>) -> Vec3x8<S> {
    (Vec3x8::splat(simd, *x) * point.x + Vec3x8::splat(simd, *y) * point.y)
        + (Vec3x8::splat(simd, *z) * point.z + Vec3x8::splat(simd, *origin) * w)
}
