//! A small humanoid, and helpers to look at it.

use std::sync::Arc;

use sinew::glam::{DVec3, Vec3};
use sinew::*;

/// It stands in a T-pose, with twist joints in its forearms. A `unit` of 0.01 makes it a rig in centimetres.
pub fn skeleton(unit: f32) -> Arc<Skeleton> {
    let mut joints = vec![Joint::new("root", None, Transform { scale: Vec3::splat(unit), ..Transform::IDENTITY })];
    let mut add = |name: &str, parent: &str, offset: [f32; 3]| {
        let parent = joints.iter().position(|joint| joint.name == parent).map(|index| index as u16);
        joints.push(Joint::new(name, parent, Transform::from_translation(Vec3::from(offset) / unit)));
    };
    add("hips", "root", [0.0, 0.93, 0.0]);
    add("spine", "hips", [0.0, 0.12, 0.0]);
    add("chest", "spine", [0.0, 0.2, 0.0]);
    add("neck", "chest", [0.0, 0.22, 0.0]);
    add("head", "neck", [0.0, 0.1, 0.0]);
    for (side, x) in [("l", 1.0), ("r", -1.0)] {
        let mut chain = |top: &str, bones: &[(&str, [f32; 3])]| {
            bones.iter().fold(top.to_owned(), |parent, (name, offset)| {
                add(&format!("{name}_{side}"), &parent, [x * offset[0], offset[1], offset[2]]);
                format!("{name}_{side}")
            })
        };
        let (upper, lower, half) = ([0.18, 0.17, 0.0], [0.3, 0.0, 0.0], [0.13, 0.0, 0.0]);
        chain("chest", &[("upper_arm", upper), ("forearm", lower), ("twist", half), ("hand", half)]);
        let (thigh, shin, foot) = ([0.1, 0.0, 0.0], [0.0, -0.42, 0.05], [0.0, -0.43, -0.05]);
        chain("hips", &[("thigh", thigh), ("shin", shin), ("foot", foot), ("toe", [0.0, -0.06, 0.14])]);
    }
    Skeleton::new("body", joints, None).unwrap()
}

pub fn authored(kind: &str, keys: &str) -> Result<Asset> {
    Library::new().load_json("test.json", format!(r#"{{"kind": "{kind}", "version": 1, {keys}}}"#).as_bytes())
}

/// A world with one body that has a rig.
pub fn rigged(keys: &str) -> (World, Object) {
    let mut world = World::default();
    let object = world.create(&skeleton(1.0), WorldTransform::IDENTITY).unwrap();
    world.add_component(object, authored("ik_rig", keys).unwrap()).unwrap();
    (world, object)
}

pub fn joint(world: &World, object: Object, name: &str) -> WorldTransform {
    world.joint_in_world(object, world.skeleton(object).unwrap().joint_index(name).unwrap()).unwrap()
}

pub fn position(world: &World, object: Object, name: &str) -> DVec3 {
    joint(world, object, name).position
}

pub fn pose(world: &World, object: Object) -> Vec<Transform> {
    let mut pose = vec![Transform::IDENTITY; world.skeleton(object).unwrap().joint_count()];
    world.read_pose(object, &mut pose).unwrap();
    pose
}

/// A joint, the axis of its twist or hinge, and its limits in degrees.
pub struct Range(pub &'static str, pub Vec3, pub f32, pub [f32; 2]);

pub const RANGES: [Range; 8] = [
    Range("spine", Vec3::Y, 25.0, [-20.0, 20.0]),
    Range("chest", Vec3::Y, 25.0, [-20.0, 20.0]),
    Range("upper_arm_l", Vec3::X, 95.0, [-70.0, 70.0]),
    Range("forearm_l", Vec3::Y, 0.0, [-145.0, 0.0]),
    Range("hand_l", Vec3::X, 60.0, [-80.0, 80.0]),
    Range("upper_arm_r", Vec3::X, 95.0, [-70.0, 70.0]),
    Range("forearm_r", Vec3::Y, 0.0, [0.0, 145.0]),
    Range("hand_r", Vec3::X, 60.0, [-80.0, 80.0]),
];

/// The keys of a rig with those limits and one chain.
pub fn limited_rig(solver: &str, root: &str, ends: &[&str]) -> String {
    let limit = |Range(name, axis, swing, twist): &Range| match swing {
        0.0 => format!(r#""{name}": {{"radius": 0.04, "hinge": {{"axis": {axis}, "range_deg": {twist:?}}}}}"#),
        _ => format!(
            r#""{name}": {{"radius": 0.04, "cone": {{"axis": {axis}, "swing_deg": {swing}, "twist_deg": {twist:?}}}}}"#
        ),
    };
    let targets: Vec<String> = ends.iter().map(|end| format!(r#"{{"joint": "{end}"}}"#)).collect();
    format!(
        r#""joints": {{{}, "twist_l": {{"locked": true, "radius": 0.04}}, "twist_r": {{"locked": true}}}},
        "chains": [{{"solver": "{solver}", "root": "{root}", "targets": [{}]}}]"#,
        RANGES.each_ref().map(limit).join(","),
        targets.join(",")
    )
}
