//! Compiling nodes other than state machines.

use glam::Vec2;

use super::{Compiler, Scope};
use crate::animation::graph::Graph;
use crate::animation::graph::base_space::Seam;
use crate::animation::graph::expression::{Expression, Type};
use crate::animation::graph::format::{Formula, GraphFormat, NameOr, NodeFormat, SpaceFormat};
use crate::animation::graph::program::{Kind, LayerRule, NONE, Node};
use crate::animation::graph::space::Space;
use crate::base::error::{Error, Result, error};
use crate::base::limits::{MAX_GRAPH_DEPTH, MAX_GRAPH_NODES, all_in_range};
use crate::base::name::NameId;

const MAX_CHILDREN: usize = 64;

/// Where a node stands.
#[derive(Clone)]
pub(super) struct Site {
    /// In its file.
    pub path: String,
    pub id: u64,
    pub parent: u32,
    pub depth: usize,
    /// What explanations call it, unless it has a name.
    pub label: String,
    /// The sync group that it inherits: `Some(NONE)` if syncing is turned off.
    pub group: Option<u32>,
    /// The keys that its parent reads from it.
    pub keys: &'static [&'static str],
}

impl Site {
    pub fn root(path: &str) -> Self {
        Self { path: path.into(), id: 0, parent: NONE, depth: 0, label: "graph".into(), group: None, keys: &[] }
    }

    /// The site of a child of the node `parent`, which stands here.
    pub fn child(&self, parent: u32, step: &str, keys: &'static [&'static str]) -> Self {
        let (path, id) = (format!("{}.{step}", self.path), NameId::of(&format!("{}/{step}", self.id)).0);
        Self { path, id, parent, depth: self.depth + 1, keys, ..self.clone() }
    }
}

impl Compiler {
    /// Adds a node and all below it, and gives its index.
    pub(super) fn node(&mut self, scope: &Scope, format: &NodeFormat, mut site: Site) -> Result<u32> {
        check_keys(scope, format, &site)?;
        if site.depth > MAX_GRAPH_DEPTH || self.program.nodes.len() >= MAX_GRAPH_NODES {
            let limits = format!("at most {MAX_GRAPH_NODES} nodes, {MAX_GRAPH_DEPTH} deep");
            return scope
                .fail(&site.path, error!(LimitExceeded, "with its subgraphs written out, a graph has {limits}"));
        }
        site.label = format.name.clone().unwrap_or(site.label);
        let requests = format.requests.iter().flat_map(|all| &all.0).map(|request| 64 + request.len());
        self.spend(
            scope,
            &site.path,
            2 * size_of::<Node>() + site.path.len() + site.label.len() + requests.sum::<usize>(),
        )?;
        site.group = match &format.sync {
            Some(Formula::Text(name)) => Some(self.group(NameId::of(name).0)),
            Some(Formula::Bool(false)) => Some(NONE),
            Some(Formula::Bool(true)) => Some(self.group(site.id)),
            Some(Formula::Number(_)) => {
                return scope
                    .fail(format_args!("{}.sync", site.path), error!(InvalidData, "it must be a name, true or false"));
            }
            None if format.blend.is_some() && site.group.is_none() => Some(self.group(site.id)),
            None => site.group,
        };
        let formula = |key: &str, formula: &Option<Formula>, wanted| {
            formula.as_ref().map(|it| self.formula(scope, format_args!("{}.{key}", site.path), it, wanted)).transpose()
        };
        let request = |text: &str| {
            text.split_once('/').map_or((text.into(), NameId::NONE), |(kind, role)| (kind.into(), role.into()))
        };
        let node = Node {
            id: site.id,
            parent: site.parent,
            place: 0,
            children: Vec::new(),
            kind: Kind::Empty,
            label: site.label.clone(),
            state: NameId::NONE,
            transition: scope.transition(),
            speed: formula("speed", &format.speed, Type::Number)?,
            match_speed: formula("match_speed", &format.match_speed, Type::Number)?,
            mirror: formula("mirror", &format.mirror, Type::Condition)?,
            requests: format.requests.iter().flat_map(|all| &all.0).map(|it| (request(it), it.clone())).collect(),
            interaction: format.interaction == Some(true),
            ragdoll: format.ragdoll,
            group: site.group.unwrap_or(NONE),
        };
        let index = self.program.nodes.len() as u32;
        let place = self.program.nodes.get_mut(site.parent as usize).map_or(0, |parent| {
            parent.children.push(index);
            parent.children.len() as u32 - 1
        });
        self.program.nodes.push(Node { place, ..node });
        let kind = self.kind(scope, format, &site, index)?;
        let nodes = &mut self.program.nodes;
        let inner = match (&kind, &nodes[index as usize].children[..]) {
            (Kind::Clip(played), _) => self.program.moves[*played as usize].1.transition,
            (Kind::Mix(_), [only]) => nodes[*only as usize].transition,
            _ => scope.transition(),
        };
        let node = &mut nodes[index as usize];
        (node.kind, node.transition) = (kind, format.transition.unwrap_or_default().over(inner));
        scope.place(format_args!("{}.transition.seconds", site.path), node.transition.check())?;
        Ok(index)
    }

