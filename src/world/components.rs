//! Giving objects assets of any kind, so that a new system needs no new call.

use super::World;
use crate::animation::graph::{Animator, Graph};
use crate::base::asset::{Asset, AssetType};
use crate::base::error::{Error, Result, error};
use crate::base::features::{CREATURES, CROWDS, IK, INTERACTIONS, RAGDOLLS, SECONDARY};
use crate::base::handle::Object;
use crate::behavior::flock::Flock;
use crate::behavior::mind::Mind;
use crate::interaction::InteractionSet;
use crate::object::detail::DetailLevels;
use crate::procedural::creature::CreatureRig;
use crate::procedural::feet::FootPlacement;
use crate::procedural::ik_rig::IkRig;
use crate::ragdoll::{Doll, Ragdoll, RagdollController};
use crate::rig::Mesh;
use crate::rig::retarget::Retargeter;
use crate::secondary::chains::Chains;
use crate::secondary::cloth::Cloth;
use crate::secondary::colliders::Colliders;
use crate::secondary::fur::Fur;
use crate::space::navmesh::Navmesh;

impl World {
    /// Gives an object a component: any number of [`Mesh`]es, [`Chains`], [`Cloth`]s, [`Fur`]s and [`IkRig`]s, and
    /// one of each other kind, which replaces the last.
    pub fn add_component(&self, object: Object, asset: impl Into<Asset>) -> Result<()> {
        let asset = asset.into();
        super::secondary::check_tags(&asset, &self.tag_edits)?;
        self.seen_barriers.note(asset.kind());
        self.write(object, |chunk, row| match asset.kind() {
            Mesh::KIND => {
                chunk.appearances[row].add(asset.downcast()?, &chunk.postures[row].skeleton)?;
                chunk.refresh_palettes(self.level, row);
                Ok(())
            }
            Chains::KIND if SECONDARY.is_built => {
                chunk.secondaries[row].edit(|it| it.chains.add(asset.downcast()?, &chunk.postures[row].skeleton))
            }
            Cloth::KIND if SECONDARY.is_built => chunk.add_cloth(row, asset.downcast()?),
            Colliders::KIND if SECONDARY.is_built => chunk.set_colliders(row, asset.downcast()?),
            Fur::KIND if SECONDARY.is_built => {
                chunk.secondaries[row].edit(|parts| parts.coats.add(asset.downcast()?, &chunk.postures[row].skeleton))
            }
            Graph::KIND => {
                let graph = asset.downcast::<Graph>()?;
                chunk.participants[row].iter().try_for_each(|participant| participant.set.check_graph(&graph))?;
                chunk.dolls[row].iter().try_for_each(|doll| super::ragdolls::check_graph(doll.ragdoll(), &graph))?;
                Animator::set_graph(&mut chunk.animators[row], Some(graph), &mut chunk.postures[row])
            }
            CreatureRig::KIND if CREATURES.is_built => {
                let (posture, queries) = (&mut chunk.postures[row], &mut chunk.queries[row]);
                let intent = (&mut chunk.intents[row], chunk.placements[row].base.scale);
                chunk.adjustments[row].set_creature(asset.downcast()?, posture, queries, intent)
            }
            IkRig::KIND => chunk.adjustments[row].add_rig(asset.downcast()?, &chunk.postures[row]),
            FootPlacement::KIND if IK.is_built => {
                chunk.adjustments[row].set_feet(asset.downcast()?, &chunk.postures[row], &mut chunk.queries[row])
            }
            DetailLevels::KIND => chunk.set_detail_levels(row, asset.downcast()?),
            Flock::KIND if CROWDS.is_built => asset.downcast().map(|rules| chunk.set_flock(row, rules)),
            InteractionSet::KIND if INTERACTIONS.is_built => chunk.set_interactions(row, asset.downcast()?),
            Mind::KIND | Navmesh::KIND if CREATURES.is_built => self.add_mind(chunk, row, &asset),
            Ragdoll::KIND | RagdollController::KIND if RAGDOLLS.is_built => chunk.add_to_doll(row, &asset),
            Retargeter::KIND => chunk.retargetings[row].set(asset.downcast()?, &chunk.postures[row]),
            _ => Err(not_a_component(&asset)),
        })
    }

