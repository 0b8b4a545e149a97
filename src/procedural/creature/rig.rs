//! The creature rig asset.

use glam::Vec3;

use super::anatomy::Anatomy;
use super::format::RigFormat;
use super::legs::MAX_LEG_JOINTS;
use super::{pacing, propose};
use crate::base::asset::{AssetType, Library};
use crate::base::authored::{Authored, authored_hash};
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::json::JsonDocument;
use crate::base::simd::FloatMode;
use crate::rig::{Clip, Skeleton};

/// Keeps the tags of their queries apart.
const MAX_LEGS: usize = 256;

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

impl CreatureRig {
    /// The text of a rig for a skeleton that stands on Y = 0 and faces +Z at rest. It goes by shape, not by names.
    pub fn propose(skeleton: &Skeleton) -> Result<String> {
        let _mode = FloatMode::standard();
        propose::propose(skeleton)
    }

    /// The spine's joints in a skeleton, from the hips to the chest.
    pub fn spine(&self, skeleton: &Skeleton) -> Result<Vec<usize>> {
        Ok(Anatomy::new(self, skeleton)?.trunk.spine)
    }

    /// For each leg, the joint that is pinned, and how many metres that is above the ground while it stands.
    pub fn tips(&self, skeleton: &Skeleton) -> Result<Vec<(usize, f32)>> {
        Ok(Anatomy::new(self, skeleton)?.trunk.legs.iter().map(|leg| (leg.tip, leg.tip_height)).collect())
    }

    /// The velocity at which a clip's feet slide least, in Sinew's axes. A clip that stays in place should be moved so.
    pub fn clip_velocity(&self, clip: &Clip) -> Result<Vec3> {
        let _mode = FloatMode::standard();
        Ok(pacing::stance_velocity(&Anatomy::new(self, clip.skeleton())?.trunk, clip))
    }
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
        let content_hash = authored_hash::<Self>(name, &format, |_| {});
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
    checks.that("legs", format.legs.len() <= MAX_LEGS, format_args!("a creature has at most {MAX_LEGS} legs"))?;
    for (index, leg) in format.legs.iter().enumerate() {
        let (count, path) = (leg.joints.len(), format!("legs[{index}]"));
        let rule = format_args!("it has {count} joints, but needs 3 to {MAX_LEG_JOINTS}, from the hip to the foot");
        checks.that(format_args!("{path}.joints"), (3..=MAX_LEG_JOINTS).contains(&count), rule)?;
        checks.within(format_args!("{path}.tip_height"), leg.tip_height.unwrap_or(0.0), -1000.0..=1000.0)?;
    }
    let values = [
        ("bend.weight", bend.weight, 0.0..=1.0),
        ("bend.max_deg", bend.max_deg, 1.0..=120.0),
        ("footing.weight", footing.weight, 0.0..=1.0),
        ("footing.max_slope_deg", footing.max_slope_deg, 1.0..=60.0),
        ("footing.max_step", footing.max_step, 0.02..=0.6),
        ("footing.wall_margin", footing.wall_margin, 0.01..=0.5),
        ("footing.contact_height", footing.contact_height, 0.001..=0.5),
        ("footing.clearance", footing.clearance, 0.0..=0.3),
        ("footing.max_drift", footing.max_drift, 0.05..=1.0),
        ("footing.directness", footing.directness, 0.0..=1.0),
        ("posture.weight", posture.weight, 0.0..=1.0),
        ("posture.pitch", posture.pitch, 0.0..=1.0),
        ("posture.roll", posture.roll, 0.0..=1.0),
        ("posture.lean", posture.lean, 0.0..=1.0),
    ];
    values.into_iter().try_for_each(|(path, value, range)| checks.within(path, value, range))
}
