//! A clip with left and right swapped.

use glam::{Mat3, Mat4, Quat, Vec3, Vec4};

use super::key_times;
use crate::base::error::{Result, ensure};
use crate::base::simd::{FloatMode, SimdLevel, dispatch};
use crate::base::transform::Transform;
use crate::rig::clip::keys::{Keys, RotationKeys};
use crate::rig::clip::source::{ClipSource, JointTrack};
use crate::rig::mirror::{FLIP, MirrorTable};
use crate::rig::pose::Pose;
use crate::rig::{Skeleton, sides};

/// A rest pose is symmetric if no joint is farther from its twin's reflection than this share of the body's reach.
const ASYMMETRY: f32 = 0.08;
const POSES_PER_CLIP: usize = 64;

/// The local transforms of a pose that is its own mirror image, for [`mirror`].
///
/// That is the rest pose if it is symmetric. In much motion capture it is not, and the pose is then the average of the
/// clips, evened out. More clips make a better one.
pub fn symmetric_pose(skeleton: &Skeleton, clips: &[&ClipSource]) -> Result<Vec<Transform>> {
    let _mode = FloatMode::standard();
    let (pairs, root) = (sides::joint_pairs(skeleton), skeleton.root());
    let mut locals: Vec<Transform> = skeleton.joints().iter().map(|joint| joint.rest).collect();
    let in_base = |locals: &[Transform]| {
        let mut model = locals.to_vec();
        skeleton.accumulate(&mut model);
        model
    };
    let rest = in_base(&locals);
    let (offset, left) =
        (|joint: usize| rest[joint].translation - rest[root].translation, sides::leftward(&rest, &pairs));
    let reach = (0..rest.len()).map(|joint| offset(joint).length()).fold(0.0, f32::max);
    if clips.is_empty() || pairs.iter().all(|&(a, b)| offset(a).reflect(left).distance(offset(b)) <= ASYMMETRY * reach)
    {
        return Ok(locals);
    }

    let (mut sums, mut pose) = (vec![Vec4::ZERO; locals.len()], Vec::new());
    for clip in clips {
        let (sampler, times) = (clip.sampler(skeleton)?, key_times(clip));
        for &time in times.iter().step_by(times.len().div_ceil(POSES_PER_CLIP)) {
            sampler.sample(time, &mut pose);
            for (sum, rotation) in sums.iter_mut().zip(pose.iter().map(|local| Vec4::from(local.rotation))) {
                *sum += if sum.dot(rotation) < 0.0 { -rotation } else { rotation };
            }
        }
    }
    for joint in (0..locals.len()).filter(|&joint| !skeleton.is_within(root, joint)) {
        locals[joint].rotation = Quat::from_vec4(sums[joint].normalize_or(Vec4::W));
    }
    let model = in_base(&locals);
    let across: Vec3 = pairs.iter().map(|&(left, right)| model[left].translation - model[right].translation).sum();
    let facing = arc(across, Vec3::X);
    let mut twins: Vec<usize> = (0..locals.len()).collect();
    pairs.iter().for_each(|&(left, right)| (twins[left], twins[right]) = (right, left));
    let between = |from: usize, to: usize| facing * (model[to].translation - model[from].translation);

    // Each joint turns until its limbs are level, or else until its bone points midway between itself and its twin.
    let mut turned = vec![Quat::IDENTITY; locals.len()];
    for joint in skeleton.parents_first() {
        let children = || (0..model.len()).filter(|&child| skeleton.parent(child) == Some(joint));
        let limbs =
            pairs.iter().find(|&&(left, right)| [left, right].map(|it| skeleton.parent(it)) == [Some(joint); 2]);
        let level = limbs.map(|&(left, right)| between(right, left)).filter(|across| across.length() > 0.01 * reach);
        let bone = children().max_by(|&a, &b| between(joint, a).length().total_cmp(&between(joint, b).length()));
        let even = |child: usize| {
            arc(between(joint, child), between(joint, child) + FLIP * between(twins[joint], twins[child]))
        };
        let turn = level.map(|across| arc(across, Vec3::X)).or(bone.map(even)).unwrap_or(Quat::IDENTITY);
        turned[joint] =
            if skeleton.is_below(root, joint) { model[joint].rotation } else { turn * facing * model[joint].rotation };
        let parent = skeleton.parent(joint).map_or(Quat::IDENTITY, |parent| turned[parent]);
        locals[joint].rotation = (parent.conjugate() * turned[joint]).normalize();
    }
    Ok(locals)
}

