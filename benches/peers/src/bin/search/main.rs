//! Motion-matching search beside a tuned scan and kiddo, on the ACCAD takes, with queries recorded from play.

#[path = "../../abi.rs"]
mod abi;
#[path = "../../../../../tests/matching/accad.rs"]
mod accad;
mod scan;

use std::hint::black_box;
use std::sync::Arc;
use std::time::Instant;

use kiddo::{ImmutableKdTree, SquaredEuclidean};
use sinew::glam::{Quat, Vec3};
use sinew::{Goal, Library, MotionDatabase, Random, Result, World, WorldSettings, WorldTransform};

const FEATURES: usize = 27;
const ROUNDS: usize = 7;
/// Every frame can be found and none has a bias, which is all that the peers can do.
const PLAIN: &str = r#""end_margin": 0, "end_cost": 0, "odd_posture_cost": 0, "max_acceleration": 0"#;

type Row = [f32; FEATURES];

fn database(library: &Library, keys: &str) -> Result<Arc<MotionDatabase>> {
    library
        .load_json("takes.json", format!(r#"{{"kind": "motion_database", "version": 1, {keys}}}"#).as_bytes())?
        .downcast()
}

/// What a character asks of the newest database in two minutes of standing, walking, strafing and running.
fn record(library: &Library, takes: &MotionDatabase) -> Result<Vec<Row>> {
    let graph = br#"{"kind": "graph", "version": 1, "root": {"match": {"database": "takes"}}}"#;
    let (mut world, mut random, mut queries) = (World::new(WorldSettings::default()), Random::new(1), Vec::new());
    let object = world.create(takes.skeleton(), WorldTransform::IDENTITY)?;
    world.add_component(object, library.load_json("graph.json", graph)?)?;
    for frame in 0..7200 {
        if frame % 150 == 0 {
            let (speed, strafes) =
                [(0.0, false), (0.8, true), (1.3, false), (2.7, false), (3.2, false)][random.below(5)];
            let velocity = Quat::from_rotation_y(random.between(0.0, std::f32::consts::TAU)) * Vec3::Z * speed;
            let facing = if strafes { world.base(object)?.rotation * Vec3::Z } else { Vec3::ZERO };
            world.set_goal(object, &Goal::Velocity { velocity, facing })?;
        }
        world.step(1.0 / 60.0)?;
        let report = world.match_report(object)?.filter(|report| report.since_search < 0.02);
        queries.extend(report.and_then(|report| Row::try_from(report.query().features).ok()));
    }
    Ok(queries)
}

fn in_c(database: &Arc<MotionDatabase>) -> Result<abi::Asset> {
    let mut package = sinew::cook::Package::default();
    package.add(database);
    Ok(abi::Asset::load(&package)?.find("motion_database", "takes"))
}

fn scaled(database: &MotionDatabase, mut row: Row) -> Row {
    for channel in database.channels() {
        row[channel.features()].iter_mut().for_each(|value| *value *= channel.scale());
    }
    row
}

fn main() -> Result<()> {
    let data = std::env::var_os("SINEW_DATA").expect("SINEW_DATA must name the folder of test data");
    let library = accad::library(data.as_ref(), usize::MAX);
    let (big, small) =
        (database(&library, &format!(r#""fps": 60, {PLAIN}"#))?, database(&library, &format!(r#""fps": 6, {PLAIN}"#))?);
    let usual = database(&library, r#""fps": 60"#)?;
    let queries = record(&library, &usual)?;
    let wanted: Vec<Row> = queries.iter().map(|&query| scaled(&big, query)).collect();
    let mut rows = vec![[0.0; FEATURES]; big.frame_count()];
    for (frame, row) in rows.iter_mut().enumerate() {
        big.features(frame, row)?;
        *row = scaled(&big, *row);
    }
    let (scan, tree) = (
        scan::Scan::new(&rows),
        ImmutableKdTree::<f32, FEATURES>::new_from_slice(&rows).expect("kiddo takes the rows"),
    );
    let kiddo = |at: usize| tree.query(&wanted[at]).nearest_one::<SquaredEuclidean<f32>>().execute().distance;
    let (our_big, our_small, our_usual) = (in_c(&big)?, in_c(&small)?, in_c(&usual)?);
    let sinew = |database: abi::Asset, at: usize, weights| database.search(&queries[at], weights);
    let changed: &[f32] = &[0.5, 2.0, 1.0, 0.25];
    for (at, row) in wanted.iter().enumerate() {
        let ours = sinew(our_big, at, &[]);
        for theirs in [kiddo(at), scan.search::<true>(row).0, scan.search::<false>(row).0] {
            assert!((ours - theirs).abs() < 1e-3 * (ours + 1e-2), "query {at}: {ours} against {theirs}");
        }
    }
    let cases: [(&str, &dyn Fn(usize) -> f32); 7] = [
        ("Sinew", &|at| sinew(our_big, at, &[])),
        ("Sinew, a tenth of the frames", &|at| sinew(our_small, at, &[])),
        ("Sinew, other weights", &|at| sinew(our_big, at, changed)),
        ("Sinew, with the default biases", &|at| sinew(our_usual, at, &[])),
        ("AVX2 scan", &|at| scan.search::<false>(&wanted[at]).0),
        ("AVX2 scan with an early out", &|at| scan.search::<true>(&wanted[at]).0),
        ("kiddo", &kiddo),
    ];
    // A case's first pass finds the caches full of the last case's data, and its second full of its own.
    let mut best = [[f64::MAX; 2]; 7];
    for (index, (_, search)) in (0..ROUNDS).flat_map(|_| cases.iter().enumerate()) {
        for time in &mut best[index] {
            let start = Instant::now();
            (0..queries.len()).for_each(|at| _ = black_box(search(black_box(at))));
            *time = time.min(1e6 * start.elapsed().as_secs_f64() / queries.len() as f64);
        }
    }
    println!("{} queries; {} frames, and {} in the tenth", queries.len(), big.frame_count(), small.frame_count());
    for ((name, _), [cold, warm]) in cases.iter().zip(best) {
        let (cold_ratio, warm_ratio) = (cold / best[0][0], warm / best[0][1]);
        println!("{name:<32}warm{warm:>8.2} µs{warm_ratio:>7.2}x    cold{cold:>8.2} µs{cold_ratio:>7.2}x");
    }
    Ok(())
}
