//! The trunk's height, pitch and roll, from where the feet are against where the clip put them.

use glam::{Quat, Vec3};

use super::anatomy::Trunk;
use super::format::PostureFormat;
use super::legs::Legs;
use crate::base::persist::persist_struct;
use crate::base::transform::Transform;
use crate::ik::turn::{self, smoothstep};
use crate::procedural::spring::{Spring, lag};

const RATE: f32 = 16.0;
/// How fast an end of the trunk sinks for a leg that is too short, and rises again.
const SINK_RATE: f32 = 22.0;
const RISE_RATE: f32 = 7.0;

/// One leg as the trunk sees it.
#[derive(Clone, Copy)]
pub(super) struct Prop {
    /// As animated.
    pub hip: Vec3,
    /// Where the ankle is when the foot stands on the ground that it is on or passing over.
    pub ankle: Vec3,
    /// How long the leg is from the hip to the ankle, and how much longer it would be if straight.
    pub span: f32,
    pub slack: f32,
    /// From 0 in the air to 1 when it must reach the ground.
    pub load: f32,
    /// How fast the hip leaves the foot behind.
    pub velocity: Vec3,
}

impl Prop {
    /// How far the hip must sink from `hip` for the leg to reach with a share of its slack.
    fn sinking(&self, hip: Vec3, share: f32) -> f32 {
        let (reach, way) = (self.span + share * self.slack, hip - self.ankle);
        let level = way.with_y(0.0).length_squared().min(0.6 * reach * reach);
        (way.y - (reach * reach - level).sqrt()).max(0.0) * self.load
    }
}

/// What the trunk is told in one frame.
pub(super) struct Bearing<'a> {
    pub trunk: &'a Trunk,
    pub format: &'a PostureFormat,
    pub weight: f32,
    /// How far to lower the hips and the shoulders.
    pub crouch: [f32; 2],
    /// The highest step that a foot takes.
    pub max_step: f32,
    /// How far the base has risen since the last frame.
    pub climbed: f32,
    pub dt: f32,
    /// Whether to go to the goal at once.
    pub snap: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Carriage {
    /// The plane of the feet: its rise along X, its height under the trunk's middle, and its rise along Z.
    plane: Spring<Vec3>,
    /// How far the hips and the shoulders are lowered so that their legs reach.
    sunk: [Spring<f32>; 2],
    /// How fast the base has been rising of late.
    climb: f32,
    started: bool,
}

persist_struct!(Carriage { plane, sunk, climb, started });

impl Carriage {
    /// Returns what moves the trunk.
    pub fn advance(&mut self, legs: &Legs, bearing: &Bearing) -> Transform {
        let Bearing { trunk, weight, crouch, dt, .. } = *bearing;
        if weight == 0.0
            || trunk.legs.is_empty()
            || !(self.plane.value.element_sum() + self.sunk[0].value + self.sunk[1].value).is_finite()
        {
            *self = Self::default();
            return lowered(trunk, crouch);
        }
        let mut plane = fit_plane(legs.grounds(), trunk);
        // A base that jumps takes the trunk along.
        plane.y = plane.y.max(-bearing.max_step - 0.1 * trunk.leg_length);
        let snap = !self.started || (bearing.snap && plane.distance(self.plane.value) > 0.1 * trunk.leg_length);
        let dt = if snap { 10.0 } else { dt };
        if !snap && dt > 1e-6 {
            // The trunk goes along with a steady climb, but not with the jolt of a base that hops up a stair.
            self.climb += (bearing.climbed / dt - self.climb) * lag(0.2, dt);
            self.plane.value.y -= bearing.climbed - self.climb * dt;
        }
        self.started = true;
        self.plane.advance(plane, RATE, dt);
        let tilted = tilted(self.plane.value * weight, bearing);
        let stood = lowered(trunk, crouch) * tilted;

        // On flat ground the trunk stays as it was animated, and a leg that is too short lets go instead.
        let (low, high) = legs.grounds().fold((0.0_f32, 0.0_f32), |(low, high), it| (low.min(it.y), high.max(it.y)));
        let most = (2.0 * (high - low)).min(0.35 * trunk.leg_length);
        let (mut wanted, mut needed) = ([0.0_f32; 2], [0.0_f32; 2]);
        for (prop, leg) in legs.props().zip(&trunk.legs).take_while(|_| most > 0.0).filter(|it| it.0.load > 0.0) {
            let (hip, along) = (stood.transform_point(prop.hip), trunk.along(leg.hip.z));
            let soon = hip + (prop.velocity + Vec3::Y * prop.velocity.dot(plane.with_y(0.0))) * 0.05;
            let (easy, least) = (prop.sinking(soon, 0.5).min(most), prop.sinking(hip, 0.85).min(most));
            for end in (0..2).filter(|&end| (along - end as f32).abs() < 0.7) {
                (wanted[end], needed[end]) = (wanted[end].max(easy), needed[end].max(least));
            }
        }
        for (end, sunk) in self.sunk.iter_mut().enumerate() {
            sunk.advance(wanted[end], if wanted[end] > sunk.value { SINK_RATE } else { RISE_RATE }, dt);
            sunk.value = sunk.value.max(needed[end].min(sunk.value + 0.8 * trunk.leg_length * dt));
        }
        lowered(trunk, [0, 1].map(|end| crouch[end] + self.sunk[end].value * weight)) * tilted
    }

