//! Sinew's parallel-for on Godot's worker pool.

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock};

use godot::classes::WorkerThreadPool;
use godot::prelude::*;
use sinew::Jobs;

/// The calling thread and up to `threads - 1` tasks take ranges from one counter.
pub struct WorkerPool {
    pub threads: usize,
}

/// Work on loan to tasks, each of which holds the read lock while it runs.
type Loan = RwLock<Option<&'static (dyn Fn() + Sync)>>;

/// Takes the work back when it is dropped.
struct Lender(Arc<Loan>);

impl Drop for Lender {
    fn drop(&mut self) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = None;
    }
}

impl Jobs for WorkerPool {
    fn run(&self, count: usize, job: &(dyn Fn(Range<usize>) + Sync)) {
        let helpers = self.threads.min(count).saturating_sub(1);
        if helpers == 0 {
            return job(0..count);
        }
        let (next, failed) = (AtomicUsize::new(0), AtomicBool::new(false));
        let work = || {
            for range in std::iter::repeat_with(|| next.fetch_add(1, Relaxed)).take_while(|&range| range < count) {
                failed.fetch_or(catch_unwind(AssertUnwindSafe(|| job(range..range + 1))).is_err(), Relaxed);
            }
        };
        // SAFETY: the reference is reachable only through the lock, and `lender` empties that before `work` ends.
        let lent = unsafe { std::mem::transmute::<&(dyn Fn() + Sync), &'static (dyn Fn() + Sync)>(&work) };
        let lender = Lender(Arc::new(RwLock::new(Some(lent))));

        // A group task would enter one `FnMut` from several threads, so each task has a callable of its own.
        let mut pool = WorkerThreadPool::singleton();
        let start = |_| {
            let loan = lender.0.clone();
            let task = Callable::from_sync_fn("Sinew", move |_| {
                loan.read().unwrap_or_else(PoisonError::into_inner).iter().for_each(|work| work());
            });
            pool.add_task_ex(&task).high_priority(true).done()
        };
        let tasks: Vec<i64> = (0..helpers).map(start).collect();
        work();
        drop(lender);
        for task in tasks {
            pool.wait_for_task_completion(task);
        }
        assert!(!failed.load(Relaxed), "a range of the frame failed");
    }
}
