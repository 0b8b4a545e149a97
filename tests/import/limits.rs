//! A small file cannot claim a large allocation or a long computation.

use serde_json::{Value, json};
use sinew::import::{self, Options};
use sinew::limits::*;
use sinew::{Clip, ClipSettings, Encoding, ErrorKind};

use crate::gltf_builder::{Gltf, arm};
use crate::posing::parse;

#[track_caller]
pub fn assert_over_limit(bytes: impl AsRef<[u8]>, cause: &str) {
    let model = import::from_bytes(bytes.as_ref(), &Options::default());
    let error = model.and_then(|model| model.assets(&ClipSettings::default())).map(drop).expect_err(cause);
    assert!(error.kind() == ErrorKind::LimitExceeded && error.message().contains(cause), "{cause}: {error}");
}

fn copies(value: Value, count: usize) -> Value {
    vec![value; count].into()
}

/// Adds an accessor that has no data, and so reads as zeros.
fn zeros(gltf: &mut Gltf, count: usize) -> usize {
    let accessors = gltf.json["accessors"].as_array_mut().unwrap();
    accessors.push(json!({"componentType": 5126, "type": "VEC3", "count": count}));
    accessors.len() - 1
}

fn ramp(gltf: &mut Gltf, count: usize) -> usize {
    gltf.floats(1, &Vec::from_iter((0..count).map(|key| key as f32)))
}

fn moving(nodes: usize, input: usize, output: usize, interpolation: &str) -> Value {
    let channel = |node| json!({"sampler": 0, "target": {"node": node, "path": "translation"}});
    json!({
        "samplers": [{"input": input, "output": output, "interpolation": interpolation}],
        "channels": Vec::from_iter((0..nodes).map(channel)),
    })
}

#[test]
fn vertices_are_paid_for_each_time_that_they_are_used() {
    let mesh = |nodes: usize, primitives: usize, vertices: usize, has_data: bool| {
        let mut gltf = Gltf::new(copies(json!({"mesh": 0}), nodes));
        let positions = if has_data { gltf.floats(3, &vec![1.0; 3 * vertices]) } else { zeros(&mut gltf, vertices) };
        gltf.json["meshes"] =
            json!([{"primitives": copies(json!({"attributes": {"POSITION": positions}}), primitives)}]);
        gltf.glb()
    };
    assert_over_limit(mesh(1, 1, MAX_VERTICES, false), "too many numbers");
    assert_over_limit(mesh(1, 1, MAX_VERTICES + 1, false), "vertices, over the limit");
    assert_over_limit(mesh(1, 3000, 6000, true), "too many numbers");
    assert_over_limit(mesh(3000, 1, 6000, true), "too many numbers");
    assert_over_limit(mesh(3000, 3000, 3, true), "too many meshes");
    assert_eq!(parse(mesh(300, 2, 300, true)).meshes.len(), 600);
}

#[test]
fn sparse_morph_targets_cost_only_what_they_move() {
    let mut gltf = Gltf::new(json!([{"mesh": 0}]));
    let (places, values) = (gltf.shorts(1, &[7]), gltf.floats(3, &[0.0, 2.0, 0.0]));
    let [positions, target] = [(); 2].map(|()| zeros(&mut gltf, 60_000));
    gltf.json["accessors"][target]["sparse"] =
        json!({"count": 1, "indices": {"bufferView": places, "componentType": 5123}, "values": {"bufferView": values}});
    let with_targets = |gltf: &mut Gltf, accessor: usize, count: usize| {
        let targets = copies(json!({"POSITION": accessor}), count);
        gltf.json["meshes"] = json!([{"primitives": [{"attributes": {"POSITION": positions}, "targets": targets}]}]);
        gltf.glb()
    };
    let model = parse(with_targets(&mut gltf, target, MAX_CURVES));
    let last = &model.meshes[0].mesh.source().morph_targets[MAX_CURVES - 1];
    assert_eq!((&last.vertices[..], last.positions[0].y), (&[7][..], 2.0));

    assert_over_limit(with_targets(&mut gltf, target, MAX_CURVES + 1), "morph targets, over the limit");
    let dense = gltf.floats(3, &vec![1.0; 180_000]);
    assert_over_limit(with_targets(&mut gltf, dense, MAX_CURVES), "too many");
}

#[test]
fn keys_are_paid_for_in_each_channel_and_each_clip() {
    let animated = |nodes: usize, channels: usize, keys: usize, clips: usize| {
        let mut gltf = Gltf::new(copies(json!({}), nodes));
        let (times, values) = (ramp(&mut gltf, keys), zeros(&mut gltf, keys));
        gltf.json["animations"] = copies(moving(channels, times, values, "LINEAR"), clips);
        gltf.glb()
    };
    assert_over_limit(animated(2000, 2000, 10_000, 1), "too many");
    assert_over_limit(animated(1, 1, 10_000, 2000), "too many");
    assert_over_limit(animated(MAX_JOINTS, 1, 10_000, 1), "too many joints in all frames");
    assert_over_limit(animated(MAX_JOINTS, 1, 2, 2000), "too many nodes in all clips");
    assert_over_limit(animated(1, 0, 2, MAX_MODEL_CLIPS + 1), "clips, over the limit");
    assert_over_limit(animated(MAX_JOINTS + 1, 0, 2, 0), "nodes, over the limit");
}

