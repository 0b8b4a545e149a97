//! What a frame tells the host.

use super::handle::Object;
use super::name::NameId;
use super::persist::{persist_enum, persist_struct};

/// What an [`Event`] reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EventKind {
    /// A looping layer wrapped. `name` is its clip, `index` the layer and `value` the number of wraps.
    LayerLooped,
    /// A layer that does not loop reached an end of its clip. `name` is its clip and `index` the layer.
    LayerFinished,
    /// A clip passed one of its point events. `name` and `value` are the event's.
    Point,
    /// A clip's window opened. `name` and `value` are the window's. Exactly one end follows.
    WindowBegan,
    /// A window closed. `index` is 1 if it was interrupted, and 0 if it played to its end.
    WindowEnded,
    /// A foot landed. `name` and `index` are the foot's, and `value` is the clip's weight.
    Footstep,
    /// A clip that does not loop reached its end, or left its slot at its cut. `name` is the clip's in the graph.
    ClipFinished,
    /// A state machine entered the state `name`.
    StateEntered,
    /// A state machine left the state `name`, which may still be fading out.
    StateExited,
    /// An interaction started. `name` is its id, `index` the object's role, `value` the clips' time and `other` a partner.
    InteractionStarted,
    /// A contact of the object's began. `name` is the contact's, and `other` is whom it touches, or null for a locator.
    InteractionContact,
    /// A running interaction jumped to another frame or interaction. The fields are those of a start.
    InteractionSwitched,
    /// The object left an interaction at its exit. The fields are those of a start.
    InteractionEnded,
    /// An interaction was cancelled or vetoed, or lost a member. The fields are those of a start.
    InteractionAborted,
    /// A mind took up a target or a place. `other` is the target, `name` its kind and `index` the
    /// [reason](crate::MindReason).
    TargetChosen,
    /// A mind got to its target or place. The fields are those of the choice.
    Arrived,
    /// A mind gave up its target or place. `other` is the target, `name` its kind and `index` the reason.
    GaveUp,
    /// A mind began the action `name` at the target `other`. Exactly one end follows.
    ActionBegan,
    /// The action ended. `index` is the reason, which is `Done` unless it was cut short.
    ActionEnded,
    /// A creature began a catch. `other` is the object or null, and `value` the seconds until the jaws close.
    CatchStarted,
    /// Its jaws closed on `other`. The host's physics should stop moving that now.
    CatchGripped,
    /// It has drawn `other` to the back of its mouth.
    CatchSecured,
    /// It let go of `other`, which the host's physics should take back.
    CatchReleased,
    /// A catch ended with nothing in the jaws. `other` is what it was after.
    CatchMissed,
}

persist_enum!(EventKind { 0 => LayerLooped, 1 => LayerFinished, 2 => Point, 3 => WindowBegan, 4 => WindowEnded, 5 => Footstep, 6 => ClipFinished, 7 => StateEntered, 8 => StateExited, 9 => InteractionStarted, 10 => InteractionContact, 11 => InteractionSwitched, 12 => InteractionEnded, 13 => InteractionAborted, 14 => TargetChosen, 15 => Arrived, 16 => GaveUp, 17 => ActionBegan, 18 => ActionEnded, 19 => CatchStarted, 20 => CatchGripped, 21 => CatchSecured, 22 => CatchReleased, 23 => CatchMissed });

/// Something that happened to an object during a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// What happened. It says what the other fields mean.
    pub kind: EventKind,
    /// To whom.
    pub object: Object,
    /// Another object that took part, or null.
    pub other: Object,
    /// The name of what it concerns.
    pub name: NameId,
    /// An index, such as a layer's.
    pub index: u32,
    /// A number that goes with it.
    pub value: f32,
}

persist_struct!(Event { kind, object, other, name, index, value });

impl Event {
    pub(crate) fn new(kind: EventKind, object: Object, name: NameId) -> Self {
        Self { kind, object, other: Object::NULL, name, index: 0, value: 0.0 }
    }
}

/// Something that a frame had to work around. Warnings are not part of a snapshot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The object concerned.
    pub object: Object,
    /// What was wrong, and what was done instead.
    pub message: &'static str,
}

/// Collects what the objects of one range report during a phase.
#[derive(Debug, Default)]
pub(crate) struct Reports {
    pub events: Vec<Event>,
    pub warnings: Vec<Warning>,
}
