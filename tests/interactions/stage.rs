//! A stick figure, takes of it, and a world to try them in. The benchmark shares them.
#![allow(dead_code)]

use std::sync::Arc;

use serde_json::{Value, json};
use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

pub const DT: f32 = 1.0 / 60.0;
pub const HAND: usize = 5;

/// A root, hips, and one bent arm that reaches 0.45 m ahead at the height of 1.3 m.
pub fn figure() -> Arc<Skeleton> {
    let joints = [
        ("root", [0.0, 0.0, 0.0]),
        ("hips", [0.0, 1.0, 0.0]),
        ("clavicle", [0.0, 0.4, 0.0]),
        ("arm", [0.15, 0.0, 0.0]),
        ("forearm", [0.0, -0.25, 0.2]),
        ("hand", [-0.15, 0.15, 0.25]),
    ];
    let joint = |(index, (name, at)): (usize, (&str, [f32; 3]))| {
        Joint::new(name, index.checked_sub(1).map(|it| it as u16), Transform::from_translation(at.into()))
    };
    Skeleton::new("figure", joints.into_iter().enumerate().map(joint).collect(), Some(1)).unwrap()
}

/// A take that faces one way, and moves steadily from a point for its first second.
pub fn take(library: &Library, name: &str, seconds: f32, from: Vec3, yaw_deg: f32, velocity: Vec3) {
    let (mut source, times) = (ClipSource::new(name), vec![0.0, 1.0, seconds]);
    // The sway makes a root that stands still count as one that travels.
    let places = vec![from, from + velocity, from + velocity + Vec3::X * 0.01];
    let rotation = Some(RotationKeys::linear(times.clone(), [Quat::from_rotation_y(yaw_deg.to_radians()); 3]));
    source.joints.push(JointTrack { joint: 0, translation: Some(Keys::linear(times, places)), rotation, scale: None });
    library.insert(Clip::new(&figure(), &source, &ClipSettings::default()).unwrap());
}

/// `stand` is at the origin. The others are 0.9 m ahead of it, but for `beside`, and `walk`, which goes ahead.
pub fn takes() -> Library {
    let (library, ahead) = (Library::new(), Vec3::Z * 0.9);
    take(&library, "stand", 2.0, Vec3::ZERO, 0.0, Vec3::ZERO);
    take(&library, "face", 2.0, ahead, 180.0, Vec3::ZERO);
    take(&library, "back", 2.0, ahead, 0.0, Vec3::ZERO);
    take(&library, "beside", 2.0, Vec3::X, -90.0, Vec3::ZERO);
    take(&library, "walk", 2.0, Vec3::NEG_Z, 0.0, Vec3::Z);
    library
}

pub fn point(role: &str) -> Value {
    json!({"role": role, "joint": "hand", "limb": ["arm", "forearm", "hand"]})
}

/// Two that face each other, and whose hands meet.
pub fn shake() -> Value {
    json!({
        "name": "shake", "type": "greet",
        "roles": [{"name": "host", "clip": "stand"}, {"name": "guest", "clip": "face"}],
        "contacts": [{"name": "grip", "during": [1.0, 1.3], "between": [point("host"), point("guest")]}]
    })
}

pub fn build(library: &Library, mut set: Value) -> Result<Arc<InteractionSet>> {
    for (key, value) in [
        ("kind", json!("interactions")),
        ("version", json!(1)),
        ("tags", json!(["ball", "wall"])),
        ("values", json!(["stamina"])),
    ] {
        set[key] = value;
    }
    library.load_json("set.json", set.to_string().as_bytes())?.downcast()
}

pub fn place(x: f32, z: f32, yaw_deg: f32) -> WorldTransform {
    WorldTransform::new(DVec3::new(x.into(), 0.0, z.into()), Quat::from_rotation_y(yaw_deg.to_radians()))
}

pub struct Stage {
    pub world: World,
    pub library: Library,
    pub set: Arc<InteractionSet>,
}

impl Stage {
    pub fn new(interactions: &[Value]) -> Self {
        Self::with(takes(), json!({"interactions": interactions}))
    }

    pub fn with(library: Library, set: Value) -> Self {
        library.insert(figure());
        Self { world: World::default(), set: build(&library, set).unwrap(), library }
    }

    pub fn add(&mut self, base: WorldTransform, requests: &[InteractionRequest]) -> Object {
        let object = self.world.create(&self.library.get("figure").unwrap(), base).unwrap();
        self.world.add_component(object, &self.set).and(self.world.set_interaction_requests(object, requests)).unwrap();
        object
    }

    pub fn asking(&mut self, base: WorldTransform, kind: &str) -> Object {
        self.add(base, &[InteractionRequest::new(kind).only_once()])
    }

    /// Steps, and returns the events.
    pub fn run(&mut self, seconds: f32) -> Vec<Event> {
        let frame = |_| self.world.step(DT).map(|()| self.world.events().to_vec()).unwrap();
        (0..(seconds / DT).round() as usize).flat_map(frame).collect()
    }

    /// What an object has chosen or is playing.
    pub fn chosen(&self, object: Object) -> Option<&str> {
        let status = self.world.interaction(object).unwrap().filter(|it| it.stage != InteractionStage::Leaving)?;
        self.set.find(status.start.interaction).map(Interaction::name)
    }

    pub fn hand(&self, object: Object) -> DVec3 {
        self.world.joint_in_world(object, HAND).unwrap().position
    }

    /// Why the first interaction that an object asks for does not start.
    pub fn reason(&self, object: Object) -> RejectionReason {
        self.world.interaction_rejections(object).unwrap()[0].reason
    }
}

/// Seeded interactions of one type. Partners close in from every side, and a tenth have two of them.
pub fn many_interactions(count: usize) -> Stage {
    let (library, random) = (takes(), &mut Random::new(7));
    let mut interaction = |index: usize| {
        let mut roles = vec![json!({"name": "first", "clip": if index.is_multiple_of(2) { "stand" } else { "walk" }})];
        for name in ["second", "third"].into_iter().take(1 + usize::from(index.is_multiple_of(10))) {
            let (clip, from) = (format!("{name}{index}"), Quat::from_rotation_y(random.between(0.0, 6.3)) * Vec3::Z);
            let (distance, yaw) = (random.between(1.2, 2.4), random.between(-180.0, 180.0));
            take(&library, &clip, 2.0, from * distance - Vec3::Z * (index % 2) as f32, yaw, from * (0.7 - distance));
            roles.push(json!({"name": name, "clip": clip}));
        }
        json!({"name": format!("clash{index}"), "type": "clash", "entry": [0, 0.9], "roles": roles})
    };
    let interactions: Vec<Value> = (0..count).map(&mut interaction).collect();
    Stage::with(library, json!({"interactions": interactions}))
}

/// Fills a fresh world with characters, one to each 10 m², at seeded places.
pub fn scatter(stage: &mut Stage, count: usize, seed: u64, request: InteractionRequest) -> Vec<Object> {
    stage.world = World::default();
    let (random, side) = (&mut Random::new(seed), (10.0 * count as f32).sqrt());
    let mut character = |_| {
        let base =
            place(random.between(-0.5, 0.5) * side, random.between(-0.5, 0.5) * side, random.between(-180.0, 180.0));
        stage.add(base, &[request])
    };
    (0..count).map(&mut character).collect()
}
