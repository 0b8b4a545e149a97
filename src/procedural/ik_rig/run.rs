//! One object's rig, and a frame of it.

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

use super::bind::{Anchor, BoundLimb, Chain, Solver, bind};
use super::{IkRig, IkTarget};
use crate::base::error::{Result, ensure};
use crate::base::handle::Object;
use crate::base::limits::MAX_IK_OBSTACLES;
use crate::base::name::NameId;
use crate::base::persist::persist_struct;
use crate::base::transform::WorldTransform;
use crate::ik::aim::Aim;
use crate::ik::limb::{Limb, joint_in_base, local_rotation};
use crate::ik::linkage::{Effector, Linkage, Stance};
use crate::ik::search::{Outcome, Problem, Search};
use crate::ik::turn;
use crate::ik::two_bone::{TwoBone, TwoBoneTurns};
use crate::object::Posture;
use crate::rig::Skeleton;
use crate::space::obstacle::Obstacle;
use crate::space::shape::Capsule;

/// A solve starts from the last one's answer, which fades toward the animation over about this many seconds. So a
/// chain stays on its side of an obstacle, yet does not drift into a tangle.
const MEMORY: f32 = 0.25;
/// Targets farther than this are brought in, so that squares of distances stay exact enough.
const FARTHEST: f32 = 1e4;

#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub set: IkTarget,
    /// The weight in effect.
    pub weight: f32,
}

persist_struct!(Target { set, weight });

impl Target {
    fn position(&self, base: &WorldTransform) -> Vec3 {
        let far = (self.set.position - base.position).clamp_length_max(f64::from(FARTHEST * base.scale));
        base.inverse_transform_point(base.position + far)
    }

    fn rotation(&self, base: &WorldTransform) -> Quat {
        base.rotation.conjugate() * self.set.rotation
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Memory {
    /// Each turning joint's last change from the animation.
    changes: Vec<Quat>,
    pub iterations: u32,
}

persist_struct!(Memory { changes, iterations });

/// What a chain needs to know of its object.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub base: WorldTransform,
    pub dt: f32,
    pub obstacles: &'a [Obstacle],
}

/// Working memory for chain after chain.
#[derive(Debug, Default)]
pub(crate) struct Workspace {
    stance: Stance,
    search: Search,
    effectors: Vec<Effector>,
    obstacles: Vec<Capsule>,
}

#[derive(Debug)]
pub(crate) struct Rigged {
    pub rig: Arc<IkRig>,
    pub(super) targets: Vec<Target>,
    pub(super) memories: Vec<Memory>,
    /// Derived.
    pub(super) chains: Vec<Chain>,
}

persist_struct!(Rigged { rig, targets, memories } derived { chains });

impl Rigged {
    pub fn new(rig: Arc<IkRig>, skeleton: &Skeleton) -> Result<Self> {
        let mut rigged = Self { rig, targets: Vec::new(), memories: Vec::new(), chains: Vec::new() };
        rigged.relink(skeleton).map(|()| rigged)
    }

    /// Binds anew. Targets keep their state by name, since the rig may be a new version.
    pub fn relink(&mut self, skeleton: &Skeleton) -> Result<()> {
        let is_sound = |it: &Target| (0.0..=1.0).contains(&it.weight) && it.set.checked().is_ok();
        ensure!(self.targets.iter().all(is_sound), InvalidData, "an IK target is out of range");
        self.chains = bind(&self.rig, skeleton)?;
        let kept = |name: &str| {
            let unset = Target { set: IkTarget::new(Object::NULL, name, DVec3::ZERO).with_weight(0.0), weight: 0.0 };
            self.target_index(unset.set.name).map_or(unset, |index| self.targets[index])
        };
        self.targets = self.target_names().map(kept).collect();
        self.memories.resize(self.chains.len(), Memory::default());
        for (memory, chain) in self.memories.iter_mut().zip(&self.chains) {
            let count = if matches!(chain.solver, Solver::Search { .. }) { chain.turned_joints().len() } else { 0 };
            if memory.changes.len() != count {
                memory.changes = vec![Quat::IDENTITY; count];
            }
        }
        Ok(())
    }

