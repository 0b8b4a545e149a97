//! From markers to joint rotations. Only the hips are moved, so every bone keeps its length.
//!
//! Quaternions here are not of unit length until they go into the pose.

use glam::{Quat, Vec3};

use super::body::{Body, Leg, turn};
use super::feet::{Foot, Footwork, soft_max};
use super::stepper::Stepper;
use crate::animation::gait::cycle::{Cycle, STANDARD_LEG, Scores, middle};
use crate::animation::gait::space::GaitSpace;
use crate::animation::gait::walk::Markers;
use crate::animation::gait::walk::marker::{ANKLES, CHEST, ELBOWS, HEAD, HIPS, KNEES, PELVIS, SHOULDERS, WRISTS};
use crate::base::debug::{DebugDraw, Overlay};
use crate::base::simd::{LANES, Lanes, Quatx8, Simd, SimdLevel, dispatch};
use crate::base::transform::WorldTransform;
use crate::rig::pose::Pose;

/// The share of its length to which a leg may straighten. Nearer to 1, the knee would snap.
const STRAIGHTEST: f32 = 0.996;
/// Metres over which the standard body's hips ease down to a foot that is out of reach.
const SINK_WIDTH: f32 = 0.03;
/// How much of the trunk's lean the pelvis and the chest take. Between them the spine curves.
const PELVIS_LEAN: f32 = 0.6;
const CHEST_LEAN: f32 = 1.4;
/// How much a plain forward bend counts, against a joint that is seen bent at a right angle.
const ELBOW_GUESS: f32 = 0.35;
const KNEE_GUESS: f32 = 1.0;

/// The rotation that takes Y to the unit vector `up`, and X towards `left`. It must be well short of a half turn.
#[inline(always)]
fn facing(up: Vec3, left: Vec3) -> Quat {
    let ahead = left.cross(up).normalize_or(Vec3::Z);
    let left = up.cross(ahead);
    Quat::from_xyzw(up.z - ahead.y, ahead.x - left.z, left.y - up.x, (1.0 + left.x + up.y + ahead.z).max(0.01))
}

/// A turn about X by the angle of this cosine, forwards or backwards as the sign says.
#[inline(always)]
fn hinge(cosine: f32, sign: f32) -> Quat {
    let cosine = cosine.clamp(-0.95, 1.0);
    Quat::from_xyzw(sign * (1.0 - cosine * cosine).sqrt(), 0.0, 0.0, 1.0 + cosine)
}

/// A share of the way from one unit rotation to another, relative to the first.
#[inline(always)]
fn part_of(from: Quat, to: Quat, share: f32) -> Quat {
    let whole = from.conjugate() * to;
    Quat::from_xyzw(whole.x * share, whole.y * share, whole.z * share, whole.w.max(0.1) * share + (1.0 - share))
}

/// A rotation that keeps `left` exactly, since two markers give that better than they give `up`.
#[inline(always)]
fn girdle(left: Vec3, up: Vec3) -> Quat {
    facing(left.cross(up).cross(left).normalize_or(Vec3::Y), left).normalize()
}

/// The walk's state at one moment.
struct Moment {
    cycle: Cycle,
    phase: f32,
    vigor: f32,
    scores: Scores,
    markers: Markers,
}

impl Stepper {
    #[inline(always)]
    fn moment<S: Simd>(&self, simd: S, space: &GaitSpace, body: &Body, ahead: f32) -> Moment {
        let (cycle, phase) = (space.cycle(simd, &self.place()), self.phase as f32 + self.rate * ahead);
        let (phase, vigor) = (phase - phase as u32 as f32, self.vigor(cycle.stride, body));
        let scores = Scores::at(phase);
        let markers = cycle.markers(Scores(scores.0.map(|score| score * vigor)));
        Moment { cycle, phase, vigor, scores, markers }
    }

    /// Writes the pose of some seconds from now over [`Body::still_pose`].
    #[inline(never)]
    pub fn pose<S: Simd>(&self, simd: S, space: &GaitSpace, body: &Body, ahead: f32, pose: &mut Pose) {
        simd.vectorize(
            #[inline(always)]
            || {
                let (moment, mut turns) = (self.moment(simd, space, body, ahead), [Quat::IDENTITY; turn::COUNT]);
                let pelvis = body.trunk_and_arms(&moment.markers, &space.parts.mean.terms[0], &mut turns);
                let centre = self.legs(body, &moment, pelvis, &mut turns);
                pose.set_translation(body.hips, body.to_parent.transform_point3(centre + pelvis * body.hips_offset));
                let (rotations, turns) = (pose.blocks_mut().rotations, turns.map(|turn| turn.to_array()));
                for block in &body.blocks {
                    let mut rows = [Lanes::ZERO; 4];
                    for lane in 0..LANES {
                        for (row, value) in rows.iter_mut().zip(turns[usize::from(block.turns[lane]) % turn::COUNT]) {
                            row.0[lane] = value;
                        }
                    }
                    let turned = Quatx8::load(simd, &block.before) * Quatx8::load(simd, &rows);
                    (turned * Quatx8::load(simd, &block.after)).normalize().store(&mut rotations[block.index]);
                }
            },
        );
    }

