//! What a character is made from.

use std::sync::Arc;

use sinew::{Mesh, Result, Skeleton};

use crate::loader::Take;
use crate::scene::check::{At, invalid};
use crate::scene::select::Names;

/// A skeleton with its meshes and clips, under the name by which a scene knows it.
#[derive(Clone, Debug)]
pub struct Model {
    /// What characters call it.
    pub name: String,
    /// What they are made with.
    pub skeleton: Arc<Skeleton>,
    /// What they may show.
    pub meshes: Vec<Arc<Mesh>>,
    /// Its clips. Those from other files than the first keep their own skeletons.
    pub takes: Vec<Take>,
    /// What the names of its assets begin with, and may be written without.
    pub prefix: String,
}

impl Model {
    /// Its clip of this name, with or without the prefix.
    pub fn take(&self, name: &str) -> Option<&Take> {
        self.takes.iter().find(|take| take.name() == name || self.bare(take.name()) == name)
    }

    fn bare<'a>(&self, name: &'a str) -> &'a str {
        name.strip_prefix(&self.prefix).unwrap_or(name)
    }

    /// Its meshes whose names, after the model's own and a slash, are among `chosen`; without that, all.
    pub(crate) fn choose_meshes(&self, chosen: Option<&Names>) -> Result<Vec<&Arc<Mesh>>> {
        fn part(mesh: &Arc<Mesh>) -> &str {
            mesh.name().split_once('/').map_or(mesh.name(), |(_, part)| part)
        }
        let Some(chosen) = chosen else { return Ok(self.meshes.iter().collect()) };
        chosen.check("mesh", self.meshes.iter().flat_map(|mesh| [part(mesh), mesh.name()]))?;
        Ok(self.meshes.iter().filter(|mesh| chosen.matches(part(mesh)) || chosen.matches(mesh.name())).collect())
    }

    /// Keeps only the clips among `chosen`, and makes loops of those among `looping`.
    pub(crate) fn choose_clips(&mut self, chosen: Option<&Names>, looping: Option<&Names>) -> Result<()> {
        let mut takes = std::mem::take(&mut self.takes);
        if let Some(chosen) = chosen {
            chosen.check("clip", takes.iter().map(|take| self.bare(take.name()))).at("clips")?;
            takes.retain(|take| chosen.matches(self.bare(take.name())));
        }
        if let Some(looping) = looping {
            looping.check("clip", takes.iter().map(|take| self.bare(take.name()))).at("loop")?;
            for take in takes.iter_mut().filter(|take| looping.matches(self.bare(take.name()))) {
                let cooked = || invalid(format!("loop: clip \"{}\" is cooked, so cook it as a loop", take.name()));
                let mut source = take.source().cloned().ok_or_else(cooked)?;
                source.looping = true;
                *take = Take::new(&take.skeleton, source);
            }
        }
        self.takes = takes;
        Ok(())
    }
}
