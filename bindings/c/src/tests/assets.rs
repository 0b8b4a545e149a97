//! Assets from a host's arrays, and back.

use sinew::glam::{Quat, Vec3, Vec4};
use sinew::{AssetType, EulerOrder, Mesh};

use super::host::*;
use super::{counting, synthetic};

#[test]
fn arrays_give_the_assets_that_rust_builds() {
    let sources = Sources::new(1);
    // Unity's axes are an exact mirror, so even the bits are equal.
    for axes in [SINEW_AXES_GLTF, SINEW_AXES_UNITY] {
        let crowd = Crowd::new(&sources, 0, axes);
        assert_eq!(asset_hash(crowd.skeleton), sources.skeleton.content_hash());
        assert_eq!(asset_hash(crowd.clips[0]), synthetic::encode(&sources.skeleton, &sources.clips[0]).content_hash());
        assert_eq!(asset_array::<Vec3>(crowd.mesh, SINEW_ARRAY_POSITIONS, 0, SINEW_AXES_GLTF), sources.mesh.positions);
    }
    let crowd = Crowd::new(&sources, 0, SINEW_AXES_GLTF);
    assert_eq!(asset_hash(crowd.mesh), Mesh::new(sources.mesh).unwrap().content_hash());
}

#[test]
fn assets_read_back_in_any_axes() {
    let sources = Sources::new(2);
    let Crowd { skeleton, mesh, clips, .. } = &Crowd::new(&sources, 0, SINEW_AXES_GLTF);
    let parents: Vec<i32> = asset_array(*skeleton, SINEW_ARRAY_PARENTS, 0, SINEW_AXES_GLTF);
    assert_eq!((parents.len(), parents[0], parents[3]), (JOINTS, -1, 2));
    assert_eq!(asset_text(*skeleton, SINEW_TEXT_JOINT, 3), "joint3");
    assert_eq!(one(|out| unsafe { sinew_skeleton_find_joint(*skeleton, c"joint7".as_ptr(), out) }), 7);
    assert_eq!(asset_text(*mesh, SINEW_TEXT_PALETTE_JOINT, 0), "joint10");
    assert_eq!(asset_text(*mesh, SINEW_TEXT_MORPH_TARGET, 2), "shape2");
    let position = sources.mesh.positions[5];
    let unreal: Vec<Vec3> = asset_array(*mesh, SINEW_ARRAY_POSITIONS, 0, SINEW_AXES_UNREAL);
    assert_eq!(unreal[5], 100.0 * Vec3::new(position.z, -position.x, position.y));
    assert_eq!(asset_array::<u32>(*mesh, SINEW_ARRAY_INDICES, 0, SINEW_AXES_UNREAL), [0, 1, 2, 2, 1, 3]);
    assert_eq!(asset_array::<u32>(*mesh, SINEW_ARRAY_INDICES, 0, SINEW_AXES_UNITY), [0, 2, 1, 2, 3, 1]);
    let weights = [0, 1, 2, 3].map(|slot| asset_array::<f32>(*mesh, SINEW_ARRAY_SKIN_WEIGHTS, slot, 0));
    assert!((0..VERTICES).all(|vertex| (weights.iter().map(|slot| slot[vertex]).sum::<f32>() - 1.0).abs() < 1e-5));
    let info: SinewMeshInfo = sized(|out, size| unsafe { sinew_mesh_get_info(*mesh, out, size) });
    assert_eq!((info.vertex_count, info.palette_count, info.influences, info.morph_target_count), (600, 11, 4, 3));
    let info: SinewClipInfo = sized(|out, size| unsafe { sinew_clip_get_info(clips[0], out, size) });
    assert_eq!((info.skeleton, info.duration, info.looping), (*skeleton, 2.0, 1));
}

#[test]
fn interleaved_unaligned_vertices_read_as_packed_ones() {
    #[repr(C, packed)]
    struct Vertex(u8, Vec3, [u8; 4], [f32; 4]);
    let sources = Sources::new(3);
    let sinew::MeshBinding::Skinned { skin } = &sources.mesh.binding else { unreachable!() };
    let vertex = |at: usize| {
        Vertex(
            0,
            sources.mesh.positions[at],
            [0, 1, 2, 3].map(|slot| skin.indices[4 * at + slot] as u8),
            [0, 1, 2, 3].map(|slot| skin.weights[4 * at + slot]),
        )
    };
    let vertices: Vec<Vertex> = (0..VERTICES).map(vertex).collect();
    let field =
        |offset| SinewArray { data: vertices.as_ptr().wrapping_byte_add(offset).cast(), count: 600, stride: 33 };
    let mesh = describe_mesh(&sources.mesh, SINEW_AXES_GLTF, |packed| {
        let desc = SinewMeshDesc {
            positions: field(1),
            skin_indices: field(13),
            skin_index_size: 1,
            skin_weights: field(17),
            ..packed
        };
        one(|out| unsafe { sinew_mesh_create(&desc, out) })
    });
    assert_eq!(asset_hash(mesh), Mesh::new(sources.mesh.clone()).unwrap().content_hash());
    ok(sinew_asset_release(mesh));
}

