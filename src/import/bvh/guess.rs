//! A BVH file states neither its unit nor its up axis.

use glam::Vec3;

use super::parse::{Node, Take};
use crate::base::transform::Transform;
use crate::import::UpAxis;

/// Metres along the bones from an adult's toe to a fingertip.
const HUMAN_PATH: f32 = 2.35;
/// Metres, feet, decimetres, the unit of CMU's database (1/0.45 inches), inches, centimetres and millimetres.
const UNITS: [f32; 7] = [1.0, 0.3048, 0.1, 0.056444, 0.0254, 0.01, 0.001];
/// How many frames are posed to find the floor.
const SAMPLES: usize = 32;

/// The longest way along the bones between two ends of the skeleton.
///
/// It depends on no pose, so every take of an actor has the same, whether or not the zero pose stands.
pub(super) fn longest_path(nodes: &[Node]) -> f32 {
    let mut deepest: Vec<f32> = nodes.iter().map(|node| node.end_site.map_or(0.0, Vec3::length)).collect();
    let mut longest = deepest.iter().copied().fold(0.0, f32::max);
    for (index, node) in nodes.iter().enumerate().rev() {
        let Some(parent) = node.parent.map(usize::from) else { continue };
        // Hips below a reference node have an offset that is a place on the stage, not a bone.
        let is_placement =
            nodes[parent].parent.is_none() && node.channels.len() >= 6 && deepest[parent] == 0.0 && index == 1;
        let depth = deepest[index] + if is_placement { 0.0 } else { node.offset.length() };
        longest = longest.max(deepest[parent] + depth);
        deepest[parent] = deepest[parent].max(depth);
    }
    longest
}

/// The common unit that brings the skeleton nearest to human size.
pub(super) fn unit(longest_path: f32) -> f32 {
    let misfit = |unit: f32| (unit * longest_path / HUMAN_PATH).max(HUMAN_PATH / (unit * longest_path));
    UNITS.into_iter().min_by(|&a, &b| misfit(a).total_cmp(&misfit(b))).unwrap_or(1.0)
}

/// The axis along which the body rests on a floor at 0, which also holds for lying and crawling.
///
/// If both or neither have one, Z needs a zero pose that is tall along Z and motion that does not contradict it.
pub(super) fn up(take: &Take, size: f32) -> UpAxis {
    let step = take.rows().len().div_ceil(SAMPLES).max(1);
    let boxes: Vec<[Vec3; 2]> = take.rows().step_by(step).map(|row| bounds(take, |node| node.local(row))).collect();
    let has_floor = |axis: usize| {
        let touches = |[low, high]: &&[Vec3; 2]| low[axis].abs() < 0.06 * size && -low[axis] < 0.3 * high[axis];
        3 * boxes.iter().filter(touches).count() > 2 * boxes.len()
    };
    let moving: Vec3 = boxes.iter().map(|[low, high]| *high - *low).sum();
    let zero = zero_pose_extent(take);
    let stands_along_y = moving.y > 1.5 * moving.z;
    let is_z = match (has_floor(1), has_floor(2)) {
        (true, false) => false,
        (false, true) => moving.z > moving.y || zero.z > zero.y,
        _ => zero.z > 1.5 * zero.y && !stands_along_y,
    };
    if is_z { UpAxis::Z } else { UpAxis::Y }
}

pub(super) fn zero_pose_has_y_up(take: &Take) -> bool {
    let extent = zero_pose_extent(take);
    extent.y > 3.0 * extent.z
}

fn zero_pose_extent(take: &Take) -> Vec3 {
    let [low, high] = bounds(take, |node| Transform::from_translation(node.offset));
    high - low
}

/// The box around a pose's joints and end sites.
fn bounds(take: &Take, local: impl Fn(&Node) -> Transform) -> [Vec3; 2] {
    let mut posed: Vec<Transform> = Vec::with_capacity(take.nodes.len());
    let (mut low, mut high) = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    for node in &take.nodes {
        let world = node.parent.map_or(Transform::IDENTITY, |parent| posed[parent as usize]) * local(node);
        for point in [world.translation, world.transform_point(node.end_site.unwrap_or_default())] {
            (low, high) = (low.min(point), high.max(point));
        }
        posed.push(world);
    }
    [low, high]
}
