//! An animal's body: modules that fit its playing clip to the world, from large parts to small.

mod anatomy;
mod bend;
mod body;
mod format;
pub mod head;
mod legs;
mod pacing;
mod posture;
mod probes;
mod propose;
mod rig;
mod tail;
mod weights;

use std::sync::Arc;

pub use rig::CreatureRig;

use self::anatomy::Anatomy;
use self::body::Body;
use self::head::Head;
use self::weights::Weights;
use super::situation::Situation;
use crate::base::debug::{DebugDraw, Decision};
use crate::base::error::Result;
use crate::base::event::Reports;
use crate::base::persist::persist_struct;
use crate::base::transform::{Transform, WorldTransform};
use crate::object::Posture;
use crate::object::intent::{Build, Intent};
use crate::rig::Skeleton;
use crate::space::obstacle::Obstacle;
use crate::space::queries::Queries;
use crate::space::scenery::Scenery;

/// What a creature borrows from its world for a phase.
pub(crate) struct Around<'a> {
    pub situation: Situation,
    pub posture: &'a mut Posture,
    pub queries: &'a mut Queries,
    pub scenery: &'a Scenery,
    pub obstacles: &'a [Obstacle],
    pub intent: &'a mut Intent,
    pub reports: &'a mut Reports,
}

/// What a module is given.
struct Tick<'a> {
    /// It counts as teleported also after any jump that is too long to be motion.
    situation: Situation,
    /// From the last frame's base space to this one's. Across a jump, the base is taken to go on as it did.
    motion: Transform,
    /// Whether there is no last frame to go on from.
    fresh: bool,
    weights: Weights,
    posture: &'a mut Posture,
    queries: &'a mut Queries,
    scenery: &'a Scenery,
    obstacles: &'a [Obstacle],
    intent: &'a mut Intent,
    reports: &'a mut Reports,
}

/// What all modules share from frame to frame.
#[derive(Clone, Copy, Debug, Default)]
struct Course {
    /// The last frame's, unless this is the first.
    base: Option<WorldTransform>,
    /// From the base space before that one into it.
    motion: Transform,
    weights: Weights,
    /// The frame for which the weights have been faded.
    faded: Option<u64>,
}

persist_struct!(Course { base, motion, weights, faded });

impl Course {
    fn tick<'a>(&self, around: Around<'a>, size: f32) -> Tick<'a> {
        let Around { mut situation, posture, queries, scenery, obstacles, intent, reports } = around;
        let moved = self.base.and_then(|last| situation.motion_since(&last, size));
        situation.teleported = moved.is_none();
        let motion = moved.unwrap_or(self.motion);
        let (fresh, weights) = (self.base.is_none(), self.weights);
        Tick { situation, motion, fresh, weights, posture, queries, scenery, obstacles, intent, reports }
    }
}

/// One object's body.
#[derive(Debug)]
pub(crate) struct Creature {
    pub rig: Arc<CreatureRig>,
    course: Course,
    body: Body,
    head: Head,
    /// Derived.
    anatomy: Anatomy,
}

persist_struct!(Creature { rig, course, body, head } derived { anatomy });

impl Creature {
    pub fn new(rig: Arc<CreatureRig>, skeleton: &Skeleton) -> Result<Self> {
        let (course, body, head, anatomy) = Default::default();
        let mut creature = Self { rig, course, body, head, anatomy };
        creature.relink(skeleton).map(|()| creature)
    }

    pub fn relink(&mut self, skeleton: &Skeleton) -> Result<()> {
        self.anatomy = Anatomy::new(&self.rig, skeleton)?;
        self.body.fit(&self.anatomy.trunk);
        Ok(())
    }

    /// The joints that it changes.
    pub fn joints(&self) -> impl Iterator<Item = usize> {
        self.anatomy.joints()
    }

    /// The most queries that it asks in a frame.
    pub fn probe_count(&self) -> usize {
        Body::probe_count(&self.anatomy.trunk) + head::PROBES
    }

    /// The room that it needs at a scale.
    pub fn build(&self, scale: f32) -> Option<Build> {
        let Build { width, standing_height, crouching_height, front, back, turn_radius } = self.anatomy.build;
        let [width, standing_height, crouching_height, front, back, turn_radius] =
            [width, standing_height, crouching_height, front, back, turn_radius].map(|length| length * scale);
        Some(Build { width, standing_height, crouching_height, front, back, turn_radius }).filter(Build::is_sound)
    }

    /// Brings the weights up to date, once a frame, and says whether there is anything to do.
    pub fn fade(&mut self, situation: &Situation, posture: &Posture, intent: &Intent, detail: f32) -> bool {
        let (course, format) = (&mut self.course, &self.rig.format);
        let last = course.faded.replace(situation.frame);
        if last != course.faded {
            let [ceiling, look, catch] = format.head.as_ref().map_or([0.0; 3], |head| head.weights());
            let authored = [format.bend.weight, ceiling, format.posture.weight, format.footing.weight, look, catch];
            course.weights.fade(authored, detail, posture, last.map(|_| situation.dt));
        }
        let awake = course.weights.any(intent.catch.is_some() || self.head.is_catching());
        if !awake && course.base.is_some() {
            (course.base, course.motion) = (None, Transform::IDENTITY);
            self.body.stop();
        }
        awake
    }

    /// Asks about the surroundings, at the end of the pose phase.
    pub fn probe(&mut self, around: Around) {
        let tick = &mut self.course.tick(around, self.anatomy.trunk.size);
        self.body.plan(&self.anatomy.trunk, &self.rig.format, tick);
        if let Some(rig) = &self.anatomy.head {
            self.head.probe(rig, tick);
        }
    }

    /// Changes the pose.
    pub fn adjust(&mut self, around: Around) {
        let (tick, head) = (&mut self.course.tick(around, self.anatomy.trunk.size), self.anatomy.head.as_ref());
        let crouch = head.map_or([0.0; 2], |rig| self.head.crouch(rig, tick));
        self.body.apply(&self.anatomy.trunk, &self.rig.format, crouch, tick);
        if let Some(rig) = head {
            self.head.run(rig, tick);
        }
        (self.course.base, self.course.motion) = (Some(tick.situation.base), tick.motion);
    }

    pub fn draw(&self, base: &WorldTransform, posture: &Posture, draw: &mut DebugDraw) {
        self.body.draw(&self.anatomy.trunk, base, draw);
        self.anatomy.head.iter().for_each(|rig| self.head.draw(rig, base, posture, draw));
    }

    pub fn explain(&self, base: &WorldTransform, posture: &Posture, decisions: &mut Vec<Decision>) {
        self.body.explain(&self.anatomy.trunk, &self.course.weights, base.scale, posture, decisions);
        if self.has_head() {
            self.head.explain(base, decisions);
        }
    }
}
