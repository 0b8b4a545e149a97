//! A mind through the ABI, in Unreal's axes.

use std::ptr::{null, null_mut};

use sinew::glam::{DVec3, Quat, Vec3};
use sinew::{Library, NameId, WorldTransform};

use super::host::*;
use crate::mind_reports::*;
use crate::minds::*;
use crate::navmeshes::*;

#[test]
fn a_mind_walks_its_navmesh_to_a_lure_and_takes_orders() {
    let floor = [(-9.0, -9.0), (9.0, -9.0), (9.0, 9.0), (-9.0, 9.0)].map(|(x, y)| Vec3::new(x, y, 0.0) * 100.0);
    let json = br#"{"kind": "mind", "version": 1, "interests": {"bone": {"start_urge": 1, "actions": {"gnaw": 1}}},
        "actions": {"gnaw": {"seconds": 100}}}"#;
    let mind = register(Library::new().load_json("hound.json", json).unwrap()).unwrap();
    let (world, skeleton) = (new_world(SINEW_AXES_UNREAL), register(super::synthetic::skeleton(3, 77)).unwrap());
    let at = |x: f64, y: f64| SinewWorldTransform::from(WorldTransform::new(DVec3::new(x, y, 0.0), Quat::IDENTITY));
    unsafe {
        let (positions, indices) = (array(&floor), array(&[0_u32, 1, 2, 0, 2, 3]));
        let (axes, name, blank) =
            (SINEW_AXES_UNREAL, c"kennel".as_ptr(), sized(|it, size| sinew_navmesh_desc_init(it, size)));
        let desc = SinewNavmeshDesc { axes, name, positions, indices, width: 60.0, height: 80.0, ..blank };
        let navmesh = one(|out| sinew_navmesh_bake(&desc, out));
        fails(
            sinew_navmesh_bake(&SinewNavmeshDesc { width: 0.0, ..desc }, &mut Default::default()),
            SINEW_ERROR_INVALID_ARGUMENT,
            "width",
        );

        let [hound, bone] =
            [at(0.0, 0.0), at(300.0, 400.0)].map(|base| one(|out| sinew_object_create(world, skeleton, &base, out)));
        let lure = SinewLureDesc {
            kind: NameId::of("bone").0,
            radius: 10.0,
            ..sized(|it, size| sinew_lure_desc_init(it, size))
        };
        ok(sinew_object_add_component(world, hound, mind));
        ok(sinew_object_set_navmesh(world, hound, navmesh, &at(0.0, 0.0)));
        ok(sinew_object_set_lure(world, bone, &lure));
        let status = || one(|out| sinew_objects_get_mind_statuses(world, &hound, 1, 0, out, 0));
        let run = |frames: usize| (0..frames).for_each(|_| ok(sinew_world_step(world, 0.05, None, null_mut())));

        run(1);
        let events = all(|out, room, count| sinew_world_get_events(world, out, room, 0, count));
        assert_eq!(
            (events[0].kind, events[0].other, events[0].index),
            (SINEW_EVENT_TARGET_CHOSEN, bone, SINEW_MIND_REASON_HIGHEST)
        );
        let levels = all(|out, room, count| sinew_object_get_interest_levels(world, hound, out, room, 0, count));
        assert!(levels.len() == 1 && (levels[0].distance - 500.0).abs() < 0.1);
        let points = all(|out, room, count| sinew_object_get_planned_curves(world, hound, out, room, 0, count));
        assert!(
            points.len() % 4 == 0
                && (DVec3::from(points[points.len() - 1]).distance(DVec3::new(300.0, 400.0, 0.0)) - 100.0).abs() < 2.0
        );
        assert!(status().stage == SINEW_MIND_STAGE_MOVING && (400.0..450.0).contains(&status().remaining));

        run(140);
        let choices = all(|out, room, count| sinew_object_get_action_choices(world, hound, out, room, 0, count));
        assert_eq!(
            (status().stage, status().action, choices[0].verdict),
            (SINEW_MIND_STAGE_ACTING, NameId::of("gnaw").0, SINEW_VERDICT_CLEAR)
        );

        let (blank, path) = (sized(|it, size| sinew_order_desc_init(it, size)), [DVec3::X * 600.0, DVec3::Y * -300.0]);
        fails(
            sinew_object_order(world, hound, &SinewOrderDesc { kind: 99, ..blank }),
            SINEW_ERROR_INVALID_ARGUMENT,
            "desc.kind",
        );
        ok(sinew_object_set_lure(world, bone, null()));
        ok(sinew_object_order(world, hound, &SinewOrderDesc { kind: SINEW_ORDER_FOLLOW, path: array(&path), ..blank }));
        run(400);
        let mut base = SinewWorldTransform::default();
        ok(sinew_objects_locate_joint(world, &hound, 1, 0, 0, &mut base, 0));
        assert!(
            WorldTransform::from(base).position.distance(path[1]) < 30.0 && status().reason == SINEW_MIND_REASON_DONE
        );
        ok(sinew_world_destroy(world));
        [mind, navmesh, skeleton].into_iter().for_each(|asset| ok(sinew_asset_release(asset)));
    }
}
