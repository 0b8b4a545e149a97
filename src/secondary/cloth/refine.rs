//! Splits long edges, and makes meshes from other meshes' vertices.

use std::collections::BTreeMap;
use std::ops::{Add, Mul};

use glam::Vec3;

use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_CLOTH_SHAPE_VERTICES, MAX_CLOTH_TRIANGLES, MAX_CLOTH_VERTICES};
use crate::rig::mesh::source::{MeshBinding, MeshSource, SkinningMethod};

/// New vertices, each midway between two earlier ones, and the triangles that use them.
pub(super) struct Refinement {
    midpoints: Vec<[u32; 2]>,
    pub indices: Vec<u32>,
}

impl Refinement {
    /// Halves each triangle's longest edge until none is too long. That keeps angles wide, and since an edge is split
    /// by its length alone, both its sides agree, across seams too.
    pub fn new(positions: &[Vec3], indices: &[u32], max_edge: Option<f32>) -> Result<Self> {
        let (mut positions, mut known) = (positions.to_vec(), BTreeMap::new());
        let mut refinement = Self { midpoints: Vec::new(), indices: Vec::new() };
        let mut waiting: Vec<[u32; 3]> = indices.as_chunks().0.iter().rev().copied().collect();
        while let Some(mut corners) = waiting.pop() {
            ensure!(
                positions.len() <= MAX_CLOTH_VERTICES
                    && refinement.indices.len() / 3 + waiting.len() <= MAX_CLOTH_TRIANGLES,
                LimitExceeded,
                "it would have over {MAX_CLOTH_VERTICES} vertices or {MAX_CLOTH_TRIANGLES} triangles"
            );
            let lengths =
                [0, 1, 2].map(|it| positions[corners[it] as usize].distance(positions[corners[(it + 1) % 3] as usize]));
            let longest = Vec3::from(lengths).max_position();
            if max_edge.is_none_or(|limit| lengths[longest] <= limit) {
                refinement.indices.extend(corners);
                continue;
            }
            corners.rotate_left(longest);
            let [a, b, c] = corners;
            let middle = *known.entry([a.min(b), a.max(b)]).or_insert_with(|| {
                refinement.midpoints.push([a, b]);
                positions.push((positions[a as usize] + positions[b as usize]) * 0.5);
                positions.len() as u32 - 1
            });
            waiting.extend([[middle, b, c], [a, middle, c]]);
        }
        Ok(refinement)
    }

    /// Refuses a mesh that would take far more memory once it is refined.
    pub fn check_size(&self, mesh: &MeshSource) -> Result<()> {
        let (vertices, shapes) =
            (mesh.positions.len() + self.midpoints.len(), mesh.morph_targets.len() + mesh.frames.len());
        ensure!(
            vertices.saturating_mul(shapes) <= MAX_CLOTH_SHAPE_VERTICES,
            LimitExceeded,
            "{vertices} vertices times {shapes} morph targets and frames is over the limit of {MAX_CLOTH_SHAPE_VERTICES}"
        );
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.midpoints.is_empty()
    }

    /// Gives each new vertex a mix of its two parents' values. An empty array stays empty.
    pub fn extend_with<T>(&self, values: &mut Vec<T>, mix: impl Fn(&T, &T) -> T) {
        if !values.is_empty() {
            self.midpoints.iter().for_each(|&[a, b]| values.push(mix(&values[a as usize], &values[b as usize])));
        }
    }

    pub fn extend<T: Copy + Add<Output = T> + Mul<f32, Output = T>>(&self, values: &mut Vec<T>) {
        self.extend_with(values, |&a, &b| (a + b) * 0.5);
    }

