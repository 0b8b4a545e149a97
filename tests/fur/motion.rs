//! Wind, emotions, stacking and the weight.

use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::worm::*;
use crate::{BOTH, FEATHERS};

#[test]
fn a_breeze_sends_ripples_downwind() {
    for way in [1.0, -1.0] {
        let mut worm = Worm::new(FEATHERS);
        let rest = worm.run(1).lift();
        // The height and the place of the wave of the default length that fits the lifts best.
        let ripple = |worm: &Worm| {
            let turn = |z: f32| glam::Vec2::from_angle(z * std::f32::consts::TAU / 0.945);
            let mean = worm.lift();
            worm.lifts().iter().map(|&(hinge, lift)| turn(hinge.z) * (lift - mean)).sum::<glam::Vec2>() / 600.0
        };
        let before = ripple(worm.blow(Vec3::Z * 2.0 * way, 0.0).run(200));
        let after = ripple(worm.run(6));
        assert!(before.length() > 2.5 && before.angle_to(after) * way > 0.4, "{before} then {after}");
        assert!((1.0..9.0).contains(&(worm.lift() - rest)));
    }
}

#[test]
fn a_gale_flattens_raises_or_sways_by_its_direction() {
    let under = |velocity: Vec3| {
        let mut worm = Worm::new(BOTH);
        worm.blow(velocity, 0.0).run(40);
        let along = worm.hairs().iter().map(|hair| Vec3::from(hair.tip) / hair.length).sum::<Vec3>() / 984.0;
        let aside = worm.feathers().iter().map(|it| (Quat::from_array(it.rotation) * Vec3::Z).x).sum::<f32>() / 403.0;
        (worm.lift(), aside, along)
    };
    let [calm, with, against, across] = [Vec3::ZERO, Vec3::NEG_Z, Vec3::Z, Vec3::X].map(|way| under(way * 25.0));
    assert!(
        with.0 < calm.0 - 2.0 && against.0 > 60.0 && across.1 > calm.1 + 0.2,
        "{calm:?} {with:?} {against:?} {across:?}"
    );
    assert!(with.2.z < calm.2.z - 0.2 && against.2.z > 0.3 && across.2.x > 0.25, "{with:?} {against:?} {across:?}");
}

#[test]
fn moving_through_still_air_is_a_headwind() {
    let (mut runner, mut stander) = (Worm::new(BOTH), Worm::new(BOTH));
    let facing = Quat::from_rotation_y(1.0);
    stander.blow(Vec3::Z * 9.0, 0.0);
    for frame in 0..240 {
        let position = (facing * Vec3::NEG_Z * 9.0 * DT).as_dvec3() * f64::from(frame);
        runner.world.set_base(runner.object, WorldTransform::new(position, facing)).unwrap();
        _ = (runner.run(1), stander.run(1));
    }
    assert!(runner.lift() > 35.0 && (runner.lift() - stander.lift()).abs() < 1.0);
}

#[test]
fn a_teleport_is_no_gust() {
    let (mut jumper, mut twin) = (Worm::new(BOTH), Worm::new(BOTH));
    for frame in 0..20 {
        let base = WorldTransform::new(DVec3::Z * 0.1 * f64::from(frame), Quat::IDENTITY);
        twin.world.set_base(twin.object, base).unwrap();
        let away = WorldTransform::new(DVec3::X * 100.0 - base.position, Quat::from_rotation_y(std::f32::consts::PI));
        let go = if frame == 10 { World::teleport } else { World::set_base };
        go(&jumper.world, jumper.object, if frame < 10 { base } else { away }).unwrap();
        assert!(tips_apart(&jumper.run(1).feathers(), &twin.run(1).feathers()) < 1e-4, "frame {frame}");
    }
}

#[test]
fn a_local_source_stirs_only_what_it_reaches() {
    let mut worm = Worm::new(FEATHERS);
    let rest = worm.run(1).lift_where(|hinge| hinge.z > 1.0);
    worm.world.set_wind_source(1, WindSource::new(DVec3::NEG_Z * 2.5, 2.5, 30.0)).unwrap();
    assert!(worm.run(40).lift_where(|hinge| hinge.z < -1.5) > 45.0);
    assert!((worm.lift_where(|hinge| hinge.z > 1.0) - rest).abs() < 0.01);
}

/// The share of shafts that pass through another feather's card.
fn crossings(worm: &Worm) -> f32 {
    let feathers = worm.feathers();
    let pierces = |shaft: &FeatherInstance, card: &FeatherInstance| {
        let on_card = |end: Vec3| {
            Quat::from_array(card.rotation).conjugate() * (shaft.transform_point(end) - Vec3::from(card.position))
        };
        let [hinge, tip] = [Vec3::ZERO, Vec3::Z].map(|end| on_card(end) / card.length);
        let met = hinge.lerp(tip, hinge.y / (hinge.y - tip.y));
        hinge.y * tip.y < 0.0 && met.x.abs() < 0.5 * worm.fur.feather_width() && (0.0..1.0).contains(&met.z)
    };
    let near = |a: &FeatherInstance, b: &FeatherInstance| a != b && (a.position[2] - b.position[2]).abs() < 0.3;
    let crossing =
        feathers.iter().filter(|&shaft| feathers.iter().any(|card| near(shaft, card) && pierces(shaft, card)));
    crossing.count() as f32 / feathers.len() as f32
}

