//! The face's clips: speech, blinks and expressions as curves on its morph targets.

use glam::{EulerRot, Quat, Vec3};
use sinew::{ClipSource, CurveTrack, Keys, MorphTarget, Random, Skeleton, Transform};

use super::{HEAD, NECK};
use crate::content::curve::{ease, key_times, sine, window};
use crate::content::tracks::clip_from_poses;

/// Targets and their weights. A name without its `Left` or `Right` means both.
type Look = &'static [(&'static str, f32)];

const VISEMES: [Look; 6] = [
    &[("jawOpen", 0.62), ("mouthLowerDown", 0.2), ("mouthUpperUp", 0.25)],
    &[("jawOpen", 0.2), ("mouthStretch", 0.45), ("mouthSmile", 0.15), ("mouthUpperUp", 0.45), ("mouthLowerDown", 0.4)],
    &[("jawOpen", 0.42), ("mouthFunnel", 0.7), ("mouthPucker", 0.3)],
    &[("jawOpen", 0.12), ("mouthPucker", 0.8), ("mouthFunnel", 0.35), ("jawForward", 0.2)],
    &[("mouthPress", 0.6), ("mouthRollLower", 0.4), ("mouthRollUpper", 0.4), ("jawOpen", 0.1), ("mouthClose", 0.1)],
    &[("jawOpen", 0.06), ("mouthRollLower", 0.8), ("mouthUpperUp", 0.6), ("mouthDimple", 0.3)],
];

/// Each has a turn of the head: pitch, yaw and roll.
const EXPRESSIONS: [(Look, [f32; 3]); 6] = [
    (JOY, [-0.08, 0.08, 0.1]),
    (SURPRISE, [-0.12, 0.0, 0.0]),
    (SORROW, [0.16, -0.12, -0.08]),
    (ANGER, [0.12, 0.05, 0.0]),
    (DOUBT, [-0.04, 0.2, -0.1]),
    (CHEEK, [0.03, -0.1, 0.14]),
];
const JOY: Look = &[
    ("mouthSmile", 1.0),
    ("jawOpen", 0.45),
    ("mouthUpperUp", 0.15),
    ("cheekSquint", 0.7),
    ("eyeSquint", 0.45),
    ("browOuterUp", 0.25),
    ("browInnerUp", 0.35),
];
const SURPRISE: Look =
    &[("eyeWide", 1.0), ("browInnerUp", 0.9), ("browOuterUp", 0.9), ("jawOpen", 0.75), ("mouthFunnel", 0.5)];
const SORROW: Look = &[
    ("browInnerUp", 1.0),
    ("mouthFrown", 1.0),
    ("mouthShrugLower", 0.7),
    ("mouthShrugUpper", 0.4),
    ("eyeLookDown", 0.6),
];
const ANGER: Look = &[
    ("browDown", 1.0),
    ("eyeSquint", 0.7),
    ("noseSneer", 0.9),
    ("mouthUpperUp", 0.7),
    ("mouthLowerDown", 0.8),
    ("mouthFrown", 0.6),
    ("mouthStretch", 0.4),
    ("eyeLookUp", 0.2),
];
const DOUBT: Look = &[
    ("browDownRight", 0.7),
    ("browOuterUpLeft", 1.0),
    ("mouthRight", 0.8),
    ("jawRight", 0.3),
    ("mouthPucker", 0.4),
    ("cheekPuff", 0.4),
    ("eyeSquintRight", 0.6),
    ("eyeLookInLeft", 0.7),
    ("eyeLookOutRight", 0.7),
];
const CHEEK: Look = &[
    ("eyeBlinkLeft", 1.0),
    ("browDownLeft", 0.4),
    ("browOuterUpRight", 0.7),
    ("mouthSmile", 0.7),
    ("mouthLeft", 0.2),
    ("jawOpen", 0.4),
    ("tongueOut", 1.0),
];

const EXPRESSION_SECONDS: f32 = 1.5;
const EMOTE_SECONDS: f32 = EXPRESSION_SECONDS * EXPRESSIONS.len() as f32;
const TALK_SECONDS: f32 = 5.0;

/// The face at one instant.
struct Moment<'a> {
    targets: &'a [MorphTarget],
    weights: Vec<f32>,
    head: Vec3,
}

