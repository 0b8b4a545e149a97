//! Feathers and shell fur.
//!
//! A [`Fur`] is groomed once, into [`strands`] that are anchored to the skin. The secondary phase moves only their
//! angles. They are skinned again when the host reads them, so they stay on the skin whether or not the phase runs.

mod anchors;
mod coat;
mod format;
mod grid;
mod groom;
mod output;
mod scatter;
mod stack;
mod strands;

use std::sync::Arc;

pub(crate) use coat::{Coat, Coats};
use glam::{Vec2, Vec4};
pub use output::{FeatherInstance, FeatherRoot, ShellOffset};

use self::anchors::Bones;
use self::format::{FeathersFormat, FurFormat};
use self::groom::{Groom, Spot};
use self::stack::{Card, Stack};
use self::strands::{Emotion, Strands};
use crate::base::asset::{Asset, AssetType, Library};
use crate::base::authored::{Authored, authored_hash};
use crate::base::checks::Checks;
use crate::base::error::{Result, error};
use crate::base::json::JsonDocument;
use crate::base::name::NameId;
use crate::base::persist::{content_hash, hash_bytes};
use crate::base::random::Random;
use crate::base::simd::FloatMode;
use crate::rig::{Mesh, Skeleton};

/// Feathers, shell fur or both on a mesh. It is a component, authored as JSON of the kind `fur`.
#[derive(Debug)]
pub struct Fur {
    name: String,
    format: FurFormat,
    document: JsonDocument,
    mesh: Arc<Mesh>,
    skeleton: Arc<Skeleton>,
    bones: Bones,
    feathers: Strands,
    roots: Vec<FeatherRoot>,
    hairs: Strands,
    /// One for each hair.
    hair_vertices: Vec<u32>,
    emotions: Vec<Emotion>,
    /// The longest strand.
    reach: f32,
    /// Equal for furs whose strands are in the same places, so that a hot reload can keep them moving.
    layout_hash: u64,
    content_hash: u64,
    /// The content hash of the fur that hot reloads of its mesh or skeleton made this one from, or its own.
    pub(crate) origin: u64,
}

impl Fur {
    /// The mesh that it grows on.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.mesh
    }

    /// One for each feather, in the order of [`World::feathers`](crate::World::feathers).
    pub fn feather_roots(&self) -> &[FeatherRoot] {
        &self.roots
    }

    /// The width of a feather's card as a share of its length, or 0 if it has no feathers.
    pub fn feather_width(&self) -> f32 {
        self.format.feathers.as_ref().map_or(0.0, |feathers| feathers.width)
    }

    /// How many copies of the mesh a renderer should stack, or 0 if it has no shells.
    pub fn shell_count(&self) -> usize {
        self.format.shells.as_ref().map_or(0, |shells| shells.count as usize)
    }

    /// The curves that raise or flatten it.
    pub fn emotions(&self) -> impl Iterator<Item = &str> {
        self.emotions.iter().map(|emotion| emotion.name.as_str())
    }

    /// The same fur groomed again, if its mesh or skeleton is replaced.
    pub(crate) fn remade(&self, replacement: impl Fn(&Asset) -> Result<Option<Asset>>) -> Result<Option<Asset>> {
        let (mesh, skeleton) = (replacement(&(&self.mesh).into())?, replacement(&(&self.skeleton).into())?);
        if mesh.is_none() && skeleton.is_none() {
            return Ok(None);
        }
        let mesh = mesh.map_or(Ok(self.mesh.clone()), |mesh| mesh.downcast())?;
        let skeleton = skeleton.map_or(Ok(self.skeleton.clone()), |skeleton| skeleton.downcast())?;
        let fur = Self::new(&self.name, self.format.clone(), &self.document, mesh, skeleton)?;
        Ok(Some(Arc::new(Self { origin: self.origin, ..fur }).into()))
    }

    fn new(
        name: &str,
        format: FurFormat,
        document: &JsonDocument,
        mesh: Arc<Mesh>,
        skeleton: Arc<Skeleton>,
    ) -> Result<Self> {
        let _mode = FloatMode::standard();
        let groom = Groom::new(&format, &mesh, &skeleton, Checks(document))?;
        let bare = |key: &str| document.at(key, error!(InvalidData, "the mesh has no area that is not bare"));
        let grown = format.feathers.as_ref().map(|feathers| grow(&groom, feathers).ok_or_else(|| bare("feathers")));
        let Grown { spots, lengths, roots, stack } = grown.transpose()?.unwrap_or_default();

        let shells = format.shells.clone().unwrap_or_default();
        let hairy = (0..mesh.vertex_count()).filter(|&vertex| format.shells.is_some() && groom.lengths[vertex] > 1e-3);
        let mut hair_spots: Vec<_> = hairy.map(|vertex| Spot::at_vertex(vertex as u32)).collect();
        if format.shells.is_some() && hair_spots.is_empty() {
            return Err(bare("shells"));
        }
        anchors::sort(&groom, &mut hair_spots);
        let hair_lengths: Vec<_> = hair_spots.iter().map(|spot| shells.length * spot.mix(&groom.lengths)).collect();
        let hair_vertices: Vec<_> = hair_spots.iter().map(|spot| spot.vertices[0]).collect();

        let bones = Bones::new(&groom, &skeleton, spots.iter().chain(&hair_spots));
        let feather_lift = format.feathers.clone().unwrap_or_default().lift_deg;
        let inputs = [mesh.content_hash(), skeleton.content_hash()];
        let own_hash = authored_hash::<Self>(name, &format, |writer| writer.put(&inputs));
        Ok(Self {
            name: name.into(),
            feathers: Strands::new(&groom, &bones, &spots, &lengths, feather_lift, stack),
            hairs: Strands::new(&groom, &bones, &hair_spots, &hair_lengths, shells.lift_deg, Stack::default()),
            emotions: format
                .emotions()
                .iter()
                .map(|&name| Emotion { name: name.into(), id: NameId::of(name) })
                .collect(),
            reach: lengths.iter().chain(&hair_lengths).copied().fold(0.0, f32::max),
            layout_hash: content_hash(|writer| {
                writer.put(&[inputs[0], hash_bytes(bytemuck::cast_slice(&roots))]);
                writer.put(&hair_vertices);
            }),
            content_hash: own_hash,
            origin: own_hash,
            document: document.clone(),
            bones,
            roots,
            hair_vertices,
            format,
            mesh,
            skeleton,
        })
    }
}

