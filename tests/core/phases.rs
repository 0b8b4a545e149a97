use sinew::glam::Vec3;
use sinew::*;

use crate::synthetic::{self, Threads};
use crate::{busy_world, lone, matrices_of, place, pose_of, refused};

/// Everything that 20 frames produce, down to the bits of matrices and vertices.
fn trace(simd: SimdLevel, frame: impl Fn(&mut World)) -> Vec<u64> {
    let (mut world, objects, _) = busy_world(WorldSettings::default().with_simd(simd));
    let mut trace = Vec::new();
    for _ in 0..20 {
        frame(&mut world);
        trace.push(world.state_hash().unwrap());
    }
    for object in objects {
        let (mesh, mut positions, mut normals) =
            (world.components(object).unwrap().remove(0), [Vec3::ZERO; 20], [Vec3::ZERO; 20]);
        world.deform(object, mesh.get().unwrap(), &mut VertexBuffers::new(&mut positions, &mut normals)).unwrap();
        let floats = matrices_of(&world, object).into_iter().flat_map(|matrix| matrix.to_cols_array());
        trace.extend(
            floats.chain(positions.iter().chain(&normals).flat_map(Vec3::to_array)).map(|it| u64::from(it.to_bits())),
        );
    }
    trace
}

#[test]
fn threads_instructions_and_the_way_of_stepping_change_no_bit() {
    let expected = trace(SimdLevel::Best, |world| world.step(0.03).unwrap());
    assert!(expected == trace(SimdLevel::Baseline, |world| world.step(0.03).unwrap()));
    for threads in [1, 2, 7].map(Threads) {
        assert!(expected == trace(SimdLevel::Best, |world| world.step_with(0.03, &threads).unwrap()));
        let phase_by_phase = |world: &mut World| {
            world.begin_frame(0.03).unwrap();
            Phase::ALL.iter().for_each(|&phase| world.run_phase(phase, &threads).unwrap());
        };
        assert!(expected == trace(SimdLevel::Best, phase_by_phase));
        let range_by_range = |world: &mut World| {
            world.begin_frame(0.03).unwrap();
            for &phase in Phase::ALL {
                // The last range is left for `end_phase`.
                let count = world.begin_phase(phase).unwrap().saturating_sub(1);
                let shared = &*world;
                threads.run(count, &|ranges| shared.run_ranges(ranges).unwrap());
                world.end_phase().unwrap();
            }
        };
        assert!(expected == trace(SimdLevel::Best, range_by_range));
    }
}

#[test]
fn the_hosts_edit_between_phases_reaches_the_output() {
    let skeleton = synthetic::skeleton(9, 1);
    let (mut world, object) = lone(&skeleton);
    world.set_layers(object, &[Layer::new(&synthetic::clip(&skeleton, 1))]).unwrap();
    world
        .begin_frame(0.1)
        .and(world.run_phase(Phase::Animate, &Inline))
        .and(world.run_phase(Phase::Pose, &Inline))
        .unwrap();
    let edit = Transform::from_translation(Vec3::Y * 7.0);
    world.write_pose(object, 0, &[edit]).unwrap();
    let joint = world.joint_in_world(object, 8).unwrap().position.as_vec3();
    world.run_phase(Phase::Output, &Inline).unwrap();
    assert_eq!(pose_of(&world, object)[0], edit);
    assert!(joint.y > 6.0 && matrices_of(&world, object)[8].w_axis.truncate().abs_diff_eq(joint, 1e-5));
}

#[test]
fn threads_write_to_different_objects_at_once() {
    let (skeleton, mut world) = (synthetic::skeleton(3, 1), World::default());
    let objects: Vec<Object> = (0..50).map(|_| world.create(&skeleton, place(0.0, 0.0)).unwrap()).collect();
    Threads(7).run(50, &|range| world.set_bases([(objects[range.start], place(range.start as f64, 0.0))]).unwrap());
    assert!(objects.iter().enumerate().all(|(index, &object)| world.base(object) == Ok(place(index as f64, 0.0))));
}

#[test]
fn calls_out_of_turn_are_refused() {
    let (mut world, object) = lone(&synthetic::skeleton(3, 1));
    refused(world.begin_phase(Phase::Pose), ErrorKind::WrongPhase, "no frame");
    world.begin_frame(0.1).unwrap();
    refused(world.run_ranges(0..1), ErrorKind::WrongPhase, "no phase is open");
    assert_eq!(
        (world.begin_phase(Phase::Decide), world.end_phase(), world.begin_phase(Phase::Pose)),
        (Ok(0), Ok(()), Ok(1))
    );
    for result in [world.base(object).map(drop), world.destroy(object), world.step(0.1), world.snapshot().map(drop)] {
        refused(result, ErrorKind::Busy, "the pose phase has not ended");
    }
    refused(world.run_ranges(0..2), ErrorKind::InvalidArgument, "has 1");
    world.run_ranges(0..1).unwrap();
    refused(world.run_ranges(0..1), ErrorKind::WrongPhase, "has run already");
    world.end_phase().unwrap();
    refused(world.begin_phase(Phase::Animate), ErrorKind::WrongPhase, "cannot follow pose");
}
