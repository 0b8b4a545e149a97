//! The field by itself.

use sinew::glam::{DVec3, Vec3};
use sinew::*;

fn windy(axes: Axes, at: DVec3) -> World {
    let (mut world, out) = (World::new(WorldSettings::default().with_axes(axes)), axes.outward());
    world.set_wind(Wind::new(out.vector(Vec3::new(4.0, 0.0, 3.0))).with_gusts(0.5)).unwrap();
    let source = WindSource::new(out.position(at), out.length(6.0), out.length(9.0));
    world.set_wind_source(7, source.with_waves(out.length(2.0), 1.5)).unwrap();
    world.step(0.4).unwrap();
    world
}

#[test]
fn gusts_stray_about_the_mean_and_drift_with_it() {
    let (mut world, mean) = (World::default(), Vec3::new(8.0, 0.0, 6.0));
    world.set_wind(Wind::new(mean).with_gusts(0.5)).unwrap();
    let places: Vec<_> = (0..2000).map(|it| DVec3::new(0.37, 0.011, -0.53) * f64::from(it)).collect();
    let before: Vec<_> = places.iter().map(|&place| world.wind_at(place).unwrap()).collect();
    assert!((before.iter().sum::<Vec3>() / 2000.0).distance(mean) < 0.1);
    let strongest = before.iter().map(|air| air.distance(mean)).fold(0.0, f32::max);
    assert!((3.5..5.5).contains(&strongest), "{strongest}");
    world.step(0.2).unwrap();
    let change = |by: Vec3| -> f32 {
        places
            .iter()
            .zip(&before)
            .map(|(&place, was)| world.wind_at(place + by.as_dvec3()).unwrap().distance(*was))
            .sum()
    };
    assert!(change(0.2 * mean) < 0.5 * change(Vec3::ZERO));
}

#[test]
fn turning_the_wind_far_out_and_late_makes_no_jump() {
    let (mut world, far) = (windy(Axes::Gltf, DVec3::ZERO), DVec3::new(1e5, 2.0, -1e5));
    (0..10).for_each(|_| world.step(3600.0).unwrap());
    let before = world.wind_at(far).unwrap();
    world.set_wind(Wind::new(Vec3::new(4.0, 0.0, 3.05)).with_gusts(0.5)).unwrap();
    assert!(world.wind_at(far).unwrap().distance(before) < 0.1);
}

#[test]
fn waves_travel_out_of_a_source_that_spreads_and_into_one_that_gathers() {
    for sign in [1.0, -1.0] {
        let mut world = World::default();
        world.set_wind_source(1, WindSource::new(DVec3::ZERO, 40.0, 10.0 * sign).with_waves(4.0, 0.5)).unwrap();
        let crest = |world: &World| {
            let outward = |x: f64| world.wind_at(DVec3::X * x).unwrap().x * sign;
            let crest =
                (700..1100).map(|it| f64::from(it) / 100.0).max_by(|&a, &b| outward(a).total_cmp(&outward(b))).unwrap();
            assert!(outward(crest) > 8.0);
            crest
        };
        world.step(if sign > 0.0 { 1.6 } else { 0.8 }).unwrap();
        let before = crest(&world);
        world.step(0.25).unwrap();
        assert!((crest(&world) - before - 0.5 * f64::from(sign)).abs() < 0.05);
        assert_eq!(world.wind_at(DVec3::X * 40.1).unwrap(), Vec3::ZERO);
    }
}

#[test]
fn a_timed_source_swells_ends_and_frees_its_place() {
    let (mut world, mut blast) = (World::default(), WindSource::new(DVec3::ZERO, 10.0, 5.0));
    blast.seconds = 3.0;
    (0..limits::MAX_WIND_SOURCES as u64).for_each(|id| world.set_wind_source(id, blast).unwrap());
    assert_eq!(world.set_wind_source(99, blast).unwrap_err().kind(), ErrorKind::LimitExceeded);
    let speeds = [0.0, 1.0, 1.5, 0.6].map(|dt| world.step(dt).and(world.wind_at(DVec3::X)).unwrap().x);
    assert!(speeds[0] == 0.0 && speeds[1] > 5.0 * speeds[2] && speeds[2] > 0.0 && speeds[3] == 0.0, "{speeds:?}");
    assert_eq!(world.remove_wind_source(3).unwrap_err().kind(), ErrorKind::NotFound);
    world.set_wind_source(99, blast).and(world.remove_wind_source(99)).unwrap();
}

#[test]
fn it_is_the_same_in_other_axes_after_a_shift_and_after_a_restore() {
    let (place, offset) = (DVec3::new(1.0, 0.5, -2.0), DVec3::new(-1e5, 30.0, 2e4));
    let mut world = windy(Axes::Gltf, DVec3::Y);
    let wanted = world.wind_at(place).unwrap();
    for axes in [Axes::Unity, Axes::Unreal] {
        let found = windy(axes, DVec3::Y).wind_at(axes.outward().position(place)).unwrap();
        assert!(axes.inward().vector(found).distance(wanted) < 1e-3);
    }
    let mut fresh = World::default();
    fresh.restore(&world.snapshot().unwrap(), &Library::new()).unwrap();
    assert_eq!(fresh.wind_at(place).unwrap(), wanted);
    world.shift_origin(offset).unwrap();
    assert!(world.wind_at(place + offset).unwrap().distance(wanted) < 1e-4);
}

#[test]
fn bad_numbers_are_refused_by_name_and_change_nothing() {
    let mut world = windy(Axes::Gltf, DVec3::ZERO);
    let (before, source) = (world.state_hash().unwrap(), WindSource::new(DVec3::ZERO, 1.0, 1.0));
    for (result, word) in [
        (world.set_wind(Wind::new(Vec3::NAN)), "speed"),
        (world.set_wind(Wind::new(Vec3::X).with_gusts(-1.0)), "gusts"),
        (world.set_wind_source(7, WindSource::new(DVec3::ZERO, 0.0, 1.0)), "radius"),
        (world.set_wind_source(7, source.with_waves(-1.0, 1.0)), "wavelength"),
        (world.wind_at(DVec3::NAN).map(drop), "position"),
    ] {
        assert!(result.unwrap_err().message().contains(word), "{word}");
    }
    assert_eq!(world.state_hash().unwrap(), before);
}
