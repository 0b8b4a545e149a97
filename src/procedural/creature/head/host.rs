//! What the world and its host see of a catch.

use glam::{DVec3, Quat, Vec3};

use super::super::Creature;
use super::catch::CatchStage;
use super::neck::Neck;
use super::reach::CatchRegion;
use crate::base::axes::AxisMap;
use crate::base::error::{Result, ensure};
use crate::base::event::Event;
use crate::base::handle::Object;
use crate::base::limits::all_in_range;
use crate::base::name::NameId;
use crate::base::transform::WorldTransform;
use crate::object::Posture;
use crate::object::intent::Quarry;
use crate::space::query::{check_length, check_position};

/// Something in flight, for a creature to catch.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Projectile {
    /// The object that shows it, which the creature then carries. With the null handle the host moves its own.
    pub object: Object,
    /// Its centre, as the coming frame will show it.
    pub position: DVec3,
    /// Its velocity there.
    pub velocity: Vec3,
    /// Half its thickness between the jaws.
    pub radius: f32,
}

impl Projectile {
    /// One that is no object of the world.
    pub fn new(position: DVec3, velocity: Vec3, radius: f32) -> Self {
        Self { object: Object::NULL, position, velocity, radius }
    }

    /// The same, shown by an object.
    #[must_use]
    pub fn with_object(self, object: Object) -> Self {
        Self { object, ..self }
    }

    pub(crate) fn check(&self) -> Result<()> {
        let velocity = self.velocity;
        ensure!(all_in_range(&velocity.to_array()), InvalidArgument, "the velocity {velocity} is not finite");
        check_position(self.position).and(check_length("radius", self.radius))
    }

    pub(crate) fn quarry(self, map: &AxisMap) -> Quarry {
        let Self { object, position, velocity, radius } = self;
        Quarry { object, position: map.position(position), velocity: map.vector(velocity), radius: map.length(radius) }
    }
}

/// A creature's catching, as of the last frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CatchStatus {
    /// How far it has got.
    pub stage: CatchStage,
    /// What it reaches for, holds or has just let go of, if that is an object.
    pub object: Object,
    /// While it reaches, where the jaws will close. While it holds, and just after, the centre of its catch.
    pub position: DVec3,
    /// The held object's rotation. If the catch is no object, how it has turned since it was gripped.
    pub rotation: Quat,
    /// The velocity of its catch, for handing that back to physics.
    pub velocity: Vec3,
    /// While it reaches, the seconds until the jaws close.
    pub seconds: f32,
    /// Where it can catch.
    pub region: CatchRegion,
}

impl CatchStatus {
    pub(crate) fn converted(self, map: &AxisMap) -> Self {
        let (position, rotation) = (map.position(self.position), map.rotation(self.rotation));
        Self { position, rotation, velocity: map.vector(self.velocity), region: self.region.converted(map), ..self }
    }
}

impl Creature {
    pub(crate) fn has_head(&self) -> bool {
        self.anatomy.head.is_some()
    }

    pub(crate) fn can_catch(&self) -> bool {
        self.anatomy.head.as_ref().is_some_and(|rig| rig.catch.is_some())
    }

    pub(crate) fn catch_status(&self, base: &WorldTransform, posture: &Posture) -> Option<CatchStatus> {
        let (rig, catch) = (self.anatomy.head.as_ref()?, &self.head.catch);
        let (sector, neck) = (rig.catch.as_ref()?.sector, Neck::read(rig, posture));
        let region = CatchRegion {
            origin: base.transform_point(neck.root),
            rotation: (base.rotation * neck.facing).normalize(),
            distance: sector.distance.map(|it| it * base.scale),
            yaw: sector.yaw,
            pitch: sector.pitch,
        };
        let (reaching, grip) = (catch.stage == CatchStage::Reaching, &catch.grip);
        Some(CatchStatus {
            stage: catch.stage,
            object: if catch.stage == CatchStage::Ready { Object::NULL } else { catch.object },
            position: base.transform_point(if reaching { catch.goal.value } else { grip.place.position }),
            rotation: base.rotation * grip.place.rotation,
            velocity: grip.velocity,
            seconds: if reaching { catch.left.max(0.0) } else { 0.0 },
            region,
        })
    }

    pub(crate) fn catch_trigger(&self) -> Option<NameId> {
        self.anatomy.head.as_ref()?.catch.as_ref()?.trigger
    }

    /// Makes it open its jaws in its next frame, if it holds anything.
    pub(crate) fn release(&mut self) {
        self.head.catch.grip.letting_go |= self.head.catch.stage == CatchStage::Holding;
    }

    /// The world's object that it carries.
    pub(crate) fn carried(&self) -> Option<Object> {
        let catch = &self.head.catch;
        (catch.stage == CatchStage::Holding && !catch.grip.letting_go && catch.object != Object::NULL)
            .then_some(catch.object)
    }

    /// Learns how the object that it has just gripped lies.
    pub(crate) fn seize(&mut self, object: &WorldTransform) {
        let catch = &mut self.head.catch;
        let (grip, most) =
            (&mut catch.grip, 3.0 * catch.radius * self.course.base.map_or(1.0, |it| it.scale) / object.scale);
        let centre = object.inverse_transform_point(catch.seen);
        // An object that the host has not moved along its flight says nothing of where its centre is.
        grip.centre = if centre.length() <= most { centre } else { Vec3::ZERO };
        (grip.rotation, grip.place.rotation) = (grip.rotation * object.rotation, grip.place.rotation * object.rotation);
    }

    /// The base of the object that it carries.
    pub(crate) fn carried_base(&self, base: &WorldTransform, scale: f32) -> WorldTransform {
        let grip = &self.head.catch.grip;
        let centre = WorldTransform {
            position: base.transform_point(grip.place.position),
            rotation: base.rotation * grip.place.rotation,
            scale,
        };
        WorldTransform { position: centre.transform_point(-grip.centre), ..centre }
    }

    /// Ends a catch that no module is left to end, since every weight is 0 or a reload has taken the head away.
    pub(crate) fn abandon_catch(&mut self, creature: Object) -> Option<Event> {
        let abandoned = !self.course.weights.any(true) || !self.has_head();
        abandoned.then(|| std::mem::take(&mut self.head.catch).give_up(creature)).flatten()
    }
}
