//! Where the animation alone would have a cloth's meshes.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use smallvec::SmallVec;

use crate::base::error::{Result, ensure};
use crate::base::limits::all_in_range;
use crate::base::name::NameId;
use crate::base::simd::{Level, SimdLevel, dispatch};
use crate::object::Posture;
use crate::rig::mesh::{Deformation, VertexBuffers};
use crate::rig::pose::{Composer, Matrix, model_matrices};
use crate::rig::{Mesh, Skeleton};

/// For each entry of a mesh's palette, the skeleton's joint.
#[derive(Debug, Default)]
pub(super) struct Binding(Vec<usize>);

/// Skins with more joints than this have their palettes on the heap.
const USUAL_JOINTS: usize = 256;

impl Binding {
    pub fn new(mesh: &Mesh, skeleton: &Skeleton) -> Result<Self> {
        let joints = mesh.palette_joints().iter().map(|name| skeleton.joint_index(name)).collect::<Result<_>>();
        joints.map(Self).map_err(|error| error.within(format_args!("mesh \"{}\"", mesh.name())))
    }

    /// Lends the mesh's deformation in a pose. `palette` is only room.
    pub fn deformation<T>(
        &self,
        level: Level,
        (mesh, joints, curve): Posed,
        palette: &mut Palette,
        use_it: impl FnOnce(&Deformation) -> T,
    ) -> T {
        self.fill(level, mesh, joints, palette);
        use_it(&Deformation { palette, tween: mesh.tween(curve), curve })
    }

    fn fill(&self, level: Level, mesh: &Mesh, joints: &[Matrix], palette: &mut Palette) {
        palette.clear();
        dispatch!(level, simd => {
            let composer = Composer::new(simd);
            for (&joint, bind) in self.0.iter().zip(mesh.inverse_binds()) {
                palette.push(composer.product(&joints[joint], bind));
            }
        });
    }
}

pub(super) type Palette = SmallVec<[Matrix; USUAL_JOINTS]>;

/// A mesh, the joints' matrices, and a look-up of curves by name and default.
pub(super) type Posed<'a> = (&'a Mesh, &'a [Matrix], &'a dyn Fn(NameId, f32) -> f32);

/// A mesh's vertices as a cloth measures them. Normals and tangents are empty if it has none.
pub(super) struct Rest {
    pub positions: Vec<Vec3>,
    pub normals: Vec<Vec3>,
    pub tangents: Vec<Vec4>,
}

impl Rest {
    /// In a skeleton's rest pose, or else in the mesh's own space.
    pub fn of(mesh: &Mesh, skeleton: Option<&Arc<Skeleton>>) -> Result<Self> {
        let source = mesh.source();
        let mut rest = Self {
            positions: source.positions.clone(),
            normals: source.normals.clone(),
            tangents: source.tangents.clone(),
        };
        let Some(skeleton) = skeleton else { return Ok(rest) };
        let (level, Posture { pose, mut matrices, .. }) = (SimdLevel::Best.resolve(), Posture::new(skeleton));
        dispatch!(level, simd => model_matrices(simd, &pose, skeleton.links(), None, &mut matrices));
        let mut out = VertexBuffers::new(&mut rest.positions, &mut rest.normals);
        out.tangents = &mut rest.tangents;
        let posed: Posed = (mesh, &matrices, &|_, default| default);
        Binding::new(mesh, skeleton)?
            .deformation(level, posed, &mut Palette::new(), |it| mesh.deform(level, it, &mut out))?;
        let sound = all_in_range(bytemuck::cast_slice(&rest.positions));
        ensure!(sound, InvalidData, "mesh \"{}\" is too large in the skeleton's rest pose", mesh.name());
        Ok(rest)
    }
}
