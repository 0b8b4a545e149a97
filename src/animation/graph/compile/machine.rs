//! Compiling state machines.

use super::nodes::Site;
use super::{Compiler, Scope};
use crate::animation::graph::expression::Type;
use crate::animation::graph::format::{BlendFormat, Formula, Gate, MachineFormat, NodeFormat, TransitionFormat};
use crate::animation::graph::program::{Kind, Machine, Way};
use crate::base::error::{Error, Result, error};
use crate::base::limits::{MAX_GRAPH_NODES, in_range};
use crate::base::name::NameId;
use crate::base::sort::Sort;

impl Compiler {
    pub(super) fn machine(&mut self, scope: &Scope, format: &MachineFormat, site: &Site, index: u32) -> Result<Kind> {
        let names: Vec<&str> = format.states.keys().map(String::as_str).collect();
        let find = |path: String, name: &str| {
            let unknown = |_| Error::unknown_name("state", name, names.iter().copied());
            scope.place(path, names.binary_search(&name).map_err(unknown))
        };
        if format.transitions.len() > MAX_GRAPH_NODES / 4 {
            return scope
                .fail(&site.path, error!(LimitExceeded, "a machine has at most {} transitions", MAX_GRAPH_NODES / 4));
        }
        let mut states = Vec::new();
        for (name, state) in &format.states {
            let child =
                Site { label: name.clone(), ..site.child(index, &format!("machine.states.{name}"), &["transition"]) };
            states.push(self.state(scope, name, &state.0, child)?);
        }
        let start = states[find(format!("{}.machine.start", site.path), &format.start)?];
        let (mut ways, mut exits, mut bridges) = (Vec::new(), vec![Vec::new(); states.len()], Vec::new());
        let mut order: Vec<(usize, &TransitionFormat)> = format.transitions.iter().enumerate().collect();
        order.order_by_key(|(_, transition)| std::cmp::Reverse(transition.priority));
        for (place, transition) in order {
            let path = format!("{}.machine.transitions[{place}]", site.path);
            let target = find(format!("{path}.to"), &transition.to)?;
            let sources: Vec<usize> = match &transition.from {
                Some(from) => from.0.iter().map(|name| find(format!("{path}.from"), name)).collect::<Result<_>>()?,
                None => (0..states.len()).filter(|&state| state != target).collect(),
            };
            self.spend(scope, &path, size_of::<Way>() + path.len() + 4 * sources.len())?;
            sources.into_iter().for_each(|state| exits[state].push(ways.len() as u32));
            let Some(clip) = &transition.via else {
                ways.push(self.way(scope, transition, &path, states[target])?);
                continue;
            };
            // A bridge is a state of its own, which leaves for the target at its cut.
            let bridge = Site { path: format!("{path}.via"), ..site.child(index, &format!("via[{place}]"), &[]) };
            let bridge = self.state(scope, clip, &NodeFormat::from(clip.clone()), bridge)?;
            let way = self.way(scope, transition, &path, bridge)?;
            let (to, reason) = (states[target], format!("after the bridge {clip}"));
            let onward = blend(transition).over(self.program.nodes[to as usize].transition);
            let onward =
                Way { to, gate: Some(Gate::Cut), transition: onward, start: way.start, reason, ..Way::default() };
            ways.extend([Way { start: 0.0, ..way }, onward]);
            bridges.push((target, ways.len() as u32 - 1));
        }
        // Whatever would leave its target regardless of time interrupts a bridge.
        for (target, onward) in bridges {
            self.spend(scope, &site.path, 4 * exits[target].len())?;
            let at_once = |way: &&u32| ways[**way as usize].gate.is_none() && ways[**way as usize].after == 0.0;
            exits.push(exits[target].iter().filter(at_once).copied().chain([onward]).collect());
        }
        Ok(Kind::Machine(Box::new(Machine { start, ways, exits })))
    }

    fn state(&mut self, scope: &Scope, name: &str, format: &NodeFormat, site: Site) -> Result<u32> {
        let index = self.node(scope, format, site)?;
        let node = &mut self.program.nodes[index as usize];
        (node.state, node.label) = (NameId::of(name), name.into());
        Ok(index)
    }

    fn way(&mut self, scope: &Scope, format: &TransitionFormat, path: &str, to: u32) -> Result<Way> {
        let when =
            format.when.as_ref().map(|when| self.formula(scope, format_args!("{path}.when"), when, Type::Condition));
        let when = when.transpose()?;
        let triggers = self.triggers(when.as_ref());
        let (after, start) = (format.after.unwrap_or(0.0), format.start);
        if let Some((key, seconds)) =
            [("after", after), ("start", start)].into_iter().find(|it| it.1 < 0.0 || !in_range(it.1))
        {
            return scope
                .fail(format_args!("{path}.{key}"), error!(InvalidData, "{seconds} s is negative or too long"));
        }
        for (key, name) in [("on", &format.on), ("during", &format.during)] {
            scope
                .awaited
                .borrow_mut()
                .extend(name.iter().map(|name| (name.clone(), key == "during", format!("{path}.{key}"))));
        }

        let transition = blend(format).over(self.program.nodes[to as usize].transition);
        scope.place(format_args!("{path}.seconds"), transition.check())?;
        let reasons = [
            format
                .when
                .as_ref()
                .map(|when| if let Formula::Text(text) = when { format!("when {text}") } else { "always".into() }),
            format.after.map(|seconds| format!("after {seconds} s")),
            format.at.map(|gate| if gate == Gate::Cut { "at the cut" } else { "at the end" }.into()),
            format.on.as_ref().map(|event| format!("on {event}")),
            format.during.as_ref().map(|window| format!("during {window}")),
        ];
        let reason = reasons.into_iter().flatten().collect::<Vec<String>>().join(", ");
        if reason.is_empty() {
            return scope
                .fail(path, error!(InvalidData, "a transition needs a condition: when, after, at, on or during"));
        }
        self.spend(scope, path, 2 * reason.len())?;
        let [on, during] = [&format.on, &format.during].map(|name| name.as_deref().map(NameId::of));
        Ok(Way { to, when, triggers, after, gate: format.at, on, during, transition, start, reason })
    }
}

fn blend(format: &TransitionFormat) -> BlendFormat {
    BlendFormat { mode: format.mode, seconds: format.seconds, ease: format.ease }
}
