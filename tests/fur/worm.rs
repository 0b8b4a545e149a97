//! A skinned tube along Z, 4 m long and 0.8 m across, with a clip that bends and twists it.
#![allow(dead_code, reason = "the tests and the benchmark each use a part")]

use std::f32::consts::TAU;
use std::sync::Arc;

use sinew::glam::{Mat4, Quat, Vec3, Vec4};
use sinew::*;

pub const DT: f32 = 1.0 / 60.0;
const JOINTS: usize = 20;
const SIDES: usize = 24;
const RINGS: usize = 41;

fn joint_z(joint: usize) -> f32 {
    4.0 * joint as f32 / JOINTS as f32 - 2.0
}

pub fn skeleton() -> Arc<Skeleton> {
    let joint = |index: usize| {
        let z = if index == 0 { joint_z(0) } else { joint_z(1) - joint_z(0) };
        Joint::new(
            format!("j{index}"),
            index.checked_sub(1).map(|it| it as u16),
            Transform::from_translation(Vec3::Z * z),
        )
    };
    Skeleton::new("worm", (0..JOINTS).map(joint).collect(), Some(0)).unwrap()
}

/// Each vertex has four weights. Its front half is painted red.
pub fn skin(method: SkinningMethod) -> MeshSource {
    let normal = |vertex: usize| Quat::from_rotation_z(TAU * (vertex % SIDES) as f32 / SIDES as f32) * Vec3::X;
    let point = |vertex: usize| (0.4 * normal(vertex)).with_z((vertex / SIDES) as f32 / 10.0 - 2.0);
    let quad = |at: usize| {
        let next = at - at % SIDES + (at + 1) % SIDES;
        [at, next, next + SIDES, at, next + SIDES, at + SIDES].map(|it| it as u32)
    };
    let positions = (0..SIDES * RINGS).map(point).collect();
    let mut mesh = MeshSource::new("skin", positions, (0..SIDES * (RINGS - 1)).flat_map(quad).collect());
    mesh.normals = (0..SIDES * RINGS).map(normal).collect();
    mesh.colors = mesh.positions.iter().map(|point| Vec4::new(f32::from(point.z > 0.0), 0.5, 0.5, 1.0)).collect();
    let (mut indices, mut weights) = (Vec::new(), Vec::new());
    for point in &mesh.positions {
        let first = ((point.z + 2.0) * 5.0 - 1.5).clamp(0.0, (JOINTS - 4) as f32) as usize;
        indices.extend((first..first + 4).map(|joint| joint as u16));
        weights.extend((first..first + 4).map(|joint| (0.5 - (point.z - joint_z(joint) - 0.1).abs()).max(0.01)));
    }
    let binds = (0..JOINTS).map(|joint| Mat4::from_translation(Vec3::Z * -joint_z(joint))).collect();
    let mut skin = Skin::new((0..JOINTS).map(|joint| format!("j{joint}")).collect(), binds, 4, indices, weights);
    skin.method = method;
    mesh.binding = MeshBinding::Skinned { skin };
    mesh
}

fn wriggle(skeleton: &Arc<Skeleton>) -> Arc<Clip> {
    let (mut source, times) = (ClipSource::new("wriggle"), (0..=20).map(|key| key as f32 / 10.0));
    for joint in 0..JOINTS {
        let turn = |time: f32| {
            Quat::from_scaled_axis(Vec3::new(0.03, 0.08, 0.12) * (TAU * (time / 2.0 + joint as f32 / 15.0)).sin())
        };
        let rotation = Some(RotationKeys::linear(times.clone().collect(), times.clone().map(turn)));
        source.joints.push(JointTrack { joint, rotation, ..Default::default() });
    }
    source.looping = true;
    Clip::new(skeleton, &source, &ClipSettings::default()).unwrap()
}

pub fn library(mesh: MeshSource) -> Library {
    let skeleton = skeleton();
    [Asset::from(wriggle(&skeleton)), Mesh::new(mesh).unwrap().into(), skeleton.into()].into_iter().collect()
}

