//! Chains under levels of detail.

use serde_json::json;
use sinew::glam::{Quat, Vec3};
use sinew::*;

use crate::rigs::*;

/// A skirt that lies on a raised thigh. Returns how far its points move in the worst frame of each stretch of time.
fn strides(coarse: serde_json::Value, importances: [f32; 3]) -> [f32; 3] {
    let skeleton = skirted(4);
    let mut rigged = Rigged::new(&skeleton, skirt_set(), thighs());
    let mut source = ClipSource::new("knee up");
    let raised = RotationKeys::linear(vec![0.0, 1.0], [Quat::IDENTITY, Quat::from_rotation_x(-0.9)]);
    source.joints.push(JointTrack { joint: 1, rotation: Some(raised), ..Default::default() });
    let clip = Clip::new(&skeleton, &source, &ClipSettings::default()).unwrap();
    rigged.world.set_layers(rigged.object, &[Layer::new(&clip)]).unwrap();
    let levels = json!({"fade": 1, "levels": [{"importance": 1}, coarse]});
    rigged.world.add_component(rigged.object, load(&rigged.library, "detail_levels", "levels", levels)).unwrap();
    importances.map(|importance| {
        rigged.world.set_importances([(rigged.object, importance)]).unwrap();
        let mut worst = 0.0_f32;
        for _ in 0..200 {
            let before: Vec<Vec3> = rigged.points();
            rigged.run(1);
            worst = worst.max(farthest(&before, &rigged.points()));
        }
        assert!(importance == 0.0 || rigged.depth() < 0.005);
        worst
    })
}

#[test]
fn a_collider_on_a_dropped_joint_gives_no_kick_on_its_return() {
    let [animated, dropping, returning] = strides(json!({"rate": 15, "drop": ["thigh_l"]}), [1.0, 0.0, 1.0]);
    // The clip raises the thigh as fast as the fade does.
    assert!(animated > 0.003 && dropping > 0.001, "{animated} {dropping}");
    assert!(dropping.max(returning) < 1.5 * animated, "{animated} {dropping} {returning}");
}

#[test]
fn chains_fade_out_and_back_in_without_a_jump() {
    let [animated, leaving, returning] = strides(json!({"off": ["chains"]}), [1.0, 0.0, 1.0]);
    assert!(leaving > 0.001 && leaving.max(returning) < 2.0 * animated, "{animated} {leaving} {returning}");
}
