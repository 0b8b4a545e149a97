//! Why an interaction does not start. Reasons are worked out when asked for, so a frame pays nothing for them.

use super::scene::{Scene, Seen};
use super::search::{beyond_limits, meets_line};
use crate::base::handle::Object;
use crate::base::name::NameId;
use crate::interaction::measures::{COUNT, difference, is_angle};
use crate::interaction::participant::Participant;
use crate::interaction::place::wrapped;
use crate::interaction::set::Interaction;
use crate::interaction::terms::Member;

/// The rule that rejects a member.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RejectionReason {
    /// It is too near or too far.
    Distance = 0,
    /// It is not on the right side of the master.
    Angle = 1,
    /// It is turned the wrong way.
    Facing = 2,
    /// It is too slow or too fast.
    Speed = 3,
    /// The clip leads away from where its player is heading.
    Path = 4,
    /// It is too high or too low.
    Height = 5,
    /// It is due too soon or too late.
    Time = 6,
    /// It lacks a tag.
    MissingTag = 7,
    /// It has a tag that it must not.
    ForbiddenTag = 8,
    /// A value of it is out of range.
    Value = 9,
    /// It has not asked for the role.
    Unwilling = 10,
    /// It is claimed, paused, or has only just ended an interaction.
    Busy = 11,
    /// It cannot play the role's clip.
    Skeleton = 12,
    /// There is nothing of the role's sort.
    Nobody = 13,
    /// The host has vetoed the interaction.
    Vetoed = 14,
    /// The line ends before the point at which it would be met.
    PastTheEnd = 15,
    /// A request names a partner that has no part in it.
    Partner = 16,
    /// Every rule passes, but it is not what was chosen.
    Outranked = 17,
}

const MEASURED: [RejectionReason; COUNT] = [
    RejectionReason::Distance,
    RejectionReason::Angle,
    RejectionReason::Facing,
    RejectionReason::Speed,
    RejectionReason::Path,
    RejectionReason::Height,
    RejectionReason::Time,
];

impl RejectionReason {
    /// A few words for it.
    pub const fn name(self) -> &'static str {
        const NAMES: [&str; 18] = [
            "distance",
            "angle",
            "facing",
            "speed",
            "path",
            "height",
            "time",
            "missing tag",
            "forbidden tag",
            "value",
            "unwilling",
            "busy",
            "skeleton",
            "nobody",
            "vetoed",
            "past the end",
            "another partner",
            "outranked",
        ];
        NAMES[self as usize]
    }

    /// Whether its numbers are angles.
    pub const fn is_angle(self) -> bool {
        (self as usize) < COUNT && is_angle(self as usize)
    }
}

/// An interaction's nearest miss.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rejection {
    /// The interaction's stable id.
    pub interaction: NameId,
    /// The character that was tried as its master.
    pub master: Object,
    /// The index of the role that could not be filled.
    pub role: usize,
    /// What came nearest to filling it.
    pub member: Member,
    /// What stood in the way.
    pub reason: RejectionReason,
    /// The tag or the value concerned.
    pub name: NameId,
    /// What was measured, in metres, radians and seconds whatever the world's axes, with angles to the master's left.
    pub value: f32,
    /// The least and the most that any entry point would pass or, if the value is an angle or lies between those, that
    /// the nearest would.
    pub range: [f32; 2],
}

impl Rejection {
    /// What all entry points together accept of its measure, if it has one that is no angle.
    fn extent(&self, interaction: &Interaction) -> Option<[f32; 2]> {
        let measure = self.reason as usize;
        (measure < COUNT && !is_angle(measure)).then(|| interaction.extent(self.role, measure))
    }

    /// Whether its range is that of one entry point among several, of which another may accept the value.
    pub(crate) fn is_of_one_entry(&self, interaction: &Interaction) -> bool {
        let within = |[min, max]: [f32; 2]| (min..=max).contains(&self.value);
        interaction.entries.len() > 1 && self.extent(interaction).is_none_or(within)
    }
}

/// A rejection, and how far it is from passing.
type Miss = (f32, Rejection);

fn nearest(misses: impl Iterator<Item = Miss>) -> Option<Miss> {
    misses.min_by(|a, b| a.0.total_cmp(&b.0))
}

