//! FBX files from Maya, 3ds Max and Blender, against the meshes that those programs exported.

use std::path::Path;

use sinew::glam::Vec3;
use sinew::import::{self, Model, Options, UpAxis};
use sinew::{ClipSettings, MeshBinding, SkinningMethod};

use crate::bad_input::{assert_refused, mutate};
use crate::common::{data_dir, data_files};
use crate::posing::pose;

fn load(path: impl AsRef<Path>) -> Model {
    import::load(path, &Options::default()).unwrap()
}

fn obj_vertices(path: &Path) -> Vec<Vec3> {
    let text = String::from_utf8_lossy(&std::fs::read(path).unwrap()).into_owned();
    let numbers = |line: &str| line.split_whitespace().map(|word| word.parse().unwrap()).collect::<Vec<f32>>();
    text.lines().filter_map(|line| line.strip_prefix("v ")).map(|line| Vec3::from_slice(&numbers(line))).collect()
}

/// How far the farthest of `points` is from the nearest of `others`. Exporters order vertices as they like.
fn farthest(points: &[Vec3], others: &[Vec3]) -> f32 {
    let nearest = |point: &Vec3| others.iter().map(|other| point.distance(*other)).fold(f32::MAX, f32::min);
    points.iter().map(nearest).fold(0.0, f32::max)
}

#[test]
fn deformed_meshes_match_their_references() {
    let Some(data) = data_dir() else { return };
    let mut compared = 0;
    for reference in data_files(data.join("fbx"), &["obj"]) {
        let stem = reference.file_stem().unwrap().to_str().unwrap();
        let numbered = stem.rsplit_once('_').and_then(|(name, frame)| Some((name, Some(frame.parse::<f32>().ok()?))));
        let (name, frame) = numbered.unwrap_or((stem, None));
        for model in
            data_files(data.join("fbx"), &["fbx"]).iter().filter(|path| path.to_str().unwrap().contains(name)).map(load)
        {
            let moment = frame.map(|frame| (0, frame / model.frame_rate.unwrap()));
            // The references are in their file's own unit and axes.
            let as_in_file = |v: Vec3| if model.up == UpAxis::Z { Vec3::new(v.x, -v.z, v.y) } else { v } / model.unit;
            let found: Vec<Vec3> = pose(&model, moment).meshes.concat().into_iter().map(as_in_file).collect();
            let expected = obj_vertices(&reference);
            let [low, high] = [Vec3::min, Vec3::max].map(|pick| expected.iter().copied().reduce(pick).unwrap());
            let error = farthest(&found, &expected).max(farthest(&expected, &found)) / low.distance(high);
            println!("{} against {stem}: {error:e} of size", model.name);
            assert!(error < 1e-3);
            compared += 1;
        }
    }
    assert_eq!(compared, 23);
}

#[test]
fn every_fbx_loads_and_encodes() {
    let Some(data) = data_dir() else { return };
    for path in data_files(data.join("fbx"), &["fbx"]) {
        let model = load(&path);
        assert!(model.warnings.is_empty(), "{}: {:?}", model.name, model.warnings);
        let assets = model.assets(&ClipSettings::default()).unwrap();
        assert!(
            !model.meshes.is_empty() && assets.len() == 1 + model.meshes.len() + model.clips.len(),
            "{}",
            model.name
        );
        for source in model.meshes.iter().map(|part| part.mesh.source()) {
            let agreement = |triangle: &[u32; 3]| {
                let [a, b, c] = triangle.map(|vertex| source.positions[vertex as usize]);
                (b - a).cross(c - a).dot(source.normals[triangle[0] as usize]).signum()
            };
            let triangles = source.indices.as_chunks().0;
            assert!(triangles.iter().map(agreement).sum::<f32>() > 0.0, "{}", source.name);
        }
    }
}

#[test]
fn takes_shapes_and_skinning_methods_are_kept() {
    let Some(data) = data_dir() else { return };
    let horse = load(data.join("fbx/quaternius_horse.fbx"));
    assert_eq!(horse.clips.len(), 6);
    let (_, end) = horse.find_clip("Armature|Walk").unwrap().span();
    let mut options = Options::default();
    options.source_fps = horse.frame_rate.map(|rate| rate / 2.0);
    let slowed = import::load(data.join("fbx/quaternius_horse.fbx"), &options).unwrap();
    assert_eq!(slowed.find_clip("Armature|Walk").unwrap().span().1, 2.0 * end);

    let twisted = load(data.join("fbx/ufbx/maya_dq_weights_7500_binary.fbx"));
    let MeshBinding::Skinned { skin } = &twisted.meshes[0].mesh.source().binding else { panic!("it is skinned") };
    assert!(matches!(skin.method, SkinningMethod::Blended { .. }));

    let shaped = load(data.join("fbx/ufbx/maya_blend_inbetween_7500_binary.fbx"));
    assert!(shaped.meshes[0].mesh.source().morph_targets.iter().any(|target| target.name.contains('@')));
}

