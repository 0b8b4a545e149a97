//! Broken files give an error that names the cause, and never a panic.

use serde_json::{Value, json};
use sinew::import::{self, Options};
use sinew::{ClipSettings, Random};

use crate::bvh::ARM;
use crate::common::data_dir;
use crate::gltf_builder::arm;

#[track_caller]
pub fn assert_refused(bytes: impl AsRef<[u8]>, cause: &str) {
    let error = import::from_bytes(bytes.as_ref(), &Options::default()).expect_err(cause);
    assert!(error.message().contains(cause), "\"{error}\" should mention \"{cause}\"");
}

/// Imports copies with a few bytes changed, and returns how many were refused.
pub fn mutate(original: &[u8], copies: usize) -> usize {
    let mut random = Random::new(original.len() as u64);
    let is_refused = |_: &usize| {
        let mut bytes = original.to_vec();
        for _ in 0..=random.below(3) {
            let at = random.below(bytes.len());
            match random.below(4) {
                0 => bytes[at] = random.bits() as u8,
                1 => bytes[at] = b"0123456789-.e {}\n\xff"[random.below(18)],
                2 => bytes[at] ^= 1 << random.below(8),
                _ => drop(bytes.drain(at..(at + random.below(12)).min(bytes.len() - 1))),
            }
        }
        import::from_bytes(&bytes, &Options::default()).is_err()
    };
    (0..copies).filter(is_refused).count()
}

#[test]
fn files_that_are_not_models_are_named_as_such() {
    assert_refused("", "empty");
    assert_refused("\u{feff} \n", "empty");
    assert_refused(b"\x89PNG\r\n\x1a\n", "it is not glTF");
    assert_refused("{\"frames\": []}", "not glTF");
    assert_refused("version https://git-lfs.github.com/spec/v1\n", "LFS");
    assert_refused(format!("{{\"a\": {}", "[".repeat(100_000)), "nested deeper");
    assert!(import::load("no such file.glb", &Options::default()).unwrap_err().message().contains("no such file.glb"));
}

#[test]
fn a_file_cut_off_anywhere_is_refused() {
    let gltf = arm([0, 1, 2]);
    for bytes in [gltf.glb(), gltf.text().into()] {
        (4..bytes.len()).for_each(|length| assert_refused(&bytes[..length], "cut off"));
    }
    let first_row_end = ARM.find("\n1 1 0").unwrap();
    for length in 0..ARM.len() - 3 {
        match import::from_bytes(&ARM.as_bytes()[..length], &Options::default()) {
            Ok(model) => assert!(length >= first_row_end && !model.warnings.is_empty(), "{length}"),
            Err(error) => assert!(length < first_row_end, "{length}: {error}"),
        }
    }
}

#[test]
fn a_broken_bvh_names_the_line() {
    for (from, to, cause) in [
        ("10.5 20", "NaN 20", "line 20: \"NaN\" is not a finite number"),
        ("2.5", "1e99", "line 8: \"1e99\" is not a finite"),
        (" 90 0", " 9o 0", "line 20: expected a number, but found \"9o\""),
        (" 90 0", " 90", "line 20: the row has 8 values, but there are 9 channels"),
        (" 90 0", " 90 0 0", "line 20: the row has 10 values"),
        ("CHANNELS 3", "CHANNELS 4", "line 10: expected a channel"),
        ("CHANNELS 3", "CHANNELS 99999999999", "expected a channel"),
        ("}\nMOTION", "MOTION", "the \"}\" of \"Hips\""),
        ("Time: 0.5", "Time: 0", "Frame Time"),
        ("Frames: 3", "Frames: -3", "number of frames"),
    ] {
        for line_end in ["\n", "\r\n", "\r"] {
            assert_refused(ARM.replacen(from, to, 1).replace('\n', line_end), cause);
        }
    }
    assert_refused(format!("HIERARCHY ROOT a {{ {}", "JOINT b { ".repeat(100_000)), "limit");
}

