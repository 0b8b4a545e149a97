//! From a level's triangles to polygons, by way of rerecast's voxels.

use std::fmt::Display;

use glam::{UVec3, Vec2, Vec3};
use rerecast::{
    Aabb3d, AreaType, BuildContoursFlags, CompactHeightfield, DetailNavmesh, HeightfieldBuilder, PolygonNavmesh,
    TriMesh,
};

use super::{MAX_CORNERS, NavmeshSettings, Polygon, Triangle, WALL};
use crate::base::error::{Error, Result, ensure, error};
use crate::base::limits::{MAX_NAVMESH_COLUMNS, MAX_NAVMESH_SIDE};

/// The voxels by which an outline may be straightened, and those below which a region is merged. An outline can come to
/// cross itself, and then the next pair is tried. The margin from walls grows by one voxel, to make up for the first.
const CUTS: [(f32, u16); 3] = [(1.1, 1600), (0.8, 100), (0.0, 0)];
/// Patches of fewer voxels are dropped.
const SMALLEST_PATCH: u16 = 64;
const LONGEST_EDGE: u16 = 64;
/// Voxels between the samples of the ground's height.
const SAMPLE_SPACING: f32 = 6.0;

fn failed(cause: impl Display) -> Error {
    error!(LimitExceeded, "it cannot be baked in cells of this size: {cause}")
}

type Baked = (Vec<Polygon>, Vec<Triangle>);

/// If every cut fails, slightly smaller cells give other outlines.
pub(super) fn bake(positions: &[Vec3], indices: &[u32], settings: &NavmeshSettings) -> Result<Baked> {
    let attempt =
        |share: f32| bake_once(positions, indices, &NavmeshSettings { cell: settings.cell * share, ..*settings });
    attempt(1.0).or_else(|error| [0.9, 0.8, 0.65, 0.5].into_iter().find_map(|share| attempt(share).ok()).ok_or(error))
}

fn bake_once(positions: &[Vec3], indices: &[u32], settings: &NavmeshSettings) -> Result<Baked> {
    let mut field = standing_room(positions, indices, settings)?;
    if !field.areas.iter().any(AreaType::is_walkable) {
        return Ok(Default::default());
    }
    field.build_distance_field();
    let mut cut = |(error, merged): (f32, u16)| {
        field.build_regions(0, SMALLEST_PATCH, merged).map_err(failed)?;
        let outlines = field.build_contours(error, LONGEST_EDGE, BuildContoursFlags::default());
        outlines.into_polygon_mesh(MAX_CORNERS as u16).map_err(failed)
    };
    let mesh = CUTS[1..].iter().fold(cut(CUTS[0]), |mesh, &finer| mesh.or_else(|_| cut(finer)))?;
    let detail = DetailNavmesh::new(&mesh, &field, SAMPLE_SPACING * field.cell_size, 2.0 * field.cell_height);
    Ok((polygons(&mesh), triangles(&detail.map_err(failed)?, mesh.cell_height)))
}

/// The voxels on which the middle of the body can be.
fn standing_room(positions: &[Vec3], indices: &[u32], settings: &NavmeshSettings) -> Result<CompactHeightfield> {
    let NavmeshSettings { width, height, step, slope, cell } = *settings;
    // Headroom is counted in 8 bits.
    let cell_height = (cell / 3.0).max(height / 200.0).min(height / 8.0);
    let used = indices.iter().map(|&index| positions[index as usize]);
    let (min, max) = used.fold((Vec3::MAX, Vec3::MIN), |(min, max), it| (min.min(it), max.max(it)));
    let voxel = Vec3::new(cell, cell_height, cell);
    let aabb = Aabb3d { min: min - voxel * 1.5, max: max + voxel * 1.5 };
    let (size, sides) = (max - min, (aabb.max - aabb.min) / voxel);
    let fits = sides.max_element() <= MAX_NAVMESH_SIDE as f32 && sides.x * sides.z <= MAX_NAVMESH_COLUMNS as f32;
    ensure!(fits, LimitExceeded, "a level of {size:.1} m has too many cells of {cell} m: use larger ones");
    let resolved = aabb.min.abs().max(aabb.max.abs()).cmple(voxel * 1e6).all();
    ensure!(resolved, InvalidArgument, "the level is too far from its origin: bake it nearer, and place the navmesh");

    let (corners, level) = (indices.as_chunks::<3>().0, libm::cosf(slope));
    let area = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|index| positions[index as usize]);
        let upright = (b - a).cross(c - a).normalize_or_zero().y.abs() + 1e-6;
        if upright >= level { AreaType::DEFAULT_WALKABLE } else { AreaType::NOT_WALKABLE }
    };
    let level = TriMesh {
        vertices: positions.iter().map(|&position| position.into()).collect(),
        indices: corners.iter().copied().map(UVec3::from).collect(),
        area_types: corners.iter().map(area).collect(),
    };
    let (headroom, climb) = ((height / cell_height).ceil() as u16, (step / cell_height).ceil() as u16);
    let mut solid = HeightfieldBuilder { aabb, cell_size: cell, cell_height }.build().map_err(failed)?;
    solid.populate_from_trimesh(level, headroom, climb).map_err(failed)?;
    let mut field = solid.into_compact(headroom, climb).map_err(failed)?;
    close_steep_flights(&mut field, settings);
    field.erode_walkable_area((0.5 * width / cell - 1e-3).ceil() as u16 + 1);
    Ok(field)
}

