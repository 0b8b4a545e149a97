//! One character's side of it: what it is, what it wants, and what it is doing.

use std::sync::Arc;

use glam::Vec3;
use smallvec::SmallVec;

use super::matcher::Proposal;
use super::place::Place;
use super::play::Run;
use super::set::take::{POSE_JOINTS, PoseFeatures};
use super::set::{InteractionSet, Role};
use super::terms::{InteractionRequest, Member};
use crate::base::error::{Result, ensure};
use crate::base::event::Event;
use crate::base::features::InteractionBox;
use crate::base::limits::{MAX_REQUESTS, MAX_ROLES, MAX_TAGS, MAX_VALUES, in_range};
use crate::base::name::NameId;
use crate::base::persist::persist_struct;
use crate::base::transform::WorldTransform;
use crate::object::{Posture, Store};
use crate::rig::analysis::Travel;
use crate::rig::inertia::Inertia;
use crate::space::trajectory::{Goal, Waypoint};

/// Seconds over which a measured velocity is smoothed.
const SMOOTHING: f32 = 0.06;
const MAX_VETOES: usize = 8;

/// The store. An object with no interaction set holds none.
pub(crate) type Participants = Option<InteractionBox<Participant>>;
pub(crate) type Requests = SmallVec<[InteractionRequest; MAX_REQUESTS]>;
pub(crate) type Cast = [Member; MAX_ROLES];

#[derive(Debug)]
pub(crate) struct Participant {
    pub set: Arc<InteractionSet>,
    /// The host's.
    pub requests: Requests,
    pub(super) tags: SmallVec<[NameId; MAX_TAGS]>,
    pub(super) values: SmallVec<[(NameId, f32); MAX_VALUES]>,
    /// The velocity that its player asks for.
    pub intent: Option<Vec3>,
    pub(super) senses: Senses,
    /// What it is offered or approaching.
    pub(super) choice: Option<Choice>,
    /// Whether an approach has given its motion matching a goal.
    steered: bool,
    pub(super) run: Option<Run>,
    pub(super) inertia: Inertia,
    /// The world's time until which it starts nothing.
    pub(super) rests_until: f64,
    /// Interactions that it will not lead, and until when.
    pub(super) vetoes: SmallVec<[(NameId, f64); MAX_VETOES]>,
    /// Events that the next phase publishes.
    pub outbox: SmallVec<[Event; 2]>,
    /// The joints that poses are compared by. Derived.
    joints: SmallVec<[usize; POSE_JOINTS]>,
    /// Its place in the matcher's scene, and its best option as a master. Both last for one match phase.
    pub(super) body: u32,
    pub(super) proposal: Option<Proposal>,
}

/// How it has been moving.
#[derive(Debug, Default)]
pub(super) struct Senses {
    /// Match phases seen since it last jumped, up to 2.
    seen: u8,
    /// At the last match phase.
    pub place: Place,
    /// What the rest of that frame moved it by, and how long that frame was.
    pub stepped: Travel,
    pub dt: f32,
    /// What the rest of this frame is expected to move it by.
    pub expected: Travel,
    /// Its time scale.
    pub pace: f32,
    pub velocity: Vec3,
    pub pose: PoseFeatures,
}

persist_struct!(Senses { seen, place, stepped, dt, expected, pace, velocity, pose });

/// An interaction that is chosen, but has not started.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    pub interaction: NameId,
    pub frame: u32,
    pub members: Cast,
    pub role: u8,
    /// Seconds until it should start.
    pub wait: f32,
    pub origin: Place,
    /// Where this character should be by then.
    pub goal: Place,
    /// How it should be moving there. A role that gives no way has none, and is not steered.
    pub velocity: Option<Vec3>,
}

persist_struct!(Choice { interaction, frame, members, role, wait, origin, goal, velocity });

impl crate::base::persist::Persist for Participant {
    fn save(&self, writer: &mut crate::base::persist::Writer) {
        writer.put(&self.set);
        writer.put(&self.requests);
        writer.put(&self.tags);
        writer.put(&self.values);
        writer.put(&self.intent);
        writer.put(&self.senses);
        writer.put(&self.choice);
        writer.put(&self.run);
        writer.put(&self.inertia);
        writer.put(&(self.rests_until, self.steered));
        writer.put(&self.vetoes);
        writer.put(&self.outbox);
    }

