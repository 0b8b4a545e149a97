//! Loading files
//!
//! One call loads every kind of file: models (glTF, GLB, VRM, BVH, FBX), cooked `.sinew` packages and authored JSON.
//! Names in JSON resolve against the library, so load what a file refers to first.

use std::sync::Arc;

use sinew::{Asset, AssetType, ClipSettings};

use crate::formats::{Contents, Source, read_file};
use crate::support::*;

/// Takes the up axis from the file, or guesses it.
pub const SINEW_UP_AUTO: u32 = 0;
/// The file has Y up.
pub const SINEW_UP_Y: u32 = 1;
/// The file has Z up.
pub const SINEW_UP_Z: u32 = 2;

/// What to load, and how. Set either `path` or `bytes`. Fields other than those, `size` and `name` are for models.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SinewLoadDesc {
    /// Set by `sinew_load_desc_init`.
    pub struct_size: u32,
    /// SINEW_UP_*. The default is SINEW_UP_AUTO.
    pub up: u32,
    /// A file to read. Files that it names are read only from its own folder, unless `allow_outside_files` is 1.
    pub path: *const c_char,
    /// A whole file in memory. Nothing else is read, so a glTF must carry its buffers inside it.
    pub bytes: *const c_void,
    /// The model's name, which its skeleton takes. With null it is the file's, without the extension, or "model".
    /// For JSON in memory, it stands for the file's name.
    pub name: *const c_char,
    /// Put before every asset's name, so that two files can both have a "Walk". May be null.
    pub prefix: *const c_char,
    /// The number of `bytes`.
    pub size: u32,
    /// Metres in one of the file's units, or 0 (the default) to take or guess it from the file.
    pub unit: f32,
    /// The true frame rate of a file that states a wrong one, or 0 (the default).
    pub source_fps: f32,
    /// The farthest that an imported clip may move a point of skin, in metres. The default is 0.0001.
    pub max_error: f32,
    /// How far from each joint those points lie at least, in metres. The default is 0.03.
    pub shell_distance: f32,
    /// 1 makes every imported clip a loop, as `SinewClipDesc.looping` does. The default is 0.
    pub looping: u32,
    /// 1 skins every imported mesh with dual quaternions, which glTF has no way to ask for. The default is 0.
    pub dual_quaternions: u32,
    /// The SINEW_ENCODING_* of imported clips. The default is SINEW_ENCODING_FAST.
    pub encoding: u32,
    /// 1 lets the model at `path` name buffers and images outside its own folder. URLs and network paths are never
    /// read. The default is 0, which is the one for a model that you do not trust.
    pub allow_outside_files: u32,
    /// Leave it at 0.
    pub reserved: u32,
}

impl Growing for SinewLoadDesc {}

impl Default for SinewLoadDesc {
    fn default() -> Self {
        let (ClipSettings { max_error, shell_distance, .. }, none) = (ClipSettings::default(), std::ptr::null());
        Self {
            struct_size: 0,
            up: SINEW_UP_AUTO,
            path: none,
            bytes: std::ptr::null(),
            size: 0,
            name: none,
            prefix: none,
            unit: 0.0,
            source_fps: 0.0,
            max_error,
            shell_distance,
            looping: 0,
            dual_quaternions: 0,
            encoding: crate::clips::SINEW_ENCODING_FAST,
            allow_outside_files: 0,
            reserved: 0,
        }
    }
}

/// How a file was read.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct SinewFileInfo {
    /// Metres in one of the file's units.
    pub unit: f32,
    /// 1 if neither the file nor the descriptor gave `unit`.
    pub unit_guessed: u32,
    /// SINEW_UP_*: Y or Z.
    pub up: u32,
    /// 1 if neither the file nor the descriptor gave `up`.
    pub up_guessed: u32,
    /// Frames in a second, or 0 if the format does not count in frames.
    pub frame_rate: f32,
    /// How many things were left out, mended or look wrong. Read them as SINEW_TEXT_WARNING.
    pub warning_count: u32,
}

impl Growing for SinewFileInfo {}

/// The asset that stands for a file, and owns the handles of its contents.
pub(crate) struct LoadedFile {
    name: String,
    pub warnings: Vec<String>,
    info: SinewFileInfo,
    content_hash: u64,
}

impl AssetType for LoadedFile {
    const KIND: &'static str = "file";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

/// Fills a descriptor with its defaults. `struct_size` is `sizeof(SinewLoadDesc)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_load_desc_init(desc: *mut SinewLoadDesc, struct_size: u32) -> SinewStatus {
    guard(|| init_descriptor(desc, struct_size))
}

/// Loads a file, whose format is told by its content, and adds what it holds to the library.
///
/// `out_file` is an asset of kind "file", which you release. Reach its contents with `sinew_asset_find` and
/// `sinew_assets_list`. A model gives one skeleton, its meshes and its clips. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_file_load(desc: *const SinewLoadDesc, out_file: *mut SinewAsset) -> SinewStatus {
    guard(|| {
        let (desc, out) = (read_descriptor(desc)?, Out::new("out_file", out_file)?);
        let source = match (optional_text("desc.path", desc.path)?, desc.bytes.is_null()) {
            (Some(path), true) => Source::Path(path),
            (None, false) => Source::Bytes(byte_slice("desc.bytes", desc.bytes, desc.size)?),
            _ => return Err(invalid!("exactly one of desc.path and desc.bytes must be set")),
        };
        let Contents { name, assets, warnings, mut info } = read_file(source, &desc)?;
        info.warning_count = warnings.len() as u32;
        let mix =
            |hash: u64, asset: &Asset| (hash.rotate_left(23) ^ asset.content_hash()).wrapping_mul(0x0100_0000_01b3);
        let content_hash = assets.iter().fold(sinew::NameId::of(&name).0, mix);
        out.set(register_with_members(Arc::new(LoadedFile { name, warnings, info, content_hash }).into(), assets)?)
    })
}

/// Says how a file was read. `struct_size` is `sizeof(SinewFileInfo)`. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_file_get_info(
    file: SinewAsset,
    out_info: *mut SinewFileInfo,
    struct_size: u32,
) -> SinewStatus {
    guard(|| write_info(out_info, struct_size, asset_of::<LoadedFile>("file", file)?.info))
}
