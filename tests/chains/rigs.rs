//! Small skeletons, and what the tests do with them.
#![allow(dead_code, reason = "the benchmark uses a part of it")]

use std::f32::consts::TAU;
use std::sync::Arc;

use serde_json::{Value, json};
use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

pub const FRAME: f32 = 1.0 / 60.0;

/// Builds an authored asset and adds it to the library.
pub fn try_load(library: &Library, kind: &str, name: &str, mut json: Value) -> Result<Asset> {
    (json["kind"], json["version"]) = (kind.into(), 1.into());
    library.load_json(name, json.to_string().as_bytes())
}

pub fn load(library: &Library, kind: &str, name: &str, json: Value) -> Asset {
    try_load(library, kind, name, json).unwrap()
}

pub fn add_joint(joints: &mut Vec<Joint>, name: impl Into<String>, parent: usize, offset: Vec3) -> usize {
    joints.push(Joint::new(name, Some(parent as u16), Transform::from_translation(offset)));
    joints.len() - 1
}

/// `head` at a height of 2 m, and `s0` to `sN` below it, the first at `start` from it.
pub fn strand(start: Vec3, bone: Vec3, bones: usize) -> Arc<Skeleton> {
    let mut joints = vec![Joint::new("head", None, Transform::from_translation(Vec3::Y * 2.0))];
    (0..=bones)
        .fold(0, |parent, at| add_joint(&mut joints, format!("s{at}"), parent, if at == 0 { start } else { bone }));
    Skeleton::new("strand", joints, None).unwrap()
}

/// Five bones of 10 cm that hang from the head's own place.
pub fn rope() -> Arc<Skeleton> {
    strand(Vec3::ZERO, Vec3::Y * -0.1, 5)
}

/// Where a skirt's strand `around` (a share of the circle) is at `down` (a share of its length), from the hips.
/// The left thigh swings forward between two strands of eight.
pub fn skirt_point(around: f32, down: f32) -> Vec3 {
    let (angle, radius) = (TAU * around, 0.2 + 0.2 * down);
    Vec3::new(radius * libm::sinf(angle), 0.05 - 0.5 * down, radius * libm::cosf(angle))
}

/// `hips`, `thigh_l`, `thigh_r`, and eight strands `skirt_A_B` of `bones` bones.
pub fn skirted(bones: usize) -> Arc<Skeleton> {
    let mut joints = vec![Joint::new("hips", None, Transform::from_translation(Vec3::Y))];
    add_joint(&mut joints, "thigh_l", 0, Vec3::new(0.09, -0.08, 0.0));
    add_joint(&mut joints, "thigh_r", 0, Vec3::new(-0.09, -0.08, 0.0));
    for strand in 0..8 {
        let point = |level: usize| skirt_point(strand as f32 / 8.0, level as f32 / bones as f32);
        (0..=bones).fold(0, |parent, level| {
            let offset = if level == 0 { point(0) } else { point(level) - point(level - 1) };
            add_joint(&mut joints, format!("skirt_{strand}_{level}"), parent, offset)
        });
    }
    Skeleton::new("skirted", joints, None).unwrap()
}

pub fn skirt_set() -> Value {
    json!({"roots": Vec::from_iter((0..8).map(|strand| format!("skirt_{strand}_0"))), "links": {"closed": true}})
}

pub fn thighs() -> Value {
    let thigh = |joint| json!({"joint": joint, "capsule": {"to": [0, -0.55, 0], "radius": 0.075, "to_radius": 0.06}});
    json!([thigh("thigh_l"), thigh("thigh_r")])
}

/// One object with chains, alone in a world.
pub struct Rigged {
    pub world: World,
    pub object: Object,
    pub library: Library,
    pub skeleton: Arc<Skeleton>,
    pub chains: Arc<Chains>,
}

impl Rigged {
    pub fn new(skeleton: &Arc<Skeleton>, set: Value, shapes: Value) -> Self {
        Self::in_world(World::default(), skeleton, set, shapes)
    }

    pub fn in_world(mut world: World, skeleton: &Arc<Skeleton>, set: Value, shapes: Value) -> Self {
        let (library, object) =
            (Library::from_iter([skeleton]), world.create(skeleton, WorldTransform::IDENTITY).unwrap());
        let chains = load(&library, "chains", "chains", json!({"sets": [set]})).downcast().unwrap();
        world.add_component(object, load(&library, "colliders", "body", json!({"shapes": shapes}))).unwrap();
        world.add_component(object, &chains).unwrap();
        Self { world, object, library, skeleton: skeleton.clone(), chains }
    }

    pub fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.world.step(FRAME).unwrap());
    }

    pub fn move_to(&self, position: Vec3) {
        self.world.set_base(self.object, WorldTransform::new(position.as_dvec3(), Quat::IDENTITY)).unwrap();
    }

    /// Swings the base from side to side for so many frames, about a place.
    pub fn shake(&mut self, frames: usize, around: DVec3) {
        for _ in 0..frames {
            let time = self.world.frame().time as f32 + FRAME;
            let sway =
                Vec3::new(0.3 * libm::sinf(7.0 * time), 0.05 * libm::sinf(11.0 * time), 0.2 * libm::sinf(5.0 * time));
            let base = WorldTransform::new(around + sway.as_dvec3(), Quat::from_rotation_y(libm::sinf(3.0 * time)));
            self.world.set_base(self.object, self.world.settings().axes.outward().world_transform(base)).unwrap();
            self.run(1);
        }
    }

    pub fn turn(&self, joint: usize, rotation: Quat) {
        self.world
            .write_pose(self.object, joint, &[Transform { rotation, ..self.skeleton.joints()[joint].rest }])
            .unwrap();
    }

    pub fn set_weight(&self, weight: f32) {
        self.world.set_curves(self.object, [(NameId::of("chains_weight"), weight)]).unwrap();
    }

    pub fn matrices(&self) -> Vec<glam::Mat4> {
        let mut matrices = vec![glam::Mat4::IDENTITY; self.skeleton.joint_count()];
        self.world.model_matrices(self.object, &mut matrices).unwrap();
        matrices
    }

    /// Every joint, in base space.
    pub fn points(&self) -> Vec<Vec3> {
        self.matrices().iter().map(|matrix| matrix.w_axis.truncate()).collect()
    }

    /// The last joint, in base space.
    pub fn tip(&self) -> Vec3 {
        self.points()[self.skeleton.joint_count() - 1]
    }

    /// Every bone and link, in base space.
    pub fn edges(&self) -> Vec<[Vec3; 2]> {
        let (matrices, edges) = (self.matrices(), self.chains.edges(&self.skeleton).unwrap());
        edges.iter().map(|edge| edge.ends.map(|(joint, offset)| matrices[joint].transform_point3(offset))).collect()
    }

    /// The deepest that any point of a bone or a link is in any shape. It is negative if all are clear.
    pub fn depth(&self) -> f32 {
        let mut shapes = Vec::new();
        self.world.colliders(self.object, &mut shapes).unwrap();
        let points = self.edges().into_iter().flat_map(|[a, b]| (0..=16).map(move |at| a.lerp(b, at as f32 / 16.0)));
        points.flat_map(|point| shapes.iter().map(move |shared| -shared.shape.distance(point))).fold(f32::MIN, f32::max)
    }

    pub fn explanation(&self) -> String {
        let decisions = self.world.explain(self.object).unwrap();
        decisions.into_iter().find(|decision| decision.source.starts_with("chains")).unwrap().detail
    }
}

pub fn farthest(a: &[Vec3], b: &[Vec3]) -> f32 {
    assert!(a.iter().chain(b).all(|point| point.is_finite()));
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}
