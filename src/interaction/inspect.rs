//! What a participant is doing, as a status, as words and as lines.

use glam::{DVec3, Vec3};

use super::matcher::reasons::{Rejection, RejectionReason};
use super::participant::Participant;
use super::place::Place;
use super::terms::{InteractionStage, InteractionStart, InteractionStatus, Member};
use super::{Interaction, Locator, Locators, RoleKind};
use crate::base::debug::{DebugDraw, Decision, Overlay};
use crate::base::transform::WorldTransform;

const PLANNED: u32 = 0xff_b0_20;
const PLAYING: u32 = 0x30_d0_70;
const LOCATOR: u32 = 0x40_a0_ff;
const GHOST: u32 = 0xc0_80_ff;
/// The most rejections that an explanation lists.
const LISTED: usize = 8;

impl Participant {
    pub fn status(&self) -> Option<InteractionStatus> {
        let playing = self.run.as_ref().map(|run| {
            let (interaction, role) = (run.interaction(&self.set), usize::from(run.part));
            let origin = Some(run.staging.origin.transform());
            InteractionStatus {
                stage: if run.leaving { InteractionStage::Leaving } else { InteractionStage::Playing },
                start: InteractionStart { interaction: run.id, frame: run.frame, members: run.members, origin },
                role,
                time: run.time,
                wait: 0.0,
                weight: run.weight(),
                control: if interaction.roles[role].keeps_path { 0.0 } else { run.control() },
                place: run.staging.place(interaction, role, run.time).transform(),
            }
        });
        playing.or_else(|| {
            let choice = self.choice.as_ref()?;
            let (interaction, frame, members) = (choice.interaction, choice.frame, choice.members);
            Some(InteractionStatus {
                stage: if choice.wait > 0.0 { InteractionStage::Approaching } else { InteractionStage::Offered },
                start: InteractionStart { interaction, frame, members, origin: Some(choice.origin.transform()) },
                role: choice.role.into(),
                time: self.set.find(interaction)?.time_of(frame),
                wait: choice.wait,
                weight: 0.0,
                control: 0.0,
                place: choice.goal.transform(),
            })
        })
    }

    pub fn explain(&self, rejections: &[Rejection], decisions: &mut Vec<Decision>) {
        if let Some((status, interaction)) =
            self.status().and_then(|it| Some((it, self.set.find(it.start.interaction)?)))
        {
            let (role, frame) = (interaction.roles[status.role].name(), status.start.frame);
            let detail = match status.stage {
                InteractionStage::Offered => format!("offered as {role}, from frame {frame}"),
                InteractionStage::Approaching => {
                    format!("approaching as {role}: frame {frame} in {:.2} s", status.wait)
                }
                InteractionStage::Playing => {
                    format!("as {role}, entered at frame {frame}, now at {:.2} s", status.time)
                }
                InteractionStage::Leaving => format!("leaving as {role}"),
            };
            decisions.push(Decision {
                source: "interaction".into(),
                choice: interaction.name().into(),
                weight: status.weight,
                detail,
            });
        }
        for rejection in rejections.iter().take(LISTED) {
            let Some(interaction) = self.set.find(rejection.interaction) else { continue };
            let detail =
                format!("{}: {}", interaction.roles[rejection.role].name(), self.in_words(interaction, rejection));
            decisions.push(Decision {
                source: "rejected".into(),
                choice: interaction.name().into(),
                weight: 0.0,
                detail,
            });
        }
        if rejections.len() > LISTED {
            let choice = format!("{} more", rejections.len() - LISTED);
            decisions.push(Decision { source: "rejected".into(), choice, weight: 0.0, detail: String::new() });
        }
    }

