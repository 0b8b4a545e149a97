//! Text as editors save it.

/// The characters of UTF-16 text without its byte-order mark, or `None` for other bytes. Garbled ones are `None` too.
///
/// Text without a mark must start with an ASCII character.
pub(crate) fn utf16(bytes: &[u8]) -> Option<impl Iterator<Item = Option<char>>> {
    let (rest, is_big_endian) = match bytes {
        [0xff, 0xfe, rest @ ..] => (rest, false),
        [0xfe, 0xff, rest @ ..] => (rest, true),
        [1..=127, 0, ..] => (bytes, false),
        [0, 1..=127, ..] => (bytes, true),
        _ => return None,
    };
    let unit = move |pair: [u8; 2]| if is_big_endian { u16::from_be_bytes(pair) } else { u16::from_le_bytes(pair) };
    let (pairs, odd) = rest.as_chunks();
    Some(char::decode_utf16(pairs.iter().copied().map(unit)).map(Result::ok).chain(odd.iter().map(|_| None)))
}
