//! `sinew pose` against reference results.

use glam::DVec3;
use rayon::prelude::*;
use serde_json::Value;

use crate::common::data_dir;
use crate::{Folder, TAKE, json};

/// A share of a case's `size`.
const TOLERANCE: f64 = 5e-4;

fn point(numbers: &[Value]) -> DVec3 {
    DVec3::from_array([0, 1, 2].map(|axis| numbers[axis].as_f64().unwrap()))
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

/// Poses every case of a file. `compare` pairs each expected point with the printed one.
fn check_cases(file: &str, flags: &[&str], compare: impl Fn(&Value, &Value) -> Vec<(DVec3, DVec3)> + Sync) {
    let Some(data) = data_dir() else { return };
    let (folder, text) = (Folder::new(file), std::fs::read_to_string(data.join("expected").join(file)).unwrap());
    let error = |case: &Value| {
        let (clip, time) = (case["clip"].as_u64().unwrap_or(0).to_string(), case["time"].to_string());
        let path = std::path::absolute(data.join(case["file"].as_str().unwrap())).unwrap();
        let output = folder.command(["pose", "--clip", &clip, "--time", &time]).args(flags).arg(path).output().unwrap();
        let place = format!("{} clip {clip} at {time}", case["file"]);
        assert!(output.status.success(), "{place}: {}", String::from_utf8_lossy(&output.stderr));
        let distances = compare(case, &json(output.stdout)).into_iter().map(|(wanted, got)| wanted.distance(got));
        (distances.reduce(f64::max).unwrap() / case["size"].as_f64().unwrap(), place)
    };
    let mut errors: Vec<_> = text.par_lines().map(|line| error(&json(line))).collect();
    errors.sort_by(|a, b| b.0.total_cmp(&a.0));
    println!("{file}: the worst of {} cases is {:?}", errors.len(), errors[0]);
    errors.retain(|error| error.0 > TOLERANCE);
    assert!(errors.is_empty(), "{errors:#?}");
}

#[test]
fn gltf_cases_match() {
    check_cases("gltf.jsonl", &["--vertices"], |case, pose| {
        let nodes = case["nodes"].as_object().unwrap().iter().map(|(index, wanted)| {
            let index: u64 = index.parse().unwrap();
            let node = items(&pose["nodes"]).iter().find(|node| node["source_index"] == index).unwrap();
            (point(items(wanted)), point(items(&node["position"])))
        });
        let vertices = items(&case["vertices"]).iter().map(|row| {
            let is_it = |mesh: &&Value| mesh["node"] == row[0] && mesh["primitive"] == row[1];
            let positions = &items(&pose["meshes"]).iter().find(is_it).unwrap()["positions"];
            (point(&items(row)[3..]), point(items(&positions[row[2].as_u64().unwrap() as usize])))
        });
        nodes.chain(vertices).collect()
    });
}

#[test]
fn bvh_cases_match() {
    check_cases("bvh.jsonl", &["--up", "y"], |case, pose| {
        let joint = |(name, wanted): (&String, &Value)| {
            let node = items(&pose["nodes"]).iter().find(|node| node["name"] == **name).unwrap();
            (point(items(wanted)), point(items(&node["position"])) / pose["unit"].as_f64().unwrap())
        };
        case["joints"].as_object().unwrap().iter().map(joint).collect()
    });
}

#[test]
fn import_flags_override_the_guesses_that_are_told() {
    let folder = Folder::new("flags");
    folder.write("take.bvh", TAKE);
    let head = |flags: &str| {
        let (printed, told) = folder.run(&format!("pose take.bvh --clip take {flags}"), 0);
        (point(items(&json(printed)["nodes"][1]["position"])), told)
    };
    assert!(head("--time 0").1.contains("guessed"));
    for (flags, wanted) in [
        ("--time 0.5 --up y", DVec3::Y * 16.05),
        ("--time 0.25 --up y --source-fps 2", DVec3::Y * 16.05),
        ("--time -3 --up y", DVec3::Y * 16.0),
        ("--time 99 --up z", DVec3::NEG_Z * 16.1),
    ] {
        let (found, told) = head(&format!("--unit 0.1 {flags}"));
        assert!(found.distance(wanted) < 1e-3 && !told.contains("guessed"), "{flags}: {found} {told}");
    }
}

#[test]
fn bad_requests_name_their_cause() {
    let folder = Folder::new("bad-pose");
    folder.write("take.bvh", TAKE).write("empty.glb", "");
    for (line, code, cause) in [
        ("take.bvh --clip tkae", 1, "did you mean \"take\""),
        ("take.bvh --clip 1", 1, "no clip 1"),
        ("take.bvh --time NaN", 1, "--time"),
        ("take.bvh --unit -1", 1, "unit"),
        ("take.bvh --up x", 2, "--up"),
        ("empty.glb", 1, "empty"),
        ("absent.glb", 1, "absent.glb"),
    ] {
        let (printed, told) = folder.run(&format!("pose {line}"), code);
        assert!(printed.is_empty() && told.contains(cause), "{line}: {told}");
    }
}
