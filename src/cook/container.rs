//! The header that wraps a package's entries, and the file that holds it.

use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use crate::base::error::{Result, ensure, error};
use crate::base::persist::{Reader, Writer, hash_bytes};

/// The high bit and the line ends show when a transfer has treated the file as text.
const MAGIC: &[u8; 8] = b"\x89SINEW\r\n";
const VERSION: u32 = 1;
const HEADER_SIZE: usize = 28;

pub(super) fn recognises(bytes: &[u8]) -> bool {
    bytes.starts_with(&MAGIC[..6])
}

pub(super) fn wrap(body: &[u8]) -> Vec<u8> {
    let mut writer = Writer::default();
    writer.put(MAGIC);
    writer.put(&VERSION);
    writer.put(&((HEADER_SIZE + body.len()) as u64));
    writer.put(&hash_bytes(body));
    writer.bytes.extend_from_slice(body);
    writer.bytes
}

/// The body, once the header has vouched for it.
pub(super) fn unwrap(bytes: &[u8]) -> Result<&[u8]> {
    let given = bytes.len();
    ensure!(given > 0, InvalidData, "the package is empty");
    if bytes.starts_with(b"version https://git-lfs") {
        return Err(error!(InvalidData, "it is a Git LFS pointer, not the package itself; run `git lfs pull`"));
    }
    ensure!(recognises(bytes) || MAGIC.starts_with(bytes), InvalidData, "it is not a Sinew package");
    ensure!(given >= HEADER_SIZE, InvalidData, "the package is cut off: it has {given} bytes, less than its header");
    let mut reader = Reader::new(bytes);
    let intact = reader.take(MAGIC.len())? == MAGIC;
    ensure!(intact, InvalidData, "the package is corrupt: its line ends were changed, as if it were text");
    let (version, (size, checksum)): (u32, (u64, u64)) = reader.get()?;
    ensure!(
        version <= VERSION,
        Unsupported,
        "the package is newer than this library: it has format version {version}, and the newest known is {VERSION}"
    );
    ensure!(version > 0, InvalidData, "the package is corrupt: it has format version 0");
    ensure!(given as u64 >= size, InvalidData, "the package is cut off: it has {given} of its {size} bytes");
    ensure!(given as u64 == size, InvalidData, "the package is corrupt: it has {given} bytes, but states {size}");
    let body = reader.remaining();
    ensure!(hash_bytes(body) == checksum, InvalidData, "the package is corrupt: its checksum does not match");
    Ok(body)
}

/// Writes beside `path` and renames, so that a reader finds either the old file or the whole new one.
pub(super) fn write_atomically(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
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
