//! The corners of glTF.

use serde_json::json;
use sinew::glam::{Mat4, Quat, Vec3, Vec4};
use sinew::import::{self, Options, UpAxis};
use sinew::{World, WorldSettings, WorldTransform};

use crate::gltf_builder::{Gltf, arm};
use crate::posing::{assert_near, parse, pose};

const BENT: [Vec3; 3] = [Vec3::new(0.0, 1.0, 1.0), Vec3::new(0.0, 0.0, 0.0), Vec3::new(0.0, 1.0, 0.0)];

#[test]
fn a_skin_in_any_order_gives_the_same_vertices_and_keeps_its_palette_order() {
    for (order, names) in [([0, 1, 2], ["root", "arm", "hand"]), ([2, 0, 1], ["hand", "root", "arm"])] {
        for model in [parse(arm(order).glb()), parse(arm(order).text())] {
            assert_eq!(model.meshes[0].mesh.palette_joints(), names);
            assert_eq!(model.meshes[0].mesh.source().material.color, Vec4::new(1.0, 0.5, 0.0, 1.0));
            assert_eq!(model.skeleton.joints()[2].skin_radius, 1.0);
            pose(&model, Some((0, 1.0))).meshes[0].iter().zip(BENT).for_each(|(&found, bent)| assert_near(found, bent));
        }
    }
}

#[test]
fn meshes_on_different_subsets_of_a_skeleton_each_get_their_own_joints() {
    let mut gltf = arm([0, 1, 2]);
    let joints = gltf.shorts(4, &[0; 12]);
    let glove = json!({"primitives": [{"attributes": {"POSITION": 0, "JOINTS_0": joints, "WEIGHTS_0": 2}}]});
    gltf.json["meshes"].as_array_mut().unwrap().push(glove);
    gltf.json["skins"].as_array_mut().unwrap().push(json!({"joints": [2]}));
    gltf.json["nodes"].as_array_mut().unwrap().push(json!({"mesh": 1, "skin": 1}));
    let model = parse(gltf.glb());
    assert_eq!(model.meshes[1].mesh.palette_joints(), ["hand"]);
    let posed = pose(&model, Some((0, 1.0)));
    assert_near(posed.meshes[0][2], BENT[2]);
    assert_near(posed.meshes[1][2], Vec3::new(0.0, 3.0, 0.0));

    let handless = parse(Gltf::new(json!([{"name": "root"}, {"name": "arm"}])).glb());
    let mut world = World::new(WorldSettings::default());
    let object = world.create(&handless.skeleton, WorldTransform::IDENTITY).unwrap();
    assert!(world.add_component(object, &model.meshes[1].mesh).unwrap_err().message().contains("\"hand\""));
}

#[test]
fn a_parent_given_as_a_matrix_is_the_same_as_its_parts() {
    let turn = Quat::from_rotation_x(90_f32.to_radians());
    let matrix = Mat4::from_scale_rotation_translation(Vec3::splat(0.01), turn, Vec3::Y);
    let as_parts = json!({"scale": [0.01, 0.01, 0.01], "rotation": turn, "translation": [0, 1, 0], "children": [0]});
    for parent in [json!({"matrix": matrix, "children": [0]}), as_parts] {
        let mut gltf = arm([0, 1, 2]);
        gltf.json["nodes"].as_array_mut().unwrap().push(parent);
        for (&found, bent) in pose(&parse(gltf.glb()), Some((0, 1.0))).meshes[0].iter().zip(BENT) {
            assert!(found.distance(matrix.transform_point3(bent)) < 1e-4);
        }
    }
}

#[test]
fn a_plain_node_between_joints_and_all_eight_weights_count() {
    let mut nodes = vec![json!({"mesh": 0, "skin": 0}), json!({"children": [2]})];
    nodes.push(json!({"translation": [0, 0, 8], "children": [3, 4, 5, 6, 7, 8, 9]}));
    nodes.extend((1..8).map(|x| json!({"translation": [x, 0, 0]})));
    let mut gltf = Gltf::new(nodes.into());
    let attributes = json!({
        "POSITION": gltf.floats(3, &[0.0; 3]),
        "JOINTS_0": gltf.shorts(4, &[0, 1, 2, 3]),
        "JOINTS_1": gltf.shorts(4, &[4, 5, 6, 7]),
        "WEIGHTS_0": gltf.floats(4, &[0.125; 4]),
        "WEIGHTS_1": gltf.floats(4, &[0.125; 4]),
    });
    gltf.json["meshes"] = json!([{"primitives": [{"attributes": attributes, "mode": 0}]}]);
    gltf.json["skins"] = json!([{"joints": [1, 3, 4, 5, 6, 7, 8, 9]}]);
    assert_near(pose(&parse(gltf.glb()), None).meshes[0][0], Vec3::new(3.5, 0.0, 7.0));
}

