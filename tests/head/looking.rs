use sinew::glam::Vec3;
use sinew::*;

use crate::animal::*;

const NECK: [&str; 4] = ["neck_1", "neck_2", "neck_3", "head"];

fn miss(from: Vec3, joint: (Vec3, glam::Quat), target: Vec3) -> f32 {
    (joint.1 * Vec3::Z).angle_between(target - from).to_degrees()
}

#[test]
fn the_face_points_at_near_and_far_targets_and_the_neck_stays_whole_and_smooth() {
    let (mut animal, mut random) = (Animal::new(HEAD), Random::new(1));
    let bones = |animal: &Animal| [0, 1, 2].map(|bone| animal.at(NECK[bone + 1]) - animal.at(NECK[bone]));
    let (rest, chest) = (bones(&animal), animal.joint("chest"));
    for _ in 0..40 {
        let way = Vec3::new(random.between(-1.0, 1.0), random.between(-0.3, 0.5), random.between(0.9, 1.0));
        let target = Vec3::new(0.0, 1.3, 0.8) + way.normalize() * random.between(1.6, 9.0);
        animal.look(Some(target));
        for _ in 0..110 {
            let before = NECK.map(|name| animal.at(name));
            animal.run(DT);
            let moved = NECK.iter().zip(before).map(|(name, was)| animal.at(name).distance(was)).fold(0.0, f32::max);
            assert!(moved < 0.04, "{moved} m in a frame toward {target}");
            for (bone, rest) in bones(&animal).into_iter().zip(rest) {
                assert!((bone.length() / rest.length() - 1.0).abs() < 0.101);
            }
        }
        let (head, eye) =
            (miss(animal.pivot(), animal.joint("head"), target), miss(animal.at("eye"), animal.joint("eye"), target));
        assert!(head < 1.0 && eye < 0.2, "{target}: the head is {head} degrees off, and the eye {eye}");
        assert!((animal.joint("head").1 * Vec3::X).y.abs() < 0.02, "the head rolls");
        assert!(bones(&animal).windows(2).all(|pair| pair[0].angle_between(pair[1]) < 0.9), "the neck kinks");
        assert!(animal.at("chest").abs_diff_eq(chest.0, 1e-4));
    }
}

#[test]
fn the_head_turns_about_its_pivot() {
    let mut animal = Animal::new(r#""pivot": [0, 0, 0.3], "look": {"follow": 0}"#);
    let (pivot, skull) = (animal.pivot(), animal.at("head"));
    animal.look(Some(Vec3::new(2.0, 1.5, 7.0)));
    animal.run(2.0);
    assert!(animal.pivot().distance(pivot) < 0.003, "{}", animal.pivot());
    assert!(animal.at("head").x < skull.x - 0.08);
}

#[test]
fn eyes_get_there_before_the_head() {
    let (mut animal, target) = (Animal::new(HEAD), Vec3::new(2.5, 1.5, 7.0));
    animal.look(Some(Vec3::new(0.0, 1.5, 7.0)));
    animal.run(2.0);
    animal.look(Some(target));
    animal.run(0.15);
    assert!(miss(animal.at("eye"), animal.joint("eye"), target) < 1.0);
    assert!(miss(animal.pivot(), animal.joint("head"), target) > 10.0);
}

#[test]
fn a_target_that_circles_behind_is_let_go_with_no_jump() {
    let (mut animal, mut last) = (Animal::new(HEAD), None);
    for frame in 0..900_u16 {
        let (sine, cosine) = libm::sincosf(f32::from(frame) * 0.008);
        animal.look(Some(Vec3::new(sine, 0.3, cosine) * 5.0));
        animal.run(DT);
        let gaze = animal.joint("head").1 * Vec3::Z;
        assert!(gaze.angle_between(Vec3::Z) < 82_f32.to_radians());
        assert!(last.replace(gaze).is_none_or(|last: Vec3| last.angle_between(gaze) < 0.06), "frame {frame}");
        assert!(frame != 420 || gaze.z > 0.99, "{gaze}");
    }
}

#[test]
fn with_no_target_or_no_weight_the_pose_keeps_its_bits_and_nothing_is_asked() {
    let mut animal = Animal::new(HEAD);
    let neck = |animal: &Animal| {
        let mut locals = [Transform::IDENTITY; 24];
        animal.world.read_pose(animal.object, &mut locals).unwrap();
        locals[3..12].to_vec()
    };
    let rest: Vec<Transform> = skeleton().joints()[3..12].iter().map(|joint| joint.rest).collect();
    animal.look(Some(Vec3::new(3.0, 0.0, 3.0)));
    animal.run(1.0);
    assert_ne!(neck(&animal), rest);
    animal.look(None);
    animal.run(2.0);
    assert_eq!(neck(&animal), rest);

    animal.look(Some(Vec3::new(3.0, 0.0, 3.0)));
    animal
        .world
        .set_curves(animal.object, ["creature_look", "creature_ceiling"].map(|name| (name.into(), 0.0)))
        .unwrap();
    animal.run(0.5);
    let mut queries = Vec::new();
    animal.world.scene_queries(&mut queries).unwrap();
    assert!(queries.iter().all(|query| query.purpose() != sinew::QueryPurpose::CreatureHead));
    assert_eq!(neck(&animal), rest);
}
