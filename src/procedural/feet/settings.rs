//! The foot placement asset, and its JSON.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::legs::Legs;
use crate::base::asset::{AssetType, Library};
use crate::base::authored::{Authored, authored_hash};
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::json::JsonDocument;
use crate::rig::Skeleton;

/// Plants a biped's feet and fits them to the ground. Lengths (metres) and speeds are for a leg of 0.85 m, and
/// follow the character's size.
#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct FeetFormat {
    /// A loaded skeleton to check against at once. The asset fits any skeleton in which the legs are found.
    pub skeleton: Option<String>,
    /// The left leg and the right. By default they are found from the skeleton.
    pub legs: Option<[LegFormat; 2]>,
    /// The joint that is raised and lowered. By default it is the skeleton's root, or else where the legs meet.
    pub pelvis: Option<String>,
    /// Whether planted feet are held still.
    pub lock: bool,
    /// A foot that is this near its lowest animated height may be planted. At twice this it is not.
    pub contact_height: f32,
    /// A low foot that is this slow along the ground is planted. At twice this it is not.
    pub contact_speed: f32,
    /// The farthest that a foot is held from where the animation has it.
    pub max_drift: f32,
    /// A toe that moves along the ground is lifted to this height, so that blends do not drag it. 0 lifts nothing.
    pub clearance: f32,
    /// Whether a standing foot that is held too far off takes a small step back into place.
    pub replant: bool,
    /// How far above and below the base the ground is looked for. With 0 nothing is asked, and the ground is flat.
    pub max_step: f32,
    /// The most that a foot tilts to fit the ground.
    pub max_tilt_deg: f32,
    /// The layers that count as ground, as a bit mask.
    pub layers: u32,
}

impl Default for FeetFormat {
    fn default() -> Self {
        Self {
            skeleton: None,
            legs: None,
            pelvis: None,
            lock: true,
            contact_height: 0.03,
            contact_speed: 0.8,
            max_drift: 0.25,
            clearance: 0.0,
            replant: true,
            max_step: 0.55,
            max_tilt_deg: 35.0,
            layers: u32::MAX,
        }
    }
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct LegFormat {
    /// The joint at the top of the thigh.
    pub hip: String,
    /// The joint at the top of the shin.
    pub knee: String,
    /// The joint at the top of the foot.
    pub ankle: String,
    /// The ball of the foot, if the skeleton has one.
    pub toe: Option<String>,
    /// A curve that is 1 while the foot is planted. By default `foot_contact_l` or `foot_contact_r`.
    pub contact_curve: Option<String>,
}

/// Plants a biped's feet and fits them to the ground. It is a component, authored as JSON of the kind
/// `foot_placement` or made by [`automatic`](Self::automatic).
#[derive(Debug)]
pub struct FootPlacement {
    name: String,
    pub(super) format: FeetFormat,
    /// Joint names are resolved for each object, and errors then still give their place in the file.
    pub(super) document: JsonDocument,
    content_hash: u64,
}

impl FootPlacement {
    /// The defaults, called `automatic`. They find the legs by themselves.
    pub fn automatic() -> Result<Arc<Self>> {
        let document = JsonDocument::parse("automatic", b"{}")?;
        Self::build("automatic", FeetFormat::default(), &document, &Library::new()).map(Arc::new)
    }
}

impl AssetType for FootPlacement {
    const KIND: &'static str = "foot_placement";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

impl Authored for FootPlacement {
    const VERSION: u32 = 1;
    type Format = FeetFormat;

    fn build(name: &str, format: FeetFormat, document: &JsonDocument, library: &Library) -> Result<Self> {
        let checks = Checks(document);
        checks.within("contact_height", format.contact_height, 0.001..=1.0)?;
        checks.within("contact_speed", format.contact_speed, 0.01..=100.0)?;
        checks.within("max_drift", format.max_drift, 0.01..=1.0)?;
        checks.within("clearance", format.clearance, 0.0..=0.5)?;
        checks.within("max_step", format.max_step, 0.0..=2.0)?;
        checks.within("max_tilt_deg", format.max_tilt_deg, 0.0..=60.0)?;
        let content_hash = authored_hash::<Self>(name, &format, |_| {});
        let settings = Self { name: name.to_owned(), format, document: document.clone(), content_hash };
        if let Some(skeleton) = &settings.format.skeleton {
            Legs::find(&settings, &*checks.at("skeleton", library.get::<Skeleton>(skeleton))?)?;
        }
        Ok(settings)
    }
}