/// Each tread of a stair is level, however steep the stair is. So the slope is also measured over about two widths.
fn close_steep_flights(field: &mut CompactHeightfield, settings: &NavmeshSettings) {
    let reach = (settings.width / settings.cell).ceil().min(16.0) as u8;
    let mut steep = Vec::new();
    for (z, x) in (0..field.height).flat_map(|z| (0..field.width).map(move |x| (z, x))) {
        for span in field.cell_at(x, z).index_range() {
            // The height and the number of cells at the end of a walk in one direction.
            let walk = |direction: u8| {
                let next = |&(x, z, span): &(i32, i32, usize)| {
                    field.spans[span].con(direction).map(|layer| field.con_indices(x, z, direction, layer))
                };
                let cells = (0..=reach).zip(std::iter::successors(Some((x.into(), z.into(), span)), next));
                cells.last().map_or((0.0, 0.0), |(count, at)| (f32::from(field.spans[at.2].y), f32::from(count)))
            };
            let gradient = [0, 1].map(|axis| {
                let ((one, out), (other, back)) = (walk(axis), walk(axis + 2));
                // Neither rounding nor a lone step is a slope.
                let rise = (one - other).abs() - 1.0;
                if rise < f32::from(field.walkable_climb) { 0.0 } else { rise / (out + back) }
            });
            if Vec2::from(gradient).length() * field.cell_height > libm::tanf(settings.slope) * field.cell_size {
                steep.push(span);
            }
        }
    }
    steep.into_iter().for_each(|span| field.areas[span] = AreaType::NOT_WALKABLE);
}

fn polygons(mesh: &PolygonNavmesh) -> Vec<Polygon> {
    let voxel = Vec3::new(mesh.cell_size, mesh.cell_height, mesh.cell_size);
    let polygon = |(corners, neighbours): (_, &[u16])| {
        let mut polygon = Polygon { neighbours: [WALL; MAX_CORNERS], ..Polygon::default() };
        for (edge, (corner, &neighbour)) in Iterator::zip(corners, neighbours).enumerate() {
            let corner: u16 = corner;
            polygon.corners[edge] = mesh.aabb.min + mesh.vertices[usize::from(corner)].as_vec3() * voxel;
            polygon.neighbours[edge] = if neighbour == PolygonNavmesh::NO_CONNECTION { WALL } else { neighbour.into() };
            polygon.count += 1;
        }
        polygon
    };
    mesh.polygons().zip(mesh.polygon_neighbors.chunks(MAX_CORNERS)).map(polygon).collect()
}

fn triangles(detail: &DetailNavmesh, cell_height: f32) -> Vec<Triangle> {
    // The detail mesh floats a voxel over the tops of the voxels, which are half a voxel over the ground on average.
    let lift = Vec3::Y * (1.5 * cell_height);
    let mut triangles = Vec::new();
    for (part, polygon) in detail.meshes.iter().zip(0..) {
        let vertices = &detail.vertices[part.base_vertex_index as usize..];
        let own = &detail.triangles[part.base_triangle_index as usize..][..part.triangle_count as usize];
        let corners = own.iter().map(|corners| corners.map(|corner| vertices[usize::from(corner)] - lift));
        triangles.extend(corners.map(|corners| Triangle { corners, polygon }));
    }
    triangles
}
