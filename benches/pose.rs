//! The pose pipeline and CPU skinning, beside their plain scalar versions.
#![allow(missing_docs)]

#[path = "../tests/synthetic/mod.rs"]
mod synthetic;

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sinew::glam::{Mat4, Vec3};
use sinew::*;
use synthetic::scalar::{self, SampledClip};

const DT: f32 = 1.0 / 60.0;

/// Characters that take turns among rigs of these sizes, each with `layers(index)` blended layers.
fn crowd(count: usize, rigs: &[usize], layers: impl Fn(usize) -> usize) -> World {
    let rig = |(seed, &joints): (u64, &usize)| {
        let skeleton = synthetic::skeleton(joints, seed);
        ([0, 1, 2, 3].map(|clip| synthetic::clip(&skeleton, clip)), skeleton)
    };
    let (rigs, mut world, mut random): (Vec<_>, _, _) =
        ((0..).zip(rigs).map(rig).collect(), World::default(), Random::new(1));
    for (index, (clips, skeleton)) in rigs.iter().cycle().take(count).enumerate() {
        let layer = |it: usize| Layer::new(&clips[it]).at(random.between(0.0, 2.0)).with_weight(1.0 / (it + 1) as f32);
        let object = world.create(skeleton, WorldTransform::IDENTITY).unwrap();
        world.set_layers(object, &(0..layers(index)).map(layer).collect::<Vec<_>>()).unwrap();
    }
    world
}

fn pipeline(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("pose");
    let sizes: Vec<usize> = (0..20).map(|rig| 29 + 4 * rig).collect();
    let worlds = [
        ("alike", crowd(1000, &[67], |_| 2)),
        ("mixed", crowd(1000, &sizes, |index| 1 + index / 20 % 4)),
        ("lone", crowd(1, &[67], |_| 2)),
    ];
    for (name, mut world) in worlds {
        group.throughput(Throughput::Elements(world.objects().count() as u64));
        group.bench_function(name, |bencher| bencher.iter(|| world.step(DT)));
    }

    let skeleton = synthetic::skeleton(67, 0);
    let clips = [0, 1].map(|seed| SampledClip::new(&synthetic::clip(&skeleton, seed), 30.0));
    let (mut poses, mut matrices) = ([[Transform::IDENTITY; 67]; 2], vec![[Mat4::ZERO; 67]; 1000]);
    let mut time = 0.0;
    group.throughput(Throughput::Elements(1000)).bench_function("alike, scalar", |bencher| {
        bencher.iter(|| {
            time = (time + DT) % 2.0;
            for (index, matrices) in matrices.iter_mut().enumerate() {
                clips
                    .iter()
                    .zip(&mut poses)
                    .for_each(|(clip, pose)| clip.sample((time + 0.37 * index as f32) % 2.0, pose));
                let [pose, other] = &mut poses;
                scalar::blend(pose, other, |_| 0.5);
                scalar::model_matrices(&skeleton, pose, black_box(matrices));
            }
        });
    });
}

fn skinning(criterion: &mut Criterion) {
    const VERTICES: usize = 10_000;
    let mut group = criterion.benchmark_group("skinning");
    group.throughput(Throughput::Elements(VERTICES as u64));
    let (mut positions, mut normals) = (vec![Vec3::ZERO; VERTICES], vec![Vec3::ZERO; VERTICES]);
    for (name, influences, morphs) in
        [("1 weight", 1, 0), ("4 weights", 4, 0), ("8 weights", 8, 0), ("50 morphs", 4, 50)]
    {
        let mut world = crowd(1, &[67], |_| 1);
        let object = world.objects().next().unwrap();
        let mut source = synthetic::skinned(&world.skeleton(object).unwrap(), VERTICES, influences, 1);
        synthetic::add_morphs(&mut source, morphs, 20, 1);
        source.morph_targets.iter_mut().for_each(|target| target.default_weight = 0.5);
        let (mesh, mut palette) = (Mesh::new(source).unwrap(), [Mat4::ZERO; 67]);
        world.add_component(object, &mesh).and(world.step(DT)).and(world.palette(object, &mesh, &mut palette)).unwrap();
        group.bench_function(name, |bencher| {
            bencher.iter(|| world.deform(object, &mesh, &mut VertexBuffers::new(&mut positions, &mut normals)));
        });
        group.bench_function(format!("{name}, scalar"), |bencher| {
            bencher
                .iter(|| scalar::deform(mesh.source(), &palette, &[0.5; 50], black_box(&mut positions), &mut normals));
        });
    }
}

criterion_group!(benches, pipeline, skinning);
criterion_main!(benches);
