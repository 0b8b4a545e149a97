//! Chains and shared colliders, in Unreal's axes.

use std::ffi::CStr;

use sinew::glam::{DVec3, Vec3};
use sinew::{NameId, WorldTransform};

use super::host::*;
use crate::colliders::*;

fn load(name: &CStr, text: &str) -> SinewAsset {
    let defaults = sized(|desc, size| unsafe { sinew_load_desc_init(desc, size) });
    let desc = SinewLoadDesc { name: name.as_ptr(), bytes: text.as_ptr().cast(), size: text.len() as u32, ..defaults };
    one(|out| unsafe { sinew_file_load(&desc, out) })
}

fn find(file: SinewAsset, kind: &CStr, name: &CStr) -> SinewAsset {
    one(|out| unsafe { sinew_asset_find(file, kind.as_ptr(), name.as_ptr(), out) })
}

#[test]
fn a_vrm_s_spring_rests_on_whichever_collider_wins() {
    let vrm = load(
        c"sprung",
        r#"{"asset": {"version": "2.0"},
        "nodes": [{"name": "top", "translation": [0, 1, 0], "children": [1]}, {"name": "end", "translation": [0, -0.5, 0]}, {"name": "ball"}],
        "extensions": {"VRMC_springBone": {"colliderGroups": [{"colliders": [0]}],
            "colliders": [{"node": 2, "shape": {"sphere": {"offset": [0, 0.5, -0.05], "radius": 0.1}}}],
            "springs": [{"joints": [{"node": 0}, {"node": 1}], "colliderGroups": [0]}]}}}"#,
    );
    let padding = load(
        c"padding",
        r#"{"kind": "colliders", "version": 1, "tag_table": "sprung/tags", "priority": 1,
        "shapes": [{"tag": "ball #0", "sphere": {"center": [0, 0.5, -0.05], "radius": 0.2}}]}"#,
    );
    let (world, skeleton, origin) =
        (new_world(SINEW_AXES_UNREAL), find(vrm, c"skeleton", c"sprung"), WorldTransform::IDENTITY.into());
    let [avatar, pad] = [(); 2].map(|()| one(|out| unsafe { sinew_object_create(world, skeleton, &origin, out) }));
    fails(sinew_object_set_collider_priority(world, avatar, 1), SINEW_ERROR_NOT_FOUND, "no colliders");
    ok(sinew_object_add_component(world, avatar, find(vrm, c"colliders", c"sprung/colliders")));
    ok(sinew_object_add_component(world, avatar, find(vrm, c"chains", c"sprung/springs")));
    ok(sinew_object_add_component(world, pad, find(padding, c"colliders", c"padding")));
    let gap = || {
        (0..40).for_each(|_| step(world));
        let end: DVec3 =
            one(|out| unsafe { sinew_objects_locate_joint(world, &avatar, 1, 0, 1, out, 0) }).position.into();
        end.distance(DVec3::new(-5.0, 0.0, 50.0))
    };
    let seen = || all(|items, room, count| unsafe { sinew_object_get_colliders(world, avatar, items, room, 0, count) });
    assert!((gap() - 10.0).abs() < 0.5);

    ok(sinew_object_borrow_colliders(world, avatar, pad));
    let lent = seen()[1];
    assert_eq!((lent.owner, lent.lent, lent.tag, lent.kind), (pad, 1, NameId::of("ball #0").0, SINEW_COLLIDER_CAPSULE));
    assert!(Vec3::from(lent.position).distance(Vec3::new(-5.0, 0.0, 50.0)) < 1e-3 && (lent.radius - 20.0).abs() < 1e-3);
    assert!((gap() - 20.0).abs() < 2.0);
    ok(sinew_object_borrow_colliders(world, avatar, SinewObject::default()));

    ok(sinew_object_attach_to_skeleton(world, pad, avatar));
    assert_eq!(seen()[0].overridden_by, pad);
    ok(sinew_object_set_collider_priority(world, pad, -1));
    assert_eq!((seen()[0].overridden_by, seen()[1].overridden_by), (SinewObject::default(), avatar));
    assert!((gap() - 10.0).abs() < 0.5);
    ok(sinew_world_destroy(world));
    [vrm, padding].into_iter().for_each(|file| ok(sinew_asset_release(file)));
}
