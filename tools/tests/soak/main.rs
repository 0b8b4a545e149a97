//! One world lives through a long run of random calls. `SINEW_SOAK_FRAMES` sets the length and `SINEW_SOAK_SEED` the seed.

mod cast;
#[path = "../../../tests/synthetic/counting.rs"]
mod counting;
mod editions;
mod game;
mod history;
mod outputs;
mod steering;

use game::Game;

/// The world is emptied and weighed after each.
const ROUNDS: usize = 10;
/// Bytes by which the heap may grow in the second half. A frame with more events than any before doubles their buffers,
/// so one round may add more than the others together.
const MOST_IN_ONE_ROUND: isize = 64 << 10;
const MOST_IN_THE_OTHERS: isize = 16 << 10;

fn setting(name: &str, default: usize) -> usize {
    std::env::var(name).map_or(default, |text| text.parse().unwrap_or_else(|_| panic!("{name} is no whole number")))
}

#[test]
fn a_long_random_game_leaves_no_growth_and_no_nan() {
    let frames = setting("SINEW_SOAK_FRAMES", 10_000);
    let mut game = Game::new(setting("SINEW_SOAK_SEED", 1) as u64);
    let (mut held, mut total) = ([0; ROUNDS], 0);
    for (round, held) in held.iter_mut().enumerate() {
        // A restore or a reload builds the stores afresh, which would hide their growth. Every other round has none.
        let rewinds = round % 2 == 0;
        let (_, bytes) = counting::measure(|| {
            (0..frames / ROUNDS).for_each(|_| game.play_frame(rewinds));
            game.clear();
        });
        total += bytes;
        *held = total;
        println!("round {round}: {total} bytes held, hash {:016x}", game.world.state_hash().unwrap());
    }
    game.assert_all_was_tried();
    let growths = held[ROUNDS / 2 - 1..].windows(2).map(|pair| pair[1] - pair[0]);
    let (largest, all) = (growths.clone().max().unwrap(), growths.sum::<isize>());
    assert!(largest <= MOST_IN_ONE_ROUND && all - largest <= MOST_IN_THE_OTHERS, "memory grows: {held:?}");
}
