//! Bodies for any skeleton: a capsule for each stretch of bone that is long enough to matter.

use glam::Vec3;

use super::flesh::Flesh;
use super::{capsule, direction, mass_of, muscle, short};
use crate::base::transform::Transform;
use crate::ragdoll::assemble::placed;
use crate::ragdoll::format::{BodyFormat, LimitsFormat, ShapeFormat};
use crate::rig::Skeleton;

const MOST_BODIES: usize = 24;
/// The shortest body, as a share of the longest path from the root to a tip.
const SHORTEST: f32 = 0.12;

pub(super) fn bodies(skeleton: &Skeleton, frames: &[Transform], flesh: &Flesh, mass: Option<f32>) -> Vec<BodyFormat> {
    let (at, root) = (|joint: usize| frames[joint].translation, skeleton.root());
    // For each joint, the length of the longest path below it, and the child that this goes through.
    let mut longest = vec![(0.0_f32, None); skeleton.joint_count()];
    for (joint, parent) in skeleton.parents_first().rev().filter_map(|joint| Some((joint, skeleton.parent(joint)?))) {
        let length = longest[joint].0 + at(joint).distance(at(parent));
        if length > longest[parent].0 {
            longest[parent] = (length, Some(joint));
        }
    }
    let size = longest[root].0.max(0.01);
    let choose = |shortest: f32| {
        let (mut chosen, mut owners) = (vec![root], vec![None; skeleton.joint_count()]);
        owners[root] = Some(root);
        for (joint, parent) in skeleton.parents_first().filter_map(|joint| Some((joint, skeleton.parent(joint)?))) {
            let Some(owner) = owners[parent] else { continue };
            let branches = longest[parent].1 != Some(joint) && longest[joint].0 > 2.0 * shortest;
            let starts = longest[joint].0 >= shortest && (branches || at(joint).distance(at(owner)) >= shortest);
            owners[joint] = Some(if starts { joint } else { owner });
            chosen.extend(starts.then_some(joint));
        }
        chosen
    };
    let lengths = std::iter::successors(Some(SHORTEST * size), |length| Some(1.1 * length));
    let joints = lengths.take(64).map(choose).find(|joints| joints.len() <= MOST_BODIES).unwrap_or_else(|| vec![root]);

    let end = |joint: usize| {
        let mut path = std::iter::successors(longest[joint].1, |&joint| longest[joint].1);
        path.clone().find(|it| joints.contains(it)).or_else(|| path.by_ref().last()).map_or(at(joint), at)
    };
    let shape = |(&joint, cloud): (&usize, super::flesh::Cloud)| {
        let (from, to) = (at(joint), end(joint));
        let radius = cloud
            .radius_about(from, to)
            .filter(|it| it.is_finite())
            .unwrap_or(0.2 * from.distance(to))
            .max(0.02 * size);
        let past = (to - from).normalize_or_zero() * 0.5 * radius;
        capsule(from - past, to + past, radius)
    };
    let shapes: Vec<ShapeFormat> = joints.iter().zip(flesh.shared_among(skeleton, &joints)).map(shape).collect();
    let mass = mass.unwrap_or_else(|| mass_of(shapes.iter().copied()));
    // Volumes are evened out, since solvers cope badly with very unequal neighbours.
    let mean = shapes.iter().map(|&it| placed(it).0.volume()).sum::<f32>() / shapes.len() as f32;
    let shares: Vec<f32> =
        shapes.iter().map(|&it| (placed(it).0.volume() / mean + 0.4) / (1.4 * shapes.len() as f32)).collect();
    let body = |(index, &joint): (usize, &usize)| {
        let axis = (end(joint) - at(joint)).normalize_or(Vec3::Y);
        let across = if axis.x.abs() < 0.9 { Vec3::X } else { Vec3::Z };
        let (twist_deg, swing_deg) = ([-20.0, 20.0], [[-55.0, 55.0], [-30.0, 30.0]]);
        let limits =
            LimitsFormat::Ball { axis: direction(axis), center: None, across: direction(across), twist_deg, swing_deg };
        let carried = joints.iter().zip(&shares).filter(|it| skeleton.is_within(*it.0, joint));
        let strength = carried.map(|it| it.1).sum::<f32>().clamp(0.08, 0.4);
        let name = skeleton.joints()[joint].name.clone();
        BodyFormat {
            joint: name.clone(),
            name,
            mass: short(mass * shares[index]),
            shape: shapes[index],
            limits: (index > 0).then_some(limits),
            muscle: (index > 0).then(|| muscle([0.5 * strength, strength, strength], mass, 0.5 * size)),
        }
    };
    joints.iter().enumerate().map(body).collect()
}
