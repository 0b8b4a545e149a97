//! The creature rig asset.

use super::anatomy::Anatomy;
use super::format::RigFormat;
use crate::base::asset::{AssetType, Library};
use crate::base::authored::Authored;
use crate::base::error::Result;
use crate::base::json::JsonDocument;
use crate::base::persist::content_hash;
use crate::procedural::checks::Checks;
use crate::rig::Skeleton;

/// Fits an animal's playing clip to the world: its spine to the path, its feet to the ground, its head to what it
/// attends to. It is a component, authored as JSON of the kind `creature_rig`.
#[derive(Debug)]
pub struct CreatureRig {
    name: String,
    pub(super) format: RigFormat,
    /// Joint names are resolved for each object, and errors then still give their place in the file.
    pub(super) document: JsonDocument,
    content_hash: u64,
}

impl AssetType for CreatureRig {
    const KIND: &'static str = "creature_rig";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

impl Authored for CreatureRig {
    const VERSION: u32 = 1;
    type Format = RigFormat;

    fn build(name: &str, format: RigFormat, document: &JsonDocument, library: &Library) -> Result<Self> {
        let checks = Checks(document);
        check_values(&format, checks)?;
        format.head.iter().try_for_each(|head| head.check(checks))?;
        let content_hash = content_hash(|writer| {
            writer.put_slice(name.as_bytes());
            writer.put_slice(&serde_json::to_vec(&format).unwrap_or_default());
        });
        let rig = Self { name: name.to_owned(), format, document: document.clone(), content_hash };
        if let Some(skeleton) = &rig.format.skeleton {
            Anatomy::new(&rig, &*checks.at("skeleton", library.get::<Skeleton>(skeleton))?)?;
        }
        Ok(rig)
    }
}

fn check_values(format: &RigFormat, checks: Checks) -> Result<()> {
    let RigFormat { bend, footing, posture, .. } = format;
    checks.that("spine", !format.spine.is_empty(), "it needs at least one joint")?;
    checks.within("bend.weight", bend.weight, 0.0..=1.0)?;
    checks.within("bend.max_degrees", bend.max_degrees, 1.0..=120.0)?;
    checks.within("footing.weight", footing.weight, 0.0..=1.0)?;
    checks.within("posture.weight", posture.weight, 0.0..=1.0)?;
    checks.within("posture.pitch", posture.pitch, 0.0..=1.0)?;
    checks.within("posture.roll", posture.roll, 0.0..=1.0)
}
