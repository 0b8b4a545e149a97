//! Each clean-up step does its job and nothing else.

use sinew::cook::{Recipe, clean};
use sinew::glam::{DVec3, Quat, Vec3, Vec4};
use sinew::*;

use crate::rigs::*;

fn rotations(source: &mut ClipSource, joint: usize) -> &mut Vec<Vec4> {
    let Some(RotationKeys::Quaternion(keys)) = &mut source.joints[joint].rotation else { unreachable!() };
    &mut keys.values
}

fn apart(a: &ClipSource, a_time: f32, b: &ClipSource, b_time: f32) -> f32 {
    distance(&body(), &exact(a, &body(), a_time), &exact(b, &body(), b_time))
}

#[test]
fn only_a_lone_first_pose_is_dropped() {
    let mut source = sway(60, 60.0);
    assert!(!clean::drop_t_pose(&mut source, &body()).unwrap());
    (0..10).for_each(|joint| rotations(&mut source, joint)[0] = Quat::from_rotation_z(0.8).into());
    assert!(clean::drop_t_pose(&mut source, &body()).unwrap());
    assert_eq!(source.span().0, 1.0 / 60.0);
    assert!(!clean::drop_t_pose(&mut source, &body()).unwrap());
}

#[test]
fn spikes_are_mended_and_lasting_jumps_kept() {
    let mut sound = sway(60, 60.0);
    rotations(&mut sound, 9)[40..].fill(Quat::from_rotation_x(1.5).into());
    let mut spiky = sound.clone();
    rotations(&mut spiky, LEFT_KNEE)[20] = Quat::from_rotation_x(1.0).into();
    spiky.joints[HIPS].translation.as_mut().unwrap().values[30].y += 0.5;
    let spikes = clean::mend_spikes(&mut spiky, &body()).unwrap();
    assert_eq!(
        spikes.iter().map(|it| (it.joint, it.time)).collect::<Vec<_>>(),
        [(LEFT_KNEE, 20.0 / 60.0), (HIPS, 0.5)]
    );
    assert!(frames(60, 60.0).into_iter().all(|time| apart(&spiky, time, &sound, time) < 1e-3));
}

#[test]
fn the_floor_ignores_a_few_frames_below_it() {
    let times = frames(100, 30.0);
    let mut heights = vec![Vec3::Y * 1.2; 100];
    (heights[3].y, heights[50].y) = (0.0, 2.0);
    let mut source = clip_of([JointTrack { translation: Some(Keys::linear(times, heights)), ..JointTrack::default() }]);
    assert!((clean::set_floor(&mut source, &body(), 0.02).unwrap() + 0.23).abs() < 1e-5);
    assert!((in_base(&body(), &exact(&source, &body(), 1.0))[LEFT_TOE].translation.y - 0.02).abs() < 1e-5);
}

#[test]
fn a_closed_loop_meets_its_start_in_pose_and_speed_and_keeps_its_travel() {
    let (open, end, frame) = (sway(121, 120.0), 1.0, 1.0 / 120.0);
    let mut closed = open.clone();
    assert!(clean::close_loop(&mut closed, &body(), 0.4).unwrap() > 0.05);
    assert!(apart(&open, 0.55, &closed, 0.55) < 1e-6);
    let pose = |time| exact(&closed, &body(), time);
    for joint in 1..10 {
        let [first, second, before, last] = [0.0, frame, end - frame, end].map(|time| pose(time)[joint].rotation);
        assert!(first.abs_diff_eq(last, 1e-5));
        assert!((first.inverse() * second).abs_diff_eq(before.inverse() * last, 1e-3), "joint {joint}");
    }
    assert!((pose(end)[HIPS].translation - pose(0.0)[HIPS].translation).abs_diff_eq(Vec3::Z * 1.5, 1e-5));
    let clip = Clip::new(&body(), &closed, &ClipSettings::default()).unwrap();
    assert!(clip.is_looping() && clip.duration() == end);
}

