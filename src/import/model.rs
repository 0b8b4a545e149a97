//! The result of an import.

use std::fmt;
use std::sync::Arc;

use super::options::UpAxis;
use crate::base::asset::Asset;
use crate::base::error::{Error, Result, ensure, error};
use crate::{Clip, ClipSettings, ClipSource, Mesh, Skeleton};

/// The kind of file that a [`Model`] came from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// glTF 2.0, as text, GLB or VRM.
    #[default]
    Gltf,
    /// Biovision motion capture.
    Bvh,
    /// Autodesk FBX, binary or ASCII.
    Fbx,
    /// Wavefront OBJ.
    Obj,
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Gltf => "glTF",
            Self::Bvh => "BVH",
            Self::Fbx => "FBX",
            Self::Obj => "OBJ",
        })
    }
}

/// A mesh, and where in the file it was.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ModelMesh {
    /// The node that carries it, which is also a joint index.
    pub node: usize,
    /// Its place among the parts of that node's mesh.
    pub primitive: usize,
    /// Its vertices are in the file's order.
    pub mesh: Arc<Mesh>,
}

/// Everything that Sinew takes from one file, in metres with Y up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Model {
    /// The name from the options or the file, without the prefix.
    pub name: String,
    /// What the file turned out to be.
    pub format: Format,
    /// Every node of the file, with the index that it has there. Empty and repeated names are made unique.
    pub skeleton: Arc<Skeleton>,
    /// Each joint's name as the file spells it.
    pub source_names: Vec<String>,
    /// One for each part of each node's mesh.
    pub meshes: Vec<ModelMesh>,
    /// In the file's order and on its clock, with unique names. No format says what loops, so none is marked as looping.
    pub clips: Vec<ClipSource>,
    /// Metres in one of the file's units.
    pub unit: f32,
    /// Whether neither the file nor the options gave `unit`.
    pub unit_guessed: bool,
    /// The file's up axis.
    pub up: UpAxis,
    /// Whether neither the file nor the options gave `up`.
    pub up_guessed: bool,
    /// The unit that the file itself states, if its format has one. [`Options::unit`](super::Options::unit) overrules it.
    pub stated_unit: Option<f32>,
    /// The same for its up axis.
    pub stated_up: Option<UpAxis>,
    /// Frames in a second of the clips' clock, if the format counts in frames.
    pub frame_rate: Option<f32>,
    /// What was left out, mended or looks wrong.
    pub warnings: Vec<String>,
    /// A VRM's spring bones: the tag table `NAME/tags`, the colliders `NAME/colliders` and the chains `NAME/springs`, each
    /// with its JSON.
    pub authored: Vec<(Asset, crate::base::json::JsonDocument)>,
}

impl Model {
    /// The clip of this name, or else with this index, or an error that suggests the nearest name.
    pub fn find_clip(&self, name_or_index: &str) -> Result<&ClipSource> {
        let (name, count) = (&self.name, self.clips.len());
        ensure!(count > 0, NotFound, "\"{name}\" has no clips");
        if let Some(clip) = self.clips.iter().find(|clip| clip.name == name_or_index) {
            return Ok(clip);
        }
        match name_or_index.parse::<usize>() {
            Ok(index) => self
                .clips
                .get(index)
                .ok_or_else(|| error!(NotFound, "there is no clip {index}: \"{name}\" has {count}")),
            Err(_) => Err(Error::unknown_name("clip", name_or_index, self.clips.iter().map(|clip| clip.name.as_str()))),
        }
    }

    /// Encodes every clip, and returns the skeleton, the meshes, the clips and any spring bones, ready for a
    /// [`Library`](crate::Library).
    pub fn assets(&self, settings: &ClipSettings) -> Result<Vec<Asset>> {
        let mut assets = vec![Asset::from(&self.skeleton)];
        assets.extend(self.meshes.iter().map(|part| Asset::from(&part.mesh)));
        for source in &self.clips {
            assets.push(Clip::new(&self.skeleton, source, settings)?.into());
        }
        assets.extend(self.authored.iter().map(|(asset, _)| asset.clone()));
        Ok(assets)
    }
}
