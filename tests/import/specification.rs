//! What glTF 2.0 and VRM ask of a reader, where files seldom show it.

use serde_json::json;
use sinew::glam::Vec4;

use crate::bad_input::assert_refused;
use crate::gltf_builder::arm;
use crate::posing::parse;

#[test]
fn integers_may_be_written_as_decimals_or_with_exponents() {
    let text = arm([0, 1, 2]).text();
    let respelt = text.replace(":5126", ":5.126e3").replace("\"count\":3", "\"count\":3.0").replace(":0,", ":0.0,");
    assert_ne!(text, respelt);
    let [plain, found] = [text.clone(), respelt].map(parse);
    assert_eq!((found.meshes[0].mesh.source(), &found.clips), (plain.meshes[0].mesh.source(), &plain.clips));
    assert_refused(text.replace("\"count\":3", "\"count\":3.5"), "accessors[0]");
}

#[test]
fn a_later_minor_version_loads_unless_it_needs_a_later_reader() {
    let with_asset = |asset| {
        let mut gltf = arm([0, 1, 2]);
        gltf.json["asset"] = asset;
        gltf.glb()
    };
    assert_eq!(parse(with_asset(json!({"version": "2.7", "minVersion": "2.0"}))).meshes.len(), 1);
    assert_refused(with_asset(json!({"version": "2.7", "minVersion": "2.1"})), "needs a reader of glTF \"2.1\"");
    assert_refused(with_asset(json!({"version": "20.0"})), "only 2");
}

#[test]
fn a_primitive_without_positions_is_skipped() {
    let mut gltf = arm([0, 1, 2]);
    gltf.json["meshes"][0]["primitives"].as_array_mut().unwrap().insert(0, json!({"attributes": {"_HEAT": 6}}));
    let model = parse(gltf.glb());
    assert_eq!(Vec::from_iter(model.meshes.iter().map(|part| part.primitive)), [1]);
    assert!(model.warnings[0].contains("primitive 0 has no POSITION"), "{:?}", model.warnings);
}

#[test]
fn vertex_colours_are_clamped_and_a_cutoff_counts_only_for_a_mask() {
    for (mode, cutoff) in [("MASK", Some(0.9)), ("BLEND", Some(0.5)), ("OPAQUE", None)] {
        let mut gltf = arm([0, 1, 2]);
        let colors = gltf.floats(3, [[2.0, -1.0, 0.5]; 3].as_flattened());
        gltf.json["meshes"][0]["primitives"][0]["attributes"]["COLOR_0"] = colors.into();
        gltf.json["materials"][0] = json!({"alphaMode": mode, "alphaCutoff": 0.9});
        let model = parse(gltf.glb());
        let source = model.meshes[0].mesh.source();
        assert_eq!((source.colors[0], source.material.alpha_cutoff), (Vec4::new(1.0, 0.0, 0.5, 1.0), cutoff));
    }
}

#[test]
fn a_data_uri_may_have_capitals_and_escapes() {
    let text = arm([0, 1, 2]).text();
    let respelt = text.replace("data:", "DATA:").replace(";base64,A", ";BASE64,%41");
    assert!(respelt.contains("%41"));
    assert_eq!(parse(respelt).meshes[0].mesh.source(), parse(text).meshes[0].mesh.source());
}

#[test]
fn an_ignored_extension_that_changes_shape_or_motion_is_named() {
    let mut gltf = arm([0, 1, 2]);
    gltf.json["extensionsUsed"] = json!(["KHR_xmp_json_ld", "VRMC_node_constraint", "EXT_mesh_gpu_instancing"]);
    gltf.json["extensionsRequired"] = json!(["KHR_xmp_json_ld"]);
    let warnings = parse(gltf.glb()).warnings;
    assert!(warnings.len() == 2 && warnings[1].contains("VRMC_node_constraint is ignored"), "{warnings:?}");
    gltf.json["extensionsRequired"] = json!(["EXT_mesh_gpu_instancing"]);
    assert_refused(gltf.glb(), "requires EXT_mesh_gpu_instancing");
}
