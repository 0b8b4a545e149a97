//! A stick humanoid that walks, and a space of walkers made from it. It needs no data files.
#![allow(dead_code, reason = "each test or benchmark uses its own part")]

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use sinew::glam::{Quat, Vec3};
use sinew::{
    ClipSource, GaitLabel, GaitSpace, Joint, JointTrack, Keys, Library, Random, RotationKeys, Skeleton, Transform,
    WalkFit, Walker,
};

const BONE: f32 = 0.425;
const ANKLE_HEIGHT: f32 = 0.08;
/// The index of each side's first joint, and of the others from there.
const SIDES: [usize; 2] = [5, 12];
const ARM: usize = 0;
const THIGH: usize = 3;
pub const ANKLES: [usize; 2] = [10, 17];
pub const TOES: [usize; 2] = [11, 18];

/// 19 joints of a body that stands with its arms down, and then as many more on its hands as make `count`.
pub fn skeleton(name: &str, size: f32, count: usize) -> Arc<Skeleton> {
    let joint = |name: &str, parent: Option<usize>, offset: [f32; 3]| {
        Joint::new(name, parent.map(|it| it as u16), Transform::from_translation(Vec3::from(offset) * size))
    };
    let mut joints = vec![joint("hips", None, [0.0, 2.0 * BONE + ANKLE_HEIGHT, 0.0])];
    for (parent, (name, rise)) in
        [("spine", 0.15), ("chest", 0.2), ("neck", 0.2), ("head", 0.1)].into_iter().enumerate()
    {
        joints.push(joint(name, Some(parent), [0.0, rise, 0.0]));
    }
    for (first, side, x) in [(SIDES[0], "l", 1.0), (SIDES[1], "r", -1.0)] {
        let bones = [
            ("upper_arm", 2, [0.2 * x, 0.15, 0.0]),
            ("forearm", first, [0.0, -0.3, 0.0]),
            ("hand", first + 1, [0.0, -0.25, 0.0]),
            ("thigh", 0, [0.09 * x, 0.0, 0.0]),
            ("shin", first + 3, [0.0, -BONE, 0.0]),
            ("foot", first + 4, [0.0, -BONE, 0.0]),
            ("toe", first + 5, [0.0, 0.01 - ANKLE_HEIGHT, 0.13]),
        ];
        joints.extend(bones.map(|(name, parent, offset)| joint(&format!("{name}_{side}"), Some(parent), offset)));
    }
    let extra = |at: usize| joint(&format!("extra{at}"), Some(SIDES[at % 2] + 2), [0.0, -0.05, 0.0]);
    joints.extend((joints.len()..count).map(extra));
    Skeleton::new(name, joints, Some(0)).unwrap()
}

/// How the figure moves. Lengths follow the skeleton's size, and times do not.
#[derive(Clone, Copy, Debug)]
pub struct Manner {
    /// Metres in a cycle. A negative one walks backwards.
    pub stride: f32,
    pub period: f32,
    /// The share of a cycle for which a foot is planted.
    pub duty: f32,
    /// Radians.
    pub arm_swing: f32,
    pub lean: f32,
    pub heading: f32,
    /// Radians a second.
    pub turning: f32,
    /// Cycles at time 0.
    pub phase: f32,
    pub seconds: f32,
    pub in_place: bool,
}

pub const PLAIN: Manner = Manner {
    stride: 1.2,
    period: 1.0,
    duty: 0.6,
    arm_swing: 0.3,
    lean: 0.05,
    heading: 0.0,
    turning: 0.0,
    phase: 0.0,
    seconds: 2.5,
    in_place: false,
};

