//! The meshes' vertices in the reference pose, each with the joint that moves it most.

use std::sync::Arc;

use glam::{Mat4, Vec3};

use crate::base::error::Result;
use crate::base::transform::Transform;
use crate::ragdoll::build::owners;
use crate::rig::mesh::source::MeshBinding;
use crate::rig::{Mesh, Skeleton};

/// Fewer vertices than this say nothing about a body's shape.
const FEWEST: usize = 8;

pub(super) struct Flesh(Vec<(usize, Vec3)>);

impl Flesh {
    pub fn new(skeleton: &Skeleton, frames: &[Transform], meshes: &[Arc<Mesh>]) -> Result<Self> {
        let mut vertices = Vec::new();
        for mesh in meshes {
            let joints =
                mesh.palette_joints().iter().map(|name| skeleton.joint_index(name)).collect::<Result<Vec<_>>>();
            let joints = joints.map_err(|error| error.within(format_args!("mesh \"{}\"", mesh.name())))?;
            let positions = mesh.source().positions.iter();
            match &mesh.source().binding {
                MeshBinding::Skinned { skin } => {
                    let bound = joints.iter().zip(&skin.inverse_binds);
                    let palette: Vec<Mat4> =
                        bound.map(|(&joint, inverse)| frames[joint].to_matrix() * *inverse).collect();
                    for (vertex, position) in positions.enumerate() {
                        let influences = || mesh.weights(vertex);
                        let place = influences()
                            .map(|(index, weight)| palette[index].transform_point3(*position) * weight)
                            .sum();
                        vertices
                            .extend(influences().max_by(|a, b| a.1.total_cmp(&b.1)).map(|it| (joints[it.0], place)));
                    }
                }
                MeshBinding::Rigid { .. } => {
                    vertices.extend(positions.map(|&it| (joints[0], frames[joints[0]].transform_point(it))));
                }
                MeshBinding::Base => {}
            }
        }
        Ok(Self(vertices))
    }

    /// For each of these joints, the vertices that it carries and none of the others below it does.
    pub fn shared_among(&self, skeleton: &Skeleton, joints: &[usize]) -> Vec<Cloud> {
        let owners = owners(skeleton, joints);
        let mut clouds = vec![Cloud::default(); joints.len()];
        for &(joint, place) in &self.0 {
            owners[joint].into_iter().for_each(|owner: usize| clouds[owner].0.push(place));
        }
        clouds
    }
}

/// The vertices of one body.
#[derive(Clone, Default)]
pub(super) struct Cloud(Vec<Vec3>);

impl Cloud {
    fn quantile(&self, share: f32, measure: impl Fn(Vec3) -> f32) -> Option<f32> {
        let mut values: Vec<f32> = self.0.iter().map(|&place| measure(place)).collect();
        values.sort_unstable_by(f32::total_cmp);
        (values.len() >= FEWEST).then(|| values[(share * (values.len() - 1) as f32) as usize])
    }

    /// How far it reaches along a direction, leaving out a share of stray vertices at each end.
    pub fn span(&self, direction: Vec3, stray: f32) -> Option<[f32; 2]> {
        Some([self.quantile(stray, |it| it.dot(direction))?, self.quantile(1.0 - stray, |it| it.dot(direction))?])
    }

    /// Its typical distance from a bone, leaving out what lies past the bone's ends.
    pub fn radius_about(&self, from: Vec3, to: Vec3) -> Option<f32> {
        let (axis, length) = (to - from).normalize_and_length();
        let beside =
            self.0.iter().copied().filter(|&it| (0.1 * length..=0.9 * length).contains(&(it - from).dot(axis)));
        let distance = |place: Vec3| (place - from).reject_from_normalized(axis).length();
        Self(beside.collect()).quantile(0.5, distance).or_else(|| self.quantile(0.5, distance))
    }
}