    pub fn target_names(&self) -> impl Iterator<Item = &str> {
        self.rig.format.chains.iter().flat_map(|chain| &chain.targets).map(|target| target.name())
    }

    pub fn target_index(&self, name: NameId) -> Option<usize> {
        self.targets.iter().position(|target| target.set.name == name)
    }

    pub fn target(&self, index: usize) -> IkTarget {
        self.targets[index].set
    }

    pub fn set_target(&mut self, index: usize, target: IkTarget) {
        self.targets[index].set = target;
    }

    pub fn chain_count(&self) -> usize {
        self.chains.len()
    }

    pub fn turned_joints(&self) -> impl Iterator<Item = usize> {
        self.chains.iter().flat_map(Chain::turned_joints)
    }

    /// Moves the weights on, and to at most what the level of detail leaves, and says whether any target counts.
    pub fn fade(&mut self, dt: f32, left: f32) -> bool {
        for Target { set, weight } in &mut self.targets {
            let most = if set.fade > 0.0 { dt / set.fade } else { 1.0 };
            *weight = set.weight.clamp(*weight - most, *weight + most).min(left);
        }
        let active = self.targets.iter().any(|target| target.weight > 0.0);
        if !active {
            self.memories.iter_mut().for_each(|memory| memory.changes.fill(Quat::IDENTITY));
        }
        active
    }

    /// Solves a chain. A limb is returned instead, to be solved with others and [finished](Self::finish_limb).
    pub fn run(
        &mut self,
        index: usize,
        around: &Surroundings,
        posture: &mut Posture,
        work: &mut Workspace,
    ) -> Option<TwoBone> {
        let (chain, memory, base) = (&self.chains[index], &mut self.memories[index], &around.base);
        let targets = &self.targets[chain.first_target..][..chain.ends.len()];
        let weight = targets.iter().map(|target| target.weight).fold(0.0, f32::max);
        if weight == 0.0 {
            memory.changes.fill(Quat::IDENTITY);
            return None;
        }
        let (linkage, outcome): (_, Outcome) = match &chain.solver {
            Solver::TwoBone(bound) => return Some(limb_problem(bound, chain.ends[0], &targets[0], base, posture)),
            Solver::Aim { linkage, forward, max_angle } => {
                work.stance.read(linkage, &posture.pose);
                let Effector { node, offset, position: target, rotation, rotation_weight } =
                    effector(linkage, chain.ends[0], &targets[0], base);
                let (forward, max_angle) = (*forward, *max_angle);
                let aim = Aim { node, offset, forward, target, max_angle, rotation, rotation_weight };
                (linkage, aim.solve(linkage, &mut work.stance))
            }
            Solver::Search { linkage, method, effort } => {
                work.gather(chain, linkage, targets, weight, around, posture);
                let animated = || linkage.turning.iter().map(|&node| posture.pose.rotation(linkage.nodes[node].joint));
                let kept = libm::expf(-around.dt / MEMORY);
                for ((&node, local), &change) in linkage.turning.iter().zip(animated()).zip(&memory.changes) {
                    work.stance.local[node].rotation = local * turn::blend(Quat::IDENTITY, change, kept);
                }
                let problem =
                    Problem { linkage, effectors: &work.effectors, obstacles: &work.obstacles, effort: *effort };
                let outcome = work.search.solve(*method, &problem, &mut work.stance);
                for ((change, local), solved) in
                    memory.changes.iter_mut().zip(animated()).zip(work.stance.rotations(linkage))
                {
                    *change = if solved.is_finite() { local.conjugate() * solved } else { Quat::IDENTITY };
                }
                (linkage, outcome)
            }
        };
        memory.iterations = outcome.iterations;
        for (&node, solved) in linkage.turning.iter().zip(work.stance.rotations(linkage)) {
            let joint = linkage.nodes[node].joint;
            posture.pose.set_rotation(joint, turn::blend(posture.pose.rotation(joint), solved, weight));
        }
        None
    }

