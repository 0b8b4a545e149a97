use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::{body, synthetic};

fn solid(id: u64, source: ShapeSource, position: DVec3) -> Solid {
    Solid::new(id, &SolidShape::new("shape", source).unwrap(), WorldTransform::new(position, Quat::IDENTITY))
}

fn cube(id: u64, position: DVec3) -> Solid {
    solid(id, ShapeSource::Box { half_size: Vec3::splat(0.5) }, position)
}

#[test]
fn rays_sweeps_and_overlaps_meet_every_kind_of_shape_far_from_the_origin() {
    let positions = vec![Vec3::new(-2.0, 0.5, -2.0), Vec3::new(2.0, 0.5, -2.0), Vec3::new(0.0, 0.5, 2.0)];
    let sources = [
        ShapeSource::Box { half_size: Vec3::new(2.0, 0.5, 2.0) },
        ShapeSource::Triangles { positions, indices: vec![0, 1, 2, 0, 0, 1] },
        ShapeSource::HeightField { heights: vec![0.5; 12], columns: 4, spacing: [1.0, 2.0] },
    ];
    let (far, mut world) = (DVec3::new(1e5, 0.0, 1e5), World::default());
    for source in sources {
        let mut made = solid(9, source.clone(), far);
        made.transform.scale = 2.0;
        world.set_solid(made).unwrap();
        let above = far + DVec3::new(0.1, 3.0, 0.2);
        let cases = [
            (SceneQuery::ray(above, Vec3::NEG_Y * 3.0, 5.0), 2.0),
            (SceneQuery::sweep(above, 0.25, Vec3::ZERO, Vec3::NEG_Y, 5.0), 1.75),
            (SceneQuery::sweep(above, 0.25, Vec3::Y * 0.5, Vec3::NEG_Y, 5.0), 1.25),
            (SceneQuery::overlap(above - DVec3::Y * 1.8, 0.3, Vec3::ZERO), 0.1),
            (SceneQuery::overlap(above - DVec3::Y * 1.3, 0.3, Vec3::Y * 0.5), 0.1),
            (SceneQuery::overlap(above - DVec3::Y * 1.7, 0.3, Vec3::Y * 0.5), 0.5),
            (SceneQuery::overlap(above + DVec3::new(0.4, -1.3, 0.0), 0.3, Vec3::new(0.4, 0.5, 0.0)), 0.1),
            (SceneQuery::sweep(above - DVec3::Y * 1.3, 0.3, Vec3::Y * 0.5, Vec3::X, 5.0), 0.0),
        ];
        for (query, distance) in cases {
            assert_eq!(crate::counting::measure(|| drop(world.cast(&query))).0, 0, "{source:?}: {query:?}");
            let hit = world.cast(&query).unwrap().unwrap();
            let exact = (hit.distance - distance).abs() < 1e-3 && hit.position.distance(above.with_y(1.0)) < 0.02;
            assert!(
                exact && hit.normal.y > 0.999 && hit.id == 9 && hit.transform.position == far,
                "{source:?}: {hit:?}"
            );
        }
        assert_eq!(world.cast(&SceneQuery::ray(above, Vec3::NEG_Y, 1.9)), Ok(None));
        assert_eq!(world.cast(&SceneQuery::overlap(above, 1.9, Vec3::ZERO)), Ok(None));
        assert_eq!(world.cast(&SceneQuery::overlap(above, 1.9, Vec3::X)), Ok(None));
    }
}

#[test]
fn height_fields_keep_their_layout_in_any_axes_and_rays_do_not_slip_through() {
    for (axes, level, up) in
        [(Axes::Gltf, DVec3::Z, DVec3::Y), (Axes::Unity, DVec3::Z, DVec3::Y), (Axes::Unreal, DVec3::Y, DVec3::Z)]
    {
        let heights = (0..35).map(|index| (index % 7) as f32 * 3.0 + (index / 7) as f32 * 10.0).collect();
        let mut source = ShapeSource::HeightField { heights, columns: 7, spacing: [30.0, 70.0] };
        source.convert(&axes.inward());
        let mut world = World::new(WorldSettings::default().with_axes(axes));
        world.set_solid(solid(1, source, DVec3::ZERO)).unwrap();
        for (column, row) in (1..12).flat_map(|x| (1..8).map(move |z| (0.5 * f64::from(x), 0.5 * f64::from(z)))) {
            let above = DVec3::X * (column - 3.0) * 30.0 + level * (row - 2.0) * 70.0 + up * 100.0;
            let hit = world.cast(&SceneQuery::ray(above, -up.as_vec3(), 200.0)).unwrap().unwrap();
            assert!((hit.position.dot(up) - (3.0 * column + 10.0 * row)).abs() < 1e-3, "{axes:?} {column} {row}");
        }
    }
}

