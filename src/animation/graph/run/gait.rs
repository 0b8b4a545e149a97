//! Gait nodes within an animator.

use glam::Vec3;

use super::step::Settling;
use super::tree::{Live, State, Tree};
use super::tune::half_cycle;
use super::{Animator, FEET, Tick};
use crate::animation::gait::Stepper;
use crate::animation::graph::expression::Expression;
use crate::animation::graph::program::{GaitRule, Kind, Program};
use crate::base::asset::AssetType;
use crate::base::debug::{DebugDraw, Decision, Overlay};
use crate::base::event::EventKind;
use crate::base::name::NameId;
use crate::base::random::Random;
use crate::object::Families;
use crate::rig::analysis::Travel;

/// A walker that changes at once by more standard deviations than this, or by this share of its stride, would pop.
const JUMP: f32 = 1.0;
const STRIDE_JUMP: f32 = 0.3;
/// The phase at which the left foot swings past the right, which is the nearest to standing.
const PASSING: f64 = 0.78;

impl Program {
    #[inline]
    pub(super) fn gait_rule(&self, node: u32) -> Option<&GaitRule> {
        if let Kind::Gait(rule) = &self.nodes.get(node as usize)?.kind { Some(rule) } else { None }
    }

    /// The names of the feet, if a node that plays no clip of the graph's reports footsteps.
    pub(in crate::animation::graph) fn generated_feet<'a>(&self) -> &'a [&'a str] {
        if self.nodes.iter().any(|node| matches!(node.kind, Kind::Matching(_) | Kind::Gait(_))) { &FEET } else { &[] }
    }
}

impl Live {
    #[inline]
    pub fn stepper(&self) -> Option<&Stepper> {
        if let State::Stepper(stepper) = &self.state { Some(stepper) } else { None }
    }
}

impl<'a> Tree<'a> {
    /// Each live gait node.
    fn steppers(self) -> impl Iterator<Item = (usize, &'a Stepper, &'a GaitRule)> {
        let lives = self.lives.iter().enumerate();
        lives.filter_map(move |(at, live)| Some((at, live.stepper()?, self.program.gait_rule(live.node)?)))
    }

    /// What the gait nodes add to the root's velocity.
    pub fn stepped_velocity(self) -> Travel {
        self.steppers().fold(Travel::NONE, |sum, (_, stepper, _)| sum.plus(stepper.velocity(), stepper.drive))
    }

    /// Their part of [`Animator::contact`].
    pub fn stepped_contact(self, joint: usize) -> f32 {
        let planted = |(_, stepper, rule): &(_, &Stepper, &GaitRule)| {
            (0..2).any(|side| rule.body.feet[side].contains(&joint) && stepper.is_planted(side))
        };
        self.steppers().filter(planted).fold(0.0, |sum, (_, stepper, _)| sum + stepper.drive)
    }
}

impl Stepper {
    /// Plays on and reports a landing. Returns the root motion, and whether a foot landed.
    #[inline]
    pub(super) fn play(&mut self, seconds: f64, tick: &mut Tick) -> (Travel, bool) {
        let (travel, landed) = self.advance(seconds);
        if let Some(foot) = landed.filter(|_| self.voice > 0.0 && !self.standing) {
            tick.report(EventKind::Footstep, NameId::of(FEET[foot]), foot as u32, self.voice);
        }
        (travel, landed.is_some())
    }
}

