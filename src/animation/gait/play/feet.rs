//! Where a foot is in its cycle.
//!
//! Two harmonics cannot hold an ankle still, and no marker says how a foot is turned. So a planted foot rolls from heel
//! to ball on a print that passes at exactly the walk's speed, and a swinging one follows its marker between prints.
//!
//! Angles are kept as the tangent of their half, from which a quaternion follows with no trigonometry.

use glam::{Quat, Vec3};

use super::body::Body;
use crate::animation::gait::cycle::{Cycle, MID_STANCE, STANDARD_LEG, Scores};
use crate::animation::gait::walk::marker::{ANKLES, HIPS};

/// Shares of a cycle since a foot landed: it is flat, its heel rises, its ball rises, and its toes leave the ground.
const FLAT: f32 = 0.12;
const HEEL_OFF: f32 = 0.36;
const BALL_OFF: f32 = 0.54;
pub(super) const LIFT: f32 = 0.61;
const SWING: f32 = 1.0 - LIFT;
/// The pitch at landing and at lifting, for each metre of the standard body's stride, up to [`FULL_ROLL`] metres.
const STRIKE: f32 = -0.13;
const PUSH: f32 = 0.44;
const FULL_ROLL: f32 = 1.6;
const TOE_OUT: f32 = 0.05;
/// Metres on the standard body: the heel behind the ankle, the ball's height as the toes leave and in the swing, and
/// the least that a print is to the side.
const HEEL: f32 = 0.05;
const CLEARANCE: f32 = 0.03;
const NARROWEST: f32 = 0.055;

const AT_LIFT: Scores = Scores::at(LIFT);
const AT_LANDING: Scores = Scores::at(0.0);

pub(super) struct Foot {
    /// In base space.
    pub ankle: Vec3,
    /// Neither is of unit length. The toes' is relative to the foot.
    pub rotation: Quat,
    pub toes: Quat,
}

/// What both feet share.
pub(super) struct Footwork<'a> {
    body: &'a Body,
    cycle: &'a Cycle,
    stride: f32,
    /// What the markers' swings are multiplied by.
    scale: f32,
    /// Radians of turn in a metre.
    curvature: f32,
    strike: f32,
    push: f32,
    clearance: f32,
}

/// An offset within a foot, turned by a pitch. Above 0 the heel is raised.
#[inline(always)]
fn pitched(pitch: f32, offset: Vec3) -> Vec3 {
    let over = 1.0 / (1.0 + pitch * pitch);
    let (sin, cos) = (2.0 * pitch * over, (1.0 - pitch * pitch) * over);
    Vec3::new(0.0, offset.y * cos - offset.z * sin, offset.y * sin + offset.z * cos)
}

/// From 0 to 1 as a phase goes from `from` to `to`.
#[inline(always)]
fn progress(from: f32, to: f32, phase: f32) -> f32 {
    ((phase - from) * (1.0 / (to - from))).clamp(0.0, 1.0)
}

#[inline(always)]
fn eased(share: f32) -> f32 {
    share * share * (3.0 - 2.0 * share)
}

/// The larger of two values, with the corner rounded where they are within `width` of each other.
#[inline(always)]
pub(super) fn soft_max(a: f32, b: f32, width: f32) -> f32 {
    let overlap = (width - (a - b).abs()).max(0.0);
    a.max(b) + overlap * overlap / (4.0 * width).max(1e-12)
}

impl<'a> Footwork<'a> {
    #[inline(always)]
    pub fn new(body: &'a Body, cycle: &'a Cycle, stride: f32, turn: f32, vigor: f32) -> Self {
        let (roll, tightest) = ((stride / body.size).clamp(0.0, FULL_ROLL), 1.0 / (STANDARD_LEG * body.size));
        Self {
            body,
            cycle,
            stride,
            scale: body.size * vigor,
            curvature: (turn / stride.max(1e-3)).clamp(-tightest, tightest),
            strike: STRIKE * roll,
            push: PUSH * roll,
            clearance: CLEARANCE * body.size * (4.0 * vigor).min(1.0),
        }
    }

