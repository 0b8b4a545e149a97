//! How interactions came out, against their takes. Places come from the output matrices and from the clips alone.

use std::collections::BTreeMap;

use glam::{DVec3, Mat4, Quat, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{
    Clip, Contact, EventKind, Interaction, InteractionStage, InteractionStatus, Member, Object, Result, World,
};

use super::{Accelerations, Meter, Metric, clip_matrices, percentile};
use crate::scene::Stage;
use crate::scene::actions::{ASKED, STEERED_TO};

/// `start_rate`: the share of times that a character asked and an interaction started. `starts` and `switches`:
/// those events, one for each character. `aborts`. `contact_error_m`: the 95th percentile of how far a contact lies
/// from where the take has it, relative to the partner. `path_error_m`: the farthest that a role which keeps its path
/// strays from where its controller put it. `takes_joint_accel_p99`: `joint_accel_p99` of the takes as they were played.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Interactions {}

#[derive(Default)]
struct InteractionMeter {
    /// For each actor, its starts and its takes' accelerations.
    actors: BTreeMap<usize, (f32, Accelerations)>,
    switches: f64,
    aborts: f64,
    contact_errors: Vec<f64>,
    path_errors: Vec<f64>,
}

impl Metric for Interactions {
    fn figures(&self) -> &'static [&'static str] {
        &["start_rate", "starts", "switches", "aborts", "contact_error_m", "path_error_m", "takes_joint_accel_p99"]
    }

    fn start(&self, _: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        let actors = actors.into_iter().map(|actor| (actor, Default::default())).collect();
        Ok(Box::new(InteractionMeter { actors, ..InteractionMeter::default() }))
    }
}

impl Meter for InteractionMeter {
    fn sample(&mut self, stage: &Stage) -> Result<()> {
        let world = &stage.world;
        for (&actor, (starts, takes)) in self.actors.iter_mut().filter(|it| stage.is_present(*it.0)) {
            let object = stage.object(actor);
            for event in world.events().iter().filter(|event| event.object == object) {
                match event.kind {
                    EventKind::InteractionStarted => *starts += 1.0,
                    EventKind::InteractionSwitched => self.switches += 1.0,
                    EventKind::InteractionAborted => self.aborts += 1.0,
                    _ => continue,
                }
                takes.cut();
            }
            let status = world.interaction(object)?.filter(|status| status.stage == InteractionStage::Playing);
            let (Some(status), Some(set)) = (status, world.interaction_set(object)?) else { continue };
            let Some(interaction) = set.find(status.start.interaction) else { continue };
            let role = &interaction.roles()[status.role];
            if let Some(clip) = role.clip() {
                let joints: Vec<DVec3> =
                    clip_matrices(clip, status.time).iter().map(|it| it.w_axis.truncate().as_dvec3()).collect();
                takes.add(stage.time(), &joints, clip.skeleton().root());
            }
            if let Some(steered) = stage.actors[actor].signals.get(STEERED_TO).filter(|_| role.keeps_path()) {
                self.path_errors
                    .push(world.base(object)?.position.distance(stage.actors[actor].origin + steered.as_dvec3()));
            }
            // A contact that is shorter than a frame is measured in the frame that passes it.
            let holds = |it: &&Contact| {
                it.during[0] <= status.time && status.time <= it.during[1].max(it.during[0] + stage.dt())
            };
            for contact in interaction.contacts().iter().filter(holds) {
                self.contact_errors.extend(contact_error(world, interaction, contact, &status)?);
            }
        }
        Ok(())
    }

    fn finish(&mut self, stage: &Stage) -> Result<Vec<f64>> {
        let asked = |actor: &usize| stage.actors[*actor].signals.get(ASKED).map_or(1.0, |count| count.x.max(1.0));
        let answered: f32 = self.actors.iter().map(|(actor, it)| it.0.min(asked(actor))).sum();
        let mut peaks: Vec<f64> = self.actors.values().flat_map(|it| &it.1.peaks).copied().collect();
        Ok(vec![
            (answered / self.actors.keys().map(asked).sum::<f32>()).into(),
            self.actors.values().map(|it| f64::from(it.0)).sum(),
            self.switches,
            self.aborts,
            percentile(&mut self.contact_errors, 0.95),
            percentile(&mut self.path_errors, 1.0),
            percentile(&mut peaks, 0.99),
        ])
    }
}

/// A point on a joint, in the world and in the take, and the turn about the vertical from the take's body to the world's.
fn sighted(
    world: &World,
    object: Object,
    (clip, time): (&Clip, f32),
    joint: usize,
    offset: Vec3,
) -> Result<(DVec3, Vec3, Quat)> {
    let (base, take) = (world.base(object)?, clip_matrices(clip, time));
    let mut shown = vec![Mat4::IDENTITY; take.len()];
    world.model_matrices(object, &mut shown)?;
    let hips = |matrices: &[Mat4]| matrices[clip.skeleton().root()].to_scale_rotation_translation().1;
    let turn = base.rotation * hips(&shown) * hips(&take).conjugate();
    let level = Quat::from_xyzw(0.0, turn.y, 0.0, turn.w).normalize();
    Ok((base.transform_point(shown[joint].transform_point3(offset)), take[joint].transform_point3(offset), level))
}

/// How far a character's end of a contact is from where the take has it, as its partner stands.
fn contact_error(
    world: &World,
    interaction: &Interaction,
    contact: &Contact,
    status: &InteractionStatus,
) -> Result<Option<f64>> {
    let Some(own) = contact.points.iter().position(|point| point.role == status.role) else { return Ok(None) };
    let see = |end: usize| {
        let point = &contact.points[end];
        let parts = status.start.members[point.role]
            .object()
            .filter(|&it| world.contains(it))
            .zip(interaction.roles()[point.role].clip())
            .zip(point.joint);
        parts
            .map(|((object, clip), joint)| sighted(world, object, (clip, status.time), joint, point.offset))
            .transpose()
    };
    let Some((shown, take, _)) = see(own)? else { return Ok(None) };
    let (role, partner) = (contact.points[1 - own].role, see(1 - own)?);
    let wanted = match (partner, status.start.members[role]) {
        (Some((theirs, their_take, turn)), _) => Some(theirs + (turn * (take - their_take)).as_dvec3()),
        (None, Member::Locator { id }) => {
            let object = status.start.members[status.role].object().unwrap_or_default();
            let turn =
                world.base(object)?.rotation * interaction.roles()[status.role].place(status.time).rotation.conjugate();
            let gap = turn * (take - interaction.roles()[role].place(status.time).translation);
            // On a line, and along the arc of a moving object, any point will do.
            let nearest = |it: sinew::Locator| {
                let along =
                    (shown - gap.as_dvec3() - it.position).as_vec3().dot(it.line) / it.line.length_squared().max(1e-12);
                it.position + (it.line * along.clamp(0.0, 1.0) + gap).as_dvec3()
            };
            world.locators(id)?.map(nearest).min_by(|a, b| a.distance(shown).total_cmp(&b.distance(shown)))
        }
        _ => None,
    };
    Ok(wanted.map(|wanted| wanted.distance(shown)))
}
