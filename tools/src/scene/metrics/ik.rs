//! Targets that are missed.

use glam::Vec3;
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::Result;

use super::{Meter, Metric, find_joints, joint_positions};
use crate::scene::Stage;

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
