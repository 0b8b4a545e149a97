//! A stretch of a world, which a [`Recorder`] collects and `sinew view` opens.

// What a recording holds is plain data for the viewer. It is hidden, and no part of the API. Everything is right-handed,
// Y up, in metres and seconds. Colours are linear RGB in 0..=1, except those of debug lines, which are sRGB bytes.

mod capture;
mod check;
mod file;
mod frame;
mod level;
mod mesh;
mod recorder;
mod reel;

pub use frame::{Band, CharacterFrame, Decision, Event, Frame, Line, Shells, Tween, Vertices, Worn};
use glam::Vec3;
pub use mesh::{Material, Mesh, MorphTarget, Texture};
pub use recorder::{Recorder, RecorderSettings, Subject};

use crate::base::transform::Transform;

/// A run, sampled at a fixed rate.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    /// Heading of the page and name of the baked animation.
    pub title: String,
    /// Frames a second: frame `i` is at `i / fps` seconds.
    pub fps: f32,
    /// A remark under the title, such as "showing 60 of 1000 characters".
    pub note: String,
    /// Materials that meshes share.
    #[doc(hidden)]
    pub materials: Vec<Material>,
    /// Images that materials share.
    #[doc(hidden)]
    pub textures: Vec<Texture>,
    /// Meshes that characters and the level share.
    #[doc(hidden)]
    pub meshes: Vec<Mesh>,
    /// Scenery that never moves.
    #[doc(hidden)]
    pub level: Vec<Placement>,
    /// Everything that moves, props included.
    #[doc(hidden)]
    pub characters: Vec<Character>,
    /// At least one frame.
    #[doc(hidden)]
    pub frames: Vec<Frame>,
    /// Named figures of the whole run.
    #[doc(hidden)]
    pub metrics: Vec<(String, f64)>,
    /// Line categories that are drawn when the page opens. The others wait behind their toggles.
    #[doc(hidden)]
    pub overlays: Vec<String>,
    /// The character that the camera follows when the page opens. Without one it frames the whole scene.
    #[doc(hidden)]
    pub follow: Option<usize>,
}

/// A static mesh in the world.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Placement {
    /// Index into [`Recording::meshes`].
    pub mesh: usize,
    /// Mesh space to world.
    pub transform: Transform,
}

/// What stays the same about a character throughout the run. One that never wears a mesh is drawn as solid bones.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Character {
    /// Shown in the page, and the prefix of its joints' nodes in the GLB.
    pub name: String,
    /// Its joints, in any order and with any number of roots. A prop may have none.
    pub joints: Vec<Joint>,
    /// Multiplies the colour of its meshes, and is the colour of its bones.
    pub tint: Option<Vec3>,
}

/// One joint of a [`Character`].
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Joint {
    /// Its name in the rig.
    pub name: String,
    /// Index of its parent. A root hangs from the character's base.
    pub parent: Option<usize>,
}

impl Character {
    /// Its joints with parents first. Joints that never reach a root are left out.
    pub fn parents_first(&self) -> Vec<usize> {
        let mut children = vec![Vec::new(); self.joints.len()];
        let mut order = Vec::with_capacity(self.joints.len());
        for (index, joint) in self.joints.iter().enumerate() {
            match joint.parent {
                None => order.push(index),
                Some(parent) if parent < children.len() => children[parent].push(index),
                Some(_) => {}
            }
        }
        let mut next = 0;
        while let Some(&joint) = order.get(next) {
            order.append(&mut children[joint]);
            next += 1;
        }
        order
    }
}
