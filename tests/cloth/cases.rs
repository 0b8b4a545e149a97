//! Motion that breaks other cloth: frame rates, teleports, scale, distance and violence.

use std::f32::consts::{PI, TAU};

use crate::rig::*;

fn sway(time: f32) -> WorldTransform {
    at(Vec3::Z * 0.2 * (TAU * time).sin())
}

#[test]
fn a_swaying_hem_agrees_at_any_frame_rate() {
    let hems = |frames: &[f32]| {
        let (mut rig, mut time) = (Rig::new(json!({})), 0.0);
        rig.world.step(0.0).unwrap();
        let mut half_second = |_| {
            for &dt in frames {
                time += dt;
                rig.step_at(sway(time), dt);
            }
            rig.positions()[HEM]
        };
        (0..6).map(&mut half_second).collect::<Vec<_>>()
    };
    let mut random = Random::new(1);
    let uneven: Vec<f32> = (0..30).map(|_| random.between(0.1, 1.0)).collect();
    let uneven = uneven.iter().map(|share| 0.5 * share / uneven.iter().sum::<f32>()).collect();
    let fastest = hems(&[1.0 / 240.0; 120]);
    assert!(fastest.iter().any(|hem| hem.z.abs() > 0.05), "it does swing: {fastest:?}");
    for frames in [vec![1.0 / 30.0; 15], vec![1.0 / 60.0; 30], vec![1.0 / 144.0; 72], uneven] {
        let gap = gap(&hems(&frames), &fastest);
        assert!(gap < 0.02, "{gap} m at {} frames a second", 2 * frames.len());
    }
}

#[test]
fn a_steady_run_shows_no_jitter_at_other_rates_than_the_step() {
    for (rate, fps) in [(60, 144), (60, 50), (600, 144), (600, 50)] {
        let keys =
            json!({"fabric": {"air_pressure": 0}, "motion": {"rate": rate, "damping": 5, "drag": 1, "sleep_speed": 0}});
        let mut rig = Rig::new(keys);
        let mut hem = |frame: u32| {
            rig.step_at(
                WorldTransform::new(DVec3::Z * 5.0 * f64::from(frame) / f64::from(fps), Quat::IDENTITY),
                1.0 / fps as f32,
            );
            rig.positions()[HEM]
        };
        let settled = (0..5 * fps).map(&mut hem).collect::<Vec<_>>().split_off(4 * fps as usize);
        assert!(settled[0].z < -0.3, "it trails: {}", settled[0]);
        assert!(gap(&settled, &vec![settled[0]; settled.len()]) < 0.001, "at {rate} steps and {fps} frames");
    }
}

#[test]
fn a_jump_of_100_m_and_half_a_turn_is_kept_or_reset() {
    let far = WorldTransform::new(DVec3::X * 100.0, Quat::from_rotation_y(PI));
    for (mode, announced) in [("keep", true), ("keep", false), ("reset", true), ("reset", false)] {
        let [mut rig, mut twin] = [(); 2].map(|()| Rig::new(json!({"motion": {"on_teleport": mode}})));
        for frame in 0..=30 {
            let base = at(Vec3::Z * 0.2 * (frame.min(20) as f32 * 0.1).sin());
            [&mut rig, &mut twin].into_iter().for_each(|rig| rig.step_at(base, DT));
        }
        assert!(gap(&rig.positions(), rig.rest()) > 0.03);
        if announced {
            rig.world.teleport(rig.object, far).unwrap();
        }
        for _ in 0..20 {
            rig.step_at(far, DT);
            twin.run(DT);
            let (expected, bound) = if mode == "keep" { (twin.positions(), 1e-4) } else { (rig.rest().to_vec(), 2e-3) };
            assert!(gap(&rig.positions(), &expected) < bound, "{mode}, announced: {announced}");
            assert!(rig.stretch() < 0.01);
        }
    }
}

#[test]
fn radii_and_lengths_follow_the_scale() {
    for scale in [0.2, 1.0, 10.0] {
        let ball = json!([{"joint": "limb", "sphere": {"center": [0, -0.5, -0.1], "radius": 0.25}}]);
        let mut rig = Rig::new(json!({"motion": {"rate": 1200, "damping": 4}})).with_shapes(ball);
        (0..180).for_each(|_| rig.step_at(WorldTransform { scale, ..WorldTransform::IDENTITY }, DT));
        assert!((-0.012..0.0).contains(&rig.depth()), "it lies on the ball: {} at {scale}", rig.depth());
        assert!(rig.stretch() < 0.01, "{} at {scale}", rig.stretch());
    }
}

#[test]
fn a_thigh_that_swings_between_two_columns_in_five_frames_carries_the_skirt() {
    let thigh = json!([{"joint": "limb", "capsule": {"to": [0, -0.8, 0], "radius": 0.07, "to_radius": 0.05}}]);
    let mut rig = Rig::of([on_rail(grid("square", 6))], json!({})).with_shapes(thigh);
    for frame in 0..8 {
        let (hip, turn) =
            (Vec3::new(0.0, -0.12, -0.12), Quat::from_rotation_x(-(frame as f32 / 4.5).min(1.0) * PI / 2.0));
        rig.pose_limb(hip, turn);
        rig.world.step(1.0 / 30.0).unwrap();
        let positions = rig.positions();
        for row in 1..4 {
            let crossing = turn.conjugate() * (positions[6 * row + 2].midpoint(positions[6 * row + 3]) - hip);
            assert!(crossing.z > 0.0, "row {row} is behind the leg in frame {frame}");
        }
        assert!(rig.depth() < 0.005, "{} in frame {frame}", rig.depth());
    }
}

