//! What each reader produces, and the steps that all formats share on the way to a [`Model`].

use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Mat4, Quat, Vec3, Vec4};

use super::model::{Format, Model, ModelMesh};
use super::names::make_unique;
use super::options::{Options, UpAxis};
use crate::base::error::Result;
use crate::{ClipSource, Joint, Mesh, MeshBinding, MeshSource, RotationKeys, Skeleton, SkinningMethod};

/// A lighter weight does not make a vertex part of a joint's skin.
const SKIN_WEIGHT: f32 = 0.1;
const MAX_WARNINGS: usize = 100;

/// A mesh whose name is still its node's.
pub(super) struct DraftMesh {
    pub node: usize,
    pub primitive: usize,
    pub source: MeshSource,
}

/// Warnings without repeats, and never more than can be read.
#[derive(Default)]
pub(super) struct Warnings(Vec<String>);

impl Warnings {
    pub fn push(&mut self, warning: String) {
        if self.0.len() < MAX_WARNINGS && !self.0.contains(&warning) {
            self.0.push(warning);
            if self.0.len() == MAX_WARNINGS {
                self.0.push("further warnings are left out".into());
            }
        }
    }
}

/// A file's content, in its own unit and axes. Joint names are unique already, since meshes refer to them.
#[derive(Default)]
pub(super) struct Draft {
    pub format: Format,
    pub joints: Vec<Joint>,
    pub source_names: Vec<String>,
    /// The hips, if the file says.
    pub root: Option<usize>,
    pub meshes: Vec<DraftMesh>,
    pub clips: Vec<ClipSource>,
    pub springs: super::springs::Springs,
    pub unit: f32,
    pub unit_guessed: bool,
    pub up: UpAxis,
    pub up_guessed: bool,
    /// Whether the reader has turned everything to Y up already.
    pub is_upright: bool,
    /// Whether the rest pose has Y up even if the motion does not. Clips must then key the top joints' rotations.
    pub rest_is_upright: bool,
    pub frame_rate: Option<f32>,
    pub warnings: Warnings,
}

impl Draft {
    /// Converts to metres and Y up, names the assets and builds them.
    pub fn finish(mut self, name: &str, options: &Options) -> Result<Model> {
        if self.unit != 1.0 {
            self.scale_to_metres();
        }
        if self.up == UpAxis::Z && !self.is_upright {
            self.stand_up();
        }
        let prefix = &options.prefix;
        let full_name = format!("{prefix}{name}");
        let bare = Skeleton::new(&full_name, self.joints.clone(), self.root)?;

        let mesh_names: Vec<&str> = self.meshes.iter().map(|part| bare.joints()[part.node].name.as_str()).collect();
        let mesh_names = make_unique(&mesh_names, |index| index.to_string());
        let mut meshes = Vec::with_capacity(self.meshes.len());
        for (DraftMesh { node, primitive, mut source }, mesh_name) in self.meshes.into_iter().zip(mesh_names) {
            source.name = format!("{full_name}/{mesh_name}");
            if let (MeshBinding::Skinned { skin }, true) = (&mut source.binding, options.dual_quaternions) {
                skin.method = SkinningMethod::DualQuaternion;
            }
            meshes.push(ModelMesh { node, primitive, mesh: Mesh::new(source)? });
        }

        let skeleton = if meshes.is_empty() {
            bare
        } else {
            let deforms = measure_skin(&bare, &meshes, &mut self.joints)?;
            Skeleton::new(full_name, self.joints, self.root.or_else(|| find_hips(&bare, &deforms)))?
        };

        let given: Vec<&str> = self.clips.iter().map(|clip| clip.name.as_str()).collect();
        let unnamed = |index| if given.len() == 1 { name.to_owned() } else { format!("{name}_{index}") };
        let clip_names = make_unique(&given, unnamed);
        for (clip, clip_name) in self.clips.iter_mut().zip(clip_names) {
            clip.name = format!("{prefix}{clip_name}");
            clip.sampler(&skeleton)?;
        }
        Ok(Model {
            name: name.to_owned(),
            format: self.format,
            authored: self.springs.convert(&skeleton, self.unit, &mut self.warnings),
            skeleton,
            source_names: self.source_names,
            meshes,
            clips: self.clips,
            unit: self.unit,
            unit_guessed: self.unit_guessed,
            up: self.up,
            up_guessed: self.up_guessed,
            frame_rate: self.frame_rate,
            warnings: self.warnings.0,
        })
    }

