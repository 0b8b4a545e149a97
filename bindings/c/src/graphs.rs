//! Graphs, parameters, playing clips and root motion
//!
//! Load a graph's JSON with `sinew_file_load`, and give it to objects with `sinew_object_add_component`. Names of
//! parameters, slots, states and clips cross as their `sinew_name_hash`. Times are in seconds.

use sinew::{Ease, Graph, Move, NameId, Play, Playable, RootMotion, Seek, Transition, TransitionMode, Value};

use crate::support::*;

/// `SinewValue.number` holds a float.
pub const SINEW_VALUE_FLOAT: u32 = 0;
/// `SinewValue.integer` holds an int.
pub const SINEW_VALUE_INT: u32 = 1;
/// `SinewValue.integer` holds 0 or 1. A trigger reads as this, and 0 withdraws it.
pub const SINEW_VALUE_BOOL: u32 = 2;
/// Sets a trigger.
pub const SINEW_VALUE_TRIGGER: u32 = 3;
/// `SinewValue.name` holds one of a choice's names.
pub const SINEW_VALUE_NAME: u32 = 4;

/// The clip's own transition. The other fields are not read.
pub const SINEW_TRANSITION_DEFAULT: u32 = 0;
/// Both keep playing, and the weight passes from one to the other.
pub const SINEW_TRANSITION_FADE: u32 = 1;
/// The old stops at once. Its lead in place and speed over the new dies away.
pub const SINEW_TRANSITION_INERTIALIZE: u32 = 2;

/// Slow at both ends.
pub const SINEW_EASE_SMOOTH: u32 = 0;
/// Even.
pub const SINEW_EASE_LINEAR: u32 = 1;
/// Slow at the start.
pub const SINEW_EASE_IN: u32 = 2;
/// Slow at the end.
pub const SINEW_EASE_OUT: u32 = 3;

/// Repeats if the clip was made to.
pub const SINEW_LOOPING_DEFAULT: u32 = 0;
/// Plays once.
pub const SINEW_LOOPING_OFF: u32 = 1;
/// Repeats.
pub const SINEW_LOOPING_ON: u32 = 2;

/// A parameter's value. Numbers are not converted between axes or units.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewValue {
    /// SINEW_VALUE_*, which says which field is read.
    pub kind: u32,
    /// A float.
    pub number: f32,
    /// An int or a bool.
    pub integer: i32,
    /// Must be 0.
    pub reserved: u32,
    /// A name's hash.
    pub name: u64,
}

/// A new value for one parameter of one object.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewParameterUpdate {
    /// Whose parameter.
    pub object: SinewObject,
    /// The hash of its name.
    pub name: u64,
    /// It must suit the parameter's type.
    pub value: SinewValue,
}

/// A change from one pose to another. All zero is the clip's own.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewTransition {
    /// SINEW_TRANSITION_*.
    pub mode: u32,
    /// Its length. With 0 it is a cut.
    pub seconds: f32,
    /// SINEW_EASE_*, for a fade.
    pub ease: u32,
}

/// What to play, and how.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SinewPlayDesc {
    /// Set by `sinew_play_desc_init`.
    pub struct_size: u32,
    /// SINEW_LOOPING_*.
    pub looping: u32,
    /// A clip or a move, which the object keeps alive. Leave it null to play `name`.
    pub asset: SinewAsset,
    /// One of the `clips` of the object's graph.
    pub name: u64,
    /// A slot of the object's graph. The default, 0, is its first, and the only one of an object with no graph.
    pub slot: u64,
    /// The way in.
    pub transition: SinewTransition,
    /// How far into the clip to start, from its end if it plays backwards.
    pub start: f32,
    /// Multiplies the clip's own speed. The default is 1, and negative plays backwards.
    pub speed: f32,
    /// 1 keeps a clip that has ended in its slot, and 0 has it leave at its cut. With no graph it always stays.
    pub hold: u32,
}

impl Default for SinewPlayDesc {
    fn default() -> Self {
        let (asset, transition) = Default::default();
        Self { struct_size: 0, looping: 0, asset, name: 0, slot: 0, transition, start: 0.0, speed: 1.0, hold: 0 }
    }
}

