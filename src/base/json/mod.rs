//! The one reader of JSON that people write. It forgives what editors do, and says where the mistakes are.

mod outline;
mod recognise;
mod text;

use std::fmt::Display;

use serde::de::DeserializeOwned;

use self::outline::Outline;
#[cfg(feature = "import")]
pub(crate) use self::text::string_end;
use super::error::{Error, Result, error};
use super::file::read_at_most;
use super::limits::MAX_JSON_BYTES;

/// An authored JSON file. Comments, trailing commas, a BOM, UTF-16 and CRLF are accepted; a repeated key is not.
#[derive(Clone, Debug)]
pub struct JsonDocument {
    file: String,
    /// Strict JSON, in which every value is on the line and in the column where the author put it.
    text: String,
    outline: Outline,
}

impl JsonDocument {
    /// Checks the syntax. `file` is what messages call the document.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self> {
        let text = text::decode(bytes).map_err(|error| error.within(file))?;
        let mut document = Self { file: file.to_owned(), text, outline: Outline::default() };
        document.text = text::to_strict(&document.text).map_err(|(at, error)| document.at_offset(at, error))?;
        if document.text.trim().is_empty() {
            return Err(error!(InvalidData, "{file}: the file holds no JSON"));
        }
        document.read::<serde::de::IgnoredAny>()?;
        document.outline = Outline::of(&document.text).map_err(|(at, error)| document.at_offset(at, error))?;
        Ok(document)
    }

    /// Reads and parses a file.
    pub fn open(path: impl AsRef<std::path::Path>) -> Result<Self> {
        let file = path.as_ref().display().to_string();
        let bytes = read_at_most(path.as_ref(), MAX_JSON_BYTES).map_err(|error| error.within(&file))?;
        Self::parse(&file, &bytes)
    }

    /// What messages call the document.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The document as a `T`, whose structs should have `#[serde(deny_unknown_fields)]`.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        serde_json::from_str(&self.text).map_err(|cause| self.explain(&cause))
    }

    /// Prefixes an error with the file, line and column of the value at `path`, such as `states.walk.clip` or
    /// `layers[2]`, and with that path. If there is no such value, the place is that of the nearest that holds it.
    #[must_use]
    pub fn at(&self, path: impl Display, error: Error) -> Error {
        let path = path.to_string();
        let offset = self.outline.offset_of(&path);
        self.at_offset(offset, if path.is_empty() { error } else { error.within(path) })
    }

    /// The document as strict JSON.
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The document without some of its top-level keys. Everything else stays in its place.
    pub(crate) fn without(&self, keys: &[&str]) -> Self {
        let mut bytes = self.text.clone().into_bytes();
        for range in keys.iter().filter_map(|key| self.outline.range_of_key(key)) {
            let visible = |at: &usize| !bytes[*at].is_ascii_whitespace();
            let neighbours = [(range.end..bytes.len()).find(visible), (0..range.start).rfind(visible)];
            let comma = neighbours.into_iter().flatten().find(|&at| bytes[at] == b',');
            for at in range.chain(comma) {
                bytes[at] = if bytes[at] == b'\n' { b'\n' } else { b' ' };
            }
        }
        Self {
            text: String::from_utf8_lossy(&bytes).into_owned(),
            file: self.file.clone(),
            outline: self.outline.clone(),
        }
    }

    fn at_offset(&self, offset: usize, error: Error) -> Error {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        error.within(format_args!("{}:{line}:{column}", self.file))
    }

    fn explain(&self, cause: &serde_json::Error) -> Error {
        let line_start: usize =
            self.text.split_inclusive('\n').take(cause.line().saturating_sub(1)).map(str::len).sum();
        let mut offset = line_start + cause.column().saturating_sub(1);
        let message = cause.to_string();
        let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
        if cause.is_eof() {
            return self.at_offset(offset, error!(InvalidData, "the file is cut off, or a bracket is not closed"));
        }
        let mut error = error!(InvalidData, "{}", plain_words(message));
        for (prefix, what) in [("unknown field `", "key"), ("unknown variant `", "choice")] {
            let Some(rest) = message.strip_prefix(prefix) else { continue };
            let (name, expected) = rest.rsplit_once("`, expected ").or(rest.rsplit_once("`, ")).unwrap_or((rest, ""));
            let known = expected.split('`').skip(1).step_by(2);
            error = error!(InvalidData, "{}", Error::unknown_name(what, name, known));
            // Serde reports a mistake inside a tagged enum at the enum's end.
            let before = &self.text[..self.text.ceil_char_boundary(offset + 1)];
            offset = before.rfind(&format!("\"{name}\"")).unwrap_or(offset);
        }
        match self.outline.path_at(offset) {
            path if path.is_empty() => self.at_offset(offset, error),
            path => self.at_offset(offset, error.within(path)),
        }
    }
}

