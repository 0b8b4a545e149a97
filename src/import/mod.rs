//! Readers for source files: glTF, GLB, VRM, BVH, FBX and OBJ.
//!
//! ```no_run
//! use sinew::{ClipSettings, Library, import};
//!
//! let model = import::load("knight.glb", &import::Options::default())?;
//! let library: Library = model.assets(&ClipSettings::default())?.into_iter().collect();
//! # Ok::<(), sinew::Error>(())
//! ```

mod bvh;
mod draft;
#[cfg(feature = "fbx")]
mod fbx;
mod folder;
mod gltf;
mod image;
mod model;
mod names;
mod obj;
mod options;
mod springs;
mod text;

use std::borrow::Cow;
use std::path::Path;

use self::folder::Folder;
pub use self::model::{Format, Model, ModelMesh};
pub use self::options::{Options, UpAxis};
use crate::base::error::{Error, ErrorKind, Result, ensure, error};
use crate::base::simd::FloatMode;

/// Imports a file, whose format is told by its content. Files that it names are read only from its own folder.
pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Model> {
    let path = path.as_ref();
    options.check()?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    std::fs::read(path)
        .map_err(|cause| error!(Io, "cannot read it: {cause}"))
        .and_then(|bytes| import(&bytes, &stem, Folder::of(path), options))
        .map_err(|error| error.within(path.display()))
}

/// Imports a file from memory. It reads nothing else, so a glTF must carry its buffers inside it.
///
/// Without [`Options::name`], the model is called `model`.
pub fn from_bytes(bytes: &[u8], options: &Options) -> Result<Model> {
    options.check()?;
    import(bytes, "model", Folder::none(), options)
}

fn import(bytes: &[u8], default_name: &str, folder: Folder, options: &Options) -> Result<Model> {
    let _mode = FloatMode::standard();
    let name = options.name.as_deref().unwrap_or(default_name);
    // The builders blame their arguments, which here came from the file.
    read(bytes, folder, options).and_then(|draft| draft.finish(name, options)).map_err(|error| match error.kind() {
        ErrorKind::InvalidArgument => Error::new(ErrorKind::InvalidData, error.message()),
        _ => error,
    })
}

fn read(bytes: &[u8], folder: Folder, options: &Options) -> Result<draft::Draft> {
    if bytes.starts_with(b"glTF") {
        return gltf::read_binary(bytes, folder, options);
    }
    if bytes.starts_with(b"Kaydara FBX Binary") {
        return fbx::read(bytes, folder, options);
    }
    let text = text::decode(bytes);
    let start = text.trim_start();
    ensure!(!start.is_empty(), InvalidData, "the file is empty");
    if start.starts_with('{') {
        gltf::read_text(&text, folder, options)
    } else if bvh::recognises(start) {
        bvh::read(&text, options)
    } else if start.starts_with("; FBX") || start.contains("FBXHeaderExtension:") {
        // ufbx ends comments only at a line feed.
        let text = if start.contains('\n') { start.into() } else { Cow::Owned(start.replace('\r', "\n")) };
        fbx::read(text.as_bytes(), folder, options)
    } else if obj::recognises(start) {
        obj::read(&text, options)
    } else if start.starts_with("version https://git-lfs") {
        Err(error!(InvalidData, "it is a Git LFS pointer, not the file itself; run `git lfs pull`"))
    } else {
        Err(error!(InvalidData, "it is not glTF, GLB, VRM, BVH, FBX or OBJ: it starts with {}", text::quote(start)))
    }
}

#[cfg(not(feature = "fbx"))]
mod fbx {
    use super::{Folder, Options, Result, draft::Draft, error};

    pub fn read(_: &[u8], _: Folder, _: &Options) -> Result<Draft> {
        Err(error!(Unsupported, "it is FBX, and this build lacks the `fbx` feature"))
    }
}
