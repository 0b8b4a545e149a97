//! Tackles, a push over the sideline, a block and catches.

use std::f32::consts::PI;

use glam::{FloatExt, Vec3};
use sinew::ClipSource;

use super::{hold, stepping, to_go};
use crate::content::curve::{ease, sine, window};
use crate::content::{Place, Rig, Side, Stance};

const SECONDS: f32 = 4.2;
/// When the bodies meet.
const IMPACT: f32 = 0.9;
const RUNNING: f32 = 4.0;
/// Metres a second by which a tackler gains.
const CLOSING: f32 = 2.4;

pub(super) fn clips(rig: &Rig) -> Vec<ClipSource> {
    let from_side = |side: Side| (Vec3::new(0.85 * side.sign(), 0.0, -0.53), Vec3::new(0.74 * side.sign(), 0.0, -0.62));
    let running = stepping(rig, SECONDS, 0.0, |time| ahead(RUNNING * (time - IMPACT)));
    let mut clips = vec![
        rig.clip("run_by", SECONDS, false, running),
        rig.clip("tackled", SECONDS, false, tackled(rig)),
        rig.clip("tackle_left", SECONDS, false, tackling(rig, from_side(Side::Left))),
        rig.clip("tackle_right", SECONDS, false, tackling(rig, from_side(Side::Right))),
        rig.clip("tackle_behind", SECONDS, false, tackling(rig, (Vec3::NEG_Z, Vec3::new(0.0, 0.0, -1.62)))),
        rig.clip("lunge", SECONDS, false, lunging(rig)),
    ];
    clips.extend(push_out(rig));
    clips.extend(
        [("block_drive", 0.0), ("block_yield", PI)].map(|(name, yaw)| rig.clip(name, 4.0, false, blocking(rig, yaw))),
    );
    let catches = [
        ("high", [0.0, 1.8, 0.36]),
        ("chest", [0.0, 1.3, 0.48]),
        ("left", [0.42, 1.42, 0.36]),
        ("right", [-0.42, 1.42, 0.36]),
    ];
    clips.extend(
        catches.map(|(name, ball)| rig.clip(&format!("catch_{name}"), 1.6, false, catching(rig, 3.2, ball.into()))),
    );
    clips.push(rig.clip("catch_standing", 1.6, false, catching(rig, 0.0, Vec3::new(0.0, 1.4, 0.48))));
    clips
}

fn ahead(metres: f32) -> Place {
    Place { position: Vec3::Z * metres, yaw: 0.0 }
}

/// The runner's way: through the origin at the impact, and sliding to a stop.
fn runner(time: f32) -> Place {
    ahead(RUNNING * (0.45 - to_go(IMPACT + 0.9, 0.9, time)))
}

