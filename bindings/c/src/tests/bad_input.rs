//! Every mistake gives an error that names it, and leaves the world as it was.

use sinew::WorldTransform;
use sinew::glam::{Mat4, Vec3};

use super::host::*;

const ARGUMENT: SinewStatus = SINEW_ERROR_INVALID_ARGUMENT;
const HANDLE: SinewStatus = SINEW_ERROR_INVALID_HANDLE;

fn origin() -> SinewWorldTransform {
    WorldTransform::IDENTITY.into()
}

#[test]
fn null_pointers() {
    let crowd = Crowd::new(&Sources::new(10), 2, SINEW_AXES_GLTF);
    let (world, object, mesh, (objects, count)) = (crowd.world, crowd.objects[0], crowd.mesh, crowd.batch());
    let refuses =
        |name: &str, call: &dyn Fn() -> SinewStatus| crowd.refuses(ARGUMENT, &format!("{name} is null"), call);
    unsafe {
        refuses("sinew_object_create: out_object", &|| sinew_object_create(world, NONE, &origin(), null_mut()));
        refuses("base", &|| sinew_object_create(world, NONE, null(), &mut SinewObject::default()));
        refuses("base", &|| sinew_object_teleport(world, object, null()));
        refuses("offset", &|| sinew_object_attach_to_joint(world, object, crowd.objects[1], 0, null()));
        refuses("objects", &|| sinew_objects_set_bases(world, null(), 1, 0, &origin(), 0));
        refuses("bases", &|| sinew_objects_set_bases(world, objects, count, 0, null(), 0));
        refuses("bases", &|| sinew_objects_get_bases(world, objects, count, 0, null_mut(), 0));
        refuses("layers", &|| sinew_object_set_layers(world, object, null(), 1, 0));
        refuses("updates", &|| sinew_objects_update_layers(world, null(), 1, 0));
        refuses("locals", &|| sinew_object_set_pose(world, object, 0, null(), 1, 0));
        refuses("names", &|| sinew_objects_set_curves(world, objects, 1, 0, null(), 1, &0.5, 0));
        refuses("values", &|| sinew_objects_set_curves(world, objects, 1, 0, &7, 1, null(), 0));
        refuses("values", &|| sinew_objects_get_curves(world, objects, 1, 0, &7, 1, null_mut(), 0));
        refuses("matrices", &|| sinew_objects_get_palettes(world, objects, 1, 0, mesh, null_mut(), 99, 0, &mut 0));
        refuses("desc", &|| sinew_object_deform(world, object, mesh, null()));
        refuses("out_range_count", &|| sinew_phase_begin(world, SINEW_PHASE_POSE, null_mut()));
        refuses("bytes", &|| sinew_world_restore(world, null(), 8));
        refuses("old_assets", &|| sinew_world_replace_assets(world, null(), 1, 0, &mesh, 0));
        refuses("out_info", &|| sinew_world_get_info(world, null_mut(), 24));
        refuses("out_hash", &|| sinew_world_get_state_hash(world, null_mut()));
        refuses("desc", &|| sinew_world_desc_init(null_mut(), 16));
        refuses("desc", &|| sinew_file_load(null(), &mut SinewAsset::default()));
        refuses("kind", &|| sinew_asset_find(NONE, null(), c"x".as_ptr(), &mut SinewAsset::default()));
        refuses("name", &|| sinew_name_hash(null(), &mut 0));
        crowd.refuses(ARGUMENT, "not UTF-8", || sinew_name_hash(c"a\xff".as_ptr(), &mut 0));
        ok(sinew_objects_set_bases(world, null(), 0, 0, null(), 0));
    }
}

