//! What adjusts one object.

use std::sync::Arc;

use super::creature::{Creature, CreatureRig};
use super::feet::{self, Feet, FootPlacement};
use super::ik_rig::{IkRig, IkTarget, Rigged};
use crate::base::asset::{Asset, AssetType};
use crate::base::debug::{DebugDraw, Decision, Overlay};
use crate::base::error::{Result, ensure, error};
use crate::base::features::{CreatureBox, IkBox};
use crate::base::limits::MAX_IK_OBSTACLES;
use crate::base::name::NameId;
use crate::base::persist::persist_struct;
use crate::base::sort::Sort;
use crate::base::transform::WorldTransform;
use crate::object::edits::Edits;
use crate::object::intent::Intents;
use crate::object::{Posture, Store};
use crate::space::obstacle::Obstacle;
use crate::space::queries::Queries;
use crate::space::query::SceneQuery;
use crate::space::shape::draw_capsule;

#[derive(Debug, Default)]
pub(super) struct Adjusters {
    pub creature: Option<CreatureBox<Creature>>,
    pub feet: Option<Feet>,
    pub rigs: Vec<Rigged>,
    pub obstacles: Vec<Obstacle>,
    pub edits: Edits,
    /// Every joint that may be changed. Derived.
    pub joints: Vec<u16>,
    /// Whether anything is being changed in this run of the phase.
    pub active: bool,
}

persist_struct!(Adjusters { creature, feet, rigs, obstacles, edits } derived { joints, active });

impl Adjusters {
    fn list_joints(&mut self, posture: &Posture) {
        let joints = self.feet.iter().flat_map(Feet::joints).chain(self.rigs.iter().flat_map(Rigged::turned_joints));
        let joints = joints.chain(self.creature.iter().flat_map(|creature| creature.joints()));
        self.joints = joints.map(|joint| joint as u16).collect();
        self.joints.order_in_place(|&it| it);
        self.joints.dedup();
        self.edits.fit(posture.skeleton.joint_count(), self.joints.len());
    }

    fn find_target(&self, name: NameId) -> Option<(usize, usize)> {
        self.rigs.iter().enumerate().find_map(|(rig, rigged)| Some((rig, rigged.target_index(name)?)))
    }
}

/// An object's creature rig, foot placement and IK rigs.
#[derive(Debug, Default)]
pub(crate) struct Adjustments {
    pub(super) adjusters: Option<IkBox<Adjusters>>,
}

persist_struct!(Adjustments { adjusters });

impl Store for Adjustments {
    fn relink(&mut self, posture: &Posture) -> Result<()> {
        let Some(own) = &mut self.adjusters else { return Ok(()) };
        ensure!(own.obstacles.len() <= MAX_IK_OBSTACLES, InvalidData, "an object has too many IK obstacles");
        own.creature.iter_mut().try_for_each(|creature| creature.relink(&posture.skeleton))?;
        own.feet.iter_mut().try_for_each(|feet| feet.relink(&posture.skeleton))?;
        own.rigs.iter_mut().try_for_each(|rigged| rigged.relink(&posture.skeleton))?;
        own.list_joints(posture);
        Ok(())
    }
}

impl Adjustments {
    #[inline]
    pub fn is_used(&self) -> bool {
        self.adjusters.is_some()
    }

    pub fn add_rig(&mut self, rig: Arc<IkRig>, posture: &Posture) -> Result<()> {
        let rigged = Rigged::new(rig, &posture.skeleton)?;
        for name in rigged.target_names() {
            let free = self.adjusters.as_ref().is_none_or(|own| own.find_target(name.into()).is_none());
            ensure!(free, InvalidArgument, "the object already has an IK target called \"{name}\"");
        }
        let own: &mut Adjusters = self.adjusters.get_or_insert_default();
        own.rigs.push(rigged);
        own.obstacles.reserve(MAX_IK_OBSTACLES - own.obstacles.len().min(MAX_IK_OBSTACLES));
        own.list_joints(posture);
        Ok(())
    }

    pub fn set_feet(&mut self, settings: Arc<FootPlacement>, posture: &Posture, queries: &mut Queries) -> Result<()> {
        let feet = Feet::new(settings, &posture.skeleton)?;
        let own: &mut Adjusters = self.adjusters.get_or_insert_default();
        own.feet = Some(feet);
        own.list_joints(posture);
        queries.reserve(feet::PROBES);
        Ok(())
    }

