//! All the chains of one object.

use std::sync::Arc;

use super::Chains;
use super::rig::Rig;
use super::set::{SetState, Workspace};
use super::tree::Tree;
use crate::base::asset::{Asset, AssetType};
use crate::base::error::{Result, ensure, error};
use crate::base::event::{Reports, Warning};
use crate::base::persist::persist_struct;
use crate::object::Posture;
use crate::object::edits::Edits;
use crate::rig::Skeleton;
use crate::rig::pose::Pose;
use crate::secondary::Step;
use crate::secondary::phase::Rows;

/// One asset on an object.
#[derive(Debug)]
pub(super) struct Chained {
    pub asset: Arc<Chains>,
    /// The content hash of the version that last ran.
    version: u64,
    pub states: Vec<SetState>,
    /// One for each set. Derived.
    pub rigs: Vec<Rig>,
}

persist_struct!(Chained { asset, version, states } derived { rigs });

impl Chained {
    /// Builds the rigs. A set whose particles are still the same keeps swinging.
    fn bind(&mut self, skeleton: &Skeleton) -> Result<()> {
        let trees = Tree::grow_all(&self.asset, skeleton)?;
        self.rigs = trees.into_iter().zip(&self.asset.format.sets).map(|(tree, set)| Rig::new(tree, set)).collect();
        let mut before = std::mem::take(&mut self.states);
        for rig in &self.rigs {
            let fits =
                |state: &SetState| state.layout == rig.layout && state.simulation.particles.fits(rig.tree.nodes.len());
            self.states.push(before.iter().position(fits).map_or_else(|| SetState::new(rig), |at| before.remove(at)));
        }
        if std::mem::replace(&mut self.version, self.asset.content_hash()) != self.version {
            self.states.iter_mut().for_each(|state| state.simulation.wake());
        }
        Ok(())
    }

    fn turned_joints(&self) -> impl Iterator<Item = u16> {
        self.rigs.iter().flat_map(|rig| rig.tree.turned_joints())
    }
}

#[derive(Debug, Default)]
pub(crate) struct ChainStore {
    /// In the order that they were added.
    pub(super) chained: Vec<Chained>,
    edits: Edits,
    /// Every joint that they turn, ascending. Derived.
    pub(super) joints: Vec<u16>,
}

persist_struct!(ChainStore { chained, edits } derived { joints });

/// The joints that these turn, of which none may be turned twice.
fn list_joints<'a>(all: impl Iterator<Item = &'a Chained>, skeleton: &Skeleton) -> Result<Vec<u16>> {
    let mut joints: Vec<u16> = all.flat_map(Chained::turned_joints).collect();
    joints.sort_unstable();
    let twice =
        joints.windows(2).find(|pair| pair[0] == pair[1]).map(|pair| &skeleton.joints()[usize::from(pair[0])].name);
    twice.map_or(Ok(()), |name| Err(error!(InvalidArgument, "other chains of the object turn \"{name}\" already")))?;
    Ok(joints)
}

impl ChainStore {
    pub fn relink(&mut self, skeleton: &Skeleton) -> Result<()> {
        self.chained.iter_mut().try_for_each(|chained| chained.bind(skeleton))?;
        self.joints = list_joints(self.chained.iter(), skeleton)?;
        self.edits.fit(skeleton.joint_count(), self.joints.len());
        Ok(())
    }

    pub fn add(&mut self, asset: Arc<Chains>, skeleton: &Skeleton) -> Result<()> {
        let mut chained = Chained { version: asset.content_hash(), asset, states: Vec::new(), rigs: Vec::new() };
        chained.bind(skeleton)?;
        self.joints = list_joints(self.chained.iter().chain([&chained]), skeleton)?;
        self.chained.push(chained);
        self.edits.fit(skeleton.joint_count(), self.joints.len());
        Ok(())
    }

    /// Takes an asset away, and with it what it did to the pose.
    pub fn remove(&mut self, asset: &Chains, posture: &mut Posture) -> Result<()> {
        let count = self.chained.len();
        self.chained.retain(|chained| chained.asset.content_hash() != asset.content_hash());
        ensure!(self.chained.len() < count, NotFound, "the object does not have chains \"{}\"", asset.name());
        self.undo(&mut posture.pose);
        list_joints(self.chained.iter(), &posture.skeleton).map(|joints| self.joints = joints)
    }

    pub fn components(&self) -> impl Iterator<Item = Asset> {
        self.chained.iter().map(|chained| (&chained.asset).into())
    }

    /// At a weight of 0 it needs one more frame, to stop.
    #[inline]
    pub fn is_active(&self, weight: f32) -> bool {
        self.chained.iter().any(|chained| weight > 0.0 || chained.states.iter().any(|it| it.simulation.is_running()))
    }

    /// Returns to the animated pose, wherever nothing has rewritten the last frame's.
    #[inline]
    pub fn undo(&mut self, pose: &mut Pose) {
        self.edits.undo(pose);
    }

    /// Simulates and turns the joints, after an [`undo`](Self::undo). The object's matrices are up to date before and after.
    /// Returns whether it ran.
    pub fn run(&mut self, step: &Step, rows: &mut Rows, work: &mut Workspace, reports: &mut Reports) -> bool {
        if step.fades.chains <= 0.0 || self.chained.is_empty() {
            let states = self.chained.iter_mut().flat_map(|chained| &mut chained.states);
            states.for_each(|state| state.simulation.suspend());
            return false;
        }
        self.edits.begin(&self.joints, &rows.postures[rows.row].pose);
        for (order, Chained { asset, states, rigs, .. }) in self.chained.iter_mut().enumerate() {
            for (index, (state, rig)) in states.iter_mut().zip(rigs).enumerate() {
                if rig.tree.is_nested || order > 0 && index == 0 {
                    rows.refresh(step.level);
                }
                state.run(
                    (rig, &asset.format.sets[index], &asset.filters[index]),
                    step,
                    &mut rows.postures[rows.row],
                    work,
                );
            }
        }
        if !self.edits.end(&mut rows.postures[rows.row].pose) {
            let message = "its chains ran out of the range of numbers, so they keep their animated pose";
            reports.warnings.push(Warning { object: step.object, message });
        }
        rows.refresh(step.level);
        true
    }
}
