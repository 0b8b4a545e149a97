//! Laying the takes over the world, and starting them.

use glam::{DVec3, Vec3};

use super::supervise::end_all;
use super::{Matcher, Members, Scene};
use crate::base::error::{Result, ensure, error};
use crate::base::event::EventKind;
use crate::base::handle::Object;
use crate::base::limits::MAX_ROLES;
use crate::base::name::NameId;
use crate::interaction::participant::{Cast, Choice};
use crate::interaction::place::{Place, turned, wrapped};
use crate::interaction::play::Staging;
use crate::interaction::set::{Interaction, InteractionSet, RoleKind};
use crate::interaction::terms::{InteractionStart, Member};
use crate::rig::analysis::Travel;

/// An interaction at a frame, with its cast and its place in the world.
pub(super) struct Layout {
    frame: u32,
    members: Cast,
    staging: Staging,
}

impl Layout {
    /// Places the takes so that each role has its share of the way to go, some seconds from now.
    pub fn new(scene: &Scene, interaction: &Interaction, frame: u32, bodies: [u32; MAX_ROLES], ahead: f32) -> Self {
        let (roles, time, master) =
            (&interaction.roles, interaction.time_of(frame), bodies[interaction.master] as usize);
        let body = |role: usize| &scene.bodies[bodies[role] as usize];
        let sizes = std::array::from_fn(|role| body(role).scale);
        let scale = interaction.active().map(|role| sizes[role]).sum::<f32>() / interaction.active().count() as f32;
        let live: [Place; MAX_ROLES] = std::array::from_fn(|role| {
            scene.see(master, bodies[role], ahead, f32::INFINITY).map_or(body(role).place, |seen| seen.place)
        });
        let leader = roles[interaction.master].travel(time).offset;
        let taken = |role: usize| match roles[role].mark() {
            Some(mark) => Travel { offset: mark.nearest(leader), yaw: mark.yaw },
            None => roles[role].travel(time),
        };
        // A locator cannot give way at all, and a share of 0 only to a locator.
        let firmness = |role: usize| match roles[role].share {
            0.0 if roles[role].kind == RoleKind::Locator => 1e12,
            share => 1.0 / f64::from(share).max(1e-6),
        };
        let mean = |value: &dyn Fn(usize) -> DVec3| {
            let known = (0..roles.len()).map(|role| (value(role), firmness(role))).filter(|it| it.0.is_finite());
            let (sum, total) = known.fold((DVec3::ZERO, 0.0), |(sum, total), it| (sum + it.0 * it.1, total + it.1));
            sum / total
        };
        let turn = |role: usize| live[role].yaw - taken(role).yaw;
        let first = turn(interaction.master);
        let yaw = wrapped(first + mean(&|role| DVec3::splat(wrapped(turn(role) - first).into())).x as f32);
        let home = live[interaction.master].position;
        let origin_for = |role: usize| live[role].position - home - turned(taken(role).offset * scale, yaw).as_dvec3();
        // Characters stay on their own ground. Limbs reach up or down for the rest.
        let origin = Place { position: home + mean(&origin_for).with_y(0.0), yaw };
        let mut staging = Staging { origin, scale, sizes, shifts: [Vec3::ZERO; MAX_ROLES], rate: 1.0, rate_until: 0.0 };
        for (role, own) in roles.iter().enumerate() {
            staging.shifts[role] = match own.mark() {
                Some(_) => (live[role].position - origin.point(taken(role).offset * scale)).as_vec3(),
                None => Vec3::Y * (live[role].position.y - home.y) as f32,
            };
            if let Some(mark) = own.mark().filter(|mark| mark.timed && mark.time > time) {
                let rate = (mark.time - time) / (body(role).due - ahead).max(1e-3);
                (staging.rate, staging.rate_until) = (rate.clamp(0.25, 4.0), mark.time);
            }
        }
        let members = std::array::from_fn(|role| if role < roles.len() { body(role).member } else { Member::None });
        Self { frame, members, staging }
    }

    pub fn choice(&self, interaction: &Interaction, role: usize, wait: f32) -> (Object, Choice) {
        let goal = self.staging.place(interaction, role, interaction.time_of(self.frame));
        let (frame, members, origin) = (self.frame, self.members, self.staging.origin);
        let (own, time) = (&interaction.roles[role], interaction.time_of(frame));
        let taken = own.take().filter(|_| own.share > 0.0).map(|take| take.velocity(time - 0.05, time + 0.05));
        let velocity = taken.map(|velocity| turned(velocity * self.staging.scale, origin.yaw));
        let choice =
            Choice { interaction: interaction.id, frame, members, role: role as u8, wait, origin, goal, velocity };
        (members[role].object().unwrap_or_default(), choice)
    }

