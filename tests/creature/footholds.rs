//! Where feet are put, and what happens when there is nowhere or nobody says.

use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::animal::{animal, build};
use crate::outing::{Host, Outing, block, floor, profile, rough};

#[test]
fn four_and_six_legs_of_two_and_three_segments_cross_a_slope_and_stairs() {
    for (pairs, hocks, fps) in [(2, true, 60.0), (2, false, 30.0), (3, false, 60.0), (3, true, 20.0), (2, true, 144.0)]
    {
        let mut outing = Outing::new(&animal(pairs, hocks), &[rough()], Host::BuiltIn);
        outing.dt = 1.0 / fps;
        outing.run(9.0).check_footing(2 * pairs * 8);
        for (place, _) in outing.footholds() {
            let to_edge = (0..4).map(|stair| (place.z - 5.0 - 0.5 * f64::from(stair)).abs()).fold(9.0, f64::min);
            assert!(to_edge > 0.03, "a foot is at {place}");
        }
        assert!(outing.top_speed(0) < 9.0, "{pairs} pairs at {fps}: {}", outing.top_speed(0));
    }
}

#[test]
fn answers_may_come_a_frame_late() {
    let mut outing = Outing::new(&animal(2, true), &[rough()], Host::Late);
    outing.run(9.0).check_footing(32);
    assert!(outing.top_speed(0) < 9.0, "{}", outing.top_speed(0));
}

#[test]
fn without_answers_the_ground_is_the_bases_plane() {
    let mut outing = Outing::new(&animal(2, true), &[floor()], Host::Nobody);
    outing.speed = 1.15;
    outing.run(4.0).check_footing(14);
    assert!(outing.says("unanswered"));

    // They stop on the slope, and start again on the stairs.
    let mut outing = Outing::new(&animal(2, true), &[rough()], Host::Late);
    outing.run(2.7).host = Host::Nobody;
    outing.run(2.8).host = Host::Late;
    // A foot that finds itself inside a stair comes out over a few frames, and the knee above it is faster still.
    assert!(outing.run(1.0).top_speed(0) < 18.0, "{}", outing.top_speed(0));
    outing.frames.clear();
    outing.run(2.0).check_footing(7);
}

#[test]
fn the_trunk_pitches_and_rolls_with_the_feet_and_the_toes_lie_on_the_slope() {
    for (axis, expected) in [(Vec3::NEG_X, [0.9 * 20.0, 0.0]), (Vec3::Z, [0.0, 0.3 * 20.0])] {
        let (animal, tilt) = (animal(2, true), Quat::from_axis_angle(axis, 20_f32.to_radians()));
        let slope = block(1, [20.0, 1.0, 20.0], (tilt * Vec3::Y * -0.5).as_dvec3().into(), tilt);
        let mut outing = Outing::new(&animal, &[slope], Host::BuiltIn);
        outing.stand();
        outing.run(1.0).check_footing(4);
        let rotation = |joint: usize| outing.world.joint_in_world(outing.object, joint).unwrap().rotation;
        let rises = [Vec3::Z, Vec3::X].map(|way| (rotation(1) * way).y.asin().to_degrees());
        assert!((rises[0] - expected[0]).abs() < 2.5 && (rises[1] - expected[1]).abs() < 1.0, "{rises:?}");
        assert!(animal.legs.iter().all(|leg| rotation(leg[leg.len() - 2]).angle_between(tilt) < 0.01));
    }
}

/// Where the foremost left foot comes down for the third time on a bare floor.
fn third_foothold() -> DVec3 {
    Outing::new(&animal(2, true), &[floor()], Host::BuiltIn).run(4.0).footholds()[2].0
}

fn nearest_foothold(outing: &mut Outing, to: DVec3) -> f64 {
    outing.run(5.0).check_footing(18);
    outing.footholds().iter().map(|it| (it.0 - to).with_y(0.0).length()).fold(9.0, f64::min)
}

#[test]
fn feet_keep_off_objects_steep_faces_and_other_characters() {
    let (animal, spot) = (animal(2, true), third_foothold());
    let mut crate_on_another_layer = block(2, [0.2, 0.1, 0.2], [spot.x, 0.05, spot.z], Quat::IDENTITY);
    crate_on_another_layer.layers = 2;
    let ridge = block(2, [0.3, 0.14, 0.14], [spot.x, 0.0, spot.z + 0.03], Quat::from_rotation_x(0.785));
    for solid in [crate_on_another_layer, ridge] {
        let mut outing = Outing::new(&animal, &[floor(), solid], Host::BuiltIn);
        let mut rig = animal.rig.clone();
        rig["footing"]["layers"] = 1.into();
        outing.world.add_component(outing.object, build(&rig).unwrap()).unwrap();
        assert!(nearest_foothold(&mut outing, spot) > 0.12);
    }

    let mut outing = Outing::new(&animal, &[floor()], Host::BuiltIn);
    outing.world.set_ik_obstacles(outing.object, [Obstacle::capsule(spot, spot + DVec3::Y, 0.1)]).unwrap();
    assert!(nearest_foothold(&mut outing, spot) > 0.15);
}

#[test]
fn feet_keep_away_from_the_foot_of_a_wall() {
    let wall = block(2, [1.0, 0.5, 30.0], [0.72, 0.25, 0.0], Quat::IDENTITY);
    let mut outing = Outing::new(&animal(2, true), &[floor(), wall], Host::BuiltIn);
    outing.run(1.0).frames.clear();
    outing.run(3.0).check_footing(11);
    assert!(outing.footholds().iter().all(|it| it.0.x < 0.22 - 0.08), "{:?}", outing.footholds());
    assert!(outing.says("too near a wall"));
}

