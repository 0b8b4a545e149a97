//! A target's short run in `cargo test`, which is the same every time.

use sinew::Random;

use super::chance::Chance;
use super::faults::Faults;

/// Runs `rounds` changed inputs, or `SINEW_FUZZ_SCALE` times as many. `SINEW_FUZZ_REPLAY` names a file, or a folder of
/// them, to run in their place.
pub fn fuzz(
    seeds: impl FnOnce() -> Vec<Vec<u8>>,
    mutate: fn(&[u8], &mut Random) -> Vec<u8>,
    run: impl Fn(&[u8]) -> bool,
    rounds: usize,
) {
    // Panics are caught for the whole process, and stages are shared.
    static TURN: std::sync::Mutex<()> = std::sync::Mutex::new(());
    let (_turn, mut faults) = (TURN.lock(), Faults::default());
    if let Some(path) = std::env::var_os("SINEW_FUZZ_REPLAY") {
        let listed = std::fs::read_dir(&path).map(|files| files.map(|file| file.unwrap().path()).collect());
        for file in listed.unwrap_or(vec![path.into()]) {
            let start = std::time::Instant::now();
            let accepted = faults.run(&run, &std::fs::read(&file).unwrap());
            eprintln!("{}: accepted {accepted}, in {:.1?}", file.display(), start.elapsed());
        }
    } else {
        let scale = std::env::var("SINEW_FUZZ_SCALE").map_or(1, |scale| scale.parse().unwrap());
        let (mut inputs, random, mut accepted) = (seeds(), &mut Random::new(scale as u64), 0);
        inputs.iter().enumerate().for_each(|(index, seed)| assert!(run(seed), "seed {index} is refused"));
        for _ in 0..rounds * scale {
            let input = mutate(random.pick(&inputs).unwrap(), random);
            if faults.run(&run, &input) {
                accepted += 1;
                inputs.extend(random.one_in(8).then_some(input));
            }
        }
        assert!(accepted > rounds / 20, "only {accepted} changed inputs were accepted, so little was tested");
    }
    assert!(faults.0.is_empty(), "{:#?}", faults.0);
}
