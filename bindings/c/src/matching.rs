//! Motion matching
//!
//! A database is JSON of the kind "motion_database", which `sinew_file_load` builds from the loaded clips. An object
//! whose graph has a `match` node follows its goal.

use sinew::{Goal, MotionDatabase, MotionQuery, Object, Waypoint};

use crate::support::*;

/// Eases to `velocity` and `facing`.
pub const SINEW_GOAL_VELOCITY: u32 = 0;
/// Passes each waypoint at its time, and stops at the last.
pub const SINEW_GOAL_PATH: u32 = 1;
/// Gets to its one waypoint at that time, and has `velocity` there.
pub const SINEW_GOAL_ARRIVE: u32 = 2;
/// Takes the waypoints as your own prediction. Times may be negative, and at 0 is where your game has the character.
pub const SINEW_GOAL_TRAJECTORY: u32 = 3;
/// Stands for no frame of a database.
pub const SINEW_NO_FRAME: u32 = 4294967295;

/// A place to be at a time.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewWaypoint {
    /// In world space. Its height is ignored.
    pub position: SinewPosition,
    /// The direction to face there. Zero faces the way of travel.
    pub facing: SinewVec3,
    /// Seconds from now. They must rise.
    pub time: f32,
}

/// Where one object should go.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewGoal {
    /// Whose goal.
    pub object: SinewObject,
    /// A SINEW_GOAL_* constant.
    pub kind: u32,
    /// In world space, per second.
    pub velocity: SinewVec3,
    /// For SINEW_GOAL_VELOCITY, the direction to face. Zero faces the way of travel.
    pub facing: SinewVec3,
    /// Where its waypoints start among those of the call.
    pub first_waypoint: u32,
    /// How many it has.
    pub waypoint_count: u32,
    /// Must be 0.
    pub reserved: u32,
}

/// A frame of a motion database.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewMotionFrame {
    /// Its clip, which is null if that was released.
    pub clip: SinewAsset,
    /// Its index, or SINEW_NO_FRAME for no match.
    pub frame: u32,
    /// Seconds into the clip.
    pub time: f32,
    /// 1 if it is of the mirrored copy.
    pub mirrored: u32,
    /// What the search counted for it, or 0 outside a search.
    pub cost: f32,
}

/// What to look for in a motion database.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewMotionQueryDesc {
    /// Set by `sinew_motion_query_desc_init`.
    pub struct_size: u32,
    /// 1 tries only `frames`, even if there are none.
    pub only_listed: u32,
    /// Floats: the wanted features, always in Sinew's own axes and metres.
    pub features: SinewArray,
    /// Floats: a factor on each channel's cooked weight, or none.
    pub weights: SinewArray,
    /// uint32_t: the frames to try.
    pub frames: SinewArray,
    /// Tags that a frame must all have, from `sinew_motion_database_get_tag`.
    pub required_tags: u64,
    /// Tags that it must not have.
    pub forbidden_tags: u64,
}

impl Growing for SinewMotionQueryDesc {}

/// Gives objects new goals, which hold until the next. Goals and waypoints are copied. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_objects_set_goals(
    world: SinewWorld,
    goals: *const SinewGoal,
    count: u32,
    stride: u32,
    waypoints: *const SinewWaypoint,
    waypoint_count: u32,
    waypoints_stride: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let goals = Input::new("goals", goals, count, stride)?;
        let given = Input::new("waypoints", waypoints, waypoint_count, waypoints_stride)?;
        world.scratch(|points| {
            let convert = |it: SinewWaypoint| Waypoint::new(it.position.into(), it.time).facing(it.facing.into());
            points.extend(given.iter().map(convert));
            goals.try_each(|goal| from_c(&goal, points).map(drop))?;
            Ok(world.set_goals(goals.iter().filter_map(|goal| from_c(&goal, points).ok()))?)
        })
    })
}

fn from_c<'a>(goal: &SinewGoal, points: &'a [Waypoint]) -> Result<(Object, Goal<'a>)> {
    require!(goal.reserved == 0, "reserved is {}, but must be 0", goal.reserved);
    let own = points.get(goal.first_waypoint as usize..).and_then(|rest| rest.get(..goal.waypoint_count as usize));
    let own = own.ok_or_else(|| invalid!("its waypoints lie outside the {} of the call", points.len()))?;
    let made = match (goal.kind, own) {
        (SINEW_GOAL_VELOCITY, _) => Goal::Velocity { velocity: goal.velocity.into(), facing: goal.facing.into() },
        (SINEW_GOAL_PATH, _) => Goal::Path(own),
        (SINEW_GOAL_ARRIVE, &[at]) => Goal::Arrive { at, velocity: goal.velocity.into() },
        (SINEW_GOAL_ARRIVE, _) => return Err(invalid!("an arrival has one waypoint, not {}", own.len())),
        (SINEW_GOAL_TRAJECTORY, _) => Goal::Trajectory(own),
        (kind, _) => return Err(invalid!("kind is {kind}, which is no SINEW_GOAL_* constant")),
    };
    Ok((goal.object.into(), made))
}

