//! Work on many items at once, any of which may fail.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use rayon::prelude::*;
use sinew::Result;

/// Maps items and their indices side by side. Of several errors it gives the first item's, at any number of threads,
/// and it starts no work on the items after that one.
pub(crate) fn try_map<'a, T: Sync, U: Send>(
    items: &'a [T],
    map: impl Fn(usize, &'a T) -> Result<U> + Sync,
) -> Result<Vec<U>> {
    let first_failed = AtomicUsize::new(usize::MAX);
    let attempt = |(index, item): (usize, &'a T)| {
        let is_needed = index < first_failed.load(Relaxed);
        is_needed.then(|| map(index, item).inspect_err(|_| _ = first_failed.fetch_min(index, Relaxed)))
    };
    let results: Vec<Result<U>> = items.par_iter().enumerate().filter_map(attempt).collect();
    results.into_iter().collect()
}
