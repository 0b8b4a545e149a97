//! Wind, feathers and shell fur, judged by what a renderer gets.

#[path = "../common/mod.rs"]
mod common;
#[path = "../synthetic/counting.rs"]
mod counting;
#[path = "../synthetic/damage.rs"]
mod damage;
mod worm;

mod grooming;
mod motion;
#[cfg(feature = "import")]
mod real;
mod state;
mod wind;

const FEATHERS: &str = r#""feathers": {"count": 1203, "length": 0.22}"#;
const BOTH: &str = r#""feathers": {"count": 403, "length": 0.3}, "shells": {"length": 0.05}"#;
