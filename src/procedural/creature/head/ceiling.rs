//! Lowers the trunk and the head under what is above them and ahead.
//!
//! Capsules that lie end to end along the body, and on past the nose, are swept up from the height of a full crouch.
//! So no beam is too thin to be found. One sweep ahead keeps them from starting inside a wall or a hill.

use glam::{Vec2, Vec3};

use super::super::Tick;
use super::face::Face;
use super::neck::Neck;
use super::rig::HeadRig;
use super::sensors::Sensor;
use crate::base::persist::persist_struct;
use crate::ik::limb::joint_in_base;
use crate::object::Posture;
use crate::procedural::spring::{Spring, lag};

/// The head joint goes at most this share of the neck's span below its root.
pub(super) const LOWEST: f32 = 0.6;
/// A surface that faces down less than this is a wall.
const OVERHANG: f32 = 0.2;

/// The rise of a line along the trunk. A trunk with next to no length counts as level.
pub(super) fn slope(along: Vec3, size: f32) -> f32 {
    (along.y / along.with_y(0.0).length().max(0.2 * size)).clamp(-1.5, 1.5)
}

/// The trunk as it would stand without crouching, in base space.
#[derive(Clone, Copy, Debug, Default)]
struct Line {
    hips: Vec3,
    chest: Vec3,
    /// Level, and of length 1.
    heading: Vec3,
    /// Of the ground, as the trunk shows it.
    slope: f32,
    /// How far the top of the head is above the chest.
    top: f32,
}

persist_struct!(Line { hips, chest, heading, slope, top });

impl Line {
    fn ahead(&self, distance: f32) -> Vec3 {
        self.chest + (self.heading + Vec3::Y * self.slope) * distance
    }

    fn distance(&self, point: Vec3) -> f32 {
        (point - self.chest).dot(self.heading)
    }