#[test]
fn the_nearest_solid_on_the_layers_wins_through_any_additions_moves_and_removals() {
    let (mut world, mut random, mut live) = (World::default(), Random::new(4), std::collections::BTreeMap::new());
    for _ in 0..1500 {
        let (id, position) = (1 + random.below(40) as u64, synthetic::vector(&mut random, 3.0).as_dvec3());
        match random.below(3) {
            0 => assert_eq!(world.remove_solid(id).is_ok(), live.remove(&id).is_some()),
            1 if live.contains_key(&id) => {
                world.move_solid(id, WorldTransform::new(position, Quat::IDENTITY)).unwrap();
                live.insert(id, position);
            }
            _ => {
                let mut made = cube(id, position);
                made.layers = 1 << (id % 2);
                world.set_solid(made).unwrap();
                live.insert(id, position);
            }
        }
        let mut ray = SceneQuery::ray(synthetic::vector(&mut random, 3.0).as_dvec3().with_y(9.0), Vec3::NEG_Y, 20.0);
        (ray.layers, ray.ignore) = (1 + random.below(3) as u32, 1 + random.below(40) as u64);
        let counts = |&(&id, at): &(&u64, &DVec3)| {
            id != ray.ignore
                && ray.layers & 1 << (id % 2) != 0
                && (*at - ray.origin).with_y(0.0).abs().max_element() < 0.5
        };
        let highest = live.iter().filter(counts).max_by(|a, b| a.1.y.total_cmp(&b.1.y));
        assert_eq!(world.cast(&ray).unwrap().map(|hit| hit.id), highest.map(|found| *found.0));
    }
}

#[test]
fn the_host_overrules_the_built_in_scene_and_stale_answers_are_dropped() {
    let mut world = World::default();
    world.set_solid(cube(1, DVec3::NEG_Y * 0.5)).unwrap();
    let object = world.create(&body::skeleton(1.0), WorldTransform::IDENTITY).unwrap();
    world.add_component(object, body::authored("foot_placement", r#""layers": 6"#).unwrap()).unwrap();
    world.set_query_filter(object, 3, 77).unwrap();
    let frame = |world: &mut World, answer: &dyn Fn(&SceneQuery) -> Option<SceneAnswer>| {
        let mut queries = Vec::new();
        world.begin_frame(0.02).unwrap();
        world.run_phase(Phase::Pose, &Inline).unwrap();
        world.scene_queries(&mut queries).unwrap();
        world.answer_scene_queries(queries.iter().filter_map(answer)).unwrap();
        [Phase::Adjust, Phase::Output].into_iter().for_each(|phase| world.run_phase(phase, &Inline).unwrap());
        (queries, world.explain(object).unwrap()[0].detail.clone())
    };
    let raised = |query: &SceneQuery| {
        query.answer(Some(SceneHit::new(query.origin.with_y(0.1), Vec3::Y, 0.4).on_body(5, WorldTransform::IDENTITY)))
    };
    let (queries, detail) = frame(&mut world, &|_| None);
    assert!(detail.contains("0.0 cm, on body 1"), "{detail}");
    assert!(queries.iter().all(|it| it.purpose() == sinew::QueryPurpose::Feet));
    let first_tag = queries[0].tag;
    assert!(queries.iter().zip(first_tag..).all(|(it, tag)| (it.tag, it.layers, it.ignore) == (tag, 2, 77)));
    assert!(frame(&mut world, &|query| Some(raised(query))).1.contains("+10.0 cm, on body 5"));
    assert!(frame(&mut world, &|query| Some(query.answer(None))).1.contains("no ground"));
    let (before, detail) = frame(&mut world, &|_| None);
    assert!(detail.contains("on body 1"));

    world.teleport(object, WorldTransform::IDENTITY).unwrap();
    let late = |query: &SceneQuery| Some(raised(&before[(query.tag - first_tag) as usize]));
    assert!(frame(&mut world, &late).1.contains("on body 1"));

    let hash = world.state_hash();
    let broken = before[1].answer(Some(SceneHit::new(DVec3::NAN, Vec3::Y, 0.0)));
    assert!(world.answer_scene_queries([raised(&before[0]), broken]).unwrap_err().message().starts_with("item 1"));
    assert!(world.answer_scene_queries([SceneAnswer::new(object, first_tag, 99, None)]).is_err());
    assert_eq!(world.state_hash(), hash);
    world.destroy(object).unwrap();
    assert_eq!(world.answer_scene_queries([raised(&before[0])]), Ok(()));
}

#[test]
fn bad_shapes_solids_and_queries_are_refused_by_cause() {
    let cases = [
        (ShapeSource::Box { half_size: Vec3::new(0.5, 0.0, 0.5) }, "above 0"),
        (ShapeSource::Triangles { positions: vec![Vec3::X; 3], indices: vec![0, 1] }, "three for each"),
        (ShapeSource::Triangles { positions: vec![Vec3::X; 3], indices: vec![0, 1, 3] }, "vertex 3"),
        (ShapeSource::Triangles { positions: vec![Vec3::X; 3], indices: vec![0, 1, 2] }, "an area"),
        (ShapeSource::Triangles { positions: vec![Vec3::NAN; 3], indices: vec![0, 1, 2] }, "not finite"),
        (ShapeSource::HeightField { heights: vec![0.0; 5], columns: 2, spacing: [1.0; 2] }, "no grid"),
        (ShapeSource::HeightField { heights: vec![], columns: 0, spacing: [1.0; 2] }, "no grid"),
    ];
    for (mut source, cause) in cases {
        source.convert(&Axes::Unreal.inward());
        let error = SolidShape::new("bad", source).unwrap_err();
        assert!(error.message().contains(cause), "{error}");
    }
    let mut world = World::default();
    assert!(world.set_solid(cube(0, DVec3::ZERO)).is_err() && world.set_solid(cube(1, DVec3::INFINITY)).is_err());
    assert_eq!(world.move_solid(1, WorldTransform::IDENTITY).unwrap_err().kind(), ErrorKind::NotFound);
    assert!(world.cast(&SceneQuery::ray(DVec3::ZERO, Vec3::ZERO, 1.0)).is_err());
    assert!(world.cast(&SceneQuery::overlap(DVec3::ZERO, -1.0, Vec3::ZERO)).is_err());
}
