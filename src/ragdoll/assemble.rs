//! Checks the bodies that a file lists, and joins them to each other and to the skeleton.

use glam::{Quat, Vec3};

use super::asset::Binding;
use super::body::{Body, BodyShape};
use super::format::{BodyFormat, LimitsFormat, MuscleFormat, ShapeFormat};
use super::joint::Limits;
use super::muscle::Muscle;
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::transform::Transform;
use crate::ik::turn::{about, between};
use crate::rig::Skeleton;
use crate::space::shape::Capsule;

const LENGTHS: std::ops::RangeInclusive<f32> = 1e-4..=1e3;
const MASSES: std::ops::RangeInclusive<f32> = 1e-6..=1e7;

/// `frames` is the reference pose in base space, in which the figure is turned by `facing`.
pub(super) fn assemble(
    listed: &[BodyFormat],
    skeleton: &Skeleton,
    frames: &[Transform],
    facing: Quat,
    checks: Checks,
) -> Result<(Vec<Body>, Vec<Binding>)> {
    let mut builder = Builder { checks, skeleton, frames, facing, bodies: vec![], bindings: vec![], centers: vec![] };
    for (index, body) in listed.iter().enumerate() {
        let unique = listed[..index].iter().all(|other| other.name != body.name);
        checks.that(
            format!("bodies[{index}].name"),
            unique,
            format_args!("two bodies are called \"{}\"", body.name),
        )?;
        builder.add(index, body)?;
    }
    builder.steady_the_light();
    builder.let_overlaps_pass();
    Ok((builder.bodies, builder.bindings))
}

struct Builder<'a> {
    checks: Checks<'a>,
    skeleton: &'a Skeleton,
    /// The reference pose in base space.
    frames: &'a [Transform],
    facing: Quat,
    bodies: Vec<Body>,
    bindings: Vec<Binding>,
    /// In the figure's axes.
    centers: Vec<Vec3>,
}

/// Checks of one body, whose errors name it.
#[derive(Clone, Copy)]
struct BodyChecks<'a> {
    checks: Checks<'a>,
    index: usize,
    name: &'a str,
}

impl BodyChecks<'_> {
    fn that(self, key: &str, holds: bool, rule: impl std::fmt::Display) -> Result<()> {
        self.checks.that(
            format_args!("bodies[{}].{key}", self.index),
            holds,
            format_args!("body \"{}\": {rule}", self.name),
        )
    }

    fn within(self, key: &str, value: f32, range: std::ops::RangeInclusive<f32>) -> Result<f32> {
        let (low, high) = (range.start(), range.end());
        self.that(key, range.contains(&value), format_args!("it is {value}, but must be from {low} to {high}"))
            .map(|()| value)
    }

    fn point(self, key: &str, point: [f32; 3]) -> Result<Vec3> {
        point.iter().try_for_each(|&value| self.within(key, value, -1e4..=1e4).map(drop)).map(|()| point.into())
    }

    fn direction(self, key: &str, direction: [f32; 3]) -> Result<Vec3> {
        let direction = self.point(key, direction)?.normalize_or_zero();
        self.that(key, direction != Vec3::ZERO, "it has no length").map(|()| direction)
    }

    fn range(self, key: &str, [low, high]: [f32; 2], widest: f32) -> Result<[f32; 2]> {
        self.that(key, low <= high, format_args!("the limits are inverted: {low} is above {high}"))?;
        Ok([self.within(key, low, -widest..=widest)?, self.within(key, high, -widest..=widest)?].map(f32::to_radians))
    }
}

