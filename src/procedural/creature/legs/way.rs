//! The direct way from where a foot lifted to where it will land, and the ground along it.

use glam::Vec3;

use super::Rules;
use crate::procedural::creature::probes::{Spot, apart};

/// Rays between the two ends.
pub(super) const SAMPLES: usize = 5;
/// How steeply a foot climbs toward high ground ahead, and comes down after it.
const APPROACH: f32 = 0.8;

pub(super) struct DirectWay {
    pub from: Spot,
    pub to: Spot,
}

impl DirectWay {
    /// How far along it a point is, from 0 to 1.
    #[inline]
    pub fn share(&self, point: Vec3) -> f32 {
        let way = (self.to.point - self.from.point).with_y(0.0);
        let squared = way.length_squared();
        if squared < 1e-8 { 1.0 } else { ((point - self.from.point).dot(way) / squared).clamp(0.0, 1.0) }
    }

    #[inline]
    pub fn at(&self, share: f32) -> Vec3 {
        self.from.point.lerp(self.to.point, share)
    }

    /// The height that the clip's arc is laid on at a point. On an even slope it is the ground's.
    pub fn level(&self, point: Vec3) -> f32 {
        let share = self.share(point);
        let (nearest, slope) = (self.at(share), self.from.slope().lerp(self.to.slope(), share));
        nearest.y + slope.dot(point - nearest)
    }

    /// The height that clears the ground round a point. An edge may be anywhere between two samples, so each counts
    /// as far as its neighbours, and the foot's length beyond.
    pub fn crest(&self, point: Vec3, samples: &[Option<Spot>; SAMPLES], foot: f32, rules: &Rules) -> f32 {
        let (level, spacing) = (self.level(point), apart(self.from.point, self.to.point) / (SAMPLES + 1) as f32);
        let needs = |spot: &Spot| {
            let height = spot.height_at(point) - APPROACH * (apart(spot.point, point) - spacing - foot).max(0.0);
            // What is too high to step over is walked through.
            if height < level + rules.highest_lift() { height } else { level }
        };
        samples.iter().flatten().chain([&self.from, &self.to]).map(needs).fold(level, f32::max)
    }
}
