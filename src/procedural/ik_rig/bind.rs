//! Fits a rig to a skeleton: names become indices, and vectors go into their joints' frames.

use std::f32::consts::PI;

use glam::{Quat, Vec3};

use super::IkRig;
use super::format::{ChainFormat, JointFormat, SolverFormat, VectorFrame};
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::transform::Transform;
use crate::ik::limb::{Limb, joint_halfway};
use crate::ik::limit::Limit;
use crate::ik::linkage::{JointUse, Linkage};
use crate::ik::search::{Effort, Method};
use crate::ik::turn;
use crate::rig::Skeleton;

/// A point that rides on a joint.
#[derive(Clone, Copy, Debug)]
pub(super) struct Anchor {
    pub joint: usize,
    pub offset: Vec3,
}

#[derive(Debug)]
pub(super) struct BoundLimb {
    pub limb: Limb,
    /// In the middle joint's frame. With a hinge limit it is the axis, and otherwise a hint for a straight limb.
    pub hinge: Vec3,
    pub limits: [Option<Limit>; 3],
    pub pole: Vec3,
    pub softness: f32,
}

#[derive(Debug)]
pub(super) enum Solver {
    TwoBone(BoundLimb),
    Aim { linkage: Linkage, forward: Vec3, max_angle: f32 },
    Search { linkage: Linkage, method: Method, effort: Effort },
}

#[derive(Debug)]
pub(super) struct Chain {
    pub solver: Solver,
    /// The index of its first target among the rig's.
    pub first_target: usize,
    pub ends: Vec<Anchor>,
    /// The obstacles that it does not carry itself.
    pub obstacles: Vec<([Anchor; 2], f32)>,
}

impl Chain {
    pub fn turned_joints(&self) -> Vec<usize> {
        match &self.solver {
            Solver::TwoBone(bound) => bound.limb.0.into(),
            Solver::Aim { linkage, .. } | Solver::Search { linkage, .. } => {
                linkage.turning.iter().map(|&node| linkage.nodes[node].joint).collect()
            }
        }
    }
}

struct Binder<'a> {
    skeleton: &'a Skeleton,
    checks: Checks<'a>,
    frame: VectorFrame,
    /// The rest pose in base space.
    rest: Vec<Transform>,
    uses: Vec<JointUse>,
}

pub(super) fn bind(rig: &IkRig, skeleton: &Skeleton) -> Result<Vec<Chain>> {
    let (format, checks) = (&rig.format, Checks(&rig.document));
    let rest = skeleton.rest_frames();
    let uses = vec![JointUse { mobility: 1.0, ..JointUse::FIXED }; rest.len()];
    let mut binder = Binder { skeleton, checks, frame: format.vectors_in, rest, uses };
    for (name, joint) in &format.joints {
        let index = checks.joint(format_args!("joints.{name}"), skeleton, name)?;
        binder.uses[index] = binder.joint_use(index, joint);
    }
    let mut obstacles = Vec::new();
    for (index, it) in format.obstacles.iter().enumerate() {
        let from = binder.anchor(&format!("obstacles[{index}].joint"), &it.joint, it.offset)?;
        let to_offset = it.to_offset.unwrap_or(if it.to_joint.is_some() { [0.0; 3] } else { it.offset });
        let to_joint = it.to_joint.as_ref().unwrap_or(&it.joint);
        obstacles
            .push(([from, binder.anchor(&format!("obstacles[{index}].to_joint"), to_joint, to_offset)?], it.radius));
    }
    let (mut chains, mut first_target) = (Vec::new(), 0);
    for (index, chain) in format.chains.iter().enumerate() {
        chains.push(binder.chain(&format!("chains[{index}]"), chain, first_target, &obstacles)?);
        first_target += chain.targets.len();
    }
    Ok(chains)
}

