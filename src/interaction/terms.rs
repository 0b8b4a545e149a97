//! What the host says to the matcher, and what it hears back.

use crate::base::handle::Object;
use crate::base::limits::MAX_ROLES;
use crate::base::name::NameId;
use crate::base::persist::{persist_enum, persist_struct};
use crate::base::transform::WorldTransform;

/// Something that a character is willing to do.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct InteractionRequest {
    /// The type of interaction.
    pub kind: NameId,
    /// The role to take, or [`NameId::NONE`] for any.
    pub role: NameId,
    /// A character that must take part, or null for anybody.
    pub partner: Object,
    /// Whether to choose without starting, as for a button prompt.
    pub preview: bool,
    /// Whether the request is dropped once it has started something.
    pub once: bool,
}

persist_struct!(InteractionRequest { kind, role, partner, preview, once });

impl InteractionRequest {
    /// Any role in an interaction of this type, with anybody, again and again.
    pub fn new(kind: impl Into<NameId>) -> Self {
        Self { kind: kind.into(), ..Self::default() }
    }

    /// The same, in this role alone.
    #[must_use]
    pub fn as_role(self, role: impl Into<NameId>) -> Self {
        Self { role: role.into(), ..self }
    }

    /// The same, with this character among the others.
    #[must_use]
    pub fn with_partner(self, partner: Object) -> Self {
        Self { partner, ..self }
    }

    /// The same, chosen but not started.
    #[must_use]
    pub fn previewed(self) -> Self {
        Self { preview: true, ..self }
    }

    /// The same, until it has started something.
    #[must_use]
    pub fn only_once(self) -> Self {
        Self { once: true, ..self }
    }
}

/// What fills a role.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Member {
    /// There is no such role.
    #[default]
    None,
    /// A character, active or a ghost.
    Character {
        /// Which.
        object: Object,
    },
    /// One of the world's locators.
    Locator {
        /// The game's id of it.
        id: u64,
    },
}

persist_enum!(Member { 0 => None, 1 => Character { object }, 2 => Locator { id } });

impl Member {
    /// The character, if it is one.
    pub fn object(self) -> Option<Object> {
        if let Self::Character { object } = self { Some(object) } else { None }
    }
}

impl From<Object> for Member {
    fn from(object: Object) -> Self {
        Self::Character { object }
    }
}

/// All that it takes to start an interaction on another machine.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct InteractionStart {
    /// The interaction's stable id, which is that of its name.
    pub interaction: NameId,
    /// The entry frame, at the interaction's own rate.
    pub frame: u32,
    /// What fills each role, in the order of the roles.
    pub members: [Member; MAX_ROLES],
    /// Where the origin of the takes lies in the world. Without it, it follows from where the members stand.
    pub origin: Option<WorldTransform>,
}

impl InteractionStart {
    /// A start from where the members stand. Members beyond the most that an interaction can have are ignored.
    pub fn new(interaction: impl Into<NameId>, frame: u32, members: &[Member]) -> Self {
        let members = std::array::from_fn(|role| members.get(role).copied().unwrap_or_default());
        Self { interaction: interaction.into(), frame, members, origin: None }
    }
}

/// How far an interaction has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InteractionStage {
    /// It would start now, but somebody's request is only a preview.
    Offered,
    /// It is chosen for a moment ahead.
    Approaching,
    /// It is playing.
    Playing,
    /// It has ended, and is blending out.
    Leaving,
}

/// One character's part in an interaction.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct InteractionStatus {
    /// How far it has come.
    pub stage: InteractionStage,
    /// Which interaction, from which frame and with whom. After a switch, it is what was switched to.
    pub start: InteractionStart,
    /// The index of this character's role.
    pub role: usize,
    /// Seconds into the clips.
    pub time: f32,
    /// Seconds until it is expected to start, while it is approached.
    pub wait: f32,
    /// Its share of the pose, from 0 to 1.
    pub weight: f32,
    /// Its share of the character's movement. A host that moves the base itself scales its own by the rest.
    pub control: f32,
    /// Where the interaction wants the base: now, or at the entry if it has not started.
    pub place: WorldTransform,
}
