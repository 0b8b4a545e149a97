//! Tells an authored file from the other kind of JSON that Sinew reads, which is glTF.

use super::{JsonDocument, text};

impl JsonDocument {
    /// Whether a file is meant as authored JSON. A faulty one still is, so that its own reader can name the fault.
    pub fn recognizes(bytes: &[u8]) -> bool {
        #[derive(serde::Deserialize)]
        struct Top {
            kind: Option<serde::de::IgnoredAny>,
        }
        // A byte-order mark, and the zeros of UTF-16, may come first.
        let first = bytes.iter().find(|byte| byte.is_ascii_graphic());
        if !matches!(first, Some(b'{' | b'/')) {
            return false;
        }
        let Ok(text) = text::decode(bytes) else { return false };
        // Every glTF has the key "asset", and every authored file "kind". Either word can also occur deeper down.
        let has_kind = || Self::parse("", bytes).and_then(|it| it.read::<Top>()).map_or(true, |top| top.kind.is_some());
        !text.contains("\"asset\"") || (text.contains("\"kind\"") && has_kind())
    }
}