    /// The height, pitch and roll of the feet's plane.
    pub fn plane(&self) -> (f32, f32, f32) {
        (self.plane.value.y, libm::atanf(self.plane.value.z), libm::atanf(self.plane.value.x))
    }
}

/// The least-squares plane through the feet, as [`Carriage::plane`]. Feet in a line give no slope across it.
fn fit_plane(points: impl Iterator<Item = Vec3> + Clone, trunk: &Trunk) -> Vec3 {
    let count = trunk.legs.len() as f32;
    let (mean, ridge) = (points.clone().sum::<Vec3>() / count, 0.002 * count * trunk.leg_length * trunk.leg_length);
    let (mut along_x, mut along_z) = (Vec3::X * ridge, Vec3::Z * ridge);
    for point in points.map(|point| point - mean) {
        (along_x, along_z) = (along_x + point * point.x, along_z + point * point.z);
    }
    let determinant = along_x.x * along_z.z - along_x.z * along_x.z;
    let x = ((along_x.y * along_z.z - along_z.y * along_x.z) / determinant).clamp(-1.0, 1.0);
    let z = ((along_z.y * along_x.x - along_x.y * along_x.z) / determinant).clamp(-1.0, 1.0);
    Vec3::new(x, mean.y - x * mean.x + z * (trunk.middle.z - mean.z), z)
}

fn tilted(plane: Vec3, bearing: &Bearing) -> Transform {
    let (trunk, format) = (bearing.trunk, bearing.format);
    // What stands on one pair of legs stays upright.
    let long = smoothstep(0.2, 0.5, trunk.wheelbase / trunk.leg_length);
    let pitch = turn::about(Vec3::NEG_X, libm::atanf(plane.z) * format.pitch * long);
    let rotation = pitch * turn::about(Vec3::Z, libm::atanf(plane.x) * format.roll);
    about(trunk.middle * Vec3::new(1.0, 1.0 - format.lean, 1.0), rotation, plane.y)
}

fn lowered(trunk: &Trunk, [rear, front]: [f32; 2]) -> Transform {
    let sine = ((front - rear) / trunk.wheelbase.max(0.5 * trunk.leg_length)).clamp(-0.7, 0.7);
    let pitch = Quat::from_xyzw(sine, 0.0, 0.0, 1.0 + (1.0 - sine * sine).sqrt()).normalize();
    about(trunk.middle, pitch, -0.5 * (rear + front))
}

fn about(pivot: Vec3, rotation: Quat, rise: f32) -> Transform {
    Transform::new(pivot - rotation * pivot + Vec3::Y * rise, rotation)
}