    fn group(&mut self, key: u64) -> u32 {
        self.groups.iter().position(|&known| known == key).unwrap_or_else(|| {
            self.groups.push(key);
            self.groups.len() - 1
        }) as u32
    }

    fn kind(&mut self, scope: &Scope, format: &NodeFormat, site: &Site, index: u32) -> Result<Kind> {
        if let Some(name) = &format.clip {
            self.find_move(scope, name, &site.path).map(Kind::Clip)
        } else if let Some(space) = &format.blend {
            self.space(scope, space, site, index)
        } else if let Some(parts) = &format.mix {
            let parts = self.children(scope, parts.iter().map(|it| &it.0), site, index, ("mix", &["weight"]))?;
            parts.iter().map(|(part, path)| self.weight(scope, part, path)).collect::<Result<_>>().map(Kind::Mix)
        } else if let Some(layers) = &format.layers {
            self.layers(scope, layers, site, index)
        } else if let Some(options) = &format.select {
            self.select(scope, options, site, index)
        } else if let Some(machine) = &format.machine {
            self.machine(scope, machine, site, index)
        } else if let Some(matching) = &format.matching {
            self.matching(scope, matching, &site.path)
        } else if let Some(gait) = &format.gait {
            self.gait(scope, gait, &site.path)
        } else if let Some(name) = &format.slot {
            if !self.program.slots.iter().any(|slot| slot.1 == *name) {
                self.program.slots.push((NameId::of(name), name.clone()));
            }
            self.program.nodes[index as usize].label = format!("slot {name}");
            Ok(Kind::Slot(NameId::of(name)))
        } else if let Some(name) = &format.used {
            self.subgraph(scope, name, site, index).map(|()| Kind::Mix(vec![Expression::Constant(1.0)]))
        } else if let Some(name) = &format.graph {
            self.other_graph(scope, name, site, index).map(|()| Kind::Mix(vec![Expression::Constant(1.0)]))
        } else {
            Ok(Kind::Empty)
        }
    }

