//! Cloth against each kind of shape.

use crate::rig::*;

/// A free square that lies level at y = 0.
fn level(side: usize) -> MeshSource {
    let mut source = grid("square", side);
    source.positions.iter_mut().for_each(|it| *it = Vec3::new(it.x, 0.0, -it.y - 0.5));
    source
}

#[test]
fn it_comes_to_rest_on_every_kind_of_shape_with_its_edges_outside() {
    for shape in [
        json!({"sphere": {"center": [0.02, -0.4, 0], "radius": 0.3}}),
        json!({"capsule": {"from": [0.06, -0.2, -1], "to": [0.06, -0.2, 1], "radius": 0.03}}),
        json!({"capsule": {"from": [-0.6, -0.3, 0.05], "to": [0.6, -0.2, 0.05], "radius": 0.15, "to_radius": 0.05}}),
        json!({"box": {"center": [0, -0.3, 0], "size": [0.4, 0.4, 0.62], "rotation_deg": [0, 22.62, 0]}}),
        json!({"plane": {"point": [0, -0.3, 0]}}),
    ] {
        let mut rig =
            Rig::of([level(SIDE)], json!({"pins": [], "fabric": {"friction": 1}})).with_shapes(json!([shape]));
        for _ in 0..15 {
            rig.run(0.1);
            assert!(rig.depth() < 0.002, "{} deep in {shape}", rig.depth());
        }
        assert!(rig.depth() > -0.012, "it has left {shape}");
    }
}

#[test]
fn a_thin_blade_at_30_m_a_second_does_not_pass_through() {
    for mut shape in [
        json!({"capsule": {"from": [-2, 0, 0], "to": [2, 0, 0], "radius": 0.01}}),
        json!({"box": {"size": [4, 0.2, 0.01]}}),
    ] {
        shape["joint"] = json!("limb");
        let mut rig = Rig::new(json!({"pins": [], "motion": {"gravity": [0, 0, 0]}})).with_shapes(json!([shape]));
        for z in [-0.3, 0.2] {
            rig.pose_limb(Vec3::new(0.0, -0.5, z), Quat::IDENTITY);
            rig.run(DT);
        }
        assert!(rig.positions()[SIDE * SIDE / 2].z > 0.2, "{shape}");
    }
}

#[test]
fn friction_holds_it_on_a_slope_and_without_it_slides() {
    let slide = |friction: f32| {
        let keys = json!({"pins": [], "fabric": {"friction": friction, "air_pressure": 0}, "motion": {"gravity": [4, -10, 0], "damping": 0, "drag": 0}});
        let mut rig = Rig::of([level(4)], keys).with_shapes(json!([{"plane": {"point": [0, -0.01, 0]}}]));
        rig.run(1.0 + DT);
        rig.positions()[0].x + 0.5
    };
    // It accelerates at 4 - 10 * friction.
    for (friction, expected) in [(0.0, 2.0), (0.2, 1.0), (0.5, 0.0)] {
        assert!((slide(friction) - expected).abs() < 0.03, "{} at {friction}", slide(friction));
    }
}

#[test]
fn a_shape_that_appears_inside_it_does_not_fling_it() {
    let mut rig = Rig::new(json!({}));
    rig.run(0.2);
    let mut rig = rig.with_shapes(json!([{"sphere": {"center": [0, -0.6, -0.1], "radius": 0.2}}]));
    rig.run(3.0 * DT);
    assert!(rig.depth() < 0.005);
    for _ in 0..40 {
        rig.run(DT);
        assert!(gap(&rig.positions(), rig.rest()) < 0.3);
    }
}

#[test]
fn the_fortieth_shape_counts_too() {
    let ball = |x: f32| json!({"sphere": {"center": [x, -0.6, -0.1], "radius": 0.2}});
    let mut rig = Rig::new(json!({})).with_shapes((0..40).rev().map(|it| ball(it as f32)).collect());
    rig.run(0.5);
    assert!((-0.02..0.0).contains(&rig.depth()));
}

#[test]
fn it_collides_only_with_its_tag_groups() {
    for (group, collides) in [("legs", true), ("arms", false)] {
        let library = library_of([square()]);
        library.load_json("parts", br#"{"kind": "tag_table", "version": 1, "tags": ["legs", "arms"]}"#).unwrap();
        let leg = br#"{"kind": "colliders", "version": 1, "tag_table": "parts",
            "shapes": [{"tag": "legs", "sphere": {"center": [0, -0.6, -0.1], "radius": 0.2}}]}"#;
        let leg = library.load_json("leg", leg).unwrap();
        let mut rig = Rig::within(
            WorldSettings::default(),
            library,
            json!({"collide": {"tag_table": "parts", "groups": [group]}}),
        );
        rig.world.add_component(rig.object, leg).unwrap();
        rig.run(0.3);
        assert_eq!(rig.depth() < 0.005, collides);
    }
}
