//! An object's base and joints, as a recording holds them.

use glam::{Mat4, Vec3};
use sinew::{Attachment, Result, WorldTransform};

use crate::recording::{CharacterFrame, Transform};
use crate::scene::Stage;

pub(super) fn placed(place: WorldTransform) -> Transform {
    Transform { translation: place.position.as_vec3(), rotation: place.rotation, scale: Vec3::splat(place.scale) }
}

pub(super) fn read(stage: &Stage, actor: usize) -> Result<CharacterFrame> {
    let (world, object) = (&stage.world, stage.object(actor));
    let skeleton = world.skeleton(object)?;
    let mut locals = vec![sinew::Transform::IDENTITY; skeleton.joint_count()];
    world.read_pose(object, &mut locals)?;
    // A follower may skip joints of its carrier, so only its matrices say where its own are.
    if stage.actors[actor].attachment == Some(Attachment::Skeleton) {
        let mut matrices = vec![Mat4::IDENTITY; locals.len()];
        world.model_matrices(object, &mut matrices)?;
        for (joint, local) in locals.iter_mut().enumerate() {
            let relative = skeleton.parent(joint).map_or(Mat4::IDENTITY, |it| matrices[it].inverse()) * matrices[joint];
            if relative.is_finite() {
                *local = sinew::Transform::from_matrix(&relative);
            }
        }
    }
    let joint = |sinew::Transform { translation, rotation, scale }| Transform { translation, rotation, scale };
    let joints = locals.into_iter().map(joint).collect();
    Ok(CharacterFrame { base: placed(world.base(object)?), joints, ..CharacterFrame::default() })
}
