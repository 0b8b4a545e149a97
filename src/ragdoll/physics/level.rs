//! The part of the built-in scene that some ragdolls can reach in a frame.

use glam::{DVec3, Mat3, Quat, Vec3};
use rapier3d::dynamics::{CoefficientCombineRule, RigidBodyBuilder};
use rapier3d::geometry::{ColliderBuilder, SharedShape};
use rapier3d::math::Pose;
use rapier3d::pipeline::PhysicsWorld;

use crate::base::transform::WorldTransform;
use crate::ik::turn::to_vector;
use crate::ragdoll::Doll;
use crate::ragdoll::body::Motion;
use crate::space::scenery::Scenery;
use crate::space::solid::Solid;

/// A solid that moves faster than this, in metres a second, has jumped, and drags nothing along.
const FASTEST: f32 = 100.0;

/// Shapes, each as it is at the end of the frame.
pub(super) struct Level(Vec<(SharedShape, Motion)>);

impl Level {
    /// Also wakes the ragdolls whose surroundings have changed.
    pub fn near(dolls: &mut [&mut Doll], scenery: &Scenery, origin: DVec3, dt: f32) -> Self {
        let (mut low, mut high, mut layers) = (Vec3::MAX, Vec3::MIN, 0);
        for doll in dolls.iter() {
            let [from, to] = doll.reach_in(dt).map(|corner| (corner - origin).as_vec3());
            (low, high, layers) = (low.min(from), high.max(to), layers | doll.ragdoll.layers);
        }
        let (center, half) = (origin + low.midpoint(high).as_dvec3(), 0.5 * (high - low));
        let solids = scenery.within(center, half, layers);
        let before = |id: u64| dolls.iter().flat_map(|doll| &doll.solids).find(|it| it.0 == id).map(|it| it.1);
        let places: Vec<_> = solids.iter().map(|solid| before(solid.id).unwrap_or(solid.transform)).collect();
        for doll in dolls.iter_mut() {
            let now = solids.iter().map(|solid| (solid.id, solid.transform));
            if !now.clone().eq(doll.solids.iter().copied()) {
                doll.solids.clear();
                doll.solids.extend(now);
                doll.wake();
            }
        }
        if dolls.iter().all(|doll| doll.is_asleep()) {
            return Self(Vec::new());
        }
        let piece = |(solid, before): (&&Solid, WorldTransform)| {
            let (shape, at, rotation) = shape(solid, center, half)?;
            let velocity = (at - before.transform_point(solid.transform.inverse_transform_point(at))).as_vec3() / dt;
            let spin = to_vector(solid.transform.rotation * before.rotation.conjugate()) / dt;
            let still = Motion { position: (at - origin).as_vec3(), rotation, ..Motion::default() };
            let moves = before != solid.transform && velocity.length() < FASTEST;
            Some((shape, if moves { Motion { velocity, spin, ..still } } else { still }))
        };
        Self(solids.iter().zip(places).filter_map(piece).collect())
    }

    /// `left` is the time to the end of the frame.
    pub fn add_to(&self, world: &mut PhysicsWorld, left: f32) {
        for (shape, motion) in &self.0 {
            // The ragdoll's own coefficient is the contact's.
            let collider = ColliderBuilder::new(shape.clone())
                .friction(1.0)
                .friction_combine_rule(CoefficientCombineRule::Multiply);
            let Motion { position, rotation, velocity, spin } = motion.after(-left);
            let pose = Pose::from_parts(position, rotation);
            if velocity == Vec3::ZERO && spin == Vec3::ZERO {
                world.insert_collider(collider.position(pose), None);
            } else {
                let body = RigidBodyBuilder::kinematic_velocity_based().pose(pose).linvel(velocity).angvel(spin);
                world.insert(body, collider.density(0.0));
            }
        }
    }
}

/// As much of a solid as lies in a box, with its place. Cutting it there keeps its numbers small.
fn shape(solid: &Solid, center: DVec3, half: Vec3) -> Option<(SharedShape, DVec3, Quat)> {
    let place = &solid.transform;
    let (middle, half) =
        (place.inverse_transform_point(center), Mat3::from_quat(place.rotation.conjugate()).abs() * half / place.scale);
    if let Some(own) = solid.shape.box_half_size() {
        let (low, high) = ((middle - 1.5 * half).max(-own), (middle + 1.5 * half).min(own));
        let size = (high - low) * (0.5 * place.scale);
        let cuboid =
            || (SharedShape::cuboid(size.x, size.y, size.z), place.transform_point(low.midpoint(high)), place.rotation);
        return (size.min_element() > 0.0).then(cuboid);
    }
    let mut corners = Vec::new();
    solid.shape.triangles_within([middle - half, middle + half], |triangle| {
        corners.extend(triangle.map(|corner| (corner - middle) * place.scale));
    });
    let triangles = (0..corners.len() as u32 / 3).map(|it| [3 * it, 3 * it + 1, 3 * it + 2]).collect();
    SharedShape::trimesh(corners, triangles).ok().map(|mesh| (mesh, place.transform_point(middle), place.rotation))
}
