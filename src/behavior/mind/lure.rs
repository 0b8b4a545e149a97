//! What minds can notice, and the copy of it all that they read in the decide phase.

use glam::{DVec3, Vec3};

use super::index::Index;
use crate::base::error::{Result, ensure};
use crate::base::handle::Object;
use crate::base::limits::all_in_range;
use crate::base::name::NameId;
use crate::base::persist::persist_struct;
use crate::object::Families;
use crate::rig::Skeleton;
use crate::space::query::check_length;

/// Metres a second. Something loose that is faster has been thrown.
const THROWN: f32 = 2.0;
/// It is still in the air while it gains so many metres a second downwards in a second.
const FALLING: f32 = 3.0;
/// Metres a second. Something faster has been put somewhere else.
const FASTEST: f32 = 200.0;

/// Makes an object something that minds notice, and walk around.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Lure {
    /// Its key in a mind's `interests`.
    pub kind: NameId,
    /// Its size about the point that is looked at. With 0 nobody walks around it.
    pub radius: f32,
    /// The joint that is looked at, or else the base.
    pub joint: Option<usize>,
    /// From there to the point that is looked at, in the base's frame.
    pub offset: Vec3,
    /// Multiplies the interest in it.
    pub weight: f32,
    /// Its id in scene queries, or 0. An action may touch that body.
    pub body: u64,
}

impl Lure {
    /// A lure of weight 1, at its object's base.
    pub fn new(kind: impl Into<NameId>, radius: f32) -> Self {
        Self { kind: kind.into(), radius, joint: None, offset: Vec3::ZERO, weight: 1.0, body: 0 }
    }
}

/// A lure, and how it has moved.
#[derive(Debug)]
pub(crate) struct Tracked {
    joint: Option<u32>,
    kind: NameId,
    radius: f32,
    offset: Vec3,
    weight: f32,
    body: u64,
    /// Where and when it was last seen.
    last: Option<(DVec3, f64)>,
    /// Its mean velocity in the step before that, and the step's length.
    step: (Vec3, f32),
    velocity: Vec3,
    flying: bool,
}

persist_struct!(Tracked { joint, kind, radius, offset, weight, body, last, step, velocity, flying });

impl Tracked {
    pub fn new(lure: Lure, skeleton: &Skeleton) -> Result<Self> {
        let Lure { kind, radius, joint, offset, weight, body } = lure;
        joint.iter().try_for_each(|&joint| skeleton.check_joint(joint))?;
        let (joint, step) = (joint.map(|joint| joint as u32), (Vec3::ZERO, 0.0));
        let new = Self { joint, kind, radius, offset, weight, body, last: None, step, velocity: step.0, flying: false };
        new.check(skeleton).map(|()| new)
    }

    pub(super) fn check(&self, skeleton: &Skeleton) -> Result<()> {
        check_length("radius", self.radius).and(check_length("weight", self.weight))?;
        let finite = [self.offset, self.velocity, self.step.0].iter().all(|it| all_in_range(&it.to_array()));
        ensure!(finite, InvalidArgument, "the offset is not finite or is too large");
        self.joint.iter().try_for_each(|&joint| skeleton.check_joint(joint as usize))
    }

    /// Keeps the motion of the lure that this one replaces, if it is about the same point.
    pub fn continuing(self, old: &Self) -> Self {
        let Self { joint, offset, last, step, velocity, flying, .. } = *old;
        if (joint, offset) == (self.joint, self.offset) { Self { last, step, velocity, flying, ..self } } else { self }
    }

    /// Sees it at the start of a frame.
    pub fn sight(&mut self, object: Object, top: Object, families: Families, row: usize, time: f64) -> Sight {
        let (base, placement) = (families.base(row), &families.placements[row]);
        let joint = self.joint.map_or(Vec3::ZERO, |joint| families.joint_in_base(row, joint as usize).translation);
        let focus = Some(base.transform_point(joint + self.offset)).filter(|it| it.is_finite());
        let focus = focus.unwrap_or(base.position);
        self.track(focus, time, placement.teleported);
        self.flying &= placement.carrier.is_none();
        let radius = self.radius * base.scale;
        let (Self { kind, weight, body, velocity, flying, .. }, below) = (&*self, (focus.y - base.position.y) as f32);
        let seen = Sight::obstacle(object, top, focus, radius, below.max(radius));
        Sight { kind: *kind, weight: *weight, body: *body, velocity: *velocity, flying: *flying, ..seen }
    }