    pub fn finish_limb(&self, index: usize, turns: &TwoBoneTurns, base: &WorldTransform, posture: &mut Posture) {
        let (chain, Posture { skeleton, pose, .. }) = (&self.chains[index], posture);
        let (Solver::TwoBone(bound), target) = (&chain.solver, &self.targets[chain.first_target]) else { return };
        let animated = bound.limb.0.map(|joint| pose.rotation(joint));
        bound.limb.apply(turns, pose);
        for (place, (joint, limit)) in bound.limb.0.into_iter().zip(&bound.limits).enumerate() {
            let mut local = pose.rotation(joint);
            if place == 2 && target.set.rotation_weight > 0.0 {
                let wanted = local_rotation(skeleton, pose, joint, target.rotation(base));
                local = turn::blend(local, wanted, target.set.rotation_weight);
            }
            pose.set_rotation(joint, limit.as_ref().map_or(local, |limit| limit.clamp(local)));
        }
        for (joint, animated) in bound.limb.0.into_iter().zip(animated) {
            pose.set_rotation(joint, turn::blend(animated, pose.rotation(joint), target.weight));
        }
    }
}

impl Workspace {
    /// Reads the pose, the effectors and the obstacles. A target with less than the chain's `weight` asks for only
    /// that share of the way.
    fn gather(
        &mut self,
        chain: &Chain,
        linkage: &Linkage,
        targets: &[Target],
        weight: f32,
        around: &Surroundings,
        posture: &Posture,
    ) {
        let base = &around.base;
        self.stance.read(linkage, &posture.pose);
        self.effectors.clear();
        self.effectors.reserve(targets.len());
        for (&end, target) in chain.ends.iter().zip(targets).filter(|(_, target)| target.weight > 0.0) {
            let (mut effector, share) = (effector(linkage, end, target, base), target.weight / weight);
            if share < 1.0 {
                effector.position = self.stance.point(effector.node, end.offset).lerp(effector.position, share);
                effector.rotation = turn::blend(self.stance.model[effector.node].rotation, effector.rotation, share);
            }
            self.effectors.push(effector);
        }
        self.obstacles.clear();
        self.obstacles.reserve(chain.obstacles.len() + MAX_IK_OBSTACLES);
        self.obstacles.extend(chain.obstacles.iter().map(|&([from, to], radius)| Capsule {
            from: from.point(posture),
            to: to.point(posture),
            radius,
        }));
        self.obstacles.extend(around.obstacles.iter().map(|it| Capsule {
            from: base.inverse_transform_point(it.from),
            to: base.inverse_transform_point(it.to),
            radius: it.radius / base.scale,
        }));
    }
}

impl Anchor {
    /// Where it is in base space.
    pub(super) fn point(&self, posture: &Posture) -> Vec3 {
        let joint = joint_in_base(&posture.skeleton, &posture.pose, self.joint);
        joint.translation + joint.rotation * self.offset
    }
}

fn effector(linkage: &Linkage, end: Anchor, target: &Target, base: &WorldTransform) -> Effector {
    Effector {
        node: linkage.node_of(end.joint).unwrap_or_default(),
        offset: end.offset,
        position: target.position(base),
        rotation: target.rotation(base),
        rotation_weight: target.set.rotation_weight,
    }
}

fn limb_problem(bound: &BoundLimb, end: Anchor, target: &Target, base: &WorldTransform, posture: &Posture) -> TwoBone {
    let mut frames = bound.limb.read(&posture.skeleton, &posture.pose);
    let mut hinge = frames[1].rotation * bound.hinge;
    if !bound.limits[1].is_some_and(|limit| limit.is_hinge()) {
        hinge = Limb::hinge(&frames, hinge);
    }
    // An offset is part of the lower bone while the last joint follows that bone, and part of the target once it
    // takes the target's rotation.
    let held = target.set.rotation_weight;
    frames[2].translation += frames[2].rotation * end.offset * (1.0 - held);
    let mut problem = Limb::problem(&frames, hinge, target.position(base) - target.rotation(base) * end.offset * held);
    problem.pole = if target.set.pole == Vec3::ZERO { bound.pole } else { base.rotation.conjugate() * target.set.pole };
    problem.softness = bound.softness;
    problem
}
