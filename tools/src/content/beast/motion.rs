//! The beast's six clips.

use glam::{Quat, Vec3};
use sinew::{ClipSource, Skeleton};

use super::frame::{Bones, Posing, Stride};
use crate::content::curve::{cosine, ease, sine, window};

const WALK: Stride = Stride { seconds: 1.2, speed: 1.2, duty: 0.65 };
const TROT: Stride = Stride { seconds: 0.7, speed: 3.0, duty: 0.42 };

/// A paw, relative to where it stands at rest.
#[derive(Clone, Copy, Default)]
struct Paw {
    offset: Vec3,
    /// From 0, flat, to 1, hanging from a folded wrist.
    fold: f32,
}

/// A pose, in metres and radians. Pitch is nose down, and yaw is to the left.
#[derive(Clone, Copy, Default)]
struct Bearing {
    shift: Vec3,
    pitch: f32,
    roll: f32,
    /// How far the back curves to the left.
    bend: f32,
    neck_pitch: f32,
    neck_yaw: f32,
    /// In base space, whatever the neck does.
    head_pitch: f32,
    head_yaw: f32,
    head_roll: f32,
    jaw: f32,
    /// How far each ear is pricked forward.
    ears: [f32; 2],
    tail_lift: f32,
    /// The width and the phase of a wave that runs down the tail.
    wag: (f32, f32),
    /// Left and right in front, then behind.
    paws: [Paw; 4],
}

impl Bearing {
    fn apply(&self, posing: &mut Posing) {
        let bones = posing.bones;
        // The trunk pitches and bends about its middle, not about the hips.
        let arm = bones.place("hips").z;
        posing.locals[bones.index("hips")].translation +=
            self.shift + Vec3::new(-0.25 * self.bend, -self.pitch, 0.0) * arm;
        posing.turn("hips", -0.5 * self.bend, self.pitch, self.roll);
        for name in ["spine_1", "spine_2", "spine_3", "chest"] {
            posing.turn(name, 0.25 * self.bend, 0.0, -0.4 * self.roll);
        }
        for (name, share) in [("neck_1", 0.52), ("neck_2", 0.28), ("neck_3", 0.14), ("neck_4", 0.06)] {
            posing.turn(name, 0.25 * self.neck_yaw, share * self.neck_pitch, 0.0);
        }
        let head = Quat::from_rotation_y(self.head_yaw) * Quat::from_rotation_x(self.head_pitch);
        posing.orient(bones.index("head"), head * Quat::from_rotation_z(self.head_roll));
        posing.turn("jaw", 0.0, self.jaw, 0.0);
        posing.turn("ear_l", 0.0, self.ears[0], 0.0);
        posing.turn("ear_r", 0.0, self.ears[1], 0.0);
        for (link, name) in ["tail_1", "tail_2", "tail_3", "tail_4", "tail_5", "tail_6"].into_iter().enumerate() {
            let lift = self.tail_lift * if link < 2 { 0.5 } else { -0.05 };
            posing.turn(name, self.wag.0 * sine(self.wag.1 - 0.09 * link as f32), lift, 0.0);
        }
        for (paw, upper) in self.paws.iter().zip(["upper_arm_l", "upper_arm_r", "thigh_l", "thigh_r"]) {
            place_paw(posing, bones.index(upper), upper.starts_with("upper"), paw);
        }
    }
}

/// The last of a leg's three segments leans with the leg, and the first two reach its top.
fn place_paw(posing: &mut Posing, upper: usize, in_front: bool, paw: &Paw) {
    let [ankle, foot] = [2, 3].map(|link| posing.bones.describe(upper + link).1);
    let Paw { offset, fold } = *paw;
    if in_front {
        posing.locals[upper - 1].rotation = Quat::from_rotation_x(-0.5 * offset.z);
    }
    let lean =
        Quat::from_rotation_x(if in_front { 1.25 * fold - 0.85 * offset.z } else { 0.35 * fold - 0.95 * offset.z });
    posing.reach(upper, foot + offset + lean * (ankle - foot));
    posing.orient(upper + 2, lean);
    posing.orient(upper + 3, Quat::from_rotation_x(fold * fold * if in_front { 0.95 } else { 0.6 }));
    posing.locals[upper + 4].rotation = Quat::from_rotation_x(0.3 * fold * fold);
}

pub(super) fn clips(bones: &Bones, skeleton: &Skeleton) -> Vec<ClipSource> {
    let acted = |name: &str, seconds: f32, act: fn(f32) -> Bearing| {
        bones.clip(skeleton, name, seconds, 30.0, |posing, time| act(time).apply(posing))
    };
    let mut clips = vec![acted("idle", 6.0, idle)];
    clips[0].looping = true;
    clips.extend(WALK.clips(bones, skeleton, "walk", |posing, phase| walk(phase).apply(posing)));
    clips.extend(TROT.clips(bones, skeleton, "trot", |posing, phase| trot(phase).apply(posing)));
    clips.extend([acted("sniff", 3.0, sniff), acted("paw", 2.4, paw), acted("catch", 1.4, catch)]);
    clips
}

/// How every clip but the gaits starts and ends.
fn standing() -> Bearing {
    Bearing { shift: Vec3::Y * -0.02, neck_pitch: 0.12, head_pitch: 0.12, ..Bearing::default() }
}

