//! Minds and navmeshes, and a whole creature beside its plain playback. The real horse and the dungeon need SINEW_DATA.

#[path = "../tests/common/mod.rs"]
mod common;
#[path = "../tests/synthetic/scalar.rs"]
#[allow(dead_code, reason = "only playback is compared")]
mod scalar;
#[path = "../tests/mind/yard.rs"]
mod yard;

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::{Criterion, criterion_group, criterion_main};
use serde_json::json;
use sinew::glam::{DVec3, Mat4, Vec3};
use sinew::*;
use yard::{DT, Level, Yard, at};

const HERD: usize = 16;

fn dungeon(criterion: &mut Criterion) {
    let Some(data) = common::data_dir() else { return };
    let model = import::load(data.join("levels/dungeon.obj"), &import::Options::default()).unwrap();
    let (source, mut settings) = (model.meshes[0].mesh.source(), NavmeshSettings::new(1.2, 2.0));
    settings.step = 0.6;
    let bake = || Navmesh::bake("dungeon", &source.positions, &source.indices, &settings).unwrap();
    let (navmesh, ends) = (bake(), [Vec3::X * -12.0, Vec3::new(19.0, 15.0, -68.0)]);
    let mut group = criterion.benchmark_group("dungeon");
    group.sample_size(10).bench_function("bake", |bencher| bencher.iter(bake));
    group.bench_function("path", |bencher| bencher.iter(|| navmesh.find_path(ends[0], ends[1], 1.0).unwrap()));
    group.finish();
}

fn planning(criterion: &mut Criterion) {
    let corridor = Level::floor(9.0).with([-3.0, 0.0, -6.0], [-0.6, 2.0, 1.5]).with([0.6, 0.0, -6.0], [3.0, 2.0, 1.5]);
    let mut group = criterion.benchmark_group("plan");
    for (name, level, from, to) in [
        ("in the open", Level::floor(8.0), -4.0, 4.0),
        ("through a door", Level::divided(1.0), -4.0, 4.0),
        ("out of a corridor", corridor, 0.0, -7.5),
    ] {
        let mut yard = Yard::on(&level, json!({}), at(0.0, from));
        let mut plan = || {
            yard.order(Order::GiveUp);
            yard.order(Order::GoTo(DVec3::new(0.1, 0.0, to)));
            yard.world.step(0.0).unwrap();
            assert_eq!(yard.status().stage, MindStage::Moving);
        };
        group.sample_size(10).bench_function(name, |bencher| bencher.iter(&mut plan));
    }
    group.finish();
}

/// Steps a world whose queries another answers, and returns the time of its phases alone.
fn timed_step(world: &mut World, level: &World, queries: &mut Vec<SceneQuery>) -> Duration {
    let mut spent = Duration::ZERO;
    world.begin_frame(DT).unwrap();
    for phases in Phase::ALL.split_inclusive(|&phase| phase == Phase::Pose) {
        let start = Instant::now();
        phases.iter().for_each(|&phase| world.run_phase(phase, &Inline).unwrap());
        spent += start.elapsed();
        queries.clear();
        world.scene_queries(queries).unwrap();
        let answers: Vec<_> = queries.iter().map(|query| query.answer(level.cast(query).unwrap())).collect();
        world.answer_scene_queries(answers).unwrap();
    }
    spent
}

/// Horses with the rig and the mind of tests/scenes/real-creature.json roam between lures on rolling ground.
fn creature(criterion: &mut Criterion) {
    let Some(data) = common::data_dir() else { return };
    let mut options = import::Options::default();
    options.prefix = "horse/".into();
    let model = import::load(data.join("gltf/characters/mesh2motion_horse.glb"), &options).unwrap();
    let clip = |name: &str| {
        let mut source = model.find_clip(name).unwrap().clone();
        source.looping = true;
        Clip::new(&model.skeleton, &source, &ClipSettings::default()).unwrap()
    };
    let layers = ["horse/Idle", "horse/Walk"].map(|name| Layer::new(&clip(name)));
    let scene = JsonDocument::parse("scene", include_bytes!("../tests/scenes/real-creature.json")).unwrap();
    let scene: serde_json::Value = scene.read().unwrap();
    let asset = |name: &str| {
        let step = scene["assets"].as_array().unwrap().iter().find(|step| step["inline"]["name"] == name).unwrap();
        Library::new().load_json(name, step["inline"].to_string().as_bytes()).unwrap()
    };

    let point = |index: u32| (index % 101, index / 101);
    let hills = |(x, z): (u32, u32)| {
        Vec3::new(x as f32, 0.5 * libm::sinf(0.5 * x as f32) * libm::sinf(0.4 * z as f32), z as f32)
    };
    let positions: Vec<Vec3> = (0..101 * 101).map(point).map(hills).collect();
    let indices: Vec<u32> = (0..101 * 100)
        .filter(|it| it % 101 < 100)
        .flat_map(|it| [0, 101, 1, 1, 101, 102].map(|corner| it + corner))
        .collect();
    let mut settings = NavmeshSettings::new(0.9, 2.1);
    settings.cell = 0.4;
    let navmesh = Navmesh::bake("hills", &positions, &indices, &settings).unwrap();
    let (mut level, shape) =
        (World::default(), SolidShape::new("hills", ShapeSource::Triangles { positions, indices }));
    level.set_solid(Solid::new(1, &shape.unwrap(), WorldTransform::IDENTITY)).unwrap();

    let (mut group, mut queries) = (criterion.benchmark_group(format!("{HERD} horses")), Vec::new());
    let (walk, joints) = (scalar::SampledClip::new(&layers[1].clip, 30.0), model.skeleton.joint_count());
    let (mut pose, mut matrices, mut time) = (vec![Transform::IDENTITY; joints], vec![Mat4::IDENTITY; joints], 0.0);
    let mut play = |_| {
        time = (time + DT) % 0.9;
        walk.sample(time, &mut pose);
        scalar::model_matrices(&model.skeleton, &pose, black_box(&mut matrices));
    };
    group.sample_size(10).bench_function("scalar playback", |bencher| bencher.iter(|| (0..HERD).for_each(&mut play)));
    for (name, components) in
        [("with minds", &["horse_mind"][..]), ("with minds and bodies", &["horse_rig", "horse_mind"])]
    {
        let mut world = World::default();
        for index in 0..HERD {
            let (x, z) = (6.0 + 5.6 * index as f32, 10.0 + 5.0 * (index * 7 % HERD) as f32);
            let horse = world.create(&model.skeleton, at(x, z)).unwrap();
            world.set_layers(horse, &layers).unwrap();
            components.iter().for_each(|name| world.add_component(horse, asset(name)).unwrap());
            world.add_component(horse, &navmesh).unwrap();
            let lure = world.create_prop(at(x + 2.0, 99.0 - z)).unwrap();
            world.set_lure(lure, Some(Lure::new("barrel", 0.2))).unwrap();
        }
        let mut frames = |count| (0..count).map(|_| timed_step(&mut world, &level, &mut queries)).sum();
        group.bench_function(name, |bencher| bencher.iter_custom(&mut frames));
    }
    group.finish();
}

criterion_group!(benches, dungeon, planning, creature);
criterion_main!(benches);
