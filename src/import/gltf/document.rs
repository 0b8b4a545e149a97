//! A glTF file's JSON and the bytes that it refers to.

use std::cell::OnceCell;
use std::sync::Arc;

use gltf::json::{self, Index};
use serde::Deserialize;
use serde_json::Value;

use super::{extensions, tree, uri};
use crate::base::error::{Result, ensure, error};
use crate::import::context::Context;
use crate::import::text::quote;

pub(super) struct Document<'a> {
    pub root: json::Root,
    /// The same content untyped, for extensions and materials.
    pub json: Value,
    binary: Option<&'a [u8]>,
    pub context: Context<'a>,
    buffers: Vec<OnceCell<Arc<[u8]>>>,
    /// Compressed buffer views, each expanded when first needed.
    #[cfg(feature = "meshopt")]
    expanded: Vec<OnceCell<Vec<u8>>>,
}

/// One element of a top-level array.
pub(super) fn item<'a, T>(items: &'a [T], index: Index<T>, what: &str) -> Result<&'a T> {
    let count = items.len();
    items.get(index.value()).ok_or_else(|| error!(InvalidData, "there is no {what} {index}: the file has {count}"))
}

/// A JSON value as an index or size.
pub(super) fn index(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok()
}

/// The `length` bytes from `offset`, if there are so many.
pub(super) fn slice(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    bytes.get(offset.try_into().ok()?..)?.get(..length.try_into().ok()?)
}

impl<'a> Document<'a> {
    pub fn parse(text: &str, binary: Option<&'a [u8]>, context: Context<'a>) -> Result<Self> {
        let json = tree::parse(text.trim_end_matches('\0'), context.budget)?;
        check_version(&json["asset"])?;
        extensions::check_required(&json)?;
        context.admit(elements(&json["nodes"], "nodes")?.len(), elements(&json["animations"], "animations")?.len())?;
        // Only what is used is typed, so that a flaw in a camera or a scene does not stop the import.
        let root = json::Root {
            accessors: typed(&json, "accessors")?,
            buffer_views: typed(&json, "bufferViews")?,
            meshes: typed(&json, "meshes")?,
            nodes: typed(&json, "nodes")?,
            skins: typed(&json, "skins")?,
            ..json::Root::default()
        };
        Ok(Self {
            buffers: vec![OnceCell::new(); json["buffers"].as_array().map_or(0, Vec::len)],
            #[cfg(feature = "meshopt")]
            expanded: vec![OnceCell::new(); root.buffer_views.len()],
            root,
            json,
            binary,
            context,
        })
    }

    /// Pays for `count` items of `size` bytes that are about to be made.
    pub fn spend(&self, count: usize, size: usize, what: &str) -> Result<()> {
        self.context.budget.spend(count, size, what)
    }

    /// A buffer view's bytes, and its stride if it has one.
    pub fn view(&self, index: Index<json::buffer::View>) -> Result<(&[u8], Option<usize>)> {
        let view = item(&self.root.buffer_views, index, "buffer view")?;
        let stride = view.byte_stride.map(|stride| stride.0).filter(|&stride| stride > 0);
        #[cfg(feature = "meshopt")]
        if let Some(bytes) =
            self.expand(index.value()).map_err(|error| error.within(format_args!("buffer view {index}")))?
        {
            return Ok((bytes, stride));
        }
        let (offset, length) = (view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0);
        let buffer = self.buffer(view.buffer.value())?;
        let bytes = slice(buffer, offset, length).ok_or_else(|| {
            error!(InvalidData, "buffer view {index} runs past the end of its buffer, which has {} bytes", buffer.len())
        })?;
        Ok((bytes, stride))
    }

    /// A view's bytes, if it is compressed.
    #[cfg(feature = "meshopt")]
    fn expand(&self, view: usize) -> Result<Option<&[u8]>> {
        let extensions = &self.json["bufferViews"][view]["extensions"];
        let Some(extension) = extensions::MESHOPT.iter().find_map(|&name| extensions.get(name)) else {
            return Ok(None);
        };
        if let Some(bytes) = self.expanded[view].get() {
            return Ok(Some(bytes));
        }
        let field =
            |key: &str| index(&extension[key]).ok_or_else(|| error!(InvalidData, "its meshopt {key} is invalid"));
        let (count, stride, offset) = (field("count")?, field("byteStride")?, field("byteOffset").unwrap_or_default());
        let encoded = slice(self.buffer(field("buffer")?)?, offset as u64, field("byteLength")? as u64)
            .ok_or_else(|| error!(InvalidData, "its meshopt data runs past the end of its buffer"))?;
        self.spend(count, stride, "compressed elements")?;
        let bytes = super::meshopt::decode(encoded, extension, count, stride)?;
        Ok(Some(self.expanded[view].get_or_init(|| bytes)))
    }

    /// Buffers are read when first needed.
    fn buffer(&self, buffer: usize) -> Result<&[u8]> {
        let cell = self.buffers.get(buffer).ok_or_else(|| error!(InvalidData, "there is no buffer {buffer}"))?;
        let description = &self.json["buffers"][buffer];
        let bytes = match (cell.get(), description["uri"].as_str()) {
            (Some(bytes), _) => bytes,
            (None, Some(uri)) => {
                let bytes =
                    uri::read(uri, self.context).map_err(|error| error.within(format_args!("buffer {buffer}")))?;
                &cell.get_or_init(|| bytes)[..]
            }
            (None, None) => (self.binary.filter(|_| buffer == 0))
                .ok_or_else(|| error!(InvalidData, "buffer {buffer} has no URI and no binary chunk"))?,
        };
        let (size, stated) = (bytes.len(), index(&description["byteLength"]).unwrap_or_default());
        ensure!(size >= stated, InvalidData, "buffer {buffer} is cut off: it has {size} of its {stated} bytes");
        Ok(bytes)
    }
}

/// Any 2.x reads as 2.0, unless it says that it needs more.
fn check_version(asset: &Value) -> Result<()> {
    let version = (asset["version"].as_str())
        .ok_or_else(|| error!(InvalidData, "it is JSON, but not glTF: it has no asset.version"))?;
    ensure!(version.split('.').next() == Some("2"), Unsupported, "it is glTF {}, and only 2 is read", quote(version));
    let least = asset["minVersion"].as_str().unwrap_or("2.0");
    ensure!(
        matches!(least, "2.0" | "2"),
        Unsupported,
        "it needs a reader of glTF {}, and only 2.0 is read",
        quote(least)
    );
    Ok(())
}

/// Reads a top-level array. An error names the element.
fn typed<'a, T: Deserialize<'a>>(json: &'a Value, key: &str) -> Result<Vec<T>> {
    let element =
        |(index, value)| T::deserialize(value).map_err(|cause| error!(InvalidData, "{key}[{index}]: {cause}"));
    elements(&json[key], key)?.iter().enumerate().map(element).collect()
}

/// The elements of an array that may be absent.
pub(super) fn elements<'a>(value: &'a Value, what: &str) -> Result<&'a [Value]> {
    ensure!(value.is_array() || value.is_null(), InvalidData, "\"{what}\" is not an array");
    Ok(value.as_array().map_or(&[], Vec::as_slice))
}