fn idle(time: f32) -> Bearing {
    let (turn, still) = ((time / 6.0).fract(), standing());
    let glance = window(0.8, 2.8, 0.7, time) - 0.7 * window(3.3, 5.4, 0.8, time);
    Bearing {
        shift: still.shift + Vec3::new(0.025 * sine(turn), 0.01 * sine(2.0 * turn), 0.0),
        neck_pitch: still.neck_pitch + 0.03 * sine(2.0 * turn),
        neck_yaw: 0.25 * glance,
        head_yaw: 0.4 * glance,
        head_roll: -0.15 * window(1.4, 2.7, 0.4, time),
        ears: [-0.5 * window(0.5, 0.9, 0.15, time), -0.5 * window(3.0, 3.4, 0.15, time)],
        wag: (0.11 * window(0.0, 6.0, 1.0, time), 2.0 * turn),
        ..still
    }
}

/// `landings` are the phases at which the paws come down.
fn stepping(stride: &Stride, phase: f32, landings: [f32; 4], lift: f32) -> [Paw; 4] {
    std::array::from_fn(|leg| {
        let (ahead, lifted) = stride.foot(phase - landings[leg]);
        // Paws track nearer to the middle than they stand.
        let inward = if leg % 2 == 0 { -0.04 } else { 0.04 };
        let lift = if leg < 2 { lift } else { 0.8 * lift };
        Paw { offset: Vec3::new(inward, lift * lifted, ahead), fold: lifted }
    })
}

fn walk(phase: f32) -> Bearing {
    Bearing {
        shift: Vec3::new(0.02 * sine(phase - 0.1), -0.075 - 0.014 * cosine(2.0 * phase - 0.15), 0.0),
        pitch: -0.018 * cosine(2.0 * phase - 0.15),
        roll: 0.04 * sine(phase),
        bend: 0.12 * cosine(phase + 0.05),
        neck_pitch: 0.42 + 0.045 * cosine(2.0 * phase - 0.75),
        neck_yaw: -0.1 * cosine(phase + 0.05),
        head_pitch: 0.17 + 0.015 * cosine(2.0 * phase - 0.9),
        ears: [0.05 * sine(2.0 * phase); 2],
        wag: (0.1, phase),
        paws: stepping(&WALK, phase, [0.22, 0.72, 0.0, 0.5], 0.22),
        ..Bearing::default()
    }
}

fn trot(phase: f32) -> Bearing {
    let sink = cosine(2.0 * phase - TROT.duty);
    Bearing {
        shift: Vec3::Y * (-0.085 - 0.03 * sink),
        roll: 0.03 * sine(phase),
        bend: 0.05 * cosine(phase),
        neck_pitch: 0.55 + 0.04 * cosine(2.0 * phase - 0.6),
        head_pitch: 0.14,
        jaw: 0.1 + 0.03 * sink,
        ears: [-0.3 + 0.08 * sink; 2],
        tail_lift: 0.35 + 0.07 * cosine(2.0 * phase - 0.7),
        wag: (0.05, phase),
        paws: stepping(&TROT, phase, [0.5, 0.0, 0.0, 0.5], 0.3),
        ..Bearing::default()
    }
}

fn sniff(time: f32) -> Bearing {
    let (down, busy, still) = (window(0.0, 3.0, 0.9, time), window(0.8, 2.2, 0.25, time), standing());
    let sweep = 0.2 * busy * sine((time - 0.8) / 1.4);
    Bearing {
        shift: still.shift + Vec3::new(0.0, -0.1, 0.04) * down,
        pitch: 0.13 * down,
        neck_pitch: still.neck_pitch + 1.5 * down,
        neck_yaw: sweep,
        head_pitch: still.head_pitch + 0.7 * down + 0.035 * busy * sine(4.0 * time),
        head_yaw: sweep,
        ears: [0.3 * down; 2],
        tail_lift: 0.3 * down,
        wag: (0.12 * down, 1.3 * time),
        ..still
    }
}

/// It leans onto its right side, and bats twice with its left paw.
fn paw(time: f32) -> Bearing {
    let (lean, raised, still) = (window(0.0, 2.4, 0.5, time), window(0.3, 2.1, 0.45, time), standing());
    let bat = window(0.65, 1.2, 0.27, time) + window(1.2, 1.75, 0.27, time);
    let offset = Vec3::new(-0.08, 0.5 + 0.28 * bat, 0.25 + 0.5 * bat) * raised;
    Bearing {
        shift: still.shift + Vec3::new(-0.07, -0.03, -0.05) * lean,
        pitch: -0.03 * lean,
        neck_pitch: still.neck_pitch + 0.4 * lean,
        head_pitch: still.head_pitch + 0.45 * lean,
        head_roll: 0.25 * lean,
        ears: [0.3 * lean; 2],
        wag: (0.14 * lean, 1.5 * time),
        paws: [Paw { offset, fold: raised * (1.0 - 0.8 * bat) }, Paw::default(), Paw::default(), Paw::default()],
        ..still
    }
}

/// It gathers itself, lunges with open jaws, and shuts them at 0.6 s.
fn catch(time: f32) -> Bearing {
    let (gather, still) = (window(0.0, 0.5, 0.25, time), standing());
    let lunge = ease(0.25, 0.6, time) * ease(1.4, 0.7, time);
    Bearing {
        shift: still.shift + Vec3::new(0.0, -0.07, -0.08) * gather + Vec3::new(0.0, -0.04, 0.18) * lunge,
        neck_pitch: still.neck_pitch - 0.15 * gather + 0.25 * lunge,
        head_pitch: still.head_pitch - 0.2 * gather - 0.4 * lunge,
        jaw: 0.8 * ease(0.1, 0.4, time) * ease(0.6, 0.5, time),
        ears: [0.3 * gather - 0.5 * lunge; 2],
        tail_lift: 0.4 * lunge,
        ..still
    }
}
