//! The core, through the public API: clips, layers, meshes, attachments, phases and snapshots.

mod attachments;
mod bad_input;
#[path = "../synthetic/damage.rs"]
mod damage;
mod layering;
mod layers;
mod limits_page;
mod meshes;
mod phases;
mod sampling;
mod snapshots;
#[path = "../synthetic/mod.rs"]
mod synthetic;

use std::sync::Arc;

use sinew::glam::{DVec3, Mat4, Quat};
use sinew::*;

fn lone(skeleton: &Arc<Skeleton>) -> (World, Object) {
    let mut world = World::default();
    let object = world.create(skeleton, WorldTransform::IDENTITY).unwrap();
    (world, object)
}

/// Each joint is the child of the one before, a metre above it.
fn chain(names: &[&str]) -> Arc<Skeleton> {
    let joint = |(index, name): (usize, &&str)| {
        let rest = Transform::from_translation(glam::Vec3::Y * index.min(1) as f32);
        Joint::new(*name, index.checked_sub(1).map(|parent| parent as u16), rest)
    };
    Skeleton::new(names.join("-"), names.iter().enumerate().map(joint).collect(), None).unwrap()
}

fn place(x: f64, yaw: f32) -> WorldTransform {
    WorldTransform::new(DVec3::X * x, Quat::from_rotation_y(yaw))
}

fn pose_of(world: &World, object: Object) -> Vec<Transform> {
    let mut pose = vec![Transform::IDENTITY; world.skeleton(object).unwrap().joint_count()];
    world.read_pose(object, &mut pose).unwrap();
    pose
}

fn matrices_of(world: &World, object: Object) -> Vec<Mat4> {
    let mut matrices = vec![Mat4::ZERO; world.skeleton(object).unwrap().joint_count()];
    world.model_matrices(object, &mut matrices).unwrap();
    matrices
}

/// Unlike glam's, it stays accurate for small angles.
fn degrees_between(a: Quat, b: Quat) -> f32 {
    let difference = a.inverse() * b;
    2.0 * difference.xyz().length().atan2(difference.w.abs()).to_degrees()
}

#[track_caller]
fn refused<T>(result: Result<T>, kind: ErrorKind, words: &str) {
    let error = result.err().expect("it should have been refused");
    assert!(error.kind() == kind && error.message().contains(words), "{error:?} should be {kind:?} with {words:?}");
}

/// Forty characters on three rigs, with layers of every mode, both kinds of skinning, equipment and short one-shots.
fn busy_world(settings: WorldSettings) -> (World, Vec<Object>, Library) {
    let (mut world, mut objects, library) = (World::new(settings), Vec::new(), Library::new());
    let random = &mut Random::new(5);
    for (seed, joints) in [(1, 5), (2, 19), (3, 67)] {
        let skeleton = synthetic::skeleton(joints, seed);
        let clips = [0, 1].map(|index| synthetic::clip(&skeleton, 10 * seed + index));
        let mask = JointMask::from_branches("upper", &skeleton, &[("joint1", 0.7)]).unwrap();
        let mut source = synthetic::skinned(&skeleton, 20, 3, seed);
        if let (2, MeshBinding::Skinned { skin }) = (seed, &mut source.binding) {
            skin.method = SkinningMethod::DualQuaternion;
        }
        let mesh = Mesh::new(source).unwrap();
        let assets: [Asset; 5] =
            [(&skeleton).into(), (&clips[0]).into(), (&clips[1]).into(), (&mask).into(), (&mesh).into()];
        assets.iter().for_each(|asset| library.insert(asset));
        for index in 0..13 {
            let object = world.create(&skeleton, place(index.into(), 1.0)).unwrap();
            let layers = [
                Layer::new(&clips[0]).at(random.between(0.0, 2.0)).with_speed(random.between(-9.0, 9.0)),
                Layer::new(&clips[1]).at(1.8).with_looping(false).with_weight(0.4).with_mask(&mask),
                Layer::new(&clips[1]).with_weight(0.5).additive(&clips[0], 0.0),
            ];
            world.set_layers(object, &layers[..1 + index as usize % 3]).unwrap();
            world.add_component(object, &mesh).unwrap();
            let at_joint = Attachment::Joint { joint: 3, offset: place(0.1, 0.5) };
            match index % 5 {
                3 => world.attach(objects[objects.len() - 1], object, at_joint).unwrap(),
                4 => world.attach(object, objects[0], Attachment::Skeleton).unwrap(),
                _ => {}
            }
            objects.push(object);
        }
    }
    (world, objects, library)
}
