//! A question about the host's scene, and its answer.

use glam::{DVec3, Vec3};

use crate::base::axes::AxisMap;
use crate::base::error::{Result, ensure};
use crate::base::handle::Object;
use crate::base::limits::{all_in_range, in_range};
use crate::base::persist::{persist_enum, persist_struct};
use crate::base::transform::WorldTransform;

/// What a [`SceneQuery`] asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum QueryKind {
    /// The first surface along a line.
    Ray = 0,
    /// The first surface that a moving sphere or capsule meets.
    Sweep = 1,
    /// What a sphere or capsule is deepest in.
    Overlap = 2,
}

persist_enum!(QueryKind { 0 => Ray, 1 => Sweep, 2 => Overlap });

/// What a [`SceneQuery`] is for, so that a host can answer each from the layers that suit it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum QueryPurpose {
    /// It is the host's own.
    Host = 0,
    /// The ground under a placed foot.
    Feet = 1,
    /// The ground under a flock's agent.
    FlockGround = 2,
    /// A wall ahead of a flock's agent.
    FlockWall = 3,
    /// The ground on which a mind walks.
    MindGround = 4,
    /// The space that a mind's action needs.
    MindSpace = 5,
    /// Footholds, and the ground under a creature's body and tail.
    CreatureBody = 6,
    /// Ceilings, and walls near a creature's head.
    CreatureHead = 7,
}

/// A ray, sweep or overlap in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneQuery {
    /// Who asks.
    pub object: Object,
    /// Tells it from the object's other queries of a frame. [`Self::purpose`] says what it is for.
    pub tag: u32,
    /// The index of the frame that asked.
    pub frame: u64,
    /// What is asked.
    pub kind: QueryKind,
    /// Where the ray or the shape's centre starts.
    pub origin: DVec3,
    /// A unit vector, or zero for an overlap.
    pub direction: Vec3,
    /// How far to look.
    pub distance: f32,
    /// The shape's radius, or 0 for a ray.
    pub radius: f32,
    /// From a capsule's centre to the centre of one cap, or zero for a sphere or a ray.
    pub half_axis: Vec3,
    /// Only what is on one of these layers counts.
    pub layers: u32,
    /// The host's id of a body that does not count, or 0.
    pub ignore: u64,
}

persist_struct!(SceneQuery {
    object,
    tag,
    frame,
    kind,
    origin,
    direction,
    distance,
    radius,
    half_axis,
    layers,
    ignore
});

impl SceneQuery {
    /// The first tag of the ground probes of feet.
    pub(crate) const FEET: u32 = 1 << 16;
    /// The first tag of a flock's probes: the ground at even numbers, and walls at odd ones.
    pub(crate) const FLOCK: u32 = 2 << 16;
    /// The tag of the ray by which a mind finds the ground.
    pub(crate) const MIND_GROUND: u32 = 7 << 16;
    /// The first tag of a mind's checks of the space for an action.
    pub(crate) const MIND_SPACE: u32 = 8 << 16;
    /// The first tag of a creature's probes for footholds.
    pub(crate) const CREATURE_LEGS: u32 = 10 << 16;
    /// The first tag of a creature's probes for ceilings and for walls near its head.
    pub(crate) const CREATURE_HEAD: u32 = 9 << 16;

    /// What it is for.
    pub const fn purpose(&self) -> QueryPurpose {
        match self.tag & !0xffff {
            Self::FEET => QueryPurpose::Feet,
            Self::FLOCK if self.tag.is_multiple_of(2) => QueryPurpose::FlockGround,
            Self::FLOCK => QueryPurpose::FlockWall,
            Self::MIND_GROUND => QueryPurpose::MindGround,
            Self::MIND_SPACE => QueryPurpose::MindSpace,
            Self::CREATURE_LEGS => QueryPurpose::CreatureBody,
            Self::CREATURE_HEAD => QueryPurpose::CreatureHead,
            _ => QueryPurpose::Host,
        }
    }

    /// A ray against every layer.
    pub fn ray(origin: DVec3, direction: Vec3, distance: f32) -> Self {
        Self { kind: QueryKind::Ray, ..Self::sweep(origin, 0.0, Vec3::ZERO, direction, distance) }
    }

    /// A sweep against every layer.
    pub fn sweep(origin: DVec3, radius: f32, half_axis: Vec3, direction: Vec3, distance: f32) -> Self {
        let (object, kind, layers) = (Object::NULL, QueryKind::Sweep, u32::MAX);
        Self { object, tag: 0, frame: 0, kind, origin, direction, distance, radius, half_axis, layers, ignore: 0 }
    }

