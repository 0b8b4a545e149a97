//! Which clips a database takes, and what its rules say of each frame.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::animation::matching::format::{DatabaseFormat, Rule, fits, no_clip};
use crate::animation::matching::search::MAX_WEIGHT;
use crate::animation::matching::take::Take;
use crate::base::asset::Library;
use crate::base::checks::Checks;
use crate::base::error::{Result, error};
use crate::base::json::JsonDocument;
use crate::base::limits::MAX_MOTION_TAGS;
use crate::base::sort::Sort;
use crate::rig::{Clip, Skeleton};

/// A clip shorter than this, in seconds, is a pose.
const SHORTEST: f32 = 1e-3;

#[derive(Clone, Copy, Default)]
pub(super) struct Marks {
    pub tags: u64,
    pub bias: f32,
    pub excluded: bool,
}

/// The clips in the order of the patterns, and by name within one, so that the order of loading does not matter.
pub(super) fn choose_clips(
    format: &DatabaseFormat,
    document: &JsonDocument,
    library: &Library,
) -> Result<(Arc<Skeleton>, Vec<Arc<Clip>>)> {
    let loaded = library.assets();
    let known: BTreeMap<&str, Arc<Clip>> =
        loaded.iter().filter_map(|asset| Some((asset.name(), asset.downcast().ok()?))).collect();
    let named = format.skeleton.as_ref().map(|name| library.get::<Skeleton>(name));
    let mut skeleton = named.transpose().map_err(|error| document.at("skeleton", error))?;
    let mut clips: Vec<Arc<Clip>> = Vec::new();
    for (index, pattern) in format.clips.iter().enumerate() {
        let at = |error| document.at(format_args!("clips[{index}]"), error);
        let (wild, mut found) = (pattern.contains('*'), false);
        for (name, clip) in known.iter().filter(|(name, _)| fits(pattern, name)) {
            let skeleton = skeleton.get_or_insert_with(|| clip.skeleton().clone());
            match skeleton.check_layout(clip.skeleton(), format_args!("clip \"{name}\"")) {
                Err(_) if wild && format.skeleton.is_some() => continue,
                Err(error) if wild => return Err(at(error.within("name a \"skeleton\" to pass over other clips"))),
                fit => fit.map_err(at)?,
            }
            if clip.duration() < SHORTEST {
                if wild {
                    continue;
                }
                return Err(at(error!(InvalidData, "clip \"{name}\" is a single pose")));
            }
            found = true;
            if !clips.iter().any(|taken| Arc::ptr_eq(taken, clip)) {
                clips.push(clip.clone());
            }
        }
        if !found {
            return Err(at(no_clip(pattern, known.keys().copied())));
        }
    }
    let empty = || document.at("clips", error!(InvalidData, "the database is empty: it names no clips"));
    let skeleton = skeleton.filter(|_| !clips.is_empty()).ok_or_else(empty)?;
    format.rules.iter().enumerate().try_for_each(|(index, rule)| check_rule(rule, index, document, &clips))?;
    Ok((skeleton, clips))
}

fn check_rule(rule: &Rule, index: usize, document: &JsonDocument, clips: &[Arc<Clip>]) -> Result<()> {
    let at = |key: &str, error| document.at(format_args!("rules[{index}].{key}"), error);
    if rule.clips.is_empty() {
        return Err(at("clips", error!(InvalidData, "the list is empty")));
    }
    for (place, pattern) in rule.clips.iter().enumerate() {
        if !clips.iter().any(|clip| fits(pattern, clip.name())) {
            return Err(at(&format!("clips[{place}]"), no_clip(pattern, clips.iter().map(|clip| clip.name()))));
        }
    }
    if let Some([from, to]) = rule.range {
        let longest = clips.iter().filter(|clip| rule.covers(clip)).map(|clip| clip.duration()).fold(0.0, f32::max);
        if !(0.0..=longest).contains(&from) || to < from {
            let error = error!(InvalidData, "{from} s to {to} s runs backwards or starts outside 0 to {longest} s");
            return Err(at("range", error));
        }
        if rule.mirror.is_some() {
            return Err(at("mirror", error!(InvalidData, "it applies to whole clips, so the rule can have no range")));
        }
    }
    Checks(document).within(format_args!("rules[{index}].bias"), rule.bias, -MAX_WEIGHT..=MAX_WEIGHT)
}

impl Rule {
    fn covers(&self, clip: &Clip) -> bool {
        self.clips.iter().any(|pattern| fits(pattern, clip.name()))
    }
}

/// The tags of the rules and of the clips themselves, sorted.
pub(super) fn tags(format: &DatabaseFormat, document: &JsonDocument, clips: &[Arc<Clip>]) -> Result<Vec<String>> {
    let of_rules = format.rules.iter().flat_map(|rule| &rule.tags);
    let mut tags: Vec<String> = of_rules.chain(clips.iter().flat_map(|clip| clip.tags())).cloned().collect();
    tags.order_by(Ord::cmp);
    tags.dedup();
    if tags.len() > MAX_MOTION_TAGS {
        let error = error!(LimitExceeded, "there are {} tags, and the most is {MAX_MOTION_TAGS}", tags.len());
        return Err(document.at("rules", error));
    }
    Ok(tags)
}

pub(super) fn wants_mirror(format: &DatabaseFormat, clip: &Clip) -> Option<bool> {
    format.rules.iter().rev().filter(|rule| rule.covers(clip)).find_map(|rule| rule.mirror).or(format.mirror)
}

pub(super) fn marks(format: &DatabaseFormat, tags: &[String], take: &Take) -> Vec<Marks> {
    let mask = |names: &[String]| names.iter().flat_map(|it| tags.binary_search(it)).fold(0, |all, bit| all | 1 << bit);
    let mut marks = vec![Marks { tags: mask(take.clip.tags()), ..Marks::default() }; take.roots.len()];
    for rule in format.rules.iter().filter(|rule| rule.covers(&take.clip)) {
        let ([from, to], tags) = (rule.range.unwrap_or([0.0, f32::MAX]), mask(&rule.tags));
        let index = |time: f32| take.nearest_frame(time) - take.first as usize;
        for marks in marks[index(from)..=index(to)].iter_mut().filter(|_| from <= take.clip.duration()) {
            marks.tags |= tags;
            marks.bias += rule.bias;
            marks.excluded |= rule.exclude;
        }
    }
    marks
}
