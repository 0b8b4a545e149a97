//! The match phase with 1,000 interactions, beside an exhaustive search. Every character is a master in every frame.

#[path = "../tests/interactions/stage.rs"]
mod stage;

use criterion::{Criterion, criterion_group, criterion_main};
use sinew::{Inline, InteractionRequest, Phase, World};

fn matching(criterion: &mut Criterion) {
    let mut stage = stage::many_interactions(1000);
    let mut group = criterion.benchmark_group("match, ten worlds");
    for (name, characters, exhaustive) in [("22 exhaustive", 22, true), ("22", 22, false), ("220", 220, false)] {
        let world = |seed| {
            stage::scatter(&mut stage, characters, seed, InteractionRequest::new("clash").previewed());
            stage.world.match_exhaustively(exhaustive);
            std::mem::take(&mut stage.world)
        };
        let mut worlds: Vec<World> = (0..10).map(world).collect();
        let frame =
            |world: &mut World| world.begin_frame(stage::DT).and(world.run_phase(Phase::Match, &Inline)).unwrap();
        group.sample_size(10).bench_function(name, |bencher| bencher.iter(|| worlds.iter_mut().for_each(frame)));
    }
    group.finish();
}

criterion_group!(benches, matching);
criterion_main!(benches);
