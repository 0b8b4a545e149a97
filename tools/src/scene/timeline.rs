//! What the host does, and when.

use schemars::JsonSchema;
use serde::Deserialize;
use sinew::Result;

use super::MAX_SECONDS;
use super::actions::ActionKind;
use super::check::{At, in_range};
use super::limits::Demand;
use super::select::Names;
use super::stage::Stage;

/// An action at a time, which is rounded to a whole frame.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Cue {
    /// Seconds from the start.
    pub at: f64,
    /// Repeats it after so many seconds, for ever.
    every: Option<f64>,
    /// Delays each character by up to so many seconds. The seed decides, and gives it the same share in every cue.
    #[serde(default)]
    stagger: f64,
    /// Characters, crowds or attachments. The default is every character.
    who: Option<Names>,
    /// What is done to each.
    #[serde(rename = "do")]
    action: ActionKind,
}

impl Cue {
    pub fn check(&self) -> Result<()> {
        in_range("at", self.at, 0.0..=MAX_SECONDS)?;
        in_range("stagger", self.stagger, 0.0..=MAX_SECONDS)?;
        in_range("every", self.every.unwrap_or(1.0), 0.001..=MAX_SECONDS).map(drop)
    }

    /// Acts on those whose turn it is in the stage's frame.
    pub fn fire(&self, stage: &mut Stage) -> Result<()> {
        let (now, fps) = (stage.frame as f64, stage.fps);
        let first = self.at * fps;
        let last = (self.at + self.stagger) * fps;
        if now < first.round() || (self.every.is_none() && now > last.round()) {
            return Ok(());
        }
        let is_due = |delay: f64| {
            let start = first + delay * fps;
            let period = self.every.map(|every| every * fps);
            let repeats = period.map_or(0.0, |period| ((now - start) / period).round().max(0.0) * period);
            (start + repeats).round() == now
        };
        if self.stagger == 0.0 && !is_due(0.0) {
            return Ok(());
        }
        for actor in stage.select(self.who.as_ref()) {
            let delay = self.stagger * f64::from(stage.random(actor, "stagger").between(0.0, 1.0));
            if is_due(delay) && stage.is_present(actor) {
                self.action.apply(stage, actor).map_err(|error| error.within(&stage.actors[actor].name))?;
            }
        }
        Ok(())
    }

    /// Tries it on a stage that is thrown away.
    pub fn rehearse(&self, stage: &mut Stage, demand: &mut Demand) -> Result<()> {
        stage.check_who(self.who.as_ref()).at("who")?;
        let actors = stage.select(self.who.as_ref());
        demand.claim_actions(actors.len(), 1)?;
        for crowd in actors.chunk_by(|&a, &b| stage.actors[a].group == stage.actors[b].group) {
            let skeleton = stage.actors[crowd[0]].model.as_ref().map(|model| &model.skeleton);
            demand.claim_memory(crowd.len(), self.action.bytes(&stage.assets, skeleton))?;
        }
        for actor in actors {
            if stage.is_present(actor) {
                self.action.rehearse(stage, actor).map_err(|error| error.within(&stage.actors[actor].name))?;
            }
        }
        Ok(())
    }
}
