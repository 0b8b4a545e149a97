//! Idles, jumps, gestures and single poses.

use glam::Vec3;
use sinew::ClipSource;

use super::gait::Gait;
use super::rig::Rig;
use super::stance::{Arm, Foot, Place, Side, Stance};
use crate::content::curve::{cosine, ease, sine, window};

pub(super) fn clips(rig: &Rig) -> Vec<ClipSource> {
    let crouching = Gait::new(rig, 0.0, 1.0, |_| Place::default()).stance(0.0);
    let mut clips = vec![
        idle(rig),
        rig.clip("crouch_idle", 4.0, true, |time| breathing(rig, crouching, time / 4.0)),
        punch(rig),
        wave(rig),
        rig.clip("cheer", 2.4, false, |time| cheer(rig, time)),
        rig.clip("dance", 4.0, true, |time| dance(rig, 2.0 * time)),
    ];
    clips.extend(jump(rig));
    clips.extend(poses(rig));
    clips.extend(super::rising::clips(rig));
    clips
}

pub(super) fn idle(rig: &Rig) -> ClipSource {
    rig.clip("idle", 4.0, true, |time| breathing(rig, rig.standing(), time / 4.0))
}

/// Two breaths and one shift of weight in each `cycle`.
fn breathing(rig: &Rig, mut stance: Stance, cycle: f32) -> Stance {
    let (shift, breath) = (sine(cycle), 0.5 - 0.5 * cosine(2.0 * cycle));
    stance.hips += rig.size() * Vec3::new(0.018 * shift, -0.002 * breath, 0.0);
    stance.hips_turn.z += 0.025 * shift;
    stance.chest_turn += Vec3::new(-0.025 * breath, 0.03 * shift, -0.012 * shift);
    stance.head_turn += Vec3::new(-0.015 * breath, 0.12 * shift * shift * shift, 0.0);
    for arm in &mut stance.arms {
        arm.shrug.x += 0.025 * breath;
        arm.bend += 0.04 * breath;
    }
    stance
}

/// The base stays on the ground, for the game to throw. Each clip ends where the next begins.
fn jump(rig: &Rig) -> [ClipSource; 3] {
    let (standing, size) = (rig.standing(), rig.size());
    let squat = |depth: f32, arm: Arm| Stance {
        hips: size * depth * Vec3::new(0.0, -1.0, -0.4),
        hips_turn: Vec3::X * 1.8 * depth,
        chest_turn: Vec3::X * 2.6 * depth,
        head_turn: Vec3::X * 0.6 * depth,
        arms: [arm; 2],
        ..standing
    };
    let on_toes = |pitch: f32, arm: Arm| Stance {
        hips: Vec3::Y * size * 0.08 * pitch,
        arms: [arm; 2],
        feet: standing.feet.map(|foot| Foot { pitch, ..foot }),
        ..standing
    };
    let flying = |cycle: f32| {
        let mut stance = Stance { chest_turn: Vec3::X * 0.12, hips: Vec3::Y * 0.04 * size, ..standing };
        for side in Side::BOTH {
            let (lead, drift) = (side.sign(), side.sign() * sine(cycle));
            let foot = &mut stance.feet[side as usize];
            foot.print.position +=
                size * Vec3::new(0.0, 0.22 + 0.05 * lead + 0.02 * drift, 0.14 * lead - 0.06 + 0.04 * drift);
            (foot.pitch, foot.airborne) = (0.65 - 0.25 * lead, 1.0);
            stance.arms[side as usize] =
                Arm::hanging(0.35 - 0.35 * lead - 0.12 * drift, 0.75 + 0.08 * cosine(cycle), 0.9);
        }
        stance
    };
    let start = [
        (0.2, squat(0.24, Arm::hanging(-0.6, 0.25, 0.4))),
        (0.36, on_toes(0.8, Arm::hanging(1.1, 0.35, 0.9))),
        (0.55, flying(0.0)),
    ];
    let land = [
        (0.12, on_toes(0.4, Arm::hanging(0.3, 0.7, 0.7))),
        (0.3, squat(0.26, Arm::hanging(0.9, 0.35, 0.8))),
        (0.75, standing),
    ];
    [
        rig.clip("jump_start", 0.55, false, |time| standing.through(&start, time)),
        rig.clip("jump_loop", 1.0, true, flying),
        rig.clip("jump_land", 0.75, false, |time| flying(0.0).through(&land, time)),
    ]
}

/// A right cross that lands at 0.4 s.
fn punch(rig: &Rig) -> ClipSource {
    let standing = rig.standing();
    let guard = Arm::pointing([0.2, -0.9, 0.45], [-0.3, 0.75, 0.55]).curled(1.0);
    let turned = |twist: f32, right: Arm| Stance {
        hips: rig.size() * Vec3::new(0.02 * twist, -0.045, 0.05 * twist),
        hips_turn: Vec3::new(0.05, 0.45 * twist, 0.0),
        chest_turn: Vec3::new(0.12 + 0.1 * twist, twist, 0.0),
        head_turn: Vec3::new(0.1, 0.1 * twist, 0.0),
        arms: [guard, right],
        ..standing
    };
    let cocked = turned(-0.45, Arm::pointing([0.4, -0.8, -0.3], [-0.15, 0.45, 0.9]).curled(1.0));
    let mut landed = turned(0.6, Arm::pointing([0.55, 0.1, 0.8], [0.4, 0.24, 0.88]).curled(1.0).twisted(0.7));
    landed.feet[Side::Right as usize].pitch = 0.35;
    let keys = [(0.25, cocked), (0.4, landed), (0.47, landed), (0.7, turned(0.0, guard)), (1.0, standing)];
    rig.clip("punch", 1.0, false, |time| standing.through(&keys, time))
}

