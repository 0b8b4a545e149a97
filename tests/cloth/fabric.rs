//! Constraints, paint, wind, weight and sleep.

use crate::rig::*;

/// The square in a steady wind along Z, once it has settled.
fn blown(sources: impl IntoIterator<Item = MeshSource>, mut keys: Json, speed: f32) -> Rig {
    keys["motion"] = json!({"damping": 6, "drag": 3});
    let mut rig = Rig::of(sources, keys);
    rig.blow(Vec3::Z * speed);
    rig.run(1.5);
    rig
}

#[test]
fn tethers_and_stiffness_limit_stretch() {
    let stretch = |fabric: Json| {
        let mut rig = Rig::new(json!({"fabric": fabric, "motion": {"rate": 120, "damping": 20}}));
        rig.run(1.5);
        rig.stretch()
    };
    let loose = stretch(json!({"tethers": 0}));
    assert!(stretch(json!({})) < loose / 3.0);
    assert!(stretch(json!({"tethers": 0, "stretch": 0.3, "shear": 0})) > 2.0 * loose);
}

#[test]
fn shear_and_bend_resist_what_they_name() {
    let corner = |fabric: Json, pins: Json, gravity: [f32; 3]| {
        let keys = json!({"fabric": fabric, "pins": pins, "motion": {"gravity": gravity, "damping": 8}});
        let mut rig = Rig::of([grid("square", 4)], keys);
        rig.run(1.5);
        gap(&rig.positions(), rig.rest())
    };
    let sheared = |shear: f32| {
        corner(json!({"shear": shear, "compression": 0, "tethers": 0}), json!([{"above": 0}]), [5.0, -5.0, 0.0])
    };
    assert!(sheared(0.0) > 0.3 && sheared(1.0) < 0.01, "{} and {}", sheared(0.0), sheared(1.0));
    let bent = |bend: f32| corner(json!({"bend": bend}), json!([{"above": -0.4}]), [0.0, 0.0, 5.0]);
    assert!(bent(0.0) > 0.7 && bent(1.0) < 0.3, "{} and {}", bent(0.0), bent(1.0));
}

#[test]
fn limits_come_alike_from_colours_arrays_and_rules() {
    let shares: Vec<f32> = square().positions.iter().map(|position| -position.y).collect();
    let lengths: Vec<f32> = shares.iter().map(|share| 0.25 * share).collect();
    let mut coloured = square();
    coloured.colors = shares.iter().map(|&share| Vec4::new(0.0, share, 0.0, 1.0)).collect();
    let mut from_host = blown([square()], json!({"pins": []}), 0.0);
    from_host.cloth = from_host.cloth.painted(&lengths, &[]).unwrap();
    from_host.world.add_component(from_host.object, &from_host.cloth).unwrap();
    from_host.blow(Vec3::Z * 4.0);
    from_host.run(1.5);
    for rig in [
        blown(
            [coloured],
            json!({"pins": [], "max_distance": {"painted": {"channel": "green", "range": [0, 0.25]}}}),
            4.0,
        ),
        blown([square()], json!({"pins": [], "max_distance": {"values": lengths}}), 4.0),
        blown([square()], json!({"max_distance": {"from_pins": [0, 0.25]}}), 4.0),
        from_host,
    ] {
        for ((position, rest), length) in rig.positions().iter().zip(rig.rest()).zip(&lengths) {
            assert!((position.distance(*rest) - length).abs() < 0.002, "{position} is not {length} from {rest}");
        }
    }
}

#[test]
fn each_pin_rule_chooses_its_vertices() {
    let mut source = grid("square", 3);
    source.colors = (0..9).map(|vertex| Vec4::splat(f32::from(vertex == 4))).collect();
    let (joints, binds) = (vec!["rail".into(), "limb".into()], vec![glam::Mat4::IDENTITY; 2]);
    source.binding =
        MeshBinding::Skinned { skin: Skin::new(joints, binds, 1, vec![0, 0, 0, 0, 0, 0, 0, 1, 1], vec![1.0; 9]) };
    let library = library_of([source]);
    for (rule, expected) in [
        (json!({"above": -0.1}), &[0, 1, 2][..]),
        (json!({"box": {"center": [0.7, -0.5, 0], "size": [0.6, 3, 2]}}), &[2, 5, 8]),
        (json!({"sphere": {"center": [-0.5, 0, 0], "radius": 0.6}}), &[0, 1, 3]),
        (json!({"joint": "limb"}), &[7, 8]),
        (json!({"painted": "red"}), &[4]),
        (json!({"vertices": [6, 2]}), &[2, 6]),
    ] {
        let cloth = load_cloth(&library, json!({"pins": [rule]})).unwrap();
        assert_eq!((0..9).filter(|&vertex| cloth.is_pinned(vertex)).collect::<Vec<_>>(), expected, "{rule}");
    }
}

#[test]
fn pins_follow_their_own_joints_exactly() {
    let mut source = grid("square", 3);
    let (joints, binds) = (vec!["rail".into(), "limb".into()], vec![glam::Mat4::IDENTITY; 2]);
    source.binding =
        MeshBinding::Skinned { skin: Skin::new(joints, binds, 1, vec![0, 0, 1, 0, 0, 0, 0, 0, 0], vec![1.0; 9]) };
    let mut rig = Rig::of([source], json!({}));
    for frame in 0..40 {
        let offset = Vec3::new(-0.005, 0.0, 0.004) * frame as f32;
        rig.pose_limb(offset, Quat::IDENTITY);
        rig.world.step(1.0 / 144.0).unwrap();
        assert!(gap(&rig.positions()[..3], &[rig.rest()[0], rig.rest()[1], rig.rest()[2] + offset]) < 1e-5);
    }
}

