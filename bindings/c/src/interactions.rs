//! Interactions
//!
//! Load an asset of the kind "interactions", and add it to each character as a component. Names cross as their
//! `sinew_name_hash`. Say where a player is heading with `sinew_objects_set_goals`.

use sinew::limits::{MAX_LOCATOR_TAGS, MAX_ROLES};
use sinew::{InteractionRequest, InteractionStage, InteractionStart, InteractionStatus, Locator, Member, NameId};

use crate::support::*;

needs_feature!(INTERACTIONS);

/// The most roles in an interaction.
pub const SINEW_MAX_ROLES: u32 = 6;

const _: () = assert!(SINEW_MAX_ROLES as usize == MAX_ROLES && MAX_LOCATOR_TAGS == 4);

/// The interaction is chosen but not started, as for a button prompt.
pub const SINEW_REQUEST_PREVIEW: u32 = 1;
/// The request is dropped once it has started something.
pub const SINEW_REQUEST_ONCE: u32 = 2;

/// No interaction is chosen.
pub const SINEW_INTERACTION_STAGE_NONE: u32 = 0;
/// It would start now, but somebody's request is only a preview.
pub const SINEW_INTERACTION_STAGE_OFFERED: u32 = 1;
/// It is chosen for a moment ahead.
pub const SINEW_INTERACTION_STAGE_APPROACHING: u32 = 2;
/// It is playing.
pub const SINEW_INTERACTION_STAGE_PLAYING: u32 = 3;
/// It has ended, and is blending out.
pub const SINEW_INTERACTION_STAGE_LEAVING: u32 = 4;

/// There is no such role.
pub const SINEW_MEMBER_NONE: u32 = 0;
/// A character, active or a ghost.
pub const SINEW_MEMBER_CHARACTER: u32 = 1;
/// One of the world's locators.
pub const SINEW_MEMBER_LOCATOR: u32 = 2;

/// Something that a character is willing to do.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewInteractionRequest {
    /// The type of interaction.
    pub kind: u64,
    /// The role to take, or 0 for any.
    pub role: u64,
    /// A character that must take part, or null for anybody.
    pub partner: SinewObject,
    /// SINEW_REQUEST_* bits.
    pub flags: u32,
    /// Must be 0.
    pub reserved: u32,
}

/// A point or a line of the world that can fill a role.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewLocator {
    /// The point, or where the line starts.
    pub position: SinewPosition,
    /// From the start of the line to its end. It is zero for a point.
    pub line: SinewVec3,
    /// The way that it faces. With zero, a point is met from any side and a line from both.
    pub facing: SinewVec3,
    /// What it is. Unused places hold 0.
    pub tags: [u64; 4],
    /// 1 if it is the place of a moving object at one moment.
    pub timed: u32,
    /// The seconds from now to that moment.
    pub due: f32,
}

/// What fills a role.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewMember {
    /// A character's handle.
    pub object: SinewObject,
    /// Your id of a locator.
    pub locator: u64,
    /// SINEW_MEMBER_*: which of the two it is.
    pub kind: u32,
    /// Must be 0.
    pub reserved: u32,
}

/// One character's part in an interaction.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewInteractionStatus {
    /// Its stable id, which is that of its name.
    pub id: u64,
    /// SINEW_INTERACTION_STAGE_*.
    pub stage: u32,
    /// The entry frame.
    pub frame: u32,
    /// The index of this character's role.
    pub role: u32,
    /// Seconds into the clips.
    pub time: f32,
    /// Seconds until it is expected to start, while it is approached.
    pub wait: f32,
    /// Its share of the pose, from 0 to 1.
    pub weight: f32,
    /// Its share of the character's movement. If you move the base yourself, scale your own by the rest.
    pub control: f32,
    /// Kept for later releases.
    pub reserved: [u32; 3],
    /// Where it wants the base: now, or at the entry if it has not started.
    pub place: SinewWorldTransform,
    /// Where the origin of its takes lies.
    pub origin: SinewWorldTransform,
}

/// Replaces what an object is willing to do. Requests stand until they are replaced, beside its graph's. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_set_interaction_requests(
    world: SinewWorld,
    object: SinewObject,
    requests: *const SinewInteractionRequest,
    count: u32,
    stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        world.scratch(|made: &mut Vec<InteractionRequest>| {
            Input::new("requests", requests, count, stride)?.try_each(
                |SinewInteractionRequest { kind, role, partner, flags, reserved }| {
                    check_reserved(reserved)?;
                    require!(
                        flags & !(SINEW_REQUEST_PREVIEW | SINEW_REQUEST_ONCE) == 0,
                        "flags is {flags}, which has unknown bits"
                    );
                    let mut request =
                        InteractionRequest::new(NameId(kind)).as_role(NameId(role)).with_partner(partner.into());
                    (request.preview, request.once) =
                        (flags & SINEW_REQUEST_PREVIEW != 0, flags & SINEW_REQUEST_ONCE != 0);
                    made.push(request);
                    Ok(())
                },
            )?;
            Ok(world.set_interaction_requests(object.into(), made)?)
        })
    })
}

/// Replaces an object's tags, each of which its interaction set must declare. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_set_interaction_tags(
    world: SinewWorld,
    object: SinewObject,
    tags: *const u64,
    count: u32,
    stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        world.scratch(|made: &mut Vec<NameId>| {
            made.extend(Input::new("tags", tags, count, stride)?.iter().map(NameId));
            Ok(world.set_interaction_tags(object.into(), made)?)
        })
    })
}