#[test]
fn a_broken_gltf_names_the_cause() {
    let unbacked = |count: u64| json!({"componentType": 5126, "type": "SCALAR", "count": count});
    for (pointer, value, cause) in [
        ("/nodes/2", json!({"children": [0]}), "cycle"),
        ("/nodes/2", json!({"children": [1]}), "cycle"),
        ("/nodes/3", json!({"children": [3]}), "cycle"),
        ("/nodes/0/children/0", json!(40), "no node 40"),
        ("/nodes/1/translation/0", json!(1e300), "not finite"),
        ("/nodes/2", json!({"rotation": [0, 0, 0, 0]}), "zero"),
        ("/nodes/3/mesh", json!(7), "no mesh 7"),
        ("/skins/0/joints/1", json!(12), "node 12"),
        ("/skins/0/joints", json!([0, 1]), "joint 2 of a skin of 2"),
        ("/accessors/0/count", json!(4_000_000_000_u64), "limit"),
        ("/accessors/0/byteOffset", json!(u64::MAX), "past the end"),
        ("/accessors/0/type", json!("VEC2"), "2 components"),
        ("/accessors/2/count", json!(2), "2 elements for 3 vertices"),
        ("/accessors/4/count", json!(u64::MAX), "past the end"),
        ("/accessors/6", unbacked(1 << 40), "too many"),
        ("/accessors/7/count", json!(1), "1 values for 2 keys"),
        ("/bufferViews/0/byteLength", json!(1 << 30), "past the end of its buffer"),
        ("/bufferViews/0/byteStride", json!(4), "stride"),
        ("/animations/0/channels/0/sampler", json!(5), "no sampler 5"),
        ("/asset/version", json!("1.0"), "only 2"),
    ] {
        let mut gltf = arm([0, 1, 2]);
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        match gltf.json.pointer_mut(parent).unwrap() {
            Value::Array(list) => list[key.parse::<usize>().unwrap()] = value,
            object => object[key] = value,
        }
        assert_refused(gltf.glb(), cause);
    }
    let mut gltf = arm([0, 1, 2]);
    gltf.json["animations"][0]["samplers"][0]["input"] = gltf.floats(1, &[1.0, 0.0]).into();
    assert_refused(gltf.glb(), "backwards");
    gltf.buffer[4..8].copy_from_slice(&f32::NAN.to_le_bytes());
    assert_refused(gltf.glb(), "element 0 of accessor 0 is NaN");
}

fn pointers(value: &Value, path: &str, found: &mut Vec<String>) {
    let items = value.as_array().into_iter().flatten().enumerate().map(|(index, item)| (index.to_string(), item));
    for (key, child) in items.chain(value.as_object().into_iter().flatten().map(|(key, child)| (key.clone(), child))) {
        let path = format!("{path}/{key}");
        pointers(child, &path, found);
        found.push(path);
    }
}

#[test]
fn no_value_in_any_place_of_a_gltf_causes_a_panic() {
    let (mut places, mut refused) = (Vec::new(), 0);
    pointers(&arm([0, 1, 2]).json, "", &mut places);
    let odd = json!([null, 0, 1, 3, 7, -1, 0.5, 5121, 65536, u32::MAX, u64::MAX, 1e30, "", "MAT2", [], {}, [0, 0]]);
    for place in &places {
        for value in odd.as_array().unwrap() {
            let mut gltf = arm([0, 1, 2]);
            *gltf.json.pointer_mut(place).unwrap() = value.clone();
            let model = import::from_bytes(&gltf.glb(), &Options::default());
            refused += usize::from(model.and_then(|model| model.assets(&ClipSettings::default())).is_err());
        }
    }
    assert!(refused > 10 * places.len(), "only {refused} were refused");
}

#[test]
fn mutated_files_never_panic() {
    for bytes in [arm([0, 1, 2]).glb(), ARM.into()] {
        assert!(mutate(&bytes, 3000) > 1000);
    }
    let Some(data) = data_dir() else { return };
    for file in ["RiggedSimple.glb", "AnimatedMorphCube.glb", "SimpleSparseAccessor.gltf", "BoxAnimated.glb"] {
        assert!(mutate(&std::fs::read(data.join("gltf/khronos").join(file)).unwrap(), 500) > 0);
    }
    assert!(mutate(&std::fs::read(data.join("bvh-dialects/bvhio_tabs.bvh")).unwrap(), 1000) > 0);
}
