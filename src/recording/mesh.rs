//! Meshes and their looks.

use glam::{Mat4, Vec2, Vec3, Vec4};

use super::Vertices;

/// A triangle mesh with one material. Each optional vertex attribute is empty or as long as `positions`.
///
/// | Kind | `palette` | `influences` |
/// |---|---|---|
/// | fixed to the base, or scenery | empty | 0 |
/// | rigid on one joint | that joint | 0 |
/// | skinned | its joints | 1 or more |
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Mesh {
    /// Its name in the GLB.
    pub name: String,
    /// Vertex positions at rest.
    pub positions: Vec<Vec3>,
    /// Vertex normals. Without them it is shaded flat.
    pub normals: Vec<Vec3>,
    /// Texture coordinates, with the origin at the top left as in glTF.
    pub uvs: Vec<Vec2>,
    /// Vertex colours, which multiply the material's.
    pub colors: Vec<Vec4>,
    /// Three for each counter-clockwise triangle.
    pub indices: Vec<u32>,
    /// Entries that each vertex has in `joints` and `weights`. Pad with zero weights.
    pub influences: usize,
    /// Indices into `palette`.
    pub joints: Vec<u16>,
    /// Skin weights. Those of a vertex are normalised on output.
    pub weights: Vec<f32>,
    /// For each vertex, from 0 (linear skinning) to 1 (dual quaternions). It is empty for a linear skin.
    pub dual_quaternion_shares: Vec<f32>,
    /// Indices into the wearer's joints.
    pub palette: Vec<usize>,
    /// Mesh space to joint space for each entry of `palette`, or empty for identities.
    pub inverse_binds: Vec<Mat4>,
    /// Shapes that [`Worn::morph_weights`](super::Worn::morph_weights) mixes in.
    pub morph_targets: Vec<MorphTarget>,
    /// Whole shapes between which [`Worn::tween`](super::Worn::tween) interpolates.
    pub vertex_frames: Vec<Vertices>,
    /// For each of [`Worn::instances`](super::Worn::instances), a factor on the colour and a place in the texture.
    pub instance_looks: Vec<(Vec3, Vec2)>,
    /// Index into [`Recording::materials`](super::Recording::materials), or the default material.
    pub material: Option<usize>,
}

/// Offsets for some of a mesh's vertices.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct MorphTarget {
    /// Its name in the GLB.
    pub name: String,
    /// The vertices that move.
    pub vertices: Vec<u32>,
    /// Position offset of each of `vertices`.
    pub positions: Vec<Vec3>,
    /// Normal offset of each of `vertices`, or empty.
    pub normals: Vec<Vec3>,
}

/// How a surface looks.
#[derive(Clone, Debug, PartialEq)]
#[doc(hidden)]
pub struct Material {
    /// Multiplies the texture and the vertex colours.
    pub base_color: Vec4,
    /// Index into [`Recording::textures`](super::Recording::textures).
    pub texture: Option<usize>,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Fragments with less alpha than this are cut out. Without it the surface is opaque.
    pub alpha_cutoff: Option<f32>,
}

impl Default for Material {
    fn default() -> Self {
        Self { base_color: Vec4::new(0.7, 0.7, 0.7, 1.0), texture: None, double_sided: false, alpha_cutoff: None }
    }
}

/// An sRGB image that repeats in both directions.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(hidden)]
pub struct Texture {
    /// A PNG or JPEG file. Materials that name anything else are drawn untextured.
    pub bytes: Vec<u8>,
}

impl Texture {
    /// The media type that its first bytes announce, if it is one that glTF allows.
    pub fn media_type(&self) -> Option<&'static str> {
        match self.bytes.as_slice() {
            [0x89, b'P', b'N', b'G', b'\r', b'\n', 0x1a, b'\n', ..] => Some("image/png"),
            [0xff, 0xd8, 0xff, ..] => Some("image/jpeg"),
            _ => None,
        }
    }
}
