//! From a graph's JSON to its [`Program`]. Every refusal names its place in the file.

mod gait;
mod machine;
mod matching;
mod nodes;
mod parameters;

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::sync::Arc;

use self::nodes::Site;
use super::expression::{Expression, Type};
use super::format::{Formula, GraphFormat, MoveFormat, PlayMode};
use super::moves::Defaults;
use super::program::{Kind, MAX_TRACKS, NONE, ParameterKind, Program};
use super::recipe::Sources;
use super::{Move, Transition};
use crate::base::asset::AssetType;
use crate::base::error::{Error, Result, error};
use crate::base::json::JsonDocument;
use crate::base::name::NameId;
use crate::base::sort::Sort;
use crate::rig::mirror::MirrorTable;
use crate::rig::{Clip, JointMask, Skeleton, sides};

/// An instance sets aside room for at most this many live nodes, and grows if it ever needs more.
const MOST_RESERVED: usize = 128;
/// What compiling may take, in bytes or in work that is about as dear. Subgraphs are written out at each use, so a
/// small file could otherwise claim any amount.
const BUDGET: usize = 1 << 27;

/// One file: the graph's own, or that of a graph that it holds.
struct Scope<'a, 'b> {
    format: &'a GraphFormat,
    document: &'a JsonDocument,
    sources: RefCell<&'a mut Sources<'b>>,
    /// The index of each clip name that has been resolved.
    moves: RefCell<BTreeMap<String, u32>>,
    /// The `nodes` that have been compiled, and those that are being.
    used: RefCell<(BTreeSet<String>, Vec<String>)>,
    /// Each event that a transition waits for, whether it must be a window, and where it is named.
    awaited: RefCell<Vec<(String, bool, String)>>,
}

impl<'a, 'b> Scope<'a, 'b> {
    fn new(format: &'a GraphFormat, document: &'a JsonDocument, sources: &'a mut Sources<'b>) -> Self {
        Self {
            format,
            document,
            sources: RefCell::new(sources),
            moves: RefCell::default(),
            used: RefCell::default(),
            awaited: RefCell::default(),
        }
    }

    fn fail<T>(&self, path: impl Display, error: Error) -> Result<T> {
        Err(self.document.at(path, error))
    }

    fn place<T>(&self, path: impl Display, result: Result<T>) -> Result<T> {
        result.or_else(|error| self.fail(path, error))
    }

    fn transition(&self) -> Transition {
        self.format.transition.over(Transition::default())
    }
}

struct Compiler {
    program: Program,
    skeleton: Option<Arc<Skeleton>>,
    /// Each sync group's name, or the id of the blend space that owns it.
    groups: Vec<u64>,
    /// Of the [`BUDGET`].
    spent: Cell<usize>,
}

pub(super) fn compile(
    format: &GraphFormat,
    document: &JsonDocument,
    sources: &mut Sources,
) -> Result<(Program, Arc<Skeleton>)> {
    let scope = Scope::new(format, document, sources);
    let mut compiler = Compiler { program: Program::BARE, skeleton: None, groups: Vec::new(), spent: Cell::new(0) };
    compiler.declare(&scope)?;
    compiler.node(&scope, &format.root.0, Site::root("root"))?;
    // What nothing uses yet is checked too, and then dropped.
    let (count, slots) = (compiler.program.nodes.len(), compiler.program.slots.len());
    for (name, node) in &format.nodes {
        if !scope.used.borrow().0.contains(name) {
            compiler.node(&scope, &node.0, Site::root(&format!("nodes.{name}")))?;
            compiler.program.nodes.truncate(count);
            compiler.program.slots.truncate(slots);
        }
    }
    format.masks.keys().try_for_each(|name| compiler.mask(&scope, name, "masks").map(drop))?;
    compiler.check_awaited(&scope)?;
    compiler.finish(&scope)
}

impl Compiler {
    fn spend(&self, scope: &Scope, path: impl Display, bytes: usize) -> Result<()> {
        self.spent.set(self.spent.get().saturating_add(bytes));
        if self.spent.get() <= BUDGET {
            return Ok(());
        }
        scope.fail(path, error!(LimitExceeded, "with its subgraphs written out at each use, the graph is too large"))
    }

    /// Takes a file's skeleton, parameters and clips.
    fn declare(&mut self, scope: &Scope) -> Result<()> {
        scope.place("transition.seconds", scope.transition().check())?;
        if let Some(name) = &scope.format.skeleton {
            let skeleton = scope.place("skeleton", scope.sources.borrow_mut().get(name))?;
            scope.place("skeleton", self.adopt(&skeleton, "it"))?;
        }
        for (name, format) in &scope.format.parameters {
            self.parameter(scope, name, &format.0)?;
        }
        scope.format.clips.keys().try_for_each(|name| self.find_move(scope, name, "clips").map(drop))
    }

