//! Where each value of a document lies, to turn paths into places and back.

use std::collections::BTreeSet;

use super::text::string_end;
use crate::base::error::{Error, Result, error};

#[derive(Clone, Debug)]
struct Entry {
    /// `.key` or `[index]`; empty for the whole document.
    step: Box<str>,
    parent: usize,
    /// From the key, if there is one, to just past the value.
    start: usize,
    end: usize,
}

/// Every value, parents first.
#[derive(Clone, Debug, Default)]
pub struct Outline(Vec<Entry>);

impl Outline {
    /// Outlines text that is known to be valid JSON of bounded depth. An error comes with its offset.
    pub fn of(text: &str) -> Result<Self, (usize, Error)> {
        let mut outline = Self::default();
        let start = skip(text, 0);
        outline.add(text, Entry { step: "".into(), parent: 0, start, end: 0 }, start)?;
        Ok(outline)
    }

    /// Adds the value that starts at `at`, and gives its end.
    fn add(&mut self, text: &str, entry: Entry, mut at: usize) -> Result<usize, (usize, Error)> {
        let (bytes, index) = (text.as_bytes(), self.0.len());
        self.0.push(entry);
        let end = match bytes[at] {
            open @ (b'{' | b'[') => {
                let (mut keys, mut count) = (BTreeSet::new(), 0);
                at = skip(text, at + 1);
                while !matches!(bytes[at], b'}' | b']') {
                    let (start, mut step) = (at, format!("[{count}]"));
                    if open == b'{' {
                        let end = string_end(bytes, at);
                        let key: String = serde_json::from_str(&text[at..end]).unwrap_or_default();
                        (step, at) = (format!(".{key}"), skip(text, end));
                        if let Some(key) = keys.replace(key) {
                            return Err((start, error!(InvalidData, "the key \"{key}\" appears twice")));
                        }
                    }
                    at = skip(text, self.add(text, Entry { step: step.into(), parent: index, start, end: 0 }, at)?);
                    count += 1;
                }
                at + 1
            }
            b'"' => string_end(bytes, at),
            _ => {
                let end = text[at..].find([',', ']', '}', ' ', '\n']).map_or(text.len(), |length| at + length);
                if text[at..end].parse().is_ok_and(f32::is_infinite) {
                    return Err((at, error!(InvalidData, "this number is too large")));
                }
                end
            }
        };
        self.0[index].end = end;
        Ok(end)
    }

    /// Where the value at `path` starts, or else the innermost value on the way to it.
    pub fn offset_of(&self, path: &str) -> usize {
        let path = if path.starts_with('[') { path.to_owned() } else { format!(".{path}") };
        // How much of the path each entry covers. Keys may hold dots, so several may fit.
        let mut covered = vec![Some(0); self.0.len()];
        let mut best = (0, self.0.first().map_or(0, |root| root.start));
        for (index, entry) in self.0.iter().enumerate().skip(1) {
            let rest = covered[entry.parent].and_then(|length| path[length..].strip_prefix(&*entry.step));
            let rest = rest.filter(|rest| rest.is_empty() || rest.starts_with(['.', '[']));
            covered[index] = rest.map(|rest| path.len() - rest.len());
            if let Some(length) = covered[index].filter(|&length| length > best.0) {
                best = (length, entry.start);
            }
        }
        best.1
    }

    /// The text of a top-level key and its value.
    pub fn range_of_key(&self, key: &str) -> Option<std::ops::Range<usize>> {
        let entry = self.0.iter().find(|entry| entry.parent == 0 && entry.step.strip_prefix('.') == Some(key))?;
        Some(entry.start..entry.end)
    }

    /// The path of the innermost value that holds an offset.
    pub fn path_at(&self, offset: usize) -> String {
        let around = self.0.iter().filter(|entry| (entry.start..entry.end).contains(&offset));
        let path: String = around.map(|entry| &*entry.step).collect();
        path.strip_prefix('.').unwrap_or(&path).to_owned()
    }
}

/// The next offset that is neither space nor a separator.
fn skip(text: &str, at: usize) -> usize {
    text[at..].find(|c| !matches!(c, ' ' | '\n' | ',' | ':')).map_or(text.len(), |length| at + length)
}
