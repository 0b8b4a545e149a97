//! Motion matching
//!
//! A database is JSON of the kind "motion_database", which `sinew_file_load` builds from the loaded clips. An object
//! whose graph has a `match` node follows its goal.

use sinew::{MotionDatabase, MotionQuery};

use crate::support::*;

needs_feature!(MATCHING);

/// Stands for no frame of a database.
pub const SINEW_NO_FRAME: u32 = 4294967295;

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
        let frame = frame.ok_or_else(|| {
            Failure::new(SINEW_ERROR_NOT_FOUND, format!("clip: the database has no such copy of \"{clip}\""))
        })?;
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
    text: *mut c_char,
    capacity: u32,
    out_size: *mut u32,
) -> SinewStatus {
    guard(|| {
        let coverage = asset_of::<MotionDatabase>("database", database)?.coverage(required_tags);
        write_text(&coverage.to_string(), text, capacity, out_size)
    })
}
