//! Dual-quaternion skinning, beside linear skinning and its own plain scalar version.
#![allow(missing_docs)]

#[path = "../tests/dual_quaternions/reference.rs"]
mod reference;

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sinew::glam::{Vec3, Vec4};
use sinew::{DualQuaternion, SkinningMethod, VertexBuffers, WorldSettings};

const VERTICES: usize = 10_000;
const JOINTS: usize = 67;

fn skinning(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("4 weights, with normals and tangents");
    group.throughput(Throughput::Elements(VERTICES as u64));
    let (pose, source) = reference::cloud(VERTICES, JOINTS, 4, |_| Vec3::ONE);
    let (mut positions, mut normals, mut tangents) =
        (vec![Vec3::ZERO; VERTICES], vec![Vec3::ZERO; VERTICES], vec![Vec4::ZERO; VERTICES]);
    for (name, method) in [
        ("linear", SkinningMethod::Linear),
        ("dual quaternion", SkinningMethod::DualQuaternion),
        ("blended", SkinningMethod::Blended { shares: vec![0.5; VERTICES] }),
    ] {
        let mesh = reference::with_method(&source, method.clone()).unwrap();
        let (world, object) = reference::posed(&pose, &mesh, WorldSettings::default());
        let mut out = VertexBuffers::new(&mut positions, &mut normals);
        (out.tangents, out.skip_normalizing) = (&mut tangents, true);
        group.bench_function(name, |bencher| bencher.iter(|| world.deform(object, &mesh, &mut out)));
        if method == SkinningMethod::DualQuaternion {
            let (mut palette, mut vertices) = ([DualQuaternion::default(); JOINTS], vec![[Vec3::ZERO; 3]; VERTICES]);
            group.bench_function("dual quaternion, scalar", |bencher| {
                bencher.iter(|| {
                    world.dual_quaternions(object, &mesh, &mut palette).unwrap();
                    for (vertex, out) in black_box(&mut vertices).iter_mut().enumerate() {
                        *out = reference::textbook(&palette, mesh.source(), vertex);
                    }
                });
            });
        }
    }
}

criterion_group!(benches, skinning);
criterion_main!(benches);
