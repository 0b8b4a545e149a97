//! Both encodings hold their bound, and the compact one is small.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sinew::glam::{Quat, Vec3, Vec4};
use sinew::*;

use crate::rigs::*;

const BOTH: [Encoding; 2] = [Encoding::Fast, Encoding::Compact];

fn encode(source: &ClipSource, encoding: Encoding) -> std::sync::Arc<Clip> {
    let clip = Clip::new(&body(), source, &settings(encoding, 1e-4)).unwrap();
    assert_eq!(clip.encoding(), encoding);
    clip
}

fn degrees_at(clip: &Clip, time: f32) -> f32 {
    let rotation = clip.local_pose(time)[HIPS].rotation;
    2.0 * rotation.xyz().length().atan2(rotation.w.abs()).to_degrees()
}

fn hips_keyed(values: [Quat; 2], interpolation: Interpolation<Vec4>) -> ClipSource {
    let keys = Keys { times: vec![0.0, 1.0], values: values.map(Vec4::from).into(), interpolation };
    clip_of([JointTrack { rotation: Some(RotationKeys::Quaternion(keys)), ..JointTrack::default() }])
}

#[test]
fn keys_of_opposite_sign_turn_the_short_way() {
    let source = hips_keyed([Quat::IDENTITY, -Quat::from_rotation_x(21_f32.to_radians())], Interpolation::Linear);
    for encoding in BOTH {
        assert!((degrees_at(&encode(&source, encoding), 0.5) - 10.5).abs() < 0.01, "{encoding}");
    }
}

#[test]
fn a_cubic_keeps_its_ease() {
    let flat = Interpolation::Cubic { incoming: vec![Vec4::ZERO; 2], outgoing: vec![Vec4::ZERO; 2] };
    let source = hips_keyed([Quat::IDENTITY, Quat::from_rotation_z(120_f32.to_radians())], flat);
    for encoding in BOTH {
        let clip = encode(&source, encoding);
        assert!((degrees_at(&clip, 0.5) - 60.0).abs() < 0.01);
        assert!(worst_error(&clip, &source, throughout(&clip, 2000)) <= 1e-4, "{encoding}");
    }
}

#[test]
fn a_step_changes_at_its_key_even_the_last() {
    let keys = Keys {
        times: vec![0.0, 0.37, 1.0],
        values: vec![Vec3::Y, Vec3::X, Vec3::Z],
        interpolation: Interpolation::Step,
    };
    let mut source = sway(31, 30.0);
    source.joints[HIPS].translation = Some(keys);
    for encoding in BOTH {
        let clip = encode(&source, encoding);
        for (time, expected) in [(0.369, Vec3::Y), (0.37, Vec3::X), (0.371, Vec3::X), (0.999, Vec3::X), (1.0, Vec3::Z)]
        {
            assert!(clip.local_pose(time)[HIPS].translation.distance(expected) < 1e-4, "{encoding} at {time}");
        }
    }
}

#[test]
fn every_length_and_bound_holds_between_keys_too() {
    for (count, bound) in (1..40).map(|count| (count, 1e-4)).chain([(200, 3e-5), (200, 5e-3)]) {
        let source = sway(count, 30.0);
        let clip = Clip::new(&body(), &source, &settings(Encoding::Compact, bound)).unwrap();
        let measured = worst_error(&clip, &source, throughout(&clip, 7 * count.max(2) - 6));
        assert_eq!(clip.encoding(), Encoding::Compact);
        assert!(measured <= bound && clip.error() <= bound, "{count} keys: {measured}");
    }
}

#[test]
fn constant_tracks_cost_nothing_a_key_and_a_hinge_stores_one_angle() {
    let size = |count: usize, rotation: &dyn Fn(f32) -> Quat| {
        let clip = encode(&clip_of([turning(LEFT_KNEE, &frames(count, 32.0), rotation)]), Encoding::Compact);
        package_of([clip]).len()
    };
    let askew = Quat::from_scaled_axis(Vec3::new(0.3, 0.5, -0.2));
    assert_eq!(size(10, &|_| askew), size(10_000, &|_| askew));

    let jitter = |time: f32, pace: f32| (time * pace).sin();
    let hinge = size(3000, &|time| askew * Quat::from_axis_angle(Vec3::new(0.6, 0.48, 0.64), jitter(time, 70.0)));
    let free =
        size(3000, &|time| Quat::from_scaled_axis(Vec3::from([70.0, 81.0, 59.0].map(|pace| jitter(time, pace)))));
    assert!(hinge < 3 * 3000 && 5 * hinge < 2 * free, "{hinge} and {free} bytes");
}

