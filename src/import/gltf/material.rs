//! The little of a material that a viewer needs. A flaw here is never more than a warning.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine2, Vec2, Vec4};
use gltf::json::Index;
use serde_json::Value;

use super::document::{Document, index};
use super::uri;
use crate::base::error::{Result, error};
use crate::base::limits::in_range;
use crate::import::draft::Warnings;
use crate::import::image;
use crate::{Material, Texture};

/// A material, and how a primitive's texture coordinates map onto its texture.
#[derive(Default)]
pub(super) struct Look {
    pub material: Material,
    pub uv_set: u32,
    pub uv_transform: Affine2,
}

/// Reads materials, sharing each image between them.
#[derive(Default)]
pub(super) struct Materials {
    images: BTreeMap<usize, Option<Texture>>,
}

impl Materials {
    pub fn look(&mut self, document: &Document, material: usize, warnings: &mut Warnings) -> Look {
        let json = &document.json["materials"][material];
        let glossy = &json["extensions"]["KHR_materials_pbrSpecularGlossiness"];
        let (color, usage) = match &json["pbrMetallicRoughness"] {
            Value::Null => (&glossy["diffuseFactor"], &glossy["diffuseTexture"]),
            metallic => (&metallic["baseColorFactor"], &metallic["baseColorTexture"]),
        };
        let texture = index(&usage["index"]).map_or(&Value::Null, |texture| &document.json["textures"][texture]);
        let source = index(&texture["source"]).or_else(|| index(&texture["extensions"]["EXT_texture_webp"]["source"]));
        let texture = source.and_then(|source| {
            let read = || match read_image(document, source) {
                Ok(texture) => Some(texture),
                Err(error) => {
                    warnings.push(format!("image {source} is left out: {error}"));
                    None
                }
            };
            self.images.entry(source).or_insert_with(read).clone()
        });
        let transform = &usage["extensions"]["KHR_texture_transform"];
        Look {
            material: Material {
                color: numbers(color).map_or(Vec4::ONE, Vec4::from_array),
                texture,
                double_sided: json["doubleSided"] == true,
                alpha_cutoff: match json["alphaMode"].as_str() {
                    Some("MASK") => Some(number(&json["alphaCutoff"]).unwrap_or(0.5)),
                    // The viewer does not blend, and a cut-out is the nearest look.
                    Some("BLEND") => Some(0.5),
                    _ => None,
                },
            },
            uv_set: index(&transform["texCoord"]).or(index(&usage["texCoord"])).unwrap_or_default() as u32,
            uv_transform: Affine2::from_scale_angle_translation(
                numbers(&transform["scale"]).map_or(Vec2::ONE, Vec2::from_array),
                -number(&transform["rotation"]).unwrap_or_default(),
                numbers(&transform["offset"]).map_or(Vec2::ZERO, Vec2::from_array),
            ),
        }
    }
}

fn read_image(document: &Document, source: usize) -> Result<Texture> {
    let json = &document.json["images"][source];
    let bytes: Arc<[u8]> = match (json["uri"].as_str(), index(&json["bufferView"])) {
        (Some(uri), _) => uri::read(uri, document.context)?,
        (None, Some(view)) => {
            let bytes = document.view(Index::new(view.try_into().unwrap_or(u32::MAX)))?.0;
            document.spend(bytes.len(), 1, "bytes of images")?;
            bytes.into()
        }
        (None, None) => return Err(error!(InvalidData, "it has no data")),
    };
    image::texture(bytes)
}

fn number(value: &Value) -> Option<f32> {
    value.as_f64().map(|number| number as f32).filter(|&number| in_range(number))
}

fn numbers<const N: usize>(value: &Value) -> Option<[f32; N]> {
    value.as_array()?.iter().map(number).collect::<Option<Vec<f32>>>()?.try_into().ok()
}
