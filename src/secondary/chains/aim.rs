//! Turns joints so that they point at their particles.

use glam::{Mat4, Quat, Vec3};

use super::tree::{Node, Tree};
use crate::base::transform::Transform;
use crate::object::Posture;
use crate::secondary::solver::{Rows, get_row};

/// For each particle: where its joint ends up, and how far it has turned from the animated pose, in carrier space.
pub(super) type Placed = (Vec3, Quat);

/// The shortest turn from one direction to another. Neither needs to be a unit vector.
#[inline]
fn arc(from: Vec3, to: Vec3) -> Quat {
    let (axis, lengths) = (from.cross(to), (from.length_squared() * to.length_squared()).sqrt());
    let turn = axis.extend(lengths + from.dot(to));
    match turn.length() {
        length if length > 1e-6 * lengths => Quat::from_vec4(turn / length),
        _ if lengths > 0.0 => Quat::from_vec4(from.normalize_or(Vec3::Y).any_orthonormal_vector().extend(0.0)),
        _ => Quat::IDENTITY,
    }
}

/// The turn that brings a fork's branches nearest where they should be. It starts from the first's.
fn fork(branches: impl Iterator<Item = (Vec3, Vec3)> + Clone) -> Quat {
    let mut turn = branches.clone().next().map_or(Quat::IDENTITY, |(from, to)| arc(from, to));
    for _ in 0..6 {
        let (mut torque, mut firmness) = (Vec3::ZERO, 1e-12);
        for (from, to) in branches.clone() {
            torque += (turn * from).cross(to);
            firmness += from.length() * to.length();
        }
        turn = (Quat::from_vec4((torque * (0.75 / firmness)).extend(1.0)) * turn).normalize();
    }
    turn
}

/// A share of a turn in base space, as a turn in the frame of a joint's parent, which may be scaled or mirrored.
#[inline]
fn within(parent: &Mat4, axis: Vec3, cosine: f32, weight: f32) -> Quat {
    let [x, y, z] = [parent.x_axis, parent.y_axis, parent.z_axis].map(|column| column.truncate());
    let handedness = x.cross(y).dot(z).signum();
    let axis = Vec3::from([x, y, z].map(|column| column.dot(axis) / (column.length() + 1e-30))) * handedness;
    Quat::from_vec4((axis * (weight * cosine.signum())).extend(1.0 + (cosine.abs() - 1.0) * weight))
}

/// `shown` and `targets` are in carrier space, and the posture's matrices are those of the animated pose.
pub(super) fn turn_joints(
    tree: &Tree,
    [shown, targets]: [&[Rows]; 2],
    to_base: Transform,
    weight: f32,
    posture: &mut Posture,
    placed: &mut Vec<Placed>,
) {
    placed.clear();
    for (index, Node { joint, parent, children, .. }) in tree.nodes.iter().enumerate() {
        let target = get_row(targets, index);
        let (position, above) = parent.map_or((target, Quat::IDENTITY), |parent| {
            let (position, turn) = placed[usize::from(parent)];
            (position + turn * (target - get_row(targets, parent.into())), turn)
        });
        let branch = |&child: &u16| {
            (get_row(targets, child.into()) - target, above.conjugate() * (get_row(shown, child.into()) - position))
        };
        let turn = match &children[..] {
            [] => Quat::IDENTITY,
            [child] => {
                let (from, to) = branch(child);
                arc(from, to)
            }
            _ => fork(children.iter().map(branch)),
        };
        placed.push((position, above * turn));
        if turn.xyz() != Vec3::ZERO {
            let joint = usize::from(*joint);
            let parent =
                posture.skeleton.parent(joint).map_or(&Mat4::IDENTITY, |parent| &posture.joint_matrices()[parent]);
            let turn = within(parent, to_base.rotation * turn.xyz(), turn.w, weight);
            posture.pose.set_rotation(joint, (turn * posture.pose.rotation(joint)).normalize());
        }
    }
}
