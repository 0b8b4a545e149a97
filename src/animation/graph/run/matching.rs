//! Motion-matching nodes within an animator.

use super::step::Settling;
use super::tree::{Live, State, Tree};
use super::{Animator, Tick, program_of};
use crate::animation::graph::expression::Expression;
use crate::animation::graph::program::{Kind, MatchRule, Program};
use crate::animation::matching::{Cursor, MAX_WEIGHT, MatchReport, Outcome, Pilot, Seeker, Wishes};
use crate::base::axes::AxisMap;
use crate::base::debug::{DebugDraw, Decision};
use crate::base::error::{Result, error};
use crate::base::event::{EventKind, Warning};
use crate::base::limits::MAX_MOTION_FEATURES;
use crate::base::name::NameId;
use crate::base::transform::WorldTransform;
use crate::rig::analysis::Travel;
use crate::rig::pose::Matrix;
use crate::space::trajectory::Goal;

/// What footstep events call the feet.
pub(super) const FEET: [&str; 2] = ["left", "right"];

impl Program {
    pub(in crate::animation::graph) fn match_rules(&self) -> impl Iterator<Item = &MatchRule> {
        (0..self.nodes.len() as u32).filter_map(|node| self.match_rule(node))
    }

    #[inline]
    pub(super) fn match_rule(&self, node: u32) -> Option<&MatchRule> {
        if let Kind::Matching(rule) = &self.nodes.get(node as usize)?.kind { Some(rule) } else { None }
    }
}

impl Live {
    #[inline]
    pub fn cursor(&self) -> Option<&Cursor> {
        if let State::Matcher(cursor) = &self.state { Some(cursor) } else { None }
    }
}

impl<'a> Tree<'a> {
    /// Each live matching node.
    pub fn matchers(self) -> impl Iterator<Item = (usize, &'a Cursor, &'a MatchRule)> {
        let lives = self.lives.iter().enumerate();
        lives.filter_map(move |(at, live)| Some((at, live.cursor()?, self.program.match_rule(live.node)?)))
    }

    fn main_matcher(self) -> Option<(usize, &'a Cursor, &'a MatchRule)> {
        self.matchers().max_by(|a, b| a.1.drive.total_cmp(&b.1.drive))
    }

    /// What the matching nodes add to the root's velocity.
    pub fn matched_velocity(self) -> Travel {
        let add = |sum: Travel, (_, cursor, rule): (_, &Cursor, &MatchRule)| {
            sum.plus(cursor.velocity(&rule.settings.database), cursor.drive)
        };
        self.matchers().fold(Travel::NONE, add)
    }
}

impl Settling<'_, '_> {
    /// Lets each matching node search and steer. It comes last in settling, once weights have flowed down.
    pub fn tune_matchers(&mut self, pilot: &mut Pilot) {
        for at in 0..self.lives.len() {
            let (program, flow) = (self.program, self.tick.scratch.flows[at]);
            let (Some(rule), Some(&(mut cursor))) = (program.match_rule(self.lives[at].node), self.lives[at].cursor())
            else {
                continue;
            };
            (cursor.speed, cursor.drive) = (flow.speed.clamp(0.0, 100.0), flow.drive);
            (cursor.voice, cursor.mirrored) = (flow.voice, flow.mirrored);
            match self.think(pilot, &mut cursor, rule) {
                Outcome::PlaysOn => {}
                Outcome::Jumps(next) => {
                    if cursor.placed {
                        self.inertialize(rule.settings.blend);
                    }
                    cursor = next;
                }
                Outcome::NoMatch => {
                    let message = "no match: no frame of its motion database passes the node's tags";
                    self.tick.reports.warnings.push(Warning { object: self.tick.object, message });
                }
            }
            pilot.steer(&mut cursor, &rule.settings, self.tick.scale);
            self.due_in(cursor.horizon(&rule.settings.database).into());
            self.lives[at].state = State::Matcher(cursor);
        }
        let share = self.tree().matchers().map(|(_, cursor, _)| cursor.drive).sum();
        pilot.driver = self.tree().main_matcher().map(|(.., rule)| (rule.settings.handling, share));
    }