#[test]
fn every_kind_of_track_is_honoured() {
    let sources = Sources::new(4);
    let crowd = Crowd::new(&sources, 0, SINEW_AXES_GLTF);
    let (times, angles) = ([0.0_f32, 1.0], [Vec3::ZERO, Vec3::new(0.4, 0.8, 1.2)]);
    let (turns, scales) =
        ([Vec4::new(0.0, 1.0, 0.0, 0.0), Vec4::new(0.0, 1.0, 0.0, 5.0)], [Vec3::splat(2.0), Vec3::ONE]);
    let (flat, slopes, tags) = ([0.0_f32; 2], [4.0_f32, 0.0], [c"odd".as_ptr()]);
    let track = |kind, joint, values| SinewTrack { kind, joint, times: array(&times), values, ..Default::default() };
    let mut tracks: Vec<_> = (0..6).map(|order| track(SINEW_TRACK_EULER_XYZ + order, order, array(&angles))).collect();
    tracks.push(track(SINEW_TRACK_AXIS_ANGLE, 6, array(&turns)));
    tracks.push(SinewTrack { interpolation: SINEW_INTERPOLATION_STEP, ..track(SINEW_TRACK_SCALE, 10, array(&scales)) });
    tracks.push(SinewTrack {
        name: c"blink".as_ptr(),
        interpolation: SINEW_INTERPOLATION_CUBIC,
        incoming: array(&flat),
        outgoing: array(&slopes),
        ..track(SINEW_TRACK_CURVE, 0, array(&flat))
    });
    let clip = describe_clip(&sources.clips[0], crowd.skeleton, SINEW_AXES_GLTF, |desc| {
        let desc =
            SinewClipDesc { tracks: array(&tracks), tags: array(&tags), has_cut: 1, cut: 0.75, looping: 0, ..desc };
        one(|out| unsafe { sinew_clip_create(&desc, out) })
    });
    let pose =
        all(|items, room, out| unsafe { sinew_clip_sample_pose(clip, 0.5, SINEW_AXES_GLTF, items, room, 0, out) });
    use EulerOrder::*;
    let mut expected = [Xyz, Xzy, Yxz, Yzx, Zxy, Zyx].map(|order| order.rotation(0.5 * angles[1])).to_vec();
    expected.push(Quat::from_rotation_y(2.5));
    for (local, expected) in pose.iter().zip(expected) {
        assert!(Quat::from(local.rotation).dot(expected).abs() > 0.9999);
    }
    assert!((pose[10].scale.x - 2.0).abs() < 1e-3);
    assert!((one(|out| unsafe { sinew_clip_sample_curve(clip, 0.5, c"blink".as_ptr(), out) }) - 0.5).abs() < 1e-3);
    assert_eq!(sized::<SinewClipInfo>(|out, size| unsafe { sinew_clip_get_info(clip, out, size) }).cut_time, 0.75);
    assert_eq!(asset_text(clip, SINEW_TEXT_TAG, 0), "odd");
    ok(sinew_asset_release(clip));
}

#[test]
fn a_masked_additive_layer_reads_back_as_it_was_set() {
    let crowd = Crowd::new(&Sources::new(5), 1, SINEW_AXES_GLTF);
    let (world, object, branches) = (crowd.world, crowd.objects[0], [c"joint3".as_ptr()]);
    let defaults = sized(|desc, size| unsafe { sinew_mask_desc_init(desc, size) });
    let desc = SinewMaskDesc {
        name: c"limb".as_ptr(),
        skeleton: crowd.skeleton,
        branches: array(&branches),
        weights: array(&[0.5_f32]),
        ..defaults
    };
    let mask = one(|out| unsafe { sinew_mask_create(&desc, out) });
    assert_eq!(asset_array::<f32>(mask, SINEW_ARRAY_MASK_WEIGHTS, 0, 0)[2..5], [0.0, 0.5, 0.5]);
    let layer = SinewLayer {
        clip: crowd.clips[0],
        mask,
        reference: crowd.clips[1],
        reference_time: 0.25,
        time: 0.5,
        speed: -2.0,
        weight: 3.0,
        ..Default::default()
    };
    ok(unsafe { sinew_object_set_layers(world, object, &layer, 1, 0) });
    assert_eq!(all(|items, room, out| unsafe { sinew_object_get_layers(world, object, items, room, 0, out) }), [layer]);
    ok(sinew_asset_release(mask));
}

#[test]
fn released_assets_keep_working_for_their_users() {
    let sources = Sources::new(6);
    let (kept, released) = (Crowd::new(&sources, 2, SINEW_AXES_GLTF), Crowd::new(&sources, 2, SINEW_AXES_GLTF));
    [released.skeleton, released.clips[0], released.mesh].into_iter().for_each(|it| ok(sinew_asset_release(it)));
    step(kept.world);
    step(released.world);
    assert_eq!(kept.matrices(), released.matrices());
    assert_eq!(one(|out| unsafe { sinew_asset_find(NONE, c"mesh".as_ptr(), c"mesh6".as_ptr(), out) }), kept.mesh);
}

#[test]
fn tearing_down_leaves_nothing_and_old_handles_stay_errors() {
    // Other tests hold assets, so this one runs again in a process of its own.
    if !counting::is_alone("tests::assets::tearing_down_leaves_nothing_and_old_handles_stay_errors") {
        return;
    }
    let (sources, mut old) = (Sources::new(7), Vec::with_capacity(100));
    let (_, held) = counting::measure(|| {
        for _ in 0..100 {
            let crowd = Crowd::new(&sources, 2, SINEW_AXES_GLTF);
            step(crowd.world);
            for &(world, mesh, object) in &old {
                fails(sinew_frame_begin(world, DT), SINEW_ERROR_INVALID_HANDLE, "stale");
                fails(sinew_asset_release(mesh), SINEW_ERROR_INVALID_HANDLE, "stale");
                fails(sinew_object_destroy(crowd.world, object), SINEW_ERROR_INVALID_HANDLE, "another world");
            }
            old.push((crowd.world, crowd.mesh, crowd.objects[0]));
        }
    });
    assert_eq!(held, 0);
    fails(sinew_world_destroy(old[99].0), SINEW_ERROR_INVALID_HANDLE, "stale");
    fails(sinew_asset_release(old[99].1), SINEW_ERROR_INVALID_HANDLE, "stale");
}