/// One of each for every feather.
#[derive(Default)]
struct Grown {
    spots: Vec<Spot>,
    lengths: Vec<f32>,
    roots: Vec<FeatherRoot>,
    stack: Stack,
}

fn grow(groom: &Groom, format: &FeathersFormat) -> Option<Grown> {
    let (mut random, source) = (Random::new(format.seed.into()), groom.mesh.source());
    let (mut spots, spacing) = scatter::scatter(groom, format.count as usize, &mut random)?;
    anchors::sort(groom, &mut spots);
    let card = |spot: &Spot| {
        let factor = spot.mix(&groom.lengths).max(0.01) * (1.0 + format.variation * random.between(-1.0, 1.0));
        Card { root: spot.mix(&groom.positions), frame: groom.frame(spot), length: format.length * factor }
    };
    let cards: Vec<_> = spots.iter().map(card).collect();
    let root = |spot: &Spot| FeatherRoot {
        color: if source.colors.is_empty() { Vec4::ONE } else { spot.mix(&source.colors) }.into(),
        uv: if source.uvs.is_empty() { Vec2::ZERO } else { spot.mix(&source.uvs) }.into(),
        shares: [spot.shares[1], spot.shares[2]],
        vertices: spot.vertices,
        random: random.between(0.0, 1.0),
    };
    Some(Grown {
        roots: spots.iter().map(root).collect(),
        lengths: cards.iter().map(|card| card.length).collect(),
        stack: if format.stacking { Stack::new(&cards, format.width, spacing) } else { Stack::default() },
        spots,
    })
}

impl AssetType for Fur {
    const KIND: &'static str = "fur";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

impl Authored for Fur {
    const VERSION: u32 = 1;
    type Format = FurFormat;

    fn build(name: &str, format: FurFormat, document: &JsonDocument, library: &Library) -> Result<Self> {
        let checks = Checks(document);
        format.check(checks)?;
        let mesh = checks.at("mesh", library.get(&format.mesh))?;
        let skeleton = checks.at("skeleton", library.get(&format.skeleton))?;
        Self::new(name, format, document, mesh, skeleton)
    }
}
