//! Clips from your own keys

use std::collections::BTreeMap;

use sinew::{
    Clip, ClipSettings, ClipSource, CurveTrack, Encoding, EulerOrder, Interpolation, JointTrack, Keys, RotationKeys,
};

use crate::skeletons::names;
use crate::support::*;

/// SinewVec3 values: a joint's offset from its parent, as a length.
pub const SINEW_TRACK_TRANSLATION: u32 = 0;
/// SinewVec3 values: a joint's scale.
pub const SINEW_TRACK_SCALE: u32 = 1;
/// float values: a named curve. One that has the name of a morph target drives it.
pub const SINEW_TRACK_CURVE: u32 = 2;
/// SinewQuat values: a joint's rotation.
pub const SINEW_TRACK_QUATERNION: u32 = 3;
/// Values of four floats: a joint's rotation as an axis, then radians about it.
pub const SINEW_TRACK_AXIS_ANGLE: u32 = 4;
/// SinewVec3 values: radians about X, Y and Z, multiplied as Rx * Ry * Rz, so that Z turns a point first.
pub const SINEW_TRACK_EULER_XYZ: u32 = 5;
/// The same angles, as Rx * Rz * Ry.
pub const SINEW_TRACK_EULER_XZY: u32 = 6;
/// The same angles, as Ry * Rx * Rz.
pub const SINEW_TRACK_EULER_YXZ: u32 = 7;
/// The same angles, as Ry * Rz * Rx.
pub const SINEW_TRACK_EULER_YZX: u32 = 8;
/// The same angles, as Rz * Rx * Ry.
pub const SINEW_TRACK_EULER_ZXY: u32 = 9;
/// The same angles, as Rz * Ry * Rx.
pub const SINEW_TRACK_EULER_ZYX: u32 = 10;

/// Values change at a steady rate. Quaternions turn the short way round.
pub const SINEW_INTERPOLATION_LINEAR: u32 = 0;
/// Each value holds until the next key.
pub const SINEW_INTERPOLATION_STEP: u32 = 1;
/// A Hermite spline, with a slope on either side of each key.
pub const SINEW_INTERPOLATION_CUBIC: u32 = 2;

/// The quickest to sample.
pub const SINEW_ENCODING_FAST: u32 = 0;
/// A fraction of the size, and several times slower to sample.
pub const SINEW_ENCODING_COMPACT: u32 = 1;

/// The keys of one value. It holds its first and last keys outside their range.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewTrack {
    /// SINEW_TRACK_*. A joint has at most one translation, one scale and one rotation; the rest stays at rest.
    pub kind: u32,
    /// SINEW_INTERPOLATION_*.
    pub interpolation: u32,
    /// The joint's index. A curve ignores it.
    pub joint: u32,
    /// Must be 0.
    pub reserved: u32,
    /// A curve's name. Other kinds ignore it.
    pub name: *const c_char,
    /// float: seconds, never decreasing. Two keys at one time make a jump.
    pub times: SinewArray,
    /// One for each time, of the kind's type.
    pub values: SinewArray,
    /// For cubic keys: the slope, per second, at which the value arrives at each key.
    pub incoming: SinewArray,
    /// For cubic keys: the slope, per second, at which it leaves.
    pub outgoing: SinewArray,
}

/// An animation as authored.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SinewClipDesc {
    /// Set by `sinew_clip_desc_init`.
    pub struct_size: u32,
    /// The SINEW_AXES_* of the keys. The default is SINEW_AXES_GLTF.
    pub axes: u32,
    /// The name by which it is found.
    pub name: *const c_char,
    /// The skeleton that it is for. It plays on any skeleton with the same joint names and parents.
    pub skeleton: SinewAsset,
    /// SinewTrack, in any order.
    pub tracks: SinewArray,
    /// const char *, optional: words to file it under, such as "walk".
    pub tags: SinewArray,
    /// 1 if it is meant to repeat. A loop that ends in another pose than it starts in gains one closing interval.
    pub looping: u32,
    /// 1 keeps `start` to `end`. With 0 (the default), the clip runs from its earliest key to its latest.
    pub has_range: u32,
    /// The first second to keep.
    pub start: f32,
    /// The last second to keep.
    pub end: f32,
    /// 1 if `cut` is set. The default is 0.
    pub has_cut: u32,
    /// The second, on the keys' clock, from which another clip may take over.
    pub cut: f32,
    /// SINEW_ENCODING_*. The default is SINEW_ENCODING_FAST.
    pub encoding: u32,
    /// Must be 0.
    pub reserved: u32,
    /// The farthest that encoding may move a point of skin, in metres. The default is 0.0001.
    pub max_error: f32,
    /// How far from each joint those points lie at least, in metres. The default is 0.03.
    pub shell_distance: f32,
}

