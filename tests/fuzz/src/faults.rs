//! Catching a target's panics, so that a run goes on and lists each cause once.

use std::collections::BTreeMap;
use std::panic::{self, AssertUnwindSafe};
use std::path::PathBuf;
use std::sync::{Mutex, Once};

/// While a target runs, the panics so far. Those that the C ABI catches are among them.
static PANICS: Mutex<Option<Vec<String>>> = Mutex::new(None);

/// The causes that have been seen, without their numbers, and how often.
#[derive(Default)]
pub struct Faults(pub BTreeMap<String, usize>);

impl Faults {
    /// Runs a target, and returns whether it accepted the input. The first inputs with each cause are saved in the
    /// folder that `SINEW_FUZZ_FAULTS` names.
    pub fn run(&mut self, target: impl FnOnce(&[u8]) -> bool, input: &[u8]) -> bool {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let usual = panic::take_hook();
            panic::set_hook(Box::new(move |info| match &mut *PANICS.lock().unwrap() {
                Some(panics) if std::env::var_os("SINEW_FUZZ_REPLAY").is_none() => panics.push(info.to_string()),
                Some(panics) => (usual(info), panics.push(info.to_string())).1,
                None => usual(info),
            }));
        });
        *PANICS.lock().unwrap() = Some(Vec::new());
        let accepted = panic::catch_unwind(AssertUnwindSafe(|| target(input))).unwrap_or(false);
        let panics = PANICS.lock().unwrap().take().unwrap_or_default();
        panics.first().inspect(|report| self.note(report, input)).is_none() && accepted
    }

    fn note(&mut self, report: &str, input: &[u8]) {
        let (place, message) = report.split_once('\n').unwrap_or((report, ""));
        let words = message.chars().filter(|letter| !letter.is_ascii_digit()).take(90);
        let count = self.0.entry(place.chars().chain(words).collect()).or_default();
        *count += 1;
        if *count <= 2 {
            let name = format!("panic-{:016x}", sinew::ffi_support::hash_bytes(input));
            eprintln!("FAULT {name}: {place} {}", message.replace('\n', " "));
            if let Some(folder) = std::env::var_os("SINEW_FUZZ_FAULTS") {
                std::fs::write(PathBuf::from(folder).join(name), input).unwrap();
            }
        }
    }
}
