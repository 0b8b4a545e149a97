use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sinew::glam::{Mat4, Quat, Vec3, Vec4};
use sinew::*;

use crate::synthetic::{self, encode, scalar};
use crate::{chain, degrees_between};

fn z(degrees: f32) -> Quat {
    Quat::from_rotation_z(degrees.to_radians())
}

fn turning(keys: RotationKeys) -> ClipSource {
    let mut source = ClipSource::new("turn");
    source.joints.push(JointTrack { joint: 0, rotation: Some(keys), ..JointTrack::default() });
    source
}

fn turned(keys: RotationKeys, time: f32) -> Quat {
    encode(&chain(&["a", "b"]), &turning(keys)).local_pose(time)[0].rotation
}

fn moving(keys: Keys<Vec3>) -> ClipSource {
    let mut source = ClipSource::new("move");
    source.joints.push(JointTrack { joint: 0, translation: Some(keys), ..JointTrack::default() });
    source
}

#[test]
fn opposite_signs_take_the_short_way() {
    assert!(degrees_between(turned(RotationKeys::linear(vec![0.0, 1.0], [z(0.0), -z(21.0)]), 0.5), z(10.5)) < 0.01);
}

#[test]
fn a_cubic_rotation_with_flat_tangents_is_unit_and_halfway() {
    let interpolation = Interpolation::Cubic { incoming: vec![Vec4::ZERO; 2], outgoing: vec![Vec4::ZERO; 2] };
    let keys = Keys { times: vec![0.0, 1.0], values: vec![z(0.0).into(), z(120.0).into()], interpolation };
    let rotation = turned(RotationKeys::Quaternion(keys), 0.5);
    assert!(rotation.is_normalized() && degrees_between(rotation, z(60.0)) < 0.01);
}

#[test]
fn broken_tangents_shape_each_side_of_a_key() {
    let slopes = |middle: f32| vec![Vec3::ZERO, Vec3::Y * middle, Vec3::ZERO];
    let interpolation = Interpolation::Cubic { incoming: slopes(-4.0), outgoing: slopes(2.0) };
    let clip = encode(
        &chain(&["a"]),
        &moving(Keys { times: vec![0.0, 1.0, 3.0], values: vec![Vec3::ZERO; 3], interpolation }),
    );
    // Midway, a Hermite curve is off its chord by an eighth of the span times the difference of the slopes.
    for (time, height) in [(0.5, 0.5), (1.0, 0.0), (2.0, 0.5)] {
        assert!((clip.local_pose(time)[0].translation.y - height).abs() < 1e-4, "at {time}");
    }
}

#[test]
fn a_step_key_holds_until_its_moment() {
    let keys = Keys {
        times: vec![0.0, 0.37, 1.0],
        values: vec![Vec3::ZERO, Vec3::X, Vec3::Y],
        interpolation: Interpolation::Step,
    };
    let clip = encode(&chain(&["a"]), &moving(keys));
    for (time, value) in [(0.369, Vec3::ZERO), (0.37, Vec3::X), (0.371, Vec3::X), (0.999, Vec3::X), (1.0, Vec3::Y)] {
        assert!(clip.local_pose(time)[0].translation.abs_diff_eq(value, 1e-4), "at {time}");
    }
}

#[test]
fn euler_angles_multiply_in_their_order() {
    let angles = Vec3::new(30.0, 40.0, 50.0).map(f32::to_radians);
    let (x, y, z) = (Quat::from_rotation_x(angles.x), Quat::from_rotation_y(angles.y), Quat::from_rotation_z(angles.z));
    use EulerOrder::*;
    for (order, product) in
        [(Xyz, x * y * z), (Xzy, x * z * y), (Yxz, y * x * z), (Yzx, y * z * x), (Zxy, z * x * y), (Zyx, z * y * x)]
    {
        let source = turning(RotationKeys::Euler(order, Keys::linear(vec![0.0], vec![angles])));
        assert!(degrees_between(encode(&chain(&["a"]), &source).local_pose(0.0)[0].rotation, product) < 1e-3);
        for map in [Axes::Unity.inward(), Axes::Unreal.inward()] {
            let mut converted = source.clone();
            converted.convert(&map);
            let rotation = encode(&chain(&["a"]), &converted).local_pose(0.0)[0].rotation;
            assert!(degrees_between(rotation, map.rotation(product)) < 1e-3, "{order:?}");
        }
    }
}

