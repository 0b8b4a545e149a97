//! The levels-of-detail asset, and its JSON.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::drops::Drops;
use crate::base::asset::{AssetType, Library};
use crate::base::authored::{Authored, authored_hash};
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::json::JsonDocument;
use crate::base::limits::MAX_DETAIL_LEVELS;
use crate::object::fades::Fades;
use crate::rig::Skeleton;

/// An object keeps its level until its importance is this share past the threshold.
pub(super) const HYSTERESIS: f32 = 0.1;
/// The longest that a pose is predicted for, in seconds.
const LONGEST_PERIOD: f32 = 0.25;

/// What a character gives up as it matters less. Events and root motion are the same at every level.
#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub(crate) struct LevelsFormat {
    /// A loaded skeleton to check joint names against at once.
    skeleton: Option<String>,
    /// Seconds that a change to the next level takes.
    #[serde(default = "default_fade")]
    pub fade: f32,
    /// From the finest to the coarsest. What one level turns off or drops stays so in all that follow.
    pub levels: Vec<LevelFormat>,
}

fn default_fade() -> f32 {
    0.3
}

#[derive(Debug, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, default)]
pub(crate) struct LevelFormat {
    /// The least importance that has this level. The last level takes all that is left.
    pub importance: f32,
    /// Poses computed in a second. By default there is one in every frame.
    pub rate: Option<f32>,
    /// Whether the frames between are interpolated. If not, they keep the last pose and every system is off; a `rate`
    /// of 0 then freezes the pose.
    pub interpolate: bool,
    /// Systems that are faded out.
    off: Vec<System>,
    /// Joints that go to their rest pose, each with everything below it.
    pub drop: Vec<String>,
    /// Also drops each branch that is shorter than this, in metres, and hangs from a joint with three children or
    /// more, as fingers and the joints of a face do.
    pub drop_shorter_than: f32,
    /// What one character at this level counts in a budget. By default it is estimated, with 1 for full detail.
    work: Option<f32>,
}

impl Default for LevelFormat {
    fn default() -> Self {
        let (off, drop) = (Vec::new(), Vec::new());
        Self { importance: 0.0, rate: None, interpolate: true, off, drop, drop_shorter_than: 0.0, work: None }
    }
}

/// In the order of [`Fades::from_array`].
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
enum System {
    Feet,
    Ik,
    Creature,
    Ragdoll,
    Chains,
    Cloth,
    Fur,
    All,
}

const SYSTEMS: usize = System::All as usize;

/// What a character gives up as it matters less. It is a component, authored as JSON of the kind `detail_levels`.
#[derive(Debug)]
pub struct DetailLevels {
    name: String,
    pub(super) format: LevelsFormat,
    /// Joint names are resolved for each skeleton, and errors then still give their place in the file.
    pub(super) document: JsonDocument,
    /// For each system, the first level that is without it.
    off_from: [f32; SYSTEMS],
    /// For each level. It never rises.
    pub(super) work: Vec<f32>,
    /// By the skeleton's content hash, so that a crowd shares one.
    drops: Mutex<Vec<(u64, Weak<Drops>)>>,
    content_hash: u64,
}

impl DetailLevels {
    pub(super) fn last(&self) -> usize {
        self.format.levels.len() - 1
    }

    /// The level for an importance, of an object that is at level `now`.
    pub(super) fn level_for(&self, importance: f32, now: usize) -> usize {
        (0..self.last()).find(|&level| importance >= self.threshold(level, now)).unwrap_or(self.last())
    }

    pub(super) fn threshold(&self, level: usize, now: usize) -> f32 {
        self.format.levels[level].importance * if level >= now { 1.0 - HYSTERESIS } else { 1.0 }
    }

    /// `depth` is a level, or lies between two during a change.
    pub(super) fn fades(&self, depth: f32) -> Fades {
        Fades::from_array(self.off_from.map(|level| (level - depth).clamp(0.0, 1.0)))
    }

    /// Seconds between computed poses, while they are interpolated.
    #[inline]
    pub(super) fn period(&self, depth: f32) -> f32 {
        let of = |level: usize| {
            self.format.levels[level.min(self.last())].rate.map_or(0.0, |rate| rate.recip().min(LONGEST_PERIOD))
        };
        let level = depth as usize;
        of(level) + (of(level + 1) - of(level)) * (depth - level as f32)
    }

