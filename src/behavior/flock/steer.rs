//! One agent's step: its urges in the order of their priority, and then its limits.

use glam::Vec3;

use super::FlockGoal;
use super::avoid::Surroundings;
use super::grid::{Found, MOST_EXAMINED};
use super::view::{Motion, View};
use crate::space::shape::Capsule;

/// The share of the acceleration that brings an agent back to its speed.
const PACE_WEIGHT: f32 = 0.5;

/// What an agent does in a step.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Step {
    pub offset: Vec3,
    pub motion: Motion,
}

/// Hands out an acceleration of length 1 to urge after urge.
struct Urges {
    sum: Vec3,
    left: f32,
}

impl Urges {
    #[inline]
    fn add(&mut self, urge: Vec3, weight: f32) {
        let length = urge.length();
        if length > 1e-6 {
            let taken = (length.min(1.0) * weight).min(self.left);
            (self.sum, self.left) = (self.sum + urge * (taken / length), self.left - taken);
        }
    }
}

/// What the agents of one batch share.
pub(super) struct Steering<'a> {
    pub view: &'a View,
    pub views: &'a [View],
    /// Those that the batch can reach.
    pub obstacles: &'a [Capsule],
    pub threats: &'a [Capsule],
    /// The sine and cosine of the most that an agent turns in this step, and the sine of its steepest climb.
    pub most_turn: (f32, f32),
    pub steepest: f32,
    pub found: &'a mut [Found; MOST_EXAMINED],
}

