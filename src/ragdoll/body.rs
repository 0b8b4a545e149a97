//! One rigid body, and how it moves.
//!
//! A body's frame lies at its centre of mass. In the reference pose its axes are the figure's: left, up and forward.

use glam::{Mat3, Quat, Vec3};

use super::joint::Limits;
use super::muscle::Muscle;
use crate::base::limits::all_in_range;
use crate::base::persist::persist_struct;
use crate::ik::turn::from_vector;

/// The shape of a ragdoll's body, about its centre of mass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum BodyShape {
    /// Every point within `radius` of a segment that lies along the body's up axis.
    Capsule {
        /// Half the length of the segment.
        half_length: f32,
        /// The radius.
        radius: f32,
    },
    /// A box.
    Box {
        /// Half its extent along each axis.
        half_size: Vec3,
    },
}

impl BodyShape {
    /// Half the size of the box that, grown by the radius, is the shape.
    #[inline]
    pub(super) fn core(self) -> (Vec3, f32) {
        match self {
            Self::Capsule { half_length, radius } => (Vec3::Y * half_length, radius),
            Self::Box { half_size } => (half_size, 0.0),
        }
    }

    /// Half the size of the bounding box of the turned shape.
    #[inline]
    pub fn extent(self, rotation: Quat) -> Vec3 {
        let (core, radius) = self.core();
        Mat3::from_quat(rotation).abs() * core + radius
    }

    pub(super) fn volume(self) -> f32 {
        match self {
            Self::Capsule { half_length, radius } => {
                std::f32::consts::PI * radius * radius * (2.0 * half_length + radius * 4.0 / 3.0)
            }
            Self::Box { half_size } => 8.0 * half_size.element_product(),
        }
    }

    /// The moments of inertia of one kilogram.
    pub(super) fn gyration(self) -> Vec3 {
        match self {
            Self::Capsule { half_length, radius } => {
                // As the cylinder of the same volume.
                let half = half_length + radius * 2.0 / 3.0;
                Vec3::splat(radius * radius / 4.0 + half * half / 3.0).with_y(radius * radius / 2.0)
            }
            Self::Box { half_size } => (half_size.length_squared() - half_size * half_size) / 3.0,
        }
    }

    fn scaled(self, scale: f32) -> Self {
        match self {
            Self::Capsule { half_length, radius } => {
                Self::Capsule { half_length: half_length * scale, radius: radius * scale }
            }
            Self::Box { half_size } => Self::Box { half_size: half_size * scale },
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Body {
    /// An earlier body. The first is its own parent.
    pub parent: usize,
    pub mass: f32,
    /// About the shape's axes.
    pub inertia: Vec3,
    pub shape: BodyShape,
    /// The shape's axes in the body's frame.
    pub shape_axes: Quat,
    /// Where the joint is, in the body's frame and in its parent's.
    pub anchor: Vec3,
    pub parent_anchor: Vec3,
    pub limits: Limits,
    pub muscle: Muscle,
    /// A bit for each body of the same ragdoll that it passes through.
    pub ignores: u64,
}

impl Body {
    /// The same body of a larger figure of the same flesh, which is as strong for its weight.
    pub fn scaled(&self, scale: f32) -> Self {
        let volume = scale * scale * scale;
        Self {
            mass: self.mass * volume,
            inertia: self.inertia * (volume * scale * scale),
            shape: self.shape.scaled(scale),
            anchor: self.anchor * scale,
            parent_anchor: self.parent_anchor * scale,
            muscle: self.muscle.scaled(scale),
            ..*self
        }
    }

    /// How far from its centre it reaches.
    #[inline]
    pub fn reach(&self) -> f32 {
        let (core, radius) = self.shape.core();
        core.length() + radius
    }

    #[inline]
    pub fn bounds(&self, motion: &Motion) -> [Vec3; 2] {
        let extent = self.shape.extent(motion.rotation * self.shape_axes);
        [motion.position - extent, motion.position + extent]
    }

    /// No point of it moves faster than this.
    #[inline]
    pub fn speed(&self, motion: &Motion) -> f32 {
        motion.velocity.length() + motion.spin.length() * self.reach()
    }

    /// Where its centre is when it is turned like this and its joint is closed.
    #[inline]
    pub fn hung_from(&self, parent: &Motion, rotation: Quat) -> Vec3 {
        parent.point(self.parent_anchor) - rotation * self.anchor
    }

    /// Applies an impulse at `arm` from its centre.
    pub fn strike(&self, motion: &mut Motion, impulse: Vec3, arm: Vec3) {
        let axes = motion.rotation * self.shape_axes;
        motion.velocity += impulse / self.mass;
        motion.spin += axes * (axes.conjugate() * arm.cross(impulse) / self.inertia);
    }
}

/// A body's place and velocity, along the world's axes and from its ragdoll's origin.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Motion {
    pub position: Vec3,
    pub rotation: Quat,
    pub velocity: Vec3,
    pub spin: Vec3,
}

persist_struct!(Motion { position, rotation, velocity, spin });

impl Motion {
    #[inline]
    pub fn point(&self, local: Vec3) -> Vec3 {
        self.position + self.rotation * local
    }

    /// Where it is after moving freely for some seconds.
    pub fn after(&self, seconds: f32) -> Self {
        let rotation = (from_vector(self.spin * seconds) * self.rotation).normalize();
        Self { position: self.position + self.velocity * seconds, rotation, ..*self }
    }

    /// Turned about the origin, and then moved.
    pub fn carried(&self, turn: Quat, shift: Vec3) -> Self {
        Self {
            position: turn * self.position + shift,
            rotation: (turn * self.rotation).normalize(),
            velocity: turn * self.velocity,
            spin: turn * self.spin,
        }
    }

    pub fn is_sound(&self) -> bool {
        [self.position, self.velocity, self.spin].iter().all(|vector| all_in_range(&vector.to_array()))
            && (self.rotation.length_squared() - 1.0).abs() < 1e-2
    }
}
