//! Everybody and everything that can fill a role, as of the start of a frame, with a grid to find neighbours in.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use smallvec::SmallVec;

use super::reasons::RejectionReason;
use crate::base::asset::AssetType;
use crate::base::handle::Object;
use crate::base::limits::{MAX_TAGS, MAX_VALUES};
use crate::base::name::NameId;
use crate::base::transform::WorldTransform;
use crate::interaction::locators::{Locators, Placed};
use crate::interaction::measures::{Measures, Sighting, course};
use crate::interaction::participant::{Participant, Requests};
use crate::interaction::place::{Place, heading};
use crate::interaction::set::take::PoseFeatures;
use crate::interaction::set::{Interaction, InteractionSet, RoleKind};
use crate::interaction::terms::{InteractionRequest, Member};

/// Metres a second. A base that the host has set far away seems to move at any speed for some frames.
const FASTEST_IN_GRID: f32 = 25.0;

/// A character or a locator. What every neighbour reads comes first.
#[derive(Debug, Default)]
pub(crate) struct Body {
    pub member: Member,
    /// A locator that faces no way has a yaw of NaN.
    pub place: Place,
    pub scale: f32,
    /// What it is expected to go on at: its player's wish, or else its own velocity.
    pub velocity: Vec3,
    pub speed: f32,
    pub course: f32,
    pub line: Vec3,
    pub due: f32,
    /// The content hash of a character's set.
    pub set_hash: u64,
    pub layout: u64,
    /// The master of what has claimed it, or null.
    pub claimed_by: Object,
    /// One that is playing goes along with whatever its master switches to.
    pub playing: bool,
    /// Whether it is paused, or has only just ended something.
    pub resting: bool,
    pub requests: Requests,
    pub tags: SmallVec<[NameId; MAX_TAGS]>,
    pub values: SmallVec<[(NameId, f32); MAX_VALUES]>,
    pub pose: Option<PoseFeatures>,
    pub set: Option<Arc<InteractionSet>>,
}

/// A body as one master sees it at one moment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Seen {
    pub body: u32,
    /// For a line, its point that is nearest the master.
    pub place: Place,
    pub measures: Measures,
}

#[derive(Debug, Default)]
pub(crate) struct Scene {
    /// Characters by their slots, then locators by their ids.
    pub bodies: Vec<Body>,
    pub characters: usize,
    /// The world's time at the start of the frame.
    pub now: f64,
    /// Whether to try everything, with no grid and no index.
    pub exhaustive: bool,
    /// Every body but those that are `everywhere`, sorted by its cell.
    cells: Vec<((i64, i64), u32)>,
    cell_size: f64,
    /// Lines, and characters so fast that looking out for them would widen everybody's search.
    everywhere: Vec<u32>,
    /// Of those in the cells.
    top_speed: f32,
}

impl Body {
    fn of_locator(placed: &Placed, now: f64) -> Self {
        let locator = &placed.locator;
        let faces = locator.facing.with_y(0.0).length_squared() > 1e-12;
        Self {
            member: Member::Locator { id: placed.id },
            place: Place { position: locator.position, yaw: if faces { heading(locator.facing) } else { f32::NAN } },
            scale: 1.0,
            speed: f32::NAN,
            course: f32::NAN,
            line: locator.line,
            due: locator.due.map_or(f32::NAN, |due| due - (now - placed.set_at) as f32),
            tags: locator.tags.iter().copied().filter(|&tag| tag != NameId::NONE).collect(),
            ..Self::default()
        }
    }

    pub fn object(&self) -> Object {
        self.member.object().unwrap_or_default()
    }

    pub fn is_line(&self) -> bool {
        self.line != Vec3::ZERO
    }

    /// Whether it is a line whose bounds on the ground lie farther than `radius` from a point, with room for rounding.
    #[inline]
    fn is_line_beyond(&self, point: DVec3, radius: f64) -> bool {
        let half = 0.5 * self.line.as_dvec3();
        let gap = (point - self.place.position - half).abs() - 1.001 * half.abs();
        self.is_line() && gap.x.max(gap.z) > 1.001 * radius
    }

    #[inline]
    pub fn ahead(&self, seconds: f32) -> Place {
        Place { position: self.place.position + (self.velocity * seconds).as_dvec3(), ..self.place }
    }