impl Settling<'_, '_> {
    /// Picks a gait node's walker and its own pace, and has it join its sync group.
    pub fn style_stepper(&mut self, at: usize) {
        let (program, values, flow) = (self.program, self.values, self.tick.scratch.flows[at]);
        let (Some(rule), Some(&old)) = (program.gait_rule(self.lives[at].node), self.lives[at].stepper()) else {
            return;
        };
        let value =
            |formula: &Option<Expression>, default: f32| formula.as_ref().map_or(default, |it| it.value(values));
        let weighed = |(index, formula): &(usize, Expression)| (*index, formula.value(values));
        let seed = rule.seed.as_ref().map_or(self.tick.object.index(), |seed| seed.value(values) as i32 as u32);
        let (walkers, axes) = (rule.walkers.iter().map(weighed), rule.axes.iter().map(weighed));
        let place = rule.space.place(walkers, (value(&rule.variety, 0.0), seed), value(&rule.exaggerate, 1.0), axes);
        let wanted = self.lives.get(flow.matcher as usize).map(|matcher| matcher.wanted_speed / self.tick.scale);
        let mut new = old;
        (new.placed, new.mirrored) = (true, flow.mirrored);
        new.become_walker(&rule.space, &rule.body, place, wanted, program.match_range[1]);
        new.turn = value(&rule.turn, 0.0).clamp(-3600.0, 3600.0).to_radians() / new.rate;

        if !old.placed || old.mirrored != flow.mirrored {
            // A crowd that starts together should not march in step.
            let scattered = rule.variety.is_some() && self.lives[0].age == 0.0;
            let own = if scattered { Random::new(!u64::from(seed)).between(0.0, 1.0).into() } else { PASSING };
            let shared = self.group_phase(at).map(|phase| phase + half_cycle(flow.mirrored));
            new.phase = shared.map_or(if old.placed { old.phase } else { own }, |phase| (phase + 2.0).fract().abs());
        }
        let mut change = new.place();
        change.add(&old.place(), -1.0);
        let jumps =
            change.dot(&change) > JUMP * JUMP || (new.stride - old.stride).abs() > STRIDE_JUMP * rule.body.leg_length();
        if old.styled && jumps && self.lives[at].age > 0.0 {
            self.inertialize(program.nodes[self.lives[at].node as usize].transition.seconds);
        }
        self.lives[at].state = State::Stepper(new);
        self.join_group(at, 1.0 / new.rate, flow.speed, Vec3::Z * (new.stride * new.rate));
    }

    /// Sets its rate, once its group is complete. Returns whether it gives root motion, and whether that turns.
    pub fn tune_stepper(&mut self, at: usize) -> (bool, bool) {
        let (flow, shared) = (self.tick.scratch.flows[at], self.group_pace(at));
        let matched = (flow.matcher as usize) < self.lives.len();
        let State::Stepper(stepper) = &mut self.lives[at].state else { return (false, false) };
        let own = stepper.rate * if matched { 1.0 } else { flow.speed };
        let (rate, is_heard) = shared.map_or((own, true), |(rate, leads)| (rate as f32, leads));
        stepper.rate = if rate > 0.0 { rate.min(Stepper::MAX_RATE) } else { 0.0 };
        (stepper.drive, stepper.voice) = (flow.drive, flow.voice * f32::from(is_heard));
        let (drives, turns, horizon) = (stepper.drive > 0.0, stepper.turn != 0.0, stepper.horizon());
        self.due_in(horizon);
        (drives, drives && turns)
    }
}

impl Animator {
    pub(super) fn explain_gaits(&self, decisions: &mut Vec<Decision>) {
        for (at, stepper, rule) in self.tree().steppers() {
            let (Stepper { phase, rate, stride, .. }, place) = (stepper, stepper.place());
            let (speed, steps) = (stride * rate, 120.0 * rate);
            let mut detail =
                format!("{speed:.2} m/s, {steps:.0} steps a minute, at {phase:.2} of a {stride:.2} m stride");
            detail.extend(rule.space.axes().iter().map(|axis| format!("; {} {:.2}", axis.name, axis.value_at(&place))));
            let (choice, weight) = (rule.space.name().into(), self.tree().weight(at));
            decisions.push(Decision { source: "gait".into(), choice, weight, detail });
        }
    }

    /// Draws the main gait node's markers, and its feet that are down.
    pub(super) fn draw_gait(&self, families: Families, row: usize, draw: &mut DebugDraw) {
        let main = self.tree().steppers().find(|(_, stepper, _)| stepper.drive > 0.5);
        let (Some((_, stepper, rule)), base) = (main, families.base(row)) else { return };
        if draw.wants(Overlay::Contacts) {
            stepper.draw(&rule.space, &rule.body, &base, draw);
        }
        for &joint in (0..2).filter(|&side| stepper.is_planted(side)).flat_map(|side| &rule.body.feet[side]) {
            draw.cross(Overlay::Contacts, families.joint_in_world(row, joint).position, 0.08 * base.scale, 0x40d080);
        }
    }
}
