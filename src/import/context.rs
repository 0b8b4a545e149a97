//! What every reader is given besides the file's bytes.

use std::sync::Arc;

use super::folder::Folder;
use super::options::Options;
use crate::base::budget::Budget;
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_JOINTS, MAX_MODEL_CLIPS};

/// What a mesh costs besides its arrays, and what a track, a morph target or a skin's joint costs besides its name.
pub(super) const MESH_BYTES: usize = 4096;
pub(super) const PART_BYTES: usize = 256;
/// What a key costs, with the copies that encoding it makes.
pub(super) const KEY_BYTES: usize = 32;

#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub folder: &'a Folder,
    pub options: &'a Options,
    /// Everything that the file can ask for more than once is paid from it, before it is made.
    pub budget: &'a Budget,
}

impl Context<'_> {
    /// A file that the model names.
    pub fn read_file(self, path: &str) -> Result<Arc<[u8]>> {
        self.folder.read(path, self.budget)
    }

    /// Checks a file's numbers of nodes and clips. Each clip will hold a pose of every node.
    pub fn admit(self, nodes: usize, clips: usize) -> Result<()> {
        ensure!(nodes > 0, InvalidData, "it has no nodes");
        ensure!(nodes <= MAX_JOINTS, LimitExceeded, "it has {nodes} nodes, over the limit of {MAX_JOINTS}");
        ensure!(clips <= MAX_MODEL_CLIPS, LimitExceeded, "it has {clips} clips, over the limit of {MAX_MODEL_CLIPS}");
        self.budget.spend(nodes * clips, 64, "nodes in all clips")
    }
}
