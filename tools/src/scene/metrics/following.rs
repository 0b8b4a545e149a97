//! How well characters follow the stick, and how their takes score by themselves.

use glam::{DVec3, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Clip, Result};

use super::{Accelerations, Footing, Meter, Metric, clip_matrices, joint_positions, percentile};
use crate::scene::Stage;
use crate::scene::actions::goals::{FACING, VELOCITY};
use crate::scene::check::{each, invalid};

/// Seconds after a change of input that are left out.
const SETTLING: f64 = 1.0;
/// Metres a second above which a character runs.
const RUNNING: f32 = 2.5;

/// From 1 s after each change of the stick: `velocity_error`, the mean gap in m/s between it and the hips' velocity
/// over the ground from one frame to the next; `base_velocity_error`, the same for the base, which does not sway; and
/// `facing_error_deg`. `running_seconds` is how long the hips of a character move faster than 2.5 m/s.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Following {}

struct Follower {
    actor: usize,
    /// The hips and the base.
    before: Option<[DVec3; 2]>,
    input: Option<[Vec3; 2]>,
    changed_at: f64,
}

#[derive(Default)]
struct FollowingMeter {
    followers: Vec<Follower>,
    errors: [f64; 3],
    frames: u64,
    running: u64,
}

impl Metric for Following {
    fn figures(&self) -> &'static [&'static str] {
        &["velocity_error", "base_velocity_error", "facing_error_deg", "running_seconds"]
    }

    fn start(&self, _: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        let followers = actors.into_iter().map(|actor| Follower { actor, before: None, input: None, changed_at: 0.0 });
        Ok(Box::new(FollowingMeter { followers: followers.collect(), ..FollowingMeter::default() }))
    }
}

impl Meter for FollowingMeter {
    fn sample(&mut self, stage: &Stage) -> Result<()> {
        for follower in self.followers.iter_mut().filter(|it| stage.is_present(it.actor)) {
            let (actor, world) = (&stage.actors[follower.actor], &stage.world);
            let (base, hips) = (world.base(actor.object)?, world.skeleton(actor.object)?.root());
            let now = [joint_positions(world, actor.object)?[hips], base.position];
            let input = actor.signals.get(VELOCITY).zip(actor.signals.get(FACING)).map(|(&a, &b)| [a, b]);
            if input != follower.input {
                // The step that has just run was the first to see it.
                (follower.input, follower.changed_at) = (input, stage.time() - 1.0 / stage.fps);
            }
            let Some(before) = follower.before.replace(now).filter(|_| actor.jumped_in != stage.frame) else {
                continue;
            };
            let velocities = [0, 1].map(|at| ((now[at] - before[at]) * stage.fps).as_vec3().with_y(0.0));
            self.running += u64::from(velocities[0].length() > RUNNING);
            if let Some([velocity, facing]) = input.filter(|_| stage.time() - follower.changed_at >= SETTLING) {
                let facing = facing.try_normalize().or(velocity.try_normalize());
                let askew = facing.map_or(0.0, |facing| facing.angle_between(base.rotation * Vec3::Z).to_degrees());
                let errors = [velocities[0].distance(velocity), velocities[1].distance(velocity), askew];
                self.errors.iter_mut().zip(errors).for_each(|(sum, error)| *sum += f64::from(error));
                self.frames += 1;
            }
        }
        Ok(())
    }

    fn finish(&mut self, stage: &Stage) -> Result<Vec<f64>> {
        let running = self.running as f64 / stage.fps / self.followers.len() as f64;
        Ok(self.errors.iter().map(|sum| sum / self.frames as f64).chain([running]).collect())
    }
}

/// `takes_foot_skate`, `takes_toe_down_share` and `takes_joint_accel_p99`: those figures for all the clips of the first
/// character's model, played as they are at the run's rate, over ground at height 0.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Takes {
    /// The joints to watch.
    toes: Vec<String>,
}

struct TakesMeter {
    clips: Vec<std::sync::Arc<Clip>>,
    toes: Vec<usize>,
}

impl Metric for Takes {
    fn figures(&self) -> &'static [&'static str] {
        &["takes_foot_skate", "takes_toe_down_share", "takes_joint_accel_p99"]
    }

    fn start(&self, stage: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        let model = actors.first().and_then(|&actor| stage.actors[actor].model.as_ref());
        let model = model.ok_or_else(|| invalid("it needs a character that has a model"))?;
        let toes = each("toes", &self.toes, |toe| model.skeleton.joint_index(toe))?;
        let mut clips = model.takes.iter().map(|take| take.clip()).collect::<Result<Vec<_>>>()?;
        clips.retain(|clip| clip.skeleton().has_layout_of(&model.skeleton));
        Ok(Box::new(TakesMeter { clips, toes }))
    }
}

impl Meter for TakesMeter {
    fn sample(&mut self, _: &Stage) -> Result<()> {
        Ok(())
    }

    fn finish(&mut self, stage: &Stage) -> Result<Vec<f64>> {
        let (mut footing, mut accelerations) = (Footing::default(), Accelerations::default());
        for clip in &self.clips {
            let mut before: Option<Vec<DVec3>> = None;
            accelerations.cut();
            for time in (0..=(f64::from(clip.duration()) * stage.fps) as u64).map(|frame| frame as f64 / stage.fps) {
                let joints: Vec<_> =
                    clip_matrices(clip, time as f32).iter().map(|it| it.w_axis.truncate().as_dvec3()).collect();
                accelerations.add(time, &joints, clip.skeleton().root());
                let toes: Vec<DVec3> = self.toes.iter().map(|&toe| joints[toe]).collect();
                before.iter().for_each(|before| footing.add(before, &toes, 1.0 / stage.fps));
                before = Some(toes);
            }
        }
        Ok(vec![footing.skate(), footing.down_share(), percentile(&mut accelerations.peaks, 0.99)])
    }
}
