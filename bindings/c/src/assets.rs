//! Assets
//!
//! Assets are immutable, and shared by all worlds. Each has a kind ("skeleton", "clip", "mesh", "mask", "file", ...), a
//! name and one handle. A call that creates or loads one gives you that handle to release; other calls only repeat it.
//! All assets that have handles form one library, against which names and snapshots resolve.

use sinew::Library;

use crate::loading::LoadedFile;
use crate::support::*;

/// Ends an asset's handle, and takes the asset out of the library. For a file, it does the same to all that it held.
///
/// Objects and assets that use it keep it alive and go on working. Calls that would give its handle give null.
/// Any thread.
#[unsafe(no_mangle)]
pub extern "C" fn sinew_asset_release(asset: SinewAsset) -> SinewStatus {
    guard(|| release(asset).within("asset"))
}

/// Finds an asset by kind and name, in a loaded `file` or, if that is null, in the library, where the newest wins.
///
/// The handle is not a new one. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_find(
    file: SinewAsset,
    kind: *const c_char,
    name: *const c_char,
    out_asset: *mut SinewAsset,
) -> SinewStatus {
    guard(|| {
        let (kind, name, contents) = (text("kind", kind)?, text("name", name)?, contents(file)?);
        Out::new("out_asset", out_asset)?.set(handle_of(contents.as_ref().unwrap_or(&LIBRARY).find(kind, name)?))
    })
}

/// Lists the assets of a loaded `file` in the file's order or, if that is null, of the library from the oldest.
///
/// With a null `kind`, it lists every kind. The handles are not new ones. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_assets_list(
    file: SinewAsset,
    kind: *const c_char,
    assets: *mut SinewAsset,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    guard(|| {
        let kind = optional_text("kind", kind)?;
        let mut listed = contents(file)?.as_ref().unwrap_or(&LIBRARY).assets();
        listed.retain(|asset| kind.is_none_or(|kind| asset.kind() == kind));
        Output::new("assets", assets, capacity, stride, out_count)?.write_all(listed.into_iter().map(handle_of))
    })
}

/// Lists the meshes of one model, by its name, among those of a loaded `file` or, if that is null, of the library.
///
/// A model's skeleton has its name, and its meshes are called "model/part". The handles are not new ones. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_model_list_meshes(
    file: SinewAsset,
    model: *const c_char,
    meshes: *mut SinewAsset,
    capacity: u32,
    stride: u32,
    out_count: *mut u32,
) -> SinewStatus {
    guard(|| {
        let listed = contents(file)?.as_ref().unwrap_or(&LIBRARY).meshes_of(text("model", model)?)?;
        Output::new("meshes", meshes, capacity, stride, out_count)?.write_all(listed.into_iter().map(handle_of))
    })
}

/// Gives a hash that is equal for equal content, on every platform. Any thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sinew_asset_get_hash(asset: SinewAsset, out_hash: *mut u64) -> SinewStatus {
    guard(|| Out::new("out_hash", out_hash)?.set(any_asset("asset", asset)?.content_hash()))
}

fn contents(file: SinewAsset) -> Result<Option<Library>> {
    optional_asset_of::<LoadedFile>("file", file)?.map(|_| Ok(members_of(file)?.into_iter().collect())).transpose()
}
