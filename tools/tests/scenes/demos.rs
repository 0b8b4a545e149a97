//! What holds for every demo, and for the crowd of real characters. `SINEW_WHOLE_DEMOS=1` plays each to its end.

use std::path::Path;

use sinew::{NameId, Random, SimdLevel};
use sinew_tools::demos::DEMOS;
use sinew_tools::scene::{Files, Player, Prepared, RunOptions, Scene, run};

use crate::common::data_dir;
use crate::float_mode::flushing;

/// Long enough for the first cues, and short enough for every demo.
const SECONDS: f64 = 3.0;

fn options(threads: usize, simd: SimdLevel) -> RunOptions {
    let seconds = std::env::var_os("SINEW_WHOLE_DEMOS").is_none().then_some(SECONDS);
    RunOptions { seconds, threads, simd, ..RunOptions::default() }
}

fn hash(player: &Player) -> u64 {
    player.stage.world.state_hash().unwrap()
}

/// The frame and the hash at each whole second from here, and at the end. A difference may fade before the end.
fn trace(player: &mut Player, mut before_step: impl FnMut(&Player)) -> Vec<(u64, u64)> {
    let mut hashes = Vec::new();
    while player.stage.frame < player.frames {
        before_step(player);
        player.step().unwrap();
        let frame = player.stage.frame;
        if frame == player.frames || frame.is_multiple_of(player.stage.fps as u64) {
            hashes.push((frame, hash(player)));
        }
    }
    hashes
}

fn assert_same(mut player: Player, wanted: &[(u64, u64)], case: &str) {
    let skipped = wanted.partition_point(|&(frame, _)| frame <= player.stage.frame);
    let found = trace(&mut player, |_| ());
    assert_eq!(found.len(), wanted.len() - skipped);
    let first = found.iter().zip(&wanted[skipped..]).find(|(found, wanted)| found != wanted);
    assert_eq!(first.map(|(found, _)| found.0), None, "{case} differs by this frame");
}

fn assert_deterministic(name: &str, prepared: &Prepared, prepare: impl FnOnce() -> Prepared + Send) {
    let plain = options(1, SimdLevel::Best);
    let mut first = Player::new(prepared, &plain).unwrap();
    let at = Random::new(NameId::of(name).0).below(first.frames as usize) as u64;
    let mut saved = None;
    let wanted = trace(&mut first, |player| {
        if player.stage.frame == at {
            saved = Some((player.snapshot().unwrap(), player.stage.world.snapshot().unwrap(), hash(player)));
        }
    });
    let (snapshot, bytes, midway) = saved.unwrap();
    assert_ne!(midway, hash(&first), "{name} stands still");

    for (threads, simd) in [(2, SimdLevel::Baseline), (7, SimdLevel::Best)] {
        let player = Player::new(prepared, &options(threads, simd)).unwrap();
        assert_same(player, &wanted, &format!("{name} on {threads} threads with {simd:?}"));
    }
    flushing(|| {
        let prepared = prepare();
        let player = Player::new(&prepared, &options(2, SimdLevel::Best)).unwrap();
        assert_same(player, &wanted, &format!("{name} with flush-to-zero"));
    });

    // The world that has played to the end keeps whatever a restore leaves alone, and a fresh one has none of it.
    let mut used = first.stage.world;
    used.restore(&bytes, &prepared.assets.library).unwrap();
    for (world, which) in [(None, "a fresh"), (Some(used), "the same")] {
        let mut player = Player::new(prepared, &plain).unwrap();
        player.restore(&snapshot).unwrap();
        world.into_iter().for_each(|world| player.stage.world = world);
        let case = format!("{name}, restored at frame {at} into {which} world,");
        assert_eq!(hash(&player), midway, "{case} differs at once");
        assert_same(player, &wanted, &case);
    }
}

/// Whole runs, which the `expect` blocks bound, are CI's `scenes` stage.
fn assert_recordable(prepared: &Prepared) {
    let brief = RunOptions { seconds: Some(0.2), record: true, ..RunOptions::default() };
    run(prepared, &brief).unwrap().recording.unwrap().check().unwrap();
}

fn check(name: &str, prepare: impl Fn() -> Prepared + Send) {
    let prepared = prepare();
    assert_deterministic(name, &prepared, prepare);
    assert_recordable(&prepared);
}

#[test]
fn every_demo_is_deterministic_and_can_be_recorded() {
    // A thread for each, so that one failure hides no other and carries its demo's name.
    std::thread::scope(|scope| {
        for demo in DEMOS {
            let check = || check(demo.name, || demo.prepare().unwrap());
            std::thread::Builder::new().name(demo.name.into()).spawn_scoped(scope, check).unwrap();
        }
    });
}

#[test]
fn the_real_crowd_is_deterministic_and_can_be_recorded() {
    let Some(data) = data_dir() else { return };
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/scenes/real-crowd.json");
    check("real-crowd", || Scene::load(&path).unwrap().prepare(Files::Folder(data.clone())).unwrap());
}
