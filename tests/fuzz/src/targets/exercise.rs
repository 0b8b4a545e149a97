//! Using whatever a reader has accepted, as a host would.

use std::sync::Arc;

use sinew::glam::{Mat4, Vec3};
use sinew::recording::{Recorder, RecorderSettings};
use sinew::{Asset, Clip, Layer, Mesh, Skeleton, VertexBuffers, World, WorldTransform};

/// Steps a world, which must keep its poses finite.
pub fn step(world: &mut World, frames: usize) {
    for _ in 0..frames {
        _ = world.step(1.0 / 30.0);
        check_poses(world);
    }
}

fn check_poses(world: &World) {
    for object in world.objects() {
        let mut matrices = vec![Mat4::ZERO; world.skeleton(object).unwrap().joint_count()];
        world.model_matrices(object, &mut matrices).unwrap();
        let base = world.base(object).unwrap();
        let kinds = || world.components(object).unwrap().iter().map(Asset::kind).collect::<Vec<_>>();
        assert!(base.position.is_finite() && base.rotation.is_finite(), "a base is not finite, with {:?}", kinds());
        assert!(matrices.iter().all(Mat4::is_finite), "a pose is not finite, with {:?}", kinds());
    }
}

/// Reads back all that a host might draw or show.
pub fn look_at(world: &World) {
    check_poses(world);
    for object in world.objects() {
        _ = (world.bounds(object), world.explain(object), world.debug_lines(object, u32::MAX, &mut Vec::new()));
        for component in world.components(object).unwrap() {
            let Some(mesh) = component.get::<Mesh>() else { continue };
            let mut positions = vec![Vec3::ZERO; mesh.source().positions.len().min(200)];
            _ = world.deform(object, mesh, &mut VertexBuffers::new(&mut positions, &mut []));
        }
    }
}

/// Plays each clip, and gives each skeleton every component that fits it.
pub fn use_assets(assets: &[Asset]) {
    let (mut world, skeletons) = (World::default(), assets.iter().filter_map(|asset| asset.downcast().ok()));
    let clips: Vec<Arc<Clip>> = assets.iter().filter_map(|asset| asset.downcast().ok()).collect();
    let mut objects = vec![world.create_prop(WorldTransform::IDENTITY).unwrap()];
    objects.extend(skeletons.filter_map(|it: Arc<Skeleton>| world.create(&it, WorldTransform::IDENTITY).ok()));
    for (&object, asset) in objects.iter().flat_map(|object| assets.iter().map(move |asset| (object, asset))) {
        _ = world.add_component(object, asset.clone());
    }
    step(&mut world, 1);
    for clip in clips.iter().take(4) {
        for share in [0.0, 0.37, 0.99] {
            let mut layer = Layer::new(clip);
            (layer.time, layer.mask) = (share * clip.duration(), assets.iter().find_map(|it| it.downcast().ok()));
            objects.iter().for_each(|&object| _ = world.set_layers(object, std::slice::from_ref(&layer)));
            step(&mut world, 1);
        }
    }
    look_at(&world);
    let mut recorder = Recorder::new(RecorderSettings::default()).unwrap();
    _ = recorder.capture(&world, 1.0 / 30.0);
}
