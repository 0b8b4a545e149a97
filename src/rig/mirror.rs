//! Swapping a pose's left and right, whatever way its bones' axes point.

use glam::{Mat3, Quat, Vec3};

use super::pose::Pose;
use super::{Skeleton, sides};
use crate::base::name::NameId;
use crate::base::simd::{LANES, Quatx8, Simd, Vec3x8};
use crate::base::transform::Transform;

/// Reflects poses of one skeleton in the base's plane x = 0.
#[derive(Debug)]
pub(crate) struct MirrorTable {
    /// For each joint, the one whose motion it takes.
    twins: Vec<u16>,
    /// Turns a reflected transform from the axes of the twin's parent to those of the joint's. Its translation makes up
    /// for bones of uneven length.
    before: Pose,
    /// Turns from the twin's reflected axes to the joint's own.
    after: Pose,
    /// Joints on one side only, which keep their own transform.
    unmatched: Vec<usize>,
    /// Each curve that has a twin, with that twin, sorted.
    curves: Vec<(NameId, NameId)>,
}

fn reflect(rotation: Quat) -> Quat {
    Quat::from_xyzw(rotation.x, -rotation.y, -rotation.z, rotation.w)
}

/// Reflects in the plane x = 0.
pub(crate) const FLIP: Vec3 = Vec3::new(-1.0, 1.0, 1.0);

impl MirrorTable {
    /// `pairs` are left and right joints, as from [`sides::joint_pairs`]. `symmetric` holds the local transforms of a
    /// pose that is its own mirror image; without it the rest pose must be one. Curves are paired by their names.
    pub fn new(
        skeleton: &Skeleton,
        pairs: &[(usize, usize)],
        symmetric: Option<&[Transform]>,
        curves: &[&str],
    ) -> Self {
        let count = skeleton.joint_count();
        let locals =
            symmetric.map_or_else(|| skeleton.joints().iter().map(|joint| joint.rest).collect(), <[_]>::to_vec);
        let mut model = locals.clone();
        skeleton.accumulate(&mut model);
        let mut twins: Vec<usize> = (0..count).collect();
        for &(left, right) in pairs {
            (twins[left], twins[right]) = (right, left);
        }
        // The symmetric pose may face any way: two reflections, in its plane and in x = 0, make this rotation.
        let normal = sides::leftward(&model, pairs);
        let between_planes = Quat::from_xyzw(-1.0, 0.0, 0.0, 0.0) * Quat::from_vec4(normal.extend(0.0));
        let root = skeleton.root();
        let after: Vec<Quat> = (0..count)
            .map(|joint| {
                let turn = if skeleton.is_below(root, joint) { Quat::IDENTITY } else { between_planes };
                (reflect(model[twins[joint]].rotation).conjugate() * turn * model[joint].rotation).normalize()
            })
            .collect();
        let before = (0..count).map(|joint| {
            let rotation = skeleton.parent(joint).map_or(Quat::IDENTITY, |parent| after[parent].conjugate());
            let uneven = locals[joint].translation - rotation * (locals[twins[joint]].translation * FLIP);
            Transform::new(if skeleton.is_within(root, joint) { Vec3::ZERO } else { uneven }, rotation)
        });
        let unmatched = |&joint: &usize| skeleton.parent(twins[joint]) != skeleton.parent(joint).map(|it| twins[it]);
        Self {
            before: Pose::from_transforms(before),
            after: Pose::from_transforms(after.iter().map(|&rotation| Transform::new(Vec3::ZERO, rotation))),
            unmatched: (0..count).filter(unmatched).collect(),
            twins: twins.iter().map(|&twin| twin as u16).collect(),
            curves: curve_pairs(curves),
        }
    }

    /// The joint on the other side, or the same one.
    pub fn twin(&self, joint: usize) -> usize {
        self.twins[joint].into()
    }

    /// Writes the mirror image of `pose` into `out`.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, pose: &Pose, out: &mut Pose) {
        out.copy_from(pose);
        let (from, to) = (pose.blocks(), out.blocks_mut());
        for (joint, &twin) in self.twins.iter().enumerate().filter(|&(joint, &twin)| joint != twin as usize) {
            let (block, lane, twin) = (joint / LANES, joint % LANES, twin as usize);
            for (ours, theirs) in to.rotations[block].iter_mut().zip(&from.rotations[twin / LANES]) {
                ours.0[lane] = theirs.0[twin % LANES];
            }
            for (ours, theirs) in to.translations[block].iter_mut().zip(&from.translations[twin / LANES]) {
                ours.0[lane] = theirs.0[twin % LANES];
            }
        }
        let (before, after) = (self.before.blocks(), self.after.blocks());
        for (block, (rotation, translation)) in to.rotations.iter_mut().zip(to.translations).enumerate() {
            let turn = Quatx8::load(simd, &before.rotations[block]);
            let mut own = Quatx8::load(simd, rotation);
            (own.xyz.y, own.xyz.z) = (-own.xyz.y, -own.xyz.z);
            (turn * own * Quatx8::load(simd, &after.rotations[block])).store(rotation);
            let mut offset = Vec3x8::load(simd, translation);
            offset.x = -offset.x;
            let twice = turn.xyz.cross(offset + offset);
            let turned = offset + twice * turn.w + turn.xyz.cross(twice);
            (turned + Vec3x8::load(simd, &before.translations[block])).store(translation);
        }
        self.finish(pose, out);
    }

    /// The rare parts: scales, joints with no twin, and curves.
    fn finish(&self, pose: &Pose, out: &mut Pose) {
        for joint in (0..self.twins.len()).take_while(|_| pose.is_scaled()) {
            let (axes, scale) = (Mat3::from_quat(self.after.rotation(joint)), pose.get(self.twin(joint)).scale);
            let scale = [axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| scale[axis.abs().max_position()]).into();
            out.set(joint, Transform { scale, ..out.get(joint) });
        }
        self.unmatched.iter().for_each(|&joint| out.set(joint, pose.get(joint)));
        if !self.curves.is_empty() {
            let twin =
                |name| self.curves.binary_search_by_key(&name, |pair| pair.0).map_or(name, |at| self.curves[at].1);
            out.curves.rename(twin);
        }
    }
}

fn curve_pairs(names: &[&str]) -> Vec<(NameId, NameId)> {
    let ids =
        sides::name_pairs(names).into_iter().map(|(left, right)| (NameId::of(names[left]), NameId::of(names[right])));
    let both_ways: std::collections::BTreeMap<_, _> =
        ids.flat_map(|(left, right)| [(left, right), (right, left)]).collect();
    both_ways.into_iter().collect()
}
