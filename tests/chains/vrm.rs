//! VRM's spring bones.

use serde_json::{Value, json};
use sinew::cook::Package;
use sinew::glam::{DVec3, Quat, Vec3};
use sinew::import::{self, Model, Options};
use sinew::*;

use crate::common::data_dir;
use crate::rigs::{FRAME, Rigged};

fn rigged(model: &Model) -> Rigged {
    let (library, mut world) = (Library::from_iter(model.assets(&ClipSettings::default()).unwrap()), World::default());
    let object = world.create(&model.skeleton, WorldTransform::IDENTITY).unwrap();
    let chains = library.get::<Chains>(&format!("{}/springs", model.name)).unwrap();
    world.add_component(object, library.get::<Colliders>(&format!("{}/colliders", model.name)).unwrap()).unwrap();
    world.add_component(object, &chains).unwrap();
    Rigged { world, object, library, skeleton: model.skeleton.clone(), chains }
}

fn shapes(rigged: &Rigged) -> Vec<SharedCollider> {
    let mut shapes = Vec::new();
    rigged.world.colliders(rigged.object, &mut shapes).unwrap();
    shapes
}

/// `head`, with `a`, `b` and `c` in a row below it, and `twig` branching from `b`.
fn file(extensions: Value) -> Model {
    let nodes = json!([
        {"name": "head", "translation": [0, 2, 0], "children": [1]},
        {"name": "a", "translation": [0, -0.1, 0], "children": [2]},
        {"name": "b", "translation": [0, -0.2, 0], "children": [3, 4]},
        {"name": "c", "translation": [0, -0.1, 0]},
        {"name": "twig", "translation": [0.1, 0, 0]},
    ]);
    let json = json!({"asset": {"version": "2.0"}, "nodes": nodes, "extensions": extensions});
    import::from_bytes(json.to_string().as_bytes(), &Options::default()).unwrap()
}

#[test]
fn a_bone_moves_as_the_specification_s_does_at_60_hz() {
    let (stiffness, power, drag, length) = (1.2, 0.3, 0.25, 0.2);
    let joint =
        json!({"node": 1, "stiffness": stiffness, "gravityPower": power, "gravityDir": [1, 0, 0], "dragForce": drag});
    let mut bone = rigged(&file(json!({"VRMC_springBone": {"springs": [{"joints": [joint, {"node": 2}]}]}})));
    let (mut tail, mut previous, mut widest) = (Vec3::Y * 1.7, Vec3::Y * 1.7, 0.0_f32);
    for frame in 0..180 {
        let base = Vec3::Z * 0.1 * (1.0 - libm::cosf(5.0 * FRAME * frame as f32));
        let head = base + Vec3::Y * 1.9;
        let next = tail + (tail - previous) * (1.0 - drag) + (Vec3::NEG_Y * stiffness + Vec3::X * power) * FRAME;
        (previous, tail) = (tail, head + (next - head).normalize() * length);
        bone.move_to(base);
        bone.run(1);
        widest = widest.max((tail - head).z.abs());
        let gap = (bone.points()[2] + base).distance(tail);
        assert!(frame < 40 || gap < 0.025 * length, "{gap} in frame {frame}");
    }
    assert!(widest > 0.015 && bone.points()[2].x > 0.04);
}

#[test]
fn version_0_flips_offsets_adds_tips_and_splits_branches() {
    let colliders = json!([{"node": 0, "colliders": [{"offset": {"x": 0.1, "y": 0.2, "z": 0.3}, "radius": 0.05}]}]);
    let groups = json!([{"bones": [1, 2], "stiffiness": 2, "center": -1, "colliderGroups": [0]}]);
    let model = file(json!({"VRM": {"secondaryAnimation": {"boneGroups": groups, "colliderGroups": colliders}}}));
    let hair = rigged(&model);
    assert!(model.warnings.is_empty(), "{:?}", model.warnings);
    assert!((shapes(&hair)[0].shape.distance(Vec3::new(0.1, 2.2, -0.3)) + 0.05).abs() < 1e-6);
    let ends = Vec::from_iter(hair.edges().iter().map(|edge| edge[1]));
    let expected = [[0.0, 1.7, 0.0], [0.0, 1.6, 0.0], [0.0, 1.53, 0.0], [0.17, 1.7, 0.0]].map(Vec3::from);
    assert!(ends.len() == 4 && crate::rigs::farthest(&ends, &expected) < 1e-5, "{ends:?}");
}