/// Rewords serde's names for Rust types.
fn plain_words(message: &str) -> String {
    let Some((found, expected)) = message.rsplit_once(", expected ") else {
        return message.replace("missing field", "missing key");
    };
    let expected = match expected {
        "f32" | "f64" => "a number",
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number that is neither negative nor too large",
        "i8" | "i16" | "i32" | "i64" => "a whole number that is not too large",
        "a sequence" => "a list",
        other if other == "a map" || other.starts_with("struct ") => "an object",
        other => other,
    };
    format!(
        "{}, expected {expected}",
        found.replace("type: map", "type: object").replace("type: sequence", "type: list")
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Sample {
        name: String,
        speeds: Vec<f32>,
    }

    fn read(bytes: &[u8]) -> Result<Sample> {
        JsonDocument::parse("a.json", bytes)?.read()
    }

    #[test]
    fn accepts_what_editors_write() {
        let text = "\u{feff}{ // é\r\n \"name\": \"a//b,]\", /* , */ \"speeds\": [1, 2, /**/ ],\r\n}";
        let expected = Ok(Sample { name: "a//b,]".into(), speeds: vec![1.0, 2.0] });
        assert_eq!(read(text.as_bytes()), expected);
        for text in [text, &text[3..]] {
            assert_eq!(read(&text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()), expected);
            assert_eq!(read(&text.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>()), expected);
        }
    }

    #[test]
    fn whole_numbers_may_have_a_zero_fraction() {
        let read = |text: &str| JsonDocument::parse("a.json", text.as_bytes())?.read::<(u32, i32, [f32; 4], String)>();
        let expected = (1, -20, [1.05, 100.0, 0.5, 3.0], "1.0".to_owned());
        assert_eq!(read(r#"[1.0, -20.000, [1.05, 1.0e2, 0.50, 3.0], "1.0"]"#), Ok(expected));
        for wrong in ["1.5", "1.", "1.0.0", "1 .0"] {
            assert!(read(&format!(r#"[{wrong}, 0, [0, 0, 0, 0], ""]"#)).is_err(), "{wrong}");
        }
    }

    #[test]
    fn says_where_and_suggests() {
        let message = |text: &str| read(text.as_bytes()).unwrap_err().to_string();
        assert_eq!(message("{\n \"nmae\": 1}"), "a.json:2:2: nmae: there is no key \"nmae\"; did you mean \"name\"?");
        assert!(
            message("{\"speeds\": [1, true]}").contains("speeds[1]: invalid type: boolean `true`, expected a number")
        );
        assert!(message("{\"name\": \"\", \"name\": \"\"}").contains("1:14: the key \"name\" appears twice"));
        assert!(message("{\"speeds\": [1e39]}").contains("too large"));
        assert!(message("{\"speeds\": [,]}").contains("expected value"));
        assert!(message("{} /*").contains("comment"));
        assert!(message(&"[".repeat(9999)).contains("nested"));
        let document = JsonDocument::parse("a.json", b"{\"a\": {\"b\": [1,\n 2]}}").unwrap();
        assert_eq!(document.at("a.b[1].c", error!(InvalidData, "no")).message(), "a.json:2:2: a.b[1].c: no");
    }
}
