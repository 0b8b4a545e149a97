//! Mistakes are refused with their cause, and change nothing.

use serde_json::json;
use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::yard::*;

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

#[test]
fn mistakes_in_a_mind_name_their_place() {
    for (changes, words) in [
        (
            json!({"interests": {"toy": {"actions": {"snif": 1}}}}),
            "interests.toy.actions.snif: there is no action \"snif\"; did you mean \"sniff\"?",
        ),
        (json!({"interests": {"toy": {"near": 50}}}), "interests.toy.near: it is 50"),
        (json!({"interests": {"toy": {"rise": 0}}}), "interests.toy.rise"),
        (json!({"attention": {"margin": 0.5}}), "attention.margin"),
        (json!({"movement": {"sped": 1}}), "did you mean \"speed\"?"),
        (json!({"body": {"width": -1}}), "body.width"),
        (json!({"actions": {"rear": {"clip": null}}}), "actions.rear.space: it needs a clip"),
        (json!({"skeleton": "animal", "actions": {"rear": {"space": {"noes": 1}}}}), "did you mean \"nose\"?"),
    ] {
        assert_refused(library().load_json("animal.json", mind_json(changes).as_bytes()), words);
    }
}

#[test]
fn bad_calls_change_nothing() {
    let mut yard = Yard::on(&Level::floor(3.0), json!({}), at(0.0, 0.0));
    let (toy, bare) = (yard.lure("toy", at(0.0, 2.0)), yard.world.create_prop(at(0.0, 0.0)).unwrap());
    let (world, animal, navmesh) = (&yard.world, yard.animal, yard.library.get::<Navmesh>("yard").unwrap());
    let before = world.state_hash();
    assert_refused(world.order(toy, Order::Wait), "has no mind");
    assert_refused(world.order(animal, Order::Attend(bare)), "has no lure");
    assert_refused(world.order(animal, Order::Attend(Object::NULL)), "target: the handle is null");
    assert_refused(world.order(animal, Order::Urge { target: toy, urge: f32::NAN }), "urge");
    assert_refused(world.order(animal, Order::GoTo(DVec3::NAN)), "not finite");
    assert_refused(world.order(animal, Order::Follow(&[])), "no points");
    assert_refused(world.order(animal, Order::Follow(&[DVec3::ZERO, DVec3::INFINITY])), "point 1");
    assert_refused(world.order(animal, Order::Act("fly".into())), "it has [rear, sniff, swipe]");
    assert_refused(world.set_lure(toy, Some(Lure::new("toy", -1.0))), "radius");
    assert_refused(world.add_component(bare, &navmesh), "has no mind");
    assert_refused(world.add_component(bare, yard.library.get::<Mind>("animal").unwrap()), "no joint \"nose\"");
    let tilted = WorldTransform::new(DVec3::ZERO, Quat::from_rotation_x(0.3));
    assert_refused(world.set_navmesh(animal, &navmesh, tilted), "upright");
    assert_eq!(world.state_hash(), before);
}

#[test]
fn what_cannot_be_baked_says_why() {
    let (positions, indices) = Level::floor(3.0).triangles();
    let bake = |positions: &[Vec3], indices: &[u32], width| {
        Navmesh::bake("yard", positions, indices, &NavmeshSettings::new(width, 1.0))
    };
    assert_refused(bake(&positions, &indices, 0.0), "navmesh \"yard\": the width is 0");
    assert_refused(bake(&positions, &indices, 7.0), "no ground has room for a body 7 m wide");
    assert_refused(bake(&positions, &indices[..4], 0.5), "three for each triangle");
    assert_refused(bake(&positions[..4], &indices, 0.5), "uses vertex");
    assert_refused(bake(&positions, &[0, 0, 0], 0.5), "no ground");
    assert_refused(bake(&Level::floor(900.0).triangles().0, &indices, 0.5), "too many cells");
    assert_refused(bake(&positions.iter().map(|&it| it + 1e6).collect::<Vec<_>>(), &indices, 0.5), "too far");
}

#[test]
fn extreme_orders_and_places_stay_finite() {
    let mut yard = Yard::open(json!({}), at(0.0, 0.0));
    yard.lure("toy", at(0.0, 0.0));
    let orders =
        [Order::Release, Order::GoTo(DVec3::splat(1e14)), Order::GoTo(DVec3::ZERO), Order::Follow(&[DVec3::X; 9])];
    for (order, scale) in orders.into_iter().flat_map(|order| [1.0, 1e-6, 1e6].map(|scale| (order, scale))) {
        yard.world.set_base(yard.animal, WorldTransform { scale, ..at(0.0, 0.0) }).unwrap();
        yard.order(order);
        yard.run(1.0);
        assert!(yard.place().is_finite());
        World::default().restore(&yard.world.snapshot().unwrap(), &yard.library).unwrap();
    }
}
