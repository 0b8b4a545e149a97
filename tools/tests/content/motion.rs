//! Gaits, takes and posing, measured from joint positions.

use glam::Vec3;
use sinew::{ClipSource, Skeleton};
use sinew_tools::content::{Body, Rig, Side, gait_speed};

use crate::{in_base, model, positions};

const SOLE: [&str; 6] = ["heel_l", "toe_l", "toe_tip_l", "heel_r", "toe_r", "toe_tip_r"];

fn human_clips() -> impl Iterator<Item = (&'static Skeleton, &'static ClipSource, String)> {
    let models = ["mannequin", "stocky", "actor"].map(model).into_iter();
    models.flat_map(|model| {
        model.clips.iter().map(|clip| (&*model.skeleton, clip, format!("{}/{}", model.name, clip.name)))
    })
}

/// The velocity between keys of each point of the soles that is on the ground.
fn contact_velocities(skeleton: &Skeleton, clip: &ClipSource) -> Vec<Vec3> {
    let ((frames, dt), rest) = (positions(skeleton, clip), skeleton.rest_matrices());
    let mut velocities = Vec::new();
    for joint in SOLE.map(|name| skeleton.joint_index(name).unwrap()) {
        let down = |pair: &&[Vec<Vec3>]| pair.iter().all(|frame| (frame[joint].y - rest[joint].w_axis.y).abs() < 1e-5);
        velocities.extend(frames.windows(2).filter(down).map(|pair| (pair[1][joint] - pair[0][joint]) / dt));
    }
    velocities
}

#[test]
fn planted_feet_do_not_slide() {
    for (skeleton, clip, name) in human_clips().filter(|(_, clip, _)| clip.timelines().any(|times| times.len() > 1)) {
        if clip.name == "jump_loop" || gait_speed(&clip.name).is_some() && !clip.name.ends_with("_travel") {
            continue;
        }
        let velocities = contact_velocities(skeleton, clip);
        let worst = velocities.iter().map(|velocity| velocity.length()).fold(0.0, f32::max);
        assert!(
            velocities.len() > 20 && worst < 0.03,
            "{name} slides at {worst} m/s over {} contacts",
            velocities.len()
        );
    }
}

#[test]
fn toes_clear_the_ground_before_they_travel() {
    for (skeleton, clip, name) in
        human_clips().filter(|(_, clip, _)| clip.name.contains("take") || clip.name.contains("travel"))
    {
        let (frames, dt) = positions(skeleton, clip);
        let toes = ["toe_l", "toe_r"].map(|name| skeleton.joint_index(name).unwrap());
        let skates = |pair: &&[Vec<Vec3>]| {
            let moves = |toe: usize| (pair[1][toe] - pair[0][toe]).with_y(0.0).length() > 0.5 * dt;
            toes.iter().any(|&toe| pair[0][toe].y.max(pair[1][toe].y) < 0.025 && moves(toe))
        };
        let share = frames.windows(2).filter(skates).count() as f32 / frames.len() as f32;
        assert!(share < 0.01, "{name} skates in {share} of its frames");
    }
}

#[test]
fn cycles_in_place_move_the_ground_at_their_stated_speed() {
    let mannequin = model("mannequin");
    for name in ["walk", "jog", "sprint", "crouch_walk", "walk_left", "walk_right", "walk_back"] {
        let velocities = contact_velocities(&mannequin.skeleton, mannequin.clip(name).unwrap());
        let speed = gait_speed(name).unwrap();
        assert!(velocities.len() > 20 && velocities.iter().all(|v| (v.length() - speed).abs() < 0.03), "{name}");
    }
    assert_eq!(gait_speed("wave"), None);
}

#[test]
fn feet_stay_above_the_ground_and_apart() {
    for (skeleton, clip, name) in human_clips() {
        let (joint, rest) = (|name| skeleton.joint_index(name).unwrap(), skeleton.rest_matrices());
        for (key, frame) in positions(skeleton, clip).0.iter().enumerate() {
            for point in SOLE.map(joint) {
                assert!(frame[point].y > rest[point].w_axis.y - 0.004, "{name} sinks at key {key}");
            }
            let gap = frame[joint("foot_l")].distance(frame[joint("foot_r")]);
            assert!(gap > 0.07, "{name} has its ankles {gap} m apart at key {key}");
        }
    }
}

