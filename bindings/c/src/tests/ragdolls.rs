//! Ragdolls, in Unreal's axes.

use std::ptr::null;

use sinew::glam::Vec3;
use sinew::{Joint, Skeleton, Transform, WorldTransform};

use super::host::*;
use crate::host_physics::*;
use crate::ragdolls::*;

const BODIES: u32 = 3;

/// A world with a pole of three bodies, and its ragdoll's file.
fn pole() -> (SinewWorld, SinewObject, SinewAsset) {
    let bone =
        |index: u16| Joint::new(format!("bone_{index}"), index.checked_sub(1), Transform::from_translation(Vec3::Y));
    let (world, skeleton) =
        (new_world(SINEW_AXES_UNREAL), Skeleton::new("pole", (0..4).map(bone).collect(), Some(0)).unwrap());
    let skeleton =
        describe_skeleton(&skeleton, SINEW_AXES_UNREAL, |desc| one(|out| unsafe { sinew_skeleton_create(&desc, out) }));
    let object = one(|out| unsafe { sinew_object_create(world, skeleton, &WorldTransform::IDENTITY.into(), out) });
    let json = r#"{"kind": "ragdoll", "version": 1, "skeleton": "pole", "mass": 30}"#;
    let defaults = sized(|desc, size| unsafe { sinew_load_desc_init(desc, size) });
    let desc =
        SinewLoadDesc { name: c"pole".as_ptr(), bytes: json.as_ptr().cast(), size: json.len() as u32, ..defaults };
    let file = one(|out| unsafe { sinew_file_load(&desc, out) });
    let ragdoll = one(|out| unsafe { sinew_asset_find(file, c"ragdoll".as_ptr(), c"pole".as_ptr(), out) });
    ok(sinew_object_add_component(world, object, ragdoll));
    ok(sinew_asset_release(skeleton));
    let text = all(|buffer, capacity, size| unsafe { sinew_ragdoll_get_json(ragdoll, buffer, capacity, size) });
    assert!(String::from_iter(text.iter().map(|&letter| letter as u8 as char)).contains("\"joint\":\"bone_2\""));
    (world, object, file)
}

fn state(world: SinewWorld, object: SinewObject) -> SinewRagdollState {
    one(|out| unsafe { sinew_objects_get_ragdoll_states(world, &object, 1, 0, out, 0) })
}

#[test]
fn the_hosts_bodies_move_the_pose_and_bad_ones_are_refused() {
    let (world, object, file) = pole();
    let bodies = all(|out, capacity, count| unsafe {
        sinew_object_get_ragdoll_description(world, object, out, capacity, 0, count)
    });
    assert_eq!(bodies.iter().map(|body| body.parent).collect::<Vec<_>>(), [-1, 0, 1]);
    assert!((bodies[1].radius - 20.0).abs() < 0.1 && (bodies[1].mass - 10.0).abs() < 0.1);
    let mut drives = [SinewBodyDrive::default(); BODIES as usize];
    ok(sinew_object_set_ragdoll_physics(world, object, SINEW_PHYSICS_HOST));
    ok(sinew_object_set_ragdoll_behavior(world, object, SINEW_RAGDOLL_BEHAVIOR_POWERED));
    (0..2).for_each(|_| step(world));
    ok(unsafe {
        sinew_object_drive_ragdoll(world, object, 0.01, drives.as_mut_ptr(), BODIES, 0, std::ptr::null_mut())
    });
    assert!(
        drives.iter().all(|drive| (drive.mode, drive.reset) == (SINEW_BODY_MODE_DYNAMIC, 1))
            && drives[1].motor.stiffness > 0.0
    );

    drives.iter_mut().for_each(|drive| drive.state.position.x += 70.0);
    let set = |drives: &[SinewBodyDrive]| unsafe {
        sinew_object_set_ragdoll_bodies(
            world,
            object,
            drives.as_ptr().cast(),
            BODIES,
            size_of::<SinewBodyDrive>() as u32,
        )
    };
    ok(set(&drives));
    (0..10).for_each(|_| step(world));
    let tip: SinewWorldTransform = one(|out| unsafe { sinew_objects_locate_joint(world, &object, 1, 0, 3, out, 0) });
    assert!((tip.position.x - 70.0).abs() < 0.1 && (tip.position.z - 400.0).abs() < 0.1, "{tip:?}");
    assert_eq!(state(world, object).flags, SINEW_SENSED_ACTIVE | SINEW_SENSED_SIMULATED);

    drives[2].state.spin.y = f32::NAN;
    fails(set(&drives), SINEW_ERROR_INVALID_ARGUMENT, "body \"bone_2\"");
    fails(sinew_object_set_ragdoll_behavior(world, object, 8), SINEW_ERROR_INVALID_ARGUMENT, "behavior");
    fails(
        sinew_object_set_ragdoll_behavior(world, object, SINEW_RAGDOLL_BEHAVIOR_BRACE),
        SINEW_ERROR_MISMATCH,
        "no human",
    );
    ok(sinew_asset_release(file));
    ok(sinew_world_destroy(world));

    // The library is shared, so the pole's second use is in the same test.
    let (world, object, file) = pole();
    if sinew_object_set_ragdoll_physics(world, object, SINEW_PHYSICS_BUILT_IN) != SINEW_ERROR_UNSUPPORTED {
        let part = SinewRagdollPartDesc {
            physics: 1.0,
            strength: 0.0,
            ..sized(|it, size| unsafe { sinew_ragdoll_part_desc_init(it, size) })
        };
        ok(unsafe { sinew_object_set_ragdoll_part(world, object, 0, &part) });
        ok(unsafe { sinew_object_push_ragdoll(world, object, 1, &Vec3::new(3000.0, 0.0, 0.0).into(), null()) });
        (0..2).for_each(|_| step(world));
        let velocity = state(world, object).velocity;
        assert!((velocity.x - 100.0).abs() < 1.0 && velocity.z < 0.0, "{velocity:?}");
        let bodies = all(|out, capacity, count| unsafe {
            sinew_object_get_ragdoll_bodies(world, object, out, capacity, 0, count)
        });
        assert_eq!(bodies.len(), BODIES as usize);
    }
    ok(sinew_asset_release(file));
    ok(sinew_world_destroy(world));
}
