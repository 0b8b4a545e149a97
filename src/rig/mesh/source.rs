//! A mesh as plain arrays.

use std::sync::Arc;

use glam::{Mat4, Vec2, Vec3, Vec4};

use crate::base::axes::AxisMap;
use crate::base::error::Result;
use crate::base::persist::{Persist, Reader, Writer, content_hash, persist_enum, persist_struct};

/// What moves a mesh's vertices.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum MeshBinding {
    /// Nothing: they are in base space.
    #[default]
    Base,
    /// They are in one joint's frame and move rigidly with it, as the parts of a segmented character do.
    Rigid {
        /// The joint's name.
        joint: String,
    },
    /// Each follows a weighted mix of joints.
    Skinned {
        /// The joints and weights.
        skin: Skin,
    },
}

persist_enum!(MeshBinding { 0 => Base, 1 => Rigid { joint }, 2 => Skinned { skin } });

/// How the joints that share a vertex are mixed.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum SkinningMethod {
    /// Their matrices are averaged. It is the fastest, but twisted and sharply bent limbs lose volume.
    #[default]
    Linear,
    /// Vertices turn about the joint, so limbs keep their volume.
    DualQuaternion,
    /// Each vertex lies between the two results.
    Blended {
        /// For each vertex, from 0 (linear) to 1 (dual quaternion).
        shares: Vec<f32>,
    },
}

persist_enum!(SkinningMethod { 0 => Linear, 1 => DualQuaternion, 2 => Blended { shares } });

/// The joints that deform a mesh, and their weights on each vertex.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Skin {
    /// Joint names, in any order and any subset of a skeleton. The palette has this order.
    pub joints: Vec<String>,
    /// For each joint, the matrix from the mesh's space to the joint's in the bind pose.
    pub inverse_binds: Vec<Mat4>,
    /// How many indices and weights each vertex has. Those that it does not need have weight 0.
    pub influences: u32,
    /// Indices into `joints`, vertex by vertex.
    pub indices: Vec<u16>,
    /// Vertex by vertex. A built mesh has them summing to 1.
    pub weights: Vec<f32>,
    /// How the joints are mixed.
    pub method: SkinningMethod,
}

persist_struct!(Skin { joints, inverse_binds, influences, indices, weights, method });

impl Skin {
    /// A linear skin with `influences` indices and weights for each vertex.
    pub fn new(
        joints: Vec<String>,
        inverse_binds: Vec<Mat4>,
        influences: u32,
        indices: Vec<u16>,
        weights: Vec<f32>,
    ) -> Self {
        Self { joints, inverse_binds, influences, indices, weights, method: SkinningMethod::Linear }
    }
}

/// A shape that is added to a mesh in proportion to the curve of the same name.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MorphTarget {
    /// Unique in its mesh. Targets of one name in several meshes move together.
    pub name: String,
    /// Its weight while neither a clip nor the host gives one.
    pub default_weight: f32,
    /// The vertices that it moves. A built mesh has them ascending, without those that do not move.
    pub vertices: Vec<u32>,
    /// The change of each of those vertices' position.
    pub positions: Vec<Vec3>,
    /// The change of each of those vertices' normal, or empty.
    pub normals: Vec<Vec3>,
}

persist_struct!(MorphTarget { name, default_weight, vertices, positions, normals });

impl MorphTarget {
    /// A target that moves the listed vertices.
    pub fn sparse(name: impl Into<String>, vertices: Vec<u32>, positions: Vec<Vec3>, normals: Vec<Vec3>) -> Self {
        Self { name: name.into(), default_weight: 0.0, vertices, positions, normals }
    }

    /// A target with a change for every vertex. Building the mesh makes it sparse.
    pub fn dense(name: impl Into<String>, positions: Vec<Vec3>, normals: Vec<Vec3>) -> Self {
        Self::sparse(name, (0..positions.len() as u32).collect(), positions, normals)
    }
}

/// One whole shape of a vertex-animated mesh.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct VertexFrame {
    /// One for each vertex.
    pub positions: Vec<Vec3>,
    /// One for each vertex if the mesh has normals, and otherwise empty.
    pub normals: Vec<Vec3>,
}

impl VertexFrame {
    /// A shape, whose `normals` are empty if the mesh has none.
    pub const fn new(positions: Vec<Vec3>, normals: Vec<Vec3>) -> Self {
        Self { positions, normals }
    }
}

