//! Weights, snapshots, reloads, far places and other axes.

use sinew::glam::{DVec3, Quat};
use sinew::*;

use crate::animal::{Animal, animal, build};
use crate::counting::measure;
use crate::outing::{Host, Outing, rough};

fn on_the_slope(animal: &Animal) -> Outing {
    let mut outing = Outing::new(animal, &[rough()], Host::BuiltIn);
    outing.run(2.4);
    outing
}

fn library(animal: &Animal, outing: &Outing) -> Library {
    [Asset::from(&animal.skeleton), (&animal.walk).into(), outing.rig.clone(), (&rough().shape).into()]
        .into_iter()
        .collect()
}

fn headless(mut animal: Animal) -> Animal {
    animal.rig["head"].take();
    animal
}

fn set_weight(outing: &Outing, curve: &str, weight: f32) {
    outing.world.set_curves(outing.object, [(NameId::of(curve), weight)]).unwrap();
}

#[test]
fn at_weight_0_it_asks_and_changes_nothing_and_it_fades_both_ways() {
    // The head has weights of its own.
    let animal = headless(animal(2, true));
    for curve in ["creature", "creature_legs"] {
        let (mut outing, mut plain) = (on_the_slope(&animal), on_the_slope(&animal));
        plain.world.remove_component(plain.object, &plain.rig).unwrap();
        set_weight(&outing, curve, 0.0);
        outing.run(0.4);
        assert!(outing.queries().is_empty());
        let same = outing.frames.last().unwrap().iter().zip(plain.run(0.4).frames.last().unwrap());
        let bound = if curve == "creature" { 0.0 } else { 1e-5 };
        assert!(same.into_iter().all(|(a, b)| a.distance(*b) <= bound), "{curve}");
        set_weight(&outing, curve, 1.0);
        let first = outing.run(0.02).frames.last().unwrap().iter().zip(plain.run(0.02).frames.last().unwrap());
        assert!(first.into_iter().all(|(a, b)| a.distance(*b) < 0.02), "{curve}");
        assert!(outing.run(0.5).top_speed(0) < 9.0, "{curve}: {}", outing.top_speed(0));
        outing.frames.clear();
        outing.run(2.0).check_footing(7);
    }
}

#[test]
fn a_snapshot_between_any_phases_replays_in_a_fresh_world() {
    let animal = animal(3, true);
    let mut outing = on_the_slope(&animal);
    outing.run(2.5).move_base();
    outing.world.begin_frame(outing.dt).unwrap();
    Phase::ALL[..4].iter().for_each(|&phase| outing.world.run_phase(phase, &Inline).unwrap());
    let mut twin = Outing::new(&animal, &[rough()], Host::BuiltIn);
    twin.world = World::new(WorldSettings::default().with_simd(SimdLevel::Baseline));
    twin.world.restore(&outing.world.snapshot().unwrap(), &library(&animal, &outing)).unwrap();
    twin.object = twin.world.objects().next().unwrap();
    for it in [&mut outing, &mut twin] {
        Phase::ALL[4..].iter().for_each(|&phase| it.world.run_phase(phase, &Inline).unwrap());
        it.frames.clear();
        it.run(1.5);
    }
    assert!(outing.frames == twin.frames);
    assert_eq!(outing.world.state_hash(), twin.world.state_hash());
}

#[test]
fn a_reload_keeps_it_walking_and_one_that_does_not_fit_changes_nothing() {
    let animal = animal(3, true);
    let (mut outing, mut rig) = (on_the_slope(&animal), animal.rig.clone());
    rig["posture"]["roll"] = 0.5.into();
    let tuned = build(&rig).unwrap();
    outing.world.replace_assets(&[(outing.rig.clone(), tuned.clone())]).unwrap();
    outing.run(1.0).check_footing(18);

    let hash = outing.world.state_hash();
    rig["spine"][1] = "spleen".into();
    let error = outing.world.replace_assets(&[(tuned.clone(), build(&rig).unwrap())]).unwrap_err();
    assert!(error.to_string().contains("spleen") && outing.world.state_hash() == hash, "{error}");

    rig = animal.rig.clone();
    rig["legs"].as_array_mut().unwrap().truncate(4);
    outing.world.replace_assets(&[(tuned, build(&rig).unwrap())]).unwrap();
    outing.tips.truncate(4);
    outing.run(0.5).frames.clear();
    outing.run(2.0).check_footing(7);
}

