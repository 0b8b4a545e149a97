//! Builds a database from its JSON form.

mod body;
mod channels;
mod floor;
mod footage;
mod posture;
mod roots;
mod rules;
mod symmetry;

use std::sync::Arc;

use self::body::Body;
use self::footage::Footage;
use self::rules::Marks;
use super::channel::MotionChannel;
use super::database::{Cooked, MotionDatabase, mirror_table};
use super::format::DatabaseFormat;
use super::index::{Entry, Index};
use super::search::{MAX_NORMALIZED, MAX_WEIGHT};
use super::take::Take;
use crate::base::asset::{Asset, AssetType, Library};
use crate::base::authored::Authored;
use crate::base::checks::Checks;
use crate::base::error::{Result, error};
use crate::base::json::JsonDocument;
use crate::base::limits::{MAX_MAGNITUDE, MAX_MOTION_VALUES, all_in_range};
use crate::base::simd::FloatMode;
use crate::rig::Clip;

/// Seconds left to play at which the end cost has halved.
const HALF_END_COST: f32 = 0.4;
/// A channel that varies less than this is not blown up to its weight: what varies in it is noise.
const LEAST_DEVIATION: f64 = 0.05;
/// Frames times joints of one clip, all of which are held while it is measured.
const MAX_PLACES: f32 = (1 << 24) as f32;

impl Authored for MotionDatabase {
    const VERSION: u32 = 1;
    type Format = DatabaseFormat;

    fn build(name: &str, format: DatabaseFormat, document: &JsonDocument, library: &Library) -> Result<Self> {
        let _mode = FloatMode::standard();
        check_numbers(&format, document)?;
        let (skeleton, clips) = rules::choose_clips(&format, document, library)?;
        let body = Body::new(&skeleton);
        let mut channels = channels::resolve(&format, document, &body, &clips)?;
        let width = channels.last().map_or(0, |channel| channel.features().end);
        let seconds: f32 = clips.iter().map(|clip| clip.duration()).sum();
        if 2.0 * seconds * format.fps * width.max(16) as f32 > MAX_MOTION_VALUES as f32 {
            let error = error!(LimitExceeded, "{seconds} s of clips make over {MAX_MOTION_VALUES} feature values");
            return Err(document.at("clips", error));
        }
        let places = |clip: &Clip| clip.duration() * format.fps * skeleton.joint_count() as f32;
        if let Some(clip) = clips.iter().find(|clip| places(clip) > MAX_PLACES) {
            let (name, seconds) = (clip.name(), clip.duration());
            let error =
                error!(LimitExceeded, "clip \"{name}\" is too long to measure at once: cut its {seconds} s into parts");
            return Err(document.at("clips", error));
        }
        let (tags, mut takes) = (rules::tags(&format, document, &clips)?, takes(&format, document, &body, &clips)?);
        floor::even_out(&body, &mut takes, format.max_floor_drift, format.toe_height);
        let symmetric = takes.iter().any(|take| take.mirrored).then(|| symmetry::symmetric_pose(&body, &takes));
        let mirror = symmetric.as_ref().map(|pose| mirror_table(&skeleton, pose, &takes));
        let (mut features, mut marks, mut postures) = (Vec::new(), Vec::new(), Vec::new());
        let mut contacts = Vec::new();
        for take in &takes {
            let (footage, first) = (Footage::new(&body, take, mirror.as_ref()), features.len());
            footage.measure(&channels, &mut features);
            if !all_in_range(&features[first..]) {
                let error = error!(InvalidData, "clip \"{}\" moves too far or too fast", take.clip.name());
                return Err(document.at("clips", error));
            }
            marks.extend(rules::marks(&format, &tags, take));
            let glitches = footage.glitches(format.max_acceleration * body.size);
            marks[take.frames()].iter_mut().zip(glitches).for_each(|(marks, glitch)| marks.excluded |= glitch);
            postures.extend(posture::measure(&body, &footage));
            contacts.extend(footage.contacts());
        }
        let runways: Vec<f32> = takes.iter().flat_map(|take| runways(take, &marks[take.frames()])).collect();
        let oddness = posture::oddness(&takes, &postures, &marks);
        let searchable = |frame: usize| !marks[frame].excluded && runways[frame] >= format.end_margin;
        if !(0..marks.len()).any(searchable) {
            let error = error!(InvalidData, "the database is empty: every frame is excluded or within end_margin");
            return Err(document.at("clips", error));
        }
        let means = normalize(&mut channels, &mut features, width, searchable);
        let entry = |(frame, features): (usize, _)| {
            let ending = format.end_cost * HALF_END_COST / (HALF_END_COST + runways[frame]);
            let bias = marks[frame].bias + ending + format.odd_posture_cost * oddness[frame];
            Entry { features, bias, tags: marks[frame].tags, searchable: searchable(frame) }
        };
        let index = Index::new(&features.chunks(width).enumerate().map(entry).collect::<Vec<_>>());
        let feet = body.feet.iter().map(|foot| foot.iter().map(|&joint| joint as u16).collect()).collect();
        let name = name.to_owned();
        Ok(Self::new(
            Cooked { name, skeleton, takes, channels, means, tags, runways, feet, contacts, symmetric, index },
            Some(document.clone()),
        ))
    }
}

