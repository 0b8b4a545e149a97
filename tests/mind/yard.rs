//! A level of boxes, and a plain animal with a mind. Tests and the benchmark share them.
#![allow(dead_code)]

use std::sync::Arc;

use serde_json::{Value as Json, json};
use sinew::glam::{DVec3, Quat, Vec3, Vec3Swizzles};
use sinew::*;

pub const DT: f32 = 1.0 / 30.0;
pub const WIDTH: f32 = 0.6;
pub const FRONT: f32 = 1.0;
pub const TURN_RADIUS: f32 = 1.2;
pub const SPEED: f32 = 2.0;

/// Boxes, each as its lowest and highest corner. The first is the floor.
#[derive(Clone)]
pub struct Level(pub Vec<[Vec3; 2]>);

impl Level {
    pub fn floor(half: f32) -> Self {
        Self(vec![[Vec3::new(-half, -0.5, -half), Vec3::new(half, 0.0, half)]])
    }

    pub fn with(mut self, low: [f32; 3], high: [f32; 3]) -> Self {
        self.0.push([low.into(), high.into()]);
        self
    }

    /// A wall along Z = 0, with a gap of 0.5 m at X = 0 and a door of 1.6 m at X = -5, whose lintel is at this height.
    pub fn divided(lintel: f32) -> Self {
        let wall = |level: Self, [from, to]: [f32; 2]| level.with([from, 0.0, -0.2], [to, 2.5, 0.2]);
        let walled = [[-8.0, -5.8], [-4.2, -0.25], [0.25, 8.0]].into_iter().fold(Self::floor(8.0), wall);
        walled.with([-5.8, lintel, -0.2], [-4.2, 2.5, 0.2])
    }

    pub fn triangles(&self) -> (Vec<Vec3>, Vec<u32>) {
        const FACES: [[u32; 4]; 6] =
            [[0, 1, 3, 2], [4, 5, 7, 6], [0, 1, 5, 4], [2, 3, 7, 6], [0, 2, 6, 4], [1, 3, 7, 5]];
        let corner =
            |ends: &[Vec3; 2], bits: usize| Vec3::new(ends[bits & 1].x, ends[bits >> 1 & 1].y, ends[bits >> 2].z);
        let positions = self.0.iter().flat_map(|ends| (0..8).map(move |bits| corner(ends, bits)));
        let own = FACES.iter().flat_map(|&[a, b, c, d]| [a, b, c, a, c, d]);
        let indices = (0..self.0.len() as u32).flat_map(|index| own.clone().map(move |corner| 8 * index + corner));
        (positions.collect(), indices.collect())
    }

    pub fn bake(&self, width: f32, height: f32) -> Arc<Navmesh> {
        let (positions, indices) = self.triangles();
        Navmesh::bake("yard", &positions, &indices, &NavmeshSettings::new(width, height)).unwrap()
    }

    /// How far a point is from the nearest box that stands on the floor and is too high to step on, seen from above.
    pub fn clearance(&self, point: Vec3) -> f32 {
        let walls = self.0.iter().filter(|[low, high]| low.y == 0.0 && high.y > 0.5);
        walls.map(|&[low, high]| point.clamp(low, high).xz().distance(point.xz())).fold(f32::MAX, f32::min)
    }
}

/// A skeleton whose nose its clips move: `rear` up, `swipe` to the left and `sniff` down.
pub fn library() -> Library {
    let nose = Vec3::new(0.0, 0.8, FRONT);
    let joints = [("root", None, Vec3::ZERO), ("nose", Some(0), nose)];
    let joints = joints.map(|(name, parent, at)| Joint::new(name, parent, Transform::from_translation(at)));
    let (skeleton, library) = (Skeleton::new("animal", joints.into(), Some(0)).unwrap(), Library::new());
    for (name, way) in [("walk", Vec3::ZERO), ("rear", Vec3::Y), ("swipe", Vec3::X), ("sniff", Vec3::Y * -0.8)] {
        let mut source = ClipSource::new(name);
        let keys = Keys::linear(vec![0.0, 0.5, 1.0], vec![nose, nose + way, nose]);
        source.joints.push(JointTrack { joint: 1, translation: Some(keys), ..Default::default() });
        source.looping = name == "walk";
        library.insert(Clip::new(&skeleton, &source, &ClipSettings::default()).unwrap());
    }
    library.insert(skeleton);
    library
}

fn merge(into: &mut Json, changes: Json) {
    match changes {
        Json::Object(keys) if into.is_object() => keys.into_iter().for_each(|(key, it)| merge(&mut into[key], it)),
        other => *into = other,
    }
}

/// The animal's mind, with some keys changed.
pub fn mind_json(changes: Json) -> String {
    let action = |clip: &str| json!({"clip": clip, "space": {"nose": 0.1}});
    let mut mind = json!({
        "kind": "mind", "version": 1,
        "body": {"width": WIDTH, "standing_height": 1.2, "crouching_height": 0.8, "front": FRONT, "back": 0.6,
                 "turn_radius": TURN_RADIUS},
        "movement": {"clip": "walk", "speed": SPEED, "acceleration": 3, "turn_rate_deg": 120},
        "interests": {
            "toy": {"rise": 10, "start_urge": 0.5, "actions": {"rear": 3, "swipe": 2, "sniff": 1}},
            "food": {"rise": 1000, "catch": true},
        },
        "actions": {"rear": action("rear"), "swipe": action("swipe"), "sniff": action("sniff")},
    });
    merge(&mut mind, changes);
    mind.to_string()
}