#[test]
fn nodes_that_share_a_mesh_keep_their_own_morph_weights() {
    let mut gltf = arm([0, 1, 2]);
    assert_eq!(parse(gltf.glb()).clips[0].curves[0].name, "bulge");
    gltf.json["meshes"][0]["weights"] = json!([0.5]);
    let nodes = gltf.json["nodes"].as_array_mut().unwrap();
    nodes.extend([json!({"name": "body", "mesh": 0}), json!({"mesh": 0, "weights": [0.25]})]);
    let model = parse(gltf.glb());
    assert_eq!(model.clips[0].curves[0].name, "body/bulge");
    for (vertices, weight) in pose(&model, Some((0, 1.0))).meshes.iter().zip([1.0, 0.5, 0.25]) {
        assert_near(vertices[0], Vec3::new(0.0, 1.0, weight));
    }
}

#[test]
fn strips_and_fans_become_triangles_that_all_face_one_way() {
    for (mode, expected) in [(5, [0, 1, 2, 1, 3, 2]), (6, [1, 2, 0, 2, 3, 0])] {
        let mut gltf = Gltf::new(json!([{"mesh": 0}]));
        let positions = gltf.floats(3, &[0.0; 12]);
        gltf.json["meshes"] = json!([{"primitives": [{"attributes": {"POSITION": positions}, "mode": mode}]}]);
        assert_eq!(parse(gltf.glb()).meshes[0].mesh.source().indices, expected);
    }
}

#[test]
fn unit_and_up_axis_apply_to_skins_morphs_and_clips() {
    let mut options = Options::default();
    (options.unit, options.up) = (Some(2.0), Some(UpAxis::Z));
    let model = import::from_bytes(&arm([0, 1, 2]).glb(), &options).unwrap();
    for (&found, bent) in pose(&model, Some((0, 1.0))).meshes[0].iter().zip(BENT) {
        assert_near(found, 2.0 * Vec3::new(bent.x, bent.z, -bent.y));
    }
}

#[test]
fn an_option_asks_for_dual_quaternions() {
    let mut gltf = arm([0, 1, 2]);
    let attributes = json!({
        "POSITION": 0,
        "JOINTS_0": gltf.shorts(4, [[0, 1, 0, 0]; 3].as_flattened()),
        "WEIGHTS_0": gltf.floats(4, [[0.5, 0.5, 0.0, 0.0]; 3].as_flattened()),
    });
    gltf.json["meshes"][0]["primitives"][0]["attributes"] = attributes;
    let mut options = Options::default();
    for (dual_quaternions, reach) in [(false, 0.5), (true, std::f32::consts::FRAC_1_SQRT_2)] {
        options.dual_quaternions = dual_quaternions;
        let model = import::from_bytes(&gltf.glb(), &options).unwrap();
        assert_near(pose(&model, Some((0, 1.0))).meshes[0][1], Vec3::new(1.0 - reach, reach, 0.0));
    }
}

#[test]
fn what_can_be_left_out_or_mended_is_a_warning() {
    let mut gltf = arm([0, 1, 2]);
    gltf.json["animations"][0]["channels"][1]["target"] = json!({"path": "pointer"});
    gltf.json["meshes"][0]["primitives"][0]["attributes"]["WEIGHTS_0"] = gltf.floats(4, &[0.0; 12]).into();
    gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": 0});
    (gltf.json["textures"], gltf.json["images"]) = (json!([{"source": 0}]), json!([{"uri": "lost.png"}]));
    let warnings = parse(format!("\u{feff}{}", gltf.text())).warnings.join("\n");
    for expected in ["moves no node", "3 vertices without weights", "lost.png"] {
        assert!(warnings.contains(expected), "{warnings}");
    }
}
