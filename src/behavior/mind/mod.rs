//! Minds: what a character attends to, how it gets there, and what it does on arrival.

mod attention;
mod choice;
mod curve;
mod format;
mod guide;
mod index;
mod inspect;
mod journey;
mod lure;
mod orders;
mod planner;
mod playback;
mod report;
mod room;
mod think;
mod travel;

use std::sync::Arc;

use glam::{DVec3, Quat, Vec3};

pub use self::format::Mind;
pub use self::lure::Lure;
pub(crate) use self::lure::{Sight, Sights, Tracked};
pub use self::report::{ActionChoice, InterestLevel, MindReason, MindStage, MindStatus, Order, Verdict};
use crate::animation::graph::Animator;
use crate::animation::layers::Layers;
use crate::base::asset::AssetType;
use crate::base::error::{Result, ensure};
use crate::base::event::{Reports, Warning};
use crate::base::features::CreatureBox;
use crate::base::handle::Object;
use crate::base::limits::all_in_range;
use crate::base::name::NameId;
use crate::base::persist::persist_struct;
use crate::base::simd::Level;
use crate::base::transform::WorldTransform;
use crate::object::intent::{Build, Intent};
use crate::object::{Posture, Store};
use crate::rig::Skeleton;
use crate::rig::pose::Pose;
use crate::space::navmesh::Navmesh;
use crate::space::queries::Queries;
use crate::space::query::SceneQuery;
use crate::space::scenery::Scenery;

const GROUND_QUERY: u32 = SceneQuery::MIND_GROUND;
const SPACE_QUERIES: u32 = SceneQuery::MIND_SPACE;

/// The store: what an object is to minds, and its own.
#[derive(Debug, Default)]
pub(crate) struct Minds {
    pub lure: Option<CreatureBox<Tracked>>,
    pub brain: Option<CreatureBox<Brain>>,
}

persist_struct!(Minds { lure, brain });

impl Store for Minds {
    fn relink(&mut self, posture: &Posture) -> Result<()> {
        self.lure.iter().try_for_each(|lure| lure.check(&posture.skeleton))?;
        self.brain.iter_mut().try_for_each(|brain| brain.relink(&posture.skeleton))
    }
}

/// One character's run of a [`Mind`].
#[derive(Debug)]
pub(crate) struct Brain {
    pub mind: Arc<Mind>,
    body: Build,
    attention: attention::Attention,
    orders: orders::Orders,
    task: orders::Task,
    stage: MindStage,
    reason: MindReason,
    /// Seconds since it took up its task, began its action, or last saw something fly.
    clock: f32,
    journey: journey::Journey,
    travel: travel::Travel,
    choice: choice::Choice,
    action: NameId,
    /// The seconds that the action takes.
    duration: f32,
    /// Whether it has told its body to look, and to catch.
    looks: bool,
    catches: bool,
}

persist_struct!(Brain {
    mind,
    body,
    attention,
    orders,
    task,
    stage,
    reason,
    clock,
    journey,
    travel,
    choice,
    action,
    duration,
    looks,
    catches
});

/// Working memory that serves mind after mind.
#[derive(Debug, Default)]
pub(crate) struct MindScratch {
    journey: journey::Workspace,
    pose: Pose,
}

/// What one mind's frame needs.
pub(crate) struct Tick<'a> {
    pub object: Object,
    pub frame: u64,
    /// On the object's own clock.
    pub dt: f32,
    pub level: Level,
    pub base: WorldTransform,
    pub teleported: bool,
    /// Whether a parent moves it.
    pub carried: bool,
    pub skeleton: &'a Skeleton,
    pub sights: &'a Sights,
    pub scenery: &'a Scenery,
    pub queries: &'a mut Queries,
    pub intent: &'a mut Intent,
    pub animator: &'a mut Animator,
    pub layers: &'a mut Layers,
    pub reports: &'a mut Reports,
    pub scratch: &'a mut MindScratch,
}

