//! How far what is simulated sinks into shapes, and how far it stretches.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Mat4, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{
    AssetType, Chains, Cloth, ColliderShape, NameId, Object, Result, SharedCollider, VertexBuffers, World,
    WorldTransform,
};

use super::{Meter, Metric, percentile};
use crate::scene::Stage;

/// From the output of these characters and all that they carry: `penetration_m`, the deepest that any point of an edge
/// is inside a shape, and `stretch`, the most that an edge is longer than at rest, as a share. Each is the 99th
/// percentile, over frames, of the frame's worst. An edge between two pins is animation, and is left out.
///
/// The edges of chains are their bones and links, measured against the shapes that their set collides with. Where the
/// animation holds a strand's root inside a shape, its first bone's depth is counted from the root's.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Drape {
    /// The tags of the shapes that count for cloth. The default is every shape that is not overridden.
    tags: Option<Vec<String>>,
}

/// Two points by their indices, and their distance at rest.
type Edge = ([usize; 2], f32);

struct DrapeMeter {
    /// Ascending.
    actors: Vec<usize>,
    tags: Option<Vec<NameId>>,
    /// By the content hashes of the cloth and of its wearer's skeleton.
    edges: BTreeMap<[u64; 2], Vec<Edge>>,
    /// Each frame's worst.
    depths: Vec<f64>,
    stretches: Vec<f64>,
}

impl Metric for Drape {
    fn figures(&self) -> &'static [&'static str] {
        &["penetration_m", "stretch"]
    }

    fn start(&self, _: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        let tags = self.tags.as_ref().map(|tags| tags.iter().map(|tag| NameId::of(tag)).collect());
        Ok(Box::new(DrapeMeter { actors, tags, edges: BTreeMap::new(), depths: Vec::new(), stretches: Vec::new() }))
    }
}

impl Meter for DrapeMeter {
    fn sample(&mut self, stage: &Stage) -> Result<()> {
        let is_chosen = |actor: usize| {
            std::iter::successors(Some(actor), |&it| stage.actors[it].carrier)
                .any(|it| self.actors.binary_search(&it).is_ok())
        };
        let chosen: Vec<usize> = (0..stage.actors.len()).filter(|&it| stage.is_present(it) && is_chosen(it)).collect();
        let mut worst = Worst::default();
        // The sample before the first step shows nothing that was simulated.
        for actor in chosen.into_iter().filter(|_| stage.frame > 0) {
            self.measure(&stage.world, stage.object(actor), &mut worst)?;
        }
        self.depths.extend(worst.depth.map(f64::from));
        self.stretches.extend(worst.stretch.map(f64::from));
        Ok(())
    }

    fn finish(&mut self, _: &Stage) -> Result<Vec<f64>> {
        Ok(vec![percentile(&mut self.depths, 0.99), percentile(&mut self.stretches, 0.99)])
    }
}

impl DrapeMeter {
    fn measure(&mut self, world: &World, object: Object, worst: &mut Worst) -> Result<()> {
        let (mut seen, scale) = (Vec::new(), world.base(object)?.scale);
        world.colliders(object, &mut seen)?;
        seen.retain(|it| it.overridden_by.is_none());
        let tagged = seen.iter().filter(|it| self.tags.as_ref().is_none_or(|tags| tags.contains(&it.tag)));
        let shapes: Vec<ColliderShape> = tagged.map(|it| it.shape).collect();
        for asset in world.components(object)? {
            if let Ok(cloth) = asset.downcast::<Cloth>() {
                let key = [cloth.content_hash(), world.skeleton(object)?.content_hash()];
                let edges = self.edges.remove(&key).map_or_else(|| cloth_edges(world, object, &cloth), Ok)?;
                worst.include(&cloth_vertices(world, object, &cloth)?, &edges, &shapes, scale);
                self.edges.insert(key, edges);
            } else if let Some(chains) = asset.get::<Chains>() {
                measure_chains(world, object, chains, &seen, worst)?;
            }
        }
        Ok(())
    }
}

