//! How one thing gives way to the next, and what the host says when it plays a clip itself.

use std::sync::Arc;

use serde::Deserialize;

use super::Move;
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_STEP;
use crate::base::name::NameId;
use crate::base::persist::{persist_enum, persist_struct};
use crate::rig::Clip;

/// The fastest that anything plays, as a multiple of its own speed.
pub(super) const MAX_SPEED: f32 = 1000.0;

/// The way from the old pose to the new.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum TransitionMode {
    /// Both keep playing, and the weight passes from one to the other.
    #[default]
    Fade,
    /// The old stops at once. Its lead in place and speed over the new dies away.
    Inertialize,
}

persist_enum!(TransitionMode { 0 => Fade, 1 => Inertialize });

/// How a fade's weight follows its time.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Ease {
    /// Slow at both ends.
    #[default]
    Smooth,
    /// Even.
    Linear,
    /// Slow at the start.
    In,
    /// Slow at the end.
    Out,
}

persist_enum!(Ease { 0 => Smooth, 1 => Linear, 2 => In, 3 => Out });

impl Ease {
    #[inline]
    pub(super) fn at(self, t: f32) -> f32 {
        match self {
            Self::Smooth => t * t * (3.0 - 2.0 * t),
            Self::Linear => t,
            Self::In => t * t,
            Self::Out => t * (2.0 - t),
        }
    }
}

/// A change from one pose to another. The default is a smooth fade of 0.2 s.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Transition {
    /// The way that it goes.
    pub mode: TransitionMode,
    /// Its length. With 0 it is a cut.
    pub seconds: f32,
    /// The curve of a fade.
    pub ease: Ease,
}

persist_struct!(Transition { mode, seconds, ease });

impl Default for Transition {
    fn default() -> Self {
        Self::fade(0.2)
    }
}

impl Transition {
    /// An instant change.
    pub const CUT: Self = Self::fade(0.0);

    /// A smooth cross-fade.
    pub const fn fade(seconds: f32) -> Self {
        Self { mode: TransitionMode::Fade, seconds, ease: Ease::Smooth }
    }

    /// An inertialized change.
    pub const fn inertialize(seconds: f32) -> Self {
        Self { mode: TransitionMode::Inertialize, ..Self::fade(seconds) }
    }

    /// The same transition along another curve.
    #[must_use]
    pub const fn with_ease(self, ease: Ease) -> Self {
        Self { ease, ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        let seconds = self.seconds;
        ensure!(
            (0.0..=MAX_STEP).contains(&seconds),
            InvalidArgument,
            "a transition takes 0 to {MAX_STEP} s, not {seconds}"
        );
        Ok(())
    }
}

/// Something that the host can play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Playable {
    /// A whole clip. Its root motion and footsteps are detected the first time.
    Clip(Arc<Clip>),
    /// A clip with its trim, events and other settings.
    Move(Arc<Move>),
    /// One of the `clips` of the object's graph.
    Named(NameId),
}

impl From<&Arc<Clip>> for Playable {
    fn from(clip: &Arc<Clip>) -> Self {
        Self::Clip(clip.clone())
    }
}

impl From<&Arc<Move>> for Playable {
    fn from(played: &Arc<Move>) -> Self {
        Self::Move(played.clone())
    }
}

impl From<&str> for Playable {
    fn from(name: &str) -> Self {
        Self::Named(name.into())
    }
}

/// How to play a clip.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Play {
    /// Which slot of the object's graph. [`NameId::NONE`] is its first, and the only one of an object with no graph.
    pub slot: NameId,
    /// The way in. Without one, the clip's own is used.
    pub transition: Option<Transition>,
    /// Seconds into the clip at which to start, from its end if it plays backwards.
    pub start: f32,
    /// Multiplies the clip's own speed. Negative plays backwards.
    pub speed: f32,
    /// Whether to repeat or not, whatever the clip says.
    pub looping: Option<bool>,
    /// Whether a clip that ends stays in its slot. Otherwise it leaves at its cut. With no graph it always stays.
    pub hold: bool,
}

persist_struct!(Play { slot, transition, start, speed, looping, hold });

impl Default for Play {
    fn default() -> Self {
        Self { slot: NameId::NONE, transition: None, start: 0.0, speed: 1.0, looping: None, hold: false }
    }
}

impl Play {
    /// Plays into the slot of this name.
    pub fn in_slot(slot: impl Into<NameId>) -> Self {
        Self { slot: slot.into(), ..Self::default() }
    }

    /// The same, entered by this transition.
    #[must_use]
    pub fn with_transition(self, transition: Transition) -> Self {
        Self { transition: Some(transition), ..self }
    }

    /// The same, from another time.
    #[must_use]
    pub fn at(self, start: f32) -> Self {
        Self { start, ..self }
    }

    /// The same, at another speed.
    #[must_use]
    pub fn with_speed(self, speed: f32) -> Self {
        Self { speed, ..self }
    }

    /// The same, repeating or not.
    #[must_use]
    pub fn with_looping(self, looping: bool) -> Self {
        Self { looping: Some(looping), ..self }
    }

    pub(super) fn check(&self) -> Result<()> {
        let Self { start, speed, .. } = *self;
        ensure!(
            start >= 0.0 && start.is_finite(),
            InvalidArgument,
            "the start is {start}, but must be finite and 0 or more"
        );
        ensure!(speed.abs() <= MAX_SPEED, InvalidArgument, "the speed {speed} is outside -{MAX_SPEED} to {MAX_SPEED}");
        self.transition.iter().try_for_each(Transition::check)
    }
}
