//! The little of a material that a viewer needs. A flaw here is never more than a warning.

use glam::Vec4;

use crate::base::error::Result;
use crate::import::context::Context;
use crate::import::draft::Warnings;
use crate::import::image;
use crate::import::text::quote;
use crate::{Material, Texture};

pub(super) fn read(material: &ufbx::Material, context: Context, warnings: &mut Warnings) -> Material {
    let base = &material.pbr.base_color;
    let file = base.texture.as_ref().and_then(|texture| texture.file_textures.first());
    let texture = file.and_then(|file| {
        let name = quote(&file.relative_filename);
        read_image(file, context).map_err(|error| warnings.push(format!("texture {name} is left out: {error}"))).ok()
    });
    let ufbx::Vec4 { x, y, z, .. } = base.value_vec4;
    let color = Vec4::new(x as f32, y as f32, z as f32, 1.0);
    // In FBX a texture replaces the colour.
    let is_used = base.has_value && texture.is_none() && color.is_finite();
    Material {
        color: if is_used { color.clamp(Vec4::ZERO, Vec4::ONE) } else { Vec4::ONE },
        texture,
        ..Material::default()
    }
}

/// Paths are often those of the artist's machine, so the bare file name is tried beside the model too.
fn read_image(texture: &ufbx::Texture, context: Context) -> Result<Texture> {
    if !texture.content.is_empty() {
        context.budget.spend(texture.content.len(), 1, "bytes of images")?;
        return image::texture(texture.content[..].into());
    }
    let path: &str = if texture.relative_filename.is_empty() { &texture.filename } else { &texture.relative_filename };
    let file_name = path.rsplit(['/', '\\']).next().unwrap_or_default();
    let elsewhere =
        |error| context.read_file(file_name).or_else(|_| context.read_file(&texture.absolute_filename)).or(Err(error));
    image::texture(context.read_file(path).or_else(elsewhere)?)
}