#[test]
fn loops_run_through_their_seam_as_smoothly_as_elsewhere() {
    for (skeleton, clip, name) in human_clips().filter(|(_, clip, _)| clip.looping) {
        let (frames, _) = positions(skeleton, clip);
        let [first, second, .., before, last] = &frames[..] else { continue };
        let travel = last[0] - first[0];
        for joint in 0..skeleton.joint_count() {
            assert!((last[joint] - travel).distance(first[joint]) < 1e-4, "{name} is open");
            let kink = |a: Vec3, b: Vec3, c: Vec3| (a + c - 2.0 * b).length();
            let elsewhere = frames.windows(3).map(|w| kink(w[0][joint], w[1][joint], w[2][joint])).fold(0.0, f32::max);
            let seam = kink(before[joint] - travel, first[joint], second[joint]);
            assert!(seam < 1.5 * elsewhere + 1e-4, "{name} kinks at {}", skeleton.joints()[joint].name);
        }
    }
}

#[test]
fn the_takes_cover_minutes_of_smooth_standing_strafing_and_running() {
    let actor = model("actor");
    let joint = |name| actor.skeleton.joint_index(name).unwrap();
    let (hips, mut jolts) = (actor.skeleton.root(), Vec::new());
    assert_eq!(actor.skeleton.parent(hips), None);
    let [mut standing, mut strafing, mut running] = [0.0; 3];
    for take in &actor.clips {
        let (frames, dt) = positions(&actor.skeleton, take);
        for three in frames.windows(3) {
            let velocity = (three[2][hips] - three[0][hips]).with_y(0.0) / (2.0 * dt);
            let left = (three[1][joint("thigh_l")] - three[1][joint("thigh_r")]).normalize();
            standing += dt * f32::from(velocity.length() < 0.05);
            strafing += dt * f32::from(velocity.length() < 1.2 && velocity.dot(left).abs() > 0.6);
            running += dt * f32::from(velocity.length() > 3.8);
            let acceleration = |joint: usize| (three[0][joint] + three[2][joint] - 2.0 * three[1][joint]) / (dt * dt);
            jolts.push(
                (0..three[0].len()).map(|joint| acceleration(joint).distance(acceleration(hips))).fold(0.0, f32::max),
            );
        }
    }
    assert!(
        jolts.len() > 30 * 180 && standing > 20.0 && strafing > 8.0 && running > 8.0,
        "{standing} {strafing} {running}"
    );
    jolts.sort_by(f32::total_cmp);
    // Real running takes reach about 140 m/s².
    let p99 = jolts[jolts.len() * 99 / 100];
    assert!(p99 < 140.0, "{p99} m/s²");
}

#[test]
fn the_hips_never_lunge_or_jerk_in_the_takes() {
    let actor = model("actor");
    for take in &actor.clips {
        let (frames, dt) = positions(&actor.skeleton, take);
        let heights: Vec<_> = frames.iter().map(|frame| frame[actor.skeleton.root()].y).collect();
        for (key, three) in heights.windows(3).enumerate() {
            let acceleration = (three[0] + three[2] - 2.0 * three[1]) / (dt * dt);
            assert!(three[1] > 0.84 && acceleration.abs() < 45.0, "{} at key {key}: {three:?}", take.name);
        }
    }
}

#[test]
fn hands_reach_their_targets_on_any_body() {
    for body in [Body::STANDARD, Body::STOCKY] {
        let rig = Rig::new("body", &body);
        for (side, hand) in [(Side::Left, "hand_l"), (Side::Right, "hand_r")] {
            for target in [Vec3::new(0.0, 0.65, 0.2), Vec3::new(0.3, 0.9, 0.1), Vec3::new(0.2, 0.6, 0.0)] {
                let target = target * Vec3::new(side.sign(), 1.0, 1.0) * body.stature;
                let mut stance = rig.standing();
                stance.chest_turn = Vec3::new(0.2, 0.1, 0.0);
                rig.reach(&mut stance, side, target);
                let reached = in_base(rig.skeleton(), rig.pose(&stance))[rig.skeleton().joint_index(hand).unwrap()];
                assert!(reached.translation.distance(target) < 1e-3, "{hand} misses {target}");
            }
        }
    }
}