/// Sets one of the values that an object's interaction set declares. Shared.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_object_set_interaction_value(
    world: SinewWorld,
    object: SinewObject,
    name: u64,
    value: f32,
) -> SinewStatus {
    with_world(world, |world| Ok(world.set_interaction_value(object.into(), NameId(name), value)?))
}

/// Replaces the locators that carry one of your ids: one for a fixed thing, a row of timed ones along the arc of a
/// moving one, or none to remove it. Exclusive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_set_locators(
    world: SinewWorld,
    id: u64,
    locators: *const SinewLocator,
    count: u32,
    stride: u32,
) -> SinewStatus {
    with_world_mut(world, |world| {
        // The scratch buffer borrows the world, so it is taken out for the call and put back.
        let mut made: Vec<Locator> = world.scratch(std::mem::take);
        Input::new("locators", locators, count, stride)?.try_each(|it| {
            let mut locator = Locator::point(NameId::NONE, it.position.into()).facing(it.facing.into());
            (locator.line, locator.tags) = (it.line.into(), it.tags.map(NameId));
            locator.due = flag("timed", it.timed)?.then_some(it.due);
            made.push(locator);
            Ok(())
        })?;
        let result = world.set_locators(id, &made);
        world.scratch(|held| *held = made);
        Ok(result?)
    })
}

/// Gives each object's part in what it is playing, or else in what it is offered or approaching. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_get_interaction_statuses(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    interactions: *mut SinewInteractionStatus,
    interactions_stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        world.scratch(|found: &mut Vec<SinewInteractionStatus>| {
            Input::new("objects", objects, count, objects_stride)?.try_each(|object| {
                found.push(world.interaction(object.into())?.as_ref().map(status_to_c).unwrap_or_default());
                Ok(())
            })?;
            Output::exact("interactions", interactions, count, interactions_stride)?.write_all(found.iter().copied())
        })
    })
}

/// Gives what fills each role of an object's interaction, in the order of the roles. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_interaction_members(
    world: SinewWorld,
    object: SinewObject,
    members: *mut SinewMember,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        let cast = world.interaction(object.into())?.map(|status| status.start.members).unwrap_or_default();
        let roles = cast.iter().take_while(|&&member| member != Member::None).count();
        Output::new("members", members, capacity, stride, out_count)?
            .write_all(cast[..roles].iter().copied().map(member_to_c))
    })
}

/// Aborts what an object is playing, if anything. All of its characters blend out. Exclusive.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_object_cancel_interaction(world: SinewWorld, object: SinewObject) -> SinewStatus {
    with_world_mut(world, |world| Ok(world.cancel_interaction(object.into())?))
}

/// Drops what an object has chosen or started, and keeps its characters from leading that interaction for some
/// seconds. Between the match and the animate phase, a start that is vetoed never shows. Exclusive.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_object_veto_interaction(world: SinewWorld, object: SinewObject, seconds: f32) -> SinewStatus {
    with_world_mut(world, |world| Ok(world.veto_interaction(object.into(), seconds)?))
}

/// Starts an interaction by its id, entry frame and members, whatever its rules say. With a null `origin`, its place
/// follows from where the members stand. Exclusive.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_world_force_interaction(
    world: SinewWorld,
    id: u64,
    frame: u32,
    members: *const SinewMember,
    count: u32,
    stride: u32,
    origin: *const SinewWorldTransform,
) -> SinewStatus {
    with_world_mut(world, |world| {
        require!(count <= SINEW_MAX_ROLES, "count is {count}, but an interaction has at most {SINEW_MAX_ROLES} roles");
        let (mut start, mut role) = (InteractionStart::new(NameId(id), frame, &[]), 0);
        Input::new("members", members, count, stride)?.try_each(
            |SinewMember { object, locator, kind, reserved }| {
                check_reserved(reserved)?;
                require!(
                    kind != SINEW_MEMBER_NONE
                        || (locator == 0 && sinew::Object::from(object) == sinew::Object::default()),
                    "kind is 0, which means no member: set it to SINEW_MEMBER_CHARACTER or SINEW_MEMBER_LOCATOR"
                );
                let sorts =
                    [Member::None, Member::Character { object: object.into() }, Member::Locator { id: locator }];
                start.members[role] = choose("kind", kind, &sorts)?;
                role += 1;
                Ok(())
            },
        )?;
        if !origin.is_null() {
            start.origin = Some(read("origin", origin)?.into());
        }
        Ok(world.force_interaction(&start)?)
    })
}

pub(crate) fn member_to_c(member: Member) -> SinewMember {
    match member {
        Member::Character { object } => {
            SinewMember { object: object.into(), kind: SINEW_MEMBER_CHARACTER, ..SinewMember::default() }
        }
        Member::Locator { id } => SinewMember { locator: id, kind: SINEW_MEMBER_LOCATOR, ..SinewMember::default() },
        _ => SinewMember::default(),
    }
}

fn status_to_c(status: &InteractionStatus) -> SinewInteractionStatus {
    SinewInteractionStatus {
        id: status.start.interaction.0,
        stage: match status.stage {
            InteractionStage::Offered => SINEW_INTERACTION_STAGE_OFFERED,
            InteractionStage::Approaching => SINEW_INTERACTION_STAGE_APPROACHING,
            InteractionStage::Playing => SINEW_INTERACTION_STAGE_PLAYING,
            _ => SINEW_INTERACTION_STAGE_LEAVING,
        },
        frame: status.start.frame,
        role: status.role as u32,
        time: status.time,
        wait: status.wait,
        weight: status.weight,
        control: status.control,
        reserved: [0; 3],
        place: status.place.into(),
        origin: status.start.origin.unwrap_or_default().into(),
    }
}
