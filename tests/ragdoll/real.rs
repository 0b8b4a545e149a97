//! Ragdolls that are generated for real rigs.

use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::common::data_dir;
use crate::figure::DT;

#[test]
fn real_rigs_fall_in_one_piece() {
    let Some(data) = data_dir() else { return };
    for (file, is_human) in [("kaykit_knight", true), ("mesh2motion_horse", false)] {
        let model = import::load(data.join(format!("gltf/characters/{file}.glb")), &Default::default()).unwrap();
        let (skeleton, library) = (model.skeleton.clone(), Library::new());
        library.insert(&skeleton);
        let skinned = model
            .meshes
            .iter()
            .map(|it| &it.mesh)
            .filter(|mesh| matches!(mesh.source().binding, MeshBinding::Skinned { .. }));
        let meshes: Vec<_> = skinned.inspect(|&mesh| library.insert(mesh)).collect();
        let names: Vec<&str> = meshes.iter().map(|mesh| mesh.name()).collect();
        let text = serde_json::json!({"kind": "ragdoll", "version": 1, "skeleton": skeleton.name(), "meshes": names});
        let ragdoll = library.load_json(file, text.to_string().as_bytes()).unwrap().downcast::<Ragdoll>().unwrap();

        let mut world = World::default();
        let floor = SolidShape::new("floor", ShapeSource::Box { half_size: Vec3::splat(20.0) }).unwrap();
        world.set_solid(Solid::new(1, &floor, WorldTransform::new(DVec3::Y * -20.0, Quat::IDENTITY))).unwrap();
        let object = world.create(&skeleton, WorldTransform::IDENTITY).unwrap();
        world.add_component(object, &ragdoll).unwrap();
        assert_eq!(world.set_ragdoll_behavior(object, RagdollBehavior::Brace).is_ok(), is_human, "{file}");
        world.set_ragdoll_behavior(object, RagdollBehavior::Limp).unwrap();
        world.push_ragdoll(object, skeleton.root(), Vec3::new(0.7, 0.0, 0.7) * ragdoll.mass(), None).unwrap();
        (0..2).for_each(|_| world.step(DT).unwrap());
        let standing = world.ragdoll_state(object).unwrap().center.y;
        (0..110).for_each(|_| world.step(DT).unwrap());

        let mut pose = vec![Transform::IDENTITY; skeleton.joint_count()];
        world.read_pose(object, &mut pose).unwrap();
        let (state, strain) = (world.ragdoll_state(object).unwrap(), ragdoll.strain(&pose).unwrap());
        assert!(state.center.y > 0.0 && state.center.y < 0.7 * standing, "{file}: {state:?}");
        assert!(strain.iter().all(|&(gap, excess)| gap < 0.01 && excess.to_degrees() < 5.0), "{file}: {strain:?}");
    }
}
