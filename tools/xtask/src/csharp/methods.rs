//! The native declarations, and the safe form of every call that follows the conventions.

use std::fmt::Write;

use super::Api;
use super::descriptors::{class_name, has_class};
use super::names::{block, camel, native_type, pascal, summary, type_name};
use crate::Result;
use crate::calls::{self, Call, Kind, LENDING, OWNED, Parameter};

pub fn write_native(out: &mut String, api: &Api) -> Result<()> {
    let mut body = String::from(
        "#if (UNITY_IOS || UNITY_TVOS || UNITY_VISIONOS) && !UNITY_EDITOR\nprivate const string Name = \"__Internal\";\n\
         #else\nprivate const string Name = \"sinew\";\n#endif\n\n",
    );
    for Call { name, raw, returns, .. } in &api.calls {
        let list: Vec<_> =
            raw.iter().map(|(name, declared)| format!("{} {}", native_type(declared), camel(name))).collect();
        writeln!(body, "[DllImport(Name, CallingConvention = CallingConvention.Cdecl, ExactSpelling = true)]")?;
        writeln!(body, "public static extern {} {name}({});", native_type(returns), list.join(", "))?;
    }
    Ok(write!(
        out,
        "\n{}",
        block("/// <summary>The C calls, as sinew.h has them.</summary>\npublic static unsafe class Native", &body)
    )?)
}

pub fn write_safe(out: &mut String, api: &Api, hand_written: &str) -> Result<()> {
    let (mut library, mut world, mut others) = (String::new(), String::new(), Vec::new());
    for call in &api.calls {
        let is_safe = |it: &Parameter| !api.is_managed(&it.item) || (it.kind == Kind::In && has_class(api, &it.item));
        let parameters =
            call.parameters.as_ref().filter(|all| all.iter().all(is_safe) && !OWNED.contains(&&*call.name));
        let Some(parameters) = parameters else {
            others.push(call);
            continue;
        };
        let (out, parameters) =
            if call.is_on_world() { (&mut world, &parameters[1..]) } else { (&mut library, &parameters[..]) };
        let has_list = parameters.iter().any(|it| matches!(it.kind, Kind::Buffer { .. }) && it.item != "c_char");
        for grows in [false, true].into_iter().take(1 + usize::from(has_list)) {
            let mut method = Method { grows, ..Method::new(api, call) };
            parameters.iter().for_each(|parameter| method.add(parameter, parameters));
            method.write(out)?;
        }
    }
    calls::check_hand_written(others.into_iter(), hand_written, "bindings/csharp")?;
    write!(out, "\n{}", block("public static unsafe partial class Library", &library))?;
    Ok(write!(out, "\n{}", block("public sealed unsafe partial class World", &world))?)
}

/// One safe method, as its parameters are gone through.
struct Method<'a> {
    api: &'a Api,
    call: &'a Call,
    /// Whether its buffer is a list that grows, and not a slice.
    grows: bool,
    generic: bool,
    declared: Vec<String>,
    /// Statements before the call, and the `using` and `fixed` lines around it.
    before: String,
    around: String,
    passed: Vec<String>,
    /// What it gives: a type, a name and an expression. One is returned, and several are `out` parameters.
    results: Vec<[String; 3]>,
    /// The list that it fills.
    list: Option<String>,
}

impl<'a> Method<'a> {
    fn new(api: &'a Api, call: &'a Call) -> Self {
        let passed = if call.is_on_world() { vec!["Handle".into()] } else { Vec::new() };
        let (declared, before, around, results) = Default::default();
        Self { api, call, grows: false, generic: false, declared, before, around, passed, results, list: None }
    }

    /// The enum that a `u32` parameter takes.
    fn choice(&self, parameter: &Parameter) -> Option<String> {
        let group = format!("SINEW_{}_", parameter.name.to_uppercase());
        let group = [group.replace("S_", "_"), group].into_iter().rfind(|group| self.api.groups.contains(group));
        let named = group.map(|group| self.api.enum_name(&group));
        let described = self
            .api
            .enum_in(&self.call.comment)
            .filter(|_| ["which", "kind", "mode", "behavior"].contains(&&*parameter.name));
        named.or(described).filter(|_| parameter.item == "u32")
    }

