//! The binary container.

use super::document::slice;
use crate::base::error::{Result, ensure, error};

/// The JSON chunk and the binary chunk of a GLB.
pub(super) fn split(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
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
