//! Feet that slide.

use glam::DVec3;
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::Result;

use super::{Meter, Metric, joint_positions};
use crate::scene::Stage;
use crate::scene::check::{each, invalid};

/// A toe within so many metres of the ground is down.
const CONTACT_HEIGHT: f64 = 0.025;
/// A toe that is down and moves faster than this, in metres a second, slides.
const SLIDING_SPEED: f64 = 0.5;

/// `foot_skate`, the share of frames in which a toe within 2.5 cm of the ground moves over 0.5 m/s along it, and
/// `toe_down_share`, the share in which a toe is that low, which shows hovering.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FootSkate {
    /// The joints to watch.
    toes: Vec<String>,
    /// The height of the flat ground, in metres.
    #[serde(default)]
    ground: f64,
}

/// Counts the frames in which a toe is down, and those in which one slides.
#[derive(Clone, Copy, Debug, Default)]
pub struct Footing {
    frames: u64,
    down: u64,
    sliding: u64,
}

impl Footing {
    /// Adds a frame of `dt` seconds, given the toes before and after it, with Y as their height above the ground.
    pub fn add(&mut self, before: &[DVec3], after: &[DVec3], dt: f64) {
        let down = || after.iter().zip(before).filter(|(toe, _)| toe.y < CONTACT_HEIGHT);
        self.frames += 1;
        self.down += u64::from(down().next().is_some());
        self.sliding += u64::from(down().any(|(toe, was)| (toe - was).with_y(0.0).length() > SLIDING_SPEED * dt));
    }

    /// The share of frames in which a toe slides.
    pub fn skate(&self) -> f64 {
        self.sliding as f64 / self.frames as f64
    }

    /// The share of frames in which a toe is down.
    pub fn down_share(&self) -> f64 {
        self.down as f64 / self.frames as f64
    }
}

struct Walker {
    actor: usize,
    toes: Vec<usize>,
    before: Vec<DVec3>,
}

struct FootMeter {
    walkers: Vec<Walker>,
    ground: f64,
    footing: Footing,
}

impl Metric for FootSkate {
    fn figures(&self) -> &'static [&'static str] {
        &["foot_skate", "toe_down_share"]
    }

    fn start(&self, stage: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        if self.toes.is_empty() {
            return Err(invalid("toes: the list is empty"));
        }
        let walker = |actor: usize| {
            let skeleton = stage.world.skeleton(stage.object(actor))?;
            let toes = each("toes", &self.toes, |toe| skeleton.joint_index(toe));
            Ok(Walker {
                actor,
                toes: toes.map_err(|error| error.within(&stage.actors[actor].name))?,
                before: Vec::new(),
            })
        };
        let walkers = actors.into_iter().map(walker).collect::<Result<_>>()?;
        Ok(Box::new(FootMeter { walkers, ground: self.ground, footing: Footing::default() }))
    }
}

impl Meter for FootMeter {
    fn sample(&mut self, stage: &Stage) -> Result<()> {
        for Walker { actor, toes, before } in self.walkers.iter_mut().filter(|it| stage.is_present(it.actor)) {
            let joints = joint_positions(&stage.world, stage.object(*actor))?;
            let after: Vec<_> = toes.iter().map(|&toe| joints[toe] - DVec3::Y * self.ground).collect();
            if stage.actors[*actor].jumped_in != stage.frame && !before.is_empty() {
                self.footing.add(before, &after, 1.0 / stage.fps);
            }
            *before = after;
        }
        Ok(())
    }

    fn finish(&mut self, _: &Stage) -> Result<Vec<f64>> {
        Ok(vec![self.footing.skate(), self.footing.down_share()])
    }
}
