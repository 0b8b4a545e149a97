//! Limits in CPU time. libFuzzer's own go by the clock, which runs on while a busy machine keeps the process waiting.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// An input that takes 5 s in an ordinary build takes longer than this with the instrumentation.
const SLOW_SECONDS: u64 = 10;
const IDLE: u64 = u64::MAX;

static STARTED: AtomicU64 = AtomicU64::new(IDLE);

pub fn cpu_seconds() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: it writes one `timespec`.
    unsafe { libc::clock_gettime(libc::CLOCK_PROCESS_CPUTIME_ID, &mut time) };
    time.tv_sec as u64
}

/// Ends the run after so many more seconds. It aborts on a slow input, which libFuzzer then saves.
pub fn start(seconds: u64) {
    let begin = cpu_seconds();
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(Duration::from_secs(1));
            let (now, started) = (cpu_seconds(), STARTED.load(Ordering::Relaxed));
            eprintln!("CPU {}", now - begin);
            if now.saturating_sub(started) > SLOW_SECONDS {
                eprintln!("FAULT slow: an input has taken over {SLOW_SECONDS} s");
                std::process::abort();
            }
            if now - begin >= seconds {
                // SAFETY: libFuzzer handles it, by printing its figures and leaving.
                unsafe { libc::raise(libc::SIGINT) };
            }
        }
    });
}

pub fn watch(work: impl FnOnce()) {
    STARTED.store(cpu_seconds(), Ordering::Relaxed);
    work();
    STARTED.store(IDLE, Ordering::Relaxed);
}
