//! How ragdolls hold together, come to rest and get up.

use glam::DVec3;
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{RagdollBehavior, Result, Transform};

use super::{Meter, Metric, joint_positions, percentile};
use crate::scene::Stage;

/// The seconds that physics is given to take over the pose.
const BLENDING: f64 = 0.15;
/// A body is at rest while no joint moves faster than this, in metres a second.
const AT_REST: f64 = 0.05;

/// Over the frames in which physics moves a whole ragdoll, the 99th percentiles of its worst joint's
/// `joint_separation_m` and `limit_violation_deg`. `rest_seconds` is the longest that a limp body moved on after it was
/// first down. `falls` and `get_ups` count hips that sink below half their height and rise to 85% of it, `descent_m`
/// is the most that a base ends below its start, and `get_up_speed_max` is the fastest joint from the frame before
/// getting up to the frame after.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Ragdolls {}

#[derive(Default)]
struct Watched {
    actor: usize,
    joints: Vec<DVec3>,
    /// The base's height and the hips' above the lowest joint, at the start.
    start: Option<[f64; 2]>,
    physical_for: f64,
    /// Seconds since it was first down and limp.
    limp_for: Option<f64>,
    fallen: bool,
    rising: bool,
    descent: f64,
}

#[derive(Default)]
struct RagdollMeter {
    watched: Vec<Watched>,
    separations: Vec<f64>,
    violations: Vec<f64>,
    rests: Vec<f64>,
    rising_speeds: Vec<f64>,
    falls: u32,
    get_ups: u32,
}

impl Metric for Ragdolls {
    fn figures(&self) -> &'static [&'static str] {
        &[
            "joint_separation_m",
            "limit_violation_deg",
            "rest_seconds",
            "falls",
            "get_ups",
            "descent_m",
            "get_up_speed_max",
        ]
    }

    fn start(&self, _: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        let watched = actors.into_iter().map(|actor| Watched { actor, ..Watched::default() }).collect();
        Ok(Box::new(RagdollMeter { watched, ..RagdollMeter::default() }))
    }
}

impl Meter for RagdollMeter {
    fn sample(&mut self, stage: &Stage) -> Result<()> {
        for watched in self.watched.iter_mut().filter(|it| stage.is_present(it.actor)) {
            let (world, object, dt) = (&stage.world, stage.object(watched.actor), 1.0 / stage.fps);
            let Ok(ragdoll) = world.ragdoll(object) else { continue };
            let (state, base, skeleton) = (world.ragdoll_state(object)?, world.base(object)?, world.skeleton(object)?);

            let physical = state.simulated && state.behavior != RagdollBehavior::Animated;
            watched.physical_for = if physical { watched.physical_for + dt } else { 0.0 };
            if watched.physical_for > BLENDING {
                let mut pose = vec![Transform::IDENTITY; skeleton.joint_count()];
                world.read_pose(object, &mut pose)?;
                let worst =
                    ragdoll.strain(&pose)?.into_iter().fold((0.0_f32, 0.0_f32), |a, b| (a.0.max(b.0), a.1.max(b.1)));
                self.separations.push((worst.0 * base.scale).into());
                self.violations.push(worst.1.to_degrees().into());
            }

            // Joints above the hips go with the base, and are no part of the body.
            let all = joint_positions(world, object)?;
            let in_body = |joint: &usize| skeleton.chain_to_top(*joint).any(|above| above == skeleton.root());
            let joints: Vec<DVec3> = (0..all.len()).filter(in_body).map(|joint| all[joint]).collect();
            let moved =
                joints.iter().zip(&watched.joints).map(|(now, &before)| now.distance(before)).fold(0.0, f64::max);
            let speed = if stage.actors[watched.actor].jumped_in == stage.frame { 0.0 } else { moved / dt };
            let limp = state.behavior == RagdollBehavior::Limp;
            watched.limp_for = watched.limp_for.map(|it| it + dt).or(state.down.then_some(0.0)).filter(|_| limp);
            self.rests.extend(watched.limp_for.filter(|_| speed > AT_REST));
            let rising = state.behavior == RagdollBehavior::GetUp;
            self.rising_speeds.extend((std::mem::replace(&mut watched.rising, rising) || rising).then_some(speed));

            let hips = all[skeleton.root()].y - joints.iter().map(|joint| joint.y).fold(f64::MAX, f64::min);
            let [ground, standing] = *watched.start.get_or_insert([base.position.y, hips]);
            let fallen = hips < standing * if watched.fallen { 0.85 } else { 0.5 } || watched.fallen && physical;
            self.falls += u32::from(fallen && !watched.fallen);
            self.get_ups += u32::from(!fallen && watched.fallen);
            (watched.joints, watched.fallen, watched.descent) = (joints, fallen, ground - base.position.y);
        }
        Ok(())
    }

    fn finish(&mut self, _: &Stage) -> Result<Vec<f64>> {
        Ok(vec![
            percentile(&mut self.separations, 0.99),
            percentile(&mut self.violations, 0.99),
            percentile(&mut self.rests, 1.0),
            self.falls.into(),
            self.get_ups.into(),
            self.watched.iter().map(|it| it.descent).fold(f64::NAN, f64::max),
            percentile(&mut self.rising_speeds, 1.0),
        ])
    }
}