pub fn at(x: f32, z: f32) -> WorldTransform {
    WorldTransform::new(DVec3::new(x.into(), 0.0, z.into()), Quat::IDENTITY)
}

pub struct Yard {
    pub world: World,
    pub library: Library,
    pub animal: Object,
    /// Its mind's events so far.
    pub events: Vec<Event>,
    /// Its base after each step.
    pub track: Vec<WorldTransform>,
}

impl Yard {
    /// The animal stands at a place and faces +Z, with no level.
    pub fn open(changes: Json, place: WorldTransform) -> Self {
        Self::in_world(World::default(), changes, place)
    }

    pub fn in_world(world: World, changes: Json, place: WorldTransform) -> Self {
        let mut yard = Self { world, library: library(), animal: Object::NULL, events: Vec::new(), track: Vec::new() };
        yard.library.load_json("animal.json", mind_json(changes).as_bytes()).unwrap();
        yard.animal = yard.spawn(place);
        yard
    }

    pub fn spawn(&mut self, place: WorldTransform) -> Object {
        let (world, library) = (&mut self.world, &self.library);
        let animal = world.create(&library.get("animal").unwrap(), place).unwrap();
        let layer = |name| Layer::new(&library.get(name).unwrap()).with_weight(0.0);
        world.set_layers(animal, &["walk", "rear", "swipe", "sniff"].map(layer)).unwrap();
        world.add_component(animal, library.get::<Mind>("animal").unwrap()).unwrap();
        animal
    }

    /// With a level as its navmesh and as the built-in scene.
    pub fn on(level: &Level, changes: Json, place: WorldTransform) -> Self {
        let mut yard = Self::open(changes, place);
        yard.build(level, WorldTransform::IDENTITY);
        yard
    }

    pub fn build(&mut self, level: &Level, place: WorldTransform) {
        let ((positions, indices), navmesh) = (level.triangles(), level.bake(WIDTH, 0.8));
        let shape = SolidShape::new("yard", ShapeSource::Triangles { positions, indices }).unwrap();
        self.world.set_solid(Solid::new(1, &shape, place)).unwrap();
        self.world.set_navmesh(self.animal, &navmesh, place).unwrap();
        self.library.insert(shape);
        self.library.insert(navmesh);
    }

    pub fn lure(&mut self, kind: &str, place: WorldTransform) -> Object {
        let object = self.world.create_prop(place).unwrap();
        self.world.set_lure(object, Some(Lure::new(kind, 0.2))).unwrap();
        object
    }

    pub fn step(&mut self) {
        self.world.step(DT).unwrap();
        self.note();
    }

    pub fn note(&mut self) {
        use EventKind::*;
        let of_mind = |it: &&Event| matches!(it.kind, TargetChosen | Arrived | GaveUp | ActionBegan | ActionEnded);
        self.events.extend(self.world.events().iter().filter(of_mind).filter(|it| it.object == self.animal));
        self.track.push(self.world.base(self.animal).unwrap());
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / DT).round() as usize).for_each(|_| self.step());
    }

    /// Steps until the next event of a kind, which must come within a minute.
    #[track_caller]
    pub fn until(&mut self, kind: EventKind) -> Event {
        let seen = self.events.len();
        for _ in 0..1800 {
            self.step();
            if let Some(&event) = self.events[seen..].iter().find(|event| event.kind == kind) {
                return event;
            }
        }
        panic!("no {kind:?} came: {:?} at {}, after {:?}", self.status(), self.place(), &self.events[seen..]);
    }

    pub fn order(&self, order: Order) {
        self.world.order(self.animal, order).unwrap();
    }

    pub fn status(&self) -> MindStatus {
        self.world.mind_status(self.animal).unwrap()
    }

    pub fn level(&self, object: Object) -> InterestLevel {
        let mut levels = Vec::new();
        self.world.interest_levels(self.animal, &mut levels).unwrap();
        *levels.iter().find(|it| it.object == object).unwrap()
    }

    pub fn place(&self) -> Vec3 {
        self.world.base(self.animal).unwrap().position.as_vec3()
    }

    pub fn of_kind(&self, kind: EventKind) -> Vec<Event> {
        self.events.iter().copied().filter(|event| event.kind == kind).collect()
    }

    /// The largest change of its velocity along the ground, in m/s².
    pub fn hardest_jolt(&self) -> f32 {
        let jolt = |it: &[WorldTransform]| (it[0].position - it[1].position * 2.0 + it[2].position).xz().length();
        self.track.windows(3).map(jolt).fold(0.0, f64::max) as f32 / (DT * DT)
    }

    /// The radius of the tightest curve that it has walked.
    pub fn tightest_turn(&self) -> f32 {
        let radius = |it: &[WorldTransform]| {
            let [first, second] = [0, 1].map(|step| (it[step + 1].position - it[step].position).xz());
            (first.length().min(second.length()) > 0.01)
                .then(|| 0.5 * (first + second).length() / first.angle_to(second).abs())
        };
        self.track.windows(3).filter_map(radius).fold(f64::MAX, f64::min) as f32
    }

    /// The least gap between the level's walls and a stiff capsule from its rump to its nose.
    pub fn least_clearance(&self, level: &Level) -> f32 {
        let along = [WIDTH / 2.0 - 0.6, 0.0, FRONT - WIDTH / 2.0];
        let points = self.track.iter().flat_map(|base| along.map(|ahead| base.transform_point(Vec3::Z * ahead)));
        points.map(|point| level.clearance(point.as_vec3())).fold(f32::MAX, f32::min) - WIDTH / 2.0
    }
}
