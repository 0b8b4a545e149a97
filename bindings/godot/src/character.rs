//! Keeps one of Sinew's objects and its nodes in step.

use std::sync::Weak;

use godot::classes::{CharacterBody3D, CollisionObject3D, Engine, Skeleton3D};
use godot::prelude::*;
use sinew::glam::{DVec3, Mat4, Vec3};
use sinew::{Object, Result, Transform, World, WorldTransform};

use crate::bones::Bones;
use crate::convert::{self, mat4, transform3d, vector3};
use crate::invalid;
use crate::modifier::SinewModifier;

/// A modifier's properties, as of this frame.
pub struct Settings {
    pub skeleton: Gd<Skeleton3D>,
    pub body: Option<Gd<Node3D>>,
    pub is_animated_by_godot: bool,
    pub collision_mask: u32,
}

pub struct Character {
    pub object: Object,
    pub modifier: InstanceId,
    /// Gone once the modifier has left. So leaving needs no lock, and cannot fail.
    pub presence: Weak<()>,
    pub bones: Bones,
    /// The base as the nodes last gave it.
    pub placed: WorldTransform,
    /// Whether the next place is a jump.
    pub jumps: bool,
    /// Whether the last frame gave it a pose. Until one does, Godot's stands.
    pub is_posed: bool,
    /// The last failure, so that it is printed once and not on every frame.
    pub failure: Option<String>,
}

impl Character {
    pub fn node(&self) -> Option<Gd<SinewModifier>> {
        self.presence.upgrade().and_then(|_| Gd::try_from_instance_id(self.modifier).ok())
    }

    /// Gives Sinew what the game has done since the last frame.
    pub fn begin(&mut self, world: &World, settings: &Settings) -> Result<()> {
        let (object, skeleton) = (self.object, &settings.skeleton);
        self.bones.refresh(skeleton, world.skeleton(object)?)?;
        self.place(world, skeleton)?;
        let ignored = own_body(skeleton).map_or(0, |body| body.instance_id().to_i64().cast_unsigned());
        world.set_query_filter(object, settings.collision_mask, ignored)?;
        if settings.is_animated_by_godot {
            return self.bones.read(skeleton, world, object);
        }
        self.bones.forget_given_pose();
        world.set_root_motion_applied(object, settings.body.is_some())
    }

    fn place(&mut self, world: &World, skeleton: &Skeleton3D) -> Result<()> {
        let base = convert::base(&self.bones.base(skeleton))?;
        if self.jumps { world.teleport(self.object, base) } else { world.set_base(self.object, base) }?;
        (self.placed, self.jumps) = (world.base(self.object)?, false);
        Ok(())
    }

    /// Moves the body as Sinew has moved the base, and tells Sinew how far it got.
    ///
    /// With `slides`, a `CharacterBody3D` collides on the way. That happens once a frame.
    pub fn follow(&mut self, world: &World, settings: &Settings, slides: bool) -> Result<()> {
        let Some(mut body) = settings.body.clone() else { return Ok(()) };
        let skeleton = &settings.skeleton;
        if body.instance_id() != skeleton.instance_id() && !body.is_ancestor_of(skeleton) {
            return Err(invalid(format!("the body \"{}\" does not carry the skeleton", body.get_name())));
        }
        let (from, to) = (self.placed, world.base(self.object)?);
        let slider = body.clone().try_cast::<CharacterBody3D>().ok().filter(|_| slides);
        if from == to && slider.is_none() {
            return Ok(());
        }
        let Transform { translation, rotation, scale } = Transform::from_matrix(&mat4(body.get_global_transform()));
        let turn = to.rotation * from.rotation.conjugate();
        let arm = (translation.as_dvec3() - from.position).as_vec3();
        let step = to.position - from.position + DVec3::from(turn * arm - arm);
        let origin = translation + if slider.is_some() { Vec3::ZERO } else { step.as_vec3() };
        let moved = Mat4::from_scale_rotation_translation(scale, (turn * rotation).normalize(), origin);
        body.set_global_transform(transform3d(moved));
        if let Some(slider) = slider {
            slide(slider, step.as_vec3());
        }
        self.place(world, skeleton)
    }
}

/// The vertical velocity stays the game's, for gravity and jumps.
fn slide(mut body: Gd<CharacterBody3D>, step: Vec3) {
    // `move_and_slide` multiplies by this, whatever the length of Sinew's frame.
    let in_physics = Engine::singleton().is_in_physics_frame();
    let seconds = if in_physics { body.get_physics_process_delta_time() } else { body.get_process_delta_time() };
    if seconds > 0.0 {
        let velocity = vector3((step / seconds as f32).with_y(body.get_velocity().y));
        body.set_velocity(velocity);
        body.move_and_slide();
    }
}

/// The nearest collision object above a skeleton, which its feet must not take for the ground.
fn own_body(skeleton: &Skeleton3D) -> Option<Gd<CollisionObject3D>> {
    std::iter::successors(skeleton.get_parent(), |node| node.get_parent()).find_map(|node| node.try_cast().ok())
}
