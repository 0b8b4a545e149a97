//! What a world allocates.

#[path = "synthetic/counting.rs"]
mod counting;
mod synthetic;

use counting::measure;
use sinew::glam::{Mat4, Vec3};
use sinew::*;

#[test]
fn steady_frames_allocate_nothing() {
    let (mut world, mut cast) = (World::default(), Vec::new());
    for (index, joints) in [9, 67, 30, 67, 12].into_iter().cycle().take(20).enumerate() {
        let skeleton = synthetic::skeleton(joints, 1);
        let mut talk = synthetic::swing(&skeleton, 2);
        talk.curves.push(CurveTrack { name: "shape0".into(), keys: Keys::linear(vec![0.0, 2.0], vec![0.0, 1.0]) });
        let mut source = synthetic::skinned(&skeleton, 10, 4, 1);
        synthetic::add_morphs(&mut source, 3, 2, 1);
        let (walk, talk, mesh) =
            (synthetic::clip(&skeleton, 1), synthetic::encode(&skeleton, &talk), Mesh::new(source).unwrap());
        let object = world.create(&skeleton, WorldTransform::IDENTITY).unwrap();
        world.set_layers(object, &[Layer::new(&walk), Layer::new(&talk).additive(&walk, 0.0)]).unwrap();
        world.add_component(object, &mesh).unwrap();
        if index % 4 == 3 {
            let leader = world.objects().next().unwrap();
            world.attach(object, leader, Attachment::Skeleton).unwrap();
        }
        cast.push((object, mesh));
    }
    let mut events = 0;
    let mut frame = |world: &mut World| {
        world.update_layers(cast.iter().map(|it| LayerUpdate::new(it.0, 1).with_weight(0.5))).unwrap();
        world.step(0.05).unwrap();
        events += world.events().len();
        world.begin_frame(0.05).unwrap();
        for &phase in Phase::ALL {
            let count = world.begin_phase(phase).unwrap();
            world.run_ranges(0..count).and(world.end_phase()).unwrap();
        }
        events += world.events().len();
        for (object, mesh) in &cast {
            world.palette(*object, mesh, &mut [Mat4::ZERO; 67]).and(world.bounds(*object)).unwrap();
            world.deform(*object, mesh, &mut VertexBuffers::new(&mut [Vec3::ZERO; 10], &mut [Vec3::ZERO; 10])).unwrap();
        }
    };
    frame(&mut world);
    assert_eq!(measure(|| (0..60).for_each(|_| frame(&mut world))), (0, 0));
    assert!(events > 0);
}

#[test]
fn a_character_with_two_layers_and_a_skin_holds_under_23_kb_and_gives_it_back() {
    let skeleton = synthetic::skeleton(67, 1);
    let layers = [1, 2].map(|seed| Layer::new(&synthetic::clip(&skeleton, seed)).with_weight(0.5));
    let mesh = Mesh::new(synthetic::skinned(&skeleton, 10, 4, 1)).unwrap();
    let mut world = World::default();
    let (_, held) = measure(|| {
        for _ in 0..200 {
            let object = world.create(&skeleton, WorldTransform::IDENTITY).unwrap();
            world.set_layers(object, &layers).and(world.add_component(object, &mesh)).unwrap();
        }
        world.step(0.1).unwrap();
    });
    println!("{} bytes a character", held / 200);
    assert!(held / 200 < 23_000);
    assert_eq!(measure(|| drop(world)).1, -held);
}