/// A take in which the left foot lands at phase 0.
pub fn take(skeleton: &Skeleton, name: &str, manner: Manner) -> ClipSource {
    let Manner { stride, period, duty, .. } = manner;
    let size = skeleton.joints()[0].rest.translation.y / (2.0 * BONE + ANKLE_HEIGHT);
    let times: Vec<f32> = (0..=(manner.seconds * 60.0).round() as u32).map(|frame| frame as f32 / 60.0).collect();
    let (mut places, mut place, mut turns) = (Vec::new(), Vec3::ZERO, vec![Vec::new(); 19]);
    for &time in &times {
        let (phase, heading) =
            (manner.phase + time / period, Quat::from_rotation_y(manner.heading + manner.turning * time));
        let height = 0.785 + 0.03 * (2.0 * TAU * (phase - 0.5 * duty)).cos();
        places.push((place + Vec3::Y * (height + ANKLE_HEIGHT)) * size);
        place += heading * Vec3::Z * if manner.in_place { 0.0 } else { stride / period / 60.0 };
        let mut pitches = [0.0; 19];
        pitches[1] = manner.lean;
        for (first, phase) in [(SIDES[0], phase.fract()), (SIDES[1], (phase + 0.5).fract())] {
            let swung = ((phase - duty) / (1.0 - duty)).max(0.0);
            let ahead = stride * (0.5 * duty - phase + 0.5 - 0.5 * (PI * swung).cos());
            let drop = height - 0.1 * (PI * swung).sin().powi(2);
            let (line, bend) = (-ahead.atan2(drop), (ahead.hypot(drop) / (2.0 * BONE)).min(1.0).acos());
            pitches[first + THIGH..][..3].copy_from_slice(&[line - bend, 2.0 * bend, -line - bend]);
            pitches[first + ARM..][..2].copy_from_slice(&[manner.arm_swing * (TAU * phase).cos(), -0.4]);
        }
        turns.iter_mut().zip(pitches).skip(1).for_each(|(track, pitch)| track.push(Quat::from_rotation_x(pitch)));
        turns[0].push(heading);
    }
    let track = |(joint, turns): (usize, Vec<Quat>)| JointTrack {
        joint,
        rotation: Some(RotationKeys::linear(times.clone(), turns)),
        ..JointTrack::default()
    };
    let mut source = ClipSource::new(name);
    source.joints = turns.into_iter().enumerate().map(track).collect();
    source.joints[0].translation = Some(Keys::linear(times, places));
    source
}

/// Walkers `w0` and up, each with a quirk of its own in every marker. The odd ones have the `mood` `sad` and stoop, and
/// the others are `glad`. `vigour` is a hundred times their arms' swing.
pub fn walkers(count: usize) -> Vec<Walker> {
    let (skeleton, mut random) = (skeleton("actor", 1.0, 19), Random::new(5));
    let walker = |index: usize| {
        let (is_sad, pace, name) = (index % 2 == 1, random.between(-1.0, 1.0), format!("w{index}"));
        let manner = Manner {
            stride: 1.1 + 0.2 * pace,
            period: 1.0 - 0.1 * pace,
            arm_swing: random.between(0.1, 0.5),
            lean: if is_sad { 0.3 } else { 0.0 },
            phase: random.between(0.0, 1.0),
            seconds: 2.4,
            ..PLAIN
        };
        let mut walker = Walker::new(&name, WalkFit::new(&skeleton, &take(&skeleton, &name, manner)).unwrap().walk);
        for point in walker.walk.postures.as_flattened_mut() {
            *point += Vec3::from([(); 3].map(|()| random.between(-0.002, 0.002)));
        }
        walker.labels.insert("mood".into(), GaitLabel::Group(if is_sad { "sad" } else { "glad" }.into()));
        walker.labels.insert("vigour".into(), GaitLabel::Number(100.0 * manner.arm_swing));
        walker
    };
    (0..count).map(walker).collect()
}

/// The skeleton `walker` with this many joints, and the space `walkers` with all 16 components.
pub fn library(joints: usize) -> Library {
    static SPACE: std::sync::OnceLock<Arc<GaitSpace>> = std::sync::OnceLock::new();
    let library = Library::from_iter([skeleton("walker", 1.0, joints)]);
    library.insert(SPACE.get_or_init(|| GaitSpace::new("walkers", &walkers(18)).unwrap()));
    library
}
