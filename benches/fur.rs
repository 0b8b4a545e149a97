//! A frame of 10,000 feathers in gusts and a source's waves, beside a frame of the standard cloth.
#![allow(missing_docs)]

#[path = "../tests/cloth/standard.rs"]
mod standard;
#[path = "../tests/fur/worm.rs"]
mod worm;

use criterion::{Criterion, criterion_group, criterion_main};
use sinew::glam::{DVec3, Vec3};
use sinew::{SimdLevel, SkinningMethod, WindSource, WorldSettings};
use worm::Worm;

const FEATHERS: &str =
    r#""feathers": {"count": 10000, "length": 0.1}, "regions": [{"painted": "red", "emotions": {"anger": 30}}]"#;

fn stormy(simd: SimdLevel, keys: &str) -> Worm {
    let mut worm =
        Worm::in_world(WorldSettings::default().with_simd(simd), worm::skin(SkinningMethod::Linear), keys).wriggling();
    worm.set("anger", 0.5).blow(Vec3::new(4.0, 0.0, 6.0), 0.5);
    worm.world.set_wind_source(1, WindSource::new(DVec3::X, 8.0, 10.0).with_waves(2.0, 1.5)).unwrap();
    worm
}

fn fur(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("fur");
    let mut cloth = standard::Standard::new(10, true, WorldSettings::default()).unwrap();
    group.bench_function("the standard cloth", |bencher| bencher.iter(|| cloth.step()));
    for (name, simd) in [("best", SimdLevel::Best), ("baseline", SimdLevel::Baseline)] {
        let mut worm = stormy(simd, FEATHERS);
        let mut feathers = worm.feathers();
        group.bench_function(format!("10,000 feathers, step and read, {name} SIMD"), |bencher| {
            bencher.iter(|| worm.world.step(worm::DT).and(worm.world.feathers(worm.object, &worm.fur, &mut feathers)));
        });
    }
    let mut worm = stormy(SimdLevel::Best, FEATHERS);
    group.bench_function("10,000 feathers, step", |bencher| bencher.iter(|| worm.world.step(worm::DT)));
    worm.set("fur_weight", 0.0);
    group.bench_function("10,000 feathers, step at weight 0", |bencher| bencher.iter(|| worm.world.step(worm::DT)));
    worm.world.remove_component(worm.object, &worm.fur).unwrap();
    group.bench_function("no fur, step", |bencher| bencher.iter(|| worm.world.step(worm::DT)));
    group
        .sample_size(10)
        .bench_function("grooming 10,000 feathers", |bencher| bencher.iter(|| worm::load(&worm.library, FEATHERS)));
    let mut worm = stormy(SimdLevel::Best, r#""shells": {}"#);
    let mut hairs = worm.hairs();
    group.bench_function("shells on 984 vertices, step and read", |bencher| {
        bencher.iter(|| worm.world.step(worm::DT).and(worm.world.shell_offsets(worm.object, &worm.fur, &mut hairs)));
    });
}

criterion_group!(benches, fur);
criterion_main!(benches);
