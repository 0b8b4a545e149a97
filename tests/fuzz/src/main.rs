//! Runs the target that `SINEW_FUZZ_TARGET` names under libFuzzer, for `SINEW_FUZZ_SECONDS` of CPU time.
//! Its seeds are first written to `SINEW_FUZZ_CORPUS`.
#![no_main]

mod calls;
mod chance;
mod faults;
mod targets;
mod watchdog;

use std::sync::{LazyLock, Mutex};

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use sinew::Random;
use sinew_c as abi;

use crate::chance::Chance;
use crate::faults::Faults;
use crate::targets::stages::STAGES;
use crate::targets::{TARGETS, Target};

static HOSTS: LazyLock<Mutex<Vec<calls::Content>>> = LazyLock::new(|| {
    Mutex::new(STAGES.iter().map(|stage| stage.export()).map(|(a, b, c)| calls::Content::load(a, b, c)).collect())
});

const CALLS: Target = Target {
    name: "calls",
    seeds: || calls::seeds(HOSTS.lock().unwrap().len()),
    mutate: calls::mutate,
    run: |bytes| calls::run(&mut HOSTS.lock().unwrap_or_else(|poisoned| poisoned.into_inner()), bytes),
};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = setting("TARGET");
    TARGETS.iter().chain([&CALLS]).find(|target| target.name == name).expect("there is no such target")
});

static FAULTS: LazyLock<Mutex<Faults>> = LazyLock::new(Mutex::default);

fn setting(name: &str) -> String {
    std::env::var(format!("SINEW_FUZZ_{name}")).unwrap_or_else(|_| panic!("SINEW_FUZZ_{name} is not set"))
}

fn start() {
    // libfuzzer-sys aborts on a panic.
    drop(std::panic::take_hook());
    for (index, seed) in (TARGET.seeds)().iter().enumerate() {
        std::fs::write(format!("{}/seed-{index}", setting("CORPUS")), seed).unwrap();
    }
    watchdog::start(setting("SECONDS").parse().unwrap());
}

fuzz_target!(init: start(), |input: &[u8]| watchdog::watch(|| _ = FAULTS.lock().unwrap().run(TARGET.run, input)));

fuzz_mutator!(|data: &mut [u8], size: usize, room: usize, seed: u32| {
    let random = &mut Random::new(seed.into());
    let changed = (!random.one_in(10)).then(|| (TARGET.mutate)(&data[..size], random));
    match changed.filter(|changed| changed.len() <= room) {
        Some(changed) => (data[..changed.len()].copy_from_slice(&changed), changed.len()).1,
        None => fuzzer_mutate(data, size, room),
    }
});
