//! Whether thrown things end up between a creature's jaws.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{EventKind, Result};

use super::{Meter, Metric, joint_positions};
use crate::scene::Stage;
use crate::scene::actions::toss::{FLIES_TO, THROWN};
use crate::scene::check::{At, in_range};

/// A catch counts once it has stayed in the mouth for so many seconds.
const KEPT: f64 = 0.5;

/// Judges the throws of `toss` at these creatures.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Catching {
    /// The jaw's joint, and joints at the tips of the upper and the lower jaw.
    mouth: [String; 3],
    /// A thing is in the mouth while its centre is within its own radius and so many metres of the line from the jaw's
    /// joint to the middle of the tips.
    #[serde(default)]
    slack: f32,
}

struct Throw {
    signal: Vec3,
    /// Where its own flight had it in the last frame.
    last: Option<DVec3>,
    /// When its flight came into the mouth, unless it has left that since.
    entered: Option<f64>,
    /// How far apart the jaws' tips were at the throw.
    gape: f64,
    caught: bool,
    lunged: bool,
}

struct CatchMeter {
    metric: Catching,
    catchers: Vec<usize>,
    /// The latest throw of each thrown actor.
    open: BTreeMap<usize, Throw>,
    done: Vec<Throw>,
}

impl Metric for Catching {
    fn figures(&self) -> &'static [&'static str] {
        &["catch_rate", "throws", "lunges", "throws_outside"]
    }

    fn start(&self, stage: &Stage, catchers: Vec<usize>) -> Result<Box<dyn Meter>> {
        in_range("slack", self.slack, 0.0..=10.0)?;
        catchers.iter().try_for_each(|&catcher| self.mouth_of(stage, catcher).map(drop)).at("mouth")?;
        Ok(Box::new(CatchMeter { metric: self.clone(), catchers, open: BTreeMap::new(), done: Vec::new() }))
    }
}

impl Catching {
    fn mouth_of(&self, stage: &Stage, catcher: usize) -> Result<[DVec3; 3]> {
        let (skeleton, joints) =
            (stage.world.skeleton(stage.object(catcher))?, joint_positions(&stage.world, stage.object(catcher))?);
        let [jaw, upper, lower] = self.mouth.each_ref().map(|name| skeleton.joint_index(name));
        Ok([joints[jaw?], joints[upper?], joints[lower?]])
    }
}

impl Meter for CatchMeter {
    fn sample(&mut self, stage: &Stage) -> Result<()> {
        for (index, actor) in stage.actors.iter().enumerate() {
            let Some(&signal) = actor.signals.get(THROWN) else { continue };
            let catcher = signal.x as usize;
            if !(self.catchers.contains(&catcher) && stage.is_present(catcher) && stage.is_present(index)) {
                continue;
            }
            let [jaw, upper, lower] = self.metric.mouth_of(stage, catcher)?;
            if self.open.get(&index).is_none_or(|throw| throw.signal != signal) {
                let throw = Throw {
                    signal,
                    last: None,
                    entered: None,
                    gape: upper.distance(lower),
                    caught: false,
                    lunged: false,
                };
                self.done.extend(self.open.insert(index, throw));
            }
            let Some(throw) = self.open.get_mut(&index) else { continue };
            let (radius, line) = (f64::from(signal.z.abs()), upper.midpoint(lower) - jaw);
            let in_mouth = |point: DVec3| {
                let nearest = jaw + line * ((point - jaw).dot(line) / line.length_squared().max(1e-12)).clamp(0.0, 1.0);
                point.distance(nearest) <= radius + f64::from(self.metric.slack)
            };
            let flown = actor.signals.get(FLIES_TO).map(|point| actor.origin + point.as_dvec3());
            let passes = throw
                .last
                .zip(flown)
                .is_some_and(|(from, to)| (0..=32).any(|step| in_mouth(from.lerp(to, f64::from(step) / 32.0))));
            let stays = in_mouth(stage.world.base(actor.object)?.position);
            throw.entered = throw.entered.or(passes.then(|| stage.time())).filter(|_| stays);
            throw.caught |= throw.entered.is_some_and(|time| stage.time() - time >= KEPT);
            let starts = |it: &sinew::Event| it.kind == EventKind::CatchStarted && it.other == actor.object;
            throw.lunged |= stage.world.events().iter().any(starts)
                || (flown.is_some() && upper.distance(lower) > throw.gape + radius);
            throw.last = flown;
        }
        Ok(())
    }

    fn finish(&mut self, _stage: &Stage) -> Result<Vec<f64>> {
        // One that the end of the run cuts short is left out.
        let settled = self.open.values().filter(|throw| {
            throw.caught || throw.lunged && throw.signal.z < 0.0 || (throw.last.is_none() && throw.entered.is_none())
        });
        let (inside, outside): (Vec<&Throw>, Vec<&Throw>) =
            self.done.iter().chain(settled).partition(|throw| throw.signal.z > 0.0);
        let (caught, lunges) =
            (inside.iter().filter(|it| it.caught).count(), outside.iter().filter(|it| it.lunged).count());
        Ok(vec![caught as f64 / inside.len() as f64, inside.len() as f64, lunges as f64, outside.len() as f64])
    }
}