persist_struct!(VertexFrame { positions, normals });

/// An image file that is carried along undecoded.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture {
    /// Such as `image/png`.
    pub media_type: String,
    /// The file's bytes, shared by the meshes that use it.
    pub bytes: Arc<[u8]>,
}

impl Texture {
    /// An image file of a media type.
    pub fn new(media_type: impl Into<String>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { media_type: media_type.into(), bytes: bytes.into() }
    }

    pub(crate) fn content_hash(&self) -> u64 {
        content_hash(|writer| writer.put(self))
    }
}

impl Persist for Texture {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.media_type);
        writer.put(&(self.bytes.len() as u32));
        writer.bytes.extend_from_slice(&self.bytes);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let (media_type, count) = (reader.get()?, reader.count()?);
        Ok(Self { media_type, bytes: reader.take(count)?.into() })
    }
}

/// Enough of a mesh's look for a viewer. Sinew itself draws nothing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// Linear RGBA, multiplied with the texture and the vertex colours.
    pub color: Vec4,
    /// The base colour's texture.
    pub texture: Option<Texture>,
    /// Whether back faces show.
    pub double_sided: bool,
    /// The alpha below which a pixel is cut out, if any is.
    pub alpha_cutoff: Option<f32>,
}

persist_struct!(Material { color, texture, double_sided, alpha_cutoff });

impl Default for Material {
    fn default() -> Self {
        Self { color: Vec4::ONE, texture: None, double_sided: false, alpha_cutoff: None }
    }
}

/// The arrays of a mesh, in Sinew's axes. Only positions are needed; other vertex arrays are empty or as long.
///
/// A vertex is tweened between frames, then morphed, then moved by the binding.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct MeshSource {
    /// The name by which other assets refer to it.
    pub name: String,
    /// Metres.
    pub positions: Vec<Vec3>,
    /// Unit vectors.
    pub normals: Vec<Vec3>,
    /// Unit vectors, with the bitangent's sign in w.
    pub tangents: Vec<Vec4>,
    /// Texture coordinates, from the image's top left.
    pub uvs: Vec<Vec2>,
    /// Linear RGBA.
    pub colors: Vec<Vec4>,
    /// Three for each triangle, counter-clockwise. Deforming needs none.
    pub indices: Vec<u32>,
    /// What moves the vertices.
    pub binding: MeshBinding,
    /// Shapes that curves add.
    pub morph_targets: Vec<MorphTarget>,
    /// Shapes to tween between, which take the place of `positions` and `normals`.
    pub frames: Vec<VertexFrame>,
    /// The curve that picks the frame: 2.5 is halfway from frame 2 to 3, and the last frame leads back to the first.
    pub frame_curve: String,
    /// Its look.
    pub material: Material,
}

persist_struct!(MeshSource {
    name,
    positions,
    normals,
    tangents,
    uvs,
    colors,
    indices,
    binding,
    morph_targets,
    frames,
    frame_curve,
    material
});

impl MeshSource {
    /// A mesh in base space, whose frame curve is `frame`.
    pub fn new(name: impl Into<String>, positions: Vec<Vec3>, indices: Vec<u32>) -> Self {
        Self { name: name.into(), positions, indices, frame_curve: "frame".into(), ..Self::default() }
    }

    /// Changes its axes and unit. The winding follows each engine's own, so that front faces stay in front.
    pub fn convert(&mut self, map: &AxisMap) {
        if map.is_identity() {
            return;
        }
        let shapes = (self.morph_targets.iter_mut().map(|target| (&mut target.positions, &mut target.normals)))
            .chain(self.frames.iter_mut().map(|frame| (&mut frame.positions, &mut frame.normals)))
            .chain([(&mut self.positions, &mut self.normals)]);
        for (positions, normals) in shapes {
            positions.iter_mut().for_each(|position| *position = map.vector(*position));
            normals.iter_mut().for_each(|normal| *normal = map.direction(*normal));
        }
        self.tangents.iter_mut().for_each(|tangent| *tangent = map.tangent(*tangent));
        if map.reverses_winding() {
            self.indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
        }
        if let MeshBinding::Skinned { skin } = &mut self.binding {
            skin.inverse_binds.iter_mut().for_each(|matrix| *matrix = map.matrix(matrix));
        }
    }
}
