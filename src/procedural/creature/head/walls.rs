//! Keeps the head out of walls: it draws back a little, and then turns aside.

use glam::Vec3;

use super::super::Tick;
use super::face::Face;
use super::neck::Neck;
use super::rig::HeadRig;
use super::sensors::{Sensor, Surface};
use crate::base::persist::persist_struct;
use crate::ik::turn;
use crate::procedural::spring::Spring;

const ROUNDS: u8 = 4;
const RATE: f32 = 14.0;
/// A surface that faces up more than this is ground, which the clip may well mean to touch.
const GROUND: f32 = 0.6;

/// The last frame's head, in base space.
#[derive(Clone, Copy, Debug, Default)]
struct Last {
    root: Vec3,
    /// Where the pivot would have been with no wall.
    wanted: Vec3,
    face: Face,
}

persist_struct!(Last { root, wanted, face });

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Walls {
    last: Option<Last>,
    /// How the head gives way: a move of its pivot, and a turn as a vector.
    pub shift: Spring<Vec3>,
    turn: Spring<Vec3>,
    /// What the nose is nearest, and in a corner the other wall. An overlap tells of only one.
    by_nose: [Option<Surface>; 2],
}

persist_struct!(Walls { last, shift, turn, by_nose });

/// What is in the way of the neck, near the skull, and twice near the nose.
pub(super) type Near = [Option<Surface>; 4];

impl Walls {
    pub fn probe(&mut self, rig: &HeadRig, tick: &mut Tick, speed: f32) {
        let Last { root, wanted, face } = *self.last.get_or_insert_with(|| {
            let Neck { root, face, .. } = Neck::read(rig, tick.posture);
            Last { root, wanted: face.point(rig.pivot), face }
        });
        let slack = 2.0 * rig.margin + (3.0 * speed * tick.situation.dt).min(rig.reach);
        // It looks where the head is going, and not at what lies behind the surface that holds it back.
        let wanted = face.point(rig.pivot).move_towards(wanted, 2.0 * rig.radius);
        let way = (wanted - root).normalize_or(Vec3::Z) * (wanted.distance(root) + rig.radius + slack);
        Sensor::Neck.ask(tick, rig.layers, [root; 2], 0.5 * rig.radius, way);
        Sensor::Skull.ask(tick, rig.layers, [face.position; 2], rig.radius + slack, Vec3::ZERO);
        Sensor::Nose.ask(tick, rig.layers, [face.point(rig.pivot); 2], rig.radius + slack, Vec3::ZERO);
    }

    /// Sweeps a head that is turned `aside` along the way that the body is going, as toward a door's jamb.
    pub fn probe_aside(&self, rig: &HeadRig, tick: &mut Tick, aside: Vec3, speed: f32) {
        let way = -tick.motion.translation.normalize_or_zero() * (rig.radius + speed * 6.0 / rig.look.rate);
        let Some(last) = self.last else { return };
        Sensor::Aside.ask(tick, rig.layers, [last.root + 0.5 * aside, last.root + aside], rig.radius, way);
    }

    pub fn is_hemmed(tick: &mut Tick) -> bool {
        Sensor::Aside.read(tick).is_some_and(|hit| hit.normal.y < GROUND)
    }

    pub fn sense(&mut self, rig: &HeadRig, tick: &mut Tick) -> Near {
        let Some(last) = self.last else { return [None; 4] };
        let neck = Sensor::Neck.read(tick).filter(|hit| hit.distance > 0.0);
        // A head that is through a surface sees its far side, which would only hold it there.
        let honest = |hit: &Surface| {
            hit.gap(last.root) > -rig.reach && neck.is_none_or(|neck| neck.normal.dot(hit.normal) > -0.7)
        };
        let (nose, pivot, motion) = (Sensor::Nose.read(tick).filter(honest), last.face.point(rig.pivot), tick.motion);
        let moved = |it: Surface| Surface {
            point: motion.transform_point(it.point),
            normal: motion.rotation * it.normal,
            ..it
        };
        let other = nose.and_then(|nose| {
            // One that would be the nearer of the two, and was not met, has gone.
            let stands = |it: &Surface| {
                it.gap(pivot) > nose.gap(pivot) - rig.margin
                    && it.point.distance(pivot) < 2.0 * (rig.radius + rig.margin)
            };
            self.by_nose.into_iter().flatten().map(moved).find(|it| it.normal.dot(nose.normal) < 0.6 && stands(it))
        });
        self.by_nose = [nose, other];
        // The same two walls come in the same order, whichever is nearer.
        let swapped = nose.zip(other).is_some_and(|(nose, other)| nose.normal.z < other.normal.z);
        let [first, second] = if swapped { [other, nose] } else { [nose, other] };
        [neck, Sensor::Skull.read(tick).filter(honest), first, second]
    }