impl Growing for SinewPlayDesc {}

/// How far a base moves in one frame, in world space and the world's unit.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct SinewRootMotion {
    /// Added to the base's position.
    pub translation: SinewVec3,
    /// Multiplies the base's rotation from the left.
    pub rotation: SinewQuat,
}

same_fields!(SinewRootMotion, RootMotion: translation, rotation);

/// Sets parameters of any objects. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_set_parameters(
    world: SinewWorld,
    updates: *const SinewParameterUpdate,
    count: u32,
    stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        world.scratch(|items| {
            Input::new("updates", updates, count, stride)?.try_each(|update| {
                value_from_c(update.value).map(|value| items.push((update.object.into(), NameId(update.name), value)))
            })?;
            Ok(world.set_parameters(items.iter().copied())?)
        })
    })
}

/// Gives a parameter as the object sees it now, after any smoothing. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_parameter(
    world: SinewWorld,
    object: SinewObject,
    name: u64,
    out_value: *mut SinewValue,
) -> SinewStatus {
    with_world(world, |world| {
        let zero = SinewValue::default();
        Out::new("out_value", out_value)?.set(match world.parameter(object.into(), NameId(name))? {
            Value::Float(number) => SinewValue { kind: SINEW_VALUE_FLOAT, number, ..zero },
            Value::Int(integer) => SinewValue { kind: SINEW_VALUE_INT, integer, ..zero },
            Value::Bool(set) => SinewValue { kind: SINEW_VALUE_BOOL, integer: set.into(), ..zero },
            Value::Name(name) => SinewValue { kind: SINEW_VALUE_NAME, name: name.0, ..zero },
            _ => SinewValue { kind: SINEW_VALUE_TRIGGER, ..zero },
        })
    })
}

/// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewPlayDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_play_desc_init(desc: *mut SinewPlayDesc, struct_size: u32) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Plays a clip from the next frame on: in a slot of the object's graph or, if it has none, as its whole animation.
/// Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_play(
    world: SinewWorld,
    object: SinewObject,
    desc: *const SinewPlayDesc,
) -> SinewStatus {
    with_world(world, |world| {
        let desc = read_descriptor(desc)?;
        require!((desc.asset.bits == 0) != (desc.name == 0), "exactly one of desc.asset and desc.name must be set");
        let what = if desc.name != 0 {
            Playable::Named(NameId(desc.name))
        } else if let Ok(played) = asset_of::<Move>("desc.asset", desc.asset) {
            Playable::Move(played)
        } else {
            Playable::Clip(asset_of("desc.asset", desc.asset)?)
        };
        let mut how = Play::in_slot(NameId(desc.slot)).at(desc.start).with_speed(desc.speed);
        how.looping = choose("desc.looping", desc.looping, &[None, Some(false), Some(true)])?;
        (how.transition, how.hold) = (transition_from_c(desc.transition)?, flag("desc.hold", desc.hold)?);
        Ok(world.play(object.into(), what, &how)?)
    })
}

/// Empties a slot, or with 0 the first. A null transition is the clip's own. With no graph, the last pose stays. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_stop(
    world: SinewWorld,
    object: SinewObject,
    slot: u64,
    transition: *const SinewTransition,
) -> SinewStatus {
    with_world(world, |world| {
        let transition = if transition.is_null() { None } else { transition_from_c(read("transition", transition)?)? };
        Ok(world.stop(object.into(), NameId(slot), transition)?)
    })
}

/// Sets the time of what is playing in a slot, at the start of the next frame. With `sweep` 1 the time between is
/// played, with its events and root motion; with 0 it is skipped. Shared.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_object_seek(
    world: SinewWorld,
    object: SinewObject,
    slot: u64,
    time: f32,
    sweep: u32,
) -> SinewStatus {
    with_world(world, |world| {
        Ok(world.seek(
            object.into(),
            NameId(slot),
            time,
            if flag("sweep", sweep)? { Seek::Sweep } else { Seek::Jump },
        )?)
    })
}