fn measure_chains(
    world: &World,
    object: Object,
    chains: &Chains,
    seen: &[SharedCollider],
    worst: &mut Worst,
) -> Result<()> {
    let (skeleton, scale) = (world.skeleton(object)?, world.base(object)?.scale);
    let (rest, mut matrices) = (skeleton.rest_matrices(), vec![Mat4::IDENTITY; skeleton.joint_count()]);
    world.model_matrices(object, &mut matrices)?;
    for edge in chains.edges(&skeleton)? {
        let [now, rest] =
            [&matrices, &rest].map(|joints| edge.ends.map(|(joint, at)| joints[joint].transform_point3(at)));
        worst.include(&now, &[([0, 1], rest[0].distance(rest[1]))], &[], scale);
        for SharedCollider { shape, .. } in seen.iter().filter(|it| chains.collides_with(edge.set, it.tag)) {
            let held = if edge.pinned { shape.distance(now[0]).min(0.0) } else { 0.0 };
            if shape.distance(now[0]) < now[0].distance(now[1]) {
                worst.depth =
                    worst.depth.map(|depth| depth.max((held - least_distance(shape, now[0], now[1])) * scale));
            }
        }
    }
    Ok(())
}

fn cloth_vertices(world: &World, object: Object, cloth: &Cloth) -> Result<Vec<Vec3>> {
    let mut positions = vec![Vec3::ZERO; cloth.mesh().vertex_count()];
    world.deform_cloth(object, cloth, &mut VertexBuffers::new(&mut positions, &mut []))?;
    Ok(positions)
}

/// The sides of its triangles, measured on a twin that stands at rest and has not been simulated.
fn cloth_edges(world: &World, object: Object, cloth: &Arc<Cloth>) -> Result<Vec<Edge>> {
    let mut still = World::default();
    let twin = still.create(&world.skeleton(object)?, WorldTransform::IDENTITY)?;
    still.add_component(twin, cloth)?;
    let rest = cloth_vertices(&still, twin, cloth)?;
    let triangles = cloth.mesh().source().indices.as_chunks::<3>().0;
    let sides = triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
    let sides: BTreeSet<_> = sides.map(|[a, b]| [a.min(b) as usize, a.max(b) as usize]).collect();
    let edges = sides.into_iter().map(|[a, b]| ([a, b], rest[a].distance(rest[b])));
    Ok(edges.filter(|&([a, b], length)| length > 0.0 && !(cloth.is_pinned(a) && cloth.is_pinned(b))).collect())
}

/// One frame's figures, if it had anything to measure.
#[derive(Default)]
struct Worst {
    depth: Option<f32>,
    stretch: Option<f32>,
}

impl Worst {
    /// Points and shapes are in one base space, whose unit is `scale` metres.
    fn include(&mut self, points: &[Vec3], edges: &[Edge], shapes: &[ColliderShape], scale: f32) {
        if edges.is_empty() {
            return;
        }
        let length = |[a, b]: [usize; 2]| points[a].distance(points[b]);
        let lost = if points.iter().all(|point| point.is_finite()) { 0.0 } else { f32::MAX };
        let stretches = edges.iter().map(|&(ends, rest)| length(ends) / rest - 1.0);
        self.stretch = Some(stretches.fold(self.stretch.unwrap_or(0.0).max(lost), f32::max));
        let mut depth = self.depth.unwrap_or(0.0) / scale;
        for shape in shapes {
            let distances: Vec<f32> = points.iter().map(|&point| shape.distance(point)).collect();
            for &([a, b], _) in edges {
                // Distance changes no faster than one moves, which rules most edges out.
                if (length([a, b]) - distances[a] - distances[b]) * 0.5 > depth {
                    depth = depth.max(-least_distance(shape, points[a], points[b]));
                }
            }
        }
        self.depth = Some(depth * scale);
    }
}

/// Distance from a convex shape is convex along a line, so a ternary search finds its least.
fn least_distance(shape: &ColliderShape, mut from: Vec3, mut to: Vec3) -> f32 {
    let ends = shape.distance(from).min(shape.distance(to));
    for _ in 0..16 {
        let (near, far) = (from.lerp(to, 0.45), from.lerp(to, 0.55));
        if shape.distance(near) < shape.distance(far) { to = far } else { from = near }
    }
    shape.distance(from.midpoint(to)).min(ends)
}
