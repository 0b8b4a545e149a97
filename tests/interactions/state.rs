//! Determinism, snapshots, reloading and memory.

use serde_json::json;
use sinew::*;

use crate::counting::measure;
use crate::stage::*;
use crate::synthetic::Threads;

#[test]
fn the_hash_is_the_same_on_any_threads_at_any_simd_level_and_after_a_restore() {
    let mut stage = many_interactions(100);
    scatter(&mut stage, 120, 3, InteractionRequest::new("clash"));
    stage.world.set_locators(1, &[Locator::point("ball", sinew::glam::DVec3::Y).due_in(1.0)]).unwrap();
    assert!(stage.run(0.15).len() > 20);
    let snapshot = stage.world.snapshot().unwrap();
    stage.run(2.5);
    for (threads, simd) in [(1, SimdLevel::Baseline), (2, SimdLevel::Best), (7, SimdLevel::Best)] {
        let mut world = World::new(WorldSettings::default().with_simd(simd));
        world.restore(&snapshot, &stage.library).unwrap();
        for _ in 0..150 {
            if threads == 1 {
                world.begin_frame(DT).unwrap();
                Phase::ALL.iter().for_each(|&phase| world.begin_phase(phase).and(world.end_phase()).unwrap());
            } else {
                world.step_with(DT, &Threads(threads)).unwrap();
            }
        }
        assert_eq!(world.state_hash(), stage.world.state_hash(), "{threads} threads");
    }
}

#[test]
fn steady_frames_allocate_nothing_while_interactions_start_and_end() {
    let mut stage = Stage::new(&[shake()]);
    for index in 0..10 {
        let base = place(4.0 * (index / 2) as f32, 1.1 * (index % 2) as f32, 180.0 * (index % 2) as f32);
        stage.add(base, &[InteractionRequest::new("greet")]);
    }
    stage.run(0.1);
    let mut events = 0;
    let frame = |_| events += stage.world.step(DT).map(|()| stage.world.events().len()).unwrap();
    assert_eq!(measure(|| (0..400).for_each(frame)), (0, 0));
    assert!(events >= 60, "{events}");
}

#[test]
fn a_reloaded_set_keeps_what_it_still_has_and_drops_the_rest() {
    let mut stage = Stage::new(&[shake()]);
    let (host, _) = (stage.asking(place(0.0, 0.0, 0.0), "greet"), stage.asking(place(0.0, 1.0, 180.0), "greet"));
    stage.run(0.2);
    let mut other = shake();
    other["name"] = json!("other");
    for (interactions, playing) in [(json!([other, shake()]), Some("shake")), (json!([other]), None)] {
        let new = build(&stage.library, json!({"interactions": interactions})).unwrap();
        stage.world.replace_assets(&[((&stage.set).into(), (&new).into())]).unwrap();
        stage.set = new;
        stage.run(DT);
        assert_eq!(stage.chosen(host), playing);
    }
}

#[test]
fn reloading_a_clip_rebuilds_the_set_that_uses_it() {
    let mut stage = Stage::new(&[shake()]);
    let (host, _) = (stage.asking(place(0.0, 0.0, 0.0), "greet"), stage.asking(place(0.0, 3.0, 180.0), "greet"));
    let old = stage.library.find("clip", "face").unwrap();
    let mut reload = |seconds: f32| {
        take(&stage.library, "face", seconds, sinew::glam::Vec3::Z * 3.0, 180.0, sinew::glam::Vec3::ZERO);
        stage.world.replace_assets(&[(old.clone(), stage.library.find("clip", "face").unwrap())])
    };
    assert!(reload(3.0).unwrap_err().to_string().contains("lasts 3 s"));
    reload(2.0).unwrap();
    stage.run(DT);
    assert_eq!(stage.chosen(host), Some("shake"));
    stage.world.remove_component(host, &stage.set).unwrap();
}

#[test]
fn a_damaged_snapshot_is_refused_or_plays_on() {
    let mut stage = Stage::new(&[shake()]);
    let (host, _) = (stage.asking(place(0.0, 0.0, 0.0), "greet"), stage.asking(place(0.0, 1.0, 180.0), "greet"));
    stage.run(0.9);
    crate::damage::is_refused_or_plays_on(&stage.world, &stage.library, host);
}
