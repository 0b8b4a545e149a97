//! Motion matching: the database, its search, and playback.

mod accad;
#[path = "../common/mod.rs"]
mod common;
#[path = "../synthetic/counting.rs"]
mod counting;
#[path = "../synthetic/damage.rs"]
mod damage;
mod database;
mod playback;
mod search;
mod walker;

use std::sync::Arc;

use sinew::{Library, MotionDatabase, Result};

/// Builds a database from the keys of its JSON, and adds it to the library as "moves".
fn database(library: &Library, keys: &str) -> Result<Arc<MotionDatabase>> {
    let text = format!(r#"{{"kind": "motion_database", "version": 1, {keys}}}"#);
    library.load_json("moves.json", text.as_bytes())?.downcast()
}

fn features(database: &MotionDatabase, frame: usize) -> Vec<f32> {
    let mut features = vec![0.0; database.feature_count()];
    database.features(frame, &mut features).unwrap();
    features
}
