//! The kinds of asset that a package holds as bytes. Authored kinds are held as their JSON, and need nothing here.

use std::sync::Arc;

use crate::animation::gait::GaitSpace;
use crate::animation::matching::MotionDatabase;
use crate::base::asset::{Asset, AssetType};
use crate::base::error::Result;
use crate::base::features;
use crate::base::persist::{Reader, Writer};
use crate::rig::mesh::source::{MeshSource, Texture};
use crate::rig::{Clip, JointMask, Mesh, Skeleton};
use crate::space::navmesh::Navmesh;

/// Every kind, one a line.
const KINDS: &[Kind] = &[
    Kind::of::<Skeleton>(),
    Kind::of::<Clip>(),
    Kind::of::<GaitSpace>(),
    Kind::of::<JointMask>(),
    Kind::of::<Mesh>(),
    Kind::of::<Image>(),
    Kind::of::<MotionDatabase>(),
    Kind::of::<Navmesh>(),
];

/// An asset that is stored as bytes. The assets that it writes as `Arc`s join the package before it.
trait Packed: AssetType {
    /// Goes up whenever `pack` changes.
    const VERSION: u32 = 1;

    fn pack(&self, writer: &mut Writer);

    /// It must cope with any bytes, and return nothing that could panic later.
    fn unpack(reader: &mut Reader) -> Result<Arc<Self>>;
}

pub(super) struct Kind {
    pub name: &'static str,
    pub version: u32,
    pub pack: fn(&Asset, &mut Writer),
    /// None if the feature is left out.
    read: Option<fn(&mut Reader) -> Result<Asset>>,
}

impl Kind {
    const fn of<T: Packed>() -> Self {
        Self {
            name: T::KIND,
            version: T::VERSION,
            pack: |asset, writer| {
                asset.get::<T>().filter(|_| features::COOKING.is_built).into_iter().for_each(|asset| asset.pack(writer))
            },
            read: if features::of_kind(T::KIND).is_built {
                Some(|reader| T::unpack(reader).map(Asset::from))
            } else {
                None
            },
        }
    }

    pub fn unpack(&self, reader: &mut Reader) -> Result<Asset> {
        self.read.ok_or_else(|| features::of_kind(self.name).missing())?(reader)
    }

    pub fn named(name: &str) -> Option<&'static Self> {
        KINDS.iter().find(|kind| kind.name == name)
    }
}

impl Packed for Skeleton {
    fn pack(&self, writer: &mut Writer) {
        writer.put(&self.name().to_owned());
        writer.put_slice(self.joints());
        writer.put(&(self.root() as u16));
    }

    fn unpack(reader: &mut Reader) -> Result<Arc<Self>> {
        Self::new(reader.get::<String>()?, reader.get()?, Some(reader.get::<u16>()?.into()))
    }
}

impl Packed for Clip {
    fn pack(&self, writer: &mut Writer) {
        self.save(writer);
    }

    fn unpack(reader: &mut Reader) -> Result<Arc<Self>> {
        Self::load(reader)
    }
}

/// It is authored, but slow to build, so a package holds it built.
impl Packed for MotionDatabase {
    fn pack(&self, writer: &mut Writer) {
        self.save(writer);
    }

    fn unpack(reader: &mut Reader) -> Result<Arc<Self>> {
        Self::load(reader)
    }
}

/// It is authored, but a game needs neither its takes nor the fitting, so a package holds it built.
impl Packed for GaitSpace {
    fn pack(&self, writer: &mut Writer) {
        self.save(writer);
    }

    fn unpack(reader: &mut Reader) -> Result<Arc<Self>> {
        Self::load(reader)
    }
}

/// A package holds it baked, so that a game needs no baker.
impl Packed for Navmesh {
    fn pack(&self, writer: &mut Writer) {
        self.save(writer);
    }

    fn unpack(reader: &mut Reader) -> Result<Arc<Self>> {
        Self::load(reader)
    }
}

impl Packed for JointMask {
    fn pack(&self, writer: &mut Writer) {
        writer.put(&self.name().to_owned());
        writer.put(self.skeleton());
        writer.put_slice(self.weights());
    }

    fn unpack(reader: &mut Reader) -> Result<Arc<Self>> {
        Self::new(reader.get::<String>()?, &reader.get()?, &reader.get::<Vec<f32>>()?)
    }
}

impl Packed for Mesh {
    fn pack(&self, writer: &mut Writer) {
        let mut source = self.source().clone();
        let texture = source.material.texture.take().zip(self.texture_hash());
        writer.put(&texture.map(|(texture, content_hash)| Arc::new(Image { texture, content_hash })));
        writer.put(&source);
    }

    fn unpack(reader: &mut Reader) -> Result<Arc<Self>> {
        let (image, mut source): (Option<Arc<Image>>, MeshSource) = reader.get()?;
        source.material.texture = image.as_ref().map(|image| image.texture.clone());
        Self::with_texture_hash(source, image.map(|image| image.content_hash))
    }
}

/// A texture as an entry of its own, so that meshes share it. It never leaves the package.
pub(super) struct Image {
    texture: Texture,
    content_hash: u64,
}

impl AssetType for Image {
    const KIND: &'static str = "image";

    fn name(&self) -> &str {
        &self.texture.media_type
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

impl Packed for Image {
    fn pack(&self, writer: &mut Writer) {
        writer.put(&self.texture);
    }

    fn unpack(reader: &mut Reader) -> Result<Arc<Self>> {
        reader.get().map(|texture: Texture| Arc::new(Self { content_hash: texture.content_hash(), texture }))
    }
}
