//! Writes the generated files of a release. The others there are written by hand.

use std::path::PathBuf;
use std::sync::Arc;

use glam::{DVec3, Quat, Vec2, Vec3, Vec4};
use serde_json::Value;
use sinew::cook::Package;
use sinew::recording::{Recorder, RecorderSettings, Recording, Subject};
use sinew::{
    Clip, ClipSettings, CurveTrack, Encoding, JointMask, JsonDocument, Keys, Library, Mesh, MeshBinding, MeshSource,
    MorphTarget, Skeleton, Skin, SkinningMethod, Texture, VertexFrame, World, WorldTransform,
};
use sinew_tools::content;

use super::{facts, flags, pinned, read, schemas};

/// One grey pixel.
const PNG: &[u8] = b"\x89PNG\x0d\x0a\x1a\x0a\0\0\0\x0dIHDR\0\0\0\x01\0\0\0\x01\x08\0\0\0\0\x3a\x7e\x9bU\0\0\0\x0a\
    IDATx\x9cch\0\0\0\x82\0\x81w\xcdr\xb6\0\0\0\0IEND\xaeB\x60\x82";

#[test]
#[ignore = "writes a release's files into the folder that SINEW_PIN names"]
fn pin_a_release() {
    let Some(folder) = std::env::var_os("SINEW_PIN").map(PathBuf::from) else { return };
    let write = |name: &str, bytes: &[u8]| std::fs::write(folder.join(name), bytes).unwrap();
    let (library, mut package) = (assets(), Package::default());
    library.assets().into_iter().for_each(|asset| package.add(asset));
    package.add_document(JsonDocument::parse("stroll.json", &read(pinned("authored/move.json"))).unwrap());
    // The facts are those of what was saved, and not of what loads.
    write("assets.sinew", &package.to_bytes().unwrap());
    write("assets.facts.json", by_line(rounded(facts::of_assets(&library))).as_bytes());
    let recording = recording(&library);
    recording.save(folder.join("game.sinewrec")).unwrap();
    write("game.facts.json", by_line(rounded(facts::of_recording(&recording))).as_bytes());
    write("schemas.json", by_line(schemas::bare()).as_bytes());
    write("commands.txt", flags::promises().into_iter().map(|line| line + "\n").collect::<String>().as_bytes());
}

/// An object with one key a line.
fn by_line(object: Value) -> String {
    let lines: Vec<_> = object.as_object().unwrap().iter().map(|(key, value)| format!("{key:?}: {value}")).collect();
    format!("{{\n{}\n}}\n", lines.join(",\n"))
}

fn rounded(value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(rounded).collect(),
        Value::Object(keys) => keys.into_iter().map(|(key, value)| (key, rounded(value))).collect(),
        Value::Number(number) if number.is_f64() => ((number.as_f64().unwrap() * 1e5).round() / 1e5).into(),
        other => other,
    }
}

/// Every bulk kind, and clips in both encodings.
fn assets() -> Library {
    let [human, walker, beast] = ["mannequin", "walker", "beast"].map(|name| content::model(name).unwrap());
    let (library, skeleton) = (Library::new(), &human.skeleton);
    library.insert(skeleton);
    library.insert(&beast.skeleton);
    library.insert(Skeleton::new("yard", vec![sinew::Joint::new("yard", None, Default::default())], None).unwrap());

    let mut walk = human.clip("walk").unwrap().clone();
    walk.curves.push(CurveTrack { name: "effort".into(), keys: Keys::linear(vec![0.0, 1.0], vec![0.0, 2.0]) });
    (walk.cut, walk.tags) = (Some(0.5), vec!["ground".into()]);
    let mut clips = vec![(walk, Encoding::Fast), (human.clip("idle").unwrap().clone(), Encoding::Compact)];
    for (index, name) in ["plain_light_brisk", "sad_middle_brisk", "sad_heavy_slow"].into_iter().enumerate() {
        let mut take = walker.clip(name).unwrap().clone();
        take.name = format!("take_{index}");
        clips.push((take, Encoding::Compact));
    }
    for (source, encoding) in clips {
        let mut settings = ClipSettings::default();
        (settings.encoding, settings.max_error) = (encoding, 0.002);
        library.insert(Clip::new(skeleton, &source, &settings).unwrap());
    }

    let arms = [("clavicle_l", 1.0), ("clavicle_r", 0.5)];
    library.insert(JointMask::from_branches("arms", skeleton, &arms).unwrap());
    for source in [cape(skeleton), badge(), floor()] {
        library.insert(Mesh::new(source).unwrap());
    }
    for (kind, old, new) in
        [("motion_database", "takes", "built"), ("gait_space", "fitted", "walkers"), ("navmesh", "paths", "baked")]
    {
        let text = String::from_utf8(read(pinned(&format!("authored/{kind}.json")))).unwrap();
        library.load_json(kind, text.replace(old, new).as_bytes()).unwrap();
    }
    library
}