#[test]
fn broken_files_are_refused_without_a_panic() {
    let Some(data) = data_dir() else { return };
    for name in
        ["maya_blend_inbetween_7500_binary", "blender_293_half_skinned_7400_binary", "max_transformed_skin_7500_ascii"]
    {
        let bytes = std::fs::read(data.join(format!("fbx/ufbx/{name}.fbx"))).unwrap();
        (1..10).for_each(|tenths| assert_refused(&bytes[..bytes.len() * tenths / 10], "cut off"));
        assert!(mutate(&bytes, 200) > 0);
    }
}

/// A chain of three nodes with pivots and an animated, unevenly scaled top. The last has an offset triangle.
fn chain(inherit_type: u32, axes: [(u32, i32); 3]) -> String {
    let vector = |name: &str, value: &str| format!("P: \"{name}\", \"Vector3D\", \"\", \"A\",{value}\n");
    let whole = |name: &str, value: i64| format!("P: \"{name}\", \"int\", \"\", \"\",{value}\n");
    let axis = |(name, (axis, sign)): (&str, (u32, i32))| {
        whole(name, axis.into()) + &whole(&format!("{name}Sign"), sign.into())
    };
    let settings: String = ["CoordAxis", "UpAxis", "FrontAxis"].into_iter().zip(axes).map(axis).collect();
    let shared = [
        whole("InheritType", inherit_type.into()),
        whole("RotationActive", 1),
        whole("RotationOrder", 4),
        vector("Lcl Translation", "10,20,5"),
        vector("Lcl Rotation", "20,30,40"),
        vector("PreRotation", "0,15,0"),
        vector("RotationPivot", if inherit_type == 1 { "3,1,0" } else { "0,0,0" }),
        vector("ScalingPivot", if inherit_type == 1 { "0,2,1" } else { "0,0,0" }),
    ]
    .concat();
    let uneven = vector("Lcl Scaling", "1,2,3");
    let offset = vector("GeometricTranslation", "0,7,0") + &vector("GeometricRotation", "45,0,0");
    format!(
        r#"; FBX 7.5.0 project file
FBXHeaderExtension: {{ FBXVersion: 7500 }}
GlobalSettings: {{ Properties70: {{
{settings} P: "UnitScaleFactor", "double", "", "",2.54
}} }}
Objects: {{
Model: 1, "Model::top", "Null" {{ Properties70: {{ {shared} {uneven} }} }}
Model: 2, "Model::middle", "Null" {{ Properties70: {{ {shared} }} }}
Model: 3, "Model::end", "Mesh" {{ Properties70: {{ {shared} {offset} }} }}
Geometry: 4, "Geometry::", "Mesh" {{
Vertices: *9 {{ a: 0,0,0,9,0,0,0,9,0 }}
PolygonVertexIndex: *3 {{ a: 0,1,-3 }}
}}
AnimationStack: 5, "AnimStack::swing", "" {{ }}
AnimationLayer: 6, "AnimLayer::", "" {{ }}
AnimationCurveNode: 7, "AnimCurveNode::R", "" {{ }}
AnimationCurve: 8, "AnimCurve::", "" {{
KeyTime: *2 {{ a: 0,46186158000 }}
KeyValueFloat: *2 {{ a: 0,270 }}
KeyAttrFlags: *1 {{ a: 4 }}
KeyAttrDataFloat: *4 {{ a: 0,0,0,0 }}
KeyAttrRefCount: *1 {{ a: 2 }}
}}
}}
Connections: {{
C: "OO",1,0
C: "OO",2,1
C: "OO",3,2
C: "OO",4,3
C: "OO",6,5
C: "OO",7,6
C: "OP",7,1,"Lcl Rotation"
C: "OP",8,7,"d|Z"
}}
"#
    )
}

/// Compares the first mesh with where ufbx puts it when it evaluates the file as authored, with nothing converted.
fn assert_moves_as_authored(bytes: &[u8], seconds: f32, in_sinews_axes: impl Fn(Vec3) -> Vec3) {
    let model = import::from_bytes(bytes, &Options::default()).unwrap();
    let authored = ufbx::load_memory(bytes, Default::default()).unwrap();
    for time in (0..23).map(|step| seconds * (step as f32 + 0.37) / 23.0) {
        let scene = ufbx::evaluate_scene(&authored, &authored.anim, time.into(), Default::default()).unwrap();
        let node = scene.nodes.iter().find(|node| node.mesh.is_some()).unwrap();
        let place = |&vertex: &ufbx::Vec3| {
            let ufbx::Vec3 { x, y, z } = ufbx::transform_position(&node.geometry_to_world, vertex);
            in_sinews_axes(Vec3::new(x as f32, y as f32, z as f32))
        };
        let expected: Vec<Vec3> = node.mesh.as_ref().unwrap().vertices.iter().map(place).collect();
        for (found, expected) in pose(&model, Some((0, time))).meshes[0].iter().zip(expected) {
            assert!(found.distance(expected) < 2e-3, "at {time} s, {found} should be {expected}");
        }
    }
}

