//! Where characters go, and what they stop at.

use std::collections::BTreeSet;

use glam::{DVec3, Vec3, Vec3Swizzles};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{EventKind, MindReason, Result, SceneQuery};

use super::{Meter, Metric};
use crate::scene::Stage;
use crate::scene::check::{self, At, in_range};
use crate::scene::select::Names;

/// A visit is standing for so many seconds, facing the target within the angle of this cosine.
const VISIT: (f32, f32) = (1.0, 0.8);
/// Metres a second, below which a character stands.
const STILL: f64 = 0.05;

/// `walked_m` and `climbed_m` are how far the bases go and rise, `steepest_deg` is the steepest ground under them, and
/// `base_accel_max` the most m/s² along the ground.
/// `visits` counts the times that one stands facing a target, and `targets_visited` is the fewest different targets of
/// any character. `gave_up` and `changes_of_mind` count their minds' events.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Roaming {
    /// The characters that can be visited.
    targets: Names,
    /// How near a visitor's base comes to theirs along the ground, in metres.
    within: f64,
}

#[derive(Default)]
struct Roamer {
    actor: usize,
    last: Option<DVec3>,
    velocity: Option<DVec3>,
    /// What it stands at, and for how long.
    at: Option<(usize, f32)>,
    visited: BTreeSet<usize>,
}

#[derive(Default)]
struct RoamingMeter {
    roamers: Vec<Roamer>,
    targets: Vec<usize>,
    within: f64,
    walked: f64,
    climbed: f64,
    steepest: f64,
    acceleration: f64,
    visits: f64,
    gave_up: f64,
    changes: f64,
}

impl Metric for Roaming {
    fn figures(&self) -> &'static [&'static str] {
        &[
            "walked_m",
            "climbed_m",
            "steepest_deg",
            "base_accel_max",
            "visits",
            "targets_visited",
            "gave_up",
            "changes_of_mind",
        ]
    }

    fn start(&self, stage: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        stage.check_who(Some(&self.targets)).at("targets")?;
        let roamers = actors.into_iter().map(|actor| Roamer { actor, ..Roamer::default() }).collect();
        let (targets, within) = (stage.select(Some(&self.targets)), in_range("within", self.within, 0.0..=1e3)?);
        Ok(Box::new(RoamingMeter { roamers, targets, within, ..RoamingMeter::default() }))
    }
}

impl Meter for RoamingMeter {
    fn sample(&mut self, stage: &Stage) -> Result<()> {
        let (world, dt) = (&stage.world, stage.dt());
        for roamer in self.roamers.iter_mut().filter(|it| stage.is_present(it.actor)) {
            let (object, jumped) = (stage.object(roamer.actor), stage.actors[roamer.actor].jumped_in == stage.frame);
            for event in world.events().iter().filter(|event| event.object == object) {
                self.gave_up += f64::from(event.kind == EventKind::GaveUp);
                self.changes +=
                    f64::from(event.kind == EventKind::TargetChosen && event.index == MindReason::Outdone as u32);
            }
            let base = world.base(object)?;
            let way = roamer.last.replace(base.position).filter(|_| !jumped).map(|last| base.position - last);
            let velocity = way.map(|way| way.with_y(0.0) * stage.fps);
            if let Some((before, now)) = std::mem::replace(&mut roamer.velocity, velocity).zip(velocity) {
                self.acceleration = self.acceleration.max(before.distance(now) * stage.fps);
            }
            self.walked += way.map_or(0.0, |way| way.xz().length());
            self.climbed += way.map_or(0.0, |way| way.y.max(0.0));
            let ground = world.cast(&SceneQuery::ray(base.position + DVec3::Y * 0.5, Vec3::NEG_Y, 1.0))?;
            let slope = ground.map_or(0.0, |hit| libm::acosf(hit.normal.y.min(1.0)).to_degrees());
            self.steepest = self.steepest.max(slope.into());

            let faces = |&target: &usize| {
                let way = world.base(stage.object(target)).map(|it| (it.position - base.position).with_y(0.0));
                let ahead = (base.rotation * Vec3::Z).as_dvec3();
                way.is_ok_and(|way| way.length() <= self.within && way.dot(ahead) > f64::from(VISIT.1) * way.length())
            };
            let stands = velocity.is_some_and(|velocity| velocity.length() < STILL);
            let target = self.targets.iter().copied().filter(|_| stands).find(faces);
            let before = roamer.at.filter(|at| Some(at.0) == target).map_or(0.0, |at| at.1);
            roamer.at = target.map(|target| (target, before + dt));
            if let Some(target) = target.filter(|_| before < VISIT.0 && before + dt >= VISIT.0) {
                self.visits += 1.0;
                roamer.visited.insert(target);
            }
        }
        Ok(())
    }

    fn finish(&mut self, _: &Stage) -> Result<Vec<f64>> {
        let fewest = self.roamers.iter().map(|it| it.visited.len()).min().map_or(f64::NAN, |count| count as f64);
        Ok(vec![
            self.walked,
            self.climbed,
            self.steepest,
            self.acceleration,
            self.visits,
            fewest,
            self.gave_up,
            self.changes,
        ])
    }
}

/// `seconds_inside`: how long their bases are within a sphere, summed.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Presence {
    /// Its centre.
    position: [f64; 3],
    /// In metres.
    radius: f64,
}

struct PresenceMeter {
    actors: Vec<usize>,
    sphere: (DVec3, f64),
    seconds: f64,
}

impl Metric for Presence {
    fn figures(&self) -> &'static [&'static str] {
        &["seconds_inside"]
    }

    fn start(&self, _: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        let sphere = (check::position("position", self.position)?, in_range("radius", self.radius, 0.0..=1e5)?);
        Ok(Box::new(PresenceMeter { actors, sphere, seconds: 0.0 }))
    }
}

impl Meter for PresenceMeter {
    fn sample(&mut self, stage: &Stage) -> Result<()> {
        for &actor in self.actors.iter().filter(|&&actor| stage.is_present(actor)) {
            let place = stage.world.base(stage.object(actor))?.position - stage.actors[actor].origin;
            self.seconds += f64::from(place.distance(self.sphere.0) <= self.sphere.1) / stage.fps;
        }
        Ok(())
    }

    fn finish(&mut self, _: &Stage) -> Result<Vec<f64>> {
        Ok(vec![self.seconds])
    }
}
