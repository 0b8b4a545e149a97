//! Poses between Sinew's joints and the bones of a `Skeleton3D`, matched by name.

use std::sync::Arc;

use godot::classes::Skeleton3D;
use sinew::glam::Mat4;
use sinew::{Object, Result, Skeleton, Transform, World};

use crate::convert::{mat4, quat, quaternion, transform3d, vec3, vector3};
use crate::invalid;

/// Godot's importers replace these characters too.
pub fn bone_name(joint: &str) -> String {
    joint.replace([':', '/'], "_")
}

/// Gives an empty `Skeleton3D` a bone for each joint.
pub fn build(node: &mut Skeleton3D, skeleton: &Skeleton) -> Result<()> {
    for joint in skeleton.joints() {
        if node.add_bone(&bone_name(&joint.name)) < 0 {
            node.clear_bones();
            return Err(invalid(format!("Godot refuses a bone called \"{}\"", joint.name)));
        }
    }
    for (bone, joint) in (0..).zip(skeleton.joints()) {
        node.set_bone_parent(bone, joint.parent.map_or(-1, i32::from));
        node.set_bone_rest(bone, transform3d(joint.rest.to_matrix()));
    }
    node.reset_bone_poses();
    Ok(())
}

struct Link {
    joint: usize,
    bone: i32,
    /// Whether both have the same parent, so that a local transform means the same to both.
    is_local: bool,
}

pub struct Bones {
    skeleton: Arc<Skeleton>,
    version: u64,
    /// Parents come first.
    links: Vec<Link>,
    /// From base space to the node's. Godot makes nodes of what lies above a skin's joints, such as a scaled armature.
    base_in_node: Mat4,
    /// The pose that Godot gave for this frame, or empty.
    given: Vec<Transform>,
    locals: Vec<Transform>,
    matrices: Vec<Mat4>,
}

impl Bones {
    pub fn new(node: &Skeleton3D, skeleton: Arc<Skeleton>) -> Result<Self> {
        let joints = skeleton.joints();
        let bones: Vec<i32> = joints.iter().map(|joint| node.find_bone(&bone_name(&joint.name))).collect();
        let matched = || skeleton.parents_first().filter(|&joint| bones[joint] >= 0);
        let Some(top) = matched().next() else {
            return Err(invalid(format!("no bone has the name of a joint of skeleton \"{}\"", skeleton.name())));
        };
        let above = skeleton.parent(top);
        let link = |joint: usize| {
            let (bone, parent) = (bones[joint], skeleton.parent(joint));
            let is_local = match node.get_bone_parent(bone) {
                -1 => parent.is_none() && above.is_none(),
                parent_bone => parent.is_some_and(|parent| bones[parent] == parent_bone),
            };
            Link { joint, bone, is_local }
        };
        Ok(Self {
            version: node.get_version(),
            links: matched().map(link).collect(),
            base_in_node: above.map_or(Mat4::IDENTITY, |joint| skeleton.rest_matrices()[joint].inverse()),
            given: Vec::new(),
            locals: vec![Transform::IDENTITY; joints.len()],
            matrices: vec![Mat4::IDENTITY; joints.len()],
            skeleton,
        })
    }

    /// Matches the names again if either side has changed.
    pub fn refresh(&mut self, node: &Skeleton3D, skeleton: Arc<Skeleton>) -> Result<()> {
        if self.version != node.get_version() || !Arc::ptr_eq(&self.skeleton, &skeleton) {
            *self = Self::new(node, skeleton)?;
        }
        Ok(())
    }

    /// Where the node puts the base in the world.
    pub fn base(&self, node: &Skeleton3D) -> Mat4 {
        mat4(node.get_global_transform()) * self.base_in_node
    }

    /// Hands Godot's pose to Sinew. Joints with no bone rest.
    pub fn read(&mut self, node: &Skeleton3D, world: &World, object: Object) -> Result<()> {
        self.given.clear();
        self.given.extend(self.skeleton.joints().iter().map(|joint| joint.rest));
        for &Link { joint, bone, is_local } in &self.links {
            self.given[joint] = if is_local {
                Transform {
                    translation: vec3(node.get_bone_pose_position(bone)),
                    rotation: quat(node.get_bone_pose_rotation(bone)),
                    scale: vec3(node.get_bone_pose_scale(bone)),
                }
            } else {
                let above = self.skeleton.chain_to_top(joint).filter(|&above| above != joint);
                let parent = above.fold(Mat4::IDENTITY, |below, above| self.given[above].to_matrix() * below);
                Transform::from_matrix(
                    &((self.base_in_node * parent).inverse() * mat4(node.get_bone_global_pose(bone))),
                )
            };
        }
        world.write_pose(object, 0, &self.given)
    }

    pub fn forget_given_pose(&mut self) {
        self.given.clear();
    }

    /// Hands Sinew's pose to Godot. Of a pose that Godot gave, only what Sinew changed goes back.
    pub fn write(&mut self, node: &mut Skeleton3D, world: &World, object: Object) -> Result<()> {
        world.read_pose(object, &mut self.locals)?;
        world.model_matrices(object, &mut self.matrices)?;
        for &Link { joint, bone, is_local } in &self.links {
            let local = &self.locals[joint];
            let is_kept = |joint: usize| self.given.get(joint).is_some_and(|given| is_near(given, &self.locals[joint]));
            if is_local && !is_kept(joint) {
                node.set_bone_pose_position(bone, vector3(local.translation));
                node.set_bone_pose_rotation(bone, quaternion(local.rotation));
                node.set_bone_pose_scale(bone, vector3(local.scale));
            } else if !is_local && !self.skeleton.chain_to_top(joint).all(is_kept) {
                node.set_bone_global_pose(bone, transform3d(self.base_in_node * self.matrices[joint]));
            }
        }
        Ok(())
    }
}

fn is_near(a: &Transform, b: &Transform) -> bool {
    const ROUNDING: f32 = 1e-6;
    a.translation.abs_diff_eq(b.translation, ROUNDING)
        && a.rotation.abs_diff_eq(b.rotation, ROUNDING)
        && a.scale.abs_diff_eq(b.scale, ROUNDING)
}