    /// How far a point is above the spine, or above where the chest will pass.
    fn height(&self, point: Vec3) -> f32 {
        let distance = self.distance(point);
        let behind = (distance / self.distance(self.hips).min(-1e-6)).clamp(0.0, 1.0);
        point.y - self.ahead(distance.max(0.0)).y - (self.hips.y - self.chest.y) * behind
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ceiling {
    /// As of the last frame.
    line: Option<Line>,
    /// How far ahead of the chest the way was blocked.
    blocked: Option<f32>,
    /// How far the hips and the chest are lowered, before the weight.
    pub crouch: Spring<Vec2>,
    /// The ceiling over the head as a height above the line, and how much it counts.
    roof: Spring<f32>,
    roofed: Spring<f32>,
    /// How far the arch of the neck rises above the top of the head.
    crest: f32,
    /// How far the head is lowered.
    pub ducked: f32,
}

persist_struct!(Ceiling { line, blocked, crouch, roof, roofed, crest, ducked });

impl Ceiling {
    pub fn probe(&mut self, rig: &HeadRig, tick: &mut Tick, speed: f32) {
        if self.line.is_none() {
            let neck = Neck::read(rig, tick.posture);
            self.note_pose(rig, tick.posture, &neck, neck.face, 0.0, 0.0);
        }
        let Some(line) = self.line else { return };
        let (radius, down) = ((0.7 * rig.radius).min(0.7 * rig.back), Vec3::NEG_Y * rig.crouch);
        let nose = rig.reach + rig.radius;
        let end = nose + 2.0 * rig.radius + speed * rig.foresight;
        let free = self.blocked.map_or(end, |at| (at - 2.0 * radius - 5.0 * speed * tick.situation.dt).max(0.0));
        let rump = line.hips - line.heading * (1.5 * rig.back);
        let ends =
            [rump, line.hips.midpoint(line.chest), line.chest, line.ahead(nose.min(free)), line.ahead(end.min(free))];
        let up = Vec3::Y * (rig.crouch + line.top.max(rig.back) + 2.0 * rig.margin);
        let above = [Sensor::AboveHips, Sensor::AboveChest, Sensor::AboveHead, Sensor::AboveWay];
        for (sensor, pair) in above.into_iter().zip(ends.windows(2)) {
            sensor.ask(tick, rig.layers, [pair[0] + down, pair[1] + down], radius, up);
        }
        Sensor::Way.ask(tick, rig.layers, [line.chest + down; 2], radius, line.ahead(1.2 * end) - line.chest);
    }

    /// Reads the sensors, and returns how far to lower the hips and the chest.
    pub fn crouch(&mut self, rig: &HeadRig, tick: &mut Tick) -> Vec2 {
        let (Some(line), dt) = (self.line, tick.situation.dt) else { return Vec2::ZERO };
        self.blocked = Sensor::Way.read(tick).map(|hit| line.distance(hit.point));
        let [hips, chest, head, way] = [Sensor::AboveHips, Sensor::AboveChest, Sensor::AboveHead, Sensor::AboveWay]
            .map(|sensor| {
                let hit = sensor.read(tick).filter(|hit| hit.distance > 0.0 && hit.normal.y < -OVERHANG);
                let hit = hit.filter(|hit| self.blocked.is_none_or(|at| line.distance(hit.point) <= at.max(0.0)));
                hit.map_or(f32::INFINITY, |hit| line.height(hit.point))
            });
        let rooms = Vec2::new(hips.min(chest).min(head), chest.min(head).min(way));
        let wanted = (rig.back + rig.margin - rooms).min(Vec2::splat(rig.crouch)).max(Vec2::ZERO);
        let (roof, rate) = (head.min(way), 6.0 / rig.foresight);
        if tick.fresh {
            (self.crouch, self.roofed) = (Spring::at_rest(wanted), Spring::at_rest(f32::from(roof.is_finite())));
        }
        let sinking = wanted.cmpgt(self.crouch.value).any();
        if sinking || self.crouch.value.max_element() > 1e-3 * rig.margin {
            self.crouch.advance(wanted, if sinking { rate } else { 0.7 * rate }, dt);
        } else {
            self.crouch = Spring::default();
        }
        if roof.is_finite() {
            if self.roofed.value == 0.0 || tick.fresh {
                self.roof = Spring::at_rest(roof);
            }
            // What is over the head already, as when the ground rises under it, cannot wait.
            self.roof.advance(roof, if head < self.roof.value { 3.0 * rate } else { rate }, dt);
            self.roofed.settle(1.0, rate, dt);
        } else if self.roofed.value > 0.0 {
            self.roofed.settle(0.0, 0.7 * rate, dt);
        }
        self.crouch.value
    }

    /// Remembers the pose for the next frame's sensors. `face` is where the head would be in the open.
    pub fn note_pose(&mut self, rig: &HeadRig, posture: &Posture, neck: &Neck, face: Face, weight: f32, dt: f32) {
        let lowered = self.crouch.value * weight;
        let hips = joint_in_base(&posture.skeleton, &posture.pose, rig.hips).translation + Vec3::Y * lowered.x;
        let chest = neck.chest.translation + Vec3::Y * lowered.y;
        let now = slope(chest - hips, rig.size) - rig.rest_slope;
        // The clip rocks the trunk, which says nothing of the ground.
        let slope = self.line.map_or(now, |last| last.slope + (now - last.slope) * lag(0.25, dt));
        let heading = (neck.facing * Vec3::X).cross(Vec3::Y).normalize_or(Vec3::Z);
        self.line = Some(Line { hips, chest, heading, slope, top: top(rig, face) - neck.chest.translation.y });
    }

    /// Learns how high the solved neck is. It may use up half the margin before the head goes lower for its sake.
    pub fn note_crest(&mut self, rig: &HeadRig, face: Face, crest: f32, dt: f32) {
        let above = (crest + rig.radius.min(rig.back) - 0.5 * rig.margin - top(rig, face)).max(0.0);
        self.crest += (above.min(self.ducked) - self.crest) * lag(0.05, dt);
    }

    /// Whether there is room for the head at a point.
    pub fn admits(&self, rig: &HeadRig, point: Vec3) -> bool {
        self.roofed.value < 0.5 || self.line.is_none_or(|line| line.height(point) + rig.radius < self.roof.value)
    }

    /// Swings the neck down until the head is under its ceiling. The head keeps its rotation.
    pub fn duck(&mut self, rig: &HeadRig, neck: &Neck, face: Face, weight: f32) -> Face {
        if std::mem::take(&mut self.ducked) == 0.0 {
            self.crest = 0.0;
        }
        let Some(line) = self.line.filter(|_| self.roofed.value > 0.0) else { return face };
        let excess = line.height(face.position.with_y(top(rig, face))) + self.crest + rig.margin - self.roof.value;
        let (away, span) = (face.position - neck.root, face.position.distance(neck.root));
        self.ducked = (excess.min(away.y + LOWEST * span) * self.roofed.value * weight).max(0.0);
        if self.ducked == 0.0 {
            return face;
        }
        let height = away.y - self.ducked;
        // An upright neck has no way of its own to lean.
        let level = (away.with_y(0.0) + line.heading * (0.5 * self.ducked)).normalize_or(line.heading);
        Face { position: neck.root + (level * (span * span - height * height).max(0.0).sqrt()).with_y(height), ..face }
    }
}

fn top(rig: &HeadRig, face: Face) -> f32 {
    let ears = [rig.ear, rig.ear.with_x(-rig.ear.x)].map(|ear| face.point(ear).y);
    (face.position.y + rig.crown).max(ears[0]).max(ears[1]).max(face.point(rig.pivot).y + rig.radius)
}
