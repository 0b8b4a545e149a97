//! The collider asset.

use std::sync::Arc;

use super::format::CollidersFormat;
use super::holder::Holder;
use super::{ColliderShape, TagEdits, TagTable};
use crate::base::asset::{AssetType, Library};
use crate::base::authored::{Authored, authored_hash};
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::json::JsonDocument;
use crate::base::limits::MAX_COLLIDER_SHAPES;
use crate::rig::Skeleton;

/// Collision shapes on joints, for the chains and cloth of everything that is worn together. It is a component,
/// authored as JSON of the kind `colliders`.
#[derive(Debug)]
pub struct Colliders {
    name: String,
    pub(super) format: CollidersFormat,
    /// One for each of the format's.
    pub(super) shapes: Vec<ColliderShape>,
    table: Option<Arc<TagTable>>,
    /// Joint names are resolved for each object, and errors then still give their place in the file.
    pub(super) document: JsonDocument,
    content_hash: u64,
}

impl Colliders {
    /// No shapes, called `empty`. It connects its object to the shapes of its parent and attachments.
    pub fn empty() -> Result<Arc<Self>> {
        let document = JsonDocument::parse("empty", b"{}")?;
        Self::build("empty", CollidersFormat::default(), &document, &Library::new()).map(Arc::new)
    }

    /// How many shapes it has.
    pub fn shape_count(&self) -> usize {
        self.shapes.len()
    }

    /// Refuses edits that took one of its tags away.
    pub(crate) fn check_tags(&self, edits: &TagEdits) -> Result<()> {
        let Some(table) = &self.table else { return Ok(()) };
        self.format.shapes.iter().flat_map(|shape| &shape.tag).try_for_each(|tag| edits.newest(table).check_tag(tag))
    }
}

impl AssetType for Colliders {
    const KIND: &'static str = "colliders";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

impl Authored for Colliders {
    const VERSION: u32 = 1;
    type Format = CollidersFormat;

    fn build(name: &str, format: CollidersFormat, document: &JsonDocument, library: &Library) -> Result<Self> {
        let checks = Checks(document);
        let few = format.shapes.len() <= MAX_COLLIDER_SHAPES;
        checks.that("shapes", few, format_args!("an asset has at most {MAX_COLLIDER_SHAPES} shapes"))?;
        let table = format.tag_table.as_deref().map(|name| library.get::<TagTable>(name)).transpose();
        let table = checks.at("tag_table", table)?;
        let mut shapes = Vec::new();
        for (index, shape) in format.shapes.iter().enumerate() {
            let path = format!("shapes[{index}]");
            match (&table, &shape.tag) {
                (Some(table), Some(tag)) => checks.at(format_args!("{path}.tag"), table.check_tag(tag))?,
                (Some(_), None) => checks.that(&path, false, "it needs a \"tag\"")?,
                (None, tag) => checks.that(format_args!("{path}.tag"), tag.is_none(), "tags need a \"tag_table\"")?,
            }
            shapes.push(shape.checked(&path, checks)?);
        }
        let content_hash = authored_hash::<Self>(name, &format, |writer| writer.put(&table));
        let colliders = Self { name: name.to_owned(), format, shapes, table, document: document.clone(), content_hash };
        if let Some(skeleton) = &colliders.format.skeleton {
            Holder::bind(&colliders, &*checks.at("skeleton", library.get::<Skeleton>(skeleton))?)?;
        }
        Ok(colliders)
    }
}