#[test]
fn it_walks_alike_100_km_out_through_an_origin_shift_at_another_size_and_in_other_axes() {
    let animal = animal(2, true);
    let mut near = Outing::new(&animal, &[rough()], Host::BuiltIn);
    let bases: Vec<WorldTransform> = (0..400).map(|_| near.run(1.0 / 60.0).base()).collect();
    for (axes, scale) in [(Axes::Gltf, 1.0), (Axes::Unity, 1.0), (Axes::Unreal, 1.0), (Axes::Gltf, 4.0)] {
        let (mut world, map) = (World::new(WorldSettings::default().with_axes(axes)), axes.outward());
        let mut away =
            WorldTransform { position: DVec3::new(1e5, 50.0, -1e5), rotation: Quat::from_rotation_y(1.0), scale };
        let placed = |away: &WorldTransform, it: &WorldTransform| {
            map.world_transform(WorldTransform { position: away.transform_point(it.position.as_vec3()), ..*away })
        };
        world.set_solid(Solid::new(1, &rough().shape, map.world_transform(away))).unwrap();
        let object = world.create(&animal.skeleton, map.world_transform(away)).unwrap();
        world.set_layers(object, &[Layer::new(&animal.walk)]).and(world.add_component(object, &near.rig)).unwrap();
        for (frame, base) in bases.iter().enumerate() {
            if frame == 150 {
                world.shift_origin(map.position(-away.position)).unwrap();
                away.position = DVec3::ZERO;
            }
            world.set_base(object, placed(&away, base)).and(world.step(near.dt)).unwrap();
            for &joint in near.tips.iter().chain(&[1]) {
                let place = axes.inward().position(world.joint_in_world(object, joint).unwrap().position);
                let off = away.inverse_transform_point(place).as_dvec3().distance(near.frames[frame][joint]);
                assert!(off < 1e-4, "{axes:?} at scale {scale}: joint {joint} is {off} off in frame {frame}");
            }
        }
    }
}

#[test]
fn after_a_teleport_it_stands_on_the_new_ground_at_once() {
    let mut outing = Outing::new(&animal(2, true), &[rough()], Host::BuiltIn);
    outing.stand();
    outing.run(0.3).frames.clear();
    outing.world.teleport(outing.object, WorldTransform::new(DVec3::new(0.0, 0.4, 2.69), Quat::IDENTITY)).unwrap();
    outing.run(0.3).check_footing(4);
    let (first, last) = (&outing.frames[0], &outing.frames[17]);
    assert!(
        outing.tips.iter().chain(&[1, 3]).all(|&joint| first[joint].distance(last[joint]) < 0.02),
        "{first:?} {last:?}"
    );
}

#[test]
fn a_pause_holds_the_pose_and_a_pose_that_nothing_animates_does_not_creep() {
    let mut outing = on_the_slope(&animal(2, true));
    outing.world.set_paused(outing.object, true).unwrap();
    outing.speed = 0.0;
    outing.run(0.02).frames.clear();
    assert!(outing.run(0.5).top_speed(0) < 1e-3, "{}", outing.top_speed(0));
    outing.world.set_paused(outing.object, false).unwrap();
    outing.stand();
    outing.run(3.0).frames.clear();
    assert!(outing.run(1.0).top_speed(0) < 1e-3, "{}", outing.top_speed(0));
}

#[test]
fn frames_allocate_nothing_even_at_the_first_stair() {
    let mut outing = on_the_slope(&headless(animal(3, true)));
    let frame = |_| {
        outing.move_base();
        outing.world.step(outing.dt).unwrap();
    };
    assert_eq!(measure(|| (0..300).for_each(frame)), (0, 0));
}

#[test]
fn wild_motion_and_odd_steps_leave_the_pose_finite() {
    let (mut outing, mut random) = (on_the_slope(&animal(2, false)), Random::new(5));
    for frame in 0..400 {
        outing.dt = [0.0, 1e-7, 0.016, 0.016, 0.3, 100.0][random.bits() as usize % 6];
        (outing.speed, outing.yaw_rate) = (random.between(-9.0, 9.0) / outing.dt.max(1.0), random.between(-20.0, 20.0));
        let tumble = Quat::from_rotation_x(if frame > 300 { random.between(-3.0, 3.0) } else { 0.0 });
        let position = outing.base().position.clamp(DVec3::splat(-4.0), DVec3::splat(7.0));
        let base =
            WorldTransform { position, rotation: outing.base().rotation * tumble, scale: random.between(0.5, 2.0) };
        outing.world.set_base(outing.object, base).unwrap();
        outing.step();
        assert!(
            outing.frames.last().unwrap().iter().all(|it| it.distance(outing.base().position) < 8.0),
            "frame {frame}"
        );
        assert!(outing.world.warnings().is_empty());
    }
}

#[test]
fn a_damaged_snapshot_is_refused_or_walks_on() {
    let animal = animal(2, true);
    let outing = on_the_slope(&animal);
    crate::damage::each_damaged(&outing.world, &library(&animal, &outing), 1500, |world| {
        (0..3).for_each(|_| world.step(outing.dt).unwrap())
    });
}
