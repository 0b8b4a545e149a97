//! The built-in scenes.

use std::collections::BTreeMap;

use serde::Deserialize;
use sinew::{Error, JsonDocument, Result};

use crate::scene::{Files, Prepared, Scene};
use crate::viewer::Shot;

/// A scene that needs no data files.
#[derive(Clone, Copy, Debug)]
pub struct Demo {
    /// What `sinew demo` calls it.
    pub name: &'static str,
    /// What it shows, in a line.
    pub summary: &'static str,
    /// Names and texts: its scene, then the authored files that the scene names.
    pub files: &'static [(&'static str, &'static str)],
}

/// How the gallery shows a demo.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cover {
    /// The moment and the camera of its picture.
    pub shot: Shot,
    /// The names of its main metrics.
    pub figures: Vec<String>,
}

/// A demo from `NAME.json` in this folder, and any further files there that its scene names.
macro_rules! demo {
    ($name:literal, $summary:literal $(, $file:literal)*) => {
        Demo {
            name: $name,
            summary: $summary,
            files: &[(concat!($name, ".json"), include_str!(concat!($name, ".json"))), $(($file, include_str!($file))),*],
        }
    };
}

/// Every demo. The first is the default.
pub const DEMOS: &[Demo] = &[
    demo!(
        "showcase",
        "every system in one scene: a fair in a castle's courtyard",
        "outfit.parts.json",
        "outfit.top.json",
        "outfit.over_cloak.json",
        "outfit.over_skirt.json",
        "outfit.hair.json",
        "outfit.skirt.json",
        "outfit.flap.json",
        "outfit.cloak.json",
        "creature.fur.json",
        "beast.rig.json",
        "beast.graph.json",
        "beast.mind.json",
        "gait.space.json",
        "player.json",
        "football.json",
        "moves.graph.json",
        "ik.rig.json",
        "mannequin.ragdoll.json",
        "mannequin_balance.json",
        "mannequin_brace.json",
        "ragdoll.graph.json"
    ),
    demo!("crowd", "a thousand characters with layers and equipment: skinned, segmented and vertex-animated"),
    demo!(
        "creature",
        "a feathered beast chooses what to do, finds its way over a ramp, steps and a low passage, and catches",
        "creature.fur.json",
        "beast.rig.json",
        "beast.graph.json",
        "beast.mind.json"
    ),
    demo!(
        "tackle",
        "22 players: tackles by one and by two, a lunge at a ghost, blocks and a sideline",
        "football.json",
        "player.json"
    ),
    demo!("props", "characters of several sizes walk up to a wall, a door, a chest and a chair", "chores.json"),
    demo!(
        "catch",
        "thrown balls are caught where they will be, on the run and standing",
        "football.json",
        "player.json"
    ),
    demo!(
        "gait",
        "walks synthesised from a space of walkers: moods, morphs, speeds and a crowd's mood",
        "gait.space.json"
    ),
    demo!("ik", "reaching, aiming, obstacles, and feet on slopes and stairs", "ik.rig.json"),
    demo!("locomotion", "motion matching on unlabelled takes: a stick, a clamped capsule and a timed route"),
    demo!("curtain", "cloth with no character: a curtain that is walked through, and a banner in the wind"),
    demo!("flock", "gulls that align and flee a hawk, and a herd that parts around obstacles"),
    demo!("feathers", "feathers and shell fur in a breeze, a gale and a blast, in anger and in fear", "beast.fur.json"),
    demo!("face", "52 morph targets, driven by clips and by the host"),
    demo!(
        "outfit",
        "hair, a cloak, a skirt and a flap, which collide with whichever trousers are worn",
        "outfit.parts.json",
        "outfit.top.json",
        "outfit.over_cloak.json",
        "outfit.over_skirt.json",
        "outfit.hair.json",
        "outfit.skirt.json",
        "outfit.flap.json",
        "outfit.cloak.json"
    ),
    demo!(
        "ragdoll",
        "shoved characters flinch, stagger, brace, tumble down stairs and get up",
        "mannequin.ragdoll.json",
        "mannequin_balance.json",
        "mannequin_brace.json",
        "ragdoll.graph.json"
    ),
    demo!("retarget", "one take on bodies of other sizes and joint counts, live and baked"),
    demo!(
        "moves",
        "a graph's blend spaces, states, layers and root motion, and clips played without one",
        "moves.graph.json"
    ),
];

/// The demo of this name.
pub fn find(name: &str) -> Result<&'static Demo> {
    let found = DEMOS.iter().find(|demo| demo.name == name);
    found.ok_or_else(|| Error::unknown_name("demo", name, DEMOS.iter().map(|demo| demo.name)))
}

impl Demo {
    /// Reads its scene and makes its assets.
    pub fn prepare(&self) -> Result<Prepared> {
        let (file, text) = self.files[0];
        Scene::parse(file, text.as_bytes())?.prepare(Files::Embedded(self.files))
    }

    /// Its entry in `covers.json`.
    pub fn cover(&self) -> Result<Cover> {
        let covers: BTreeMap<String, Cover> =
            JsonDocument::parse("covers.json", include_bytes!("covers.json"))?.read()?;
        let unknown = || Error::unknown_name("cover", self.name, covers.keys().map(String::as_str));
        covers.get(self.name).cloned().ok_or_else(unknown)
    }
}
