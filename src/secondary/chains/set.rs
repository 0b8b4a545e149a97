//! One set of strands on one object, frame by frame.

use glam::{Mat3, Vec3};

use super::aim::{Placed, turn_joints};
use super::format::SetFormat;
use super::rig::Rig;
use crate::base::persist::persist_struct;
use crate::base::simd::*;
use crate::base::transform::Transform;
use crate::object::Posture;
use crate::secondary::Step;
use crate::secondary::colliders::{Filter, ShapeFeed, rotation_of};
use crate::secondary::solver::{Carrier, CollisionScratch, Rows, Simulation, get_row, set_row};
use crate::space::wind::LocalWind;

/// Working memory for set after set.
#[derive(Debug, Default)]
pub(crate) struct Workspace {
    collision: CollisionScratch,
    pushes: Vec<Rows>,
    shown: Vec<Rows>,
    placed: Vec<Placed>,
}

#[derive(Debug)]
pub(super) struct SetState {
    pub simulation: Simulation,
    pub feed: ShapeFeed,
    /// That of the rig that it was simulated with.
    pub layout: u64,
}

persist_struct!(SetState { simulation, feed, layout });

impl SetState {
    pub fn new(rig: &Rig) -> Self {
        Self { simulation: Simulation::new(rig.tree.nodes.len()), feed: ShapeFeed::default(), layout: rig.layout }
    }

    /// Simulates a frame, and turns the joints. The posture's matrices must be up to date.
    pub fn run(
        &mut self,
        (rig, format, filter): (&mut Rig, &SetFormat, &Filter),
        step: &Step,
        posture: &mut Posture,
        work: &mut Workspace,
    ) {
        let (simulation, joints) = (&mut self.simulation, posture.joint_matrices());
        let anchor = rig.tree.anchor.map_or(Transform::IDENTITY, |joint| {
            Transform::new(joints[joint].w_axis.truncate(), rotation_of(Mat3::from_mat4(joints[joint])))
        });
        let carrier = Carrier { base: step.base, anchor, teleported: step.teleported };
        let (from_base, targets) = (carrier.from_base().to_matrix(), simulation.particles.next_targets());
        for (index, node) in rig.tree.nodes.iter().enumerate() {
            let in_base = joints[usize::from(node.joint)].transform_point3(node.offset);
            set_row(targets, index, from_base.transform_point3(in_base));
        }
        // Idle lanes sit on the last particle, where they widen no bounds.
        let count = rig.tree.nodes.len();
        (count..targets.len() * LANES).for_each(|index| set_row(targets, index, get_row(targets, count - 1)));
        // Shapes stand where the animation has them, so one on a strand would push that strand out of its own pose.
        let swings =
            |owner, joint| owner == step.object && rig.tree.roots().any(|root| posture.skeleton.is_within(joint, root));
        simulation.obstacles.update(self.feed.update(filter, swings, step.shapes, !simulation.is_running()), &carrier);

        let wind =
            wind_around(&carrier, simulation.particles.targets(), count, step).filter(|_| format.motion.drag > 0.0);
        dispatch!(step.level, simd => simulate(simd, simulation, (rig, format), (&carrier, wind.as_ref()), step.dt, work));
        let points = [&work.shown[..], simulation.particles.targets()];
        turn_joints(&rig.tree, points, carrier.to_base(), step.fades.chains, posture, &mut work.placed);
    }
}

/// The wind in carrier space, if any blows.
fn wind_around(carrier: &Carrier, targets: &[Rows], count: usize, step: &Step) -> Option<LocalWind> {
    let reach = (0..count).map(|index| get_row(targets, index).length_squared()).fold(0.0, f32::max).sqrt();
    let centre = carrier.base.transform_point(carrier.anchor.translation);
    let mut wind = step.wind.around(centre, 2.0 * reach * carrier.base.scale, step.frame.time);
    if wind.is_calm() {
        return None;
    }
    wind.turn_into(carrier.base.rotation * carrier.anchor.rotation);
    Some(wind)
}

#[inline(always)]
fn simulate<S: Simd>(
    simd: S,
    simulation: &mut Simulation,
    (rig, format): (&mut Rig, &SetFormat),
    (carrier, wind): (&Carrier, Option<&LocalWind>),
    dt: f32,
    work: &mut Workspace,
) {
    let plan = simulation.begin(simd, &format.motion, carrier, dt, wind.is_some());
    let Simulation { particles, obstacles, .. } = simulation;
    work.pushes.clear();
    if plan.step_count() > 0 {
        rig.follow(particles.targets());
        if wind.is_some() || !rig.extra_gravity.is_empty() {
            work.pushes.resize(particles.block_count(), Rows::default());
        }
    }
    let gravity = Vec3x8::splat(simd, carrier.velocity_from_world(Vec3::from(format.motion.gravity)));
    for (block, push) in work.pushes.iter_mut().enumerate() {
        let mut sum = gravity * rig.extra_gravity.get(block).unwrap_or(&Lanes::ZERO).load(simd);
        if let Some(wind) = wind {
            let air = wind.at_wide(simd, particles.load(simd, block) * f32x8::splat(simd, carrier.base.scale));
            sum = sum + air * f32x8::splat(simd, format.motion.drag / carrier.base.scale);
        }
        sum.store(push);
    }
    for index in 0..plan.step_count() {
        let step = plan.step(index);
        particles.predict(simd, &step, &rig.properties, &work.pushes);
        rig.pull(simd, &step, particles);
        rig.limits.solve(simd, particles);
        rig.links.solve(simd, particles);
        obstacles.collide(simd, &step, particles, (&rig.properties, &rig.edges), format.friction, &mut work.collision);
    }
    simulation.end(simd, &format.motion, &plan);
    work.shown.resize(simulation.particles.block_count(), Rows::default());
    for (block, shown) in work.shown.iter_mut().enumerate() {
        simulation.particles.shown(simd, block, simulation.blend()).store(shown);
    }
}
