use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;
use sinew::*;

use crate::rig::*;
use crate::synthetic::Threads;

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// Steps are whole 1/1024ths of a second, so that both runs cover exactly the same time.
    #[test]
    fn the_same_time_in_any_steps_gives_the_same_events_and_root_motion(
        stretches in prop::collection::vec((0.2_f32..4.0, 0..4_u8, prop::collection::vec(0..300_u16, 1..40)), 1..4),
    ) {
        let (mut whole, mut cut) = (Actor::new(busy_graph()), Actor::new(busy_graph()));
        for (speed, action, steps) in stretches {
            for actor in [&mut whole, &mut cut] {
                match action {
                    0 => actor.set("go", Value::Trigger),
                    1 => actor.set("flip", true),
                    2 => actor.play("lunge", Play::default().with_speed(speed - 2.1)),
                    _ => actor.set("speed", speed),
                };
            }
            whole.step(steps.iter().map(|&step| f32::from(step)).sum::<f32>() / 1024.0);
            for step in steps {
                cut.step(f32::from(step) / 1024.0);
            }
        }
        prop_assert_eq!(&whole.log, &cut.log);
        prop_assert!(whole.place().distance(cut.place()) < 5e-3, "{} and {}", whole.place(), cut.place());
        prop_assert!(libm::sinf(0.5 * (whole.yaw() - cut.yaw())).abs() < 1e-4);
        prop_assert!((whole.hand() - cut.hand()).abs() < 1e-3);
    }
}

fn crowd(library: &Library, simd: SimdLevel) -> World {
    let (mut world, graph) =
        (World::new(WorldSettings::default().with_simd(simd)), build(library, busy_graph()).unwrap());
    for _ in 0..20 {
        let object = world.create(&skeleton(), WorldTransform::IDENTITY).unwrap();
        world.add_component(object, &graph).unwrap();
    }
    world
}

/// What a game might ask in a frame. It depends only on the frame's number.
fn steer(world: &World) {
    let mut random = Random::new(world.frame().index);
    for object in world.objects() {
        match random.below(40) {
            0 => world.set_parameter(object, "go", Value::Trigger),
            1 => world.set_parameter(object, "flip", random.below(2) == 0),
            2 => world.play(object, "lunge", &Play::default()),
            3 => world.stop(object, "action", Some(Transition::inertialize(0.2))),
            4..20 => world.set_parameter(object, "speed", random.between(0.0, 4.0)),
            _ => Ok(()),
        }
        .unwrap();
    }
}

fn run(world: &mut World, frames: usize, jobs: &dyn Jobs) -> u64 {
    for _ in 0..frames {
        steer(world);
        world.step_with(1.0 / 30.0, jobs).unwrap();
    }
    world.state_hash().unwrap()
}

#[test]
fn threads_and_instruction_sets_change_no_bit() {
    let library = library();
    let expected = run(&mut crowd(&library, SimdLevel::Best), 150, &Inline);
    assert_eq!(run(&mut crowd(&library, SimdLevel::Baseline), 150, &Inline), expected);
    assert_eq!(run(&mut crowd(&library, SimdLevel::Best), 150, &Threads(3)), expected);
}

#[test]
fn a_snapshot_in_mid_transition_replays_in_a_fresh_world() {
    let library = library();
    let mut world = crowd(&library, SimdLevel::Best);
    for _ in 0..20 {
        // Calls that wait for a frame, and root motion on offer, are state too.
        steer(&world);
        world.begin_frame(0.03).and(world.run_phase(Phase::Animate, &Inline)).unwrap();
        steer(&world);
        let mut fresh = World::default();
        fresh.restore(&world.snapshot().unwrap(), &library).unwrap();
        assert_eq!(fresh.state_hash(), world.state_hash());
        [&mut world, &mut fresh].into_iter().for_each(|world| world.run_phase(Phase::Pose, &Inline).unwrap());
        for _ in 0..8 {
            assert_eq!(run(&mut fresh, 1, &Inline), run(&mut world, 1, &Inline));
            assert_eq!(fresh.events(), world.events());
        }
    }
}

#[test]
fn overlapping_fades_in_a_slot_leave_a_state_that_restores() {
    let (mut actor, mut random) = (Actor::new(json!({"root": {"layers": ["a", {"slot": "action"}]}})), Random::new(1));
    for _ in 0..500 {
        // Their shares may add up to a little over 1.
        let (clip, fade) = (actor.clip(["b", "c"][random.below(2)]), Transition::fade(random.between(0.0, 0.5)));
        actor.play(&clip, Play::default().with_transition(fade)).step(random.between(0.0, 0.1));
        actor.world.restore(&actor.world.snapshot().unwrap(), &actor.library).unwrap();
    }
}

#[test]
fn steady_frames_allocate_nothing() {
    let mut world = crowd(&library(), SimdLevel::Best);
    let mut frames = |count| {
        for _ in 0..count {
            steer(&world);
            world.step(1.0 / 30.0).unwrap();
        }
    };
    frames(300);
    assert_eq!(crate::counting::measure(|| frames(300)).0, 0);
}
