//! What the host asks of an animator between frames.

use std::sync::Arc;

use glam::{Quat, Vec3};

use super::player::Source;
use super::tree::Tree;
use super::{Animator, program_of};
use crate::animation::graph::program::{Kind, Parameter, ParameterKind, Program};
use crate::animation::graph::{Graph, Move, Play, Playable, Transition};
use crate::base::asset::AssetType;
use crate::base::error::{Error, Result, ensure, error};
use crate::base::limits::in_range;
use crate::base::name::NameId;
use crate::base::value::Value;
use crate::object::Posture;
use crate::rig::Skeleton;

/// Seeks that can wait for one frame.
const MAX_REQUESTS: usize = 1024;

/// A call that the next animate phase carries out, so that its events belong to a frame.
#[derive(Debug)]
pub(super) enum Request {
    Play { source: Source, play: Play },
    Stop { slot: NameId, transition: Option<Transition> },
    Seek { slot: NameId, time: f32, sweep: bool },
}

impl Request {
    pub fn slot(&self) -> NameId {
        match *self {
            Self::Play { play: Play { slot, .. }, .. } | Self::Stop { slot, .. } | Self::Seek { slot, .. } => slot,
        }
    }
}

impl Tree<'_> {
    /// What is current in a slot.
    pub fn in_slot(self, name: NameId) -> Option<usize> {
        let is_slot = |&at: &usize| match self.node(at) {
            Some(node) => matches!(node.kind, Kind::Slot(own) if own == name),
            None => at == 0,
        };
        self.children((0..self.lives.len()).rfind(is_slot)?).last()
    }
}

/// Names arrive as hashes, so no nearest one can be suggested. The valid ones are listed instead.
#[cold]
fn not_among<'a>(what: &str, name: NameId, known: impl Iterator<Item = &'a str>) -> Error {
    let known: Vec<&str> = known.take(32).collect();
    let known = if known.is_empty() { "it has none".into() } else { format!("it has {}", known.join(", ")) };
    error!(NotFound, "the object has no {what} of that name (hash {:016x}); {known}", name.0)
}

impl Program {
    pub(super) fn default_values(&self) -> impl Iterator<Item = f32> {
        self.parameters.iter().chain(&self.parameters).map(|parameter| parameter.default)
    }

    pub(super) fn slot(&self, name: NameId) -> Result<NameId> {
        let bare = (self.nodes.is_empty() && name == NameId::NONE).then_some(name);
        let found = self.slots.iter().map(|slot| slot.0).find(|&slot| slot == name || name == NameId::NONE);
        found.or(bare).ok_or_else(|| match name {
            NameId::NONE => {
                error!(NotFound, "the object's graph has no slot to play into: add one, or remove the graph")
            }
            _ => not_among("slot", name, self.slots.iter().map(|slot| slot.1.as_str())),
        })
    }
}

impl Parameter {
    #[inline]
    pub(super) fn encode(&self, value: Value) -> Result<f32> {
        let name = &self.name;
        match (self.kind, value) {
            (ParameterKind::Float, Value::Float(value)) => {
                ensure!(
                    in_range(value),
                    InvalidArgument,
                    "the value {value} of \"{name}\" is not finite or is too large"
                );
                Ok(value)
            }
            (ParameterKind::Float | ParameterKind::Int, Value::Int(value)) => {
                let most = Self::MAX_INT;
                ensure!(
                    (-most..=most).contains(&value),
                    InvalidArgument,
                    "the value {value} of \"{name}\" is outside -{most} to {most}"
                );
                Ok(value as f32)
            }
            (ParameterKind::Bool | ParameterKind::Trigger, Value::Bool(value)) => Ok(value.into()),
            (ParameterKind::Trigger, Value::Trigger) => Ok(1.0),
            (ParameterKind::Choice, Value::Name(choice)) => {
                let found = self.choices.iter().position(|own| NameId::of(own) == choice).map(|index| index as f32);
                found.ok_or_else(|| {
                    not_among(&format!("choice for \"{name}\""), choice, self.choices.iter().map(String::as_str))
                })
            }
            _ => Err(error!(
                Mismatch,
                "parameter \"{name}\" has the type {}, and cannot take {value:?}",
                self.kind.name()
            )),
        }
    }

