//! Scattering, regions, skinning and bad files.

use sinew::glam::{Quat, Vec3};
use sinew::*;

use crate::worm::*;
use crate::{BOTH, FEATHERS};

#[test]
fn feathers_cover_the_skin_evenly_and_lie_along_the_comb() {
    let mut worm = Worm::new(FEATHERS);
    let lifts = worm.run(1).lifts();
    let spacing = (4.0 * 0.8 * std::f32::consts::PI / 1203.0).sqrt();
    assert_eq!(lifts.len(), 1203);
    for (index, &(hinge, lift)) in lifts.iter().enumerate() {
        let others = lifts.iter().enumerate().filter(|it| it.0 != index);
        let nearest = others.map(|(_, other)| other.0.distance(hinge)).fold(f32::MAX, f32::min);
        assert!((0.4..1.7).contains(&(nearest / spacing)), "{nearest} m to the next");
        assert!((13.0..20.0).contains(&lift), "{lift}");
    }
}

#[test]
fn hinges_stay_on_the_skin_however_it_is_skinned() {
    let blended = SkinningMethod::Blended { shares: vec![0.4; skin(SkinningMethod::Linear).positions.len()] };
    let mut meshes = Vec::from([SkinningMethod::Linear, SkinningMethod::DualQuaternion, blended].map(skin));
    for binding in [MeshBinding::Base, MeshBinding::Rigid { joint: "j7".into() }] {
        meshes.push(meshes[0].clone());
        meshes.last_mut().unwrap().binding = binding;
    }
    for (index, mesh) in meshes.into_iter().enumerate() {
        let mut worm = Worm::in_world(WorldSettings::default(), mesh, BOTH).wriggling();
        worm.blow(Vec3::X * 5.0, 0.5).run(25);
        let (error, bounds) =
            (hinge_error(&worm.world, worm.object, &worm.fur), worm.world.bounds(worm.object).unwrap());
        // Dual quaternions curve the skin between its vertices, and a hinge lies on that curve.
        assert!(error < if matches!(index, 1 | 2) { 3e-3 } else { 1e-5 }, "mesh {index}: {error} m");
        let mut tips = worm.feathers().into_iter().map(|feather| feather.transform_point(Vec3::Z));
        assert!(tips.all(|tip| tip.clamp(bounds.min, bounds.max) == tip));
    }
}

#[test]
fn regions_set_length_density_and_comb() {
    let regions = r#""shells": {"length": 0.05}, "regions": [
        {"painted": "red", "facing": [0, 1, 0], "density": 0},
        {"branches": ["j15"], "length": 0},
        {"joints": ["j0", "j1", "j2", "j3", "j4", "j5"], "length": 2, "comb": [0, 0, 1]}]"#;
    let mut worm = Worm::new(&format!("{FEATHERS}, {regions}"));
    for feather in worm.run(1).feathers() {
        let (hinge, shaft) = (Vec3::from(feather.position), Quat::from_array(feather.rotation) * Vec3::Z);
        assert!(hinge.z < 1.45 && !(hinge.z > 0.1 && hinge.y > 0.35), "a feather at {hinge}");
        assert!(hinge.z > -1.3 || (shaft.z > 0.5 && feather.length > 0.36), "{feather:?}");
    }
    for (hair, vertex) in worm.hairs().iter().zip(&worm.fur.mesh().source().positions) {
        assert!((vertex.z < 1.45 || hair.length == 0.0) && (vertex.z > -1.3 || (hair.length - 0.1).abs() < 1e-4));
        assert!((Vec3::from(hair.tip).length() - hair.length).abs() < 1e-5);
    }
}

#[test]
fn bad_files_are_refused_with_their_place() {
    let library = library(skin(SkinningMethod::Linear));
    for (keys, words) in [
        (r#""regions": []"#, "needs \"feathers\" or \"shells\""),
        (r#""feathers": {"count": 0}"#, "feathers.count: it is 0"),
        (r#""feathers": {"count": 4000000}"#, "feathers.count"),
        (r#""feathers": {"lenght": 1}"#, "did you mean \"length\""),
        (r#""feathers": {"lift_deg": [20, 10, 50]}"#, "must ascend"),
        (r#""shells": {}, "response": {"strong_wind": 0.1}"#, "response.strong_wind"),
        (
            r#""shells": {}, "regions": [{"joints": ["j1", "jj2"]}]"#,
            "regions[0].joints[1]: skeleton \"worm\": there is no joint",
        ),
        (r#""shells": {}, "regions": [{"comb": [0, 0, 0]}]"#, "regions[0].comb: the direction [0, 0, 0] is zero"),
        (r#""shells": {}, "regions": [{"length": 0}]"#, "shells: the mesh has no area"),
        (r#""feathers": {}, "regions": [{"density": 0}]"#, "feathers: the mesh has no area"),
    ] {
        let error = load(&library, keys).unwrap_err();
        assert!(error.message().starts_with("coat.json:1:") && error.message().contains(words), "{error}");
    }
}

#[test]
fn degenerate_triangles_take_no_feathers() {
    let mut mesh = skin(SkinningMethod::Linear);
    mesh.indices.extend([0, 0, 0, 5, 5, 900]);
    let mut worm = Worm::in_world(WorldSettings::default(), mesh.clone(), BOTH);
    assert!(worm.fur.feather_roots().iter().all(|root| root.vertices[0] != root.vertices[1]));
    assert!(worm.blow(Vec3::X, 0.0).run(5).lift().is_finite());
    mesh.positions.fill(Vec3::ONE);
    assert!(load(&library(mesh), BOTH).unwrap_err().message().contains("no area"));
}

#[test]
fn wrong_calls_are_refused() {
    let Worm { mut world, object, fur, .. } = Worm::new(BOTH);
    let prop = world.create_prop(WorldTransform::IDENTITY).unwrap();
    let before = world.state_hash().unwrap();
    for (result, words) in [
        (world.add_component(prop, &fur), "fur \"coat\": "),
        (world.add_component(object, &fur), "already"),
        (world.remove_component(prop, &fur), "does not have fur"),
        (world.feathers(prop, &fur, &mut []).map(drop), "does not have fur"),
        (world.feathers(object, &fur, &mut []).map(drop), "403"),
    ] {
        assert!(result.unwrap_err().message().contains(words), "{words}");
    }
    assert_eq!(world.state_hash().unwrap(), before);
    world.remove_component(object, &fur).unwrap();
    assert_eq!(world.components(object).unwrap().len(), 1);
}
