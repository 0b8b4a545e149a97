//! Takes of several characters, or of a character and a prop, in one space. The interaction demos play them.

mod chores;
mod courtyard;
mod football;
mod props;

use glam::Vec3;

use super::{Body, Gait, Model, Place, Rig, Stance};

/// The names of these models.
pub const NAMES: &[&str] = &[
    "athlete",
    "rival",
    "resident",
    "ball",
    "pitch",
    "wall",
    "door",
    "doorway",
    "chest",
    "chair",
    "courtyard",
    "villager",
];

/// Seconds of steps before a take begins, so that it begins in full stride.
const RUN_UP: f32 = 2.0;

pub(super) fn model(name: &str) -> Option<Model> {
    let performer = |shirt_color: u32, takes: fn(&Rig) -> Vec<sinew::ClipSource>| {
        let rig = Rig::new(name, &Body { shirt_color, ..Body::STANDARD });
        let mut model = rig.model();
        model.clips.retain(|clip| ["idle", "walk", "jog", "sprint"].contains(&clip.name.as_str()));
        model.clips.extend(takes(&rig));
        model
    };
    match name {
        "athlete" => Some(performer(0xd8392f, football::clips)),
        // It plays the athlete's clips.
        "rival" => {
            let rig = Rig::new(name, &Body { shirt_color: 0x2f62d8, trouser_color: 0xe8e8e8, ..Body::STANDARD });
            Some(Model::new(rig.skeleton().clone(), vec![rig.mesh()], Vec::new()))
        }
        "resident" => Some(performer(Body::STANDARD.shirt_color, chores::clips)),
        "villager" => Some(villager()),
        _ => props::model(name),
    }
}

/// The mannequin with a mesh for each of several colourings, of which a character shows one.
fn villager() -> Model {
    let rig = |[skin_color, hair_color, shirt_color, trouser_color]: [u32; 4]| {
        Rig::new("villager", &Body { skin_color, hair_color, shirt_color, trouser_color, ..Body::STANDARD })
    };
    let looks = [
        ("yellow", [0xe3b08c, 0x8a4a22, 0xf2c23a, 0x3d4a66]),
        ("violet", [0x8d5a3a, 0x1c1716, 0x8b5fc7, 0x33333c]),
        ("green", [0xf0c4a4, 0xd8b460, 0x58a548, 0x6a5038]),
        ("white", [0xb57e55, 0x26201e, 0xece6d8, 0x8a3430]),
        ("rose", [0xd9a179, 0xb8b4ae, 0xe0708c, 0x3a4450]),
    ];
    let meshes = looks.map(|(look, colors)| {
        let mut mesh = rig(colors).mesh();
        mesh.name = format!("villager/{look}");
        mesh
    });
    Model::new(rig(looks[0].1).skeleton().clone(), meshes.into(), Vec::new())
}

/// The stances of a rig that has been following a path since before time 0.
fn stepping<'a>(rig: &'a Rig, seconds: f32, crouch: f32, path: impl Fn(f32) -> Place + 'a) -> impl Fn(f32) -> Stance {
    let gait = Gait::new(rig, seconds + RUN_UP, crouch, move |time| path(time - RUN_UP));
    move |time| gait.stance(time + RUN_UP)
}

/// Seconds at full speed that are left before a stop at `stop`, which takes `braking` seconds.
fn to_go(stop: f32, braking: f32, time: f32) -> f32 {
    let left = (stop - time).max(0.0);
    if left < braking { left * left / (2.0 * braking) } else { left - braking / 2.0 }
}

/// Moves a stance's wrists by a share of the way to points of the take's space.
fn hold(rig: &Rig, stance: &mut Stance, side: super::Side, point: Vec3, share: f32) {
    let mut holding = *stance;
    rig.reach(&mut holding, side, Place { position: point, yaw: 0.0 }.relative_to(stance.base).position);
    stance.arms[side as usize] = stance.arms[side as usize].mix(holding.arms[side as usize].curled(0.35), share);
}
