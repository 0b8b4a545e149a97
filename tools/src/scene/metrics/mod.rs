//! Figures that are measured from the output poses, never taken from a solver's own opinion.

mod acceleration;
mod attachments;
mod catching;
mod creature_body;
mod drape;
mod feet;
mod flocks;
mod following;
mod fur;
mod gait;
mod ik;
mod interactions;
mod limbs;
mod ragdolls;
mod roaming;
mod skin;

use acceleration::Accelerations;
use feet::Footing;
use glam::{DVec3, Mat4};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Clip, Object, Result, World};

use super::check::{each, invalid};
use super::select::Names;
use super::stage::Stage;

/// The settings of one kind of measurement.
pub(crate) trait Metric {
    /// The names of its figures, in the order in which its meter gives them.
    fn figures(&self) -> &'static [&'static str];

    /// Begins to measure these actors.
    fn start(&self, stage: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>>;
}

/// A measurement in progress.
pub(crate) trait Meter {
    /// Looks at the world: once at the start, and after every step.
    fn sample(&mut self, stage: &Stage) -> Result<()>;

    /// Its figures. One that had nothing to measure is NaN.
    fn finish(&mut self, stage: &Stage) -> Result<Vec<f64>>;
}

kinds! {
    /// A kind of measurement.
    MetricKind: Metric {
        AttachmentError(attachments::AttachmentError),
        Drape(drape::Drape),
        Catching(catching::Catching),
        BoneLengths(gait::BoneLengths),
        Flocking(flocks::Flocking),
        CreatureBody(creature_body::CreatureBody),
        Following(following::Following),
        Fur(fur::FurMetric),
        Takes(following::Takes),
        FootSkate(feet::FootSkate),
        GaitFit(gait::GaitFit),
        Interactions(interactions::Interactions),
        JointAccel(acceleration::JointAccel),
        LimbDirection(limbs::LimbDirection),
        Presence(roaming::Presence),
        Ragdolls(ragdolls::Ragdolls),
        Roaming(roaming::Roaming),
        Skin(skin::Skin),
        IkError(ik::IkError),
        AimError(ik::AimError),
        FeetOnLevel(feet::FeetOnLevel),
    }
}

/// One entry of a scene's `metrics`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Measurement {
    /// What to measure.
    measure: MetricKind,
    /// Whom, taken together. The default is every character.
    pub who: Option<Names>,
    /// Put before its figures' names.
    #[serde(default)]
    prefix: String,
}

impl Measurement {
    pub fn figures(&self) -> impl Iterator<Item = String> {
        self.measure.figures().iter().map(|figure| format!("{}{figure}", self.prefix))
    }

    pub fn start(&self, stage: &Stage) -> Result<Box<dyn Meter>> {
        self.measure.start(stage, stage.select(self.who.as_ref()))
    }
}

/// The value that a share of the values are at or below, by nearest rank. It is NaN if there are none.
pub fn percentile(values: &mut [f64], share: f64) -> f64 {
    if values.is_empty() {
        return f64::NAN;
    }
    let rank = ((share * values.len() as f64).ceil() as usize).clamp(1, values.len());
    *values.select_nth_unstable_by(rank - 1, f64::total_cmp).1
}

/// Where each of an object's joints is in the world, from the matrices that a renderer would get.
pub fn joint_positions(world: &World, object: Object) -> Result<Vec<DVec3>> {
    let (base, mut matrices) = (world.base(object)?, vec![Mat4::IDENTITY; world.skeleton(object)?.joint_count()]);
    world.model_matrices(object, &mut matrices)?;
    Ok(matrices.iter().map(|matrix| base.transform_point(matrix.w_axis.truncate())).collect())
}

/// Each actor with its joints of these names, which the setting `key` gave.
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

/// Each joint of a clip's pose, in the clip's own space.
fn clip_matrices(clip: &Clip, time: f32) -> Vec<Mat4> {
    let mut matrices: Vec<Mat4> = clip.local_pose(time).iter().map(|local| local.to_matrix()).collect();
    for joint in clip.skeleton().parents_first() {
        matrices[joint] =
            clip.skeleton().parent(joint).map_or(matrices[joint], |parent| matrices[parent] * matrices[joint]);
    }
    matrices
}
