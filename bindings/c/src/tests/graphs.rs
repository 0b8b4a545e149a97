//! Loading a graph, steering it, and answering its root motion.

use sinew::NameId;

use super::host::*;
use super::synthetic;
use crate::graphs::*;

const GRAPH: &str = r#"{"kind": "graph", "version": 1, "name": "steered", "parameters": {"go": "bool"},
    "root_motion": "stride",
    "clips": {"stand": "swing7301", "walk": {"clip": "swing7302", "ground_speed": 2},
        "wave": {"clip": "swing7301", "play": "hold", "events": [{"name": "hello", "time": 1}]}},
    "masks": {"arm": {"joint5": 1}},
    "root": {"layers": [
        {"machine": {"start": "stand", "states": {"stand": "stand", "walk": "walk"},
            "transitions": [{"to": "walk", "when": "go", "seconds": 0}]}},
        {"slot": "arms", "mask": "arm"}]}}"#;

#[test]
fn a_graph_is_loaded_steered_and_corrected() {
    let skeleton = synthetic::skeleton(9, 7300);
    let mut assets = [7301, 7302].map(|seed| register(synthetic::clip(&skeleton, seed)).ok().unwrap()).to_vec();
    assets.push(register(&skeleton).ok().unwrap());
    let desc: SinewLoadDesc = sized(|desc, size| unsafe { sinew_load_desc_init(desc, size) });
    let desc = SinewLoadDesc { bytes: GRAPH.as_ptr().cast(), size: GRAPH.len() as u32, ..desc };
    let file = one(|out| unsafe { sinew_file_load(&desc, out) });
    let graph = one(|out| unsafe { sinew_asset_find(NONE, c"graph".as_ptr(), c"steered".as_ptr(), out) });
    let (world, hash) = (new_world(SINEW_AXES_UNREAL), |name| NameId::of(name).0);
    let pace = |name: &std::ffi::CStr, out| unsafe {
        crate::authoring::sinew_graph_get_clip_velocity(graph, name.as_ptr(), SINEW_AXES_UNREAL, out)
    };
    assert!((sinew::glam::Vec3::from(one(|out| pace(c"walk", out))).length() - 200.0).abs() < 0.01);
    fails(pace(c"wakl", &mut SinewVec3::default()), SINEW_ERROR_NOT_FOUND, "walk");
    let origin = sinew::WorldTransform::IDENTITY.into();
    let object = one(|out| unsafe { sinew_object_create(world, assets[2], &origin, out) });
    ok(sinew_object_add_component(world, object, graph));

    let value = SinewValue { kind: SINEW_VALUE_BOOL, integer: 1, ..SinewValue::default() };
    let set = |value| unsafe {
        sinew_objects_set_parameters(world, &SinewParameterUpdate { object, name: hash("go"), value }, 1, 0)
    };
    fails(set(SinewValue::default()), SINEW_ERROR_MISMATCH, "has the type bool");
    ok(set(value));
    assert_eq!(one(|out| unsafe { sinew_object_get_parameter(world, object, hash("go"), out) }), value);
    let play: SinewPlayDesc = sized(|desc, size| unsafe { sinew_play_desc_init(desc, size) });
    fails(unsafe { sinew_object_play(world, object, &play) }, SINEW_ERROR_INVALID_ARGUMENT, "exactly one");
    ok(unsafe { sinew_object_play(world, object, &SinewPlayDesc { name: hash("wave"), ..play }) });
    ok(sinew_object_seek(world, object, 0, 0.75, 0));

    ok(sinew_frame_begin(world, 0.5));
    ok(unsafe { sinew_phase_begin(world, SINEW_PHASE_ANIMATE, &mut 0) });
    ok(sinew_phase_end(world));
    let mut motion = one(|out| unsafe { sinew_objects_get_root_motions(world, &object, 1, 0, out, 0) });
    assert!((motion.translation.x - 100.0).abs() < 0.01, "{motion:?}");
    motion.translation.x = 30.0;
    ok(unsafe { sinew_objects_correct_root_motions(world, &object, 1, 0, &motion, 0) });
    ok(unsafe { sinew_phase_begin(world, SINEW_PHASE_POSE, &mut 0) });
    ok(sinew_phase_end(world));
    let base: SinewWorldTransform = one(|out| unsafe { sinew_objects_get_bases(world, &object, 1, 0, out, 0) });
    assert!((base.position.x - 30.0).abs() < 1e-3);

    let events = all(|items, room, out| unsafe { sinew_world_get_events(world, items, room, 0, out) });
    assert_eq!(
        events.iter().map(|it| (it.kind, it.name)).collect::<Vec<_>>(),
        [(SINEW_EVENT_STATE_ENTERED, hash("walk")), (SINEW_EVENT_POINT, hash("hello"))]
    );
    assert_eq!(all(|text, room, out| unsafe { sinew_graph_get_name(graph, events[1].name, text, room, out) }).len(), 6);
    assert_eq!(one(|out| unsafe { sinew_object_get_state_weight(world, object, hash("walk"), out) }), 1.0);
    let mut time = 0.0;
    assert_eq!(
        one(|out| unsafe { sinew_object_get_playing(world, object, hash("arms"), out, &mut time) }),
        hash("wave")
    );
    assert_eq!(time, 1.25);
    ok(unsafe { sinew_object_stop(world, object, 0, std::ptr::null()) });
    ok(sinew_world_destroy(world));
    assets.into_iter().chain([file]).for_each(|asset| ok(sinew_asset_release(asset)));
}

