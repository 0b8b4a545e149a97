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
mod context;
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
mod skin;
mod springs;
mod text;

use std::borrow::Cow;
use std::path::Path;

use self::context::Context;
use self::folder::Folder;
pub use self::model::{Format, Model, ModelMesh};
pub use self::options::{Options, UpAxis};
use crate::base::budget::Budget;
use crate::base::error::{Error, ErrorKind, Result, ensure, error};
use crate::base::file::{check_size, read_file, refuse_lfs_pointer};
use crate::base::simd::FloatMode;

/// A text file shows its format within this many bytes.
const HEAD: usize = 1 << 20;

/// Imports a file, whose format is told by its content.
///
/// Files that it names are read only from its own folder, unless [`Options::allow_outside_files`] is set.
pub fn load(path: impl AsRef<Path>, options: &Options) -> Result<Model> {
    let path = path.as_ref();
    options.check()?;
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    read_file(path)
        .and_then(|bytes| import(&bytes, &stem, &Folder::of(path, options.allow_outside_files), options))
        .map_err(|error| error.within(path.display()))
}

/// Imports a file from memory. It reads nothing else, so a glTF must carry its buffers inside it.
///
/// Without [`Options::name`], the model is called `model`.
pub fn from_bytes(bytes: &[u8], options: &Options) -> Result<Model> {
    options.check()?;
    import(bytes, "model", &Folder::none(), options)
}

fn import(bytes: &[u8], default_name: &str, folder: &Folder, options: &Options) -> Result<Model> {
    let _mode = FloatMode::standard();
    let name = options.name.as_deref().unwrap_or(default_name);
    check_size(bytes.len() as u64)?;
    let context = Context { folder, options, budget: &Budget::new(bytes.len()) };
    // The builders blame their arguments, which here came from the file.
    read(bytes, context).and_then(|draft| draft.finish(name, context)).map_err(|error| match error.kind() {
        ErrorKind::InvalidArgument => Error::new(ErrorKind::InvalidData, error.message()),
        _ => error,
    })
}

fn read(bytes: &[u8], context: Context) -> Result<draft::Draft> {
    if bytes.starts_with(b"glTF") {
        return gltf::read_binary(bytes, context);
    }
    if bytes.starts_with(b"Kaydara FBX Binary") {
        return fbx::read(bytes, context);
    }
    refuse_lfs_pointer(bytes)?;
    // The rest is decoded only once the start has shown that it is text.
    let (head, text) = (text::decode(&bytes[..bytes.len().min(HEAD)]), || text::decode(bytes));
    // Cut in the middle of a character, the head is read as Latin-1, which does no harm to keywords.
    let start = head.trim_start();
    ensure!(!start.is_empty(), InvalidData, "the file is empty");
    if start.starts_with('{') {
        gltf::read_text(&text(), context)
    } else if bvh::recognizes(start) {
        bvh::read(&text(), context.options)
    } else if start.starts_with("; FBX") || start.contains("FBXHeaderExtension:") {
        // ufbx ends comments only at a line feed.
        let text = if start.contains('\n') { text() } else { Cow::Owned(text().replace('\r', "\n")) };
        fbx::read(text.trim_start().as_bytes(), context)
    } else if obj::recognizes(start) {
        obj::read(&text(), context.options)
    } else {
        Err(error!(InvalidData, "it is not glTF, GLB, VRM, BVH, FBX or OBJ: it starts with {}", text::quote(start)))
    }
}

#[cfg(not(feature = "fbx"))]
mod fbx {
    use super::{Context, Result, draft::Draft, error};

    pub fn read(_: &[u8], _: Context) -> Result<Draft> {
        Err(error!(Unsupported, "it is FBX, and this build lacks the `fbx` feature"))
    }
}
