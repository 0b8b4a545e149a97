//! Retargeting: one rig's motion on another
//!
//! Load a retargeter with sinew_file_load, from JSON of the kind "retargeter". It then bakes clips, or as a component
//! gives an object the pose of the parent that sinew_object_attach_to_base gave it.

use sinew::{Clip, Retargeter};

use crate::clips::clip_settings;
use crate::support::*;

/// What a retargeter maps.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct SinewRetargeterInfo {
    /// The skeleton whose motion it takes, or null if you hold no handle to it.
    pub source: SinewAsset,
    /// The skeleton that it animates, or null if you hold no handle to it.
    pub target: SinewAsset,
    /// The target's size over the source's, by which travel is scaled.
    pub scale: f32,
    /// 1 if both were mapped as humanoids, and 0 if they were mapped by joint names.
    pub humanoid: u32,
}

impl Growing for SinewRetargeterInfo {}

/// Describes a retargeter. `struct_size` is `sizeof(SinewRetargeterInfo)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_retargeter_get_info(
    retargeter: SinewAsset,
    out_info: *mut SinewRetargeterInfo,
    struct_size: u32,
) -> SinewStatus {
    guard(|| {
        let retargeter = asset_of::<Retargeter>("retargeter", retargeter)?;
        let (source, target) = (handle_of(retargeter.source()), handle_of(retargeter.target()));
        let humanoid = retargeter.bodies().is_some().into();
        write_info(out_info, struct_size, SinewRetargeterInfo { source, target, scale: retargeter.scale(), humanoid })
    })
}

/// Gives, for each target joint, the source joint that it mostly follows, or -1. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_retargeter_get_map(
    retargeter: SinewAsset,
    source_joints: *mut i32,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    guard(|| {
        let retargeter = asset_of::<Retargeter>("retargeter", retargeter)?;
        let map =
            (0..retargeter.target().joint_count()).map(|it| retargeter.source_joint(it).map_or(-1, |it| it as i32));
        Output::new("source_joints", source_joints, capacity, stride, out_count)?.write_all(map)
    })
}

/// Makes a clip of the same name for the retargeter's target, which you own and release.
///
/// `max_error` and `shell_distance` are in metres, as in SinewClipDesc: 0.0001 and 0.03 suit most rigs. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_clip_retarget(
    clip: SinewAsset,
    retargeter: SinewAsset,
    max_error: f32,
    shell_distance: f32,
    out_clip: *mut SinewAsset,
) -> SinewStatus {
    guard(|| {
        let (clip, out) = (asset_of::<Clip>("clip", clip)?, Out::new("out_clip", out_clip)?);
        let retargeter = asset_of::<Retargeter>("retargeter", retargeter)?;
        let mut settings = clip_settings(max_error, shell_distance, crate::clips::SINEW_ENCODING_FAST)?;
        settings.encoding = clip.encoding();
        out.set(register(retargeter.retarget_clip(&clip, &settings)?)?)
    })
}
