//! What a game tells the interaction system: requests, tags, locators and its last word.

use std::collections::BTreeMap;

use glam::{DVec3, Quat, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{
    Error, InteractionRequest, InteractionStatus, LayerUpdate, Locator, Member, NameId, Play, Result, RoleKind,
    Transition, WorldTransform,
};

use super::{Action, Driver};
use crate::scene::Stage;
use crate::scene::check::{self, each, in_range, invalid};

/// The signal that counts how often an actor has been asked to interact.
pub(crate) const ASKED: &str = "asked";

/// Says what it is and what it is willing to do. What is left out stays as it is.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Interact {
    /// Each as `TYPE` or `TYPE/ROLE`.
    requests: Option<Vec<String>>,
    /// Whether each request is dropped once it has started something.
    #[serde(default)]
    once: bool,
    /// Its tags.
    tags: Option<Vec<String>>,
    /// Its values.
    #[serde(default)]
    values: BTreeMap<String, f32>,
    /// Aborts what it is playing.
    #[serde(default)]
    cancel: bool,
}

impl Action for Interact {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let object = stage.object(actor);
        let set = stage
            .world
            .interaction_set(object)?
            .ok_or_else(|| invalid("it has no interactions among its components"))?;
        let id = |name: &str| match set.names().any(|known| known == name) {
            true => Ok(NameId::of(name)),
            false => Err(Error::unknown_name("type, role, tag or value", name, set.names())),
        };
        if let Some(requests) = &self.requests {
            let requests = each("requests", requests, |text| {
                let (kind, role) =
                    text.split_once('/').map_or((text.as_str(), Ok(NameId::NONE)), |(kind, role)| (kind, id(role)));
                let request = InteractionRequest::new(id(kind)?).as_role(role?);
                Ok(if self.once { request.only_once() } else { request })
            })?;
            stage.world.set_interaction_requests(object, &requests)?;
            stage.actors[actor].signals.entry(ASKED).or_default().x += f32::from(u8::from(!requests.is_empty()));
        }
        if let Some(tags) = &self.tags {
            stage.world.set_interaction_tags(object, &each("tags", tags, |tag| id(tag))?)?;
        }
        self.values
            .iter()
            .try_for_each(|(name, &value)| stage.world.set_interaction_value(object, id(name)?, value))?;
        if self.cancel { stage.world.cancel_interaction(object) } else { Ok(()) }
    }
}

/// Gives it a locator, in its own frame. Its lowest layer, if it has one, keeps time with whoever uses the locator.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Locate {
    /// What it is.
    tag: String,
    /// The point, or the start of the line.
    position: [f64; 3],
    /// The end of the line.
    to: Option<[f64; 3]>,
    /// The way that it faces.
    yaw_deg: Option<f32>,
}

#[derive(Clone)]
struct KeepingTime;

/// Who is using an actor's locators, and how.
pub(super) fn user_of(stage: &Stage, actor: usize) -> Option<(usize, InteractionStatus)> {
    let status = |other: usize| Some((other, stage.world.interaction(stage.object(other)).ok()??));
    let uses = |it: &(usize, InteractionStatus)| {
        it.1.weight > 0.0 && it.1.start.members.contains(&Member::Locator { id: actor as u64 })
    };
    (0..stage.actors.len())
        .filter(|&other| stage.actors[other].copy == stage.actors[actor].copy)
        .filter_map(status)
        .find(uses)
}

impl Action for Locate {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        let base = stage.world.base(stage.object(actor))?;
        let placed = |key: &str, at: [f64; 3]| check::position(key, at).map(|at| base.transform_point(at.as_vec3()));
        let line = Locator::line(
            &*self.tag,
            placed("position", self.position)?,
            placed("to", self.to.unwrap_or(self.position))?,
        );
        let facing =
            self.yaw_deg.map(check::yaw).transpose()?.map_or(Vec3::ZERO, |turn| base.rotation * turn * Vec3::Z);
        stage.world.set_locators(actor as u64, &[line.facing(facing)])?;
        if stage.world.layer(stage.object(actor), 0)?.is_some() {
            stage.drive(actor, "keeping time", KeepingTime);
        }
        Ok(())
    }
}