#[test]
fn a_long_sparse_clip_stays_small_beside_a_dense_track() {
    let slow = |joint| {
        turning(joint, &[0.0, 200.0, 600.0], |time| Quat::from_scaled_axis(Vec3::new(time, 200.0 - time, 50.0) * 1e-3))
    };
    let mut source = clip_of((0..9).map(slow));
    assert!(package_of([encode(&source, Encoding::Compact)]).len() < 2000);
    source.joints.push(turning(9, &frames(18_001, 30.0), |time| Quat::from_rotation_y(time.sin())));
    let clip = encode(&source, Encoding::Compact);
    assert!(worst_error(&clip, &source, throughout(&clip, 997)) <= 1e-4);
    assert!(package_of([clip]).len() < 20_000);
}

#[test]
fn spins_long_travel_and_vanishing_scales_hold() {
    let times = frames(90, 30.0);
    let mut source = sway(90, 30.0);
    let spin = Keys::linear(vec![0.0, times[89]], vec![Vec3::ZERO, Vec3::new(0.5, 20.0, 0.0)]);
    source.joints[HIPS].rotation = Some(RotationKeys::Euler(EulerOrder::Yxz, spin));
    source.joints[HIPS].translation =
        Some(Keys::linear(times.clone(), times.iter().map(|&it| Vec3::X * 4.0 * it * it).collect()));
    source.joints[7].scale =
        Some(Keys::linear(vec![0.0, 1.0, 2.0], vec![Vec3::ONE, Vec3::ZERO, Vec3::new(-1.0, 1.0, 0.5)]));
    for encoding in BOTH {
        let clip = encode(&source, encoding);
        assert!(worst_error(&clip, &source, throughout(&clip, 1000)) <= 1e-4, "{encoding}");
    }
}

#[test]
fn a_compact_clip_plays_alike_at_every_simd_level() {
    let clip = encode(&sway(100, 30.0), Encoding::Compact);
    let play = |simd| {
        let mut options = WorldSettings::default();
        options.simd = simd;
        let mut world = World::new(options);
        let object = world.create(clip.skeleton(), WorldTransform::IDENTITY).unwrap();
        world.set_layers(object, &[Layer::new(&clip)]).unwrap();
        let mut matrices = vec![glam::Mat4::IDENTITY; 10];
        let frame = |_| {
            world.step(0.047).and_then(|()| world.model_matrices(object, &mut matrices)).unwrap();
            matrices.clone()
        };
        (0..80).map(frame).collect::<Vec<_>>()
    };
    assert_eq!(play(SimdLevel::Best), play(SimdLevel::Baseline));
}

/// Each key's gap and numbers, and the form of interpolation.
type RandomTrack = (Vec<(f32, [f32; 6])>, u8);

fn any_track() -> impl Strategy<Value = RandomTrack> {
    (prop::collection::vec((0.01_f32..0.5, prop::array::uniform6(-1.0_f32..1.0)), 1..12), 0_u8..3)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_keys_hold_the_bound_and_survive_a_package(tracks in prop::collection::vec(any_track(), 1..10)) {
        let track = |(joint, (keys, form)): (usize, &RandomTrack)| {
            let times: Vec<f32> = keys.iter().scan(0.0, |time, key| Some(std::mem::replace(time, *time + key.0))).collect();
            let vectors = |first: usize, size: f32| {
                let values: Vec<Vec3> = keys.iter().map(|key| Vec3::from_slice(&key.1[first..]) * size).collect();
                let cubic = Interpolation::Cubic { incoming: values.clone(), outgoing: values.clone() };
                let interpolation = [Interpolation::Linear, Interpolation::Step, cubic][usize::from(*form)].clone();
                Keys { times: times.clone(), values, interpolation }
            };
            let rotation = Some(RotationKeys::Euler(EulerOrder::Zxy, vectors(0, 2.0)));
            JointTrack { joint, rotation, translation: (joint % 2 == 0).then(|| vectors(3, 0.3)), scale: None }
        };
        let source = clip_of(tracks.iter().enumerate().map(track));
        let clip = Clip::new(&body(), &source, &settings(Encoding::Compact, 5e-4)).unwrap();
        prop_assert!(worst_error(&clip, &source, throughout(&clip, 301)) <= 5e-4);
        let library = Library::new();
        library.load_package(&package_of([&clip])).unwrap();
        let loaded = library.get::<Clip>("clip").unwrap();
        prop_assert!(throughout(&clip, 31).all(|time| loaded.local_pose(time) == clip.local_pose(time)));
    }
}
