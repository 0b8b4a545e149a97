//! A plain human with a generated ragdoll.
#![allow(dead_code, reason = "the benchmark uses only a part")]

use std::sync::Arc;

use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

pub const DT: f32 = 1.0 / 60.0;
pub const HIPS: usize = 0;
pub const CHEST: usize = 2;
pub const HEAD: usize = 4;
pub const LEFT_ARM: usize = 6;
pub const LEFT_HAND: usize = 8;
pub const LEFT_FOOT: usize = 11;
pub const BODIES: usize = 14;

pub const RAGDOLL: &str = r#"{"kind": "ragdoll", "version": 1, "skeleton": "human", "mass": 75,
    "get_up": [{"clip": "from_front"}, {"clip": "from_back"}]}"#;

pub fn skeleton() -> Arc<Skeleton> {
    let mut joints = vec![Joint::new("hips", None, Transform::from_translation(Vec3::Y * 0.98))];
    let mut chain = |mut parent: u16, side: &str, x: f32, bones: &[(&str, [f32; 3])]| {
        for &(name, offset) in bones {
            let rest = Transform::from_translation(Vec3::from(offset) * Vec3::new(x, 1.0, 1.0));
            joints.push(Joint::new(format!("{name}{side}"), Some(parent), rest));
            parent = joints.len() as u16 - 1;
        }
    };
    let up = |height: f32| [0.0, height, 0.0];
    chain(0, "", 1.0, &[("spine", up(0.1)), ("chest", up(0.22)), ("neck", up(0.2)), ("head", up(0.1))]);
    for (side, x) in [("_l", 1.0), ("_r", -1.0)] {
        let out = |length: f32| [length, 0.0, 0.0];
        chain(
            2,
            side,
            x,
            &[("clavicle", [0.03, 0.13, 0.0]), ("upper_arm", out(0.16)), ("forearm", out(0.29)), ("hand", out(0.26))],
        );
        let leg = [[0.1, -0.05, 0.0], [0.0, -0.42, 0.02], [0.0, -0.42, -0.02], [0.0, -0.07, 0.14]];
        chain(0, side, x, &[("thigh", leg[0]), ("shin", leg[1]), ("foot", leg[2]), ("toe", leg[3])]);
    }
    Skeleton::new("human", joints, Some(0)).unwrap()
}

/// The skeleton, a clip with its arms down, one that swings them, and two that rise stiffly from the floor.
pub fn library() -> Library {
    let (skeleton, library) = (skeleton(), Library::new());
    library.insert(&skeleton);
    for (name, pitch, swing) in
        [("idle", 0.0, 0.0), ("swing", 0.0, 1.0), ("from_front", 1.57, 0.0), ("from_back", -1.57, 0.0_f32)]
    {
        let (mut source, times) = (ClipSource::new(name), vec![0.0, 1.5]);
        for (joint, x) in [(LEFT_ARM, 1.0), (LEFT_ARM + 8, -1.0)] {
            let turns = [0.0, -swing].map(|swing| Quat::from_rotation_x(swing) * Quat::from_rotation_z(-1.3 * x));
            source.joints.push(JointTrack {
                joint: joint as _,
                rotation: Some(RotationKeys::linear(times.clone(), turns)),
                ..Default::default()
            });
        }
        if pitch != 0.0 {
            source.joints.push(JointTrack {
                joint: 0,
                rotation: Some(RotationKeys::linear(times.clone(), [Quat::from_rotation_x(pitch), Quat::IDENTITY])),
                translation: Some(Keys::linear(times, vec![Vec3::new(0.0, 0.12, 0.6 * pitch), Vec3::Y * 0.98])),
                ..Default::default()
            });
        }
        library.insert(Clip::new(&skeleton, &source, &ClipSettings::default()).unwrap());
    }
    library.load_json("human.json", RAGDOLL.as_bytes()).unwrap();
    library
}

pub struct Stage {
    pub world: World,
    pub library: Library,
    pub hero: Object,
}

impl Stage {
    /// One idle character in a world of these axes, with no floor.
    pub fn bare(settings: WorldSettings, base: WorldTransform) -> Self {
        let mut stage = Self { world: World::new(settings), library: library(), hero: Object::NULL };
        stage.hero = stage.add(base);
        stage
    }

    pub fn at(settings: WorldSettings, base: WorldTransform) -> Self {
        let mut stage = Self::bare(settings, base);
        let positions = [[-9.0, -9.0], [-9.0, 9.0], [9.0, 9.0], [9.0, -9.0]].map(|[x, z]| Vec3::new(x, 0.0, z)).into();
        let floor =
            SolidShape::new("floor", ShapeSource::Triangles { positions, indices: vec![0, 1, 2, 0, 2, 3] }).unwrap();
        stage.world.set_solid(Solid::new(1, &floor, WorldTransform::new(base.position, Quat::IDENTITY))).unwrap();
        stage.library.insert(floor);
        stage
    }

    pub fn new() -> Self {
        Self::at(WorldSettings::default(), WorldTransform::IDENTITY)
    }

    pub fn add(&mut self, base: WorldTransform) -> Object {
        let ragdoll = self.library.get::<Ragdoll>("human").unwrap();
        let object = self.world.create(ragdoll.skeleton(), base).unwrap();
        self.world.set_layers(object, &[Layer::new(&self.library.get("idle").unwrap())]).unwrap();
        self.world.add_component(object, ragdoll).unwrap();
        object
    }

    pub fn behave(&self, behavior: RagdollBehavior) {
        self.world.set_ragdoll_behavior(self.hero, behavior).unwrap();
    }

    /// Pushes the chest, in Sinew's own axes.
    pub fn shove(&self, behavior: RagdollBehavior, impulse: [f32; 3]) {
        let impulse = self.world.settings().axes.outward().vector(impulse.into());
        self.world.push_ragdoll(self.hero, CHEST, impulse, None).unwrap();
        self.behave(behavior);
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / DT).round() as usize).for_each(|_| self.world.step(DT).unwrap());
    }

    /// Runs until it senses something, which must be within some seconds.
    #[track_caller]
    pub fn until(&mut self, seconds: f32, senses: impl Fn(RagdollState) -> bool) {
        let mut step = |_| self.world.step(DT).is_ok() && senses(self.state());
        assert!((0..(seconds / DT) as usize).any(&mut step), "{:?}", self.state());
    }

    pub fn state(&self) -> RagdollState {
        self.world.ragdoll_state(self.hero).unwrap()
    }

    /// In Sinew's own axes.
    pub fn joint(&self, joint: usize) -> DVec3 {
        self.world.settings().axes.inward().position(self.world.joint_in_world(self.hero, joint).unwrap().position)
    }

    pub fn joints(&self) -> Vec<DVec3> {
        (0..self.world.skeleton(self.hero).unwrap().joint_count()).map(|joint| self.joint(joint)).collect()
    }

    /// Runs, and gives the greatest speed of any joint.
    pub fn fastest(&mut self, seconds: f32) -> f64 {
        let frame = |_| {
            let before = self.joints();
            self.run(DT);
            farthest(&before, &self.joints()) / f64::from(DT)
        };
        (0..(seconds / DT).round() as usize).map(frame).fold(0.0, f64::max)
    }
}

pub fn farthest(a: &[DVec3], b: &[DVec3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f64::max)
}

#[track_caller]
pub fn refused<T: std::fmt::Debug>(result: Result<T>, words: &[&str]) {
    let error = result.unwrap_err();
    assert!(words.iter().all(|word| error.message().contains(word)), "{error}");
}
