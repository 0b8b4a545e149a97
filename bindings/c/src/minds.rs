//! Minds
//!
//! A mind is a component, authored as JSON. It notices objects that have a lure, walks to them and acts there. Its
//! steps are offered as root motion, so you keep the last word on where it stands.

use sinew::glam::DVec3;
use sinew::{Lure, NameId, Order};

use crate::support::*;

needs_feature!(CREATURES);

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
