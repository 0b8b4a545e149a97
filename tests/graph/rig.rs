//! A small rig whose clips are easy to read back, and a character that runs a graph on it.

use std::f32::consts::TAU;
use std::sync::Arc;

use serde_json::{Value as Json, json};
use sinew::glam::{Quat, Vec3};
use sinew::*;

pub const HIPS: usize = 0;
pub const SPINE: usize = 1;
pub const HAND: usize = 2;
pub const FOOT_L: usize = 4;
pub const FOOT_R: usize = 6;

pub fn skeleton() -> Arc<Skeleton> {
    let joints = [
        ("hips", None, Vec3::Y),
        ("spine", Some(0), Vec3::Y * 0.3),
        ("hand", Some(1), Vec3::Y * 0.3),
        ("leg_l", Some(0), Vec3::X * 0.1),
        ("foot_l", Some(3), -Vec3::Y),
        ("leg_r", Some(0), Vec3::X * -0.1),
        ("foot_r", Some(5), -Vec3::Y),
    ];
    let joints = joints.map(|(name, parent, at)| Joint::new(name, parent, Transform::from_translation(at)));
    Skeleton::new("rig", joints.into(), Some(HIPS)).unwrap()
}

/// A clip in which `pose` changes the rest pose, given the share of the clip that has played.
pub fn clip(name: &str, seconds: f32, looping: bool, pose: impl Fn(f32, &mut [Transform])) -> Arc<Clip> {
    let (skeleton, mut source) = (skeleton(), ClipSource::new(name));
    let times: Vec<f32> = (0..=120).map(|key| seconds * (key as f32 / 120.0)).collect();
    let posed = |key: usize| {
        let mut locals: Vec<Transform> = skeleton.joints().iter().map(|joint| joint.rest).collect();
        pose(key as f32 / 120.0, &mut locals);
        locals
    };
    let poses: Vec<_> = (0..=120).map(posed).collect();
    source.looping = looping;
    source.joints.extend((0..skeleton.joint_count()).map(|joint| JointTrack {
        joint,
        translation: Some(Keys::linear(times.clone(), poses.iter().map(|pose| pose[joint].translation).collect())),
        rotation: Some(RotationKeys::linear(times.clone(), poses.iter().map(|pose| pose[joint].rotation))),
        scale: None,
    }));
    source.curves.push(CurveTrack { name: format!("in_{name}"), keys: Keys::linear(vec![0.0], vec![1.0]) });
    let mut settings = ClipSettings::default();
    settings.max_error = 1e-5;
    Clip::new(&skeleton, &source, &settings).unwrap()
}

/// A cycle in place at `speed`, whose left foot lands at the share `left` of it.
fn gait(name: &str, seconds: f32, speed: f32, left: f32) -> Arc<Clip> {
    clip(name, seconds, true, |share, pose| {
        for (foot, lands) in [(FOOT_L, left), (FOOT_R, left + 0.5)] {
            let (phase, stance) = ((share - lands).rem_euclid(1.0), 0.4);
            let swing = ((phase - stance) / (1.0 - stance)).max(0.0);
            let along = if phase < stance { 0.5 - phase / stance } else { swing - 0.5 };
            pose[foot].translation += Vec3::new(0.0, 0.6 * swing.min(1.0 - swing), along * stance * seconds * speed);
        }
    })
}

/// `a`, `b` and `c` hold the hand at x = 1, 2 and 4. In `ramp`, x is the time. The rest are named for
/// what they do. Each has a curve `in_NAME` at 1.
pub fn library() -> Library {
    static CLIPS: std::sync::OnceLock<Vec<Arc<Clip>>> = std::sync::OnceLock::new();
    let held =
        |name, x| clip(name, 1.0, true, move |_, pose| (pose[HAND].translation.x, pose[SPINE].translation.x) = (x, x));
    let straight = |name, looping, facing: Quat| {
        clip(name, 1.0, looping, move |share, pose| {
            let sway = Vec3::X * 0.03 * libm::sinf(TAU * share);
            pose[HIPS] = Transform::new(Vec3::Y + facing * (Vec3::Z * share + sway * f32::from(looping)), facing);
        })
    };
    let clips = CLIPS.get_or_init(|| {
        vec![
            held("a", 1.0),
            held("b", 2.0),
            held("c", 4.0),
            clip("ramp", 1.0, false, |share, pose| pose[HAND].translation.x = share),
            clip("wave", 1.0, true, |share, pose| pose[HAND].rotation = Quat::from_rotation_z(libm::sinf(TAU * share))),
            straight("north", true, Quat::IDENTITY),
            straight("east", true, Quat::from_rotation_y(TAU / 4.0)),
            straight("lunge", false, Quat::IDENTITY),
            clip("arc", 1.0, true, |share, pose| {
                let turn = Quat::from_rotation_y(share * TAU / 4.0);
                pose[HIPS] = Transform::new(Vec3::Y + Vec3::X - turn * Vec3::X, turn);
            }),
            gait("walk", 1.2, 1.0, 0.1),
            gait("run", 0.7, 3.0, 0.75),
        ]
    });
    let library: Library = clips.iter().collect();
    library.insert(skeleton());
    library
}

