//! Long unlabelled takes, like those of a locomotion shoot.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::{Quat, Vec3};
use sinew::{ClipSource, Random};

use super::gait::Gait;
use super::rig::Rig;
use super::stance::Place;
use crate::content::curve::key_times;

const PATH_RATE: f32 = 60.0;

/// What the actor is asked to do for a while.
#[derive(Clone, Copy, Debug)]
struct Cue {
    seconds: f32,
    speed: f32,
    /// Radians to turn at its start.
    turn: f32,
    /// Radians a second to keep turning.
    curve: f32,
    /// The direction of travel, in radians to the left of the facing.
    strafe: f32,
}

fn go(seconds: f32, speed: f32, turn: f32) -> Cue {
    Cue { seconds, speed, turn, curve: 0.0, strafe: 0.0 }
}

fn stand(seconds: f32) -> Cue {
    go(seconds, 0.0, 0.0)
}

pub(super) fn clips(rig: &Rig) -> Vec<ClipSource> {
    let turns = [FRAC_PI_4, -FRAC_PI_2, 3.0 * FRAC_PI_4, -PI, FRAC_PI_2, -FRAC_PI_4, PI, -3.0 * FRAC_PI_4];
    let starts = |speed: f32| {
        let starts = [0.0, FRAC_PI_2, -PI, -FRAC_PI_2, PI].map(|turn| [go(2.3, speed, turn), stand(1.9)]);
        starts.concat()
    };
    let corners = |speed: f32| [vec![go(2.0, speed, 0.0)], turns.map(|turn| go(2.1, speed, turn)).to_vec()].concat();
    let arcs = [0.7, 1.4, 2.6, 4.0].map(|speed| [0.0, 0.9, -0.9].map(|curve| Cue { curve, ..go(2.0, speed, 0.0) }));
    let strafe = |eighths: i32, speed: f32| Cue { strafe: eighths as f32 * FRAC_PI_4, ..go(1.9, speed, 0.0) };
    let strafes = [2, -2, 4, 0, 1, -3, 3, -1].map(|eighths| strafe(eighths, 1.0));
    let sidesteps = [2, 4, -2, 1, -3].map(|eighths| [strafe(eighths, 0.7), stand(1.4)]);
    let pivots = [FRAC_PI_2, -PI, PI, -FRAC_PI_2].map(|turn| go(2.0, 0.0, turn));
    let mut random = Random::new(1);
    let wander = (0..16).map(|_| {
        let speed = [0.0, 1.0, 1.8, 2.5, 3.2, 4.0][random.below(6)];
        go(random.between(1.2, 2.4), speed, random.between(-1.6, 1.6))
    });
    let scripts = [
        starts(1.4),
        starts(3.4),
        corners(1.3),
        corners(2.7),
        corners(4.0),
        arcs.concat(),
        strafes.to_vec(),
        [sidesteps.concat(), pivots.to_vec()].concat(),
        wander.collect(),
    ];
    let take = |(index, script): (usize, Vec<Cue>)| {
        let path = perform(&[vec![stand(1.0)], script, vec![stand(3.0)]].concat(), rig.size());
        let seconds = ((path.len() - 1) as f32 / PATH_RATE).floor();
        let gait = Gait::new(rig, seconds, 0.0, |time| {
            let sample = (time * PATH_RATE).clamp(0.0, (path.len() - 2) as f32);
            path[sample as usize].mix(path[sample as usize + 1], sample.fract())
        });
        rig.clip_at(&format!("take_{index}"), &key_times(seconds, 30.0), false, |time| gait.stance(time))
    };
    scripts.into_iter().enumerate().map(take).collect()
}

/// The path of an actor who follows cues with a body's inertia.
fn perform(script: &[Cue], size: f32) -> Vec<Place> {
    let dt = 1.0 / PATH_RATE;
    let (mut place, mut path) = (Place::default(), Vec::new());
    let (mut facing, mut spin) = (0.0, 0.0);
    let (mut velocity, mut acceleration) = (Vec3::ZERO, Vec3::ZERO);
    for cue in script {
        facing += cue.turn;
        for _ in 0..(cue.seconds * PATH_RATE) as usize {
            facing += cue.curve * dt;
            // Critically damped springs. The actor holds back until roughly facing the new way.
            let ready = 0.5 + 0.5 * libm::cosf(facing - place.yaw);
            let wanted = Quat::from_rotation_y(facing + cue.strafe) * Vec3::Z * (cue.speed * ready);
            acceleration += (36.0 * (wanted - velocity) - 12.0 * acceleration) * dt;
            acceleration = acceleration.clamp_length_max(5.5);
            velocity += acceleration * dt;
            spin = (spin + (25.0 * (facing - place.yaw) - 10.0 * spin) * dt).clamp(-3.0, 3.0);
            place = Place { position: place.position + velocity * (size * dt), yaw: place.yaw + spin * dt };
            path.push(place);
        }
    }
    path
}
