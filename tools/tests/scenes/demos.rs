//! What holds for every demo, and for the crowd of real characters.

use std::path::Path;

use sinew::SimdLevel;
use sinew_tools::demos::DEMOS;
use sinew_tools::scene::{Files, Player, Prepared, RunOptions, Scene, run};

use crate::common::data_dir;

/// Long enough for the first cues, and short enough for every demo.
const SECONDS: f64 = 4.0;

fn assert_deterministic(name: &str, prepared: &Prepared) {
    let options = RunOptions { seconds: Some(SECONDS), ..RunOptions::default() };
    let last_hash = |mut player: Player| {
        player.finish().unwrap();
        player.stage.world.state_hash().unwrap()
    };
    let mut first = Player::new(prepared, &options).unwrap();
    (0..first.frames / 2 + 1).for_each(|_| _ = first.step().unwrap());
    let (snapshot, midway) = (first.snapshot().unwrap(), first.stage.world.state_hash().unwrap());
    let wanted = last_hash(first);
    assert_ne!(midway, wanted, "{name} stands still");
    for (threads, simd) in [(2, SimdLevel::Best), (7, SimdLevel::Best), (1, SimdLevel::Baseline)] {
        let player = Player::new(prepared, &RunOptions { threads, simd, ..options.clone() }).unwrap();
        assert_eq!(last_hash(player), wanted, "{name} on {threads} threads with {simd:?}");
    }
    let mut restored = Player::new(prepared, &options).unwrap();
    restored.restore(&snapshot).unwrap();
    assert_eq!(restored.stage.world.state_hash().unwrap(), midway, "{name} as restored");
    assert_eq!(last_hash(restored), wanted, "{name} after a restore");
}

/// Whole runs, which the `expect` blocks bound, are CI's `scenes` stage.
fn assert_recordable(prepared: &Prepared) {
    let brief = RunOptions { seconds: Some(0.2), record: true, ..RunOptions::default() };
    run(prepared, &brief).unwrap().recording.unwrap().check().unwrap();
}

#[test]
fn every_demo_is_deterministic_and_can_be_recorded() {
    // A thread for each, so that one failure hides no other and carries its demo's name.
    std::thread::scope(|scope| {
        for demo in DEMOS {
            let check = || {
                let prepared = demo.prepare().unwrap();
                assert_deterministic(demo.name, &prepared);
                assert_recordable(&prepared);
            };
            std::thread::Builder::new().name(demo.name.into()).spawn_scoped(scope, check).unwrap();
        }
    });
}

#[test]
fn the_real_crowd_is_deterministic_and_can_be_recorded() {
    let Some(data) = data_dir() else { return };
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/scenes/real-crowd.json");
    let prepared = Scene::load(&path).unwrap().prepare(Files::Folder(data)).unwrap();
    assert_deterministic("real-crowd", &prepared);
    assert_recordable(&prepared);
}