/// Gives the frame that an object's `match` node is playing. It is SINEW_NO_FRAME if no such node is live, or no frame
/// passes its tags. This allocates. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_object_get_motion_frame(
    world: SinewWorld,
    object: SinewObject,
    out_frame: *mut SinewMotionFrame,
) -> SinewStatus {
    with_world(world, |world| {
        let report = world.match_report(object.into())?.filter(|report| !report.no_match);
        let playing = report.as_ref().and_then(|report| Some((&*report.database, report.frame?, 0.0)));
        Out::new("out_frame", out_frame)?.set(to_c(playing)?)
    })
}

fn to_c(found: Option<(&MotionDatabase, usize, f32)>) -> Result<SinewMotionFrame> {
    let Some((database, index, cost)) = found else {
        return Ok(SinewMotionFrame { frame: SINEW_NO_FRAME, ..SinewMotionFrame::default() });
    };
    let frame = database.frame(index)?;
    Ok(SinewMotionFrame {
        clip: handle_of(frame.clip),
        frame: index as u32,
        time: frame.time,
        mirrored: frame.mirrored.into(),
        cost,
    })
}

/// Fills a query that filters nothing. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_motion_query_desc_init(
    desc: *mut SinewMotionQueryDesc,
    struct_size: u32,
) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Finds the frame of least cost. If none passes the filters, that is no error: it is SINEW_NO_FRAME. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_motion_database_search(
    database: SinewAsset,
    desc: *const SinewMotionQueryDesc,
    out_frame: *mut SinewMotionFrame,
) -> SinewStatus {
    guard(|| {
        let (database, desc) = (asset_of::<MotionDatabase>("database", database)?, read_descriptor(desc)?);
        let features: Vec<f32> = Input::of("desc.features", desc.features)?.to_vec();
        let weights: Vec<f32> = Input::of("desc.weights", desc.weights)?.to_vec();
        let frames: Vec<u32> = Input::of("desc.frames", desc.frames)?.to_vec();
        let mut query = MotionQuery::new(&features);
        (query.weights, query.required_tags, query.forbidden_tags) =
            (&weights, desc.required_tags, desc.forbidden_tags);
        query.frames = flag("desc.only_listed", desc.only_listed)?.then_some(&frames);
        let found = database.search(&query)?.map(|found| (&*database, found.frame, found.cost));
        Out::new("out_frame", out_frame)?.set(to_c(found)?)
    })
}

/// Gives the index of the frame nearest to `time` seconds of a clip, or of its mirrored copy. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_motion_database_find_frame(
    database: SinewAsset,
    clip: *const c_char,
    time: f32,
    mirrored: u32,
    out_frame: *mut u32,
) -> SinewStatus {
    guard(|| {
        let (database, clip) = (asset_of::<MotionDatabase>("database", database)?, text("clip", clip)?);
        require!(time.is_finite(), "time is {time}");
        let frame = database.find_frame(clip, time, flag("mirrored", mirrored)?);
        let frame = frame.ok_or_else(|| invalid!("clip: the database has no such copy of \"{clip}\""))?;
        Out::new("out_frame", out_frame)?.set(frame as u32)
    })
}

/// Gives a frame's features, in Sinew's own axes and metres. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_motion_database_get_features(
    database: SinewAsset,
    frame: u32,
    features: *mut f32,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    guard(|| {
        let database = asset_of::<MotionDatabase>("database", database)?;
        let mut values = vec![0.0_f32; database.feature_count()];
        database.features(frame as usize, &mut values)?;
        Output::new("features", features, capacity, stride, out_count)?.write_all(values)
    })
}

/// Gives a tag's bit. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_motion_database_get_tag(
    database: SinewAsset,
    name: *const c_char,
    out_mask: *mut u64,
) -> SinewStatus {
    guard(|| {
        let mask = asset_of::<MotionDatabase>("database", database)?.tag_mask(text("name", name)?)?;
        Out::new("out_mask", out_mask)?.set(mask)
    })
}

/// Writes, as UTF-8, which speeds, turns and directions the frames with all of some tags have and lack. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_motion_database_get_coverage(
    database: SinewAsset,
    required_tags: u64,
    buffer: *mut c_char,
    capacity: u32,
    out_size: *mut u32,
) -> SinewStatus {
    guard(|| {
        let coverage = asset_of::<MotionDatabase>("database", database)?.coverage(required_tags);
        write_text(&coverage.to_string(), buffer, capacity, out_size)
    })
}
