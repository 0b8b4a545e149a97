//! A graph as it is run: a tree of nodes, with every name resolved and every subgraph written out.

use std::sync::Arc;

use super::base_space::Seam;
use super::expression::Expression;
use super::format::Gate;
use super::space::Space;
use super::{Move, Transition};
use crate::animation::gait::{Body, GaitSpace};
use crate::animation::matching::MatchSettings;
use crate::base::error::{Error, Result};
use crate::base::features::CrowdBox;
use crate::base::features::MatchingBox;
use crate::base::name::NameId;
use crate::rig::JointMask;
use crate::rig::mirror::MirrorTable;

/// Stands for no node, sync group or transition.
pub(super) const NONE: u32 = u32::MAX;
/// What `on` calls the landing of any foot.
pub(super) const FOOTSTEP: NameId = NameId::of("footstep");

#[derive(Debug)]
pub(super) struct Program {
    /// Parents come before their children, and the first is the root.
    pub nodes: Vec<Node>,
    /// Each node's id and index, sorted.
    pub by_id: Vec<(u64, u32)>,
    pub moves: Vec<(NameId, Arc<Move>)>,
    pub parameters: Vec<Parameter>,
    pub slots: Vec<(NameId, String)>,
    pub mirror: Option<MirrorTable>,
    pub match_range: [f32; 2],
    /// Whether any parameter is smoothed.
    pub smooths: bool,
    /// Room that an instance sets aside: for live nodes, and for curves.
    pub most_live: usize,
    pub most_curves: usize,
}

impl Program {
    /// What an object with no graph runs: one slot, with no node behind it.
    pub const BARE: Self = Self {
        nodes: Vec::new(),
        by_id: Vec::new(),
        moves: Vec::new(),
        parameters: Vec::new(),
        slots: Vec::new(),
        mirror: None,
        match_range: [0.25, 3.0],

        smooths: false,
        most_live: 2 + MAX_TRACKS,
        most_curves: 0,
    };

    pub fn find_move(&self, name: NameId) -> Option<u32> {
        self.moves.iter().position(|entry| entry.0 == name).map(|index| index as u32)
    }

    pub fn find_node(&self, id: u64) -> Option<u32> {
        self.by_id.binary_search_by_key(&id, |entry| entry.0).ok().map(|at| self.by_id[at].1)
    }

    #[inline]
    pub fn find_parameter(&self, name: NameId) -> Option<usize> {
        self.parameters.iter().position(|parameter| parameter.id == name)
    }

    pub fn name_of(&self, name: NameId) -> Option<&str> {
        let parameters = self.parameters.iter().flat_map(|it| it.choices.iter().chain([&it.name]));
        let states = self.nodes.iter().filter(|node| node.state != NameId::NONE).map(|node| &node.label);
        let own = states.chain(self.slots.iter().map(|slot| &slot.1)).chain(parameters).map(String::as_str);
        let own = own.chain(self.generated_feet().iter().copied());
        own.chain(self.moves.iter().flat_map(|entry| entry.1.names())).find(|text| NameId::of(text) == name)
    }
}

/// Things that one machine, selector or slot fades between at once. One more replaces the faintest.
pub(super) const MAX_TRACKS: usize = 4;

#[derive(Debug)]
pub(super) struct Node {
    /// A hash of the way to it, which it keeps when other parts of the file are edited.
    pub id: u64,
    pub parent: u32,
    /// Its place among its parent's children.
    pub place: u32,
    pub children: Vec<u32>,
    pub kind: Kind,
    /// What explanations call it.
    pub label: String,
    /// Its name if it is a state.
    pub state: NameId,
    /// The default way into it.
    pub transition: Transition,
    pub speed: Option<Expression>,
    pub match_speed: Option<Expression>,
    pub mirror: Option<Expression>,
    /// The types of interaction that it asks for, each with a role or none, and as it was written.
    pub requests: Vec<((NameId, NameId), String)>,
    /// Whether an interaction's pose enters here.
    pub interaction: bool,
    pub ragdoll: Option<crate::object::ragdoll_behavior::RagdollBehavior>,
    /// The sync group of a clip.
    pub group: u32,
}

