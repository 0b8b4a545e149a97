//! Events, warnings, timings and debugging
//!
//! Nothing calls back: you read these when you like. A frame's reports last until the next frame begins.

use sinew::{EventKind, Overlay, Phase};

use crate::support::*;

/// A looping layer wrapped. `name` is its clip's, `index` the layer and `value` the number of wraps.
pub const SINEW_EVENT_LAYER_LOOPED: u32 = 0;
/// A layer that does not loop reached an end of its clip. `name` is its clip's and `index` the layer.
pub const SINEW_EVENT_LAYER_FINISHED: u32 = 1;
/// A clip passed one of its point events. `name` and `value` are the event's.
pub const SINEW_EVENT_POINT: u32 = 2;
/// A clip's window opened. `name` and `value` are the window's. Exactly one end follows.
pub const SINEW_EVENT_WINDOW_BEGAN: u32 = 3;
/// A window closed. `index` is 1 if it was interrupted, and 0 if it played to its end.
pub const SINEW_EVENT_WINDOW_ENDED: u32 = 4;
/// A foot landed. `name` and `index` are the foot's, and `value` is the clip's weight.
pub const SINEW_EVENT_FOOTSTEP: u32 = 5;
/// A clip that does not loop reached its end, or left its slot at its cut. `name` is the clip's in the graph.
pub const SINEW_EVENT_CLIP_FINISHED: u32 = 6;
/// A state machine entered the state `name`.
pub const SINEW_EVENT_STATE_ENTERED: u32 = 7;
/// A state machine left the state `name`, which may still be fading out.
pub const SINEW_EVENT_STATE_EXITED: u32 = 8;
/// An interaction started. `name` is its id, `index` the object's role, `value` the clips' time and `other` a partner.
pub const SINEW_EVENT_INTERACTION_STARTED: u32 = 9;
/// A contact of the object's began. `name` is the contact's, and `other` is whom it touches, or null for a locator.
pub const SINEW_EVENT_INTERACTION_CONTACT: u32 = 10;
/// A running interaction jumped to another frame or interaction. The fields are those of a start.
pub const SINEW_EVENT_INTERACTION_SWITCHED: u32 = 11;
/// The object left an interaction at its exit. The fields are those of a start.
pub const SINEW_EVENT_INTERACTION_ENDED: u32 = 12;
/// An interaction was cancelled or vetoed, or lost a member. The fields are those of a start.
pub const SINEW_EVENT_INTERACTION_ABORTED: u32 = 13;
/// A mind took up a target or a place. `other` is the target, `name` its kind and `index` a SINEW_MIND_REASON_*.
pub const SINEW_EVENT_TARGET_CHOSEN: u32 = 14;
/// A mind got to its target or place. The fields are those of the choice.
pub const SINEW_EVENT_ARRIVED: u32 = 15;
/// A mind gave up its target or place. `other` is the target, `name` its kind and `index` the reason.
pub const SINEW_EVENT_GAVE_UP: u32 = 16;
/// A mind began the action `name` at the target `other`. Exactly one end follows.
pub const SINEW_EVENT_ACTION_BEGAN: u32 = 17;
/// The action ended. `index` is the reason, which is SINEW_MIND_REASON_DONE unless it was cut short.
pub const SINEW_EVENT_ACTION_ENDED: u32 = 18;
/// A creature began a catch. `other` is the object or null, and `value` the seconds until the jaws close.
pub const SINEW_EVENT_CATCH_STARTED: u32 = 19;
/// Its jaws closed on `other`. The host's physics should stop moving that now.
pub const SINEW_EVENT_CATCH_GRIPPED: u32 = 20;
/// It has drawn `other` to the back of its mouth.
pub const SINEW_EVENT_CATCH_SECURED: u32 = 21;
/// It let go of `other`, which the host's physics should take back.
pub const SINEW_EVENT_CATCH_RELEASED: u32 = 22;
/// A catch ended with nothing in the jaws. `other` is what it was after.
pub const SINEW_EVENT_CATCH_MISSED: u32 = 23;