#[test]
fn a_centre_hides_its_own_motion() {
    let mut hair =
        rigged(&file(json!({"VRMC_springBone": {"springs": [{"joints": [{"node": 1}, {"node": 3}], "center": 0}]}})));
    hair.shake(30, DVec3::ZERO);
    assert!(hair.points()[3].distance(Vec3::Y * 1.6) < 1e-4);
}

#[test]
fn flawed_springs_are_left_out_by_name() {
    let joints = |nodes: &[usize]| json!({"joints": Vec::from_iter(nodes.iter().map(|node| json!({"node": node}))), "colliderGroups": [0, 7]});
    let springs = [joints(&[1, 2, 99]), joints(&[1, 3]), joints(&[4]), joints(&[3, 2]), joints(&[]), json!("text")];
    let colliders =
        json!([{"node": 0, "shape": {"cone": {}}}, {"node": -1}, {"node": 0, "shape": {"sphere": {"radius": -1}}}]);
    let model = file(
        json!({"VRMC_springBone": {"springs": springs, "colliders": colliders, "colliderGroups": [{"colliders": [0, 1, 2, 3]}]}}),
    );
    let warnings = model.warnings.join("\n");
    for words in [
        "node 99",
        "collider group 7",
        "collider 3",
        "no shape",
        "\"a\" is left out: another",
        "\"twig\" is left out: it has no length",
        "\"c\" is left out",
    ] {
        assert!(warnings.contains(words), "{words} is not in {warnings}");
    }
    assert_eq!(rigged(&model).edges().len(), 1);
}

#[test]
fn the_avatar_s_springs_swing_and_are_the_same_from_a_package() {
    let Some(data) = data_dir() else { return };
    let model = import::load(data.join("vrm/Godette_vrm_v4.vrm"), &Options::default()).unwrap();
    let mut avatar = rigged(&model);
    assert_eq!((avatar.edges().len(), shapes(&avatar).len()), (16, 4));
    let end = model.skeleton.joint_index("HairBall_L_End").unwrap();
    let rest = avatar.points()[end];
    avatar.shake(20, DVec3::ZERO);
    assert!((0.005..0.2).contains(&avatar.points()[end].distance(rest)));

    let mut package = Package::default();
    package.add(&model.skeleton);
    model.authored.iter().for_each(|(_, document)| package.add_document(document.clone()));
    let library = Library::new();
    library.load_package(&package.to_bytes().unwrap()).unwrap();
    World::default().restore(&avatar.world.snapshot().unwrap(), &library).unwrap();
    assert_eq!(import::load(data.join("vrm/human_male.vrm"), &Options::default()).unwrap().authored.len(), 0);
}

#[test]
fn the_samples_of_version_1_collide() {
    let Some(data) = data_dir() else { return };
    let load = |name: &str| {
        import::load(data.join(format!("vrm/springbone-1.0/{name}-collider.gltf")), &Options::default()).unwrap()
    };
    for name in ["sphere", "plane"] {
        let (mut scene, mut nearest) = (rigged(&load(name)), f32::MAX);
        for frame in 0..120 {
            scene.turn(0, Quat::from_rotation_z(1.2 * libm::sinf(0.05 * frame as f32)));
            scene.run(1);
            let shape = shapes(&scene)[0].shape;
            let gap = scene.points()[1..5].iter().map(|&point| shape.distance(point)).fold(f32::MAX, f32::min);
            nearest = if frame < 10 { nearest } else { nearest.min(gap) };
        }
        assert!((nearest - 0.25).abs() < 0.03, "{name}: {nearest}");
    }
    assert!(load("inside").warnings.iter().any(|warning| warning.contains("inside")));
}
