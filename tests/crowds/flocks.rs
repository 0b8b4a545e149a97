use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use super::*;

const AIR: &str = r#""medium": "air", "max_neighbors": 7, "sight": 8, "speed": {"min": 2, "cruise": 4, "max": 6}"#;

fn holder(world: &mut World, library: &Library, name: &str, keys: &str) -> Object {
    let object = world.create_prop(WorldTransform::IDENTITY).unwrap();
    world.add_component(object, authored(library, "flock", name, keys).unwrap()).unwrap();
    object
}

fn scattered(count: u64, size: Vec3, centre: DVec3) -> Vec<Agent> {
    let mut random = Random::new(count);
    let mut agent = |id| {
        let position = centre + (synthetic::vector(&mut random, 0.5) * size).as_dvec3();
        Agent::new(id, position, synthetic::vector(&mut random, 1.0))
    };
    (0..count).map(&mut agent).collect()
}

fn agents(world: &World, flock: Object) -> Vec<Agent> {
    let mut agents = Vec::new();
    world.agents(flock, &mut agents).unwrap();
    agents
}

/// The mean cosine between the headings of agents that are near each other. A flock in the open may split.
fn order(agents: &[Agent]) -> f32 {
    let pairs = agents.iter().flat_map(|a| agents.iter().map(move |b| (a, b)));
    let near = pairs.filter(|(a, b)| a.id < b.id && a.position.distance(b.position) < 4.0);
    let cosines: Vec<f32> = near.map(|(a, b)| a.velocity.normalize().dot(b.velocity.normalize())).collect();
    assert!(cosines.len() > 2 * agents.len());
    cosines.iter().sum::<f32>() / cosines.len() as f32
}

#[test]
fn headings_align_within_the_limits_of_speed_turn_and_climb() {
    for (keys, size, speeds) in [("", Vec3::new(10.0, 0.0, 10.0), 0.0..=3.001), (AIR, Vec3::splat(6.0), 1.999..=6.001)]
    {
        let mut world = World::default();
        let flock = holder(&mut world, &Library::new(), "flock", keys);
        world.set_agents(flock, scattered(80, size, DVec3::ZERO)).unwrap();
        let mut last = agents(&world, flock);
        assert!(order(&last) < 0.3);
        for frame in 0..900 {
            run(&mut world, 1);
            let now = agents(&world, flock);
            for (before, agent) in last.iter().zip(&now) {
                let (was, heading) = (before.rotation * Vec3::Z, agent.rotation * Vec3::Z);
                assert!(speeds.contains(&agent.velocity.length()), "{agent:?}");
                assert!(was.angle_between(heading).to_degrees() < 1.05 * 150.0 * DT, "frame {frame}");
                assert!(frame < 60 || heading.y.abs() < 35.2_f32.to_radians().sin());
                assert!(agent.velocity.normalize_or(heading).abs_diff_eq(heading, 1e-3));
            }
            last = now;
        }
        assert!(order(&last) > 0.95, "{keys}: {}", order(&last));
        assert!(!keys.is_empty() || last.iter().all(|agent| agent.position.y == 0.0));
    }
}

#[test]
fn a_herd_parts_around_obstacles_and_never_enters_one_at_any_frame_rate() {
    for dt in [DT, 0.1, 5.0] {
        let mut world = World::default();
        let flock = holder(&mut world, &Library::new(), "herd", "");
        let pillars = [[0.0, 10.0], [2.2, 10.5], [-6.0, 14.0]].map(|[x, z]| DVec3::new(x, 0.0, z));
        world.set_flock_obstacles(flock, &pillars.map(|at| Obstacle::capsule(at, at.with_y(3.0), 1.2))).unwrap();
        world.set_flock_goal(flock, FlockGoal::Direction { direction: Vec3::Z }).unwrap();
        world.set_agents(flock, scattered(60, Vec3::new(9.0, 0.0, 9.0), DVec3::ZERO)).unwrap();
        let mut sides = [0, 0];
        for _ in 0..(35.0 / dt.min(0.1)) as usize {
            world.step(dt).unwrap();
            for agent in agents(&world, flock) {
                assert!(pillars.iter().all(|pillar| agent.position.distance(*pillar) >= 1.5));
                sides[usize::from(agent.position.x > 1.0)] += u32::from((agent.position.z - 10.0).abs() < 0.2);
            }
        }
        assert!(sides.iter().all(|&passed| passed > 0), "{sides:?}");
        assert!(agents(&world, flock).iter().all(|agent| agent.position.z > 16.0), "one is stuck at dt {dt}");
    }
}

