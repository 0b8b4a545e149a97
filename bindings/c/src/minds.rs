//! Minds and navmeshes
//!
//! A mind is a component, authored as JSON. It notices objects that have a lure, walks to them and acts there. Its
//! steps are offered as root motion, so you keep the last word on where it stands.

use sinew::glam::{DVec3, Vec3};
use sinew::{
    ActionChoice, InterestLevel, Lure, MindReason, MindStage, NameId, Navmesh, NavmeshSettings, Order, Verdict,
};

use crate::support::*;

/// Nothing is worth going to, or it was told to wait.
pub const SINEW_MIND_IDLE: u32 = 0;
/// It has somewhere to go, but has no path yet or finds its way blocked.
pub const SINEW_MIND_WAITING: u32 = 1;
/// It is on its way.
pub const SINEW_MIND_MOVING: u32 = 2;
/// It has arrived, and is checking the space for its actions.
pub const SINEW_MIND_CHOOSING: u32 = 3;
/// It is doing an action.
pub const SINEW_MIND_ACTING: u32 = 4;
/// It stands for something that flies at it, or that it has caught.
pub const SINEW_MIND_CATCHING: u32 = 5;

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

/// Withdraws every order.
pub const SINEW_ORDER_RELEASE: u32 = 0;
/// Sets the `urge` for `target`, and ends any shunning of it.
pub const SINEW_ORDER_URGE: u32 = 1;
/// Makes `target` the target, until it has been acted on or given up.
pub const SINEW_ORDER_ATTEND: u32 = 2;
/// Sends it to `place`.
pub const SINEW_ORDER_GO_TO: u32 = 3;
/// Gives the `path` to its target or place. With neither, the path's end is the place.
pub const SINEW_ORDER_FOLLOW: u32 = 4;
/// Gives the `action` to do on arrival, with no space check. With nowhere to go, it is done at once.
pub const SINEW_ORDER_ACT: u32 = 5;
/// Makes it give up its target or place.
pub const SINEW_ORDER_GIVE_UP: u32 = 6;
/// Makes it stand until another order sends it off or releases it. It still looks and catches.
pub const SINEW_ORDER_WAIT: u32 = 7;

const _: () = {
    assert!(SINEW_MIND_CATCHING == MindStage::Catching as u32 && SINEW_VERDICT_NO_CLIP == Verdict::NoClip as u32);
    assert!(SINEW_MIND_REASON_TOO_LARGE == MindReason::TooLarge as u32);
};

/// A level, and the body to bake a navmesh for. Lengths are in the unit of `axes`.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewNavmeshDesc {
    /// Set by `sinew_navmesh_desc_init`.
    pub struct_size: u32,
    /// The SINEW_AXES_* of the numbers. The default is SINEW_AXES_GLTF.
    pub axes: u32,
    /// The name by which it is found.
    pub name: *const c_char,
    /// SinewVec3: the corners.
    pub positions: SinewArray,
    /// uint32_t: three to a triangle, which counts from both sides.
    pub indices: SinewArray,
    /// The body's width.
    pub width: f32,
    /// Its height when it crouches.
    pub height: f32,
    /// The highest step that it takes, or 0 for a quarter of its height.
    pub step: f32,
    /// The steepest ground that it walks on in radians, or 0 for 40 degrees.
    pub slope: f32,
    /// The side of a voxel, or 0 for a sixth of its width.
    pub cell: f32,
    /// Must be 0.
    pub reserved: u32,
}

impl Growing for SinewNavmeshDesc {}

/// Makes an object something that minds notice, and walk around.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SinewLureDesc {
    /// Set by `sinew_lure_desc_init`.
    pub struct_size: u32,
    /// The joint that is looked at. The default, -1, is the base.
    pub joint: i32,
    /// Its key in a mind's `interests`.
    pub kind: u64,
    /// Your id of its body in scene queries, or 0. An action may touch that body.
    pub body: u64,
    /// From the joint to the point that is looked at, in the base's frame.
    pub offset: SinewVec3,
    /// Its size about that point. With 0 nobody walks around it.
    pub radius: f32,
    /// Multiplies the interest in it. The default is 1.
    pub weight: f32,
    /// Must be 0.
    pub reserved: u32,
}

impl Default for SinewLureDesc {
    fn default() -> Self {
        let (kind, offset) = Default::default();
        Self { struct_size: 0, joint: -1, kind, body: 0, offset, radius: 0.0, weight: 1.0, reserved: 0 }
    }
}

impl Growing for SinewLureDesc {}

/// Your word, in place of one step of a mind's own. Only the fields that its kind names are read.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewOrderDesc {
    /// Set by `sinew_order_desc_init`.
    pub struct_size: u32,
    /// A SINEW_ORDER_* kind.
    pub kind: u32,
    /// An object with a lure.
    pub target: SinewObject,
    /// One of the mind's actions.
    pub action: u64,
    /// In the world.
    pub place: SinewPosition,
    /// SinewPosition: points in the world.
    pub path: SinewArray,
    /// 0 or more.
    pub urge: f32,
    /// Must be 0.
    pub reserved: u32,
}

impl Growing for SinewOrderDesc {}

/// What a mind is doing, as of the last decide phase.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewMindStatus {
    /// What it attends to, or null.
    pub target: SinewObject,
    /// The action that it is doing, or 0.
    pub action: u64,
    /// A SINEW_MIND_* stage.
    pub stage: u32,
    /// A SINEW_MIND_REASON_*: why it took up its target, or if it has none, why it left the last.
    pub reason: u32,
    /// The length of the path that is left.
    pub remaining: f32,
    /// How fast it is going.
    pub speed: f32,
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
    /// 0.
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

/// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewNavmeshDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_navmesh_desc_init(desc: *mut SinewNavmeshDesc, struct_size: u32) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Bakes a navmesh, which you release. A library that was built without `navmesh` refuses, and loads only those in
/// packages. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_navmesh_bake(
    desc: *const SinewNavmeshDesc,
    out_navmesh: *mut SinewAsset,
) -> SinewStatus {
    guard(|| {
        let (desc, out) = (read_descriptor(desc)?, Out::new("out_navmesh", out_navmesh)?);
        require!(desc.reserved == 0, "desc.reserved is {}, but must be 0", desc.reserved);
        let inward = axes("desc.axes", desc.axes)?.inward();
        let positions = Input::<Vec3>::of("desc.positions", desc.positions)?;
        let positions: Vec<Vec3> = positions.iter().map(|position| inward.vector(position)).collect();
        let indices = Input::<u32>::of("desc.indices", desc.indices)?.to_vec();
        let mut settings = NavmeshSettings::new(inward.length(desc.width), inward.length(desc.height));
        let given = |value: f32| (value != 0.0).then_some(value);
        settings.step = given(inward.length(desc.step)).unwrap_or(settings.step);
        settings.slope = given(desc.slope).unwrap_or(settings.slope);
        settings.cell = given(inward.length(desc.cell)).unwrap_or(settings.cell);
        out.set(register(Navmesh::bake(text("desc.name", desc.name)?, &positions, &indices, &settings)?)?)
    })
}

/// Gives an object's mind the navmesh to walk on, with the place of its level, which must be upright and of scale 1.
/// Giving the same one again moves the mind's plans with it. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_set_navmesh(
    world: SinewWorld,
    object: SinewObject,
    navmesh: SinewAsset,
    place: *const SinewWorldTransform,
) -> SinewStatus {
    with_world(world, |world| {
        Ok(world.set_navmesh(object.into(), &asset_of("navmesh", navmesh)?, read("place", place)?.into())?)
    })
}

/// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewLureDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_lure_desc_init(desc: *mut SinewLureDesc, struct_size: u32) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Makes an object something that minds notice and walk around, or with a null `desc` ends that. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_set_lure(
    world: SinewWorld,
    object: SinewObject,
    desc: *const SinewLureDesc,
) -> SinewStatus {
    with_world(world, |world| {
        if desc.is_null() {
            return Ok(world.set_lure(object.into(), None)?);
        }
        let desc = read_descriptor(desc)?;
        require!(desc.reserved == 0, "desc.reserved is {}, but must be 0", desc.reserved);
        require!(desc.joint >= -1, "desc.joint is {}, but must be a joint or -1", desc.joint);
        let mut lure = Lure::new(NameId(desc.kind), desc.radius);
        (lure.joint, lure.offset) = (usize::try_from(desc.joint).ok(), desc.offset.into());
        (lure.weight, lure.body) = (desc.weight, desc.body);
        Ok(world.set_lure(object.into(), Some(lure))?)
    })
}

/// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewOrderDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_order_desc_init(desc: *mut SinewOrderDesc, struct_size: u32) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Overrules one step of an object's mind, from the next decide phase on. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_order(
    world: SinewWorld,
    object: SinewObject,
    desc: *const SinewOrderDesc,
) -> SinewStatus {
    with_world(world, |world| {
        world.scratch(|path: &mut Vec<DVec3>| {
            let desc = read_descriptor(desc)?;
            require!(desc.reserved == 0, "desc.reserved is {}, but must be 0", desc.reserved);
            let order = match desc.kind {
                SINEW_ORDER_RELEASE => Order::Release,
                SINEW_ORDER_URGE => Order::Urge { target: desc.target.into(), urge: desc.urge },
                SINEW_ORDER_ATTEND => Order::Attend(desc.target.into()),
                SINEW_ORDER_GO_TO => Order::GoTo(desc.place.into()),
                SINEW_ORDER_FOLLOW => {
                    path.extend(Input::<SinewPosition>::of("desc.path", desc.path)?.iter().map(DVec3::from));
                    Order::Follow(path)
                }
                SINEW_ORDER_ACT => Order::Act(NameId(desc.action)),
                SINEW_ORDER_GIVE_UP => Order::GiveUp,
                SINEW_ORDER_WAIT => Order::Wait,
                other => return Err(invalid!("desc.kind is {other}, which is no SINEW_ORDER_*")),
            };
            Ok(world.order(object.into(), order)?)
        })
    })
}

/// Gives what each object's mind is doing, and why. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_get_mind_status(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    stride: u32,
    statuses: *mut SinewMindStatus,
    status_stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        world.scratch(|found: &mut Vec<SinewMindStatus>| {
            Input::new("objects", objects, count, stride)?.try_each(|object| {
                let sinew::MindStatus { target, action, stage, reason, remaining, speed, .. } =
                    world.mind_status(object.into())?;
                let (target, stage, reason) = (target.into(), stage as u32, reason as u32);
                found.push(SinewMindStatus { target, action: action.0, stage, reason, remaining, speed });
                Ok(())
            })?;
            Output::exact("statuses", statuses, count, status_stride)?.write_all(found.iter().copied())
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
