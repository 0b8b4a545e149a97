//! A creature with every module, beside plain playback of its walk. The time that answering its queries takes is left
//! out. It needs the public horse and fox, which `SINEW_DATA` finds.
#![allow(missing_docs)]

#[path = "../tests/common/mod.rs"]
mod common;
#[path = "../tests/synthetic/mod.rs"]
mod synthetic;

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use sinew::glam::{DVec3, Mat4, Quat, Vec3};
use sinew::*;
use synthetic::scalar::{self, SampledClip};

const COUNT: usize = 100;
const DT: f32 = 1.0 / 60.0;
const RADIUS: f32 = 6.0;

/// Animals that circle on a hillside under a low roof, looking at one thing and watching another fly by.
struct Herd {
    world: World,
    objects: Vec<Object>,
    speed: f32,
    time: f32,
    queries: Vec<SceneQuery>,
    roof: f64,
}

impl Herd {
    const SLOPE: f64 = 0.25;

    fn new(walk: &Arc<Clip>, rig: &Arc<CreatureRig>, off: &[&str]) -> Self {
        let mut world = World::default();
        let create = |index: usize| {
            let object = world.create(walk.skeleton(), WorldTransform::IDENTITY).unwrap();
            world.set_layers(object, &[Layer::new(walk).at(0.37 * index as f32)]).unwrap();
            world
                .add_component(object, rig)
                .and(world.set_curves(object, off.iter().map(|&curve| (curve.into(), 0.0))))
                .unwrap();
            object
        };
        let (objects, speed) = ((0..COUNT).map(create).collect(), rig.clip_velocity(walk).unwrap().z);
        let roof = 1.35 * f64::from(walk.skeleton().rest_matrices()[walk.skeleton().root()].w_axis.y);
        Self { world, objects, speed, time: 0.0, queries: Vec::new(), roof }
    }

    /// The ground and the roof are parallel planes.
    fn answer(&self, query: &SceneQuery) -> SceneAnswer {
        let up = DVec3::new(-Self::SLOPE, 1.0, 0.0).normalize();
        let (height, climb) = (query.origin.dot(up), query.direction.as_dvec3().dot(up));
        let (gap, normal) = if climb < 0.0 { (height, up) } else { (self.roof - height, -up) };
        let distance = ((gap - f64::from(query.radius)) / climb.abs()).max(0.0);
        let position = query.origin + query.direction.as_dvec3() * distance - normal * f64::from(query.radius);
        let hits = climb != 0.0 && distance <= f64::from(query.distance);
        query.answer(hits.then(|| SceneHit::new(position, normal.as_vec3(), distance as f32)))
    }

    /// Returns the time that the phases took.
    fn frame(&mut self) -> Duration {
        self.time += DT;
        for (index, &object) in self.objects.iter().enumerate() {
            let rotation = Quat::from_rotation_y(index as f32 + self.time * self.speed / RADIUS);
            let place = (rotation * Vec3::NEG_X * RADIUS).as_dvec3();
            let base = WorldTransform::new(place.with_y(Self::SLOPE * place.x), rotation);
            let thrown = Projectile::new(base.transform_point(Vec3::new(2.0, 2.0, 6.0)), Vec3::Y, 0.05);
            self.world.set_base(object, base).unwrap();
            self.world.set_look_targets([(object, Some(base.transform_point(Vec3::new(3.0, 1.0, 5.0))))]).unwrap();
            self.world.set_catch_targets([(object, Some(thrown))]).unwrap();
        }
        let start = Instant::now();
        self.world.begin_frame(DT).unwrap();
        Phase::ALL[..4].iter().for_each(|&phase| self.world.run_phase(phase, &Inline).unwrap());
        let asking = start.elapsed();
        self.queries.clear();
        self.world.scene_queries(&mut self.queries).unwrap();
        self.world.answer_scene_queries(self.queries.iter().map(|query| self.answer(query))).unwrap();
        let start = Instant::now();
        Phase::ALL[4..].iter().for_each(|&phase| self.world.run_phase(phase, &Inline).unwrap());
        asking + start.elapsed()
    }
}

fn creatures(criterion: &mut Criterion) {
    let Some(data) = common::data_dir() else { return };
    let mut group = criterion.benchmark_group("creature");
    group.throughput(Throughput::Elements(COUNT as u64));
    for (name, jaw) in [("horse", "mouth"), ("fox", "Chin")] {
        let path = data.join(format!("gltf/characters/mesh2motion_{name}.glb"));
        let model = import::load(path, &Default::default()).unwrap();
        let mut source = model.find_clip("Walk").unwrap().clone();
        source.looping = true;
        let walk = Clip::new(&model.skeleton, &source, &ClipSettings::default()).unwrap();
        let mut rig: serde_json::Value = serde_json::from_str(&CreatureRig::propose(&model.skeleton).unwrap()).unwrap();
        rig["head"]["catch"]["jaw"] = jaw.into();
        let rig = Library::new().load_json(name, rig.to_string().as_bytes()).unwrap().downcast().unwrap();

        let head = ["creature_ceiling", "creature_look", "creature_catch"];
        for (case, off) in [("every module", &[][..]), ("all but the head", &head), ("weight 0", &["creature"])] {
            let mut herd = Herd::new(&walk, &rig, off);
            let _warming: Duration = (0..90).map(|_| herd.frame()).sum();
            println!("{name}, {case}: {} queries a frame for each", herd.queries.len() / COUNT);
            group.bench_function(format!("{name}, {case}"), |bencher| {
                bencher.iter_custom(|frames| (0..frames).map(|_| herd.frame()).sum())
            });
        }

        let (sampled, joints, mut time) = (SampledClip::new(&walk, 30.0), model.skeleton.joint_count(), 0.0);
        let (mut pose, mut matrices) = (vec![Transform::IDENTITY; joints], vec![vec![Mat4::ZERO; joints]; COUNT]);
        group.bench_function(format!("{name}, plain playback, scalar"), |bencher| {
            bencher.iter(|| {
                time = (time + DT) % walk.duration();
                for (index, matrices) in matrices.iter_mut().enumerate() {
                    sampled.sample((time + 0.37 * index as f32) % walk.duration(), &mut pose);
                    scalar::model_matrices(&model.skeleton, &pose, black_box(matrices));
                }
            })
        });
    }
}

criterion_group!(benches, creatures);
criterion_main!(benches);
