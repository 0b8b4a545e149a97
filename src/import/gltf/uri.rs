//! The URIs of buffers and images.

use std::sync::Arc;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use crate::base::error::{Result, error};
use crate::import::context::Context;

/// The bytes of a data URI, or of a file that the model may read.
pub(super) fn read(uri: &str, context: Context) -> Result<Arc<[u8]>> {
    let Some((_, data)) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("data")) else {
        return context.read_file(&String::from_utf8_lossy(&percent_decode(uri)));
    };
    let (kind, content) = data.split_once(',').ok_or_else(|| error!(InvalidData, "its data URI has no comma"))?;
    let content = percent_decode(content);
    if !kind.rsplit_once(';').is_some_and(|(_, encoding)| encoding.eq_ignore_ascii_case("base64")) {
        return Ok(content.into());
    }
    let config = GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    let decoded = GeneralPurpose::new(&base64::alphabet::STANDARD, config).decode(content);
    Ok(decoded.map_err(|cause| error!(InvalidData, "its data URI is not valid base64: {cause}"))?.into())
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