/// Gives the name and time of what is playing in a slot, as of the last frame. Both are 0 if nothing is. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_playing(
    world: SinewWorld,
    object: SinewObject,
    slot: u64,
    out_name: *mut u64,
    out_time: *mut f32,
) -> SinewStatus {
    with_world(world, |world| {
        let (out_name, out_time) = (Out::new("out_name", out_name)?, Out::new("out_time", out_time)?);
        let (name, time) = world.playing(object.into(), NameId(slot))?.unwrap_or_default();
        out_name.set(name.0).and(out_time.set(time))
    })
}

/// Gives a state's share of its layer, from 0 to 1. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_state_weight(
    world: SinewWorld,
    object: SinewObject,
    state: u64,
    out_weight: *mut f32,
) -> SinewStatus {
    with_world(world, |world| {
        Out::new("out_weight", out_weight)?.set(world.state_weight(object.into(), NameId(state))?)
    })
}

/// Gives how firmly the clips have the foot that a joint belongs to on the ground, from 0 to 1. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_foot_contact(
    world: SinewWorld,
    object: SinewObject,
    joint: u32,
    out_contact: *mut f32,
) -> SinewStatus {
    with_world(world, |world| {
        Out::new("out_contact", out_contact)?.set(world.foot_contact(object.into(), joint as usize)?)
    })
}

/// Gives the text of a name that a graph uses, such as an event's. It is empty for any other hash. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_graph_get_name(
    graph: SinewAsset,
    name: u64,
    text: *mut c_char,
    capacity: u32,
    out_size: *mut u32,
) -> SinewStatus {
    guard(|| {
        write_text(asset_of::<Graph>("graph", graph)?.name_of(NameId(name)).unwrap_or(""), text, capacity, out_size)
    })
}

/// Gives the movement that the last animate phase offered to each object. The pose phase applies it, unless you
/// correct it first. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_get_root_motions(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    motions: *mut SinewRootMotion,
    motions_stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let mut motions = Output::exact("motions", motions, count, motions_stride)?;
        each_object(objects, count, objects_stride, |object| world.root_motion(object).map(|it| motions.push(it)))
    })
}

/// Answers the offers, between the animate and the pose phase: each base moves by this instead. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_correct_root_motions(
    world: SinewWorld,
    objects: *const SinewObject,
    count: u32,
    objects_stride: u32,
    motions: *const SinewRootMotion,
    motions_stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let objects = Input::new("objects", objects, count, objects_stride)?.iter().map(Into::into);
        let motions = Input::new("motions", motions, count, motions_stride)?.iter().map(Into::into);
        Ok(world.correct_root_motions(objects.zip(motions))?)
    })
}

/// With 1, the default, root motion that you do not correct moves the base. With 0 it is only offered. Shared.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_object_set_root_motion_applied(
    world: SinewWorld,
    object: SinewObject,
    applied: u32,
) -> SinewStatus {
    with_world(world, |world| Ok(world.set_root_motion_applied(object.into(), flag("applied", applied)?)?))
}

fn value_from_c(value: SinewValue) -> Result<Value> {
    require!(value.reserved == 0, "value.reserved is {}, but must be 0", value.reserved);
    if value.kind == SINEW_VALUE_BOOL {
        return flag("value.integer", value.integer as u32).map(Value::Bool);
    }
    let (float, int, name) = (Value::Float(value.number), Value::Int(value.integer), Value::Name(NameId(value.name)));
    choose("value.kind", value.kind, &[float, int, Value::Bool(false), Value::Trigger, name])
}

fn transition_from_c(transition: SinewTransition) -> Result<Option<Transition>> {
    let modes = [None, Some(TransitionMode::Fade), Some(TransitionMode::Inertialize)];
    let Some(mode) = choose("transition.mode", transition.mode, &modes)? else { return Ok(None) };
    let ease = choose("transition.ease", transition.ease, &[Ease::Smooth, Ease::Linear, Ease::In, Ease::Out])?;
    let mut made = Transition::fade(transition.seconds).with_ease(ease);
    made.mode = mode;
    Ok(Some(made))
}
