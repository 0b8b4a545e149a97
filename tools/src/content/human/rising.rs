//! Getting up from the floor.

use glam::Vec3;
use sinew::ClipSource;

use super::rig::Rig;
use super::stance::{Arm, Foot, Side, Stance};
use crate::content::curve::ease;

const SECONDS: f32 = 2.8;

pub(super) fn clips(rig: &Rig) -> [ClipSource; 2] {
    [from_front(rig), from_back(rig)]
}

/// The standard body's hips at a height and a depth, the pitch of hips, chest and head, and each foot's depth and pitch.
fn key(rig: &Rig, [height, depth]: [f32; 2], pitches: [f32; 3], feet: [[f32; 2]; 2], arm: Arm) -> Stance {
    let (standing, size) = (rig.standing(), rig.size());
    let foot = |side: usize| {
        let ([depth, pitch], mut print) = (feet[side], standing.feet[side].print);
        print.position.z = depth * size;
        Foot { print, pitch, airborne: 0.0 }
    };
    let [hips_turn, chest_turn, head_turn] = pitches.map(|pitch| Vec3::X * pitch);
    // However short the legs, the trunk is as thick.
    let hips = Vec3::new(0.0, (height - 0.98) * size + (1.0 - size) * 0.2 * (0.98 - height), depth * size);
    Stance { hips, hips_turn, chest_turn, head_turn, arms: [arm; 2], feet: [foot(0), foot(1)], ..standing }
}

/// Puts the wrists toward the floor, at this width and depth.
fn prop_up(rig: &Rig, stance: &mut Stance, [width, depth]: [f32; 2], weight: f32) {
    let mut propped = *stance;
    for side in Side::BOTH {
        rig.reach(&mut propped, side, Vec3::new(width * side.sign(), 0.085, depth * rig.size()));
        let arm = &mut propped.arms[side as usize];
        (arm.wrist, arm.curl) = (Vec3::new(1.2, 0.0, 1.1), 0.0);
    }
    *stance = stance.mix(&propped, weight);
}

/// Steps a foot from a depth to where it stands. It is off the floor before it travels.
fn step(rig: &Rig, stance: &mut Stance, side: Side, depth: f32, [start, end]: [f32; 2], time: f32) {
    let (position, edge) = (&mut stance.feet[side as usize].print.position, 0.4 * (end - start));
    position.y = 0.06 * rig.size() * ease(start, start + edge, time) * (1.0 - ease(end - edge, end, time));
    position.z = depth * rig.size() * (1.0 - ease(start + 0.25 * edge, end - 0.25 * edge, time));
}

/// Pushes up to all fours, brings the left foot under, and stands on it.
fn from_front(rig: &Rig) -> ClipSource {
    let (behind, arm) = ([-0.84, 1.3], Arm::hanging(0.7, 0.2, 0.7));
    let lying = key(rig, [0.14, 0.2], [1.55, 1.5, 1.25], [behind; 2], arm);
    let keys = [
        (0.25, lying),
        (1.0, key(rig, [0.52, -0.17], [1.3, 1.5, 1.1], [behind; 2], arm)),
        (1.6, key(rig, [0.56, -0.22], [0.8, 1.2, 0.7], [[0.0, 0.0], behind], arm)),
        (2.1, key(rig, [0.8, -0.14], [0.45, 0.7, 0.3], [[0.0, 0.0], [-0.84, 0.9]], Arm::hanging(0.4, 0.2, 0.6))),
        (SECONDS - 0.1, rig.standing()),
    ];
    rig.clip("get_up_front", SECONDS, false, |time| {
        let mut stance = lying.through(&keys, time);
        step(rig, &mut stance, Side::Left, behind[0], [0.95, 1.65], time);
        step(rig, &mut stance, Side::Right, behind[0], [1.95, SECONDS - 0.1], time);
        prop_up(rig, &mut stance, [0.3, 0.42], 1.0 - ease(1.2, 1.8, time));
        stance
    })
}

/// Sits up, tucks the feet in, and rocks forward into a squat.
fn from_back(rig: &Rig) -> ClipSource {
    let (flat, reaching) = ([[0.0, 0.0]; 2], Arm::hanging(1.7, 0.25, 0.5));
    let lying = key(rig, [0.13, -0.45], [-1.5, -1.5, -1.4], [[0.48, -1.0]; 2], Arm::hanging(0.0, 0.35, 0.2));
    let keys = [
        (0.2, lying),
        (0.9, key(rig, [0.17, -0.45], [-0.8, -0.15, 0.15], [[0.25, -0.3]; 2], lying.arms[0])),
        (1.35, key(rig, [0.2, -0.4], [-0.45, 0.35, 0.3], flat, reaching)),
        (1.9, key(rig, [0.47, -0.25], [0.3, 0.95, 0.4], flat, reaching)),
        (SECONDS - 0.1, rig.standing()),
    ];
    rig.clip("get_up_back", SECONDS, false, |time| {
        let mut stance = lying.through(&keys, time);
        step(rig, &mut stance, Side::Left, 0.48, [0.4, 1.1], time);
        step(rig, &mut stance, Side::Right, 0.48, [0.65, 1.35], time);
        prop_up(rig, &mut stance, [0.34, -0.55], ease(0.3, 0.8, time) * (1.0 - ease(1.3, 1.85, time)));
        stance
    })
}
