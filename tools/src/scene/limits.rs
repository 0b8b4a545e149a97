//! What a scene may ask for, so that a few lines cannot claim gigabytes or hours.

use std::sync::Arc;

use sinew::{Asset, Cloth, Error, ErrorKind, Fur, Mesh, Result, Skeleton, World, WorldTransform};

use super::assets::Assets;

/// The longest run, in seconds.
pub const MAX_SECONDS: f64 = 3600.0;
/// The highest frame rate.
pub const MAX_FPS: f64 = 1000.0;
/// The most objects in a run, attachments and copies included.
pub const MAX_OBJECTS: usize = 200_000;
/// The most threads.
pub const MAX_THREADS: usize = 256;

/// Entries of `characters`, `level` or `timeline`.
pub(super) const MAX_ENTRIES: usize = 10_000;
pub(super) const MAX_ASSET_STEPS: usize = 1024;
/// Those of the asset steps that generate meshes or clips.
pub(super) const MAX_GENERATING_STEPS: usize = 64;
pub(super) const MAX_METRICS: usize = 256;
/// Actions that a scene holds, each counted for every object that it is done to.
pub(super) const MAX_ACTIONS: usize = 2_000_000;
pub(super) const MAX_LEVEL_TRIANGLES: usize = 2_000_000;
/// Pieces of the level in all copies.
pub(super) const MAX_PIECES: usize = 1_000_000;
pub(super) const MAX_BAKED_NAVMESHES: usize = 16;
pub(super) const MAX_RECORDED_BYTES: usize = 1 << 30;

/// The estimated memory of one copy, and of all that the command line asks for.
const MAX_MEGABYTES: usize = 800;
const MAX_MEGABYTES_OF_COPIES: usize = 8000;
/// Those megabytes times the steps. A thousand plain characters reach it in 18 minutes at 30 steps a second.
const MAX_WORK: f64 = 500_000.0;
/// What even an empty step counts as.
const LEAST_MEGABYTES: f64 = 0.5;

const OBJECT_BYTES: usize = 2000;
const JOINT_BYTES: usize = 200;
const VERTEX_BYTES: usize = 100;
pub(super) const AGENT_BYTES: usize = 200;
/// A simulation keeps about so many times what its snapshot holds.
const WORKING_COPIES: usize = 3;

/// Refuses a count above its limit.
pub(crate) fn at_most(what: &str, count: usize, limit: usize) -> Result<()> {
    let refusal =
        || Error::new(ErrorKind::LimitExceeded, format!("there are {count} {what}, over the limit of {limit}"));
    if count <= limit { Ok(()) } else { Err(refusal()) }
}

/// What one copy of a scene is estimated to need. It is claimed before anything is made.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Demand {
    megabytes: f64,
    actions: usize,
}

impl Demand {
    pub fn claim_memory(&mut self, count: usize, bytes_each: usize) -> Result<()> {
        self.megabytes += count as f64 * bytes_each as f64 / 1e6;
        at_most("megabytes in the scene by estimate", self.megabytes.ceil() as usize, MAX_MEGABYTES)
    }

    pub fn claim_actions(&mut self, objects: usize, actions: usize) -> Result<()> {
        self.actions = self.actions.saturating_add(objects.saturating_mul(actions));
        at_most("actions on objects", self.actions, MAX_ACTIONS)
    }

    pub fn check_copies(&self, copies: usize) -> Result<()> {
        let megabytes = (self.megabytes * copies as f64).ceil() as usize;
        at_most("megabytes in the copies by estimate", megabytes, MAX_MEGABYTES_OF_COPIES)
    }

    /// Refuses a length that the scene chose for itself, if it is too long for its size.
    pub fn check_length(&self, seconds: f64, fps: f64) -> Result<()> {
        let longest = MAX_WORK / self.megabytes.max(LEAST_MEGABYTES) / fps;
        if seconds <= longest {
            return Ok(());
        }
        let cause =
            format!("a scene of this size may run for {longest:.0} s at {fps} steps a second, and not {seconds}");
        Err(Error::new(ErrorKind::LimitExceeded, cause + "; give --seconds to run it for longer"))
    }
}

/// The memory of the vertices and feathers that an asset holds.
pub(super) fn asset_bytes(asset: &Asset) -> usize {
    let mesh = asset.get::<Mesh>().map(Mesh::vertex_count);
    let cloth = asset.get::<Cloth>().map(|cloth| WORKING_COPIES * cloth.mesh().vertex_count());
    VERTEX_BYTES * mesh.or(cloth).or(asset.get::<Fur>().map(|fur| fur.feather_roots().len())).unwrap_or(0)
}

/// The memory of one object, from a trial in a world of its own. Wrong names count as nothing, since making the real
/// object refuses them with their place.
pub(super) fn object_bytes(assets: &Assets, skeleton: Option<&Arc<Skeleton>>, components: &[String]) -> usize {
    let state = || -> Result<usize> {
        let (mut world, base) = (World::default(), WorldTransform::IDENTITY);
        let object = match skeleton {
            Some(skeleton) => world.create(skeleton, base),
            None => world.create_prop(base),
        }?;
        let bare = world.snapshot()?.len();
        for component in components.iter().filter_map(|name| assets.component(name).ok()) {
            _ = world.add_component(object, component);
        }
        world.step(0.0)?;
        Ok(world.snapshot()?.len().saturating_sub(bare))
    };
    let state = if components.is_empty() { 0 } else { state().unwrap_or(0) };
    OBJECT_BYTES + JOINT_BYTES * skeleton.map_or(1, |skeleton| skeleton.joint_count()) + WORKING_COPIES * state
}
