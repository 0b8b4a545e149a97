//! glTF 2.0, as text or GLB, and VRM, which is GLB with extensions.
//!
//! Only the `gltf` crate's JSON types are used: its readers trust indices and lengths, and panic on bad ones.

mod accessor;
mod animation;
mod document;
mod extensions;
mod glb;
mod material;
mod mesh;
#[cfg(feature = "meshopt")]
mod meshopt;
mod springs;
mod tree;
mod uri;

use glam::{Mat4, Quat, Vec3};
use gltf::json;

use self::document::{Document, item};
use super::context::Context;
use super::draft::{Draft, Warnings};
use super::names::{self, make_unique, name_morph_targets};
use super::{Format, text};
use crate::Joint;
use crate::base::error::{Result, ensure, error};
use crate::base::limits::{MAX_NAME_BYTES, all_in_range};
use crate::base::transform::Transform;

pub(super) fn read_binary(bytes: &[u8], context: Context) -> Result<Draft> {
    let (json, binary) = glb::split(bytes)?;
    read(Document::parse(&text::decode(json), binary, context)?)
}

pub(super) fn read_text(json: &str, context: Context) -> Result<Draft> {
    read(Document::parse(json, None, context)?)
}

fn read(document: Document) -> Result<Draft> {
    let (nodes, options) = (&document.root.nodes, document.context.options);
    let mut warnings = Warnings::default();
    extensions::warn_of_missed(&document.json, &mut warnings);
    if options.source_fps.is_some() {
        warnings.push("the source fps is ignored, because glTF keys are timed in seconds".into());
    }

    let source_names: Vec<String> =
        nodes.iter().map(|node| names::checked(node.name.as_deref().unwrap_or_default())).collect::<Result<_>>()?;
    let bones = vrm_bones(&document);
    let names = make_unique(&source_names, |index| bones[index].map_or_else(|| format!("node{index}"), String::from));
    let mut joints = Vec::with_capacity(nodes.len());
    for ((node, name), parent) in nodes.iter().zip(&names).zip(parents(nodes)?) {
        joints.push(Joint::new(name, parent, rest(node, name, &mut warnings)?));
    }

    let targets: Vec<_> = (0..nodes.len()).map(|node| mesh::target_names(&document, node)).collect::<Result<_>>()?;
    let curves = name_morph_targets(&names, &targets);
    Ok(Draft {
        format: Format::Gltf,
        root: bones.iter().position(|&bone| bone == Some("hips")),
        meshes: mesh::read_all(&document, &names, &curves, &mut warnings)?,
        clips: animation::read_all(&document, &curves, &mut warnings)?,
        springs: springs::read(&document.json, &joints, &mut warnings)?,
        joints,
        source_names,
        unit: options.unit.unwrap_or(1.0),
        up: options.up.unwrap_or_default(),
        stated_unit: Some(1.0),
        stated_up: Some(super::UpAxis::Y),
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

/// For each node, the humanoid bone that a VRM says it is.
fn vrm_bones<'a>(document: &'a Document) -> Vec<Option<&'a str>> {
    let bones = |extension: &str| &document.json["extensions"][extension]["humanoid"]["humanBones"];
    let current = bones("VRMC_vrm").as_object().into_iter().flatten().map(|(name, bone)| (name.as_str(), bone));
    let legacy = bones("VRM").as_array().into_iter().flatten().filter_map(|bone| Some((bone["bone"].as_str()?, bone)));
    let mut of_nodes = vec![None; document.root.nodes.len()];
    for (name, bone) in current.chain(legacy).filter(|(name, _)| name.len() <= MAX_NAME_BYTES) {
        if let Some(slot) = document::index(&bone["node"]).and_then(|node| of_nodes.get_mut(node)) {
            slot.get_or_insert(name);
        }
    }
    of_nodes
}
