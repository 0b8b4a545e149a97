//! Short, seeded runs of the fuzz targets that read bytes. `.ci/fuzz` runs the same targets at length.

#[path = "../../tests/fuzz/src/chance.rs"]
mod chance;
#[path = "../../tests/fuzz/src/faults.rs"]
mod faults;
#[path = "../../tests/fuzz/src/seeded.rs"]
mod seeded;
#[allow(dead_code, reason = "the C calls use the rest")]
#[path = "../../tests/fuzz/src/targets/mod.rs"]
mod targets;

macro_rules! tests {
    ($($name:ident: $rounds:literal,)*) => {$(
        #[test]
        fn $name() {
            let target = targets::TARGETS.iter().find(|target| target.name == stringify!($name)).unwrap();
            seeded::fuzz(target.seeds, target.mutate, target.run, $rounds);
        }
    )*};
}

tests! {
    text: 600,
    model: 600,
    recording: 100,
    package: 600,
    authored: 200,
    scene: 60,
    snapshot: 500,
}