    /// Takes a component away.
    pub fn remove_component(&self, object: Object, asset: impl Into<Asset>) -> Result<()> {
        let asset = asset.into();
        self.write(object, |chunk, row| match asset.kind() {
            Mesh::KIND => {
                chunk.appearances[row].remove(&*asset.downcast()?, &chunk.postures[row])?;
                chunk.refresh_palettes(self.level, row);
                Ok(())
            }
            Chains::KIND if SECONDARY.is_built => {
                chunk.secondaries[row].edit(|it| it.chains.remove(&*asset.downcast()?, &mut chunk.postures[row]))
            }
            Cloth::KIND if SECONDARY.is_built => chunk.remove_cloth(row, &*asset.downcast()?),
            Colliders::KIND if SECONDARY.is_built => chunk.remove_colliders(row, &*asset.downcast()?),
            Fur::KIND if SECONDARY.is_built => {
                chunk.secondaries[row].edit(|parts| parts.coats.remove(&*asset.downcast()?))
            }
            Graph::KIND => {
                Animator::remove_graph(&mut chunk.animators[row], &*asset.downcast()?, &mut chunk.postures[row])
            }
            CreatureRig::KIND if CREATURES.is_built => {
                chunk.adjustments[row].remove(&asset, &mut chunk.postures[row], &mut chunk.queries[row])?;
                chunk.intents[row].iter_mut().for_each(|intent| (intent.build, intent.busy) = (None, false));
                Ok(())
            }
            IkRig::KIND | FootPlacement::KIND if IK.is_built => {
                chunk.adjustments[row].remove(&asset, &mut chunk.postures[row], &mut chunk.queries[row])
            }
            DetailLevels::KIND => chunk.remove_detail_levels(row, &*asset.downcast()?),
            Flock::KIND if CROWDS.is_built => chunk.remove_flock(row, &*asset.downcast()?),
            InteractionSet::KIND if INTERACTIONS.is_built => chunk.remove_interactions(row, &*asset.downcast()?),
            Mind::KIND | Navmesh::KIND if CREATURES.is_built => chunk.remove_mind(row, &asset),
            Ragdoll::KIND | RagdollController::KIND if RAGDOLLS.is_built => {
                Doll::remove(&mut chunk.dolls[row], &asset, &mut chunk.postures[row])
            }
            Retargeter::KIND => chunk.retargetings[row].remove(&*asset.downcast()?),
            _ => Err(not_a_component(&asset)),
        })
    }

    /// An object's components. Meshes come first, in the order that they were added.
    pub fn components(&self, object: Object) -> Result<Vec<Asset>> {
        self.read(object, |chunk, row| {
            let mut assets: Vec<Asset> = chunk.appearances[row].worn().iter().map(|worn| (&worn.mesh).into()).collect();
            assets.extend(chunk.animators[row].iter().filter_map(|animator| animator.graph()).map(Asset::from));
            assets.extend(chunk.details[row].iter().map(|detail| Asset::from(&detail.levels)));
            assets.extend(chunk.herds[row].iter().map(|herd| Asset::from(&herd.rules)));
            assets.extend(chunk.mind_components(row));
            assets.extend(chunk.retargetings[row].retargeter.iter().map(Asset::from));
            assets.extend(chunk.adjustments[row].components());
            assets.extend(chunk.dolls[row].iter().flat_map(|doll| doll.components()));
            assets.extend(chunk.participants[row].iter().map(|participant| Asset::from(&participant.set)));
            assets.extend(chunk.secondaries[row].components());
            Ok(assets)
        })
    }
}

fn not_a_component(asset: &Asset) -> Error {
    let missing = crate::base::features::of_kind(asset.kind()).require().err();
    missing.unwrap_or_else(|| error!(InvalidHandle, "{asset} is the wrong kind of asset: it cannot be a component"))
}
