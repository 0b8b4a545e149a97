//! A scene's own camera: shots that follow one another, each with a caption.

use glam::{Mat4, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::Result;

use crate::recording::{Posed, Recording};
use crate::scene::check::{self, in_range};

/// Seconds either side of a frame over which a followed character's place is averaged.
const SMOOTHING: f32 = 0.6;

/// Where the camera is from one moment on.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Shot {
    /// When it begins, in seconds.
    #[serde(default)]
    pub at: f32,
    /// Shown under the picture.
    #[serde(default)]
    pub caption: String,
    /// The character that it looks at.
    pub follow: Option<String>,
    /// The point that it looks at, in metres: in the scene, or from the middle of the followed character.
    #[serde(default)]
    pub position: [f32; 3],
    /// At 0 the camera is on the +Z side, and at 90 on the +X side.
    #[serde(default)]
    pub yaw_deg: f32,
    /// At 90 it looks straight down.
    #[serde(default)]
    pub pitch_deg: f32,
    /// Metres from that point.
    pub distance: f32,
    /// Degrees that the yaw grows in a second.
    #[serde(default)]
    pub turn_rate_deg: f32,
    /// Seconds in which the camera glides here from the shot before. With 0 it cuts.
    #[serde(default)]
    pub fade: f32,
}

/// The camera at one frame. Its angles are a [`Shot`]'s.
#[derive(Clone, Copy, Debug)]
pub(super) struct Camera {
    pub target: Vec3,
    pub yaw_deg: f32,
    pub pitch_deg: f32,
    pub distance: f32,
}

impl Shot {
    /// Refuses what is out of range, and a start before `earliest`.
    pub(crate) fn check(&self, earliest: f32) -> Result<()> {
        let longest = crate::scene::MAX_SECONDS as f32;
        in_range("at", self.at, earliest..=longest)?;
        check::position("position", self.position.map(f64::from))?;
        check::yaw(self.yaw_deg)?;
        in_range("pitch_deg", self.pitch_deg, -89.0..=89.0)?;
        in_range("distance", self.distance, 1e-3..=1e5)?;
        in_range("turn_rate_deg", self.turn_rate_deg, -3600.0..=3600.0)?;
        in_range("fade", self.fade, 0.0..=longest).map(drop)
    }

    /// Its camera at a frame. A character that is not there leaves it looking at `position` in the scene.
    pub(super) fn camera(&self, recording: &Recording, frame: usize) -> Camera {
        let followed = recording.characters.iter().position(|it| Some(&it.name) == self.follow.as_ref());
        let middle = followed.and_then(|character| steady_middle(recording, character, frame));
        Camera {
            target: middle.unwrap_or_default() + Vec3::from(self.position),
            yaw_deg: self.yaw_deg + self.turn_rate_deg * (frame as f32 / recording.fps - self.at),
            pitch_deg: self.pitch_deg,
            distance: self.distance,
        }
    }
}

impl Camera {
    fn toward(self, other: Self, share: f32) -> Self {
        let turn = (other.yaw_deg - self.yaw_deg + 180.0).rem_euclid(360.0) - 180.0;
        Self {
            target: self.target.lerp(other.target, share),
            yaw_deg: self.yaw_deg + turn * share,
            pitch_deg: self.pitch_deg + (other.pitch_deg - self.pitch_deg) * share,
            distance: self.distance + (other.distance - self.distance) * share,
        }
    }
}

/// The camera at a frame, if there are shots. The first also covers the time before it.
pub(super) fn camera(recording: &Recording, shots: &[Shot], frame: usize) -> Option<Camera> {
    let time = frame as f32 / recording.fps;
    let begun = shots.get(..shots.partition_point(|shot| shot.at <= time).max(1))?;
    let settled = begun.iter().rposition(|shot| shot.at + shot.fade <= time).unwrap_or(0);
    let glide = |camera: Camera, shot: &Shot| {
        let share = (time - shot.at) / shot.fade;
        camera.toward(shot.camera(recording, frame), share * share * (3.0 - 2.0 * share))
    };
    Some(begun[settled + 1..].iter().fold(begun[settled].camera(recording, frame), glide))
}

/// The middle of the box around a character's joints, averaged over nearby frames so that its steps do not show.
fn steady_middle(recording: &Recording, character: usize, frame: usize) -> Option<Vec3> {
    let reach = (SMOOTHING * recording.fps).min(60.0) as usize;
    let (mut sum, mut total) = (Vec3::ZERO, 0.0);
    for near in frame.saturating_sub(reach)..recording.frames.len().min(frame + reach + 1) {
        let Some(state) = recording.frames[near].character(character) else { continue };
        let joints = recording.characters[character].world_matrices(state);
        let place = |matrix: &Mat4| matrix.w_axis.truncate();
        let first = joints.first().map_or(state.base.translation, place);
        let (low, high) = joints.iter().map(place).fold((first, first), |(low, high), at| (low.min(at), high.max(at)));
        let weight = (reach + 1 - near.abs_diff(frame)) as f32;
        (sum, total) = (sum + low.midpoint(high) * weight, total + weight);
    }
    (total > 0.0).then(|| sum / total)
}
