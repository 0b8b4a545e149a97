//! From meshes as they come to a sheet, and what is refused.

use crate::rig::*;

/// The square with vertices of its own for every triangle, a little apart.
fn shattered() -> MeshSource {
    let (whole, mut random) = (square(), Random::new(3));
    let corners = whole.indices.iter().map(|&it| whole.positions[it as usize] + Vec3::Y * random.between(0.0, 2e-5));
    on_rail(MeshSource::new("square", corners.collect(), (0..whole.indices.len() as u32).collect()))
}

#[test]
fn seams_are_welded_and_stay_shut() {
    let mut rig = Rig::of([shattered()], json!({}));
    rig.blow(Vec3::new(2.0, 0.0, 3.0));
    rig.run(0.5);
    let (positions, mut of_particle) = (rig.positions(), std::collections::BTreeMap::new());
    for (position, particle) in positions.iter().zip(square().indices) {
        assert_eq!(of_particle.entry(particle).or_insert(position), &position);
    }
    assert!(rig.cloth.particle_count() == SIDE * SIDE && gap(&positions, rig.rest()) > 0.1);
}

#[test]
fn degenerate_repeated_and_two_sided_triangles_do_no_harm() {
    let mut source = square();
    let back: Vec<u32> = source.indices.iter().rev().map(|&it| it + (SIDE * SIDE) as u32).collect();
    source.positions.extend(square().positions);
    source.positions.extend([Vec3::new(0.1, -0.5, 0.01), Vec3::new(0.0, -0.5, 0.1)]);
    let fin = source.positions.len() as u32 - 1;
    source.indices.extend(back.into_iter().chain([5, 5, 5, 7, 8, 8, 0, 9, 1, 18, 19, 20, 40, 41, fin]));
    let mut rig = Rig::of([source], json!({}));
    rig.blow(Vec3::Z * 3.0);
    rig.run(1.0);
    let [positions, normals] = rig.vertices();
    assert!(rig.cloth.particle_count() == SIDE * SIDE + 1 && rig.stretch() < 0.05);
    assert!(
        normals.iter().all(|normal| normal.is_normalized()) && normals[HEM].dot(normals[HEM + SIDE * SIDE]) < -0.99
    );
    assert!(positions[fin as usize - 1].distance(positions[41]) < 0.05, "a vertex with no triangle goes along");
}

#[test]
fn long_edges_are_split_with_every_attribute_and_no_crack() {
    let mut source = grid("square", 2);
    source.uvs = source.positions.iter().map(|position| position.truncate()).collect();
    source.morph_targets.push(MorphTarget::sparse("flare", vec![2, 3], vec![Vec3::Z; 2], vec![]));
    let (joints, binds) = (vec!["rail".into(), "limb".into()], vec![glam::Mat4::IDENTITY; 2]);
    let skin = Skin::new(joints, binds, 2, [0, 1].repeat(4), vec![0.9, 0.1, 0.9, 0.1, 0.0, 1.0, 0.0, 1.0]);
    source.binding = MeshBinding::Skinned { skin };
    let rig = Rig::of([source], json!({"max_edge": 0.15, "pins": [{"vertices": [0, 1]}]}));
    let (mesh, mut uses) = (rig.cloth.mesh().source(), std::collections::BTreeMap::new());
    for [a, b] in mesh.indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]) {
        *uses.entry([a.min(b), a.max(b)]).or_insert(0) += 1;
    }
    for (ends, uses) in uses {
        let [a, b] = ends.map(|end| mesh.positions[end as usize]);
        let middle = a.midpoint(b);
        let on_border = middle.x.abs() == 0.5 || (middle.y + 0.5).abs() == 0.5;
        assert!(a.distance(b) <= 0.15 && uses == if on_border { 1 } else { 2 });
    }
    rig.pose_limb(Vec3::X, Quat::IDENTITY);
    rig.world.set_curves(rig.object, [("flare".into(), 1.0), ("cloth_weight".into(), 0.0)]).unwrap();
    let mut rig = rig;
    rig.run(DT);
    for (vertex, (shown, rest)) in rig.positions().iter().zip(rig.rest()).enumerate() {
        assert!(shown.abs_diff_eq(rest + Vec3::new(0.1 - 0.9 * rest.y, 0.0, -rest.y), 1e-5));
        assert!(
            rig.cloth.mesh().source().uvs[vertex] == rest.truncate() && rig.cloth.is_pinned(vertex) == (rest.y == 0.0)
        );
    }
}

#[test]
fn a_mesh_in_centimetres_is_measured_in_its_skeletons_rest_pose() {
    let mut source = square();
    source.positions.iter_mut().for_each(|position| *position *= 100.0);
    let library = library_of([source]);
    let rest = Transform { scale: Vec3::splat(0.01), ..Transform::from_translation(Vec3::Y * 2.0) };
    library.insert(Skeleton::new("stand", vec![Joint::new("rail", None, rest)], None).unwrap());
    let keys = json!({"skeleton": "stand", "pins": [{"above": 1.99}], "max_edge": 0.2});
    let mut rig = Rig::within(WorldSettings::default(), library, keys);
    rig.run(0.5);
    assert!(rig.cloth.particle_count() == SIDE * SIDE && rig.positions()[HEM].abs_diff_eq(Vec3::Y, 0.002));
}

