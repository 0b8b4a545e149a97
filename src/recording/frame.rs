//! What changes from frame to frame.

use std::borrow::Cow;

use glam::Vec3;

use crate::base::transform::Transform;

/// The state of the world at one instant.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Frame {
    /// One entry for each of [`Recording::characters`](super::Recording::characters). A character that does not exist
    /// in this frame is `None`, or lies past the end of the list.
    pub characters: Vec<Option<CharacterFrame>>,
    /// Debug lines. The page draws the `skeletons` overlay from the poses, so leave those out.
    pub lines: Vec<Line>,
    /// What happened in this frame.
    pub events: Vec<Event>,
    /// What the systems chose in this frame, and why.
    pub decisions: Vec<Decision>,
    /// What is active on the timeline's tracks in this frame.
    pub bands: Vec<Band>,
}

impl Frame {
    /// The state of one character, if it exists in this frame.
    pub fn character(&self, index: usize) -> Option<&CharacterFrame> {
        self.characters.get(index)?.as_ref()
    }
}

/// One character at one instant.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct CharacterFrame {
    /// Base space to world.
    pub base: Transform,
    /// Each joint relative to its parent; roots relative to the base.
    pub joints: Vec<Transform>,
    /// The meshes that it shows.
    pub worn: Vec<Worn>,
}

/// A mesh that a character shows in one frame, and how it is deformed.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Worn {
    /// Index into [`Recording::meshes`](super::Recording::meshes).
    pub mesh: usize,
    /// One weight for each morph target, or empty for zeros.
    pub morph_weights: Vec<f32>,
    /// Replaces the rest shape, before morphing and skinning.
    pub tween: Option<Tween>,
    /// Final vertices in base space, as cloth gives them. They replace tweening, morphing and skinning.
    pub deformed: Option<Vertices>,
    /// If there are any, the rest shape is drawn once at each of these places in base space, as feathers are.
    pub instances: Vec<Transform>,
    /// Draws fur on the skinned mesh, and not the mesh itself. The GLB leaves it out.
    pub shells: Option<Shells>,
}

/// Fur, as stacked copies of a mesh.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Shells {
    /// How many copies.
    pub count: usize,
    /// From each vertex to the tip of its hair, in base space.
    pub tips: Vec<Vec3>,
}

/// A blend of two of a mesh's vertex frames.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[doc(hidden)]
pub struct Tween {
    /// The frame shown at `t` = 0.
    pub from: usize,
    /// The frame shown at `t` = 1.
    pub to: usize,
    /// Progress from one to the other.
    pub t: f32,
}

/// One whole shape of a mesh.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Vertices {
    /// One for each vertex of the mesh.
    pub positions: Vec<Vec3>,
    /// One for each vertex, or empty to have them computed.
    pub normals: Vec<Vec3>,
}

/// A debug line in world space. One that is not finite is left out.
#[derive(Clone, Debug, Default, PartialEq)]
#[doc(hidden)]
pub struct Line {
    /// One end.
    pub from: Vec3,
    /// The other end.
    pub to: Vec3,
    /// sRGB.
    pub color: [u8; 3],
    /// The overlay that shows it: `colliders`, `trajectories`, `contacts`, `bounds` or any other name.
    pub category: Cow<'static, str>,
}

/// Something that happened at an instant. The timeline marks it.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Event {
    /// Whom it concerns, if anybody.
    pub character: Option<usize>,
    /// What happened.
    pub text: String,
}

/// A system's explanation of a choice. The page shows it until the same system next speaks about the same character.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Decision {
    /// Whom it concerns, if anybody.
    pub character: Option<usize>,
    /// Who decided, such as `graph` or `motion matching`.
    pub system: String,
    /// What and why. Line breaks and runs of spaces are kept.
    pub text: String,
}

/// One label's share of a timeline track in one frame. Labels that are active together are stacked.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Band {
    /// Whose track it is.
    pub character: usize,
    /// The row, such as the name of a state machine.
    pub track: String,
    /// What is active, such as the name of a state. Each label has its own colour.
    pub label: String,
    /// Its share, in 0..=1.
    pub weight: f32,
}
