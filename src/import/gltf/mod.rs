//! glTF 2.0, as text or GLB, and VRM, which is GLB with extensions.
//!
//! Only the `gltf` crate's JSON types are used: its readers trust indices and lengths, and panic on bad ones.

mod accessor;
mod animation;
mod document;
mod material;
mod mesh;
#[cfg(feature = "meshopt")]
mod meshopt;
mod springs;

use glam::{Mat4, Quat, Vec3};
use gltf::json;

use self::document::{Document, item};
use super::draft::{Draft, Warnings};
use super::folder::Folder;
use super::names::{make_unique, name_morph_targets};
use super::{Format, Options, text};
use crate::Joint;
use crate::base::error::{Result, ensure, error};
use crate::base::limits::{MAX_JOINTS, all_in_range};
use crate::base::transform::Transform;

pub(super) fn read_binary(bytes: &[u8], folder: Folder, options: &Options) -> Result<Draft> {
    let (json, binary) = document::split_glb(bytes)?;
    read(Document::parse(&text::decode(json), binary, folder)?, options)
}

pub(super) fn read_text(json: &str, folder: Folder, options: &Options) -> Result<Draft> {
    read(Document::parse(json, None, folder)?, options)
}

fn read(document: Document, options: &Options) -> Result<Draft> {
    let nodes = &document.root.nodes;
    ensure!(!nodes.is_empty(), InvalidData, "it has no nodes");
    ensure!(nodes.len() <= MAX_JOINTS, LimitExceeded, "it has {} nodes, over the limit of {MAX_JOINTS}", nodes.len());
    let mut warnings = Warnings::default();
    if options.source_fps.is_some() {
        warnings.push("the source fps is ignored, because glTF keys are timed in seconds".into());
    }

    let source_names: Vec<String> = nodes.iter().map(|node| node.name.clone().unwrap_or_default()).collect();
    let bones = vrm_bones(&document);
    let names = make_unique(&source_names, |index| match bones.iter().find(|(_, node)| *node == index) {
        Some((bone, _)) => (*bone).to_owned(),
        None => format!("node{index}"),
    });
    let mut joints = Vec::with_capacity(nodes.len());
    for ((node, name), parent) in nodes.iter().zip(&names).zip(parents(nodes)?) {
        joints.push(Joint::new(name, parent, rest(node, name, &mut warnings)?));
    }

    let targets: Vec<_> = (0..nodes.len()).map(|node| mesh::target_names(&document, node)).collect::<Result<_>>()?;
    let curves = name_morph_targets(&names, &targets);
    Ok(Draft {
        format: Format::Gltf,
        root: bones.iter().find(|&&(bone, node)| bone == "hips" && node < nodes.len()).map(|&(_, node)| node),
        meshes: mesh::read_all(&document, &names, &curves, &mut warnings)?,
        clips: animation::read_all(&document, &curves, &mut warnings)?,
        springs: springs::read(&document.json, &joints, &mut warnings),
        joints,
        source_names,
        unit: options.unit.unwrap_or(1.0),
        up: options.up.unwrap_or_default(),
        warnings,
        ..Draft::default()
    })
}

fn parents(nodes: &[json::Node]) -> Result<Vec<Option<u16>>> {
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        for &child in node.children.iter().flatten() {
            item(nodes, child, "node").map_err(|error| error.within(format_args!("the children of node {index}")))?;
            if let Some(other) = parents[child.value()].replace(index as u16).filter(|&other| other as usize != index) {
                let cause = "so the nodes form a cycle or are not a tree";
                return Err(error!(InvalidData, "node {child} is a child of both {other} and {index}, {cause}"));
            }
        }
    }
    Ok(parents)
}

fn rest(node: &json::Node, name: &str, warnings: &mut Warnings) -> Result<Transform> {
    // Some exporters write an identity matrix beside the real translation, rotation and scale.
    let Some(matrix) = node.matrix.map(|m| Mat4::from_cols_array(&m)).filter(|&matrix| matrix != Mat4::IDENTITY) else {
        return Ok(Transform {
            translation: node.translation.map_or(Vec3::ZERO, Vec3::from),
            rotation: node.rotation.map_or(Quat::IDENTITY, |rotation| Quat::from_array(rotation.0)),
            scale: node.scale.map_or(Vec3::ONE, Vec3::from),
        });
    };
    ensure!(
        all_in_range(&matrix.to_cols_array()),
        InvalidData,
        "the matrix of \"{name}\" is not finite or is too large"
    );
    let rest = Transform::from_matrix(&matrix);
    if !rest.to_matrix().abs_diff_eq(matrix, 1e-3 * rest.scale.abs().max_element()) {
        warnings.push(format!("the matrix of \"{name}\" has shear or perspective, which is dropped"));
    }
    Ok(rest)
}

/// A VRM avatar's humanoid bones, each with its node.
fn vrm_bones<'a>(document: &'a Document) -> Vec<(&'a str, usize)> {
    let bones = |extension: &str| &document.json["extensions"][extension]["humanoid"]["humanBones"];
    let current = bones("VRMC_vrm").as_object().into_iter().flatten().map(|(name, bone)| (name.as_str(), bone));
    let legacy = bones("VRM").as_array().into_iter().flatten().filter_map(|bone| Some((bone["bone"].as_str()?, bone)));
    current.chain(legacy).filter_map(|(name, bone)| Some((name, document::index(&bone["node"])?))).collect()
}
