//! Gait synthesis: fitting, the space of walkers, and the graph node.
#![cfg(feature = "gait-fitting")]

#[path = "../synthetic/counting.rs"]
mod counting;
#[path = "../synthetic/damage.rs"]
mod damage;
mod fitting;
mod playing;
#[cfg(feature = "import")]
mod real;
mod space;
mod state;
mod walker;

use std::sync::Arc;

use sinew::glam::Vec3;
use sinew::{Asset, EventKind, GaitSpace, Library, Object, Result, Transform, World, WorldSettings, WorldTransform};

const DT: f32 = 1.0 / 60.0;

fn space() -> Arc<GaitSpace> {
    walker::library(19).get("walkers").unwrap()
}

/// A graph for the skeleton `walker`, with the float parameters `x` and `speed`.
fn graph(library: &Library, root: &str) -> Result<Asset> {
    let text = format!(
        r#"{{"kind": "graph", "version": 1, "skeleton": "walker",
            "parameters": {{"x": "float", "speed": "float"}}, "root": {root}}}"#
    );
    library.load_json("graph.json", text.as_bytes())
}

/// One character in a world of its own.
struct Stage {
    world: World,
    hero: Object,
}

impl Stage {
    fn new(root: &str) -> Self {
        Self::of(&walker::library(19), root, WorldSettings::default())
    }

    fn of(library: &Library, root: &str, settings: WorldSettings) -> Self {
        let mut world = World::new(settings);
        let hero = world.create(&library.get("walker").unwrap(), WorldTransform::IDENTITY).unwrap();
        world.add_component(hero, graph(library, root).unwrap()).unwrap();
        Self { world, hero }
    }

    fn set(&self, name: &str, value: f32) {
        self.world.set_parameter(self.hero, name, value).unwrap();
    }

    /// Steps, and gives the feet that landed.
    fn step(&mut self, dt: f32) -> Vec<u32> {
        self.world.step(dt).unwrap();
        self.world.events().iter().filter(|event| event.kind == EventKind::Footstep).map(|event| event.index).collect()
    }

    fn run(&mut self, frames: usize) -> Vec<u32> {
        (0..frames).flat_map(|_| self.step(DT)).collect()
    }

    fn place(&self) -> Vec3 {
        self.world.base(self.hero).unwrap().position.as_vec3()
    }

    fn joint(&self, joint: usize) -> Vec3 {
        self.world.joint_in_world(self.hero, joint).unwrap().position.as_vec3()
    }

    fn pose(&self) -> Vec<Transform> {
        let mut pose = vec![Transform::IDENTITY; self.world.skeleton(self.hero).unwrap().joint_count()];
        self.world.read_pose(self.hero, &mut pose).unwrap();
        pose
    }
}

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    let error = result.unwrap_err();
    assert!(error.message().contains(words), "{error}");
}
