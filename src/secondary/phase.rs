//! The secondary phase for a run of objects.

use super::chains;
use super::cloth::ClothScratch;
use super::colliders::{Loans, Shapes, TagEdits, collect_family};
use super::store::{Parts, Secondary};
use crate::base::event::Reports;
use crate::base::frame::Frame;
use crate::base::handle::Object;
use crate::base::simd::{Level, dispatch};
use crate::base::transform::WorldTransform;
use crate::object::fades::Fades;
use crate::object::family::{own_dt, resolve};
use crate::object::{Families, Placement, Posture};
use crate::space::wind::WindField;

/// What a solver is told about its object in this frame. The object's joint matrices are up to date.
#[derive(Clone, Copy)]
pub(crate) struct Step<'a> {
    pub object: Object,
    pub level: Level,
    pub frame: Frame,
    /// On the object's own clock.
    pub dt: f32,
    pub base: WorldTransform,
    /// Whether the host teleported it, or it was made or attached, since the last frame.
    pub teleported: bool,
    /// What its level of detail and its weight curves leave of each system.
    pub fades: Fades,
    pub shapes: Shapes<'a>,
    pub wind: &'a WindField,
}

/// What every object shares in this frame.
#[derive(Clone, Copy)]
pub(crate) struct Surroundings<'a> {
    pub level: Level,
    pub frame: Frame,
    pub edits: &'a TagEdits,
    pub loans: &'a Loans,
    pub wind: &'a WindField,
}

/// Working memory for range after range.
#[derive(Debug, Default)]
pub(crate) struct Workspace {
    /// For each row, the top of its family.
    tops: Vec<usize>,
    /// For each row that is a top, whether anything in its family is simulated.
    busy: Vec<bool>,
    /// For each row that is simulated, its weights.
    weights: Vec<Option<Fades>>,
    /// For each row, whether chains have moved it or its joints in this run.
    moved: Vec<bool>,
    chains: chains::Workspace,
    cloth: ClothScratch,
}

impl Parts {
    /// Runs the object's solvers: chains, which refresh its matrices, then cloth, then fur.
    fn run(&mut self, step: &Step, rows: &mut Rows, work: &mut Workspace, reports: &mut Reports) {
        work.moved[rows.row] |= self.chains.run(step, rows, &mut work.chains, reports);
        let families = Families { placements: rows.placements, postures: rows.postures };
        self.drapes.iter_mut().for_each(|drape| drape.run(step, families, rows.row, &mut work.cloth));
        self.coats.run(step, families, rows.row);
    }
}

/// An object among its family, as its solvers need it.
pub(crate) struct Rows<'a> {
    pub row: usize,
    pub placements: &'a mut [Placement],
    pub postures: &'a mut [Posture],
}

impl Rows<'_> {
    /// Brings the object's base and matrices up to date.
    pub(super) fn refresh(&mut self, level: Level) {
        dispatch!(level, simd => resolve(simd, self.placements, self.postures, self.row));
    }
}

/// The rows of whole families, as the secondary phase needs them.
pub(crate) struct Secondaries<'a> {
    pub objects: &'a [Object],
    pub placements: &'a mut [Placement],
    pub postures: &'a mut [Posture],
    pub secondaries: &'a mut [Secondary],
}

impl Secondaries<'_> {
    fn find_tops(&self, tops: &mut Vec<usize>) {
        tops.clear();
        for (row, placement) in self.placements.iter().enumerate() {
            tops.push(placement.carrier.as_ref().map_or(row, |carrier| tops[carrier.parent_row]));
        }
    }

    /// Collects the shapes of the family under `top`, if it has changed.
    pub fn collect(&mut self, top: usize) {
        if !std::mem::take(&mut self.secondaries[top].stale) {
            return;
        }
        let mut tops = Vec::new();
        self.find_tops(&mut tops);
        let rows: Vec<usize> = (top..tops.len()).filter(|&row| tops[row] == top).collect();
        let families = Families { placements: self.placements, postures: self.postures };
        for (row, collection) in collect_family(&rows, self.objects, families, |row| self.secondaries[row].holder()) {
            self.secondaries[row].collection.replace(collection);
        }
    }

    /// Places the shapes of a row that other families borrow from.
    pub fn place_lender(&mut self, level: Level, top: usize, row: usize) {
        self.collect(top);
        for row in top..self.objects.len() {
            let above = |&row: &usize| Some(self.placements[row].carrier.as_ref()?.parent_row);
            if std::iter::successors(Some(row), above).last() == Some(top) {
                Rows { row, placements: self.placements, postures: self.postures }.refresh(level);
            }
        }
        let families = Families { placements: self.placements, postures: self.postures };
        self.secondaries[row].collection.place(self.objects, families, &self.placements[row].base);
    }

    /// Runs the phase. Every shape is placed before any solver runs, so that the order of siblings never shows.
    pub fn run(&mut self, around: Surroundings, work: &mut Workspace, reports: &mut Reports) {
        let Surroundings { level, frame, edits, loans, wind } = around;
        let count = self.objects.len();
        self.find_tops(&mut work.tops);
        work.busy.clear();
        work.busy.resize(count, false);
        let families = Families { placements: self.placements, postures: self.postures };
        work.weights.clear();
        work.weights.extend((0..count).map(|row| self.secondaries[row].weights(families, row)));
        (0..count).for_each(|row| work.busy[work.tops[row]] |= work.weights[row].is_some());
        for row in (0..count).filter(|&row| work.busy[work.tops[row]]) {
            self.collect(work.tops[row]);
            self.secondaries[row].undo(&mut self.postures[row]);
            Rows { row, placements: self.placements, postures: self.postures }.refresh(level);
        }
        for (row, secondary) in self.secondaries.iter_mut().enumerate().filter(|(row, _)| work.weights[*row].is_some())
        {
            let families = Families { placements: self.placements, postures: self.postures };
            secondary.collection.place(self.objects, families, &self.placements[row].base);
            secondary.collection.borrow(loans, &self.placements[row].base);
        }
        work.moved.clear();
        for row in 0..count {
            work.moved.push(self.placements[row].carrier.as_ref().is_some_and(|it| work.moved[it.parent_row]));
            if work.moved[row] {
                Rows { row, placements: self.placements, postures: self.postures }.refresh(level);
            }
            let Secondary { parts: Some(parts), collection, .. } = &mut self.secondaries[row] else { continue };
            if let Some(fades) = work.weights[row] {
                let step = Step {
                    object: self.objects[row],
                    level,
                    frame,
                    dt: own_dt(self.placements, row, frame.dt),
                    base: self.placements[row].base,
                    teleported: self.placements[row].teleported,
                    fades,
                    shapes: Shapes { collection, edits },
                    wind,
                };
                parts.run(
                    &step,
                    &mut Rows { row, placements: self.placements, postures: self.postures },
                    work,
                    reports,
                );
            }
        }
    }
}
