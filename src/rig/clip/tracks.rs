//! Finds the channels that move, and which of them share their key times.

use super::MEASURED_JOINT_BYTES;
use super::accuracy::ErrorMetric;
use super::channel::{Channel, Channels, Join, KeyBudget, Moment, Point};
use crate::base::budget::Budget;
use crate::base::error::{Result, ensure};
use crate::base::limits::MAX_CLIP_BYTES;
use crate::base::sort::Sort;
use crate::rig::pose::{Part, Pose};

/// Channels share a stream while that takes at most this many times the codes that they would take apart...
const SHARING_GROWTH: f32 = 3.0;
/// ...or this many where size counts for more than speed...
const THRIFTY_GROWTH: f32 = 1.25;
/// ...plus this many, since a small clip is better off in one stream.
const SHARING_SLACK: usize = 4096;

/// A channel that moves.
pub(super) struct Track<'a> {
    pub channel: &'a Channel,
    pub joint: usize,
    pub part: Part,
    /// How far its value may stray, in its own units.
    pub tolerance: f32,
    moments: Vec<Moment>,
}

/// Tracks that will share a stream.
pub(super) struct Group<'a> {
    pub moments: Vec<Moment>,
    pub tracks: Vec<Track<'a>>,
    components: usize,
    codes_apart: usize,
}

/// The first pose, and the channels that leave it, most densely keyed first. Their keys are close enough that no one
/// channel moves a point by much more than `allowance` metres.
pub(super) fn plan<'a>(
    channels: &'a Channels,
    metric: &ErrorMetric,
    allowance: f32,
    join: Join,
    budget: &Budget,
) -> Result<(Pose, Vec<Group<'a>>)> {
    let mut locals: Vec<_> = channels.locals(0.0).collect();
    for (joint, local) in locals.iter_mut().enumerate() {
        // Exporters leave rounding noise in scales, and a pose with no scale is cheaper.
        let noise = (0.1 * allowance / metric.leverage(joint, Part::Scale)).min(1e-4);
        if local.scale.abs_diff_eq(glam::Vec3::ONE, noise) {
            local.scale = glam::Vec3::ONE;
        }
    }
    let mut constants = Pose::from_transforms(locals.into_iter());
    let (mut tracks, mut keys) = (Vec::new(), KeyBudget::new(budget));
    for (joint, part, channel) in channels.iter() {
        // The cap keeps a channel sensible even where it moves nothing that is measured.
        let tolerance =
            (allowance / metric.leverage(joint, part)).min(if part == Part::Translation { 1.0 } else { 0.01 });
        let points = channel.polyline(tolerance, join, &mut keys)?;
        let strays = |point: &Point| channel.distance(points[0].value, point.value) > 0.1 * tolerance;
        if points.iter().any(strays) {
            if part == Part::Scale {
                constants.mark_scaled();
            }
            let moments = points.iter().map(|it| it.moment).collect();
            tracks.push(Track { channel, joint, part, tolerance, moments });
        }
    }
    let groups = group(tracks, if join == Join::Arc { THRIFTY_GROWTH } else { SHARING_GROWTH });
    let most: usize = groups.iter().map(|group| 4 * group.components * group.moments.len()).sum();
    ensure!(
        most <= MAX_CLIP_BYTES,
        LimitExceeded,
        "its keys could take {most} bytes, over the limit of {MAX_CLIP_BYTES}"
    );
    // The error will be measured at every joint, for every key of any stream.
    let moments: usize = groups.iter().map(|group| group.moments.len()).sum();
    budget.spend(moments.saturating_mul(channels.joints.len()), MEASURED_JOINT_BYTES, "joints in all frames")?;
    Ok((constants, groups))
}

fn group(mut tracks: Vec<Track>, growth: f32) -> Vec<Group> {
    const CANDIDATES: usize = 4;
    tracks.order_by_key(|track| std::cmp::Reverse(track.moments.len()));
    let mut groups: Vec<Group> = Vec::new();
    for mut track in tracks {
        let own = std::mem::take(&mut track.moments);
        let codes = track.part.components() * own.len();
        let fit = (groups.len().saturating_sub(CANDIDATES)..groups.len()).find_map(|index| {
            let group = &groups[index];
            let moments = union(&group.moments, &own);
            let together = (group.components + track.part.components()) * moments.len();
            (together <= (growth * (group.codes_apart + codes) as f32) as usize + SHARING_SLACK)
                .then_some((index, moments))
        });
        let (index, moments) = fit.unwrap_or_else(|| {
            groups.push(Group { moments: Vec::new(), tracks: Vec::new(), components: 0, codes_apart: 0 });
            (groups.len() - 1, own)
        });
        let group = &mut groups[index];
        group.moments = moments;
        group.components += track.part.components();
        group.codes_apart += codes;
        group.tracks.push(track);
    }
    groups
}

fn union(a: &[Moment], b: &[Moment]) -> Vec<Moment> {
    let mut all = [a, b].concat();
    all.order_by(|a, b| a.time.total_cmp(&b.time).then(a.side.cmp(&b.side)));
    all.dedup();
    all
}
