use sinew::EventKind::{CatchGripped, CatchMissed, CatchReleased, CatchSecured, CatchStarted};
use sinew::glam::{Quat, Vec3};
use sinew::*;

use crate::animal::*;

fn point_of(region: &CatchRegion, [side, up, out]: [f32; 3]) -> Vec3 {
    let mix = |[low, high]: [f32; 2], share: f32| low + (high - low) * share;
    let way =
        Quat::from_rotation_y(mix([-region.yaw, region.yaw], side)) * Quat::from_rotation_x(-mix(region.pitch, up));
    region.origin.as_vec3() + region.rotation * way * Vec3::Z * mix(region.distance, out)
}

/// Steps, and returns the events.
fn wait(animal: &mut Animal, seconds: f32) -> Vec<EventKind> {
    let mut events = Vec::new();
    for _ in 0..(seconds / DT) as u32 {
        animal.run(DT);
        events.extend(animal.events());
    }
    events
}

/// How many of 60 throws end between the jaws.
fn catches(dt: f32, push: impl Fn(&Ball) -> Vec3) -> usize {
    let mut random = Random::new(2);
    let mut caught = || {
        let mut animal = Animal::new(HEAD);
        let through = point_of(&animal.status().region, [(); 3].map(|()| random.between(0.0, 1.0)));
        let from = through + Vec3::new(random.between(-2.0, 2.0), 0.0, random.between(2.0, 7.0));
        // The thrower allows for the push, and the creature knows nothing of it.
        let seconds = random.between(0.6, 1.1);
        let mut ball = Ball::through(through, from, seconds);
        for _ in 0..4 {
            let mut trial = ball;
            (0..200).for_each(|_| trial.advance(GRAVITY + push(&trial), seconds / 200.0));
            ball.velocity += (through - trial.position) / seconds;
        }
        let gripped = ball.fly(&mut animal, Object::NULL, dt, &push) == [CatchStarted, CatchGripped];
        let path = (0..=100_u8).map(|step| ball.position - ball.velocity * (dt * f32::from(step) / 100.0));
        gripped && path.into_iter().any(|point| animal.gaps(point).iter().all(|gap| *gap < BALL + 0.03))
    };
    (0..60).filter(|_| caught()).count()
}

#[test]
fn throws_through_the_region_are_caught_at_any_frame_rate() {
    for fps in [20.0, 60.0, 144.0] {
        let caught = catches(1.0 / fps, calm);
        assert!(caught >= 58, "{caught} of 60 at {fps} Hz");
    }
}

#[test]
fn the_aim_is_corrected_for_drag_and_wind_until_the_jaws_close() {
    // Over the lead time these move it by 15 cm and more, which is well past the mouth.
    let caught = catches(DT, |ball| Vec3::X * 1.5 - 0.25 * ball.velocity);
    assert!(caught >= 54, "{caught} of 60");
}

#[test]
fn throws_outside_the_region_and_things_too_big_start_nothing() {
    for shares in [[0.5, 1.4, 2.2], [1.5, 0.5, 1.0], [-0.5, 0.5, 1.0], [0.5, 0.0, 3.0]] {
        let mut animal = Animal::new(HEAD);
        let through = point_of(&animal.status().region, shares);
        let from = through + if shares[1] == 0.0 { Vec3::X * 4.0 } else { Vec3::new(2.0 * through.x, 0.0, 4.0) };
        assert_eq!(Ball::through(through, from, 0.6).fly(&mut animal, Object::NULL, DT, calm), [], "{shares:?}");
    }
    let (mut animal, ball) = (Animal::new(HEAD), Ball::easy());
    animal.show(Object::NULL, ball.position, ball.velocity, 0.4);
    animal.run(0.2);
    assert!(animal.world.explain(animal.object).unwrap().iter().any(|it| it.detail.contains("does not fit")));
    assert_eq!(wait(&mut animal, 1.0), []);
}

