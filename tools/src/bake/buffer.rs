//! The binary chunk, its accessors and the GLB container.

use serde_json::{Value, json};

use crate::recording::RecordingError;

const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

/// What an accessor is for, which decides its view's target and whether it states its bounds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Usage {
    Positions,
    Attribute,
    Indices,
    Times,
    Other,
}

#[derive(Default)]
pub(super) struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    pub fn view(&mut self, bytes: impl IntoIterator<Item = u8>, usage: Usage) -> usize {
        let start = self.bytes.len();
        self.bytes.extend(bytes);
        let mut view = json!({ "buffer": 0, "byteOffset": start, "byteLength": self.bytes.len() - start });
        match usage {
            Usage::Positions | Usage::Attribute => view["target"] = 34962.into(),
            Usage::Indices => view["target"] = 34963.into(),
            Usage::Times | Usage::Other => {}
        }
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.push(view);
        self.views.len() - 1
    }

    /// An accessor of elements that are each `width` of the `values`.
    pub fn floats(&mut self, values: &[f32], width: usize, usage: Usage) -> usize {
        let mut accessor = describe(FLOAT, width, values.len() / width);
        accessor["bufferView"] = self.view(values.iter().flat_map(|value| value.to_le_bytes()), usage).into();
        if matches!(usage, Usage::Positions | Usage::Times) {
            state_bounds(&mut accessor, values.chunks_exact(width), width);
        }
        self.add(accessor)
    }

    /// An accessor of `count` elements that are zero except at `indices`, which ascend.
    pub fn sparse(&mut self, count: usize, indices: &[u32], values: &[f32], width: usize, usage: Usage) -> usize {
        if indices.len() == count {
            return self.floats(values, width, usage);
        }
        let mut accessor = describe(FLOAT, width, count);
        if !indices.is_empty() {
            let index_view = self.view(indices.iter().flat_map(|index| index.to_le_bytes()), Usage::Other);
            let value_view = self.view(values.iter().flat_map(|value| value.to_le_bytes()), Usage::Other);
            accessor["sparse"] = json!({
                "count": indices.len(),
                "indices": { "bufferView": index_view, "componentType": UNSIGNED_INT },
                "values": { "bufferView": value_view },
            });
        }
        if usage == Usage::Positions {
            state_bounds(&mut accessor, values.chunks_exact(width).chain([&[0.0; 3][..]]), width);
        }
        self.add(accessor)
    }

    pub fn joints(&mut self, joints: &[u16]) -> usize {
        let mut accessor = describe(UNSIGNED_SHORT, 4, joints.len() / 4);
        accessor["bufferView"] =
            self.view(joints.iter().flat_map(|joint| joint.to_le_bytes()), Usage::Attribute).into();
        self.add(accessor)
    }

    pub fn indices(&mut self, indices: &[u32]) -> usize {
        // The largest value of each type is reserved for restarting a strip.
        let (kind, size) =
            if indices.iter().all(|&index| index < 0xffff) { (UNSIGNED_SHORT, 2) } else { (UNSIGNED_INT, 4) };
        let mut accessor = describe(kind, 1, indices.len());
        let bytes = indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(size));
        accessor["bufferView"] = self.view(bytes, Usage::Indices).into();
        self.add(accessor)
    }

    fn add(&mut self, accessor: Value) -> usize {
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    pub fn into_glb(self, mut document: Value) -> Result<Vec<u8>, RecordingError> {
        document["buffers"] = json!([{ "byteLength": self.bytes.len() }]);
        document["bufferViews"] = Value::Array(self.views);
        document["accessors"] = Value::Array(self.accessors);
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let size = 12 + 8 + text.len() + 8 + self.bytes.len();
        let stated_size = u32::try_from(size)
            .map_err(|_| RecordingError(format!("it takes {size} bytes, and a GLB file holds at most 4 GiB")))?;
        let mut file = Vec::with_capacity(size);
        file.extend([*b"glTF", 2u32.to_le_bytes(), stated_size.to_le_bytes()].as_flattened());
        for (kind, chunk) in [(b"JSON", &text), (b"BIN\0", &self.bytes)] {
            file.extend((chunk.len() as u32).to_le_bytes());
            file.extend(kind);
            file.extend(chunk);
        }
        Ok(file)
    }
}

fn describe(component_type: u32, width: usize, count: usize) -> Value {
    let kind = match width {
        1 => "SCALAR",
        2 => "VEC2",
        3 => "VEC3",
        4 => "VEC4",
        _ => "MAT4",
    };
    json!({ "componentType": component_type, "type": kind, "count": count })
}

fn state_bounds<'a>(accessor: &mut Value, elements: impl Iterator<Item = &'a [f32]>, width: usize) {
    let (mut min, mut max) = (vec![f32::MAX; width], vec![f32::MIN; width]);
    for element in elements {
        for (axis, &value) in element.iter().enumerate() {
            min[axis] = min[axis].min(value);
            max[axis] = max[axis].max(value);
        }
    }
    accessor["min"] = min.into();
    accessor["max"] = max.into();
}
