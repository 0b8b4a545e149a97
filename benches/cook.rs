//! Loading a package beside importing its sources, and the compact encoding beside the fast one.
#![allow(missing_docs)]

#[path = "../tests/common/mod.rs"]
mod common;

use std::sync::Arc;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sinew::cook::Package;
use sinew::{Clip, ClipSettings, Encoding, Layer, Library, World, WorldTransform, import};

const CHARACTERS: usize = 1000;

fn cook(criterion: &mut Criterion) {
    let Some(data) = common::data_dir() else { return };
    let files = common::data_files(data.join("bvh/accad-male1"), &["bvh"]);
    let sources: Vec<Vec<u8>> = files.iter().map(|file| std::fs::read(file).unwrap()).collect();
    let parse = |(index, bytes): (usize, &Vec<u8>)| {
        let mut options = import::Options::default();
        options.name = Some(format!("take {index}"));
        import::from_bytes(bytes, &options).unwrap()
    };
    let import = || sources.iter().enumerate().map(parse).collect::<Vec<_>>();
    let (takes, mut group) = (import(), criterion.benchmark_group("accad"));
    group.sample_size(10).bench_function("parse the BVH", |bencher| bencher.iter(import));
    for encoding in [Encoding::Fast, Encoding::Compact] {
        let mut settings = ClipSettings::default();
        (settings.encoding, settings.max_error) = (encoding, 0.24e-3);
        let encode = |take: &import::Model| Clip::new(&takes[0].skeleton, &take.clips[0], &settings).unwrap();
        let encode = || takes.iter().map(encode).collect::<Vec<Arc<Clip>>>();
        let (clips, mut package, mut world) = (encode(), Package::default(), World::default());
        clips.iter().for_each(|clip| package.add(clip));
        let bytes = package.to_bytes().unwrap();
        for (index, clip) in clips.iter().cycle().take(CHARACTERS).enumerate() {
            let object = world.create(clip.skeleton(), WorldTransform::IDENTITY).unwrap();
            let time = clip.duration() * index as f32 / CHARACTERS as f32;
            world.set_layers(object, &[Layer::new(clip).with_looping(true).at(time)]).unwrap();
        }
        group.throughput(Throughput::Elements(clips.len() as u64));
        group.bench_function(format!("encode {encoding}"), |bencher| bencher.iter(encode));
        group.bench_function(format!("load {encoding}"), |bencher| {
            bencher.iter(|| Library::new().load_package(&bytes).unwrap())
        });
        group.throughput(Throughput::Elements(CHARACTERS as u64));
        group.bench_function(format!("step {encoding}"), |bencher| bencher.iter(|| world.step(1.0 / 60.0).unwrap()));
    }
}

criterion_group!(benches, cook);
criterion_main!(benches);