#[test]
fn angles_can_sweep_several_turns_between_two_keys() {
    let turns = 720_f32.to_radians();
    let euler = RotationKeys::Euler(EulerOrder::Xyz, Keys::linear(vec![0.0, 1.0], vec![Vec3::ZERO, Vec3::Z * turns]));
    let axis = RotationKeys::AxisAngle(Keys::linear(vec![0.0, 1.0], vec![Vec3::Z.extend(0.0), Vec3::Z.extend(turns)]));
    for keys in [euler, axis] {
        assert!(degrees_between(turned(keys, 0.3), z(216.0)) < 0.01);
    }
}

fn spin(keys: std::ops::RangeInclusive<u16>) -> ClipSource {
    let times = keys.clone().map(|key| f32::from(key) / 30.0).collect();
    let mut source = turning(RotationKeys::linear(times, keys.map(|key| z(12.0 * f32::from(key)))));
    source.looping = true;
    source
}

#[test]
fn a_spin_loops_at_a_steady_speed_with_or_without_its_closing_key() {
    for source in [spin(1..=31), spin(1..=30)] {
        let clip = encode(&chain(&["a", "b"]), &source);
        assert!((clip.duration() - 1.0).abs() < 1e-5 && clip.source_start() == 1.0 / 30.0);
        let step =
            |from: f32, to: f32| degrees_between(clip.local_pose(from)[0].rotation, clip.local_pose(to)[0].rotation);
        assert!((step(0.99, 0.01) / step(0.49, 0.51) - 1.0).abs() < 0.01);
    }
}

#[test]
fn a_loop_that_travels_keeps_its_length_and_an_open_one_keeps_travelling() {
    let skeleton = chain(&["hips", "leg", "foot"]);
    for last in [30_u16, 29] {
        let times: Vec<f32> = (0..=last).map(|key| f32::from(key) / 30.0).collect();
        let mut source = moving(Keys::linear(times.clone(), times.iter().map(|&time| Vec3::Z * time).collect()));
        source.joints[0].rotation =
            Some(RotationKeys::linear(times.clone(), times.iter().map(|&t| Quat::from_rotation_y(t))));
        let swings = times.iter().map(|time| z(30.0 * (std::f32::consts::TAU * time).sin()));
        source.joints.push(JointTrack {
            joint: 1,
            rotation: Some(RotationKeys::linear(times.clone(), swings)),
            ..Default::default()
        });
        source.looping = true;
        let clip = encode(&skeleton, &source);
        let end = clip.local_pose(1.0);
        assert!((clip.duration() - 1.0).abs() < 1e-5 && end[0].translation.abs_diff_eq(Vec3::Z, 1e-4));
        assert!(
            degrees_between(end[0].rotation, Quat::from_rotation_y(1.0)) + degrees_between(end[1].rotation, z(0.0))
                < 0.02
        );
    }
}

#[test]
fn a_long_sparse_clip_stays_small_even_beside_a_dense_track() {
    let skeleton = synthetic::skeleton(64, 1);
    let mut source = ClipSource::new("hour");
    for joint in 1..64 {
        let keys = RotationKeys::linear(vec![0.0, 1000.0 + joint as f32, 3600.0], [z(0.0), z(20.0), z(-5.0)]);
        source.joints.push(JointTrack { joint, rotation: Some(keys), ..JointTrack::default() });
    }
    assert!(encode(&skeleton, &source).size_in_bytes() < 40_000);
    let times: Vec<f32> = (0..10_000).map(|key| key as f32 * 0.36).collect();
    source
        .joints
        .extend(moving(Keys::linear(times.clone(), times.iter().map(|time| Vec3::X * time.sin()).collect())).joints);
    assert!(encode(&skeleton, &source).size_in_bytes() < 500_000);
}

