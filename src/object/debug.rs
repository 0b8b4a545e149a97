//! Debug lines for an object's base, bones, bounds and attachment.

use glam::{BVec3, Vec3};

use super::Families;
use crate::base::debug::{DebugDraw, Overlay};
use crate::rig::mesh::Bounds;

const BONE: u32 = 0xff_d166;
const ROOT_LINK: u32 = 0xb0_b8c4;
const AXIS_COLORS: [u32; 3] = [0xef_476f, 0x06_d6a0, 0x4c_9aff];
const AXIS_LENGTH: f32 = 0.25;
const BOX: u32 = 0x7f_dbff;
const ATTACHMENT: u32 = 0xf7_8cff;

pub(crate) fn draw(families: Families, row: usize, bounds: impl FnOnce() -> Bounds, draw: &mut DebugDraw) {
    let (base, posture) = (families.placements[row].base, &families.postures[row]);
    let position = |joint: usize| base.transform_point(posture.joint_matrices()[joint].w_axis.truncate());
    let root = posture.skeleton.root();
    if draw.wants(Overlay::Skeleton) {
        for (index, joint) in posture.skeleton.joints().iter().enumerate() {
            if let Some(parent) = joint.parent.filter(|_| index != root) {
                draw.line(Overlay::Skeleton, position(parent.into()), position(index), BONE);
            }
            if let Some(tip) = joint.tip {
                let tip = base.transform_point(posture.joint_matrices()[index].transform_point3(tip));
                draw.line(Overlay::Skeleton, position(index), tip, BONE);
            }
        }
    }
    for (axis, color) in Vec3::AXES.into_iter().zip(AXIS_COLORS) {
        draw.line(Overlay::Base, base.position, base.transform_point(axis * AXIS_LENGTH), color);
    }
    draw.line(Overlay::Base, base.position, position(root), ROOT_LINK);
    if draw.wants(Overlay::Bounds) {
        let Bounds { min, max } = bounds();
        let corner = |bits: u8| {
            base.transform_point(Vec3::select(BVec3::new(bits & 1 > 0, bits & 2 > 0, bits & 4 > 0), max, min))
        };
        for (from, axis) in
            (0..8).flat_map(|from| [1, 2, 4].map(|axis| (from, axis))).filter(|(from, axis)| from & axis == 0)
        {
            draw.line(Overlay::Bounds, corner(from), corner(from | axis), BOX);
        }
    }
    if let Some(carrier) = families.placements[row].carrier.as_deref().filter(|it| !it.follows_skeleton()) {
        let joint = carrier
            .joint
            .map_or_else(|| families.base(carrier.parent_row), |it| families.joint_in_world(carrier.parent_row, it))
            .position;
        draw.line(Overlay::Attachments, joint, base.position, ATTACHMENT);
        draw.cross(Overlay::Attachments, joint, 0.04 * base.scale, ATTACHMENT);
    }
}
