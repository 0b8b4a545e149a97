//! The tackle demo, as the whole of the interaction system at once. CI runs the other scenes against what they expect.

use std::collections::BTreeSet;

use sinew::{EventKind, SimdLevel};
use sinew_tools::demos;
use sinew_tools::scene::{Player, RunOptions};

#[test]
fn the_tackle_demo_shows_every_sort_and_replays_to_the_bit() {
    let prepared = demos::find("tackle").unwrap().prepare().unwrap();
    let options = RunOptions { seconds: Some(4.0), ..RunOptions::default() };
    let (mut player, mut started) = (Player::new(&prepared, &options).unwrap(), BTreeSet::new());
    let mut midway = None;
    while player.stage.frame < player.frames {
        player.step().unwrap();
        let world = &player.stage.world;
        let begun = [EventKind::InteractionStarted, EventKind::InteractionSwitched];
        let events = world.events().iter().filter(|event| begun.contains(&event.kind));
        started.extend(events.map(|event| world.event_name(event).unwrap()));
        if player.stage.frame == 110 {
            midway = Some(player.snapshot().unwrap());
        }
    }
    for name in ["tackle_left", "tackle_behind", "gang_tackle", "push_out", "lunge", "block"] {
        assert!(started.contains(name), "{name} is not among {started:?}");
    }
    let mut other = Player::new(&prepared, &RunOptions { threads: 7, simd: SimdLevel::Baseline, ..options }).unwrap();
    other.restore(&midway.unwrap()).and(other.finish()).unwrap();
    assert_eq!(other.stage.world.state_hash(), player.stage.world.state_hash());
}