    fn think(&mut self, pilot: &mut Pilot, cursor: &mut Cursor, rule: &MatchRule) -> Outcome {
        let (values, mut weights) = (self.values, [0.0; MAX_MOTION_FEATURES]);
        for (weight, formula) in weights.iter_mut().zip(&rule.weights) {
            *weight = formula.value(values).clamp(0.0, MAX_WEIGHT);
        }
        let mask =
            |tags: &[(u64, Expression)]| tags.iter().filter(|tag| tag.1.holds(values)).fold(0, |all, tag| all | tag.0);
        let interrupt = rule.interrupt.as_ref().is_some_and(|when| when.holds(values));
        self.tick.scratch.used.extend(rule.triggers.iter().filter(|_| interrupt));
        let (required, forbidden) = (mask(&rule.required), mask(&rule.forbidden));
        let phase = self.tick.object.stagger();
        let joints = Matrix::as_mat4s(&self.tick.posture.matrices);
        let seeker = Seeker { level: self.tick.level, scale: self.tick.scale, joints, phase };
        let wishes = Wishes { weights: &weights[..rule.weights.len()], required, forbidden, interrupt };
        pilot.think(cursor, &rule.settings, wishes, &seeker)
    }
}

impl Animator {
    /// Gives it a pilot just if its graph has a matching node.
    pub(super) fn reserve_pilot(&mut self) {
        let mut pilot = self.pilot.take();
        for rule in program_of(&self.graph).match_rules() {
            self.pilot.get_or_insert_with(|| pilot.take().unwrap_or_default()).reserve(&rule.settings.database);
        }
    }

    /// Starts a frame. Steering follows the base, so a live matching node settles on every one.
    pub(super) fn observe(&mut self, tick: &Tick) {
        let Some(pilot) = &mut self.pilot else { return };
        pilot.course.observe(&tick.placement.base, tick.placement.teleported, tick.dt);
        if pilot.driver.is_some() {
            self.calm = 0.0;
        }
    }

    /// Plays the matching nodes on, and returns the root motion, of which `travel` is the other nodes' part.
    pub(super) fn advance_matchers(&mut self, seconds: f32, mut travel: Travel, tick: &mut Tick) -> Travel {
        let (program, Some(pilot)) = (program_of(&self.graph), &mut self.pilot) else { return travel };
        for live in &mut self.lives {
            let (Some(rule), State::Matcher(cursor)) = (program.match_rule(live.node), &mut live.state) else {
                continue;
            };
            let (own, landed) = cursor.advance(&rule.settings.database, seconds);
            travel = travel.plus(own, cursor.drive);
            for foot in (0..2).filter(|foot| cursor.voice > 0.0 && landed >> foot & 1 == 1) {
                tick.report(EventKind::Footstep, NameId::of(FEET[foot]), foot as u32, cursor.voice);
                self.calm = 0.0;
            }
        }
        pilot.advance(seconds, travel, tick.scale)
    }

    /// Whether it can take a goal.
    pub fn check_pilot(animator: Option<&Self>) -> Result<()> {
        let pilot = animator.and_then(|animator| animator.pilot.as_ref());
        pilot.map(drop).ok_or_else(|| {
            error!(NotFound, "the object has no graph with a \"match\" node to follow a goal, and no interaction set")
        })
    }

    /// Takes a goal that has been checked, in the host's axes.
    pub fn aim(&mut self, goal: &Goal, base: &WorldTransform, inward: &AxisMap) {
        self.pilot.iter_mut().for_each(|pilot| pilot.course.aim(goal, base, inward));
    }

    pub fn match_report(&self) -> Option<MatchReport> {
        let (_, cursor, rule) = self.tree().main_matcher()?;
        self.pilot.as_ref()?.report(cursor, &rule.settings.database)
    }

    /// The matching nodes' part of [`contact`](Self::contact).
    pub(super) fn matched_contact(&self, joint: usize) -> f32 {
        let matchers = self.tree().matchers().filter(|(_, it, rule)| it.is_planted(&rule.settings.database, joint));
        matchers.fold(0.0, |sum, (_, cursor, _)| sum + cursor.drive)
    }

    pub(super) fn explain_matching(&self, decisions: &mut Vec<Decision>) {
        if let (Some(pilot), Some((at, cursor, rule))) = (&self.pilot, self.tree().main_matcher()) {
            pilot.explain(cursor, &rule.settings, self.tree().weight(at), decisions);
        }
    }

    pub(super) fn draw_matching(&self, base: &WorldTransform, draw: &mut DebugDraw) {
        if let (Some(pilot), Some((_, cursor, rule))) = (&self.pilot, self.tree().main_matcher()) {
            pilot.draw(cursor, &rule.settings, base, draw);
        }
    }
}
