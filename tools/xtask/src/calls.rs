//! The C calls, with their parameters grouped by the header's conventions. The C++ and C# layers are written from this.

use crate::Result;
use crate::topics::Topic;

/// The word that parts a call's subject from the rest of its name.
const VERBS: &[&str] = &[
    "add", "answer", "attach", "bake", "begin", "borrow", "cancel", "capture", "cast", "check", "clear", "cook",
    "correct", "create", "deform", "destroy", "detach", "drive", "end", "find", "fit", "force", "generate", "get",
    "hash", "hit", "init", "list", "load", "locate", "move", "order", "play", "propose", "push", "release", "remove",
    "replace", "restore", "retarget", "run", "sample", "save", "search", "seek", "set", "shift", "snapshot", "step",
    "stop", "teleport", "update", "veto", "write",
];

/// Calls that each layer has in a form of its own: as part of an owner, or without crossing at all.
pub const OWNED: &[&str] = &["sinew_world_create", "sinew_world_destroy", "sinew_asset_release", "sinew_name_hash"];
/// Calls whose assets stay their file's.
pub const LENDING: &[&str] = &["sinew_asset_find"];

/// One exported function.
pub struct Call {
    /// As in C.
    pub name: String,
    pub comment: Vec<String>,
    /// Each C parameter's name and type, and the type that it returns, as written in Rust.
    pub raw: Vec<(String, String)>,
    pub returns: String,
    /// `None` if they follow no convention, or it returns no status. Each layer then has a version of its own.
    pub parameters: Option<Vec<Parameter>>,
}

/// One or more of a call's C parameters that stand for one thing.
#[derive(Clone)]
pub struct Parameter {
    pub name: String,
    /// The Rust name of its type, or of what it points to.
    pub item: String,
    pub kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Value,
    /// A `u32` that is 0 or 1.
    Flag,
    Text,
    /// One item to read. The call's comment says whether it may be null.
    In,
    /// One item to write.
    Out,
    /// The same, followed by its size.
    Info,
    /// A pointer, a count, and perhaps a stride.
    Array {
        strided: bool,
    },
    /// A pointer and a stride, with as many items as the call's first array.
    Companion {
        written: bool,
    },
    /// A pointer, a capacity, perhaps a stride, and where the count that is needed goes.
    Buffer {
        strided: bool,
    },
}

impl Call {
    /// Whether its first parameter is a world, of which it is then a method.
    pub fn is_on_world(&self) -> bool {
        self.parameters
            .iter()
            .flatten()
            .next()
            .is_some_and(|first| first.item == "SinewWorld" && first.kind == Kind::Value)
    }

    /// Whether a sentence of its comment says that a parameter may be null.
    pub fn allows_null(&self, name: &str) -> bool {
        self.comment.join(" ").split(". ").any(|sentence| sentence.contains("null") && sentence.contains(name))
    }

    /// Its name with the verb first. The subject is left out where the world or an object goes without saying.
    pub fn words(&self) -> Result<Vec<&str>> {
        let words: Vec<&str> = self.name.split('_').skip(1).collect();
        let verb = (1..words.len()).find(|&at| VERBS.contains(&words[at]));
        let verb = verb.ok_or_else(|| format!("{} has no verb that tools/xtask/src/calls.rs lists", self.name))?;
        let implied = self.is_on_world()
            && ["world", "object", "objects"].contains(&words[0])
            && !["create", "destroy"].contains(&words[verb]);
        Ok([&words[verb..=verb], &words[usize::from(implied)..verb], &words[verb + 1..]].concat())
    }
}

/// The calls of a topic, in their order.
pub fn of(topic: &Topic) -> Vec<Call> {
    let items = topic.source().split("\n\n").filter(|item| item.contains("#[unsafe(no_mangle)]"));
    let call = |item: &str| {
        let (name, rest) = item.split_once("extern \"C\" fn ")?.1.split_once('(')?;
        let (list, rest) = rest.split_once(')')?;
        let raw: Vec<(&str, &str)> = list.split(',').filter_map(|it| it.trim().split_once(": ")).collect();
        let comment = item.lines().filter_map(|line| line.strip_prefix("///")).map(|line| line.trim().into()).collect();
        // A body may have blank lines, and so go on past this item.
        let body = topic.source().split_once(&format!("fn {name}("))?.1.split("\n}").next()?;
        let parameters = grouped(&raw, body).filter(|_| rest.starts_with(" -> SinewStatus"));
        let returns = rest.strip_prefix(" -> ")?.split(" {").next()?.into();
        let raw = raw.into_iter().map(|(name, declared)| (name.into(), declared.into())).collect();
        Some(Call { name: name.into(), comment, raw, returns, parameters })
    };
    items.filter_map(call).collect()
}

fn grouped(mut raw: &[(&str, &str)], body: &str) -> Option<Vec<Parameter>> {
    let mut parameters: Vec<Parameter> = Vec::new();
    while let [(name, declared), rest @ ..] = raw {
        let next = |index: usize, endings: &[&str]| {
            rest.get(index).is_some_and(|(name, _)| endings.iter().any(|ending| name.ends_with(ending)))
        };
        let (written, item) = (declared.starts_with("*mut "), declared.rsplit(' ').next()?);
        let arrays = parameters.iter().filter(|it| matches!(it.kind, Kind::Array { .. })).count();
        let (kind, used) = match () {
            () if declared.starts_with("Option<") || ["SinewParallelFor", "SinewAllocate"].contains(declared) => {
                return None;
            }
            () if !declared.starts_with('*') && body.contains(&format!("flag(\"{name}\"")) => (Kind::Flag, 0),
            () if !declared.starts_with('*') => (Kind::Value, 0),
            () if *declared == "*const c_char" => (Kind::Text, 0),
            () if next(0, &["stride"]) && arrays == 1 => (Kind::Companion { written }, 1),
            () if written && next(0, &["capacity"]) => {
                let strided = next(1, &["stride"]);
                (Kind::Buffer { strided }, 2 + usize::from(strided))
            }
            () if written && name.starts_with("out_") && next(0, &["_size"]) && rest[0].1 == "u32" => (Kind::Info, 1),
            () if written && name.starts_with("out_") => (Kind::Out, 0),
            () if !written && next(0, &["count", "size"]) && rest[0].1 == "u32" => {
                let strided = next(1, &["stride"]);
                (Kind::Array { strided }, 1 + usize::from(strided))
            }
            // A number by its address is an array of some other length, and no single item.
            () if !written && item.starts_with("Sinew") && !next(0, &["stride"]) => (Kind::In, 0),
            () => return None,
        };
        let short = name.strip_prefix("out_").unwrap_or(name);
        let name = if parameters.iter().any(|it| it.name == short) { format!("new_{short}") } else { short.into() };
        parameters.push(Parameter { name, item: item.into(), kind });
        raw = rest.get(used..)?;
    }
    Some(parameters)
}

/// Refuses a layer whose own source does not mention a call that could not be generated.
pub fn check_hand_written<'a>(calls: impl Iterator<Item = &'a Call>, source: &str, file: &str) -> Result<()> {
    let is_missing = |call: &&Call| !call.name.ends_with("_desc_init") && !source.contains(&call.name);
    let missing: Vec<&str> = calls.filter(is_missing).map(|call| call.name.as_str()).collect();
    if missing.is_empty() {
        return Ok(());
    }
    Err(format!("these follow no convention, so {file} needs its own version of: {}", missing.join(", ")).into())
}