#[test]
fn raised_feathers_lift_those_that_lie_on_them() {
    let [stacked, loose] = [true, false].map(|stacking| {
        let mut worm = Worm::new(&format!(
            r#""feathers": {{"count": 2000, "length": 0.22, "stacking": {stacking}}},
            "regions": [{{"emotions": {{"anger": 60}}}}, {{"painted": "red", "emotions": {{"anger": 0}}}}]"#
        ));
        worm.set("anger", 1.0).run(40);
        let (edge, calm) = (worm.lift_where(|hinge| (0.1..0.2).contains(&hinge.z)), crossings(&worm));
        assert!(worm.lift_where(|hinge| hinge.z < -0.1) > 70.0 && worm.lift_where(|hinge| hinge.z > 1.0) < 16.0);
        worm.set("anger", 0.0).blow(Vec3::new(3.0, 0.0, -20.0), 0.6).run(40);
        (edge, calm, crossings(&worm))
    });
    println!("stacked {stacked:?}, loose {loose:?}");
    assert!(stacked.0 > loose.0 + 10.0, "{stacked:?} against {loose:?}");
    assert!(stacked.1 < 0.1 * loose.1 && stacked.2 < 0.1 * loose.2, "{stacked:?} against {loose:?}");
}

#[test]
fn emotions_add_up_and_flatten_too() {
    let mut worm = Worm::new(&format!(r#"{FEATHERS}, "regions": [{{"emotions": {{"anger": 40, "fear": -8}}}}]"#));
    for (anger, fear, wanted) in [(0.5, 0.0, 34.0), (0.5, 1.0, 26.0), (0.0, 1.0, 6.0), (1e6, 0.0, 80.0)] {
        let lift = worm.set("anger", anger).set("fear", fear).run(50).lift();
        assert!((lift - wanted).abs() < 1.0, "{lift} for {wanted}");
    }
}

#[test]
fn any_frame_rate_gives_the_same_swing() {
    let [slow, fast] = [30, 240].map(|rate| {
        let mut worm = Worm::new(BOTH);
        worm.blow(Vec3::new(3.0, 0.0, 7.0), 0.0);
        (0..rate / 10).for_each(|_| worm.world.step(1.0 / rate as f32).unwrap());
        worm.lift()
    });
    assert!(slow > 30.0 && (slow - fast).abs() < 1.5, "{slow} and {fast}");
}

#[test]
fn weight_0_rests_on_the_skin_skips_the_phase_and_returns_without_a_kick() {
    let (mut worm, mut calm) = (Worm::new(BOTH).wriggling(), Worm::new(BOTH).wriggling());
    calm.set("fur_weight", 0.0).run(32);
    worm.blow(Vec3::Z * 20.0, 0.5).run(30).set("fur_weight", 0.0).run(2);
    assert_eq!(worm.feathers(), calm.feathers());
    assert!(hinge_error(&worm.world, worm.object, &worm.fur) < 1e-5);
    worm.world.begin_frame(DT).unwrap();
    assert_eq!(worm.world.begin_phase(Phase::Secondary).unwrap(), 0);
    worm.world.end_phase().unwrap();

    // It has gone far since it last moved.
    let mut worm = Worm::new(BOTH);
    let rest = worm.run(5).feathers();
    worm.set("fur_weight", 0.0).run(1);
    worm.world.set_base(worm.object, WorldTransform::new(DVec3::NEG_Z * 50.0, Quat::IDENTITY)).unwrap();
    assert!(tips_apart(&worm.set("fur_weight", 1.0).run(3).feathers(), &rest) < 1e-5);

    worm.set("fur_weight", 0.0).blow(Vec3::Z * 20.0, 0.0).run(5);
    for step in 1..=30 {
        let before = worm.lift();
        let change = worm.set("fur_weight", step as f32 / 30.0).run(1).lift() - before;
        assert!(change.abs() < 4.0, "{change} degrees in step {step}");
    }
    assert!(worm.lift() > 60.0);
}

#[test]
fn violent_motion_and_steps_stay_bounded() {
    let (mut worm, mut random) = (Worm::new(BOTH).wriggling(), Random::new(5));
    for _ in 0..1500 {
        let [place, air, turn] =
            [100.0, 500.0, 3.0].map(|size| Vec3::from([0; 3].map(|_| random.between(-size, size))));
        let base = WorldTransform {
            position: place.as_dvec3(),
            rotation: Quat::from_scaled_axis(turn),
            scale: random.between(0.01, 50.0),
        };
        worm.blow(air, 2.0);
        worm.world.set_base(worm.object, base).unwrap();
        worm.world.step([0.0, 1e-7, DT, 1.0, 3600.0][random.below(5)]).unwrap();
    }
    assert!(worm.feathers().iter().all(|feather| Quat::from_array(feather.rotation).is_normalized()));
    worm.world.set_layers(worm.object, &[]).unwrap();
    for scale in [0.0, 1e9] {
        worm.world
            .write_pose(worm.object, 0, &[Transform { scale: Vec3::splat(scale), ..Transform::IDENTITY }; 20])
            .unwrap();
        worm.run(2);
    }
    let rest: Vec<_> = skeleton().joints().iter().map(|joint| joint.rest).collect();
    worm.world.write_pose(worm.object, 0, &rest).unwrap();
    assert!(tips_apart(&worm.blow(Vec3::ZERO, 0.0).run(90).feathers(), &Worm::new(BOTH).run(1).feathers()) < 1e-4);
}