    /// Eases the head out to its margin, and never leaves it touching.
    pub fn avoid(&mut self, rig: &HeadRig, neck: &Neck, near: &Near, wanted: Face, weight: f32, tick: &Tick) -> Face {
        let pivot = wanted.point(rig.pivot);
        let clear = push_out(rig, neck, near, wanted, rig.margin, 3.0 * self.shift.value);
        let calm = (self.shift.value.length() + self.turn.value.length() * rig.reach) < 1e-4 * rig.reach;
        let face = if clear == wanted && calm {
            (self.shift, self.turn) = Default::default();
            wanted
        } else {
            let dt = if tick.fresh { 10.0 } else { tick.situation.dt };
            self.shift.advance(clear.point(rig.pivot) - pivot, RATE, dt);
            self.turn.advance(turn::to_vector(clear.rotation * wanted.rotation.conjugate()), RATE, dt);
            let eased =
                Face::placed(rig.pivot, pivot + self.shift.value, turn::from_vector(self.turn.value) * wanted.rotation);
            let eased = Face { position: neck.within_reach(eased.position), ..eased };
            let kept = push_out(rig, neck, near, eased, 0.0, self.shift.value);
            Face {
                position: wanted.position.lerp(kept.position, weight),
                rotation: turn::blend(wanted.rotation, kept.rotation, weight),
            }
        };
        self.last = Some(Last { root: neck.root, wanted: pivot, face });
        face
    }
}

/// `habit` is the way in which the head has been giving way, so that it keeps to one side.
fn push_out(rig: &HeadRig, neck: &Neck, near: &Near, mut face: Face, margin: f32, habit: Vec3) -> Face {
    if near.iter().all(Option::is_none) {
        return face;
    }
    let [ahead, skull, nose, corner] = *near;
    let checks = [(ahead, Vec3::ZERO), (ahead, rig.pivot), (skull, Vec3::ZERO), (nose, rig.pivot), (corner, rig.pivot)];
    let checks = checks.iter().filter_map(|&(surface, offset)| Some((surface?, offset)));
    for (round, (surface, offset)) in (0..ROUNDS).flat_map(|round| checks.clone().map(move |check| (round, check))) {
        let on_ground = surface.normal.y > GROUND;
        let (offset, gap) = match (on_ground, offset == rig.pivot) {
            (true, true) => (rig.tip, 0.1 * rig.radius),
            (true, false) => (offset, 0.5 * rig.radius),
            (false, _) => (offset, rig.radius + margin),
        };
        let depth = gap - surface.gap(face.point(offset));
        if depth <= 1e-5 * rig.radius {
            continue;
        }
        // Moving it across the neck without turning it would leave a zigzag.
        let back = surface.normal.project_onto_normalized((face.position - neck.root).normalize_or_zero());
        face.position = neck.within_reach(face.position + back * depth.min(0.15 * neck.span[1]));
        let (arm, normal) = (face.point(offset) - neck.root, surface.normal);
        let out = (gap - surface.gap(neck.root)).min(0.5 * arm.length());
        if arm.dot(normal) >= out {
            continue;
        }
        // It swings about the neck's root until it lies along the surface. At an upright one it would rather turn than nod.
        let flat = arm.reject_from_normalized(normal);
        let sideways = (flat + habit) * Vec3::new(1.0, 0.2, 1.0) + neck.facing * Vec3::X * (0.02 * rig.reach);
        let onward = flat + neck.facing * Vec3::Z * (0.5 * rig.reach);
        let preferred = sideways.lerp(onward, turn::smoothstep(0.1, 0.4, normal.y.abs()));
        let wanted = arm.length_squared() - out * out - flat.length_squared();
        // A small turn, and any later one, goes the shortest way. That leads into a corner, and not back and forth.
        let preferred = if round == 0 && wanted > flat.length_squared() { preferred } else { flat };
        let aside = preferred.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector());
        let start = flat.dot(aside);
        let slid = flat + aside * ((start * start + wanted).max(0.0).sqrt() - start);
        face = face.turned_about(neck.root, turn::between(arm, slid + normal * out));
    }
    face
}