#[test]
fn reloading_a_file_reaches_running_objects_and_the_graphs_built_on_it() {
    let (skeleton, stranger) = (synthetic::skeleton(9, 7400), synthetic::skeleton(5, 7401));
    let load = |bytes: &[u8]| {
        let desc: SinewLoadDesc = sized(|desc, size| unsafe { sinew_load_desc_init(desc, size) });
        let desc = SinewLoadDesc { bytes: bytes.as_ptr().cast(), size: bytes.len() as u32, ..desc };
        one(|out| unsafe { sinew_file_load(&desc, out) })
    };
    let model = |skeleton: &std::sync::Arc<sinew::Skeleton>, seed| {
        let (mut source, mut package) = (synthetic::swing(skeleton, seed), sinew::cook::Package::default());
        source.name = "reloaded".into();
        package.add(synthetic::encode(skeleton, &source));
        load(&package.to_bytes().unwrap())
    };
    // The stranger's clip is the newer of that name, but does not fit.
    let (old, other) = (model(&skeleton, 1), model(&stranger, 1));
    let file =
        load(br#"{"kind": "graph", "version": 1, "name": "reloads", "skeleton": "rig7400", "root": "reloaded"}"#);
    let find = |file, kind: &std::ffi::CStr, name: &std::ffi::CStr| {
        one(|out| unsafe { sinew_asset_find(file, kind.as_ptr(), name.as_ptr(), out) })
    };
    let (graph, origin) = (find(file, c"graph", c"reloads"), sinew::WorldTransform::IDENTITY.into());
    let spawn = |file| {
        let world = new_world(SINEW_AXES_GLTF);
        let object =
            one(|out| unsafe { sinew_object_create(world, find(file, c"skeleton", c"rig7400"), &origin, out) });
        ok(sinew_object_add_component(world, object, graph));
        (world, object)
    };
    let pose = |(world, object)| {
        ok(unsafe { sinew_world_step(world, 0.25, None, null_mut()) });
        let pose =
            all(|items, room, out| unsafe { sinew_objects_get_poses(world, &object, 1, 0, items, room, 0, out) });
        ok(sinew_world_destroy(world));
        sinew::Transform::from(pose[8])
    };
    let (before, running, new) = (pose(spawn(old)), spawn(old), model(&skeleton, 2));
    let replace = |old, new| unsafe { sinew_world_replace_assets(running.0, &old, 1, 0, &new, 0) };
    fails(replace(file, new), SINEW_ERROR_INVALID_ARGUMENT, "no asset of the same kind and name");
    ok(replace(old, new));
    ok(sinew_asset_release(old));
    let after = pose(running);
    assert!(after != before && after == pose(spawn(new)));
    [file, other, new].into_iter().for_each(|asset| ok(sinew_asset_release(asset)));
}
