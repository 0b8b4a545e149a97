//! The text of source files.

use std::borrow::Cow;

use crate::base::text::utf16;

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark. Anything else is read as Latin-1.
pub(super) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    if let Some(characters) = utf16(bytes) {
        return characters.flatten().collect();
    }
    let rest = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes);
    str::from_utf8(rest).map_or_else(|_| rest.iter().map(|&byte| char::from(byte)).collect(), Cow::Borrowed)
}

/// The start of some text from a file, escaped and in quotes, for a message.
pub(super) fn quote(text: &str) -> String {
    const SHOWN: usize = 40;
    let start: String = text.chars().take(SHOWN).collect();
    format!("{start:?}{}", if start.len() < text.len() { "..." } else { "" })
}