fn grid(name: &str, [columns, rows]: [u32; 2], place: impl Fn(Vec2) -> Vec3) -> MeshSource {
    let mut source = MeshSource::default();
    let vertex =
        |at: u32| Vec2::new((at % (columns + 1)) as f32 / columns as f32, (at / (columns + 1)) as f32 / rows as f32);
    source.name = name.into();
    source.uvs = (0..(columns + 1) * (rows + 1)).map(vertex).collect();
    source.positions = source.uvs.iter().copied().map(place).collect();
    let corners = (0..columns * rows).map(|cell| cell + cell / columns);
    source.indices =
        corners.flat_map(|at| [0, columns + 1, 1, 1, columns + 1, columns + 2].map(|step| at + step)).collect();
    source
}

/// Skinned, morphed, painted and textured.
fn cape(skeleton: &Skeleton) -> MeshSource {
    let mut source = grid("mannequin/cape", [2, 3], |at| Vec3::new(0.2 - 0.4 * at.x, 1.4 - 0.6 * at.y, -0.2));
    let (count, joints, rest) = (source.positions.len(), ["upper_chest", "hips"], skeleton.rest_matrices());
    (source.normals, source.tangents) = (vec![Vec3::NEG_Z; count], vec![Vec4::new(-1.0, 0.0, 0.0, 1.0); count]);
    source.colors = source.uvs.iter().map(|at| Vec4::new(f32::from(at.y == 0.0), at.y, 0.5, 1.0)).collect();
    let binds = joints.map(|joint| rest[skeleton.joint_index(joint).unwrap()].inverse());
    let weights = source.uvs.iter().flat_map(|at| [1.0 - 0.5 * at.y, 0.5 * at.y]).collect();
    let mut skin = Skin::new(joints.map(String::from).into(), binds.into(), 2, [0, 1].repeat(count), weights);
    skin.method = SkinningMethod::Blended { shares: vec![0.5; count] };
    source.binding = MeshBinding::Skinned { skin };
    source.morph_targets = vec![MorphTarget::sparse("billow", vec![10], vec![Vec3::NEG_Z * 0.1], vec![Vec3::Y * 0.1])];
    let material = &mut source.material;
    (material.texture, material.double_sided, material.alpha_cutoff) =
        (Some(Texture::new("image/png", PNG)), true, Some(0.5));
    source
}

/// Rigid, and animated by its vertices.
fn badge() -> MeshSource {
    let mut source = grid("mannequin/badge", [1, 1], |at| (0.05 * at).extend(0.15));
    let frame =
        |lift: f32| VertexFrame::new(source.positions.iter().map(|&at| at + Vec3::Z * lift).collect(), Vec::new());
    (source.frames, source.frame_curve) = (vec![frame(0.0), frame(0.04)], "flap".into());
    source.binding = MeshBinding::Rigid { joint: "chest".into() };
    source
}

/// An L of corridors that are 2 m wide.
fn floor() -> MeshSource {
    let mut source = grid("yard/floor", [3, 3], |at| Vec3::new(6.0 * at.x, 0.0, 6.0 * at.y));
    let kept = source.indices.chunks(6).enumerate().filter(|(cell, _)| cell / 3 == 0 || cell % 3 == 0);
    source.indices = kept.flat_map(|(_, corners)| corners.to_vec()).collect();
    source
}

/// A few frames of a walker who wears each kind of mesh.
fn recording(library: &Library) -> Recording {
    let (mut world, mut settings) = (World::default(), RecorderSettings::default());
    settings.title = "A pinned game".into();
    let (mut recorder, floor): (_, Arc<Mesh>) = (Recorder::new(settings).unwrap(), library.get("yard/floor").unwrap());
    let hero = world.create(&library.get("mannequin").unwrap(), WorldTransform::new(DVec3::X, Quat::IDENTITY)).unwrap();
    for name in ["mannequin/cape", "mannequin/badge"] {
        world.add_component(hero, library.find("mesh", name).unwrap()).unwrap();
    }
    for kind in ["tag_table", "colliders", "cloth", "fur", "graph"] {
        let asset = library.load_json(kind, &read(pinned(&format!("authored/{kind}.json")))).unwrap();
        if kind != "tag_table" {
            world.add_component(hero, asset).unwrap();
        }
    }
    recorder.track(&world, hero, Subject::new("hero")).unwrap();
    recorder.add_scenery(&world, &floor, WorldTransform::IDENTITY).unwrap();
    for _ in 0..3 {
        world.step(1.0 / 30.0).unwrap();
        recorder.note(hero, "on patrol");
        recorder.capture(&world, 1.0 / 30.0).unwrap();
    }
    recorder.finish()
}