    pub(super) fn decode(&self, value: f32) -> Value {
        match self.kind {
            ParameterKind::Float => Value::Float(value),
            ParameterKind::Int => Value::Int(value as i32),
            ParameterKind::Bool | ParameterKind::Trigger => Value::Bool(value != 0.0),
            ParameterKind::Choice => Value::Name(NameId::of(&self.choices[value as usize])),
        }
    }
}

impl Animator {
    /// Starts a graph afresh, or with `None` ends the one that runs. Parameters of the same name and type carry over.
    pub fn set_graph(store: &mut Option<Box<Self>>, graph: Option<Arc<Graph>>, posture: &mut Posture) -> Result<()> {
        if let Some(graph) = &graph {
            posture.skeleton.check_layout(&graph.skeleton, format_args!("graph \"{}\"", graph.name))?;
        }
        let mut old = store.take().unwrap_or_default();
        let mut new = Self {
            graph,
            host_moves: old.host_moves,
            owed: old.owed.clone(),
            pilot: old.pilot.take(),
            ..Self::default()
        };
        new.owed.extend(old.lives.iter().flat_map(|live| old.tree().left_open(live)));
        new.values.extend(program_of(&new.graph).default_values());
        for (parameter, &value) in program_of(&old.graph).parameters.iter().zip(&old.values) {
            if let Ok(checked) = new.check_parameter(parameter.id, parameter.decode(value)) {
                new.set_parameter(checked);
            }
        }
        new.reserve(posture);
        posture.pose.curves.reserve(program_of(&new.graph).most_curves);
        *store = Some(Box::new(new));
        Ok(())
    }

    pub fn remove_graph(store: &mut Option<Box<Self>>, graph: &Graph, posture: &mut Posture) -> Result<()> {
        let runs = store
            .as_ref()
            .and_then(|animator| animator.graph())
            .is_some_and(|own| own.recipe.is_version_of(&graph.recipe));
        ensure!(runs, NotFound, "the object does not run graph \"{}\"", graph.name);
        Self::set_graph(store, None, posture)
    }

    /// Runs a call on the store's animator. An object that has none gets one, with no graph, if the call succeeds.
    pub fn with(
        store: &mut Option<Box<Self>>,
        posture: &Posture,
        call: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if let Some(animator) = store {
            return call(animator);
        }
        let mut animator = Box::<Self>::default();
        animator.reserve(posture);
        call(&mut animator).map(|()| *store = Some(animator))
    }

    /// A parameter's index, and the value as it is stored.
    #[inline]
    pub fn check_parameter(&self, name: NameId, value: Value) -> Result<(usize, f32)> {
        let index = self.parameter_index(name)?;
        Ok((index, program_of(&self.graph).parameters[index].encode(value)?))
    }

    #[inline]
    fn parameter_index(&self, name: NameId) -> Result<usize> {
        let program = program_of(&self.graph);
        program
            .find_parameter(name)
            .ok_or_else(|| not_among("parameter", name, program.parameters.iter().map(|it| it.name.as_str())))
    }

    #[inline]
    pub fn set_parameter(&mut self, (index, value): (usize, f32)) {
        let parameters = &program_of(&self.graph).parameters;
        let (parameter, target) = (&parameters[index], parameters.len() + index);
        let is_trigger = parameter.kind == ParameterKind::Trigger;
        self.values[target] = if is_trigger { parameter.seconds * value } else { value };
        self.armed |= is_trigger;
        // What is set before the first frame is where smoothing starts from.
        if self.values[index] != value && (is_trigger || parameter.seconds == 0.0 || self.lives.is_empty()) {
            (self.values[index], self.calm) = (value, 0.0);
        }
    }

    pub fn parameter(&self, name: NameId) -> Result<Value> {
        self.parameter_index(name).map(|index| program_of(&self.graph).parameters[index].decode(self.values[index]))
    }