#[test]
fn mistakes_are_refused_by_name_and_place() {
    let dot = MeshSource::new("dot", vec![Vec3::ZERO; 3], vec![0, 1, 2]);
    let library = library_of([square(), dot, MeshSource::new("far", vec![Vec3::splat(9.0)], vec![])]);
    for (keys, words) in [
        (json!({"mesh": "sqare"}), "mesh: there is no mesh \"sqare\"; did you mean \"square\"?"),
        (json!({"mesh": "dot"}), "mesh: it has no triangle"),
        (json!({"fabric": {"bent": 1}}), "did you mean \"bend\"?"),
        (json!({"fabric": {"friction": -1}}), "fabric.friction: it is -1"),
        (json!({"motion": {"rate": 0}}), "motion.rate: it is 0"),
        (json!({"pins": [{"above": 3}]}), "pins[0]: it chooses no vertex"),
        (json!({"pins": [{"vertices": [81]}]}), "there is no vertex 81"),
        (json!({"pins": [{"painted": "red"}]}), "has no vertex colours"),
        (json!({"pins": [{"joint": "rial"}]}), "did you mean \"rail\"?"),
        (json!({"pins": [], "backstop": {"from_pins": [0, 1]}}), "but there are none"),
        (json!({"max_distance": {"values": [1]}}), "it has 1 values, but the mesh has 81"),
        (json!({"max_distance": {"everywhere": -1}}), "max_distance: every length"),
        (json!({"skeleton": "stand", "anchor": "lim"}), "did you mean \"limb\"?"),
        (json!({"render": {"mesh": "far"}}), "render.reach: no vertex"),
        (json!({"max_edge": 0.001}), "max_edge: it would have over"),
    ] {
        let error = load_cloth(&library, keys).unwrap_err();
        assert!(error.message().starts_with("cape.json:1:") && error.message().contains(words), "{error}");
    }
    let loose = library_of([MeshSource::new("square", square().positions, vec![0, 1, 9])]);
    assert!(load_cloth(&loose, json!({"anchor": "rail"})).unwrap_err().message().contains("is in base space"));
    let rig = Rig::new(json!({}));
    assert!(rig.cloth.painted(&[f32::NAN; SIDE * SIDE], &[]).is_err());
    let (before, stranger) =
        (rig.world.state_hash(), load_cloth(&library, json!({"name": "hood", "anchor": "head"})).unwrap());
    assert!(rig.world.add_component(rig.object, &stranger).unwrap_err().message().contains("anchor: "));
    assert_eq!(rig.world.remove_component(rig.object, &stranger).unwrap_err().kind(), ErrorKind::NotFound);
    assert!(rig.world.deform_cloth(rig.object, &stranger, &mut VertexBuffers::default()).is_err());
    assert!(
        rig.world
            .deform_cloth(rig.object, &rig.cloth, &mut VertexBuffers::new(&mut [Vec3::ZERO; 82], &mut []))
            .is_err()
    );
    assert_eq!(rig.world.state_hash(), before);
}

#[test]
fn any_soup_of_triangles_builds_or_is_refused_and_stays_finite() {
    let (mut random, mut built) = (Random::new(5), 0);
    for case in 0..60 {
        let size = [1e-4, 1.0, 1e4][case % 3];
        let positions = (0..12).map(|_| Vec3::from([(); 3].map(|()| (random.bits() % 3) as f32 * size))).collect();
        let indices = (0..3 * (1 + case % 20)).map(|_| (random.bits() % 12) as u32).collect();
        let library = library_of([MeshSource::new("square", positions, indices)]);
        let keys = json!({"pins": [{"vertices": [0, 1, 2]}], "max_edge": (2.0 * size).clamp(0.001, 1000.0) * if size > 1.0 { 1.0 } else { 0.5 } + 0.001});
        let keys = if size > 1.0 { json!({"pins": []}) } else { keys };
        if load_cloth(&library, keys.clone()).is_ok() {
            let mut rig =
                Rig::within(WorldSettings::default(), library, keys).with_shapes(json!([{"sphere": {"radius": 1}}]));
            rig.run(0.1);
            assert!(rig.vertices().concat().iter().all(|it| it.is_finite()), "case {case}");
            built += 1;
        }
    }
    assert!(built > 30);
}

#[test]
fn a_fine_cloth_with_very_many_morph_targets_is_refused() {
    let mut source = square();
    source.morph_targets =
        (0..2000).map(|at| MorphTarget::sparse(format!("m{at}"), vec![0], vec![Vec3::Z], vec![])).collect();
    let error = load_cloth(&library_of([source]), json!({"max_edge": 0.015})).unwrap_err();
    assert!(error.message().contains("times 2000 morph targets"), "{error}");
}