    pub fn start(&self, set: &InteractionSet, index: usize, members: &mut impl Members) {
        let interaction = &set.interactions[index];
        for role in interaction.active() {
            let Some(object) = self.members[role].object() else { continue };
            let Some(participant) = members.get(object) else { continue };
            let answered = [NameId::NONE, interaction.roles[role].id];
            participant.requests.retain(|it| !(it.once && it.kind == interaction.kind && answered.contains(&it.role)));
            participant.begin(object, (index, role), self.frame, self.members, self.staging);
        }
        super::supervise::synchronise(self.members[interaction.master].object().unwrap_or_default(), members);
    }
}

impl Matcher {
    /// Starts an interaction whatever the rules say. The scene must be up to date.
    pub fn force(&mut self, start: &InteractionStart, members: &mut impl Members) -> Result<()> {
        let scene = &self.scene;
        let first = start.members.iter().find_map(|member| member.object());
        let first = first.ok_or_else(|| error!(InvalidArgument, "no member is a character"))?;
        let set = members
            .get(first)
            .ok_or_else(|| error!(NotFound, "its first character has no interaction set"))?
            .set
            .clone();
        set.check_among("interaction", start.interaction, set.interactions.iter().map(Interaction::name))?;
        let index = set.index_of(start.interaction).unwrap_or_default();
        let (interaction, frame) = (&set.interactions[index], start.frame);
        let (name, roles, time) = (interaction.name(), &interaction.roles, frame as f32 / interaction.fps);
        let inside = time > interaction.trim[0] - 1e-3 && time < interaction.exit[1];
        let fps = interaction.fps;
        let (least, most) =
            (((interaction.trim[0] - 1e-3) * fps).floor() + 1.0, (interaction.exit[1] * fps - 1e-3).ceil() - 1.0);
        ensure!(
            inside,
            InvalidArgument,
            "frame {frame} is outside interaction \"{name}\", which has frames {least} to {most}, counted at {fps} a second"
        );
        let spare = start.members[roles.len()..].iter().any(|&member| member != Member::None);
        ensure!(!spare, InvalidArgument, "interaction \"{name}\" has only {} roles", roles.len());
        let mut bodies = [scene.find(first.into()).start as u32; MAX_ROLES];
        for (index, role) in roles.iter().enumerate() {
            let (member, name) = (start.members[index], role.name());
            ensure!(member != Member::None, InvalidArgument, "role \"{name}\" has no member");
            ensure!(
                !start.members[..index].contains(&member),
                InvalidArgument,
                "role \"{name}\" has another role's member"
            );
            let due = role.mark().map_or(0.0, |mark| mark.time - time);
            let suited = scene.find(member).filter(|&body| scene.bodies[body].suits(interaction, index));
            let lateness = |body: usize| (scene.bodies[body].due - due).abs();
            let body = suited.min_by(|&a, &b| lateness(a).total_cmp(&lateness(b))).ok_or_else(|| match role.kind {
                RoleKind::Locator => {
                    error!(NotFound, "role \"{name}\" needs one of the world's locators, of its own sort")
                }
                _ => error!(NotFound, "role \"{name}\" needs a character with an interaction set"),
            })?;
            let (found, leader) = (&scene.bodies[body], &scene.bodies[scene.find(first.into()).start]);
            if let Some(take) = role.take().filter(|_| role.kind == RoleKind::Character) {
                ensure!(
                    found.set_hash == leader.set_hash,
                    Mismatch,
                    "role \"{name}\" has a character with another set"
                );
                let clip = take.clip.name();
                ensure!(
                    take.layout == found.layout,
                    Mismatch,
                    "role \"{name}\" has a character that cannot play \"{clip}\""
                );
            }
            bodies[index] = body as u32;
        }
        let mut layout = Layout::new(scene, interaction, frame, bodies, 0.0);
        if let Some(origin) = &start.origin {
            layout.staging.origin = Place::of(origin);
        }
        for object in interaction.active().filter_map(|role| start.members[role].object()) {
            // Whoever is left behind by those that are taken is let go. One that is taken with all its partners switches.
            let run = members
                .get(object)
                .and_then(|it| it.run.as_ref().filter(|run| !run.leaving).map(|run| run.partners(&it.set)));
            let taken = |other: &Object| interaction.active().any(|role| start.members[role] == Member::from(*other));
            if run.is_some_and(|partners| !partners.iter().all(taken)) {
                end_all(object, EventKind::InteractionAborted, scene.now, members);
            }
        }
        layout.start(&set, index, members);
        Ok(())
    }
}