    /// Its request that a role would answer. One that starts things wins over a preview.
    #[inline]
    pub fn request(&self, kind: NameId, role: NameId) -> Option<&InteractionRequest> {
        let fits = |request: &&InteractionRequest| request.kind == kind && [NameId::NONE, role].contains(&request.role);
        self.requests.iter().filter(fits).min_by_key(|request| request.preview)
    }

    /// Whether it is the sort of thing that fills a role.
    #[inline]
    pub fn suits(&self, interaction: &Interaction, role: usize) -> bool {
        match (self.member, interaction.roles[role].mark()) {
            (Member::Locator { .. }, Some(mark)) => mark.line == self.is_line() && mark.timed != self.due.is_nan(),
            (Member::Character { .. }, None) => true,
            _ => false,
        }
    }

    /// Why it cannot fill a role that it suits for a master, wherever it stands, and the tag or value concerned.
    #[inline]
    pub fn objection(
        &self,
        interaction: &Interaction,
        role: usize,
        master: Object,
    ) -> Option<(RejectionReason, NameId)> {
        let (role, plain) = (&interaction.roles[role], |reason| Some((reason, NameId::NONE)));
        if let Some(&tag) = role.rules.tags.iter().find(|tag| !self.tags.contains(tag)) {
            return Some((RejectionReason::MissingTag, tag));
        }
        if let Some(&tag) = role.rules.without.iter().find(|tag| self.tags.contains(tag)) {
            return Some((RejectionReason::ForbiddenTag, tag));
        }
        if let Some(&(name, _)) =
            role.rules.values.iter().find(|(name, [min, max])| !(*min..=*max).contains(&self.value(*name)))
        {
            return Some((RejectionReason::Value, name));
        }
        let taken = self.claimed_by != Object::NULL && self.claimed_by != master;
        match role.kind {
            RoleKind::Ghost => None,
            RoleKind::Locator if taken && role.share == 0.0 => plain(RejectionReason::Busy),
            RoleKind::Locator => None,
            RoleKind::Character if taken || self.resting => plain(RejectionReason::Busy),
            RoleKind::Character if role.take().is_some_and(|take| take.layout != self.layout) => {
                plain(RejectionReason::Skeleton)
            }
            RoleKind::Character if role.unasked || self.playing => None,
            RoleKind::Character => {
                self.request(interaction.kind, role.id).map_or(plain(RejectionReason::Unwilling), |_| None)
            }
        }
    }

    pub fn value(&self, name: NameId) -> f32 {
        self.values.iter().find(|value| value.0 == name).map_or(0.0, |value| value.1)
    }
}

impl Scene {
    /// Adds a character. They must come in the order of their slots.
    pub fn add(
        &mut self,
        object: Object,
        participant: &Participant,
        base: &WorldTransform,
        layout: u64,
        paused: bool,
        asked: &[InteractionRequest],
    ) {
        let run = participant.run.as_ref().filter(|run| !run.leaving);
        let velocity = participant.intent.unwrap_or(participant.senses.velocity);
        let mut requests = participant.requests.clone();
        requests.extend(asked.iter().copied().take(requests.inline_size().saturating_sub(requests.len())));
        self.bodies.push(Body {
            member: object.into(),
            place: Place::of(base),
            scale: base.scale,
            velocity,
            speed: participant.senses.velocity.with_y(0.0).length(),
            course: course(velocity),
            line: Vec3::ZERO,
            due: f32::NAN,
            set_hash: participant.set.content_hash(),
            layout,
            claimed_by: run.map_or(Object::NULL, |run| run.master(&participant.set)),
            playing: run.is_some(),
            resting: run.is_none() && (paused || self.now < participant.rests_until),
            requests,
            tags: participant.tags.clone(),
            values: participant.values.clone(),
            pose: participant.compares_poses().then_some(participant.senses.pose),
            set: Some(participant.set.clone()),
        });
        self.characters += 1;
    }

    /// Whether scoring takes longer than waking threads does.
    pub fn is_worth_threads(&self) -> bool {
        self.bodies[..self.characters].iter().filter(|body| !body.requests.is_empty()).nth(48).is_some()
    }

    pub fn clear(&mut self, now: f64) {
        self.bodies.clear();
        (self.characters, self.now) = (0, now);
    }

