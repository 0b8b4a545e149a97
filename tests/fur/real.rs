//! Feathers on animals that others have rigged.

use sinew::glam::{Quat, Vec3};
use sinew::*;

use crate::common::data_dir;
use crate::worm::{DT, hinge_error};

#[test]
fn feathers_ride_on_the_foxes_and_the_horse() {
    let Some(data) = data_dir() else { return };
    for file in [
        "gltf/khronos/Fox.glb",
        "gltf/characters/mesh2motion_fox.glb",
        "gltf/characters/mesh2motion_horse.glb",
        "fbx/quaternius_horse.fbx",
    ] {
        if file.ends_with("fbx") && !cfg!(feature = "fbx") {
            continue;
        }
        let model = import::load(data.join(file), &import::Options::default()).unwrap();
        let mesh = model.meshes.iter().map(|part| &part.mesh).max_by_key(|mesh| mesh.vertex_count()).unwrap();
        let walk = model.clips.iter().find(|clip| clip.name.ends_with("Walk")).unwrap();
        let (mut world, library) =
            (World::default(), Library::from_iter([Asset::from(mesh), (&model.skeleton).into()]));
        let object = world.create(&model.skeleton, WorldTransform::IDENTITY).unwrap();
        world.add_component(object, mesh).and(world.step(0.0)).unwrap();
        let Bounds { min, max } = world.bounds(object).unwrap();
        let (size, names) = (min.distance(max), [mesh.name(), model.skeleton.name()]);
        let json = format!(
            r#"{{"kind": "fur", "version": 1, "mesh": {:?}, "skeleton": {:?}, "feathers": {{"count": 1500, "length": {}}}}}"#,
            names[0],
            names[1],
            size / 30.0
        );
        let fur = library.load_json("fur.json", json.as_bytes()).unwrap().downcast::<Fur>().unwrap();
        world.add_component(object, &fur).unwrap();
        let mut feathers = vec![FeatherInstance::default(); 1500];
        let mut lie = |world: &World| {
            world.feathers(object, &fur, &mut feathers).unwrap();
            assert!(feathers.iter().all(|feather| (0.8..1.2).contains(&(feather.length * 30.0 / size))), "{file}");
            feathers.iter().map(|feather| (Quat::from_array(feather.rotation) * Vec3::Z).z).sum::<f32>() / 1500.0
        };
        let calm = lie(&world);
        world
            .set_layers(object, &[Layer::new(&Clip::new(&model.skeleton, walk, &ClipSettings::default()).unwrap())])
            .unwrap();
        world.set_wind(Wind::new(Vec3::Z * 25.0).with_gusts(0.3)).unwrap();
        for _ in 0..8 {
            (0..5).for_each(|_| world.step(DT).unwrap());
            assert!(hinge_error(&world, object, &fur) < 1e-5 * size, "{file}");
        }
        assert!(calm < -0.55 && lie(&world) > calm + 0.3, "{file}: {calm} in calm air, then {}", lie(&world));
    }
}
