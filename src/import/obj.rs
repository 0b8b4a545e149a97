//! Wavefront OBJ, as levels come in it. Only the shape is read: each face is flat, and has no material.

use glam::Vec3;

use super::draft::{Draft, DraftMesh};
use super::model::Format;
use super::options::Options;
use super::text::quote;
use crate::base::error::{Result, ensure, error};
use crate::base::limits::{MAX_VERTICES, all_in_range};
use crate::base::transform::Transform;
use crate::{Joint, MeshBinding, MeshSource};

const NODE: &str = "geometry";

/// Each line's number, and its words before any comment.
fn lines(text: &str) -> impl Iterator<Item = (usize, std::str::SplitWhitespace<'_>)> {
    let end = if text.contains('\n') { '\n' } else { '\r' };
    (1..).zip(text.split(end).map(|line| line.split('#').next().unwrap_or_default().split_whitespace()))
}

pub(super) fn recognizes(text: &str) -> bool {
    let first = lines(text).find_map(|(_, mut words)| words.next());
    first.is_some_and(|word| ["v", "vt", "vn", "o", "g", "s", "mtllib", "usemtl"].contains(&word))
}

pub(super) fn read(text: &str, options: &Options) -> Result<Draft> {
    let (mut vertices, mut source) = (Vec::new(), MeshSource::default());
    for (number, mut words) in lines(text) {
        let read = match words.next() {
            Some("v") => vertex(words).map(|vertex| vertices.push(vertex)),
            Some("f") => face(words, &vertices, &mut source),
            _ => Ok(()),
        };
        read.map_err(|error| error.within(format_args!("line {number}")))?;
    }
    ensure!(!source.indices.is_empty(), InvalidData, "it has no faces");
    source.binding = MeshBinding::Rigid { joint: NODE.into() };
    Ok(Draft {
        format: Format::Obj,
        joints: vec![Joint::new(NODE, None, Transform::IDENTITY)],
        source_names: vec![NODE.into()],
        meshes: vec![DraftMesh { node: 0, primitive: 0, source }],
        unit: options.unit.unwrap_or(1.0),
        unit_guessed: options.unit.is_none(),
        up: options.up.unwrap_or_default(),
        up_guessed: options.up.is_none(),
        ..Draft::default()
    })
}

fn vertex<'a>(mut words: impl Iterator<Item = &'a str>) -> Result<Vec3> {
    let mut coordinates = [0.0; 3];
    for coordinate in &mut coordinates {
        let word = words.next().ok_or_else(|| error!(InvalidData, "a vertex needs three numbers"))?;
        *coordinate = word.parse().map_err(|_| error!(InvalidData, "{} is not a number", quote(word)))?;
    }
    ensure!(all_in_range(&coordinates), InvalidData, "the vertex is not finite or is too large");
    Ok(coordinates.into())
}

/// Adds a face as a fan of triangles, with corners of its own.
fn face<'a>(words: impl Iterator<Item = &'a str>, vertices: &[Vec3], source: &mut MeshSource) -> Result<()> {
    let (first, known) = (source.positions.len(), vertices.len());
    for word in words {
        let fits = source.positions.len() < MAX_VERTICES;
        ensure!(fits, LimitExceeded, "its faces have more corners than the limit of {MAX_VERTICES}");
        let index = word.split('/').next().and_then(|index| index.parse::<isize>().ok());
        let index =
            index.and_then(|it| if it < 0 { known.checked_add_signed(it) } else { (it as usize).checked_sub(1) });
        let missing = || error!(InvalidData, "{} is none of the {known} vertices so far", quote(word));
        source.positions.push(*index.and_then(|index| vertices.get(index)).ok_or_else(missing)?);
    }
    let (corners, end) = (&source.positions[first..], source.positions.len());
    ensure!(corners.len() >= 3, InvalidData, "a face needs three corners, but this has {}", corners.len());
    let area: Vec3 = corners.windows(2).map(|edge| (edge[0] - corners[0]).cross(edge[1] - corners[0])).sum();
    source.normals.resize(end, area.normalize_or(Vec3::Y));
    source.indices.extend((first + 2..end).flat_map(|last| [first, last - 1, last].map(|index| index as u32)));
    Ok(())
}
