//! Straight walks in several moods and builds, like those of a shoot for gait synthesis.

use glam::Vec3;
use sinew::{ClipSource, Random};

use super::gait::Gait;
use super::rig::Rig;
use super::stance::{Arm, Place, Side, Stance};
use crate::content::curve::key_times;

/// Strides before a take begins, by when the standing start is behind it, and strides in it.
const WARM_UP: f32 = 2.0;
const STRIDES: f32 = 2.6;

/// How a walk differs from the stock one. Angles are radians, and the rest are factors unless they say otherwise.
#[derive(Clone, Copy)]
struct Manner {
    stride: f32,
    tempo: f32,
    crouch: f32,
    /// Of the chest and of the head.
    stoop: f32,
    nod: f32,
    arm_swing: f32,
    /// Added to the arms' angles: forward, outward and at the elbow.
    arms: Vec3,
    sway: f32,
    twist: f32,
    /// Metres that each foot is set farther out.
    straddle: f32,
}

const PLAIN: Manner = Manner {
    stride: 1.0,
    tempo: 1.0,
    crouch: 0.0,
    stoop: 0.0,
    nod: 0.0,
    arm_swing: 1.0,
    arms: Vec3::ZERO,
    sway: 1.0,
    twist: 1.0,
    straddle: 0.0,
};

const MOODS: [(&str, Manner); 4] = [
    ("plain", PLAIN),
    (
        "sad",
        Manner {
            stride: 0.72,
            tempo: 0.88,
            crouch: 0.03,
            stoop: 0.3,
            nod: 0.35,
            arm_swing: 0.3,
            arms: Vec3::new(0.3, -0.03, -0.15),
            twist: 0.5,
            ..PLAIN
        },
    ),
    (
        "proud",
        Manner {
            stride: 1.1,
            stoop: -0.14,
            nod: -0.12,
            arm_swing: 1.7,
            arms: Vec3::new(-0.05, 0.06, 0.25),
            twist: 1.8,
            ..PLAIN
        },
    ),
    (
        "wary",
        Manner {
            stride: 0.85,
            tempo: 1.12,
            crouch: 0.2,
            arm_swing: 0.5,
            arms: Vec3::new(-0.1, 0.05, 0.75),
            sway: 0.6,
            ..PLAIN
        },
    ),
];

/// Each with how heavy it is, from -1 to 1.
const BUILDS: [(&str, f32); 3] = [("light", -1.0), ("middle", 0.0), ("heavy", 1.0)];
const PACES: [(&str, f32); 2] = [("slow", 1.0), ("brisk", 1.45)];

/// One take for each mood, build and pace, named as `sad_heavy_slow`. Each has quirks of its own.
pub(super) fn clips(rig: &Rig) -> Vec<ClipSource> {
    let (mut random, mut clips) = (Random::new(7), Vec::new());
    for (mood, manner) in MOODS {
        for ((build, weight), (pace, speed)) in BUILDS.into_iter().flat_map(|build| PACES.map(|pace| (build, pace))) {
            let mut quirk = |most: f32| random.between(-most, most);
            let manner = Manner {
                stride: manner.stride * (1.0 + quirk(0.08)),
                tempo: manner.tempo * (1.0 - 0.07 * weight + quirk(0.04)),
                stoop: manner.stoop + quirk(0.05),
                nod: manner.nod + quirk(0.08),
                arm_swing: manner.arm_swing * (1.0 + quirk(0.3)),
                arms: manner.arms + Vec3::new(quirk(0.06), 0.05 + 0.07 * weight, 0.12 + quirk(0.15)),
                sway: manner.sway * (1.4 + 0.8 * weight),
                twist: manner.twist * (1.0 + quirk(0.3)),
                straddle: 0.012 + 0.035 * weight,
                ..manner
            };
            clips.push(take(rig, &format!("{mood}_{build}_{pace}"), speed, manner, quirk(0.25)));
        }
    }
    clips
}

/// `favour` is the share by which the left arm swings more, and the right less.
fn take(rig: &Rig, name: &str, speed: f32, manner: Manner, favour: f32) -> ClipSource {
    let velocity = Vec3::Z * (speed * manner.stride * rig.size());
    let period = Gait::period(rig, velocity);
    let path = move |time: f32| Place { position: velocity * (time - WARM_UP * period), yaw: 0.0 };
    let gait = Gait::new(rig, (WARM_UP + STRIDES + 1.0) * period, manner.crouch, path);
    let acted = |mut stance: Stance| {
        // The hips turn in time with the arms.
        let (swing, sway) = (stance.hips_turn.y / 0.1, stance.hips.x * (manner.sway - 1.0));
        stance.hips.x += sway;
        stance.hips_turn *= Vec3::new(1.0, 0.5 + 0.5 * manner.twist, 1.0);
        stance.chest_turn =
            stance.chest_turn * Vec3::new(1.0, manner.twist, 1.0) + Vec3::new(manner.stoop, 0.0, -3.0 * sway);
        stance.head_turn.x += manner.stoop + manner.nod;
        for side in Side::BOTH {
            let swing = swing * manner.arm_swing * (side.sign() + favour);
            let angles = manner.arms + Vec3::new(0.55 * manner.crouch - 0.04 + 0.28 * swing, 0.12, 0.34 + 0.15 * swing);
            stance.arms[side as usize] = Arm::hanging(angles.x, angles.y, angles.z);
            stance.feet[side as usize].print.position.x += side.sign() * manner.straddle;
        }
        stance
    };
    let times = key_times(STRIDES * period / manner.tempo, 30.0);
    rig.clip_at(name, &times, false, |time| acted(gait.stance(WARM_UP * period + time * manner.tempo)))
}
