//! Recording
//!
//! Records any stretch of your own game for `sinew view`: poses, meshes, cloth, fur, the built-in scene, debug lines,
//! events and decisions. A world has at most one recording under way. It changes no result, and these calls allocate.

use sinew::recording::{Recorder, RecorderSettings, Subject};

use crate::support::*;

needs_feature!(RECORDING);

/// What a recording keeps.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SinewRecordingDesc {
    /// Set by `sinew_recording_desc_init`.
    pub struct_size: u32,
    /// Frames kept in a second, whatever your own rate. The default is 30.
    pub fps: f32,
    /// Only the latest so many seconds are kept. The default is 60.
    pub seconds: f32,
    /// Old frames are also dropped when all take about so many MiB. The default is 256.
    pub max_megabytes: u32,
    /// The SINEW_OVERLAY_* whose debug lines are kept. The default is SINEW_OVERLAY_ALL.
    pub overlays: u32,
    /// How many objects are recorded without `sinew_recording_add_object`, the oldest first. The default is 64.
    pub untracked_count: u32,
    /// The page's heading, or null.
    pub title: *const c_char,
}

impl Default for SinewRecordingDesc {
    fn default() -> Self {
        let RecorderSettings { fps, seconds, max_bytes, untracked, .. } = RecorderSettings::default();
        Self {
            struct_size: 0,
            fps: fps as f32,
            seconds: seconds as f32,
            max_megabytes: (max_bytes >> 20) as u32,
            overlays: crate::reports::SINEW_OVERLAY_ALL,
            untracked_count: untracked as u32,
            title: std::ptr::null(),
        }
    }
}

impl Growing for SinewRecordingDesc {}

fn recording<T>(world: &HostedWorld, call: impl FnOnce(&mut Recorder) -> sinew::Result<T>) -> Result<T> {
    let none = || Failure::new(SINEW_ERROR_WRONG_PHASE, "world: no recording has begun");
    Ok(call(world.recorder.lock().as_mut().ok_or_else(none)?)?)
}

/// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewRecordingDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_recording_desc_init(desc: *mut SinewRecordingDesc, struct_size: u32) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Begins a recording. It is refused while one is under way. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_recording_begin(world: SinewWorld, desc: *const SinewRecordingDesc) -> SinewStatus {
    with_world(world, |world| {
        let (desc, mut settings) = (read_descriptor(desc)?, RecorderSettings::default());
        require!(desc.seconds.is_finite(), "desc.seconds is {}, but must be finite", desc.seconds);
        (settings.fps, settings.seconds, settings.overlays) = (desc.fps.into(), desc.seconds.into(), desc.overlays);
        (settings.max_bytes, settings.untracked) =
            ((desc.max_megabytes as usize).saturating_mul(1 << 20), desc.untracked_count as usize);
        settings.title = optional_text("desc.title", desc.title)?.map_or(settings.title, Into::into);
        let (recorder, mut slot) = (Recorder::new(settings).within("desc")?, world.recorder.lock());
        if slot.is_some() {
            return Err(Failure::new(SINEW_ERROR_WRONG_PHASE, "world: a recording is under way: end it first"));
        }
        *slot = Some(recorder);
        Ok(())
    })
}

/// Records an object from now on under a name, with whatever it carries. With `followed` 1 the camera follows it. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_recording_add_object(
    world: SinewWorld,
    object: SinewObject,
    name: *const c_char,
    followed: u32,
) -> SinewStatus {
    with_world(world, |world| {
        let mut subject = Subject::new(text("name", name)?);
        subject.followed = flag("followed", followed)?;
        recording(world, |recorder| recorder.track(world, object.into(), subject))
    })
}

/// Adds a mesh that never moves, such as a piece of a level that only your own physics knows. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_recording_add_scenery(
    world: SinewWorld,
    mesh: SinewAsset,
    place: *const SinewWorldTransform,
) -> SinewStatus {
    with_world(world, |world| {
        let (mesh, place) = (asset_of::<sinew::Mesh>("mesh", mesh)?, read("place", place)?);
        recording(world, |recorder| recorder.add_scenery(world, &mesh, place.into()))
    })
}

/// Marks the timeline with a text of yours, about a recorded object or, with the null handle, about none. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_recording_add_note(
    world: SinewWorld,
    object: SinewObject,
    note: *const c_char,
) -> SinewStatus {
    with_world(world, |world| {
        let note = text("note", note)?;
        recording(world, |recorder| {
            recorder.note(object.into(), note);
            Ok(())
        })
    })
}

/// Looks at the world. Call it after each frame, with the seconds since the last call. Shared.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_recording_capture(world: SinewWorld, dt: f32) -> SinewStatus {
    with_world(world, |world| recording(world, |recorder| recorder.capture(world, dt)))
}

/// Gives the bytes of a file of what is kept so far, and goes on recording. `capacity` and `out_size` count bytes.
/// Asking for the size costs as much as the bytes. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_recording_write(
    world: SinewWorld,
    bytes: *mut c_void,
    capacity: u32,
    out_size: *mut u32,
) -> SinewStatus {
    with_world(world, |world| {
        crate::snapshots::write_bytes(
            &recording(world, |recorder| recorder.recording().to_bytes())?,
            bytes,
            capacity,
            out_size,
        )
    })
}

/// Writes that file, and goes on recording. If it fails, the file that was there is left whole. Shared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_recording_save(world: SinewWorld, path: *const c_char) -> SinewStatus {
    with_world(world, |world| {
        let path = text("path", path)?;
        recording(world, |recorder| recorder.recording().save(path))
    })
}

/// Ends the recording, if there is one, and frees what it kept. Destroying the world does so too. Shared.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_recording_end(world: SinewWorld) -> SinewStatus {
    with_world(world, |world| {
        *world.recorder.lock() = None;
        Ok(())
    })
}
