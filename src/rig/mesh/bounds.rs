//! Boxes that hold a deformed mesh, found without touching its vertices.

use std::collections::BTreeMap;

use glam::{Mat3, Mat4, Vec3};

use super::source::{MeshBinding, MeshSource, SkinningMethod};
use super::{Deformation, Mesh};
use crate::rig::pose::Matrix;

/// An axis-aligned box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The corner with the lowest coordinates.
    pub min: Vec3,
    /// The corner with the highest coordinates.
    pub max: Vec3,
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self { min: Vec3::MAX, max: Vec3::MIN };

    pub(crate) fn including(self, point: Vec3) -> Self {
        self.union(Self { min: point, max: point })
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    fn transformed(self, matrix: &Mat4) -> Self {
        let center = matrix.transform_point3(0.5 * (self.min + self.max));
        let half = Mat3::from_mat4(*matrix).abs() * (0.5 * (self.max - self.min));
        Self { min: center - half, max: center + half }
    }
}

/// A skinned vertex is a weighted mean of rigidly moved copies, so it lies within its joints' moved boxes.
#[derive(Debug)]
pub(super) struct Extents {
    /// For each palette entry in use, the box of its vertices in every frame, in mesh space.
    boxes: Vec<(usize, Bounds)>,
    /// Dual quaternions swing a vertex out from between its copies, by less than their distance apart.
    /// For a skin that uses them: the box of the vertices that each two palette entries share.
    seams: Vec<([usize; 2], Bounds)>,
    /// For each morph target, the box of its changes.
    morphs: Vec<Bounds>,
}

impl Extents {
    pub fn new(mesh: &MeshSource) -> Self {
        let mut boxes = vec![Bounds::EMPTY; super::palette_joints(mesh).len().max(1)];
        let mut seams = BTreeMap::new();
        let shapes = mesh.frames.iter().map(|frame| &frame.positions).chain([&mesh.positions]);
        for (vertex, &position) in shapes.flat_map(|positions| positions.iter().enumerate()) {
            if let MeshBinding::Skinned { skin } = &mesh.binding {
                let slots = vertex * skin.influences as usize..(vertex + 1) * skin.influences as usize;
                let heaviest = skin.indices[slots.start] as usize;
                for entry in slots.filter(|&slot| skin.weights[slot] > 0.0).map(|slot| skin.indices[slot] as usize) {
                    boxes[entry] = boxes[entry].including(position);
                    if skin.method != SkinningMethod::Linear && entry != heaviest {
                        let seam = seams.entry([entry.min(heaviest), entry.max(heaviest)]).or_insert(Bounds::EMPTY);
                        *seam = seam.including(position);
                    }
                }
            } else {
                boxes[0] = boxes[0].including(position);
            }
        }
        let still = Bounds { min: Vec3::ZERO, max: Vec3::ZERO };
        Self {
            boxes: boxes.into_iter().enumerate().filter(|entry| entry.1 != Bounds::EMPTY).collect(),
            seams: seams.into_iter().collect(),
            morphs: mesh
                .morph_targets
                .iter()
                .map(|it| it.positions.iter().copied().fold(still, Bounds::including))
                .collect(),
        }
    }
}

impl Mesh {
    /// A box in base space that holds every deformed vertex.
    pub(crate) fn bounds(&self, deformation: &Deformation) -> Bounds {
        let (mut below, mut above) = (Vec3::ZERO, Vec3::ZERO);
        for (weight, changes) in self.morph_weights(deformation.curve).zip(&self.extents.morphs) {
            below += (changes.min * weight).min(changes.max * weight);
            above += (changes.min * weight).max(changes.max * weight);
        }
        let palette = Matrix::as_mat4s(deformation.palette);
        let morphed = |own: &Bounds| Bounds { min: own.min + below, max: own.max + above };
        let linear = self.extents.boxes.iter().fold(Bounds::EMPTY, |all, (entry, own)| {
            all.union(palette.get(*entry).map_or(morphed(own), |matrix| morphed(own).transformed(matrix)))
        });
        self.extents.seams.iter().fold(linear, |all, ([a, b], shared)| {
            let apart = morphed(shared).transformed(&(palette[*a] - palette[*b]));
            let swing = apart.max.max(-apart.min).length();
            let copies = morphed(shared).transformed(&palette[*a]).union(morphed(shared).transformed(&palette[*b]));
            all.union(Bounds { min: copies.min - swing, max: copies.max + swing })
        })
    }
}