fn arc(from: Vec3, to: Vec3) -> Quat {
    from.try_normalize().zip(to.try_normalize()).map_or(Quat::IDENTITY, |(from, to)| Quat::from_rotation_arc(from, to))
}

/// Reflects the clip in the plane x = 0, swapping the joints and curves that are named left and right. Returns how many
/// pairs of joints there were. `symmetric` comes from [`symmetric_pose`].
pub fn mirror(clip: &mut ClipSource, skeleton: &Skeleton, symmetric: &[Transform]) -> Result<usize> {
    let _mode = FloatMode::standard();
    let (count, given) = (skeleton.joint_count(), symmetric.len());
    ensure!(given == count, Mismatch, "the symmetric pose has {given} joints, but \"{}\" has {count}", skeleton.name());
    let symmetric: Vec<Transform> = symmetric.iter().map(|local| local.checked()).collect::<Result<_>>()?;
    clip.sampler(skeleton)?;
    if clip.joints.iter().any(|track| !matches!(track.rotation, None | Some(RotationKeys::Quaternion(_)))) {
        clip.make_linear(skeleton)?;
    }
    let pairs = sides::joint_pairs(skeleton);
    let table = MirrorTable::new(skeleton, &pairs, Some(&symmetric), &[]);
    // Mirroring is linear in each part, so the images of the axes map keys and slopes alike.
    let images = Vec4::AXES.map(|axis| {
        let local = Transform { rotation: Quat::from_vec4(axis), translation: axis.truncate(), scale: axis.truncate() };
        let (pose, mut image) = (Pose::from_transforms(std::iter::repeat_n(local, count)), Pose::default());
        dispatch!(SimdLevel::Baseline.resolve(), simd => table.apply(simd, &pose, &mut image));
        image
    });
    let mut tracks: Vec<JointTrack> = vec![JointTrack::default(); count];
    clip.joints.iter().for_each(|track| tracks[track.joint] = track.clone());
    let start = clip.span().0;
    let mirrored = |joint: usize| {
        let has_twin = skeleton.parent(table.twin(joint)) == skeleton.parent(joint).map(|parent| table.twin(parent));
        let twin = if has_twin { table.twin(joint) } else { joint };
        let (track, rest) = (&tracks[twin], skeleton.joints()[twin].rest);
        let [x, y, z, origin] = images.each_ref().map(|image| image.get(joint));
        let turn = Mat4::from_cols(x.rotation.into(), y.rotation.into(), z.rotation.into(), origin.rotation.into());
        let [to_x, to_y, to_z] = [x, y, z].map(|axis| axis.translation - origin.translation);
        let (shift, resize) = (Mat3::from_cols(to_x, to_y, to_z), Mat3::from_cols(x.scale, y.scale, z.scale));
        let keyed =
            |keys: &Option<Keys<Vec3>>, rest| keys.clone().unwrap_or_else(|| Keys::linear(vec![start], vec![rest]));
        let mut translation = keyed(&track.translation, rest.translation).map(|it| shift * it);
        translation.values.iter_mut().for_each(|value| *value += origin.translation);
        let rotation = match &track.rotation {
            Some(RotationKeys::Quaternion(keys)) => keys.map(|it| turn * it),
            _ => Keys::linear(vec![start], vec![turn * Vec4::from(rest.rotation)]),
        };
        let own = skeleton.joints()[joint].rest;
        let matters =
            |keys: &Keys<Vec3>, rest: Vec3| keys.values.iter().any(|it| !it.abs_diff_eq(rest, 1e-6 * rest.length()));
        JointTrack {
            joint,
            translation: Some(translation).filter(|keys| track.translation.is_some() || matters(keys, own.translation)),
            rotation: Some(RotationKeys::Quaternion(rotation)),
            scale: Some(keyed(&track.scale, rest.scale).map(|it| resize * it))
                .filter(|keys| track.scale.is_some() || matters(keys, own.scale)),
        }
    };
    clip.joints = (0..count).map(mirrored).collect();

    let names: Vec<&str> = clip.curves.iter().map(|curve| curve.name.as_str()).collect();
    for (left, right) in sides::name_pairs(&names) {
        if let Ok([a, b]) = clip.curves.get_disjoint_mut([left, right]) {
            std::mem::swap(&mut a.keys, &mut b.keys);
        }
    }
    Ok(pairs.len())
}
