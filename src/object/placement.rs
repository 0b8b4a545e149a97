//! Where an object stands, how fast its time runs, and what carries it.

use super::fades::Fades;
use super::{Posture, Store};
use crate::base::error::{Result, ensure};
use crate::base::handle::Object;
use crate::base::limits::in_range;
use crate::base::persist::{Persist, Reader, Writer, persist_enum, persist_struct};
use crate::base::transform::{Transform, WorldTransform};
use crate::rig::Skeleton;

/// How an object is carried by its parent.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Attachment {
    /// Its base rides on one joint, as a sword does in a hand.
    Joint {
        /// The parent's joint.
        joint: usize,
        /// The base's place in that joint's frame. The joint's own scale is ignored, so a rig in centimetres does not
        /// shrink what it holds; the parent's scale counts.
        offset: WorldTransform,
    },
    /// It shares the parent's base, and each joint follows the parent's joint of the same name, as clothes do.
    /// Its other joints keep their own pose, and curves that it lacks are the parent's.
    Skeleton,
    /// Its base rides on the parent's base, as a passenger or a retargeted double does.
    Base {
        /// The base's place in the parent's.
        offset: WorldTransform,
    },
}

/// What part of its parent an object is attached to.
#[derive(Debug, PartialEq)]
pub(crate) enum Mount {
    /// By name, so that it outlives a reloaded skeleton.
    Joint {
        name: String,
    },
    Skeleton,
    Base,
}

persist_enum!(Mount { 0 => Joint { name }, 1 => Skeleton, 2 => Base });

/// An object's link to its parent.
#[derive(Debug)]
pub(crate) struct Carrier {
    pub parent: Object,
    pub mount: Mount,
    pub offset: WorldTransform,
    /// The parent's row in the same chunk, which is below this object's. Derived.
    pub parent_row: usize,
    /// The index of the mount's joint. Derived.
    pub joint: Option<usize>,
    /// For each own joint, the parent's that it follows. Derived.
    pub followed: Vec<Option<u16>>,
}

impl Carrier {
    pub fn new(parent: Object, mount: Mount, offset: WorldTransform) -> Self {
        Self { parent, mount, offset, parent_row: 0, joint: None, followed: Vec::new() }
    }

    pub fn follows_skeleton(&self) -> bool {
        self.mount == Mount::Skeleton
    }

    /// Resolves names against the two skeletons.
    pub fn link(&mut self, own: &Skeleton, parents: &Skeleton) -> Result<()> {
        match &self.mount {
            Mount::Joint { name } => parents.joint_index(name).map(|joint| self.joint = Some(joint)),
            Mount::Skeleton => self.follow(own, parents),
            Mount::Base => Ok(()),
        }
    }

    fn follow(&mut self, own: &Skeleton, parents: &Skeleton) -> Result<()> {
        self.followed = own.joints().iter().map(|joint| parents.find_joint(&joint.name).map(|it| it as u16)).collect();
        let (own, parents) = (own.name(), parents.name());
        let shares = self.followed.iter().any(Option::is_some);
        ensure!(shares, Mismatch, "skeleton \"{own}\" cannot follow \"{parents}\": they share no joint name");
        Ok(())
    }
}

impl Persist for Carrier {
    fn save(&self, writer: &mut Writer) {
        writer.put(&self.parent);
        writer.put(&self.mount);
        writer.put(&self.offset);
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        Ok(Self::new(reader.get()?, reader.get()?, reader.get::<WorldTransform>()?.checked()?))
    }
}

#[derive(Debug)]
pub(crate) struct Placement {
    /// The ground-level frame. An attached object's is as of the last output phase.
    pub base: WorldTransform,
    pub time_scale: f32,
    pub paused: bool,
    /// Set from a teleport until the end of the next output phase, for systems that remember earlier positions.
    pub teleported: bool,
    /// Set by an agent that has moved the base in this frame, so that root motion does not as well.
    pub steered: bool,
    pub carrier: Option<Box<Carrier>>,
    pub fades: Fades,
}

persist_struct!(Placement { base, time_scale, paused, teleported, steered, carrier, fades });

impl Placement {
    pub fn new(base: WorldTransform) -> Self {
        Self {
            base,
            time_scale: 1.0,
            paused: false,
            teleported: true,
            steered: false,
            carrier: None,
            fades: Fades::FULL,
        }
    }

    pub fn parent(&self) -> Option<Object> {
        self.carrier.as_ref().map(|carrier| carrier.parent)
    }

    /// How a system moves it. If the system has run out of the range of numbers, it stays where it was.
    #[inline]
    pub fn move_to(&mut self, base: WorldTransform) {
        if base.is_sound() {
            self.base = base;
        }
    }

    /// How fast its own clock runs, its parents aside.
    #[inline]
    pub fn rate(&self) -> f32 {
        if self.paused { 0.0 } else { self.time_scale }
    }
}

pub(crate) fn check_time_scale(scale: f32) -> Result<()> {
    ensure!(
        scale >= 0.0 && in_range(scale),
        InvalidArgument,
        "the time scale is {scale}, but must be finite and 0 or more"
    );
    Ok(())
}

impl Store for Placement {
    fn relink(&mut self, _posture: &Posture) -> Result<()> {
        ensure!(self.fades.is_sound(), InvalidData, "a level of detail is out of range");
        ensure!(self.base.is_sound(), InvalidData, "an object's base is out of range");
        check_time_scale(self.time_scale)
    }
}

/// A frame within `base`, such as a joint's, as a place in the world. It keeps the base's scale.
pub(crate) fn in_world(base: &WorldTransform, local: Transform) -> WorldTransform {
    let rotation = (base.rotation * local.rotation).normalize();
    WorldTransform { position: base.transform_point(local.translation), rotation, scale: base.scale }
}
