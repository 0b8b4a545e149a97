//! How well walks are fitted, and whether bones keep their lengths.

use glam::DVec3;
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Result, Walker};

use super::{Meter, Metric, joint_positions, percentile};
use crate::scene::Stage;
use crate::scene::check::At;
use crate::walkers::{HeldOut, correlation};

/// Fits a walk to each take of a model. `takes_fitted` counts those that are not refused. `variance_explained` and
/// `marker_error_m` are those of the median take. `speed_correlation` is between the speed at which each take's pelvis
/// travels and what the speed axis reads off it, in a space that was built without its subject.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct GaitFit {
    /// The model whose takes are fitted.
    model: String,
    /// What comes before this in a take's name is its subject. By default each take is a subject of its own.
    subject_before: Option<String>,
}

impl Metric for GaitFit {
    fn figures(&self) -> &'static [&'static str] {
        &["takes_fitted", "variance_explained", "marker_error_m", "speed_correlation"]
    }

    fn start(&self, stage: &Stage, _: Vec<usize>) -> Result<Box<dyn Meter>> {
        stage.assets.model(&self.model).at("model")?;
        Ok(Box::new(self.clone()))
    }
}

impl Meter for GaitFit {
    fn sample(&mut self, _: &Stage) -> Result<()> {
        Ok(())
    }

    fn finish(&mut self, stage: &Stage) -> Result<Vec<f64>> {
        let takes = &stage.assets.model(&self.model)?.takes;
        let (names, fits): (Vec<&str>, Vec<_>) =
            takes.iter().filter_map(|take| Some((take.name(), take.fit_walk().ok()?))).unzip();
        let walkers: Vec<Walker> = names.iter().zip(&fits).map(|(&name, fit)| Walker::new(name, fit.walk)).collect();
        let subject =
            |name: &&'_ str| self.subject_before.as_ref().and_then(|mark| name.find(mark)).unwrap_or(name.len());
        let held_out = HeldOut::new(&walkers, &names.iter().map(|name| &name[..subject(name)]).collect::<Vec<_>>());
        // A space's speeds are those of the standard body.
        let predicted = |at: usize| Some(held_out.predict("speed", at)? * fits[at].walk.size().sqrt());
        let speeds = (0..fits.len()).filter_map(|at| Some((fits[at].travel_speed, predicted(at)?)));
        let median = |value: fn(&sinew::WalkFit) -> f32| {
            percentile(&mut fits.iter().map(|fit| value(fit).into()).collect::<Vec<_>>(), 0.5)
        };
        Ok(vec![
            fits.len() as f64,
            median(|it| it.variance_explained),
            median(|it| it.marker_error),
            correlation(speeds),
        ])
    }
}

/// `bone_length_error_m`: the most that a joint below the hips is nearer to or farther from its parent than at rest.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct BoneLengths {}

struct BoneMeter {
    actors: Vec<usize>,
    worst: f64,
}

impl Metric for BoneLengths {
    fn figures(&self) -> &'static [&'static str] {
        &["bone_length_error_m"]
    }

    fn start(&self, _: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        Ok(Box::new(BoneMeter { actors, worst: f64::NAN }))
    }
}

impl Meter for BoneMeter {
    fn sample(&mut self, stage: &Stage) -> Result<()> {
        for object in self.actors.iter().filter(|&&actor| stage.is_present(actor)).map(|&actor| stage.object(actor)) {
            let (skeleton, base) = (stage.world.skeleton(object)?, stage.world.base(object)?);
            let rest = skeleton.rest_matrices();
            let rest: Vec<DVec3> = rest.iter().map(|matrix| base.transform_point(matrix.w_axis.truncate())).collect();
            let posed = joint_positions(&stage.world, object)?;
            for joint in 0..skeleton.joint_count() {
                let is_below_hips = skeleton.chain_to_top(joint).skip(1).any(|above| above == skeleton.root());
                if let Some(parent) = skeleton.parent(joint).filter(|_| is_below_hips) {
                    let [now, at_rest] = [&posed, &rest].map(|joints| joints[joint].distance(joints[parent]));
                    self.worst = self.worst.max((now - at_rest).abs());
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self, _: &Stage) -> Result<Vec<f64>> {
        Ok(vec![self.worst])
    }
}
