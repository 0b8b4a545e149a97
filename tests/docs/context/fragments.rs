//! What the pages' Rust fragments assume.

#![allow(dead_code, unused_imports, unused_mut, unused_variables)]

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

/// A body of the host's physics.
struct Thrown {
    position: DVec3,
    velocity: Vec3,
}

impl Thrown {
    fn set_kinematic(&self, kinematic: bool) {}
    fn launch(&self, velocity: Vec3) {}
}

/// The host's physics.
trait Physics {
    fn apply(&self, drives: &[BodyDrive]);
    fn step(&self, seconds: f32);
    fn bodies(&self) -> Vec<BodyState>;
    fn cast(&self, query: &SceneQuery) -> Option<SceneHit>;
}

fn cloth_1(
    mut world: World,
    library: Library,
    bytes: &[u8],
    knight: Object,
    dt: f32,
    upload: fn(&MeshSource),
) -> Result<()> {
    let (mut positions, mut normals) = (vec![Vec3::ZERO], vec![Vec3::ZERO]);
    // docs/cloth.md rust 1
    Ok(())
}

fn cooking_1(library: Library, bytes: Vec<u8>, source: ClipSource, skeleton: Arc<Skeleton>) -> Result<()> {
    // docs/cooking.md rust 1
    Ok(())
}

fn creature_body_1(mut world: World, library: Library, bytes: Vec<u8>, horse: Object) -> Result<()> {
    // docs/creature-body.md rust 1
    Ok(())
}

fn creature_head_1(mut world: World, horse: Object, apple_position: DVec3) -> Result<()> {
    // docs/creature-head.md rust 1
    Ok(())
}

fn creature_head_2(mut world: World, beast: Object, barrel: Object, body: Thrown, dt: f32) -> Result<()> {
    // docs/creature-head.md rust 2
    Ok(())
}

fn creature_mind_1(
    mut world: World,
    library: Library,
    bytes: Vec<u8>,
    beast: Object,
    child: Object,
    navmesh: Arc<Navmesh>,
    dt: f32,
) -> Result<()> {
    // docs/creature-mind.md rust 1
    Ok(())
}

fn demo_content_1() -> Result<()> {
    use sinew_tools::content::*;
    // docs/demo-content.md rust 1
    Ok(())
}

fn flocks_1(
    mut world: World,
    library: Library,
    bytes: Vec<u8>,
    home: WorldTransform,
    gull: Object,
    dt: f32,
) -> Result<()> {
    let [position, foot, top, harbour] = [DVec3::ZERO; 4];
    let (velocity, mut agents) = (Vec3::ZERO, Vec::new());
    // docs/flocks.md rust 1
    Ok(())
}

fn fur_1(mut world: World, library: Library, bytes: &[u8], beast: Object, dt: f32) -> Result<()> {
    let mut instances: Vec<FeatherInstance> = Vec::new();
    // docs/fur.md rust 1
    Ok(())
}

fn graphs_1(mut world: World, library: Library, bytes: Vec<u8>, hero: Object, dt: f32) -> Result<()> {
    // docs/graphs.md rust 1
    Ok(())
}

fn ik_1(
    mut world: World,
    library: Library,
    bytes: Vec<u8>,
    hero: Object,
    handle: DVec3,
    grip: Quat,
    bird: DVec3,
) -> Result<()> {
    // docs/ik.md rust 1
    Ok(())
}

fn ik_2(mut world: World, hero: Object) -> Result<()> {
    // docs/ik.md rust 2
    Ok(())
}

fn import_1() -> Result<()> {
    // docs/import.md rust 1
    Ok(())
}

fn interactions_1(
    mut world: World,
    library: Library,
    bytes: Vec<u8>,
    alice: Object,
    bob: Object,
    dt: f32,
) -> Result<()> {
    // docs/interactions.md rust 1
    Ok(())
}

fn interactions_2(mut world: World, times: impl Iterator<Item = f32>, predict: fn(f32) -> DVec3) -> Result<()> {
    const DOOR_ID: u64 = 1;
    const WALL_ID: u64 = 2;
    const BALL_ID: u64 = 3;
    let ([position, from, to], outwards) = ([DVec3::ZERO; 3], Vec3::Z);
    // docs/interactions.md rust 2
    Ok(())
}

fn levels_of_detail_1(mut world: World, walker: Object, levels: Asset, height: f32, distance: f32) -> Result<()> {
    // docs/levels-of-detail.md rust 1
    Ok(())
}

fn motion_matching_1(mut world: World, library: Library, hero: Object, stick: Vec3, dt: f32) -> Result<()> {
    // docs/motion-matching.md rust 1
    Ok(())
}

fn motion_matching_2(database: Arc<MotionDatabase>, features: Vec<f32>, entry_frames: Vec<u32>) -> Result<()> {
    // docs/motion-matching.md rust 2
    Ok(())
}

fn navmesh_1(
    mut world: World,
    horse: Object,
    positions: Vec<Vec3>,
    indices: Vec<u32>,
    level_transform: WorldTransform,
) -> Result<()> {
    // docs/navmesh.md rust 1
    Ok(())
}

fn ragdolls_1(mut world: World, library: Library, bytes: Vec<u8>, hero: Object, chest: usize) -> Result<()> {
    // docs/ragdolls.md rust 1
    Ok(())
}

fn ragdolls_2(
    mut world: World,
    hero: Object,
    seconds: f32,
    physics: impl Physics,
    mut drives: Vec<BodyDrive>,
) -> Result<()> {
    // docs/ragdolls.md rust 2
    Ok(())
}

fn recording_1(world: World, dt: f32) -> Result<()> {
    // docs/recording.md rust 1
    Ok(())
}

fn scene_queries_1(
    mut world: World,
    dt: f32,
    jobs: impl Jobs,
    physics: impl Physics,
    mut queries: Vec<SceneQuery>,
) -> Result<()> {
    // docs/scene-queries.md rust 1
    Ok(())
}

fn scene_queries_2(mut world: World, positions: Vec<Vec3>, indices: Vec<u32>) -> Result<()> {
    // docs/scene-queries.md rust 2
    Ok(())
}

fn scenes_1(path: &Path, data: PathBuf) -> Result<()> {
    use sinew_tools::scene::*;
    // docs/scenes.md rust 1
    Ok(())
}

fn wind_1(mut world: World, position: DVec3) -> Result<()> {
    // docs/wind.md rust 1
    Ok(())
}