impl Moment<'_> {
    fn add(&mut self, look: Look, amount: f32) {
        for &(name, weight) in look.iter().filter(|_| amount > 0.0) {
            for (target, total) in self.targets.iter().zip(&mut self.weights) {
                if matches!(target.name.strip_prefix(name), Some("" | "Left" | "Right")) {
                    *total += weight * amount;
                }
            }
        }
    }

    fn blink(&mut self, time: f32, starts: &[f32]) {
        for start in starts {
            self.add(&[("eyeBlink", 1.0)], ease(0.0, 0.08, time - start) * ease(0.28, 0.12, time - start));
        }
    }

    /// Two phrases of babble.
    fn talk(&mut self, time: f32) {
        let mut random = Random::new(7);
        for (from, to) in [(0.15, 2.3), (2.75, TALK_SECONDS - 0.15)] {
            let (mut start, mut viseme) = (from, 0);
            while start < to - 0.3 {
                let length = random.between(0.11, 0.2);
                self.add(VISEMES[viseme], window(start, start + length + 0.1, 0.1, time));
                viseme = (viseme + 1 + random.below(VISEMES.len() - 1)) % VISEMES.len();
                start += length;
            }
            let speaking = window(from, to, 0.4, time);
            self.add(&[("mouthSmile", 0.25)], speaking);
            self.add(
                &[("browInnerUp", 0.5), ("browOuterUp", 0.6), ("eyeWide", 0.3)],
                speaking * ease(0.2, 1.0, sine(0.7 * time)),
            );
            self.head +=
                speaking * Vec3::new(0.04 * sine(1.4 * time), 0.13 * sine(0.3 * time), 0.05 * sine(0.45 * time));
        }
        self.add(&[("eyeLookOutLeft", 0.6), ("eyeLookInRight", 0.6), ("eyeLookUp", 0.4)], window(2.2, 3.0, 0.1, time));
    }

    fn emote(&mut self, time: f32) {
        for (index, (look, head)) in EXPRESSIONS.into_iter().enumerate() {
            let time = time - index as f32 * EXPRESSION_SECONDS;
            self.add(look, window(0.0, EXPRESSION_SECONDS, 0.3, time));
            self.head += Vec3::from(head) * window(0.0, EXPRESSION_SECONDS, 0.5, time);
        }
    }

    /// A captured face is never still: every target carries a trace of movement.
    fn stir(&mut self, cycle: f32) {
        for (index, weight) in self.weights.iter_mut().enumerate() {
            *weight += 0.025 + 0.015 * sine((3 + index % 5) as f32 * cycle + 0.37 * index as f32);
        }
    }
}

pub(super) fn clips(skeleton: &Skeleton, targets: &[MorphTarget]) -> Vec<ClipSource> {
    let clip = |name: &str, seconds: f32, act: &dyn Fn(&mut Moment, f32)| {
        let times = key_times(seconds, 30.0);
        let moment = |&time: &f32| {
            let mut moment = Moment { targets, weights: vec![0.0; targets.len()], head: Vec3::ZERO };
            act(&mut moment, time % seconds);
            moment
        };
        let moments: Vec<_> = times.iter().map(moment).collect();
        let poses: Vec<_> = moments.iter().map(|moment| pose(skeleton, moment.head)).collect();
        let mut clip = clip_from_poses(name, skeleton, &times, &poses);
        for (index, target) in targets.iter().enumerate() {
            let weights: Vec<_> = moments.iter().map(|moment| moment.weights[index].min(1.0)).collect();
            if weights.iter().any(|&weight| weight > 0.0) {
                clip.curves.push(CurveTrack { name: target.name.clone(), keys: Keys::linear(times.clone(), weights) });
            }
        }
        clip.looping = true;
        clip
    };
    let whole = TALK_SECONDS + EMOTE_SECONDS;
    vec![
        clip("talk", TALK_SECONDS, &|moment, time| moment.talk(time)),
        clip("blink", 4.0, &|moment, time| moment.blink(time, &[0.9, 3.0, 3.4])),
        clip("emote", EMOTE_SECONDS, &|moment, time| moment.emote(time)),
        clip("perform", whole, &|moment, time| {
            moment.talk(time);
            moment.emote(time - TALK_SECONDS);
            moment.blink(time, &[0.9, 2.9, 4.8, 7.9, 10.9]);
            moment.stir(time / whole);
        }),
    ]
}

fn pose(skeleton: &Skeleton, head: Vec3) -> Vec<Transform> {
    let mut pose: Vec<_> = skeleton.joints().iter().map(|joint| joint.rest).collect();
    for (joint, turn) in [(NECK, head * 0.4), (HEAD, head * 0.6)] {
        pose[joint].rotation = Quat::from_euler(EulerRot::YXZ, turn.y, turn.x, turn.z);
    }
    pose
}
