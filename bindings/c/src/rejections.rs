//! Why an interaction does not start
//!
//! These calls are for debugging and tuning, and allocate.

use sinew::{InteractionSet, RejectionReason};

use crate::interactions::{SinewMember, member_to_c};
use crate::support::*;

needs_feature!(INTERACTIONS);

/// Rejected: it is too near or too far.
pub const SINEW_REJECTION_REASON_DISTANCE: u32 = 0;
/// Rejected: it is not on the right side of the master.
pub const SINEW_REJECTION_REASON_ANGLE: u32 = 1;
/// Rejected: it is turned the wrong way.
pub const SINEW_REJECTION_REASON_FACING: u32 = 2;
/// Rejected: it is too slow or too fast.
pub const SINEW_REJECTION_REASON_SPEED: u32 = 3;
/// Rejected: the clip leads away from where its player is heading.
pub const SINEW_REJECTION_REASON_PATH: u32 = 4;
/// Rejected: it is too high or too low.
pub const SINEW_REJECTION_REASON_HEIGHT: u32 = 5;
/// Rejected: it is due too soon or too late.
pub const SINEW_REJECTION_REASON_TIME: u32 = 6;
/// Rejected: it lacks a tag.
pub const SINEW_REJECTION_REASON_MISSING_TAG: u32 = 7;
/// Rejected: it has a tag that it must not.
pub const SINEW_REJECTION_REASON_FORBIDDEN_TAG: u32 = 8;
/// Rejected: a value of it is out of range.
pub const SINEW_REJECTION_REASON_VALUE: u32 = 9;
/// Rejected: it has not asked for the role.
pub const SINEW_REJECTION_REASON_UNWILLING: u32 = 10;
/// Rejected: it is claimed, paused, or has only just ended an interaction.
pub const SINEW_REJECTION_REASON_BUSY: u32 = 11;
/// Rejected: it cannot play the role's clip.
pub const SINEW_REJECTION_REASON_SKELETON: u32 = 12;
/// Rejected: there is nothing of the role's sort.
pub const SINEW_REJECTION_REASON_NOBODY: u32 = 13;
/// Rejected: the host has vetoed the interaction.
pub const SINEW_REJECTION_REASON_VETOED: u32 = 14;
/// Rejected: the line ends before the point at which it would be met.
pub const SINEW_REJECTION_REASON_PAST_THE_END: u32 = 15;
/// Rejected: a request names a partner that has no part in it.
pub const SINEW_REJECTION_REASON_PARTNER: u32 = 16;
/// Rejected: every rule passes, but it is not what was chosen.
pub const SINEW_REJECTION_REASON_OUTRANKED: u32 = 17;

// The constants are the library's own numbers.
const _: () = {
    assert!(SINEW_REJECTION_REASON_DISTANCE == RejectionReason::Distance as u32);
    assert!(SINEW_REJECTION_REASON_ANGLE == RejectionReason::Angle as u32);
    assert!(SINEW_REJECTION_REASON_FACING == RejectionReason::Facing as u32);
    assert!(SINEW_REJECTION_REASON_SPEED == RejectionReason::Speed as u32);
    assert!(SINEW_REJECTION_REASON_PATH == RejectionReason::Path as u32);
    assert!(SINEW_REJECTION_REASON_HEIGHT == RejectionReason::Height as u32);
    assert!(SINEW_REJECTION_REASON_TIME == RejectionReason::Time as u32);
    assert!(SINEW_REJECTION_REASON_MISSING_TAG == RejectionReason::MissingTag as u32);
    assert!(SINEW_REJECTION_REASON_FORBIDDEN_TAG == RejectionReason::ForbiddenTag as u32);
    assert!(SINEW_REJECTION_REASON_VALUE == RejectionReason::Value as u32);
    assert!(SINEW_REJECTION_REASON_UNWILLING == RejectionReason::Unwilling as u32);
    assert!(SINEW_REJECTION_REASON_BUSY == RejectionReason::Busy as u32);
    assert!(SINEW_REJECTION_REASON_SKELETON == RejectionReason::Skeleton as u32);
    assert!(SINEW_REJECTION_REASON_NOBODY == RejectionReason::Nobody as u32);
    assert!(SINEW_REJECTION_REASON_VETOED == RejectionReason::Vetoed as u32);
    assert!(SINEW_REJECTION_REASON_PAST_THE_END == RejectionReason::PastTheEnd as u32);
    assert!(SINEW_REJECTION_REASON_PARTNER == RejectionReason::Partner as u32);
    assert!(SINEW_REJECTION_REASON_OUTRANKED == RejectionReason::Outranked as u32);
};

/// An interaction's nearest miss.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewRejection {
    /// The interaction's stable id.
    pub interaction: u64,
    /// The character that was tried as its master.
    pub master: SinewObject,
    /// What came nearest to filling the role.
    pub member: SinewMember,
    /// The tag or the value concerned.
    pub name: u64,
    /// The index of the role that could not be filled.
    pub role: u32,
    /// SINEW_REJECTION_REASON_*.
    pub reason: u32,
    /// What was measured, in metres, radians and seconds whatever the world's axes, with angles to the master's left.
    pub value: f32,
    /// The least that would pass.
    pub min: f32,
    /// The most that would pass.
    pub max: f32,
    /// Kept for later releases.
    pub reserved: u32,
}

/// Says why each interaction that an object asks for would not start now. It allocates: it is for debugging. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_interaction_rejections(
    world: SinewWorld,
    object: SinewObject,
    rejections: *mut SinewRejection,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let found = world.interaction_rejections(object.into())?.into_iter().map(|it| SinewRejection {
            interaction: it.interaction.0,
            master: it.master.into(),
            member: member_to_c(it.member),
            name: it.name.0,
            role: it.role as u32,
            reason: it.reason as u32,
            value: it.value,
            min: it.range[0],
            max: it.range[1],
            reserved: 0,
        });
        Output::new("rejections", rejections, capacity, stride, out_count)?.write_all(found)
    })
}

/// Counts, for each cell of a polar map around the master, the interactions of a name or type that can start with a
/// role there. `counts` takes `rings` rows of `sectors`, from the inside; sectors begin behind the master and pass its
/// right first. `out_radius` is in metres. A null `role` is each interaction's first after the master. `facing`, if not
/// null, is that role's turn to the master's left in radians. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_interactions_get_coverage(
    set: SinewAsset,
    name: *const c_char,
    role: *const c_char,
    facing: *const f32,
    rings: u32,
    sectors: u32,
    counts: *mut u32,
    out_radius: *mut f32,
) -> SinewStatus {
    guard(|| {
        let (set, radius) = (asset_of::<InteractionSet>("set", set)?, Out::new("out_radius", out_radius)?);
        let facing = if facing.is_null() { None } else { Some(read("facing", facing)?) };
        let map = set.coverage(
            text("name", name)?,
            optional_text("role", role)?,
            facing,
            (rings as usize, sectors as usize),
        )?;
        Output::exact("counts", counts, rings * sectors, 4)?.write_all(map.counts)?;
        radius.set(map.radius)
    })
}
