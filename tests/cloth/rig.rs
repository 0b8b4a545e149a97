//! A square of cloth on a rail, with a limb that can carry a shape.

use std::sync::Arc;

pub use serde_json::{Value as Json, json};
pub use sinew::glam::{DVec3, Quat, Vec3, Vec4};
pub use sinew::*;

pub use crate::standard::{DT, grid};

/// Particles along each side of the usual square, whose first row is its top.
pub const SIDE: usize = 9;
/// The middle of its lower edge.
pub const HEM: usize = SIDE * SIDE - 1 - SIDE / 2;

pub fn square() -> MeshSource {
    on_rail(grid("square", SIDE))
}

pub fn on_rail(mut source: MeshSource) -> MeshSource {
    source.binding = MeshBinding::Rigid { joint: "rail".into() };
    source
}

/// A cloth of the mesh `square` that is pinned along its top, with these keys changed.
pub fn cloth_text(keys: Json) -> String {
    let mut cloth = json!({"kind": "cloth", "version": 1, "mesh": "square", "pins": [{"above": 0}]});
    cloth.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    cloth.to_string()
}

pub fn load_cloth(library: &Library, keys: Json) -> Result<Arc<Cloth>> {
    library.load_json("cape.json", cloth_text(keys).as_bytes())?.downcast()
}

pub fn library_of(sources: impl IntoIterator<Item = MeshSource>) -> Library {
    let library = Library::new();
    sources.into_iter().for_each(|source| library.insert(Mesh::new(source).unwrap()));
    let joints = ["rail", "limb"].map(|name| Joint::new(name, None, Transform::IDENTITY));
    library.insert(Skeleton::new("stand", joints.into(), None).unwrap());
    library
}

pub fn at(position: Vec3) -> WorldTransform {
    WorldTransform::new(position.as_dvec3(), Quat::IDENTITY)
}

/// The farthest that two shapes' vertices are apart.
pub fn gap(a: &[Vec3], b: &[Vec3]) -> f32 {
    assert!(a.len() == b.len() && a.iter().chain(b).all(|it| it.is_finite()));
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

pub struct Rig {
    pub library: Library,
    pub world: World,
    pub object: Object,
    pub cloth: Arc<Cloth>,
}

impl Rig {
    pub fn new(keys: Json) -> Self {
        Self::of([square()], keys)
    }

    pub fn of(sources: impl IntoIterator<Item = MeshSource>, keys: Json) -> Self {
        Self::within(WorldSettings::default(), library_of(sources), keys)
    }

    pub fn within(settings: WorldSettings, library: Library, keys: Json) -> Self {
        let (mut world, cloth) = (World::new(settings), load_cloth(&library, keys).unwrap());
        let object = world.create(&library.get("stand").unwrap(), WorldTransform::IDENTITY).unwrap();
        world.add_component(object, &cloth).unwrap();
        Self { library, world, object, cloth }
    }

    pub fn with_shapes(self, shapes: Json) -> Self {
        let text = json!({"kind": "colliders", "version": 1, "shapes": shapes}).to_string();
        self.world.add_component(self.object, self.library.load_json("shapes", text.as_bytes()).unwrap()).unwrap();
        self
    }

    pub fn pose_limb(&self, translation: Vec3, rotation: Quat) {
        self.world.write_pose(self.object, 1, &[Transform::new(translation, rotation)]).unwrap();
    }

    pub fn set_weight(&self, weight: f32) {
        self.world.set_curves(self.object, [("cloth_weight".into(), weight)]).unwrap();
    }

    pub fn step_at(&mut self, base: WorldTransform, dt: f32) {
        self.world.set_base(self.object, base).and(self.world.step(dt)).unwrap();
    }

    pub fn run(&mut self, seconds: f32) {
        (0..(seconds / DT).round() as usize).for_each(|_| self.world.step(DT).unwrap());
    }

    pub fn blow(&mut self, velocity: Vec3) {
        self.world.set_wind(Wind::new(velocity)).unwrap();
    }

    pub fn vertices(&self) -> [Vec<Vec3>; 2] {
        let [mut positions, mut normals] = [(); 2].map(|()| vec![Vec3::ZERO; self.cloth.mesh().vertex_count()]);
        self.world
            .deform_cloth(self.object, &self.cloth, &mut VertexBuffers::new(&mut positions, &mut normals))
            .unwrap();
        [positions, normals]
    }

    pub fn positions(&self) -> Vec<Vec3> {
        let [positions, _] = self.vertices();
        positions
    }

    pub fn rest(&self) -> &[Vec3] {
        &self.cloth.mesh().source().positions
    }

    pub fn stretch(&self) -> f32 {
        crate::standard::stretch(self.cloth.mesh().source(), &self.positions())
    }

    /// The deepest that a point along any edge is inside a shape.
    pub fn depth(&self) -> f32 {
        let (positions, mut shapes) = (self.positions(), Vec::new());
        self.world.colliders(self.object, &mut shapes).unwrap();
        let triangles = self.cloth.mesh().source().indices.as_chunks().0.iter();
        let sides =
            triangles.flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]).map(|it| it.map(|end| positions[end as usize]));
        let points = sides.flat_map(|[a, b]| (0..16).map(move |step| a.lerp(b, step as f32 / 16.0)));
        points.flat_map(|point| shapes.iter().map(move |it| -it.shape.distance(point))).fold(f32::MIN, f32::max)
    }

    /// What it says that it is doing.
    pub fn choice(&self) -> String {
        let decisions = self.world.explain(self.object).unwrap();
        decisions.into_iter().find(|decision| decision.source == "cloth cape").unwrap().choice
    }
}
