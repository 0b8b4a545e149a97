//! Limbs that point elsewhere than those of the character that they copy.

use std::collections::BTreeMap;

use glam::{Mat4, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Humanoid, Object, Result, World};

use super::{Meter, Metric, percentile};
use crate::scene::Stage;

/// `limb_direction_error_deg`: the 95th percentile of the angle, in base space, between each upper arm, forearm, thigh
/// and shin and its source's. Characters that have no source are left out.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct LimbDirection {
    /// The source of each character that plays baked clips. One that mimics another has that as its source.
    #[serde(default)]
    sources: BTreeMap<String, String>,
}

struct LimbMeter {
    pairs: Vec<[(usize, Humanoid); 2]>,
    degrees: Vec<f64>,
}

impl Metric for LimbDirection {
    fn figures(&self) -> &'static [&'static str] {
        &["limb_direction_error_deg"]
    }

    fn start(&self, stage: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        let body =
            |actor: usize| Humanoid::detect(&*stage.world.skeleton(stage.object(actor))?).map(|body| (actor, body));
        let mut pairs = Vec::new();
        for actor in actors {
            let parent = stage.world.parent(stage.object(actor))?;
            let named = self.sources.get(&stage.actors[actor].name).map(|name| stage.find(name, actor)).transpose()?;
            if let Some(source) = named.or_else(|| stage.actors.iter().position(|it| Some(it.object) == parent)) {
                pairs.push([body(source)?, body(actor)?]);
            }
        }
        Ok(Box::new(LimbMeter { pairs, degrees: Vec::new() }))
    }
}

fn bones(world: &World, object: Object, body: &Humanoid) -> Result<Vec<Vec3>> {
    let mut joints = vec![Mat4::IDENTITY; world.skeleton(object)?.joint_count()];
    world.model_matrices(object, &mut joints)?;
    let bones = body.arms.iter().chain(&body.legs).flat_map(|limb| [(limb.upper, limb.lower), (limb.lower, limb.end)]);
    Ok(bones.map(|(from, to)| (joints[to].w_axis - joints[from].w_axis).truncate()).collect())
}

impl Meter for LimbMeter {
    fn sample(&mut self, stage: &Stage) -> Result<()> {
        for pair in self.pairs.iter().filter(|pair| pair.iter().all(|side| stage.is_present(side.0))) {
            let [theirs, ours] = pair.each_ref().map(|(actor, body)| bones(&stage.world, stage.object(*actor), body));
            let angle = |(a, b): (Vec3, Vec3)| f64::from(libm::atan2f(a.cross(b).length(), a.dot(b)).to_degrees());
            self.degrees.extend(theirs?.into_iter().zip(ours?).map(angle));
        }
        Ok(())
    }

    fn finish(&mut self, _: &Stage) -> Result<Vec<f64>> {
        Ok(vec![percentile(&mut self.degrees, 0.95)])
    }
}
