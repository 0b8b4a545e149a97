//! Snapshots, hot reload, packages, axes and memory.

use crate::counting::measure;
use crate::rig::*;

/// It uses every kind of constraint and shape.
fn busy(settings: WorldSettings) -> Rig {
    let keys = json!({"backstop": {"everywhere": 0.2}, "max_distance": {"from_pins": [0, 0.7]}});
    let mut rig = Rig::within(settings, library_of([square()]), keys).with_shapes(json!([
        {"joint": "limb", "capsule": {"from": [0, -0.3, -0.2], "to": [0.1, -0.8, -0.2], "radius": 0.1, "to_radius": 0.03}},
        {"joint": "limb", "box": {"center": [-0.3, -0.6, -0.2], "size": [0.2, 0.2, 0.2]}},
        {"plane": {"point": [0, -0.97, 0]}},
    ]));
    rig.world.set_wind(Wind::new(Vec3::X).with_gusts(0.5)).unwrap();
    rig
}

fn play(rig: &mut Rig, frames: std::ops::Range<u32>) {
    for time in frames.map(|frame| frame as f32 / 70.0) {
        rig.pose_limb(Vec3::Z * 0.3 * (4.0 * time).sin(), Quat::from_rotation_y(0.3 * time));
        rig.step_at(WorldTransform::new(DVec3::Z * f64::from(time), Quat::from_rotation_y(time)), 1.0 / 70.0);
    }
}

#[test]
fn replay_is_identical_in_a_fresh_world_and_at_any_simd_level() {
    let mut rig = busy(WorldSettings::default());
    play(&mut rig, 0..20);
    let mut fresh = busy(WorldSettings::default().with_simd(SimdLevel::Baseline));
    fresh.world.restore(&rig.world.snapshot().unwrap(), &rig.library).unwrap();
    fresh.object = rig.object;
    assert_eq!(fresh.vertices(), rig.vertices());
    [&mut rig, &mut fresh].into_iter().for_each(|rig| play(rig, 20..50));
    assert_eq!((fresh.vertices(), fresh.world.state_hash()), (rig.vertices(), rig.world.state_hash()));
}

#[test]
fn a_damaged_snapshot_is_refused_or_runs() {
    let mut rig = busy(WorldSettings::default());
    play(&mut rig, 0..5);
    let (good, mut random, mut restored) = (rig.world.snapshot().unwrap(), Random::new(2), 0);
    for _ in 0..400 {
        let mut bytes = good[..good.len() - 8].to_vec();
        // The particles fill the middle, and everything else is near the ends.
        let place = (bytes.len() - 700 + random.bits() as usize % 1400) % (bytes.len() - 4);
        bytes[place..place + 4]
            .copy_from_slice(&[f32::NAN, f32::MAX, -1.0, 0.0][random.bits() as usize % 4].to_le_bytes());
        bytes.extend(xxhash_rust::xxh3::xxh3_64(&bytes).to_le_bytes());
        let mut world = World::default();
        if world.restore(&bytes, &rig.library).is_ok() && world.step(DT).is_ok() {
            let _ = world.deform_cloth(rig.object, &rig.cloth, &mut VertexBuffers::new(&mut [Vec3::ZERO; 81], &mut []));
            restored += 1;
        }
    }
    assert!(restored > 50);
}

#[test]
fn a_pose_out_of_the_range_of_numbers_is_survived() {
    let mut rig = busy(WorldSettings::default());
    play(&mut rig, 0..5);
    for scale in [1e9, 0.0, 1.0] {
        rig.world
            .write_pose(rig.object, 0, &[Transform { scale: Vec3::splat(scale), ..Transform::IDENTITY }; 2])
            .unwrap();
        rig.run(0.2);
    }
    assert!(gap(&rig.positions(), rig.rest()) < 1.0);
}

#[test]
fn hot_reload_keeps_the_shape_and_a_new_mesh_rebuilds_the_cloth() {
    let mut rig = Rig::new(json!({}));
    rig.blow(Vec3::Z * 3.0);
    rig.run(0.5);
    let (before, stiff) = (rig.positions(), load_cloth(&rig.library, json!({"fabric": {"bend": 0.8}})).unwrap());
    rig.world.replace_assets(&[((&rig.cloth).into(), (&stiff).into())]).unwrap();
    assert_eq!(rig.positions(), before);
    let (old, new) = (rig.library.get::<Mesh>("square").unwrap(), Mesh::new(on_rail(grid("square", 5))).unwrap());
    rig.world.replace_assets(&[(old.into(), new.into())]).unwrap();
    rig.cloth = rig.world.components(rig.object).unwrap()[0].downcast().unwrap();
    rig.run(0.5);
    assert!(rig.cloth.particle_count() == 25 && rig.positions()[22].z > 0.1);
}

#[test]
fn it_is_cooked_with_its_mesh() {
    let (rig, mut package) = (Rig::new(json!({"max_edge": 0.1})), cook::Package::default());
    package.add(rig.library.get::<Mesh>("square").unwrap());
    package.add_document(JsonDocument::parse("cape.json", cloth_text(json!({"max_edge": 0.1})).as_bytes()).unwrap());
    let library = Library::new();
    library.load_package(&package.to_bytes().unwrap()).unwrap();
    assert_eq!(library.get::<Cloth>("cape").unwrap().content_hash(), rig.cloth.content_hash());
}

#[test]
fn vertices_and_bounds_come_in_the_worlds_axes() {
    let blown = |axes: Axes| {
        let mut rig = Rig::within(WorldSettings::default().with_axes(axes), library_of([square()]), json!({}));
        rig.world.set_base(rig.object, WorldTransform::IDENTITY).unwrap();
        rig.blow(axes.outward().vector(Vec3::new(1.0, 0.0, 3.0)));
        rig.run(0.3);
        let (positions, Bounds { min, max }) = (rig.positions(), rig.world.bounds(rig.object).unwrap());
        assert!(positions.iter().all(|it| it.clamp(min, max).distance(*it) < 1e-4));
        positions.into_iter().map(|position| axes.inward().vector(position)).collect::<Vec<_>>()
    };
    assert!(blown(Axes::Gltf)[HEM].z > 0.05);
    assert!([Axes::Unity, Axes::Unreal].into_iter().all(|axes| gap(&blown(axes), &blown(Axes::Gltf)) < 1e-3));
}

#[test]
fn it_draws_its_pins() {
    let (mut rig, mut lines) = (Rig::new(json!({})), Vec::new());
    rig.run(0.1);
    rig.world.debug_lines(rig.object, Overlay::Contacts.bit(), &mut lines).unwrap();
    assert!(lines.len() == SIDE - 1 && lines.iter().all(|line| line.from.y == 0.0));
}

#[test]
fn steady_frames_allocate_nothing() {
    let mut rig = busy(WorldSettings::default());
    play(&mut rig, 0..3);
    rig.set_weight(0.5);
    let frames = || {
        play(&mut rig, 3..30);
        rig.world
            .deform_cloth(rig.object, &rig.cloth, &mut VertexBuffers::new(&mut [Vec3::ZERO; 81], &mut []))
            .unwrap();
        rig.world.bounds(rig.object).unwrap();
    };
    assert_eq!(measure(frames), (0, 0));
}
