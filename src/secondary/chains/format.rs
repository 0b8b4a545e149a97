//! The JSON of chains.

use serde::{Deserialize, Serialize};

use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::secondary::colliders::FilterFormat;
use crate::secondary::solver::MotionFormat;

/// A joint that is nearer than this to the one before, in metres, makes no bone. It rides on that one.
pub(crate) const SHORTEST_BONE: f32 = 1e-4;

/// Strands of joints that swing. Lengths are in metres at the rest pose.
#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct ChainsFormat {
    /// A loaded skeleton to check against at once. The asset fits any skeleton that has its joints.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skeleton: Option<String>,
    /// They run in this order, so a set that hangs from another's joints comes after it.
    pub sets: Vec<SetFormat>,
}

/// Strands that are simulated together.
#[derive(Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct SetFormat {
    /// For messages and the viewer.
    pub name: String,
    /// Each of these joints stays where the animation has it, and it and everything below it swing.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub roots: Vec<String>,
    /// Joints below the roots that are left out, with all that is below them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exclude: Vec<String>,
    /// Strands that are listed joint by joint. They come after those of `roots`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub strands: Vec<StrandFormat>,
    /// The length of a bone that is added to each last joint, in line with the one before, so that it turns too. By
    /// default only joints whose skeleton gives them a tip have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tip: Option<f32>,
    /// How the bones behave.
    pub bones: BonesFormat,
    /// Joins each strand to the next, joint by joint. Links collide too.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub links: Option<LinksFormat>,
    /// The shapes to collide with. By default, all that the object sees.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub collide: Option<FilterFormat>,
    /// Against those shapes, from 0 (the default) to 2.
    pub friction: f32,
    /// The joint whose motion the inertia scales and speed caps act on. By default, the lowest that carries all strands.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub anchor: Option<String>,
    /// Steps, gravity, inertia, teleports and sleep.
    pub motion: MotionFormat,
}

/// One strand without branches.
#[derive(Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct StrandFormat {
    /// From its root down. Each is below the one before, and joints that are passed over stay rigid.
    pub joints: Vec<String>,
    /// In place of the set's, key by key.
    #[serde(default)]
    pub bones: BonesFormat,
}

/// Each key takes a number, or a list that is spread evenly from a strand's first bone to its last.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct BonesFormat {
    /// The pull towards the animated pose, as swings a second. The default is 1, and 0 hangs free.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stiffness: Option<Curve>,
    /// How fast motion relative to the animated pose dies away, per second. The default is 3.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damping: Option<Curve>,
    /// How far a bone's end keeps from shapes. The rest of it, and links, keep half as far. The default is 0.02.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub radius: Option<Curve>,
    /// The most that a bone bends from its animated angle to the bone before. The default is 180, which is no limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_deg: Option<Curve>,
    /// A factor on gravity. The default is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gravity_scale: Option<Curve>,
    /// Relative to the other bones'. The default is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mass: Option<Curve>,
}

/// A value along a strand.
#[derive(Clone, Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged, expecting = "expected a number, or a list of numbers from the first bone to the last")]
pub(crate) enum Curve {
    /// The same for every bone.
    Even(f32),
    /// From the first bone to the last.
    Along(Vec<f32>),
}

/// Lengths are shares of the distance that the animated pose has.
#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct LinksFormat {
    /// Whether the last strand is joined to the first, as in a skirt.
    pub closed: bool,
    /// From 0 to 1.
    pub min_length: f32,
    /// From 1 to 10.
    pub max_length: f32,
}

impl Default for LinksFormat {
    fn default() -> Self {
        Self { closed: false, min_length: 0.5, max_length: 1.0 }
    }
}

/// What [`BonesFormat`] says of one bone.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bone {
    pub stiffness: f32,
    pub damping: f32,
    pub radius: f32,
    pub max_deg: f32,
    pub gravity: f32,
    pub mass: f32,
}

impl Curve {
    fn values(&self) -> &[f32] {
        match self {
            Self::Even(value) => std::slice::from_ref(value),
            Self::Along(values) => values,
        }
    }

    fn at(&self, share: f32) -> f32 {
        let (values, last) = (self.values(), self.values().len() - 1);
        let place = share * last as f32;
        let before = (place as usize).min(last);
        values[before] + (values[(before + 1).min(last)] - values[before]) * (place - before as f32)
    }
}

impl BonesFormat {
    /// Each key with its curve, its default and its range.
    fn keys(&self) -> [(&'static str, Option<&Curve>, f32, [f32; 2]); 6] {
        [
            ("stiffness", self.stiffness.as_ref(), 1.0, [0.0, 1000.0]),
            ("damping", self.damping.as_ref(), 3.0, [0.0, 1000.0]),
            ("radius", self.radius.as_ref(), 0.02, [0.0, 100.0]),
            ("max_deg", self.max_deg.as_ref(), 180.0, [0.0, 180.0]),
            ("gravity_scale", self.gravity_scale.as_ref(), 1.0, [-100.0, 100.0]),
            ("mass", self.mass.as_ref(), 1.0, [0.01, 100.0]),
        ]
    }

    fn check(&self, checks: Checks, path: &str) -> Result<()> {
        for (key, curve, _, [low, high]) in self.keys() {
            let (path, Some(values)) = (format_args!("{path}.bones.{key}"), curve.map(Curve::values)) else { continue };
            checks.that(path, !values.is_empty(), "the list is empty")?;
            values.iter().try_for_each(|&value| checks.within(path, value, low..=high))?;
        }
        Ok(())
    }

    /// The bone that is this share of the way along a strand, with `shared` for the keys that are missing.
    pub(super) fn at(&self, shared: &Self, share: f32) -> Bone {
        let (own, shared) = (self.keys(), shared.keys());
        let value = |key: usize| own[key].1.or(shared[key].1).map_or(own[key].2, |curve| curve.at(share));
        let [stiffness, damping, radius, max_deg, gravity, mass] = std::array::from_fn(value);
        Bone { stiffness, damping, radius, max_deg, gravity, mass }
    }
}

impl SetFormat {
    /// Checks all that needs no skeleton.
    pub(super) fn check(&self, checks: Checks, path: &str) -> Result<()> {
        let count = self.roots.len() + self.strands.len();
        checks.that(path, count > 0, "it needs \"roots\" or \"strands\"")?;
        self.bones.check(checks, path)?;
        for (index, strand) in self.strands.iter().enumerate() {
            let path = format!("{path}.strands[{index}]");
            checks.that(format_args!("{path}.joints"), !strand.joints.is_empty(), "the list is empty")?;
            strand.bones.check(checks, &path)?;
        }
        checks.within(format_args!("{path}.tip"), self.tip.unwrap_or(0.0), 0.0..=100.0)?;
        checks.within(format_args!("{path}.friction"), self.friction, 0.0..=2.0)?;
        if let Some(links) = &self.links {
            let enough = count >= if links.closed { 3 } else { 2 };
            checks.that(format_args!("{path}.links"), enough, "links need two strands, and closed ones three")?;
            checks.within(format_args!("{path}.links.min_length"), links.min_length, 0.0..=1.0)?;
            checks.within(format_args!("{path}.links.max_length"), links.max_length, 1.0..=10.0)?;
        }
        self.motion.check(checks.0, &format!("{path}.motion"))
    }
}