    /// `phase` is the foot's own, and `scores` are the whole walk's.
    #[inline(always)]
    pub fn foot(&self, side: usize, phase: f32, scores: Scores) -> Foot {
        let (outward, size) = (if side == 0 { 1.0 } else { -1.0 }, self.body.size);
        // A rig with wider hips than the walker's sets its feet wider.
        let hip = self.cycle.terms[0][HIPS[side]].x;
        let aside = self.body.legs[side].hip.x + (self.cycle.prints[side].x - hip) * size;
        let print =
            Vec3::new(outward * (outward * aside).max(NARROWEST * size), 0.0, self.cycle.prints[side].y * self.scale);
        let toe_out = TOE_OUT * outward;
        let (mut ankle, pitch, toes) =
            if phase < LIFT { self.planted(toe_out, phase) } else { self.swinging(side, toe_out, phase, scores) };
        ankle += print;
        // On a curve, the prints lie along the arc that the base follows.
        let bend = self.curvature * ankle.z;
        let yaw = toe_out + 0.5 * bend;
        Foot {
            ankle: ankle + Vec3::new(0.5 * bend * ankle.z, 0.0, -bend * ankle.x),
            rotation: Quat::from_xyzw(pitch, yaw, -pitch * yaw, 1.0),
            toes: Quat::from_xyzw(-toes, 0.0, 0.0, 1.0),
        }
    }

    /// The ankle from its print in mid-stance, the foot's pitch, and the toes' bend.
    #[inline(always)]
    fn planted(&self, toe_out: f32, phase: f32) -> (Vec3, f32, f32) {
        let (rising, leaving) = (progress(HEEL_OFF, LIFT, phase), progress(BALL_OFF, LIFT, phase));
        let pitch = self.strike * (1.0 - eased(progress(0.0, FLAT, phase))) + self.push * rising * rising;
        let pivot = if pitch < 0.0 { self.heel() } else { self.body.ball };
        let rolled = pivot + pitched(pitch, self.body.ankle - pivot);
        let lifted = self.clearance * leaving * leaving;
        let ankle = rolled + Vec3::new(2.0 * toe_out * rolled.z, lifted, self.stride * (MID_STANCE - phase));
        (ankle, pitch, pitch.max(0.0) * (1.0 - 0.4 * leaving * leaving))
    }

    #[inline(always)]
    fn swinging(&self, side: usize, toe_out: f32, phase: f32, scores: Scores) -> (Vec3, f32, f32) {
        const MOMENT: f32 = 1.0 / 256.0;
        let ((from, _, toes), to) = (self.planted(toe_out, LIFT), self.planted(toe_out, 0.0).0);
        let leaving = (from - self.planted(toe_out, LIFT - MOMENT).0) * (1.0 / MOMENT);
        let marker = |scores: Scores| self.cycle.swing(ANKLES[side], scores.for_side(side)) * self.scale;
        // A cubic takes up what the marker misses at both ends, in place and in velocity.
        let share = progress(LIFT, 1.0, phase);
        let (gone, left) = (eased(share), 1.0 - share);
        let mut ankle = self.cycle.swing(ANKLES[side], scores) * self.scale
            + (from - marker(AT_LIFT)) * (1.0 - gone)
            + (to - marker(AT_LANDING)) * gone
            + (leaving - marker(const { AT_LIFT.rates() })) * (SWING * share * left * left)
            + (marker(const { AT_LANDING.rates() }) + Vec3::Z * self.stride) * (SWING * share * share * left);

        let early = share * (1.65 - 0.65 * share);
        let pitch = self.strike
            + (self.push - self.strike) * (1.0 - eased(early))
            + 1.3 * self.push * early * (1.0 - early) * (1.0 - early);
        let landing = 1.0 - eased(progress(0.7, 1.0, share));
        let above = |point: Vec3, height: f32| point.y + height + pitched(pitch, self.body.ankle - point).y;
        let lowest =
            above(self.body.ball, self.clearance * landing).max(above(self.heel(), 0.3 * self.clearance * landing));
        ankle.y = soft_max(ankle.y, lowest, 4.0 * self.clearance * share * left);
        (ankle, pitch, toes * (1.0 - eased(progress(0.0, 0.35, share))))
    }

    #[inline(always)]
    fn heel(&self) -> Vec3 {
        Vec3::NEG_Z * (HEEL * self.body.size)
    }
}