/// Bones.
pub const SINEW_OVERLAY_SKELETON: u32 = 1;
/// The base's axes, and its link to the root joint.
pub const SINEW_OVERLAY_BASE: u32 = 2;
/// The bounding box.
pub const SINEW_OVERLAY_BOUNDS: u32 = 4;
/// Links from attached objects to what carries them.
pub const SINEW_OVERLAY_ATTACHMENTS: u32 = 8;
/// Paths, wanted and actual.
pub const SINEW_OVERLAY_TRAJECTORIES: u32 = 16;
/// Contacts, IK targets and probes.
pub const SINEW_OVERLAY_CONTACTS: u32 = 32;
/// Collision shapes.
pub const SINEW_OVERLAY_COLLIDERS: u32 = 64;
/// The air around an object, and the sources that reach it.
pub const SINEW_OVERLAY_WIND: u32 = 128;
/// The bones and links of chains.
pub const SINEW_OVERLAY_CHAINS: u32 = 256;
/// Every overlay, those of later releases too.
pub const SINEW_OVERLAY_ALL: u32 = 0x7fffffff;

// The constants are the Rust enums' own numbers.
const _: () = {
    assert!(SINEW_EVENT_LAYER_LOOPED == EventKind::LayerLooped as u32);
    assert!(SINEW_EVENT_LAYER_FINISHED == EventKind::LayerFinished as u32);
    assert!(SINEW_EVENT_POINT == EventKind::Point as u32);
    assert!(SINEW_EVENT_WINDOW_BEGAN == EventKind::WindowBegan as u32);
    assert!(SINEW_EVENT_WINDOW_ENDED == EventKind::WindowEnded as u32);
    assert!(SINEW_EVENT_FOOTSTEP == EventKind::Footstep as u32);
    assert!(SINEW_EVENT_CLIP_FINISHED == EventKind::ClipFinished as u32);
    assert!(SINEW_EVENT_STATE_ENTERED == EventKind::StateEntered as u32);
    assert!(SINEW_EVENT_STATE_EXITED == EventKind::StateExited as u32);
    assert!(SINEW_EVENT_INTERACTION_STARTED == EventKind::InteractionStarted as u32);
    assert!(SINEW_EVENT_INTERACTION_CONTACT == EventKind::InteractionContact as u32);
    assert!(SINEW_EVENT_INTERACTION_SWITCHED == EventKind::InteractionSwitched as u32);
    assert!(SINEW_EVENT_INTERACTION_ENDED == EventKind::InteractionEnded as u32);
    assert!(SINEW_EVENT_INTERACTION_ABORTED == EventKind::InteractionAborted as u32);
    assert!(SINEW_EVENT_TARGET_CHOSEN == EventKind::TargetChosen as u32);
    assert!(SINEW_EVENT_ARRIVED == EventKind::Arrived as u32);
    assert!(SINEW_EVENT_GAVE_UP == EventKind::GaveUp as u32);
    assert!(SINEW_EVENT_ACTION_BEGAN == EventKind::ActionBegan as u32);
    assert!(SINEW_EVENT_ACTION_ENDED == EventKind::ActionEnded as u32);
    assert!(SINEW_EVENT_CATCH_STARTED == EventKind::CatchStarted as u32);
    assert!(SINEW_EVENT_CATCH_GRIPPED == EventKind::CatchGripped as u32);
    assert!(SINEW_EVENT_CATCH_SECURED == EventKind::CatchSecured as u32);
    assert!(SINEW_EVENT_CATCH_RELEASED == EventKind::CatchReleased as u32);
    assert!(SINEW_EVENT_CATCH_MISSED == EventKind::CatchMissed as u32);
    assert!(SINEW_OVERLAY_SKELETON == Overlay::Skeleton.bit());
    assert!(SINEW_OVERLAY_BASE == Overlay::Base.bit());
    assert!(SINEW_OVERLAY_BOUNDS == Overlay::Bounds.bit());
    assert!(SINEW_OVERLAY_ATTACHMENTS == Overlay::Attachments.bit());
    assert!(SINEW_OVERLAY_TRAJECTORIES == Overlay::Trajectories.bit());
    assert!(SINEW_OVERLAY_CONTACTS == Overlay::Contacts.bit());
    assert!(SINEW_OVERLAY_COLLIDERS == Overlay::Colliders.bit());
    assert!(SINEW_OVERLAY_WIND == Overlay::Wind.bit());
    assert!(SINEW_OVERLAY_CHAINS == Overlay::Chains.bit());
};

