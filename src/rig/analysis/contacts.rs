//! Finding when feet are on the ground: they are low, and they move as the ground does.

use glam::Vec3;

use super::{AnalysisSettings, Samples};

/// Heights above a joint's lowest, in leg lengths: under the first it is surely planted, under the second it may be.
const PLANTED: f32 = 0.015;
const LOW: f32 = 0.04;
/// A foot that never comes this near the floor, in leg lengths, is in the air throughout.
const FLOOR: f32 = 0.2;
/// Seconds. Shorter lifts are noise, and so are shorter contacts.
const SHORTEST_LIFT: f32 = 0.12;
const SHORTEST_CONTACT: f32 = 0.03;

/// Each foot's contacts, and the velocity at which they do not slide. `travel` is the clip's own, if it has any.
pub(super) fn detect(
    samples: &Samples,
    settings: &AnalysisSettings,
    travel: Option<Vec3>,
) -> (Vec<Vec<(f32, f32)>>, Vec3) {
    let (size, interval) = (samples.size, samples.interval());
    let lowest = |track: &[Vec3]| track.iter().map(|point| point.y).fold(f32::MAX, f32::min);
    // The velocity over each interval in which a joint is within a height of its lowest.
    let while_low = |track: &[Vec3], height: f32| -> Vec<Option<Vec3>> {
        let ceiling = Some(lowest(track)).filter(|&low| low < FLOOR * size).map_or(f32::MIN, |low| low + height * size);
        let velocity = |pair: &[Vec3]| (pair[0].y.max(pair[1].y) < ceiling).then(|| (pair[1] - pair[0]) / interval);
        track.windows(2).map(velocity).collect()
    };
    let soles = samples.feet.iter().filter_map(|foot| foot.iter().min_by(|a, b| lowest(a).total_cmp(&lowest(b))));
    let planted: Vec<Vec3> = soles.flat_map(|track| while_low(track, PLANTED)).flatten().collect();
    let ground = Vec3::new(median(planted.iter().map(|it| it.x)), 0.0, median(planted.iter().map(|it| it.z)));
    let ground = if travel.is_some() || ground.length() < 0.05 * size { Vec3::ZERO } else { ground };
    let velocity = travel.unwrap_or(Vec3::ZERO - ground);
    let slack = (0.4 * size).max(0.4 * velocity.length());
    let contacts = samples.feet.iter().map(|foot| {
        let mut down = vec![false; samples.intervals];
        for track in foot {
            for (down, velocity) in down.iter_mut().zip(while_low(track, LOW)) {
                *down |= velocity.is_some_and(|velocity| velocity.with_y(0.0).distance(ground) < slack);
            }
        }
        fill_short_runs(&mut down, false, (SHORTEST_LIFT / interval) as usize, settings.looping);
        fill_short_runs(&mut down, true, (SHORTEST_CONTACT / interval) as usize, settings.looping);
        let time = |index: usize| samples.duration * (index as f32 / samples.intervals as f32);
        runs(&down, true).into_iter().map(|run| (time(run.start), time(run.end))).collect()
    });
    (contacts.collect(), velocity)
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(0.0)
}

fn runs(flags: &[bool], value: bool) -> Vec<std::ops::Range<usize>> {
    let mut end = 0;
    let ranges = flags.chunk_by(|a, b| a == b).map(|run| {
        end += run.len();
        end - run.len()..end
    });
    ranges.filter(|run| flags[run.start] == value).collect()
}

/// Flips the runs of `value` that are shorter than `shortest`. In a loop, the runs at both ends are one.
fn fill_short_runs(flags: &mut [bool], value: bool, shortest: usize, looping: bool) {
    let (all, count) = (runs(flags, value), flags.len());
    let at_end = |run: &&std::ops::Range<usize>| run.start == 0 || run.end == count;
    let across_seam: usize = all.iter().filter(at_end).map(|run| run.len()).sum();
    for run in all.iter().filter(|run| run.len() < count && (looping || !at_end(run))) {
        if (if at_end(&run) { across_seam } else { run.len() }) < shortest {
            flags[run.clone()].fill(!value);
        }
    }
}
