//! Poses an imported model through the run-time path.

use sinew::glam::{Mat4, Vec3};
use sinew::import::{self, Model, Options, UpAxis};
use sinew::{Clip, ClipSettings, MeshBinding};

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
    let mut matrices = model.skeleton.rest_matrices();
    let clip = moment.map(|(clip, time)| {
        let clip = Clip::new(&model.skeleton, &model.clips[clip], &ClipSettings::default()).unwrap();
        let time = time - clip.source_start();
        let locals = clip.local_pose(time);
        for joint in model.skeleton.parents_first() {
            matrices[joint] =
                model.skeleton.parent(joint).map_or(Mat4::IDENTITY, |p| matrices[p]) * locals[joint].to_matrix();
        }
        (clip, time)
    });
    let of = |name: &str| matrices[model.skeleton.find_joint(name).unwrap()];
    let deform = |part: &import::ModelMesh| {
        let source = part.mesh.source();
        let mut positions = source.positions.clone();
        for target in &source.morph_targets {
            let weight = clip
                .as_ref()
                .and_then(|(clip, time)| clip.curve(&*target.name, *time))
                .unwrap_or(target.default_weight);
            target.vertices.iter().zip(&target.positions).for_each(|(&v, &d)| positions[v as usize] += d * weight);
        }
        for (vertex, position) in positions.iter_mut().enumerate() {
            *position = match &source.binding {
                MeshBinding::Rigid { joint } => of(joint).transform_point3(*position),
                MeshBinding::Skinned { skin } => {
                    let count = skin.influences as usize;
                    let moved = |slot: usize| {
                        let index = skin.indices[slot] as usize;
                        (of(&skin.joints[index]) * skin.inverse_binds[index]).transform_point3(*position)
                            * skin.weights[slot]
                    };
                    (vertex * count..(vertex + 1) * count).map(moved).sum()
                }
                _ => *position,
            };
        }
        positions
    };
    Posed {
        meshes: model.meshes.iter().map(deform).collect(),
        joints: matrices.iter().map(|m| m.w_axis.truncate()).collect(),
    }
}

#[track_caller]
pub fn assert_near(found: Vec3, expected: Vec3) {
    assert!(found.distance(expected) < 5e-4, "{found} should be {expected}");
}
