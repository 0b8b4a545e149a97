//! Lines and notes that show what an object is doing.

use glam::{DVec3, Vec3};

/// A group of debug lines that is shown or hidden as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Overlay {
    /// Bones.
    Skeleton = 0,
    /// The base's axes, and its link to the root joint.
    Base = 1,
    /// The bounding box.
    Bounds = 2,
    /// Links from attached objects to what carries them.
    Attachments = 3,
    /// Paths, wanted and actual.
    Trajectories = 4,
    /// Contacts, IK targets and probes.
    Contacts = 5,
    /// Collision shapes.
    Colliders = 6,
    /// The air around an object, and the sources that reach it.
    Wind = 7,
    /// The bones and links of chains.
    Chains = 8,
}

impl Overlay {
    /// A mask that chooses every overlay.
    pub const ALL: u32 = u32::MAX;

    /// Its bit in a mask of overlays.
    pub const fn bit(self) -> u32 {
        1 << self as u32
    }

    /// Its name, for a menu.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Skeleton => "skeletons",
            Self::Base => "bases",
            Self::Bounds => "bounds",
            Self::Attachments => "attachments",
            Self::Trajectories => "trajectories",
            Self::Contacts => "contacts",
            Self::Chains => "chains",
            Self::Colliders => "colliders",
            Self::Wind => "wind",
        }
    }
}

/// A line in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DebugLine {
    /// One end.
    pub from: DVec3,
    /// The other end.
    pub to: DVec3,
    /// sRGB as `0xRRGGBB`.
    pub color: u32,
    /// The group that it belongs to.
    pub overlay: Overlay,
}

/// Takes lines, and keeps those of the chosen overlays.
pub(crate) struct DebugDraw<'a> {
    pub overlays: u32,
    pub lines: &'a mut Vec<DebugLine>,
}

impl DebugDraw<'_> {
    pub fn wants(&self, overlay: Overlay) -> bool {
        self.overlays & overlay.bit() != 0
    }

    pub fn line(&mut self, overlay: Overlay, from: DVec3, to: DVec3, color: u32) {
        if self.wants(overlay) {
            self.lines.push(DebugLine { from, to, color, overlay });
        }
    }

    /// Marks a point with three short lines.
    pub fn cross(&mut self, overlay: Overlay, at: DVec3, radius: f32, color: u32) {
        for axis in Vec3::AXES {
            let arm = (axis * radius).as_dvec3();
            self.line(overlay, at - arm, at + arm, color);
        }
    }
}

/// One thing that an object is doing, and why.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decision {
    /// Where it comes from, such as `layer 0`. The viewer gives each source a row on its timeline.
    pub source: String,
    /// What was chosen, such as a clip or a state.
    pub choice: String,
    /// Its share of the result, from 0 to 1.
    pub weight: f32,
    /// The reason or the detail, in words.
    pub detail: String,
}
