//! A pose that is its own mirror image, learnt from the takes. Raw captures rarely have one at rest.

use glam::{Quat, Vec3, Vec4};

use super::body::Body;
use super::footage::Poser;
use crate::animation::matching::take::Take;
use crate::base::transform::Transform;

const FLIP: Vec3 = Vec3::new(-1.0, 1.0, 1.0);
/// About how many poses are averaged.
const SAMPLES: usize = 2000;

/// The rest pose if that is symmetric, and otherwise the takes' mean pose with its sides evened out.
pub(super) fn symmetric_pose(body: &Body, takes: &[Take]) -> Vec<Transform> {
    let skeleton = body.skeleton;
    let mut locals: Vec<Transform> = skeleton.joints().iter().map(|joint| joint.rest).collect();
    let (rest, twins): (_, Vec<usize>) =
        (body.model(skeleton.rest_pose()), (0..locals.len()).map(|joint| body.twin(joint)).collect());
    let carried = || skeleton.parents_first().filter(|&joint| body.carries(joint));
    let uneven = |joint: usize| rest[joint].translation.distance(rest[twins[joint]].translation * FLIP);
    if carried().all(|joint| uneven(joint) < 0.005 * body.size) {
        return locals;
    }
    let mean = mean_rotations(body, takes);
    carried().for_each(|joint| locals[joint].rotation = mean[joint]);
    let mut model = locals.clone();
    skeleton.accumulate(&mut model);
    let bone = |joint: usize| {
        let parent = &model[skeleton.parent(joint).unwrap_or(joint)];
        model[joint].translation - parent.translation
    };
    // Each joint turns as little as it can to point its bones midway between their own way and their twins'.
    let mut rotations: Vec<Quat> = model.iter().map(|joint| joint.rotation).collect();
    for joint in carried() {
        let children = (0..locals.len()).filter(|&child| skeleton.parent(child) == Some(joint));
        let bones: Vec<(Vec3, Vec3)> = children.map(|it| (bone(it), (bone(it) + bone(twins[it]) * FLIP))).collect();
        rotations[joint] = best_turn(&bones) * rotations[joint];
        let parent = skeleton.parent(joint).map_or(Quat::IDENTITY, |parent| rotations[parent]);
        locals[joint].rotation = (parent.conjugate() * rotations[joint]).normalize();
    }
    locals
}

fn mean_rotations(body: &Body, takes: &[Take]) -> Vec<Quat> {
    let originals = || takes.iter().filter(|take| !take.mirrored);
    let step = originals().map(|take| take.roots.len()).sum::<usize>().div_ceil(SAMPLES);
    let (mut sums, mut poser) = (vec![Vec4::ZERO; body.skeleton.joint_count()], Poser::default());
    for take in originals() {
        for frame in take.frames().step_by(step) {
            let pose = poser.pose(take, None, take.time_of(frame));
            for (joint, sum) in sums.iter_mut().enumerate() {
                let rotation = Vec4::from(pose.rotation(joint));
                *sum += if sum.dot(rotation) < 0.0 { -rotation } else { rotation };
            }
        }
    }
    sums.into_iter().map(|sum| Quat::from_vec4(sum.normalize_or(Vec4::W))).collect()
}

/// The small rotation that best takes each first vector along its second.
fn best_turn(bones: &[(Vec3, Vec3)]) -> Quat {
    let total: f32 = bones.iter().map(|(from, to)| from.length() * to.length()).sum();
    (0..32).take_while(|_| total > 1e-12).fold(Quat::IDENTITY, |turn, _| {
        let torque: Vec3 = bones.iter().map(|&(from, to)| (turn * from).cross(to)).sum();
        Quat::from_vec4((torque * (0.5 / total)).extend(1.0).normalize()) * turn
    })
}
