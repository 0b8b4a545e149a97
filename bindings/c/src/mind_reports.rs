//! What a mind is doing, and why

use sinew::glam::DVec3;
use sinew::{ActionChoice, InterestLevel, MindReason, MindStage, Verdict};

use crate::support::*;

needs_feature!(CREATURES);

/// Nothing is worth going to, or it was told to wait.
pub const SINEW_MIND_STAGE_IDLE: u32 = 0;
/// It has somewhere to go, but has no path yet or finds its way blocked.
pub const SINEW_MIND_STAGE_WAITING: u32 = 1;
/// It is on its way.
pub const SINEW_MIND_STAGE_MOVING: u32 = 2;
/// It has arrived, and is checking the space for its actions.
pub const SINEW_MIND_STAGE_CHOOSING: u32 = 3;
/// It is doing an action.
pub const SINEW_MIND_STAGE_ACTING: u32 = 4;
/// It stands for something that flies at it, or that it has caught.
pub const SINEW_MIND_STAGE_CATCHING: u32 = 5;

/// Nothing has happened yet.
pub const SINEW_MIND_REASON_NONE: u32 = 0;
/// The target's level was the highest.
pub const SINEW_MIND_REASON_HIGHEST: u32 = 1;
/// Its level was well above the last target's for a while.
pub const SINEW_MIND_REASON_OUTDONE: u32 = 2;
/// Something was thrown.
pub const SINEW_MIND_REASON_THROWN: u32 = 3;
/// You said so.
pub const SINEW_MIND_REASON_ORDERED: u32 = 4;
/// It got there, and did what it came for.
pub const SINEW_MIND_REASON_DONE: u32 = 5;
/// No path leads there, or you gave none in time.
pub const SINEW_MIND_REASON_NO_PATH: u32 = 6;
/// A path leads there, but no curve along it fits the body.
pub const SINEW_MIND_REASON_NO_ROOM: u32 = 7;
/// Something stood in the way for too long.
pub const SINEW_MIND_REASON_BLOCKED: u32 = 8;
/// The pursuit took too long.
pub const SINEW_MIND_REASON_TOOK_TOO_LONG: u32 = 9;
/// The target was destroyed, lost its lure, or went out of range.
pub const SINEW_MIND_REASON_LOST: u32 = 10;
/// A wall is between it and the target.
pub const SINEW_MIND_REASON_HIDDEN: u32 = 11;
/// None of the target's actions can be done there.
pub const SINEW_MIND_REASON_NO_ACTION: u32 = 12;
/// The character is not on its navmesh.
pub const SINEW_MIND_REASON_OFF_MESH: u32 = 13;
/// Its navmesh was baked for a smaller body.
pub const SINEW_MIND_REASON_TOO_LARGE: u32 = 14;

/// The action has not been checked, or a better one was clear.
pub const SINEW_VERDICT_UNTRIED: u32 = 0;
/// It has room, and was chosen.
pub const SINEW_VERDICT_CLEAR: u32 = 1;
/// Its motion would touch the surroundings.
pub const SINEW_VERDICT_TOUCHES: u32 = 2;
/// Nobody answered its queries. It is done only if no other is clear.
pub const SINEW_VERDICT_UNANSWERED: u32 = 3;
/// The character has no layer or graph with its clip.
pub const SINEW_VERDICT_NO_CLIP: u32 = 4;

const _: () = {
    assert!(SINEW_MIND_STAGE_CATCHING == MindStage::Catching as u32 && SINEW_VERDICT_NO_CLIP == Verdict::NoClip as u32);
    assert!(SINEW_MIND_REASON_TOO_LARGE == MindReason::TooLarge as u32);
};