#[test]
fn pivots_geometric_transforms_inherit_modes_units_and_axes_count() {
    const INCH: f32 = 0.0254;
    for inherit_type in 0..3 {
        let check = |axes, convert: fn(Vec3) -> Vec3| {
            assert_moves_as_authored(chain(inherit_type, axes).as_bytes(), 1.0, convert)
        };
        check([(0, 1), (1, 1), (2, 1)], |v| v * INCH);
        check([(0, 1), (2, 1), (1, -1)], |v| Vec3::new(v.x, v.z, -v.y) * INCH);
        check([(0, -1), (1, 1), (2, 1)], |v| Vec3::new(-v.x, v.y, v.z) * INCH);
    }
    let with_bare_returns = chain(1, [(0, 1), (1, 1), (2, 1)]).replace('\n', "\r");
    assert_eq!(import::from_bytes(with_bare_returns.as_bytes(), &Options::default()).unwrap().clips[0].name, "swing");
    let pivoted = chain(2, [(0, 1), (1, 1), (2, 1)]).replace("\"A\",0,0,0", "\"A\",0,2,1");
    let warnings = import::from_bytes(pivoted.as_bytes(), &Options::default()).unwrap().warnings;
    assert!(warnings.concat().contains("pivots of \"top\""), "{warnings:?}");
}

#[test]
fn stepped_linear_and_cubic_curves_hold_between_frames() {
    let Some(data) = data_dir() else { return };
    let bytes = std::fs::read(data.join("fbx/ufbx/maya_anim_interpolation_7700_ascii.fbx")).unwrap();
    assert_moves_as_authored(&bytes, 2.0, |v| v * 0.01);
}

/// Node 1 with the triangle 2, and further objects and connections.
pub fn triangle(objects: &str, connections: &str) -> String {
    format!(
        r#"; FBX 7.5.0 project file
FBXHeaderExtension: {{ FBXVersion: 7500 }}
Objects: {{
Model: 1, "Model::node", "Mesh" {{ }}
Geometry: 2, "Geometry::", "Mesh" {{
Vertices: *9 {{ a: 0,0,0,9,0,0,0,9,0 }}
PolygonVertexIndex: *3 {{ a: 0,1,-3 }}
}}
{objects}
}}
Connections: {{
C: "OO",1,0
C: "OO",2,1
{connections}
}}
"#
    )
}

#[test]
fn painted_shares_count_only_in_a_blended_skin() {
    let blended = SkinningMethod::Blended { shares: vec![0.5, 0.0, 1.0] };
    for (kind, method) in
        [("Linear", SkinningMethod::Linear), ("DualQuaternion", SkinningMethod::DualQuaternion), ("Blend", blended)]
    {
        let skin = format!(
            "Deformer: 3, \"Deformer::\", \"Skin\" {{\nSkinningType: \"{kind}\"\n\
             Indexes: *3 {{ a: 0,1,2 }}\nBlendWeights: *3 {{ a: 0.5,0,1 }}\n}}"
        );
        let model = import::from_bytes(triangle(&skin, "C: \"OO\",3,2").as_bytes(), &Options::default()).unwrap();
        let MeshBinding::Skinned { skin } = &model.meshes[0].mesh.source().binding else { panic!("it is skinned") };
        assert_eq!(skin.method, method, "{kind}");
    }
}

#[test]
fn a_take_is_paid_for_before_it_is_baked() {
    let take = |keys: u64| {
        const HOUR: u64 = 3600 * 46_186_158_000;
        let list = |item: fn(u64) -> u64| Vec::from_iter((0..keys).map(|key| item(key).to_string())).join(",");
        let objects = format!(
            r#"AnimationStack: 5, "AnimStack::long", "" {{ }}
AnimationLayer: 6, "AnimLayer::", "" {{ }}
AnimationCurveNode: 7, "AnimCurveNode::R", "" {{ }}
AnimationCurve: 8, "AnimCurve::", "" {{
KeyTime: *{keys} {{ a: {} }}
KeyValueFloat: *{keys} {{ a: {} }}
KeyAttrFlags: *1 {{ a: 4 }}
KeyAttrDataFloat: *4 {{ a: 0,0,0,0 }}
KeyAttrRefCount: *1 {{ a: {keys} }}
}}"#,
            list(|key| key * HOUR),
            list(|key| key % 2 * 90),
        );
        triangle(&objects, "C: \"OO\",6,5\nC: \"OO\",7,6\nC: \"OP\",7,1,\"Lcl Rotation\"\nC: \"OP\",8,7,\"d|Z\"")
    };
    let model = import::from_bytes(take(2).as_bytes(), &Options::default()).unwrap();
    assert!(model.clips[0].timelines().all(|times| times.len() <= 4100) && model.clips[0].span().1 == 3600.0);
    crate::limits::assert_over_limit(take(5000), "too many samples of curves");
}
