//! Checks of a set's values, whose errors say which interaction and role they are about.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::base::error::{Error, Result, error};
use crate::base::json::JsonDocument;
use crate::base::name::NameId;

/// Seconds by which a typed time, or a clip's length, may be off through rounding.
pub(super) const ROUNDING: f32 = 2e-3;

/// A place in the file, and what it is called there.
#[derive(Clone)]
pub(super) struct Site<'a> {
    document: &'a JsonDocument,
    path: String,
    label: String,
}

impl<'a> Site<'a> {
    pub fn root(document: &'a JsonDocument) -> Self {
        Self { document, path: String::new(), label: String::new() }
    }

    /// An item of a list, such as a role.
    pub fn item(&self, list: &str, index: usize, what: &str, name: &str) -> Self {
        let (path, label) = (format!("{}{list}[{index}].", self.path), format!("{}{what} \"{name}\": ", self.label));
        Self { path, label, ..*self }
    }

    pub fn at(&self, key: &str, error: Error) -> Error {
        self.document.at(format!("{}{key}", self.path), Error::new(error.kind(), format!("{}{error}", self.label)))
    }

    pub fn refuse<T>(&self, key: &str, message: impl std::fmt::Display) -> Result<T> {
        Err(self.at(key, error!(InvalidData, "{message}")))
    }

    pub fn number(&self, key: &str, value: f32, range: RangeInclusive<f32>) -> Result<f32> {
        if range.contains(&value) {
            Ok(value)
        } else {
            self.refuse(key, format_args!("{value} is outside {} to {}", range.start(), range.end()))
        }
    }

    pub fn time(&self, key: &str, time: f32, [first, last]: [f32; 2]) -> Result<f32> {
        if (first - ROUNDING..=last + ROUNDING).contains(&time) {
            Ok(time.clamp(first, last))
        } else {
            self.refuse(key, format_args!("{time} s is outside {first} to {last} s of its clips"))
        }
    }

    pub fn span(&self, key: &str, [from, to]: [f32; 2], within: [f32; 2]) -> Result<[f32; 2]> {
        if from > to {
            return self.refuse(key, format_args!("it ends at {to} s, before it begins at {from} s"));
        }
        Ok([self.time(key, from, within)?, self.time(key, to, within)?])
    }

    /// Refuses an empty name, and one that comes twice.
    pub fn distinct<'n>(&self, list: &str, key: &str, names: impl Iterator<Item = &'n String>) -> Result<()> {
        let mut seen = BTreeSet::new();
        for (index, name) in names.enumerate() {
            if name.is_empty() || !seen.insert(NameId::of(name)) {
                let fault =
                    if name.is_empty() { "a name is empty".into() } else { format!("two are named \"{name}\"") };
                return self.refuse(&format!("{list}[{index}]{key}"), fault);
            }
        }
        Ok(())
    }
}
