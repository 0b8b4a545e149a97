//! Answers scene queries with Godot's physics.

use godot::classes::{
    CapsuleShape3D, CollisionObject3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D,
    PhysicsShapeQueryParameters3D, SphereShape3D,
};
use godot::obj::NewGd;
use godot::prelude::*;
use sinew::glam::{Mat4, Quat, Vec3};
use sinew::{QueryKind, Result, SceneAnswer, SceneHit, SceneQuery, World};

use crate::convert::{mat4, rigid, transform3d, vec3, vector3};

type Space = PhysicsDirectSpaceState3D;

/// Godot's solvers need a shape with some size.
const LEAST_RADIUS: f32 = 0.001;
/// A sweep stops at the surface, so the contact is looked for this much farther out.
const CONTACT_MARGIN: f32 = 0.005;

pub struct Caster {
    ray: Gd<PhysicsRayQueryParameters3D>,
    shape: Gd<PhysicsShapeQueryParameters3D>,
    sphere: Gd<SphereShape3D>,
    capsule: Gd<CapsuleShape3D>,
    queries: Vec<SceneQuery>,
    answers: Vec<SceneAnswer>,
}

impl Caster {
    pub fn new() -> Self {
        Self {
            ray: NewGd::new_gd(),
            shape: NewGd::new_gd(),
            sphere: NewGd::new_gd(),
            capsule: NewGd::new_gd(),
            queries: Vec::new(),
            answers: Vec::new(),
        }
    }

    /// Answers every open query.
    pub fn answer(&mut self, world: &World, space: &mut Space) -> Result<()> {
        self.queries.clear();
        self.answers.clear();
        world.scene_queries(&mut self.queries)?;
        for index in 0..self.queries.len() {
            let query = self.queries[index];
            let hit = if query.kind == QueryKind::Ray { self.ray(&query, space) } else { self.shape(&query, space) };
            self.answers.push(query.answer(hit));
        }
        world.answer_scene_queries(self.answers.iter().copied())
    }

    fn ray(&mut self, query: &SceneQuery, space: &mut Space) -> Option<SceneHit> {
        let origin = query.origin.as_vec3();
        self.ray.set_from(vector3(origin));
        self.ray.set_to(vector3(origin + query.direction * query.distance));
        self.ray.set_collision_mask(query.layers);
        self.ray.set_exclude(&excluded(query));
        let hit = hit(&space.intersect_ray(&self.ray), "position")?;
        Some(with_distance(hit, hit.position.distance(query.origin) as f32))
    }

    fn shape(&mut self, query: &SceneQuery, space: &mut Space) -> Option<SceneHit> {
        let (origin, radius) = (query.origin.as_vec3(), query.radius.max(LEAST_RADIUS));
        let axis = query.half_axis.try_normalize();
        if axis.is_some() {
            self.capsule.set_radius(radius);
            self.capsule.set_height(2.0 * (query.half_axis.length() + radius));
            self.shape.set_shape(&self.capsule);
        } else {
            self.sphere.set_radius(radius);
            self.shape.set_shape(&self.sphere);
        }
        self.shape.set_collision_mask(query.layers);
        self.shape.set_exclude(&excluded(query));
        let rotation = axis.map_or(Quat::IDENTITY, |axis| Quat::from_rotation_arc(Vec3::Y, axis));

        // `cast_motion` overlooks what the shape starts in.
        let at_start = self.touch(space, rotation, origin, 0.0);
        if query.kind == QueryKind::Overlap {
            let reach = |normal: Vec3| query.radius + query.half_axis.dot(normal).abs();
            let depth = |hit: &SceneHit| (hit.position - query.origin).as_vec3().dot(hit.normal) + reach(hit.normal);
            return at_start.map(|hit| with_distance(hit, depth(&hit).max(0.0)));
        }
        at_start.or_else(|| {
            let motion = query.direction * query.distance;
            self.shape.set_motion(vector3(motion));
            let shares = space.cast_motion(&self.shape);
            let (free, touching) = (shares.get(0).filter(|&share| share < 1.0)?, shares.get(1)?);
            let hit = self.touch(space, rotation, origin + motion * touching, CONTACT_MARGIN)?;
            Some(with_distance(hit, free * query.distance))
        })
    }

    fn touch(&mut self, space: &mut Space, rotation: Quat, centre: Vec3, margin: f32) -> Option<SceneHit> {
        self.shape.set_transform(transform3d(Mat4::from_rotation_translation(rotation, centre)));
        self.shape.set_motion(Vector3::ZERO);
        self.shape.set_margin(margin);
        hit(&space.get_rest_info(&self.shape), "point")
    }
}

fn with_distance(mut hit: SceneHit, distance: f32) -> SceneHit {
    hit.distance = distance;
    hit
}

fn excluded(query: &SceneQuery) -> Array<Rid> {
    node::<CollisionObject3D>(query.ignore.cast_signed()).map(|body| body.get_rid()).into_iter().collect()
}

fn node<T: GodotClass>(id: i64) -> Option<Gd<T>> {
    Gd::try_from_instance_id(InstanceId::try_from_i64(id)?).ok()
}

/// Reads one of Godot's results, which is empty for a miss.
fn hit(result: &VarDictionary, point_key: &str) -> Option<SceneHit> {
    let vector = |key: &str| result.get(key)?.try_to().ok().map(vec3).filter(|vector| vector.is_finite());
    let hit = SceneHit::new(vector(point_key)?.as_dvec3(), vector("normal")?.try_normalize()?, 0.0);
    let id = result.get("collider_id").and_then(|id| id.try_to::<i64>().ok()).unwrap_or(0);
    let place = node::<Node3D>(id).map(|body| mat4(body.get_global_transform())).filter(Mat4::is_finite);
    Some(place.map_or(hit, |place| hit.on_body(id.cast_unsigned(), rigid(&place))))
}
