//! Plays baked files as a glTF viewer would, and compares the vertices with the recording's.

use glam::{Mat4, Quat, Vec3};
use gltf::animation::util::ReadOutputs;
use sinew_tools::bake;
use sinew_tools::recording::{Recording, Transform};

use crate::samples;

/// A baked file, stopped at one of its keys.
struct Played {
    file: gltf::Gltf,
    world: Vec<Mat4>,
    weights: Vec<Vec<f32>>,
}

fn play(recording: &Recording, frame: usize) -> Played {
    let file = gltf::Gltf::from_slice_without_validation(&bake::glb(recording).unwrap()).unwrap();
    let rest = |node: gltf::Node<'_>| {
        let (translation, rotation, scale) = node.transform().decomposed();
        Transform { translation: translation.into(), rotation: Quat::from_array(rotation), scale: scale.into() }
    };
    let mut locals: Vec<_> = file.nodes().map(rest).collect();
    let mut weights: Vec<_> = file.nodes().map(|node| node.weights().unwrap_or_default().to_vec()).collect();
    assert_eq!(file.animations().len(), 1);
    for channel in file.animations().next().unwrap().channels() {
        let reader = channel.reader(|_| file.blob.as_deref());
        let key = reader.read_inputs().unwrap().position(|time| time == frame as f32 / recording.fps).unwrap();
        let node = channel.target().node().index();
        match reader.read_outputs().unwrap() {
            ReadOutputs::Translations(mut keys) => locals[node].translation = keys.nth(key).unwrap().into(),
            ReadOutputs::Rotations(keys) => locals[node].rotation = Quat::from_array(keys.into_f32().nth(key).unwrap()),
            ReadOutputs::Scales(mut keys) => locals[node].scale = keys.nth(key).unwrap().into(),
            ReadOutputs::MorphTargetWeights(keys) => {
                weights[node] = keys.into_f32().skip(key * weights[node].len()).take(weights[node].len()).collect();
            }
        }
    }
    let mut world = vec![Mat4::NAN; locals.len()];
    let mut pending: Vec<_> = file.default_scene().unwrap().nodes().map(|node| (node, Mat4::IDENTITY)).collect();
    while let Some((node, parent)) = pending.pop() {
        world[node.index()] = parent * locals[node.index()].to_matrix();
        pending.extend(node.children().map(|child| (child, world[node.index()])));
    }
    Played { file, world, weights }
}

impl Played {
    fn node(&self, name: &str) -> gltf::Node<'_> {
        self.file.nodes().find(|node| node.name() == Some(name)).unwrap_or_else(|| panic!("no node {name}"))
    }

    fn vertices(&self, name: &str) -> Vec<Vec3> {
        let node = self.node(name);
        let primitive = node.mesh().unwrap().primitives().next().unwrap();
        let reader = primitive.reader(|_| self.file.blob.as_deref());
        let mut rest: Vec<Vec3> = reader.read_positions().unwrap().map(Vec3::from).collect();
        for ((offsets, _, _), &weight) in reader.read_morph_targets().zip(&self.weights[node.index()]) {
            rest.iter_mut()
                .zip(offsets.into_iter().flatten())
                .for_each(|(at, offset)| *at += Vec3::from(offset) * weight);
        }
        let Some(skin) = node.skin() else {
            return rest.iter().map(|&at| self.world[node.index()].transform_point3(at)).collect();
        };
        let binds = skin.reader(|_| self.file.blob.as_deref()).read_inverse_bind_matrices().unwrap();
        let palette: Vec<Mat4> = skin
            .joints()
            .zip(binds)
            .map(|(joint, bind)| self.world[joint.index()] * Mat4::from_cols_array_2d(&bind))
            .collect();
        let mut skinned = vec![Vec3::ZERO; rest.len()];
        for (joints, weights) in (0..).map_while(|set| reader.read_joints(set).zip(reader.read_weights(set))) {
            for (vertex, (joints, weights)) in joints.into_u16().zip(weights.into_f32()).enumerate() {
                for (joint, weight) in joints.into_iter().zip(weights) {
                    skinned[vertex] += palette[usize::from(joint)].transform_point3(rest[vertex]) * weight;
                }
            }
        }
        skinned
    }
}

fn joint_in_world(recording: &Recording, frame: usize, character: usize, joint: Option<usize>) -> Mat4 {
    let state = recording.frames[frame].character(character).unwrap();
    let Some(joint) = joint else { return state.base.to_matrix() };
    let local = Transform { rotation: state.joints[joint].rotation.normalize(), ..state.joints[joint] };
    joint_in_world(recording, frame, character, recording.characters[character].joints[joint].parent)
        * local.to_matrix()
}

