//! The region in which a creature can catch, and flights through it.

use glam::{DVec3, Quat, Vec3};

use super::face::angles;
use crate::base::axes::AxisMap;

/// Where a creature can catch: part of a shell about the root of its neck.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CatchRegion {
    /// The shell's centre.
    pub origin: DVec3,
    /// Turns the world's forward and up into the region's.
    pub rotation: Quat,
    /// The least and the greatest distance from the origin.
    pub distance: [f32; 2],
    /// How far it goes to either side of forward, in radians.
    pub yaw: f32,
    /// Its lowest and highest angle above forward, in radians.
    pub pitch: [f32; 2],
}

impl CatchRegion {
    pub(crate) fn converted(self, map: &AxisMap) -> Self {
        let (origin, rotation) = (map.position(self.origin), map.rotation(self.rotation));
        Self { origin, rotation, distance: self.distance.map(|it| map.length(it)), ..self }
    }
}

/// The region's sizes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Sector {
    pub distance: [f32; 2],
    pub yaw: f32,
    pub pitch: [f32; 2],
}

/// The neck's root in base space, and the chest's turn from its rest pose.
#[derive(Clone, Copy, Debug)]
pub(super) struct Anchor {
    pub root: Vec3,
    pub facing: Quat,
}

impl Sector {
    /// About how far a point is inside. It is negative outside.
    pub fn depth(&self, anchor: &Anchor, point: Vec3) -> f32 {
        let ([near, far], distance) = (self.distance, point.distance(anchor.root));
        let radial = (distance - near).min(far - distance);
        if radial < -0.5 * far {
            return radial;
        }
        let [yaw, pitch] = angles(anchor.facing.conjugate() * (point - anchor.root));
        radial.min(distance * (self.yaw - yaw.abs()).min(pitch - self.pitch[0]).min(self.pitch[1] - pitch))
    }
}

/// A thrown thing as the creature sees it from its own moving base.
#[derive(Clone, Copy, Debug)]
pub(super) struct Flight {
    pub position: Vec3,
    pub velocity: Vec3,
    pub gravity: Vec3,
}

impl Flight {
    #[inline]
    pub fn at(&self, time: f32) -> Vec3 {
        self.position + (self.velocity + self.gravity * (0.5 * time)) * time
    }

    pub fn velocity_at(&self, time: f32) -> Vec3 {
        self.velocity + self.gravity * time
    }

    /// The time near `guess` at which it passes closest to a point.
    pub fn passing(&self, point: Vec3, guess: f32) -> f32 {
        (0..2).fold(guess, |time, _| {
            let velocity = self.velocity_at(time);
            time + (point - self.at(time)).dot(velocity) / velocity.length_squared().max(1e-4)
        })
    }

    /// The time in a window at which `score` is highest, and that score. It looks every `spacing` along the way.
    pub fn best(&self, [from, to]: [f32; 2], spacing: f32, score: impl Fn(Vec3) -> f32) -> (f32, f32) {
        let speed = self.velocity_at(from).length().max(self.velocity_at(to).length());
        let steps = ((speed * (to - from) / spacing) as u16).clamp(2, 256);
        let times = (0..=steps).map(|step| from + (to - from) * f32::from(step) / f32::from(steps));
        times
            .map(|time| (time, score(self.at(time))))
            .fold((from, f32::MIN), |best, it| if it.1 > best.1 { it } else { best })
    }
}
