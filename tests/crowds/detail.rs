use sinew::glam::{Mat4, Quat, Vec3};
use sinew::*;

use super::*;

const JOINTS: usize = 27;
const LEVELS: &str = r#""levels": [
    {"importance": 0.5},
    {"importance": 0.2, "rate": 20, "off": ["ik"], "drop": ["joint17", "joint21", "joint25"]},
    {"importance": 0.1, "rate": 10},
    {"importance": 0.01, "rate": 5, "interpolate": false},
    {"rate": 0, "interpolate": false}
]"#;
const IMPORTANCES: [f32; 5] = [1.0, 0.3, 0.15, 0.05, 0.0];

struct Crowd {
    world: World,
    library: Library,
    /// The first has no levels.
    objects: Vec<Object>,
}

/// Walkers that turn and travel by root motion, and fire events.
fn crowd(count: usize, levels: &str) -> Crowd {
    let (mut world, library, skeleton) = (World::default(), Library::new(), synthetic::skeleton(JOINTS, 3));
    let mut source = synthetic::swing(&skeleton, 3);
    source.joints[0].translation = Some(Keys::linear(vec![0.0, 2.0], vec![Vec3::Y, Vec3::new(0.3, 1.0, 2.5)]));
    library.insert(&skeleton);
    library.insert(synthetic::encode(&skeleton, &source));
    let keys = r#""clips": {"swing3": {"events": [{"name": "a", "time": 0.31}, {"name": "b", "time": 1, "end": 1.03}]}},
        "root": "swing3""#;
    let (graph, levels) =
        (authored(&library, "graph", "walk", keys), authored(&library, "detail_levels", "lod", levels));
    let objects: Vec<_> = (0..count).map(|_| world.create(&skeleton, WorldTransform::IDENTITY).unwrap()).collect();
    objects.iter().for_each(|&object| world.add_component(object, graph.as_ref().unwrap()).unwrap());
    objects[1..].iter().for_each(|&object| world.add_component(object, levels.as_ref().unwrap()).unwrap());
    Crowd { world, library, objects }
}

fn joints(world: &World, object: Object) -> [Vec3; JOINTS] {
    let mut matrices = [Mat4::IDENTITY; JOINTS];
    world.model_matrices(object, &mut matrices).unwrap();
    matrices.map(|matrix| matrix.w_axis.truncate())
}

fn farthest(a: &[Vec3], b: &[Vec3]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

#[test]
fn events_and_root_motion_are_exact_at_every_level_and_through_changes() {
    let (Crowd { mut world, objects, .. }, mut random, mut heard) = (crowd(7, LEVELS), Random::new(1), 0);
    world.set_importances(objects[1..].iter().copied().zip(IMPORTANCES)).unwrap();
    for _ in 0..400 {
        world.set_importances([(objects[6], IMPORTANCES[random.below(5)])]).unwrap();
        world.step(random.between(0.0, 0.04)).unwrap();
        let events = |object| world.events().iter().filter(move |it| it.object == object).map(|it| (it.kind, it.name));
        for &object in &objects[1..] {
            assert!(events(object).eq(events(objects[0])));
            assert_eq!(world.base(object), world.base(objects[0]));
        }
        heard += events(objects[0]).count();
    }
    assert!(heard >= 10 && world.base(objects[0]).unwrap().position.length() > 5.0);
}

#[test]
fn interpolated_poses_do_not_lag_and_held_ones_stand() {
    let levels = r#""levels": [{"importance": 1}, {"importance": 0.5, "rate": 15},
        {"importance": 0.1, "rate": 6, "interpolate": false}, {"rate": 0, "interpolate": false}]"#;
    let Crowd { mut world, objects, .. } = crowd(5, levels);
    world.set_importances(objects[1..].iter().copied().zip([1.0, 0.6, 0.2, 0.0])).unwrap();
    run(&mut world, 1);
    let mut last: Vec<_> = objects.iter().map(|&it| joints(&world, it)).collect();
    let (mut changes, mut fastest, mut error) = ([0; 5], 0.0_f32, 0.0_f32);
    for _ in 0..120 {
        run(&mut world, 1);
        let now: Vec<_> = objects.iter().map(|&it| joints(&world, it)).collect();
        (0..5).for_each(|it| changes[it] += u32::from(now[it] != last[it]));
        assert_eq!(now[1], now[0]);
        (fastest, error, last) = (fastest.max(farthest(&now[0], &last[0])), error.max(farthest(&now[2], &now[0])), now);
    }
    // A pose that trailed by one update would be four frames' motion off.
    assert!(error > 0.0 && error < 0.5 * fastest, "{error} {fastest}");
    assert!(changes[2] == 120 && (11..=13).contains(&changes[3]) && changes[4] == 0, "{changes:?}");
}

