//! Keeping the members of a running interaction together, and letting them go.

use super::{Matcher, Members};
use crate::base::error::{Result, ensure, error};
use crate::base::event::EventKind;
use crate::base::handle::Object;
use crate::base::limits::MAX_STEP;
use crate::interaction::measures::STILL;
use crate::interaction::participant::Participant;
use crate::interaction::terms::Member;

impl Matcher {
    /// Ends an object's part if a member that it needs is gone, or if its player steers away within the exit.
    pub fn review(&self, object: Object, teleported: bool, now: f64, members: &mut impl Members) {
        let Some(Participant { set, run: Some(run), intent, .. }) = members.get(object) else { return };
        if run.leaving {
            return;
        }
        let (interaction, cast, id, time) = (run.interaction(set), run.members, run.id, run.time);
        let (may_exit, partners) = (time >= interaction.exit[0], run.partners(set));
        let steers = intent.is_some_and(|intent| intent.length() > STILL) && !run.role(set).keeps_path;
        let locator_gone = interaction.roles.iter().zip(cast).any(|(role, member)| {
            let needed = role.mark().is_some_and(|mark| role.is_claimed() && time + 0.1 < mark.time);
            matches!(member, Member::Locator { id } if needed && self.locators.of(id).is_empty())
        });
        let mut plays = |other: Object| {
            members
                .get(other)
                .and_then(|it| it.run.as_ref())
                .is_some_and(|run| !run.leaving && run.id == id && run.members == cast)
        };
        if !may_exit && (teleported || locator_gone || !partners.iter().all(|&other| plays(other))) {
            end_all(object, EventKind::InteractionAborted, now, members);
        } else if let Some(participant) = members.get(object).filter(|_| may_exit && (steers || teleported)) {
            participant.end(object, EventKind::InteractionEnded, now);
        }
    }

    /// Gives an object's run its master's clock and, if a member keeps its path, an origin that follows that one.
    pub fn keep_together(&mut self, object: Object, members: &mut impl Members) {
        let Some(Participant { set, run: Some(run), .. }) = members.get(object) else { return };
        if !run.leaving {
            let master = run.master(set);
            let roles = run.interaction(set).roles.iter().zip(run.members);
            let held = roles.filter(|(role, _)| role.is_claimed() && role.mark().is_some());
            held.for_each(|(_, member)| self.scene.claim(member, master));
            synchronise(object, members);
        }
    }

    /// Aborts what an object is playing, for all of its members.
    pub fn cancel(object: Object, now: f64, members: &mut impl Members) {
        end_all(object, EventKind::InteractionAborted, now, members);
    }

    /// Drops what an object has chosen or started, and keeps its members from choosing that again for some seconds.
    pub fn veto(object: Object, seconds: f32, now: f64, members: &mut impl Members) -> Result<()> {
        ensure!((0.0..=MAX_STEP).contains(&seconds), InvalidArgument, "a veto lasts 0 to {MAX_STEP} s, not {seconds}");
        let chosen = members.get(object).and_then(|it| {
            let run = it.run.as_ref().filter(|run| !run.leaving).map(|run| (run.id, run.members));
            Some((it.set.clone(), run.or(it.choice.map(|choice| (choice.interaction, choice.members)))?))
        });
        let (set, (id, cast)) = chosen.ok_or_else(|| error!(NotFound, "the object has chosen no interaction"))?;
        end_all(object, EventKind::InteractionAborted, now, members);
        for other in set.find(id).into_iter().flat_map(|it| it.active()).filter_map(|role| cast[role].object()) {
            let Some(participant) = members.get(other) else { continue };
            participant.veto(id, now + f64::from(seconds));
            // Nothing else is held against them.
            (participant.choice, participant.rests_until) = (None, 0.0);
        }
        Ok(())
    }
}

/// Ends an object's run, and that of each partner that is still in it.
pub(super) fn end_all(object: Object, kind: EventKind, now: f64, members: &mut impl Members) {
    let Some(Participant { set, run: Some(run), .. }) = members.get(object).filter(|it| it.is_playing()) else {
        return;
    };
    let (id, cast) = (run.id, run.members);
    for partner in run.partners(set) {
        let same = |it: &&mut Participant| it.run.as_ref().is_some_and(|run| run.id == id && run.members == cast);
        members.get(partner).filter(same).into_iter().for_each(|participant| participant.end(partner, kind, now));
    }
}

/// Hands what an object decides for the whole cast to each of its partners: a master's pace, a leader's place.
pub(super) fn synchronise(object: Object, members: &mut impl Members) {
    let Some(Participant { set, run: Some(run), .. }) = members.get(object) else { return };
    let (set, id, cast, partners) = (set.clone(), run.id, run.members, run.partners(set));
    let interaction = run.interaction(&set);
    let leader = interaction.leader().and_then(|role| cast[role].object());
    let lead = leader.and_then(|leader| members.get(leader)).map(|it| it.senses.place.moved(it.senses.expected));
    let pace = cast[interaction.master].object().and_then(|master| members.get(master)).map(|it| it.senses.pace);
    for partner in partners {
        if let Some(run) =
            members.get(partner).and_then(|it| it.run.as_mut()).filter(|run| run.id == id && run.members == cast)
        {
            (run.lead, run.pace) = (lead, pace.unwrap_or(run.pace));
        }
    }
}