pub(super) fn wave(rig: &Rig) -> ClipSource {
    rig.clip("wave", 2.4, false, |time| waving(rig, time))
}

fn waving(rig: &Rig, time: f32) -> Stance {
    let (mut stance, swing) = (rig.standing(), sine(2.2 * time));
    let mut arm =
        Arm::pointing([0.9, 0.05 + 0.05 * swing, 0.35], [0.12 - 0.42 * swing, 1.0, 0.2]).curled(0.03).twisted(1.3);
    arm.wrist.y = -0.25 * sine(2.2 * time - 0.12);
    stance.arms[Side::Right as usize] = arm;
    stance.hips.x = 0.025 * rig.size();
    stance.hips_turn.z = 0.03;
    stance.chest_turn = Vec3::new(-0.03, -0.08, -0.06 - 0.01 * swing);
    stance.head_turn = Vec3::new(-0.05, -0.05, 0.08);
    rig.standing().mix(&stance, window(0.0, 2.4, 0.5, time))
}

fn cheer(rig: &Rig, time: f32) -> Stance {
    let (mut stance, pump) = (rig.standing(), 0.5 + 0.5 * cosine(1.7 * (time - 0.6)));
    let low = Arm::pointing([0.9, 0.0, 0.4], [0.0, 1.0, 0.2]);
    stance.arms = [low.mix(Arm::pointing([0.5, 0.85, 0.2], [0.25, 1.0, 0.1]), pump).curled(1.0).twisted(0.5); 2];
    stance.hips.y = rig.size() * (0.11 * pump - 0.08);
    stance.chest_turn.x = 0.06 - 0.2 * pump;
    stance.head_turn.x = -0.1 - 0.2 * pump;
    stance.jaw = 0.15;
    stance.feet.iter_mut().for_each(|foot| foot.pitch = 0.45 * ease(0.4, 1.0, pump));
    rig.standing().mix(&stance, window(0.0, 2.4, 0.5, time))
}

/// Eight beats: four of disco pointing and four of rolling fists, over swinging hips.
fn dance(rig: &Rig, beat: f32) -> Stance {
    let (mut stance, size) = (rig.standing(), rig.size());
    let (sway, bounce) = (cosine(beat / 2.0), cosine(beat));
    stance.hips = size * Vec3::new(0.085 * sway, -0.07 - 0.03 * bounce, 0.0);
    stance.hips_turn = Vec3::new(0.06, 0.25 * sine(beat / 2.0), 0.14 * sway);
    stance.chest_turn = Vec3::new(0.05 + 0.05 * bounce, 0.25 * sway, -0.08 * sway);
    stance.head_turn = Vec3::new(0.1 * cosine(beat - 0.12), 0.25 * sway, 0.08 * sway);
    let rolling = window(3.5, 8.0, 0.9, beat);
    let low = Arm::pointing([-0.1, -0.7, 0.7], [-0.75, -0.4, 0.5]);
    let pointing = low.mix(Arm::pointing([0.7, 0.7, 0.25], [0.5, 0.9, 0.2]), 0.5 - 0.5 * sway).curled(0.1);
    let akimbo = Arm::pointing([0.65, -0.72, -0.25], [-0.62, -0.68, 0.4]).curled(0.9);
    for (side, arm) in Side::BOTH.into_iter().zip([akimbo, pointing]) {
        let foot = &mut stance.feet[side as usize];
        foot.print.position.x += 0.1 * size * side.sign();
        foot.print.yaw *= 2.5;
        foot.pitch = 0.55 * ease(0.0, 1.0, -sway * side.sign());
        let (up, out) = (side.sign() * sine(beat), side.sign() * cosine(beat));
        let roll =
            Arm::pointing([0.4, -0.65 + 0.12 * up, 0.65 + 0.12 * out], [-0.8, 0.25 + 0.25 * up, 0.55 + 0.2 * out]);
        stance.arms[side as usize] = arm.mix(roll.curled(1.0), rolling);
    }
    stance
}

/// Still poses for additive layers. The leans differ from the first frame of `idle`, and the aims from `aim_center`.
fn poses(rig: &Rig) -> Vec<ClipSource> {
    let standing = rig.standing();
    let lean = |turn: Vec3| {
        // The lower arm hangs clear of the thigh.
        let arm = |side: Side| Arm::hanging(-0.04 + 0.3 * turn.x, 0.16 + 0.33 * (-turn.z * side.sign()).max(0.0), 0.28);
        Stance { chest_turn: turn * 0.35, head_turn: turn * 0.15, arms: Side::BOTH.map(arm), ..standing }
    };
    let aim = |turn: Vec3| {
        let mut stance = Stance { chest_turn: turn * 0.7, head_turn: turn * 0.8, ..standing };
        stance.arms = [Arm::pointing([-0.15, -0.25, 0.95], [-0.47, 0.2, 0.86]).curled(0.85); 2];
        stance
    };
    let poses = [
        ("lean_left", lean(Vec3::NEG_Z)),
        ("lean_right", lean(Vec3::Z)),
        ("lean_forward", lean(Vec3::X)),
        ("lean_back", lean(Vec3::NEG_X)),
        ("aim_center", aim(Vec3::ZERO)),
        ("aim_up", aim(Vec3::NEG_X * 0.8)),
        ("aim_down", aim(Vec3::X * 0.8)),
        ("aim_left", aim(Vec3::Y * 1.2)),
        ("aim_right", aim(Vec3::NEG_Y * 1.2)),
    ];
    poses.map(|(name, stance)| rig.clip_at(name, &[0.0, 1.0], true, |_| stance)).to_vec()
}