#[test]
fn agents_flee_threats_and_other_flocks() {
    let escape = |keys: &str, threat: bool| {
        let (mut world, library) = (World::default(), Library::new());
        let sheep = holder(&mut world, &library, "sheep", &format!(r#""speed": {{"cruise": 0, "max": 4}} {keys}"#));
        let wolves = holder(&mut world, &library, "wolves", r#""speed": {"cruise": 0, "max": 1}"#);
        world.set_agents(sheep, [Agent::new(1, DVec3::X, Vec3::ZERO)]).unwrap();
        world.set_agents(wolves, [Agent::new(1, DVec3::ZERO, Vec3::ZERO)]).unwrap();
        world.set_flock_threats(sheep, &[Obstacle::sphere(DVec3::ZERO, 6.0)][..threat.into()]).unwrap();
        run(&mut world, 240);
        assert_eq!(agents(&world, wolves)[0].position, DVec3::ZERO);
        agents(&world, sheep)[0].position.length()
    };
    assert_eq!(escape("", false), 1.0);
    assert!(escape("", true) > 5.5 && escape(r#", "flee": {"wolves": 6}"#, false) > 5.5);
    assert!(escape(r#", "keep_from": {"wolves": 3}"#, false) > 2.5);
}

#[test]
fn agents_in_one_spot_part() {
    let mut world = World::default();
    let flock = holder(&mut world, &Library::new(), "heap", "");
    world.set_agents(flock, (0..30).map(|id| Agent::new(id, DVec3::ONE, Vec3::ZERO))).unwrap();
    run(&mut world, 600);
    let all = agents(&world, flock);
    assert!(all.iter().all(|a| all.iter().all(|b| a.id == b.id || a.position.distance(b.position) > 0.5)));
}

#[test]
fn an_agent_drives_its_character_and_ends_with_it() {
    let (mut world, library, skeleton) = (World::default(), Library::new(), synthetic::skeleton(5, 1));
    library.insert(synthetic::clip(&skeleton, 1));
    let graph = authored(&library, "graph", "walk", r#""parameters": {"pace": "float"}, "root": "swing1""#).unwrap();
    let flock = holder(&mut world, &library, "herd", r#""parameters": {"speed": "pace"}"#);
    let walker = world.create(&skeleton, WorldTransform::new(DVec3::X, Quat::from_rotation_y(1.0))).unwrap();
    world.add_component(walker, &graph).unwrap();
    world.set_agents(flock, [Agent::driving(4, walker, Vec3::ZERO)]).unwrap();
    run(&mut world, 300);
    let (agent, base) = (agents(&world, flock)[0], world.base(walker).unwrap());
    assert_eq!((agent.position, agent.rotation), (base.position, base.rotation));
    assert!((base.position - DVec3::X).as_vec3().angle_between(Quat::from_rotation_y(1.0) * Vec3::Z) < 0.01);
    assert!(matches!(world.parameter(walker, "pace"), Ok(Value::Float(pace)) if (pace - 1.3).abs() < 0.1));

    // The host has the last word on where it stands.
    world.set_base(walker, WorldTransform::new(DVec3::splat(50.0), base.rotation)).unwrap();
    run(&mut world, 1);
    assert!(agents(&world, flock)[0].position.distance(DVec3::splat(50.0)) < 0.03);

    let other = holder(&mut world, &library, "other", r#""parameters": {"turn": "swerve"}"#);
    assert_refused(world.set_agents(other, [Agent::driving(1, walker, Vec3::ZERO)]), "it has pace");
    world.destroy(walker).unwrap();
    run(&mut world, 1);
    assert!(agents(&world, flock).is_empty());
}

#[cfg(feature = "scenery")]
#[test]
fn probes_keep_agents_on_a_slope_and_off_a_wall_with_answers_from_either_side() {
    let slab = SolidShape::new("slab", ShapeSource::Box { half_size: Vec3::new(60.0, 1.0, 60.0) }).unwrap();
    let slope = WorldTransform::new(DVec3::new(0.0, -1.0 / 0.2_f64.cos(), 0.0), Quat::from_rotation_x(-0.2));
    let wall = WorldTransform::new(DVec3::Z * 11.0, Quat::from_rotation_x(90_f32.to_radians()));
    for by_host in [false, true] {
        let (mut world, mut level) = (World::default(), World::default());
        let scene = if by_host { &mut level } else { &mut world };
        [slope, wall]
            .into_iter()
            .zip(1..)
            .for_each(|(place, id)| scene.set_solid(Solid::new(id, &slab, place)).unwrap());
        let flock = holder(&mut world, &Library::new(), "herd", r#""probes": 4"#);
        world.set_flock_goal(flock, FlockGoal::Direction { direction: Vec3::Z }).unwrap();
        world.set_agents(flock, scattered(12, Vec3::new(6.0, 0.0, 1.0), DVec3::ZERO)).unwrap();
        let (mut queries, mut farthest) = (Vec::new(), 0.0_f64);
        for frame in 0..900 {
            run(&mut world, 1);
            queries.clear();
            world.scene_queries(&mut queries).unwrap();
            let answers = queries.iter().filter(|_| by_host).map(|query| query.answer(level.cast(query).unwrap()));
            world.answer_scene_queries(answers).unwrap();
            for Agent { position, .. } in agents(&world, flock).into_iter().filter(|_| frame > 20) {
                assert!((position.y - position.z * 0.2_f64.tan()).abs() < 0.01, "{position} {by_host}");
                farthest = farthest.max(position.z);
            }
        }
        assert!((7.0..9.75).contains(&farthest), "{farthest}");
    }
}

fn busy_world(settings: WorldSettings, library: &Library, centre: DVec3) -> (World, Object) {
    let (mut world, out) = (World::new(settings), settings.axes.outward());
    let flock = holder(&mut world, library, "birds", &format!(r#"{AIR}, "flee": {{"hawks": 5}}"#));
    let hawks = holder(&mut world, library, "hawks", AIR);
    for (object, count) in [(flock, 600), (hawks, 3)] {
        let converted = |it: Agent| Agent::new(it.id, out.position(it.position), out.vector(it.velocity));
        world.set_agents(object, scattered(count, Vec3::splat(15.0), centre).into_iter().map(converted)).unwrap();
    }
    world.set_flock_obstacles(flock, &[Obstacle::sphere(out.position(centre), out.length(2.0))]).unwrap();
    world.set_flock_goal(flock, FlockGoal::Direction { direction: out.direction(Vec3::X) }).unwrap();
    (world, flock)
}

#[test]
fn threads_ranges_and_a_restore_give_the_same_bits_and_steady_frames_allocate_nothing() {
    let library = Library::new();
    let (mut world, _) = busy_world(WorldSettings::default(), &library, DVec3::ZERO);
    run(&mut world, 5);
    let snapshot = world.snapshot().unwrap();
    assert_eq!(counting::measure(|| run(&mut world, 10)).0, 0);
    for by_ranges in [false, true] {
        let mut twin = World::new(WorldSettings::default().with_simd(SimdLevel::Baseline));
        twin.restore(&snapshot, &library).unwrap();
        for _ in 0..10 {
            if !by_ranges {
                twin.step_with(DT, &synthetic::Threads(3)).unwrap();
                continue;
            }
            twin.begin_frame(DT).unwrap();
            assert_eq!(twin.begin_phase(Phase::Decide).unwrap(), 4);
            twin.run_ranges(1..3).unwrap();
            assert_refused(twin.run_ranges(2..3), "has run already");
            twin.end_phase().unwrap();
            Phase::ALL[1..].iter().for_each(|&phase| twin.run_phase(phase, &Inline).unwrap());
        }
        assert_eq!(twin.state_hash(), world.state_hash());
    }
}

#[test]
fn it_moves_alike_far_from_the_origin_and_in_other_axes() {
    let ends = |axes: Axes, centre: DVec3| {
        let (mut world, flock) = busy_world(WorldSettings::default().with_axes(axes), &Library::new(), centre);
        run(&mut world, 8);
        agents(&world, flock).iter().map(|it| axes.inward().position(it.position) - centre).collect::<Vec<_>>()
    };
    let reference = ends(Axes::default(), DVec3::ZERO);
    for other in [ends(Axes::default(), DVec3::splat(1e5)), ends(Axes::Unreal, DVec3::ZERO)] {
        assert!(reference.iter().zip(other).all(|(a, b)| a.distance(b) < 1e-3));
    }
}

#[test]
fn bad_input_is_refused_by_name_and_changes_nothing() {
    let library = Library::new();
    for (keys, words) in [
        (r#""sight": 0.5"#, "sight: it is 0.5"),
        (r#""speed": {"cruise": 9, "max": 2}"#, "speed.cruise"),
        (r#""altitude": [1, 2]"#, "only a flock in the air"),
        (r#""max_neighbors": 0"#, "max_neighbors"),
        (r#""weights": {"cohesian": 1}"#, "cohesion"),
    ] {
        assert_refused(authored(&library, "flock", "bad", keys), words);
    }
    let (mut world, flock) = busy_world(WorldSettings::default(), &library, DVec3::ZERO);
    let (prop, good) = (world.create_prop(WorldTransform::IDENTITY).unwrap(), Agent::new(9000, DVec3::ZERO, Vec3::X));
    let hash = world.state_hash();
    assert_refused(world.set_agents(flock, [good, Agent::new(1, DVec3::ZERO, Vec3::NAN)]), "item 1: the velocity");
    assert_refused(world.set_agents(flock, [good, good]), "two of the agents have the id 9000");
    assert_refused(world.set_agents(prop, [good]), "no flock");
    assert_refused(world.remove_agents(flock, &[1, 9000]), "id 9000");
    assert_refused(world.set_flock_goal(flock, FlockGoal::Direction { direction: Vec3::ZERO }), "direction");
    assert_refused(world.set_flock_obstacles(flock, &[Obstacle::sphere(DVec3::ZERO, -1.0)]), "radius");
    assert_eq!(world.state_hash(), hash);

    world.remove_agents(flock, &[5, 5, 7]).unwrap();
    world.set_agents(flock, [good, Agent::new(5, DVec3::Y, Vec3::X)]).unwrap();
    let all = agents(&world, flock);
    assert_eq!((all.len(), all[5].position, all[7].id), (600, DVec3::Y, 8));
}

#[test]
fn agents_merge_in_by_their_ids() {
    let (mut world, mut random) = (World::default(), Random::new(4));
    let (flock, mut expected) =
        (holder(&mut world, &Library::new(), "herd", r#""probes": 3"#), std::collections::BTreeMap::new());
    for round in 0..40 {
        let ids = std::collections::BTreeSet::from_iter((0..random.below(12)).map(|_| random.below(90) as u64));
        let batch =
            ids.iter().rev().map(|&id| Agent::new(id, DVec3::new(id as f64, 0.0, f64::from(round)), Vec3::ZERO));
        expected.extend(batch.clone().map(|agent| (agent.id, agent.position)));
        world.set_agents(flock, batch).unwrap();
        world.step(0.0).unwrap();
        assert!(agents(&world, flock).iter().map(|agent| (agent.id, agent.position)).eq(expected.clone()));
    }
}

#[cfg(feature = "scenery")]
#[test]
fn a_newcomer_with_a_low_id_does_not_make_the_others_forget_the_ground() {
    let mut world = World::default();
    let corners = [[-50.0, -50.0], [-50.0, 150.0], [150.0, -50.0]].map(|[x, z]| Vec3::new(x, 0.2 * z, z));
    let slope =
        SolidShape::new("slope", ShapeSource::Triangles { positions: corners.into(), indices: vec![0, 1, 2] }).unwrap();
    world.set_solid(Solid::new(1, &slope, WorldTransform::IDENTITY)).unwrap();
    let flock = holder(&mut world, &Library::new(), "herd", r#""probes": 1"#);
    let walker = |id: u64| Agent::new(id, DVec3::X * 2.0 * id as f64, Vec3::Z);
    world.set_agents(flock, (1..20).map(walker)).unwrap();
    run(&mut world, 60);
    world.set_agents(flock, [walker(0)]).unwrap();
    run(&mut world, 5);
    for Agent { position, .. } in &agents(&world, flock)[1..] {
        assert!((position.y - 0.2 * position.z).abs() < 1e-3, "{position}");
    }
}

#[test]
fn setting_every_agent_again_allocates_nothing() {
    let mut world = World::default();
    let (flock, batch) =
        (holder(&mut world, &Library::new(), "herd", ""), scattered(600, Vec3::splat(40.0), DVec3::ZERO));
    let set = || world.set_agents(flock, batch.iter().rev().copied()).unwrap();
    (0..2).for_each(|_| set());
    assert_eq!(counting::measure(set).0, 0);
}
