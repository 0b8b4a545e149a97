//! Animation graphs: a shared, compiled definition, and a small [`Animator`] for each character that runs it.

mod base_space;
mod compile;
mod expression;
mod format;
mod moves;
mod play;
mod program;
mod recipe;
mod run;
mod space;
mod timeline;

use std::sync::Arc;

pub use self::moves::Move;
pub use self::play::{Ease, Play, Playable, Transition, TransitionMode};
use self::program::Program;
use self::recipe::{Recipe, Sources};
pub(crate) use self::recipe::{origin_of, rebuilt};
pub(crate) use self::run::{Animator, Animators, GraphScratch, Tick};
use crate::base::asset::{AssetType, Library};
use crate::base::authored::Authored;
use crate::base::error::Result;
use crate::base::json::JsonDocument;
use crate::base::name::NameId;
use crate::base::simd::FloatMode;

use crate::rig::Skeleton;

/// A character's moves, and the rules that choose and blend them. It is built from JSON of the kind `graph`, and any
/// number of objects can take it as a component.
#[derive(Debug)]
pub struct Graph {
    name: String,
    skeleton: Arc<Skeleton>,
    program: Program,
    recipe: Recipe,
}

impl Graph {
    fn new(name: &str, document: &JsonDocument, format: &format::GraphFormat, mut sources: Sources) -> Result<Self> {
        let _mode = FloatMode::standard();
        let (program, skeleton) = compile::compile(format, document, &mut sources)?;
        Ok(Self { name: name.into(), skeleton, program, recipe: sources.into_recipe(name, document) })
    }

    /// The skeleton that it was made for. It runs on any with the same layout.
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// The interactions that its nodes request.
    pub(crate) fn requests(&self) -> impl Iterator<Item = &str> {
        self.program.nodes.iter().flat_map(|node| &node.requests).map(|(_, request)| &request[..])
    }

    pub(crate) fn ragdoll_behaviors(&self) -> impl Iterator<Item = crate::object::ragdoll_behavior::RagdollBehavior> {
        self.program.nodes.iter().filter_map(|node| node.ragdoll)
    }

    /// The names of its parameters.
    pub fn parameter_names(&self) -> impl Iterator<Item = &str> {
        self.program.parameters.iter().map(|parameter| parameter.name.as_str())
    }

    /// One of its `clips`, or a clip that its nodes play, by the name that it has there.
    pub fn find_move(&self, name: &str) -> Result<&Arc<Move>> {
        self.program.find_move(NameId::of(name)).map(|index| &self.program.moves[index as usize].1).ok_or_else(|| {
            crate::base::error::Error::unknown_name("clip", name, self.program.moves.iter().map(|it| it.1.name()))
        })
    }

    /// [`find_move`](Self::find_move) for use within a frame, where a miss must not allocate.
    pub(crate) fn named_move(&self, name: NameId) -> Option<&Arc<Move>> {
        self.program.find_move(name).map(|index| &self.program.moves[index as usize].1)
    }

    /// The text of a name that it uses: that of an event, foot, state, slot, clip, parameter or choice.
    pub fn name_of(&self, name: NameId) -> Option<&str> {
        self.program.name_of(name)
    }
}

impl AssetType for Graph {
    const KIND: &'static str = "graph";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.recipe.hash
    }
}

impl Authored for Graph {
    const VERSION: u32 = 1;
    type Format = format::GraphFormat;

    fn build(name: &str, format: Self::Format, document: &JsonDocument, library: &Library) -> Result<Self> {
        Self::new(name, document, &format, Sources::of(library))
    }
}