#[test]
fn numbers_that_are_not_finite_refuse_the_whole_batch() {
    let crowd = Crowd::new(&Sources::new(11), 2, SINEW_AXES_GLTF);
    let (world, object, (objects, count)) = (crowd.world, crowd.objects[0], crowd.batch());
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        let refuses = |words: &str, call: &dyn Fn() -> SinewStatus| crowd.refuses(ARGUMENT, words, call);
        let mut bases = [origin(); 2];
        bases[1].position.y = bad.into();
        let update = SinewLayerUpdate {
            object,
            layer: 0,
            fields: SINEW_LAYER_FIELD_TIME,
            time: 1.0,
            weight: 0.0,
            reserved: [0; 2],
        };
        let updates = [update, SinewLayerUpdate { time: bad, ..update }];
        let mut local = SinewTransform::from(sinew::Transform::IDENTITY);
        local.rotation.x = bad;
        unsafe {
            let layer = SinewLayer { speed: bad, ..one(|out| sinew_layer_init(out, crowd.clips[0])) };
            refuses("item 1: the position", &|| sinew_objects_set_bases(world, objects, count, 0, bases.as_ptr(), 0));
            refuses("position", &|| sinew_object_create(world, NONE, &bases[1], &mut SinewObject::default()));
            refuses("item 1: the time", &|| sinew_objects_update_layers(world, updates.as_ptr(), 2, 0));
            refuses("item 1: value 0", &|| {
                sinew_objects_set_curves(world, objects, count, 0, &7, 1, [0.5, bad].as_ptr(), 0)
            });
            refuses("speed", &|| sinew_object_set_layers(world, object, &layer, 1, 0));
            refuses("rotation", &|| sinew_object_set_pose(world, object, 0, &local, 1, 0));
            refuses("dt", &|| sinew_world_step(world, bad, None, null_mut()));
            refuses("scale", &|| sinew_object_set_time_scale(world, object, bad));
            refuses("time", &|| sinew_clip_sample_pose(crowd.clips[0], bad, 0, null_mut(), 0, 0, &mut 0));
        }
    }
}

#[test]
fn stale_foreign_and_wrong_kind_handles() {
    let sources = Sources::new(12);
    let (crowd, other) = (Crowd::new(&sources, 2, SINEW_AXES_GLTF), Crowd::new(&sources, 1, SINEW_AXES_GLTF));
    let (world, object, gone) = (crowd.world, crowd.objects[0], crowd.objects[1]);
    ok(sinew_object_destroy(world, gone));
    let _in_its_slot = one(|out| unsafe { sinew_object_create(world, NONE, &origin(), out) });
    for (bits, words) in [
        (gone.bits, "stale"),
        (other.objects[0].bits, "another world"),
        (world.bits, "wrong kind"),
        (crowd.mesh.bits, "wrong kind"),
        (0, "null"),
        (u64::MAX, "not a handle"),
    ] {
        let batch = [object, SinewObject { bits }];
        crowd.refuses(HANDLE, words, || sinew_object_destroy(world, batch[1]));
        crowd.refuses(HANDLE, words, || unsafe {
            sinew_objects_set_bases(world, batch.as_ptr(), 2, 0, [origin(); 2].as_ptr(), 0)
        });
        crowd.refuses(HANDLE, "objects[1]", || unsafe {
            sinew_objects_get_model_matrices(world, batch.as_ptr(), 2, 0, null_mut(), 0, 0, &mut 0)
        });
    }
    crowd.refuses(HANDLE, "world: the handle is of the wrong kind", || {
        sinew_frame_begin(SinewWorld { bits: object.bits }, DT)
    });
    crowd.refuses(HANDLE, "world: the handle is null", || sinew_world_destroy(SinewWorld::default()));
    crowd.refuses(HANDLE, "wrong kind", || sinew_asset_release(SinewAsset { bits: world.bits }));
    crowd.refuses(HANDLE, "cannot be a component", || sinew_object_add_component(world, object, crowd.clips[0]));
    let layer = SinewLayer { clip: crowd.mesh, ..Default::default() };
    crowd.refuses(HANDLE, "layers[0]: clip: mesh \"mesh12\" is the wrong kind", || unsafe {
        sinew_object_set_layers(world, object, &layer, 1, 0)
    });
    ok(sinew_asset_release(other.mesh));
    crowd.refuses(HANDLE, "stale", || sinew_object_remove_component(world, object, other.mesh));
}

