//! One character's run of a graph.
//!
//! Only the nodes that count now are live. They lie in one array, each followed by its subtree. A frame alternates
//! between settling, which decides what is live and how fast it plays, and advancing to the next moment at which
//! anything can change. So no result depends on how time is cut into frames, and a calm frame only moves playheads.

mod decide;
mod explain;
mod gait;
mod guest;
mod host;
mod matching;
mod player;
mod pose;
mod save;
mod step;
mod tree;
mod tune;

use std::sync::Arc;

use glam::{Quat, Vec3};
use smallvec::SmallVec;

use self::host::Request;
use self::matching::FEET;
use self::tree::{Flow, Live, State, Tree};
use self::tune::Group;
use super::Graph;
use super::program::{NONE, Program};
use crate::animation::matching::Pilot;
use crate::animation::tasks::PoseStack;
use crate::base::event::Reports;
use crate::base::features::MatchingBox;
use crate::base::handle::Object;
use crate::base::name::NameId;
use crate::base::simd::Level;
use crate::object::{Placement, Posture};
use crate::rig::Skeleton;
use crate::rig::analysis::Travel;
use crate::rig::inertia::Inertia;

/// The store. An object that has no graph and has played nothing holds none.
pub(crate) type Animators = Option<Box<Animator>>;

/// A graph's state for one object, or with no graph that of the clips which the host plays.
///
/// The fields that every frame reads come first, to share cache lines.
#[derive(Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Animator {
    graph: Option<Arc<Graph>>,
    lives: Vec<Live>,
    /// Seconds until something may change. At 0 or less, the graph must settle.
    calm: f64,
    /// Whether any trigger is set.
    armed: bool,
    /// This frame's root motion in world space: the offset, then the turn.
    wanted: (Vec3, Quat),
    /// What the next pose phase moves the base by.
    granted: Option<(Vec3, Quat)>,
    /// Whether the host moves the base itself.
    host_moves: bool,
    requests: Vec<Request>,
    /// Windows, and states, that were open in a graph that has gone. The next frame ends them.
    owed: Vec<(NameId, bool)>,
    inertia: Inertia,
    /// The root's velocity before the last inertialized change, less that after it.
    root_lead: Travel,
    /// Its goal, if the graph has a matching node.
    pilot: Option<MatchingBox<Pilot>>,
    /// Each parameter's value, and then what the host last set, or for a trigger the seconds that it has left.
    values: SmallVec<[f32; 16]>,
}

/// What one object's frame needs.
pub(crate) struct Tick<'a> {
    pub object: Object,
    pub dt: f32,
    pub level: Level,
    pub skeleton: &'a Skeleton,
    /// The base's turn and scale.
    pub rotation: Quat,
    pub scale: f32,
    pub placement: &'a Placement,
    pub posture: &'a Posture,
    pub reports: &'a mut Reports,
    pub stack: &'a mut PoseStack,
    pub scratch: &'a mut GraphScratch,
}

/// Working memory that serves object after object.
#[derive(Debug, Default)]
pub(crate) struct GraphScratch {
    flows: Vec<Flow>,
    groups: Vec<Group>,
    /// The events since the graph last settled.
    heard: Vec<NameId>,
    /// The triggers that this settling uses up.
    used: Vec<usize>,
}

#[inline]
fn program_of(graph: &Option<Arc<Graph>>) -> &Program {
    static BARE: Program = Program::BARE;
    graph.as_ref().map_or(&BARE, |graph| &graph.program)
}

impl Animator {
    pub fn graph(&self) -> Option<&Arc<Graph>> {
        self.graph.as_ref()
    }

    #[inline]
    fn tree(&self) -> Tree<'_> {
        Tree { program: program_of(&self.graph), lives: &self.lives }
    }

    /// Reads a little of each part, so that a range's cache misses overlap instead of following one another.
    #[inline]
    pub fn warm(&self) {
        let flags = self.requests.len() + self.values.len() + usize::from(self.inertia.is_active());
        let lives = self.lives.iter().fold(0, |sum, live| sum ^ live.node ^ live.player().map_or(0, |it| it.head.span));
        std::hint::black_box((flags, lives));
    }

    /// Makes room for all that a frame can need.
    fn reserve(&mut self, posture: &Posture) {
        let program = program_of(&self.graph);
        self.lives.reserve_exact(program.most_live.saturating_sub(self.lives.len()));
        self.requests.reserve_exact(2 * program.slots.len().max(1));
        self.inertia.reserve(&posture.pose, program.most_curves);
        self.reserve_pilot();
    }

    /// The root as it is before it has first settled.
    fn fresh_root(program: &Program) -> Live {
        if program.nodes.is_empty() { Live::new(NONE, 0, State::Fader) } else { Live::of_node(program, 0, 0, 0.0) }
    }
}
