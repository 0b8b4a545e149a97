//! Poses an imported model through the run-time path.

use sinew::glam::{Mat4, Vec3};
use sinew::import::{self, Model, Options, UpAxis};
use sinew::{Clip, ClipSettings, Layer, VertexBuffers, World, WorldSettings, WorldTransform};

/// World positions, in metres.
pub struct Posed {
    pub joints: Vec<Vec3>,
    /// In the order of the model's meshes.
    pub meshes: Vec<Vec<Vec3>>,
}

/// Options that leave a file's numbers as they are.
pub fn unconverted() -> Options {
    let mut options = Options::default();
    (options.unit, options.up) = (Some(1.0), Some(UpAxis::Y));
    options
}

pub fn parse(bytes: impl AsRef<[u8]>) -> Model {
    import::from_bytes(bytes.as_ref(), &unconverted()).unwrap()
}

/// The model in one of its clips, at a time on the file's clock, or else at rest.
pub fn pose(model: &Model, moment: Option<(usize, f32)>) -> Posed {
    let mut world = World::new(WorldSettings::default());
    let object = world.create(&model.skeleton, WorldTransform::IDENTITY).unwrap();
    model.meshes.iter().for_each(|part| world.add_component(object, &part.mesh).unwrap());
    if let Some((clip, time)) = moment {
        let clip = Clip::new(&model.skeleton, &model.clips[clip], &ClipSettings::default()).unwrap();
        world.set_layers(object, &[Layer::new(&clip).at(time - clip.source_start())]).unwrap();
    }
    world.step(0.0).unwrap();
    let mut matrices = vec![Mat4::ZERO; model.skeleton.joint_count()];
    world.model_matrices(object, &mut matrices).unwrap();
    let deform = |part: &import::ModelMesh| {
        let mut positions = vec![Vec3::ZERO; part.mesh.vertex_count()];
        world.deform(object, &part.mesh, &mut VertexBuffers::new(&mut positions, &mut [])).unwrap();
        positions
    };
    Posed {
        joints: matrices.iter().map(|matrix| matrix.w_axis.truncate()).collect(),
        meshes: model.meshes.iter().map(deform).collect(),
    }
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.distance(expected) < 5e-4, "{found} should be {expected}");
}