#[test]
fn cycles() {
    let sources = Sources::new(13);
    let crowd = Crowd::new(&sources, 2, SINEW_AXES_GLTF);
    let (world, [a, b]) = (crowd.world, [crowd.objects[0], crowd.objects[1]]);
    ok(sinew_object_attach_to_skeleton(world, b, a));
    crowd.refuses(ARGUMENT, "cycle", || unsafe { sinew_object_attach_to_joint(world, a, b, 0, &origin()) });
    crowd.refuses(ARGUMENT, "cycle", || sinew_object_attach_to_skeleton(world, a, a));
    let ring: Vec<i32> = (1..=JOINTS as i32).map(|next| next % JOINTS as i32).collect();
    describe_skeleton(&sources.skeleton, SINEW_AXES_GLTF, |desc| {
        let desc = SinewSkeletonDesc { parents: array(&ring), ..desc };
        fails(unsafe { sinew_skeleton_create(&desc, &mut SinewAsset::default()) }, ARGUMENT, "cycle");
    });
}

#[test]
fn faulty_descriptors_make_no_asset() {
    let sources = Sources::new(14);
    let mut out = NONE;
    describe_skeleton(&sources.skeleton, SINEW_AXES_GLTF, |good| {
        let (size, nameless) = (good.struct_size, [null::<c_char>(); JOINTS]);
        for (desc, status, words) in [
            (SinewSkeletonDesc { struct_size: 0, ..good }, ARGUMENT, "desc.struct_size is 0"),
            (SinewSkeletonDesc { struct_size: size - 4, ..good }, ARGUMENT, "takes at least"),
            (SinewSkeletonDesc { struct_size: size + 8, ..good }, SINEW_ERROR_VERSION, "header is newer"),
            (SinewSkeletonDesc { axes: 3, ..good }, ARGUMENT, "desc.axes"),
            (SinewSkeletonDesc { root: -2, ..good }, ARGUMENT, "desc.root"),
            (SinewSkeletonDesc { joint_names: array(&nameless), ..good }, ARGUMENT, "desc.joint_names[0]"),
            (SinewSkeletonDesc { parents: array(&[-1]), ..good }, ARGUMENT, "desc.parents has 1"),
            (SinewSkeletonDesc { parents: array(&[70_000; JOINTS]), ..good }, ARGUMENT, "desc.parents[0]"),
            (SinewSkeletonDesc { skin_radii: array(&[f32::NAN; JOINTS]), ..good }, ARGUMENT, "joint0"),
            (SinewSkeletonDesc { rest_pose: SinewArray { stride: 39, ..good.rest_pose }, ..good }, ARGUMENT, "stride"),
        ] {
            fails(unsafe { sinew_skeleton_create(&desc, &mut out) }, status, words);
        }
    });
    let transposed = [Mat4::from_translation(Vec3::Y).transpose(); JOINTS];
    describe_mesh(&sources.mesh, SINEW_AXES_UNITY, |good| {
        for (desc, words) in [
            (SinewMeshDesc { influences: u32::MAX, ..good }, "desc.influences"),
            (SinewMeshDesc { inverse_binds: array(&transposed), ..good }, "transposed"),
            (SinewMeshDesc { index_size: 3, ..good }, "desc.indices"),
            (SinewMeshDesc { rigid_joint: c"joint1".as_ptr(), ..good }, "only one of"),
            (SinewMeshDesc { normals: array(&[[f32::NAN; 3]; VERTICES]), ..good }, "normal"),
        ] {
            fails(unsafe { sinew_mesh_create(&desc, &mut out) }, ARGUMENT, words);
        }
    });
    fails(
        unsafe { sinew_asset_find(NONE, c"skeleton".as_ptr(), c"rig14".as_ptr(), &mut out) },
        SINEW_ERROR_NOT_FOUND,
        "rig14",
    );
    let crowd = Crowd::new(&sources, 0, SINEW_AXES_GLTF);
    describe_clip(&sources.clips[0], crowd.skeleton, SINEW_AXES_GLTF, |good| {
        let track = unsafe { *good.tracks.data.cast::<SinewTrack>() };
        for (second, words) in [(track, "desc.tracks[1]: an earlier"), (SinewTrack { kind: 99, ..track }, "kind is 99")]
        {
            let tracks = [track, second];
            fails(
                unsafe { sinew_clip_create(&SinewClipDesc { tracks: array(&tracks), ..good }, &mut out) },
                ARGUMENT,
                words,
            );
        }
    });
    assert_eq!(out, NONE);
}

