//! A set of assets that is saved and loaded as one.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::container;
use super::kinds::{Image, Kind};
use crate::base::asset::{Asset, AssetType};
use crate::base::error::{Error, ErrorKind, Result, ensure, error};
use crate::base::file::{check_size, write_atomically};
use crate::base::json::JsonDocument;
use crate::base::limits::{MAX_PACKAGE_DOCUMENTS, MAX_PACKAGE_ENTRIES};
use crate::base::persist::{AssetsByHash, Reader, Writer, hash_bytes};
use crate::base::simd::FloatMode;

/// The kind of an entry that holds an authored asset's text.
const DOCUMENT: &str = "json";
const DOCUMENT_VERSION: u32 = 1;

/// The content of a `.sinew` file. [`Library::load_package`](crate::Library::load_package) puts it to use.
#[derive(Clone, Debug, Default)]
pub struct Package {
    assets: Vec<Asset>,
    documents: Vec<JsonDocument>,
}

/// One record of a package's bytes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Entry<'a> {
    /// An asset's kind, `image` for a texture, or `json` for an authored asset.
    pub kind: String,
    /// The asset's name, the image's media type, or the authored file's name.
    pub name: String,
    /// What it adds to the package, in bytes.
    pub size: usize,
    version: u32,
    /// What later entries call it.
    id: u64,
    payload: &'a [u8],
}

impl Package {
    /// Adds a skeleton, clip, mesh or other bulk asset. What it refers to, such as a clip's skeleton, is saved with it.
    pub fn add(&mut self, asset: impl Into<Asset>) {
        self.assets.push(asset.into());
    }

    /// Whether an asset is of a kind that [`add`](Self::add) takes. Others go in as the documents that they were built from.
    pub fn can_hold(asset: &Asset) -> bool {
        Kind::named(asset.kind()).is_some()
    }

    /// Adds an authored asset, such as a graph. Its names are resolved on loading, here or in packages loaded before.
    pub fn add_document(&mut self, document: JsonDocument) {
        self.documents.push(document);
    }

    /// Its bulk assets, in the order in which they were added.
    pub fn assets(&self) -> &[Asset] {
        &self.assets
    }

    /// Its authored assets, not yet built.
    pub fn documents(&self) -> &[JsonDocument] {
        &self.documents
    }

    /// Whether these bytes start as a package does.
    pub fn recognizes(bytes: &[u8]) -> bool {
        container::PACKAGE.recognizes(bytes)
    }