/// Takes a running stance to the ground from `start` on, and up again.
fn fall(rig: &Rig, running: Stance, start: f32, time: f32) -> Stance {
    let posed = |height: f32, pitch: f32, feet: [[f32; 4]; 2], hands: Option<Vec3>| {
        let mut stance = Stance { base: running.base, ..rig.standing() };
        (stance.hips.y, stance.hips_turn.x, stance.chest_turn.x, stance.head_turn.x) =
            (height - 0.98, pitch, 0.94 * pitch, 0.55 * pitch);
        for (foot, [y, z, pitch, airborne]) in stance.feet.iter_mut().zip(feet) {
            (foot.print.position.y, foot.print.position.z, foot.pitch, foot.airborne) = (y, z, pitch, airborne);
        }
        for (side, hand) in Side::BOTH.into_iter().filter_map(|side| Some((side, hands?))) {
            rig.reach(&mut stance, side, hand.with_x(hand.x * side.sign()));
            stance.arms[side as usize] = stance.arms[side as usize].curled(0.1).twisted(1.2);
        }
        stance
    };
    let diving = posed(0.7, 0.95, [[0.0, -0.72, 1.0, 0.0], [0.2, -0.78, 1.3, 1.0]], Some(Vec3::new(0.3, 0.65, 0.78)));
    let landing =
        posed(0.17, 1.46, [[0.12, -0.92, 1.6, 0.6], [0.25, -0.86, 1.7, 1.0]], Some(Vec3::new(0.32, 0.06, 0.7)));
    let lying = posed(0.15, 1.5, [[0.0, -0.96, 1.3, 0.0]; 2], Some(Vec3::new(0.32, 0.06, 0.55)));
    let crawling = posed(0.5, 1.55, [[0.0, -0.66, 1.25, 0.0]; 2], Some(Vec3::new(0.26, 0.06, 0.48)));
    let kneeling = posed(0.53, 0.6, [[0.0, 0.1, 0.0, 0.0], [0.0, -0.6, 1.15, 0.0]], None);
    let standing = posed(0.98, 0.0, [[0.0, 0.1, 0.0, 0.0], [0.0, 0.0, 0.0, 0.0]], None);
    let rising = [(0.35, lying), (0.75, lying), (1.3, crawling), (1.8, kneeling), (2.4, standing)];
    let down = diving.mix(&landing, ease(start + 0.2, start + 0.7, time));
    running.mix(&down.through(&rising, time - start - 0.7), ease(start, start + 0.4, time))
}

fn tackled(rig: &Rig) -> impl Fn(f32) -> Stance {
    let running = stepping(rig, SECONDS, 0.0, runner);
    move |time| fall(rig, running(time), IMPACT, time)
}

/// A tackler that comes from one direction of the runner, and lands at an offset from it.
fn tackling(rig: &Rig, (from, lands): (Vec3, Vec3)) -> impl Fn(f32) -> Stance {
    let velocity = Vec3::Z * RUNNING - from * CLOSING;
    let path = move |time: f32| {
        let nearing = from * (0.66 + CLOSING * to_go(IMPACT + 0.1, 0.3, time));
        let position = runner(time).position + nearing.lerp(lands, ease(IMPACT + 0.15, IMPACT + 0.85, time));
        Place {
            position,
            yaw: libm::atan2f(velocity.x, velocity.z)
                * (1.0 + 0.7 * window(0.5, 1.9, 0.45, time) - ease(1.2, 1.8, time)),
        }
    };
    let (running, victim) = (stepping(rig, SECONDS, 0.0, path), tackled(rig));
    move |time| {
        let (mut stance, victim) = (fall(rig, running(time), IMPACT - 0.08, time), victim(time));
        stance.chest_turn.x += 0.4 * window(0.4, 1.2, 0.35, time);
        let waist = victim.base.position + victim.hips + Vec3::Y;
        let across = Vec3::Y.cross(-from);
        for side in Side::BOTH {
            hold(
                rig,
                &mut stance,
                side,
                waist + across * 0.17 * side.sign() + from * 0.1,
                window(0.5, 1.6, 0.35, time),
            );
        }
        stance
    }
}

/// A dive from the runner's right that comes down behind its heels.
fn lunging(rig: &Rig) -> impl Fn(f32) -> Stance {
    let path = |time| Place { position: Vec3::new(-0.7 - 3.5 * to_go(1.7, 0.8, time), 0.0, 0.0), yaw: PI / 2.0 };
    let running = stepping(rig, SECONDS, 0.0, path);
    move |time| fall(rig, running(time), 0.75, time)
}

