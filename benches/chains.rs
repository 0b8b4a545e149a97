//! One skirt on running legs, as linked chains and as cloth. Each iteration is a stride, and throughput is in frames.
#![allow(missing_docs)]

#[path = "../tests/chains/rigs.rs"]
mod rigs;

use std::f32::consts::TAU;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use rigs::*;
use serde_json::json;
use sinew::glam::{Quat, Vec3};
use sinew::*;

const STRIDE: usize = 40;

fn stride(skirt: &mut Rigged) {
    for frame in 0..STRIDE {
        let phase = TAU * frame as f32 / STRIDE as f32;
        skirt.turn(1, Quat::from_rotation_x(0.8 * phase.sin()));
        skirt.turn(2, Quat::from_rotation_x(-0.8 * phase.sin()));
        skirt.move_to(Vec3::new(0.05 * phase.sin(), 0.03 * (2.0 * phase).sin(), 0.0));
        skirt.run(1);
    }
}

/// The same cone as a sheet of so many particles around and down, in place of the chains.
fn as_cloth(around: u32, down: u32) -> Rigged {
    let skirt = Rigged::new(&skirted(5), skirt_set(), thighs());
    let point = |at: u32| skirt_point((at % around) as f32 / around as f32, (at / around) as f32 / (down - 1) as f32);
    let quads = (0..around * (down - 1)).map(|at| (at, at / around * around + (at + 1) % around));
    let indices = quads.flat_map(|(a, b)| [a, a + around, b, b, a + around, b + around]).collect();
    let mut sheet = MeshSource::new("sheet", (0..around * down).map(point).collect(), indices);
    sheet.binding = MeshBinding::Rigid { joint: "hips".into() };
    skirt.library.insert(Mesh::new(sheet).unwrap());
    let cloth = load(&skirt.library, "cloth", "cloth", json!({"mesh": "sheet", "pins": [{"above": 0.04}]}));
    skirt
        .world
        .remove_component(skirt.object, &skirt.chains)
        .and(skirt.world.add_component(skirt.object, cloth))
        .unwrap();
    skirt
}

fn skirt(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("skirt");
    group.throughput(Throughput::Elements(STRIDE as u64)).sample_size(20);
    let chains = |set| Rigged::new(&skirted(5), set, thighs());
    let (mut limited, faded) = (skirt_set(), chains(skirt_set()));
    limited["bones"] = json!({"max_deg": 60});
    let mut coarse = skirt_set();
    coarse["motion"] = json!({"rate": 240});
    faded.set_weight(0.0);
    for (name, mut skirt) in [
        ("chains, 8 of 5 bones", chains(skirt_set())),
        ("chains with angle limits", chains(limited)),
        ("chains at 240 steps a second", chains(coarse)),
        ("chains at weight 0", faded),
        ("cloth, 42 by 10", as_cloth(42, 10)),
        ("cloth, 24 by 6", as_cloth(24, 6)),
    ] {
        stride(&mut skirt);
        group.bench_function(name, |bencher| bencher.iter(|| stride(&mut skirt)));
    }
}

criterion_group!(benches, skirt);
criterion_main!(benches);
