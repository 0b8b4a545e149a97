//! The world's parallel-for, on rayon.

use std::ops::Range;

use rayon::prelude::*;
use sinew::{Error, ErrorKind, Jobs, Result};

/// Several parts for each thread even out ranges of unequal cost.
const PARTS_PER_THREAD: usize = 4;

/// A pool of threads, or none for the calling thread alone.
pub(super) struct Threads(Option<rayon::ThreadPool>);

impl Threads {
    pub fn new(count: usize) -> Result<Self> {
        let pool = (count > 1).then(|| rayon::ThreadPoolBuilder::new().num_threads(count).build()).transpose();
        pool.map(Self).map_err(|cause| Error::new(ErrorKind::Io, format!("cannot start {count} threads: {cause}")))
    }

    pub fn count(&self) -> usize {
        self.0.as_ref().map_or(1, rayon::ThreadPool::current_num_threads)
    }
}

impl Jobs for Threads {
    fn run(&self, count: usize, job: &(dyn Fn(Range<usize>) + Sync)) {
        let Some(pool) = self.0.as_ref().filter(|_| count > 1) else { return job(0..count) };
        let parts = count.min(PARTS_PER_THREAD * self.count());
        pool.install(|| {
            (0..parts).into_par_iter().for_each(|part| job(part * count / parts..(part + 1) * count / parts))
        });
    }
}