/// A shove from the right that sends the runner reeling to its left.
fn push_out(rig: &Rig) -> [ClipSource; 2] {
    let onward = |time: f32| RUNNING * (0.9 - to_go(IMPACT + 1.8, 1.8, time));
    let reeling = move |time: f32| Place {
        position: Vec3::new(2.3 * ease(IMPACT - 0.05, 2.5, time), 0.0, onward(time)),
        yaw: 0.5 * ease(IMPACT, 1.8, time),
    };
    let shoving = move |time: f32| {
        let offset = Vec3::new(-0.85, 0.0, -0.53) * (0.68 + CLOSING * to_go(IMPACT + 0.1, 0.3, time));
        let position =
            Vec3::new(0.7 * ease(IMPACT, 2.0, time), 0.0, onward(time) - 0.9 * ease(1.1, 2.6, time)) + offset;
        Place { position, yaw: 0.37 + 0.45 * ease(0.5, 1.0, time) }
    };
    let (pushed, pushing) = (stepping(rig, 3.2, 0.0, reeling), stepping(rig, 3.2, 0.0, shoving));
    let pushed = |time: f32| {
        let (mut stance, jolt) = (pushed(time), window(IMPACT, 2.1, 0.35, time));
        stance.chest_turn += Vec3::new(0.2, 0.2, -0.4) * jolt;
        stance.arms = stance.arms.map(|arm| arm.mix(crate::content::Arm::hanging(0.4, 1.2, 0.5), jolt));
        stance
    };
    let pushing = |time: f32| {
        let (mut stance, shoulder) = (pushing(time), reeling(time).position + Vec3::new(-0.24, 1.27, 0.03));
        for side in Side::BOTH {
            hold(
                rig,
                &mut stance,
                side,
                shoulder + Vec3::new(0.07, 0.0, -0.1) * side.sign(),
                window(0.5, 1.55, 0.38, time),
            );
        }
        stance
    };
    [rig.clip("pushed_out", 3.2, false, pushed), rig.clip("push_out", 3.2, false, pushing)]
}

/// One of two linemen that meet, lock arms and shove. The one that faces +Z gains ground.
fn blocking(rig: &Rig, yaw: f32) -> impl Fn(f32) -> Stance {
    let facing = libm::cosf(yaw);
    let middle = |time: f32| 1.3 * ease(1.0, 3.4, time);
    let apart = |time: f32| 0.56 + 1.6 * to_go(1.1, 0.5, time) + 0.2 * ease(3.1, 3.8, time);
    let path = move |time: f32| Place { position: Vec3::Z * (middle(time) - facing * apart(time)), yaw };
    let (upright, low) = (stepping(rig, 4.0, 0.0, path), stepping(rig, 4.0, 0.6, path));
    move |time| {
        let mut stance = upright(time).mix(&low(time), window(0.2, 3.7, 0.6, time));
        let struggle = sine(1.1 * time) * window(1.0, 3.2, 0.4, time);
        stance.chest_turn.y += 0.14 * struggle;
        for side in Side::BOTH {
            let across = side.sign() * facing;
            let hands = Vec3::new(0.24 * across, 1.17, middle(time) - 0.06 * across * struggle - 0.04 * facing);
            hold(rig, &mut stance, side, hands, window(0.5, 3.5, 0.45, time));
        }
        stance
    }
}

/// Both hands meet a ball at a point of base space at 0.8 s, and bring it in.
fn catching(rig: &Rig, speed: f32, ball: Vec3) -> impl Fn(f32) -> Stance {
    let running = stepping(rig, 1.6, 0.0, move |time| ahead(speed * (time - 0.8)));
    move |time| {
        let (mut stance, share) = (running(time), window(0.15, 1.7, 0.45, time));
        stance.chest_turn = stance.chest_turn.lerp(Vec3::new(0.08, 0.9 * ball.x, 0.0), share);
        stance.head_turn =
            stance.head_turn.lerp(Vec3::new(1.3 - ball.y, 1.4 * ball.x, 0.0), share * ease(1.3, 0.8, time));
        let held = stance.base.position + ball.lerp(Vec3::new(0.0, 1.2, 0.36), ease(0.8, 1.25, time));
        for side in Side::BOTH {
            let spread = 0.17.lerp(0.115, ease(0.6, 0.8, time));
            hold(rig, &mut stance, side, held + Vec3::new(spread * side.sign(), -0.04, -0.08), share);
        }
        stance
    }
}
