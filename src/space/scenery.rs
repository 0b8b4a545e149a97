//! The built-in scene: solids that answer the queries which the host leaves open.

use std::collections::BTreeMap;

use glam::{DVec3, Mat3, Vec3};

use super::geometry::Index;
use super::query::{QueryKind, SceneHit, SceneQuery};
use super::solid::Solid;
use crate::base::error::{Result, ensure, error};
use crate::base::persist::{Persist, Reader, Writer};
use crate::base::transform::WorldTransform;

#[derive(Debug, Default)]
pub(crate) struct Scenery {
    solids: Vec<Solid>,
    by_id: BTreeMap<u64, usize>,
    index: Index,
}

impl Scenery {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.solids.is_empty()
    }

    /// In the order of their ids.
    pub fn solids(&self) -> impl Iterator<Item = &Solid> {
        self.by_id.values().map(|&place| &self.solids[place])
    }

    /// Adds a solid, or replaces the one with its id.
    pub fn set(&mut self, solid: Solid) -> Result<()> {
        ensure!(solid.id != 0, InvalidArgument, "a solid's id cannot be 0");
        let solid = Solid { transform: solid.transform.checked()?, ..solid };
        let place = *self.by_id.entry(solid.id).or_insert(self.solids.len());
        self.index.set(place, bounds(&solid));
        match self.solids.get_mut(place) {
            Some(old) => *old = solid,
            None => self.solids.push(solid),
        }
        Ok(())
    }

    pub fn place_of(&self, id: u64) -> Result<usize> {
        self.by_id.get(&id).copied().ok_or_else(|| error!(NotFound, "there is no solid with the id {id}"))
    }

    pub fn move_to(&mut self, id: u64, transform: WorldTransform) -> Result<()> {
        self.set(Solid { transform, ..self.solids[self.place_of(id)?].clone() })
    }

    pub fn remove(&mut self, id: u64) -> Result<()> {
        let place = self.place_of(id)?;
        self.by_id.remove(&id);
        self.solids.swap_remove(place);
        self.index.remove(self.solids.len());
        if let Some(moved) = self.solids.get(place) {
            self.by_id.insert(moved.id, place);
            self.index.set(place, bounds(moved));
        }
        Ok(())
    }

    /// The solids on these layers whose bounds meet a box, in the order of their ids.
    #[cfg(feature = "physics")]
    pub fn within(&self, center: DVec3, half: Vec3, layers: u32) -> Vec<&Solid> {
        let mut found = Vec::new();
        self.index.visit(padded(center, half), |place| found.push(&self.solids[place]));
        found.retain(|solid| solid.layers & layers != 0);
        found.sort_unstable_by_key(|solid| solid.id);
        found
    }

    /// The nearest hit, or the deepest overlap. The lowest id wins a tie, so the order of adding never shows.
    pub fn cast(&self, query: &SceneQuery) -> Option<SceneHit> {
        let travel = query.direction * (0.5 * query.distance);
        let reach = padded(query.origin + travel.as_dvec3(), travel.abs() + query.half_axis.abs() + query.radius);
        let sign = if query.kind == QueryKind::Overlap { -1.0 } else { 1.0 };
        let mut best: Option<SceneHit> = None;
        self.index.visit(reach, |place| {
            let solid = &self.solids[place];
            if solid.layers & query.layers != 0 && solid.id != query.ignore {
                let rank = |hit: &SceneHit| (sign * hit.distance, hit.id);
                best = cast(solid, query).filter(|hit| best.is_none_or(|best| rank(hit) < rank(&best))).or(best);
            }
        });
        best
    }
}

/// Works in the solid's own frame, so that it is as exact far from the origin as near it.
fn cast(solid: &Solid, query: &SceneQuery) -> Option<SceneHit> {
    let (place, inward) = (&solid.transform, solid.transform.rotation.conjugate());
    let local = SceneQuery {
        origin: place.inverse_transform_point(query.origin).as_dvec3(),
        direction: inward * query.direction,
        distance: query.distance / place.scale,
        radius: query.radius / place.scale,
        half_axis: inward * query.half_axis / place.scale,
        ..*query
    };
    let (point, normal, distance) = solid.shape.geometry.cast(&local)?;
    let hit = SceneHit::new(place.transform_point(point), place.rotation * normal, distance * place.scale);
    (hit.position.is_finite() && distance.is_finite()).then_some(hit.on_body(solid.id, *place))
}

fn bounds(solid: &Solid) -> [Vec3; 2] {
    let ([low, high], place) = (solid.shape.geometry.bounds(), &solid.transform);
    let half = Mat3::from_quat(place.rotation).abs() * ((high - low) * (0.5 * place.scale));
    padded(place.transform_point((low + high) * 0.5), half)
}

/// A box in f32 that is sure to hold the true one.
fn padded(centre: DVec3, half: Vec3) -> [Vec3; 2] {
    let centre = centre.as_vec3();
    let half = half + (centre.abs() + half.max_element() + 1.0) * 1e-5;
    [centre - half, centre + half]
}

impl Persist for Scenery {
    fn save(&self, writer: &mut Writer) {
        writer.put(&(self.solids.len() as u32));
        self.solids().for_each(|solid| writer.put(solid));
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        let mut scenery = Self::default();
        (0..reader.count()?).try_for_each(|_| scenery.set(reader.get()?))?;
        Ok(scenery)
    }
}