#[test]
fn a_range_trims_the_clip_and_its_curves() {
    let mut source = moving(Keys::linear(vec![0.0, 10.0], vec![Vec3::ZERO, Vec3::X * 10.0]));
    source.curves.push(CurveTrack { name: "volume".into(), keys: Keys::linear(vec![0.0, 10.0], vec![0.0, 1.0]) });
    source.range = Some((2.0, 5.0));
    let clip = encode(&chain(&["a"]), &source);
    assert_eq!((clip.source_start(), clip.duration(), clip.curve("other", 0.0)), (2.0, 3.0, None));
    assert!(
        (clip.local_pose(99.0)[0].translation.x - 5.0).abs() < 1e-4
            && (clip.curve("volume", 1.0).unwrap() - 0.3).abs() < 1e-6
    );
}

fn random_keys<T>(
    random: &mut Random,
    mut value: impl FnMut(&mut Random) -> T,
    mut slope: impl FnMut(&mut Random) -> T,
) -> Keys<T> {
    let mut times: Vec<f32> = (0..1 + random.below(6)).map(|_| random.between(0.5, 3.0)).collect();
    times.sort_by(f32::total_cmp);
    let interpolation = match random.below(3) {
        0 => Interpolation::Step,
        1 => Interpolation::Linear,
        _ => Interpolation::Cubic {
            incoming: times.iter().map(|_| slope(random)).collect(),
            outgoing: times.iter().map(|_| slope(random)).collect(),
        },
    };
    Keys { values: times.iter().map(|_| value(random)).collect(), times, interpolation }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_mix_of_keys_holds_its_error_bound_at_any_time(seed: u64, joints in 1..12_usize, bound in 1e-4..5e-3_f32) {
        let (skeleton, random) = (synthetic::skeleton(joints, seed), &mut Random::new(seed));
        let small = |random: &mut Random| synthetic::vector(random, 0.2);
        let mut source = ClipSource::new("wild");
        source.range = Some((0.0, 3.0));
        for joint in 0..joints {
            let turn = |random: &mut Random| Quat::from_scaled_axis(synthetic::vector(random, 1.0)).into();
            let rotation = match random.below(2) {
                0 => RotationKeys::Quaternion(random_keys(random, turn, |random| small(random).extend(0.0))),
                _ => RotationKeys::Euler(EulerOrder::Zxy, random_keys(random, |it| synthetic::vector(it, 4.0), small)),
            };
            let scale = (random.below(4) == 0).then(|| random_keys(random, |it| small(it) + 1.0, small));
            source.joints.push(JointTrack { joint, rotation: Some(rotation), translation: Some(random_keys(random, small, small)), scale });
        }
        let mut settings = ClipSettings::default();
        settings.max_error = bound;
        let clip = Clip::new(&skeleton, &source, &settings).unwrap();
        prop_assert!(clip.error() <= bound);
        let (mut exact, mut ours, mut theirs) = (Vec::new(), vec![Mat4::ZERO; joints], vec![Mat4::ZERO; joints]);
        for _ in 0..300 {
            let time = random.between(0.0, 3.0);
            source.sampler(&skeleton).unwrap().sample(time, &mut exact);
            scalar::model_matrices(&skeleton, &exact, &mut theirs);
            scalar::model_matrices(&skeleton, &clip.local_pose(time), &mut ours);
            for (ours, theirs) in ours.iter().zip(&theirs) {
                for point in Vec3::AXES.map(|axis| axis * settings.shell_distance) {
                    prop_assert!(ours.transform_point3(point).distance(theirs.transform_point3(point)) <= bound);
                }
            }
        }
    }
}
