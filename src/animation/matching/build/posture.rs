//! Finds the crawling, carrying and waving in unlabelled takes. Feet and path alone cannot tell them from walking.

use std::collections::BTreeMap;

use super::body::Body;
use super::footage::Footage;
use super::rules::Marks;
use crate::animation::matching::take::Take;

/// Extremities that are watched, at most.
const WATCHED: usize = 12;
/// Seconds on each side over which a posture is averaged, which takes the swing of the limbs out of it.
const WINDOW: f32 = 0.3;
/// Seconds ahead in which an odd posture already counts, so that playback leaves before it.
const LOOK_AHEAD: f32 = 0.4;
/// In leg lengths: how far an extremity may be from its usual place for free, and how much farther costs 1.
const TOLERANCE: f32 = 0.09;
const UNIT: f32 = 0.12;
/// The upper speeds of standing, walking and jogging, in leg lengths a second.
const PACES: [f32; 3] = [0.3, 1.7, 2.4];

pub(super) struct Posture {
    pace: usize,
    /// The height and forward reach of each watched joint, averaged with its twin.
    places: Vec<f32>,
}

pub(super) fn measure(body: &Body, footage: &Footage) -> Vec<Posture> {
    let (skeleton, take) = (body.skeleton, footage.take);
    let mut is_leaf = vec![true; skeleton.joint_count()];
    (0..is_leaf.len()).filter_map(|joint| skeleton.parent(joint)).for_each(|parent| is_leaf[parent] = false);
    let on_foot = |joint: usize| skeleton.chain_to_top(joint).any(|it| body.feet.iter().any(|foot| foot[0] == it));
    let watch = |&joint: &usize| is_leaf[joint] && body.carries(joint) && joint <= body.twin(joint) && !on_foot(joint);
    let leaves: Vec<usize> = (0..is_leaf.len()).filter(watch).collect();
    let watched = leaves.iter().copied().step_by(leaves.len().div_ceil(WATCHED).max(1)).chain([skeleton.root()]);
    let watched: Vec<(usize, usize)> = watched.map(|joint| (joint, body.twin(joint))).collect();
    let reach = (WINDOW / take.interval()).min(1e6) as usize;
    let posture = |index: usize| {
        let window = &footage.positions[index.saturating_sub(reach)..footage.positions.len().min(index + reach + 1)];
        let place = |&(joint, twin): &(usize, usize)| {
            let sum: glam::Vec3 = window.iter().map(|pose| pose[joint] + pose[twin]).sum();
            [sum.y, sum.z].map(|value| value / (2.0 * window.len() as f32 * body.size))
        };
        let time = index as f32 * take.interval();
        let speed = take.travel(time - WINDOW, time + WINDOW).offset.length() / (2.0 * WINDOW * body.size);
        Posture { pace: PACES.partition_point(|&top| top < speed), places: watched.iter().flat_map(place).collect() }
    };
    (0..footage.positions.len()).map(posture).collect()
}

/// For each frame, how unlike it is to the usual posture of its tags, at its own pace or at one next to it.
pub(super) fn oddness(takes: &[Take], postures: &[Posture], marks: &[Marks]) -> Vec<f32> {
    let mut groups: BTreeMap<(u64, usize), Vec<&[f32]>> = BTreeMap::new();
    for (posture, marks) in postures.iter().zip(marks).filter(|(_, marks)| !marks.excluded) {
        groups.entry((marks.tags, posture.pace)).or_default().push(&posture.places);
    }
    let usual: BTreeMap<_, Vec<f32>> = groups.into_iter().map(|(key, members)| (key, commonest(&members))).collect();
    let odd = |(posture, marks): (&Posture, &Marks)| {
        let near = || usual.range((marks.tags, posture.pace.saturating_sub(1))..=(marks.tags, posture.pace + 1));
        // Between two paces, anything between their postures is usual too.
        let outside = |(at, &place): (usize, &f32)| {
            let (low, high) =
                near().fold((f32::MAX, f32::MIN), |(low, high), it| (low.min(it.1[at]), high.max(it.1[at])));
            (low - place).max(place - high)
        };
        let excess = posture.places.iter().enumerate().map(outside).fold(TOLERANCE, f32::max) - TOLERANCE;
        if marks.excluded { 0.0 } else { (excess / UNIT).min(10.0) }
    };
    let own: Vec<f32> = postures.iter().zip(marks).map(odd).collect();
    let mut all = Vec::with_capacity(own.len());
    for take in takes {
        let reach = (LOOK_AHEAD / take.interval()).min(1e6) as usize;
        let ahead = |frame: usize| &own[frame..take.frames().end.min(frame + reach + 1)];
        all.extend(take.frames().map(|frame| ahead(frame).iter().copied().fold(0.0, f32::max)));
    }
    all
}

/// The posture with the most others near it. A median would fall between standing and lying.
fn commonest(members: &[&[f32]]) -> Vec<f32> {
    let sample: Vec<&[f32]> = members.iter().copied().step_by(members.len().div_ceil(256)).collect();
    let closeness = |a: &[f32], b: &[f32]| {
        let gap = a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
        (1.0 - gap / (2.0 * TOLERANCE)).max(0.0)
    };
    let scored = sample.iter().map(|&one| (sample.iter().map(|other| closeness(one, other)).sum::<f32>(), one));
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map_or_else(Vec::new, |(_, posture)| posture.to_vec())
}