#[test]
fn no_change_between_shown_levels_makes_a_pop() {
    let Crowd { mut world, objects, .. } = crowd(9, LEVELS);
    run(&mut world, 1);
    let mut last: Vec<_> = objects.iter().map(|&it| joints(&world, it)).collect();
    let (mut random, mut strides) = (Random::new(2), [0.0_f32; 9]);
    for _ in 0..1200 {
        if random.below(4) == 0 {
            world.set_importances([(objects[1 + random.below(8)], IMPORTANCES[random.below(3)])]).unwrap();
        }
        run(&mut world, 1);
        for (index, &object) in objects.iter().enumerate() {
            let now = joints(&world, object);
            strides[index] = strides[index].max(farthest(&now, &std::mem::replace(&mut last[index], now)));
        }
    }
    assert!(strides.iter().all(|&stride| stride < 1.3 * strides[0]), "{strides:?}");
}

#[test]
fn a_frozen_pose_comes_back_smoothly() {
    let Crowd { mut world, objects, .. } = crowd(2, LEVELS);
    world.set_importances([(objects[1], 0.0)]).unwrap();
    run(&mut world, 20);
    world.set_importances([(objects[1], 1.0)]).unwrap();
    let (mut last, mut strides) = ([0, 1].map(|it| joints(&world, objects[it])), [0.0_f32; 2]);
    for _ in 0..120 {
        run(&mut world, 1);
        let now = [0, 1].map(|it| joints(&world, objects[it]));
        (strides, last) = ([0, 1].map(|it| strides[it].max(farthest(&now[it], &last[it]))), now);
    }
    assert!(strides[1] < 2.5 * strides[0], "{strides:?}");
    assert_eq!(last[0], last[1]);
}

#[test]
fn dropped_joints_rest_and_systems_fade_also_on_what_is_carried() {
    let Crowd { mut world, library, objects } = crowd(2, LEVELS);
    let (walker, skeleton) = (objects[1], world.skeleton(objects[1]).unwrap());
    let pet = world.create(&skeleton, WorldTransform::IDENTITY).unwrap();
    world.attach(pet, walker, Attachment::Base { offset: WorldTransform::IDENTITY }).unwrap();
    let keys = r#""chains": [{"solver": "aim", "root": "joint2", "targets": [{"joint": "joint3"}]}]"#;
    world.add_component(pet, authored(&library, "ik_rig", "aim", keys).unwrap()).unwrap();
    let rest = joints(&world, pet);
    world.set_ik_targets([IkTarget::new(pet, "joint3", glam::DVec3::splat(1e3))]).unwrap();
    run(&mut world, 30);
    assert!(farthest(&joints(&world, pet), &rest) > 0.01);

    world.set_importances([(walker, 0.3)]).unwrap();
    run(&mut world, 9);
    assert!((0.4..0.6).contains(&world.detail_level(walker).unwrap()));
    run(&mut world, 30);
    assert!(farthest(&joints(&world, pet), &rest) < 1e-6);
    let mut pose = [Transform::IDENTITY; JOINTS];
    world.read_pose(walker, &mut pose).unwrap();
    let rests =
        |joint: usize| Quat::dot(pose[joint].rotation, skeleton.joints()[joint].rest.rotation).abs() > 0.999_999;
    assert!((1..JOINTS).all(|joint| rests(joint) == (joint >= 17)));
    assert!(world.explain(walker).unwrap().iter().any(|it| it.choice == "level 1" && it.detail.contains("10 joints")));
}

