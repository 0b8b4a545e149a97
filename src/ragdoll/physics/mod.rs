//! The built-in back end. Each step builds a rapier world afresh from plain data, and keeps only plain data from it.
//!
//! So no solver state hides from a snapshot, and ragdolls that meet can share a world for just those steps.

mod contacts;
mod joints;
mod level;
mod limits;

use glam::Vec3;
use rapier3d::dynamics::{MassProperties, RigidBodyBuilder, RigidBodyHandle};
use rapier3d::geometry::{ColliderBuilder, NarrowPhase, SharedShape};
use rapier3d::math::Pose;
use rapier3d::pipeline::PhysicsWorld;

use self::contacts::{Matchmaker, Member};
use self::level::Level;
use super::body::{Body, BodyShape, Motion};
use super::doll::Link;
use super::{Doll, GRAVITY};
use crate::space::scenery::Scenery;

const STEPS_PER_SECOND: f32 = 60.0;
const SUBSTEPS_PER_SECOND: f32 = 480.0;
/// A longer frame is simulated only in part.
const MOST_STEPS: usize = 15;

/// Runs this frame for ragdolls whose clocks agree and that may touch.
pub(crate) fn simulate(dolls: &mut [&mut Doll], scenery: &Scenery) {
    let (origin, dt) = (dolls[0].origin, dolls[0].dt);
    if dt < 1e-5 {
        return;
    }
    let steps = ((dt * STEPS_PER_SECOND - 0.05).ceil() as usize).max(1);
    let (steps, seconds) = (steps.min(MOST_STEPS), dt / steps as f32);
    // Rapier must not see numbers that are out of range. Showing the frame gives such a ragdoll up.
    let in_range = |dolls: &[&mut Doll]| dolls.iter().all(|doll| doll.is_in_range());
    let level = in_range(dolls).then(|| Level::near(dolls, scenery, origin, dt));
    if let Some(level) = level.filter(|_| !dolls.iter().all(|doll| doll.is_asleep())) {
        dolls.iter_mut().for_each(|doll| doll.left = steps as f32 * seconds);
        for _ in 0..steps {
            step(dolls, &level, seconds);
            if !in_range(dolls) {
                break;
            }
        }
    }
    dolls.iter_mut().for_each(|doll| doll.left = 0.0);
}

fn step(dolls: &mut [&mut Doll], level: &Level, seconds: f32) {
    let (origin, left) = (dolls[0].origin, dolls[0].left);
    let substeps = (seconds * SUBSTEPS_PER_SECOND - 0.05).ceil().max(1.0);
    let substep = seconds / substeps;
    let mut world = PhysicsWorld::new();
    let (mut members, mut handles, mut memory) = (Vec::new(), Vec::new(), Vec::new());
    let mut joints = Vec::new();
    for (owner, doll) in dolls.iter_mut().enumerate() {
        doll.control(seconds);
        let (first, shift) = (members.len(), (doll.origin - origin).as_vec3());
        memory.extend(doll.contacts.drain(..).map(|contact| (first + usize::from(contact.body), contact)));
        for (index, (body, link)) in doll.bodies.iter().zip(&doll.links).enumerate() {
            let shape = shape(body.shape);
            members.push(Member::new(&shape, owner, index, body, &link.motion, seconds));
            let collider = ColliderBuilder::new(shape)
                .position(Pose::from_parts(Vec3::ZERO, body.shape_axes))
                .mass_properties(MassProperties::new(Vec3::ZERO, body.mass, body.inertia))
                .friction(doll.ragdoll.friction)
                .user_data(members.len() as u128);
            handles.push(world.insert(rigid_body(link, shift), collider).0);
        }
        for (index, (body, link)) in doll.bodies.iter().zip(&doll.links).enumerate().skip(1).filter(|it| it.1.1.dynamic)
        {
            let joint = joints::joint(body, &doll.links[body.parent], link, seconds, substep);
            let handle =
                world.impulse_joints.insert(handles[first + body.parent], handles[first + index], joint, false);
            joints::warm(&mut world, handle, link, substep);
            joints.push((owner, index, handle));
        }
    }
    level.add_to(&mut world, left);

    let settings = &mut world.integration_parameters;
    (settings.dt, settings.num_solver_iterations) = (seconds, substeps as usize);
    settings.num_internal_pgs_iterations = 2;

    // It also caps how fast a limit pushes back, in radians a second.
    settings.normalized_max_corrective_velocity = 20.0;
    settings.normalized_prediction_distance = members.iter().map(Member::margin).fold(0.0, f32::max);
    // Contacts are speculative instead. Stopping one body at an impact would tear it from the others.
    settings.max_ccd_substeps = 0;
    (settings.warmstart_joints, settings.contact_clustering, settings.contact_recycling) = (true, false, false);
    world.gravity = Vec3::NEG_Y * GRAVITY;
    world.narrow_phase = NarrowPhase::with_query_dispatcher(Matchmaker::new(members.clone(), memory, substep));
    world.step();

    for (member, &handle) in members.iter().zip(&handles) {
        let doll = &mut dolls[member.owner];
        let link = &mut doll.links[member.body];
        (link.motion, link.touching) = (motion(&world, handle, (doll.origin - origin).as_vec3()), false);
    }
    for (owner, body, handle) in joints {
        joints::remember(&world, handle, &mut dolls[owner].links[body], substep);
    }
    contacts::remember(&world, &members, dolls, substep);
}

fn shape(shape: BodyShape) -> SharedShape {
    match shape {
        BodyShape::Capsule { half_length, radius } => SharedShape::capsule_y(half_length.max(0.01 * radius), radius),
        BodyShape::Box { half_size } => SharedShape::cuboid(half_size.x, half_size.y, half_size.z),
    }
}

fn rigid_body(link: &Link, shift: Vec3) -> RigidBodyBuilder {
    let Motion { position, rotation, velocity, spin } = link.motion;
    let kind = if link.dynamic { RigidBodyBuilder::dynamic() } else { RigidBodyBuilder::kinematic_velocity_based() };
    kind.pose(Pose::from_parts(position + shift, rotation))
        .linvel(velocity)
        .angvel(spin)
        .can_sleep(false)
        .gyroscopic_forces_enabled(false)
}

fn motion(world: &PhysicsWorld, handle: RigidBodyHandle, shift: Vec3) -> Motion {
    let body = &world.bodies[handle];
    let Pose { translation, rotation, .. } = *body.position();
    Motion {
        position: translation - shift,
        rotation: rotation.normalize(),
        velocity: body.linvel(),
        spin: body.angvel(),
    }
}

/// How far ahead a body looks for contacts.
fn margin(body: &Body, speed: f32, seconds: f32) -> f32 {
    (0.06 * body.reach() + speed * seconds).min(10.0 * body.reach())
}
