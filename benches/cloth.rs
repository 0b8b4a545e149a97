//! The standard cloth. Each iteration is one whole period of its motion, and throughput is in frames.
#![allow(missing_docs)]

#[path = "../tests/cloth/standard.rs"]
mod standard;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sinew::glam::Vec3;
use sinew::{SimdLevel, WorldSettings};
use standard::{PERIOD, SIDE, Standard, stretch};

fn cloth(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("cloth of 32 by 32, 10 capsules");
    group.throughput(Throughput::Elements(PERIOD as u64)).sample_size(10);
    let (mut positions, mut normals) = (vec![Vec3::ZERO; SIDE * SIDE], vec![Vec3::ZERO; SIDE * SIDE]);
    for (name, steps, simd) in [
        ("10 steps", 10, SimdLevel::Best),
        ("20 steps", 20, SimdLevel::Best),
        ("10 steps, baseline SIMD", 10, SimdLevel::Baseline),
    ] {
        let mut standard = Standard::new(steps, true, WorldSettings::default().with_simd(simd)).unwrap();
        let mut peak = 0.0_f32;
        for _ in 0..2 * PERIOD {
            standard.step().and(standard.read(&mut positions, &mut [])).unwrap();
            peak = peak.max(stretch(standard.cloth.mesh().source(), &positions));
        }
        println!("{name}: peak stretch {:.1}%", 100.0 * peak);
        group.bench_function(name, |bencher| bencher.iter(|| (0..PERIOD).try_for_each(|_| standard.step())));
    }
    let mut standard = Standard::new(10, true, WorldSettings::default()).unwrap();
    group.bench_function("reading positions and normals", |bencher| {
        bencher.iter(|| (0..PERIOD).try_for_each(|_| standard.read(&mut positions, &mut normals)));
    });
    standard.world.set_curves(standard.object, [("cloth_weight".into(), 0.0)]).unwrap();
    group.bench_function("weight 0", |bencher| bencher.iter(|| (0..PERIOD).try_for_each(|_| standard.step())));
}

criterion_group!(benches, cloth);
criterion_main!(benches);
