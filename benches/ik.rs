//! The IK solvers, and the adjust phase for a crowd.

#[allow(dead_code)]
#[path = "../tests/ik/body.rs"]
mod body;
#[path = "../tests/synthetic/mod.rs"]
mod synthetic;

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

const COUNT: usize = 1000;

fn two_bone(criterion: &mut Criterion) {
    let mut random = Random::new(1);
    let mut limb = || {
        let (root, frame) = (synthetic::vector(&mut random, 1.0), synthetic::rotation(&mut random));
        let bent = frame * Quat::from_rotation_x(random.between(0.1, 2.0));
        let (middle, target) = (root + frame * Vec3::Z * 0.45, root + synthetic::vector(&mut random, 0.6));
        let mut limb =
            TwoBone::new([root, middle, middle + bent * Vec3::Z * 0.45], [frame, bent], frame * Vec3::X, target);
        (limb.pole, limb.softness, limb.weight) = (synthetic::vector(&mut random, 1.0), 0.03, 1.0);
        limb
    };
    let (limbs, mut turns) = ((0..COUNT).map(|_| limb()).collect::<Vec<_>>(), vec![TwoBoneTurns::default(); COUNT]);
    let mut group = criterion.benchmark_group("two_bone");
    group.throughput(Throughput::Elements(COUNT as u64));
    for (name, simd) in [("batched", SimdLevel::Best), ("batched_baseline", SimdLevel::Baseline)] {
        group
            .bench_function(name, |bencher| bencher.iter(|| TwoBone::solve_batch(simd, black_box(&limbs), &mut turns)));
    }
    group.bench_function("scalar", |bencher| {
        bencher.iter(|| {
            black_box(&mut turns).iter_mut().zip(black_box(&limbs)).for_each(|(out, limb)| *out = limb.solve())
        })
    });
}

/// A frame of a standing crowd whose targets move. `plain` is the same frame with no component.
fn crowd(criterion: &mut Criterion) {
    let rig = |solver: &str, root: &str, ends: &[&str]| {
        Some(body::authored("ik_rig", &body::limited_rig(solver, root, ends)).unwrap())
    };
    let cases: [(&str, Option<Asset>, &[&str]); 7] = [
        ("plain", None, &[]),
        ("feet_flat", Some(body::authored("foot_placement", r#""max_step": 0"#).unwrap()), &[]),
        ("feet_on_terrain", Some(FootPlacement::automatic().unwrap().into()), &[]),
        ("two_bone", rig("two_bone", "upper_arm_l", &["hand_l"]), &["hand_l"]),
        ("aim", rig("aim", "spine", &["head"]), &["head"]),
        ("ccd", rig("ccd", "spine", &["hand_l"]), &["hand_l"]),
        ("jacobian_two_hands", rig("jacobian", "spine", &["hand_l", "hand_r"]), &["hand_l", "hand_r"]),
    ];
    let (skeleton, mut random) = (body::skeleton(1.0), Random::new(2));
    let heights = (0..128 * 128).map(|_| random.between(-0.05, 0.05)).collect();
    let terrain =
        SolidShape::new("terrain", ShapeSource::HeightField { heights, columns: 128, spacing: [0.5; 2] }).unwrap();
    let place = |index: usize| DVec3::new((index % 32) as f64 - 16.0, 0.0, (index / 32) as f64 - 16.0);
    let mut group = criterion.benchmark_group("adjust");
    group.throughput(Throughput::Elements(COUNT as u64));
    for (name, component, targets) in cases {
        let (mut world, mut time) = (World::default(), 0.0_f64);
        world.set_solid(Solid::new(1, &terrain, WorldTransform::IDENTITY)).unwrap();
        let create = |index| world.create(&skeleton, WorldTransform::new(place(index), Quat::IDENTITY)).unwrap();
        let objects: Vec<Object> = (0..COUNT).map(create).collect();
        component.iter().for_each(|asset| objects.iter().for_each(|&it| world.add_component(it, asset).unwrap()));
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                time += 1.0 / 60.0;
                for (&target, side) in targets.iter().zip([0.2, -0.2]) {
                    let (name, ahead) = (NameId::of(target), DVec3::new(side + 0.15 * (2.0 * time).sin(), 1.3, 0.4));
                    world
                        .set_ik_targets((0..COUNT).map(|it| IkTarget::new(objects[it], name, place(it) + ahead)))
                        .unwrap();
                }
                world.step(1.0 / 60.0)
            })
        });
    }
}

criterion_group!(benches, two_bone, crowd);
criterion_main!(benches);
