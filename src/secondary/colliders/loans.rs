//! Shapes that one family lends to others. They are copied out before the secondary phase, so that the characters on
//! one terrain or ship need not share a range with it.

use super::collect::{Candidate, Collection};
use crate::base::handle::Object;
use crate::base::transform::WorldTransform;

/// What one object's group has won, in that object's base space.
#[derive(Debug)]
pub(super) struct Loan {
    lender: Object,
    pub base: WorldTransform,
    pub candidates: Vec<Candidate>,
}

/// A world's lenders in this frame. It is all derived.
#[derive(Debug, Default)]
pub(crate) struct Loans {
    /// Ascending by their bits.
    pub lenders: Vec<Object>,
    /// One for each lender, and spares.
    loans: Vec<Loan>,
}

impl Loans {
    /// Offers the shapes of the lender at `index`, which must be given in order.
    pub fn offer(&mut self, index: usize, base: WorldTransform, collection: &Collection) {
        let lender = self.lenders[index];
        if index == self.loans.len() {
            self.loans.push(Loan { lender, base, candidates: Vec::new() });
        }
        let loan = &mut self.loans[index];
        (loan.lender, loan.base) = (lender, base);
        loan.candidates.clear();
        loan.candidates.extend(collection.of_family().iter().filter(|candidate| candidate.overridden_by.is_none()));
    }

    pub(super) fn of(&self, lender: Object) -> Option<&Loan> {
        let index = self.lenders.binary_search_by_key(&lender.to_bits(), |lender| lender.to_bits()).ok()?;
        self.loans.get(index).filter(|loan| loan.lender == lender)
    }
}