impl Growing for SinewClipDesc {}

impl Default for SinewClipDesc {
    fn default() -> Self {
        let ClipSettings { max_error, shell_distance, .. } = ClipSettings::default();
        Self {
            struct_size: 0,
            axes: SINEW_AXES_GLTF,
            name: std::ptr::null(),
            skeleton: SinewAsset::default(),
            tracks: SinewArray::default(),
            tags: SinewArray::default(),
            has_cut: 0,
            cut: 0.0,
            encoding: SINEW_ENCODING_FAST,
            reserved: 0,
            looping: 0,
            has_range: 0,
            start: 0.0,
            end: 0.0,
            max_error,
            shell_distance,
        }
    }
}

/// What a clip is like.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewClipInfo {
    /// The skeleton that it was made for, or null if that was released.
    pub skeleton: SinewAsset,
    /// Seconds. The clip's own time runs from 0 to this.
    pub duration: f32,
    /// What its time 0 is on the author's clock, in seconds.
    pub source_start: f32,
    /// The worst error that encoding measured, in metres.
    pub error: f32,
    /// 1 if it was made to repeat.
    pub looping: u32,
    /// Read their names as SINEW_TEXT_CURVE.
    pub curve_count: u32,
    /// Read them as SINEW_TEXT_TAG.
    pub tag_count: u32,
    /// The second from which another clip may take over, or -1 if it states none.
    pub cut_time: f32,
    /// SINEW_ENCODING_*.
    pub encoding: u32,
    /// Kept for later releases.
    pub reserved: u32,
    /// The memory that its keys take.
    pub size_in_bytes: u32,
}

impl Growing for SinewClipInfo {}

/// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewClipDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_clip_desc_init(desc: *mut SinewClipDesc, struct_size: u32) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Encodes a clip, which you release. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_clip_create(desc: *const SinewClipDesc, out_clip: *mut SinewAsset) -> SinewStatus {
    guard(|| {
        let (desc, out) = (read_descriptor(desc)?, Out::new("out_clip", out_clip)?);
        let source = clip_source(&desc)?;
        let settings = clip_settings(desc.max_error, desc.shell_distance, desc.encoding)?;
        out.set(register(Clip::new(&asset_of("desc.skeleton", desc.skeleton)?, &source, &settings)?)?)
    })
}

/// Describes a clip. `struct_size` is `sizeof(SinewClipInfo)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_clip_get_info(
    clip: SinewAsset,
    out_info: *mut SinewClipInfo,
    struct_size: u32,
) -> SinewStatus {
    guard(|| {
        let clip = asset_of::<Clip>("clip", clip)?;
        let info = SinewClipInfo {
            skeleton: handle_of(clip.skeleton()),
            duration: clip.duration(),
            source_start: clip.source_start(),
            error: clip.error(),
            looping: clip.is_looping().into(),
            curve_count: clip.curve_names().len() as u32,
            tag_count: clip.tags().len() as u32,
            cut_time: clip.cut_time().unwrap_or(-1.0),
            encoding: if clip.encoding() == Encoding::Fast { SINEW_ENCODING_FAST } else { SINEW_ENCODING_COMPACT },
            reserved: 0,
            size_in_bytes: clip.size_in_bytes() as u32,
        };
        write_info(out_info, struct_size, info)
    })
}

/// Gives each joint's local transform at `time` seconds, in `axes`. This is for tools: it allocates. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_clip_sample_pose(
    clip: SinewAsset,
    time: f32,
    axes: u32,
    locals: *mut SinewTransform,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    guard(|| {
        require!(time.is_finite(), "time is {time}, which is not finite");
        let (pose, outward) =
            (asset_of::<Clip>("clip", clip)?.local_pose(time), crate::values::axes("axes", axes)?.outward());
        Output::new("locals", locals, capacity, stride, out_count)?
            .write_all(pose.iter().map(|&it| outward.transform(it)))
    })
}

