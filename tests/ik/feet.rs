use std::collections::VecDeque;
use std::f32::consts::PI;
use std::sync::Arc;

use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::body::{self, joint, position};
use crate::{counting, synthetic};

const DT: f32 = 1.0 / 60.0;
/// Of the walk, in metres a second.
const SPEED: f32 = 1.0;
/// The height of a toe joint that is on the ground.
const TOE: f64 = 0.02;

/// One second of walking on the spot. The left foot is down for the first 0.6 s.
fn walk() -> Arc<Clip> {
    let leg =
        |side| format!(r#"{{"solver": "two_bone", "root": "thigh_{side}", "targets": [{{"joint": "foot_{side}"}}]}}"#);
    let (mut world, object) = body::rigged(&format!(r#""chains": [{}, {}]"#, leg("l"), leg("r")));
    world.write_pose(object, 1, &[Transform::from_translation(Vec3::Y * 0.86)]).unwrap();
    let times: Vec<f32> = (0..=60).map(|key| key as f32 / 60.0).collect();
    let poses: Vec<Vec<Transform>> = (times.iter())
        .map(|time| {
            let target = |(name, x, phase): (&str, f32, f32)| {
                let swing = (phase - 0.6).max(0.0) / 0.4;
                let (y, z) = (0.08 + 0.12 * (PI * swing).sin(), 0.3 - phase + 0.5 - 0.5 * (PI * swing).cos());
                IkTarget::new(object, name, Vec3::new(x, y, z * SPEED).as_dvec3()).with_rotation(Quat::IDENTITY)
            };
            world
                .set_ik_targets([("foot_l", 0.1, time % 1.0), ("foot_r", -0.1, (time + 0.5) % 1.0)].map(target))
                .unwrap();
            world.step(DT).unwrap();
            body::pose(&world, object)
        })
        .collect();
    let mut source = ClipSource::new("walk");
    source.joints.extend((0..poses[0].len()).map(|joint| JointTrack {
        joint: joint as _,
        rotation: Some(RotationKeys::linear(times.clone(), poses.iter().map(|pose| pose[joint].rotation))),
        translation: Some(Keys::linear(vec![0.0], vec![poses[0][joint].translation])),
        ..Default::default()
    }));
    Clip::new(&body::skeleton(1.0), &source, &ClipSettings::default()).unwrap()
}

fn add_body(world: &mut World, base: WorldTransform, clip: Option<&Arc<Clip>>) -> Object {
    let object = world.create(&body::skeleton(1.0), base).unwrap();
    world.add_component(object, FootPlacement::automatic().unwrap()).unwrap();
    if let Some(clip) = clip {
        let mut layer = Layer::new(clip);
        layer.looping = true;
        world.set_layers(object, &[layer]).unwrap();
    }
    object
}

fn at(position: DVec3) -> WorldTransform {
    WorldTransform::new(position, Quat::IDENTITY)
}

/// A slab whose top passes through `place`.
fn slab(id: u64, place: WorldTransform, size: f32) -> Solid {
    let corners = [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)].map(|(x, z)| Vec3::new(x, 0.0, z) * size);
    let source = ShapeSource::Triangles { positions: corners.into(), indices: vec![0, 1, 2, 0, 2, 3] };
    Solid::new(id, &SolidShape::new("slab", source).unwrap(), place)
}

fn ground_under(world: &World, point: DVec3) -> f64 {
    world.cast(&SceneQuery::ray(point + DVec3::Y * 2.0, Vec3::NEG_Y, 9.0)).unwrap().unwrap().position.y
}

/// Whether the left foot has been down for a while at this frame of the walk.
fn is_planted(frame: u32) -> bool {
    frame > 60 && (8..34).contains(&(frame % 60))
}

#[test]
fn a_walk_that_does_not_slide_changes_by_under_4_cm() {
    let (mut world, walk) = (World::default(), walk());
    let [placed, plain] = [(); 2].map(|()| add_body(&mut world, WorldTransform::IDENTITY, Some(&walk)));
    world.remove_component(plain, FootPlacement::automatic().unwrap()).unwrap();
    let mut worst = 0.0;
    for frame in 1..180 {
        world.set_bases([placed, plain].map(|it| (it, at(DVec3::Z * f64::from(SPEED * DT * frame as f32))))).unwrap();
        world.step(DT).unwrap();
        let change = |name| position(&world, placed, name).distance(position(&world, plain, name));
        worst = ["hips", "shin_l", "foot_l", "toe_l"].map(change).into_iter().fold(worst, f64::max);
    }
    println!("a clean walk changes by {worst} m");
    assert!(worst < 0.04, "{worst}");
}

#[test]
fn planted_feet_hold_still_on_slopes_whoever_answers_and_however_late() {
    let walk = walk();
    for (degrees, lateness) in
        [(0.0, None), (20.0, None), (-20.0, None), (20.0, Some(0)), (20.0, Some(1)), (-20.0, Some(2))]
    {
        let ground = slab(1, WorldTransform::new(DVec3::ZERO, Quat::from_rotation_x(-f32::to_radians(degrees))), 40.0);
        let (mut world, mut host) = (World::default(), World::default());
        host.set_solid(ground.clone()).unwrap();
        if lateness.is_none() {
            world.set_solid(ground.clone()).unwrap();
        }
        let (object, mut asked, mut last) =
            (add_body(&mut world, WorldTransform::IDENTITY, Some(&walk)), VecDeque::new(), DVec3::ZERO);
        for frame in 1..240 {
            // The game moves it a fifth faster than it walks.
            let ahead = DVec3::Z * f64::from(1.2 * SPEED * DT * frame as f32);
            world.set_base(object, at(ahead.with_y(ground_under(&host, ahead)))).unwrap();
            world.begin_frame(DT).unwrap();
            [Phase::Animate, Phase::Pose].into_iter().for_each(|phase| world.run_phase(phase, &Inline).unwrap());
            asked.push_back(Vec::new());
            world.scene_queries(asked.back_mut().unwrap()).unwrap();
            if lateness.is_some_and(|frames| asked.len() > frames) {
                world
                    .answer_scene_queries(asked.pop_front().unwrap().iter().map(|it| it.answer(host.cast(it).unwrap())))
                    .unwrap();
            }
            [Phase::Adjust, Phase::Output].into_iter().for_each(|phase| world.run_phase(phase, &Inline).unwrap());
            let (toe, case) = (position(&world, object, "toe_l"), format!("{degrees}°, {lateness:?}, frame {frame}"));
            if is_planted(frame) {
                assert!(toe.distance(last) < 1e-3, "{case}: it slides {}", toe - last);
                assert!((toe.y - ground_under(&host, toe) - TOE).abs() < 0.005, "{case}: {toe}");
                let up = joint(&world, object, "foot_l").rotation * Vec3::Y;
                // Late in the stance the heel rises, since the leg is held farther back than it reaches.
                assert!(frame % 60 > 18 || up.distance(ground.transform.rotation * Vec3::Y) < 0.05, "{case}: {up}");
            }
            last = toe;
        }
    }
}

#[test]
fn feet_climb_and_descend_stairs_without_entering_them() {
    let (step, walk) =
        (SolidShape::new("step", ShapeSource::Box { half_size: Vec3::new(1.0, 0.5, 0.15) }).unwrap(), walk());
    for rise in [0.15, -0.15] {
        let mut world = World::default();
        for index in 0..24 {
            let top = DVec3::new(0.0, rise * f64::from(index.max(5) - 5), 0.3 * f64::from(index - 2));
            world.set_solid(Solid::new(index as u64 + 1, &step, at(top - DVec3::Y * 0.5))).unwrap();
        }
        let (object, mut hips, mut settled) = (add_body(&mut world, WorldTransform::IDENTITY, Some(&walk)), 0.86, 0);
        for frame in 1..300 {
            let ahead = DVec3::Z * f64::from(SPEED * DT * frame as f32);
            world.set_base(object, at(ahead.with_y(ground_under(&world, ahead)))).unwrap();
            world.step(DT).unwrap();
            for toe in ["toe_l", "toe_r"].map(|name| position(&world, object, name)) {
                assert!(toe.y > ground_under(&world, toe), "frame {frame}, rise {rise}: {toe}");
            }
            let (toe, ankle) = (position(&world, object, "toe_l"), position(&world, object, "foot_l"));
            if is_planted(frame) && frame % 60 > 12 {
                let tread = [toe + DVec3::Z * 0.039, ankle].map(|point| ground_under(&world, point));
                assert!((toe.y - TOE - tread[0].max(tread[1])).abs() < 0.02, "frame {frame}, rise {rise}: {toe}");
                settled += 1;
            }
            // The base jumps a whole stair at a time, and the body must not.
            let now = position(&world, object, "hips").y;
            assert!((now - std::mem::replace(&mut hips, now)).abs() < 0.035, "frame {frame}, rise {rise}");
        }
        assert!(settled > 60);
    }
}

#[test]
fn feet_ride_a_platform_while_the_base_slips_on_it() {
    let mut world = World::default();
    world.set_solid(slab(7, WorldTransform::IDENTITY, 8.0)).unwrap();
    let (object, mut first) = (add_body(&mut world, at(DVec3::X), None), None);
    for frame in 0..120 {
        let time = DT * frame as f32;
        let platform =
            WorldTransform::new(Vec3::new(2.0 * time, time.sin(), 0.0).as_dvec3(), Quat::from_rotation_y(time));
        world.move_solid(7, platform).unwrap();
        let place = platform.transform_point(Vec3::new(1.0 + 0.03 * time, 0.0, 0.0));
        world.set_base(object, WorldTransform::new(place, platform.rotation)).unwrap();
        world.step(DT).unwrap();
        let toe = platform.inverse_transform_point(position(&world, object, "toe_r"));
        assert!(toe.distance(*first.get_or_insert(toe)) < 0.004, "frame {frame}: {toe}");
    }
}

#[test]
fn a_standing_character_that_is_turned_holds_its_feet_and_then_steps() {
    let mut world = World::default();
    let (object, mut steps, mut last) = (add_body(&mut world, WorldTransform::IDENTITY, None), 0, None);
    for frame in 0..300 {
        let turn = Quat::from_rotation_y((0.4 * DT * frame as f32).min(1.2));
        world.set_base(object, WorldTransform::new(DVec3::ZERO, turn)).unwrap();
        world.step(DT).unwrap();
        let toes = ["toe_l", "toe_r"].map(|name| position(&world, object, name));
        assert!(toes[0].y.min(toes[1].y) < TOE + 0.005, "both feet are up at frame {frame}");
        let before = last.replace(toes[0]).unwrap_or(toes[0]);
        assert!(toes[0].y > TOE + 0.0005 || toes[0].distance(before) < 1.5e-3, "it slides at frame {frame}");
        steps += usize::from(toes[0].y > TOE + 0.03 && before.y <= TOE + 0.03);
    }
    assert!((2..8).contains(&steps), "{steps}");
    assert!((joint(&world, object, "foot_l").rotation * Vec3::Z).distance(Quat::from_rotation_y(1.2) * Vec3::Z) < 0.3);
}

#[test]
fn curves_and_missing_ground_let_go() {
    let held = |curves: &[(&str, f32)], ground_at: Option<f64>| {
        let mut world = World::default();
        ground_at.into_iter().for_each(|y| world.set_solid(slab(1, at(DVec3::Y * y), 9.0)).unwrap());
        let object = add_body(&mut world, WorldTransform::IDENTITY, None);
        world.set_curves(object, curves.iter().map(|&(name, value)| (name.into(), value))).unwrap();
        for frame in 0..30 {
            world.set_base(object, at(DVec3::X * 0.003 * f64::from(frame))).unwrap();
            world.step(DT).unwrap();
        }
        let detail = world.explain(object).unwrap()[0].detail.clone();
        (position(&world, object, "toe_l").x < 0.11, position(&world, object, "toe_r").x < -0.09, detail)
    };
    assert!(matches!(held(&[], None), (true, true, why) if why.contains("unanswered")));
    assert!(matches!(held(&[], Some(0.0)), (true, true, why) if why.contains("on body 1")));
    assert!(matches!(held(&[], Some(-3.0)), (false, false, why) if why.contains("no ground")));
    assert!(matches!(held(&[("foot_contact_l", 0.0)], None), (false, true, _)));
    assert!(matches!(held(&[("foot_lock", 0.0)], None), (false, false, _)));
    assert!(matches!(held(&[("foot_ik", 0.0)], None), (false, false, _)));
}

/// Walks too fast up a slope at `origin`, which is shifted to `later` in mid-run. Gives the joints in base space.
fn walk_from(origin: DVec3, later: DVec3, axes: Axes) -> Vec<Vec3> {
    let (mut world, out, tilt) =
        (World::new(WorldSettings::default().with_axes(axes)), axes.outward(), Quat::from_rotation_x(-0.2));
    world.set_solid(slab(1, out.world_transform(WorldTransform::new(origin, tilt)), 20.0)).unwrap();
    let (object, mut joints) = (add_body(&mut world, out.world_transform(at(origin)), Some(&walk())), Vec::new());
    for frame in 1..150 {
        let origin = if frame < 80 { origin } else { later };
        let base = at(origin + (tilt * Vec3::Z).as_dvec3() * 0.02 * f64::from(frame));
        world.set_base(object, out.world_transform(base)).unwrap();
        if frame == 80 && origin != DVec3::ZERO {
            world.move_solid(1, out.world_transform(WorldTransform::new(origin, tilt))).unwrap();
            world.teleport(object, out.world_transform(base)).unwrap();
        }
        world.step(DT).unwrap();
        let in_base = |name| base.inverse_transform_point(axes.inward().position(position(&world, object, name)));
        joints.extend(["hips", "shin_l", "toe_l", "shin_r", "toe_r"].map(in_base));
    }
    joints
}

#[test]
fn results_are_the_same_100_km_out_across_an_origin_shift_and_in_other_axes() {
    let (near, far) = (walk_from(DVec3::ZERO, DVec3::ZERO, Axes::Gltf), DVec3::new(1e5, 500.0, -1e5));
    for (origin, later, axes) in [(far, far, Axes::Gltf), (far, DVec3::X, Axes::Gltf), (far, far, Axes::Unreal)] {
        let worst = near.iter().zip(walk_from(origin, later, axes)).map(|(a, b)| a.distance(b)).fold(0.0, f32::max);
        assert!(worst < 1e-4, "{worst} m for {later} in {axes:?}");
    }
}

/// A crowd on a slope with feet, and a chain of each kind.
fn crowd(simd: SimdLevel) -> (World, Vec<Object>, Library) {
    let (mut world, walk) = (World::new(WorldSettings::default().with_simd(simd)), walk());
    let ground = slab(1, WorldTransform::new(DVec3::ZERO, Quat::from_rotation_x(0.02)), 60.0);
    let chain =
        |solver, root, end| format!(r#"{{"solver": "{solver}", "root": "{root}", "targets": [{{"joint": "{end}"}}]}}"#);
    let chains =
        [chain("aim", "spine", "head"), chain("two_bone", "upper_arm_r", "hand_r"), chain("ccd", "neck", "neck")];
    let rigs =
        [format!(r#""chains": [{}]"#, chains.join(",")), body::limited_rig("jacobian", "upper_arm_l", &["hand_l"])];
    let rigs = rigs.map(|keys| body::authored("ik_rig", &keys).unwrap());
    let library: Library = rigs.iter().collect();
    [
        Asset::from(&walk),
        (&ground.shape).into(),
        body::skeleton(1.0).into(),
        FootPlacement::automatic().unwrap().into(),
    ]
    .into_iter()
    .for_each(|asset| library.insert(asset));
    world.set_solid(ground).unwrap();
    let objects: Vec<Object> = (0..19).map(|_| add_body(&mut world, WorldTransform::IDENTITY, Some(&walk))).collect();
    objects.iter().for_each(|&object| rigs.iter().for_each(|rig| world.add_component(object, rig).unwrap()));
    (world, objects, library)
}

fn drive(world: &mut World, objects: &[Object], frames: std::ops::Range<u32>, jobs: &dyn Jobs) {
    for frame in frames {
        for (index, &object) in objects.iter().enumerate() {
            let (place, sway) =
                (DVec3::new(index as f64, 0.0, 0.02 * f64::from(frame)), (0.1 * f64::from(frame) + index as f64).sin());
            world.set_base(object, at(place)).unwrap();
            let target = |name| IkTarget::new(object, name, place + DVec3::new(0.3 * sway, 1.3, 0.35));
            world.set_ik_targets(["head", "hand_r", "neck", "hand_l"].map(target)).unwrap();
            world.set_ik_obstacles(object, [Obstacle::sphere(place + DVec3::new(0.4, 1.2, 0.2 + sway), 0.1)]).unwrap();
        }
        world.step_with(DT, jobs).unwrap();
    }
}

#[test]
fn replays_are_identical_across_snapshots_threads_and_simd_levels() {
    let (mut world, objects, library) = crowd(SimdLevel::Best);
    drive(&mut world, &objects, 0..20, &Inline);
    let snapshot = world.snapshot().unwrap();
    drive(&mut world, &objects, 20..50, &Inline);
    let mut fresh = World::new(WorldSettings::default().with_simd(SimdLevel::Baseline));
    fresh.restore(&snapshot, &library).unwrap();
    let mut open = Vec::new();
    fresh.scene_queries(&mut open).unwrap();
    assert_eq!(open.len(), 6 * objects.len());
    drive(&mut fresh, &objects, 20..50, &synthetic::Threads(3));
    assert_eq!(fresh.state_hash(), world.state_hash());

    let mut lines = Vec::new();
    fresh.debug_lines(objects[0], Overlay::Contacts.bit() | Overlay::Colliders.bit(), &mut lines).unwrap();
    assert!([Overlay::Contacts, Overlay::Colliders].iter().all(|&kind| lines.iter().any(|line| line.overlay == kind)));
    let sources: Vec<String> = fresh.explain(objects[0]).unwrap().into_iter().map(|it| it.source).collect();
    assert_eq!(sources[1..], ["foot foot_l", "foot foot_r", "ik head", "ik hand_r", "ik neck", "ik hand_l"]);
}

#[test]
fn steady_frames_allocate_nothing() {
    let (mut world, objects, _) = crowd(SimdLevel::Best);
    drive(&mut world, &objects, 0..2, &Inline);
    let moving = || {
        (2..70).for_each(|frame| {
            world.move_solid(1, at(DVec3::Y * 0.001 * f64::from(frame))).unwrap();
            drive(&mut world, &objects, frame..frame + 1, &Inline);
        })
    };
    assert_eq!(counting::measure(moving).0, 0);
}

#[test]
fn wild_input_leaves_poses_finite() {
    let ((mut world, objects, _), mut random) = (crowd(SimdLevel::Best), Random::new(5));
    for _ in 0..60 {
        for &object in &objects {
            let mut size = || [0.0_f32, 1e-6, 0.3, 1.0, 1e4, 1e9][random.below(6)];
            let (far, near, scale, radius) = (size(), size(), size().max(1e-9), size());
            let position = synthetic::vector(&mut random, far).as_dvec3();
            world
                .set_base(object, WorldTransform { position, rotation: synthetic::rotation(&mut random), scale })
                .unwrap();
            let target = |name| {
                IkTarget::new(object, name, position + DVec3::ONE * f64::from(near)).with_rotation(Quat::IDENTITY)
            };
            world.set_ik_targets(["head", "hand_r", "neck", "hand_l"].map(target)).unwrap();
            world.set_ik_obstacles(object, [Obstacle::sphere(position, radius)]).unwrap();
        }
        world.step([0.0, 1e-9, DT, 3600.0][random.below(4)]).unwrap();
        for local in objects.iter().flat_map(|&object| body::pose(&world, object)) {
            assert!(local.rotation.is_normalized() && local.translation.length() < 5.0, "{local:?}");
        }
    }
}