impl Tick<'_> {
    fn ask(&mut self, tag: u32, layers: u32, query: SceneQuery) {
        self.queries.ask(SceneQuery { object: self.object, tag, frame: self.frame, layers, ..query });
    }

    fn warn(&mut self, message: &'static str) {
        self.reports.warnings.push(Warning { object: self.object, message });
    }
}

impl Brain {
    /// The most queries that it has open at once.
    pub const QUERIES: usize = 1 + choice::SWEEPS * format::MAX_SWEPT_JOINTS;

    /// Gives a store a mind. One that it has hands over its navmesh, its levels and what it is doing.
    pub fn set(
        store: &mut Option<CreatureBox<Self>>,
        mind: Arc<Mind>,
        base: &WorldTransform,
        skeleton: &Skeleton,
    ) -> Result<()> {
        mind.check_joints(skeleton)?;
        let brain = store.get_or_insert_with(|| {
            let mut travel = travel::Travel::default();
            travel.recentre(base);
            CreatureBox::new(Self {
                body: mind.body(None, base.scale),
                mind: mind.clone(),
                attention: Default::default(),
                orders: Default::default(),
                task: Default::default(),
                stage: MindStage::Idle,
                reason: MindReason::None,
                clock: 0.0,
                journey: Default::default(),
                travel,
                choice: Default::default(),
                action: NameId::NONE,
                duration: 0.0,
                looks: false,
                catches: false,
            })
        });
        brain.mind = mind;
        brain.relink(skeleton)
    }

    /// Takes back what it has told its body and asked of the scene.
    pub fn retire(&self, intent: &mut Intent, queries: &mut Queries) {
        intent.way = None;
        intent.look.take_if(|_| self.looks);
        intent.catch.take_if(|_| self.catches);
        [GROUND_QUERY, SPACE_QUERIES].into_iter().for_each(|system| queries.forget(system));
    }

    fn relink(&mut self, skeleton: &Skeleton) -> Result<()> {
        self.mind.check_joints(skeleton)?;
        let parts = self.attention.relink() && self.travel.relink() && self.choice.relink(&self.mind);
        let tasks = self.task.is_sound() && self.orders.task.is_sound() && self.journey.is_sound();
        let numbers = self.body.is_sound() && all_in_range(&[self.clock, self.duration]);
        ensure!(parts && tasks && numbers, InvalidData, "a mind's state is not finite");
        Ok(())
    }

    pub fn navmesh(&self) -> Option<&Arc<Navmesh>> {
        self.travel.navmesh.as_ref()
    }

    /// Its plans move with a navmesh that it has already. For another, its goals stay where they are in the world.
    pub fn set_navmesh(&mut self, navmesh: Option<(&Arc<Navmesh>, WorldTransform)>) {
        let (old, travel) = (self.travel.frame, &mut self.travel);
        if let Some((new, frame)) = navmesh {
            if travel.navmesh.as_ref().is_none_or(|own| own.content_hash() != new.content_hash()) {
                let moved = |point| frame.inverse_transform_point(old.transform_point(point)).clamp_length_max(1e6);
                let places = [&mut self.task, &mut self.orders.task].into_iter().filter_map(orders::Task::place);
                places.chain(&mut self.journey.path).for_each(|point| *point = moved(*point));
                self.journey.begin();
                travel.curve.clear();
            }
            travel.frame = frame;
        }
        travel.navmesh = navmesh.map(|it| it.0.clone());
    }

    /// The root motion that it offers in a frame, unless the host has left out that frame's decide phase.
    #[inline]
    pub fn motion(&self, frame: u64) -> Option<(Vec3, Quat)> {
        (self.travel.stepped_in == frame).then_some(self.travel.motion)
    }

    /// Its front and its back, as others must walk around them.
    pub fn sights(&self, object: Object, base: &WorldTransform) -> [Sight; 2] {
        let Build { width, standing_height: height, front, back, .. } = self.body;
        let radius = (0.5 * width).max(0.25 * (front + back));
        [front - radius, radius - back].map(|ahead| {
            let middle =
                base.position + (base.rotation * Vec3::Z * ahead).as_dvec3() + DVec3::Y * f64::from(0.5 * height);
            Sight::obstacle(object, object, middle, radius, 0.5 * height)
        })
    }
}
