//! Ten thousand synthesised walkers, against as many that play one clip through a graph, and fitting.
#![allow(missing_docs)]

#[path = "../tests/gait/walker.rs"]
mod walker;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sinew::{Clip, ClipSettings, GaitSpace, Inline, NameId, Phase, Skeleton, Value, WalkFit, World, WorldTransform};

const CHARACTERS: usize = 10_000;
const JOINTS: usize = 53;
const DT: f32 = 1.0 / 60.0;

fn crowd(criterion: &mut Criterion) {
    let library = walker::library(JOINTS);
    let skeleton = library.get::<Skeleton>("walker").unwrap();
    let mut cycle = walker::take(&skeleton, "walk", walker::Manner { seconds: 1.0, ..walker::PLAIN });
    cycle.looping = true;
    library.insert(Clip::new(&skeleton, &cycle, &ClipSettings::default()).unwrap());
    let mut group = criterion.benchmark_group("gait");
    group.throughput(Throughput::Elements(CHARACTERS as u64)).sample_size(10);
    for (name, node) in [("clip", r#""clip": "walk""#), ("gait", r#""gait": {"space": "walkers", "variety": 1}"#)] {
        let text = format!(
            r#"{{"kind": "graph", "version": 1, "skeleton": "walker",
                "parameters": {{"speed": {{"type": "float", "default": 1.2}}}}, "root": {{"match_speed": "speed", {node}}}}}"#
        );
        let (graph, mut world) = (library.load_json("graph.json", text.as_bytes()).unwrap(), World::default());
        let crowd: Vec<_> =
            (0..CHARACTERS).map(|_| world.create(&skeleton, WorldTransform::IDENTITY).unwrap()).collect();
        crowd.iter().for_each(|&object| world.add_component(object, &graph).unwrap());
        let animate = |world: &mut World| world.begin_frame(DT).and_then(|()| world.run_phase(Phase::Animate, &Inline));
        group.bench_function(format!("{name}: frame"), |bencher| bencher.iter(|| world.step(DT).unwrap()));
        group.bench_function(format!("{name}: animate"), |bencher| bencher.iter(|| animate(&mut world).unwrap()));
        let mut speed = 1.2;
        group.bench_function(format!("{name}: set speeds and animate"), |bencher| {
            bencher.iter(|| {
                speed = 2.41 - speed;
                world
                    .set_parameters(crowd.iter().map(|&it| (it, const { NameId::of("speed") }, Value::Float(speed))))
                    .unwrap();
                animate(&mut world).unwrap();
            });
        });
    }
}

fn fitting(criterion: &mut Criterion) {
    let (skeleton, walkers) = (walker::skeleton("actor", 1.0, 31), walker::walkers(32));
    let take = walker::take(&skeleton, "walk", walker::Manner { seconds: 4.0, ..walker::PLAIN });
    let mut group = criterion.benchmark_group("gait");
    group.bench_function("fit a take of 4 s", |bencher| bencher.iter(|| WalkFit::new(&skeleton, &take).unwrap()));
    group.bench_function("build a space of 32", |bencher| bencher.iter(|| GaitSpace::new("all", &walkers).unwrap()));
}

criterion_group!(benches, crowd, fitting);
criterion_main!(benches);
