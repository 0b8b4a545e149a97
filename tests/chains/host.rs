//! Chains in a host's frame: its own poses, its axes, weights, snapshots and reloads.

use serde_json::json;
use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::counting::measure;
use crate::rigs::*;

fn skirt_in(settings: WorldSettings) -> Rigged {
    let mut set = skirt_set();
    (set["bones"], set["friction"]) = (json!({"max_deg": 60}), json!(0.3));
    Rigged::in_world(World::new(settings), &skirted(3), set, thighs())
}

fn skirt() -> Rigged {
    skirt_in(WorldSettings::default())
}

#[test]
fn a_host_s_own_pose_needs_only_the_last_phases_and_hair_follows_its_edit() {
    let skeleton = strand(Vec3::Z * -0.15, Vec3::Y * -0.1, 3);
    let set = json!({"roots": ["s0"], "bones": {"stiffness": 0, "damping": 8}});
    let [mut whole, mut late] = [(); 2].map(|()| Rigged::new(&skeleton, set.clone(), json!([])));
    for frame in 0..200 {
        let nod = Quat::from_rotation_x((frame as f32 / 20.0).min(1.0));
        whole.world.begin_frame(FRAME).and(late.world.begin_frame(FRAME)).unwrap();
        for &phase in Phase::ALL {
            if phase == Phase::Secondary {
                [&whole, &late].into_iter().for_each(|hair| hair.turn(0, nod));
            }
            whole.world.run_phase(phase, &Inline).unwrap();
            if phase >= Phase::Secondary {
                late.world.run_phase(phase, &Inline).unwrap();
            }
        }
        assert_eq!(whole.points(), late.points());
    }
    assert!(late.world.joint_in_world(late.object, 0).unwrap().rotation.abs_diff_eq(Quat::from_rotation_x(1.0), 1e-6));
    assert!(late.tip().distance(late.points()[1] - Vec3::Y * 0.3) < 0.005 && late.points()[1].y > 2.1);
}

#[test]
fn it_is_the_same_far_out_through_an_origin_shift_and_in_any_axes() {
    let (mut near, mut far, away) = (skirt(), skirt(), DVec3::new(1e5, 0.0, -1e5));
    let mut hosts = [Axes::Unity, Axes::Unreal].map(|axes| (axes, skirt_in(WorldSettings::default().with_axes(axes))));
    for frame in 0..90 {
        near.shake(1, DVec3::ZERO);
        far.shake(1, away);
        assert!(farthest(&near.points(), &far.points()) < 1e-4, "frame {frame}");
        for (axes, host) in &mut hosts {
            host.shake(1, DVec3::ZERO);
            let points: Vec<Vec3> = host.points().into_iter().map(|point| axes.inward().vector(point)).collect();
            assert!(farthest(&near.points(), &points) < 1e-4, "{axes:?} in frame {frame}");
        }
    }
    let [mut steady, mut shifted] = [skirt(), skirt()];
    for frame in 0..60 {
        let place = |origin: DVec3| WorldTransform::new(origin + DVec3::Z * 0.05 * f64::from(frame), Quat::IDENTITY);
        steady.world.set_base(steady.object, place(away)).unwrap();
        if frame == 20 {
            shifted.world.shift_origin(-away).unwrap();
        }
        shifted.world.set_base(shifted.object, place(if frame < 20 { away } else { DVec3::ZERO })).unwrap();
        [&mut steady, &mut shifted].into_iter().for_each(|skirt| skirt.run(1));
        assert!(farthest(&steady.points(), &shifted.points()) < 1e-4, "frame {frame}");
    }
}

#[test]
fn weight_0_costs_nothing_and_fading_in_does_not_kick() {
    let mut rope = Rigged::new(&rope(), json!({"roots": ["s0"], "motion": {"drag": 0}}), json!([]));
    let rest = rope.points();
    rope.shake(30, DVec3::ZERO);
    rope.set_weight(0.0);
    rope.run(1);
    assert_eq!(rope.points(), rest);
    rope.world.begin_frame(FRAME).unwrap();
    assert_eq!(rope.world.begin_phase(Phase::Secondary), Ok(0));
    rope.world.end_phase().unwrap();
    for frame in 0..120 {
        rope.move_to(Vec3::Z * (50.0 + 0.1 * frame as f32));
        rope.set_weight(((frame - 10) as f32 / 20.0).clamp(0.0, 1.0));
        rope.run(1);
        // It comes back 50 m away and at 6 m/s, and feels neither.
        assert!(farthest(&rope.points(), &rest) < 1e-3, "frame {frame}");
    }
    rope.run(10);
    assert!(rope.tip().z > 0.1, "it swings when that stops");
    rope.world.remove_component(rope.object, &rope.chains).unwrap();
    rope.run(1);
    assert_eq!(rope.points(), rest);
}

