//! Cooking
//!
//! For a pipeline of your own: clean and encode clips from your arrays, and pack any assets as the bytes of a `.sinew`
//! package, which `sinew_file_load` reads. These calls allocate, and need no importer.

use sinew::cook::{Package, Recipe, clean};
use sinew::{Clip, JsonDocument, Retargeter, Skeleton};

use crate::clips::{SinewClipDesc, clip_settings, clip_source};
use crate::support::*;

/// The steps between a take's keys and its encoding, in the order of the fields. By default none is taken.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewCookDesc {
    /// Set by `sinew_cook_desc_init`.
    pub struct_size: u32,
    /// 1 drops a first frame that the motion jumps away from.
    pub drop_t_pose: u32,
    /// 1 mends frames at which a joint leaps away and returns at once.
    pub mend_spikes: u32,
    /// 1 raises or lowers the clip to `floor`.
    pub has_floor: u32,
    /// The height that a toe on the ground should have, in metres.
    pub floor: f32,
    /// 1 swaps left and right.
    pub mirror: u32,
    /// How many times as fast it plays, or 0 to leave it.
    pub speed: f32,
    /// The seconds over which its end is bent into its start, which makes it a loop, or 0.
    pub loop_blend: f32,
    /// The frames in a second to re-key it to, or 0.
    pub fps: f32,
    /// Must be 0.
    pub reserved: u32,
    /// A retargeter from the clip's skeleton to the one that the result is for, or null.
    pub retargeter: SinewAsset,
}

impl Growing for SinewCookDesc {}

/// What cooking did to a clip.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SinewCookInfo {
    /// A few words on each step that changed it, joined by "; ".
    pub notes: [c_char; 512],
}

impl Growing for SinewCookInfo {}

/// The text of an authored asset.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SinewDocument {
    /// Its file's name, which names the asset unless the text does.
    pub file: *const c_char,
    /// Its JSON, closed with a zero.
    pub text: *const c_char,
}

/// What goes into a package.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewPackageDesc {
    /// Set by `sinew_package_desc_init`.
    pub struct_size: u32,
    /// Must be 0.
    pub reserved: u32,
    /// SinewAsset: skeletons, clips, meshes, masks, or whole loaded files. A clip or a mask brings its skeleton.
    pub assets: SinewArray,
    /// SinewDocument, optional. Their names must resolve among `assets` or in the library.
    pub documents: SinewArray,
}

impl Growing for SinewPackageDesc {}

/// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewCookDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_cook_desc_init(desc: *mut SinewCookDesc, struct_size: u32) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Cleans, retargets and encodes a clip, which you release. `out_info` may be null; `struct_size` is
/// `sizeof(SinewCookInfo)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_clip_cook(
    desc: *const SinewClipDesc,
    steps: *const SinewCookDesc,
    out_clip: *mut SinewAsset,
    out_info: *mut SinewCookInfo,
    struct_size: u32,
) -> SinewStatus {
    guard(|| {
        sinew::ffi_support::COOKING.require()?;
        let (desc, steps) = (read_descriptor(desc)?, read_descriptor(steps).within("steps")?);
        let (out, skeleton) = (Out::new("out_clip", out_clip)?, asset_of::<Skeleton>("desc.skeleton", desc.skeleton)?);
        let (source, settings) =
            (clip_source(&desc)?, clip_settings(desc.max_error, desc.shell_distance, desc.encoding)?);
        let retargeter = optional_asset_of::<Retargeter>("steps.retargeter", steps.retargeter)?;
        require!(steps.reserved == 0, "steps.reserved is {}, but must be 0", steps.reserved);
        let mut recipe = Recipe::default();
        recipe.drop_t_pose = flag("steps.drop_t_pose", steps.drop_t_pose)?;
        recipe.mend_spikes = flag("steps.mend_spikes", steps.mend_spikes)?;
        recipe.floor = flag("steps.has_floor", steps.has_floor)?.then_some(steps.floor);
        recipe.mirror =
            flag("steps.mirror", steps.mirror)?.then(|| clean::symmetric_pose(&skeleton, &[&source])).transpose()?;
        [recipe.speed, recipe.close_loop, recipe.fps] =
            [steps.speed, steps.loop_blend, steps.fps].map(|it| (it != 0.0).then_some(it));
        let (cleaned, notes) = recipe.apply(&source, &skeleton)?;
        let clip = match retargeter {
            Some(map) => {
                require!(map.source().has_layout_of(&skeleton), "steps.retargeter is not for desc.skeleton");
                Clip::new(map.target(), &map.retarget_source(&cleaned)?, &settings)?
            }
            None => Clip::new(&skeleton, &cleaned, &settings)?,
        };
        if !out_info.is_null() {
            write_info(out_info, struct_size, SinewCookInfo { notes: fixed_text(&notes.join("; ")) })?;
        }
        out.set(register(clip)?)
    })
}

/// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewPackageDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_package_desc_init(desc: *mut SinewPackageDesc, struct_size: u32) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Gives a package's bytes, which are the same for the same content. `capacity` and `out_size` count bytes. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_package_write(
    desc: *const SinewPackageDesc,
    bytes: *mut c_void,
    capacity: u32,
    out_size: *mut u32,
) -> SinewStatus {
    guard(|| crate::snapshots::write_bytes(&package(desc)?.to_bytes()?, bytes, capacity, out_size))
}

/// Writes a package to a file. If that fails, the file that was there is left whole. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_package_save(desc: *const SinewPackageDesc, path: *const c_char) -> SinewStatus {
    guard(|| Ok(package(desc)?.save(text("path", path)?).map(drop)?))
}

unsafe fn package(desc: *const SinewPackageDesc) -> Result<Package> {
    let (desc, mut package) = (read_descriptor(desc)?, Package::default());
    require!(desc.reserved == 0, "desc.reserved is {}, but must be 0", desc.reserved);
    Input::of("desc.assets", desc.assets)?.try_each(|handle| {
        let (asset, members) = (any_asset("asset", handle)?, members_of(handle)?);
        let assets = if members.is_empty() { vec![asset] } else { members };
        assets.into_iter().for_each(|asset| package.add(asset));
        Ok(())
    })?;
    Input::of("desc.documents", desc.documents)?.try_each(|document: SinewDocument| {
        package
            .add_document(JsonDocument::parse(text("file", document.file)?, text("text", document.text)?.as_bytes())?);
        Ok(())
    })?;
    LIBRARY.build_package(&package)?;
    Ok(package)
}