/// Where a worn mesh's vertices are, straight from the recording.
fn expected(recording: &Recording, frame: usize, character: usize, mesh: usize) -> Vec<Vec3> {
    let worn =
        recording.frames[frame].character(character).unwrap().worn.iter().find(|worn| worn.mesh == mesh).unwrap();
    let mesh = &recording.meshes[mesh];
    let mut shape = worn.deformed.as_ref().map_or(&mesh.positions, |shape| &shape.positions).clone();
    if let Some(tween) = worn.tween {
        let [from, to] = [tween.from, tween.to].map(|frame| &mesh.vertex_frames[frame].positions);
        shape = from.iter().zip(to).map(|(from, &to)| from.lerp(to, tween.t)).collect();
    }
    for (target, &weight) in mesh.morph_targets.iter().zip(&worn.morph_weights) {
        target.vertices.iter().zip(&target.positions).for_each(|(&at, &offset)| shape[at as usize] += offset * weight);
    }
    let through = |entry: usize, point| {
        let bind = mesh.inverse_binds.get(entry).copied().unwrap_or(Mat4::IDENTITY);
        (joint_in_world(recording, frame, character, mesh.palette.get(entry).copied()) * bind).transform_point3(point)
    };
    let place = |(vertex, &point): (usize, &Vec3)| {
        let entries = vertex * mesh.influences..(vertex + 1) * mesh.influences;
        let total: f32 = mesh.weights[entries.clone()].iter().sum();
        let blend = entries.map(|at| through(mesh.joints[at].into(), point) * mesh.weights[at] / total);
        if total > 0.0 { blend.sum() } else { through(0, point) }
    };
    shape.iter().enumerate().map(place).collect()
}

#[track_caller]
fn assert_same(found: &[Vec3], expected: &[Vec3]) {
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!(found.distance(*expected) < 1e-4, "{found} is not {expected}");
    }
}

#[test]
fn joints_are_named_after_their_character_and_move_as_recorded() {
    let recording = samples::everything();
    for frame in [6, 19, 34] {
        let played = play(&recording, frame);
        for index in [0, 1, 3] {
            let character = &recording.characters[index];
            for (joint, info) in character.joints.iter().enumerate() {
                let found = played.world[played.node(&format!("{}/{}", character.name, info.name)).index()];
                assert!(found.abs_diff_eq(joint_in_world(&recording, frame, index, Some(joint)), 1e-5));
            }
        }
    }
}

#[test]
fn every_kind_of_mesh_deforms_as_recorded() {
    let recording = samples::everything();
    for (frame, equipment) in [(7, ("knight:sword", 0, 2)), (31, ("knight:coat", 0, 1))] {
        let played = play(&recording, frame);
        let always = [
            ("knight:body", 0, 0),
            ("knight:shield", 0, 3),
            ("face:face", 2, 4),
            ("mirrored:body", 3, 0),
            ("simulated:cloth", 4, 5),
        ];
        for (node, character, mesh) in always.into_iter().chain([equipment]) {
            assert_same(&played.vertices(node), &expected(&recording, frame, character, mesh));
        }
        let state = recording.frames[frame].character(4).unwrap();
        let matrix = state.base.to_matrix() * state.worn[1].instances[10].to_matrix();
        let feather: Vec<_> = recording.meshes[2].positions.iter().map(|&at| matrix.transform_point3(at)).collect();
        assert_same(&played.vertices("simulated:sword:10"), &feather);
    }
}

#[test]
fn what_is_not_worn_or_does_not_exist_shrinks_to_a_point() {
    let recording = samples::everything();
    for (frame, node) in [
        (19, "knight:coat"),
        (20, "knight:sword"),
        (4, "mirrored:body"),
        (35, "mirrored:body"),
        (0, "simulated:sword:10"),
    ] {
        let vertices = play(&recording, frame).vertices(node);
        assert_same(&vertices, &vec![vertices[0]; vertices.len()]);
    }
}

#[test]
fn a_single_frame_keeps_its_pose() {
    let recording = samples::single_frame();
    let played = play(&recording, 0);
    assert_same(&played.vertices("face:face"), &expected(&recording, 0, 2, 4));
    assert_same(&played.vertices("simulated:cloth"), &expected(&recording, 0, 4, 5));
}

#[test]
fn a_long_run_of_cloth_keeps_every_frame() {
    let mut recording = samples::everything();
    recording.frames = recording.frames.iter().cycle().take(600).cloned().collect();
    assert_same(&play(&recording, 587).vertices("simulated:cloth"), &expected(&recording, 587, 4, 5));
}
