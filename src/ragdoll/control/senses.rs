//! What a body knows of its own motion and footing.

use glam::{Quat, Vec3};

use crate::ragdoll::GRAVITY;
use crate::ragdoll::anatomy::Anatomy;
use crate::ragdoll::body::{Body, Motion};
use crate::ragdoll::doll::Link;
use crate::ragdoll::joint::heading;

/// The whole body as one mass.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Senses {
    pub mass: f32,
    pub center: Vec3,
    pub velocity: Vec3,
}

impl Senses {
    pub(in crate::ragdoll) fn of(bodies: &[Body], links: &[Link]) -> Self {
        let (mut mass, mut center, mut velocity) = (0.0, Vec3::ZERO, Vec3::ZERO);
        for (body, link) in bodies.iter().zip(links) {
            mass += body.mass;
            center += link.motion.position * body.mass;
            velocity += link.motion.velocity * body.mass;
        }
        Self { mass, center: center / mass, velocity: velocity / mass }
    }
}

/// The part of the ground that a foot covers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sole {
    pub center: Vec3,
    pub heading: Quat,
    half_size: Vec3,
}

impl Sole {
    pub(in crate::ragdoll) fn of(body: &Body, motion: &Motion) -> Self {
        let half_size = body.shape.extent(body.shape_axes);
        let center = motion.position.with_y(body.bounds(motion)[0].y);
        Self { center, heading: heading(motion.rotation * Vec3::X), half_size: half_size.with_y(0.0) }
    }

    /// The nearest level offset from its centre that lies within a share of its size.
    pub fn within(&self, offset: Vec3, share: f32) -> Vec3 {
        self.heading * (self.heading.conjugate() * offset).clamp(-share * self.half_size, share * self.half_size)
    }
}

/// Two feet, and the body that they carry.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Support {
    pub soles: [Sole; 2],
    /// Of the centre of mass, above the lower sole.
    pub height: f32,
    /// The rate at which a fall grows, in 1/s.
    pub pace: f32,
    /// Where a foot must press to bring the body to rest.
    pub capture: Vec3,
    pub leg: f32,
}

impl Support {
    pub(in crate::ragdoll) fn of(parts: &Anatomy, bodies: &[Body], links: &[Link], senses: &Senses) -> Self {
        let (soles, leg) =
            (parts.legs.map(|[.., foot]| Sole::of(&bodies[foot], &links[foot].motion)), parts.leg_length(bodies));
        let height = senses.center.y - soles[0].center.y.min(soles[1].center.y);
        let pace = (GRAVITY / height.max(0.5 * leg)).sqrt();
        Self { soles, height, pace, capture: senses.center + senses.velocity / pace, leg }
    }

    pub fn middle(&self) -> Vec3 {
        self.soles[0].center.midpoint(self.soles[1].center)
    }

    /// The way that two feet face together.
    pub fn heading(soles: &[Sole; 2]) -> Quat {
        heading(soles[0].heading * Vec3::X + soles[1].heading * Vec3::X)
    }

    /// The right foot's share of the weight when the pressure centres on a point.
    pub fn right_share(&self, point: Vec3) -> f32 {
        let across = (self.soles[1].center - self.soles[0].center).with_y(0.0);
        ((point - self.soles[0].center).dot(across) / across.length_squared().max(1e-9)).clamp(0.0, 1.0)
    }

    /// The level offset of a point from the place between the soles that has this share.
    pub fn offset(&self, point: Vec3, right_share: f32) -> Vec3 {
        (point - self.soles[0].center.lerp(self.soles[1].center, right_share)).with_y(0.0)
    }

    /// How far a point lies outside what both feet cover.
    pub fn outside(&self, point: Vec3) -> f32 {
        let share = self.right_share(point);
        let offset = self.offset(point, share);
        let sole = &self.soles[usize::from(share > 0.5)];
        ((sole.heading.conjugate() * offset).abs() - sole.half_size).max(Vec3::ZERO).with_y(0.0).length()
    }
}
