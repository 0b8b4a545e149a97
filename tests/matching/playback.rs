//! The graph node: following goals, jumping, and being saved.

use sinew::glam::{DVec3, Mat4, Vec3};
use sinew::{
    Axes, EventKind, Goal, Library, MatchReport, Object, SimdLevel, Value, Waypoint, World, WorldSettings,
    WorldTransform,
};

use crate::{counting, database, walker};

const DT: f32 = 1.0 / 60.0;

struct Game {
    library: Library,
    world: World,
    object: Object,
}

impl Game {
    fn new(database_keys: &str, node_keys: &str) -> Self {
        Self::with(walker::library(), WorldSettings::default(), database_keys, node_keys)
    }

    fn with(library: Library, settings: WorldSettings, database_keys: &str, node_keys: &str) -> Self {
        Self::of(library, settings, database_keys, &format!(r#"{{"match": {{"database": "moves", {node_keys}}}}}"#))
    }

    fn of(library: Library, settings: WorldSettings, database_keys: &str, root: &str) -> Self {
        database(&library, database_keys).unwrap();
        let parameters = r#""parameters": {"now": "trigger", "on": "bool", "amount": "float"}"#;
        let graph = format!(r#"{{"kind": "graph", "version": 1, {parameters}, "root": {root}}}"#);
        library.load_json("graph.json", graph.as_bytes()).unwrap();
        let mut game = Self { library, world: World::new(settings), object: Object::NULL };
        game.object = game.spawn();
        game
    }

    fn spawn(&mut self) -> Object {
        let object = self.world.create(&self.library.get("walker").unwrap(), WorldTransform::IDENTITY).unwrap();
        self.world.add_component(object, self.library.find("graph", "graph").unwrap()).unwrap();
        object
    }

    fn aim(&self, goal: Goal) {
        self.world.set_goal(self.object, &goal).unwrap();
    }

    fn stick(&self, velocity: Vec3) {
        self.aim(Goal::Velocity { velocity, facing: Vec3::ZERO });
    }

    /// Runs for some seconds, and returns the base's velocity in the last frame.
    fn run(&mut self, seconds: f32) -> Vec3 {
        let mut before = self.base().position;
        for _ in 0..(seconds / DT).round() as usize {
            before = self.base().position;
            self.world.step(DT).unwrap();
        }
        (self.base().position - before).as_vec3() / DT
    }

    fn base(&self) -> WorldTransform {
        self.world.base(self.object).unwrap()
    }

    fn report(&self) -> MatchReport {
        self.world.match_report(self.object).unwrap().unwrap()
    }

    /// The clip that is playing, whether it is mirrored, and its time.
    fn playing(&self) -> (String, bool, f32) {
        let report = self.report();
        let frame = report.database.frame(report.frame.unwrap()).unwrap();
        (frame.clip.name().into(), frame.mirrored, frame.time)
    }

    /// The frames that it left and entered, if it jumped in the last step.
    fn jump(&self) -> Option<(usize, usize)> {
        let report = self.report();
        report.searched_from.zip(report.jumped_to).filter(|_| report.since_search < 1.01 * DT)
    }
}

fn walks(names: &[&str], seconds: f32, looping: bool) -> Library {
    let skeleton = walker::skeleton();
    let library: Library =
        names.iter().map(|name| walker::clip(&skeleton, name, seconds, looping, |_| (1.5, 0.0))).collect();
    library.insert(skeleton);
    library
}

#[test]
fn one_steady_walk_plays_on() {
    for looping in [false, true] {
        let mut game = Game::with(walks(&["walk"], 5.0, looping), WorldSettings::default(), "", "");
        game.stick(Vec3::Z * 1.5);
        game.run(1.0);
        let mut last_jump = -2.0;
        for time in (0..900).map(|frame| frame as f32 * DT) {
            assert!((game.run(DT).z - 1.5).abs() < 0.03);
            if let Some((from, to)) = game.jump() {
                assert!(time - last_jump >= 2.0 && from.abs_diff(to) > 9, "{from} to {to} at {time} s");
                last_jump = time;
            }
        }
        assert_eq!(looping, last_jump < 0.0);
    }
}

#[test]
fn a_run_leaves_idle_at_once_with_few_pose_joints_or_many() {
    for tail in [1, 28] {
        let joints: Vec<String> =
            walker::skeleton().joints().iter().skip(3).take(2 + tail).map(|it| it.name.clone()).collect();
        let joints = [joints, vec!["hips".into(); tail / 28]].concat();
        assert_eq!(joints.len(), 2 + tail);
        let pose =
            format!(r#"{{"type": "position", "joints": {joints:?}}}, {{"type": "velocity", "joints": {joints:?}}}"#);
        let mut game = Game::new(&format!(r#""channels": [{pose}, {{"type": "path"}}, {{"type": "facing"}}]"#), "");
        game.run(1.0);
        assert_eq!(game.playing().0, "idle");
        game.stick(Vec3::Z * 4.0);
        game.run(0.3);
        assert_ne!(game.playing().0, "idle");
        assert!((game.run(2.0).z - 4.0).abs() < 0.1);
    }
}

#[test]
fn forced_jumps_keep_the_speed_and_the_pose() {
    let mut game = Game::with(
        walks(&["a", "b"], 4.0, false),
        WorldSettings::default(),
        "",
        r#""interrupt": "now", "interval": 60"#,
    );
    game.stick(Vec3::Z * 1.5);
    game.run(2.0);
    let foot = |game: &Game| {
        let mut joints = [Mat4::IDENTITY; 32];
        game.world.model_matrices(game.object, &mut joints).unwrap();
        joints[3].w_axis
    };
    for frame in 0..240 {
        if frame % 12 == 0 {
            game.world.set_parameter(game.object, "now", Value::Trigger).unwrap();
        }
        let before = foot(&game);
        assert!((game.run(DT).length() / 1.5 - 1.0).abs() < 0.05);
        assert!(foot(&game).distance(before) < 2.2 * DT, "frame {frame}: {before} to {}", foot(&game));
        assert!(frame % 12 != 0 || game.jump().is_some(), "frame {frame}");
    }
}

#[test]
fn a_one_shot_stop_is_left_before_its_end() {
    let mut game = Game::new(r#""clips": ["walk", "stop", "idle"]"#, "");
    game.stick(Vec3::Z * 1.5);
    game.run(2.0);
    game.stick(Vec3::ZERO);
    let mut stopped = false;
    for _ in 0..300 {
        assert!(game.run(DT).z > -0.05);
        let (clip, _, time) = game.playing();
        stopped |= clip == "stop";
        assert!(clip != "stop" || time < 3.0);
    }
    assert!(stopped && game.playing().0 == "idle");
}

#[test]
fn tags_and_weights_follow_parameters_and_no_match_is_reported() {
    let rules = r#""rules": [{"clips": ["run"], "tags": ["fast"]}]"#;
    let mut game = Game::new(
        rules,
        r#""require": {"fast": "on"}, "forbid": {"fast": "amount > 5"}, "weights": {"facing": "amount"}"#,
    );
    game.run(0.5);
    game.world.set_parameter(game.object, "on", Value::Bool(true)).unwrap();
    game.run(DT);
    assert_eq!(game.playing().0, "run");
    game.world.set_parameter(game.object, "amount", Value::Float(6.0)).unwrap();
    game.run(DT);
    assert!(game.report().no_match && game.world.warnings()[0].message.contains("no match"));
    assert_eq!(game.report().query().weights, [1.0, 1.0, 1.0, 6.0]);
    assert!(game.world.explain(game.object).unwrap().iter().any(|decision| decision.choice == "no match"));
    game.world.set_parameter(game.object, "on", Value::Bool(false)).unwrap();
    game.run(DT);
    assert!(!game.report().no_match && game.playing().0 != "run");
}

#[test]
fn a_crowd_searches_in_turn_and_at_once_on_sharp_input() {
    let mut game = Game::new("", r#""interval": 0.1"#);
    let crowd: Vec<Object> = (0..60).map(|_| game.spawn()).collect();
    let searching = |game: &mut Game| {
        game.run(DT);
        crowd.iter().filter(|&&it| game.world.match_report(it).unwrap().unwrap().since_search < 1.01 * DT).count()
    };
    game.run(0.5);
    assert!((0..12).all(|_| (5..=15).contains(&searching(&mut game))));
    let goal = Goal::Velocity { velocity: Vec3::Z * 1.5, facing: Vec3::ZERO };
    game.world.set_goals(crowd.iter().map(|&it| (it, goal))).unwrap();
    assert_eq!(searching(&mut game), 60);
    assert!((0..12).all(|_| (5..=15).contains(&searching(&mut game))));
}

#[test]
fn it_arrives_on_time_however_it_is_moved() {
    for (movement, within) in [("animation", 0.05), ("clamped", 0.151), ("game", 1e-3)] {
        let mut game = Game::new("", &format!(r#""movement": "{movement}""#));
        let at = Waypoint::new(DVec3::new(2.0, 0.0, 5.0), 4.5).facing(Vec3::X);
        game.aim(Goal::Arrive { at, velocity: Vec3::ZERO });
        game.run(4.5);
        let (miss, askew) =
            (game.base().position.distance(at.position), (game.base().rotation * Vec3::Z).angle_between(Vec3::X));
        assert!(miss < within && (askew < 0.1 || movement == "clamped"), "{movement}: {miss} m, {askew} rad");
        assert!(game.run(3.0).length() < 0.02 && game.base().position.distance(at.position) < within, "{movement}");
    }
}

#[test]
fn it_passes_waypoints_on_time_and_stays_with_the_hosts_trajectory() {
    let point = |x, z, time| Waypoint::new(DVec3::new(x, 0.0, z), time);
    let (mut game, path) = (Game::new("", ""), [point(0.0, 4.0, 3.0), point(3.0, 7.0, 6.0), point(7.0, 7.0, 9.0)]);
    game.aim(Goal::Path(&path));
    for waypoint in path {
        game.run(3.0);
        assert!(game.base().position.distance(waypoint.position) < 0.35, "{:?}", game.base());
    }
    let mut game = Game::new("", r#""movement": "clamped", "max_distance": 0.1"#);
    for z in (0..200).map(|frame| f64::from(frame as f32 * DT) * 2.6) {
        game.aim(Goal::Trajectory(&[point(0.0, z - 2.6, -1.0), point(0.0, z, 0.0), point(0.0, z + 2.6, 1.0)]));
        game.run(DT);
        assert!(game.base().position.distance(DVec3::Z * (z + f64::from(2.6 * DT))) < 0.101);
    }
}

#[test]
fn goals_are_in_the_hosts_axes_and_bad_ones_change_nothing() {
    let mut game = Game::with(walker::library(), WorldSettings::default().with_axes(Axes::Unreal), "", "");
    game.stick(Vec3::new(120.0, 90.0, 0.0));
    assert!(game.run(4.0).distance(Vec3::new(120.0, 90.0, 0.0)) < 10.0);
    let (hash, point) = (game.world.state_hash().unwrap(), Waypoint::new(DVec3::ZERO, 1.0));
    for (goal, expected) in [
        (Goal::Velocity { velocity: Vec3::NAN, facing: Vec3::ZERO }, "velocity"),
        (Goal::Path(&[]), "no waypoints"),
        (Goal::Path(&[point, point]), "waypoint 1: its time"),
    ] {
        assert!(game.world.set_goal(game.object, &goal).unwrap_err().message().contains(expected));
    }
    assert_eq!(game.world.state_hash().unwrap(), hash);
}

#[test]
fn a_snapshot_replays_at_any_simd_level_and_steady_frames_allocate_nothing() {
    let mut game = Game::new(r#""channels": [{"type": "position"}, {"type": "path", "times": [-0.5, 0.4, 1]}]"#, "");
    let play = |game: &mut Game| {
        let mut steps = 0;
        for frame in 0..300 {
            if frame % 70 == 20 {
                game.stick(Vec3::new(frame as f32 * 0.01, 0.0, if frame % 140 == 20 { 1.0 } else { -2.0 }));
            }
            game.run(DT);
            steps += game.world.events().iter().filter(|event| event.kind == EventKind::Footstep).count();
        }
        steps
    };
    play(&mut game);
    let snapshot = game.world.snapshot().unwrap();
    let mut steps = 0;
    assert_eq!(counting::measure(|| steps = play(&mut game)).0, 0);
    assert!(steps >= 6);
    let hash = game.world.state_hash().unwrap();
    game.world = World::new(WorldSettings::default().with_simd(SimdLevel::Baseline));
    game.world.restore(&snapshot, &game.library).unwrap();
    assert_eq!((play(&mut game), game.world.state_hash().unwrap()), (steps, hash));
}

#[test]
fn with_no_turns_in_the_data_it_sets_off_and_is_steered_round() {
    for clips in [r#""clips": ["idle", "walk"]"#, r#""clips": ["idle", "walk", "stop"]"#] {
        for (movement, direction) in [("animation", Vec3::X), ("animation", Vec3::NEG_Z), ("clamped", Vec3::NEG_X)] {
            let mut game = Game::new(clips, &format!(r#""movement": "{movement}""#));
            game.run(0.5);
            game.stick(direction * 1.5);
            let (velocity, gone) = (game.run(4.0), game.base().position.as_vec3().dot(direction));
            assert!(
                velocity.distance(direction * 1.5) < 0.1 && gone > 2.0,
                "{clips}, {movement}, {direction}: {velocity}, {gone} m"
            );
            game.stick(Vec3::ZERO);
            assert!(game.run(4.0).length() < 0.01 && game.playing().0 == "idle");
        }
        let (mut game, at) = (Game::new(clips, ""), Waypoint::new(DVec3::X * 6.0, 5.0));
        game.aim(Goal::Arrive { at, velocity: Vec3::ZERO });
        game.run(6.0);
        assert!(game.base().position.distance(at.position) < 0.1, "{clips}: {:?}", game.base());
    }
}

#[test]
fn a_mirrored_node_plays_the_other_side_and_follows_the_same_goal() {
    let root = r#"{"mirror": "on", "match": {"database": "moves"}}"#;
    let [(mut plain, mut plain_steps), (mut mirrored, mut mirrored_steps)] = [1.0, -1.0].map(|side| {
        let game = Game::of(
            walker::library(),
            WorldSettings::default(),
            r#""clips": ["walk", "circle"], "mirror": false"#,
            root,
        );
        game.world.set_parameter(game.object, "on", side < 0.0).unwrap();
        (game, Vec::new())
    });
    for frame in 0..240 {
        for (game, steps, side) in [(&mut plain, &mut plain_steps, 1.0), (&mut mirrored, &mut mirrored_steps, -1.0)] {
            let (sine, cosine) = (frame as f32 * DT).sin_cos();
            game.stick(Vec3::new(side * sine, 0.0, cosine) * 1.5);
            game.run(DT);
            steps.extend(game.world.events().iter().filter(|it| it.kind == EventKind::Footstep).map(|it| it.index));
        }
    }
    let flipped = mirrored.base().position * DVec3::new(-1.0, 1.0, 1.0);
    assert!(plain.base().position.x > 2.0 && plain.base().position.distance(flipped) < 0.1, "{flipped}");
    assert_eq!([plain.playing().0, mirrored.playing().0], ["circle"; 2]);
    for steps in [plain_steps, mirrored_steps] {
        assert!(steps.len() >= 6 && steps.array_windows().all(|[a, b]| a != b), "{steps:?}");
    }
}

const MACHINE: &str = r#"{"machine": {"start": "wait", "states": {"wait": "idle", "go": {"match": {"database": "moves"}}},
    "transitions": [{"to": "go", "when": "on"}, {"to": "wait", "when": "!on"}]}}"#;

#[test]
fn as_a_state_it_follows_its_goal_only_while_it_is_live() {
    let mut game = Game::of(walker::library(), WorldSettings::default(), "", MACHINE);
    game.stick(Vec3::Z * 1.5);
    for on in [false, true, false, true] {
        game.world.set_parameter(game.object, "on", on).unwrap();
        let mut before = game.run(DT);
        for _ in 0..150 {
            let now = game.run(DT);
            assert!(now.distance(before) < 0.5, "{before} to {now}");
            before = now;
        }
        assert!((before.z - 1.5 * f32::from(on)).abs() < 0.1, "{on}: {before}");
        assert_eq!(game.world.match_report(game.object).unwrap().is_some(), on);
    }
}

#[test]
fn a_reloaded_clip_builds_its_database_again() {
    let mut game = Game::new(r#""clips": ["idle", "walk"], "skeleton": "walker""#, r#""speed_range": [1, 1]"#);
    let walk = |name, speed| sinew::Asset::from(walker::clip(&walker::skeleton(), name, 2.0, true, |_| (speed, 0.0)));
    let (mut old, loaded) =
        (game.library.find("clip", "walk").unwrap(), game.library.find("motion_database", "moves").unwrap());
    game.stick(Vec3::Z * 1.5);
    game.run(1.0);
    let refusal = game.world.replace_assets(&[(old.clone(), walk("stroll", 1.0))]).unwrap_err();
    assert!(refusal.message().contains("by its name"), "{refusal}");
    for speed in [1.8, 1.2] {
        game.world.replace_assets(&[(old, walk("walk", speed))]).unwrap();
        assert!((game.run(2.0).z - speed).abs() < 0.02);
        old = walk("walk", speed);
    }
    // The host still knows it as the version that it loaded.
    let running = database(&game.library, r#""clips": ["run"]"#).unwrap();
    game.world.replace_assets(&[(loaded, running.into())]).unwrap();
    assert!((game.run(2.0).z - 4.0).abs() < 0.02);
}

#[test]
fn a_damaged_snapshot_is_refused_or_plays_on() {
    let mut game = Game::of(walker::library(), WorldSettings::default(), r#""clips": ["idle", "walk"]"#, MACHINE);
    game.world.set_parameter(game.object, "on", true).unwrap();
    let at = Waypoint::new(DVec3::new(1.0, 0.0, 2.0), 1.2).facing(Vec3::X);
    game.aim(Goal::Arrive { at, velocity: Vec3::ZERO });
    game.run(0.1);
    crate::damage::is_refused_or_plays_on(&game.world, &game.library, game.object);
}