    /// The mesh with every attribute carried over to the new vertices.
    pub fn apply(&self, mut mesh: MeshSource) -> MeshSource {
        let count = mesh.positions.len();
        let unit = |a: &Vec3, b: &Vec3| (*a + *b).normalize_or(*a);
        self.extend(&mut mesh.positions);
        self.extend_with(&mut mesh.normals, unit);
        self.extend_with(&mut mesh.tangents, |a, b| unit(&a.truncate(), &b.truncate()).extend(a.w));
        self.extend(&mut mesh.uvs);
        self.extend(&mut mesh.colors);
        for frame in &mut mesh.frames {
            self.extend(&mut frame.positions);
            self.extend_with(&mut frame.normals, unit);
        }
        for target in &mut mesh.morph_targets {
            for changes in [&mut target.positions, &mut target.normals] {
                *changes = spread_out(&target.vertices, changes, count);
                self.extend(changes);
            }
            target.vertices = (0..target.positions.len() as u32).collect();
        }
        if let MeshBinding::Skinned { skin } = &mut mesh.binding {
            if let SkinningMethod::Blended { shares } = &mut skin.method {
                self.extend(shares);
            }
            let (width, pairs) =
                (skin.influences as usize, skin.indices.iter().copied().zip(skin.weights.iter().copied()));
            let mut mixes: Vec<Vec<(u16, f32)>> = pairs.collect::<Vec<_>>().chunks(width).map(<[_]>::to_vec).collect();
            self.extend_with(&mut mixes, |a, b| heaviest_of(a, b, width));
            (skin.indices, skin.weights) = mixes.into_iter().flatten().unzip();
        }
        mesh.indices.clone_from(&self.indices);
        mesh
    }
}

/// The mean of two vertices' skin weights, cut to the `width` heaviest, so that the mesh still fits the host's shader.
fn heaviest_of(a: &[(u16, f32)], b: &[(u16, f32)], width: usize) -> Vec<(u16, f32)> {
    let mut sums = BTreeMap::new();
    a.iter().chain(b).for_each(|&(joint, weight)| *sums.entry(joint).or_insert(0.0) += weight * 0.5);
    let mut mix: Vec<(u16, f32)> = sums.into_iter().collect();
    mix.sort_by(|a, b| b.1.total_cmp(&a.1));
    mix.resize(width, (0, 0.0));
    let total: f32 = mix.iter().map(|pair| pair.1).sum();
    mix.into_iter().map(|(joint, weight)| (joint, weight / total)).collect()
}

/// A sparse morph target's changes for every vertex, or for none if it has none.
fn spread_out(vertices: &[u32], changes: &[Vec3], count: usize) -> Vec<Vec3> {
    let mut all = vec![Vec3::ZERO; if changes.is_empty() { 0 } else { count }];
    vertices.iter().zip(changes).for_each(|(&vertex, &change)| all[vertex as usize] = change);
    all
}

/// Some of a mesh's vertices, with only what moves their positions.
pub(super) fn pick_vertices(mesh: &MeshSource, picks: &[u32]) -> MeshSource {
    fn pick<T: Copy>(values: &[T], width: usize, picks: &[u32]) -> Vec<T> {
        picks.iter().filter_map(|&it| values.get(it as usize * width..)?.get(..width)).flatten().copied().collect()
    }
    let mut picked = MeshSource::new(&mesh.name, pick(&mesh.positions, 1, picks), Vec::new());
    (picked.binding, picked.frames) = (mesh.binding.clone(), mesh.frames.clone());
    (picked.morph_targets, picked.frame_curve) = (mesh.morph_targets.clone(), mesh.frame_curve.clone());
    picked.frames.iter_mut().for_each(|frame| frame.positions = pick(&frame.positions, 1, picks));
    for target in &mut picked.morph_targets {
        target.positions = pick(&spread_out(&target.vertices, &target.positions, mesh.positions.len()), 1, picks);
        (target.vertices, target.normals) = ((0..target.positions.len() as u32).collect(), Vec::new());
    }
    if let MeshBinding::Skinned { skin } = &mut picked.binding {
        let width = skin.influences as usize;
        (skin.indices, skin.weights) = (pick(&skin.indices, width, picks), pick(&skin.weights, width, picks));
        if let SkinningMethod::Blended { shares } = &mut skin.method {
            *shares = pick(shares, 1, picks);
        }
    }
    picked
}