    fn add(&mut self, parameter: &Parameter, all: &[Parameter]) {
        let (name, item) = (camel(&parameter.name), type_name(&parameter.item));
        let local = format!("_{}", parameter.name);
        let stride = |strided: bool, of: &str| if strided { format!(", {of}.Stride") } else { String::new() };
        let (declared, passed) = match parameter.kind {
            Kind::Value => match self.choice(parameter) {
                Some(choice) => (choice, format!("(uint){name}")),
                None => (item.into(), name.clone()),
            },
            Kind::Flag => ("bool".into(), format!("{name} ? 1u : 0u")),
            Kind::Text => {
                self.around += &format!("fixed (byte* {local} = Utf8.Bytes({name}))\n");
                ("string".into(), local)
            }
            Kind::In if self.api.is_managed(item) => {
                self.around += &format!("using (var {local} = new Pins())\n");
                let pinned = format!("{local}.One(Check.NotNull({name}, nameof({name})).Pin({local}))");
                (class_name(item).into(), pinned)
            }
            Kind::In if self.call.allows_null(&parameter.name) => {
                self.before += &format!("var {local} = {name}.GetValueOrDefault();\n");
                (format!("{item}?"), format!("{name}.HasValue ? &{local} : null"))
            }
            Kind::In => (item.into(), format!("&{name}")),
            Kind::Out | Kind::Info => return self.add_result(parameter),
            Kind::Array { strided } => {
                self.pin(item, &local, &name, strided);
                (format!("Slice<{item}>"), format!("{local}, (uint){name}.Count{}", stride(strided, &name)))
            }
            Kind::Companion { .. } => {
                let first = all.iter().find(|it| matches!(it.kind, Kind::Array { .. })).map(|it| camel(&it.name));
                self.before +=
                    &format!("Check.SameCount({name}.Count, {}.Count, nameof({name}));\n", first.unwrap_or_default());
                self.pin(item, &local, &name, true);
                (format!("Slice<{item}>"), format!("{local}, {name}.Stride"))
            }
            Kind::Buffer { strided } => return self.add_buffer(parameter, strided),
        };
        self.declared.push(format!("{declared} {name}"));
        self.passed.push(passed);
    }

    fn pin(&mut self, item: &str, local: &str, slice: &str, strided: bool) {
        self.around += &format!("fixed ({item}* {local} = {slice}{})\n", if strided { "" } else { ".Packed" });
    }

    fn add_result(&mut self, parameter: &Parameter) {
        let (item, local) = (type_name(&parameter.item), format!("_{}", parameter.name));
        self.before += &format!("{item} {local};\n");
        let size = if parameter.kind == Kind::Info { format!(", (uint)sizeof({item})") } else { String::new() };
        self.passed.push(format!("&{local}{size}"));
        self.results.push(match item == "SinewAsset" && !LENDING.contains(&&*self.call.name) {
            true => ["Asset".into(), camel(&parameter.name), format!("new Asset({local})")],
            false => [item.into(), camel(&parameter.name), local],
        });
    }

    fn add_buffer(&mut self, parameter: &Parameter, strided: bool) {
        let (name, local, is_text) =
            (camel(&parameter.name), format!("_{}", parameter.name), parameter.item == "c_char");
        self.generic = parameter.item == "c_void" && strided;
        let item = if self.generic { "T" } else { type_name(&parameter.item) };
        self.before += "uint _needed = 0;\n";
        let slice = if self.grows || is_text { format!("{name}.Room") } else { name.clone() };
        self.pin(item, &local, &slice, strided);
        let stride = if strided { format!(", {slice}.Stride") } else { String::new() };
        self.passed.push(format!("{slice}.Count > 0 ? {local} : null, (uint){slice}.Count{stride}, &_needed"));
        if is_text {
            self.before += &format!("var {name} = new ItemList<byte>();\n");
            self.results.push(["string".into(), name.clone(), format!("Utf8.Read({name})")]);
        } else if self.grows {
            self.declared.push(format!("ItemList<{item}> {name}"));
        } else {
            self.declared.push(format!("Slice<{item}> {name}"));
            self.results.push(["int".into(), "count".into(), "(int)_needed".into()]);
        }
        self.list = (self.grows || is_text).then_some(name);
    }

    fn write(mut self, out: &mut String) -> Result<()> {
        let native = format!("_status = Native.{}({});", self.call.name, self.passed.join(", "));
        let attempt = if self.around.is_empty() { native + "\n" } else { block(self.around.trim_end(), &native) };
        let mut body = format!("{}int _status;\n", self.before);
        body += &match &self.list {
            Some(list) => format!("{}while ({list}.MustGrow(_status, _needed));\n", block("do", &attempt)),
            None => attempt,
        };
        body += "Check.Status(_status);\n";
        let mut returns = "void";
        match &self.results[..] {
            [[declared, _, value]] => (returns, body) = (declared, body + &format!("return {value};")),
            several => {
                for [declared, name, value] in several {
                    self.declared.push(format!("out {declared} {name}"));
                    writeln!(body, "{name} = {value};")?;
                }
            }
        }
        let (generic, bound) = if self.generic { ("<T>", " where T : unmanaged") } else { ("", "") };
        let (scope, name) =
            (if self.call.is_on_world() { "" } else { "static " }, pascal(&self.call.words()?.join("_")));
        let (comment, list) = (summary(&self.call.comment), self.declared.join(", "));
        Ok(write!(
            out,
            "\n{}",
            block(&format!("{comment}public {scope}{returns} {name}{generic}({list}){bound}"), &body)
        )?)
    }
}
