//! The adjust phase for a run of objects.

use std::ops::Range;

use super::creature::Around;
use super::ik_rig::{self, Surroundings};
use super::situation::Situation;
use super::store::{Adjusters, Adjustments};
use crate::base::event::{Reports, Warning};
use crate::base::frame::Frame;
use crate::base::handle::Object;
use crate::base::simd::{LANES, Level};
use crate::ik::two_bone::{TwoBone, TwoBoneTurns};
use crate::object::family::own_dt;
use crate::object::intent::Intents;
use crate::object::{Families, Placement, Posture};
use crate::space::queries::Queries;
use crate::space::scenery::Scenery;

impl Adjusters {
    /// The rig and the place in it of the object's chain number `round`.
    fn chain(&self, round: usize) -> Option<(usize, usize)> {
        self.rigs
            .iter()
            .enumerate()
            .flat_map(|(rig, it)| (0..it.chain_count()).map(move |chain| (rig, chain)))
            .nth(round)
    }
}

/// Working memory for range after range.
#[derive(Debug, Default)]
pub(crate) struct Workspace {
    chains: ik_rig::Workspace,
    limbs: Vec<TwoBone>,
    turns: Vec<TwoBoneTurns>,
    /// The row that each limb came from.
    rows: Vec<usize>,
}

impl Workspace {
    fn begin_batch(&mut self) {
        self.limbs.clear();
        self.rows.clear();
        self.limbs.reserve(2 * LANES);
        self.rows.reserve(2 * LANES);
        self.turns.resize(self.limbs.capacity(), TwoBoneTurns::default());
    }

    fn solve_batch(&mut self, level: Level) {
        self.turns.resize(self.limbs.capacity(), TwoBoneTurns::default());
        TwoBone::solve_all(level, &self.limbs, &mut self.turns);
    }
}

/// The rows of whole families, as the adjust phase needs them.
pub(crate) struct Adjusting<'a> {
    pub frame: Frame,
    pub objects: &'a [Object],
    pub placements: &'a [Placement],
    pub postures: &'a mut [Posture],
    pub queries: &'a mut [Queries],
    pub intents: &'a mut [Intents],
    pub adjustments: &'a mut [Adjustments],
}

