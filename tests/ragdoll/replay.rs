//! The same bits after a restore, in any grouping and far from the origin.

use sinew::RagdollBehavior::*;
use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::figure::*;

#[test]
fn a_restored_world_replays_every_stage_to_the_bit_phase_by_phase() {
    let mut stage = Stage::new();
    let other = stage.add(WorldTransform::new(DVec3::Z * 0.6, Quat::IDENTITY));
    stage.world.set_ragdoll_behavior(other, Powered).unwrap();
    stage.shove(Stagger, [10.0, 0.0, 90.0]);
    for behavior in [Stagger, Stagger, Brace, Limp, GetUp, GetUp, ProtectHead] {
        stage.behave(behavior);
        let mut fresh = World::new(WorldSettings::default().with_simd(SimdLevel::Baseline));
        fresh.restore(&stage.world.snapshot().unwrap(), &stage.library).unwrap();
        for _ in 0..12 {
            stage.run(DT);
            fresh.begin_frame(DT).unwrap();
            Phase::ALL.iter().for_each(|&phase| fresh.run_phase(phase, &Inline).unwrap());
        }
        assert_eq!(fresh.state_hash().unwrap(), stage.world.state_hash().unwrap(), "{behavior:?}");
    }
}

#[test]
fn it_falls_the_same_in_other_axes_far_away_and_through_an_origin_shift() {
    let fall = |axes: Axes, place: DVec3, shift: DVec3| {
        let base = |place: DVec3| WorldTransform::new(axes.outward().position(place), Quat::IDENTITY);
        let mut stage = Stage::at(WorldSettings::default().with_axes(axes), base(place));
        stage.shove(Stagger, [25.0, 0.0, 50.0]);
        stage.run(0.2);
        stage.world.shift_origin(shift).unwrap();
        stage.run(0.2);
        Vec::from_iter(stage.joints().into_iter().map(|joint| joint - place - shift))
    };
    let (usual, far) = (fall(Axes::Gltf, DVec3::ZERO, DVec3::ZERO), DVec3::new(1e5, 0.0, -1e5));
    for (axes, place, shift) in
        [(Axes::Unreal, DVec3::ZERO, DVec3::ZERO), (Axes::Unity, far, DVec3::ZERO), (Axes::Gltf, far, -far)]
    {
        let gap = farthest(&usual, &fall(axes, place, shift));
        assert!(gap < 1e-4, "{axes:?}: {gap}");
    }
}

#[test]
fn a_reloaded_ragdoll_falls_on_and_one_with_other_bodies_starts_again() {
    let mut stage = Stage::new();
    stage.shove(Limp, [0.0, 0.0, 50.0]);
    stage.run(0.4);
    let (old, before) = (stage.library.find("ragdoll", "human").unwrap(), stage.fastest(DT));
    let heavier = stage.library.load_json("human.json", RAGDOLL.replace("75", "90").as_bytes()).unwrap();
    stage.world.replace_assets(&[(old, heavier.clone())]).unwrap();
    assert!((stage.fastest(DT) - before).abs() < 1.0);
    let ball = r#"{"kind": "ragdoll", "version": 1, "skeleton": "human", "bodies": [{"name": "all", "joint": "hips", "mass": 9,
        "shape": {"box": {"center": [0, 1, 0], "size": [0.3, 0.3, 0.3]}}}]}"#;
    stage.world.replace_assets(&[(heavier, stage.library.load_json("human.json", ball.as_bytes()).unwrap())]).unwrap();
    stage.run(1.0);
    assert!((stage.joint(HIPS).y - 0.13).abs() < 0.02);
}

#[test]
fn wild_input_leaves_a_finite_pose() {
    let (mut stage, mut random) = (Stage::new(), Random::new(3));
    for round in 0..24 {
        let size = [1.0, 1e3, 1e9][round % 3];
        let impulse = Vec3::from([(); 3].map(|()| random.between(-size, size)));
        stage.world.push_ragdoll(stage.hero, random.below(21), impulse, Some(impulse.as_dvec3())).unwrap();
        stage.behave(RagdollBehavior::ALL[random.below(8)]);
        let part = RagdollPart::new(random.between(0.0, 1.0), [0.0, 100.0][round % 2])
            .with_gains(100.0, [0.0, 100.0][round / 2 % 2]);
        stage.world.set_ragdoll_part(stage.hero, [HIPS, CHEST, LEFT_ARM][random.below(3)], part).unwrap();
        if round % 6 == 5 {
            let scale = [1e-6, 1e6, 30.0, 1.0][round / 6];
            stage.world.set_base(stage.hero, WorldTransform { scale, ..WorldTransform::IDENTITY }).unwrap();
        }
        [DT, 0.0, [1e-7, 1e-3, 3600.0][random.below(3)], DT].into_iter().for_each(|dt| stage.world.step(dt).unwrap());
        assert!(stage.joints().iter().all(|joint| joint.is_finite()));
        World::default().restore(&stage.world.snapshot().unwrap(), &stage.library).unwrap();
    }
}

#[test]
fn a_damaged_snapshot_is_refused_or_runs() {
    let (mut stage, mut random) = (Stage::new(), Random::new(5));
    stage.shove(Stagger, [0.0, 0.0, 60.0]);
    stage.run(0.2);
    let snapshot = stage.world.snapshot().unwrap();
    for _ in 0..150 {
        let (mut bytes, end) = (snapshot[..snapshot.len() - 8].to_vec(), snapshot.len() - 12);
        let at = end - random.below(4500.min(end));
        bytes[at..at + 4].copy_from_slice(&[f32::NAN, 1e8, -3.0, f32::MAX][random.below(4)].to_le_bytes());
        bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
        if stage.world.restore(&bytes, &stage.library).is_ok() {
            stage.run(2.0 * DT);
        }
    }
    stage.world.restore(&snapshot, &stage.library).unwrap();
}

#[test]
fn a_very_long_frame_does_not_join_ragdolls_that_are_far_apart() {
    let fall = |with_other: bool| {
        let mut stage = Stage::bare(WorldSettings::default(), WorldTransform::IDENTITY);
        stage.behave(if with_other { Limp } else { Animated });
        stage.hero = stage.add(WorldTransform::new(DVec3::X * 500.0, Quat::IDENTITY));
        stage.behave(Limp);
        stage.run(3.0 * DT);
        stage.world.step(3600.0).unwrap();
        stage.joints()
    };
    assert_eq!(fall(true), fall(false));
}