    fn adopt(&mut self, skeleton: &Arc<Skeleton>, what: impl Display) -> Result<()> {
        let fits = self.skeleton.get_or_insert_with(|| skeleton.clone()).check_layout(skeleton, what);
        fits.map_err(|error| error!(Mismatch, "{error} (if models share clip names, give the graph a \"skeleton\")"))
    }

    fn skeleton(&self, scope: &Scope) -> Result<Arc<Skeleton>> {
        let unknown = || error!(InvalidData, "no clip says which skeleton the graph is for: give it a \"skeleton\"");
        scope.place("", self.skeleton.clone().ok_or_else(unknown))
    }

    fn formula(&self, scope: &Scope, path: impl Display, formula: &Formula, wanted: Type) -> Result<Expression> {
        if let Formula::Text(text) = formula {
            self.spend(scope, &path, size_of::<Expression>() * text.len())?;
        }
        scope.place(path, Expression::parse(formula, wanted, &self.program.parameters))
    }

    /// The triggers that a condition uses up.
    fn triggers(&self, condition: Option<&Expression>) -> Vec<usize> {
        let mut triggers = Vec::new();
        condition.iter().for_each(|it| it.visit_parameters(&mut |index| triggers.push(index)));
        triggers.retain(|&index| self.program.parameters[index].kind == ParameterKind::Trigger);
        triggers
    }

    /// The index of one of `clips`, or else of a move or a clip in the library.
    fn find_move(&mut self, scope: &Scope, name: &str, path: &str) -> Result<u32> {
        if let Some(&index) = scope.moves.borrow().get(name) {
            return Ok(index);
        }
        let (format, mut sources, plain) = (scope.format, scope.sources.borrow_mut(), MoveFormat::default());
        let declared = format.clips.get(name).map(|declared| &declared.0);
        let path = if declared.is_some() { format!("clips.{name}") } else { path.into() };
        let found = match declared.is_none().then(|| sources.get::<Move>(name)) {
            Some(Ok(found)) => found,
            _ => {
                let settings = declared.unwrap_or(&plain);
                let clip_name = settings.clip.as_deref().unwrap_or(name);
                let clip = sources.clip_for(clip_name, self.skeleton.as_deref()).or_else(|_| {
                    let mut known =
                        sources.names(if declared.is_some() { &[Clip::KIND] } else { &[Clip::KIND, Move::KIND] });
                    known.extend(format.clips.keys().filter(|_| declared.is_none()).cloned());
                    scope.fail(&path, Error::unknown_name("clip", clip_name, known.iter().map(String::as_str)))
                })?;
                let defaults = Defaults {
                    transition: scope.transition(),
                    root_motion: format.root_motion,
                    feet: format.feet.as_ref(),
                };
                let at = |key: &str, error| match key.starts_with("feet") && settings.feet.is_none() {
                    true => scope.document.at(key, error),
                    false => scope.document.at(format_args!("{path}.{key}"), error),
                };
                Arc::new(Move::new(name, &clip, settings, &defaults, &at)?)
            }
        };
        scope.place(&path, self.adopt(found.clip.skeleton(), format_args!("clip \"{}\"", found.clip.name())))?;
        let index = self.program.moves.len() as u32;
        self.program.moves.push((NameId::of(name), found));
        scope.moves.borrow_mut().insert(name.into(), index);
        Ok(index)
    }

    /// One of `masks`, or else a mask in the library.
    fn mask(&mut self, scope: &Scope, name: &str, path: &str) -> Result<Arc<JointMask>> {
        let Some(branches) = scope.format.masks.get(name) else {
            let mut sources = scope.sources.borrow_mut();
            let mask = sources.get::<JointMask>(name).or_else(|_| {
                let known = sources.names(&[JointMask::KIND]);
                scope.fail(
                    path,
                    Error::unknown_name("mask", name, scope.format.masks.keys().chain(&known).map(String::as_str)),
                )
            })?;
            scope.place(path, self.adopt(mask.skeleton(), format_args!("mask \"{name}\"")))?;
            return Ok(mask);
        };
        let skeleton = self.skeleton(scope)?;
        self.spend(scope, path, 16 * skeleton.joint_count() + 64 * branches.len())?;
        for joint in branches.keys() {
            scope.place(format_args!("masks.{name}.{joint}"), skeleton.joint_index(joint))?;
        }
        let branches: Vec<(&str, f32)> = branches.iter().map(|(joint, &weight)| (joint.as_str(), weight)).collect();
        scope.place(format_args!("masks.{name}"), JointMask::from_branches(name, &skeleton, &branches))
    }

