//! Minds and lures: giving them, reading them and overruling them, and their part of a frame.

use std::sync::Arc;

use glam::{DVec3, Vec3};

use super::World;
use super::chunk::Chunk;
use super::systems::{Context, Scratch};
use crate::base::asset::{Asset, AssetType};
use crate::base::error::{Result, ensure, error};
use crate::base::features::CreatureBox;
use crate::base::handle::Object;
use crate::base::transform::WorldTransform;
use crate::behavior::mind::{ActionChoice, Brain, InterestLevel, Lure, Mind, MindStatus, Order, Sights, Tick, Tracked};
use crate::object::Families;
use crate::object::family::own_dt;
use crate::space::navmesh::Navmesh;

impl Chunk {
    #[inline]
    pub(super) fn has_minds(&self) -> bool {
        self.minds.iter().any(|it| it.brain.is_some())
    }

    fn brain(&self, row: usize) -> Result<&Brain> {
        self.minds[row].brain.as_deref().ok_or_else(|| error!(NotFound, "the object has no mind"))
    }

    fn brain_mut(&mut self, row: usize) -> Result<&mut Brain> {
        self.minds[row].brain.as_deref_mut().ok_or_else(|| error!(NotFound, "the object has no mind"))
    }

    fn show_to_minds(&mut self, sights: &mut Sights, time: f64) {
        for row in 0..self.len() {
            if self.minds[row].lure.is_none() && self.minds[row].brain.is_none() {
                continue;
            }
            let (object, top) = (self.objects[row], self.objects[self.rows_to_top(row).last().unwrap_or(row)]);
            let (families, own) =
                (Families { placements: &self.placements, postures: &self.postures }, &mut self.minds[row]);
            own.lure.iter_mut().for_each(|lure| sights.add(lure.sight(object, top, families, row, time)));
            own.brain.iter().flat_map(|it| it.sights(object, &families.base(row))).for_each(|it| sights.add(it));
        }
    }

    pub(super) fn think(&mut self, context: &Context, scratch: &mut Scratch) {
        for row in 0..self.len() {
            let (Some(brain), Some(animator)) = (&mut self.minds[row].brain, &mut self.animators[row]) else {
                continue;
            };
            let placement = &self.placements[row];
            brain.think(&mut Tick {
                object: self.objects[row],
                frame: context.frame.index,
                dt: own_dt(&self.placements, row, context.frame.dt),
                level: context.level,
                base: placement.base,
                teleported: placement.teleported,
                carried: placement.carrier.is_some(),
                skeleton: &self.postures[row].skeleton,
                sights: context.sights,
                scenery: context.scenery,
                queries: &mut self.queries[row],
                intent: self.intents[row].get_or_insert_default(),
                animator,
                layers: &mut self.layers[row],
                reports: &mut scratch.reports,
                scratch: &mut scratch.mind,
            });
        }
    }

    /// A mind's step takes the place of its clips' root motion, so the host has the same last word on it.
    #[inline]
    pub(super) fn offer_step(&mut self, row: usize, frame: u64) {
        if let Some(brain) = &self.minds[row].brain
            && let Some((motion, animator)) = brain.motion(frame).zip(self.animators[row].as_mut())
        {
            animator.offer_motion(motion, 1.0);
        }
    }

    /// Takes away a mind or its navmesh.
    pub(super) fn remove_mind(&mut self, row: usize, asset: &Asset) -> Result<()> {
        let has = self.mind_components(row).any(|own| own.content_hash() == asset.content_hash());
        ensure!(has, NotFound, "the object does not have {asset}");
        if asset.kind() == Navmesh::KIND {
            return self.brain_mut(row).map(|brain| brain.set_navmesh(None));
        }
        if let Some(brain) = self.minds[row].brain.take() {
            brain.retire(self.intents[row].get_or_insert_default(), &mut self.queries[row]);
        }
        Ok(())
    }

    pub(super) fn mind_components(&self, row: usize) -> impl Iterator<Item = Asset> {
        let brain = self.minds[row].brain.as_deref();
        brain.map(|it| Asset::from(&it.mind)).into_iter().chain(brain.and_then(Brain::navmesh).map(Asset::from))
    }
}

