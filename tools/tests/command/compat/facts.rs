//! What the stored assets hold, as numbers and names that can be pinned beside them.

use std::sync::Arc;

use glam::Vec3;
use serde_json::{Value, json};
use sinew::recording::Recording;
use sinew::{
    Asset, Clip, GaitSpace, GaitStyle, JointMask, Library, Mesh, MotionDatabase, NameId, Navmesh, Skeleton, Transform,
    VertexBuffers, World, WorldTransform,
};

/// Of a pose, every so many joints are kept.
const JOINT_STEP: usize = 7;

/// The facts of each bulk asset, under `KIND:NAME`.
pub fn of_assets(library: &Library) -> Value {
    let facts = |asset: &Asset| {
        let facts = (asset.get().map(skeleton).or(asset.get().map(clip)))
            .or(asset.get().map(|mask: &JointMask| json!(mask.weights())))
            .or(asset.downcast().ok().map(|it| mesh(&it, library)))
            .or(asset.get().map(database))
            .or(asset.get().map(gait_space))
            .or(asset.get().map(navmesh))?;
        Some((format!("{}:{}", asset.kind(), asset.name()), facts))
    };
    library.assets().iter().filter_map(facts).collect()
}

fn pose(joints: &[Transform]) -> Value {
    // The turned axes, since a quaternion and its negative are one rotation.
    let joint = |it: &Transform| json!([it.translation, it.rotation * Vec3::X, it.rotation * Vec3::Y * it.scale]);
    joints.iter().skip(1).step_by(JOINT_STEP).map(joint).collect()
}

fn skeleton(skeleton: &Skeleton) -> Value {
    let (joints, last) = (skeleton.joints(), skeleton.joint_count() - 1);
    let parents: Vec<_> = joints.iter().map(|joint| joint.parent).collect();
    json!({"joints": joints.len(), "root": skeleton.root(), "parents": parents, "last": joints[last].name,
        "last_at": skeleton.rest_matrices()[last].w_axis})
}

fn clip(clip: &Clip) -> Value {
    let curves: Vec<_> = clip.curve_names().map(|name| json!([name, clip.curve(name, 0.25)])).collect();
    json!({"encoding": clip.encoding().to_string(), "skeleton": clip.skeleton().name(), "seconds": clip.duration(),
        "loops": clip.is_looping(), "cut": clip.cut_time(), "tags": clip.tags(), "curves": curves,
        "poses": ([0.13, 0.71].map(|share| pose(&clip.local_pose(share * clip.duration()))))})
}

/// It is deformed on the pinned human in mid-stride, with its morph targets and vertex frames in use.
fn mesh(mesh: &Arc<Mesh>, library: &Library) -> Value {
    let (walk, source, mut world) = (library.get::<Clip>("walk").unwrap(), mesh.source(), World::default());
    let object = world.create(walk.skeleton(), WorldTransform::IDENTITY).unwrap();
    world.add_component(object, mesh).unwrap();
    world.set_layers(object, &[sinew::Layer::new(&walk).at(0.3)]).unwrap();
    world.set_curves(object, [(NameId::of("billow"), 0.5), (NameId::of("flap"), 0.5)]).unwrap();
    world.step(0.0).unwrap();
    let (mut positions, mut normals) = (vec![Vec3::ZERO; mesh.vertex_count()], source.normals.clone());
    world.deform(object, mesh, &mut VertexBuffers::new(&mut positions, &mut normals)).unwrap();
    let texture = source.material.texture.as_ref().map(|it| json!([it.media_type, it.bytes.len()]));
    json!({"positions": positions, "normal": normals.last(), "tangent": source.tangents.last(), "uv": source.uvs.last(),
        "color": source.colors.last(), "indices": source.indices, "texture": texture,
        "material": [source.material.color, source.material.double_sided, source.material.alpha_cutoff]})
}

fn database(database: &MotionDatabase) -> Value {
    let (frame, mut features) = (database.find_frame("take_1", 1.0, false), vec![0.0; database.feature_count()]);
    database.features(frame.unwrap(), &mut features).unwrap();
    json!({"frames": database.frame_count(), "tags": database.tags(), "frame": frame, "features": features})
}

fn gait_space(space: &GaitSpace) -> Value {
    let mut style = GaitStyle::default();
    style.axes = &[("mood.sad", 1.0)];
    let (walk, axes) = (space.walk(&style).unwrap(), space.axes().iter().map(|it| json!([it.name, it.mean, it.step])));
    json!({"walkers": space.walker_names().collect::<Vec<_>>(), "axes": axes.collect::<Vec<_>>(),
        "sad_speed": walk.speed(), "sad_frequency": walk.frequency})
}

/// The path leads round the corner of an L.
fn navmesh(navmesh: &Navmesh) -> Value {
    let path = navmesh.find_path(Vec3::new(5.0, 0.0, 1.0), Vec3::new(1.0, 0.0, 5.0), 1.0).unwrap();
    json!({"polygons": navmesh.polygon_count(), "width": navmesh.settings().width, "path": path})
}

pub fn of_recording(recording: &Recording) -> Value {
    let frame = recording.frames.last().unwrap();
    let character = frame.character(0).unwrap();
    let worn = character.worn.iter().map(|worn| {
        json!({"mesh": recording.meshes[worn.mesh].name, "morphs": worn.morph_weights, "feathers": worn.instances.len(),
            "vertex": worn.deformed.as_ref().map(|it| it.positions.last()), "shells": worn.shells.as_ref().map(|it| it.count)})
    });
    let decisions: Vec<_> = frame.decisions.iter().map(|decision| &decision.text).collect();
    json!({"title": recording.title, "fps": recording.fps, "frames": recording.frames.len(), "level": recording.level.len(),
        "textures": recording.textures.len(), "name": recording.characters[0].name, "joints": character.joints.len(),
        "base": character.base.translation, "pose": pose(&character.joints), "worn": worn.collect::<Vec<_>>(),
        "lines": frame.lines.len(), "line": frame.lines.last().map(|line| [line.from, line.to]), "decisions": decisions})
}

/// Panics, and names the place, unless `found` has every pinned fact to within a tenth of a millimetre or so.
#[track_caller]
pub fn assert_holds(found: &Value, pinned: &Value, place: &str) {
    match (found, pinned) {
        (_, Value::Object(keys)) => {
            keys.iter().for_each(|(key, fact)| assert_holds(&found[key], fact, &format!("{place}.{key}")));
        }
        (Value::Array(found), Value::Array(pinned)) if found.len() == pinned.len() => {
            (0..found.len()).for_each(|at| assert_holds(&found[at], &pinned[at], &format!("{place}[{at}]")));
        }
        _ => {
            let is_near =
                found.as_f64().zip(pinned.as_f64()).is_some_and(|(a, b)| (a - b).abs() <= 2e-4 * b.abs().max(1.0));
            assert!(is_near || found == pinned, "{place} is {found}, but was {pinned} when it was released");
        }
    }
}
