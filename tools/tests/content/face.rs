//! The morph targets and their clips.

use crate::model;

#[test]
fn there_are_52_sparse_targets_that_all_do_something() {
    let head = &model("face").meshes[0];
    assert_eq!(head.morph_targets.len(), 52);
    for target in &head.morph_targets {
        assert!(target.vertices.len() < head.positions.len() / 2, "{} is not sparse", target.name);
        assert!(target.positions.iter().any(|shift| shift.length() > 0.002), "{} hardly moves", target.name);
        assert_eq!(target.normals.len(), target.vertices.len());
    }
}

#[test]
fn a_left_blink_moves_only_the_left_eye() {
    let head = &model("face").meshes[0];
    let blink = head.morph_targets.iter().find(|target| target.name == "eyeBlinkLeft").unwrap();
    assert!(blink.vertices.iter().all(|&vertex| head.positions[vertex as usize].x > 0.0));
}

#[test]
fn the_performance_has_over_50_targets_active_at_once() {
    let face = model("face");
    let sampler = face.clip("perform").unwrap().sampler(&face.skeleton).unwrap();
    assert!(sampler.curves(6.0).filter(|&weight| weight > 0.005).count() > 50);
    for curve in face.clips.iter().flat_map(|clip| &clip.curves) {
        assert!(face.meshes[0].morph_targets.iter().any(|target| target.name == curve.name));
        assert!(curve.keys.values.iter().all(|weight| (0.0..=1.0).contains(weight)));
    }
}
