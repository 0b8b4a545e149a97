//! Evens out a capture floor that slopes or drifts, which leaves a character hovering in parts of its takes.

use super::body::Body;
use crate::animation::matching::take::Take;

/// Seconds on each side in which some foot surely touches the floor.
const WINDOW: f32 = 0.5;

/// Gives each root the height by which the floor there lies above `height`, or the usual one.
/// Where that is far past `most`, the character has really left the floor, and it fades to nothing.
pub(super) fn even_out(body: &Body, takes: &mut [Take], most: f32, height: Option<f32>) {
    if most == 0.0 || body.feet.is_empty() {
        return;
    }
    let mut floors: Vec<Vec<f32>> = Vec::new();
    for take in takes.iter() {
        // A mirrored copy follows its original.
        floors.push(floors.last().filter(|_| take.mirrored).cloned().unwrap_or_else(|| floor(body, take)));
    }
    let mut all = floors.concat();
    let middle = all.len() / 2;
    let usual = height.unwrap_or_else(|| *all.select_nth_unstable_by(middle, f32::total_cmp).1);
    for (take, floor) in takes.iter_mut().zip(floors) {
        for (root, height) in take.roots.iter_mut().zip(floor) {
            let drift = height - usual;
            root.offset.y = drift.abs().min(2.0 * most - drift.abs()).max(0.0).copysign(drift);
        }
    }
}

/// At each frame, how low the feet get around then. A loop has one height, so that it still closes.
fn floor(body: &Body, take: &Take) -> Vec<f32> {
    let lowest = |frame: usize| {
        let mut model = take.clip.local_pose(take.time_of(frame));
        body.skeleton.accumulate(&mut model);
        body.feet.iter().flatten().map(|&joint| model[joint].translation.y).fold(f32::MAX, f32::min)
    };
    let (lows, least) =
        (take.frames().map(lowest).collect::<Vec<_>>(), |run: &[f32]| run.iter().copied().fold(f32::MAX, f32::min));
    if take.clip.is_looping() {
        return vec![least(&lows); lows.len()];
    }
    let reach = (WINDOW / take.interval()).min(1e6) as usize;
    let around = |index: usize| index.saturating_sub(reach)..lows.len().min(index + reach + 1);
    let touches: Vec<f32> = (0..lows.len()).map(|index| least(&lows[around(index)])).collect();
    (0..lows.len()).map(|index| touches[around(index)].iter().sum::<f32>() / around(index).len() as f32).collect()
}
