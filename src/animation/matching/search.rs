//! Asking a database for its best frame.

use std::ops::Range;

use super::MotionDatabase;
use super::index::Probe;
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_MOTION_FEATURES, all_in_range};
use crate::base::simd::{FloatMode, Level, SimdLevel, dispatch};

/// The largest factor on a channel's weight. With features held to the next, costs stay finite.
pub(crate) const MAX_WEIGHT: f32 = 1e6;
pub(super) const MAX_NORMALIZED: f32 = 1e9;

/// What to look for in a [`MotionDatabase`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MotionQuery<'a> {
    /// The wanted features, channel by channel, in Sinew's axes and units.
    pub features: &'a [f32],
    /// A factor on each channel's cooked weight, or none. The search is fastest when all are 1.
    pub weights: &'a [f32],
    /// Tags that a frame must all have.
    pub required_tags: u64,
    /// Tags that it must not have.
    pub forbidden_tags: u64,
    /// If given, only these frames are tried.
    pub frames: Option<&'a [u32]>,
    /// Frames to pass over, such as those around the one that is playing.
    pub skipped: Range<u32>,
    /// The highest cost that counts as a match. A low one makes the search faster.
    pub max_cost: f32,
    /// The instructions to use. Every level gives the same bits.
    pub simd: SimdLevel,
}

impl<'a> MotionQuery<'a> {
    /// Looks among all frames, at the cooked weights.
    pub fn new(features: &'a [f32]) -> Self {
        Self {
            features,
            weights: &[],
            required_tags: 0,
            forbidden_tags: 0,
            frames: None,
            skipped: 0..0,
            max_cost: f32::MAX,
            simd: SimdLevel::Best,
        }
    }
}

/// A frame that a search found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MotionMatch {
    /// Its index in the database.
    pub frame: usize,
    /// The weighted squared distance of its features from the query's, plus its bias.
    pub cost: f32,
}

/// A frame with the reasons for its cost.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MotionCandidate {
    /// Its index in the database.
    pub frame: usize,
    /// What a search counts for it.
    pub cost: f32,
    /// Each channel's part of the cost. The frame's bias is the rest.
    pub channel_costs: Vec<f32>,
}

impl MotionDatabase {
    /// The frame of least cost, or `None` if none passes the query's filters. Of equals, the first wins.
    /// It allocates nothing.
    pub fn search(&self, query: &MotionQuery) -> Result<Option<MotionMatch>> {
        let _mode = FloatMode::standard();
        self.check_query(query)?;
        Ok(self.best(query.simd.resolve(), query))
    }

    /// The same as [`search`](Self::search), found by trying every frame. It is the reference for tests.
    pub fn scan(&self, query: &MotionQuery) -> Result<Option<MotionMatch>> {
        let _mode = FloatMode::standard();
        self.check_query(query)?;
        let (level, index) = (query.simd.resolve(), &self.data.index);
        if query.frames.is_some() {
            return Ok(self.best(level, query));
        }
        let found = self.with_probe(query, |probe| dispatch!(level, simd => index.scan(simd, probe)));
        Ok(found.map(|found| MotionMatch { frame: found.frame as usize, cost: found.cost }))
    }

    /// The best frames, each with its cost by channel, best first. None is within 0.3 s of a better one in the same
    /// clip. This is for tools: it tries every frame, and allocates.
    pub fn candidates(&self, query: &MotionQuery, count: usize) -> Result<Vec<MotionCandidate>> {
        let _mode = FloatMode::standard();
        self.check_query(query)?;
        let mut left: Vec<u32> = query.frames.map_or_else(|| (0..self.frame_count() as u32).collect(), <[_]>::to_vec);
        let (level, mut found) = (query.simd.resolve(), Vec::new());
        while found.len() < count {
            let Some(best) = self.best(level, &MotionQuery { frames: Some(&left), ..query.clone() }) else { break };
            let near = self.frames_near(best.frame, 0.3);
            left.retain(|frame| !near.contains(frame));
            found.push(self.candidate(level, query, best.frame));
        }
        Ok(found)
    }

