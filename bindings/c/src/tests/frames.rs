//! Whole frames through the C ABI.

use std::ffi::CStr;

use sinew::glam::{DVec3, Mat4, Vec3, Vec4};
use sinew::{Axes, DualQuaternion, Layer, LayerUpdate, Mesh, NameId, Transform, VertexBuffers, World, WorldTransform};

use super::host::*;
use super::{counting, synthetic};

const SHAPES: [u64; 2] = [NameId::of("shape0").0, NameId::of("shape2").0];

fn deform(crowd: &Crowd, fill: impl FnOnce(&mut SinewDeformDesc)) {
    let mut desc = sized(|desc, size| unsafe { sinew_deform_desc_init(desc, size) });
    fill(&mut desc);
    ok(unsafe { sinew_object_deform(crowd.world, crowd.objects[0], crowd.mesh, &desc) });
}

fn deformed_positions(crowd: &Crowd) -> Vec<Vec3> {
    let mut positions = vec![Vec3::ZERO; VERTICES];
    deform(crowd, |desc| (desc.vertex_count, desc.positions) = (VERTICES as u32, positions.as_mut_ptr().cast()));
    positions
}

#[test]
fn the_same_calls_give_the_same_results_as_in_rust() {
    /// A game's own record of a character, which the batch calls read in place.
    #[repr(C, packed)]
    struct Actor(u8, SinewObject, SinewWorldTransform, [f32; 2]);

    let sources = Sources::new(30);
    let (crowd, mut world) = (Crowd::new(&sources, 10, SINEW_AXES_GLTF), World::default());
    let clips = sources.clips.each_ref().map(|source| synthetic::encode(&sources.skeleton, source));
    let mesh = Mesh::new(sources.mesh.clone()).unwrap();
    let objects: Vec<_> = (0..10).map(|index| world.create(&sources.skeleton, place(index)).unwrap()).collect();
    for (index, &object) in objects.iter().enumerate() {
        let layers = [Layer::new(&clips[0]).at(0.125 * index as f32), Layer::new(&clips[1]).with_weight(0.25)];
        world.set_layers(object, &layers).unwrap();
        world.add_component(object, &mesh).unwrap();
    }
    for frame in 0..20 {
        let weight = frame as f32 / 20.0;
        let actor = |(index, &object)| Actor(0, object, place(index + frame).into(), [weight, index as f32]);
        let actors: Vec<Actor> = crowd.objects.iter().enumerate().map(actor).collect();
        let (first, stride) = (&actors[0], size_of::<Actor>() as u32);
        let update = SinewLayerUpdate {
            object: crowd.objects[3],
            layer: 1,
            fields: SINEW_LAYER_FIELD_WEIGHT,
            time: 9.0,
            weight,
            reserved: [0; 2],
        };
        unsafe {
            ok(sinew_objects_set_bases(crowd.world, &raw const first.1, 10, stride, &raw const first.2, stride));
            ok(sinew_objects_set_curves(
                crowd.world,
                &raw const first.1,
                10,
                stride,
                SHAPES.as_ptr(),
                2,
                (&raw const first.3).cast(),
                stride,
            ));
            ok(sinew_objects_update_layers(crowd.world, &update, 1, 0));
        }
        step(crowd.world);
        for (index, &object) in objects.iter().enumerate() {
            world.set_base(object, place(index + frame)).unwrap();
            world.set_curves(object, SHAPES.map(NameId).into_iter().zip([weight, index as f32])).unwrap();
        }
        world.update_layers([LayerUpdate::new(objects[3], 1).with_weight(weight)]).unwrap();
        world.step(DT).unwrap();
        assert_eq!(state_hash(crowd.world), world.state_hash().unwrap());
    }

    let (c_world, (batch, count), last) = (crowd.world, crowd.batch(), objects[9]);
    let mut matrices = [Mat4::ZERO; JOINTS];
    world.model_matrices(last, &mut matrices).unwrap();
    assert_eq!(crowd.matrices()[9 * JOINTS..], *bytemuck::cast_slice(&matrices));
    world.palette(last, &mesh, &mut matrices).unwrap();
    unsafe {
        let palettes =
            all(|to, room, out| sinew_objects_get_palettes(c_world, batch, count, 0, crowd.mesh, to, room, 0, out));
        assert_eq!(palettes[9 * JOINTS..], *bytemuck::cast_slice(&matrices));
        let duals = all(|to, room, out| {
            sinew_objects_get_dual_quaternions(c_world, batch, count, 0, crowd.mesh, to, room, 0, out)
        });
        assert_eq!(duals[9 * JOINTS + 4], DualQuaternion::from_matrix(&matrices[4]).into());
        let weights = all(|to, room, out| {
            sinew_objects_get_morph_weights(c_world, batch, count, 0, crowd.mesh, to, room, 0, out)
        });
        assert_eq!(weights[27..], [0.95, 0.0, 9.0]);
        let mut curves = [[-1.0_f32; 3]; 10];
        ok(sinew_objects_get_curves(c_world, batch, count, 0, SHAPES.as_ptr(), 2, curves.as_mut_ptr().cast(), 12));
        assert_eq!(curves[9], [0.95, 9.0, -1.0]);
        let bounds = one(|out| sinew_objects_get_bounds(c_world, &crowd.objects[9], 1, 0, out, 0));
        assert_eq!(bounds, world.bounds(last).unwrap().into());
    }
    let mut positions = vec![Vec3::ZERO; VERTICES];
    world.deform(objects[0], &mesh, &mut VertexBuffers::new(&mut positions, &mut [])).unwrap();
    assert_eq!(deformed_positions(&crowd), positions);
}

