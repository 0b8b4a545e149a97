//! From an editor's bytes to strict JSON.

use crate::base::error::{Error, Result, ensure, error};
use crate::base::limits::{MAX_JSON_BYTES, MAX_JSON_DEPTH, MAX_JSON_VALUES};
use crate::base::text::utf16;

/// Decodes UTF-8 or UTF-16, with or without a BOM, and ends every line with LF.
pub fn decode(bytes: &[u8]) -> Result<String> {
    ensure!(bytes.len() <= MAX_JSON_BYTES, LimitExceeded, "the file is larger than {MAX_JSON_BYTES} bytes");
    let text = match utf16(bytes) {
        Some(characters) => {
            characters.collect::<Option<String>>().ok_or_else(|| error!(InvalidData, "the UTF-16 text is garbled"))?
        }
        None => String::from_utf8(bytes.to_vec()).map_err(|cause| {
            let line = bytes[..cause.utf8_error().valid_up_to()].split(|&byte| byte == b'\n').count();
            error!(InvalidData, "line {line} is neither UTF-8 nor UTF-16; save the file as UTF-8")
        })?,
    };
    Ok(text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"))
}

/// The offset just past the string that starts at `start`.
pub fn string_end(bytes: &[u8], start: usize) -> usize {
    let mut at = start + 1;
    while at < bytes.len() && bytes[at] != b'"' {
        at += if bytes[at] == b'\\' { 2 } else { 1 };
    }
    bytes.len().min(at + 1)
}

fn ends_with_integer(text: &str) -> bool {
    let before = text.trim_end_matches(|c: char| c.is_ascii_digit());
    before.len() < text.len() && !before.trim_end_matches(['-', '+']).ends_with(['.', 'e', 'E'])
}

/// Blanks comments, trailing commas and the `.0` of whole numbers, which many tools write. An error comes with its offset.
pub fn to_strict(text: &str) -> Result<String, (usize, Error)> {
    let mut strict = String::with_capacity(text.len());
    let (mut at, mut depth, mut previous, mut comma) = (0, 0_usize, '[', None);
    let mut values = 0;
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let comment = if rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if let Some(inside) = rest.strip_prefix("/*") {
            inside.find("*/").ok_or_else(|| (at, error!(InvalidData, "this comment is never closed")))? + 4
        } else if first.is_whitespace() {
            first.len_utf8()
        } else {
            0
        };
        if comment > 0 {
            strict.extend(rest[..comment].chars().map(|c| if c == '\n' { c } else { ' ' }));
            at += comment;
            continue;
        }
        values += usize::from(matches!(first, '[' | '{' | ','));
        match first {
            _ if values > MAX_JSON_VALUES => {
                return Err((at, error!(LimitExceeded, "it has more values than the limit of {MAX_JSON_VALUES}")));
            }
            '.' if ends_with_integer(&strict) => {
                let after = rest[1..].trim_start_matches('0');
                let length = rest.len() - after.len();
                if length > 1 && !after.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '.') {
                    strict.extend(std::iter::repeat_n(' ', length));
                    at += length;
                    continue;
                }
            }
            '[' | '{' if depth == MAX_JSON_DEPTH => {
                return Err((at, error!(LimitExceeded, "values are nested more than {MAX_JSON_DEPTH} deep")));
            }
            '[' | '{' => depth += 1,
            ']' | '}' => {
                depth = depth.saturating_sub(1);
                if let Some(comma) = comma {
                    strict.replace_range(comma..=comma, " ");
                }
            }
            _ => {}
        }
        comma = (first == ',' && !"[{,:".contains(previous)).then_some(strict.len());
        let end = if first == '"' { string_end(text.as_bytes(), at) } else { at + first.len_utf8() };
        strict.push_str(&text[at..end]);
        (at, previous) = (end, first);
    }
    Ok(strict)
}
