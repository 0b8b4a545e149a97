//! What an input may cost, in proportion to its size.

use std::cell::Cell;

use super::error::{Result, ensure};
use super::limits::{MAX_EXPANSION, MAX_FREE_EXPANSION};

/// Counts the bytes that are about to be made from an input. Long work that keeps nothing is counted in bytes too.
///
/// Formats can name the same data many times, or data that is not there, so no single count bounds the whole.
#[derive(Debug)]
pub(crate) struct Budget {
    input: Cell<usize>,
    left: Cell<usize>,
    given_back: Cell<usize>,
}

impl Budget {
    /// For an input of this many bytes.
    pub fn new(input: usize) -> Self {
        Self::part(input, input.saturating_mul(MAX_EXPANSION).saturating_add(MAX_FREE_EXPANSION))
    }

    /// So many bytes of the budget of an input.
    pub fn part(input: usize, bytes: usize) -> Self {
        Self { input: input.into(), left: bytes.into(), given_back: 0.into() }
    }

    /// The bytes of input so far.
    #[cfg(feature = "import")]
    pub fn input(&self) -> usize {
        self.input.get()
    }

    /// Counts a further file as input.
    #[cfg(feature = "import")]
    pub fn add_input(&self, bytes: usize) {
        self.input.set(self.input.get().saturating_add(bytes));
        self.left.set(self.left().saturating_add(bytes.saturating_mul(MAX_EXPANSION)));
    }

    pub fn left(&self) -> usize {
        self.left.get()
    }

    /// Takes `count` items of `size` bytes. `what` names them, in the plural.
    pub fn spend(&self, count: usize, size: usize, what: &str) -> Result<()> {
        self.afford(count, size, what)?;
        self.left.set(self.left() - count * size);
        Ok(())
    }

    /// Gives back what was spent since [`left`](Self::left) was this, for a result that is dropped.
    pub fn rewind_to(&self, left: usize) {
        self.given_back.set(self.given_back.get().saturating_add(left - self.left.replace(left)));
    }

    /// Whether another attempt is worth its time, of those that each began with so much left. Their memory is given
    /// back, but their time is not, so they stop once they have taken a quarter of it between them.
    pub fn allows_retry(&self, left: usize) -> bool {
        self.given_back.get().saturating_add(left - self.left()) <= left / 4
    }

    /// Checks that there is room for items that are soon given back.
    pub fn afford(&self, count: usize, size: usize, what: &str) -> Result<()> {
        ensure!(
            count.saturating_mul(size) <= self.left(),
            LimitExceeded,
            "it expands to too many {what} for an input of {} bytes: the limit is {} MiB plus {MAX_EXPANSION} times its size",
            self.input.get(),
            MAX_FREE_EXPANSION >> 20
        );
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn attempts_that_are_given_back_still_run_out() {
        let budget = Budget::part(1, 1000);
        let attempt = || {
            budget.rewind_to(1000);
            budget.spend(100, 1, "keys").unwrap();
            budget.allows_retry(1000)
        };
        assert_eq!([attempt(), attempt(), attempt()], [true, true, false]);
    }
}