#[test]
fn interleaved_unaligned_outputs_match_packed_ones_and_spare_the_gaps() {
    let crowd = Crowd::new(&Sources::new(31), 2, SINEW_AXES_GLTF);
    step(crowd.world);
    let ((objects, count), mut rows) = (crowd.batch(), [[9_u8; 67]; 2 * JOINTS]);
    let start = rows.as_mut_ptr().wrapping_byte_add(1).cast();
    ok(unsafe { sinew_objects_get_model_matrices(crowd.world, objects, count, 0, start, 22, 67, null_mut()) });
    for (row, matrix) in rows.iter().zip(crowd.matrices()) {
        assert_eq!((&row[1..65], [row[0], row[65], row[66]]), (bytemuck::bytes_of(&matrix), [9; 3]));
    }
    let (mut vertices, mut tangents) = (vec![[9_u8; 29]; 590], vec![Vec4::ZERO; VERTICES]);
    let (start, mut positions) = (vertices.as_mut_ptr().cast::<c_void>(), vec![Vec3::ZERO; VERTICES]);
    deform(&crowd, |desc| {
        (desc.vertex_count, desc.positions, desc.tangents) =
            (600, positions.as_mut_ptr().cast(), tangents.as_mut_ptr().cast())
    });
    deform(&crowd, |desc| {
        (desc.first_vertex, desc.vertex_count, desc.positions_stride, desc.tangents_stride) = (10, 590, 29, 29);
        (desc.positions, desc.tangents) = (start, start.wrapping_byte_add(13));
    });
    for (vertex, index) in vertices.iter().zip(10..) {
        assert_eq!(
            vertex[..],
            [bytemuck::bytes_of(&positions[index]), &[9], bytemuck::bytes_of(&tangents[index])].concat()
        );
    }
}

#[test]
fn unity_and_unreal_see_the_same_motion_in_their_axes() {
    let sources = Sources::new(32);
    let run = |axes| {
        let crowd = Crowd::new(&sources, 2, axes);
        (0..10).for_each(|_| step(crowd.world));
        let joint = one(|out| unsafe { sinew_objects_locate_joint(crowd.world, &crowd.objects[1], 1, 0, 8, out, 0) });
        (DVec3::from(joint.position).as_vec3(), crowd.matrices(), deformed_positions(&crowd))
    };
    let (joint, matrices, vertices) = run(SINEW_AXES_GLTF);
    let unity: fn(Vec3) -> Vec3 = |v| Vec3::new(-v.x, v.y, v.z);
    let unreal: fn(Vec3) -> Vec3 = |v| 100.0 * Vec3::new(v.z, -v.x, v.y);
    for (axes, convert, tolerance) in [(SINEW_AXES_UNITY, unity, 1e-5), (SINEW_AXES_UNREAL, unreal, 0.05)] {
        let (theirs, point) = (run(axes), Vec3::new(0.1, 0.2, 0.3));
        assert!(theirs.0.abs_diff_eq(convert(joint), tolerance));
        for (theirs, ours) in theirs.1.iter().zip(&matrices) {
            let [theirs, ours] = [theirs, ours].map(|matrix| Mat4::from_cols_array(&matrix.m));
            assert!(
                theirs.transform_point3(convert(point)).abs_diff_eq(convert(ours.transform_point3(point)), tolerance)
            );
        }
        assert!(theirs.2.iter().zip(&vertices).all(|(theirs, &ours)| theirs.abs_diff_eq(convert(ours), tolerance)));
    }
    let world = new_world(SINEW_AXES_UNREAL);
    assert_eq!(
        sized::<SinewWorldInfo>(|out, size| unsafe { sinew_world_get_info(world, out, size) }).axes,
        Axes::Unreal as u32
    );
    ok(sinew_world_destroy(world));
}