/// Something that happened to an object during a frame.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewEvent {
    /// To whom.
    pub object: SinewObject,
    /// Another object that took part, or null.
    pub other: SinewObject,
    /// The `sinew_name_hash` of what it concerns.
    pub name: u64,
    /// SINEW_EVENT_*, which says what the other fields mean. Skip kinds that you do not know.
    pub kind: u32,
    /// An index, such as a layer's.
    pub index: u32,
    /// A number that goes with it.
    pub value: f32,
    /// Kept for later releases.
    pub reserved: [u32; 3],
}

/// Something that a frame had to work around.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SinewWarning {
    /// The object concerned.
    pub object: SinewObject,
    /// What was wrong, and what was done instead.
    pub message: [c_char; 248],
}

/// A line in world space.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewDebugLine {
    /// One end.
    pub from: SinewPosition,
    /// The other end.
    pub to: SinewPosition,
    /// sRGB as 0xRRGGBB.
    pub color: u32,
    /// The SINEW_OVERLAY_* that it belongs to.
    pub overlay: u32,
}

/// One thing that an object is doing, and why. Text that does not fit is cut.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SinewDecision {
    /// Its share of the result, from 0 to 1.
    pub weight: f32,
    /// Where it comes from, such as "layer 0".
    pub source: [c_char; 124],
    /// What was chosen, such as a clip or a state.
    pub choice: [c_char; 128],
    /// The reason or the detail, in words.
    pub detail: [c_char; 256],
}

/// Gives the events of this frame's ended phases: by phase, then by object, then as they happened. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_get_events(
    world: SinewWorld,
    events: *mut SinewEvent,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        Output::new("events", events, capacity, stride, out_count)?.write_all(world.events().iter().map(|event| {
            SinewEvent {
                object: event.object.into(),
                other: event.other.into(),
                name: event.name.0,
                kind: event.kind as u32,
                index: event.index,
                value: event.value,
                reserved: [0; 3],
            }
        }))
    })
}

/// Gives the warnings of this frame's ended phases. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_get_warnings(
    world: SinewWorld,
    warnings: *mut SinewWarning,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let all = world
            .warnings()
            .iter()
            .map(|it| SinewWarning { object: it.object.into(), message: fixed_text(it.message) });
        Output::new("warnings", warnings, capacity, stride, out_count)?.write_all(all)
    })
}

/// Gives the seconds that each SINEW_PHASE_* took in this frame, summed over threads.
///
/// They are 0 without `SinewWorldDesc.time_phases`. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_get_timings(
    world: SinewWorld,
    seconds: *mut f64,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let times = Phase::ALL.iter().map(|&phase| world.phase_time(phase).as_secs_f64());
        Output::new("seconds", seconds, capacity, stride, out_count)?.write_all(times)
    })
}

/// Gives these objects' debug lines, of the SINEW_OVERLAY_* bits in `overlays`. They are made when asked for. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_get_debug_lines(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    overlays: u32,
    lines: *mut SinewDebugLine,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let mut output = Output::new("lines", lines, capacity, stride, out_count)?;
        world.scratch(|drawn| {
            each_object(objects, count, objects_stride, |object| {
                world.debug_lines(object, overlays, drawn)?;
                output.extend(drawn.drain(..).map(|line| SinewDebugLine {
                    from: line.from.into(),
                    to: line.to.into(),
                    color: line.color,
                    overlay: line.overlay.bit(),
                }));
                Ok(())
            })
        })?;
        output.finish()
    })
}

/// Says what an object is doing, and why. This is for tools: it allocates. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_decisions(
    world: SinewWorld,
    object: SinewObject,
    decisions: *mut SinewDecision,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let all = world.explain(object.into())?.into_iter().map(|it| SinewDecision {
            weight: it.weight,
            source: fixed_text(&it.source),
            choice: fixed_text(&it.choice),
            detail: fixed_text(&it.detail),
        });
        Output::new("decisions", decisions, capacity, stride, out_count)?.write_all(all)
    })
}