impl Steering<'_> {
    #[inline]
    pub fn step(&mut self, place: usize) -> Step {
        let (view, format) = (self.view, &self.view.rules.format);
        let (position, motion, weights) = (view.grid.points[place], view.motions[place], &format.weights);
        let sensed = view.sensed.get(place).copied().unwrap_or_default();
        let local = |(point, normal)| (view.local(point), normal);
        let around = Surroundings { view, position, motion, obstacles: self.obstacles, wall: sensed.wall.map(local) };
        let ground_at = |at: Vec3| {
            let plane = sensed.ground.map(local);
            plane.map(|(point, normal): (Vec3, Vec3)| point.y - normal.dot((at - point).with_y(0.0)) / normal.y)
        };
        let [mut separation, alignment, cohesion] = self.neighbours(place);
        let fear = self.fear(position, &mut separation);
        let pace = format.speed.cruise + (format.speed.max - format.speed.cruise) * (3.0 * fear.length()).min(1.0);

        let mut urges = Urges { sum: Vec3::ZERO, left: 1.0 };
        let altitude = self.altitude(position.y - ground_at(position).unwrap_or(view.home.y), motion);
        urges.add(around.urge() + Vec3::Y * altitude, weights.avoidance);
        urges.add(view.free(fear), weights.flee);
        urges.add(view.free(separation), weights.separation);
        urges.add(motion.heading * ((pace - motion.speed) / (0.5 * format.speed.max)), PACE_WEIGHT);
        urges.add(alignment, weights.alignment);
        urges.add(view.free(cohesion), weights.cohesion);
        urges.add(self.direction(position, motion.heading), weights.direction);

        let motion = self.limited(motion, urges.sum * format.acceleration);
        let mut target = position + motion.heading * (motion.speed * view.dt);
        if let Some(ground) = ground_at(target) {
            let most = (format.speed.max + 1.0) * view.dt;
            target.y = match view.rules.flies() {
                true => target.y.max((ground + format.radius).min(target.y + most)),
                false => ground.max(target.y - most).min(target.y + most),
            };
        }
        Step { offset: around.outside(target) - position, motion }
    }

    /// The urges of separation, alignment and cohesion.
    #[inline]
    fn neighbours(&mut self, place: usize) -> [Vec3; 3] {
        let (View { grid, motions, .. }, format) = (self.view, &self.view.rules.format);
        let position = grid.points[place];
        let found = match format.max_neighbors {
            Some(count) => grid.nearest(position, format.sight, count + 1, self.found),
            None => grid.within(position, format.sight, self.found),
        };
        let (mut separation, mut headings, mut offsets, mut count) = (Vec3::ZERO, Vec3::ZERO, Vec3::ZERO, 0.0);
        for &(squared, other) in found.iter().filter(|found| found.1 as usize != place) {
            let offset = grid.points[other as usize] - position;
            if squared < format.spacing * format.spacing {
                separation += repulsion(offset, squared, format.spacing, place as u32 ^ other.rotate_left(16));
            }
            (headings, offsets, count) = (headings + motions[other as usize].heading, offsets + offset, count + 1.0);
        }
        if count == 0.0 {
            return [Vec3::ZERO; 3];
        }
        // Only across its heading, or a disorderly flock would slow down instead of turning.
        let alignment = (headings / count).reject_from_normalized(motions[place].heading);
        [separation, 2.0 * alignment, offsets / (count * 2.0 * format.spacing)]
    }

    /// The urge to flee. What it only keeps a distance from adds to `separation`.
    #[inline]
    fn fear(&mut self, position: Vec3, separation: &mut Vec3) -> Vec3 {
        let mut fear = Vec3::ZERO;
        for threat in self.threats {
            let offset = threat.nearest(position) - position;
            if offset.length_squared() < threat.radius * threat.radius {
                fear += 2.0 * repulsion(offset, offset.length_squared(), threat.radius, 0);
            }
        }
        for rival in &self.view.rivals {
            let (grid, centre) = (&self.views[rival.view].grid, position + rival.shift);
            for &(squared, other) in grid.within(centre, rival.distance, self.found).iter() {
                let push = repulsion(grid.points[other as usize] - centre, squared, rival.distance, other);
                if rival.feared { fear += 2.0 * push } else { *separation += push }
            }
        }
        fear
    }

    /// The urge up or down that keeps what flies within its altitudes.
    #[inline]
    fn altitude(&self, height: f32, motion: Motion) -> f32 {
        let format = &self.view.rules.format;
        let soon = height + motion.heading.y * motion.speed * format.look_ahead;
        let scale = (motion.speed * format.look_ahead).max(format.spacing);
        format.altitude.map_or(0.0, |[low, high]| ((soon.max(low).min(high) - soon) / scale).clamp(-0.5, 1.0))
    }

    /// The urge to turn to the goal, or back into range.
    #[inline]
    fn direction(&self, position: Vec3, heading: Vec3) -> Vec3 {
        let view = self.view;
        let mut wanted = match view.goal {
            FlockGoal::None => Vec3::ZERO,
            FlockGoal::Direction { direction } => view.free(direction).normalize_or_zero(),
            FlockGoal::Position { position: goal } => view.free(view.local(goal) - position).normalize_or_zero(),
        };
        if let Some(range) = view.rules.format.max_distance {
            let back = (view.home - position).with_y(0.0);
            let beyond = (4.0 * (back.length() / range - 1.0)).clamp(0.0, 1.0);
            wanted = wanted.lerp(back.normalize_or_zero(), beyond);
        }
        let across = wanted.reject_from_normalized(heading);
        match wanted.dot(heading) < 0.0 {
            true => across.try_normalize().unwrap_or(heading.cross(Vec3::Y)) * wanted.length(),
            false => across,
        }
    }

    /// The motion after an acceleration, within the limits of turn, climb and speed.
    #[inline]
    fn limited(&self, Motion { heading, speed }: Motion, acceleration: Vec3) -> Motion {
        let (view, (sine, cosine)) = (self.view, self.most_turn);
        let velocity = heading * speed + acceleration * view.dt;
        let mut new = velocity.try_normalize().unwrap_or(heading);
        if new.y.abs() > self.steepest {
            let level = new.with_y(0.0).normalize_or(Vec3::Z) * (1.0 - self.steepest * self.steepest).sqrt();
            new = level.with_y(self.steepest.copysign(new.y));
        }
        if new.dot(heading) < cosine {
            let across = new.reject_from_normalized(heading).try_normalize().unwrap_or(heading.cross(Vec3::Y));
            new = (heading * cosine + across * sine).normalize_or(heading);
        }
        let limits = &view.rules.format.speed;
        // Processors differ on which of two zeros is the larger, and adding 0 makes either positive.
        Motion { heading: new, speed: velocity.dot(new).max(limits.min).min(limits.max) + 0.0 }
    }
}

/// Away from something at `offset`: 1 on top of it, and 0 at `distance`. `seed` parts those that are in one spot.
#[inline]
fn repulsion(offset: Vec3, squared: f32, distance: f32, seed: u32) -> Vec3 {
    if squared > 1e-12 {
        return offset * (distance.recip() - squared.sqrt().recip());
    }
    let [x, y, z, _] = seed.wrapping_add(1).wrapping_mul(0x9e37_79b9).to_be_bytes().map(|it| f32::from(it) - 127.5);
    Vec3::new(x, y, z).normalize()
}