#[test]
fn a_backstop_stops_it_on_one_side_only() {
    let depth = |speed: f32| blown([square()], json!({"backstop": {"everywhere": 0.05}}), speed).positions()[HEM].z;
    assert!((-0.055..-0.045).contains(&depth(-2.0)), "{}", depth(-2.0));
    assert!(depth(2.0) > 0.3);
}

#[test]
fn normals_and_tangents_turn_with_the_surface() {
    let mut source = square();
    (source.normals, source.tangents) = (vec![Vec3::Z; SIDE * SIDE], vec![Vec4::new(0.0, 1.0, 0.0, -1.0); SIDE * SIDE]);
    let rig = blown([source], json!({}), 3.0);
    let (positions, (mut position, mut normal, mut tangent)) =
        (rig.positions(), ([Vec3::ZERO], [Vec3::ZERO], [Vec4::ZERO]));
    let mut out = VertexBuffers::new(&mut position, &mut normal);
    (out.first_vertex, out.tangents) = (HEM, &mut tangent);
    rig.world.deform_cloth(rig.object, &rig.cloth, &mut out).unwrap();
    let up = (positions[HEM - SIDE] - positions[HEM]).normalize();
    assert!(up.z < -0.5 && position[0] == positions[HEM]);
    assert!(normal[0].abs_diff_eq(Vec3::X.cross(up), 0.05) && tangent[0].abs_diff_eq(up.extend(-1.0), 0.05));
}

#[test]
fn a_coarse_sheet_drives_a_finer_mesh_and_leaves_its_far_parts_skinned() {
    let mut fine = on_rail(grid("fine", 2 * SIDE - 1));
    fine.positions.iter_mut().for_each(|position| position.z = 0.02);
    fine.positions.push(Vec3::Y);
    let keys = json!({"render": {"mesh": "fine"}});
    let mut still = Rig::of([square(), fine.clone()], keys.clone());
    still.run(DT);
    assert!(gap(&still.positions(), &fine.positions) < 1e-5 && still.cloth.particle_count() == SIDE * SIDE);
    let [coarse, normals] = blown([square()], json!({}), 3.0).vertices();
    let shown = blown([square(), fine], keys, 3.0).positions();
    for vertex in 0..SIDE * SIDE {
        let above = shown[vertex / SIDE * 2 * (2 * SIDE - 1) + vertex % SIDE * 2];
        assert!(above.distance(coarse[vertex] + normals[vertex] * 0.02) < 1e-4, "vertex {vertex}");
    }
    assert!(shown[shown.len() - 1] == Vec3::Y && coarse[HEM].z > 0.4);
}

#[test]
fn weight_blends_to_the_skin_and_comes_back_without_a_kick() {
    let [mut rig, mut full] = [(); 2].map(|()| blown([square()], json!({}), 3.0));
    rig.set_weight(0.25);
    [&mut rig, &mut full].into_iter().for_each(|rig| rig.run(DT));
    assert!(rig.positions()[HEM].distance(rig.rest()[HEM].lerp(full.positions()[HEM], 0.25)) < 1e-5);
    rig.set_weight(0.0);
    rig.blow(Vec3::ZERO);
    rig.run(DT);
    assert!(rig.positions() == rig.rest() && rig.choice() == "skinned");
    rig.world.begin_frame(DT).unwrap();
    assert_eq!(rig.world.begin_phase(Phase::Secondary).unwrap(), 0, "it costs nothing");

    let mut rig = Rig::new(json!({"fabric": {"air_pressure": 0}, "motion": {"drag": 0}}));
    for frame in 0..60 {
        rig.set_weight(f32::from(!(2..30).contains(&frame)));
        rig.step_at(at(Vec3::Z * 8.0 * DT * (frame - 10).max(0) as f32), DT);
        assert!(gap(&rig.positions(), rig.rest()) < 0.002, "in frame {frame}");
    }
}

#[test]
fn it_sleeps_when_still_and_wakes_for_whatever_stirs_it() {
    let stirs: [fn(&mut Rig); 4] = [
        |rig| rig.blow(Vec3::Z),
        |rig| rig.world.set_base(rig.object, at(Vec3::Z * 0.1)).unwrap(),
        |rig| rig.world.teleport(rig.object, WorldTransform::new(DVec3::ZERO, Quat::from_rotation_x(1.0))).unwrap(),
        |rig| rig.pose_limb(Vec3::Z * 0.3, Quat::IDENTITY),
    ];
    for stir in stirs {
        let ball = json!([{"joint": "limb", "sphere": {"center": [0, -0.6, -0.4], "radius": 0.2}}]);
        let mut rig = Rig::new(json!({})).with_shapes(ball);
        rig.run(1.5);
        assert_eq!(rig.choice(), "asleep");
        stir(&mut rig);
        rig.run(0.3);
        assert!(rig.choice() == "simulated" && gap(&rig.positions(), rig.rest()) > 0.005);
    }
}