#[test]
fn half_the_weight_turns_half_as_far() {
    let set = json!({"roots": ["s0"], "bones": {"stiffness": 0, "damping": 8}});
    let mut bone = Rigged::new(&strand(Vec3::ZERO, Vec3::X, 1), set, json!([]));
    bone.set_weight(0.5);
    bone.run(600);
    assert!(((bone.tip() - Vec3::Y * 2.0).angle_between(Vec3::X).to_degrees() - 45.0).abs() < 1.0);
}

#[test]
fn replay_is_exact_in_a_fresh_world_and_at_any_simd_level() {
    let (mut first, mut plain) = (skirt(), skirt_in(WorldSettings::default().with_simd(SimdLevel::Baseline)));
    let play = |skirt: &mut Rigged| {
        for frame in 0..20 {
            skirt.turn(1, Quat::from_rotation_x(-0.06 * frame as f32));
            skirt.shake(1, DVec3::ZERO);
            skirt.world.step(0.0013).unwrap();
        }
    };
    [&mut first, &mut plain].into_iter().for_each(play);
    assert_eq!(first.points(), plain.points());
    plain.world = World::default();
    plain.world.restore(&first.world.snapshot().unwrap(), &first.library).unwrap();
    plain.object = first.object;
    assert_eq!(first.points(), plain.points());
    [&mut first, &mut plain].into_iter().for_each(play);
    assert_eq!((first.points(), first.world.state_hash()), (plain.points(), plain.world.state_hash()));
}

#[test]
fn a_reload_keeps_it_swinging_and_wakes_it() {
    let mut arm = Rigged::new(&strand(Vec3::ZERO, Vec3::X * 0.1, 4), json!({"roots": ["s0"]}), json!([]));
    arm.run(300);
    let (before, old) = (arm.points(), Asset::from(&arm.chains));
    let version = |set| load(&arm.library, "chains", "chains", json!({"sets": [set]}));
    let [stiff, short, wrong] =
        [json!({"roots": ["s0"], "bones": {"stiffness": 3}}), json!({"roots": ["s2"]}), json!({"roots": ["s9"]})]
            .map(version);
    assert!(arm.world.replace_assets(&[(old.clone(), wrong)]).unwrap_err().message().contains("s9"));
    arm.world.replace_assets(&[(old, stiff.clone())]).unwrap();
    arm.world.step(0.002).unwrap();
    assert!(farthest(&arm.points(), &before) < 0.002);
    arm.run(120);
    assert!(arm.tip().y > before[5].y + 0.1);
    arm.world.replace_assets(&[(stiff, short)]).unwrap();
    arm.run(60);
    assert!(arm.points()[3] == Vec3::new(0.2, 2.0, 0.0) && arm.tip().y < 1.95);
}

#[test]
fn steady_frames_allocate_nothing() {
    let mut skirt = skirt();
    let ground = skirt.world.create_prop(WorldTransform::IDENTITY).unwrap();
    let floor = load(&skirt.library, "colliders", "floor", json!({"shapes": [{"plane": {"point": [0, 0.6, 0]}}]}));
    skirt.world.add_component(ground, floor).and(skirt.world.borrow_colliders(skirt.object, Some(ground))).unwrap();
    skirt.world.set_wind(Wind::new(Vec3::X)).unwrap();
    skirt.shake(3, DVec3::ZERO);
    assert_eq!(measure(|| skirt.shake(30, DVec3::ZERO)), (0, 0));
}

#[test]
fn a_pose_that_collapses_or_overflows_is_survived() {
    let mut skirt = skirt();
    for scale in [0.0, 1e9, 1.0] {
        let scaled = |joint: usize| Transform { scale: Vec3::splat(scale), ..skirt.skeleton.joints()[joint].rest };
        skirt.world.write_pose(skirt.object, 0, &(0..6).map(scaled).collect::<Vec<_>>()).unwrap();
        skirt.shake(5, DVec3::ZERO);
        let mut locals = vec![Transform::IDENTITY; skirt.skeleton.joint_count()];
        skirt.world.read_pose(skirt.object, &mut locals).unwrap();
        assert!(locals.iter().all(|local| local.rotation.is_normalized()), "{scale}");
    }
    skirt.run(200);
    assert!(skirt.points().iter().all(|point| point.y < 1.06) && skirt.depth() < 0.0);
}

#[test]
fn it_draws_its_bones_and_links() {
    let (skirt, mut lines) = (skirt(), Vec::new());
    skirt.world.debug_lines(skirt.object, Overlay::Chains.bit(), &mut lines).unwrap();
    assert_eq!(lines.len(), 2 * 8 * 3);
}

#[test]
fn a_damaged_snapshot_is_refused_or_survived() {
    let mut skirt = skirt();
    skirt.shake(5, DVec3::ZERO);
    crate::damage::each_damaged(&skirt.world, &skirt.library, 400, |world| {
        (0..2).for_each(|_| world.step(FRAME).unwrap())
    });
}
