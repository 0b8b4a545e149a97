//! One master's best option. The rules pass or reject entry points, and the frames behind those that pass are ranked.

use std::cmp::Ordering;

use glam::Vec3;

use super::scene::{Body, Scene, Seen};
use crate::base::handle::Object;
use crate::base::limits::MAX_ROLES;
use crate::base::name::NameId;
use crate::interaction::measures::{Bands, Measures, PATH, SPEED, first_rejected, misfit};
use crate::interaction::participant::{Cast, Participant};
use crate::interaction::place::turned;
use crate::interaction::play::Run;
use crate::interaction::set::entries::{PATH_TIMES, Sample};
use crate::interaction::set::index::Group;
use crate::interaction::set::take::POSE_JOINTS;
use crate::interaction::set::{Interaction, InteractionSet, Role, RoleKind};
use crate::interaction::terms::Member;

/// The seconds ahead at which an approach is tried.
const HORIZONS: [f32; 14] = [0.0, 0.04, 0.1, 0.17, 0.25, 0.35, 0.45, 0.6, 0.75, 0.9, 1.1, 1.35, 1.65, 2.0];
/// The cost of waiting for a second.
const IMPATIENCE: f32 = 0.15;
/// By how much a running interaction must be bettered, and the seconds that it runs at least.
const SWITCH_MARGIN: f32 = 0.15;
const SHORTEST_RUN: f32 = 0.1;
/// With more than three roles, so many are tried in each from the third on. The casts in a throng are past counting.
const SHORTLIST: usize = 2;

/// An interaction, a frame and a cast.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Proposal {
    pub master: u32,
    pub interaction: u32,
    /// An index into the interaction's frames.
    pub frame: u32,
    pub bodies: [u32; MAX_ROLES],
    pub ahead: f32,
    pub preview: bool,
    priority: i32,
    /// The cost of the placement, and that with the pose's and the path's.
    fit: f32,
    cost: f32,
}

impl Proposal {
    pub fn starts(&self) -> bool {
        self.ahead == 0.0 && !self.preview
    }

    /// Better first. No two are equal, so the order in which they are found does not matter.
    fn rank(&self, other: &Self) -> Ordering {
        let rest = |it: &Self| (it.master, it.interaction, it.frame, it.bodies);
        other
            .priority
            .cmp(&self.priority)
            .then(self.cost.total_cmp(&other.cost))
            .then_with(|| rest(self).cmp(&rest(other)))
    }

    /// The order of claims: what starts now comes before what is only planned.
    pub fn precedence(&self, other: &Self) -> Ordering {
        other.starts().cmp(&self.starts()).then_with(|| self.rank(other))
    }

    /// A later pose is unknown, so moments are compared by placement alone.
    fn is_worth_waiting_for(&self, sooner: &Self) -> bool {
        let cost = |it: &Self| it.fit + IMPATIENCE * it.ahead;
        self.priority.cmp(&sooner.priority).then(cost(sooner).total_cmp(&cost(self))).is_gt()
    }
}

/// Working memory that serves master after master.
#[derive(Debug, Default)]
pub(crate) struct SearchScratch {
    neighbours: Vec<u32>,
    seen: Vec<Seen>,
}