    fn load(reader: &mut crate::base::persist::Reader) -> Result<Self> {
        let mut it = Self::blank(reader.get()?);
        ((it.requests, it.tags), (it.values, it.intent)) = reader.get()?;
        ((it.senses, it.choice), (it.run, it.inertia)) = reader.get()?;
        ((it.rests_until, it.steered), (it.vetoes, it.outbox)) = reader.get()?;
        ensure!(it.is_sound(), InvalidData, "what an object has sensed or chosen of its interactions is out of range");
        Ok(it)
    }
}

impl Store for Participants {
    fn relink(&mut self, posture: &Posture) -> Result<()> {
        self.iter_mut().try_for_each(|participant| participant.relink(posture))
    }
}

impl Participant {
    fn blank(set: Arc<InteractionSet>) -> Self {
        Self {
            set,
            requests: SmallVec::new(),
            tags: SmallVec::new(),
            values: SmallVec::new(),
            intent: None,
            senses: Senses { pace: 1.0, ..Senses::default() },
            choice: None,
            steered: false,
            run: None,
            inertia: Inertia::default(),
            rests_until: 0.0,
            vetoes: SmallVec::new(),
            outbox: SmallVec::new(),
            joints: SmallVec::new(),
            body: 0,
            proposal: None,
        }
    }

    pub fn new(set: Arc<InteractionSet>, posture: &Posture) -> Result<InteractionBox<Self>> {
        let mut participant = InteractionBox::new(Self::blank(set));
        participant.relink(posture).map(|()| participant)
    }

    fn is_sound(&self) -> bool {
        let Senses { seen, place, stepped, dt, expected, pace, velocity, .. } = self.senses;
        let travels = [stepped, expected].iter().all(|way| (way.offset + way.yaw).is_finite());
        let times = [dt, pace].iter().all(|&it| it >= 0.0 && in_range(it));
        let chosen = self.choice.is_none_or(|it| {
            it.origin.is_finite() && it.goal.is_finite() && in_range(it.wait) && it.velocity.is_none_or(Vec3::is_finite)
        });
        seen <= 2
            && travels
            && times
            && chosen
            && place.is_finite()
            && velocity.is_finite()
            && self.intent.is_none_or(Vec3::is_finite)
    }

    fn relink(&mut self, posture: &Posture) -> Result<()> {
        let (set, skeleton) = (&self.set, &posture.skeleton);
        // A character that lacks the joints can still fill roles that do not compare poses.
        self.joints = set.compares_poses.then(|| set.pose_joints.find(skeleton).ok()).flatten().unwrap_or_default();
        self.inertia.fit(&posture.pose)?;
        let clips = set.interactions.iter().flat_map(|it| &it.roles).filter_map(Role::clip);
        self.inertia.reserve(&posture.pose, 2 * clips.map(|clip| clip.curve_names().len()).max().unwrap_or(0));
        self.choice
            .take_if(|it| set.find(it.interaction).is_none_or(|found| usize::from(it.role) >= found.roles.len()));
        // A reloaded set may have lost what was playing. The partners then find that it has left.
        if self.run.take_if(|run| !run.relink(set, skeleton)).is_some() {
            self.inertia.stop();
        }
        Ok(())
    }

    /// Whether an interaction has a part in its pose, if only a fading one.
    #[inline]
    pub fn is_posed(&self) -> bool {
        self.run.is_some()
    }

    pub fn set_requests(&mut self, requests: &[InteractionRequest]) -> Result<()> {
        ensure!(requests.len() <= MAX_REQUESTS, LimitExceeded, "an object makes at most {MAX_REQUESTS} requests");
        for request in requests {
            let set = &self.set;
            let Some(group) = set.group(request.kind) else {
                return set.check_among("type", request.kind, set.interactions.iter().map(|it| it.kind()));
            };
            let roles = group.interactions.iter().flat_map(|&index| &set.interactions[index as usize].roles);
            if request.role != NameId::NONE {
                set.check_among("role of that type", request.role, roles.map(Role::name))?;
            }
        }
        self.requests = requests.into();
        Ok(())
    }