pub fn build(library: &Library, mut graph: Json) -> Result<Asset> {
    (graph["kind"], graph["version"]) = (json!("graph"), json!(1));
    library.load_json("moves.json", serde_json::to_string_pretty(&graph).unwrap().as_bytes())
}

pub struct Actor {
    pub world: World,
    pub object: Object,
    pub library: Library,
    /// Every event so far, as `Kind name`. An interrupted window's end has a `!`.
    pub log: Vec<String>,
}

impl Actor {
    pub fn bare() -> Self {
        let mut world = World::default();
        let object = world.create(&skeleton(), WorldTransform::IDENTITY).unwrap();
        Self { world, object, library: library(), log: Vec::new() }
    }

    pub fn new(graph: Json) -> Self {
        Self::bare().running(graph)
    }

    pub fn running(self, graph: Json) -> Self {
        self.world.add_component(self.object, build(&self.library, graph).unwrap()).unwrap();
        self
    }

    pub fn step(&mut self, dt: f32) -> &mut Self {
        self.world.step(dt).unwrap();
        for event in self.world.events() {
            let mark = if event.kind == EventKind::WindowEnded && event.index == 1 { "!" } else { "" };
            self.log.push(format!("{:?} {}{mark}", event.kind, self.world.event_name(event).unwrap_or_default()));
        }
        self
    }

    pub fn steps(&mut self, count: usize, dt: f32) -> &mut Self {
        (0..count).fold(self, |actor, _| actor.step(dt))
    }

    pub fn set(&mut self, name: &str, value: impl Into<Value>) -> &mut Self {
        self.world.set_parameter(self.object, name, value).unwrap();
        self
    }

    pub fn play(&mut self, what: impl Into<Playable>, how: Play) -> &mut Self {
        self.world.play(self.object, what, &how).unwrap();
        self
    }

    pub fn clip(&self, name: &str) -> Arc<Clip> {
        self.library.get(name).unwrap()
    }

    pub fn local(&self, joint: usize) -> Transform {
        let mut pose = [Transform::IDENTITY; 7];
        self.world.read_pose(self.object, &mut pose).unwrap();
        pose[joint]
    }

    pub fn hand(&self) -> f32 {
        self.local(HAND).translation.x
    }

    pub fn place(&self) -> Vec3 {
        self.world.base(self.object).unwrap().position.as_vec3()
    }

    pub fn yaw(&self) -> f32 {
        let forward = self.world.base(self.object).unwrap().rotation * Vec3::Z;
        libm::atan2f(forward.x, forward.z)
    }

    /// The logged events that start with this text.
    pub fn heard(&self, start: &str) -> Vec<&str> {
        self.log.iter().map(String::as_str).filter(|line| line.starts_with(start)).collect()
    }
}

#[track_caller]
pub fn near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}

/// A graph with a little of everything.
pub fn busy_graph() -> Json {
    json!({
        "parameters": {"speed": {"type": "float", "default": 1.7}, "go": "trigger", "flip": "bool", "lean": {"type": "float", "default": 0.3}},
        "root_motion": "stride",
        "clips": {
            "lunge": {"cut": 0.83, "events": [{"name": "hit", "time": 0.31}, {"name": "armed", "time": 0.11, "end": 0.93}]},
            "arc": {"speed": 1.13, "events": [{"name": "lap", "time": 0}]},
            "wave": {"play": "ping_pong", "start": 0.1, "end": 0.77, "events": [{"name": "high", "time": 0.2, "end": 0.43}]},
        },
        "masks": {"upper": {"spine": 0.5, "hand": 1}},
        "root": {"layers": [
            {"mirror": "flip", "machine": {
                "start": "move",
                "states": {
                    "move": {"sync": "gait", "match_speed": "speed", "blend": {"by": "speed", "points": [{"at": 1, "clip": "walk"}, {"at": 3, "clip": "run"}]}},
                    "dash": {"sync": "gait", "clip": "run"},
                    "lunge": "lunge",
                    "turn": {"mix": ["arc", {"clip": "east", "weight": "lean"}]},
                },
                "transitions": [
                    {"from": "move", "to": "dash", "after": 0.713, "seconds": 0.37},
                    {"from": "dash", "to": "lunge", "on": "left", "after": 0.45, "mode": "inertialize"},
                    {"from": "lunge", "to": "turn", "at": "cut", "ease": "out"},
                    {"from": "turn", "to": "move", "at": "end", "via": "ramp", "seconds": 0.11},
                    {"to": "lunge", "when": "go", "priority": 1},
                ],
            }},
            {"clip": "wave", "additive": "wave", "weight": "lean"},
            {"slot": "action", "mask": "upper"},
        ]},
    })
}