#[test]
fn a_budget_coarsens_the_least_important_and_a_level_does_not_dither() {
    let levels = r#""fade": 0, "levels": [{"importance": 1, "work": 1}, {"importance": 0.5, "rate": 10, "work": 0.5},
        {"rate": 5, "work": 0.25}]"#;
    let Crowd { mut world, objects, .. } = crowd(41, levels);
    let mut fitted = |importance: &dyn Fn(usize) -> f32, budget: f32| {
        world.set_importances((1..41).map(|index| (objects[index], importance(index)))).unwrap();
        let work = world.fit_detail(budget).unwrap();
        run(&mut world, 1);
        let levels: Vec<f32> = objects[1..].iter().map(|&it| world.detail_level(it).unwrap()).collect();
        assert_eq!(levels.iter().map(|&level| [1.0, 0.5, 0.25][level as usize]).sum::<f32>(), work);
        (work, levels)
    };
    let (work, levels) = fitted(&|index| index as f32, 25.0);
    assert!((24.5..=25.0).contains(&work) && levels.is_sorted_by(|a, b| a >= b), "{work} {levels:?}");
    assert!((29.5..=30.0).contains(&fitted(&|_| 2.0, 30.0).0));
    assert_eq!(fitted(&|_| 2.0, 1.0).0, 10.0);
    assert_eq!(fitted(&|_| 2.0, 1e9).0, 40.0);
    assert_eq!([0.95, 0.85, 0.95, 1.0].map(|importance| fitted(&|_| importance, 1e9).1[0]), [0.0, 1.0, 1.0, 0.0]);
}

#[test]
fn a_restore_in_mid_change_replays_and_steady_frames_allocate_nothing() {
    let Crowd { mut world, library, objects } = crowd(21, LEVELS);
    let play = |world: &mut World, jobs: &dyn Jobs, seed: u64| {
        let mut random = Random::new(seed);
        for _ in 0..90 {
            world.set_importances([(objects[1 + random.below(20)], IMPORTANCES[random.below(5)])]).unwrap();
            world.fit_detail(12.0).unwrap();
            world.step_with(DT, jobs).unwrap();
        }
    };
    play(&mut world, &Inline, 1);
    let snapshot = world.snapshot().unwrap();
    let mut twin = World::new(WorldSettings::default().with_simd(SimdLevel::Baseline));
    twin.restore(&snapshot, &library).unwrap();
    assert!(twin.objects().zip(&objects).all(|(own, &theirs)| joints(&twin, own) == joints(&world, theirs)));
    assert_eq!(counting::measure(|| play(&mut world, &Inline, 2)).0, 0);
    let hash = world.state_hash();
    world.restore(&snapshot, &library).unwrap();
    play(&mut world, &synthetic::Threads(3), 2);
    assert_eq!(world.state_hash(), hash);
}

#[test]
fn bad_levels_and_importances_are_refused_by_name() {
    let Crowd { mut world, library, objects } = crowd(2, LEVELS);
    for (levels, words) in [
        ("[]", "there are 0 levels"),
        (r#"[{"importance": 1}]"#, "only the last level"),
        (r#"[{"importance": 1}, {"importance": 2}, {}]"#, "levels[1].importance"),
        (r#"[{"rate": 1}]"#, "levels[0].rate"),
        (r#"[{"interpolate": false}]"#, "needs a rate"),
        (r#"[{"off": ["clothe"]}]"#, "cloth"),
    ] {
        assert_refused(authored(&library, "detail_levels", "bad", &format!(r#""levels": {levels}"#)), words);
    }
    let misspelt = authored(&library, "detail_levels", "bad", r#""levels": [{"drop": ["jiont5"]}]"#).unwrap();
    assert_refused(world.add_component(objects[1], misspelt), "did you mean \"joint5\"");
    assert_refused(world.set_importances([(objects[1], f32::NAN)]), "importance");
    assert_refused(world.set_importances([(objects[0], 1.0)]), "no levels of detail");
    assert_refused(world.fit_detail(-1.0), "budget");
}
