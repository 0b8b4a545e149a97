//! What a host can read of a mind, and what it can tell one.

use glam::DVec3;

use crate::base::handle::Object;
use crate::base::name::NameId;
use crate::base::persist::{persist_enum, persist_struct};

/// What a mind is busy with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MindStage {
    /// Nothing is worth going to, or it was told to wait.
    #[default]
    Idle = 0,
    /// It has somewhere to go, but has no path yet or finds its way blocked.
    Waiting = 1,
    /// It is on its way.
    Moving = 2,
    /// It has arrived, and is checking the space for its actions.
    Choosing = 3,
    /// It is doing an action.
    Acting = 4,
    /// It stands for something that flies at it, or that it has caught.
    Catching = 5,
}

persist_enum!(MindStage { 0 => Idle, 1 => Waiting, 2 => Moving, 3 => Choosing, 4 => Acting, 5 => Catching });

/// Why a mind took up a target, or left it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MindReason {
    /// Nothing has happened yet.
    #[default]
    None = 0,
    /// Its level was the highest.
    Highest = 1,
    /// Its level was well above the last target's for a while.
    Outdone = 2,
    /// Something was thrown.
    Thrown = 3,
    /// The host said so.
    Ordered = 4,
    /// It got there, and did what it came for.
    Done = 5,
    /// No path leads there, or the host gave none in time.
    NoPath = 6,
    /// A path leads there, but no curve along it fits the body.
    NoRoom = 7,
    /// Something stood in the way for too long.
    Blocked = 8,
    /// The pursuit took too long.
    TookTooLong = 9,
    /// The target was destroyed, lost its lure, or went out of range.
    Lost = 10,
    /// A wall is between it and the target.
    Hidden = 11,
    /// None of the target's actions can be done there.
    NoAction = 12,
    /// The character is not on its navmesh.
    OffMesh = 13,
    /// Its navmesh was baked for a smaller body.
    TooLarge = 14,
}

persist_enum!(MindReason {
    0 => None, 1 => Highest, 2 => Outdone, 3 => Thrown, 4 => Ordered, 5 => Done, 6 => NoPath, 7 => NoRoom,
    8 => Blocked, 9 => TookTooLong, 10 => Lost, 11 => Hidden, 12 => NoAction, 13 => OffMesh, 14 => TooLarge,
});

impl MindReason {
    /// The reason in words.
    pub const fn text(self) -> &'static str {
        match self {
            Self::None => "nothing has happened yet",
            Self::Highest => "its level was the highest",
            Self::Outdone => "its level outdid the last target's",
            Self::Thrown => "something was thrown",
            Self::Ordered => "the host said so",
            Self::Done => "it did what it came for",
            Self::NoPath => "no path leads there",
            Self::NoRoom => "no curve along the path fits the body",
            Self::Blocked => "the way stayed blocked",
            Self::TookTooLong => "the pursuit took too long",
            Self::Lost => "the target is gone",
            Self::Hidden => "a wall is in between",
            Self::NoAction => "no action can be done there",
            Self::OffMesh => "it is not on its navmesh",
            Self::TooLarge => "its navmesh was baked for a smaller body",
        }
    }
}

/// What a mind is doing, as of the last decide phase.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MindStatus {
    /// What it is busy with.
    pub stage: MindStage,
    /// What it attends to, or null.
    pub target: Object,
    /// Why it took up its target, or if it has none, why it left the last.
    pub reason: MindReason,
    /// The action that it is doing, or no name.
    pub action: NameId,
    /// The length of the path that is left.
    pub remaining: f32,
    /// How fast it is going.
    pub speed: f32,
}

/// A mind's interest in one thing.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct InterestLevel {
    /// The thing.
    pub object: Object,
    /// Its lure's kind.
    pub kind: NameId,
    /// The urge, times the lure's weight, times how near it is. The highest wins.
    pub level: f32,
    /// It rises with time, and is spent once acted on.
    pub urge: f32,
    /// How far it is.
    pub distance: f32,
    /// The seconds for which it is still ignored, after it was given up.
    pub shunned: f32,
    /// How the last visit to it ended.
    pub outcome: MindReason,
}

persist_struct!(InterestLevel { object, kind, level, urge, distance, shunned, outcome });

/// What became of a candidate action.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Verdict {
    /// It has not been checked, or a better one was clear.
    Untried = 0,
    /// It has room, and was chosen.
    Clear = 1,
    /// Its motion would touch the surroundings.
    Touches = 2,
    /// Nobody answered its queries. It is done only if no other is clear.
    Unanswered = 3,
    /// The character has no layer or graph with its clip.
    NoClip = 4,
}

persist_enum!(Verdict { 0 => Untried, 1 => Clear, 2 => Touches, 3 => Unanswered, 4 => NoClip });

/// One candidate action at the last target that a mind reached.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ActionChoice {
    /// Its name.
    pub action: NameId,
    /// Its authored score, lessened if it was done lately.
    pub score: f32,
    /// What became of it.
    pub verdict: Verdict,
}

persist_struct!(ActionChoice { action, score, verdict });

/// The host's word, in place of one step of a mind's own. It takes effect in the next decide phase.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Order<'a> {
    /// Sets the urge for an object with a lure, and ends any shunning of it.
    Urge {
        /// The object.
        target: Object,
        /// 0 or more.
        urge: f32,
    },
    /// Makes an object with a lure the target, until it has been acted on or given up.
    Attend(Object),
    /// Sends it to a place.
    GoTo(DVec3),
    /// Gives the path to its target or place. With neither, the path's end is the place.
    Follow(&'a [DVec3]),
    /// Gives the action to do on arrival, with no space check. With nowhere to go, it is done at once.
    Act(NameId),
    /// Makes it give up its target or place.
    GiveUp,
    /// Makes it stand until another order sends it off or releases it. It still looks and catches.
    Wait,
    /// Withdraws every order.
    Release,
}
