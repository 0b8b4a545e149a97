//! The IK rig: an authored list of chains, which a host drives by setting targets.

mod bind;
mod format;
mod inspect;
mod run;
mod target;

pub(crate) use run::{Rigged, Surroundings, Workspace};
pub use target::IkTarget;

use self::format::{ChainFormat, JointFormat, RigFormat, SolverFormat};
use crate::base::asset::{AssetType, Library};
use crate::base::authored::{Authored, authored_hash};
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::json::JsonDocument;
use crate::base::limits::{MAX_IK_CHAINS, MAX_IK_RIG_OBSTACLES};
use crate::rig::Skeleton;

const MAX_TARGETS_IN_CHAIN: usize = 8;

/// Chains that reach for targets or aim at them. It is authored as JSON of the kind `ik_rig`, and is a component.
#[derive(Debug)]
pub struct IkRig {
    name: String,
    format: RigFormat,
    /// Joint names are resolved for each object, and errors then still give their place in the file.
    document: JsonDocument,
    content_hash: u64,
}

impl AssetType for IkRig {
    const KIND: &'static str = "ik_rig";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

impl Authored for IkRig {
    const VERSION: u32 = 1;
    type Format = RigFormat;

    fn build(name: &str, format: RigFormat, document: &JsonDocument, library: &Library) -> Result<Self> {
        check(&format, Checks(document))?;
        let content_hash = authored_hash::<Self>(name, &format, |_| {});
        let rig = Self { name: name.to_owned(), format, document: document.clone(), content_hash };
        if let Some(skeleton) = &rig.format.skeleton {
            bind::bind(&rig, &*library.get::<Skeleton>(skeleton).map_err(|error| document.at("skeleton", error))?)?;
        }
        Ok(rig)
    }
}

fn check(format: &RigFormat, checks: Checks) -> Result<()> {
    checks.at_most("chains", format.chains.len(), MAX_IK_CHAINS)?;
    checks.at_most("obstacles", format.obstacles.len(), MAX_IK_RIG_OBSTACLES)?;
    for (name, joint) in &format.joints {
        check_joint(joint, &format!("joints.{name}"), checks)?;
    }
    for (index, obstacle) in format.obstacles.iter().enumerate() {
        checks.within(format_args!("obstacles[{index}].radius"), obstacle.radius, 0.0..=1e6)?;
        checks.vector(format_args!("obstacles[{index}].offset"), obstacle.offset)?;
        checks.vector(format_args!("obstacles[{index}].to_offset"), obstacle.to_offset.unwrap_or_default())?;
    }
    checks.that("chains", !format.chains.is_empty(), "a rig needs at least one chain")?;
    let mut names = std::collections::BTreeSet::new();
    for (index, chain) in format.chains.iter().enumerate() {
        check_chain(chain, &format!("chains[{index}]"), checks)?;
        for (place, target) in chain.targets.iter().enumerate() {
            let (path, name) = (format!("chains[{index}].targets[{place}]"), target.name());
            checks.that(&path, names.insert(name), format_args!("two targets are called \"{name}\": name one"))?;
            checks.vector(format_args!("{path}.offset"), target.offset)?;
        }
    }
    Ok(())
}

fn check_joint(joint: &JointFormat, path: &str, checks: Checks) -> Result<()> {
    let angles = |key: &str, [low, high]: [f32; 2]| {
        let sound = low <= high && high - low <= 360.0 && low >= -360.0 && high <= 360.0;
        checks.that(format_args!("{path}.{key}"), sound, "the least angle comes first, and they span at most 360")
    };
    checks.that(path, joint.hinge.is_none() || joint.cone.is_none(), "a joint has a hinge or a cone, not both")?;
    checks.within(format_args!("{path}.comfort"), joint.comfort, 0.01..=100.0)?;
    checks.within(format_args!("{path}.radius"), joint.radius, 0.0..=1e6)?;
    if let Some(hinge) = &joint.hinge {
        checks.direction(format_args!("{path}.hinge.axis"), Some(hinge.axis))?;
        angles("hinge.range_deg", hinge.range_deg)?;
    }
    if let Some(cone) = &joint.cone {
        checks.direction(format_args!("{path}.cone.axis"), cone.axis)?;
        checks.direction(format_args!("{path}.cone.center"), cone.center)?;
        checks.within(format_args!("{path}.cone.swing_deg"), cone.swing_deg, 0.0..=180.0)?;
        angles("cone.twist_deg", cone.twist_deg.unwrap_or_default())?;
    }
    Ok(())
}

fn check_chain(chain: &ChainFormat, path: &str, checks: Checks) -> Result<()> {
    let two_bone = (chain.solver == SolverFormat::TwoBone, "a two_bone");
    let aim = (chain.solver == SolverFormat::Aim, "an aim");
    let iterative = (!two_bone.0 && !aim.0, "a ccd or jacobian");
    let numbers = [
        ("softness", chain.softness, 0.0..=1e6, two_bone),
        ("max_deg", chain.max_deg, 0.0..=180.0, aim),
        ("tolerance", chain.tolerance, 1e-6..=1e6, iterative),
        ("iterations", chain.iterations.map(|count| count as f32), 1.0..=1000.0, iterative),
        ("restarts", chain.restarts.map(|count| count as f32), 0.0..=100.0, iterative),
    ];
    let belongs = |key: &str, given: bool, (fits, owner): (bool, &str)| {
        checks.that(format_args!("{path}.{key}"), fits || !given, format_args!("only {owner} chain has this key"))
    };
    for (key, value, range, owner) in numbers {
        belongs(key, value.is_some(), owner)?;
        checks.within(format_args!("{path}.{key}"), value.unwrap_or(*range.start()), range)?;
    }
    for (key, value, owner) in [("pole", chain.pole, two_bone), ("forward", chain.forward, aim)] {
        belongs(key, value.is_some(), owner)?;
        checks.direction(format_args!("{path}.{key}"), value)?;
    }
    belongs("middle", chain.middle.is_some(), two_bone)?;
    let most = if chain.solver == SolverFormat::Jacobian { MAX_TARGETS_IN_CHAIN } else { 1 };
    let rule = format_args!("a chain has one target, and a jacobian chain up to {MAX_TARGETS_IN_CHAIN}");
    checks.that(format_args!("{path}.targets"), (1..=most).contains(&chain.targets.len()), rule)
}
