//! Whole files, read and written.

use std::fs::File;
use std::io::{Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};

use super::error::{Result, ensure, error};
use super::limits::MAX_FILE_BYTES;

/// Reads a whole file as Sinew's own loaders do. An error does not name the path.
///
/// A file over [`MAX_FILE_BYTES`] is refused unread, and so is a pipe or a device, which might never end.
pub fn read_file(path: impl AsRef<Path>) -> Result<Vec<u8>> {
    read_at_most(path.as_ref(), MAX_FILE_BYTES)
}

pub(crate) fn read_at_most(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let unreadable = |cause: std::io::Error| error!(Io, "cannot read it: {cause}");
    // Even opening a pipe can wait for ever.
    let metadata = path.metadata().map_err(unreadable)?;
    ensure!(!metadata.is_dir(), Io, "cannot read it: it is a directory");
    ensure!(metadata.is_file(), Io, "cannot read it: it is not a plain file");
    check_size_within(metadata.len(), limit)?;
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(metadata.len() as usize).map_err(|cause| unreadable(cause.into()))?;
    // The file may grow meanwhile.
    File::open(path).and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes)).map_err(unreadable)?;
    check_size_within(bytes.len() as u64, limit)?;
    Ok(bytes)
}

pub(crate) fn check_size(size: u64) -> Result<()> {
    check_size_within(size, MAX_FILE_BYTES)
}

fn check_size_within(size: u64, limit: usize) -> Result<()> {
    ensure!(size <= limit as u64, LimitExceeded, "it has {size} bytes, and is larger than the limit of {limit}");
    Ok(())
}

pub(crate) fn refuse_lfs_pointer(bytes: &[u8]) -> Result<()> {
    let is_pointer = bytes.starts_with(b"version https://git-lfs");
    ensure!(!is_pointer, InvalidData, "it is a Git LFS pointer, not the file itself; run `git lfs pull`");
    Ok(())
}

/// Writes a file. A reader finds either the old one or the whole new one.
pub(crate) fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    write_and_rename(path, bytes).map_err(|cause| error!(Io, "{}: cannot write it: {cause}", path.display()))
}

fn write_and_rename(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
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
