//! Generates a ragdoll's bodies from a skeleton and its meshes.

mod creature;
mod flesh;
mod human;

use std::sync::Arc;

use glam::Vec3;

use super::GRAVITY;
use super::assemble::placed;
use super::format::{BodyFormat, MuscleFormat, ShapeFormat};
use crate::base::error::Result;
use crate::base::transform::Transform;
use crate::rig::retarget::humanoid::Humanoid;
use crate::rig::{Mesh, Skeleton};

/// Kilograms in a cubic metre of bodies. They overlap at the joints, so it is less than that of flesh.
const DENSITY: f32 = 850.0;

/// `frames` is the reference pose in base space. A human that stands in it gets a human's bodies.
pub(super) fn generate(
    skeleton: &Skeleton,
    frames: &[Transform],
    meshes: &[Arc<Mesh>],
    mass: Option<f32>,
) -> Result<Vec<BodyFormat>> {
    let flesh = flesh::Flesh::new(skeleton, frames, meshes)?;
    Ok(match Humanoid::detect(skeleton).ok().filter(|parts| human::stands(parts, frames)) {
        Some(parts) => human::bodies(skeleton, frames, &parts, &flesh, mass),
        None => creature::bodies(skeleton, frames, &flesh, mass),
    })
}

fn mass_of(shapes: impl Iterator<Item = ShapeFormat>) -> f32 {
    DENSITY * shapes.map(|shape| placed(shape).0.volume()).sum::<f32>()
}

/// Muscles whose strengths are shares of the torque that `mass` exerts on a lever of `length`.
fn muscle(shares: [f32; 3], mass: f32, length: f32) -> MuscleFormat {
    let (strength, pace) = (shares.map(|share| share * mass * GRAVITY * length), (length / GRAVITY).sqrt());
    // Full strength comes at an error of a sixth of a radian.
    let stiffness = 6.0 * Vec3::from(strength).max_element();
    MuscleFormat {
        strength: strength.map(short),
        stiffness: short(stiffness),
        damping: short(stiffness * 0.2 * pace),
        top_speed: short(7.0 / pace),
    }
}

/// Three significant digits, so that the file is pleasant to edit.
fn short(value: f32) -> f32 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

/// To a tenth of a millimetre.
fn point(point: Vec3) -> [f32; 3] {
    point.to_array().map(|value| (value * 1e4).round() / 1e4 + 0.0)
}

fn direction(direction: Vec3) -> [f32; 3] {
    point(direction.normalize_or(Vec3::Y))
}

/// A capsule whose surface ends at two points.
fn capsule(from: Vec3, to: Vec3, radius: f32) -> ShapeFormat {
    let inset = (to - from).normalize_or_zero() * radius.min(0.5 * from.distance(to));
    ShapeFormat::Capsule { from: point(from + inset), to: point(to - inset), radius: short(radius.max(1e-3)) }
}