#[test]
fn an_edit_between_phases_moves_what_the_joint_carries() {
    let crowd = Crowd::new(&Sources::new(33), 1, SINEW_AXES_GLTF);
    let (world, hero, origin) = (crowd.world, crowd.objects[0], WorldTransform::IDENTITY.into());
    let lifted = Transform::from_translation(Vec3::Y).into();
    unsafe {
        let sword = one(|out| sinew_object_create(world, NONE, &origin, out));
        ok(sinew_object_attach_to_joint(world, sword, hero, 0, &origin));
        ok(sinew_frame_begin(world, DT));
        ok(sinew_phase_run(world, SINEW_PHASE_POSE, None, null_mut()));
        ok(sinew_object_set_pose(world, hero, 0, &lifted, 1, 0));
        ok(sinew_phase_run(world, SINEW_PHASE_OUTPUT, None, null_mut()));
        let poses = all(|to, room, out| sinew_objects_get_poses(world, [sword, hero].as_ptr(), 2, 0, to, room, 0, out));
        assert_eq!((poses.len(), poses[1]), (1 + JOINTS, lifted));
        let base = one(|out| sinew_objects_get_bases(world, &sword, 1, 0, out, 0));
        assert_eq!(DVec3::from(base.position), place(0).position + DVec3::Y);
        let info = |object| sized::<SinewObjectInfo>(|out, size| sinew_object_get_info(world, object, out, size));
        assert_eq!((info(sword).parent, info(sword).skeleton, info(hero).skeleton), (hero, NONE, crowd.skeleton));
        ok(sinew_object_detach(world, sword));
        ok(sinew_object_set_paused(world, sword, 1));
        assert_eq!((info(sword).parent.bits, info(sword).paused), (0, 1));
        assert_eq!(all(|to, room, out| sinew_world_get_objects(world, to, room, 0, out)), [hero, sword]);
        assert_eq!(all(|to, room, out| sinew_object_get_components(world, hero, to, room, 0, out)), [crowd.mesh]);
    }
}

#[test]
fn a_frame_reports_events_lines_and_decisions() {
    let crowd = Crowd::new(&Sources::new(34), 2, SINEW_AXES_GLTF);
    let (world, object) = (crowd.world, crowd.objects[1]);
    unsafe {
        ok(sinew_world_step(world, 1.9, None, null_mut()));
        let events = all(|to, room, out| sinew_world_get_events(world, to, room, 0, out));
        let name = one(|out| sinew_name_hash(c"swing34".as_ptr(), out));
        assert_eq!(
            events,
            [SinewEvent { object, name, kind: SINEW_EVENT_LAYER_LOOPED, value: 1.0, ..Default::default() }]
        );
        let lines = all(|to, room, out| {
            sinew_objects_get_debug_lines(world, &object, 1, 0, SINEW_OVERLAY_BOUNDS, to, room, 0, out)
        });
        assert_eq!((lines.len(), lines[0].overlay), (12, SINEW_OVERLAY_BOUNDS));
        let decisions = all(|to, room, out| sinew_object_get_decisions(world, object, to, room, 0, out));
        assert_eq!((CStr::from_ptr(decisions[1].choice.as_ptr()), decisions[1].weight), (c"swing1034", 0.25));
        assert_eq!(all(|to, room, out| sinew_world_get_timings(world, to, room, 0, out)), [0.0; 8]);
        assert!(all(|to, room, out| sinew_world_get_warnings(world, to, room, 0, out)).is_empty());
    }
}