impl MotionDatabase {
    /// The database built again, if it has its JSON and `replacement` has a new version of any of its clips.
    pub(crate) fn remade(&self, replacement: &dyn Fn(&Asset) -> Result<Option<Asset>>) -> Result<Option<Asset>> {
        let Some(document) = &self.document else { return Ok(None) };
        let clips = self.data.takes.iter().filter(|take| !take.mirrored).map(|take| Asset::from(&take.clip));
        let (library, mut changed) = (Library::new(), false);
        for old in clips.chain([self.skeleton().into()]) {
            let new = replacement(&old)?;
            if let Some(new) = new.as_ref().filter(|new| new.kind() == Clip::KIND && new.name() != old.name()) {
                let name = self.name();
                return Err(error!(
                    Mismatch,
                    "database \"{name}\" finds {old} by its name, so {new} cannot replace it"
                ));
            }
            changed |= new.is_some();
            library.insert(new.unwrap_or(old));
        }
        if !changed {
            return Ok(None);
        }
        let mut built = Self::build(self.name(), document.read()?, document, &library)?;
        built.origin = self.origin;
        Ok(Some(Arc::new(built).into()))
    }
}

fn check_numbers(format: &DatabaseFormat, document: &JsonDocument) -> Result<()> {
    let numbers = [
        ("fps", format.fps, 1.0, 240.0),
        ("end_margin", format.end_margin, 0.0, 10.0),
        ("max_floor_drift", format.max_floor_drift, 0.0, 10.0),
        ("toe_height", format.toe_height.unwrap_or(0.0), -10.0, 10.0),
        ("end_cost", format.end_cost, 0.0, MAX_WEIGHT),
        ("odd_posture_cost", format.odd_posture_cost, 0.0, MAX_WEIGHT),
        ("max_acceleration", format.max_acceleration, 0.0, MAX_MAGNITUDE),
    ];
    numbers.into_iter().try_for_each(|(key, value, low, high)| Checks(document).within(key, value, low..=high))
}

/// Each clip, followed by its mirrored copy if it has one.
fn takes(format: &DatabaseFormat, document: &JsonDocument, body: &Body, clips: &[Arc<Clip>]) -> Result<Vec<Take>> {
    let (mut takes, mut first) = (Vec::new(), 0);
    for clip in clips {
        let mirror = rules::wants_mirror(format, clip).unwrap_or(!body.pairs.is_empty());
        if mirror && body.pairs.is_empty() {
            let name = body.skeleton.name();
            let error = error!(InvalidData, "skeleton \"{name}\" has no joints named as left and right to mirror");
            return Err(document.at("mirror", error));
        }
        let (roots, drift) = roots::extract(body, clip, format.fps);
        for mirrored in [false, true].into_iter().take(1 + usize::from(mirror)) {
            takes.push(Take { clip: clip.clone(), mirrored, first, roots: roots.clone(), drift });
            first += roots.len() as u32;
        }
    }
    Ok(takes)
}

/// For each frame, the seconds to the last one that can be played on to.
fn runways(take: &Take, marks: &[Marks]) -> Vec<f32> {
    let mut runways = vec![0.0; marks.len()];
    let mut left = if take.clip.is_looping() { MAX_MAGNITUDE } else { -take.interval() };
    // A loop's end leads on to its start, which the second pass knows about.
    for _ in 0..1 + usize::from(take.clip.is_looping()) {
        for (runway, marks) in runways.iter_mut().zip(marks).rev() {
            left = if marks.excluded { -take.interval() } else { (left + take.interval()).min(MAX_MAGNITUDE) };
            *runway = if left > 0.0 { left } else { 0.0 };
        }
    }
    runways
}

/// Centres the features, and scales each channel so that its variances add up to its weight. Returns the means.
fn normalize(
    channels: &mut [MotionChannel],
    features: &mut [f32],
    width: usize,
    counts: impl Fn(usize) -> bool,
) -> Vec<f32> {
    let (mut sums, mut squares, mut count) = (vec![0.0; width], vec![0.0; width], 0.0);
    for (_, row) in features.chunks(width).enumerate().filter(|(frame, _)| counts(*frame)) {
        for (at, value) in row.iter().copied().map(f64::from).enumerate() {
            (sums[at], squares[at]) = (sums[at] + value, squares[at] + value * value);
        }
        count += 1.0;
    }
    let means: Vec<f32> = sums.iter().map(|sum| (sum / count) as f32).collect();
    for channel in channels {
        let variance: f64 = channel.features().map(|at| (squares[at] - sums[at] * sums[at] / count) / count).sum();
        channel.scale = (f64::from(channel.weight) / variance.max(LEAST_DEVIATION * LEAST_DEVIATION)).sqrt() as f32;
        for row in features.chunks_mut(width) {
            for at in channel.features() {
                row[at] = ((row[at] - means[at]) * channel.scale).clamp(-MAX_NORMALIZED, MAX_NORMALIZED);
            }
        }
    }
    means
}