/// What a node does. Lists have an item for each child.
#[derive(Debug)]
pub(super) enum Kind {
    Empty,
    /// An index into the moves.
    Clip(u32),
    Space(Box<Space>, Box<[Expression; 2]>),
    Mix(Vec<Expression>),
    Layers(Vec<LayerRule>),
    Select(Vec<Expression>),
    Machine(Box<Machine>),
    Slot(NameId),
    Matching(MatchingBox<MatchRule>),
    Gait(CrowdBox<GaitRule>),
}

#[derive(Debug)]
pub(super) struct GaitRule {
    pub space: Arc<GaitSpace>,
    pub body: Body,
    /// Indices into the space's walkers and axes, each with its amount.
    pub walkers: Vec<(usize, Expression)>,
    pub axes: Vec<(usize, Expression)>,
    pub variety: Option<Expression>,
    pub seed: Option<Expression>,
    pub exaggerate: Option<Expression>,
    /// Degrees a second.
    pub turn: Option<Expression>,
}

#[derive(Debug)]
pub(super) struct MatchRule {
    pub settings: MatchSettings,
    /// A factor for each channel.
    pub weights: Vec<Expression>,
    /// Tags, each with its condition.
    pub required: Vec<(u64, Expression)>,
    pub forbidden: Vec<(u64, Expression)>,
    pub interrupt: Option<Expression>,
    /// The parameters that an interrupt uses up.
    pub triggers: Vec<usize>,
}

#[derive(Debug)]
pub(super) struct LayerRule {
    pub weight: Expression,
    pub mask: Option<Arc<JointMask>>,
    /// The move whose first pose an additive layer is measured from.
    pub reference: Option<u32>,
    /// Set if its rotations are blended in base space.
    pub seam: Option<Seam>,
    /// How much of it reaches the hips, and so the root motion.
    pub hips: f32,
}

#[derive(Debug)]
pub(super) struct Machine {
    pub start: u32,
    pub ways: Vec<Way>,
    /// For each child, the ways out of it, in the order that they are tried.
    pub exits: Vec<Vec<u32>>,
}

/// A transition between states.
#[derive(Debug, Default)]
pub(super) struct Way {
    pub to: u32,
    pub when: Option<Expression>,
    /// The parameters that firing uses up.
    pub triggers: Vec<usize>,
    pub after: f32,
    pub gate: Option<Gate>,
    pub on: Option<NameId>,
    pub during: Option<NameId>,
    pub transition: Transition,
    pub start: f32,
    /// Its conditions, in words.
    pub reason: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ParameterKind {
    Float,
    Int,
    Bool,
    Trigger,
    Choice,
}

impl ParameterKind {
    pub const ALL: [Self; 5] = [Self::Float, Self::Int, Self::Bool, Self::Trigger, Self::Choice];

    pub fn name(self) -> &'static str {
        ["float", "int", "bool", "trigger", "choice"][self as usize]
    }
}

#[derive(Debug)]
pub(super) struct Parameter {
    pub id: NameId,
    pub kind: ParameterKind,
    pub default: f32,
    /// A float's smoothing, or how long a trigger lasts.
    pub seconds: f32,
    pub name: String,
    pub choices: Vec<String>,
}

impl Parameter {
    /// The largest size of an int, which an f32 still holds exactly.
    pub const MAX_INT: i32 = 1 << 24;

    pub fn choice(&self, name: &str) -> Result<f32> {
        self.choices.iter().position(|choice| choice == name).map(|index| index as f32).ok_or_else(|| {
            Error::unknown_name(&format!("{} called", self.name), name, self.choices.iter().map(String::as_str))
        })
    }
}
