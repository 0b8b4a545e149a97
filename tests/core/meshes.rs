use sinew::glam::{Mat4, Quat, Vec3, Vec4};
use sinew::*;

use crate::synthetic::{self, encode, scalar};
use crate::{chain, lone, matrices_of, refused};

fn deformed(world: &World, object: Object, mesh: &Mesh) -> (Vec<Vec3>, Vec<Vec3>) {
    let (mut positions, mut normals) = (mesh.source().positions.clone(), mesh.source().normals.clone());
    world.deform(object, mesh, &mut VertexBuffers::new(&mut positions, &mut normals)).unwrap();
    (positions, normals)
}

fn close(ours: &[Vec3], theirs: &[Vec3], tolerance: f32) -> bool {
    ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(ours, theirs)| ours.abs_diff_eq(*theirs, tolerance))
}

#[test]
fn any_number_of_weights_and_morphs_match_the_scalar_version_and_stay_in_bounds() {
    let skeleton = synthetic::skeleton(30, 1);
    for influences in [1, 2, 3, 4, 8, 13] {
        let mut source = synthetic::skinned(&skeleton, 101, influences, 2);
        synthetic::add_morphs(&mut source, 60, 8, 3);
        let (mesh, (mut world, object)) = (Mesh::new(source).unwrap(), lone(&skeleton));
        let weights: Vec<f32> = (0..60).map(|target| (target as f32).sin()).collect();
        let names = mesh.source().morph_targets.iter().map(|target| NameId::of(&target.name));
        world.set_curves(object, names.zip(weights.iter().copied())).unwrap();
        world.add_component(object, &mesh).unwrap();
        world.set_layers(object, &[Layer::new(&synthetic::clip(&skeleton, 1))]).unwrap();
        world.step(0.3).unwrap();

        let binds = skeleton.rest_matrices();
        let expected: Vec<Mat4> =
            matrices_of(&world, object).iter().zip(binds).rev().map(|(it, bind)| it * bind.inverse()).collect();
        let mut palette = vec![Mat4::ZERO; 30];
        assert_eq!(world.palette(object, &mesh, &mut palette), Ok(30));
        assert!(palette.iter().zip(&expected).all(|(ours, theirs)| ours.abs_diff_eq(*theirs, 1e-5)));
        let (mut positions, mut normals) = (vec![Vec3::ZERO; 101], vec![Vec3::ZERO; 101]);
        scalar::deform(mesh.source(), &expected, &weights, &mut positions, &mut normals);
        let ours = deformed(&world, object, &mesh);
        assert!(close(&ours.0, &positions, 1e-5) && close(&ours.1, &normals, 1e-4), "{influences} weights");
        let bounds = world.bounds(object).unwrap();
        assert!(ours.0.iter().all(|&vertex| vertex.clamp(bounds.min, bounds.max).abs_diff_eq(vertex, 1e-6)));

        let (mut part, mut tangents) = ([Vec3::ZERO; 7], [Vec4::ZERO; 7]);
        let mut buffers = VertexBuffers::new(&mut part, &mut []);
        (buffers.first_vertex, buffers.tangents) = (50, &mut tangents);
        world.deform(object, &mesh, &mut buffers).unwrap();
        assert!(part == ours.0[50..57] && tangents.iter().all(|it| it.w == -1.0 && it.truncate().is_normalized()));
    }
}

#[test]
fn a_rigid_mesh_rides_its_joint_and_can_be_taken_off() {
    let mut source = MeshSource::new("plate", vec![Vec3::X], vec![]);
    source.binding = MeshBinding::Rigid { joint: "b".into() };
    let (mesh, (mut world, object)) = (Mesh::new(source).unwrap(), lone(&chain(&["a", "b"])));
    world.add_component(object, &mesh).unwrap();
    world.write_pose(object, 0, &[Transform::new(Vec3::ZERO, Quat::from_rotation_z(90_f32.to_radians()))]).unwrap();
    world.step(0.0).unwrap();
    assert!(close(&deformed(&world, object, &mesh).0, &[Vec3::new(-1.0, 1.0, 0.0)], 1e-6));
    world.remove_component(object, &mesh).unwrap();
    refused(world.palette(object, &mesh, &mut []), ErrorKind::NotFound, "plate");
    refused(lone(&chain(&["a", "bb"])).0.components(object), ErrorKind::InvalidHandle, "another world");
    let (world, other) = lone(&chain(&["a", "bb"]));
    refused(world.add_component(other, &mesh), ErrorKind::NotFound, "no joint \"b\"; did you mean \"bb\"");
}

#[test]
fn frames_are_tweened_by_a_curve_or_by_the_host() {
    let mut source = MeshSource::new("flag", vec![Vec3::ZERO], vec![]);
    source.normals = vec![Vec3::X];
    source.frames = Vec3::AXES.map(|axis| VertexFrame::new(vec![axis * 2.0], vec![axis])).into();
    let mesh = Mesh::new(source).unwrap();
    let mut world = World::default();
    let object = world.create_prop(WorldTransform::IDENTITY).unwrap();
    let mut flap = ClipSource::new("flap");
    flap.curves.push(CurveTrack { name: "frame".into(), keys: Keys::linear(vec![0.0, 3.0], vec![0.0, 3.0]) });
    world.set_layers(object, &[Layer::new(&encode(&world.skeleton(object).unwrap(), &flap))]).unwrap();
    world.add_component(object, &mesh).unwrap();
    world.step(2.5).unwrap();
    let (positions, normals) = deformed(&world, object, &mesh);
    assert!(
        close(&positions, &[Vec3::new(1.0, 0.0, 1.0)], 1e-6)
            && close(&normals, &[Vec3::new(1.0, 0.0, 1.0).normalize()], 1e-6)
    );
    world.set_vertex_tween(object, &mesh, Some(VertexTween { from: 1, to: 0, weight: 0.25 })).unwrap();
    assert_eq!(deformed(&world, object, &mesh).0, [Vec3::new(0.5, 1.5, 0.0)]);
    refused(
        world.set_vertex_tween(object, &mesh, Some(VertexTween { from: 3, to: 0, weight: 0.0 })),
        ErrorKind::InvalidArgument,
        "no frame 3",
    );
}

#[test]
fn a_morphs_default_fills_in_for_clips_that_lack_its_curve() {
    let mut source = MeshSource::new("face", vec![Vec3::ZERO; 3], vec![0, 1, 2]);
    source.morph_targets.push(MorphTarget::dense("smile", vec![Vec3::ZERO, Vec3::Y, Vec3::ZERO], vec![]));
    source.morph_targets[0].default_weight = 0.5;
    let (skeleton, mesh) = (chain(&["head"]), Mesh::new(source).unwrap());
    assert_eq!(mesh.source().morph_targets[0].vertices, [1]);
    let mut smile = ClipSource::new("smile");
    smile.curves.push(CurveTrack { name: "smile".into(), keys: Keys::linear(vec![0.0], vec![1.0]) });
    let (mut world, object) = lone(&skeleton);
    world.add_component(object, &mesh).unwrap();
    for (weight, expected) in [(0.0, 0.5), (0.5, 0.75), (1.0, 1.0)] {
        world.set_layers(object, &[Layer::new(&encode(&skeleton, &smile)).with_weight(weight)]).unwrap();
        world.step(0.0).unwrap();
        assert_eq!(deformed(&world, object, &mesh).0[1], Vec3::Y * expected);
    }
}