impl Scene {
    /// Appends a rejection for each interaction of the types that an object asks for, other than the one that it has.
    pub(crate) fn rejections(&self, object: Object, participant: &Participant, out: &mut Vec<Rejection>) {
        let Some(own) = self.find(object.into()).next() else { return };
        let (set, body) = (&participant.set, &self.bodies[own]);
        let has = participant
            .run
            .as_ref()
            .filter(|run| !run.leaving)
            .map(|run| run.id)
            .or(participant.choice.map(|it| it.interaction));
        let asked = |it: &&Interaction| {
            Some(it.id) != has && it.active().any(|role| body.request(it.kind, it.roles[role].id).is_some())
        };
        let peers = |&other: &usize| self.bodies[other].set.is_none() || self.bodies[other].set_hash == body.set_hash;
        for interaction in set.interactions.iter().filter(asked) {
            let leads = |&at: &usize| {
                self.bodies[at].request(interaction.kind, interaction.roles[interaction.master].id).is_some()
            };
            let apart = |at: usize| self.bodies[at].place.position.distance_squared(body.place.position);
            let master = (0..self.characters)
                .filter(peers)
                .filter(leads)
                .min_by(|&a, &b| apart(a).total_cmp(&apart(b)))
                .unwrap_or(own);
            let seen =
                (0..self.bodies.len()).filter(peers).filter_map(|at| self.see(master, at as u32, 0.0, f32::INFINITY));
            let seen: Vec<Seen> = seen.collect();
            let misses = (0..interaction.entries.len()).map(|entry| self.miss(interaction, entry, master, &seen));
            let Some((_, mut rejection)) = nearest(misses) else { continue };
            if let Some([min, max]) =
                rejection.extent(interaction).filter(|it| !(it[0]..=it[1]).contains(&rejection.value))
            {
                rejection.range = [if rejection.reason == RejectionReason::Height { min } else { min.max(0.0) }, max];
            }
            if participant.vetoes.iter().any(|veto| veto.0 == interaction.id && self.now < veto.1) {
                rejection = Rejection {
                    reason: RejectionReason::Vetoed,
                    ..self.blank(interaction, interaction.master, master)
                };
            }
            out.push(rejection);
        }
    }

    fn blank(&self, interaction: &Interaction, role: usize, master: usize) -> Rejection {
        let (master, member) = (self.bodies[master].object(), self.bodies[master].member);
        let (reason, name) = (RejectionReason::Outranked, NameId::NONE);
        Rejection { interaction: interaction.id, master, role, member, reason, name, value: 0.0, range: [0.0; 2] }
    }

    /// Fills each role with what suits it best. The miss is the first role's that fails, and is as far as all together.
    fn miss(&self, interaction: &Interaction, entry: usize, master: usize, seen: &[Seen]) -> Miss {
        let (mut cast, mut total, mut first) = (Vec::new(), 0.0, None);
        for &role in [interaction.master].iter().chain(&interaction.others) {
            let suited = seen.iter().filter(|seen| {
                let body = &self.bodies[seen.body as usize];
                (seen.body as usize == master) == (role == interaction.master)
                    && !cast.contains(&body.member)
                    && body.suits(interaction, role)
            });
            let nobody = Rejection {
                reason: RejectionReason::Nobody,
                member: Member::None,
                ..self.blank(interaction, role, master)
            };
            let (far, rejection) =
                nearest(suited.map(|seen| self.judge(interaction, entry, role, master, seen))).unwrap_or((1e6, nobody));
            cast.push(rejection.member);
            total += far;
            first = first.or((rejection.reason != RejectionReason::Outranked).then_some(rejection));
        }
        let mut passed = self.blank(interaction, interaction.master, master);
        let request = self.bodies[master].request(interaction.kind, interaction.roles[interaction.master].id);
        if let Some(request) = request.filter(|it| it.partner != Object::NULL && !cast.contains(&it.partner.into())) {
            (passed.reason, passed.member) = (RejectionReason::Partner, request.partner.into());
        }
        (total, first.unwrap_or(passed))
    }

    fn judge(&self, interaction: &Interaction, entry: usize, role: usize, master: usize, seen: &Seen) -> Miss {
        let (body, own, bands) =
            (&self.bodies[seen.body as usize], &interaction.roles[role], &interaction.bands(entry)[role]);
        let (mut far, mut rejection) =
            (0.0, Rejection { member: body.member, ..self.blank(interaction, role, master) });
        let slide =
            interaction.samples(interaction.entries[entry].frames.start)[role].slide * self.bodies[master].scale;
        if body.is_line() && own.share == 0.0 && !meets_line(body, seen, slide) {
            (far, rejection.reason) = (0.5, RejectionReason::PastTheEnd);
        }
        if let Some((measure, range)) = beyond_limits(own, bands, &seen.measures, 1.0) {
            (far, rejection) =
                (far + 0.5, Rejection { reason: MEASURED[measure], value: seen.measures[measure], range, ..rejection });
        }
        for (measure, band) in
            bands.iter().enumerate().rev().filter(|&(at, band)| band.rejects(at, seen.measures[at], 1.0))
        {
            let (value, reach) = (seen.measures[measure], band.reach(1.0));
            let centre = if is_angle(measure) { wrapped(band.centre) } else { band.centre };
            far += (difference(measure, value, centre).abs() - reach) / band.tolerance;
            rejection =
                Rejection { reason: MEASURED[measure], value, range: [centre - reach, centre + reach], ..rejection };
        }
        if let Some((reason, name)) = body.objection(interaction, role, self.bodies[master].object()) {
            let rule = own.rules.values.iter().find(|rule| reason == RejectionReason::Value && rule.0 == name);
            let (value, range) = rule.map_or((0.0, [0.0; 2]), |rule| (body.value(name), rule.1));
            // What merely stands nearby, such as a teammate or another kind of prop, says less than a true candidate.
            far += if reason == RejectionReason::MissingTag { 1e3 } else { 3.0 };
            rejection = Rejection { reason, name, value, range, ..rejection };
        }
        (far, rejection)
    }
}
