//! Importing from memory, on the public data.
#![allow(missing_docs)]

#[path = "../tests/common/mod.rs"]
mod common;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sinew::import::{self, Options};

fn importing(criterion: &mut Criterion) {
    let Some(data) = common::data_dir() else { return };
    let mut group = criterion.benchmark_group("import");
    for (name, file) in [
        ("bvh", "bvh/cmu/actions/02_05.bvh"),
        ("glb", "gltf/characters/mesh2motion_human.glb"),
        #[cfg(feature = "fbx")]
        ("fbx", "fbx/quaternius_horse.fbx"),
    ] {
        let bytes = std::fs::read(data.join(file)).unwrap();
        group.throughput(Throughput::Bytes(bytes.len() as u64));
        group.bench_function(name, |bencher| bencher.iter(|| import::from_bytes(&bytes, &Options::default()).unwrap()));
        if name == "bvh" {
            let text = str::from_utf8(&bytes).unwrap();
            let numbers = || text.split_ascii_whitespace().filter_map(|word| word.parse().ok()).collect::<Vec<f32>>();
            group.bench_function("bvh, only its numbers through std", |bencher| bencher.iter(numbers));
        }
    }
}

criterion_group!(benches, importing);
criterion_main!(benches);
