//! The built-in scene's geometry, which parry works out.

use glam::Vec3;
use parry3d::bounding_volume::Aabb;
use parry3d::math::Pose;
use parry3d::partitioning::Bvh;
use parry3d::query::{self, Ray, ShapeCastOptions};
use parry3d::shape::{Capsule, Cuboid, HeightField, Shape, TriMesh};
use parry3d::utils::Array2;

use super::contact::{self, Contact};
use super::query::{QueryKind, SceneQuery};
use super::solid::ShapeSource;
use crate::base::error::{Result, error};

pub(super) struct Geometry(Box<dyn Shape>);

impl Geometry {
    pub fn new(source: ShapeSource) -> Result<Self> {
        Ok(Self(match source {
            ShapeSource::Box { half_size } => Box::new(Cuboid::new(half_size)),
            ShapeSource::Triangles { positions, indices } => {
                let has_area = |corners: &[u32; 3]| {
                    let [a, b, c] = corners.map(|corner| positions[corner as usize]);
                    (b - a).cross(c - a).try_normalize().is_some()
                };
                let triangles = indices.as_chunks().0.iter().copied().filter(has_area).collect();
                let mesh = TriMesh::new(positions, triangles);
                Box::new(mesh.map_err(|_| error!(InvalidArgument, "none of its triangles has an area"))?)
            }
            ShapeSource::HeightField { heights, columns, spacing } => {
                let rows = heights.len() / columns;
                let by_column = (0..heights.len()).map(|index| heights[index % rows * columns + index / rows]);
                let size = Vec3::new(spacing[0] * (columns - 1) as f32, 1.0, spacing[1] * (rows - 1) as f32);
                Box::new(HeightField::new(Array2::new(rows, columns, by_column.collect()), size))
            }
        }))
    }

    pub fn bounds(&self) -> [Vec3; 2] {
        let bounds = self.0.compute_local_aabb();
        [bounds.mins, bounds.maxs]
    }

    /// Its surface: the corners, and three indices to a triangle.
    pub fn triangles(&self) -> (Vec<Vec3>, Vec<u32>) {
        let mesh = self.0.as_trimesh().map(|mesh| (mesh.vertices().to_vec(), mesh.indices().to_vec()));
        let made =
            || self.0.as_cuboid().map(Cuboid::to_trimesh).or(self.0.as_heightfield().map(HeightField::to_trimesh));
        let (positions, triangles) = mesh.or_else(made).unwrap_or_default();
        (positions, triangles.into_flattened())
    }

    /// Visits the triangles of a mesh or a height field that may meet a box.
    fn triangles_within(&self, [low, high]: [Vec3; 2], visit: &mut dyn FnMut([Vec3; 3])) {
        let bounds = Aabb::new(low, high);
        if let Some(field) = self.0.as_heightfield() {
            field.map_elements_in_local_aabb(&bounds, &mut |_, part| visit([part.a, part.b, part.c]));
        } else if let Some(mesh) = self.0.as_trimesh() {
            let parts = mesh.bvh().intersect_aabb(&bounds).map(|index| mesh.triangle(index));
            parts.for_each(|part| visit([part.a, part.b, part.c]));
        }
    }

    /// The deepest contact of a query's sphere or capsule, where it starts. Parry's own search for it allocates.
    fn contact(&self, query: &SceneQuery) -> Option<Contact> {
        let SceneQuery { radius, half_axis, .. } = *query;
        let (centre, fallback) = (query.origin.as_vec3(), (-query.direction).normalize_or(Vec3::Y));
        if half_axis == Vec3::ZERO {
            return self.sphere_contact(centre, radius, fallback);
        }
        let capsule = super::shape::Capsule { from: centre - half_axis, to: centre + half_axis, radius };
        if let Some(cuboid) = self.0.as_cuboid() {
            return self.sphere_contact(contact::deepest_in_box(&capsule, cuboid.half_extents), radius, fallback);
        }
        let (mut deepest, reach) = (None::<Contact>, half_axis.abs() + radius);
        self.triangles_within([centre - reach, centre + reach], &mut |corners| {
            let found = contact::with_triangle(&capsule, corners, fallback);
            deepest = found.filter(|found| deepest.is_none_or(|deepest| found.2 > deepest.2)).or(deepest);
        });
        deepest
    }

