//! The search returns what a scan returns.

use sinew::{MotionDatabase, MotionQuery, Random, SimdLevel};

use crate::{accad, common, database, features, walker};

/// Compares search and scan on frames, on frames with another's path, and on noise, under every kind of filter.
fn assert_exact(moves: &MotionDatabase, rounds: usize) {
    let (mut random, count, mut found) = (Random::new(5), moves.frame_count(), 0);
    for round in 0..rounds {
        let mut wanted = features(moves, random.below(count));
        let (other, noise) = (features(moves, random.below(count)), [0.0, 0.0, 0.05, 1e4][random.below(4)]);
        let from = if round % 2 == 0 { wanted.len() } else { wanted.len() / 2 };
        wanted[from..].copy_from_slice(&other[from..]);
        wanted.iter_mut().for_each(|value| *value += noise * random.between(-1.0, 1.0));
        let weights: Vec<f32> = moves.channels().iter().map(|_| [0.0, 0.3, 1.0, 70.0][random.below(4)]).collect();
        let mut query = MotionQuery::new(&wanted);
        if round % 3 == 0 {
            query.weights = &weights;
        }
        if round % 5 == 0 {
            (query.required_tags, query.forbidden_tags) = (random.bits() & 3, random.bits() & random.bits() & 3);
            let first = random.below(count) as u32;
            query.skipped = first..first + 200;
        }
        let expected = moves.scan(&query).unwrap();
        found += usize::from(expected.is_some());
        assert_eq!(moves.search(&query).unwrap(), expected, "round {round}");
        query.simd = SimdLevel::Baseline;
        query.max_cost = expected.map_or(f32::INFINITY, |best| best.cost);
        assert_eq!(moves.search(&query).unwrap(), expected, "round {round}, limited");
    }
    assert!(found > rounds / 2);
}

#[test]
fn it_is_exact_on_frames_that_repeat() {
    let rules = r#""rules": [{"clips": ["*l*"], "tags": ["a"], "bias": -0.1}, {"clips": ["*"], "range": [0, 1], "tags": ["b"]}]"#;
    assert_exact(&database(&walker::library(), rules).unwrap(), 3000);
    let tiny = r#""clips": ["idle"], "fps": 1, "channels": [{"type": "curve", "curves": ["effort"]}]"#;
    assert_exact(&database(&walker::library(), tiny).unwrap(), 50);
}

#[test]
fn it_is_exact_on_fifty_thousand_real_frames() {
    let Some(data) = common::data_dir() else { return };
    let keys =
        r#""fps": 60, "rules": [{"clips": ["*Run*"], "tags": ["run"]}, {"clips": ["*Turn*"], "tags": ["turn"]}]"#;
    let moves = database(&accad::library(&data, usize::MAX), keys).unwrap();
    assert!(moves.frame_count() > 49_000 && moves.feature_count() == 27);
    assert_exact(&moves, 1500);
}

#[test]
fn ties_go_to_the_first_frame() {
    let moves = database(&walker::library(), r#""clips": ["walk", "idle"]"#).unwrap();
    let first = moves.find_frame("idle", 0.0, false).unwrap();
    let wanted = features(&moves, first + 40);
    assert_eq!(moves.search(&MotionQuery::new(&wanted)).unwrap().unwrap().frame, first);
}

#[test]
fn a_list_of_frames_limits_it_and_an_empty_filter_is_no_match() {
    let moves = database(&walker::library(), r#""rules": [{"clips": ["run"], "tags": ["fast"]}]"#).unwrap();
    let (wanted, frames) = (features(&moves, 10), [400, 250, 130, 251]);
    let mut query = MotionQuery::new(&wanted);
    query.frames = Some(&frames);
    let costs = frames.map(|frame| moves.explain_frame(&query, frame as usize).unwrap());
    let best = costs.iter().min_by(|a, b| a.cost.total_cmp(&b.cost)).unwrap();
    assert_eq!(moves.search(&query).unwrap().map(|found| (found.frame, found.cost)), Some((best.frame, best.cost)));
    query.frames = Some(&[]);
    assert_eq!(moves.search(&query), Ok(None));
    query.frames = None;
    (query.required_tags, query.forbidden_tags) = (moves.tag_mask("fast").unwrap(), 1);
    assert_eq!(moves.search(&query), Ok(None));
    query.frames = Some(&[u32::MAX]);
    assert!(moves.search(&query).unwrap_err().message().contains("there is no frame"));
    assert!(moves.search(&MotionQuery::new(&[f32::NAN; 27])).is_err() && moves.search(&MotionQuery::new(&[])).is_err());
}

#[test]
fn candidates_start_with_the_match_and_add_up() {
    let moves = database(&walker::library(), "").unwrap();
    let wanted: Vec<f32> = features(&moves, 20).iter().map(|value| value + 0.1).collect();
    let mut query = MotionQuery::new(&wanted);
    query.weights = &[1.0, 2.0, 0.5, 1.0];
    let candidates = moves.candidates(&query, 4).unwrap();
    assert_eq!(candidates[0].frame, moves.search(&query).unwrap().unwrap().frame);
    assert!(candidates.len() == 4 && candidates.is_sorted_by(|a, b| a.cost <= b.cost));
    for candidate in candidates {
        let sum = candidate.channel_costs.iter().sum::<f32>() + moves.frame(candidate.frame).unwrap().bias;
        assert!((sum - candidate.cost).abs() < 1e-5);
    }
}