impl Binder<'_> {
    fn in_joint(&self, joint: usize, vector: [f32; 3]) -> Vec3 {
        match self.frame {
            VectorFrame::RestPose => self.rest[joint].rotation.conjugate() * Vec3::from(vector),
            VectorFrame::Joint => vector.into(),
        }
    }

    fn anchor(&self, path: &str, name: &str, offset: [f32; 3]) -> Result<Anchor> {
        let joint = self.checks.joint(path, self.skeleton, name)?;
        Ok(Anchor { joint, offset: self.in_joint(joint, offset) })
    }

    /// The way that a joint's bone runs, in its own frame.
    fn bone(&self, joint: usize) -> Vec3 {
        let (skeleton, own) = (self.skeleton, self.rest[joint]);
        let toward = |other: usize| {
            (own.rotation.conjugate() * (self.rest[other].translation - own.translation)).try_normalize()
        };
        let below =
            skeleton.parents_first().filter(|&other| skeleton.is_within(other, joint) && toward(other).is_some());
        (below.max_by_key(|&other| skeleton.branch_size(other)).and_then(toward))
            .or_else(|| skeleton.joints()[joint].tip?.try_normalize())
            .or_else(|| skeleton.chain_to_top(joint).find_map(toward).map(|up| -up))
            .unwrap_or(Vec3::Y)
    }

    fn joint_use(&self, joint: usize, format: &JointFormat) -> JointUse {
        let rest = self.skeleton.joints()[joint].rest.rotation;
        let direction = |vector: [f32; 3]| self.in_joint(joint, vector).normalize();
        let hinge = format.hinge.as_ref().map(|hinge| Limit {
            neutral: rest,
            axis: direction(hinge.axis),
            swing: 0.0,
            twist: hinge.range_deg.map(f32::to_radians),
        });
        let cone = format.cone.as_ref().map(|cone| {
            let axis = cone.axis.map_or_else(|| self.bone(joint), direction);
            Limit {
                neutral: rest * cone.center.map_or(Quat::IDENTITY, |center| turn::between(axis, direction(center))),
                axis,
                swing: cone.swing_deg.to_radians(),
                twist: cone.twist_deg.map_or([-PI, PI], |range| range.map(f32::to_radians)),
            }
        });
        let mobility = if format.locked { 0.0 } else { 1.0 / format.comfort };
        JointUse { limit: hinge.or(cone), mobility, radius: format.radius }
    }

    fn chain(
        &self,
        path: &str,
        format: &ChainFormat,
        first_target: usize,
        all: &[([Anchor; 2], f32)],
    ) -> Result<Chain> {
        let root = self.checks.joint(format_args!("{path}.root"), self.skeleton, &format.root)?;
        let mut ends = Vec::new();
        for (index, target) in format.targets.iter().enumerate() {
            let path = format!("{path}.targets[{index}].joint");
            let end = self.anchor(&path, &target.joint, target.offset)?;
            let rule = format_args!("\"{}\" does not hang from \"{}\"", target.joint, format.root);
            self.checks.that(&path, self.skeleton.is_within(end.joint, root), rule)?;
            ends.push(end);
        }
        let search = |method: Method| {
            let effort = Effort {
                tolerance: format.tolerance.unwrap_or(2e-4),
                iterations: format.iterations.unwrap_or(64),
                restarts: format.restarts.unwrap_or(12),
            };
            self.linkage(path, root, &ends).map(|linkage| Solver::Search { linkage, method, effort })
        };
        let solver = match format.solver {
            SolverFormat::TwoBone => Solver::TwoBone(self.limb(path, format, root, ends[0].joint)?),
            SolverFormat::Aim => Solver::Aim {
                linkage: self.linkage(path, root, &ends)?,
                forward: self.in_joint(ends[0].joint, format.forward.unwrap_or([0.0, 0.0, 1.0])).normalize(),
                max_angle: format.max_deg.map_or(f32::MAX, f32::to_radians),
            },
            SolverFormat::Ccd => search(Method::Ccd)?,
            SolverFormat::Jacobian => search(Method::Jacobian)?,
        };
        let carried = |anchor: &Anchor| self.skeleton.is_within(anchor.joint, root);
        let obstacles = all.iter().filter(|(anchors, _)| !anchors.iter().any(carried)).copied().collect();
        Ok(Chain { solver, first_target, ends, obstacles })
    }

    fn linkage(&self, path: &str, root: usize, ends: &[Anchor]) -> Result<Linkage> {
        let ends: Vec<usize> = ends.iter().map(|end| end.joint).collect();
        let usage = |joint| if self.skeleton.is_within(joint, root) { self.uses[joint] } else { JointUse::FIXED };
        let mut linkage = Linkage::new(self.skeleton, &ends, usage);
        self.checks.that(path, !linkage.turning.is_empty(), "every joint of the chain is locked")?;
        let most = linkage.nodes.iter().map(|node| node.usage.mobility).fold(0.0, f32::max);
        linkage.nodes.iter_mut().for_each(|node| node.usage.mobility /= most);
        Ok(linkage)
    }

    fn limb(&self, path: &str, format: &ChainFormat, root: usize, end: usize) -> Result<BoundLimb> {
        let middle = match &format.middle {
            Some(name) => Some(self.checks.joint(format_args!("{path}.middle"), self.skeleton, name)?),
            None => joint_halfway(self.skeleton, &self.rest, root, end),
        };
        self.checks.that(path, middle.is_some(), "a two_bone chain needs a joint between its root and its target")?;
        let limb = self.checks.at(path, Limb::new(self.skeleton, [root, middle.unwrap_or(root), end]))?;
        let ([first, second, third], limits) = (limb.0.map(|it| self.rest[it]), limb.0.map(|it| self.uses[it].limit));
        let in_middle = |vector: Vec3| second.rotation.conjugate() * vector.normalize_or_zero();
        let upper = in_middle(second.translation - first.translation);
        let lower = in_middle(third.translation - second.translation);
        self.checks.that(path, upper != Vec3::ZERO && lower != Vec3::ZERO, "one of the two bones has no length")?;
        let pole = format.pole.map_or(Vec3::ZERO, |pole| Vec3::from(pole).normalize());
        let hinge = match limits[1].filter(Limit::is_hinge) {
            Some(Limit { axis, twist, .. }) => {
                let half_bent = turn::about(axis, 0.5 * (twist[0] + twist[1])) * lower;
                if upper.cross(half_bent).dot(axis) < 0.0 { -axis } else { axis }
            }
            None if upper.cross(lower).length() > 0.05 => upper.cross(lower).normalize(),
            None => {
                // A straight rest pose says nothing, so knees go forward and elbows back unless there is a pole.
                let is_leg = second.translation.y < self.rest[self.skeleton.root()].translation.y - 1e-3;
                let toward = in_middle(pole.normalize_or(if is_leg { Vec3::Z } else { Vec3::NEG_Z }));
                toward.cross(upper).normalize_or(upper.any_orthonormal_vector())
            }
        };
        Ok(BoundLimb { limb, hinge, limits, pole, softness: format.softness.unwrap_or(0.0) })
    }
}
