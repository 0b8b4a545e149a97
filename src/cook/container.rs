//! The header that wraps a package's entries or a recording.

use crate::base::error::{Result, ensure};
use crate::base::file::{check_size, refuse_lfs_pointer};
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
    pub fn recognizes(&self, bytes: &[u8]) -> bool {
        bytes.starts_with(&self.magic[..6])
    }

    pub fn wrap(&self, body: &[u8]) -> Result<Vec<u8>> {
        check_size((HEADER_SIZE + body.len()) as u64)?;
        let mut writer = Writer::default();
        writer.put(self.magic);
        writer.put(&self.version);
        writer.put(&((HEADER_SIZE + body.len()) as u64));
        writer.put(&hash_bytes(body));
        writer.bytes.extend_from_slice(body);
        Ok(writer.bytes)
    }

    /// The body, once the header has vouched for it.
    pub fn unwrap<'a>(&self, bytes: &'a [u8]) -> Result<&'a [u8]> {
        let (given, Self { noun, version: newest, .. }) = (bytes.len(), *self);
        ensure!(given > 0, InvalidData, "the {noun} is empty");
        check_size(given as u64)?;
        refuse_lfs_pointer(bytes)?;
        ensure!(self.recognizes(bytes) || self.magic.starts_with(bytes), InvalidData, "it is not a Sinew {noun}");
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
