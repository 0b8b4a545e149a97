//! Which systems run in each phase, and in what order.

use super::chunk::Chunk;
use crate::animation::graph::GraphScratch;
use crate::animation::retargeting::RetargetingScratch;
use crate::animation::tasks::PoseStack;
use crate::base::event::{Reports, Warning};
use crate::base::features::{RETARGETING, SECONDARY};
use crate::base::frame::{Frame, Phase};
use crate::base::simd::{Level, Simd, dispatch};
use crate::object::family::{own_dt, resolve};
use crate::space::scenery::Scenery;

/// What every range of a phase shares.
#[derive(Clone, Copy)]
pub(super) struct Context<'a> {
    pub level: Level,
    pub frame: Frame,
    pub scenery: &'a Scenery,
    pub wind: &'a crate::space::wind::WindField,
    /// Everybody that can interact, during the match phase.
    pub meeting: &'a crate::interaction::Scene,
    pub loans: &'a crate::secondary::colliders::Loans,
    pub sights: &'a crate::behavior::mind::Sights,
    pub tag_edits: &'a crate::secondary::colliders::TagEdits,
}

/// Working memory that one thread uses for range after range.
#[derive(Debug, Default)]
pub(super) struct Scratch {
    pub stack: PoseStack,
    pub reports: Reports,
    pub graph: GraphScratch,
    pub adjusting: crate::procedural::Workspace,
    pub mind: crate::behavior::mind::MindScratch,
    pub retargeting: RetargetingScratch,
    pub secondary: crate::secondary::Workspace,
    pub search: crate::interaction::SearchScratch,
    pub play: crate::interaction::PlayScratch,
}

impl Chunk {
    /// Whether any object here uses a system of this phase.
    #[inline]
    pub fn has_work(&self, phase: Phase) -> bool {
        match phase {
            Phase::Animate | Phase::Pose | Phase::Output => !self.objects.is_empty(),
            Phase::Adjust => self.has_adjustments(),
            Phase::Match => self.has_participants(),
            Phase::Physics => self.has_participants() || self.has_dolls(),
            Phase::Decide => self.has_minds(),
            Phase::Secondary => self.has_secondaries(),
        }
    }

    pub fn run(&mut self, phase: Phase, context: &Context, scratch: &mut Scratch) {
        if phase >= Phase::Animate {
            self.settle_details(context.frame);
        }
        match phase {
            Phase::Animate => self.animate(context, scratch),
            Phase::Pose => self.pose(context, scratch),
            Phase::Output => self.output(context, scratch),
            Phase::Adjust => self.adjusting(context.frame).run(
                context.level,
                context.scenery,
                &mut scratch.adjusting,
                &mut scratch.reports,
            ),
            Phase::Match => self.propose(context, scratch),
            Phase::Physics => {
                self.close_contacts();
                self.run_dolls(context.level, context.frame, context.scenery, scratch);
            }
            Phase::Decide => self.think(context, scratch),
            Phase::Secondary if SECONDARY.is_built => self.simulate(context, scratch),
            Phase::Secondary => {}
        }
    }

    fn animate(&mut self, context: &Context, scratch: &mut Scratch) {
        self.animators.iter().flatten().for_each(|animator| animator.warm());
        for row in 0..self.len() {
            let dt = own_dt(&self.placements, row, context.frame.dt);
            self.animate_graph(row, dt, context, scratch);
            self.offer_step(row, context.frame.index);
            self.animate_interaction(row, context, scratch);
            self.layers[row].advance(self.objects[row], dt, &mut scratch.reports);
        }
    }

    fn pose(&mut self, context: &Context, scratch: &mut Scratch) {
        dispatch!(context.level, simd => {
            for row in 0..self.len() {
                self.secondaries[row].undo(&mut self.postures[row]);
                self.release_doll(row);
                self.apply_root_motion(row);
                if self.details[row].is_none() || !self.pose_at_level(simd, row, context.frame.dt, scratch) {
                    self.retarget(simd, row, scratch);
                    if self.participants[row].is_some() {
                        self.pose_participant(simd, row, scratch);
                    } else {
                        self.push_pose(simd, row, 0.0, &mut scratch.stack);
                    }
                    scratch.stack.finish(simd, &mut self.postures[row].pose);
                }
                if let Some(detail) = &mut self.details[row] {
                    detail.drop_joints(simd, &mut self.postures[row]);
                }
            }
        });
        if self.has_adjustments() {
            self.adjusting(context.frame).probe(context.scenery, &mut scratch.reports);
        }
    }

    /// Pushes the pose that a row takes from its parent's, if it does.
    #[inline(always)]
    pub fn retarget<S: Simd>(&mut self, simd: S, row: usize, scratch: &mut Scratch) {
        if RETARGETING.is_built && self.retargetings[row].retargeter.is_some() {
            let Scratch { retargeting, stack, reports, .. } = scratch;
            self.retargetings[row].run(simd, (self.families(), row, self.objects[row]), retargeting, stack, reports);
        }
    }

    /// Pushes a row's graph and layers as they will be some seconds from now.
    #[inline(always)]
    pub fn push_pose<S: Simd>(&self, simd: S, row: usize, ahead: f32, stack: &mut PoseStack) {
        let (skeleton, layers) = (&self.postures[row].skeleton, &self.layers[row]);
        if let Some(animator) = &self.animators[row]
            && stack.is_empty()
            && layers.lowest_visible().is_none()
        {
            animator.run(simd, skeleton, ahead, stack);
        }
        layers.run(simd, skeleton, ahead, stack);
    }

    fn output(&mut self, context: &Context, scratch: &mut Scratch) {
        for row in 0..self.len() {
            let object = self.objects[row];
            let warn = |message| scratch.reports.warnings.push(Warning { object, message });
            self.placements[row].teleported =
                !self.is_held(row) && self.update_matrices(context.level, row, self.may_overflow(row), warn);
        }
    }

    /// Brings one row's base, matrices and palettes up to date, as [`resolve`] does.
    pub fn refresh(&mut self, level: Level, row: usize) {
        self.update_matrices(level, row, true, |_| {});
    }

    /// Returns whether the row's systems have diverged, and should start afresh as after a teleport.
    fn update_matrices(&mut self, level: Level, row: usize, check: bool, mut warn: impl FnMut(&'static str)) -> bool {
        let (placed, finite) = dispatch!(level, simd => {
            let placed = resolve(simd, &mut self.placements, &mut self.postures, row);
            (placed, !check || self.postures[row].is_finite(simd))
        });
        if !placed {
            warn("the joint that carries it is out of the range of numbers, so it stays where it was");
        }
        if !finite {
            warn("some of its joints are out of the range of numbers, so they are at rest or at their parents");
        }
        let diverged = !finite && self.mend_overflow(level, row);
        if !self.appearances[row].worn().is_empty() {
            self.refresh_palettes(level, row);
        }
        diverged
    }

    pub fn refresh_palettes(&mut self, level: Level, row: usize) {
        dispatch!(level, simd => self.appearances[row].update_palettes(simd, &self.postures[row].matrices));
    }
}
