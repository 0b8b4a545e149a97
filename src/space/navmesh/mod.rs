//! Where a body of one size can stand: convex polygons to search, over triangles that give the height.

#[cfg_attr(not(feature = "navmesh"), path = "no_bake.rs")]
mod bake;
mod funnel;
mod search;
mod surface;

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec3Swizzles};

pub(crate) use self::search::Search;
pub(crate) use self::surface::Spot;
use self::surface::Surface;
use crate::base::asset::AssetType;
use crate::base::error::{Error, Result, ensure};
use crate::base::limits::all_in_range;
use crate::base::persist::{Reader, Writer, content_hash, persist_struct};
use crate::base::simd::FloatMode;
use crate::space::solid::ShapeSource;

/// In place of a neighbour, where a polygon ends at a wall or a drop.
const WALL: u32 = u32::MAX;
const MAX_CORNERS: usize = 6;

/// The body that a [`Navmesh`] is baked for, in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NavmeshSettings {
    /// Gaps that are narrower are closed.
    pub width: f32,
    /// Its height when it crouches. Passages that are lower are closed.
    pub height: f32,
    /// The highest step that it takes.
    pub step: f32,
    /// The steepest ground that it walks on, in radians.
    pub slope: f32,
    /// The side of a voxel. A gap that is less than four voxels wider than the body may be closed too.
    pub cell: f32,
}

persist_struct!(NavmeshSettings { width, height, step, slope, cell });

impl NavmeshSettings {
    /// For a body that takes steps of a quarter of its height and slopes of 40°, in voxels of a sixth of its width.
    pub fn new(width: f32, height: f32) -> Self {
        Self { width, height, step: height / 4.0, slope: 40_f32.to_radians(), cell: width / 6.0 }
    }

    fn check(&self) -> Result<()> {
        let Self { width, height, step, slope, cell } = *self;
        let limits = [
            ("width", width, 0.01, 1e3),
            ("height", height, 0.01, 1e3),
            ("step", step, 0.0, height),
            ("slope in degrees", slope.to_degrees(), 0.0, 85.0),
            ("cell", cell, width / 100.0, width),
        ];
        for (what, value, low, high) in limits {
            let fits = (low..=high).contains(&value);
            ensure!(fits, InvalidArgument, "the {what} is {value}, but must be from {low} to {high}");
        }
        Ok(())
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Polygon {
    count: u8,
    corners: [Vec3; MAX_CORNERS],
    /// Across the edge from each corner to the next.
    neighbours: [u32; MAX_CORNERS],
}

persist_struct!(Polygon { count, corners, neighbours });

impl Polygon {
    fn edges(&self) -> impl Iterator<Item = (u32, [Vec3; 2])> {
        let count = usize::from(self.count);
        (0..count).map(move |edge| (self.neighbours[edge], [self.corners[edge], self.corners[(edge + 1) % count]]))
    }
}

#[derive(Clone, Copy, Debug)]
struct Triangle {
    corners: [Vec3; 3],
    polygon: u32,
}

persist_struct!(Triangle { corners, polygon });

/// The places in a level where the middle of a body can be. It is immutable, and in Sinew's axes.
///
/// It is baked from triangles, or authored as JSON of the kind `navmesh`. A package holds it baked.
pub struct Navmesh {
    name: String,
    settings: NavmeshSettings,
    polygons: Vec<Polygon>,
    surface: Surface,
    /// For each polygon, a number that it shares with all that can be reached from it.
    islands: Vec<u32>,
    content_hash: u64,
}

impl std::fmt::Debug for Navmesh {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {:?}", Self::KIND, self.name)
    }
}

impl Navmesh {
    /// Bakes a level's triangles, which count from both sides. It needs the `navmesh` feature.
    pub fn bake(name: &str, positions: &[Vec3], indices: &[u32], settings: &NavmeshSettings) -> Result<Arc<Self>> {
        Self::baked(name, positions, indices, settings).map(Arc::new)
    }

    pub(crate) fn baked(name: &str, positions: &[Vec3], indices: &[u32], settings: &NavmeshSettings) -> Result<Self> {
        let _mode = FloatMode::standard();
        let bake = || {
            settings.check()?;
            ShapeSource::check_triangles(positions, indices)?;
            let (polygons, triangles) = bake::bake(positions, indices, settings)?;
            let NavmeshSettings { width, height, .. } = settings;
            let found = !triangles.is_empty();
            ensure!(found, InvalidArgument, "no ground has room for a body {width} m wide and {height} m high");
            Self::new(name.into(), *settings, polygons, triangles)
        };
        bake().map_err(|error: Error| error.within(format_args!("{} \"{name}\"", Self::KIND)))
    }