    /// An overlap against every layer.
    pub fn overlap(origin: DVec3, radius: f32, half_axis: Vec3) -> Self {
        Self { kind: QueryKind::Overlap, ..Self::sweep(origin, radius, half_axis, Vec3::ZERO, 0.0) }
    }

    /// The answer that this was hit, or with `None` that nothing was.
    pub fn answer(&self, hit: Option<SceneHit>) -> SceneAnswer {
        SceneAnswer::new(self.object, self.tag, self.frame, hit)
    }

    pub(crate) fn converted(self, map: &AxisMap) -> Self {
        Self {
            origin: map.position(self.origin),
            direction: map.direction(self.direction),
            distance: map.length(self.distance),
            radius: map.length(self.radius),
            half_axis: map.vector(self.half_axis),
            ..self
        }
    }

    /// Refuses what cannot be asked, and normalises the direction.
    pub(crate) fn checked(self) -> Result<Self> {
        let Self { origin, direction, distance, radius, half_axis, .. } = self;
        check_position(origin)?;
        check_length("distance", distance)?;
        check_length("radius", radius)?;
        ensure!(all_in_range(&half_axis.to_array()), InvalidArgument, "the half axis {half_axis} is not finite");
        if self.kind == QueryKind::Overlap {
            return Ok(Self { direction: Vec3::ZERO, distance: 0.0, ..self });
        }
        Ok(Self { direction: checked_direction("direction", direction)?, ..self })
    }
}

/// What a query met.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneHit {
    /// The point on the surface.
    pub position: DVec3,
    /// The surface's normal, on the query's side.
    pub normal: Vec3,
    /// How far the ray or the shape went, or how deep an overlap is.
    pub distance: f32,
    /// The host's id of the body. With 0 it is taken to stand still.
    pub id: u64,
    /// Where that body is. What stands on it follows the changes.
    pub transform: WorldTransform,
}

persist_struct!(SceneHit { position, normal, distance, id, transform });

impl SceneHit {
    /// A hit on something that stands still.
    pub fn new(position: DVec3, normal: Vec3, distance: f32) -> Self {
        Self { position, normal, distance, id: 0, transform: WorldTransform::IDENTITY }
    }

    /// The same hit, on a body that may move.
    #[must_use]
    pub fn on_body(self, id: u64, transform: WorldTransform) -> Self {
        Self { id, transform, ..self }
    }

    pub(crate) fn converted(self, map: &AxisMap) -> Self {
        Self {
            position: map.position(self.position),
            normal: map.direction(self.normal),
            distance: map.length(self.distance),
            transform: map.world_transform(self.transform),
            ..self
        }
    }

    pub(crate) fn checked(self) -> Result<Self> {
        check_position(self.position)?;
        check_length("distance", self.distance)?;
        Ok(Self { normal: checked_direction("normal", self.normal)?, transform: self.transform.checked()?, ..self })
    }
}

/// The host's reply to a [`SceneQuery`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct SceneAnswer {
    /// As in the query.
    pub object: Object,
    /// As in the query.
    pub tag: u32,
    /// As in the query.
    pub frame: u64,
    /// `None` says that nothing is there, which is not the same as giving no answer.
    pub hit: Option<SceneHit>,
}

impl SceneAnswer {
    /// A reply to the query that had this object, tag and frame.
    pub fn new(object: Object, tag: u32, frame: u64, hit: Option<SceneHit>) -> Self {
        Self { object, tag, frame, hit }
    }
}

pub(crate) fn check_position(position: DVec3) -> Result<()> {
    WorldTransform { position, ..WorldTransform::IDENTITY }.checked().map(drop)
}

pub(crate) fn check_length(what: &str, length: f32) -> Result<()> {
    let sound = length >= 0.0 && in_range(length);
    ensure!(sound, InvalidArgument, "the {what} is {length}, but must be finite and 0 or more");
    Ok(())
}

/// Normalises a direction. One that is unit already keeps its bits.
pub(crate) fn checked_direction(what: &str, direction: Vec3) -> Result<Vec3> {
    let squared = direction.length_squared();
    ensure!((1e-20..1e20).contains(&squared), InvalidArgument, "the {what} {direction} is zero or not finite");
    Ok(if (squared - 1.0).abs() < 1e-6 { direction } else { direction.normalize() })
}