#[test]
fn a_snapshot_replays_in_a_fresh_world_and_a_reload_keeps_running() {
    let crowd = Crowd::new(&Sources::new(35), 9, SINEW_AXES_GLTF);
    let (world, fresh, object) = (crowd.world, new_world(SINEW_AXES_GLTF), crowd.objects[2]);
    step(world);
    unsafe {
        let whole = all(|to: *mut u8, room, size| sinew_world_snapshot(world, to.cast(), room, size));
        let part = all(|to: *mut u8, room, size| sinew_objects_snapshot(world, &object, 1, 0, to.cast(), room, size));
        ok(sinew_world_restore(fresh, whole.as_ptr().cast(), whole.len() as u32));
        ok(sinew_object_set_time_scale(world, object, 3.0));
        ok(sinew_world_restore(world, part.as_ptr().cast(), part.len() as u32));
        (0..5).for_each(|_| [world, fresh].into_iter().for_each(step));
        assert_eq!(state_hash(world), state_hash(fresh));
        let lowest = || all(|to, room, out| sinew_object_get_layers(fresh, object, to, room, 0, out))[0];
        let before = lowest();
        ok(sinew_world_replace_assets(fresh, &crowd.clips[0], 1, 0, &crowd.clips[1], 0));
        assert_eq!(lowest(), SinewLayer { clip: crowd.clips[1], ..before });
    }
    ok(sinew_world_destroy(fresh));
}

#[test]
fn steady_frames_allocate_nothing() {
    unsafe extern "C" fn one_by_one(_: *mut c_void, world: SinewWorld, count: u32) {
        (0..count).for_each(|range| ok(sinew_phase_run_ranges(world, range, range + 1)));
    }
    let crowd = Crowd::new(&Sources::new(36), 20, SINEW_AXES_UNITY);
    let (world, mesh, hero, (objects, count)) = (crowd.world, crowd.mesh, crowd.objects[0], crowd.batch());
    let (mut memory, mut layers) = (vec![0_u8; 1 << 18], [SinewLayer::default(); 2]);
    let to = memory.as_mut_ptr();
    let mut frame = || unsafe {
        ok(sinew_objects_get_bases(world, objects, count, 0, to.cast(), 0));
        ok(sinew_objects_set_bases(world, objects, count, 0, to.cast(), 0));
        ok(sinew_objects_get_curves(world, objects, count, 0, SHAPES.as_ptr(), 2, to.cast(), 0));
        ok(sinew_objects_set_curves(world, objects, count, 0, SHAPES.as_ptr(), 2, to.cast(), 0));
        ok(sinew_object_get_layers(world, hero, layers.as_mut_ptr(), 2, 0, null_mut()));
        ok(sinew_object_set_layers(world, hero, layers.as_ptr(), 2, 0));
        let update = SinewLayerUpdate {
            object: hero,
            layer: 1,
            fields: SINEW_LAYER_FIELD_WEIGHT,
            time: 0.0,
            weight: 0.5,
            reserved: [0; 2],
        };
        ok(sinew_objects_update_layers(world, &update, 1, 0));
        ok(sinew_world_step(world, DT, Some(one_by_one), null_mut()));
        ok(sinew_objects_get_poses(world, objects, count, 0, to.cast(), 1000, 0, null_mut()));
        ok(sinew_object_set_pose(world, hero, 0, to.cast(), 3, 0));
        ok(sinew_objects_get_model_matrices(world, objects, count, 0, to.cast(), 1000, 0, null_mut()));
        ok(sinew_objects_get_palettes(world, objects, count, 0, mesh, to.cast(), 1000, 0, null_mut()));
        ok(sinew_objects_get_morph_weights(world, objects, count, 0, mesh, to.cast(), 1000, 0, null_mut()));
        ok(sinew_objects_get_bounds(world, objects, count, 0, to.cast(), 0));
        ok(sinew_objects_get_debug_lines(world, objects, count, 0, SINEW_OVERLAY_ALL, to.cast(), 4000, 0, null_mut()));
        ok(sinew_world_get_events(world, to.cast(), 1000, 0, null_mut()));
        deform(&crowd, |desc| (desc.vertex_count, desc.positions, desc.positions_stride) = (600, to.cast(), 32));
    };
    (0..2).for_each(|_| frame());
    assert_eq!(counting::measure(|| (0..150).for_each(|_| frame())).0, 0);
}
