//! Flocks and levels of detail, in Unreal's axes.

use sinew::glam::{DVec3, Vec3};

use super::host::*;
use crate::ik::SinewObstacle;
use crate::{details::*, flocks::*};

fn prop_with(world: SinewWorld, kind: &std::ffi::CStr, json: &str) -> SinewObject {
    let object = one(|out| unsafe { sinew_object_create(world, SinewAsset::default(), &place(0).into(), out) });
    let defaults = sized(|desc, size| unsafe { sinew_load_desc_init(desc, size) });
    let (name, bytes, size) = (c"crowd".as_ptr(), json.as_ptr().cast(), json.len() as u32);
    let file = one(|out| unsafe { sinew_file_load(&SinewLoadDesc { name, bytes, size, ..defaults }, out) });
    ok(sinew_object_add_component(
        world,
        object,
        one(|out| unsafe { sinew_asset_find(file, kind.as_ptr(), name, out) }),
    ));
    ok(sinew_asset_release(file));
    object
}

#[test]
fn an_agent_goes_round_an_obstacle_to_its_goal() {
    let world = new_world(SINEW_AXES_UNREAL);
    let flock = prop_with(world, c"flock", r#"{"kind": "flock", "version": 1}"#);
    let agents = [7, 3].map(|id| SinewAgent { id, velocity: (Vec3::X * 100.0).into(), ..Default::default() });
    let (middle, goal) = (DVec3::X * 400.0, DVec3::X * 2000.0);
    let pillar = SinewObstacle { from: middle.into(), to: middle.into(), radius: 100.0, reserved: 0 };
    unsafe {
        ok(sinew_flock_set_agents(world, flock, agents.as_ptr(), 2, 0));
        fails(sinew_flock_remove_agents(world, flock, &4, 1, 0), SINEW_ERROR_NOT_FOUND, "id 4");
        ok(sinew_flock_remove_agents(world, flock, &3, 1, 0));
        fails(sinew_flock_set_goal(world, flock, 3, &goal.into()), SINEW_ERROR_INVALID_ARGUMENT, "kind");
        ok(sinew_flock_set_goal(world, flock, SINEW_FLOCK_GOAL_POSITION, &goal.into()));
        ok(sinew_flock_set_obstacles(world, flock, &pillar, 1, 0));
        ok(sinew_flock_set_threats(world, flock, std::ptr::null(), 0, 0));
    }
    let mut position = DVec3::ZERO;
    for _ in 0..600 {
        step(world);
        let read = all(|out, capacity, count| unsafe { sinew_flock_get_agents(world, flock, out, capacity, 0, count) });
        position = read[0].position.into();
        assert!(read.len() == 1 && read[0].id == 7 && position.z == 0.0 && position.distance(middle) >= 130.0);
    }
    assert!(position.x > 800.0, "{position}");
    ok(sinew_world_destroy(world));
}

#[test]
fn importance_and_a_budget_choose_the_level() {
    let world = new_world(SINEW_AXES_UNREAL);
    let json = r#"{"kind": "detail_levels", "version": 1, "fade": 0,
        "levels": [{"importance": 2}, {"importance": 1, "rate": 10}, {"rate": 5, "work": 0.25}]}"#;
    let object = prop_with(world, c"detail_levels", json);
    let level = || {
        step(world);
        one(|out| unsafe { sinew_object_get_detail_level(world, object, out) })
    };
    assert_eq!(level(), 0.0);
    ok(unsafe {
        sinew_objects_set_importances(world, &SinewImportance { object, importance: 1.5, reserved: 0 }, 1, 0)
    });
    assert_eq!(level(), 1.0);
    assert_eq!(one(|out| unsafe { sinew_world_fit_detail(world, 0.3, out) }), 0.25);
    assert_eq!(level(), 2.0);
    ok(sinew_world_destroy(world));
}