/// A fur's file with these keys.
pub fn json(keys: &str) -> String {
    format!(r#"{{"kind": "fur", "version": 1, "mesh": "skin", "skeleton": "worm", "comb": [0, 0, -1], {keys}}}"#)
}

pub fn load(library: &Library, keys: &str) -> Result<Arc<Fur>> {
    library.load_json("coat.json", json(keys).as_bytes())?.downcast()
}

pub struct Worm {
    pub world: World,
    pub library: Library,
    pub object: Object,
    pub fur: Arc<Fur>,
}

impl Worm {
    pub fn new(keys: &str) -> Self {
        Self::in_world(WorldSettings::default(), skin(SkinningMethod::Linear), keys)
    }

    pub fn in_world(settings: WorldSettings, mesh: MeshSource, keys: &str) -> Self {
        let (mut world, library) = (World::new(settings), library(mesh));
        let (fur, object) =
            (load(&library, keys).unwrap(), world.create(&skeleton(), WorldTransform::IDENTITY).unwrap());
        world.add_component(object, fur.mesh()).and(world.add_component(object, &fur)).unwrap();
        Self { world, library, object, fur }
    }

    pub fn wriggling(self) -> Self {
        self.world.set_layers(self.object, &[Layer::new(&self.library.get("wriggle").unwrap())]).unwrap();
        self
    }

    pub fn blow(&mut self, velocity: Vec3, gusts: f32) -> &mut Self {
        self.world.set_wind(Wind::new(velocity).with_gusts(gusts)).unwrap();
        self
    }

    pub fn set(&mut self, curve: &str, value: f32) -> &mut Self {
        self.world.set_curves(self.object, [(curve.into(), value)]).unwrap();
        self
    }

    pub fn run(&mut self, frames: usize) -> &mut Self {
        (0..frames).for_each(|_| self.world.step(DT).unwrap());
        self
    }

    pub fn feathers(&self) -> Vec<FeatherInstance> {
        let mut feathers = vec![FeatherInstance::default(); self.fur.feather_roots().len()];
        self.world.feathers(self.object, &self.fur, &mut feathers).unwrap();
        feathers
    }

    pub fn hairs(&self) -> Vec<ShellOffset> {
        let mut offsets = vec![ShellOffset::default(); self.fur.mesh().vertex_count()];
        self.world.shell_offsets(self.object, &self.fur, &mut offsets).unwrap();
        offsets
    }

    /// Each feather's hinge, and its degrees from the skin of the straight tube.
    pub fn lifts(&self) -> Vec<(Vec3, f32)> {
        let lift = |feather: &FeatherInstance| {
            let (hinge, shaft) = (Vec3::from(feather.position), Quat::from_array(feather.rotation) * Vec3::Z);
            (hinge, shaft.dot(hinge.with_z(0.0).normalize()).atan2(-shaft.z).to_degrees())
        };
        self.feathers().iter().map(lift).collect()
    }

    /// The mean lift of the feathers whose hinges are chosen.
    pub fn lift_where(&self, chosen: impl Fn(Vec3) -> bool) -> f32 {
        let lifts: Vec<f32> = self.lifts().iter().filter(|it| chosen(it.0)).map(|it| it.1).collect();
        lifts.iter().sum::<f32>() / lifts.len() as f32
    }

    pub fn lift(&self) -> f32 {
        self.lift_where(|_| true)
    }
}

/// The farthest that a tip is from its twin.
pub fn tips_apart(ours: &[FeatherInstance], theirs: &[FeatherInstance]) -> f32 {
    assert_eq!(ours.len(), theirs.len());
    let apart = ours.iter().zip(theirs).map(|(a, b)| a.transform_point(Vec3::Z).distance(b.transform_point(Vec3::Z)));
    apart.max_by(f32::total_cmp).unwrap()
}

/// The farthest that a hinge is from its place on the mesh as the CPU skins it.
pub fn hinge_error(world: &World, object: Object, fur: &Fur) -> f32 {
    let mut skin = vec![Vec3::ZERO; fur.mesh().vertex_count()];
    world.deform(object, fur.mesh(), &mut VertexBuffers::new(&mut skin, &mut [])).unwrap();
    let mut feathers = vec![FeatherInstance::default(); fur.feather_roots().len()];
    world.feathers(object, fur, &mut feathers).unwrap();
    let error = |(feather, root): (&FeatherInstance, &FeatherRoot)| {
        let [a, b, c] = root.vertices.map(|vertex| skin[vertex as usize]);
        (a + (b - a) * root.shares[0] + (c - a) * root.shares[1]).distance(feather.position.into())
    };
    feathers.iter().zip(fur.feather_roots()).map(error).max_by(f32::total_cmp).unwrap()
}
