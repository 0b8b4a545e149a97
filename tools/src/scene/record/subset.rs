//! Choosing what to record, so that the page of a large or long run still opens.

use glam::DVec3;
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::Result;

use crate::scene::Stage;
use crate::scene::check::{At, each, in_range};
use crate::scene::select::Names;
use crate::viewer::Shot;

/// The most joint transforms in a recording.
const BUDGET: u64 = 3_000_000;

/// What goes into the page and the GLB.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct RecordSettings {
    /// The characters to choose from. The default is all.
    who: Option<Names>,
    /// The most characters. Those that start nearest to the followed one, or to the origin, are chosen.
    max_characters: usize,
    /// How many of those also have their debug lines, events and decisions kept.
    detailed: usize,
    /// The character that the camera follows.
    follow: Option<String>,
    /// The overlays that show when the page opens, such as `contacts`.
    pub overlays: Vec<String>,
    /// The page's camera and captions, in the order of their times.
    pub shots: Vec<Shot>,
}

impl Default for RecordSettings {
    fn default() -> Self {
        Self { who: None, max_characters: 200, detailed: 24, follow: None, overlays: Vec::new(), shots: Vec::new() }
    }
}

pub(super) struct Subset {
    /// Characters that nothing carries, nearest first.
    pub actors: Vec<usize>,
    /// How many of the first are recorded in detail.
    pub detailed: usize,
    pub follow: Option<usize>,
    /// Steps from one recorded frame to the next.
    pub stride: u64,
    /// Says what was left out.
    pub note: String,
}

impl RecordSettings {
    /// The defaults, with the camera on a character.
    pub fn following(follow: Option<String>) -> Self {
        Self { follow, ..Self::default() }
    }

    pub fn check(&self, stage: &Stage) -> Result<()> {
        in_range("max_characters", self.max_characters, 1..=10_000)?;
        stage.check_who(self.who.as_ref()).at("who")?;
        let mut earliest = 0.0;
        each("shots", &self.shots, |shot| {
            shot.check(std::mem::replace(&mut earliest, shot.at))?;
            shot.follow.iter().try_for_each(|name| stage.find(name, 0).map(drop)).at("follow")
        })?;
        self.follow.iter().try_for_each(|name| stage.find(name, 0).map(drop)).at("follow")
    }

    pub(super) fn choose(&self, stage: &Stage, frames: u64) -> Result<Subset> {
        let top = |actor| std::iter::successors(Some(actor), |&it: &usize| stage.actors[it].carrier).last();
        let position = |actor| stage.world.base(stage.object(actor)).map(|base| base.position);
        let follow = self.follow.as_ref().map(|name| stage.find(name, 0)).transpose()?;
        let focus = follow.map_or(Ok(DVec3::ZERO), position)?;
        let filmed = self.shots.iter().flat_map(|shot| &shot.follow).map(|name| stage.find(name, 0));
        let filmed: Vec<_> = filmed.collect::<Result<Vec<_>>>()?.into_iter().chain(follow).filter_map(top).collect();
        let mut nearest = Vec::new();
        for actor in filmed.iter().copied().chain(stage.select(self.who.as_ref())).filter_map(top) {
            let distance = if filmed.contains(&actor) { 0.0 } else { position(actor)?.distance(focus) };
            nearest.push((stage.actors[actor].copy, distance, actor));
        }
        nearest.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)).then(a.2.cmp(&b.2)));
        nearest.dedup();

        let mut family_joints = vec![0; stage.actors.len()];
        for actor in (0..stage.actors.len()).filter(|&actor| stage.is_present(actor)) {
            let joints = stage.world.skeleton(stage.object(actor))?.joint_count() as u64;
            family_joints[top(actor).unwrap_or(actor)] += joints;
        }
        // The detailed few are worth a lower frame rate. The others are left out instead.
        let (mut actors, mut joints) = (Vec::new(), 0);
        for (copy, _, actor) in nearest.into_iter().take(self.max_characters) {
            let needed = actors.is_empty() || (copy == 0 && actors.len() < self.detailed);
            if !needed && (joints + family_joints[actor]) * (frames + 1) > BUDGET {
                break;
            }
            joints += family_joints[actor];
            actors.push(actor);
        }
        let stride = (joints * (frames + 1)).div_ceil(BUDGET).max(1);

        let (shown, all, mut note) = (actors.len(), stage.select(None).len(), String::new());
        if shown < all {
            note += &format!("Showing {shown} of {all} characters.");
        }
        if self.detailed < shown {
            note += &format!(" Lines, events and decisions are those of the nearest {}.", self.detailed);
        }
        if stride > 1 {
            note += &format!(" One frame in {stride} is kept.");
        }
        Ok(Subset { actors, detailed: self.detailed, follow, stride, note })
    }
}