impl Adjusting<'_> {
    fn situation(&self, row: usize) -> Situation {
        let families = Families { placements: self.placements, postures: self.postures };
        Situation {
            object: self.objects[row],
            frame: self.frame.index,
            base: families.base(row),
            dt: own_dt(self.placements, row, self.frame.dt),
            teleported: self.placements[row].teleported,
            fades: self.placements[row].fades,
        }
    }

    /// Ends the pose phase: returns to the animated pose, and asks where the ground is.
    pub fn probe(&mut self, scenery: &Scenery, reports: &mut Reports) {
        for row in 0..self.objects.len() {
            if self.adjustments[row].is_used() {
                let situation = self.situation(row);
                let Some(own) = self.adjustments[row].adjusters.as_deref_mut() else { continue };
                own.edits.undo(&mut self.postures[row].pose);
                let (posture, queries) = (&mut self.postures[row], &mut self.queries[row]);
                own.feet.iter().for_each(|feet| feet.probe(&situation, posture, queries));
                let (Some(creature), Some(intent)) = (&mut own.creature, &mut self.intents[row]) else { continue };
                intent.build = creature.build(situation.base.scale);
                if creature.fade(&situation, posture, intent, self.placements[row].fades.creature) {
                    let obstacles = &own.obstacles;
                    creature.probe(Around { situation, posture, queries, scenery, obstacles, intent, reports });
                }
            }
        }
    }

    /// Runs the adjust phase. Objects share SIMD batches, except that an attached one waits for all before it.
    pub fn run(&mut self, level: Level, scenery: &Scenery, work: &mut Workspace, reports: &mut Reports) {
        let (mut first, count) = (0, self.objects.len());
        while first < count {
            let waits = |&row: &usize| self.placements[row].carrier.is_some() && self.adjustments[row].is_used();
            let rows = first..(first + 1..count).find(waits).unwrap_or(count);
            self.place_feet(rows.clone(), level, scenery, work, reports);
            let mut round = 0;
            while self.run_chains(rows.clone(), round, level, work) {
                round += 1;
            }
            for row in rows.clone() {
                let own = self.adjustments[row].adjusters.as_mut();
                if own.is_some_and(|own| !own.edits.end(&mut self.postures[row].pose)) {
                    let message = "its IK ran out of the range of numbers, so it keeps its animated pose";
                    reports.warnings.push(Warning { object: self.objects[row], message });
                }
            }
            first = rows.end;
        }
    }

    fn place_feet(
        &mut self,
        rows: Range<usize>,
        level: Level,
        scenery: &Scenery,
        work: &mut Workspace,
        reports: &mut Reports,
    ) {
        work.begin_batch();
        for row in rows {
            if !self.adjustments[row].is_used() {
                continue;
            }
            let (situation, posture) = (self.situation(row), &mut self.postures[row]);
            let Some(own) = self.adjustments[row].adjusters.as_deref_mut() else { continue };
            own.edits.undo(&mut posture.pose);
            let alive = own.creature.as_mut().zip(self.intents[row].as_ref()).is_some_and(|(creature, intent)| {
                creature.fade(&situation, posture, intent, self.placements[row].fades.creature)
            });
            own.active = alive || (own.feet.is_some() && situation.fades.feet > 0.0);
            own.rigs.iter_mut().for_each(|rigged| own.active |= rigged.fade(situation.dt, situation.fades.ik));
            if own.active {
                own.edits.begin(&own.joints, &posture.pose);
            }
            if let (true, Some(creature), Some(intent)) = (alive, &mut own.creature, &mut self.intents[row]) {
                let (queries, obstacles) = (&mut self.queries[row], &own.obstacles);
                creature.adjust(Around { situation, posture, queries, scenery, obstacles, intent, reports });
            }
            if let Some(legs) =
                own.feet.as_mut().and_then(|it| it.plan(&situation, posture, &mut self.queries[row], scenery))
            {
                work.limbs.extend(legs);
                work.rows.push(row);
            }
        }
        work.solve_batch(level);
        for (&row, turns) in work.rows.iter().zip(work.turns.as_chunks().0) {
            let feet = self.adjustments[row].adjusters.as_ref().and_then(|own| own.feet.as_ref());
            feet.into_iter().for_each(|feet| feet.finish(turns, &mut self.postures[row]));
        }
    }

    /// Runs each object's chain number `round`, and says whether any has one.
    fn run_chains(&mut self, rows: Range<usize>, round: usize, level: Level, work: &mut Workspace) -> bool {
        let mut any = false;
        work.begin_batch();
        for row in rows {
            let own = self.adjustments[row].adjusters.as_ref().filter(|own| own.active);
            let Some((rig, chain)) = own.and_then(|own| own.chain(round)) else { continue };
            let Situation { base, dt, .. } = self.situation(row);
            let Some(own) = self.adjustments[row].adjusters.as_deref_mut() else { continue };
            let around = Surroundings { base, dt, obstacles: &own.obstacles };
            if let Some(limb) = own.rigs[rig].run(chain, &around, &mut self.postures[row], &mut work.chains) {
                work.limbs.push(limb);
                work.rows.push(row);
            }
            any = true;
        }
        work.solve_batch(level);
        for (&row, turns) in work.rows.iter().zip(&work.turns) {
            let (base, Some(own)) = (self.situation(row).base, &self.adjustments[row].adjusters) else { continue };
            if let Some((rig, chain)) = own.chain(round) {
                own.rigs[rig].finish_limb(chain, turns, &base, &mut self.postures[row]);
            }
        }
        any
    }
}
