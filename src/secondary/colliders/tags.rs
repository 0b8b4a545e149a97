//! The tag table, which names parts and groups of them, and the filters that refer to it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::asset::{Asset, AssetType, Library};
use crate::base::authored::{Authored, authored_hash};
use crate::base::checks::Checks;
use crate::base::error::{Error, Result};
use crate::base::json::JsonDocument;
use crate::base::limits::MAX_COLLIDER_TAGS;
use crate::base::name::NameId;
use crate::base::persist::{Writer, persist_struct};

/// Names the parts that collision shapes stand for, and groups of parts for chains and cloth to collide with.
#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct TagTableFormat {
    /// Every part, such as `legs`.
    pub tags: Vec<String>,
    /// Each group's tags.
    #[serde(default)]
    pub groups: BTreeMap<String, Vec<String>>,
}

/// Names the parts that [`Colliders`](super::Colliders) stand for, and groups of them. It is authored as JSON of the
/// kind `tag_table`.
#[derive(Debug)]
pub struct TagTable {
    name: String,
    format: TagTableFormat,
    content_hash: u64,
}

impl TagTable {
    /// Every tag, in the file's order.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.format.tags.iter().map(String::as_str)
    }

    /// The tags of a group. A tag is also the group of itself alone.
    pub fn group(&self, name: &str) -> Result<&[String]> {
        let TagTableFormat { tags, groups } = &self.format;
        let alone = || tags.iter().find(|tag| *tag == name).map(std::slice::from_ref);
        groups.get(name).map(Vec::as_slice).or_else(alone).ok_or_else(|| {
            self.within(Error::unknown_name("tag group", name, groups.keys().chain(tags).map(String::as_str)))
        })
    }

    pub(super) fn check_tag(&self, name: &str) -> Result<()> {
        let known = self.tags().any(|tag| tag == name);
        if known { Ok(()) } else { Err(self.within(Error::unknown_name("tag", name, self.tags()))) }
    }

    fn within(&self, error: Error) -> Error {
        error.within(format_args!("{} \"{}\"", Self::KIND, self.name))
    }
}

impl AssetType for TagTable {
    const KIND: &'static str = "tag_table";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

impl Authored for TagTable {
    const VERSION: u32 = 1;
    type Format = TagTableFormat;

    fn build(name: &str, format: TagTableFormat, document: &JsonDocument, _library: &Library) -> Result<Self> {
        let (checks, mut seen) = (Checks(document), BTreeSet::new());
        checks.at_most("tags", format.tags.len(), MAX_COLLIDER_TAGS)?;
        for (index, tag) in format.tags.iter().enumerate() {
            checks.that(format_args!("tags[{index}]"), !tag.is_empty(), "a tag needs a name")?;
            checks.that(
                format_args!("tags[{index}]"),
                seen.insert(&**tag),
                format_args!("\"{tag}\" is listed twice"),
            )?;
        }
        for (group, tags) in &format.groups {
            checks.at_most(format_args!("groups.{group}"), tags.len(), MAX_COLLIDER_TAGS)?;
            checks.that(format_args!("groups.{group}"), !seen.contains(&**group), "a tag has this name already")?;
            if let Some((index, tag)) = tags.iter().enumerate().find(|(_, tag)| !seen.contains(tag.as_str())) {
                let error = Error::unknown_name("tag", tag, seen.iter().copied());
                return Err(document.at(format_args!("groups.{group}[{index}]"), error));
            }
        }
        let content_hash = authored_hash::<Self>(name, &format, |_| {});
        Ok(Self { name: name.to_owned(), format, content_hash })
    }
}

/// What each tag table has become in a world's hot reloads. Assets keep the table that they were built with and look it
/// up here, so one edit reaches them all, those that are put on later included.
#[derive(Clone, Debug, Default)]
pub(crate) struct TagEdits {
    /// By the replaced table's content hash.
    newest: Vec<(u64, Arc<TagTable>)>,
}

persist_struct!(TagEdits { newest });

impl TagEdits {
    pub fn newest<'a>(&'a self, table: &'a TagTable) -> &'a TagTable {
        self.newest.iter().find(|edit| edit.0 == table.content_hash).map_or(table, |edit| &edit.1)
    }

    /// The same, after a hot reload with these pairs.
    pub fn after(&self, replacements: &[(Asset, Asset)]) -> Self {
        let mut newest = self.newest.clone();
        for (old, new) in replacements {
            let (old, Ok(new)) = (old.content_hash(), new.downcast::<TagTable>()) else { continue };
            // The host may name the first version or the latest.
            let latest = newest.iter().find(|edit| edit.0 == old).map_or(old, |edit| edit.1.content_hash);
            newest.retain(|edit| edit.0 != old);
            newest.iter_mut().filter(|edit| edit.1.content_hash == latest).for_each(|edit| edit.1 = new.clone());
            newest.push((old, new.clone()));
            if latest != old && newest.iter().all(|edit| edit.0 != latest) {
                newest.push((latest, new));
            }
        }
        Self { newest }
    }
}

/// Which of the shared shapes to collide with.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct FilterFormat {
    /// The loaded tag table that names the groups.
    pub tag_table: Option<String>,
    /// Groups, or single tags. An empty list collides with nothing.
    pub groups: Vec<String>,
}

/// The shapes that a chain or a cloth collides with. The default is all of them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Filter {
    table: Option<Arc<TagTable>>,
    groups: Option<Vec<String>>,
}

impl Filter {
    /// `path` is where the format stands in the document.
    pub fn build(
        format: Option<&FilterFormat>,
        path: &str,
        document: &JsonDocument,
        library: &Library,
    ) -> Result<Self> {
        let (checks, Some(FilterFormat { tag_table, groups })) = (Checks(document), format) else {
            return Ok(Self::default());
        };
        checks.that(path, tag_table.is_some() || groups.is_empty(), "its groups need a \"tag_table\"")?;
        checks.at_most(format_args!("{path}.groups"), groups.len(), MAX_COLLIDER_TAGS)?;
        let table = tag_table.as_deref().map(|name| library.get::<TagTable>(name)).transpose();
        let table = checks.at(format_args!("{path}.tag_table"), table)?;
        for (index, group) in groups.iter().enumerate() {
            let found = table.iter().try_for_each(|table| table.group(group).map(drop));
            checks.at(format_args!("{path}.groups[{index}]"), found)?;
        }
        Ok(Self { table, groups: Some(groups.clone()) })
    }

    /// Writes what the owner's content hash must cover.
    pub fn hash(&self, writer: &mut Writer) {
        writer.put(&self.table);
        writer.put(&self.groups);
    }

    /// Refuses edits that took one of its groups away.
    pub fn check(&self, edits: &TagEdits) -> Result<()> {
        let Some(table) = &self.table else { return Ok(()) };
        self.groups.iter().flatten().try_for_each(|group| edits.newest(table).group(group).map(drop))
    }

    /// The test of whether it accepts a tag.
    pub fn acceptor(&self, edits: &TagEdits) -> impl Fn(NameId) -> bool {
        let table = self.table.as_deref().map(|table| edits.newest(table));
        let accepted: Option<BTreeSet<NameId>> = self.groups.as_ref().map(|groups| {
            groups.iter().filter_map(|group| table?.group(group).ok()).flatten().map(|tag| NameId::of(tag)).collect()
        });
        move |tag| accepted.as_ref().is_none_or(|tags| tags.contains(&tag))
    }
}
