use sinew::glam::Vec3;
use sinew::{ClipSource, Joint, Skeleton, Transform, WalkFit};

use crate::refused;
use crate::walker::{Manner, PLAIN, skeleton, take};

fn fit(size: f32, manner: Manner) -> sinew::Result<WalkFit> {
    let skeleton = skeleton("actor", size, 19);
    WalkFit::new(&skeleton, &take(&skeleton, "t", manner))
}

#[test]
fn a_walk_is_recovered_with_its_frequency_and_speed() {
    let fit = fit(1.0, Manner { period: 1.1, ..PLAIN }).unwrap();
    assert!((fit.walk.frequency * 1.1 - 1.0).abs() < 0.01, "{}", fit.walk.frequency);
    assert!(fit.variance_explained > 0.97 && fit.marker_error < 0.01, "{fit:?}");
    assert!((fit.travel_speed - 1.2 / 1.1).abs() < 0.01 && (fit.walk.speed() / fit.travel_speed - 1.0).abs() < 0.06);
    assert!((fit.range.1 - fit.range.0 - 2.2).abs() < 0.03 && (fit.walk.size() - 1.0).abs() < 0.02);
}

#[test]
fn heading_phase_travel_and_a_gentle_curve_leave_the_same_numbers() {
    let plain = fit(1.0, PLAIN).unwrap().walk;
    let others = [
        Manner { heading: 2.5, phase: 0.6, ..PLAIN },
        Manner { in_place: true, ..PLAIN },
        Manner { turning: 0.1, ..PLAIN },
    ];
    for manner in others {
        let walk = fit(1.0, manner).unwrap().walk;
        for time in [0.0, 0.2, 0.7] {
            let gaps = walk.markers(time).into_iter().zip(plain.markers(time)).map(|(a, b)| a.distance(b));
            assert!(gaps.fold(0.0, f32::max) < 0.01, "{manner:?}");
        }
    }
}

#[test]
fn a_larger_actor_who_walks_alike_has_the_same_attributes() {
    let large = fit(1.44, Manner { period: 1.2, seconds: 3.0, ..PLAIN }).unwrap().walk.attributes();
    for (large, plain) in large.into_iter().zip(fit(1.0, PLAIN).unwrap().walk.attributes()) {
        assert!((large - plain).abs() < 0.02, "{large} {plain}");
    }
}

#[test]
fn a_loop_of_one_cycle_is_enough() {
    let skeleton = skeleton("actor", 1.0, 19);
    let mut cycle = take(&skeleton, "t", Manner { seconds: 1.0, ..PLAIN });
    refused(WalkFit::new(&skeleton, &cycle), "too short");
    cycle.looping = true;
    assert!((WalkFit::new(&skeleton, &cycle).unwrap().travel_speed - 1.2).abs() < 0.01);
}

#[test]
fn what_is_too_short_or_no_walk_is_refused_with_the_reason() {
    refused(fit(1.0, Manner { seconds: 1.9, ..PLAIN }), "take \"t\": it is too short: it lasts 1.87 s");
    refused(fit(1.0, Manner { stride: 0.0, ..PLAIN }), "not a walk: neither foot");
    refused(fit(1.0, Manner { duty: 0.33, stride: 2.0, period: 0.7, ..PLAIN }), "not a walk: it runs");
    refused(fit(1.0, Manner { stride: -1.0, ..PLAIN }), "not a walk: it goes backwards");
    refused(fit(1.0, Manner { stride: -1.0, in_place: true, ..PLAIN }), "not a walk: its feet are lower");
    refused(fit(1.0, Manner { turning: 0.7, ..PLAIN }), "not a walk: it turns");
    refused(fit(100.0, PLAIN), "is its unit right?");
    refused(WalkFit::new(&skeleton("actor", 1.0, 19), &ClipSource::new("empty")), "too short");
    let stick = Skeleton::new("stick", vec![Joint::new("top", None, Transform::from_translation(Vec3::Y))], None);
    refused(WalkFit::new(&stick.unwrap(), &ClipSource::new("empty")), "no left hand");
}
