//! Snapshots, reloads, axes, distance from the origin, and allocation.

use serde_json::json;
use sinew::glam::{DVec3, Quat};
use sinew::*;

use crate::counting::measure;
use crate::yard::*;

const TOYS: [(f32, f32); 3] = [(2.0, 4.0), (-6.0, -5.0), (5.0, -5.0)];

/// A busy animal in a level that is somewhere in a world of some axes.
fn busy(axes: Axes, origin: DVec3) -> (Yard, [Object; 3]) {
    let place =
        |(x, z)| axes.outward().world_transform(WorldTransform::new(origin + at(x, z).position, Quat::IDENTITY));
    let mut yard = Yard::in_world(World::new(WorldSettings::default().with_axes(axes)), json!({}), place((0.3, -3.0)));
    yard.build(&Level::divided(1.0), place((0.0, 0.0)));
    let toys = TOYS.map(|toy| yard.lure("toy", place(toy)));
    toys.iter().for_each(|&toy| yard.world.set_lure(toy, Some(Lure::new("toy", axes.outward().length(0.2)))).unwrap());
    (yard, toys)
}

#[test]
fn a_snapshot_of_any_moment_replays_in_a_fresh_world() {
    let (mut yard, _) = busy(Axes::Gltf, DVec3::ZERO);
    for _ in 0..100 {
        let mut fresh = World::default();
        fresh.restore(&yard.world.snapshot().unwrap(), &yard.library).unwrap();
        yard.run(7.0 * DT);
        (0..7).for_each(|_| fresh.step(DT).unwrap());
        assert_eq!(fresh.state_hash(), yard.world.state_hash());
    }
    assert!(yard.of_kind(EventKind::ActionEnded).len() >= 2);
}

#[test]
fn it_walks_the_same_way_in_any_axes_far_out_and_through_an_origin_shift() {
    let (mut plain, _) = busy(Axes::Gltf, DVec3::ZERO);
    plain.run(20.0);
    let far = DVec3::new(1e5, 300.0, -1e5);
    for axes in [Axes::Gltf, Axes::Unity, Axes::Unreal] {
        let ((mut yard, toys), shift) = (busy(axes, far), axes.outward().position(-far));
        yard.run(2.0);
        if axes == Axes::Gltf {
            // A host may also move everything itself.
            for object in toys.into_iter().chain([yard.animal]) {
                let base = yard.world.base(object).unwrap();
                yard.world.teleport(object, WorldTransform { position: base.position + shift, ..base }).unwrap();
            }
            yard.world.move_solid(1, WorldTransform::IDENTITY).unwrap();
            yard.world.set_navmesh(yard.animal, &yard.library.get("yard").unwrap(), WorldTransform::IDENTITY).unwrap();
        } else {
            yard.world.shift_origin(shift).unwrap();
        }
        yard.run(18.0);
        for (frame, (own, plain)) in yard.track.iter().zip(&plain.track).enumerate() {
            let position = axes.inward().position(own.position) - if frame < 60 { far } else { DVec3::ZERO };
            assert!(position.distance(plain.position) < 1e-3, "{axes:?}, frame {frame}: {position} {}", plain.position);
        }
    }
}

#[test]
fn a_teleported_animal_plans_anew() {
    let (mut yard, _) = busy(Axes::Gltf, DVec3::ZERO);
    yard.run(1.0);
    let target = yard.status().target;
    yard.world.teleport(yard.animal, at(-5.0, 4.0)).unwrap();
    yard.order(Order::Attend(target));
    yard.track.clear();
    assert_eq!(yard.until(EventKind::Arrived).other, target);
    assert!(yard.least_clearance(&Level::divided(1.0)) > 0.0);
}

#[test]
fn a_reloaded_mind_and_navmesh_take_over_on_the_way() {
    let mut yard = Yard::on(&Level::divided(1.0), json!({}), at(0.0, -7.0));
    yard.lure("toy", at(0.0, 7.0));
    yard.run(0.3);
    let old = yard.world.components(yard.animal).unwrap();
    let slower = mind_json(json!({"movement": {"speed": 1.0}, "interests": {"toy": {"actions": {"sniff": 9}}}}));
    let mind = yard.library.load_json("animal.json", slower.as_bytes()).unwrap();
    let opened = Level::floor(8.0).bake(WIDTH, 0.8);
    yard.world.replace_assets(&[(old[0].clone(), mind), (old[1].clone(), opened.into())]).unwrap();
    yard.run(1.0);
    assert_eq!(yard.status().speed, 1.0);
    assert_eq!(yard.until(EventKind::ActionBegan).name, NameId::of("sniff"));
    assert!(yard.track.iter().all(|base| base.position.x.abs() < 2.0), "it takes the way that has opened");
}

#[test]
fn any_length_of_step_gets_it_there() {
    for dt in [1.0 / 240.0, 0.25, 30.0] {
        let mut yard = Yard::on(&Level::divided(1.0), json!({}), at(0.0, -3.0));
        yard.order(Order::GoTo(DVec3::Z * 4.0));
        for frame in 0..((15.0 / dt) as usize).max(12) {
            yard.world.step(if frame % 5 == 4 { 0.0 } else { dt }).unwrap();
        }
        assert!(yard.place().as_dvec3().distance(DVec3::Z * 4.0) < 0.1, "{dt} s: {}", yard.place());
    }
}

#[test]
fn searching_planning_and_acting_allocate_nothing() {
    let (mut yard, _) = busy(Axes::Gltf, DVec3::ZERO);
    yard.until(EventKind::ActionEnded);
    let mut actions = 0;
    let frame = |_| {
        yard.world.step(DT).unwrap();
        actions += yard.world.events().iter().filter(|it| it.kind == EventKind::ActionBegan).count();
    };
    assert_eq!(measure(|| (0..1500).for_each(frame)), (0, 0));
    assert!(actions >= 4);
}

#[test]
fn without_a_mind_the_decide_phase_has_no_work() {
    let (mut yard, _) = busy(Axes::Gltf, DVec3::ZERO);
    yard.run(1.0);
    yard.world.remove_component(yard.animal, yard.library.get::<Mind>("animal").unwrap()).unwrap();
    let place = yard.place();
    yard.run(1.0);
    yard.world.begin_frame(DT).unwrap();
    assert_eq!((yard.place(), yard.world.begin_phase(Phase::Decide)), (place, Ok(0)));
}
