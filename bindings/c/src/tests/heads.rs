//! Looking and catching, in Unreal's axes: X forward, Z up, centimetres.

use sinew::glam::{DVec3, Vec3};
use sinew::{Joint, Skeleton, Transform, WorldTransform};

use super::host::*;
use crate::heads::*;

const NOSE: u32 = 4;
const RIG: &str = r#"{"kind": "creature_rig", "version": 1, "spine": ["hips", "chest"],
    "head": {"neck": ["neck"], "joint": "head", "catch": {"jaw": "jaw"}}}"#;

fn goose() -> (SinewWorld, SinewObject) {
    let bones = [
        ("hips", None, [0.0, 0.5, -0.2]),
        ("chest", Some(0), [0.0, 0.0, 0.3]),
        ("neck", Some(1), [0.0, 0.05, 0.05]),
        ("head", Some(2), [0.0, 0.3, 0.2]),
        ("nose", Some(3), [0.0, 0.0, 0.25]),
        ("jaw", Some(3), [0.0, -0.02, 0.03]),
        ("chin", Some(5), [0.0, 0.0, 0.22]),
    ];
    let joints =
        bones.map(|(name, parent, offset)| Joint::new(name, parent, Transform::from_translation(offset.into())));
    let (world, skeleton) = (new_world(SINEW_AXES_UNREAL), Skeleton::new("goose", joints.into(), None).unwrap());
    let skeleton =
        describe_skeleton(&skeleton, SINEW_AXES_UNREAL, |desc| one(|out| unsafe { sinew_skeleton_create(&desc, out) }));
    let object = one(|out| unsafe { sinew_object_create(world, skeleton, &WorldTransform::IDENTITY.into(), out) });
    let defaults = sized(|desc, size| unsafe { sinew_load_desc_init(desc, size) });
    let desc =
        SinewLoadDesc { name: c"goose".as_ptr(), bytes: RIG.as_ptr().cast(), size: RIG.len() as u32, ..defaults };
    let file = one(|out| unsafe { sinew_file_load(&desc, out) });
    ok(sinew_object_add_component(
        world,
        object,
        one(|out| unsafe { sinew_asset_find(file, c"creature_rig".as_ptr(), c"goose".as_ptr(), out) }),
    ));
    [skeleton, file].into_iter().for_each(|asset| ok(sinew_asset_release(asset)));
    (world, object)
}

#[test]
fn a_creature_looks_catches_and_lets_go() {
    let (world, object) = goose();
    let nose =
        || DVec3::from(one(|out| unsafe { sinew_objects_locate_joint(world, &object, 1, 0, NOSE, out, 0) }).position);
    let info =
        || -> SinewCatchInfo { sized(|out, size| unsafe { sinew_object_get_catch_info(world, object, out, size) }) };
    let events = |frames: u32| -> Vec<u32> {
        let frame = |_| {
            step(world);
            all(|to, room, out| unsafe { sinew_world_get_events(world, to, room, 0, out) })
        };
        (0..frames).flat_map(frame).map(|event: SinewEvent| event.kind).collect()
    };
    let look = SinewLookTarget { object, position: DVec3::new(300.0, 300.0, 80.0).into(), active: 1, reserved: 0 };
    ok(unsafe { sinew_objects_set_look_targets(world, &look, 1, 0) });
    events(60);
    assert!(nose().y > 20.0, "{}", nose());
    fails(
        unsafe { sinew_objects_set_look_targets(world, &SinewLookTarget { active: 2, ..look }, 1, 0) },
        SINEW_ERROR_INVALID_ARGUMENT,
        "active",
    );

    let region = info();
    let way = Vec3::new(0.8, -0.3, 0.6).normalize() * 0.5 * (region.region_near + region.region_far);
    let through = DVec3::from(region.region_origin) + way.as_dvec3();
    let (position, velocity) = ((through + DVec3::X * 300.0).into(), Vec3::new(-375.0, 0.0, 981.0 * 0.4).into());
    let target = SinewCatchTarget { object, position, velocity, radius: 3.0, active: 1, ..Default::default() };
    fails(
        unsafe { sinew_objects_set_catch_targets(world, &SinewCatchTarget { radius: f32::NAN, ..target }, 1, 0) },
        SINEW_ERROR_INVALID_ARGUMENT,
        "radius",
    );
    ok(unsafe { sinew_objects_set_catch_targets(world, &target, 1, 0) });
    assert_eq!(events(50), [SINEW_EVENT_CATCH_STARTED, SINEW_EVENT_CATCH_GRIPPED]);
    assert!(
        nose().distance(through) < 12.0 && DVec3::from(info().position).distance(nose()) < 6.0,
        "{} {through}",
        nose()
    );
    assert_eq!((events(40), info().stage), (vec![SINEW_EVENT_CATCH_SECURED], SINEW_CATCH_STAGE_HOLDING));
    ok(sinew_object_release_catch(world, object));
    assert_eq!((events(1), info().stage), (vec![SINEW_EVENT_CATCH_RELEASED], SINEW_CATCH_STAGE_RECOVERING));
    ok(sinew_world_destroy(world));
}