    fn track(&mut self, position: DVec3, time: f64, teleported: bool) {
        let Some((before, then)) = self.last.replace((position, time)) else { return };
        let seconds = (time - then) as f32;
        // A jump says nothing about the velocity.
        if teleported || seconds <= 1e-6 {
            return;
        }
        let mean = Some((position - before).as_vec3() / seconds).filter(|it| it.length() <= FASTEST);
        let mean = mean.unwrap_or_default();
        let acceleration = (mean - self.step.0) / (0.5 * (seconds + self.step.1));
        let falls = self.flying && (-10.0 * FALLING..-FALLING).contains(&acceleration.y);
        self.velocity = if falls { mean + Vec3::Y * (acceleration.y * 0.5 * seconds) } else { mean };
        (self.step, self.flying) = ((mean, seconds), falls || mean.length() > THROWN);
    }
}

/// An object as minds see it in one frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sight {
    pub object: Object,
    /// The top of its family.
    pub top: Object,
    pub kind: NameId,
    pub focus: DVec3,
    pub radius: f32,
    /// How far it reaches below the focus.
    pub below: f32,
    pub weight: f32,
    pub body: u64,
    pub velocity: Vec3,
    pub flying: bool,
}

impl Sight {
    /// Something that is only in the way.
    pub fn obstacle(object: Object, top: Object, focus: DVec3, radius: f32, below: f32) -> Self {
        let (kind, velocity) = (NameId::NONE, Vec3::ZERO);
        Self { object, top, kind, focus, radius, below, weight: 0.0, body: 0, velocity, flying: false }
    }
}

/// Everything that minds can see. It is derived, and made anew before each decide phase.
#[derive(Debug, Default)]
pub(crate) struct Sights {
    /// Sorted along X.
    all: Vec<Sight>,
    /// The largest radius among them.
    pub widest: f32,
    by_strip: Index,
    by_slot: Index,
}

/// Which strip of the world, along X, a Z is in. A mind's usual range spans a few.
fn strip(z: f64) -> i32 {
    (z / 16.0) as i32
}

impl Sights {
    pub fn clear(&mut self) {
        self.all.clear();
        self.widest = 0.0;
    }

    pub fn add(&mut self, sight: Sight) {
        self.all.push(sight);
        self.widest = self.widest.max(sight.radius);
    }

    pub fn sort(&mut self) {
        let ties = |it: &Sight| (it.object.index(), it.kind, it.focus.z.to_bits());
        self.all.sort_unstable_by(|a, b| a.focus.x.total_cmp(&b.focus.x).then_with(|| ties(a).cmp(&ties(b))));
        self.by_strip.fill(self.all.iter().map(|it| strip(it.focus.z)));
        self.by_slot.fill(self.all.iter().map(|it| it.object.index() as i32));
    }

    /// What is within a distance of a character, other than itself and what it carries, each with its distance.
    pub(super) fn around(&self, own: Object, centre: DVec3, range: f32) -> impl Iterator<Item = (&Sight, f32)> {
        let range = f64::from(range);
        let first = self.all.partition_point(|it| it.focus.x < centre.x - range);
        let end = first + self.all[first..].partition_point(|it| it.focus.x <= centre.x + range);
        let strips = strip(centre.z - range)..=strip(centre.z + range);
        let near = self.by_strip.find(strips, first..end).map(|place| &self.all[place]);
        let near = near.filter(move |it| it.focus.distance_squared(centre) <= range * range && it.top != own);
        near.map(move |it| (it, it.focus.distance(centre) as f32))
    }

    /// An object's lure, at any distance.
    pub(super) fn find(&self, object: Object) -> Option<&Sight> {
        let slot = object.index() as i32;
        let mut found = self.by_slot.find(slot..=slot, 0..self.all.len()).map(|place| &self.all[place]);
        found.find(|it| it.object == object && it.kind != NameId::NONE)
    }
}
