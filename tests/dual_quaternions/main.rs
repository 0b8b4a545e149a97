//! Dual-quaternion skinning, against the textbook form in plain glam.

mod reference;

use sinew::glam::{Mat4, Quat, Vec3, Vec4};
use sinew::{
    Axes, DualQuaternion, Mesh, MeshBinding, MeshSource, Object, SimdLevel, Skin, SkinningMethod, Transform,
    VertexBuffers, World, WorldSettings,
};

use self::reference::{cloud, posed, textbook, vector, with_method};

const VERTICES: usize = 203;

/// Each vertex's position, normal and tangent, from `first` on.
fn deformed((world, object): &(World, Object), mesh: &Mesh, first: usize) -> Vec<[Vec3; 3]> {
    let count = mesh.vertex_count() - first;
    let (mut positions, mut normals, mut tangents) =
        (vec![Vec3::ZERO; count], vec![Vec3::ZERO; count], vec![Vec4::ZERO; count]);
    let mut out = VertexBuffers::new(&mut positions, &mut normals);
    (out.first_vertex, out.tangents, out.skip_normalizing) = (first, &mut tangents, true);
    world.deform(*object, mesh, &mut out).unwrap();
    assert!(tangents.iter().all(|tangent| tangent.w == -1.0));
    (0..count).map(|vertex| [positions[vertex], normals[vertex], tangents[vertex].truncate()]).collect()
}

fn skinned(pose: &[Transform], source: &MeshSource, method: SkinningMethod) -> Vec<[Vec3; 3]> {
    let mesh = with_method(source, method).unwrap();
    deformed(&posed(pose, &mesh, WorldSettings::default()), &mesh, 0)
}

#[track_caller]
fn assert_close(found: &[[Vec3; 3]], expected: impl IntoIterator<Item = [Vec3; 3]>) {
    let expected: Vec<_> = expected.into_iter().collect();
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.as_flattened().iter().zip(expected.as_flattened()) {
        assert!(found.distance(*expected) < 1e-4, "{found} should be {expected}");
    }
}

#[test]
fn it_matches_the_textbook_blend_of_the_palette_that_hosts_read() {
    for (joints, influences, scale) in [(5, 1, 1.0), (9, 2, 1.0), (40, 4, 1.0), (40, 4, 2.5), (700, 7, 0.01)] {
        let (pose, source) = cloud(VERTICES, joints, influences, |_| Vec3::splat(scale));
        let mesh = with_method(&source, SkinningMethod::DualQuaternion).unwrap();
        let scene = posed(&pose, &mesh, WorldSettings::default());
        let mut palette = vec![DualQuaternion::default(); joints];
        assert!(scene.0.dual_quaternions(scene.1, &mesh, &mut palette[1..]).is_err());
        assert_eq!(scene.0.dual_quaternions(scene.1, &mesh, &mut palette), Ok(joints));
        assert_close(
            &deformed(&scene, &mesh, 0),
            (0..VERTICES).map(|vertex| textbook(&palette, mesh.source(), vertex)),
        );
    }
}

#[test]
fn the_palette_is_in_the_worlds_axes() {
    let (pose, source) = cloud(VERTICES, 6, 3, |_| Vec3::ONE);
    let mesh = with_method(&source, SkinningMethod::DualQuaternion).unwrap();
    let scene = posed(&pose, &mesh, WorldSettings::default().with_axes(Axes::Unity));
    let (mut palette, mut in_unity) = ([DualQuaternion::default(); 6], mesh.source().clone());
    scene.0.dual_quaternions(scene.1, &mesh, &mut palette).unwrap();
    in_unity.convert(&Axes::Unity.outward());
    for (vertex, found) in deformed_positions(&scene, &mesh).into_iter().enumerate() {
        assert!(found.distance(textbook(&palette, &in_unity, vertex)[0]) < 1e-4);
    }
}

fn deformed_positions((world, object): &(World, Object), mesh: &Mesh) -> Vec<Vec3> {
    let mut positions = vec![Vec3::ZERO; mesh.vertex_count()];
    world.deform(*object, mesh, &mut VertexBuffers::new(&mut positions, &mut [])).unwrap();
    positions
}

