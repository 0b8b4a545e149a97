//! Bakes a recording into one binary glTF file with one animation.

mod animation;
mod buffer;
mod characters;
mod meshes;

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::recording::{Recording, RecordingError, Transform};
use animation::Animation;
use buffer::Buffer;

/// The run as a GLB file. Each character is a node with its name, above joint nodes named `character/joint`.
pub fn glb(recording: &Recording) -> Result<Vec<u8>, RecordingError> {
    recording.check()?;
    let mut baker = Baker {
        recording,
        buffer: Buffer::default(),
        animation: Animation::new(recording.fps, recording.frames.len()),
        arrays: BTreeMap::new(),
        known: BTreeMap::new(),
        roots: Vec::new(),
    };
    baker.characters();
    for placement in recording.level.iter().filter(|placement| !recording.meshes[placement.mesh].indices.is_empty()) {
        let node = baker.node(&recording.meshes[placement.mesh].name, None);
        baker.animate(node, &[placement.transform], 1);
        baker.nodes()[node]["mesh"] = baker.posed_mesh(placement.mesh, None, false);
    }
    baker.finish()
}

/// Something that is written once however often it is used.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Shared {
    Geometry { mesh: usize, skinned: bool },
    Mesh { mesh: usize, skinned: bool, tint: Option<[u32; 3]> },
    Material { material: Option<usize>, textured: bool, tint: Option<[u32; 3]> },
    Texture(usize),
    InverseBinds(usize),
}

/// A glTF document in the making.
struct Baker<'a> {
    recording: &'a Recording,
    buffer: Buffer,
    animation: Animation,
    /// The document's top-level arrays, by name. glTF forbids empty ones.
    arrays: BTreeMap<&'static str, Vec<Value>>,
    known: BTreeMap<Shared, Value>,
    roots: Vec<usize>,
}

impl Baker<'_> {
    fn push(&mut self, array: &'static str, item: Value) -> usize {
        let array = self.arrays.entry(array).or_default();
        array.push(item);
        array.len() - 1
    }

    fn once(&mut self, key: Shared, make: impl FnOnce(&mut Self) -> Value) -> Value {
        if let Some(value) = self.known.get(&key) {
            return value.clone();
        }
        let value = make(self);
        self.known.insert(key, value.clone());
        value
    }

    fn nodes(&mut self) -> &mut Vec<Value> {
        self.arrays.entry("nodes").or_default()
    }

    fn node(&mut self, name: &str, parent: Option<usize>) -> usize {
        let node = self.push("nodes", json!({ "name": name }));
        match parent.map(|parent| &mut self.nodes()[parent]["children"]) {
            Some(Value::Array(children)) => children.push(node.into()),
            Some(absent) => *absent = json!([node]),
            None => self.roots.push(node),
        }
        node
    }

    /// Moves a node through `keys`, which are those of [`Animation::keyed_frames`] at `stride`.
    fn animate(&mut self, node: usize, keys: &[Transform], stride: usize) {
        let target = &mut self.arrays.entry("nodes").or_default()[node];
        self.animation.transform(&mut self.buffer, node, target, keys, stride);
    }

    fn finish(mut self) -> Result<Vec<u8>, RecordingError> {
        if self.roots.is_empty() {
            self.node(&self.recording.title, None);
        }
        let first = self.roots[0];
        let rest = self.nodes()[first]["translation"].clone();
        self.animation.keep_duration(&mut self.buffer, first, serde_json::from_value(rest).unwrap_or_default());
        let mut document = json!({
            "asset": { "version": "2.0", "generator": concat!("Sinew ", env!("CARGO_PKG_VERSION")) },
            "scene": 0,
            "scenes": [{ "name": self.recording.title, "nodes": self.roots }],
        });
        document["animations"] = Value::Array(vec![self.animation.finish(&self.recording.title)]);
        for (name, array) in self.arrays {
            document[name] = Value::Array(array);
        }
        self.buffer.into_glb(document)
    }
}
