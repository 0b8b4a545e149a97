//! Small glTF files, made in memory.

use base64::Engine;
use serde_json::{Value, json};

/// A document with one buffer.
pub struct Gltf {
    pub json: Value,
    pub buffer: Vec<u8>,
}

impl Gltf {
    pub fn new(nodes: Value) -> Self {
        let json = json!({"asset": {"version": "2.0"}, "nodes": nodes, "accessors": [], "bufferViews": []});
        Self { json, buffer: Vec::new() }
    }

    fn push(&mut self, key: &str, value: Value) -> usize {
        let list = self.json[key].as_array_mut().unwrap();
        list.push(value);
        list.len() - 1
    }

    /// Adds an accessor, and a buffer view of the same index.
    pub fn accessor<T: bytemuck::Pod>(&mut self, component: u32, width: usize, values: &[T]) -> usize {
        let place = json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": size_of_val(values)});
        let view = self.push("bufferViews", place);
        self.buffer.extend_from_slice(bytemuck::cast_slice(values));
        self.buffer.resize(self.buffer.len().next_multiple_of(4), 0);
        let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4");
        let count = values.len() / width;
        self.push("accessors", json!({"bufferView": view, "componentType": component, "type": kind, "count": count}))
    }

    pub fn floats(&mut self, width: usize, values: &[f32]) -> usize {
        self.accessor(5126, width, values)
    }

    pub fn shorts(&mut self, width: usize, values: &[u16]) -> usize {
        self.accessor(5123, width, values)
    }

    /// As text, with its buffer at this URI.
    pub fn text_with(&self, uri: &str) -> String {
        let mut json = self.json.clone();
        json["buffers"] = json!([{"byteLength": self.buffer.len(), "uri": uri}]);
        json.to_string()
    }

    pub fn text(&self) -> String {
        let data = base64::engine::general_purpose::STANDARD.encode(&self.buffer);
        self.text_with(&format!("data:application/octet-stream;base64,{data}"))
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut json = self.json.clone();
        if json["buffers"].is_null() {
            json["buffers"] = json!([{"byteLength": self.buffer.len()}]);
        }
        let mut text = json.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |value: usize| (value as u32).to_le_bytes();
        let (total, buffer) = (word(28 + text.len() + self.buffer.len()), &self.buffer);
        [b"glTF", &word(2)[..], &total, &word(text.len()), b"JSON", &text, &word(buffer.len()), b"BIN\0", buffer]
            .concat()
    }
}

/// Nodes 0 to 2 are root, arm and hand, a metre apart along X. Node 3 has a triangle with a corner a metre above each.
///
/// The skin lists the joints in `order`. A clip turns the arm 90 degrees about Z, and blends in a morph target, in 1 s.
pub fn arm(order: [u16; 3]) -> Gltf {
    let mut gltf = Gltf::new(json!([
        {"name": "root", "children": [1]},
        {"name": "arm", "children": [2], "translation": [1, 0, 0]},
        {"name": "hand", "translation": [1, 0, 0]},
        {"name": "body", "mesh": 0, "skin": 0, "translation": [9, 9, 9]},
    ]));
    let positions = gltf.floats(3, &[0.0, 1.0, 0.0, 1.0, 1.0, 0.0, 2.0, 1.0, 0.0]);
    let slot = |node: u16| [order.iter().position(|&listed| listed == node).unwrap() as u16, 0, 0, 0];
    let joints = gltf.shorts(4, [0, 1, 2].map(slot).as_flattened());
    let weights = gltf.floats(4, [[1.0, 0.0, 0.0, 0.0]; 3].as_flattened());
    let bind = |node: u16| sinew::glam::Mat4::from_translation([-f32::from(node), 0.0, 0.0].into()).to_cols_array();
    let binds = gltf.floats(16, order.map(bind).as_flattened());
    let (indices, bulge) = (gltf.shorts(1, &[0, 1, 2]), gltf.floats(3, &[0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]));
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let (times, turn) = (gltf.floats(1, &[0.0, 1.0]), gltf.floats(4, &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, half, half]));
    let attributes = json!({"POSITION": positions, "JOINTS_0": joints, "WEIGHTS_0": weights});
    gltf.json["meshes"] = json!([{
        "primitives": [{"attributes": attributes, "indices": indices, "targets": [{"POSITION": bulge}], "material": 0}],
        "extras": {"targetNames": ["bulge"]},
    }]);
    gltf.json["materials"] = json!([{"pbrMetallicRoughness": {"baseColorFactor": [1, 0.5, 0, 1]}}]);
    gltf.json["skins"] = json!([{"joints": order, "inverseBindMatrices": binds}]);
    gltf.json["animations"] = json!([{
        "samplers": [{"input": times, "output": turn}, {"input": times, "output": times}],
        "channels": [
            {"sampler": 0, "target": {"node": 1, "path": "rotation"}},
            {"sampler": 1, "target": {"node": 3, "path": "weights"}},
        ],
    }]);
    gltf
}
