//! glTF, GLB, VRM and FBX: imported, encoded and played.

use serde_json::{Value, json};
use sinew::import::{self, Model};
use sinew::{ClipSettings, Encoding, Random};

use super::exercise;
use super::mutate::{binary, json, text};
use crate::chance::Chance;

#[allow(dead_code, reason = "the importer's tests use the rest")]
#[path = "../../../import/gltf_builder.rs"]
mod gltf_builder;

use gltf_builder::{Gltf, arm};

/// Small public files with what the project cannot write, under `SINEW_DATA`.
const PUBLIC: [&str; 7] = [
    "gltf/compressed/BoxMeshopt.glb",
    "gltf/khronos/SimpleSparseAccessor.gltf",
    "fbx/ufbx/maya_anim_interpolation_7700_ascii.fbx",
    "fbx/ufbx/blender440_shape_weight_anim_7400_binary.fbx",
    "fbx/ufbx/blender_293_half_skinned_7400_binary.fbx",
    "fbx/ufbx/maya_advanced_skinned_pivot_7700_binary.fbx",
    "fbx/ufbx/maya_blend_inbetween_7500_binary.fbx",
];

/// The arm with most of what the reader knows, and spring bones of both versions.
pub fn own_seeds() -> Vec<Vec<u8>> {
    let mut rich = arm([2, 0, 1]);
    let (slopes, moves) = (rich.floats(3, &[0.5; 18]), rich.floats(3, &[1.0, 1.0, 1.0, 2.0, 1.0, 0.5]));
    let (normals, uvs) = (rich.floats(3, [[0.0, 0.0, 1.0]; 3].as_flattened()), rich.floats(2, &[0.5; 6]));
    let sparse =
        json!({"count": 1, "indices": {"bufferView": 4, "componentType": 5123}, "values": {"bufferView": moves}});
    let channel = |sampler: usize, path: &str| json!({"sampler": sampler, "target": {"node": 2, "path": path}});
    for (pointer, key, value) in [
        ("/accessors/5", "sparse", sparse),
        ("/accessors/1", "normalized", json!(false)),
        ("/bufferViews/0", "byteStride", json!(12)),
        ("/nodes/0", "matrix", json!([1, 0, 0, 0, 0, 2, 0, 0, 0, 0, 1, 0, 0, 1, 0, 1])),
        ("/nodes/1", "rotation", json!([0, 0.6, 0, 0.8])),
        ("/nodes/2", "scale", json!([1, 2, 1])),
        ("/meshes/0", "weights", json!([0.5])),
        ("/meshes/0/primitives/0", "mode", json!(5)),
        ("/meshes/0/primitives/0/attributes", "NORMAL", json!(normals)),
        ("/meshes/0/primitives/0/attributes", "COLOR_0", json!(normals)),
        ("/meshes/0/primitives/0/attributes", "TEXCOORD_0", json!(uvs)),
        ("/materials/0/pbrMetallicRoughness", "baseColorTexture", json!({"index": 0})),
        ("", "textures", json!([{"source": 0}])),
        ("", "images", json!([{"uri": "data:image/png;base64,iVBORw0KGgo="}])),
        ("", "scenes", json!([{"nodes": [0, 3]}])),
        ("/animations/0", "channels", json!([channel(0, "translation"), channel(1, "scale")])),
        ("/animations/0/samplers/0", "interpolation", json!("CUBICSPLINE")),
        ("/animations/0/samplers/0", "output", json!(slopes)),
        ("/animations/0/samplers/1", "interpolation", json!("STEP")),
        ("/animations/0/samplers/1", "output", json!(moves)),
    ] {
        rich.json.pointer_mut(pointer).unwrap()[key] = value;
    }
    let current = json!({"VRMC_springBone": {
        "colliders": [{"node": 0, "shape": {"capsule": {"offset": [0, 0.5, 0], "tail": [1, 0, 0], "radius": 0.1}}}],
        "colliderGroups": [{"colliders": [0]}],
        "springs": [{"center": 0, "colliderGroups": [0], "joints": [
            {"node": 1, "hitRadius": 0.1, "stiffness": 1, "dragForce": 0.4, "gravityPower": 1, "gravityDir": [0, -1, 0]},
            {"node": 2},
        ]}],
    }});
    let legacy = json!({"VRM": {"secondaryAnimation": {
        "colliderGroups": [{"node": 0, "colliders": [{"offset": {"x": 1, "y": 0, "z": 0}, "radius": 0.1}]}],
        "boneGroups": [{"bones": [1], "colliderGroups": [0], "stiffiness": 1, "dragForce": 0.4, "hitRadius": 0.1}],
    }}});
    let sprung = [current, legacy].map(|extensions| {
        let mut gltf = arm([0, 1, 2]);
        gltf.json["extensions"] = extensions;
        gltf.glb()
    });
    [arm([0, 1, 2]).text().into(), rich.glb()].into_iter().chain(sprung).collect()
}

pub fn seeds() -> Vec<Vec<u8>> {
    let data = std::env::var_os("SINEW_DATA").map(std::path::PathBuf::from);
    let public = data.iter().flat_map(|data| PUBLIC.map(|file| std::fs::read(data.join(file)).unwrap()));
    own_seeds().into_iter().chain(public).collect()
}

fn split_glb(bytes: &[u8]) -> Option<Gltf> {
    let size = u32::from_le_bytes(bytes.strip_prefix(b"glTF")?.get(8..12)?.try_into().ok()?);
    let (text, rest) = bytes.get(20..)?.split_at_checked(size as usize)?;
    Some(Gltf { json: json::parse(text).filter(Value::is_object)?, buffer: rest.get(8..)?.into() })
}

pub fn mutate(bytes: &[u8], random: &mut Random) -> Vec<u8> {
    let change = |document: &Value, random: &mut Random| {
        let names = ["SCALAR", "VEC2", "VEC4", "MAT3", "LINEAR", "CUBICSPLINE", "weights", "JOINTS_1", "TANGENT"];
        json::Mutator { schema: &Value::Null, names: &names.map(String::from), random }.mutate(document)
    };
    if let Some(mut gltf) = split_glb(bytes) {
        if random.one_in(3) {
            binary::mutate(&mut gltf.buffer, random);
        } else {
            gltf.json = Some(change(&gltf.json, random)).filter(Value::is_object).unwrap_or(gltf.json);
        }
        return gltf.glb();
    }
    match (json::parse(bytes), str::from_utf8(bytes)) {
        (Some(document), _) => change(&document, random).to_string().into(),
        (None, Ok(lines)) => text::mutate(lines, random).into(),
        _ => super::snapshot::mutate(bytes, random),
    }
}

/// Imports a file, and plays it in the encoding that its length picks.
pub fn import_and_play(bytes: &[u8]) -> Option<Model> {
    let model = import::from_bytes(bytes, &Default::default()).ok()?;
    let mut settings = ClipSettings::default();
    settings.encoding = [Encoding::Fast, Encoding::Compact][bytes.len() / 4 % 2];
    exercise::use_assets(&model.assets(&settings).ok()?);
    Some(model)
}

pub fn run(bytes: &[u8]) -> bool {
    import_and_play(bytes).is_some()
}
