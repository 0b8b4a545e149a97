//! What a ragdoll is asked to do. Graphs choose it, and ragdolls carry it out.

use serde::Deserialize;

use crate::base::persist::persist_enum;

/// What a ragdoll does with its muscles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum RagdollBehavior {
    /// The animation plays. Only parts that the host has let go, or that were just hit, are simulated.
    #[default]
    Animated,
    /// The muscles are slack.
    Limp,
    /// The muscles track the animation's joint angles.
    Powered,
    /// It keeps its balance with its feet in place.
    Balance,
    /// It keeps its balance, and steps when it must.
    Stagger,
    /// It breaks a fall with its arms and legs.
    Brace,
    /// It curls up with its arms around its head.
    ProtectHead,
    /// It plays the get-up clip that suits how it lies, and then is animated.
    GetUp,
}

persist_enum!(RagdollBehavior { 0 => Animated, 1 => Limp, 2 => Powered, 3 => Balance, 4 => Stagger, 5 => Brace, 6 => ProtectHead, 7 => GetUp });

impl RagdollBehavior {
    /// Every behaviour, in the order of their numbers.
    pub const ALL: &[Self] = &[
        Self::Animated,
        Self::Limp,
        Self::Powered,
        Self::Balance,
        Self::Stagger,
        Self::Brace,
        Self::ProtectHead,
        Self::GetUp,
    ];

    /// Its name in files.
    pub const fn name(self) -> &'static str {
        ["animated", "limp", "powered", "balance", "stagger", "brace", "protect_head", "get_up"][self as usize]
    }

    /// Whether physics moves the whole body.
    pub(crate) fn is_physical(self) -> bool {
        !matches!(self, Self::Animated | Self::GetUp)
    }
}