#[test]
fn a_foothold_that_is_taken_during_the_swing_is_given_up() {
    let (mut outing, spot) = (Outing::new(&animal(2, true), &[floor()], Host::BuiltIn), third_foothold());
    while outing.frames.last().is_none_or(|frame| frame[outing.tips[0]].z < spot.z - 0.6) {
        outing.step();
    }
    outing.world.set_ik_obstacles(outing.object, [Obstacle::capsule(spot, spot + DVec3::Y, 0.08)]).unwrap();
    assert!(nearest_foothold(&mut outing, spot) > 0.13);
}

#[test]
fn a_narrow_gap_is_stepped_over_and_a_chasm_is_walked_as_the_clip_has_it() {
    let spot = third_foothold().z as f32;
    let cut =
        |from: f32, to: f32| profile(&[[-9.0, 0.0], [from, 0.0], [from, -9.0], [to, -9.0], [to, 0.0], [30.0, 0.0]]);
    let mut outing = Outing::new(&animal(2, true), &[cut(spot - 0.12, spot + 0.1)], Host::BuiltIn);
    outing.run(5.0).check_footing(19);

    let mut outing = Outing::new(&animal(2, true), &[cut(1.5, 5.0)], Host::BuiltIn);
    assert!(outing.run(3.3).says("no foothold"));
    assert!(outing.run(3.7).top_speed(0) < 9.0, "{}", outing.top_speed(0));
    assert!(outing.frames.iter().all(|frame| (frame[1].y - 1.0).abs() < 0.05));
    outing.frames.clear();
    outing.run(2.0).check_footing(7);
}

#[test]
fn planted_feet_ride_a_platform_that_moves_turns_and_rises() {
    for (host, walks, bound) in [(Host::BuiltIn, false, 1e-3), (Host::BuiltIn, true, 0.005), (Host::Late, true, 0.01)] {
        let mut outing = Outing::new(&animal(2, true), &[floor()], host);
        if !walks {
            outing.stand();
        }
        let place = |time: f32| {
            let position = Vec3::new(2.0 * (1.0 - time.cos()), 0.1 * time * time - 0.5, 0.1 * time * time);
            WorldTransform::new(position.as_dvec3(), Quat::from_rotation_y(0.05 * time * time))
        };
        for frame in 0..240 {
            let (before, now, mut base) =
                (place(frame as f32 * outing.dt), place((frame + 1) as f32 * outing.dt), outing.base());
            base.position = now.transform_point(before.inverse_transform_point(base.position));
            base.rotation = now.rotation;
            outing.world.set_base(outing.object, base).and(outing.physics.move_solid(1, now)).unwrap();
            if host == Host::BuiltIn {
                outing.world.move_solid(1, now).unwrap();
            }
            outing.step();
            outing.frames[frame]
                .iter_mut()
                .for_each(|it| *it = now.inverse_transform_point(*it).as_dvec3() - DVec3::Y * 0.5);
        }
        outing.physics.set_solid(floor()).unwrap();
        outing.check_footing(if walks { 15 } else { 4 });
        let footholds = outing.footholds();
        assert!(footholds.iter().all(|it| it.1 < bound) && (walks || footholds.len() == 4), "{host:?}: {footholds:?}");
    }
}

#[test]
fn feet_let_go_when_the_base_leaves_the_ground() {
    let mut outing = Outing::new(&animal(2, true), &[floor()], Host::BuiltIn);
    outing.stand();
    outing.run(0.2).grounded = false;
    for frame in 1..=90 {
        let height = f64::from(frame) / 90.0;
        let position = DVec3::Y * (8.0 * height * (1.0 - height));
        outing.world.set_base(outing.object, WorldTransform { position, ..outing.base() }).unwrap();
        outing.step();
        let off = outing.frames.last().unwrap()[outing.tips[0]].y - position.y;
        assert!(frame != 45 || (off - 0.02).abs() < 1e-3, "{off}");
    }
    // The base itself leaves at 5.3 m/s.
    assert!(outing.run(0.5).top_speed(0) < 14.0, "{}", outing.top_speed(0));
    outing.frames.clear();
    outing.run(0.2).check_footing(4);
}

#[test]
fn root_motion_moves_it_as_well_as_a_host_does() {
    let animal = animal(2, true);
    let kerb = block(2, [9.0, 0.3, 1.3], [0.0, 0.0, 2.5], Quat::IDENTITY);
    let mut outing = Outing::new(&animal, &[floor(), kerb], Host::BuiltIn);
    outing.stand();
    outing.world.play(outing.object, &animal.travelling_walk, &Play::default()).unwrap();
    outing.run(5.0).check_footing(18);
    assert!(outing.base().position.z > 4.5 && outing.footholds().iter().any(|it| it.0.y > 0.15));
}

#[test]
fn the_tail_is_raised_off_a_bank_behind() {
    let animal = animal(2, true);
    let bank = profile(&[[-3.0, 0.7], [-1.1, 0.7], [-0.8, 0.0], [9.0, 0.0]]);
    let mut outing = Outing::new(&animal, &[bank], Host::BuiltIn);
    outing.stand();
    let end = outing.run(0.5).frames.last().unwrap()[animal.skeleton.joint_index("tail2").unwrap()];
    assert!(end.y > 0.8, "{end}");
}
