//! A crowd that motion-matches the ACCAD takes. `benches/peers` times the search alone.
#![allow(missing_docs)]

#[path = "../tests/matching/accad.rs"]
mod accad;
#[path = "../tests/common/mod.rs"]
mod common;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sinew::glam::{Quat, Vec3};
use sinew::{Goal, MotionDatabase, Random, World, WorldSettings, WorldTransform};

const CHARACTERS: usize = 240;

fn matching(criterion: &mut Criterion) {
    let Some(data) = common::data_dir() else { return };
    let library = accad::library(&data, usize::MAX);
    let takes = library.load_json("takes.json", br#"{"kind": "motion_database", "version": 1}"#).unwrap();
    let graph = br#"{"kind": "graph", "version": 1, "root": {"match": {"database": "takes"}}}"#;
    let (graph, takes) = (library.load_json("graph.json", graph).unwrap(), takes.downcast::<MotionDatabase>().unwrap());
    let (mut world, mut random) = (World::new(WorldSettings::default()), Random::new(1));
    let crowd: Vec<_> =
        (0..CHARACTERS).map(|_| world.create(takes.skeleton(), WorldTransform::IDENTITY).unwrap()).collect();
    crowd.iter().for_each(|&object| world.add_component(object, &graph).unwrap());
    let mut group = criterion.benchmark_group("matching");
    group.throughput(Throughput::Elements(CHARACTERS as u64)).bench_function("frame at 60 Hz", |bencher| {
        bencher.iter(|| {
            // Each character gets a new goal about every two seconds.
            for _ in 0..CHARACTERS / 120 {
                let velocity =
                    Quat::from_rotation_y(random.between(-3.0, 3.0)) * Vec3::Z * [0.0, 1.3, 3.0][random.below(3)];
                world
                    .set_goal(crowd[random.below(CHARACTERS)], &Goal::Velocity { velocity, facing: Vec3::ZERO })
                    .unwrap();
            }
            world.step(1.0 / 60.0).unwrap();
        });
    });
}

criterion_group!(benches, matching);
criterion_main!(benches);
