//! Colliders that are fitted to a skin.

use std::f32::consts::TAU;

use sinew::glam::{Quat, Vec3};
use sinew::*;

#[test]
fn a_tapered_limb_in_centimetres_gets_its_own_capsule() {
    let rest = Transform { scale: Vec3::splat(0.01), ..Transform::new(Vec3::Y, Quat::from_rotation_z(0.7)) };
    let skeleton = Skeleton::new("leg", vec![Joint::new("thigh", None, rest)], None).unwrap();
    let point = |index: u32| {
        let (down, angle) = ((index / 16) as f32 / 8.0, TAU * (index % 16) as f32 / 16.0);
        Vec3::new(3.0, -40.0 * down, 0.0) + Vec3::new(angle.sin(), 0.0, angle.cos()) * (9.0 - 4.0 * down)
    };
    let quads = (0..128).map(|at| (at, at / 16 * 16 + (at + 1) % 16));
    let indices = quads.flat_map(|(a, b)| [a, a + 16, b, b, a + 16, b + 16]).collect();
    let mut source = MeshSource::new("leg", (0..144).map(point).collect(), indices);
    source.binding = MeshBinding::Rigid { joint: "thigh".into() };
    let (meshes, mut settings) = ([Mesh::new(source).unwrap()], FitSettings::new("fitted"));

    let json = Colliders::fit(&skeleton, &meshes, &settings).unwrap();
    let (mut world, mut shapes) = (World::default(), Vec::new());
    let object = world.create(&skeleton, WorldTransform::IDENTITY).unwrap();
    world.add_component(object, Library::new().load_json("fitted", json.as_bytes()).unwrap()).unwrap();
    world.colliders(object, &mut shapes).unwrap();
    let misses = (16..128).map(|index| shapes[0].shape.distance(rest.transform_point(point(index))).abs());
    assert!(shapes.len() == 1 && misses.fold(0.0, f32::max) < 0.004, "{json}");

    settings.parts.push(FitPart::new("shin"));
    assert!(Colliders::fit(&skeleton, &meshes, &settings).unwrap_err().message().contains("\"shin\""));
    assert!(Colliders::fit(&skeleton, &[], &settings).unwrap_err().message().contains("no triangles"));
}