    fn new(name: String, settings: NavmeshSettings, polygons: Vec<Polygon>, triangles: Vec<Triangle>) -> Result<Self> {
        settings.check()?;
        let finite = |corners: &[Vec3]| corners.iter().all(|corner| all_in_range(&corner.to_array()));
        let exists = |polygon: u32| (polygon as usize) < polygons.len();
        let is_sound = |it: &Polygon| {
            let linked = it.neighbours.iter().all(|&other| other == WALL || exists(other));
            (3..=MAX_CORNERS).contains(&it.count.into()) && finite(&it.corners) && linked
        };
        let covered = !triangles.is_empty() && triangles.iter().all(|it| finite(&it.corners) && exists(it.polygon));
        ensure!(covered && polygons.iter().all(is_sound), InvalidData, "its polygons are inconsistent");
        let (islands, surface) = (islands(&polygons), Surface::new(triangles)?);
        let mut navmesh = Self { name, settings, polygons, surface, islands, content_hash: 0 };
        navmesh.content_hash = content_hash(|writer| navmesh.save(writer));
        Ok(navmesh)
    }

    pub(crate) fn save(&self, writer: &mut Writer) {
        writer.put(&self.name);
        writer.put(&self.settings);
        writer.put(&self.polygons);
        writer.put_slice(self.surface.triangles());
    }

    pub(crate) fn load(reader: &mut Reader) -> Result<Arc<Self>> {
        Self::new(reader.get()?, reader.get()?, reader.get()?, reader.get()?).map(Arc::new)
    }

    /// What it was baked for.
    pub fn settings(&self) -> NavmeshSettings {
        self.settings
    }

    /// How many polygons a search has to choose from.
    pub fn polygon_count(&self) -> usize {
        self.polygons.len()
    }

    /// Its outline: the edges at which the middle of the body must stop.
    pub fn walls(&self) -> impl Iterator<Item = [Vec3; 2]> {
        self.polygons.iter().flat_map(Polygon::edges).filter(|edge| edge.0 == WALL).map(|edge| edge.1)
    }

    /// The corners of a short way from one point to another, with both ends, or `None` if there is no way. Each end
    /// is moved onto the mesh, by at most `reach` along the ground. This is for tools: it allocates.
    pub fn find_path(&self, from: Vec3, to: Vec3, reach: f32) -> Option<Vec<Vec3>> {
        let (_mode, mut corners) = (FloatMode::standard(), Vec::new());
        let start = self.nearest(from, reach, self.settings.height, None)?;
        let end = self.nearest(to, reach, self.settings.height, Some(start))?;
        Search::default().run(self, start, end, usize::MAX, &mut corners).then_some(corners)
    }

    /// The ground that is straight above or below a point, on the point's own storey.
    #[inline]
    pub(crate) fn ground(&self, at: Vec2, height: f32) -> Option<f32> {
        self.surface.under(at, height, self.settings.height.max(2.0 * self.settings.step))
    }

    /// The nearest spot within `reach` along the ground and `rise` up or down, among those that `from` leads to.
    pub(crate) fn nearest(&self, point: Vec3, reach: f32, rise: f32, from: Option<Spot>) -> Option<Spot> {
        let island = |polygon: u32| self.islands[polygon as usize];
        self.surface.nearest(point, reach, rise, |it| from.is_none_or(|from| island(from.polygon) == island(it)))
    }
}

/// The point of a segment that is nearest to another point, seen from above.
fn nearest_on([from, to]: [Vec3; 2], point: Vec2) -> Vec3 {
    let line = (to - from).xz();
    from.lerp(to, ((point - from.xz()).dot(line) / line.length_squared().max(1e-12)).clamp(0.0, 1.0))
}

fn islands(polygons: &[Polygon]) -> Vec<u32> {
    let (mut islands, mut open) = (vec![WALL; polygons.len()], Vec::new());
    for first in 0..polygons.len() as u32 {
        open.push(first);
        while let Some(polygon) = open.pop() {
            if polygon != WALL && islands[polygon as usize] == WALL {
                islands[polygon as usize] = first;
                open.extend(polygons[polygon as usize].edges().map(|edge| edge.0));
            }
        }
    }
    islands
}

impl AssetType for Navmesh {
    const KIND: &'static str = "navmesh";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}
