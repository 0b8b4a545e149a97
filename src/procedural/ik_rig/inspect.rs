//! A rig's debug lines and decisions.

use glam::Vec3;

use super::Rigged;
use super::bind::{Chain, Solver};
use super::run::Target;
use crate::base::debug::{DebugDraw, Decision, Overlay};
use crate::base::transform::WorldTransform;
use crate::ik::limb::joint_in_base;
use crate::ik::limit::Limit;
use crate::ik::search::Method;
use crate::object::Posture;
use crate::space::shape::draw_capsule;

const TARGET_COLOR: u32 = 0xffb020;
const LIMIT_COLOR: u32 = 0x50b0ff;
const OBSTACLE_COLOR: u32 = 0xe060d0;
/// The size at which limits and axes are drawn.
const MARK: f32 = 0.08;

impl Rigged {
    fn targets_of(&self, chain: &Chain) -> &[Target] {
        &self.targets[chain.first_target..][..chain.ends.len()]
    }

    pub fn draw(&self, base: &WorldTransform, posture: &Posture, draw: &mut DebugDraw) {
        for chain in self.chains.iter().filter(|chain| self.targets_of(chain).iter().any(|it| it.weight > 0.0)) {
            for (end, Target { set, .. }) in
                chain.ends.iter().zip(self.targets_of(chain)).filter(|it| it.1.weight > 0.0)
            {
                draw.cross(Overlay::Contacts, set.position, 0.5 * MARK * base.scale, TARGET_COLOR);
                draw.line(Overlay::Contacts, base.transform_point(end.point(posture)), set.position, TARGET_COLOR);
                for (axis, color) in Vec3::AXES.into_iter().zip([0xff4040, 0x40ff40, 0x4060ff]) {
                    let arm = set.rotation * axis * (MARK * base.scale * set.rotation_weight);
                    if arm != Vec3::ZERO {
                        draw.line(Overlay::Contacts, set.position, set.position + arm.as_dvec3(), color);
                    }
                }
            }
            let mut outline = |joint: usize, limit: &Option<Limit>| {
                limit.iter().for_each(|limit| draw_limit(limit, joint, base, posture, draw));
            };
            match &chain.solver {
                Solver::TwoBone(bound) => (0..3).for_each(|place| outline(bound.limb.0[place], &bound.limits[place])),
                Solver::Aim { linkage, .. } | Solver::Search { linkage, .. } => {
                    linkage.nodes.iter().for_each(|node| outline(node.joint, &node.usage.limit));
                }
            }
            for (anchors, radius) in chain.obstacles.iter().filter(|_| matches!(chain.solver, Solver::Search { .. })) {
                let ends = anchors.map(|anchor| base.transform_point(anchor.point(posture)));
                draw_capsule(draw, Overlay::Colliders, ends, radius * base.scale, OBSTACLE_COLOR);
            }
        }
    }

    /// One decision for each target that counts. Misses are measured from the pose as it is now.
    pub fn explain(&self, base: &WorldTransform, posture: &Posture, decisions: &mut Vec<Decision>) {
        let ends = self.chains.iter().zip(&self.memories).flat_map(|it| it.0.ends.iter().map(move |end| (it, end)));
        for ((((chain, memory), end), target), name) in ends.zip(&self.targets).zip(self.target_names()) {
            if target.weight == 0.0 {
                continue;
            }
            let way = base.inverse_transform_point(target.set.position) - end.point(posture);
            let (miss, iterations) = (1000.0 * way.length() * base.scale, memory.iterations);
            let (choice, detail) = match &chain.solver {
                Solver::TwoBone(_) => ("two_bone", format!("{miss:.1} mm from the target")),
                Solver::Aim { forward, .. } => {
                    let sight = joint_in_base(&posture.skeleton, &posture.pose, end.joint).rotation * *forward;
                    let angle = libm::atan2f(sight.cross(way).length(), sight.dot(way)).to_degrees();
                    ("aim", format!("{angle:.1}° off the target"))
                }
                Solver::Search { method, .. } => (
                    if *method == Method::Ccd { "ccd" } else { "jacobian" },
                    format!("{miss:.1} mm from the target after {iterations} iterations"),
                ),
            };
            decisions.push(Decision {
                source: format!("ik {name}"),
                choice: choice.into(),
                weight: target.weight,
                detail,
            });
        }
    }
}

fn draw_limit(limit: &Limit, joint: usize, base: &WorldTransform, posture: &Posture, draw: &mut DebugDraw) {
    const SEGMENTS: u8 = 12;
    let (skeleton, pose) = (&posture.skeleton, &posture.pose);
    let frame = joint_in_base(skeleton, pose, joint);
    let parent = frame.rotation * pose.rotation(joint).conjugate();
    let child = (0..skeleton.joint_count()).find(|&child| skeleton.parent(child) == Some(joint));
    let bone =
        child.and_then(|child| pose.translation(child).try_normalize()).unwrap_or(limit.axis.any_orthonormal_vector());
    let rim = |step: u8| {
        base.transform_point(
            frame.translation + parent * limit.outline(bone, f32::from(step) / f32::from(SEGMENTS)) * MARK,
        )
    };
    (0..SEGMENTS).for_each(|step| draw.line(Overlay::Colliders, rim(step), rim(step + 1), LIMIT_COLOR));
    for step in [0, SEGMENTS / 2, SEGMENTS] {
        draw.line(Overlay::Colliders, base.transform_point(frame.translation), rim(step), LIMIT_COLOR);
    }
}