impl Builder<'_> {
    fn add(&mut self, index: usize, format: &BodyFormat) -> Result<()> {
        let (checks, inward) = (BodyChecks { checks: self.checks, index, name: &format.name }, self.facing.conjugate());
        let joint = self.checks.at(format!("bodies[{index}].joint"), self.skeleton.joint_index(&format.joint))?;
        let below = self.bindings.iter().any(|it| self.skeleton.is_within(it.joint, joint));
        checks.that("joint", !below, "an earlier body is on this joint or below it")?;
        let bound = |joint| self.bindings.iter().position(|binding| binding.joint == joint);
        let parent = self.skeleton.chain_to_top(joint).find_map(bound);
        checks.that("joint", parent.is_some() || index == 0, "it is not below the first body's joint")?;
        let rule = if index == 0 { "the first body hangs from nothing, so it has none" } else { "they are missing" };
        checks.that("limits", format.limits.is_some() == (index > 0), rule)?;
        let (mass, parent) = (checks.within("mass", format.mass, MASSES)?, parent.unwrap_or(0));
        let (shape, center, axes) = shape(checks, format.shape)?;
        self.centers.push(inward * center);
        let limits = format.limits.map_or(Ok(Limits::default()), |it| limits(checks, it, inward))?;
        let (frame, above) =
            (self.frames[joint], self.skeleton.parent(joint).map_or(Transform::IDENTITY, |it| self.frames[it]));
        checks.that("joint", above.scale.min_element() > 1e-9, "a joint above it is mirrored or has no size")?;
        let at = inward * frame.translation;
        self.bodies.push(Body {
            parent,
            mass,
            inertia: shape.gyration() * mass,
            shape,
            shape_axes: (inward * axes).normalize(),
            anchor: at - self.centers[index],
            parent_anchor: at - self.centers[parent],
            limits,
            muscle: format
                .muscle
                .map_or(Ok(Muscle { top_speed: 1.0, ..Muscle::default() }), |it| muscle(checks, it))?,
            ignores: 0,
        });
        let mount = Transform::new(-self.centers[parent], inward) * above;
        self.bindings.push(Binding { joint, turn: (frame.rotation.conjugate() * self.facing).normalize(), mount });
        Ok(())
    }

    /// Iterative solvers cannot pass a large torque through a body that is easy to turn, such as a foot.
    fn steady_the_light(&mut self) {
        let heaviest = self.bodies.iter().map(|body| body.inertia.max_element()).fold(0.0, f32::max);
        for body in &mut self.bodies {
            let least = (0.4 * body.inertia.max_element()).max(0.15 * heaviest);
            body.inertia = body.inertia.max(Vec3::splat(least));
        }
    }

    /// Neighbours, and bodies that touch in the reference pose, would push each other apart for ever.
    fn let_overlaps_pass(&mut self) {
        let capsule = |(body, &center): (&Body, &Vec3)| {
            let (core, radius) = body.shape.core();
            let longest = Vec3::AXES[core.max_position()];
            let radius = radius + (core - core * longest).max_element();
            let half = body.shape_axes * (core * longest);
            Capsule { from: center - half, to: center + half, radius: 1.1 * radius }
        };
        let capsules: Vec<Capsule> = self.bodies.iter().zip(&self.centers).map(capsule).collect();
        let parents: Vec<usize> = self.bodies.iter().map(|body| body.parent).collect();
        for second in 0..parents.len() {
            for first in 0..=second {
                // Twins, such as the legs, must not cross, so they are allowed to touch.
                let are_twins = self.bodies[first].mass == self.bodies[second].mass;
                let slack = if are_twins { 0.5 * capsules[first].radius } else { 0.0 };
                if parents[second] == first || capsules[first].gap(&capsules[second]).distance < -slack {
                    self.bodies[first].ignores |= 1 << second;
                    self.bodies[second].ignores |= 1 << first;
                }
            }
        }
    }
}

/// With its centre and axes in base space.
pub(super) fn placed(format: ShapeFormat) -> (BodyShape, Vec3, Quat) {
    match format {
        ShapeFormat::Capsule { from, to, radius } => {
            let (from, to) = (Vec3::from(from), Vec3::from(to));
            let shape = BodyShape::Capsule { half_length: 0.5 * from.distance(to), radius };
            (shape, from.midpoint(to), between(Vec3::Y, to - from))
        }
        ShapeFormat::Box { center, size, yaw_deg } => {
            (BodyShape::Box { half_size: 0.5 * Vec3::from(size) }, center.into(), about(Vec3::Y, yaw_deg.to_radians()))
        }
    }
}

fn shape(checks: BodyChecks, format: ShapeFormat) -> Result<(BodyShape, Vec3, Quat)> {
    match format {
        ShapeFormat::Capsule { from, to, radius } => {
            checks.point("shape.capsule.from", from).and(checks.point("shape.capsule.to", to))?;
            checks.within("shape.capsule.radius", radius, LENGTHS)?;
        }
        ShapeFormat::Box { center, size, yaw_deg } => {
            checks.point("shape.box.center", center).and(checks.within(
                "shape.box.yaw_deg",
                yaw_deg,
                -360.0..=360.0,
            ))?;
            size.iter().try_for_each(|&length| checks.within("shape.box.size", length, LENGTHS).map(drop))?;
        }
    }
    Ok(placed(format))
}

fn limits(checks: BodyChecks, format: LimitsFormat, inward: Quat) -> Result<Limits> {
    match format {
        LimitsFormat::Hinge { axis, range_deg } => Ok(Limits::hinge(
            inward * checks.direction("limits.hinge.axis", axis)?,
            checks.range("limits.hinge.range_deg", range_deg, 170.0)?,
        )),
        LimitsFormat::Ball { axis, center, across, twist_deg, swing_deg } => {
            let center = checks.direction("limits.ball.center", center.unwrap_or(axis));
            let (axis, center) = (checks.direction("limits.ball.axis", axis)?, center?);
            let across = checks.direction("limits.ball.across", across)?;
            checks.that("limits.ball.across", center.cross(across).length() > 0.05, "it lies along the axis")?;
            let twist = checks.range("limits.ball.twist_deg", twist_deg, 170.0)?;
            let first = checks.range("limits.ball.swing_deg[0]", swing_deg[0], 120.0)?;
            let second = checks.range("limits.ball.swing_deg[1]", swing_deg[1], 120.0)?;
            let ends = [0, 1].map(|end| Vec3::new(twist[end], first[end], second[end]));
            Ok(Limits::ball(inward * axis, inward * center, inward * across, ends))
        }
    }
}

fn muscle(checks: BodyChecks, format: MuscleFormat) -> Result<Muscle> {
    format.strength.iter().try_for_each(|&torque| checks.within("muscle.strength", torque, 0.0..=1e9).map(drop))?;
    Ok(Muscle {
        strength: format.strength.into(),
        stiffness: checks.within("muscle.stiffness", format.stiffness, 0.0..=1e10)?,
        damping: checks.within("muscle.damping", format.damping, 1e-9..=1e9)?,
        top_speed: checks.within("muscle.top_speed", format.top_speed, 0.1..=1e4)?,
    })
}
