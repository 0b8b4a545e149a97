//! The top level of a scene file.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Error, JsonDocument, Result};

use super::assets::AssetKind;
use super::cast::Character;
use super::check::{each, in_range, invalid};
use super::expect::{self, Bound};
use super::level::Piece;
use super::limits::{MAX_ASSET_STEPS, MAX_ENTRIES, MAX_GENERATING_STEPS, MAX_METRICS, at_most};
use super::metrics::Measurement;
use super::record::RecordSettings;
use super::timeline::Cue;
use super::{MAX_FPS, MAX_OBJECTS, MAX_SECONDS};
use crate::viewer::Shot;

const VERSION: u32 = 1;
/// The keys, other than lists, that errors name as places.
const PLACES: [&str; 9] =
    ["additive", "characters", "follow", "inline", "layout", "meshes", "metrics", "record", "who"];

#[derive(Deserialize)]
#[serde(expecting = "a scene: an object with a version")]
struct Versioned {
    version: u32,
}

/// Assets, characters, what the host does to them, and what is measured.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Scene {
    /// For editors. It is not read.
    #[serde(default, rename = "$schema")]
    _schema: Option<String>,
    /// The format's version, which is 1.
    #[serde(rename = "version")]
    _version: u32,
    /// What it was read from, for messages.
    #[serde(skip)]
    document: Option<Arc<JsonDocument>>,
    /// The heading of its page.
    #[serde(default)]
    pub title: Option<String>,
    /// How long it runs.
    #[serde(default = "default_seconds")]
    pub seconds: f64,
    /// Steps in a second.
    #[serde(default = "default_fps")]
    pub fps: f64,
    /// Starts every random choice.
    #[serde(default)]
    pub seed: u64,
    /// Metres between copies of the scene. The default clears the level and the characters' starting places.
    #[serde(default)]
    pub(super) copy_spacing: Option<f64>,
    /// Steps that load and make assets, in order.
    #[serde(default)]
    pub(super) assets: Vec<AssetKind>,
    /// Scenery.
    #[serde(default)]
    pub(super) level: Vec<Piece>,
    /// Characters, crowds and props. A scene that is only packaged needs none.
    #[serde(default)]
    pub(super) characters: Vec<Character>,
    /// What the host does, and when.
    #[serde(default)]
    pub(super) timeline: Vec<Cue>,
    /// What is measured.
    #[serde(default)]
    pub(super) metrics: Vec<Measurement>,
    /// Bounds on the measured figures.
    #[serde(default)]
    pub(super) expect: BTreeMap<String, Bound>,
    /// What goes into the page and the GLB.
    #[serde(default)]
    pub(super) record: RecordSettings,
}

fn default_seconds() -> f64 {
    5.0
}

fn default_fps() -> f64 {
    30.0
}

impl Scene {
    /// Reads a scene file.
    pub fn load(path: &Path) -> Result<Self> {
        Self::read(JsonDocument::open(path)?)
    }

    /// Reads a scene from memory. Messages call it `file`.
    pub fn parse(file: &str, bytes: &[u8]) -> Result<Self> {
        Self::read(JsonDocument::parse(file, bytes)?)
    }

    /// Whether a document is meant as a scene, which is the one format without a `kind`.
    pub fn recognizes(document: &JsonDocument) -> Result<bool> {
        let keys: BTreeMap<String, serde::de::IgnoredAny> = document.read()?;
        Ok(!keys.contains_key("kind") && (keys.contains_key("characters") || keys.contains_key("assets")))
    }

    /// Reads a scene from a parsed document.
    pub fn read(document: JsonDocument) -> Result<Self> {
        // A newer file should be refused for its version, not for its first new key.
        let Versioned { version } = document.read()?;
        if version != VERSION {
            return Err(document.at("version", invalid(format!("it is {version}, but this release reads {VERSION}"))));
        }
        let scene: Self = document.read()?;
        let scene = Self { document: Some(document.into()), ..scene };
        scene.check().map_err(|error| scene.locate(error))?;
        Ok(scene)
    }

    /// Turns the places that an error begins with, such as `characters[2]: layers[0]: `, into a line and a column.
    pub(super) fn locate(&self, error: Error) -> Error {
        let Some(document) = &self.document else { return error };
        let is_step = |step: &str| {
            step.ends_with(']') || step.starts_with("expect.") || step.starts_with("inline.") || PLACES.contains(&step)
        };
        let (mut path, mut message) = (Vec::new(), error.message());
        while let Some((step, rest)) = message.split_once(": ").filter(|(step, _)| is_step(step) && !step.contains(' '))
        {
            path.push(step);
            message = rest;
        }
        document.at(path.join("."), Error::new(error.kind(), message))
    }

    /// The camera and captions of its page.
    pub fn shots(&self) -> &[Shot] {
        &self.record.shots
    }

    /// The JSON Schema of scene files.
    pub fn schema() -> schemars::Schema {
        schemars::schema_for!(Self)
    }

    /// Checks what needs no assets.
    fn check(&self) -> Result<()> {
        in_range("seconds", self.seconds, 0.0..=MAX_SECONDS)?;
        in_range("fps", self.fps, 1.0..=MAX_FPS)?;
        in_range("copy_spacing", self.copy_spacing.unwrap_or(0.0), 0.0..=1e5)?;
        let generating = self.assets.iter().filter(|step| step.generates()).count();
        at_most("asset steps", self.assets.len(), MAX_ASSET_STEPS)?;
        at_most("asset steps that generate content", generating, MAX_GENERATING_STEPS)?;
        at_most("pieces of the level", self.level.len(), MAX_ENTRIES)?;
        at_most("entries of characters", self.characters.len(), MAX_ENTRIES)?;
        at_most("cues", self.timeline.len(), MAX_ENTRIES)?;
        at_most("metrics", self.metrics.len(), MAX_METRICS)?;
        each("characters", &self.characters, Character::check)?;
        at_most("objects", self.most_objects(), MAX_OBJECTS)?;
        each("timeline", &self.timeline, Cue::check)?;
        let figures: Vec<String> = self.metrics.iter().flat_map(Measurement::figures).collect();
        if let Some((_, twice)) = figures.iter().enumerate().find(|(index, name)| figures[..*index].contains(name)) {
            return Err(invalid(format!("metrics: \"{twice}\" is measured twice; give one of them a prefix")));
        }
        expect::check(&self.expect, &figures, self.seconds)
    }

    /// The most objects that one copy starts with.
    pub(super) fn most_objects(&self) -> usize {
        self.characters.iter().map(Character::most_objects).sum()
    }
}
