//! glTF that is quantised and compressed with meshopt.

use serde_json::json;
use sinew::glam::Vec3;
use sinew::import::{self, Options};

use crate::bad_input::{assert_refused, mutate};
use crate::common::data_dir;
use crate::gltf_builder::{Gltf, arm};
use crate::posing::{assert_near, parse, pose};

/// The arm, with its positions, indices and rotation keys compressed. The rotations are 16-bit and filtered.
fn packed_arm() -> Gltf {
    let mut gltf = arm([0, 1, 2]);
    let positions: [[f32; 3]; 3] = bytemuck::pod_read_unaligned(&gltf.buffer[..36]);
    // The filter stores three components of each quaternion, and which one it left out.
    let rotations: [[i16; 4]; 2] = [[0, 0, 0, 32767], [0, 0, 32767, 32767]];
    gltf.json["accessors"][7] =
        json!({"bufferView": 7, "componentType": 5122, "normalized": true, "type": "VEC4", "count": 2});
    for (view, mode, filter, count, stride, encoded) in [
        (0, "ATTRIBUTES", "NONE", 3, 12, meshopt::encode_vertex_buffer(&positions)),
        (4, "TRIANGLES", "NONE", 3, 2, meshopt::encode_index_buffer(&[0, 1, 2], 3)),
        (7, "ATTRIBUTES", "QUATERNION", 2, 8, meshopt::encode_vertex_buffer(&rotations)),
    ] {
        let encoded = encoded.unwrap();
        let extension = json!({
            "buffer": 0, "byteOffset": gltf.buffer.len(), "byteLength": encoded.len(),
            "mode": mode, "filter": filter, "count": count, "byteStride": stride,
        });
        gltf.buffer.extend(encoded);
        gltf.json["bufferViews"][view] =
            json!({"buffer": 1, "byteLength": count * stride, "extensions": {"EXT_meshopt_compression": extension}});
    }
    gltf.json["extensionsRequired"] = json!(["EXT_meshopt_compression"]);
    gltf
}

#[test]
fn a_packed_skin_and_clip_pose_as_the_plain_ones_do() {
    let [packed, plain] = [packed_arm(), arm([0, 1, 2])].map(|gltf| parse(gltf.glb()));
    assert_eq!(packed.meshes[0].mesh.source(), plain.meshes[0].mesh.source());
    let [found, expected] = [packed, plain].map(|model| pose(&model, Some((0, 0.7))).meshes.remove(0));
    found.into_iter().zip(expected).for_each(|(found, expected)| assert_near(found, expected));
}

#[test]
fn the_gltfpack_box_is_a_unit_cube_with_outward_normals() {
    let Some(data) = data_dir() else { return };
    let path = data.join("gltf/compressed/BoxMeshopt.glb");
    let model = import::load(&path, &Options::default()).unwrap();
    let (source, vertices) = (model.meshes[0].mesh.source(), pose(&model, None).meshes.remove(0));
    assert_eq!((vertices.len(), source.indices.len()), (24, 36));
    for triangle in source.indices.as_chunks::<3>().0 {
        let [a, b, c] = triangle.map(|vertex| vertices[vertex as usize]);
        assert_near(a.abs(), Vec3::splat(0.5));
        assert_near((b - a).cross(c - a), source.normals[triangle[0] as usize]);
    }
    assert!(mutate(&std::fs::read(path).unwrap(), 1000) > 0);
}

#[test]
fn broken_packing_is_refused() {
    for (view, key, value, cause) in [
        (0, "byteStride", json!(7), "stride of 7"),
        (0, "byteLength", json!(9), "cut off or garbled"),
        (0, "byteOffset", json!(1 << 20), "past the end"),
        (0, "count", json!(1_u64 << 40), "too many"),
        (0, "filter", json!("QUATERNION"), "no filter"),
        (4, "count", json!(4), "whole triangles"),
    ] {
        let mut gltf = packed_arm();
        gltf.json["bufferViews"][view]["extensions"]["EXT_meshopt_compression"][key] = value;
        assert_refused(gltf.glb(), cause);
    }
    assert!(mutate(&packed_arm().glb(), 2000) > 0);
}
