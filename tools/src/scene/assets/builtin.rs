//! The content that code generates.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{ClipSource, Error, Mesh, MeshBinding, MeshSource, Result, SkinningMethod};

use super::{AssetStep, Assets, Model};
use crate::content;
use crate::loader::Take;
use crate::scene::select::Names;

/// A built-in model.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Builtin {
    /// Such as `mannequin`.
    name: String,
    /// Put before its clips' names in the library, so that authored assets can tell two models' `walk` apart.
    #[serde(default)]
    prefix: String,
    /// The clips to load. The default is all.
    clips: Option<Names>,
    /// Whether its skins use dual quaternions.
    #[serde(default)]
    dual_quaternions: bool,
}

impl AssetStep for Builtin {
    fn generates(&self) -> bool {
        true
    }

    fn load(&self, assets: &mut Assets) -> Result<()> {
        let unknown = || {
            Error::unknown_name(
                "built-in model",
                &self.name,
                content::NAMES.iter().chain(content::STAGED_NAMES).copied(),
            )
        };
        let content::Model { name, skeleton, meshes, clips } = content::model(&self.name).ok_or_else(unknown)?;
        let take = |mut source: ClipSource| {
            source.name.insert_str(0, &self.prefix);
            Take::new(&skeleton, source)
        };
        let takes = clips.into_iter().map(take).collect();
        let build = |mut source: MeshSource| {
            if let MeshBinding::Skinned { skin } = &mut source.binding
                && self.dual_quaternions
            {
                skin.method = SkinningMethod::DualQuaternion;
            }
            Mesh::new(source)
        };
        let meshes = meshes.into_iter().map(build).collect::<Result<_>>()?;
        let mut model = Model { name, skeleton, meshes, takes, prefix: self.prefix.clone() };
        model.choose_clips(self.clips.as_ref(), None)?;
        assets.add_model(model)
    }
}