    /// Turns the legs, and returns the point between the hip joints.
    #[inline(always)]
    fn legs(&self, body: &Body, moment: &Moment, pelvis: Quat, turns: &mut [Quat; turn::COUNT]) -> Vec3 {
        let Moment { cycle, phase, vigor, scores, markers } = moment;
        let footwork = Footwork::new(body, cycle, self.stride, self.turn, *vigor);
        let other_phase = if *phase < 0.5 { phase + 0.5 } else { phase - 0.5 };
        let feet = [footwork.foot(0, *phase, *scores), footwork.foot(1, other_phase, *scores)];
        let hips = [pelvis * body.legs[0].hip, pelvis * body.legs[1].hip];
        // A walker's hips are lower on average than those of one who stands.
        let height = (cycle.height + 0.03 * (1.0 - vigor)).max(0.4 * STANDARD_LEG);
        let mut centre = (middle(markers, HIPS) + Vec3::Y * height) * body.size + body.ankle;
        for side in 0..2 {
            let Leg { thigh, shin, .. } = body.legs[side];
            let (reach, way) = (STRAIGHTEST * (thigh + shin), feet[side].ankle - centre - hips[side]);
            let upright = (reach * reach - way.x * way.x - way.z * way.z).max(0.1 * reach * reach).sqrt();
            centre.y -= soft_max(0.0, -way.y - upright, SINK_WIDTH * body.size);
        }
        for side in 0..2 {
            let (Leg { thigh, shin, .. }, Foot { ankle, rotation, toes }) = (body.legs[side], &feet[side]);
            let way = centre + hips[side] - ankle;
            let length = way.length().max(1e-3 * thigh);
            let [hip, knee, ankle] = [markers[HIPS[side]], markers[KNEES[side]], markers[ANKLES[side]]];
            let bend = (knee - hip).cross(ankle - knee) * (4.0 / (STANDARD_LEG * STANDARD_LEG));
            let left = bend.with_x(bend.x.max(0.0)) + Vec3::new(1.0, 0.0, -2.0 * rotation.y) * KNEE_GUESS;
            let (square, sides) = (length * length, thigh * thigh - shin * shin);
            let upper = facing(way / length, left) * hinge((square + sides) / (2.0 * length * thigh), -1.0);
            let lower = hinge((square - thigh * thigh - shin * shin) / (2.0 * thigh * shin), 1.0);
            turns[turn::THIGHS[side]] = pelvis.conjugate() * upper;
            turns[turn::SHINS[side]] = lower;
            turns[turn::FEET[side]] = (upper * lower).conjugate() * *rotation;
            turns[turn::TOES[side]] = *toes;
        }
        centre
    }

    /// Draws the markers as a stick figure, at the rig's size.
    pub fn draw(&self, space: &GaitSpace, body: &Body, base: &WorldTransform, draw: &mut DebugDraw) {
        let Moment { cycle, markers, .. } =
            dispatch!(SimdLevel::Best.resolve(), simd => self.moment(simd, space, body, 0.0));
        let flip = Vec3::new(if self.mirrored { -1.0 } else { 1.0 }, 1.0, 1.0) * body.size;
        let points = markers.map(|it| base.transform_point((it + Vec3::Y * cycle.height) * flip + body.ankle));
        let limbs = [0, 1].map(|side| {
            [[CHEST, SHOULDERS[side], ELBOWS[side], WRISTS[side]], [PELVIS, HIPS[side], KNEES[side], ANKLES[side]]]
        });
        let bones =
            limbs.as_flattened().iter().flat_map(|limb| limb.windows(2)).chain([PELVIS, CHEST, HEAD].windows(2));
        bones.for_each(|ends| draw.line(Overlay::Contacts, points[ends[0]], points[ends[1]], 0xff60c0));
    }
}

impl Body {
    /// The pose that [`Stepper::pose`] starts from.
    #[inline]
    pub fn still_pose(&self) -> &Pose {
        &self.still
    }

    /// Turns all above the legs, and returns the pelvis's rotation. `usual` is the space's mean posture.
    #[inline(always)]
    fn trunk_and_arms(&self, markers: &Markers, usual: &Markers, turns: &mut [Quat; turn::COUNT]) -> Quat {
        let (shoulders, across) = (middle(markers, SHOULDERS), markers[SHOULDERS[0]] - markers[SHOULDERS[1]]);
        let lean = (shoulders - middle(markers, HIPS)).normalize_or(Vec3::Y) - self.trunk;
        let pelvis = girdle(markers[HIPS[0]] - markers[HIPS[1]], Vec3::Y + lean * PELVIS_LEAN);
        let chest = if self.shares[0] > 0.0 { girdle(across, Vec3::Y + lean * CHEST_LEAN) } else { pelvis };
        // Where a rig puts its head joint says little about how the head is held, so only the change in that counts.
        let neck = (markers[HEAD] - shoulders).normalize_or(Vec3::Y);
        let nod = neck - (usual[HEAD] - middle(usual, SHOULDERS)).normalize_or(Vec3::Y);
        let across = across.normalize_or(Vec3::X);
        let head = facing((Vec3::Y + nod + lean * 0.25).normalize_or(Vec3::Y), across + Vec3::X * 3.0).normalize();
        turns[turn::PELVIS] = pelvis;
        turns[turn::SPINE] = part_of(pelvis, chest, self.shares[0]);
        turns[turn::NECK] = part_of(chest, head, self.shares[1]);
        for (side, outward) in [(0, self.arm_spread), (1, -self.arm_spread)] {
            let upper = (markers[SHOULDERS[side]] - markers[ELBOWS[side]]).normalize_or(Vec3::Y);
            let lower = (markers[ELBOWS[side]] - markers[WRISTS[side]]).normalize_or(upper);
            let bend = lower.cross(upper);
            // An elbow that a caricature bends backwards is left straight.
            let backwards = bend.dot(across).min(0.0);
            let left = bend + across * (ELBOW_GUESS - backwards);
            let spread = Quat::from_xyzw(0.0, 0.0, 0.5 * outward, 1.0);
            turns[turn::UPPER_ARMS[side]] = spread * chest.conjugate() * facing(upper, left);
            turns[turn::FOREARMS[side]] = hinge(upper.dot(lower) - 4.0 * backwards, -1.0);
        }
        pelvis
    }
}