/// What a mind is doing, as of the last decide phase.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewMindStatus {
    /// What it attends to, or null.
    pub target: SinewObject,
    /// The action that it is doing, or 0.
    pub action: u64,
    /// A SINEW_MIND_STAGE_*.
    pub stage: u32,
    /// A SINEW_MIND_REASON_*: why it took up its target, or if it has none, why it left the last.
    pub reason: u32,
    /// The length of the path that is left.
    pub remaining: f32,
    /// How fast it is going.
    pub speed: f32,
    /// Kept for later releases.
    pub reserved: [u32; 2],
}

/// A mind's interest in one thing.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewInterestLevel {
    /// The thing.
    pub object: SinewObject,
    /// Its lure's kind.
    pub kind: u64,
    /// The urge, times the lure's weight, times how near it is. The highest wins.
    pub level: f32,
    /// It rises with time, and is spent once acted on.
    pub urge: f32,
    /// How far it is.
    pub distance: f32,
    /// The seconds for which it is still ignored, after it was given up.
    pub shunned: f32,
    /// A SINEW_MIND_REASON_*: how the last visit to it ended.
    pub outcome: u32,
    /// Kept for later releases.
    pub reserved: u32,
}

/// One candidate action at the last target that a mind reached.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewActionChoice {
    /// Its name.
    pub action: u64,
    /// Its authored score, lessened if it was done lately.
    pub score: f32,
    /// A SINEW_VERDICT_*.
    pub verdict: u32,
}

/// Gives what each object's mind is doing, and why. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_get_mind_statuses(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    statuses: *mut SinewMindStatus,
    statuses_stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        world.scratch(|found: &mut Vec<SinewMindStatus>| {
            Input::new("objects", objects, count, objects_stride)?.try_each(|object| {
                let sinew::MindStatus { target, action, stage, reason, remaining, speed, .. } =
                    world.mind_status(object.into())?;
                let (target, stage, reason) = (target.into(), stage as u32, reason as u32);
                found.push(SinewMindStatus {
                    target,
                    action: action.0,
                    stage,
                    reason,
                    remaining,
                    speed,
                    reserved: [0; 2],
                });
                Ok(())
            })?;
            Output::exact("statuses", statuses, count, statuses_stride)?.write_all(found.iter().copied())
        })
    })
}

/// Gives the interest of an object's mind in each thing that it has noticed. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_interest_levels(
    world: SinewWorld,
    object: SinewObject,
    levels: *mut SinewInterestLevel,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    let to_c = |&InterestLevel { object, kind, level, urge, distance, shunned, outcome, .. }: &InterestLevel| {
        let (object, outcome) = (object.into(), outcome as u32);
        SinewInterestLevel { object, kind: kind.0, level, urge, distance, shunned, outcome, reserved: 0 }
    };
    with_world(world, |world| {
        world.scratch(|found: &mut Vec<InterestLevel>| {
            world.interest_levels(object.into(), found)?;
            Output::new("levels", levels, capacity, stride, out_count)?.write_all(found.iter().map(to_c))
        })
    })
}

/// Gives the candidate actions at the last target that an object's mind reached, best first. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_action_choices(
    world: SinewWorld,
    object: SinewObject,
    choices: *mut SinewActionChoice,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    let to_c =
        |it: &ActionChoice| SinewActionChoice { action: it.action.0, score: it.score, verdict: it.verdict as u32 };
    with_world(world, |world| {
        world.scratch(|found: &mut Vec<ActionChoice>| {
            world.action_choices(object.into(), found)?;
            Output::new("choices", choices, capacity, stride, out_count)?.write_all(found.iter().map(to_c))
        })
    })
}

/// Gives four control points for each Bezier curve that an object's mind has planned and not yet walked. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_planned_curves(
    world: SinewWorld,
    object: SinewObject,
    points: *mut SinewPosition,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        world.scratch(|found: &mut Vec<[DVec3; 4]>| {
            world.planned_curves(object.into(), found)?;
            Output::new("points", points, capacity, stride, out_count)?.write_all(found.as_flattened().iter().copied())
        })
    })
}
