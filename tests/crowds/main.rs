//! Flocks, and levels of detail.

#[path = "../synthetic/counting.rs"]
mod counting;
#[path = "../synthetic/mod.rs"]
mod synthetic;

mod detail;
mod flocks;

use sinew::*;

const DT: f32 = 1.0 / 60.0;

/// Loads an authored asset from its keys.
fn authored(library: &Library, kind: &str, name: &str, keys: &str) -> Result<Asset> {
    let comma = if keys.is_empty() { "" } else { "," };
    library
        .load_json(&format!("{name}.json"), format!(r#"{{"kind": "{kind}", "version": 1{comma} {keys}}}"#).as_bytes())
}

fn run(world: &mut World, frames: usize) {
    (0..frames).for_each(|_| world.step(DT).unwrap());
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}
