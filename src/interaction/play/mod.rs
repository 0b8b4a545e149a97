//! Playing a role: its clock, its way into place, its pose and its contacts.

mod events;
mod motion;
mod reach;

use glam::Vec3;
use smallvec::SmallVec;

use self::reach::Reach;
use super::participant::{Cast, Participant};
use super::place::Place;
use super::set::{Interaction, InteractionSet, Role, RoleKind};
use crate::base::event::{Event, EventKind};
use crate::base::handle::Object;
use crate::base::limits::{MAX_ROLES, in_range};
use crate::base::name::NameId;
use crate::base::persist::persist_struct;
use crate::base::simd::Simd;
use crate::ik::turn::smoothstep;
use crate::rig::inertia::Inertia;
use crate::rig::pose::Pose;
use crate::rig::{JointMask, Skeleton};

/// How the takes lie in the world. Every member holds the same.
#[derive(Clone, Copy, Debug)]
pub(super) struct Staging {
    pub origin: Place,
    /// What the takes' space is scaled by: the mean of its characters' sizes.
    pub scale: f32,
    /// Each role's own scale.
    pub sizes: [f32; MAX_ROLES],
    /// From where the origin puts each role to where it really is: all of it for a locator, else the height.
    pub shifts: [Vec3; MAX_ROLES],
    /// How fast the clips play until a time, so as to meet a moving object.
    pub rate: f32,
    pub rate_until: f32,
}

persist_struct!(Staging { origin, scale, sizes, shifts, rate, rate_until });

impl Staging {
    /// Where a role belongs at a time.
    pub fn place(&self, interaction: &Interaction, role: usize, time: f32) -> Place {
        let place = self.origin.then(interaction.roles[role].travel(time), self.scale);
        Place { position: place.position + self.shifts[role].as_dvec3(), ..place }
    }
}

/// One character's part, from its start until it has blended out.
#[derive(Debug)]
pub(super) struct Run {
    pub id: NameId,
    /// Checked against `id` on loading.
    index: u32,
    pub part: u8,
    pub frame: u32,
    pub members: Cast,
    pub staging: Staging,
    /// Seconds into the clips.
    pub time: f32,
    /// Seconds since it started or switched.
    pub age: f32,
    /// The master's time scale.
    pub pace: f32,
    /// Where the member that keeps its path will be at the end of the frame.
    pub lead: Option<Place>,
    pub leaving: bool,
    /// Rises evenly from 0 to 1 as it blends in, and falls as it blends out.
    fade: f32,
    /// Seconds over which it is brought into place.
    warp: f32,
    /// What it was moving at when it started or switched.
    velocity: Vec3,
    /// The interaction, role and time that it was switched from, until the cut has been smoothed.
    cut_from: Option<((u32, u8), f32)>,
    /// What the limbs were moved by in the last frame, and in the last before a switch.
    reaches: SmallVec<[Reach; 4]>,
    old_reaches: SmallVec<[Reach; 4]>,
}

persist_struct!(Run {
    id,
    index,
    part,
    frame,
    members,
    staging,
    time,
    age,
    pace,
    lead,
    leaving,
    fade,
    warp,
    velocity,
    cut_from,
    reaches,
    old_reaches
});

/// Working memory that serves participant after participant.
#[derive(Debug, Default)]
pub(crate) struct PlayScratch {
    poses: [Pose; 4],
}

impl Interaction {
    /// The role that keeps its path and carries the others along, unless a locator holds them.
    pub(super) fn leader(&self) -> Option<usize> {
        let held = self.roles.iter().any(|role| role.kind == RoleKind::Locator && role.share == 0.0);
        self.roles.iter().position(|role| role.keeps_path).filter(|_| !held)
    }
}

impl Run {
    #[inline]
    pub fn interaction<'a>(&self, set: &'a InteractionSet) -> &'a Interaction {
        &set.interactions[self.index as usize]
    }

    #[inline]
    pub fn role<'a>(&self, set: &'a InteractionSet) -> &'a Role {
        &self.interaction(set).roles[usize::from(self.part)]
    }

    pub fn master(&self, set: &InteractionSet) -> Object {
        self.members[self.interaction(set).master].object().unwrap_or_default()
    }

    /// The characters that it has claimed, its own included.
    pub fn partners(&self, set: &InteractionSet) -> SmallVec<[Object; MAX_ROLES]> {
        self.interaction(set).active().filter_map(|role| self.members[role].object()).collect()
    }

    pub fn may_requery(&self, set: &InteractionSet) -> bool {
        let interaction = self.interaction(set);
        (interaction.requery[0]..interaction.requery[1].min(interaction.exit[0])).contains(&self.time)
    }

    /// Its share of the pose.
    #[inline]
    pub fn weight(&self) -> f32 {
        smoothstep(0.0, 1.0, self.fade)
    }

    /// Finds its interaction in a set that may be a new version, and says whether it can go on.
    pub fn relink(&mut self, set: &InteractionSet, skeleton: &Skeleton) -> bool {
        let plays = |(index, part): (u32, u8)| {
            let role = set.interactions.get(index as usize).and_then(|it| it.roles.get(usize::from(part)));
            role.is_some_and(|it| {
                it.kind == RoleKind::Character && it.take().is_some_and(|take| take.layout == skeleton.layout_hash())
            })
        };
        self.index = set.index_of(self.id).map_or(u32::MAX, |index| index as u32);
        self.cut_from.take_if(|from| !plays(from.0));
        self.reaches.retain(|reach| reach.fits(skeleton));
        self.old_reaches.retain(|reach| reach.fits(skeleton));
        plays((self.index, self.part)) && self.is_sound()
    }

    fn is_sound(&self) -> bool {
        let Staging { origin, scale, sizes, shifts, rate, rate_until } = self.staging;
        let amounts = [self.time, self.age, self.pace, self.warp, scale, rate, rate_until];
        amounts.iter().chain(&sizes).all(|&amount| amount >= 0.0 && in_range(amount))
            && (0.0..=1.0).contains(&self.fade)
            && self.velocity.is_finite()
            && shifts.iter().all(|shift| shift.is_finite())
            && origin.is_finite()
            && self.lead.is_none_or(Place::is_finite)
    }

    pub fn event(&self, kind: EventKind, object: Object, set: &InteractionSet) -> Event {
        let interaction = self.interaction(set);
        let others = [interaction.master].into_iter().chain(interaction.others.iter().copied());
        let other = others.filter_map(|role| self.members[role].object()).find(|&other| other != object);
        Event {
            other: other.unwrap_or_default(),
            index: self.part.into(),
            value: self.time,
            ..Event::new(kind, object, self.id)
        }
    }
}

