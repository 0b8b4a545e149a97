//! What the takes are played against. A character walks up to each along +Z, and stops at its origin.

use glam::{Quat, Vec3};
use sinew::{Joint, Skeleton, Transform};

use crate::content::curve::{ease, key_times};
use crate::content::shape::{Shape, rgb};
use crate::content::tracks::clip_from_poses;
use crate::content::{Model, single_joint};

pub(super) const SECONDS: f32 = 4.8;
/// How far ahead the wall's face is.
pub(super) const WALL: f32 = 0.62;
pub(super) const DOOR_HINGE: Vec3 = Vec3::new(0.5, 0.0, 0.56);
pub(super) const HANDLE: Vec3 = Vec3::new(-0.33, 1.05, 0.49);
pub(super) const LID_HINGE: Vec3 = Vec3::new(0.0, 0.5, 0.92);
pub(super) const LID_EDGE: Vec3 = Vec3::new(0.0, 0.55, 0.46);

const WOOD: u32 = 0x9a6a3c;
const BRASS: u32 = 0xe0b84a;
const PLASTER: u32 = 0xd9cfbd;

pub(super) fn door_turn(time: f32) -> Quat {
    Quat::from_rotation_y(1.7 * ease(1.7, 3.1, time))
}

pub(super) fn lid_turn(time: f32) -> Quat {
    Quat::from_rotation_x(1.8 * ease(2.1, 3.4, time))
}

fn slab(center: [f32; 3], half: [f32; 3], color: u32) -> Shape {
    Shape::pillow(center, half, 0.008, rgb(color))
}

pub(super) fn model(name: &str) -> Option<Model> {
    let both = |part: Shape| Shape::union([part.mirrored(), part]);
    let shape = match name {
        "ball" => Shape::ball([0.0; 3], [0.1; 3], 20, Vec3::ONE)
            .painted(|at, _| rgb(if at.z.abs() < 0.02 { 0xf5f0e6 } else { 0xc8541e })),
        "pitch" => pitch(),
        "courtyard" => super::courtyard::courtyard(),
        "wall" => slab([0.0, 1.15, WALL + 0.1], [1.2, 1.15, 0.1], PLASTER),
        "doorway" => Shape::union([
            both(slab([0.8, 1.15, 0.56], [0.29, 1.15, 0.08], PLASTER)),
            slab([0.0, 2.2, 0.56], [0.52, 0.1, 0.08], PLASTER),
        ]),
        "door" => {
            let knobs =
                [0.0, 0.14].map(|through| Shape::ball((HANDLE + Vec3::Z * through).into(), [0.04; 3], 12, rgb(BRASS)));
            let leaf = Shape::union(knobs.into_iter().chain([slab([0.0, 1.05, 0.56], [0.5, 1.04, 0.025], WOOD)]));
            return hinged(name, None, leaf, DOOR_HINGE, door_turn);
        }
        "chest" => {
            let gold = Shape::ball([0.0, 0.48, 0.69], [0.33, 0.07, 0.18], 14, rgb(BRASS));
            let body = Shape::union([
                slab([0.0, 0.25, 0.69], [0.4, 0.25, 0.23], WOOD),
                both(slab([0.3, 0.25, 0.69], [0.03, 0.252, 0.24], 0x4a4a50)),
                gold,
            ]);
            let lid = Shape::union([
                slab([0.0, 0.55, 0.69], [0.41, 0.05, 0.24], WOOD),
                both(slab([0.3, 0.55, 0.69], [0.03, 0.058, 0.248], 0x4a4a50)),
            ]);
            return hinged(name, Some(body), lid, LID_HINGE, lid_turn);
        }
        "chair" => Shape::union([
            slab([0.0, 0.41, 0.42], [0.28, 0.04, 0.24], 0xa33b3b),
            slab([0.0, 0.75, 0.66], [0.28, 0.32, 0.035], 0xa33b3b),
            both(slab([0.3, 0.66, 0.41], [0.035, 0.02, 0.28], WOOD)),
            both(slab([0.3, 0.32, 0.2], [0.022, 0.32, 0.022], WOOD)),
            both(slab([0.3, 0.52, 0.67], [0.022, 0.52, 0.022], WOOD)),
        ]),
        _ => return None,
    };
    Some(Model::new(single_joint(name), vec![shape.rigid_mesh(&format!("{name}/body"), name)], Vec::new()))
}

/// A part that swings in the clip `NAME_opens`, in time with the take that opens it.
fn hinged(name: &str, body: Option<Shape>, part: Shape, hinge: Vec3, turn: fn(f32) -> Quat) -> Option<Model> {
    let joints = vec![
        Joint::new(name, None, Transform::IDENTITY),
        Joint::new("hinge", Some(0), Transform::from_translation(hinge)),
    ];
    let (skeleton, times) = (Skeleton::new(name, joints, Some(0)).ok()?, key_times(SECONDS, 60.0));
    let poses: Vec<_> =
        times.iter().map(|&time| vec![Transform::IDENTITY, Transform::new(hinge, turn(time))]).collect();
    let clip = clip_from_poses(&format!("{name}_opens"), &skeleton, &times, &poses);
    let part = part.warped(|at| at - hinge).rigid_mesh(&format!("{name}/hinged"), "hinge");
    let meshes = body.map(|body| body.rigid_mesh(&format!("{name}/body"), name)).into_iter().chain([part]).collect();
    Some(Model::new(skeleton, meshes, vec![clip]))
}

/// Mown grass, with sidelines at x = ±12.
fn pitch() -> Shape {
    let patch = |[left, right]: [f32; 2], [near, far]: [f32; 2], y: f32, color: u32| {
        Shape::sheet(&[far, near].map(|z| vec![Vec3::new(left, y, z), Vec3::new(right, y, z)]), false, rgb(color))
    };
    let stripes = (-8..10).map(|at: i8| {
        patch(
            [-18.0, 18.0],
            [at, at + 1].map(|z| 2.5 * f32::from(z)),
            0.0,
            if at % 2 == 0 { 0x5a9a4c } else { 0x4f8c43 },
        )
    });
    let yards =
        (-3..5).map(|at: i8| patch([-12.0, 12.0], [-0.04, 0.04].map(|z| z + 5.0 * f32::from(at)), 0.004, 0xdfe8dc));
    let sidelines = [-12.0, 12.0].map(|x| patch([x - 0.09, x + 0.09], [-20.0, 25.0], 0.005, 0xffffff));
    Shape::union(stripes.chain(yards).chain(sidelines))
}
