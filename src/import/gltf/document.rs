//! A glTF file's JSON and the bytes that it refers to.

use std::cell::{Cell, OnceCell, RefCell};
use std::sync::Arc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use gltf::json::{self, Index};
use serde::Deserialize;
use serde_json::Value;

use crate::base::error::{Result, ensure, error};
use crate::import::folder::Folder;

/// How many numbers any file may expand to, and how many more for each of its bytes.
/// Accessors without data, and data used many times over, would otherwise let a tiny file claim all memory.
const FREE_NUMBERS: usize = 1 << 26;
const NUMBERS_PER_BYTE: usize = 64;

/// Starts of the names of extensions that a file may require. They are read, or only change how it looks.
const ACCEPTED_EXTENSIONS: [&str; 8] = [
    "KHR_mesh_quantization",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_techniques_",
    "VRM",
];

const MESHOPT_EXTENSIONS: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

pub(super) struct Document<'a> {
    pub root: json::Root,
    /// The same content untyped, for extensions and materials.
    pub json: Value,
    binary: Option<&'a [u8]>,
    folder: RefCell<Folder>,
    buffers: Vec<OnceCell<Arc<[u8]>>>,
    /// Compressed buffer views, each expanded when first needed.
    #[cfg(feature = "meshopt")]
    expanded: Vec<OnceCell<Vec<u8>>>,
    own_size: usize,
    numbers_spent: Cell<usize>,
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

/// The JSON chunk and the binary chunk of a GLB.
pub(super) fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |bytes: &[u8], at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?));
    let (version, length) =
        word(bytes, 4).zip(word(bytes, 8)).ok_or_else(|| error!(InvalidData, "the GLB is cut off in its header"))?;
    ensure!(version == 2, Unsupported, "it is GLB version {version}, and only 2 is read");
    let size = bytes.len();
    ensure!(length as usize <= size, InvalidData, "the GLB is cut off: it has {size} of its {length} bytes");
    let mut rest = bytes.get(12..length as usize).unwrap_or_default();
    let (mut json, mut binary) = (None, None);
    while rest.len() >= 8 {
        let chunk = (word(rest, 0).and_then(|length| slice(rest, 8, length.into())))
            .ok_or_else(|| error!(InvalidData, "a chunk of the GLB runs past its end"))?;
        match &rest[4..8] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        rest = &rest[8 + chunk.len()..];
    }
    Ok((json.ok_or_else(|| error!(InvalidData, "the GLB has no JSON chunk"))?, binary))
}

impl<'a> Document<'a> {
    pub fn parse(text: &str, binary: Option<&'a [u8]>, folder: Folder) -> Result<Self> {
        let json: Value = serde_json::from_str(text.trim_end_matches('\0')).map_err(|cause| {
            error!(InvalidData, "its JSON is {}: {cause}", if cause.is_eof() { "cut off" } else { "garbled" })
        })?;
        let version = (json["asset"]["version"].as_str())
            .ok_or_else(|| error!(InvalidData, "it is JSON, but not glTF: it has no asset.version"))?;
        ensure!(version.starts_with('2'), Unsupported, "it is glTF {version:?}, and only 2 is read");
        for name in json["extensionsRequired"].as_array().into_iter().flatten().filter_map(Value::as_str) {
            let accepted = ACCEPTED_EXTENSIONS.iter().any(|start| name.starts_with(start))
                || (cfg!(feature = "meshopt") && MESHOPT_EXTENSIONS.contains(&name));
            ensure!(
                accepted,
                Unsupported,
                "it requires {name}, which is not supported; export it without that extension"
            );
        }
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
            own_size: text.len() + binary.map_or(0, <[u8]>::len),
            root,
            json,
            binary,
            folder: RefCell::new(folder),
            numbers_spent: Cell::new(0),
        })
    }

    /// Accounts for memory that is about to be allocated.
    pub fn spend(&self, numbers: usize) -> Result<()> {
        let spent = self.numbers_spent.get().saturating_add(numbers);
        self.numbers_spent.set(spent);
        if spent <= FREE_NUMBERS {
            return Ok(());
        }
        let size = self.own_size + self.folder.borrow().bytes_read();
        let allowed = size.saturating_mul(NUMBERS_PER_BYTE).saturating_add(FREE_NUMBERS);
        ensure!(spent <= allowed, LimitExceeded, "it expands to {spent} numbers, too many for a file of {size} bytes");
        Ok(())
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
        let Some(extension) = MESHOPT_EXTENSIONS.iter().find_map(|&name| extensions.get(name)) else { return Ok(None) };
        if let Some(bytes) = self.expanded[view].get() {
            return Ok(Some(bytes));
        }
        let field =
            |key: &str| index(&extension[key]).ok_or_else(|| error!(InvalidData, "its meshopt {key} is invalid"));
        let (count, stride, offset) = (field("count")?, field("byteStride")?, field("byteOffset").unwrap_or_default());
        let encoded = slice(self.buffer(field("buffer")?)?, offset as u64, field("byteLength")? as u64)
            .ok_or_else(|| error!(InvalidData, "its meshopt data runs past the end of its buffer"))?;
        self.spend(count.saturating_mul(stride) / 4)?;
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
                let bytes = self.fetch(uri).map_err(|error| error.within(format_args!("buffer {buffer}")))?;
                &cell.get_or_init(|| bytes)[..]
            }
            (None, None) => (self.binary.filter(|_| buffer == 0))
                .ok_or_else(|| error!(InvalidData, "buffer {buffer} has no URI and no binary chunk"))?,
        };
        let (size, stated) = (bytes.len(), index(&description["byteLength"]).unwrap_or_default());
        ensure!(size >= stated, InvalidData, "buffer {buffer} is cut off: it has {size} of its {stated} bytes");
        Ok(bytes)
    }

    /// The bytes of a data URI, or of a file in the same folder.
    pub fn fetch(&self, uri: &str) -> Result<Arc<[u8]>> {
        let Some(data) = uri.strip_prefix("data:") else {
            return self.folder.borrow_mut().read(&String::from_utf8_lossy(&percent_decode(uri)));
        };
        let (kind, content) = data.split_once(',').ok_or_else(|| error!(InvalidData, "its data URI has no comma"))?;
        if !kind.ends_with(";base64") {
            return Ok(percent_decode(content).into());
        }
        let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
        let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(content);
        Ok(decoded.map_err(|cause| error!(InvalidData, "its data URI is not valid base64: {cause}"))?.into())
    }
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

/// A `%` that no two hex digits follow stands for itself, as exporters that do not escape names intend.
fn percent_decode(text: &str) -> Vec<u8> {
    let hex = |digit: &u8| char::from(*digit).to_digit(16);
    let (mut rest, mut decoded) = (text.as_bytes(), Vec::with_capacity(text.len()));
    while let [first, tail @ ..] = rest {
        let escape = tail.first().and_then(hex).zip(tail.get(1).and_then(hex)).filter(|_| *first == b'%');
        decoded.push(escape.map_or(*first, |(high, low)| (high * 16 + low) as u8));
        rest = &tail[if escape.is_some() { 2 } else { 0 }..];
    }
    decoded
}