#[test]
fn short_buffers_report_the_size_and_are_not_overrun() {
    let crowd = Crowd::new(&Sources::new(15), 3, SINEW_AXES_GLTF);
    let (world, (objects, count), mut needed) = (crowd.world, crowd.batch(), 0);
    let canary = SinewMatrix { m: [7.0; 16] };
    let mut matrices = [canary; 3 * JOINTS];
    crowd.refuses(SINEW_ERROR_BUFFER_TOO_SMALL, "room for 32, but 33 are needed", || unsafe {
        sinew_objects_get_model_matrices(world, objects, count, 0, matrices.as_mut_ptr(), 32, 0, &mut needed)
    });
    assert_eq!((needed, matrices[32]), (33, canary));
    let mut name = [1; 6];
    let status = unsafe { sinew_asset_get_text(crowd.mesh, SINEW_TEXT_NAME, 0, name.as_mut_ptr(), 6, &mut needed) };
    fails(status, SINEW_ERROR_BUFFER_TOO_SMALL, "7 are needed");
    assert_eq!(name, [1; 6]);
    let status = unsafe { sinew_world_snapshot(world, name.as_mut_ptr().cast(), 6, &mut needed) };
    fails(status, SINEW_ERROR_BUFFER_TOO_SMALL, &needed.to_string());
    assert_eq!(name, [1; 6]);
    fails(unsafe { sinew_world_get_info(world, &mut SinewWorldInfo::default(), 8) }, ARGUMENT, "struct_size is 8");
}

#[test]
fn garbled_snapshots_and_calls_out_of_turn() {
    let crowd = Crowd::new(&Sources::new(16), 2, SINEW_AXES_GLTF);
    let world = crowd.world;
    let mut bytes = all(|bytes: *mut u8, room, size| unsafe { sinew_world_snapshot(world, bytes.cast(), room, size) });
    step(world);
    bytes[100] ^= 1;
    for size in [0, 20, bytes.len() as u32] {
        crowd.refuses(SINEW_ERROR_INVALID_DATA, "snapshot", || unsafe {
            sinew_world_restore(world, bytes.as_ptr().cast(), size)
        });
    }
    crowd.refuses(SINEW_ERROR_WRONG_PHASE, "no phase is open", || sinew_phase_run_ranges(world, 0, 1));
    crowd.refuses(SINEW_ERROR_WRONG_PHASE, "new frame", || unsafe {
        sinew_phase_begin(world, SINEW_PHASE_POSE, &mut 0)
    });
    crowd.refuses(ARGUMENT, "phase: it is 8", || unsafe { sinew_phase_begin(world, SINEW_PHASE_COUNT, &mut 0) });
    crowd.refuses(ARGUMENT, "paused", || sinew_object_set_paused(world, crowd.objects[0], 2));
    let update = SinewLayerUpdate { object: crowd.objects[0], fields: 4, ..Default::default() };
    crowd.refuses(ARGUMENT, "unknown bits", || unsafe { sinew_objects_update_layers(world, &update, 1, 0) });
}

#[test]
fn the_version_is_the_packages_and_a_newer_header_is_caught() {
    let parts = env!("CARGO_PKG_VERSION").split('.').map(|part| part.parse::<u32>().unwrap());
    assert_eq!(sinew_version_get(), parts.fold(0, |version, part| 1000 * version + part));
    ok(sinew_version_check(SINEW_VERSION));
    ok(sinew_version_check(SINEW_VERSION - 1000));
    fails(sinew_version_check(SINEW_VERSION + 1000), SINEW_ERROR_VERSION, "the header is of version");
    fails(sinew_version_check(SINEW_VERSION + 1_000_000), SINEW_ERROR_VERSION, "the header is of version");
}

#[test]
fn a_long_message_is_cut_at_a_whole_character() {
    let status =
        unsafe { sinew_asset_find(NONE, c"clip".as_ptr(), c(&"é".repeat(2000)).as_ptr(), &mut SinewAsset::default()) };
    fails(status, SINEW_ERROR_NOT_FOUND, "there is no clip");
    assert!((1022..1024).contains(&message().len()));
}
