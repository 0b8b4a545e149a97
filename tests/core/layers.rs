use std::sync::Arc;

use sinew::glam::{Mat4, Quat, Vec3};
use sinew::*;

use crate::synthetic::{self, encode, scalar};
use crate::{chain, degrees_between, lone, matrices_of, place, pose_of};

fn holding(skeleton: &Arc<Skeleton>, rotation: Quat, curves: &[(&str, f32)]) -> Arc<Clip> {
    let mut source = ClipSource::new("hold");
    source
        .joints
        .push(JointTrack { rotation: Some(RotationKeys::linear(vec![0.0, 1.0], [rotation; 2])), ..Default::default() });
    source.curves = curves
        .iter()
        .map(|&(name, value)| CurveTrack { name: name.into(), keys: Keys::linear(vec![0.0], vec![value]) })
        .collect();
    encode(skeleton, &source)
}

#[test]
fn every_kind_of_layer_matches_the_scalar_pipeline() {
    for joints in [1, 7, 8, 9, 67] {
        let skeleton = synthetic::skeleton(joints, 3);
        let mut scaling = synthetic::swing(&skeleton, 3);
        scaling.joints[joints / 2].scale =
            Some(Keys::linear(vec![0.0, 2.0], vec![Vec3::ONE, Vec3::new(2.0, 0.5, 1.0)]));
        let clips = [synthetic::clip(&skeleton, 1), synthetic::clip(&skeleton, 2), encode(&skeleton, &scaling)];
        let weights: Vec<f32> = (0..joints).map(|joint| (joint % 3) as f32 / 2.0).collect();
        let mask = JointMask::new("thirds", &skeleton, &weights).unwrap();
        let (mut world, object) = lone(&skeleton);
        let rest: Vec<Transform> = skeleton.joints().iter().map(|joint| joint.rest).collect();
        let over_rest = Layer::new(&clips[0]).at(0.3).with_weight(0.9);
        let layers = [
            Layer::new(&clips[2]).at(1.1).with_mask(&mask).with_weight(0.6),
            Layer::new(&clips[2]).at(1.5).additive(&clips[1], 0.2).with_weight(0.5).with_mask(&mask),
        ];
        for (index, layer) in layers.into_iter().enumerate() {
            world.set_layers(object, &[over_rest.clone(), layer]).unwrap();
            world.step(0.0).unwrap();
            let mut expected = rest.clone();
            scalar::blend(&mut expected, &clips[0].local_pose(0.3), |_| 0.9);
            match index {
                0 => scalar::blend(&mut expected, &clips[2].local_pose(1.1), |joint| 0.6 * weights[joint]),
                _ => scalar::add(&mut expected, &clips[2].local_pose(1.5), &clips[1].local_pose(0.2), |it| {
                    0.5 * weights[it]
                }),
            }
            // Sinew normalises once and the reference after every step, which shifts weights by a hair.
            let pose = pose_of(&world, object);
            for (ours, theirs) in pose.iter().zip(&expected) {
                assert!(degrees_between(ours.rotation, theirs.rotation) < 0.05);
                assert!(
                    ours.translation.abs_diff_eq(theirs.translation, 1e-6)
                        && ours.scale.abs_diff_eq(theirs.scale, 1e-6)
                );
            }
            let mut matrices = vec![Mat4::ZERO; joints];
            scalar::model_matrices(&skeleton, &pose, &mut matrices);
            assert!(
                matrices_of(&world, object).iter().zip(matrices).all(|(ours, theirs)| ours.abs_diff_eq(theirs, 1e-5))
            );
        }
        world.set_layers(object, &[Layer::new(&clips[0])]).unwrap();
        world.step(0.0).unwrap();
        assert!(pose_of(&world, object).iter().all(|local| local.scale == Vec3::ONE), "scale must not linger");
    }
}

#[test]
fn joints_keep_the_hosts_indices_in_any_order() {
    let up = Transform::from_translation(Vec3::Y);
    let joints = vec![Joint::new("hand", Some(2), up), Joint::new("root", None, up), Joint::new("arm", Some(1), up)];
    let (world, object) = lone(&Skeleton::new("shuffled", joints, None).unwrap());
    assert_eq!(matrices_of(&world, object).iter().map(|matrix| matrix.w_axis.y).collect::<Vec<_>>(), [3.0, 1.0, 2.0]);
}

#[test]
fn an_additive_layer_applies_in_the_joints_own_frame() {
    let skeleton = chain(&["a"]);
    let [x30, y40, z50] =
        [(Vec3::X, 30_f32), (Vec3::Y, 40.0), (Vec3::Z, 50.0)].map(|it| Quat::from_axis_angle(it.0, it.1.to_radians()));
    let [reference, source, base] = [x30, x30 * y40, z50].map(|rotation| holding(&skeleton, rotation, &[]));
    let (mut world, object) = lone(&skeleton);
    for (weight, expected) in [(0.0, z50), (1.0, z50 * y40)] {
        world
            .set_layers(object, &[Layer::new(&base), Layer::new(&source).additive(&reference, 0.0).with_weight(weight)])
            .unwrap();
        world.step(0.1).unwrap();
        assert!(degrees_between(pose_of(&world, object)[0].rotation, expected) < 1e-3);
    }
}

