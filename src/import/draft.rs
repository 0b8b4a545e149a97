//! What each reader produces, and the steps that all formats share on the way to a [`Model`].

use std::collections::BTreeMap;
use std::f32::consts::FRAC_1_SQRT_2;

use glam::{Quat, Vec3, Vec4};

use super::context::Context;
use super::model::{Format, Model, ModelMesh};
use super::names::make_unique;
use super::options::UpAxis;
use super::skin::{find_hips, measure_skin};
use crate::base::error::Result;
use crate::rig::clip::MEASURED_JOINT_BYTES;
use crate::{ClipSource, Joint, Mesh, MeshBinding, MeshSource, RotationKeys, Skeleton, SkinningMethod};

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
    pub stated_unit: Option<f32>,
    pub stated_up: Option<UpAxis>,
    /// Whether the reader has turned everything to Y up already.
    pub is_upright: bool,
    /// Whether the rest pose has Y up even if the motion does not. Clips must then key the top joints' rotations.
    pub rest_is_upright: bool,
    pub frame_rate: Option<f32>,
    pub warnings: Warnings,
}

impl Draft {
    /// Converts to metres and Y up, names the assets and builds them.
    pub fn finish(mut self, name: &str, Context { options, budget, .. }: Context) -> Result<Model> {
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
        let mut textures = BTreeMap::new();
        for (DraftMesh { node, primitive, mut source }, mesh_name) in self.meshes.into_iter().zip(mesh_names) {
            source.name = format!("{full_name}/{mesh_name}");
            if let (MeshBinding::Skinned { skin }, true) = (&mut source.binding, options.dual_quaternions) {
                skin.method = SkinningMethod::DualQuaternion;
            }
            // Thousands of meshes can share one image.
            let texture_hash = (source.material.texture.as_ref())
                .map(|texture| *textures.entry(texture.bytes.as_ptr()).or_insert_with(|| texture.content_hash()));
            meshes.push(ModelMesh { node, primitive, mesh: Mesh::with_texture_hash(source, texture_hash)? });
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
            let frames = clip.timelines().map(<[f32]>::len).max().unwrap_or_default();
            budget.spend(
                frames.saturating_mul(skeleton.joint_count()),
                MEASURED_JOINT_BYTES,
                "joints in all frames",
            )?;
        }
        ClipSource::share_budget(&mut self.clips, budget.input());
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
            stated_unit: self.stated_unit,
            stated_up: self.stated_up,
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