impl Driver for KeepingTime {
    fn drive(&mut self, stage: &mut Stage, actor: usize) -> Result<bool> {
        let time = user_of(stage, actor).map(|(_, status)| status.time + stage.dt());
        stage.world.update_layers([LayerUpdate::new(stage.object(actor), 0).at(time)]).map(|()| true)
    }
}

/// Sets it and a partner down roughly as one of an interaction's entry frames has them, and has both ask for it.
/// Each plays another part of its own clip meanwhile. The seed decides everything.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Trial {
    /// An interaction of two characters, of which it is the master.
    interaction: String,
    /// The other character.
    partner: String,
    /// Where it is set down.
    position: [f64; 3],
    /// The most metres by which the partner is out of place.
    offset: f32,
    /// The most degrees by which the partner is turned.
    turn_deg: f32,
    /// The largest share by which either is taller than the other.
    stature: f32,
}

impl Action for Trial {
    fn apply(&self, stage: &mut Stage, actor: usize) -> Result<()> {
        /// Seconds that what they play meanwhile must last, and that are left out at its start.
        const MEANWHILE: [f32; 2] = [3.0, 0.5];
        let set = stage
            .world
            .interaction_set(stage.object(actor))?
            .ok_or_else(|| invalid("it has no interactions among its components"))?;
        let unknown =
            || Error::unknown_name("interaction", &self.interaction, set.interactions().iter().map(|it| it.name()));
        let interaction = set.find(&*self.interaction).ok_or_else(unknown)?;
        let (roles, master) = (interaction.roles(), interaction.master());
        if roles.len() != 2 || roles.iter().any(|role| role.kind() != RoleKind::Character) {
            return Err(invalid("a trial needs an interaction of two characters"));
        }
        let (offset, turn) =
            (in_range("offset", self.offset, 0.0..=100.0)?, in_range("turn_deg", self.turn_deg, 0.0..=180.0)?);
        let random = &mut stage.random(actor, &format!("trial {}", stage.frame));
        let frames = interaction.entry_frames();
        let time = frames[random.below(frames.len())] as f32 / interaction.fps();
        let mut any_way = |degrees: f32| Quat::from_rotation_y(random.between(-degrees, degrees).to_radians());
        let (heading, astray, turned) = (any_way(180.0), any_way(180.0) * Vec3::Z, any_way(turn));
        let taller = 1.0 + random.between(0.0, in_range("stature", self.stature, 0.0..=1.0)?);
        let [own, theirs] = [master, 1 - master].map(|role| roles[role].place(time));
        let into_world = heading * own.rotation.conjugate();
        let position: DVec3 = stage.actors[actor].origin + check::position("position", self.position)?;
        let apart =
            into_world * (theirs.translation - own.translation) + astray * offset * random.between(0.0, 1.0).sqrt();
        let scale = if random.below(2) == 0 { taller } else { 1.0 / taller };
        let partner = WorldTransform {
            position: position + apart.as_dvec3(),
            rotation: into_world * theirs.rotation * turned,
            scale,
        };
        let cast = [
            (actor, master, WorldTransform::new(position, heading)),
            (stage.find(&self.partner, actor)?, 1 - master, partner),
        ];
        for (index, (member, role, base)) in cast.into_iter().enumerate() {
            let (object, other) = (stage.object(member), stage.object(cast[1 - index].0));
            stage.world.teleport(object, base)?;
            if let Some(clip) = roles[role].clip() {
                let start = random.between(MEANWHILE[1], (clip.duration() - MEANWHILE[0]).max(MEANWHILE[1]));
                let speed = ((clip.duration() - start) / MEANWHILE[0]).clamp(0.0, 1.0);
                stage.world.play(
                    object,
                    clip,
                    &Play::default().at(start).with_speed(speed).with_transition(Transition::CUT),
                )?;
            }
            let request =
                InteractionRequest::new(interaction.kind()).as_role(roles[role].name()).with_partner(other).only_once();
            stage.world.set_interaction_requests(object, &[request])?;
            stage.actors[member].jumped_in = stage.frame + 1;
            stage.actors[member].signals.entry(ASKED).or_default().x += 1.0;
        }
        Ok(())
    }
}
