//! Leaning on a wall, going through a door, opening a chest and sitting down. Each take's space is its prop's.

use std::f32::consts::PI;

use glam::{Quat, Vec3};
use sinew::ClipSource;

use super::props::{self, SECONDS};
use super::{hold, stepping, to_go};
use crate::content::curve::{ease, window};
use crate::content::{Place, Rig, Side};

const WALKING: f32 = 1.3;

/// Walks up along +Z, and stops at the origin at 1.6 s.
fn arriving(time: f32) -> Place {
    Place { position: Vec3::NEG_Z * WALKING * to_go(1.6, 0.7, time), yaw: 0.0 }
}

pub(super) fn clips(rig: &Rig) -> Vec<ClipSource> {
    let stopping = stepping(rig, SECONDS, 0.0, arriving);
    let lean = |time: f32| {
        let (mut stance, leaning) = (stopping(time), window(1.4, 4.3, 0.7, time));
        stance.hips.z += 0.05 * leaning;
        stance.chest_turn += Vec3::new(0.3, 0.25, 0.0) * leaning;
        stance.head_turn.x += 0.65 * leaning;
        let share = window(1.1, 4.3, 0.6, time);
        hold(rig, &mut stance, Side::Right, Vec3::new(-0.2, 1.5, props::WALL - 0.045), share);
        let arm = &mut stance.arms[Side::Right as usize];
        (arm.wrist, arm.curl) = (Vec3::new(1.4, 0.0, 0.95) * share, arm.curl * (1.0 - share));
        hold(rig, &mut stance, Side::Left, Vec3::new(0.22, 1.03, 0.05), leaning);
        stance
    };
    let onward =
        |time: f32| Place { position: arriving(time).position + Vec3::Z * WALKING * to_go(-1.9, 0.8, -time), yaw: 0.0 };
    let passing = stepping(rig, SECONDS, 0.0, onward);
    let door = |time: f32| {
        let (mut stance, share) = (passing(time), window(1.0, 2.6, 0.55, time));
        stance.chest_turn += Vec3::new(0.25, 0.2, 0.0) * share;
        stance.head_turn += Vec3::new(0.3, -0.2, 0.0) * share;
        let handle = props::DOOR_HINGE + props::door_turn(time) * (props::HANDLE - props::DOOR_HINGE);
        hold(rig, &mut stance, Side::Right, handle + Vec3::new(-0.01, 0.04, -0.09), share);
        stance
    };
    let chest = |time: f32| {
        let (mut stance, low) =
            (stopping(time), ease(1.3, 2.0, time) * (1.0 - 0.6 * ease(2.2, 2.9, time)) * ease(4.4, 3.6, time));
        stance.hips += Vec3::new(0.0, -0.36, -0.14) * low;
        stance.hips_turn.x += 0.75 * low;
        stance.chest_turn.x += low + 0.25 * window(2.2, 4.4, 0.7, time);
        stance.head_turn.x += 0.7 * window(1.0, 4.4, 0.7, time);
        let edge = props::LID_HINGE + props::lid_turn(time) * (props::LID_EDGE - props::LID_HINGE);
        for side in Side::BOTH {
            hold(
                rig,
                &mut stance,
                side,
                edge + Vec3::new(0.2 * side.sign(), 0.03, -0.09),
                window(1.4, 3.2, 0.55, time),
            );
        }
        stance
    };
    let turning = stepping(rig, 6.5, 0.0, |time| Place { yaw: PI * ease(0.9, 2.1, time), ..arriving(time) });
    let sit = |time: f32| {
        let (mut stance, seated) = (turning(time), window(2.3, 6.1, 1.0, time));
        let bowing = 4.0 * seated * (1.0 - seated);
        stance.hips += Vec3::new(0.0, -0.42, -0.41) * seated;
        stance.hips_turn.x += 0.45 * bowing - 0.2 * seated;
        stance.chest_turn.x += 0.65 * bowing - 0.08 * seated;
        stance.head_turn += Vec3::new(0.3 * bowing, 0.5 * window(3.6, 5.0, 0.5, time), 0.0);
        for side in Side::BOTH {
            let rest = Quat::from_rotation_y(PI) * Vec3::new(0.3 * side.sign(), 0.72, -0.25);
            hold(rig, &mut stance, side, rest, window(2.4, 6.0, 0.6, time));
            stance.arms[side as usize].wrist.x = 1.3 * seated;
        }
        stance
    };
    vec![
        rig.clip("lean_on_wall", SECONDS, false, lean),
        rig.clip("open_door", SECONDS, false, door),
        rig.clip("open_chest", SECONDS, false, chest),
        rig.clip("sit", 6.5, false, sit),
    ]
}
