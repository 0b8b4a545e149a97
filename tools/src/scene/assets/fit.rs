//! Colliders that are fitted to a model's skin.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Colliders, FitPart, FitSettings, JsonDocument, Result};

use super::{AssetStep, Assets};
use crate::scene::check::{At, invalid};
use crate::scene::select::Names;

/// A collider asset of tapered capsules, fitted to the skin around a model's joints.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FitColliders {
    /// What components call it.
    name: String,
    /// Whose skeleton and meshes.
    model: String,
    /// The meshes to fit to. The default is all.
    meshes: Option<Names>,
    /// Joints that get untagged shapes. Without this or `tags`, all that carry a hundredth of the skin do.
    joints: Option<Names>,
    /// The joints whose shapes get each tag.
    #[serde(default)]
    tags: BTreeMap<String, Names>,
    /// The loaded table that names those tags.
    tag_table: Option<String>,
    /// How many capsules a joint gets, from 1 (the default) to 4.
    #[serde(default)]
    pieces: BTreeMap<String, usize>,
    /// For each tag, only the shapes of the highest priority count.
    #[serde(default)]
    priority: i32,
    /// About what share of the skin ends up inside. The default is 0.8.
    coverage: Option<f32>,
}

impl AssetStep for FitColliders {
    fn generates(&self) -> bool {
        true
    }

    fn load(&self, assets: &mut Assets) -> Result<()> {
        let model = assets.model(&self.model).at("model")?;
        let meshes: Vec<_> = model.choose_meshes(self.meshes.as_ref()).at("meshes")?.into_iter().cloned().collect();
        let joints = || model.skeleton.joints().iter().map(|joint| joint.name.as_str());
        let mut settings = FitSettings::new(&self.name);
        let tagged = self.tags.iter().map(|(tag, names)| (Some(tag), names));
        for (tag, names) in self.joints.iter().map(|names| (None, names)).chain(tagged) {
            names.check("joint", joints())?;
            settings.parts.extend(joints().filter(|joint| names.matches(joint)).map(|joint| {
                let mut part = FitPart::new(joint);
                (part.tag, part.pieces) = (tag.cloned(), self.pieces.get(joint).copied().unwrap_or(1));
                part
            }));
        }
        if let Some(joint) = self.pieces.keys().find(|joint| settings.parts.iter().all(|part| part.joint != **joint)) {
            return Err(invalid(format!("pieces: \"{joint}\" is in neither \"joints\" nor \"tags\"")));
        }
        (settings.tag_table, settings.priority) = (self.tag_table.clone(), self.priority);
        settings.coverage = self.coverage.unwrap_or(settings.coverage);
        let json = Colliders::fit(&model.skeleton, &meshes, &settings)?;
        assets.add_document(JsonDocument::parse(&self.name, json.as_bytes())?)
    }
}
