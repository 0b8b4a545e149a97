//! How far a rig takes a walk on flat ground from its clip. The tools' tests use it too.

use std::sync::Arc;

use sinew::glam::{DVec3, Vec3};
use sinew::*;

/// A foot that the clip has this low counts as down.
const LOW: f64 = 0.025;

/// Asserts that with the proposed rig, joints outside the legs stay within 2 cm of the clip, and each foot within 2 cm
/// more than the clip slides it in that step. Returns the clip's worst slide.
pub fn check_walk_is_kept(clip: &Arc<Clip>, fps: f32) -> f64 {
    let (skeleton, mut world) = (clip.skeleton(), World::default());
    let text = CreatureRig::propose(skeleton).unwrap();
    let rig: Arc<CreatureRig> = Library::new().load_json("rig", text.as_bytes()).unwrap().downcast().unwrap();
    let floor = SolidShape::new("floor", ShapeSource::Box { half_size: Vec3::new(20.0, 0.5, 20.0) }).unwrap();
    world.set_solid(Solid::new(1, &floor, WorldTransform { position: DVec3::Y * -0.5, ..Default::default() })).unwrap();
    let twins = [0; 2].map(|_| world.create(skeleton, WorldTransform::IDENTITY).unwrap());
    twins.iter().for_each(|&it| world.set_layers(it, &[Layer::new(clip)]).unwrap());
    world.add_component(twins[1], &rig).unwrap();
    let speed = rig.clip_velocity(clip).unwrap().z;
    let frame = |index: usize| {
        let base = WorldTransform { position: DVec3::Z * f64::from(speed * index as f32 / fps), ..Default::default() };
        twins.iter().for_each(|&it| world.set_base(it, base).unwrap());
        world.step(1.0 / fps).unwrap();
        let place = |joint: usize| twins.map(|it| world.joint_in_world(it, joint).unwrap().position);
        (0..skeleton.joint_count()).map(place).collect()
    };
    let frames: Vec<Vec<[DVec3; 2]>> = (0..(5.0 * clip.duration() * fps) as usize).map(frame).collect();

    let legs: serde_json::Value = serde_json::from_str(&text).unwrap();
    let hip = |leg: &serde_json::Value| skeleton.joint_index(leg["joints"][0].as_str().unwrap()).unwrap();
    let hips: Vec<usize> = legs["legs"].as_array().unwrap().iter().map(hip).collect();
    let outside = |&joint: &usize| !skeleton.chain_to_top(joint).skip(1).any(|above| hips.contains(&above));
    let moves = (0..skeleton.joint_count()).filter(outside).flat_map(|it| frames.iter().map(move |frame| frame[it]));
    let body = moves.map(|[plain, fitted]| plain.distance(fitted)).fold(0.0, f64::max);

    let (mut worst_slide, mut excess, mut steps) = (0.0_f64, f64::MIN, 0);
    for (tip, height) in rig.tips(skeleton).unwrap() {
        let track: Vec<[DVec3; 2]> = frames.iter().map(|frame| frame[tip]).collect();
        let is_down = |it: &[DVec3; 2]| it[0].y - f64::from(height) < LOW;
        // A step is a stance and the swing after it. The first is cut off.
        for step in track.chunk_by(|a, b| is_down(a) || !is_down(b)).skip(1) {
            let along = step.iter().take_while(|it| is_down(it)).map(|it| it[0].z);
            let slide = along.clone().fold(f64::MIN, f64::max) - along.fold(f64::MAX, f64::min);
            let moved = step.iter().map(|[plain, fitted]| plain.distance(*fitted)).fold(0.0, f64::max);
            (worst_slide, excess, steps) = (worst_slide.max(slide), excess.max(moved - slide), steps + 1);
        }
    }
    let name = skeleton.name();
    println!(
        "{name} at {fps} fps: the body moves {body:.4} m, a foot {excess:.4} m more than its slide ({worst_slide:.3})"
    );
    assert!(steps >= 4 * hips.len() && body <= 0.02 && excess <= 0.02, "{name}: {steps} steps, {body}, {excess}");
    worst_slide
}