    fn check_awaited(&self, scope: &Scope) -> Result<()> {
        let (mut events, mut windows) = ([&["footstep"], self.program.generated_feet()].concat(), Vec::new());
        for (_, played) in &self.program.moves {
            let is_window = |name: &&str| played.timeline.windows.iter().any(|it| it.name == NameId::of(name));
            events.extend(played.event_names());
            windows.extend(played.event_names().filter(is_window));
        }
        for (name, window_only, path) in scope.awaited.borrow().iter() {
            let (what, known) = if *window_only { ("window", &windows) } else { ("event", &events) };
            let Some(searched) = known.iter().position(|known| known == name) else {
                return scope.fail(path, Error::unknown_name(what, name, known.iter().copied()));
            };
            self.spend(scope, path, searched / 8)?;
        }
        Ok(())
    }

    fn finish(mut self, scope: &Scope) -> Result<(Program, Arc<Skeleton>)> {
        let skeleton = self.skeleton(scope)?;
        if let Some(range @ [slowest, fastest]) = scope.format.match_range {
            if !(0.0 <= slowest && slowest <= fastest) {
                return scope.fail("match_range", error!(InvalidData, "it must rise, from 0 or more"));
            }
            self.program.match_range = range;
        }
        let mirror = self.mirror_table(scope, &skeleton)?;
        self.leave_out_of_groups();
        let program = &mut self.program;
        program.mirror = program.nodes.iter().any(|node| node.mirror.is_some()).then_some(mirror);
        program.by_id = program.nodes.iter().enumerate().map(|(index, node)| (node.id, index as u32)).collect();
        program.by_id.order_in_place(|&it| it);
        program.most_curves = curve_names(program).len();
        let mut most = vec![0; program.nodes.len()];
        for (index, node) in program.nodes.iter().enumerate().rev() {
            let sizes = node.children.iter().map(|&child| most[child as usize]);
            let below = match node.kind {
                Kind::Machine(_) | Kind::Select(_) | Kind::Slot(_) => MAX_TRACKS * sizes.max().unwrap_or(1),
                _ => sizes.sum(),
            };
            most[index] = MOST_RESERVED.min(1 + below);
        }
        program.most_live = most[0];
        Ok((self.program, skeleton))
    }

    /// Only loops keep in step. One with no markers, such as an idle, would drag the pace of those that have them.
    fn leave_out_of_groups(&mut self) {
        let Program { nodes, moves, .. } = &mut self.program;
        let mut marked = vec![false; self.groups.len()];
        for settled in [false, true] {
            for node in nodes.iter_mut().filter(|node| node.group != NONE) {
                marked[node.group as usize] |= matches!(node.kind, Kind::Gait(_));
                let Kind::Clip(index) = node.kind else { continue };
                let (played, marked) = (&moves[index as usize].1, &mut marked[node.group as usize]);
                if played.mode != PlayMode::Loop || (settled && *marked && !played.timeline.has_markers) {
                    node.group = NONE;
                } else {
                    *marked |= played.timeline.has_markers;
                }
            }
        }
    }

    fn mirror_table(&mut self, scope: &Scope, skeleton: &Skeleton) -> Result<MirrorTable> {
        let mut pairs = sides::joint_pairs(skeleton);
        for (left, right) in &scope.format.mirror_pairs {
            let find = |name| scope.place(format_args!("mirror_pairs.{left}"), skeleton.joint_index(name));
            let named = [find(left)?, find(right)?];
            pairs.retain(|pair| !named.contains(&pair.0) && !named.contains(&pair.1));
            pairs.push(named.into());
        }
        let symmetric = scope.format.mirror_pose.as_ref().map(|name| self.find_move(scope, name, "mirror_pose"));
        let symmetric = symmetric.transpose()?.map(|index| &self.program.moves[index as usize].1);
        let symmetric = symmetric.map(|played| played.clip.local_pose(played.start));
        Ok(MirrorTable::new(skeleton, &pairs, symmetric.as_deref(), &curve_names(&self.program)))
    }
}

fn curve_names(program: &Program) -> Vec<&str> {
    let matched = program.match_rules().flat_map(|rule| rule.settings.database.curve_names());
    program
        .moves
        .iter()
        .flat_map(|entry| entry.1.clip.curve_names())
        .chain(matched)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}
