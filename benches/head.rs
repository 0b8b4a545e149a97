//! A frame of a creature whose head rests, looks and catches, beside one whose head is off. Nobody answers its queries.

#[path = "../tests/head/animal.rs"]
mod animal;

use animal::{Animal, BALL, Ball, DT, HEAD};
use criterion::{Criterion, criterion_group, criterion_main};
use sinew::Object;
use sinew::glam::Vec3;

/// Frames from one throw to the next.
const PERIOD: u32 = 150;

fn frames(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("head, 150 frames");
    for (work, name) in ["off", "sensing", "looking", "catching"].into_iter().enumerate() {
        let (mut animal, ball) = (Animal::new(HEAD), Ball::easy());
        let trunk = ["creature_bend", "creature_posture", "creature_legs"];
        let head = ["creature_ceiling", "creature_look", "creature_catch"];
        let curves = trunk.map(|it| (it.into(), 0.0)).into_iter().chain(head.map(|it| (it.into(), work.min(1) as f32)));
        animal.world.set_curves(animal.object, curves).unwrap();
        animal.look((work >= 2).then_some(Vec3::new(2.0, 1.0, 4.0)));
        let mut frame = |frame| {
            match frame {
                0 if work == 3 => animal.show(Object::NULL, ball.position, ball.velocity, BALL),
                100 if work == 3 => animal.world.release_catch(animal.object).unwrap(),
                _ => {}
            }
            animal.world.step(DT).unwrap();
        };
        group.sample_size(10).bench_function(name, |bencher| bencher.iter(|| (0..PERIOD).for_each(&mut frame)));
    }
    group.finish();
}

criterion_group!(benches, frames);
criterion_main!(benches);