#[test]
fn curves_blend_with_the_pose_and_yield_to_the_host() {
    let skeleton = chain(&["a"]);
    let below = holding(&skeleton, Quat::IDENTITY, &[("both", 1.0), ("below", 1.0)]);
    let above = holding(&skeleton, Quat::IDENTITY, &[("both", 3.0), ("above", 1.0)]);
    let mask = JointMask::new("none", &skeleton, &[0.0]).unwrap();
    let (mut world, object) = lone(&skeleton);
    let top = Layer::new(&above).with_weight(0.25);
    let cases = [
        (top.clone(), [1.5, 0.75, 0.25]),
        (top.clone().with_mask(&mask), [1.5, 1.0, 0.25]),
        (top.additive(&below, 0.0), [1.5, 0.75, 0.25]),
    ];
    for (top, expected) in cases {
        world.set_layers(object, &[Layer::new(&below), top]).unwrap();
        world.step(0.0).unwrap();
        assert_eq!(["both", "below", "above"].map(|name| world.curve(object, name).unwrap()), expected);
    }
    world.set_curves(object, [(NameId::of("both"), 9.0)]).unwrap();
    world.step(0.0).unwrap();
    assert_eq!(world.curve(object, "both"), Ok(9.0));
    world
        .set_curves(object, ["both"].into_iter().map(|name| (name.into(), world.curve(object, name).unwrap() + 1.0)))
        .unwrap();
    assert_eq!(world.curve(object, "both"), Ok(10.0));
    world.clear_curve(object, "both").unwrap();
    assert_eq!(world.curve(object, "both"), Ok(1.5));
}

#[test]
fn clocks_wrap_hold_pause_and_scale() {
    let skeleton = chain(&["a"]);
    let clip = holding(&skeleton, Quat::IDENTITY, &[]);
    let (mut world, object) = lone(&skeleton);
    world
        .set_layers(object, &[Layer::new(&clip).with_looping(true), Layer::new(&clip).at(0.5).with_speed(-1.0)])
        .unwrap();
    let advance = |world: &mut World, dt| {
        world.step(dt).unwrap();
        let events: Vec<_> = world.events().iter().map(|event| (event.kind, event.index, event.value)).collect();
        ([0, 1].map(|index| world.layer(object, index).unwrap().unwrap().time), events)
    };
    assert_eq!(
        advance(&mut world, 2.25),
        ([0.25, 0.0], vec![(EventKind::LayerLooped, 0, 2.0), (EventKind::LayerFinished, 1, 0.0)])
    );
    world.set_paused(object, true).unwrap();
    assert_eq!(advance(&mut world, 1.0), ([0.25, 0.0], vec![]));
    world.set_paused(object, false).unwrap();
    world.set_time_scale(object, 0.5).unwrap();
    assert_eq!(advance(&mut world, 1.0), ([0.75, 0.0], vec![]));
    world.update_layers([LayerUpdate::new(object, 0).at(-0.75)]).unwrap();
    assert_eq!(advance(&mut world, 0.0).0, [0.25, 0.0]);
    assert_eq!(world.explain(object).unwrap()[1].choice, "hold");
}

#[test]
fn a_character_far_from_the_origin_is_as_exact_as_one_at_it() {
    let skeleton = synthetic::skeleton(20, 1);
    let (mut world, near) = lone(&skeleton);
    let far = world.create(&skeleton, place(5.0, 0.0)).unwrap();
    world.teleport(far, place(1e5, 0.0)).unwrap();
    [near, far].iter().for_each(|&it| world.set_layers(it, &[Layer::new(&synthetic::clip(&skeleton, 1))]).unwrap());
    world.step(0.4).unwrap();
    assert_eq!(matrices_of(&world, near), matrices_of(&world, far));
    let [near, far] = [near, far].map(|object| world.joint_in_world(object, 19).unwrap().position);
    assert!((far - near).abs_diff_eq(place(1e5, 0.0).position, 1e-9));
}

#[test]
fn every_preset_gives_the_same_motion_in_its_own_axes() {
    let skeleton = synthetic::skeleton(9, 1);
    let (clip, mesh) = (synthetic::clip(&skeleton, 1), Mesh::new(synthetic::skinned(&skeleton, 1, 2, 1)).unwrap());
    let run = |axes: Axes| {
        let (mut world, inward) = (World::new(WorldSettings::default().with_axes(axes)), axes.inward());
        let object = world
            .create(&skeleton, axes.outward().world_transform(WorldTransform { scale: 2.0, ..place(3.0, 1.0) }))
            .unwrap();
        world.set_layers(object, &[Layer::new(&clip)]).unwrap();
        world.add_component(object, &mesh).unwrap();
        world.step(0.4).unwrap();
        let (joint, mut vertex) = (inward.world_transform(world.joint_in_world(object, 8).unwrap()), [Vec3::ZERO]);
        world.deform(object, &mesh, &mut VertexBuffers::new(&mut vertex, &mut [])).unwrap();
        [
            Mat4::from_rotation_translation(joint.rotation, joint.position.as_vec3()),
            inward.matrix(&matrices_of(&world, object)[8]),
            inward.transform(pose_of(&world, object)[8]).to_matrix(),
            Mat4::from_translation(inward.vector(vertex[0])),
        ]
    };
    for axes in [Axes::Unity, Axes::Unreal] {
        assert!(run(axes).iter().zip(run(Axes::Gltf)).all(|(ours, theirs)| ours.abs_diff_eq(theirs, 1e-5)), "{axes:?}");
    }
}
