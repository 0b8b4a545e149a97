//! The chains asset.

use glam::Vec3;

use super::format::ChainsFormat;
use super::tree::Tree;
use crate::base::asset::{AssetType, Library};
use crate::base::authored::{Authored, authored_hash};
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::json::JsonDocument;
use crate::base::limits::MAX_CHAIN_SETS;
use crate::base::name::NameId;
use crate::rig::Skeleton;
use crate::secondary::colliders::{Filter, TagEdits};

/// Strands of joints that swing and collide. It is a component, authored as JSON of the kind `chains`.
#[derive(Debug)]
pub struct Chains {
    name: String,
    pub(super) format: ChainsFormat,
    /// One for each set.
    pub(super) filters: Vec<Filter>,
    /// Joint names are resolved for each object, and errors then still give their place in the file.
    pub(super) document: JsonDocument,
    content_hash: u64,
}

/// A bone of a strand, or a link between two strands.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChainEdge {
    /// Its set's place in the asset.
    pub set: usize,
    /// Each end, as a joint and a point in that joint's frame, in Sinew's axes.
    pub ends: [(usize, Vec3); 2],
    /// Whether the first end is a root, which the animation holds.
    pub pinned: bool,
    /// Whether it is a link.
    pub link: bool,
}

impl Chains {
    /// Its bones and links on a skeleton, for drawing and measuring.
    pub fn edges(&self, skeleton: &Skeleton) -> Result<Vec<ChainEdge>> {
        let mut edges = Vec::new();
        for (set, tree) in Tree::grow_all(self, skeleton)?.iter().enumerate() {
            edges.extend(
                tree.bones().map(|ends| (ends, false)).chain(tree.links.iter().map(|&ends| (ends, true))).map(
                    |(ends, link)| {
                        let nodes = ends.map(|end| &tree.nodes[usize::from(end)]);
                        let ends = nodes.map(|node| (usize::from(node.joint), node.offset));
                        ChainEdge { set, ends, pinned: nodes[0].parent.is_none(), link }
                    },
                ),
            );
        }
        Ok(edges)
    }

    /// Whether a set collides with shapes of this tag, by the tag table that the asset was built with.
    pub fn collides_with(&self, set: usize, tag: NameId) -> bool {
        self.filters.get(set).is_some_and(|filter| filter.acceptor(&TagEdits::default())(tag))
    }

    /// Refuses edits that took one of its groups away.
    pub(crate) fn check_tags(&self, edits: &TagEdits) -> Result<()> {
        self.filters.iter().try_for_each(|filter| filter.check(edits))
    }
}

impl AssetType for Chains {
    const KIND: &'static str = "chains";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

impl Authored for Chains {
    const VERSION: u32 = 1;
    type Format = ChainsFormat;

    fn build(name: &str, format: ChainsFormat, document: &JsonDocument, library: &Library) -> Result<Self> {
        let (checks, mut filters) = (Checks(document), Vec::new());
        checks.that("sets", !format.sets.is_empty(), "the list is empty")?;
        checks.at_most("sets", format.sets.len(), MAX_CHAIN_SETS)?;
        for (index, set) in format.sets.iter().enumerate() {
            set.check(checks, &format!("sets[{index}]"))?;
            filters.push(Filter::build(set.collide.as_ref(), &format!("sets[{index}].collide"), document, library)?);
        }
        let content_hash =
            authored_hash::<Self>(name, &format, |writer| filters.iter().for_each(|filter| filter.hash(writer)));
        let chains = Self { name: name.to_owned(), format, filters, document: document.clone(), content_hash };
        if let Some(skeleton) = &chains.format.skeleton {
            Tree::grow_all(&chains, &*checks.at("skeleton", library.get::<Skeleton>(skeleton))?)?;
        }
        Ok(chains)
    }
}
