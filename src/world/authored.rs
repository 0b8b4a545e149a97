//! Loads an authored asset of any kind.

use std::sync::Arc;

use serde::Deserialize;

use crate::base::asset::{Asset, Library};
use crate::base::authored::Authored;
use crate::base::error::{Error, Result, error};
use crate::base::features;
use crate::base::json::JsonDocument;

/// Every kind of authored asset, one a line.
const KINDS: &[Kind] = &[
    Kind::of::<crate::MotionDatabase>(),
    Kind::of::<crate::CreatureRig>(),
    Kind::of::<crate::Chains>(),
    Kind::of::<crate::Cloth>(),
    Kind::of::<crate::Colliders>(),
    Kind::of::<crate::DetailLevels>(),
    Kind::of::<crate::Flock>(),
    Kind::of::<crate::GaitSpace>(),
    Kind::of::<crate::Fur>(),
    Kind::of::<crate::Graph>(),
    Kind::of::<crate::InteractionSet>(),
    Kind::of::<crate::Mind>(),
    Kind::of::<crate::Move>(),
    Kind::of::<crate::Navmesh>(),
    Kind::of::<crate::Ragdoll>(),
    Kind::of::<crate::RagdollController>(),
    Kind::of::<crate::TagTable>(),
    Kind::of::<crate::rig::retarget::Retargeter>(),
    Kind::of::<crate::procedural::ik_rig::IkRig>(),
    Kind::of::<crate::procedural::feet::FootPlacement>(),
];

type Build = fn(&str, &JsonDocument, &Library) -> Result<Asset>;

fn build<T: Authored>(name: &str, document: &JsonDocument, library: &Library) -> Result<Asset> {
    Ok(Arc::new(T::build(name, document.read()?, document, library)?).into())
}

struct Kind {
    name: &'static str,
    version: u32,
    /// None if the feature is left out.
    build: Option<Build>,
    #[cfg(feature = "schema")]
    schema: fn() -> schemars::Schema,
}

impl Kind {
    const fn of<T: Authored>() -> Self {
        Self {
            name: T::KIND,
            version: T::VERSION,
            build: if features::of_kind(T::KIND).is_built { Some(build::<T>) } else { None },
            #[cfg(feature = "schema")]
            schema: || schemars::schema_for!(T::Format),
        }
    }
}

#[derive(Deserialize)]
pub(super) struct Header {
    pub kind: String,
    version: u32,
    name: Option<String>,
}

impl Header {
    pub fn name<'a>(&'a self, document: &'a JsonDocument) -> &'a str {
        let stem = document.file().rsplit(['/', '\\']).next().and_then(|file| file.split('.').next());
        self.name.as_deref().or(stem).unwrap_or_default()
    }
}

impl Library {
    /// Builds the asset that a document describes, whatever its `kind`, and resolves its names in this library.
    /// The asset is not added. Without a `name` it is called after the file, up to the first dot.
    pub fn build(&self, document: &JsonDocument) -> Result<Asset> {
        let header: Header = document.read()?;
        let kind = KINDS.iter().find(|kind| kind.name == header.kind).ok_or_else(|| {
            document.at("kind", Error::unknown_name("kind of asset", &header.kind, KINDS.iter().map(|kind| kind.name)))
        })?;
        if !(1..=kind.version).contains(&header.version) {
            let (name, found, newest) = (kind.name, header.version, kind.version);
            let error = error!(Unsupported, "there is no {name} version {found}; the newest known is {newest}");
            return Err(document.at("version", error));
        }
        let build = kind.build.ok_or_else(|| document.at("kind", features::of_kind(kind.name).missing()))?;
        build(header.name(document), &document.without(&["kind", "version", "name", "$schema"]), self)
    }

    /// Parses, [builds](Self::build) and adds an authored asset. `file` is what messages call it.
    pub fn load_json(&self, file: &str, bytes: &[u8]) -> Result<Asset> {
        let asset = self.build(&JsonDocument::parse(file, bytes)?)?;
        self.insert(&asset);
        Ok(asset)
    }

    /// Each kind of authored asset with its JSON Schema.
    #[cfg(feature = "schema")]
    pub fn schemas() -> Vec<(&'static str, serde_json::Value)> {
        use serde_json::json;
        let describe = |kind: &Kind| {
            let mut schema = (kind.schema)().to_value();
            schema["title"] = json!(format!("Sinew {}", kind.name));
            let keys = &mut schema["properties"];
            keys["$schema"] = json!({"type": "string"});
            keys["kind"] = json!({"const": kind.name});
            keys["version"] = json!({"type": "integer", "minimum": 1, "maximum": kind.version});
            keys["name"] = json!({"type": "string", "description": "The file's name up to its first dot by default."});
            let mut required = vec![json!("kind"), json!("version")];
            required.extend(schema["required"].as_array().into_iter().flatten().cloned());
            schema["required"] = required.into();
            (kind.name, schema)
        };
        KINDS.iter().map(describe).collect()
    }
}