    /// Adds the locators, and sorts everything into the grid.
    pub fn finish(&mut self, locators: &Locators) {
        let now = self.now;
        self.bodies.extend(locators.all.iter().map(|placed| Body::of_locator(placed, now)));
        let characters = &self.bodies[..self.characters];
        let groups = characters.first().and_then(|body| body.set.as_ref()).into_iter().flat_map(|set| &set.groups);
        self.cell_size = groups.fold(1.0, |size: f32, group| size.max(group.reach)).into();
        self.cells.clear();
        self.everywhere.clear();
        self.everywhere.reserve(self.characters);
        self.top_speed = 0.0;
        for (index, body) in self.bodies.iter().enumerate() {
            let speed = body.velocity.length();
            if body.is_line() || speed > FASTEST_IN_GRID {
                self.everywhere.push(index as u32);
            } else {
                self.top_speed = self.top_speed.max(speed);
                self.cells.push((cell(body.place.position, self.cell_size), index as u32));
            }
        }
        self.cells.sort_unstable();
    }

    /// The bodies of a member: one, or for a moving locator several.
    pub fn find(&self, member: Member) -> std::ops::Range<usize> {
        let key = |member: Member| match member {
            Member::None => (0, 0),
            Member::Character { object } => (1, u64::from(object.index())),
            Member::Locator { id } => (2, id),
        };
        let first = self.bodies.partition_point(|body| key(body.member) < key(member));
        first..first + self.bodies[first..].iter().take_while(|body| body.member == member).count()
    }

    /// Marks a member as a master's. A line is long enough for everybody.
    pub fn claim(&mut self, member: Member, master: Object) {
        let bodies = self.find(member);
        self.bodies[bodies].iter_mut().filter(|body| !body.is_line()).for_each(|body| body.claimed_by = master);
    }

    /// Lists the bodies that may come within `reach` of a master in the next seconds.
    pub fn neighbours(&self, master: usize, reach: f32, seconds: f32, out: &mut Vec<u32>) {
        let own = &self.bodies[master];
        let joins = |&index: &u32| {
            let body = &self.bodies[index as usize];
            index as usize != master && (body.set.is_none() || body.set_hash == own.set_hash)
        };
        out.clear();
        let radius = f64::from(reach * own.scale + seconds * (own.velocity.length() + self.top_speed));
        let [low, high] = [-radius, radius].map(|side| cell(own.place.position + side, self.cell_size));
        if self.exhaustive || high.0.abs_diff(low.0) as usize >= self.cells.len() {
            return out.extend((0..self.bodies.len() as u32).filter(joins));
        }
        for column in low.0..=high.0 {
            let first = self.cells.partition_point(|entry| entry.0 < (column, low.1));
            let inside = self.cells[first..].iter().take_while(|entry| entry.0 <= (column, high.1));
            out.extend(inside.map(|entry| entry.1).filter(joins));
        }
        let is_near = |&index: &u32| !self.bodies[index as usize].is_line_beyond(own.place.position, radius);
        out.extend(self.everywhere.iter().copied().filter(is_near).filter(joins));
    }

    /// A body as a master will see it some seconds from now, unless it will be beyond `reach`.
    #[inline]
    pub fn see(&self, master: usize, index: u32, ahead: f32, reach: f32) -> Option<Seen> {
        let (own, body) = (&self.bodies[master], &self.bodies[index as usize]);
        let (from, mut place) = (own.ahead(ahead), body.ahead(ahead));
        if body.is_line() {
            let (level, towards) = (body.line.with_y(0.0), (from.position - place.position).as_vec3());
            let side = Vec3::Y.cross(level);
            place.position += (body.line * (towards.dot(level) / level.length_squared()).clamp(0.0, 1.0)).as_dvec3();
            if place.yaw.is_nan() {
                place.yaw = heading(if side.dot(towards) < 0.0 { -side } else { side });
            }
        }
        let (offset, due) = ((place.position - from.position).as_vec3(), body.due - ahead);
        if offset.with_y(0.0).length() > reach * own.scale || due <= 0.0 {
            return None;
        }
        let offset = (index as usize != master).then_some(offset);
        let sighting = Sighting { offset, yaw: place.yaw, speed: body.speed, course: body.course, due };
        Some(Seen { body: index, place, measures: sighting.measures(from.yaw, own.scale) })
    }
}

fn cell(position: DVec3, size: f64) -> (i64, i64) {
    let floor = |at: f64| (at as i64).saturating_sub(i64::from(at < 0.0));
    (floor(position.x / size), floor(position.z / size))
}
