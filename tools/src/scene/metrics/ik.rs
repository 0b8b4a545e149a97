//! Targets that are missed, and feet on a level that is not flat.

use glam::{DVec3, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Result, SceneQuery};

use super::{Footing, Meter, Metric, joint_positions, percentile};
use crate::scene::Stage;
use crate::scene::check::{each, invalid};

/// `ik_error_m`: the farthest that a joint is from the IK target of its name, while that has its full weight.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct IkError {
    /// The joints to watch.
    joints: Vec<String>,
    /// Seconds to leave out at the start, while weights fade in.
    #[serde(default)]
    after: f64,
}

/// `aim_error_deg`: the widest angle between a joint's line of sight and the IK target of its name, while that has
/// its full weight. The line starts at the joint, and is +Z in the rest pose.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
pub(crate) struct AimError(IkError);

struct MissMeter {
    settings: IkError,
    aims: bool,
    /// Each actor with its joints.
    watched: Vec<(usize, Vec<usize>)>,
    worst: f64,
}

fn find_joints(stage: &Stage, actors: Vec<usize>, key: &str, names: &[String]) -> Result<Vec<(usize, Vec<usize>)>> {
    if names.is_empty() {
        return Err(invalid(format!("{key}: the list is empty")));
    }
    let of = |actor: usize| {
        let skeleton = stage.world.skeleton(stage.object(actor))?;
        let joints = each(key, names, |name| skeleton.joint_index(name));
        Ok((actor, joints.map_err(|error| error.within(&stage.actors[actor].name))?))
    };
    actors.into_iter().map(of).collect()
}

impl IkError {
    fn meter(&self, stage: &Stage, actors: Vec<usize>, aims: bool) -> Result<Box<dyn Meter>> {
        let watched = find_joints(stage, actors, "joints", &self.joints)?;
        Ok(Box::new(MissMeter { settings: self.clone(), aims, watched, worst: f64::NAN }))
    }
}

impl Metric for IkError {
    fn figures(&self) -> &'static [&'static str] {
        &["ik_error_m"]
    }

    fn start(&self, stage: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        self.meter(stage, actors, false)
    }
}

impl Metric for AimError {
    fn figures(&self) -> &'static [&'static str] {
        &["aim_error_deg"]
    }

    fn start(&self, stage: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        self.0.meter(stage, actors, true)
    }
}

impl Meter for MissMeter {
    fn sample(&mut self, stage: &Stage) -> Result<()> {
        let world = &stage.world;
        for (actor, joints) in
            self.watched.iter().filter(|it| stage.is_present(it.0) && stage.time() >= self.settings.after)
        {
            let object = stage.object(*actor);
            let positions = joint_positions(world, object)?;
            for (&joint, name) in joints.iter().zip(&self.settings.joints) {
                let target = world.ik_target(object, name.as_str())?;
                let way = target.position - positions[joint];
                let miss = if self.aims {
                    let forward = world.skeleton(object)?.rest_matrices()[joint].inverse().transform_vector3(Vec3::Z);
                    (world.joint_in_world(object, joint)?.rotation * forward).as_dvec3().angle_between(way).to_degrees()
                } else {
                    way.length()
                };
                self.worst = if target.weight == 1.0 { self.worst.max(miss) } else { self.worst };
            }
        }
        Ok(())
    }

    fn finish(&mut self, _: &Stage) -> Result<Vec<f64>> {
        Ok(vec![self.worst])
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

struct LevelMeter {
    watched: Vec<(usize, Vec<usize>)>,
    before: Vec<Vec<DVec3>>,
    footing: Footing,
    depths: Vec<f64>,
}

impl Metric for FeetOnLevel {
    fn figures(&self) -> &'static [&'static str] {
        &["foot_skate", "toe_down_share", "toe_depth_m"]
    }

    fn start(&self, stage: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        let watched = find_joints(stage, actors, "toes", &self.toes)?;
        let before = vec![Vec::new(); watched.len()];
        Ok(Box::new(LevelMeter { watched, before, footing: Footing::default(), depths: Vec::new() }))
    }
}

impl Meter for LevelMeter {
    fn sample(&mut self, stage: &Stage) -> Result<()> {
        for ((actor, toes), before) in self.watched.iter().zip(&mut self.before).filter(|it| stage.is_present(it.0.0)) {
            let joints = joint_positions(&stage.world, stage.object(*actor))?;
            let over_level = |&toe: &usize| {
                let hit = stage.world.cast(&SceneQuery::ray(joints[toe] + DVec3::Y, Vec3::NEG_Y, 1e3))?;
                Ok(joints[toe].with_y(hit.map_or(f64::INFINITY, |hit| joints[toe].y - hit.position.y)))
            };
            let after = toes.iter().map(over_level).collect::<Result<Vec<_>>>()?;
            self.depths.push(after.iter().map(|toe| -toe.y).fold(0.0, f64::max));
            if stage.actors[*actor].jumped_in != stage.frame && !before.is_empty() {
                self.footing.add(before, &after, 1.0 / stage.fps);
            }
            *before = after;
        }
        Ok(())
    }

    fn finish(&mut self, _: &Stage) -> Result<Vec<f64>> {
        Ok(vec![self.footing.skate(), self.footing.down_share(), percentile(&mut self.depths, 0.99)])
    }
}
