//! The cloth asset.

use std::sync::Arc;

use glam::Vec3;

use super::follow::{Follower, followers};
use super::format::{ClothFormat, Paint};
use super::geodesic::Geodesics;
use super::limits::Limits;
use super::normals::Crosses;
use super::paint::Canvas;
use super::refine::{Refinement, pick_vertices};
use super::sheet::Sheet;
use super::skinning::Rest;
use super::tethers::Tethers;
use super::weave::Weave;
use crate::base::asset::{Asset, AssetType, Library};
use crate::base::authored::{Authored, authored_hash};
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::json::JsonDocument;
use crate::base::persist::content_hash;
use crate::base::simd::FloatMode;
use crate::rig::mesh::source::MeshSource;
use crate::rig::{Mesh, Skeleton};
use crate::secondary::colliders::Filter;
use crate::secondary::solver::{Edges, Links, Properties};

/// How much the thickness grows with each metre from the pins, until it is whole.
const THICKENING: f32 = 0.25;

/// A triangle mesh that is simulated. It is a component, authored as JSON of the kind `cloth`.
///
/// Draw its [`mesh`](Self::mesh) with the vertices from [`World::deform_cloth`](crate::World::deform_cloth).
#[derive(Debug)]
pub struct Cloth {
    pub(super) recipe: Recipe,
    content_hash: u64,
    /// The content hash that it had before hot reloads replaced what it is built from.
    pub(crate) origin: u64,
    /// Equal for cloths that can take over each other's particles.
    pub(super) layout_hash: u64,
    mesh: Arc<Mesh>,
    pub(super) followers: Vec<Option<Follower>>,
    /// Whether any vertex follows nothing.
    pub(super) is_partly_skinned: bool,
    /// The farthest that a vertex is from the sheet.
    pub(super) margin: f32,
    /// A vertex for each particle, which gives its target.
    pub(super) skin: Arc<Mesh>,
    pub(super) anchor: Option<String>,
    pub(super) properties: Properties,
    pub(super) links: [Links; 3],
    pub(super) limits: Limits,
    pub(super) tethers: Tethers,
    pub(super) edges: Edges,
    /// Every triangle's sides, with their lengths at rest.
    pub(super) sides: Vec<([u16; 2], f32)>,
    pub(super) crosses: Crosses,
}

/// All that a cloth is built from.
#[derive(Clone, Debug)]
pub(super) struct Recipe {
    name: String,
    pub format: ClothFormat,
    /// Joint names are resolved for each object, and errors then still give their place in the file.
    pub document: JsonDocument,
    mesh: Arc<Mesh>,
    render: Option<Arc<Mesh>>,
    skeleton: Option<Arc<Skeleton>>,
    pub filter: Filter,
}

impl Cloth {
    /// The mesh to draw: the render mesh, or else the simulated one after any splitting. It always has normals.
    pub fn mesh(&self) -> &Arc<Mesh> {
        &self.mesh
    }

    /// How many particles are simulated, pins included.
    pub fn particle_count(&self) -> usize {
        self.properties.count()
    }

    /// Whether a vertex of its [`mesh`](Self::mesh) only follows the animation.
    pub fn is_pinned(&self, vertex: usize) -> bool {
        let is_free = |(corner, weight): (u16, f32)| weight > 0.0 && self.properties.inverse_mass(corner.into()) > 0.0;
        let moves = |follower: &Follower| follower.corners.into_iter().zip(follower.weights.to_array()).any(is_free);
        !self.followers.get(vertex).and_then(Option::as_ref).is_some_and(moves)
    }

    /// The same cloth with limits from the host's arrays, which have a length in metres for each vertex of the simulated
    /// mesh before any splitting. A maximum distance of 0 pins a vertex. An empty array keeps what the file says.
    pub fn painted(&self, max_distances: &[f32], backstops: &[f32]) -> Result<Arc<Self>> {
        let mut recipe = self.recipe.clone();
        for (paint, values) in
            [(&mut recipe.format.max_distance, max_distances), (&mut recipe.format.backstop, backstops)]
        {
            if !values.is_empty() {
                *paint = Some(Paint::Values(values.to_vec()));
            }
        }
        recipe.build().map(Arc::new)
    }

