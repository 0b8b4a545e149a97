//! The `catch` section, bound to a skeleton.

use glam::{Quat, Vec3};

use super::face::{aimed, angles};
use super::format::CatchFormat;
use super::jaws::{FRONT, Jaws};
use super::reach::{Anchor, Flight, Sector};
use super::rig::Resting;
use crate::base::error::Result;
use crate::base::name::NameId;

/// The most that the head turns from the neck's line to face what is coming.
const MEETING: f32 = 0.5;

#[derive(Debug)]
pub(super) struct CatchRig {
    pub jaws: Jaws,
    pub sector: Sector,
    pub trigger: Option<NameId>,
    /// Of the line from the neck's root to the mouth at rest.
    rest_pitch: f32,
    pub lead: f32,
    pub gravity: f32,
    pub draw_seconds: f32,
    pub hold_seconds: Option<f32>,
    pub across: Option<Vec3>,
}

impl CatchRig {
    pub fn new(format: &CatchFormat, neck: &[usize], length: f32, resting: Resting) -> Result<Self> {
        let (root, head) = (neck[0], neck[neck.len() - 1]);
        let jaws = Jaws::new(format, head, resting)?;
        let mouth = jaws.seat(FRONT, 0.0);
        let longest = length + mouth.length();
        let [_, rest_pitch] = angles(resting.rest[head].translation + mouth - resting.rest[root].translation);
        let nearest = (0.72 * longest).max(1.05 * (length - mouth.length()).abs()).min(0.9 * longest);
        let distance = format.distance.unwrap_or([nearest, 0.96 * longest]);
        let rule = format_args!("the mouth reaches only {longest:.3} m from the neck's root");
        resting.checks.that("head.catch.distance", distance[1] <= 1.05 * longest, rule)?;
        let pitch = format
            .pitch_deg
            .map_or([(rest_pitch - 0.5).max(-1.4), (rest_pitch + 0.65).min(1.4)], |it| it.map(f32::to_radians));
        Ok(Self {
            jaws,
            sector: Sector { distance, yaw: format.yaw_deg.to_radians(), pitch },
            trigger: format.trigger.as_deref().map(NameId::of),
            rest_pitch,
            lead: format.lead,
            gravity: format.gravity,
            draw_seconds: format.draw_seconds,
            hold_seconds: format.hold_seconds,
            across: format.across.map(|axis| Vec3::from(axis).normalize()),
        })
    }

    /// The head's rotation with its mouth on a flight: along the neck's line, and turned toward what is coming.
    pub fn meeting(&self, anchor: &Anchor, flight: &Flight, time: f32) -> Quat {
        let [yaw, pitch] = angles(anchor.facing.conjugate() * (flight.at(time) - anchor.root));
        let [axis_yaw, axis_pitch] = [yaw, pitch - self.rest_pitch + angles(self.jaws.axis())[1]];
        let [from_yaw, from_pitch] = angles(anchor.facing.conjugate() * -flight.velocity_at(time));
        // What comes from behind is not turned to, and sines fade that out with no jump.
        let extra = [from_yaw - axis_yaw, from_pitch - axis_pitch].map(|angle| MEETING * libm::sinf(angle));
        anchor.facing * aimed(yaw + extra[0], pitch - self.rest_pitch + extra[1])
    }
}