/// Gives the value of one of a clip's curves at `time` seconds. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_clip_sample_curve(
    clip: SinewAsset,
    time: f32,
    name: *const c_char,
    out_value: *mut f32,
) -> SinewStatus {
    guard(|| {
        require!(time.is_finite(), "time is {time}, which is not finite");
        let (clip, name) = (asset_of::<Clip>("clip", clip)?, text("name", name)?);
        let value =
            clip.curve(name, time).ok_or_else(|| sinew::Error::unknown_name("curve", name, clip.curve_names()))?;
        Out::new("out_value", out_value)?.set(value)
    })
}

pub(crate) unsafe fn clip_source(desc: &SinewClipDesc) -> Result<ClipSource> {
    require!(desc.reserved == 0, "desc.reserved is {}, but must be 0", desc.reserved);
    let mut source = ClipSource::new(text("desc.name", desc.name)?);
    source.looping = flag("desc.looping", desc.looping)?;
    source.range = flag("desc.has_range", desc.has_range)?.then_some((desc.start, desc.end));
    source.cut = flag("desc.has_cut", desc.has_cut)?.then_some(desc.cut);
    source.tags = names("desc.tags", desc.tags)?.into_iter().map(String::from).collect();
    let mut joints = BTreeMap::new();
    Input::of("desc.tracks", desc.tracks)?.try_each(|track| add_track(&track, &mut joints, &mut source.curves))?;
    source.joints = joints.into_values().collect();
    source.convert(&axes("desc.axes", desc.axes)?.inward());
    Ok(source)
}

pub(crate) fn clip_settings(max_error: f32, shell_distance: f32, encoding: u32) -> Result<ClipSettings> {
    for (name, value) in [("max_error", max_error), ("shell_distance", shell_distance)] {
        require!(value > 0.0 && value.is_finite(), "desc.{name} is {value}, but must be finite and above 0");
    }
    let mut settings = ClipSettings::default();
    (settings.max_error, settings.shell_distance) = (max_error, shell_distance);
    settings.encoding = choose("desc.encoding", encoding, &[Encoding::Fast, Encoding::Compact])?;
    Ok(settings)
}

unsafe fn add_track(
    track: &SinewTrack,
    joints: &mut BTreeMap<usize, JointTrack>,
    curves: &mut Vec<CurveTrack>,
) -> Result {
    use EulerOrder::{Xyz, Xzy, Yxz, Yzx, Zxy, Zyx};
    check_reserved(track.reserved)?;
    if track.kind == SINEW_TRACK_CURVE {
        curves.push(CurveTrack { name: text("name", track.name)?.into(), keys: keys(track)? });
        return Ok(());
    }
    let joint = track.joint as usize;
    let tracks = joints.entry(joint).or_insert_with(|| JointTrack { joint, ..JointTrack::default() });
    let is_second = match track.kind {
        SINEW_TRACK_TRANSLATION => tracks.translation.replace(keys(track)?).is_some(),
        SINEW_TRACK_SCALE => tracks.scale.replace(keys(track)?).is_some(),
        SINEW_TRACK_QUATERNION => tracks.rotation.replace(RotationKeys::Quaternion(keys(track)?)).is_some(),
        SINEW_TRACK_AXIS_ANGLE => tracks.rotation.replace(RotationKeys::AxisAngle(keys(track)?)).is_some(),
        kind @ SINEW_TRACK_EULER_XYZ..=SINEW_TRACK_EULER_ZYX => {
            let order = [Xyz, Xzy, Yxz, Yzx, Zxy, Zyx][(kind - SINEW_TRACK_EULER_XYZ) as usize];
            tracks.rotation.replace(RotationKeys::Euler(order, keys(track)?)).is_some()
        }
        kind => return Err(invalid!("kind is {kind}, which is no SINEW_TRACK_* constant")),
    };
    require!(!is_second, "an earlier track animates the same part of joint {joint}");
    Ok(())
}

unsafe fn keys<T: Copy>(track: &SinewTrack) -> Result<Keys<T>> {
    let interpolation = match track.interpolation {
        SINEW_INTERPOLATION_LINEAR => Interpolation::Linear,
        SINEW_INTERPOLATION_STEP => Interpolation::Step,
        SINEW_INTERPOLATION_CUBIC => Interpolation::Cubic {
            incoming: Input::of("incoming", track.incoming)?.to_vec(),
            outgoing: Input::of("outgoing", track.outgoing)?.to_vec(),
        },
        other => return Err(invalid!("interpolation is {other}, which is no SINEW_INTERPOLATION_* constant")),
    };
    Ok(Keys {
        times: Input::of("times", track.times)?.to_vec(),
        values: Input::of("values", track.values)?.to_vec(),
        interpolation,
    })
}