#[test]
fn a_long_clip_with_few_keys_stays_small() {
    let mut gltf = arm([0, 1, 2]);
    let times = gltf.floats(1, &[0.0, 1e8]);
    gltf.json["animations"][0]["samplers"][0]["input"] = times.into();
    let (model, mut settings) = (parse(gltf.glb()), ClipSettings::default());
    for encoding in [Encoding::Fast, Encoding::Compact] {
        settings.encoding = encoding;
        let clip = Clip::new(&model.skeleton, &model.clips[0], &settings).unwrap();
        assert!(clip.duration() == 1e8 && clip.size_in_bytes() < 20_000, "{}", clip.size_in_bytes());
    }
}

#[test]
fn keys_that_the_error_bound_adds_are_paid_for() {
    let mut gltf = Gltf::new(copies(json!({}), 2000));
    let swing = [[1e6, 0.0, 0.0], [0.0; 3], [1e6, 0.0, 0.0]];
    let (times, values) = (ramp(&mut gltf, 40), gltf.floats(3, [swing; 40].as_flattened().as_flattened()));
    gltf.json["animations"] = json!([moving(1, times, values, "CUBICSPLINE")]);
    assert_over_limit(gltf.glb(), "too many joints in all frames");

    // One such clip is harmless, but a file can repeat it.
    gltf.json["nodes"] = json!([{}]);
    assert!(parse(gltf.glb()).assets(&ClipSettings::default()).is_ok());
    gltf.json["animations"] = copies(moving(1, times, values, "CUBICSPLINE"), 3000);
    assert_over_limit(gltf.glb(), "too many keys within its error bound");
}

#[test]
fn json_is_measured_before_it_is_parsed() {
    let with_extras =
        |extras: String| format!(r#"{{"asset": {{"version": "2.0"}}, "nodes": [{{}}], "extras": {extras}}}"#);
    assert_over_limit(with_extras("[".repeat(MAX_JSON_DEPTH)), "nested deeper");
    assert_over_limit(with_extras(format!("[{}0]", "0,".repeat(MAX_GLTF_VALUES))), "more values");
    assert_over_limit(with_extras(format!("[{}0]", "{},".repeat(MAX_GLTF_OBJECTS))), "more objects");
    assert_over_limit(with_extras(format!("[{}0]", "{},".repeat(MAX_GLTF_OBJECTS / 2))), "too many JSON objects");
    assert_eq!(parse(with_extras(format!("\"{}\"", "[{,".repeat(1000)))).skeleton.joint_count(), 1);

    let authored = sinew::JsonDocument::parse("a.json", format!("[{}0]", "0,".repeat(MAX_JSON_VALUES)).as_bytes());
    assert_eq!(authored.map(drop).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn names_are_limited_and_may_all_be_alike() {
    let long = "n".repeat(MAX_NAME_BYTES + 1);
    for pointer in ["/nodes/3/name", "/meshes/0/extras/targetNames/0"] {
        let mut gltf = arm([0, 1, 2]);
        *gltf.json.pointer_mut(pointer).unwrap() = json!(long);
        assert_over_limit(gltf.glb(), "longer than the limit");
    }
    assert_over_limit(format!("ROOT {long} {{"), "longer than the limit");

    let link =
        |node: usize| json!({"name": "n", "children": Vec::from_iter((node + 1 < MAX_JOINTS).then_some(node + 1))});
    let chain = parse(Gltf::new((0..MAX_JOINTS).map(link).collect()).glb());
    assert_eq!(chain.skeleton.joint_index(&format!("n_{MAX_JOINTS}")), Ok(MAX_JOINTS - 1));
}

#[test]
fn spring_bones_are_counted() {
    for (key, limit) in [("springs", MAX_SPRINGS), ("colliderGroups", MAX_SPRINGS), ("colliders", MAX_COLLIDER_SHAPES)]
    {
        let mut gltf = Gltf::new(json!([{}]));
        gltf.json["extensions"] = json!({"VRMC_springBone": {key: copies(json!({}), limit + 1)}});
        assert_over_limit(gltf.glb(), "spring bones have more");
    }
}

#[test]
fn a_bvh_is_as_long_as_its_rows_and_not_as_its_header() {
    let take = |joints: usize, declared: u64, rows: usize| {
        let (joints, rows) =
            ("JOINT j { }\n".repeat(joints), String::from_iter(["0\n", "1\n"].into_iter().cycle().take(rows)));
        format!("ROOT r {{ CHANNELS 1 Xposition\n{joints}}} MOTION Frames: {declared} Frame Time: 1\n{rows}")
    };
    assert_eq!(parse(take(0, 1 << 31, 3)).clips[0].span(), (0.0, 2.0));
    assert_over_limit(take(0, 1, MAX_KEYS + 1), "more frames than the limit");
    assert_over_limit(take(10_000, 10_000, 10_000), "too many joints in all frames");
}

#[test]
fn huge_and_endless_files_are_refused_unread() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("huge-{}.glb", std::process::id()));
    std::fs::File::create(&path).unwrap().set_len(MAX_FILE_BYTES as u64 + 1).unwrap();
    let errors = [import::load(&path, &Options::default()).map(drop), sinew::JsonDocument::open(&path).map(drop)];
    std::fs::remove_file(&path).unwrap();
    assert_eq!(errors.map(|error| error.unwrap_err().kind()), [ErrorKind::LimitExceeded; 2]);
    #[cfg(unix)]
    {
        assert!(std::process::Command::new("mkfifo").arg(&path).status().unwrap().success());
        let error = import::load(&path, &Options::default()).unwrap_err();
        std::fs::remove_file(&path).unwrap();
        assert!(error.message().contains("not a plain file"), "{error}");
    }
}