    /// Compiles a list of nodes, and gives each with its path.
    fn children<'f>(
        &mut self,
        scope: &Scope,
        formats: impl ExactSizeIterator<Item = &'f NodeFormat>,
        site: &Site,
        parent: u32,
        (list, keys): (&str, &'static [&'static str]),
    ) -> Result<Vec<(&'f NodeFormat, String)>> {
        if !(1..=MAX_CHILDREN).contains(&formats.len()) {
            return scope.fail(
                format_args!("{}.{list}", site.path),
                error!(InvalidData, "it must hold 1 to {MAX_CHILDREN} nodes"),
            );
        }
        let compile = |(place, format)| {
            let is_base = list == "layers" && place == 0;
            let mut child = site.child(parent, &format!("{list}[{place}]"), if is_base { &[] } else { keys });
            if list == "layers" && !is_base {
                child.label = format!("{} layer {place}", site.label);
            }
            self.node(scope, format, child.clone()).map(|_| (format, child.path))
        };
        formats.enumerate().map(compile).collect()
    }

    fn weight(&self, scope: &Scope, format: &NodeFormat, path: &str) -> Result<Expression> {
        self.formula(
            scope,
            format_args!("{path}.weight"),
            format.weight.as_ref().unwrap_or(&Formula::Number(1.0)),
            Type::Number,
        )
    }

    fn space(&mut self, scope: &Scope, format: &SpaceFormat, site: &Site, index: u32) -> Result<Kind> {
        let (axes, by_path) = (&format.by.0, format!("{}.blend.by", site.path));
        if !(1..=2).contains(&axes.len()) {
            return scope.fail(by_path, error!(InvalidData, "a blend space has one axis or two"));
        }
        let axis = |axis: usize| {
            let formula = axes.get(axis).map_or(Formula::Number(0.0), |text| Formula::Text(text.clone()));
            self.formula(scope, &by_path, &formula, Type::Number)
        };
        let (by, mut points) = ([axis(0)?, axis(1)?], Vec::new());
        for (point, path) in self.children(scope, format.points.iter(), site, index, ("blend.points", &["at"]))? {
            let Some(at) = point.at.as_ref().map(|at| &at.0).filter(|at| at.len() == axes.len() && all_in_range(at))
            else {
                let needed = ["one number", "two numbers"][axes.len() - 1];
                return scope.fail(
                    format_args!("{path}.at"),
                    error!(InvalidData, "a point of this space needs an \"at\" of {needed}"),
                );
            };
            let at = Vec2::new(at[0], at.get(1).copied().unwrap_or(0.0));
            if points.contains(&at) {
                return scope
                    .fail(format_args!("{path}.at"), error!(InvalidData, "an earlier point is in the same place"));
            }
            points.push(at);
        }
        self.spend(scope, &site.path, points.len().pow(3))?;
        Ok(Kind::Space(Box::new(Space::new(&points)), Box::new(by)))
    }

    fn layers(&mut self, scope: &Scope, formats: &[NameOr<NodeFormat>], site: &Site, index: u32) -> Result<Kind> {
        let (list, mut rules) = (("layers", &["weight", "mask", "additive", "base_space"][..]), Vec::new());
        for (layer, path) in self.children(scope, formats.iter().map(|it| &it.0), site, index, list)? {
            let mask = layer.mask.as_ref().map(|name| self.mask(scope, name, &format!("{path}.mask"))).transpose()?;
            let reference =
                layer.additive.as_ref().map(|name| self.find_move(scope, name, &format!("{path}.additive")));
            let reference = reference.transpose()?;
            let hips = mask.as_ref().map_or(1.0, |mask| mask.weights()[mask.skeleton().root()]);
            let hips = if reference.is_some() { 0.0 } else { hips };
            let in_base_space = layer.base_space == Some(true);
            if in_base_space && reference.is_some() {
                return scope
                    .fail(format_args!("{path}.base_space"), error!(InvalidData, "an additive layer is always local"));
            }
            let seam = mask.as_deref().filter(|_| in_base_space).map(Seam::new);
            rules.push(LayerRule { seam, weight: self.weight(scope, layer, &path)?, mask, reference, hips });
        }
        Ok(Kind::Layers(rules))
    }

    fn select(&mut self, scope: &Scope, formats: &[NameOr<NodeFormat>], site: &Site, index: u32) -> Result<Kind> {
        let options =
            self.children(scope, formats.iter().map(|it| &it.0), site, index, ("select", &["when", "transition"]))?;
        let condition =
            |(place, (option, path)): (usize, &(&NodeFormat, String))| match (&option.when, place + 1 == options.len())
            {
                (Some(when), false) => self.formula(scope, format_args!("{path}.when"), when, Type::Condition),
                (None, true) => Ok(Expression::Constant(1.0)),
                _ => scope.fail(
                    path,
                    error!(InvalidData, "every option needs a \"when\", except the last, which is the fallback"),
                ),
            };
        let conditions = options.iter().enumerate().map(condition).collect::<Result<_>>()?;
        for (place, (option, _)) in options.iter().enumerate() {
            let child = self.program.nodes[index as usize].children[place];
            let name = [&option.name, &option.clip, &option.used, &option.graph].into_iter().flatten().next();
            self.program.nodes[child as usize].label = name.cloned().unwrap_or_else(|| format!("option {place}"));
        }
        Ok(Kind::Select(conditions))
    }

    fn subgraph(&mut self, scope: &Scope, name: &str, site: &Site, index: u32) -> Result<()> {
        let (nodes, path) = (&scope.format.nodes, format!("{}.use", site.path));
        let Some(format) = nodes.get(name) else {
            return scope.fail(path, Error::unknown_name("node", name, nodes.keys().map(String::as_str)));
        };
        let open = scope.used.borrow().1.clone();
        if let Some(first) = open.iter().position(|outer| outer == name) {
            let cycle = open[first..].join("\" uses \"");
            return scope.fail(
                path,
                error!(InvalidData, "the nodes form a cycle: \"{cycle}\" uses \"{name}\"; take one \"use\" out"),
            );
        }
        scope.used.borrow_mut().0.insert(name.into());
        scope.used.borrow_mut().1.push(name.into());
        let inner = Site { path: format!("nodes.{name}"), ..site.child(index, name, &[]) };
        self.node(scope, &format.0, inner)?;
        scope.used.borrow_mut().1.pop();
        Ok(())
    }

    fn other_graph(&mut self, scope: &Scope, name: &str, site: &Site, index: u32) -> Result<()> {
        let path = format!("{}.graph", site.path);
        let graph = scope.place(&path, scope.sources.borrow_mut().get::<Graph>(name))?;
        let (document, mut sources) = (&graph.recipe.document, graph.recipe.sources());
        self.spend(scope, &path, 32 * document.text().len())?;
        let format: GraphFormat = document.read()?;
        let inner = Scope::new(&format, document, &mut sources);
        scope.place(&path, self.declare(&inner))?;
        scope.place(
            &path,
            self.node(&inner, &format.root.0, Site { path: "root".into(), ..site.child(index, name, &[]) }),
        )?;
        Ok(())
    }
}