    pub fn set_tags(&mut self, tags: &[NameId]) -> Result<()> {
        ensure!(tags.len() <= MAX_TAGS, LimitExceeded, "an object has at most {MAX_TAGS} tags");
        tags.iter().try_for_each(|&tag| self.set.check_among("tag", tag, self.set.tags.iter().map(String::as_str)))?;
        self.tags = tags.into();
        Ok(())
    }

    pub fn set_value(&mut self, name: NameId, value: f32) -> Result<()> {
        self.set.check_among("value", name, self.set.values.iter().map(String::as_str))?;
        ensure!(in_range(value), InvalidArgument, "the value {value} is not finite or is too large");
        match self.values.iter().position(|held| held.0 == name) {
            Some(index) => self.values[index].1 = value,
            None => {
                ensure!(self.values.len() < MAX_VALUES, LimitExceeded, "an object has at most {MAX_VALUES} values");
                self.values.push((name, value));
            }
        }
        Ok(())
    }

    /// The newest vetoes are kept.
    pub(super) fn veto(&mut self, interaction: NameId, until: f64) {
        self.vetoes.retain(|veto| veto.0 != interaction);
        if self.vetoes.len() == MAX_VETOES {
            self.vetoes.remove(0);
        }
        self.vetoes.push((interaction, until));
    }

    /// Measures its movement since the last match phase. A teleport is none, and it says whether there was one.
    pub fn sense(&mut self, base: &WorldTransform, teleported: bool, posture: &Posture, dt: f32, pace: f32) -> bool {
        let (senses, place) = (&mut self.senses, Place::of(base));
        // What has been forced on it since it jumped starts from where it now is.
        let jumped = teleported && self.run.as_ref().is_some_and(|run| run.age > 0.0);
        if teleported {
            *senses = Senses::default();
        }
        if senses.seen == 0 {
            senses.velocity = self.intent.unwrap_or_default();
        } else if dt > 0.0 {
            // The host moves a base before the frame, and root motion during it.
            let by_host = senses.place.way_to(place).offset - senses.stepped.offset;
            let velocity = by_host / dt.max(1e-4) + senses.stepped.offset / senses.dt.max(1e-4);
            senses.velocity =
                senses.velocity.lerp(velocity, if senses.seen == 1 { 1.0 } else { dt / (dt + SMOOTHING) });
        }
        for (index, &joint) in self.joints.iter().enumerate() {
            let now = posture.joint_matrices()[joint].w_axis.truncate();
            if senses.seen == 2 && senses.dt > 0.0 {
                senses.pose[POSE_JOINTS + index] = (now - senses.pose[index]) / senses.dt.max(1e-4);
            }
            senses.pose[index] = now;
        }
        let again = if senses.dt > 0.0 { (dt / senses.dt).min(10.0) } else { 0.0 };
        (senses.expected, senses.pace) = (Travel::NONE.plus(senses.stepped, again), pace);
        let counts = senses.seen == 0 || dt > 0.0;
        (senses.seen, senses.place, senses.stepped, senses.dt) =
            ((senses.seen + u8::from(counts)).min(2), place, Travel::NONE, dt);
        jumped
    }

    pub(super) fn compares_poses(&self) -> bool {
        !self.joints.is_empty()
    }

    /// What its motion matching should follow from now on, if that has changed: the entry that it is approaching or,
    /// when that is over, its player again.
    pub fn steering(&mut self) -> Option<Goal<'static>> {
        let arrival = self.choice.as_ref().filter(|choice| choice.wait > 0.0).and_then(|choice| {
            let at = Waypoint {
                position: choice.goal.position,
                facing: choice.goal.rotation() * Vec3::Z,
                time: choice.wait,
            };
            Some(Goal::Arrive { at, velocity: choice.velocity? })
        });
        let released = std::mem::replace(&mut self.steered, arrival.is_some());
        arrival.or(released.then_some(Goal::Velocity { velocity: self.intent.unwrap_or_default(), facing: Vec3::ZERO }))
    }
}