    pub(crate) fn filter(&self) -> &Filter {
        &self.recipe.filter
    }

    /// The cloth built again, if `replacement` changes one of its meshes or its skeleton.
    pub(crate) fn remade(&self, replacement: impl Fn(&Asset) -> Result<Option<Asset>>) -> Result<Option<Asset>> {
        let mut recipe = self.recipe.clone();
        for mesh in recipe.render.iter_mut().chain([&mut recipe.mesh]) {
            *mesh = replacement(&(&*mesh).into())?.map_or(Ok(mesh.clone()), |new| new.downcast())?;
        }
        if let Some(skeleton) = &mut recipe.skeleton {
            *skeleton = replacement(&(&*skeleton).into())?.map_or(Ok(skeleton.clone()), |new| new.downcast())?;
        }
        if recipe.hash() == self.content_hash {
            return Ok(None);
        }
        Ok(Some(Arc::new(Self { origin: self.origin, ..recipe.build()? }).into()))
    }
}

impl AssetType for Cloth {
    const KIND: &'static str = "cloth";

    fn name(&self) -> &str {
        &self.recipe.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

impl Authored for Cloth {
    const VERSION: u32 = 1;
    type Format = ClothFormat;

    fn build(name: &str, format: ClothFormat, document: &JsonDocument, library: &Library) -> Result<Self> {
        let checks = Checks(document);
        format.check(document)?;
        Recipe {
            name: name.to_owned(),
            document: document.clone(),
            mesh: checks.at("mesh", library.get(&format.mesh))?,
            render: checks.at("render.mesh", format.render.as_ref().map(|it| library.get(&it.mesh)).transpose())?,
            skeleton: checks.at("skeleton", format.skeleton.as_ref().map(|it| library.get(it)).transpose())?,
            filter: Filter::build(format.collide.as_ref(), "collide", document, library)?,
            format,
        }
        .build()
    }
}

impl Recipe {
    fn hash(&self) -> u64 {
        authored_hash::<Cloth>(&self.name, &self.format, |writer| {
            writer.put(&self.mesh);
            writer.put(&self.render);
            writer.put(&self.skeleton);
            self.filter.hash(writer);
        })
    }

    fn build(self) -> Result<Cloth> {
        let _mode = FloatMode::standard();
        let (checks, format, skeleton) = (Checks(&self.document), &self.format, self.skeleton.as_ref());
        let mut positions = checks.at("mesh", Rest::of(&self.mesh, skeleton))?.positions;
        let size_key = if format.max_edge.is_some() { "max_edge" } else { "mesh" };
        let refinement =
            checks.at(size_key, Refinement::new(&positions, &self.mesh.source().indices, format.max_edge))?;
        checks.at(size_key, refinement.check_size(self.mesh.source()))?;
        refinement.extend(&mut positions);
        let sheet = checks.at("mesh", Sheet::weld(&positions, &refinement.indices, format.weld))?;
        let painted = Canvas { mesh: &self.mesh, refinement: &refinement, sheet: &sheet }.paint(format, checks)?;

        let (crosses, refined) = (Crosses::new(&sheet), refinement.apply(self.mesh.source().clone()));
        let mut skin = pick_vertices(&refined, &sheet.vertices);
        skin.normals = crosses.normals_at(&skin.positions);
        skin.frames.iter_mut().for_each(|frame| frame.normals = crosses.normals_at(&frame.positions));
        let skin = Mesh::new(skin)?;
        let (mesh, particles) = match &self.render {
            Some(render) => (with_normals(render.clone(), &[])?, &[][..]),
            None if refinement.is_empty() => (with_normals(self.mesh.clone(), &sheet.particles)?, &sheet.particles[..]),
            None => (with_normals(Mesh::new(refined)?, &sheet.particles)?, &sheet.particles[..]),
        };
        let rest = checks.at("render.mesh", Rest::of(&mesh, skeleton))?;
        let reach = format.render.as_ref().map_or(f32::MAX, |render| render.reach);
        let followers = followers(&sheet, &crosses.normals_at(&sheet.positions), &rest, particles, reach);
        let reaches = followers.iter().any(Option::is_some);
        checks.that("render.reach", reaches, "no vertex of the render mesh is this near the simulated one")?;

        let (fabric, weave) = (&format.fabric, Weave::new(&sheet));
        let depths = Geodesics::new(&sheet).to_pins(&painted.pinned);
        // Pins may lie right on a shape, and what is next to them cannot keep its distance without stretching.
        let particle = |(&pinned, depth): (&bool, &f32)| (f32::from(!pinned), fabric.thickness.min(depth * THICKENING));
        let properties = Properties::new(painted.pinned.iter().zip(&depths).map(particle));
        let sides: Vec<_> = sheet.edges.keys().map(|&edge| (edge, sheet.length(edge))).collect();
        let rule =
            "the mesh is in base space, so its pins cannot follow a joint: skin it, or attach its object to the joint";
        checks.that("anchor", format.anchor.is_none() || !skin.palette_joints().is_empty(), rule)?;
        let anchor = format.anchor.clone().or_else(|| heaviest_joint(&skin, &painted.pinned));
        if let Some((skeleton, anchor)) = skeleton.zip(anchor.as_ref()) {
            checks.joint("anchor", skeleton, anchor)?;
        }
        let hash = self.hash();
        Ok(Cloth {
            content_hash: hash,
            origin: hash,
            layout_hash: content_hash(|writer| {
                writer.put(&sheet.positions);
                writer.put(&anchor);
            }),
            mesh,
            is_partly_skinned: followers.iter().any(Option::is_none),
            margin: followers.iter().flatten().map(|follower| follower.offset.length()).fold(0.0, f32::max),
            followers,
            skin,
            anchor,
            links: weave.links(&sheet, fabric, &properties, format.motion.step_time()),
            limits: Limits::new(&painted, fabric),
            tethers: Tethers::new(&sheet, &painted.pinned, fabric),
            edges: Edges::new(&sides, &properties),
            sides,
            properties,
            crosses,
            recipe: self,
        })
    }
}

/// The joint with the most weight on the pins, or on everything if there are none.
fn heaviest_joint(skin: &Mesh, pinned: &[bool]) -> Option<String> {
    if skin.palette_joints().is_empty() {
        return None;
    }
    let (mut totals, has_pins) = (vec![0.0_f32; skin.palette_joints().len()], pinned.contains(&true));
    for particle in (0..pinned.len()).filter(|&particle| pinned[particle] || !has_pins) {
        skin.weights(particle).for_each(|(joint, weight)| totals[joint] += weight);
    }
    totals.iter().zip(skin.palette_joints()).max_by(|a, b| a.0.total_cmp(b.0)).map(|it| it.1.clone())
}

/// Gives a mesh smooth normals if it has none. Vertices of one particle that face the same way share theirs.
fn with_normals(mesh: Arc<Mesh>, particles: &[Option<u16>]) -> Result<Arc<Mesh>> {
    let source = mesh.source();
    if !source.normals.is_empty() {
        return Ok(mesh);
    }
    let normals_at = |positions: &[Vec3]| {
        let (mut own, mut shared) = (vec![Vec3::ZERO; positions.len()], vec![Vec3::ZERO; particles.len()]);
        for corners in source.indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|corner| positions[corner as usize]);
            corners.iter().for_each(|&corner| own[corner as usize] += (b - a).cross(c - a));
        }
        let facing = |normal: Vec3, wanted: Vec3| if normal.dot(wanted) < 0.0 { -normal } else { normal };
        let particle = |vertex: usize| particles.get(vertex).copied().flatten().map(usize::from);
        for (particle, &normal) in
            own.iter().enumerate().filter_map(|(vertex, normal)| Some((particle(vertex)?, normal)))
        {
            let sum = shared[particle];
            shared[particle] = sum + facing(normal, sum);
        }
        let smooth = |vertex: usize| particle(vertex).map_or(own[vertex], |it| facing(shared[it], own[vertex]));
        (0..positions.len()).map(|vertex| smooth(vertex).normalize_or(Vec3::Z)).collect()
    };
    let mut lit = MeshSource { normals: normals_at(&source.positions), ..source.clone() };
    lit.frames.iter_mut().for_each(|frame| frame.normals = normals_at(&frame.positions));
    Mesh::new(lit)
}