impl World {
    /// Gives a row a mind, or gives its mind a navmesh at the world's origin.
    pub(super) fn add_mind(&self, chunk: &mut Chunk, row: usize, asset: &Asset) -> Result<()> {
        if asset.kind() == Navmesh::KIND {
            let (navmesh, origin) = (asset.downcast()?, self.inward().world_transform(WorldTransform::IDENTITY));
            return chunk.brain_mut(row).map(|brain| brain.set_navmesh(Some((&navmesh, origin))));
        }
        let (mind, base) = (asset.downcast::<Mind>()?, chunk.families().base(row));
        Brain::set(&mut chunk.minds[row].brain, mind, &base, &chunk.postures[row].skeleton)?;
        chunk.queries[row].reserve(Brain::QUERIES);
        // Its steps are offered as root motion, which an animator holds.
        chunk.with_animator(row, |_| Ok(()))
    }

    /// Copies what minds can see of other families, before the decide phase.
    pub(super) fn look_around(&mut self) {
        let (time, sights) = (self.frame().time, &mut self.sights);
        sights.clear();
        self.storage.chunks.iter_mut().for_each(|chunk| chunk.get_mut().show_to_minds(sights, time));
        sights.sort();
    }

    /// Makes an object something that minds notice and walk around, or with `None` ends that.
    pub fn set_lure(&self, object: Object, lure: Option<Lure>) -> Result<()> {
        crate::base::features::CREATURES.require()?;
        let inward = self.inward();
        let converted = |it: Lure| Lure { radius: inward.length(it.radius), offset: inward.vector(it.offset), ..it };
        self.write(object, |chunk, row| {
            let new = lure.map(|lure| Tracked::new(converted(lure), &chunk.postures[row].skeleton)).transpose()?;
            match (&mut chunk.minds[row].lure, new) {
                (Some(old), Some(new)) => **old = new.continuing(old),
                (slot, new) => *slot = new.map(CreatureBox::new),
            }
            Ok(())
        })
    }

    /// Gives an object's mind the navmesh to walk on, with the place of its level, which must be upright and of scale
    /// 1. Giving the same one again moves the mind's plans with it.
    pub fn set_navmesh(&self, object: Object, navmesh: &Arc<Navmesh>, place: WorldTransform) -> Result<()> {
        self.write(object, |chunk, row| {
            let place = self.inward().world_transform(place.checked()?);
            let upright = (place.rotation * Vec3::Y).y > 0.9999 && place.scale == 1.0;
            ensure!(upright, InvalidArgument, "a navmesh's place must be upright and of scale 1");
            chunk.brain_mut(row).map(|brain| brain.set_navmesh(Some((navmesh, place))))
        })
    }

    /// Overrules one step of an object's mind.
    pub fn order(&self, object: Object, order: Order) -> Result<()> {
        if let Order::Attend(target) | Order::Urge { target, .. } = order {
            let has_lure = self.read(target, |chunk, row| Ok(chunk.minds[row].lure.is_some()));
            ensure!(has_lure.map_err(|error| error.within("target"))?, NotFound, "the target has no lure");
            ensure!(target != object, InvalidArgument, "an object cannot be its own target");
        }
        self.write(object, |chunk, row| chunk.brain_mut(row)?.order(&order, &self.inward()))
    }

    /// What an object's mind is doing, and why.
    pub fn mind_status(&self, object: Object) -> Result<MindStatus> {
        let (status, outward) = (self.read(object, |chunk, row| Ok(chunk.brain(row)?.status()))?, self.outward());
        Ok(MindStatus { remaining: outward.length(status.remaining), speed: outward.length(status.speed), ..status })
    }

    /// Appends the interest of an object's mind in each thing that it has noticed.
    pub fn interest_levels(&self, object: Object, levels: &mut Vec<InterestLevel>) -> Result<()> {
        let converted = |it: &InterestLevel| InterestLevel { distance: self.outward().length(it.distance), ..*it };
        self.read(object, |chunk, row| chunk.brain(row).map(|it| levels.extend(it.levels().iter().map(converted))))
    }

    /// Appends the candidate actions at the last target that an object's mind reached, best first.
    pub fn action_choices(&self, object: Object, choices: &mut Vec<ActionChoice>) -> Result<()> {
        self.read(object, |chunk, row| chunk.brain(row).map(|brain| choices.extend(brain.candidates())))
    }

    /// Appends the four control points of each Bézier curve that an object's mind has planned and not yet walked.
    pub fn planned_curves(&self, object: Object, curves: &mut Vec<[DVec3; 4]>) -> Result<()> {
        let converted = |points: [DVec3; 4]| points.map(|point| self.outward().position(point));
        self.read(object, |chunk, row| chunk.brain(row).map(|brain| curves.extend(brain.curves().map(converted))))
    }
}
