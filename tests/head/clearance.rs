use sinew::glam::Vec3;
use sinew::*;

use crate::animal::*;

/// The tops of its back and head.
fn tops(animal: &Animal) -> [Vec3; 6] {
    let back = |name| animal.at(name) + Vec3::Y * 0.2;
    [
        back("hips"),
        back("waist"),
        back("chest"),
        animal.at("ear"),
        animal.at("neck_2") + Vec3::Y * 0.12,
        animal.pivot() + Vec3::Y * 0.12,
    ]
}

/// Walks under a ceiling from 5 m on, and returns the least gap. With a `delay`, the host answers so many frames late.
fn pass_under(height: f32, length: f32, speed: f32, delay: Option<usize>) -> f32 {
    let (mut animal, mut level) = (Animal::new(HEAD), Animal::new(HEAD));
    let owner = if delay.is_some() { &mut level } else { &mut animal };
    owner.block(1, [-9.0, -1.0, -9.0], [9.0, 0.0, 90.0]);
    owner.block(2, [-9.0, height, 5.0], [9.0, 4.0, 5.0 + length]);
    let (standing, mut least, mut waiting) = (tops(&animal), f32::MAX, std::collections::VecDeque::new());
    for _ in 0..((10.0 + length + 2.0 * speed) / (speed * DT)) as u32 {
        let before = tops(&animal);
        animal.walk(Vec3::Z * speed * DT);
        animal.run(DT);
        for (top, was) in tops(&animal).into_iter().zip(before) {
            assert!((top.y - was.y).abs() < 0.06, "a jump of {} m at {top}", top.y - was.y);
            least = if (5.0..5.0 + length).contains(&top.z) { least.min(height - top.y) } else { least };
        }
        let mut queries = Vec::new();
        animal.world.scene_queries(&mut queries).unwrap();
        waiting
            .push_back(queries.iter().map(|query| query.answer(level.world.cast(query).unwrap())).collect::<Vec<_>>());
        if delay.is_some_and(|delay| waiting.len() >= delay) {
            animal.world.answer_scene_queries(waiting.pop_front().unwrap()).unwrap();
        }
    }
    assert!((tops(&animal)[3].y - standing[3].y).abs() < 0.03, "it has not stood up again");
    least
}

#[test]
fn head_and_back_pass_under_tunnels_and_thin_beams_and_go_no_lower_than_they_must() {
    for (height, length, speed, delay) in [
        (1.5, 3.0, 1.0, None),
        (1.05, 3.0, 1.0, None),
        (1.1, 0.08, 1.5, None),
        (1.1, 4.0, 4.0, None),
        (1.1, 3.0, 1.5, Some(3)),
    ] {
        let gap = pass_under(height, length, speed, delay);
        assert!((0.0..0.12).contains(&gap), "{gap} m under {height} m for {length} m at {speed} m/s, {delay:?}");
    }
}

#[test]
fn a_high_ceiling_a_wall_ahead_and_a_hill_lower_nothing() {
    let mut animal = Animal::new(HEAD);
    let standing = tops(&animal);
    animal.block(1, [-9.0, 1.85, -9.0], [9.0, 4.0, 9.0]);
    animal.block(2, [-9.0, 0.0, 1.8], [9.0, 4.0, 9.0]);
    animal.run(1.0);
    let positions = vec![Vec3::new(-9.0, 0.0, 1.3), Vec3::new(9.0, 0.0, 1.3), Vec3::new(0.0, 1.7, 2.3)];
    let hill = SolidShape::new("hill", ShapeSource::Triangles { positions, indices: vec![0, 2, 1] }).unwrap();
    animal.world.set_solid(Solid::new(2, &hill, WorldTransform::IDENTITY)).unwrap();
    animal.run(1.0);
    assert!(tops(&animal).iter().zip(standing).all(|(now, then)| (now.y - then.y).abs() < 0.01), "{:?}", tops(&animal));
}

#[test]
fn the_head_stays_out_of_walls_that_it_looks_or_walks_into_and_does_not_tremble() {
    let side = ([0.3, 0.0, -9.0], [2.0, 4.0, 9.0]);
    let front = ([-9.0, 0.0, 2.0], [9.0, 4.0, 3.0]);
    for (walls, target, way) in [
        (vec![side], Some(Vec3::new(6.0, 1.5, 2.0)), 0.0),
        (vec![front], None, 0.85),
        (vec![side, front], Some(Vec3::new(5.0, 1.5, 6.0)), 0.65),
    ] {
        let mut animal = Animal::new(HEAD);
        walls.iter().zip(1..).for_each(|(wall, id)| animal.block(id, wall.0, wall.1));
        animal.look(target);
        for frame in 0..300 {
            let before = animal.pivot();
            animal.walk(Vec3::Z * if frame < 60 { way * DT } else { 0.0 });
            animal.run(DT);
            for point in [animal.pivot(), animal.at("head")] {
                let gap = walls
                    .iter()
                    .map(|wall| point.distance(point.clamp(wall.0.into(), wall.1.into())))
                    .fold(9.0, f32::min);
                assert!(gap > 0.11, "{gap} m from a wall in frame {frame} with {target:?}");
            }
            let moved = animal.pivot().distance(before);
            assert!(moved < if frame < 200 { 0.08 } else { 0.002 }, "{moved} m in frame {frame} with {target:?}");
        }
    }
}

#[test]
fn a_turned_head_faces_ahead_to_pass_a_jamb_and_then_turns_back() {
    let mut animal = Animal::new(HEAD);
    animal.block(1, [0.4, 0.0, 4.0], [9.0, 4.0, 4.6]);
    animal.look(Some(Vec3::new(90.0, 1.5, 30.0)));
    animal.run(1.0);
    for frame in 0..360 {
        let before = animal.pivot();
        animal.walk(Vec3::Z * 1.2 * DT);
        animal.run(DT);
        let pivot = animal.pivot();
        assert!(
            pivot.distance(before) < 0.07 && (pivot.x < 0.28 || !(3.9..4.7).contains(&pivot.z)),
            "{pivot} in frame {frame}"
        );
    }
    assert!(animal.pivot().x > 0.45);
}

#[test]
fn a_lowered_nose_stays_on_top_of_the_ground() {
    let mut animal = Animal::new(r#""look": {"pitch_deg": [-80, 45], "follow": 1}"#);
    animal.block(1, [-9.0, 0.0, 0.9], [9.0, 0.9, 9.0]);
    animal.look(Some(Vec3::new(0.0, -3.0, 3.0)));
    for frame in 0..120 {
        animal.run(DT);
        assert!(animal.at("nose").y > 0.9, "{} in frame {frame}", animal.at("nose"));
    }
    assert!(animal.at("nose").y < 0.97 && animal.at("nose").x.abs() < 0.01, "{}", animal.at("nose"));
}

#[test]
fn it_does_not_lunge_through_a_ceiling() {
    let mut animal = Animal::new(HEAD);
    animal.block(1, [-9.0, 1.45, -9.0], [9.0, 1.5, 9.0]);
    animal.run(1.0);
    assert_eq!(Ball::easy().fly(&mut animal, Object::NULL, DT, calm), []);
}