#[test]
fn a_catch_is_gripped_drawn_back_carried_and_released() {
    let mut animal = Animal::new(&HEAD.replace(r#""jaw": "jaw""#, r#""jaw": "jaw", "across": [0, 1, 0]"#));
    let barrel = animal
        .world
        .create_prop(WorldTransform { rotation: Quat::from_rotation_x(1.0), ..Default::default() })
        .unwrap();
    assert_eq!(Ball::easy().fly(&mut animal, barrel, DT, calm), [CatchStarted, CatchGripped]);
    let centre = |animal: &Animal| animal.point(animal.world.base(barrel).unwrap().position);
    let (front, mut events) = (centre(&animal).distance(animal.at("jaw")), Vec::new());
    for _ in 0..60 {
        animal.walk(Vec3::Z * DT);
        animal.run(DT);
        events.extend(animal.events());
        assert!(
            animal.gaps(centre(&animal)).iter().all(|gap| (gap - BALL).abs() < 0.004),
            "{:?}",
            animal.gaps(centre(&animal))
        );
    }
    assert_eq!(events, [CatchSecured]);
    assert!(centre(&animal).distance(animal.at("jaw")) < 0.6 * front);
    assert!(
        (animal.world.base(barrel).unwrap().rotation * Vec3::Y).dot(animal.joint("head").1 * Vec3::X).abs() > 0.999
    );
    assert!(animal.status().velocity.abs_diff_eq(Vec3::Z, 0.05), "{}", animal.status().velocity);

    animal.world.release_catch(animal.object).unwrap();
    let left = centre(&animal);
    assert_eq!(wait(&mut animal, 1.0), [CatchReleased]);
    assert_eq!((centre(&animal), animal.status().stage), (left, CatchStage::Ready));
    assert!(animal.gaps(animal.at("chin"))[0] < 0.03, "the mouth stays open");
}

#[test]
fn a_throw_that_is_told_once_is_followed_and_a_walking_creature_allows_for_its_own_speed() {
    let (mut animal, mut events) = (Animal::new(HEAD), Vec::new());
    let ball = Ball::through(Vec3::new(0.2, 1.55, 1.3 + 2.0 * 0.8), Vec3::new(0.5, 1.2, 7.0), 0.8);
    animal.show(Object::NULL, ball.position, ball.velocity, BALL);
    for _ in 0..60 {
        animal.walk(Vec3::Z * 2.0 * DT);
        animal.run(DT);
        events.extend(animal.events());
    }
    assert_eq!(events, [CatchStarted, CatchGripped]);
}

#[test]
fn a_throw_that_is_knocked_away_or_withdrawn_is_missed_and_the_head_comes_back_smoothly() {
    for withdrawn in [false, true] {
        let (mut animal, mut ball, mut events) = (Animal::new(HEAD), Ball::easy(), Vec::new());
        let rest = animal.pivot();
        for frame in 0..240 {
            ball.advance(GRAVITY, DT);
            ball.velocity.x += if frame == 36 { 9.0 } else { 0.0 };
            animal.show(Object::NULL, ball.position, ball.velocity, BALL);
            if frame >= if withdrawn { 36 } else { 80 } {
                animal.world.set_catch_targets([(animal.object, None)]).unwrap();
            }
            let before = animal.pivot();
            animal.run(DT);
            events.extend(animal.events());
            assert!(animal.pivot().distance(before) < 0.07, "frame {frame}");
        }
        assert_eq!(events, [CatchStarted, CatchMissed]);
        assert!(animal.pivot().distance(rest) < 1e-3);
    }
}

#[test]
fn every_way_of_losing_a_catch_reports_one_release() {
    type Loss = fn(&mut Animal, Object);
    let losses: [Loss; 6] = [
        |animal, ball| animal.world.destroy(ball).unwrap(),
        |animal, ball| {
            animal.world.attach(ball, animal.object, Attachment::Base { offset: Default::default() }).unwrap()
        },
        |animal, _| animal.world.set_curves(animal.object, [("creature_catch".into(), 0.0)]).unwrap(),
        |animal, _| animal.world.set_curves(animal.object, [("creature".into(), 0.0)]).unwrap(),
        |animal, _| {
            animal
                .world
                .replace_assets(&[(animal.rig.clone(), rig(&animal.library, r#""radius": 0.1"#).unwrap())])
                .unwrap()
        },
        |animal, _| {
            let timed = rig(&animal.library, r#""catch": {"jaw": "jaw", "hold_seconds": 0.3}"#).unwrap();
            animal.world.replace_assets(&[(animal.rig.clone(), timed)]).unwrap();
        },
    ];
    for (case, lose) in losses.into_iter().enumerate() {
        let mut animal = Animal::new(HEAD);
        let ball = animal.world.create_prop(WorldTransform::IDENTITY).unwrap();
        Ball::easy().fly(&mut animal, ball, DT, calm);
        assert_eq!(wait(&mut animal, 0.6), [CatchSecured]);
        lose(&mut animal, ball);
        assert_eq!(wait(&mut animal, 1.0), [CatchReleased], "case {case}");
    }
}

#[test]
fn of_two_creatures_that_grip_one_object_one_keeps_it() {
    let (mut animal, mut ball) = (Animal::new(HEAD), Ball::easy());
    let twin = animal.world.create(&skeleton(), WorldTransform::IDENTITY).unwrap();
    animal.world.add_component(twin, &animal.rig).unwrap();
    let object = animal.world.create_prop(WorldTransform::IDENTITY).unwrap();
    ball.advance(GRAVITY, DT);
    let thrown = Projectile::new(ball.position.as_dvec3(), ball.velocity, BALL).with_object(object);
    animal.world.set_catch_targets([(animal.object, Some(thrown)), (twin, Some(thrown))]).unwrap();
    assert_eq!(
        wait(&mut animal, 2.0),
        [CatchStarted, CatchStarted, CatchGripped, CatchGripped, CatchReleased, CatchSecured]
    );
}

#[test]
fn a_trigger_plays_a_catch_clip_and_the_mouth_still_arrives() {
    let mut animal = Animal::new(&HEAD.replace(r#""jaw": "jaw""#, r#""jaw": "jaw", "trigger": "snap""#));
    let (skeleton, mut lunge) = (skeleton(), ClipSource::new("lunge"));
    let (neck, rest) = (3, skeleton.joints()[3].rest.rotation);
    let keys = RotationKeys::linear(vec![0.0, 0.3, 1.0], [rest, Quat::from_rotation_y(0.7) * rest, rest]);
    lunge.joints.push(JointTrack { joint: neck, rotation: Some(keys), ..Default::default() });
    let mut idle = ClipSource::new("idle");
    idle.joints.push(JointTrack {
        joint: neck,
        rotation: Some(RotationKeys::linear(vec![0.0, 1.0], [rest; 2])),
        ..Default::default()
    });
    [lunge, idle]
        .iter()
        .for_each(|source| animal.library.insert(Clip::new(&skeleton, source, &Default::default()).unwrap()));
    let graph = r#"{"kind": "graph", "version": 1, "parameters": {"snap": "trigger"}, "root": {"machine": {"start": "idle",
        "states": {"idle": "idle", "snapping": "lunge"}, "transitions": [{"from": "idle", "to": "snapping", "when": "snap", "seconds": 0.1}]}}}"#;
    animal
        .world
        .add_component(animal.object, animal.library.load_json("graph.json", graph.as_bytes()).unwrap())
        .unwrap();
    let mut ball = Ball::easy();
    assert_eq!(ball.fly(&mut animal, Object::NULL, DT, calm), [CatchStarted, CatchGripped]);
    assert_eq!(animal.world.state_weight(animal.object, "snapping"), Ok(1.0));
    assert!(animal.point(animal.status().position).distance(ball.position) < ball.velocity.length() * DT + 0.01);
}
