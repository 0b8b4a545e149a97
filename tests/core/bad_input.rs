use sinew::ErrorKind::*;
use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::{busy_world, chain, place, refused, synthetic};

#[test]
fn broken_skeletons_are_refused_by_name() {
    let joint = |name: &str, parent| Joint::new(name, parent, Transform::IDENTITY);
    let nan = Joint::new("a", None, Transform::from_translation(Vec3::NAN));
    for (joints, words) in [
        (vec![], "no joints"),
        (vec![joint("tail", Some(1)), joint("a", Some(1))], "cycle through \"a\""),
        (vec![joint("a", Some(5))], "parent 5"),
        (vec![joint("a", None), joint("a", Some(0))], "are both \"a\""),
        (vec![nan], "joint \"a\": the translation"),
    ] {
        refused(Skeleton::new("rig", joints, None), InvalidArgument, words);
    }
}

#[test]
fn broken_clips_are_refused_by_name() {
    let moving = |joint, times, values| JointTrack {
        joint,
        translation: Some(Keys::linear(times, values)),
        ..Default::default()
    };
    let zero = RotationKeys::linear(vec![0.0], [Quat::from_array([0.0; 4])]);
    for (track, words) in [
        (moving(1, vec![0.0], vec![Vec3::X]), "no joint 1"),
        (moving(0, vec![], vec![]), "no keys"),
        (moving(0, vec![0.0, 1.0], vec![Vec3::X]), "2 times but 1 values"),
        (moving(0, vec![1.0, 0.0], vec![Vec3::X; 2]), "backwards"),
        (moving(0, vec![f32::NAN], vec![Vec3::X]), "time of key 0"),
        (moving(0, vec![0.0], vec![Vec3::INFINITY]), "clip \"bad\": the translation of \"a\": the value of key 0"),
        (JointTrack { rotation: Some(zero), ..Default::default() }, "zero length"),
    ] {
        let mut source = ClipSource::new("bad");
        source.joints.push(track);
        refused(Clip::new(&chain(&["a"]), &source, &ClipSettings::default()), InvalidArgument, words);
    }
}

#[test]
fn broken_meshes_are_refused_by_name() {
    fn skin(mesh: &mut MeshSource) -> &mut Skin {
        let MeshBinding::Skinned { skin } = &mut mesh.binding else { unreachable!() };
        skin
    }
    let check = |damage: fn(&mut MeshSource), words| {
        let mut source = synthetic::skinned(&chain(&["a"]), 3, 1, 1);
        damage(&mut source);
        refused(Mesh::new(source), InvalidArgument, words);
    };
    check(|mesh| mesh.positions[1].x = f32::NAN, "position 1");
    check(|mesh| mesh.normals.truncate(2), "2 normals");
    check(|mesh| mesh.indices = vec![0, 1, 3], "vertex 3");
    check(|mesh| skin(mesh).indices[2] = 4, "vertex 2 uses joint 4");
    check(|mesh| skin(mesh).weights[1] = 0.0, "vertex 1 has no weight");
    check(
        |mesh| mesh.morph_targets.push(MorphTarget::sparse("m", vec![1, 1], vec![Vec3::X; 2], vec![])),
        "vertex 1 twice",
    );
    check(|mesh| mesh.frames.push(VertexFrame::default()), "frame 0");
}

#[test]
fn bad_calls_leave_the_world_as_it_was() {
    let (mut world, objects, library) = busy_world(WorldSettings::default());
    let (object, stale) = (objects[1], objects[5]);
    world.destroy(stale).and(world.create_prop(place(0.0, 0.0))).unwrap();
    let [own, foreign] = ["swing10", "swing20"].map(|name| library.get::<Clip>(name).unwrap());
    let hash = world.state_hash();

    refused(world.destroy(stale), InvalidHandle, "stale");
    refused(world.base(Object::NULL), InvalidHandle, "null");
    refused(world.base(Object::from_bits(object.to_bits() ^ (1 << 46))), InvalidHandle, "wrong kind");
    refused(world.add_component(object, &own), InvalidHandle, "cannot be a component");
    refused(world.step(f32::NAN), InvalidArgument, "dt");
    refused(world.step(-1.0), InvalidArgument, "dt");
    refused(world.teleport(object, WorldTransform::new(DVec3::NAN, Quat::IDENTITY)), InvalidArgument, "position");
    refused(world.set_base(object, WorldTransform { scale: 0.0, ..place(0.0, 0.0) }), InvalidArgument, "scale");
    refused(world.set_bases([(object, place(9.0, 0.0)), (stale, place(0.0, 0.0))]), InvalidHandle, "item 1");
    refused(world.set_time_scale(object, -1.0), InvalidArgument, "time scale");
    refused(world.set_layers(object, &[Layer::new(&own), Layer::new(&foreign)]), Mismatch, "layer 1: clip \"swing20\"");
    refused(world.set_layers(object, &[Layer::new(&own).with_weight(1.5)]), InvalidArgument, "weight");
    let update = |layer| LayerUpdate::new(object, layer).at(0.5);
    refused(world.update_layers([update(0), update(7)]), InvalidArgument, "no layer 7");
    refused(
        world.write_pose(object, 0, &[Transform::IDENTITY, Transform::from_translation(Vec3::NAN)]),
        InvalidArgument,
        "joint1",
    );
    refused(world.write_pose(object, 4, &[Transform::IDENTITY; 2]), InvalidArgument, "no joint 5");
    refused(world.read_pose(object, &mut []), InvalidArgument, "5 are needed");
    refused(world.set_curves(object, [(NameId::of("a"), 1.0), (NameId::of("b"), f32::NAN)]), InvalidArgument, "item 1");
    refused(world.attach(object, object, Attachment::Skeleton), InvalidArgument, "cycle");
    refused(library.get::<Clip>("swnig10"), NotFound, "did you mean \"swing10\"");
    assert_eq!(world.state_hash(), hash);
}
