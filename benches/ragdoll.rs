//! One frame of one ragdoll of 14 bodies. `own work` is all but the rigid bodies: reading the animation, sensing, the
//! controller, the muscles and the blend. `built in` adds the back end's step.

#[path = "../tests/ragdoll/figure.rs"]
mod figure;

use std::time::{Duration, Instant};

use criterion::{Criterion, criterion_group, criterion_main};
use figure::{BODIES, DT, Stage};
use sinew::{BodyDrive, Inline, Phase, RagdollBehavior, RagdollPhysics};

/// The time that some frames spend on the ragdoll.
fn frames(stage: &mut Stage, count: u64, hosted: bool) -> Duration {
    let (world, mut drives, mut bodies) = (&mut stage.world, [BodyDrive::default(); BODIES], Vec::new());
    world.ragdoll_bodies(stage.hero, &mut bodies).unwrap();
    let frame = |_| {
        world.begin_frame(DT).and(world.run_phase(Phase::Pose, &Inline)).unwrap();
        let start = Instant::now();
        if hosted {
            world
                .drive_ragdoll(stage.hero, DT, &mut drives)
                .and(world.set_ragdoll_bodies(stage.hero, &bodies))
                .unwrap();
        }
        world.run_phase(Phase::Physics, &Inline).unwrap();
        let spent = start.elapsed();
        world.run_phase(Phase::Output, &Inline).unwrap();
        spent
    };
    (0..count).map(frame).sum()
}

fn ragdoll(criterion: &mut Criterion) {
    for behavior in [RagdollBehavior::Powered, RagdollBehavior::Stagger, RagdollBehavior::Animated] {
        let (mut stage, mut group) = (Stage::new(), criterion.benchmark_group(behavior.name()));
        stage.behave(behavior);
        stage.run(1.0);
        group.sample_size(10).warm_up_time(Duration::from_millis(200)).measurement_time(Duration::from_secs(1));
        group.bench_function("built in", |bencher| bencher.iter_custom(|count| frames(&mut stage, count, false)));
        if behavior != RagdollBehavior::Animated {
            assert!(stage.state().steady, "it must still be standing");
            stage.world.set_ragdoll_physics(stage.hero, RagdollPhysics::Host).unwrap();
            group.bench_function("own work", |bencher| bencher.iter_custom(|count| frames(&mut stage, count, true)));
        }
        group.finish();
    }
}

criterion_group!(benches, ragdoll);
criterion_main!(benches);