#[test]
fn a_lone_joint_moves_vertices_exactly_even_when_stretched_mirrored_or_collapsed() {
    let (pose, source) = cloud(VERTICES, 30, 1, |random| (2.0 * vector(random)).round());
    assert_close(
        &skinned(&pose, &source, SkinningMethod::DualQuaternion),
        skinned(&pose, &source, SkinningMethod::Linear),
    );
}

#[test]
fn scaled_joints_blend_the_same_wherever_the_meshs_origin_is() {
    let (pose, source) = cloud(VERTICES, 8, 3, |random| Vec3::ONE + 0.5 * vector(random));
    let (mut shifted, shift) = (source.clone(), Vec3::new(3.0, -5.0, 2.0));
    shifted.positions.iter_mut().for_each(|position| *position += shift);
    let MeshBinding::Skinned { skin } = &mut shifted.binding else { panic!("it is skinned") };
    skin.inverse_binds.iter_mut().for_each(|bind| *bind *= Mat4::from_translation(-shift));
    let [found, expected] = [shifted, source].map(|source| skinned(&pose, &source, SkinningMethod::DualQuaternion));
    assert_close(&found, expected);
}

#[test]
fn a_twisted_limb_keeps_its_girth() {
    let pose = [Transform::IDENTITY, Transform::new(Vec3::ZERO, Quat::from_rotation_x(3.0))];
    let mut source = MeshSource::new("limb", vec![Vec3::Y], Vec::new());
    let skin = Skin::new(vec!["0".into(), "1".into()], vec![Mat4::IDENTITY; 2], 2, vec![0, 1], vec![0.5; 2]);
    source.binding = MeshBinding::Skinned { skin };
    let [linear, dual] = [SkinningMethod::Linear, SkinningMethod::DualQuaternion].map(|method| {
        let mesh = with_method(&source, method).unwrap();
        let scene = posed(&pose, &mesh, WorldSettings::default());
        let (vertex, bounds) = (deformed_positions(&scene, &mesh)[0], scene.0.bounds(scene.1).unwrap());
        assert_eq!(vertex.clamp(bounds.min, bounds.max), vertex);
        vertex.length()
    });
    assert!(linear < 0.1 && (dual - 1.0).abs() < 1e-6, "{linear} and {dual}");
}

#[test]
fn shares_mix_the_two_methods_and_are_checked() {
    let (pose, source) = cloud(VERTICES, 12, 4, |_| Vec3::ONE);
    let shares: Vec<f32> = (0..VERTICES).map(|vertex| (vertex % 5) as f32 / 4.0).collect();
    let [linear, dual] =
        [SkinningMethod::Linear, SkinningMethod::DualQuaternion].map(|method| skinned(&pose, &source, method));
    let mixed = |vertex: usize| [0, 1, 2].map(|part| linear[vertex][part].lerp(dual[vertex][part], shares[vertex]));
    assert_close(
        &skinned(&pose, &source, SkinningMethod::Blended { shares: shares.clone() }),
        (0..VERTICES).map(mixed),
    );
    for shares in [vec![0.5; 3], vec![1.5; VERTICES], vec![f32::NAN; VERTICES]] {
        assert!(with_method(&source, SkinningMethod::Blended { shares }).unwrap_err().message().contains("share"));
    }
}

#[test]
fn the_bits_are_the_same_at_any_simd_level_and_in_any_range_and_lie_within_the_bounds() {
    let (pose, source) = cloud(VERTICES, 300, 4, |random| Vec3::ONE + 0.3 * vector(random));
    for method in [SkinningMethod::DualQuaternion, SkinningMethod::Blended { shares: vec![0.3; VERTICES] }] {
        let mesh = with_method(&source, method).unwrap();
        let [best, baseline] = [SimdLevel::Best, SimdLevel::Baseline]
            .map(|simd| posed(&pose, &mesh, WorldSettings::default().with_simd(simd)));
        let (whole, bounds) = (deformed(&best, &mesh, 0), best.0.bounds(best.1).unwrap());
        assert_eq!(deformed(&baseline, &mesh, 77), whole[77..]);
        assert!(whole.iter().all(|[position, ..]| position.clamp(bounds.min, bounds.max) == *position));
    }
}
