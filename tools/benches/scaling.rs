//! What ten times the characters cost in each demo, in time and in memory.
//! Arguments choose demos by name, and a number is the seconds to play.

#[path = "../../tests/synthetic/counting.rs"]
mod counting;

use sinew::Result;
use sinew_tools::demos::DEMOS;
use sinew_tools::scene::{Player, Prepared, RunOptions};

const COPIES: usize = 10;
const ROUNDS: usize = 3;

/// The seconds of each step, and the bytes that the scene holds at its end, without its assets.
fn play(prepared: &Prepared, copies: usize, seconds: f64) -> Result<(Vec<f64>, f64)> {
    let mut options = RunOptions::default();
    (options.copies, options.threads, options.seconds) = (copies, 1, Some(seconds));
    let mut player = Player::new(prepared, &options)?;
    let steps = (0..player.frames).map(|_| Ok(player.step()?.as_secs_f64())).collect::<Result<_>>()?;
    Ok((steps, -counting::measure(|| drop(player)).1 as f64))
}

fn main() -> Result<()> {
    let mut chosen: Vec<String> = std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let seconds = chosen.iter().find_map(|argument| argument.parse().ok()).unwrap_or(3.0);
    chosen.retain(|argument| argument.parse::<f64>().is_err());
    println!("{:12} {:>10} {:>7} {:>10} {:>7}", "demo", "µs a step", "ratio", "kB", "ratio");
    for demo in DEMOS.iter().filter(|demo| chosen.is_empty() || chosen.iter().any(|name| name == demo.name)) {
        let prepared = demo.prepare()?;
        let mut best = [play(&prepared, 1, seconds)?, play(&prepared, COPIES, seconds)?];
        for _ in 1..ROUNDS {
            for ((steps, _), copies) in best.iter_mut().zip([1, COPIES]) {
                steps
                    .iter_mut()
                    .zip(play(&prepared, copies, seconds)?.0)
                    .for_each(|(step, again)| *step = step.min(again));
            }
        }
        let [(time, bytes), (more_time, more_bytes)] =
            best.map(|(steps, bytes)| (steps.iter().sum::<f64>() / steps.len() as f64, bytes));
        let (name, micros, kilobytes) = (demo.name, 1e6 * time, bytes / 1e3);
        println!("{name:12} {micros:10.1} {:7.1} {kilobytes:10.0} {:7.1}", more_time / time, more_bytes / bytes);
    }
    Ok(())
}