struct Search<'a> {
    scene: &'a Scene,
    set: &'a InteractionSet,
    participant: &'a Participant,
    master: &'a Body,
    /// What is chosen or running, which is held to wider tolerances.
    held: Option<(NameId, u32, &'a Cast)>,
    /// What is running, and the cost that a switch must beat.
    running: Option<(&'a Run, f32)>,
    ahead: f32,
    seen: &'a [Seen],
    cast: [&'a Seen; MAX_ROLES],
    best: Option<Proposal>,
}

impl Scene {
    /// A participant's best option as a master.
    pub(crate) fn propose(&self, participant: &Participant, scratch: &mut SearchScratch) -> Option<Proposal> {
        let (index, set) = (participant.body as usize, &*participant.set);
        let master = &self.bodies[index];
        let run = participant.run.as_ref().filter(|run| !run.leaving);
        let free = [Object::NULL, master.object()].contains(&master.claimed_by) && !master.resting;
        if !free || run.is_some_and(|run| !run.may_requery(set) || run.age < SHORTEST_RUN) {
            return None;
        }
        let running = run.map(|run| (run, self.cost_of_going_on(run, set, index)));
        let chosen = participant.choice.as_ref().map(|choice| (choice.interaction, choice.frame, &choice.members));
        let held = run.map(|run| (run.id, u32::MAX, &run.members)).or(chosen).filter(|_| set.widening > 1.0);
        let wanted = |group: &&Group| match run {
            Some(run) => run.interaction(set).kind == group.kind,
            None => master.requests.iter().any(|request| request.kind == group.kind),
        };
        let (own, mut best) = (self.see(index, index as u32, 0.0, f32::INFINITY)?, None::<Proposal>);
        scratch.neighbours.reserve(self.bodies.len().saturating_sub(scratch.neighbours.len()));
        scratch.seen.reserve(self.bodies.len().saturating_sub(scratch.seen.len()));
        for group in set.groups.iter().filter(wanted) {
            let farthest = if run.is_some() { 0.0 } else { group.approach };
            let reach = if self.exhaustive { f32::INFINITY } else { group.reach };
            self.neighbours(index, group.reach, farthest, &mut scratch.neighbours);
            for ahead in HORIZONS.into_iter().take_while(|&ahead| ahead <= farthest) {
                scratch.seen.clear();
                scratch.seen.extend(scratch.neighbours.iter().filter_map(|&body| self.see(index, body, ahead, reach)));
                let (seen, cast) = (&scratch.seen[..], [&own; MAX_ROLES]);
                let mut search =
                    Search { scene: self, set, participant, master, held, running, ahead, seen, cast, best: None };
                for partner in seen {
                    if self.exhaustive {
                        group.interactions.iter().for_each(|&index| search.attempt(index as usize, &own, partner));
                    } else {
                        group.visit(&own.measures, &partner.measures, |index| search.attempt(index, &own, partner));
                    }
                }
                let wins = |new: &Proposal| {
                    best.is_none_or(|old| {
                        if old.ahead == new.ahead { new.rank(&old).is_lt() } else { new.is_worth_waiting_for(&old) }
                    })
                };
                best = search.best.filter(wins).or(best);
            }
        }
        best
    }

    /// How badly a running interaction fits its ghosts and its partners now. It is infinite once a rule is broken.
    fn cost_of_going_on(&self, run: &Run, set: &InteractionSet, master: usize) -> f32 {
        let interaction = run.interaction(set);
        let nearest = interaction.frames.partition_point(|&frame| interaction.time_of(frame) < run.time);
        let samples = interaction.samples(nearest.min(interaction.frames.len() - 1));
        let cost = |role: usize| {
            let bands = interaction.bands_at(role, run.time);
            let seen =
                self.find(run.members[role]).filter_map(|body| self.see(master, body as u32, 0.0, f32::INFINITY));
            // How a follower moves is the interaction's own doing.
            let led = interaction.roles[role].kind == RoleKind::Character && !interaction.roles[role].keeps_path;
            let seen = seen.map(|mut seen| {
                [SPEED, PATH].into_iter().filter(|_| led).for_each(|measure| seen.measures[measure] = f32::NAN);
                seen
            });
            let passing = seen.filter(|seen| first_rejected(&bands, &seen.measures, set.widening).is_none());
            let cost = |seen: Seen| {
                misfit(&bands, &seen.measures)
                    + pose_cost(&interaction.roles[role], &samples[role], &self.bodies[seen.body as usize])
            };
            passing.map(cost).fold(f32::INFINITY, f32::min)
        };
        interaction.others.iter().map(|&role| cost(role)).sum::<f32>() / interaction.others.len() as f32
    }
}

/// The first measure that is outside a role's own least and most, with those.
#[inline]
pub(super) fn beyond_limits(
    role: &Role,
    bands: &Bands,
    measures: &Measures,
    widening: f32,
) -> Option<(usize, [f32; 2])> {
    role.rules.limits.iter().copied().find(|&(measure, [min, max])| {
        let slack = bands[measure].tolerance * (widening - 1.0);
        measures[measure] < min - slack || measures[measure] > max + slack
    })
}

/// Whether the point at which a line would be met lies between its ends.
pub(super) fn meets_line(body: &Body, seen: &Seen, slide: f32) -> bool {
    let level = body.line.with_y(0.0);
    let met = (seen.place.point(Vec3::X * slide) - body.place.position).as_vec3();
    // A master beyond an end sees the end itself, which the margin keeps out.
    (0.01..level.length() - 0.01).contains(&(met.dot(level) / level.length()))
}

fn pose_cost(role: &Role, sample: &Sample, body: &Body) -> f32 {
    // 0.5 m at one joint costs as much as a whole tolerance, and so do 5 m/s.
    const WEIGHTS: [f32; 2] = [4.0, 0.04];
    let Some((wanted, pose)) = sample.pose.as_deref().zip(body.pose.as_ref()) else { return 0.0 };
    let part = |index: usize| WEIGHTS[index / POSE_JOINTS] * wanted[index].distance_squared(pose[index]);
    role.pose_weight * (0..wanted.len()).map(part).sum::<f32>() / POSE_JOINTS as f32
}

fn path_cost(role: &Role, sample: &Sample, body: &Body) -> f32 {
    if role.path_weight == 0.0 {
        return 0.0;
    }
    let velocity = turned(body.velocity.with_y(0.0), -body.place.yaw) / body.scale;
    role.path_weight
        * sample.path.iter().zip(PATH_TIMES).map(|(at, time)| at.distance_squared(velocity * time)).sum::<f32>()
}

impl<'a> Search<'a> {
    #[inline]
    fn body(&self, seen: &Seen) -> &'a Body {
        &self.scene.bodies[seen.body as usize]
    }

    #[inline]
    fn is_held(&self, interaction: &Interaction, role: usize, seen: &Seen) -> bool {
        self.held.is_some_and(|(id, _, members)| id == interaction.id && members[role] == self.body(seen).member)
    }

    #[inline]
    fn accepts(&self, interaction: &Interaction, role: usize, seen: &Seen) -> bool {
        let body = self.body(seen);
        body.suits(interaction, role) && body.objection(interaction, role, self.master.object()).is_none()
    }

    #[inline]
    fn passes(&self, interaction: &Interaction, entry: usize, role: usize, seen: &Seen) -> bool {
        let widening = if self.is_held(interaction, role, seen) { self.set.widening } else { 1.0 };
        let bands = &interaction.bands(entry)[role];
        first_rejected(bands, &seen.measures, widening).is_none()
            && beyond_limits(&interaction.roles[role], bands, &seen.measures, widening).is_none()
    }

    /// Tries an interaction with a partner in its first other role.
    fn attempt(&mut self, index: usize, own: &'a Seen, partner: &'a Seen) {
        let interaction = &self.set.interactions[index];
        let (master, first) = (interaction.master, interaction.others[0]);
        let vetoed = |veto: &(NameId, f64)| veto.0 == interaction.id && self.scene.now < veto.1;
        let open = self.ahead <= interaction.approach && !self.participant.vetoes.iter().any(vetoed);
        if open && self.accepts(interaction, master, own) && self.accepts(interaction, first, partner) {
            self.cast = [own; MAX_ROLES];
            self.cast[first] = partner;
            for entry in 0..interaction.entries.len() {
                if self.passes(interaction, entry, first, partner) && self.passes(interaction, entry, master, own) {
                    self.fill(index, entry, 1);
                }
            }
        }
    }

    /// Tries those that pass in each of the other roles, once some are filled.
    fn fill(&mut self, index: usize, entry: usize, filled: usize) {
        let interaction = &self.set.interactions[index];
        let Some(&role) = interaction.others.get(filled) else { return self.rank_frames(index, entry) };
        let mut shortlist = [None::<(_, &Seen)>; SHORTLIST];
        for seen in self.seen {
            let member = self.body(seen).member;
            let cast = interaction.others[..filled].iter().any(|&other| self.body(self.cast[other]).member == member);
            if cast || !self.passes(interaction, entry, role, seen) || !self.accepts(interaction, role, seen) {
                continue;
            }
            if interaction.others.len() <= 2 {
                self.cast[role] = seen;
                self.fill(index, entry, filled + 1);
                continue;
            }
            let asked_for = self.master.requests.iter().any(|request| Member::from(request.partner) == member);
            let misfit = misfit(&interaction.bands(entry)[role], &seen.measures);
            let mut next = Some(((!asked_for, !self.is_held(interaction, role, seen), misfit, seen.body), seen));
            for listed in &mut shortlist {
                if next.is_some_and(|next| listed.is_none_or(|listed| next.0 < listed.0)) {
                    std::mem::swap(listed, &mut next);
                }
            }
        }
        for (_, seen) in shortlist.into_iter().flatten() {
            self.cast[role] = seen;
            self.fill(index, entry, filled + 1);
        }
    }

    fn rank_frames(&mut self, index: usize, entry: usize) {
        let interaction = &self.set.interactions[index];
        let (roles, cast) = (&interaction.roles, self.cast);
        let has = |member: Member| cast[..roles.len()].iter().any(|seen| self.body(seen).member == member);
        let mut requests =
            interaction.active().filter_map(|role| self.body(cast[role]).request(interaction.kind, roles[role].id));
        if requests.clone().any(|request| request.partner != Object::NULL && !has(request.partner.into())) {
            return;
        }
        let preview = requests.any(|request| request.preview);
        let mut bar = f32::INFINITY;
        if let Some((run, cost)) = self.running {
            let playing = run.interaction(self.set);
            let kept = |role: usize| interaction.active().any(|own| self.body(cast[own]).member == run.members[role]);
            // Only a broken rule sends it to another of its own frames, or to something lesser.
            bar = match interaction.priority.cmp(&playing.priority) {
                _ if preview || !playing.active().all(kept) => return,
                Ordering::Greater => f32::INFINITY,
                Ordering::Equal if interaction.id != playing.id => cost - SWITCH_MARGIN,
                _ if cost.is_infinite() => cost,
                _ => return,
            };
        }
        let held = self.running.is_none() && (0..roles.len()).all(|role| self.is_held(interaction, role, cast[role]));
        'frames: for frame in interaction.entries[entry].frames.clone() {
            let (mut fit, mut likeness) = (0.0, 0.0);
            for ((role, sample), seen) in roles.iter().zip(interaction.samples(frame)).zip(cast) {
                let body = self.body(seen);
                if body.is_line() && role.share == 0.0 && !meets_line(body, seen, sample.slide * self.master.scale) {
                    continue 'frames;
                }
                fit += misfit(&sample.bands, &seen.measures);
                likeness +=
                    path_cost(role, sample, body) + if self.ahead == 0.0 { pose_cost(role, sample, body) } else { 0.0 };
            }
            let [mut fit, mut cost] = [fit, fit + likeness].map(|sum| sum / interaction.others.len() as f32);
            if held {
                // Errors count against the wider tolerances, and a margin holds a choice whose errors are near 0.
                let (widening, same_frame) =
                    (self.set.widening, self.held.is_some_and(|it| it.1 == interaction.frames[frame]));
                let margin = 0.1 * (widening - 1.0);
                fit = fit / (widening * widening) - margin;
                cost = cost / (widening * widening) - if same_frame { 2.0 * margin } else { margin };
            }
            let proposal = Proposal {
                master: self.participant.body,
                interaction: index as u32,
                frame: frame as u32,
                bodies: cast.map(|seen| seen.body),
                ahead: self.ahead,
                priority: interaction.priority,
                preview,
                fit,
                cost,
            };
            if cost < bar && self.best.is_none_or(|best| proposal.rank(&best).is_lt()) {
                self.best = Some(proposal);
            }
        }
    }
}