    pub fn play(&mut self, what: Playable, play: &Play, skeleton: &Skeleton) -> Result<()> {
        let program = program_of(&self.graph);
        play.check()?;
        let play = Play { slot: program.slot(play.slot)?, ..*play };
        let source = match what {
            Playable::Clip(clip) => Source::Own(Arc::new(Move::of_clip(&clip)?)),
            Playable::Move(own) => match program.moves.iter().position(|entry| Arc::ptr_eq(&entry.1, &own)) {
                Some(index) if own.recipe.is_none() => Source::Graph(index as u32),
                _ => {
                    ensure!(
                        own.recipe.is_some(),
                        Mismatch,
                        "\"{}\" is a clip of a graph that the object does not run",
                        own.name()
                    );
                    Source::Own(own)
                }
            },
            Playable::Named(name) => Source::Graph(
                program
                    .find_move(name)
                    .ok_or_else(|| not_among("clip", name, program.moves.iter().map(|it| it.1.name())))?,
            ),
        };
        source.check(program, skeleton)?;
        self.replace_requests(Request::Play { source, play });
        Ok(())
    }

    pub fn stop(&mut self, slot: NameId, transition: Option<Transition>) -> Result<()> {
        transition.iter().try_for_each(Transition::check)?;
        self.replace_requests(Request::Stop { slot: program_of(&self.graph).slot(slot)?, transition });
        Ok(())
    }

    /// What was asked of a slot since the last frame has not shown, so the newest call stands alone.
    fn replace_requests(&mut self, request: Request) {
        self.requests.retain(|earlier| earlier.slot() != request.slot());
        self.requests.push(request);
    }

    pub fn seek(&mut self, slot: NameId, time: f32, sweep: bool) -> Result<()> {
        ensure!(time >= 0.0 && in_range(time), InvalidArgument, "the time is {time}, but must be finite and 0 or more");
        ensure!(self.requests.len() < MAX_REQUESTS, LimitExceeded, "at most {MAX_REQUESTS} seeks can wait for a frame");
        let slot = program_of(&self.graph).slot(slot)?;
        let coming = self.requests.iter().any(|it| matches!(it, Request::Play { play, .. } if play.slot == slot));
        ensure!(coming || self.playing(slot)?.is_some(), NotFound, "nothing is playing in the slot");
        self.requests.push(Request::Seek { slot, time, sweep });
        Ok(())
    }

    /// The name and time of what is current in a slot.
    pub fn playing(&self, slot: NameId) -> Result<Option<(NameId, f32)>> {
        let tree = self.tree();
        let player = tree.in_slot(tree.program.slot(slot)?).and_then(|at| self.lives[at].player());
        Ok(player.map(|player| (NameId::of(player.source.get(tree.program).name()), player.head.time as f32)))
    }

    /// How much of the graph's result a state of this name gives, summed over the machines that have one.
    pub fn state_weight(&self, state: NameId) -> Result<f32> {
        let (tree, nodes) = (self.tree(), &self.tree().program.nodes);
        let states = nodes.iter().filter(|node| node.state != NameId::NONE);
        if !states.clone().any(|node| node.state == state) {
            return Err(not_among("state", state, states.map(|node| node.label.as_str())));
        }
        let named = (0..self.lives.len()).filter(|&at| tree.node(at).is_some_and(|node| node.state == state));
        Ok(named.fold(0.0, |sum, at| sum + tree.weight(at)))
    }

    /// This frame's root motion, in world space.
    pub fn wanted_motion(&self) -> (Vec3, Quat) {
        self.wanted
    }

    /// Replaces what the next pose phase moves the base by.
    pub fn grant_motion(&mut self, motion: (Vec3, Quat)) {
        self.granted = Some(motion);
    }

    #[inline]
    pub fn take_motion(&mut self) -> Option<(Vec3, Quat)> {
        self.granted.take()
    }

    pub fn set_host_moves(&mut self, host_moves: bool) {
        self.host_moves = host_moves;
    }
}

impl Source {
    pub fn check(&self, program: &Program, skeleton: &Skeleton) -> Result<()> {
        let clip = &self.get(program).clip;
        skeleton.check_layout(clip.skeleton(), format_args!("clip \"{}\"", clip.name()))
    }
}
