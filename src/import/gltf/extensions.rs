//! Which extensions are read, passed over or refused.

use serde_json::Value;

use crate::base::error::{Result, ensure};
use crate::import::draft::Warnings;

/// Starts of the names of extensions that a file may require. They are read, or only change how it looks.
const ACCEPTED: [&str; 9] = [
    "KHR_mesh_quantization",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_techniques_",
    "KHR_xmp",
    "VRM",
];

pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

/// Extensions without which a model has another shape or moves otherwise, and what is lost of each.
const MISSED: [(&str, &str); 4] = [
    ("EXT_mesh_gpu_instancing", "each node has one copy of its mesh"),
    ("KHR_node_visibility", "hidden nodes keep their meshes"),
    ("VRMC_node_constraint", "constrained nodes stay at rest"),
    ("VRMC_springBone_limit", "springs swing without their limits"),
];

fn listed<'a>(json: &'a Value, key: &str) -> impl Iterator<Item = &'a str> {
    json[key].as_array().into_iter().flatten().filter_map(Value::as_str)
}

pub(super) fn check_required(json: &Value) -> Result<()> {
    for name in listed(json, "extensionsRequired") {
        let accepted = ACCEPTED.iter().any(|start| name.starts_with(start))
            || (cfg!(feature = "meshopt") && MESHOPT.contains(&name));
        ensure!(accepted, Unsupported, "it requires {name}, which is not supported; export it without that extension");
    }
    Ok(())
}

pub(super) fn warn_of_missed(json: &Value, warnings: &mut Warnings) {
    for (name, loss) in MISSED {
        if listed(json, "extensionsUsed").any(|used| used == name) {
            warnings.push(format!("{name} is ignored, so {loss}"));
        }
    }
}
