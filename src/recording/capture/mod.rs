//! Reads one object of a world into a frame, in Sinew's axes.

mod cloth;
mod fur;
mod insight;
mod meshes;

use glam::{DVec3, Mat4, Vec3};
pub(super) use insight::{decisions, events};
pub(super) use meshes::MeshTable;

use super::{CharacterFrame, Frame, Line, Worn};
use crate::base::axes::AxisMap;
use crate::base::debug::Overlay;
use crate::base::error::Result;
use crate::base::handle::Object;
use crate::base::transform::{Transform, WorldTransform};
use crate::world::World;

/// Adds to what an object shows in a frame. It runs for every recorded object, after those listed before it.
type Shown = fn(&Viewpoint, Object, &mut MeshTable, &mut CharacterFrame) -> Result<()>;

const SHOWN: &[Shown] = &[meshes::worn, fur::worn, cloth::draped];

/// A world, and the way from its axes and origin to the recording's.
pub(super) struct Viewpoint<'a> {
    pub world: &'a World,
    pub inward: AxisMap,
    pub origin: DVec3,
}

pub(super) fn placed(place: WorldTransform, origin: DVec3) -> Transform {
    Transform {
        translation: (place.position - origin).as_vec3(),
        rotation: place.rotation,
        scale: Vec3::splat(place.scale),
    }
}

impl Viewpoint<'_> {
    pub fn character(&self, object: Object, meshes: &mut MeshTable) -> Result<CharacterFrame> {
        let base = placed(self.inward.world_transform(self.world.base(object)?), self.origin);
        let mut state = CharacterFrame { base, joints: self.pose(object)?, worn: Vec::new() };
        SHOWN.iter().try_for_each(|add| add(self, object, meshes, &mut state)).map(|()| state)
    }

    fn pose(&self, object: Object) -> Result<Vec<Transform>> {
        let (world, skeleton) = (self.world, self.world.skeleton(object)?);
        let mut locals = vec![Transform::IDENTITY; skeleton.joint_count()];
        world.read_pose(object, &mut locals)?;
        locals.iter_mut().for_each(|local| *local = self.inward.transform(*local));
        // A follower may skip joints of its carrier, so only its matrices say where its own are.
        if world.follows_skeleton(object)? {
            let mut matrices = vec![Mat4::IDENTITY; locals.len()];
            world.model_matrices(object, &mut matrices)?;
            matrices.iter_mut().for_each(|matrix| *matrix = self.inward.matrix(matrix));
            for (joint, local) in locals.iter_mut().enumerate() {
                let relative =
                    skeleton.parent(joint).map_or(Mat4::IDENTITY, |it| matrices[it].inverse()) * matrices[joint];
                if relative.is_finite() {
                    *local = Transform::from_matrix(&relative);
                }
            }
        }
        Ok(locals)
    }

    /// Adds an object's debug lines, but for its bones, which the page draws from the poses.
    pub fn lines(&self, object: Object, overlays: u32, frame: &mut Frame) -> Result<()> {
        let mut lines = Vec::new();
        self.world.debug_lines(object, overlays & !Overlay::Skeleton.bit(), &mut lines)?;
        frame.lines.extend(lines.iter().map(|line| {
            let [_, color @ ..] = line.color.to_be_bytes();
            let [from, to] = [line.from, line.to].map(|end| (self.inward.position(end) - self.origin).as_vec3());
            Line { from, to, color, category: line.overlay.name().into() }
        }));
        Ok(())
    }
}

/// About how many bytes a frame holds.
pub(super) fn size_of_frame(frame: &Frame) -> usize {
    const TEXT: usize = 128;
    let worn = |worn: &Worn| {
        let vectors = worn.deformed.as_ref().map_or(0, |it| 2 * it.positions.len())
            + worn.shells.as_ref().map_or(0, |it| it.tips.len());
        size_of::<Worn>()
            + size_of_val(&*worn.instances)
            + size_of_val(&*worn.morph_weights)
            + vectors * size_of::<Vec3>()
    };
    let states =
        frame.characters.iter().flatten().map(|it| size_of_val(&*it.joints) + it.worn.iter().map(worn).sum::<usize>());
    let texts = frame.events.len() + frame.decisions.len() + frame.bands.len();
    size_of::<Frame>()
        + size_of_val(&*frame.characters)
        + states.sum::<usize>()
        + size_of_val(&*frame.lines)
        + texts * TEXT
}
