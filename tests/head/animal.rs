//! A long-necked animal whose joints have arbitrary axes, alone in a world.
#![allow(dead_code, reason = "some of it serves only tests that need the built-in scene")]

use std::sync::Arc;

use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

pub const DT: f32 = 1.0 / 60.0;
pub const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);
pub const BALL: f32 = 0.06;
/// The keys of `head` that most tests use.
pub const HEAD: &str = r#""radius": 0.12, "pivot": [0, 0, 0.3], "look": {"eyes": ["eye"]}, "catch": {"jaw": "jaw"}"#;

const BONES: [(&str, &str, [f32; 3]); 12] = [
    ("hips", "", [0.0, 1.0, -0.5]),
    ("waist", "hips", [0.0, 1.0, 0.0]),
    ("chest", "waist", [0.0, 1.0, 0.5]),
    ("neck_1", "chest", [0.0, 1.08, 0.65]),
    ("neck_2", "neck_1", [0.0, 1.27, 0.75]),
    ("neck_3", "neck_2", [0.0, 1.42, 0.88]),
    ("head", "neck_3", [0.0, 1.52, 1.05]),
    ("nose", "head", [0.0, 1.48, 1.45]),
    ("jaw", "head", [0.0, 1.46, 1.12]),
    ("chin", "jaw", [0.0, 1.46, 1.44]),
    ("eye", "head", [0.06, 1.58, 1.2]),
    ("ear", "head", [0.0, 1.7, 1.05]),
];
const LEGS: [(&str, &str, f32, f32); 4] =
    [("fl", "chest", 0.15, 0.5), ("fr", "chest", -0.15, 0.5), ("hl", "hips", 0.15, -0.5), ("hr", "hips", -0.15, -0.5)];

pub fn skeleton() -> Arc<Skeleton> {
    let mut bones: Vec<(String, String, Vec3)> =
        BONES.iter().map(|it| (it.0.into(), it.1.into(), it.2.into())).collect();
    for (leg, top, x, z) in LEGS {
        bones.push((format!("{leg}_hip"), top.into(), Vec3::new(x, 0.95, z)));
        bones.push((format!("{leg}_knee"), format!("{leg}_hip"), Vec3::new(x, 0.5, z + 0.12)));
        bones.push((format!("{leg}_foot"), format!("{leg}_knee"), Vec3::new(x, 0.03, z)));
    }
    let axes = |index: usize| Quat::from_axis_angle(Vec3::new(1.0, index as f32, -2.0).normalize(), 0.7 * index as f32);
    let joint = |(index, (name, parent, at)): (usize, &(String, String, Vec3))| {
        let parent = bones.iter().position(|bone| bone.0 == *parent);
        let (origin, inward) = parent.map_or((Vec3::ZERO, Quat::IDENTITY), |it| (bones[it].2, axes(it).conjugate()));
        Joint::new(name, parent.map(|it| it as u16), Transform::new(inward * (*at - origin), inward * axes(index)))
    };
    Skeleton::new("animal", bones.iter().enumerate().map(joint).collect(), None).unwrap()
}

pub fn rig(library: &Library, head: &str) -> Result<Asset> {
    let legs = LEGS.map(|(leg, ..)| format!(r#"{{"joints": ["{leg}_hip", "{leg}_knee", "{leg}_foot"]}}"#)).join(", ");
    let json = format!(
        r#"{{"kind": "creature_rig", "version": 1, "spine": ["hips", "waist", "chest"], "legs": [{legs}],
            "head": {{"neck": ["neck_1", "neck_2", "neck_3"], "joint": "head", {head}}}}}"#
    );
    library.load_json("animal.json", json.as_bytes())
}

/// Its methods take and give Sinew's axes, whatever the world's are, and points are from `origin`.
pub struct Animal {
    pub world: World,
    pub object: Object,
    pub library: Library,
    pub rig: Asset,
    pub origin: DVec3,
    skeleton: Arc<Skeleton>,
    rest: Vec<Quat>,
}

impl Animal {
    pub fn new(head: &str) -> Self {
        Self::placed(head, Axes::Gltf, WorldTransform::IDENTITY)
    }

    pub fn placed(head: &str, axes: Axes, base: WorldTransform) -> Self {
        let (mut world, library, skeleton) =
            (World::new(WorldSettings::default().with_axes(axes)), Library::new(), skeleton());
        let object = world.create(&skeleton, axes.outward().world_transform(base)).unwrap();
        let rig = rig(&library, head).unwrap();
        library.insert(&rig);
        library.insert(&skeleton);
        world.add_component(object, &rig).unwrap();
        let rest = skeleton.rest_matrices().iter().map(|it| Transform::from_matrix(it).rotation).collect();
        let mut animal = Self { world, object, library, rig, origin: base.position, skeleton, rest };
        animal.run(0.1);
        animal
    }

