//! Fits tapered capsules to the skin around a body's joints.

use std::sync::Arc;

use glam::{Mat3, Vec3};

use super::format::{CapsuleFormat, CollidersFormat, ShapeFormat};
use super::holder::scale_of;
use super::{ColliderShape, Colliders};
use crate::base::authored::authored_text;
use crate::base::error::{Result, ensure};
use crate::base::simd::FloatMode;
use crate::rig::mesh::source::MeshBinding;
use crate::rig::{Mesh, Skeleton};

/// Points of skin that a joint's capsules are fitted to.
const SAMPLES: usize = 300;
const MAX_PIECES: usize = 4;
/// Without a list, a joint with a smaller share of the skin gets no shape. That leaves out fingers.
const LEAST_SHARE: f32 = 0.01;

/// A joint to fit shapes to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FitPart {
    /// Its skin is every vertex on which it has the most weight.
    pub joint: String,
    /// Needed if the fit names a tag table.
    pub tag: Option<String>,
    /// How many capsules it gets, from 1 to 4. A flat trunk takes two.
    pub pieces: usize,
}

impl FitPart {
    /// One untagged capsule.
    pub fn new(joint: impl Into<String>) -> Self {
        Self { joint: joint.into(), tag: None, pieces: 1 }
    }
}

/// What [`Colliders::fit`] makes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FitSettings {
    /// The asset's name.
    pub name: String,
    /// With none, every joint that carries a hundredth of the skin gets one capsule.
    pub parts: Vec<FitPart>,
    /// The table of the parts' tags.
    pub tag_table: Option<String>,
    /// The asset's priority.
    pub priority: i32,
    /// About what share of each joint's skin ends up inside, from 0.05 to 0.99. The default is 0.8.
    pub coverage: f32,
}

impl FitSettings {
    /// The defaults.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), parts: Vec::new(), tag_table: None, priority: 0, coverage: 0.8 }
    }
}

impl Colliders {
    /// Fits tapered capsules to skinned or rigid meshes. It returns the asset's JSON, to save, edit or
    /// [load](crate::Library::load_json).
    pub fn fit(skeleton: &Skeleton, meshes: &[Arc<Mesh>], settings: &FitSettings) -> Result<String> {
        let (FitSettings { name, tag_table, priority, coverage, .. }, _mode) = (settings, FloatMode::standard());
        ensure!(
            (0.05..=0.99).contains(coverage),
            InvalidArgument,
            "the coverage is {coverage}, but must be from 0.05 to 0.99"
        );
        let mut skins = vec![Vec::new(); skeleton.joint_count()];
        meshes.iter().try_for_each(|mesh| gather(skeleton, mesh, &mut skins))?;
        let area = |skin: &[(Vec3, f32)]| skin.iter().map(|point| point.1).sum::<f32>();
        let (whole, mut parts) = (skins.iter().map(|skin| area(skin)).sum::<f32>(), settings.parts.clone());
        ensure!(whole > 0.0 && whole.is_finite(), InvalidArgument, "the meshes have no triangles that a joint carries");
        if parts.is_empty() {
            let large = skeleton.joints().iter().zip(&skins).filter(|(_, skin)| area(skin) >= LEAST_SHARE * whole);
            parts.extend(large.map(|(joint, _)| FitPart::new(&joint.name)));
        }
        let mut shapes = Vec::new();
        for FitPart { joint, tag, pieces } in parts {
            let skin = &skins[skeleton.joint_index(&joint)?];
            ensure!(area(skin) > 0.0, InvalidArgument, "no part of these meshes follows \"{joint}\" most");
            ensure!(
                (1..=MAX_PIECES).contains(&pieces),
                InvalidArgument,
                "\"{joint}\" has {pieces} pieces, but must have 1 to {MAX_PIECES}"
            );
            ensure!(
                tag.is_some() == tag_table.is_some(),
                InvalidArgument,
                "\"{joint}\" needs both a tag and a tag table, or neither"
            );
            for piece in fit_pieces(&evenly(skin, area(skin)), pieces, *coverage) {
                let [a, b, c, x, y, z, radius, far] = piece.map(|value| (value * 1e4).round() / 1e4);
                let (radius, to_radius) = (radius.max(1e-4), Some(far.max(1e-4)));
                let capsule = Some(CapsuleFormat { from: [a, b, c], to: [x, y, z], to_joint: None, radius, to_radius });
                shapes.push(ShapeFormat {
                    tag: tag.clone(),
                    joint: Some(joint.clone()),
                    capsule,
                    ..Default::default()
                });
            }
        }
        let format =
            CollidersFormat { tag_table: tag_table.clone(), priority: *priority, shapes, ..Default::default() };
        Ok(authored_text::<Self>(name, &format))
    }
}