    fn in_words(&self, interaction: &Interaction, rejection: &Rejection) -> String {
        let Rejection { reason, value, range: [min, max], .. } = *rejection;
        let (name, rule) = (self.set.name_of(rejection.name).unwrap_or_default(), reason.name());
        let shown = |value: f32| match value {
            _ if value.abs() > 1e6 => "any".into(),
            _ if reason.is_angle() => format!("{:.0}°", value.to_degrees()),
            _ => format!("{value:.2}"),
        };
        let measured = |what: &str| format!("{what} is {}, outside {} to {}", shown(value), shown(min), shown(max));
        let role = &interaction.roles[rejection.role];
        match reason {
            RejectionReason::Unwilling => {
                format!("the best candidate has not asked for this role of \"{}\"", interaction.kind())
            }
            RejectionReason::Busy => "the best candidate is claimed, paused, or resting after an interaction".into(),
            RejectionReason::Skeleton => {
                let (clip, skeleton) = role.clip().map_or(("", ""), |clip| (clip.name(), clip.skeleton().name()));
                format!("the best candidate cannot play \"{clip}\", which needs the joints of skeleton \"{skeleton}\"")
            }
            RejectionReason::Nobody => match role.mark() {
                Some(mark) if mark.line => "the world has no line locator".into(),
                Some(mark) if mark.timed => "the world has no timed locator that is still to come".into(),
                Some(_) => "the world has no fixed point locator".into(),
                None => "no other character with this interaction set is left to fill it".into(),
            },
            RejectionReason::Vetoed => "the host has vetoed it".into(),
            RejectionReason::PastTheEnd => "the line ends before the point at which it would be met".into(),
            RejectionReason::Partner => "the request names a partner that has no part in it".into(),
            RejectionReason::Outranked => "every rule passes, but it is not what was chosen".into(),
            RejectionReason::MissingTag | RejectionReason::ForbiddenTag => format!("{rule} \"{name}\""),
            RejectionReason::Value => measured(name),
            _ if rejection.is_of_one_entry(interaction) => measured(rule) + " at the nearest entry point",
            _ => measured(rule),
        }
    }

    /// Draws its way into place, its path through the take, its ghosts and locators, and its contacts.
    pub fn draw(&self, base: &WorldTransform, locators: &Locators, draw: &mut DebugDraw) {
        let Some(status) = self.status() else { return };
        let color = if self.run.is_some() { PLAYING } else { PLANNED };
        draw.line(Overlay::Trajectories, base.position, status.place.position, color);
        arrow(draw, Place::of(&status.place), color);
        for member in status.start.members {
            let Member::Locator { id } = member else { continue };
            for Locator { position, line, .. } in locators.of(id).iter().map(|placed| placed.locator) {
                draw.cross(Overlay::Contacts, position, 0.04, LOCATOR);
                if line != Vec3::ZERO {
                    draw.line(Overlay::Contacts, position, position + line.as_dvec3(), LOCATOR);
                }
            }
        }
        let Some(run) = self.run.as_ref().filter(|run| !run.leaving) else { return };
        let interaction = run.interaction(&self.set);
        let ahead = |step: u8| {
            run.staging.place(interaction, status.role, (run.time + 0.1 * f32::from(step)).min(interaction.end()))
        };
        (0..10)
            .for_each(|step| draw.line(Overlay::Trajectories, ahead(step).position, ahead(step + 1).position, PLAYING));
        for role in (0..interaction.roles.len()).filter(|&role| interaction.roles[role].kind == RoleKind::Ghost) {
            arrow(draw, run.staging.place(interaction, role, run.time), GHOST);
        }
        for contact in interaction.contacts.iter().filter(|contact| contact.weight(run.time) > 0.0) {
            let ends = contact.points.iter().zip(run.targets(interaction, contact));
            ends.filter(|end| end.0.role == status.role)
                .for_each(|(_, at)| draw.cross(Overlay::Contacts, at, 0.06, PLAYING));
        }
    }
}

fn arrow(draw: &mut DebugDraw, place: Place, color: u32) {
    let corners: [DVec3; 3] =
        [[0.0, 0.01, 0.25], [0.12, 0.01, -0.1], [-0.12, 0.01, -0.1]].map(|at| place.point(at.into()));
    (0..3).for_each(|corner| draw.line(Overlay::Trajectories, corners[corner], corners[(corner + 1) % 3], color));
}