#[test]
fn rekeying_keeps_eases_steps_and_pops() {
    let mut source = sway(121, 120.0);
    rotations(&mut source, 9)[50..].fill(Quat::from_rotation_x(1.5).into());
    let keys = |interpolation| Keys { times: vec![0.0, 0.41, 1.0], values: vec![0.0, 1.0, 0.3], interpolation };
    let eased = keys(Interpolation::Cubic { incoming: vec![0.0, 3.0, 0.0], outgoing: vec![0.0, -2.0, 0.0] });
    source.curves = [("eased", eased), ("step", keys(Interpolation::Step))]
        .map(|(name, keys)| CurveTrack { name: name.into(), keys })
        .into();
    let (skeleton, mut rekeyed) = (body(), source.clone());
    assert_eq!(clean::rekey(&mut rekeyed, &skeleton, 30.0).unwrap(), 1);
    assert_eq!(rekeyed.joints[1].rotation.as_ref().unwrap().times(), frames(31, 30.0));
    for time in frames(481, 480.0) {
        assert!(apart(&source, time, &rekeyed, time) < 4e-3, "{time}");
        let [was, is] = [&source, &rekeyed].map(|it| it.sampler(&skeleton).unwrap().curves(time).collect::<Vec<_>>());
        assert!((was[0] - is[0]).abs() < 1e-5 && was[1] == is[1], "{time}");
    }
}

#[test]
fn a_mirrored_clip_is_the_reflection_of_the_other_side() {
    let (skeleton, mut source) = (body(), sway(30, 30.0));
    let curve =
        |(name, value): (&str, f32)| CurveTrack { name: name.into(), keys: Keys::linear(vec![0.0], vec![value]) };
    source.curves = [("blink_l", 1.0), ("blink_r", 0.0)].map(curve).into();
    let (mut mirrored, symmetric) = (source.clone(), clean::symmetric_pose(&skeleton, &[&source]).unwrap());
    assert_eq!(clean::mirror(&mut mirrored, &skeleton, &symmetric).unwrap(), 3);
    let [was, is] = [&source, &mirrored].map(|it| in_base(&skeleton, &exact(it, &skeleton, 0.62)));
    for (joint, twin) in [0, 4, 5, 6, 1, 2, 3, 7, 8, 9].into_iter().enumerate() {
        assert!(is[joint].translation.distance(was[twin].translation * DVec3::new(-1.0, 1.0, 1.0)) < 1e-5);
    }
    assert_eq!(mirrored.curves, [("blink_l", 0.0), ("blink_r", 1.0)].map(curve));
}

#[test]
fn a_recipe_cuts_and_hastens_with_the_cut_time() {
    let (mut source, mut recipe) = (sway(91, 30.0), Recipe::default());
    (source.cut, recipe.range, recipe.speed) = (Some(1.8), Some((1.0, 2.0)), Some(2.0));
    let (shot, notes) = recipe.apply(&source, &body()).unwrap();
    assert_eq!((shot.span(), notes), ((0.0, 0.5), vec!["plays 2 times as fast".to_owned()]));
    assert!((shot.cut.unwrap() - 0.4).abs() < 1e-6 && apart(&shot, 0.2, &source, 1.4) < 1e-5);
    recipe.range = Some((1.0, 4.0));
    assert!(recipe.apply(&source, &body()).unwrap_err().message().contains("runs from 0 s to 3 s"));
}

#[test]
fn every_step_copes_with_a_pose_and_with_no_tracks() {
    let mut recipe = Recipe::default();
    (recipe.drop_t_pose, recipe.mend_spikes, recipe.floor, recipe.speed) = (true, true, Some(0.0), Some(2.0));
    (recipe.close_loop, recipe.fps, recipe.mirror) = (Some(0.25), Some(24.0), clean::symmetric_pose(&body(), &[]).ok());
    for source in [clip_of([]), sway(1, 30.0), sway(2, 30.0)] {
        let (clean, _) = recipe.apply(&source, &body()).unwrap();
        assert!(Clip::new(&body(), &clean, &ClipSettings::default()).unwrap().is_looping());
    }
}
