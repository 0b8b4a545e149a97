//! Feet that slide.

use glam::{DVec3, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Result, SceneQuery};

use super::{Meter, Metric, find_joints, joint_positions, percentile};
use crate::scene::Stage;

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

/// `foot_skate` and `toe_down_share` with heights taken from the level under each toe, and `toe_depth_m`, the 99th
/// percentile over frames of how far the lower toe is below the level's surface.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct FeetOnLevel {
    /// The joints to watch.
    toes: Vec<String>,
}

struct FootMeter {
    /// Each actor with its toes.
    watched: Vec<(usize, Vec<usize>)>,
    before: Vec<Vec<DVec3>>,
    /// A flat height, or else the level.
    ground: Option<f64>,
    footing: Footing,
    depths: Vec<f64>,
}

impl FootMeter {
    fn start(stage: &Stage, actors: Vec<usize>, toes: &[String], ground: Option<f64>) -> Result<Box<dyn Meter>> {
        let watched = find_joints(stage, actors, "toes", toes)?;
        let before = vec![Vec::new(); watched.len()];
        Ok(Box::new(Self { watched, before, ground, footing: Footing::default(), depths: Vec::new() }))
    }
}

impl Metric for FootSkate {
    fn figures(&self) -> &'static [&'static str] {
        &["foot_skate", "toe_down_share"]
    }

    fn start(&self, stage: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        FootMeter::start(stage, actors, &self.toes, Some(self.ground))
    }
}

impl Metric for FeetOnLevel {
    fn figures(&self) -> &'static [&'static str] {
        &["foot_skate", "toe_down_share", "toe_depth_m"]
    }

    fn start(&self, stage: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        FootMeter::start(stage, actors, &self.toes, None)
    }
}

impl Meter for FootMeter {
    fn sample(&mut self, stage: &Stage) -> Result<()> {
        let under = |toe: DVec3| stage.world.cast(&SceneQuery::ray(toe + DVec3::Y, Vec3::NEG_Y, 1e3));
        for ((actor, toes), before) in self.watched.iter().zip(&mut self.before).filter(|it| stage.is_present(it.0.0)) {
            let joints = joint_positions(&stage.world, stage.object(*actor))?;
            let over_ground = |&toe: &usize| {
                let ground = match self.ground {
                    Some(height) => height,
                    None => under(joints[toe])?.map_or(f64::NEG_INFINITY, |hit| hit.position.y),
                };
                Ok(joints[toe].with_y(joints[toe].y - ground))
            };
            let after = toes.iter().map(over_ground).collect::<Result<Vec<_>>>()?;
            if self.ground.is_none() {
                self.depths.push(after.iter().map(|toe| -toe.y).fold(0.0, f64::max));
            }
            if stage.actors[*actor].jumped_in != stage.frame && !before.is_empty() {
                self.footing.add(before, &after, 1.0 / stage.fps);
            }
            *before = after;
        }
        Ok(())
    }

    fn finish(&mut self, _: &Stage) -> Result<Vec<f64>> {
        let depth = self.ground.is_none().then(|| percentile(&mut self.depths, 0.99));
        Ok([self.footing.skate(), self.footing.down_share()].into_iter().chain(depth).collect())
    }
}
