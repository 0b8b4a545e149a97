//! Get-up clips, and the choice among them.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::asset::Ragdoll;
use super::body::Motion;
use super::build::clip_for;
use super::format::GetUpFormat;
use super::joint::heading;
use crate::base::asset::Library;
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::transform::Transform;
use crate::rig::Clip;

#[derive(Debug)]
pub(super) struct GetUp {
    pub clip: Arc<Clip>,
    /// On the clip's clock.
    span: [f32; 2],
    pub seconds: f32,
    pub fade: f32,
    /// Takes the clip's base space to one in which it ends at the origin, facing as the reference pose does.
    pub centering: Transform,
    /// In that space, at its start: the first body's joint, and every body's rotation.
    root: Vec3,
    rotations: Vec<Quat>,
}

impl GetUp {
    pub fn new(ragdoll: &Ragdoll, format: &GetUpFormat, library: &Library, checks: Checks, path: &str) -> Result<Self> {
        let clip = checks.at(format_args!("{path}.clip"), clip_for(&ragdoll.skeleton, &format.clip, library))?;
        let span = [format.start.unwrap_or(0.0), format.end.unwrap_or(clip.duration())];
        let (speed, fade) = (format.speed.unwrap_or(1.0), format.fade.unwrap_or(0.4));
        checks.within(format_args!("{path}.start"), span[0], 0.0..=clip.duration())?;
        checks.within(format_args!("{path}.end"), span[1], 0.0..=clip.duration())?;
        checks.within(format_args!("{path}.speed"), speed, 0.01..=100.0)?;
        let seconds = (span[1] - span[0]).abs() / speed;
        checks.that(path, seconds >= 0.1, format_args!("it lasts {seconds} s, and needs at least 0.1"))?;
        checks.within(format_args!("{path}.fade"), fade, 0.01..=10.0)?;

        let [lying, standing] = span.map(|time| {
            let mut frames = clip.local_pose(time);
            ragdoll.skeleton.accumulate(&mut frames);
            let body = |it: &super::asset::Binding| {
                Transform::new(frames[it.joint].translation, frames[it.joint].rotation * it.turn)
            };
            ragdoll.bindings.iter().map(body).collect::<Vec<_>>()
        });
        let turn = ragdoll.facing * heading(standing[0].rotation * Vec3::X).conjugate();
        let feet = ragdoll.anatomy.as_ref().map(|parts| parts.legs.map(|leg| standing[leg[2]].translation));
        let ground = feet.map_or(standing[0].translation, |[left, right]| left.midpoint(right));
        let centering = Transform::new(turn * -ground.with_y(0.0), turn);
        let (root, rotations) =
            (centering.transform_point(lying[0].translation), lying.iter().map(|it| turn * it.rotation).collect());
        Ok(Self { clip, span, seconds, fade: fade.min(seconds), centering, root, rotations })
    }

    /// The clip's time after some seconds of getting up.
    pub fn time(&self, seconds: f32) -> f32 {
        self.span[0] + (self.span[1] - self.span[0]) * (seconds / self.seconds).min(1.0)
    }

    /// The turn about the vertical that brings its first pose nearest to these bodies, and how near, from 0 to 1.
    pub fn fit(&self, ragdoll: &Ragdoll, rotations: impl Iterator<Item = Quat>) -> (Quat, f32) {
        // Each body's agreement with a turn is a quadratic form in the turn's half-angle cosine and sine.
        let (mut cosine, mut sine, mut level, mut total) = (0.0, 0.0, 0.0, 0.0);
        for ((own, rotation), body) in self.rotations.iter().zip(rotations).zip(&ragdoll.bodies) {
            let ([_, y, _, w], weight) = ((rotation * own.conjugate()).to_array(), body.mass * body.mass);
            (cosine, sine) = (cosine + weight * (w * w - y * y), sine + weight * 2.0 * w * y);
            (level, total) = (level + weight * (w * w + y * y), total + weight);
        }
        (heading(Vec3::new(cosine, 0.0, -sine)), 0.5 * (level + libm::hypotf(cosine, sine)) / total)
    }

    /// Where its base must be, turned like this, for it to start with the first body's joint above `root`.
    pub fn base_for(&self, root: Vec3, turn: Quat, scale: f32, floor: f32) -> Motion {
        Motion { position: (root - turn * self.root * scale).with_y(floor), rotation: turn, ..Motion::default() }
    }
}