impl Participant {
    pub fn is_playing(&self) -> bool {
        self.run.as_ref().is_some_and(|run| !run.leaving)
    }

    pub(super) fn begin(
        &mut self,
        object: Object,
        (index, part): (usize, usize),
        frame: u32,
        members: Cast,
        staging: Staging,
    ) {
        // Contacts need everybody in place, but a warp of no length would be a pop.
        const SHORTEST_WARP: f32 = 0.15;
        let interaction = &self.set.interactions[index];
        let (time, switched, old) = (interaction.time_of(frame), self.is_playing(), self.run.take());
        let contacts = interaction.contacts.iter().filter(|contact| contact.during[1] > time);
        let room = contacts.fold(f32::INFINITY, |room, contact| room.min((contact.during[0] - time) / staging.rate));
        let run = Run {
            id: interaction.id,
            index: index as u32,
            part: part as u8,
            age: 0.0,
            pace: 1.0,
            lead: None,
            leaving: false,
            fade: old.as_ref().map_or(0.0, |old| old.fade),
            warp: interaction.warp.min(room.max(SHORTEST_WARP)),
            velocity: self.senses.velocity,
            cut_from: old.as_ref().map(|old| old.cut_from.unwrap_or(((old.index, old.part), old.time))),
            reaches: SmallVec::new(),
            old_reaches: old.map(|old| old.reaches).unwrap_or_default(),
            frame,
            members,
            staging,
            time,
        };
        let kind = if switched { EventKind::InteractionSwitched } else { EventKind::InteractionStarted };
        self.outbox.push(run.event(kind, object, &self.set));
        (self.run, self.choice) = (Some(run), None);
    }

    /// Starts to blend out.
    pub(super) fn end(&mut self, object: Object, kind: EventKind, now: f64) {
        if let Some(run) = self.run.as_mut().filter(|run| !run.leaving) {
            (run.leaving, run.lead) = (true, None);
            self.rests_until = now + f64::from(run.interaction(&self.set).cooldown);
            self.outbox.push(run.event(kind, object, &self.set));
        }
    }

    /// Its role's pose, with the weight and the mask that it is laid on by.
    #[inline(always)]
    pub fn pose<'a, S: Simd>(
        &'a mut self,
        simd: S,
        scratch: &'a mut PlayScratch,
    ) -> Option<(&'a Pose, f32, Option<&'a JointMask>)> {
        let run = self.run.as_ref().filter(|run| run.fade > 0.0)?;
        let (role, pose) = (run.role(&self.set), &mut scratch.poses[0]);
        role.take()?.sample(simd, run.time, pose);
        if self.inertia.is_active() {
            self.inertia.apply(simd, 0.0, pose);
        }
        Some((pose, run.weight(), role.mask.as_deref()))
    }

    /// Turns a switch's cut into an offset that dies away.
    #[inline(always)]
    fn smooth_cut<S: Simd>(&mut self, simd: S, scratch: &mut PlayScratch) -> Option<()> {
        let run = self.run.as_mut()?;
        let ((index, part), time) = run.cut_from.take()?;
        let (old, new) =
            (self.set.interactions[index as usize].roles[usize::from(part)].take()?, run.role(&self.set).take()?);
        let [before, before_later, after, after_later] = &mut scratch.poses;
        for (ahead, before, after) in
            [(0.0, &mut *before, &mut *after), (Inertia::LOOK_AHEAD, before_later, after_later)]
        {
            old.sample(simd, time + ahead, before);
            new.sample(simd, run.time + ahead, after);
            if self.inertia.is_active() {
                self.inertia.apply(simd, ahead, before);
            }
        }
        let [before, before_later, after, after_later] = &scratch.poses;
        self.inertia.start(
            simd,
            [before, before_later],
            [after, after_later],
            run.interaction(&self.set).blend.max(1e-3),
        );
        Some(())
    }
}
