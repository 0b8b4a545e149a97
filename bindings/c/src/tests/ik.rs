//! IK, foot placement and scene queries, in Unreal's axes.

use sinew::glam::{DVec3, Vec3};
use sinew::{Joint, NameId, Skeleton, Transform, WorldTransform};

use super::host::*;
use crate::{ik::*, scene_queries::*};

const LEFT_ANKLE: u32 = 3;

/// A world with a pair of legs that has this component.
pub(super) fn legs_with(kind: &std::ffi::CStr, json: &str) -> (SinewWorld, SinewObject) {
    let mut joints = vec![Joint::new("hips", None, Transform::from_translation(Vec3::Y * 0.9))];
    for (side, x) in [("l", 0.1), ("r", -0.1)] {
        let bones = [("thigh", [x, 0.0, 0.0]), ("shin", [0.0, -0.41, 0.1]), ("foot", [0.0, -0.41, -0.1])];
        for (place, (name, offset)) in bones.into_iter().enumerate() {
            let parent = if place == 0 { 0 } else { joints.len() as u16 - 1 };
            joints.push(Joint::new(format!("{name}_{side}"), Some(parent), Transform::from_translation(offset.into())));
        }
    }
    let (world, skeleton) = (new_world(SINEW_AXES_UNREAL), Skeleton::new("legs", joints, None).unwrap());
    let skeleton =
        describe_skeleton(&skeleton, SINEW_AXES_UNREAL, |desc| one(|out| unsafe { sinew_skeleton_create(&desc, out) }));
    let object = one(|out| unsafe { sinew_object_create(world, skeleton, &WorldTransform::IDENTITY.into(), out) });
    let defaults = sized(|desc, size| unsafe { sinew_load_desc_init(desc, size) });
    let desc =
        SinewLoadDesc { name: c"legs".as_ptr(), bytes: json.as_ptr().cast(), size: json.len() as u32, ..defaults };
    let file = one(|out| unsafe { sinew_file_load(&desc, out) });
    let component = one(|out| unsafe { sinew_asset_find(file, kind.as_ptr(), c"legs".as_ptr(), out) });
    ok(sinew_object_add_component(world, object, component));
    [skeleton, file].into_iter().for_each(|asset| ok(sinew_asset_release(asset)));
    (world, object)
}

pub(super) fn ankle(world: SinewWorld, object: SinewObject) -> DVec3 {
    one(|out| unsafe { sinew_objects_locate_joint(world, &object, 1, 0, LEFT_ANKLE, out, 0) }).position.into()
}

#[test]
fn a_leg_reaches_a_target_and_bad_targets_are_refused() {
    let (world, object) = legs_with(
        c"ik_rig",
        r#"{"kind": "ik_rig", "version": 1, "chains": [{"solver": "ccd", "root": "thigh_l", "targets": [{"joint": "foot_l"}]}]}"#,
    );
    let (name, position) = (NameId::of("foot_l").0, DVec3::new(30.0, -20.0, 40.0));
    let target = SinewIkTarget { object, name, position: position.into(), weight: 1.0, ..Default::default() };
    unsafe {
        ok(sinew_objects_set_ik_targets(world, &target, 1, 0));
        ok(sinew_object_set_ik_obstacles(world, object, &SinewObstacle { radius: 5.0, ..Default::default() }, 1, 0));
        fails(
            sinew_objects_set_ik_targets(world, &SinewIkTarget { name: 1, ..target }, 1, 0),
            SINEW_ERROR_NOT_FOUND,
            "foot_l",
        );
        let heavy = SinewIkTarget { weight: f32::NAN, ..target };
        fails(sinew_objects_set_ik_targets(world, &heavy, 1, 0), SINEW_ERROR_INVALID_ARGUMENT, "weight");
    }
    step(world);
    assert!(ankle(world, object).distance(position) < 0.1);
    let read = one(|out| unsafe { sinew_object_get_ik_target(world, object, name, out) });
    assert!(DVec3::from(read.position).distance(position) < 1e-9);
    ok(sinew_world_destroy(world));
}

#[test]
#[cfg(feature = "scenery")]
fn feet_stand_on_the_built_in_scene_and_on_what_the_host_answers() {
    let leg = |side| format!(r#"{{"hip": "thigh_{side}", "knee": "shin_{side}", "ankle": "foot_{side}"}}"#);
    let (world, object) = legs_with(
        c"foot_placement",
        &format!(r#"{{"kind": "foot_placement", "version": 1, "legs": [{}, {}]}}"#, leg("l"), leg("r")),
    );
    let desc = SinewShapeDesc {
        axes: SINEW_AXES_UNREAL,
        name: c"floor".as_ptr(),
        half_size: Vec3::new(250.0, 250.0, 10.0).into(),
        ..sized(|desc, size| unsafe { sinew_shape_desc_init(desc, size) })
    };
    let shape = one(|out| unsafe { sinew_shape_create(&desc, out) });
    ok(unsafe { sinew_world_set_solid(world, 4, shape, &WorldTransform::IDENTITY.into(), 1) });
    ok(sinew_asset_release(shape));
    step(world);
    assert!((ankle(world, object).z - 18.0).abs() < 0.1);

    for _ in 0..40 {
        let queries = all(|items, room, count| unsafe { sinew_world_get_scene_queries(world, items, room, 0, count) });
        let mut answers = [SinewSceneAnswer::default(); 6];
        ok(unsafe { sinew_world_cast(world, queries.as_ptr(), queries.len() as u32, 0, answers.as_mut_ptr(), 0) });
        assert!(
            answers.iter().all(|it| (it.hit, it.id, it.normal.z) == (1, 4, 1.0) && (it.position.z - 10.0).abs() < 1e-3)
        );
        answers.iter_mut().for_each(|answer| (answer.position.z, answer.id) = (-5.0, 0));
        ok(unsafe { sinew_world_answer_scene_queries(world, answers.as_ptr(), 6, 0) });
        step(world);
    }
    assert!((ankle(world, object).z - 3.0).abs() < 0.1);
    ok(sinew_world_remove_solid(world, 4));
    fails(unsafe { sinew_world_move_solid(world, 4, &WorldTransform::IDENTITY.into()) }, SINEW_ERROR_NOT_FOUND, "id 4");
    ok(sinew_world_destroy(world));
}