    pub fn set_creature(
        &mut self,
        rig: Arc<CreatureRig>,
        posture: &mut Posture,
        queries: &mut Queries,
        (intent, scale): (&mut Intents, f32),
    ) -> Result<()> {
        let creature = Creature::new(rig, &posture.skeleton)?;
        forget_creature(queries);
        queries.reserve(creature.probe_count());
        let intent = intent.get_or_insert_default();
        // Any catch ends with the rig that was making it.
        (intent.build, intent.busy) = (creature.build(scale), false);
        let own: &mut Adjusters = self.adjusters.get_or_insert_default();
        own.edits.undo(&mut posture.pose);
        own.creature = Some(CreatureBox::new(creature));
        own.obstacles.reserve(MAX_IK_OBSTACLES - own.obstacles.len().min(MAX_IK_OBSTACLES));
        own.list_joints(posture);
        Ok(())
    }

    /// Takes a rig or the foot placement away, and with it what it did to the pose.
    pub fn remove(&mut self, asset: &Asset, posture: &mut Posture, queries: &mut Queries) -> Result<()> {
        let is_it = |other: Asset| (other.kind(), other.content_hash()) == (asset.kind(), asset.content_hash());
        let has_it = self.components().any(is_it);
        let own = self.adjusters.as_mut().filter(|_| has_it);
        let own = own.ok_or_else(|| error!(NotFound, "the object does not have {asset}"))?;
        own.edits.undo(&mut posture.pose);
        own.rigs.retain(|rigged| !is_it((&rigged.rig).into()));
        if asset.kind() == FootPlacement::KIND {
            own.feet = None;
            queries.forget(SceneQuery::FEET);
        }
        if asset.kind() == CreatureRig::KIND {
            own.creature = None;
            forget_creature(queries);
        }
        own.list_joints(posture);
        self.adjusters.take_if(|own| own.creature.is_none() && own.feet.is_none() && own.rigs.is_empty());
        Ok(())
    }

    pub fn components(&self) -> impl Iterator<Item = Asset> {
        self.adjusters.iter().flat_map(|own| {
            let feet = own.feet.iter().map(|feet| (&feet.settings).into());
            let creature = own.creature.iter().map(|creature| (&creature.rig).into());
            creature.chain(feet).chain(own.rigs.iter().map(|rigged| (&rigged.rig).into()))
        })
    }

    pub fn creature(&self) -> Option<&Creature> {
        self.adjusters.as_ref()?.creature.as_deref()
    }

    pub fn creature_mut(&mut self) -> Option<&mut Creature> {
        self.adjusters.as_mut()?.creature.as_deref_mut()
    }

    pub fn target(&self, name: NameId) -> Result<IkTarget> {
        let own = self.adjusters.as_ref().filter(|own| !own.rigs.is_empty());
        let own = own.ok_or_else(|| error!(NotFound, "the object has no IK rig"))?;
        own.find_target(name).map(|(rig, index)| own.rigs[rig].target(index)).ok_or_else(|| {
            let names: Vec<&str> = own.rigs.iter().flat_map(Rigged::target_names).collect();
            error!(NotFound, "the object has no IK target of that name, only \"{}\"", names.join("\", \""))
        })
    }

    /// Sets a target that is in Sinew's axes, if there is one of its name.
    pub fn set_target(&mut self, target: IkTarget) {
        let Some(own) = &mut self.adjusters else { return };
        if let Some((rig, index)) = own.find_target(target.name) {
            own.rigs[rig].set_target(index, target);
        }
    }

    pub fn set_obstacles(&mut self, obstacles: impl Iterator<Item = Obstacle>) -> Result<()> {
        let own = self.adjusters.as_mut().filter(|own| !own.rigs.is_empty() || own.creature.is_some());
        let own = own.ok_or_else(|| error!(NotFound, "the object has no IK rig and no creature rig"))?;
        own.obstacles.clear();
        own.obstacles.extend(obstacles);
        Ok(())
    }

    pub fn draw(&self, base: &WorldTransform, posture: &Posture, draw: &mut DebugDraw) {
        let Some(own) = &self.adjusters else { return };
        own.creature.iter().for_each(|creature| creature.draw(base, posture, draw));
        own.feet.iter().for_each(|feet| feet.draw(base, draw));
        own.rigs.iter().for_each(|rigged| rigged.draw(base, posture, draw));
        own.obstacles
            .iter()
            .for_each(|it| draw_capsule(draw, Overlay::Colliders, [it.from, it.to], it.radius, 0xe060d0));
    }

    pub fn explain(&self, base: &WorldTransform, posture: &Posture, decisions: &mut Vec<Decision>) {
        let Some(own) = &self.adjusters else { return };
        own.creature.iter().for_each(|creature| creature.explain(base, posture, decisions));
        own.feet.iter().for_each(|feet| feet.explain(base, &posture.skeleton, decisions));
        own.rigs.iter().for_each(|rigged| rigged.explain(base, posture, decisions));
    }
}

fn forget_creature(queries: &mut Queries) {
    queries.forget(SceneQuery::CREATURE_LEGS);
    queries.forget(SceneQuery::CREATURE_HEAD);
}
