//! The looping gaits, in place and with root travel.

use glam::Vec3;
use sinew::ClipSource;

use super::gait::Gait;
use super::rig::Rig;
use super::stance::{Place, Stance};

/// Name, velocity on the standard body, and crouch.
const CYCLES: [(&str, Vec3, f32); 7] = [
    ("walk", Vec3::new(0.0, 0.0, 1.3), 0.0),
    ("jog", Vec3::new(0.0, 0.0, 3.2), 0.0),
    ("sprint", Vec3::new(0.0, 0.0, 6.0), 0.0),
    ("crouch_walk", Vec3::new(0.0, 0.0, 0.9), 1.0),
    ("walk_left", Vec3::new(0.8, 0.0, 0.0), 0.0),
    ("walk_right", Vec3::new(-0.8, 0.0, 0.0), 0.0),
    ("walk_back", Vec3::new(0.0, 0.0, -1.0), 0.0),
];

/// The metres a second at which one of the mannequin's gaits does not slide. Multiply by [`Rig::size`] for other bodies.
pub fn gait_speed(clip: &str) -> Option<f32> {
    let name = clip.strip_suffix("_travel").unwrap_or(clip);
    CYCLES.iter().find(|cycle| cycle.0 == name).map(|cycle| cycle.1.length())
}

/// Each is one stride that begins as the left foot lifts, so that they blend in step.
pub(super) fn clips(rig: &Rig, wanted: impl Fn(&str) -> bool) -> Vec<ClipSource> {
    let both = |(name, velocity, crouch): (&str, Vec3, f32)| {
        let velocity = velocity * rig.size();
        let period = Gait::period(rig, velocity);
        let path = move |time: f32| Place { position: velocity * time, yaw: 0.0 };
        let gait = Gait::new(rig, 4.0 * period, crouch, path);
        // By the third stride both feet have left the standing start behind.
        let steady = |time: f32, base: Place| Stance { base, ..gait.stance(time + 2.0 * period) };
        [
            rig.clip(name, period, true, |time| steady(time, Place::default())),
            rig.clip(&format!("{name}_travel"), period, true, |time| steady(time, path(time))),
        ]
    };
    CYCLES.into_iter().filter(|cycle| wanted(cycle.0)).flat_map(both).collect()
}
