//! The systems that a build can leave out, to be smaller.
//!
//! Their code is compiled all the same, so the API does not depend on features. But no asset of theirs can be loaded,
//! and their state is held in a box that cannot exist, so the linker drops whatever would have used it.

use std::convert::Infallible;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use super::error::{Error, Result, error};
use super::persist::{Persist, Reader, Writer};

/// A cargo feature of this crate.
#[derive(Clone, Copy, Debug)]
pub struct Feature {
    name: &'static str,
    /// Whether this build has it.
    pub is_built: bool,
}

impl Feature {
    /// What every build has.
    pub const CORE: Self = Self { name: "", is_built: true };

    /// Fails unless this build has it.
    #[inline(always)]
    pub fn require(self) -> Result<()> {
        if self.is_built { Ok(()) } else { Err(self.missing()) }
    }

    #[cold]
    pub(crate) fn missing(self) -> Error {
        error!(Unsupported, "this build of Sinew lacks the \"{}\" feature", self.name)
    }
}

macro_rules! features {
    ($($constant:ident, $name:literal $(, $boxed:ident)?;)*) => {$(
        #[doc = $name]
        pub const $constant: Feature = Feature { name: $name, is_built: cfg!(feature = $name) };
        $(
            #[cfg(feature = $name)]
            pub(crate) type $boxed<T> = Box<T>;
            #[cfg(not(feature = $name))]
            pub(crate) type $boxed<T> = Absent<T>;
        )?
    )*};
}

features! {
    MATCHING, "matching", MatchingBox;
    INTERACTIONS, "interactions", InteractionBox;
    SECONDARY, "secondary", SecondaryBox;
    CREATURES, "creatures", CreatureBox;
    RAGDOLLS, "ragdolls", RagdollBox;
    CROWDS, "crowds", CrowdBox;
    IK, "ik", IkBox;
    RETARGETING, "retargeting";
    COOKING, "cooking";
    RECORDING, "recording";
}

/// The feature that a kind of asset needs.
pub(crate) const fn of_kind(kind: &str) -> Feature {
    match kind.as_bytes() {
        b"motion_database" => MATCHING,
        b"interactions" => INTERACTIONS,
        b"colliders" | b"tag_table" | b"chains" | b"cloth" | b"fur" => SECONDARY,
        b"creature_rig" | b"mind" | b"navmesh" => CREATURES,
        b"ragdoll" | b"ragdoll_controller" => RAGDOLLS,
        b"flock" | b"gait_space" => CROWDS,
        b"ik_rig" | b"foot_placement" => IK,
        b"retargeter" => RETARGETING,
        _ => Feature::CORE,
    }
}

/// Stands for `Box` in a system that is left out. It has no values.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Absent<T>(Infallible, PhantomData<fn() -> T>);

impl<T> Absent<T> {
    #[allow(dead_code, reason = "only builds that leave a system out call it")]
    pub fn new(_state: T) -> Self {
        Self::default()
    }
}

impl<T> Default for Absent<T> {
    fn default() -> Self {
        unreachable!("a system that is left out has no assets, and so no state")
    }
}

impl<T> Deref for Absent<T> {
    type Target = T;

    fn deref(&self) -> &T {
        match self.0 {}
    }
}

impl<T> DerefMut for Absent<T> {
    fn deref_mut(&mut self) -> &mut T {
        match self.0 {}
    }
}

impl<T> Persist for Absent<T> {
    fn save(&self, _writer: &mut Writer) {}

    fn load(_reader: &mut Reader) -> Result<Self> {
        Err(error!(Unsupported, "it uses a system that this build of Sinew leaves out"))
    }
}
