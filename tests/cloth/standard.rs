//! The cloth that speeds are stated for: 32 by 32 particles and 5,765 links. It hangs from a swaying rail, and ten
//! capsules push through it.
#![allow(dead_code)]

use std::f32::consts::TAU;
use std::sync::Arc;

use sinew::glam::Vec3;
use sinew::*;

pub const SIDE: usize = 32;
pub const CAPSULES: usize = 10;
pub const CAPSULE_RADIUS: f32 = 0.08;
/// From an upright capsule's middle to the middle of either end.
pub const CAPSULE_HALF_LENGTH: f32 = 0.12;
pub const THICKNESS: f32 = 0.01;
pub const FRICTION: f32 = 0.2;
pub const DT: f32 = 1.0 / 60.0;
/// The motion repeats after this many frames.
pub const PERIOD: usize = 120;

/// A square of 1 m that hangs from y = 0 and faces +Z, row by row.
pub fn grid(name: &str, side: usize) -> MeshSource {
    let point =
        |it: usize| Vec3::new((it % side) as f32, -((it / side) as f32), 0.0) / (side - 1) as f32 - Vec3::X * 0.5;
    let cells = (0..side * (side - 1)).filter(|it| it % side + 1 < side);
    let indices = cells.flat_map(|it| [it, it + side, it + 1, it + 1, it + side, it + side + 1].map(|it| it as u32));
    MeshSource::new(name, (0..side * side).map(point).collect(), indices.collect())
}

fn wave(frame: usize, turns: f32, phase: f32) -> f32 {
    (TAU * ((frame % PERIOD) as f32 / PERIOD as f32 * turns + phase)).sin()
}

pub fn rail(frame: usize) -> Vec3 {
    Vec3::new(0.1, 0.0, 0.15) * (wave(frame, 2.0, 0.75) + 1.0)
}

/// What the capsules do.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Capsules {
    /// They stand out of reach.
    Away,
    /// They stand in front of the cloth, which is drawn over them.
    Still,
    /// They go with the rail, and push the cloth from behind, as limbs do.
    Pushing,
}

/// Its middle.
pub fn capsule(capsules: Capsules, index: usize, frame: usize) -> Vec3 {
    let (column, row) = ((index % 5) as f32, (index / 5) as f32);
    if capsules != Capsules::Pushing {
        return Vec3::new(0.2 * column - 0.3, -0.35 - 0.4 * row, if capsules == Capsules::Still { 0.2 } else { 5.0 });
    }
    let push = (wave(frame, 1.0 + (index % 2) as f32, 0.75) + 1.0) * (0.07 + 0.04 * row);
    rail(frame) + Vec3::new(0.2 * column - 0.4, -0.35 - 0.4 * row, push - 0.11)
}

/// The most that a side of a triangle is longer than at rest, as a share.
pub fn stretch(mesh: &MeshSource, positions: &[Vec3]) -> f32 {
    let sides = mesh.indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let lengths =
        |[a, b]: [usize; 2]| (positions[a].distance(positions[b]), mesh.positions[a].distance(mesh.positions[b]));
    sides.map(|ends| lengths(ends.map(|it| it as usize))).map(|(now, rest)| now / rest - 1.0).fold(0.0, f32::max)
}

pub fn pose(capsules: Capsules, frame: usize) -> Vec<Transform> {
    let places = (0..CAPSULES).map(|index| capsule(capsules, index, frame) - rail(frame));
    [rail(frame)].into_iter().chain(places).map(Transform::from_translation).collect()
}

/// The skeleton "rail", the colliders "capsules" and the cloth "cloth", with so many steps in a frame.
pub fn package(capsules: Capsules, steps: u32, tethers: bool) -> Result<cook::Package> {
    let joint = |(index, rest): (usize, Transform)| Joint::new(format!("j{index}"), (index > 0).then_some(0), rest);
    let skeleton = Skeleton::new("rail", pose(capsules, 0).into_iter().enumerate().map(joint).collect(), None)?;
    let (mut package, mut source) = (cook::Package::default(), grid("square", SIDE));
    source.binding = MeshBinding::Rigid { joint: "j0".into() };
    package.add(skeleton);
    package.add(Mesh::new(source)?);
    let shape = |joint: usize| {
        let (half, radius) = (CAPSULE_HALF_LENGTH, CAPSULE_RADIUS);
        format!(
            r#"{{"joint": "j{joint}", "capsule": {{"from": [0, -{half}, 0], "to": [0, {half}, 0], "radius": {radius}}}}}"#
        )
    };
    let shapes = (1..=CAPSULES).map(shape).collect::<Vec<_>>().join(",");
    let colliders = format!(r#"{{"kind": "colliders", "version": 1, "shapes": [{shapes}]}}"#);
    let cloth = format!(
        r#"{{"kind": "cloth", "version": 1, "mesh": "square", "pins": [{{"above": 0}}],
            "fabric": {{"shear": 1, "bend": 0.3, "compression": 0, "air_pressure": 0, "tethers": {tethers}, "thickness": {THICKNESS}, "friction": {FRICTION}}},
            "motion": {{"rate": {}, "damping": 0, "drag": 0.5}}}}"#,
        60 * steps,
        tethers = if tethers { 3 } else { 0 }
    );
    package.add_document(JsonDocument::parse("capsules", colliders.as_bytes())?);
    package.add_document(JsonDocument::parse("cloth", cloth.as_bytes())?);
    Ok(package)
}

pub struct Standard {
    pub world: World,
    pub object: Object,
    pub cloth: Arc<Cloth>,
    poses: Vec<Vec<Transform>>,
    frame: usize,
}

impl Standard {
    /// With so many steps in a frame.
    pub fn new(steps: u32, tethers: bool, settings: WorldSettings) -> Result<Self> {
        Self::among(Capsules::Pushing, steps, tethers, settings)
    }

    pub fn among(capsules: Capsules, steps: u32, tethers: bool, settings: WorldSettings) -> Result<Self> {
        let library = Library::new();
        library.load_package(&package(capsules, steps, tethers)?.to_bytes()?)?;
        let cloth: Arc<Cloth> = library.get("cloth")?;
        let mut world = World::new(settings);
        let object = world.create(&library.get("rail")?, WorldTransform::IDENTITY)?;
        world.add_component(object, library.get::<Colliders>("capsules")?)?;
        world.add_component(object, &cloth)?;
        world.step(DT)?;
        Ok(Self { world, object, cloth, poses: (0..PERIOD).map(|frame| pose(capsules, frame)).collect(), frame: 0 })
    }

    pub fn step(&mut self) -> Result<()> {
        self.frame += 1;
        self.world.write_pose(self.object, 0, &self.poses[self.frame % PERIOD])?;
        self.world.step(DT)
    }

    pub fn read(&self, positions: &mut [Vec3], normals: &mut [Vec3]) -> Result<()> {
        self.world.deform_cloth(self.object, &self.cloth, &mut VertexBuffers::new(positions, normals))
    }
}