    fn scale_to_metres(&mut self) {
        let unit = self.unit;
        for joint in &mut self.joints {
            joint.rest.translation *= unit;
            joint.tip = joint.tip.map(|tip| tip * unit);
        }
        for DraftMesh { source, .. } in &mut self.meshes {
            let shapes = source.morph_targets.iter_mut().flat_map(|target| &mut target.positions);
            source.positions.iter_mut().chain(shapes).for_each(|position| *position *= unit);
            if let MeshBinding::Skinned { skin } = &mut source.binding {
                skin.inverse_binds.iter_mut().for_each(|matrix| matrix.w_axis *= Vec3::splat(unit).extend(1.0));
            }
        }
        for track in self.clips.iter_mut().flat_map(|clip| &mut clip.joints) {
            track.translation = track.translation.as_ref().map(|keys| keys.map(|value| value * unit));
        }
    }

    /// Turns only the top joints, so that every joint keeps the local axes that its author gave it.
    fn stand_up(&mut self) {
        let turn = Quat::from_xyzw(-FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2);
        let turn_point = |point: Vec3| Vec3::new(point.x, point.z, -point.y);
        for track in self.clips.iter_mut().flat_map(|clip| &mut clip.joints) {
            if self.joints[track.joint].parent.is_some() {
                continue;
            }
            track.translation = track.translation.as_ref().map(|keys| keys.map(turn_point));
            // Every reader makes quaternion keys.
            if let Some(RotationKeys::Quaternion(keys)) = &mut track.rotation {
                *keys = keys.map(|value| Vec4::from(turn * Quat::from_vec4(value)));
            }
        }
        for joint in self.joints.iter_mut().filter(|joint| joint.parent.is_none()) {
            joint.rest.translation = turn_point(joint.rest.translation);
            if !self.rest_is_upright {
                joint.rest.rotation = turn * joint.rest.rotation;
            }
        }
    }
}

/// Sets each joint's skin radius, and returns which joints deform a skin.
fn measure_skin(skeleton: &Skeleton, meshes: &[ModelMesh], joints: &mut [Joint]) -> Result<Vec<bool>> {
    let rest = skeleton.rest_matrices();
    let mut deforms = vec![false; joints.len()];
    let mut reach = |joint: usize, local: Vec3| {
        let radius = &mut joints[joint].skin_radius;
        *radius = radius.max(rest[joint].transform_vector3(local).length());
    };
    for source in meshes.iter().map(|part| part.mesh.source()) {
        match &source.binding {
            MeshBinding::Base => {}
            MeshBinding::Rigid { joint } => {
                let joint = skeleton.joint_index(joint)?;
                source.positions.iter().for_each(|&position| reach(joint, position));
            }
            MeshBinding::Skinned { skin } => {
                let bound = skin.joints.iter().zip(&skin.inverse_binds);
                let bound: Vec<(usize, &Mat4)> =
                    bound.map(|(name, matrix)| Ok((skeleton.joint_index(name)?, matrix))).collect::<Result<_>>()?;
                for (slot, (&index, &weight)) in skin.indices.iter().zip(&skin.weights).enumerate() {
                    if weight >= SKIN_WEIGHT {
                        let (joint, inverse_bind) = bound[index as usize];
                        deforms[joint] = true;
                        reach(joint, inverse_bind.transform_point3(source.positions[slot / skin.influences as usize]));
                    }
                }
            }
        }
    }
    Ok(deforms)
}

/// Finds the hips among the joints that deform the skin, which IK handles and mesh nodes cannot mislead.
fn find_hips(skeleton: &Skeleton, deforms: &[bool]) -> Option<usize> {
    let mut below: Vec<usize> = deforms.iter().map(|&deforms| deforms.into()).collect();
    let total: usize = below.iter().sum();
    for joint in skeleton.parents_first().rev() {
        if let Some(parent) = skeleton.parent(joint) {
            below[parent] += below[joint];
        }
    }
    let mut trunk = skeleton.parents_first().filter(|&joint| 2 * below[joint] > total);
    let named = trunk.find(|&joint| {
        let name = skeleton.joints()[joint].name.to_lowercase();
        name.contains("hip") || name.contains("pelvis")
    });
    named.or_else(|| skeleton.parents_first().find(|&joint| deforms[joint] && 2 * below[joint] > total))
}
