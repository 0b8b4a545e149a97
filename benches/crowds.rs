//! How flocks scale, and what levels of detail save. The walkers need the public data.
//!
//! The cases of a comparison take turns, and each keeps its best frame, so that a busy machine treats them alike.

#[path = "../tests/common/mod.rs"]
mod common;
#[path = "../tests/gait/walker.rs"]
mod walker;

use std::time::Instant;

use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

const DT: f32 = 1.0 / 60.0;
const WALKERS: usize = 10_000;
/// A walker's importance is its height over its distance. The levels change at 15, 35 and 60 m.
const LEVELS: &str = r#""levels": [
    {"importance": 0.12},
    {"importance": 0.051, "rate": 20, "off": ["all"], "drop_shorter_than": 0.15},
    {"importance": 0.03, "rate": 10},
    {"rate": 15, "interpolate": false}
]"#;

fn authored(library: &Library, kind: &str, keys: &str) -> Asset {
    library.load_json(kind, format!(r#"{{"kind": "{kind}", "version": 1, {keys}}}"#).as_bytes()).unwrap()
}

/// Each world's milliseconds a frame: the best of some rounds, each of which covers every update rate once.
fn compare<const N: usize>(worlds: &mut [World; N], rounds: usize, frames: usize) -> [f64; N] {
    let mut best = [f64::MAX; N];
    for _ in 0..rounds {
        for (world, best) in worlds.iter_mut().zip(&mut best) {
            world.step(DT).unwrap();
            let start = Instant::now();
            (0..frames).for_each(|_| world.step(DT).unwrap());
            *best = best.min(start.elapsed().as_secs_f64() * 1e3 / frames as f64);
        }
    }
    best
}

/// Agents at their own spacing, in a square or a cube.
fn flock(keys: &str, count: u64, flies: bool) -> World {
    let (mut world, mut random) = (World::default(), Random::new(1));
    let flock = world.create_prop(WorldTransform::IDENTITY).unwrap();
    world.add_component(flock, authored(&Library::new(), "flock", keys)).unwrap();
    let side = 1.2 * if flies { (count as f32).cbrt() } else { (count as f32).sqrt() };
    let size = Vec3::new(side, side * f32::from(flies), side);
    let mut vector = || Vec3::from([(); 3].map(|()| random.between(-0.5, 0.5)));
    world.set_agents(flock, (0..count).map(|id| Agent::new(id, (vector() * size).as_dvec3(), vector()))).unwrap();
    world
}

fn flocks() {
    for (name, keys, flies) in [
        ("ground, within 3 m", r#""sight": 3"#, false),
        ("air, 7 nearest", r#""medium": "air", "max_neighbors": 7"#, true),
    ] {
        let [few, many] = compare(&mut [10_000, 100_000].map(|count| flock(keys, count, flies)), 12, 1);
        println!("flock, {name}: 10,000 in {few:.2} ms, 100,000 in {many:.2} ms: {:.1}x", many / few);
    }
}

/// Walkers with a walk of their own, a mesh and foot placement, 4 m² each, in a disc around the viewer. All are in view.
fn walkers(model: &import::Model, library: &Library, with_levels: bool) -> World {
    let (mut world, mut random) = (World::default(), Random::new(2));
    let graph = r#""skeleton": "mesh2motion_human", "root": {"gait": {"space": "walkers", "variety": 1}}"#;
    let mut components =
        vec![authored(library, "graph", graph), authored(library, "foot_placement", r#""max_step": 0"#)];
    components.push((&model.meshes[0].mesh).into());
    components.extend(with_levels.then(|| authored(library, "detail_levels", LEVELS)));
    for _ in 0..WALKERS {
        let distance = (random.between(0.0, 4.0 * WALKERS as f32) / std::f32::consts::PI).sqrt();
        let turn = Quat::from_rotation_y(random.between(0.0, std::f32::consts::TAU));
        let position: DVec3 = (turn * Vec3::X * distance).as_dvec3();
        let object = world.create(&model.skeleton, WorldTransform::new(position, turn)).unwrap();
        components.iter().for_each(|component| world.add_component(object, component).unwrap());
        world.set_time_scale(object, random.between(0.85, 1.15)).unwrap();
        world.set_importances(with_levels.then_some((object, 1.8 / distance.max(1.0)))).unwrap();
    }
    world
}

fn levels() {
    let Some(data) = common::data_dir() else { return };
    let model = import::load(data.join("gltf/characters/mesh2motion_human.glb"), &Default::default()).unwrap();
    let library = walker::library(53);
    model.assets(&ClipSettings::default()).unwrap().iter().for_each(|asset| library.insert(asset));
    let [full, reduced] = compare(&mut [false, true].map(|it| walkers(&model, &library, it)), 8, 12);
    println!("10,000 walkers: {full:.2} ms, and {reduced:.2} ms with levels of detail: {:.2} of it", reduced / full);
}

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-')).unwrap_or_default();
    [("flocks", flocks as fn()), ("levels", levels)]
        .into_iter()
        .filter(|it| it.0.contains(&filter))
        .for_each(|it| it.1());
}
