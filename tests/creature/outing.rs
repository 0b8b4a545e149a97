//! An animal that a host moves over a level, and what its joints did.

use sinew::glam::{DVec3, Quat, Vec3};
use sinew::*;

use crate::animal::{Animal, SPEED, TIP_HEIGHT, build};

/// Who answers the queries.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Host {
    BuiltIn,
    /// The host, before the next frame.
    Late,
    Nobody,
}

pub struct Outing {
    pub world: World,
    /// It holds the level, whoever answers.
    pub physics: World,
    pub object: Object,
    pub rig: Asset,
    pub host: Host,
    pub dt: f32,
    pub speed: f32,
    pub yaw_rate: f32,
    /// Whether the base is kept on the level.
    pub grounded: bool,
    pub tips: Vec<usize>,
    /// Every joint in every frame.
    pub frames: Vec<Vec<DVec3>>,
}

pub fn block(id: u64, size: [f32; 3], centre: [f64; 3], rotation: Quat) -> Solid {
    let shape = SolidShape::new("block", ShapeSource::Box { half_size: Vec3::from(size) / 2.0 }).unwrap();
    Solid::new(id, &shape, WorldTransform::new(centre.into(), rotation))
}

pub fn floor() -> Solid {
    block(1, [60.0, 1.0, 60.0], [0.0, -0.5, 0.0], Quat::IDENTITY)
}

/// Ground with these heights along Z, as `[z, y]`.
pub fn profile(corners: &[[f32; 2]]) -> Solid {
    let positions = corners.iter().flat_map(|&[z, y]| [Vec3::new(-5.0, y, z), Vec3::new(5.0, y, z)]).collect();
    let indices =
        (0..corners.len() as u32 - 1).flat_map(|it| [0, 2, 1, 1, 2, 3].map(|corner| 2 * it + corner)).collect();
    let shape = SolidShape::new("profile", ShapeSource::Triangles { positions, indices }).unwrap();
    Solid::new(1, &shape, WorldTransform::IDENTITY)
}

/// Up a slope of 30 degrees, and down four stairs.
pub fn rough() -> Solid {
    let stairs = (0..4).flat_map(|it| [0.0, 1.0].map(|down| [5.0 + 0.5 * it as f32, 0.8 - 0.2 * (it as f32 + down)]));
    profile(&[[-9.0, 0.0], [2.0, 0.0], [3.386, 0.8]].into_iter().chain(stairs).chain([[30.0, 0.0]]).collect::<Vec<_>>())
}

impl Outing {
    pub fn new(animal: &Animal, level: &[Solid], host: Host) -> Self {
        let (mut world, mut physics, rig) = (World::default(), World::default(), build(&animal.rig).unwrap());
        for solid in level {
            physics.set_solid(solid.clone()).unwrap();
            if host == Host::BuiltIn {
                world.set_solid(solid.clone()).unwrap();
            }
        }
        let object = world.create(&animal.skeleton, WorldTransform::IDENTITY).unwrap();
        world.set_layers(object, &[Layer::new(&animal.walk)]).and(world.add_component(object, &rig)).unwrap();
        let tips = animal.legs.iter().map(|leg| leg[leg.len() - 1]).collect();
        let (dt, speed, frames) = (1.0 / 60.0, SPEED, Vec::new());
        Self { world, physics, object, rig, host, dt, speed, yaw_rate: 0.0, grounded: true, tips, frames }
    }

    pub fn stand(&mut self) {
        self.speed = 0.0;
        self.world.set_layers(self.object, &[]).unwrap();
    }

    pub fn base(&self) -> WorldTransform {
        self.world.base(self.object).unwrap()
    }

    pub fn ground(&self, point: DVec3) -> Option<SceneHit> {
        self.physics.cast(&SceneQuery::ray(point + DVec3::Y * 0.5, Vec3::NEG_Y, 1.2)).unwrap()
    }

    pub fn move_base(&self) {
        let mut base = self.base();
        base.rotation = (Quat::from_rotation_y(self.yaw_rate * self.dt) * base.rotation).normalize();
        base.position += (base.rotation * Vec3::Z * (self.speed * self.dt)).as_dvec3();
        base.position.y =
            self.ground(base.position).filter(|_| self.grounded).map_or(base.position.y, |it| it.position.y);
        self.world.set_base(self.object, base).unwrap();
    }

    pub fn step(&mut self) {
        self.move_base();
        self.world.step(self.dt).unwrap();
        if self.host == Host::Late {
            let answers: Vec<_> = self.queries().iter().map(|it| it.answer(self.physics.cast(it).unwrap())).collect();
            self.world.answer_scene_queries(answers).unwrap();
        }
        let joints = 0..self.world.skeleton(self.object).unwrap().joint_count();
        self.frames.push(joints.map(|joint| self.world.joint_in_world(self.object, joint).unwrap().position).collect());
    }

    pub fn run(&mut self, seconds: f32) -> &mut Self {
        (0..(seconds / self.dt).round() as usize).for_each(|_| self.step());
        self
    }

    pub fn queries(&self) -> Vec<SceneQuery> {
        let mut queries = Vec::new();
        self.world.scene_queries(&mut queries).unwrap();
        queries
    }

    /// How far a tip is from standing on the level.
    pub fn gap(&self, tip: DVec3) -> f64 {
        self.ground(tip).map_or(f64::MAX, |it| (tip - it.position).dot(it.normal.as_dvec3()) - f64::from(TIP_HEIGHT))
    }

    /// Each time that a tip is within 1 cm of the level for 0.1 s or more: where it came down, and how far it slid.
    pub fn footholds(&self) -> Vec<(DVec3, f64)> {
        let mut found = Vec::new();
        for &tip in &self.tips {
            let track: Vec<_> = self.frames.iter().map(|frame| (frame[tip], self.gap(frame[tip]) < 0.01)).collect();
            for run in track.chunk_by(|a, b| a.1 == b.1).filter(|run| run[0].1 && run.len() as f32 * self.dt >= 0.1) {
                found.push((run[0].0, run.iter().map(|it| (it.0 - run[0].0).with_y(0.0).length()).fold(0.0, f64::max)));
            }
        }
        found
    }

    /// Asserts that there were so many footholds or more, that no foot slid on one, and that none sank in.
    #[track_caller]
    pub fn check_footing(&self, at_least: usize) {
        let footholds = self.footholds();
        assert!(footholds.len() >= at_least, "{} footholds", footholds.len());
        assert!(footholds.iter().all(|it| it.1 < 0.01), "{:?}", footholds.iter().find(|it| it.1 >= 0.01));
        let tips = self.frames.iter().flat_map(|frame| self.tips.iter().map(|&tip| frame[tip]));
        let deepest = tips.map(|tip| (self.gap(tip), tip)).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
        assert!(deepest.0 > -0.01, "{deepest:?}");
    }

    /// The greatest speed of any joint from a frame on. The clip's own is 5 m/s.
    pub fn top_speed(&self, first: usize) -> f64 {
        let steps = self.frames[first..].windows(2).flat_map(|pair| pair[0].iter().zip(&pair[1]).skip(1));
        steps
            .map(|(a, b)| a.distance(*b) / f64::from(self.dt))
            .fold(0.0, |a, b| if b.is_nan() { f64::MAX } else { a.max(b) })
    }

    pub fn says(&self, words: &str) -> bool {
        self.world.explain(self.object).unwrap().iter().any(|it| it.detail.contains(words) || it.choice.contains(words))
    }
}
