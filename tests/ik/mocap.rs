//! Foot placement on real takes.

use std::path::PathBuf;

use sinew::glam::{DVec3, Quat};
use sinew::*;

use crate::common;

const DT: f32 = 1.0 / 30.0;

#[derive(Debug, Default)]
struct Tally {
    frames: usize,
    down: usize,
    skating: usize,
    accelerations: Vec<f64>,
    /// Of toes that are down and were so in the frame before.
    speeds: Vec<f64>,
}

impl Tally {
    fn add(&mut self, frames: &[Vec<DVec3>], toes: [usize; 2], hips: usize) {
        for window in frames.windows(3) {
            let low = || toes.into_iter().filter(|&toe| window[2][toe].y < 0.025);
            let speed = |toe: usize| (window[2][toe] - window[1][toe]).with_y(0.0).length() / f64::from(DT);
            self.frames += 1;
            self.down += usize::from(low().count() > 0);
            self.skating += usize::from(low().any(|toe| speed(toe) > 0.5));
            self.speeds.extend(low().filter(|&toe| window[1][toe].y < 0.025).map(speed));
            let relative = |frame: usize, joint: usize| window[frame][joint] - window[frame][hips];
            let change = |joint| (relative(0, joint) - 2.0 * relative(1, joint) + relative(2, joint)).length();
            self.accelerations.push((0..window[0].len()).map(change).fold(0.0, f64::max) / f64::from(DT * DT));
        }
    }

    /// The shares of frames that skate and that have a toe down, the 99th percentile of joint acceleration, and the
    /// median speed of a toe that is down.
    fn figures(mut self) -> [f64; 4] {
        let percentile = |values: &mut Vec<f64>, percent: usize| {
            values.sort_by(f64::total_cmp);
            values[values.len() * percent / 100]
        };
        let share = |count: usize| count as f64 / self.frames as f64;
        [
            share(self.skating),
            share(self.down),
            percentile(&mut self.accelerations, 99),
            percentile(&mut self.speeds, 50),
        ]
    }
}

fn levelled(files: &[PathBuf]) -> Vec<(std::sync::Arc<Skeleton>, std::sync::Arc<Clip>)> {
    let load = |file: &PathBuf| {
        let mut model = import::load(file, &import::Options::default()).unwrap();
        cook::clean::drop_t_pose(&mut model.clips[0], &model.skeleton).unwrap();
        cook::clean::set_floor(&mut model.clips[0], &model.skeleton, 0.0).unwrap();
        (model.skeleton.clone(), Clip::new(&model.skeleton, &model.clips[0], &ClipSettings::default()).unwrap())
    };
    files.iter().map(load).collect()
}

/// Plays takes while the base wanders at up to `wander` m/s, as it does when a game overrules the animation.
fn play(takes: &[(std::sync::Arc<Skeleton>, std::sync::Arc<Clip>)], feet: Option<&Asset>, wander: f64) -> [f64; 4] {
    let mut tally = Tally::default();
    for (skeleton, clip) in takes {
        let mut world = World::default();
        let object = world.create(skeleton, WorldTransform::IDENTITY).unwrap();
        world.set_layers(object, &[Layer::new(clip)]).unwrap();
        feet.into_iter().for_each(|feet| world.add_component(object, feet).unwrap());
        let frames = (0..(clip.duration() / DT) as u32 - 1).map(|frame| {
            let time = f64::from(frame as f32 * DT);
            let position =
                DVec3::new((4.0 * time).sin() / 4.0, 0.0, (3.0 * time).cos() / 3.0) * wander * 0.5_f64.sqrt();
            world.set_base(object, WorldTransform::new(position, Quat::IDENTITY)).unwrap();
            world.step(DT).unwrap();
            (0..skeleton.joint_count()).map(|joint| world.joint_in_world(object, joint).unwrap().position).collect()
        });
        let body = Humanoid::detect(skeleton).unwrap();
        tally.add(&frames.collect::<Vec<_>>(), body.toes.map(Option::unwrap), body.hips);
    }
    tally.figures()
}

#[test]
fn locks_stop_skating_without_hovering_or_adding_acceleration() {
    let Some(data) = common::data_dir() else { return };
    let feet = FootPlacement::automatic().unwrap().into();
    let mut accad = common::data_files(data.join("bvh/accad-male1"), &["bvh"]);
    accad.retain(|file| !file.to_string_lossy().contains("Male1_A"));
    let cmu: Vec<PathBuf> =
        common::data_files(data.join("bvh/cmu/locomotion"), &["bvh"]).into_iter().step_by(5).collect();
    for (name, files) in [("ACCAD", accad), ("CMU", cmu)] {
        let takes = levelled(&files);
        let own = play(&takes, None, 0.0);
        for wander in [0.0, 0.7] {
            let (plain, locked) = (play(&takes, None, wander), play(&takes, Some(&feet), wander));
            println!("{name}, wandering {wander} m/s: {plain:.4?} without locks, {locked:.4?} with");
            let [skate, down, acceleration, median_speed] = locked;
            // CMU's swinging toes pass within 2.5 cm of the floor, which no lock can change.
            assert!(skate <= own[0] && skate < 0.6 * plain[0] && (name == "CMU" || skate <= 0.015));
            assert!((down - own[1]).abs() < 0.03 && acceleration < 1.1 * own[2] && median_speed < 0.005);
        }
    }
}