    /// The file's bytes. They depend on nothing but the content and its order.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        crate::base::features::COOKING.require()?;
        let mut packer = Packer::default();
        self.assets.iter().try_for_each(|asset| packer.asset(asset))?;
        for document in &self.documents {
            let (file, text) = (document.file().rsplit(['/', '\\']).next(), document.text().as_bytes());
            packer.entry(DOCUMENT, DOCUMENT_VERSION, file.unwrap_or_default(), hash_bytes(text), text)?;
        }
        container::PACKAGE.wrap(&packer.body.bytes)
    }

    /// Writes the file and returns its size. If that fails, the file that was there is left whole.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<usize> {
        let bytes = self.to_bytes()?;
        write_atomically(path.as_ref(), &bytes).map(|()| bytes.len())
    }

    /// Checks and reads a package. The bytes need no alignment and are not kept.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let _mode = FloatMode::standard();
        let (mut package, mut loaded) = (Self::default(), AssetsByHash::new());
        for entry in Self::entries(bytes)? {
            package.unpack(&entry, &mut loaded).map_err(|error| {
                // Builders blame their arguments, which here came from the file.
                let kind = match error.kind() {
                    kept @ (ErrorKind::Unsupported | ErrorKind::LimitExceeded) => kept,
                    _ => ErrorKind::InvalidData,
                };
                Error::new(kind, error.message()).within(format_args!("{} \"{}\"", entry.kind, entry.name))
            })?;
        }
        Ok(package)
    }

    /// Checks a package's header and lists its records, without building anything.
    pub fn entries(bytes: &[u8]) -> Result<Vec<Entry<'_>>> {
        let (mut reader, mut entries) = (Reader::new(container::PACKAGE.unwrap(bytes)?), Vec::new());
        let mut tally = Tally::default();
        while !reader.remaining().is_empty() {
            let before = reader.remaining().len();
            let ((kind, version), (name, id)): ((String, _), _) = reader.get()?;
            tally.add(&kind)?;
            let payload = reader.count().and_then(|count| reader.take(count))?;
            entries.push(Entry { kind, name, size: before - reader.remaining().len(), version, id, payload });
        }
        Ok(entries)
    }

    fn unpack(&mut self, entry: &Entry, loaded: &mut AssetsByHash) -> Result<()> {
        if entry.kind == DOCUMENT {
            check_version(entry.version, DOCUMENT_VERSION)?;
            self.documents.push(JsonDocument::parse(&entry.name, entry.payload)?);
            return Ok(());
        }
        let kind = Kind::named(&entry.kind)
            .ok_or_else(|| error!(Unsupported, "the package is newer than this library, which lacks this kind"))?;
        check_version(entry.version, kind.version)?;
        let mut reader = Reader::new(entry.payload);
        reader.assets = loaded;
        let asset = kind.unpack(&mut reader)?;
        ensure!(reader.remaining().is_empty(), InvalidData, "it has {} bytes too many", reader.remaining().len());
        if kind.name != Image::KIND {
            self.assets.push(asset.clone());
        }
        loaded.insert(entry.id, asset);
        Ok(())
    }
}

fn check_version(found: u32, known: u32) -> Result<()> {
    ensure!(found <= known, Unsupported, "it has version {found}, newer than this library's {known}");
    ensure!(found == known, Unsupported, "it has version {found}, older than this library's {known}; cook it again");
    Ok(())
}

/// Counts entries, so that no package is written that could not be read.
#[derive(Default)]
struct Tally {
    entries: usize,
    documents: usize,
}

impl Tally {
    fn add(&mut self, kind: &str) -> Result<()> {
        self.entries += 1;
        self.documents += usize::from(kind == DOCUMENT);
        for (count, limit, what) in
            [(self.entries, MAX_PACKAGE_ENTRIES, "entries"), (self.documents, MAX_PACKAGE_DOCUMENTS, "JSON documents")]
        {
            ensure!(count <= limit, LimitExceeded, "the package has more {what} than the limit of {limit}");
        }
        Ok(())
    }
}

#[derive(Default)]
struct Packer {
    tally: Tally,
    body: Writer,
    written: BTreeSet<u64>,
    names: BTreeMap<&'static str, BTreeSet<String>>,
}

impl Packer {
    fn asset(&mut self, asset: &Asset) -> Result<()> {
        if !self.written.insert(asset.content_hash()) {
            return Ok(());
        }
        let kind = Kind::named(asset.kind())
            .ok_or_else(|| error!(InvalidArgument, "{asset} is authored: add its JSON document to the package"))?;
        let is_new = self.names.entry(kind.name).or_default().insert(asset.name().to_owned());
        ensure!(is_new || kind.name == Image::KIND, InvalidArgument, "there are two different assets called {asset}");
        let mut payload = Writer::default();
        (kind.pack)(asset, &mut payload);
        payload.assets.values().try_for_each(|needed| self.asset(needed))?;
        self.entry(kind.name, kind.version, asset.name(), asset.content_hash(), &payload.bytes)
    }

    fn entry(&mut self, kind: &str, version: u32, name: &str, id: u64, payload: &[u8]) -> Result<()> {
        self.tally.add(kind)?;
        check_size((self.body.bytes.len() + payload.len()) as u64).map_err(|error| error.within("the package"))?;
        self.body.put(&((kind.to_owned(), version), (name.to_owned(), id)));
        self.body.put(&(payload.len() as u32));
        self.body.bytes.extend_from_slice(payload);
        Ok(())
    }
}