/// Adds points of a mesh, each with the area that it stands for, to the joints that they follow most.
fn gather(skeleton: &Skeleton, mesh: &Mesh, skins: &mut [Vec<(Vec3, f32)>]) -> Result<()> {
    let leader = |vertex: usize| mesh.weights(vertex).max_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |it| it.0);
    let mesh = mesh.source();
    let (rest, mut carriers) = (skeleton.rest_matrices(), Vec::new());
    let mut carry = |name: &str, inverse_bind: glam::Mat4| {
        let joint = skeleton.joint_index(name).map_err(|error| error.within(format_args!("mesh \"{}\"", mesh.name)));
        joint.map(|joint| carriers.push((joint, inverse_bind, scale_of(&rest[joint]))))
    };
    match &mesh.binding {
        MeshBinding::Base => return Ok(()),
        MeshBinding::Rigid { joint } => carry(joint, glam::Mat4::IDENTITY)?,
        MeshBinding::Skinned { skin } => {
            skin.joints.iter().zip(&skin.inverse_binds).try_for_each(|(name, &matrix)| carry(name, matrix))?;
        }
    }
    for &[a, b, c] in mesh.indices.as_chunks().0 {
        for corners in [[a, b, c], [b, c, a], [c, a, b]] {
            let (joint, inverse_bind, scale) = carriers[leader(corners[0] as usize)];
            let [near, left, right] =
                corners.map(|it| inverse_bind.transform_point3(mesh.positions[it as usize]) * scale);
            let area = (left - near).cross(right - near).length() / 6.0;
            skins[joint].push((near * (2.0 / 3.0) + (left + right) / 6.0, area));
        }
    }
    Ok(())
}

/// Picks points by area, so that a finely meshed face does not outweigh the rest of a head.
fn evenly(skin: &[(Vec3, f32)], area: f32) -> Vec<Vec3> {
    let (mut points, mut covered) = (Vec::new(), 0.5);
    for &(point, share) in skin {
        covered += share / area * SAMPLES as f32;
        points.resize((covered as usize).clamp(points.len(), SAMPLES), point);
    }
    points
}

/// Both ends, then both radii.
type Piece = [f32; 8];

fn fit_pieces(points: &[Vec3], count: usize, coverage: f32) -> Vec<Piece> {
    let middle = points.iter().sum::<Vec3>() / points.len() as f32;
    let axes = principal_axes(points, middle);
    let spreads = axes.map(|axis| points.iter().map(|&point| (point - middle).dot(axis).abs()).fold(1e-4, f32::max));
    let start = |along: usize, across: usize| -> Vec<Piece> {
        let radius = 0.8 * spreads[2];
        let half = axes[along] * (spreads[along] - radius);
        let piece = |index: usize| {
            let shift = if count == 1 { 0.0 } else { 2.0 * index as f32 / (count - 1) as f32 - 1.0 };
            let center = middle + axes[across] * shift * (spreads[across] - radius);
            let ([a, b, c], [x, y, z]) = ((center - half).to_array(), (center + half).to_array());
            [a, b, c, x, y, z, radius, radius]
        };
        (0..count).map(piece).collect()
    };
    let (first, second) =
        (refine(start(0, 1), points, coverage, spreads[0]), refine(start(1, 0), points, coverage, spreads[0]));
    if first.0 <= second.0 { first.1 } else { second.1 }
}

/// The directions in which points spread, widest first.
fn principal_axes(points: &[Vec3], middle: Vec3) -> [Vec3; 3] {
    let outer = |offset: Vec3| Mat3::from_cols(offset * offset.x, offset * offset.y, offset * offset.z);
    let spread = points.iter().fold(Mat3::ZERO, |sum, &point| sum + outer(point - middle));
    let widest = |from: Vec3, beside: Vec3| {
        (0..32).fold(from, |axis, _| (spread * axis - beside * (spread * axis).dot(beside)).normalize_or(axis))
    };
    let first = widest(Vec3::new(0.48, 0.6, 0.64), Vec3::ZERO);
    let (side, front) = first.any_orthonormal_pair();
    let second = widest(side * 0.6 + front * 0.8, first);
    [first, second, first.cross(second)]
}

/// Moves one number at a time while that brings the surface nearer the points, in ever smaller steps.
fn refine(mut pieces: Vec<Piece>, points: &[Vec3], coverage: f32, size: f32) -> (f32, Vec<Piece>) {
    let (low, high) = points.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &it| (low.min(it), high.max(it)));
    let shape = |&[a, b, c, x, y, z, first, second]: &Piece| ColliderShape::Capsule {
        from: Vec3::new(a, b, c),
        to: Vec3::new(x, y, z),
        radii: [first, second],
    };
    // Weighing the two sides unevenly leaves that share of the points inside.
    let miss = |piece: &Piece, others: &[f32]| -> f32 {
        let shape = shape(piece);
        let distances = points.iter().zip(others).map(|(&point, &other)| shape.distance(point).min(other));
        distances.map(|distance| (distance * coverage).max(distance * (coverage - 1.0))).sum()
    };
    let mut least = f32::MAX;
    for round in 0..28 {
        let step = size * 0.25 / (1 << (round / 4)) as f32;
        for index in 0..pieces.len() {
            let others = || pieces.iter().enumerate().filter(|(other, _)| *other != index).map(|(_, it)| shape(it));
            let others: Vec<f32> =
                points.iter().map(|&point| others().fold(f32::MAX, |near, it| near.min(it.distance(point)))).collect();
            least = miss(&pieces[index], &others);
            for (number, step) in (0..8).flat_map(|number| [(number, step), (number, -step)]) {
                let mut trial = pieces[index];
                // A limb's skin is an open tube, which would let its capsule grow out of both ends.
                let (floor, ceiling) =
                    if number < 6 { (low[number % 3], high[number % 3]) } else { (0.02 * size, 2.0 * size) };
                trial[number] = (trial[number] + step).max(floor).min(ceiling);
                let missed = miss(&trial, &others);
                if missed < least {
                    (least, pieces[index]) = (missed, trial);
                }
            }
        }
    }
    (least, pieces)
}