/// Refuses a node that is no kind or several, and keys that mean nothing where it stands.
fn check_keys(scope: &Scope, node: &NodeFormat, site: &Site) -> Result<()> {
    let kinds = [
        ("clip", node.clip.is_some()),
        ("blend", node.blend.is_some()),
        ("mix", node.mix.is_some()),
        ("layers", node.layers.is_some()),
        ("select", node.select.is_some()),
        ("machine", node.machine.is_some()),
        ("match", node.matching.is_some()),
        ("gait", node.gait.is_some()),
        ("slot", node.slot.is_some()),
        ("use", node.used.is_some()),
        ("graph", node.graph.is_some()),
        ("empty", node.empty == Some(true)),
    ];
    let given: Vec<&str> = kinds.iter().filter(|kind| kind.1).map(|kind| kind.0).collect();
    if given.len() != 1 {
        let (all, given) =
            (kinds.map(|kind| kind.0).join(", "), if given.is_empty() { "none".into() } else { given.join(" and ") });
        return scope.fail(&site.path, error!(InvalidData, "a node has exactly one of {all}; this has {given}"));
    }
    let placed = [
        ("at", node.at.is_some(), "a point of a blend space"),
        ("weight", node.weight.is_some(), "a part of a mix or a layer above the base"),
        ("mask", node.mask.is_some(), "a layer above the base"),
        ("additive", node.additive.is_some(), "a layer above the base"),
        ("base_space", node.base_space.is_some(), "a layer above the base"),
        ("when", node.when.is_some(), "an option of a select"),
        ("transition", node.transition.is_some(), "a state or an option of a select"),
    ];
    match placed.iter().find(|(key, given, _)| *given && !site.keys.contains(key)) {
        Some((key, _, owner)) => {
            scope.fail(format_args!("{}.{key}", site.path), error!(InvalidData, "only {owner} has this key"))
        }
        None => Ok(()),
    }
}
