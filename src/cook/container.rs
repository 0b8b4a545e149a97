//! The header that wraps a package's entries or a recording, and the file that holds it.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::base::error::{Result, ensure, error};
use crate::base::persist::{Reader, Writer, hash_bytes};

const HEADER_SIZE: usize = 28;

/// One kind of file.
#[derive(Clone, Copy)]
pub(crate) struct Container {
    /// What messages call it.
    pub noun: &'static str,
    /// The high bit and the line ends show when a transfer has treated the file as text.
    pub magic: &'static [u8; 8],
    pub version: u32,
}

pub(super) const PACKAGE: Container = Container { noun: "package", magic: b"\x89SINEW\r\n", version: 1 };

impl Container {
    pub fn recognises(&self, bytes: &[u8]) -> bool {
        bytes.starts_with(&self.magic[..6])
    }

    pub fn wrap(&self, body: &[u8]) -> Vec<u8> {
        let mut writer = Writer::default();
        writer.put(self.magic);
        writer.put(&self.version);
        writer.put(&((HEADER_SIZE + body.len()) as u64));
        writer.put(&hash_bytes(body));
        writer.bytes.extend_from_slice(body);
        writer.bytes
    }

    /// The body, once the header has vouched for it.
    pub fn unwrap<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8]> {
        let (given, Self { noun, version: newest, .. }) = (bytes.len(), *self);
        ensure!(given > 0, InvalidData, "the {noun} is empty");
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(error!(InvalidData, "it is a Git LFS pointer, not the {noun} itself; run `git lfs pull`"));
        }
        ensure!(self.recognises(bytes) || self.magic.starts_with(bytes), InvalidData, "it is not a Sinew {noun}");
        ensure!(given >= HEADER_SIZE, InvalidData, "the {noun} is cut off: it has {given} bytes, less than its header");
        let mut reader = Reader::new(bytes);
        let intact = reader.take(self.magic.len())? == self.magic;
        ensure!(intact, InvalidData, "the {noun} is corrupt: its line ends were changed, as if it were text");
        let (version, (size, checksum)): (u32, (u64, u64)) = reader.get()?;
        ensure!(
            version <= newest,
            Unsupported,
            "the {noun} is newer than this library: it has format version {version}, and the newest known is {newest}"
        );
        ensure!(version > 0, InvalidData, "the {noun} is corrupt: it has format version 0");
        ensure!(given as u64 >= size, InvalidData, "the {noun} is cut off: it has {given} of its {size} bytes");
        ensure!(given as u64 == size, InvalidData, "the {noun} is corrupt: it has {given} bytes, but states {size}");
        let body = reader.remaining();
        ensure!(hash_bytes(body) == checksum, InvalidData, "the {noun} is corrupt: its checksum does not match");
        Ok(body)
    }
}

/// Writes beside `path` and renames, so that a reader finds either the old file or the whole new one.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    static WRITES: AtomicU32 = AtomicU32::new(0);
    // A link is followed, not replaced.
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if path.exists() && !path.is_file() {
        return Err(std::io::Error::other("it is not a plain file"));
    }
    let draft =
        path.with_file_name(format!(".sinew-{}-{}.tmp", std::process::id(), WRITES.fetch_add(1, Ordering::Relaxed)));
    let written = File::create(&draft).and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
    written.and_then(|()| std::fs::rename(&draft, &path)).inspect_err(|_| _ = std::fs::remove_file(&draft))
}