    pub fn out(&self) -> AxisMap {
        self.world.settings().axes.outward()
    }

    pub fn place(&self, point: Vec3) -> DVec3 {
        self.out().position(self.origin + point.as_dvec3())
    }

    pub fn point(&self, place: DVec3) -> Vec3 {
        (self.world.settings().axes.inward().position(place) - self.origin).as_vec3()
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / DT).round() as u32).for_each(|_| self.world.step(DT).unwrap());
    }

    /// A joint's position, and its turn from the rest pose.
    pub fn joint(&self, name: &str) -> (Vec3, Quat) {
        let index = self.skeleton.joint_index(name).unwrap();
        let joint = self.world.joint_in_world(self.object, index).unwrap();
        (
            self.point(joint.position),
            self.world.settings().axes.inward().rotation(joint.rotation) * self.rest[index].conjugate(),
        )
    }

    pub fn at(&self, name: &str) -> Vec3 {
        self.joint(name).0
    }

    pub fn pivot(&self) -> Vec3 {
        self.at("head") + self.joint("head").1 * Vec3::Z * 0.3
    }

    pub fn look(&self, point: Option<Vec3>) {
        self.world.set_look_targets([(self.object, point.map(|it| self.place(it)))]).unwrap();
    }

    pub fn show(&self, thrown: Object, position: Vec3, velocity: Vec3, radius: f32) {
        let thrown = Projectile::new(self.place(position), self.out().vector(velocity), self.out().length(radius))
            .with_object(thrown);
        self.world.set_catch_targets([(self.object, Some(thrown))]).unwrap();
    }

    pub fn status(&self) -> CatchStatus {
        self.world.catch_status(self.object).unwrap()
    }

    pub fn events(&self) -> impl Iterator<Item = EventKind> {
        self.world.events().iter().filter(|event| event.name == NameId::of("catch")).map(|event| event.kind)
    }

    pub fn walk(&mut self, by: Vec3) {
        let mut base = self.world.base(self.object).unwrap();
        base.position += self.out().vector(by).as_dvec3();
        self.world.set_base(self.object, base).unwrap();
    }

    pub fn block(&mut self, id: u64, low: [f32; 3], high: [f32; 3]) {
        let (low, high) = (Vec3::from(low), Vec3::from(high));
        let shape = SolidShape::new("block", ShapeSource::Box { half_size: (high - low) / 2.0 }).unwrap();
        let place = WorldTransform::new(self.place(low.midpoint(high)), Quat::IDENTITY);
        self.world.set_solid(Solid::new(id, &shape, place)).unwrap();
    }

    /// The distances from a point to the upper and the lower jaw.
    pub fn gaps(&self, point: Vec3) -> [f32; 2] {
        ["nose", "chin"].map(|tip| {
            let (hinge, line) = (self.at("jaw"), self.at(tip) - self.at("jaw"));
            point.distance(hinge + line * ((point - hinge).dot(line) / line.length_squared()).clamp(0.0, 1.0))
        })
    }
}

/// A host's physics for one ball.
#[derive(Clone, Copy, Debug)]
pub struct Ball {
    pub position: Vec3,
    pub velocity: Vec3,
}

impl Ball {
    pub fn through(point: Vec3, from: Vec3, seconds: f32) -> Self {
        Self { position: from, velocity: (point - from) / seconds - 0.5 * GRAVITY * seconds }
    }

    /// Straight into the middle of the region, after 0.8 s.
    pub fn easy() -> Self {
        Self::through(Vec3::new(0.2, 1.55, 1.3), Vec3::new(0.5, 1.2, 5.0), 0.8)
    }

    pub fn advance(&mut self, acceleration: Vec3, dt: f32) {
        self.position += (self.velocity + 0.5 * acceleration * dt) * dt;
        self.velocity += acceleration * dt;
    }

    /// Flies until it is gripped or has fallen, and returns the events.
    pub fn fly(
        &mut self,
        animal: &mut Animal,
        object: Object,
        dt: f32,
        push: impl Fn(&Self) -> Vec3,
    ) -> Vec<EventKind> {
        let mut events = Vec::new();
        while self.position.y > -1.0 && !events.contains(&EventKind::CatchGripped) {
            self.advance(GRAVITY + push(self), dt);
            if object != Object::NULL {
                let base =
                    WorldTransform { position: animal.place(self.position), ..animal.world.base(object).unwrap() };
                animal.world.set_base(object, base).unwrap();
            }
            animal.show(object, self.position, self.velocity, BALL);
            animal.world.step(dt).unwrap();
            events.extend(animal.events());
        }
        events
    }
}

pub fn calm(_: &Ball) -> Vec3 {
    Vec3::ZERO
}