#[test]
fn a_shape_wins_over_a_limit_and_the_cloth_settles() {
    let post = json!([{"capsule": {"from": [-1, -0.8, -0.05], "to": [1, -0.8, -0.05], "radius": 0.25}}]);
    let mut rig = Rig::new(json!({"max_distance": {"everywhere": 0.1}, "motion": {"damping": 4}})).with_shapes(post);
    rig.run(4.0);
    let before = rig.positions();
    rig.run(0.25);
    assert!(rig.depth() < 0.005 && gap(&before, rig.rest()) > 0.15, "{}", rig.depth());
    assert!(gap(&before, &rig.positions()) < 0.001, "{}", gap(&before, &rig.positions()));
}

#[test]
fn it_moves_the_same_100_km_out_and_through_an_origin_shift() {
    let [mut near, mut far] = [(); 2].map(|()| Rig::new(json!({})));
    for frame in 0..90 {
        let time = frame as f32 * DT;
        let base = at(Vec3::new(time, 0.0, 0.2 * (TAU * time).sin()));
        let moved =
            WorldTransform { position: base.position + DVec3::splat(if frame < 60 { 1e5 } else { -300.0 }), ..base };
        if frame == 60 {
            far.world.shift_origin(DVec3::splat(-300.0 - 1e5)).unwrap();
        }
        near.step_at(base, DT);
        far.step_at(moved, DT);
        assert!(gap(&near.positions(), &far.positions()) < 1e-4, "in frame {frame}");
    }
}

#[test]
fn inertia_and_speed_caps_lessen_what_is_felt() {
    let swing = |motion: Json, turning: bool| {
        let mut rig = Rig::new(json!({"motion": motion}));
        let frame = |frame: u32| {
            let amount = 3.0 * DT * frame.saturating_sub(3) as f32;
            rig.step_at(
                if turning {
                    WorldTransform::new(DVec3::ZERO, Quat::from_rotation_y(amount))
                } else {
                    at(Vec3::Z * amount)
                },
                DT,
            );
            gap(&rig.positions(), rig.rest())
        };
        (0..20).map(frame).fold(0.0, f32::max)
    };
    for (turning, share, cap, limit) in
        [(false, "linear_inertia", "max_speed", 0.5), (true, "angular_inertia", "max_turn_rate_deg", 30.0)]
    {
        let full = swing(json!({}), turning);
        assert!(full > 0.15 && swing(json!({share: 0}), turning) < 0.002, "{share}: {full}");
        assert!((0.05..0.7).contains(&(swing(json!({share: 0.3}), turning) / full)), "{share}");
        assert!((0.05..0.5).contains(&(swing(json!({cap: limit}), turning) / full)), "{cap}");
    }
}

#[test]
fn an_hour_of_violent_motion_stays_finite_and_bounded() {
    let shapes = json!([
        {"joint": "limb", "capsule": {"to": [0, -0.6, 0], "radius": 0.15, "to_radius": 0.05}},
        {"joint": "limb", "box": {"center": [0.3, 0, 0], "size": [0.2, 0.4, 0.2]}},
        {"plane": {"point": [0, -0.8, 0]}},
    ]);
    let keys = json!({"backstop": {"everywhere": 0.3}, "motion": {"rate": 180}});
    let (mut rig, mut random) = (Rig::of([on_rail(grid("square", 4))], keys).with_shapes(shapes), Random::new(7));
    let (mut time, mut base) = (0.0, WorldTransform::IDENTITY);
    while time < 3600.0 {
        let dt = [0.0, 1e-7, 1e-4, DT, 1.0, random.between(0.0, 1.0), random.between(0.0, 1.0), 1.0]
            [random.bits() as usize % 8];
        let scale = random.between(0.2, 5.0);
        let mut vector = |size: f32| Vec3::from([(); 3].map(|()| random.between(-size, size)));
        base = WorldTransform {
            position: base.position + vector(4.0).as_dvec3(),
            rotation: Quat::from_scaled_axis(vector(3.0)),
            scale,
        };
        let pose = [0.3, 0.7].map(|size| Transform::new(vector(size), Quat::from_scaled_axis(vector(3.0))));
        rig.world.write_pose(rig.object, 0, &pose).unwrap();
        rig.blow(vector(40.0));
        rig.step_at(base, dt);
        let [positions, normals] = rig.vertices();
        assert!(positions.iter().all(|it| it.length() < 4.0), "after {time} s: {positions:?}");
        assert!(normals.iter().all(|it| (it.length() - 1.0).abs() < 1e-2), "after {time} s: {normals:?}");
        time += dt;
    }
    rig.world
        .write_pose(rig.object, 0, &[Transform::from_translation(Vec3::Y), Transform::from_translation(Vec3::X * 9.0)])
        .unwrap();
    rig.blow(Vec3::ZERO);
    (0..180).for_each(|_| rig.step_at(WorldTransform::IDENTITY, DT));
    assert!(rig.stretch() < 0.05, "it recovers: {}", rig.stretch());
}