    pub(super) fn drops_for(&self, skeleton: &Skeleton) -> Result<Arc<Drops>> {
        let (mut known, hash) = (self.drops.lock(), skeleton.content_hash());
        known.retain(|entry| entry.1.strong_count() > 0);
        if let Some(drops) = known.iter().find(|entry| entry.0 == hash).and_then(|entry| entry.1.upgrade()) {
            return Ok(drops);
        }
        let drops = Arc::new(Drops::new(self, skeleton)?);
        known.push((hash, Arc::downgrade(&drops)));
        Ok(drops)
    }
}

impl AssetType for DetailLevels {
    const KIND: &'static str = "detail_levels";

    fn name(&self) -> &str {
        &self.name
    }

    fn content_hash(&self) -> u64 {
        self.content_hash
    }
}

impl Authored for DetailLevels {
    const VERSION: u32 = 1;
    type Format = LevelsFormat;

    fn build(name: &str, format: LevelsFormat, document: &JsonDocument, library: &Library) -> Result<Self> {
        let checks = Checks(document);
        check(&format, checks)?;
        let off_from = std::array::from_fn(|system| {
            let is_off = |level: &LevelFormat| {
                !level.interpolate || level.off.iter().any(|&off| off == System::All || off as usize == system)
            };
            format.levels.iter().position(is_off).unwrap_or(2 * MAX_DETAIL_LEVELS) as f32
        });
        let work = work_of_levels(&format, &off_from);
        let content_hash = authored_hash::<Self>(name, &format, |_| {});
        let (name, document, drops) = (name.to_owned(), document.clone(), Mutex::default());
        let levels = Self { name, format, document, off_from, work, drops, content_hash };
        if let Some(skeleton) = &levels.format.skeleton {
            levels.drops_for(&*checks.at("skeleton", library.get::<Skeleton>(skeleton))?)?;
        }
        Ok(levels)
    }
}

fn check(format: &LevelsFormat, checks: Checks) -> Result<()> {
    checks.within("fade", format.fade, 0.0..=10.0)?;
    let count = format.levels.len();
    let rule = format_args!("there are {count} levels, but must be from 1 to {MAX_DETAIL_LEVELS}");
    checks.that("levels", (1..=MAX_DETAIL_LEVELS).contains(&count), rule)?;
    for (index, level) in format.levels.iter().enumerate() {
        let at = |key: &str| format!("levels[{index}].{key}");
        checks.within(at("importance"), level.importance, 0.0..=1e6)?;
        let finer = index.checked_sub(1).map(|finer| &format.levels[finer]);
        let (falls, is_last) = (finer.is_none_or(|finer| level.importance < finer.importance), index + 1 == count);
        checks.that(at("importance"), falls, "each level needs a lower importance than the one before it")?;
        let rule = "only the last level has the importance 0, and takes all that is left";
        checks.that(at("importance"), is_last == (level.importance == 0.0), rule)?;
        let is_followed = !level.interpolate || level.rate.is_none_or(|rate| rate * LONGEST_PERIOD >= 1.0);
        checks.that(at("rate"), is_followed, "a rate below 4 needs \"interpolate\": false")?;
        level.rate.iter().try_for_each(|&rate| checks.within(at("rate"), rate, 0.0..=1000.0))?;
        let rule = "a level that does not interpolate needs a rate";
        checks.that(at("interpolate"), level.interpolate || level.rate.is_some(), rule)?;
        let rule = "a level cannot interpolate after one that does not";
        checks.that(at("interpolate"), !level.interpolate || finer.is_none_or(|finer| finer.interpolate), rule)?;
        checks.within(at("drop_shorter_than"), level.drop_shorter_than, 0.0..=1000.0)?;
        level.work.iter().try_for_each(|&work| checks.within(at("work"), work, 0.0..=1e6))?;
    }
    Ok(())
}

/// The shares are those of a walker with foot placement, at 60 frames a second.
fn work_of_levels(format: &LevelsFormat, off_from: &[f32; SYSTEMS]) -> Vec<f32> {
    let mut most = f32::MAX;
    let estimate = |(index, level): (usize, &LevelFormat)| {
        let posed = level.rate.map_or(1.0, |rate| (rate / 60.0).min(1.0));
        let shown = if level.interpolate { 1.0 } else { posed };
        let systems = off_from.iter().filter(|&&from| from > index as f32).count() as f32 / SYSTEMS as f32;
        most = most.min(level.work.unwrap_or(0.1 + 0.25 * posed + 0.2 * shown + 0.45 * systems));
        most
    };
    format.levels.iter().enumerate().map(estimate).collect()
}
