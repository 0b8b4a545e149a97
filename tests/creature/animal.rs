//! A made-up animal whose walk does not slide, with any number of legs.

use std::f32::consts::{PI, TAU};
use std::sync::Arc;

use serde_json::{Value, json};
use sinew::glam::{Quat, Vec3};
use sinew::*;

pub const SPEED: f32 = 1.0;
pub const TIP_HEIGHT: f32 = 0.02;
const DUTY: f32 = 0.6;
const KEYS: usize = 60;

pub struct Animal {
    pub skeleton: Arc<Skeleton>,
    /// A second long and in place.
    pub walk: Arc<Clip>,
    /// The same, moving its top joint.
    pub travelling_walk: Arc<Clip>,
    pub rig: Value,
    /// Each leg's joints, from the hip to the tip.
    pub legs: Vec<Vec<usize>>,
}

/// Pairs of legs, half a metre to a spine joint. A leg has two segments, or with `hocks` three, then a foot and a toe.
pub fn animal(pairs: usize, hocks: bool) -> Animal {
    let (mut joints, mut places) = (Vec::new(), Vec::<Vec3>::new());
    let mut chain = |mut parent: Option<usize>, links: Vec<(String, Vec3)>| {
        let mut add = |(name, place): (String, Vec3)| {
            let rest = Transform::from_translation(place - parent.map_or(Vec3::ZERO, |it| places[it]));
            joints.push(Joint::new(name, parent.replace(places.len()).map(|it| it as u16), rest));
            places.push(place);
            places.len() - 1
        };
        links.into_iter().map(&mut add).collect::<Vec<_>>()
    };
    let line = |stem: &str, count: usize, from: Vec3, step: Vec3| {
        (0..count).map(|index| (format!("{stem}{index}"), from + step * index as f32)).collect::<Vec<_>>()
    };
    let half = 0.5 * (pairs - 1) as f32;
    let root = chain(None, line("root", 1, Vec3::ZERO, Vec3::ZERO));
    let spine = chain(Some(root[0]), line("spine", 2 * pairs - 1, Vec3::new(0.0, 1.0, -half), Vec3::Z * 0.5));
    let tail = chain(Some(spine[0]), line("tail", 3, Vec3::new(0.0, 1.0, -half - 0.15), Vec3::new(0.0, -0.2, -0.3)));
    let neck =
        chain(spine.last().copied(), line("neck", 3, Vec3::new(0.0, 1.1, half + 0.15), Vec3::new(0.0, 0.15, 0.15)));
    let leg = |index: usize| {
        let (x, z) = (if index.is_multiple_of(2) { 0.2 } else { -0.2 }, half - (index / 2) as f32);
        let parts = [("hip", 0.9, 0.0), ("knee", 0.6, 0.24), ("hock", 0.3, -0.06), ("foot", 0.1, -0.04)];
        let parts = parts.into_iter().filter(|part| hocks || part.0 != "hock");
        let parts = parts.chain([("ball", 0.04, 0.01), ("tip", TIP_HEIGHT, 0.07)]);
        let links = parts.map(|(name, y, ahead)| (format!("{name}{index}"), Vec3::new(x, y, z + ahead)));
        chain(Some(spine[spine.len() - 1 - index / 2 * 2]), links.collect())
    };
    let legs: Vec<Vec<usize>> = (0..2 * pairs).map(leg).collect();
    let skeleton = Skeleton::new("animal", joints, Some(spine[0])).unwrap();

    let names = |chain: &[usize]| chain.iter().map(|&it| skeleton.joints()[it].name.clone()).collect::<Vec<_>>();
    let named =
        |leg: &Vec<usize>| json!({"joints": names(&leg[..leg.len() - 2]), "toes": names(&leg[leg.len() - 2..])});
    let rig = json!({
        "kind": "creature_rig", "version": 1, "spine": names(&spine), "tail": names(&tail),
        "legs": legs.iter().map(named).collect::<Vec<_>>(),
        "head": {"neck": names(&neck[..2]), "joint": names(&neck[2..])[0]},
    });
    let mut source = walk(&legs, &places);
    let walk = Clip::new(&skeleton, &source, &ClipSettings::default()).unwrap();
    let path = Keys::linear(vec![0.0, 1.0], vec![Vec3::ZERO, Vec3::Z * SPEED]);
    source.joints.insert(0, JointTrack { joint: 0, translation: Some(path), ..Default::default() });
    let travelling_walk = Clip::new(&skeleton, &source, &ClipSettings::default()).unwrap();
    Animal { skeleton, walk, travelling_walk, rig, legs }
}

fn walk(legs: &[Vec<usize>], places: &[Vec3]) -> ClipSource {
    let mut source = ClipSource::new("walk");
    source.looping = true;
    let times: Vec<f32> = (0..=KEYS).map(|key| key as f32 / KEYS as f32).collect();
    for (index, leg) in legs.iter().enumerate() {
        let rest = [0, 1, 2].map(|joint| places[leg[joint]]);
        let turns = times.iter().map(|time| {
            let phase = (time + 0.5 * (index % 2) as f32 + 0.3 * (index / 2) as f32).fract();
            let swing = ((phase - DUTY) / (1.0 - DUTY)).max(0.0);
            let ahead = SPEED * (0.5 * DUTY - phase + swing - (TAU * swing).sin() / TAU);
            let target = rest[2] + Vec3::new(0.0, 0.12 * (PI * swing).sin().powi(2), ahead);
            let turns = TwoBone::new(rest, [Quat::IDENTITY; 2], Vec3::X, target).solve();
            [turns.root, turns.middle, (turns.root * turns.middle).conjugate()]
        });
        let turns: Vec<[Quat; 3]> = turns.collect();
        source.joints.extend((0..3).map(|part| JointTrack {
            joint: leg[part] as _,
            rotation: Some(RotationKeys::linear(times.clone(), turns.iter().map(|turn| turn[part]))),
            ..Default::default()
        }));
    }
    source
}

pub fn build(rig: &Value) -> Result<Asset> {
    Library::new().load_json("rig.json", rig.to_string().as_bytes())
}