    /// A sphere that is centred on the surface has the normal `fallback`.
    fn sphere_contact(&self, centre: Vec3, radius: f32, fallback: Vec3) -> Option<Contact> {
        let solid = self.0.as_cuboid().is_some();
        let near = self.0.project_local_point_with_max_dist(centre, false, if solid { f32::MAX } else { radius })?;
        let sign = if solid && near.is_inside { -1.0 } else { 1.0 };
        let way = (centre - near.point) * sign;
        let depth = radius - way.length() * sign;
        (depth >= 0.0).then(|| (near.point, way.normalize_or(fallback), depth))
    }

    /// The point, normal and distance of a hit. The query is in the shape's own frame.
    pub fn cast(&self, query: &SceneQuery) -> Option<(Vec3, Vec3, f32)> {
        let SceneQuery { direction, distance, radius, half_axis, .. } = *query;
        let (shape, origin) = (&*self.0, query.origin.as_vec3());
        match query.kind {
            QueryKind::Ray => {
                // The triangle test can let a ray slip between two neighbours, so a miss is tried again just aside.
                let aside = Vec3::new(0.81, 0.47, 0.35) * (1e-6 * (1.0 + origin.abs().max_element()));
                let cast = |from| shape.cast_local_ray_and_get_normal(&Ray::new(from, direction), distance, true);
                let hit = cast(origin).or_else(|| cast(origin + aside))?;
                let normal = hit.normal.normalize_or(-direction);
                let normal = if normal.dot(direction) > 0.0 { -normal } else { normal };
                Some((origin + direction * hit.time_of_impact, normal, hit.time_of_impact))
            }
            QueryKind::Sweep => {
                if let Some((point, normal, _)) = self.contact(query) {
                    return Some((point, normal, 0.0));
                }
                let (capsule, start) = (Capsule::new(-half_axis, half_axis, radius), Pose::from_translation(origin));
                let options = ShapeCastOptions::with_max_time_of_impact(distance);
                let hit = query::cast_shapes(&Pose::IDENTITY, Vec3::ZERO, shape, &start, direction, &capsule, options);
                hit.ok()?.map(|hit| (hit.witness1, hit.normal1.normalize_or(-direction), hit.time_of_impact))
            }
            QueryKind::Overlap => self.contact(query),
        }
    }
}

/// Finds the solids whose boxes meet a box.
#[derive(Debug, Default)]
pub(super) struct Index(Bvh);

impl Index {
    pub fn set(&mut self, solid: usize, [low, high]: [Vec3; 2]) {
        self.0.reinsert_or_update_with_change_detection(Aabb::new(low, high), solid as u32, 0.0);
    }

    pub fn remove(&mut self, solid: usize) {
        self.0.remove(solid as u32);
    }

    pub fn visit(&self, [low, high]: [Vec3; 2], visit: impl FnMut(usize)) {
        self.0.intersect_aabb(&Aabb::new(low, high)).map(|solid| solid as usize).for_each(visit);
    }
}

/// What rigid bodies collide with.
#[cfg(feature = "physics")]
impl super::solid::SolidShape {
    pub(crate) fn box_half_size(&self) -> Option<Vec3> {
        self.geometry.0.as_cuboid().map(|cuboid| cuboid.half_extents)
    }

    /// Visits the triangles of a mesh or a height field that may meet a box.
    pub(crate) fn triangles_within(&self, bounds: [Vec3; 2], mut visit: impl FnMut([Vec3; 3])) {
        self.geometry.triangles_within(bounds, &mut visit);
    }
}
