//! The beast's and the beetle's clips, measured from joint positions.

use crate::{model, positions};

#[test]
fn planted_feet_do_not_slide_and_none_sinks() {
    for (animal, ends) in [("beast", &["hand_", "foot_", "finger_tip_", "toe_tip_"][..]), ("beetle", &["foot_"])] {
        let (skeleton, clips) = (&model(animal).skeleton, &model(animal).clips);
        let rest = skeleton.rest_matrices();
        let is_end = |joint: &usize| ends.iter().any(|end| skeleton.joints()[*joint].name.contains(end));
        for clip in clips.iter().filter(|clip| !["walk", "trot"].contains(&clip.name.as_str())) {
            let (frames, dt) = positions(skeleton, clip);
            for joint in (0..skeleton.joint_count()).filter(is_end) {
                let (name, floor) =
                    (format!("{} in {animal}/{}", skeleton.joints()[joint].name, clip.name), rest[joint].w_axis.y);
                assert!(frames.iter().all(|frame| frame[joint].y > floor - 0.005), "{name} sinks");
                let down =
                    frames.windows(2).filter(|pair| pair.iter().all(|frame| (frame[joint].y - floor).abs() < 1e-5));
                let speeds: Vec<f32> = down.map(|pair| pair[0][joint].distance(pair[1][joint]) / dt).collect();
                assert!(speeds.len() >= 12 && speeds.iter().all(|&speed| speed < 0.02), "{name}: {speeds:?}");
            }
        }
    }
}

#[test]
fn the_catch_opens_the_jaws_wider_than_a_barrel_and_shuts_them() {
    let beast = model("beast");
    let (frames, dt) = positions(&beast.skeleton, beast.clip("catch").unwrap());
    let [nose, chin] = ["nose", "jaw_tip"].map(|name| beast.skeleton.joint_index(name).unwrap());
    let [before, open, shut] =
        [0.0, 0.4, 0.6].map(|time: f32| &frames[(time / dt).round() as usize]).map(|at| at[nose].distance(at[chin]));
    assert!(open > before + 0.34 && (shut - before).abs() < 1e-3, "{before}, {open}, {shut}");
}