    /// What a frame would cost and why, whether or not the query's filters pass it.
    pub fn explain_frame(&self, query: &MotionQuery, frame: usize) -> Result<MotionCandidate> {
        let _mode = FloatMode::standard();
        self.check_query(query).and(self.check_frame(frame))?;
        Ok(self.candidate(query.simd.resolve(), query, frame))
    }

    /// [`search`](Self::search), for a query that is known to be sound.
    pub(crate) fn best(&self, level: Level, query: &MotionQuery) -> Option<MotionMatch> {
        let index = &self.data.index;
        let found = self.with_probe(query, |probe| match query.frames {
            None => dispatch!(level, simd => index.search(simd, probe)),
            Some(frames) => dispatch!(level, simd => index.search_among(simd, probe, frames)),
        });
        found.map(|found| MotionMatch { frame: found.frame as usize, cost: found.cost })
    }

    pub(crate) fn cost(&self, level: Level, query: &MotionQuery, frame: usize) -> f32 {
        self.with_probe(query, |probe| dispatch!(level, simd => self.data.index.cost(simd, probe, frame)))
    }

    /// The frames of the same take within some seconds of one.
    pub(super) fn frames_near(&self, frame: usize, seconds: f32) -> Range<u32> {
        let take = &self.data.takes[self.take_of(frame)];
        let (reach, all) = ((seconds / take.interval()).ceil().min(1e9) as usize, take.frames());
        frame.saturating_sub(reach).max(all.start) as u32..(frame + reach + 1).min(all.end) as u32
    }

    fn candidate(&self, level: Level, query: &MotionQuery, frame: usize) -> MotionCandidate {
        let channel_costs = self.with_probe(query, |probe| {
            let mut gaps = self.data.index.features(frame).zip(probe.features).map(|(has, wants)| has - wants);
            let mut sum = |count: usize| gaps.by_ref().take(count).map(|gap| gap * gap).sum::<f32>();
            let weights = query.weights.iter().copied().chain(std::iter::repeat(1.0));
            self.channels().iter().zip(weights).map(|(it, weight)| weight * sum(it.features().len())).collect()
        });
        MotionCandidate { frame, cost: self.cost(level, query, frame), channel_costs }
    }

    fn with_probe<T>(&self, query: &MotionQuery, run: impl FnOnce(&Probe) -> T) -> T {
        let (mut features, width) = ([0.0; MAX_MOTION_FEATURES], self.data.index.width());
        for channel in self.channels() {
            for at in channel.features() {
                let value = (query.features[at] - self.data.means[at]) * channel.scale;
                features[at] = value.clamp(-MAX_NORMALIZED, MAX_NORMALIZED);
            }
        }
        let mut factors;
        let mut weights = None;
        if query.weights.iter().any(|&weight| weight != 1.0) {
            factors = [0.0; MAX_MOTION_FEATURES];
            self.channels().iter().zip(query.weights).for_each(|(it, &weight)| factors[it.features()].fill(weight));
            weights = Some(&factors[..width]);
        }
        let (required, forbidden, limit) = (query.required_tags, query.forbidden_tags, query.max_cost.min(f32::MAX));
        run(&Probe {
            features: &features[..width],
            weights,
            required,
            forbidden,
            skipped: query.skipped.clone(),
            limit,
        })
    }

    fn check_query(&self, query: &MotionQuery) -> Result<()> {
        self.check_feature_count(query.features.len())?;
        ensure!(all_in_range(query.features), InvalidArgument, "a feature is not finite or is too large");
        let (given, count) = (query.weights.len(), self.channels().len());
        ensure!(given == 0 || given == count, InvalidArgument, "there are {given} weights for {count} channels");
        query.weights.iter().copied().try_for_each(check_weight)?;
        ensure!(!query.max_cost.is_nan(), InvalidArgument, "the highest cost is not a number");
        query.frames.into_iter().flatten().try_for_each(|&frame| self.check_frame(frame as usize))
    }
}

fn check_weight(weight: f32) -> Result<()> {
    ensure!((0.0..=MAX_WEIGHT).contains(&weight), InvalidArgument, "the weight {weight} is outside 0 to {MAX_WEIGHT}");
    Ok(())
}
