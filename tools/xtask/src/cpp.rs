//! The C++ form of every call that follows the conventions.

use std::fmt::Write;

use crate::Result;
use crate::calls::{self, Call, Kind, LENDING, OWNED, Parameter};
use crate::topics::Topic;

const OPENING: &str = r#"// Sinew's calls for C++17. Include sinew.hpp. SPDX-License-Identifier: MIT OR Apache-2.0
// Generated from bindings/c/src by `cargo xtask bindings`. Do not edit.

#ifndef SINEW_CALLS_HPP
#define SINEW_CALLS_HPP

#include "support.hpp"

namespace sinew {
"#;

const WORLD: &str = "
// A world that something else owns. Its methods are the C calls on a world, with the verb first.
class WorldCalls {
public:
    WorldCalls() = default;
    explicit WorldCalls(SinewWorld world) : handle_(world) {}
    operator SinewWorld() const { return handle_; }
";

const CLOSING: &str = "
protected:
    SinewWorld handle_{};
};

} // namespace sinew

#endif // SINEW_CALLS_HPP
";

/// `hand_written` is the source that must cover the other calls.
pub fn generate(topics: &[Topic], hand_written: &str) -> Result<String> {
    let (mut free, mut methods, mut others) = (String::new(), String::new(), Vec::new());
    for call in topics.iter().flat_map(calls::of) {
        match &call.parameters {
            Some(_) if OWNED.contains(&call.name.as_str()) => others.push(call),
            Some(parameters) if call.is_on_world() => write_call(&mut methods, &call, &parameters[1..])?,
            Some(parameters) => write_call(&mut free, &call, parameters)?,
            None => others.push(call),
        }
    }
    calls::check_hand_written(others.iter(), hand_written, "include/sinew.hpp")?;
    Ok([OPENING, &free, WORLD, &methods, CLOSING].concat())
}

fn type_name(item: &str) -> &str {
    match item {
        "u8" | "c_void" => "uint8_t",
        "u16" => "uint16_t",
        "u32" => "uint32_t",
        "u64" => "uint64_t",
        "i32" => "int32_t",
        "f32" => "float",
        "f64" => "double",
        "c_char" => "char",
        other => other,
    }
}

/// How a parameter is declared, and what is passed on for it.
fn forms(parameter: &Parameter, owns: bool, is_last: bool) -> (String, String) {
    let (name, item) = (&parameter.name, type_name(&parameter.item));
    let stride = |strided: bool| if strided { format!(", {name}.stride") } else { String::new() };
    let span = |strided: bool| if strided { "Span" } else { "Packed" };
    match parameter.kind {
        Kind::Value => (format!("{item} {name}"), name.clone()),
        Kind::Flag => (format!("bool {name}"), format!("{name} ? 1 : 0")),
        Kind::Text => (format!("const char *{name}"), name.clone()),
        Kind::In => (format!("In<{item}> {name}"), format!("{name}.pointer")),
        Kind::Out if owns && item == "SinewAsset" => (format!("Asset &{name}"), format!("Asset::Receiver({name})")),
        Kind::Out => (format!("{item} &{name}"), format!("&{name}")),
        Kind::Info => (format!("{item} &{name}"), format!("&{name}, sizeof {name}")),
        Kind::Array { strided } => {
            (format!("{}<const {item}> {name}", span(strided)), format!("{name}.data, {name}.count{}", stride(strided)))
        }
        Kind::Companion { written } => (
            format!("Span<{}{item}> {name}", if written { "" } else { "const " }),
            format!("{name}.data, {name}.stride"),
        ),
        Kind::Buffer { strided } => {
            let is_untyped = parameter.item == "c_void" && strided;
            let span = if is_untyped { "Items".into() } else { format!("{}<{item}>", span(strided)) };
            let needed = if is_last { "needed".into() } else { format!("{name}_needed") };
            let declared = format!("{span} {name}, uint32_t *{needed}{}", if is_last { " = nullptr" } else { "" });
            (declared, format!("{name}.data, {name}.count{}, {needed}", stride(strided)))
        }
    }
}

fn write_call(out: &mut String, call: &Call, parameters: &[Parameter]) -> Result<()> {
    let owns = !LENDING.contains(&call.name.as_str());
    let (declared, mut passed): (Vec<_>, Vec<_>) =
        parameters.iter().enumerate().map(|(at, it)| forms(it, owns, at + 1 == parameters.len())).unzip();
    let (indent, opening, closing) =
        if call.is_on_world() { ("    ", "Status", " const") } else { ("", "inline Status", "") };
    if call.is_on_world() {
        passed.insert(0, "handle_".into());
    }
    writeln!(out)?;
    call.comment.iter().try_for_each(|line| writeln!(out, "{}", format!("{indent}// {line}").trim_end()))?;
    writeln!(out, "{}{closing} {{", wrapped(&format!("{indent}{opening} {}", call.words()?.join("_")), &declared))?;
    let first = parameters.iter().find(|it| matches!(it.kind, Kind::Array { .. })).map_or("", |it| &it.name);
    for Parameter { name, .. } in parameters.iter().filter(|it| matches!(it.kind, Kind::Companion { .. })) {
        writeln!(out, "{indent}    if ({name}.count != {first}.count) {{")?;
        writeln!(
            out,
            "{indent}        return {{SINEW_ERROR_INVALID_ARGUMENT, \"{name} must be as long as {first}\"}};"
        )?;
        writeln!(out, "{indent}    }}")?;
    }
    writeln!(out, "{};\n{indent}}}", wrapped(&format!("{indent}    return {}", call.name), &passed))?;

    // A buffer may also be a container that grows.
    let Some((buffer, others)) = parameters.split_last().filter(|it| matches!(it.0.kind, Kind::Buffer { .. })) else {
        return Ok(());
    };
    let (name, method) = (&buffer.name, call.words()?.join("_"));
    let declared = [&declared[..others.len()], &[format!("Growing<Container> {name}")]].concat();
    let mut passed: Vec<String> = others.iter().map(|it| it.name.clone()).collect();
    let is_packed = buffer.kind == Kind::Buffer { strided: false };
    passed.extend([if is_packed { "room" } else { "all(room)" }.into(), "needed".into()]);
    let fill = if buffer.item == "c_char" { "fill_text" } else { "fill" };
    writeln!(out, "{indent}template <typename Container>")?;
    writeln!(out, "{}{closing} {{", wrapped(&format!("{indent}Status {method}"), &declared))?;
    writeln!(out, "{indent}    return {name}.{fill}([&](Container &room, uint32_t *needed) {{")?;
    writeln!(out, "{};", wrapped(&format!("{indent}        return {method}"), &passed))?;
    Ok(writeln!(out, "{indent}    }});\n{indent}}}")?)
}

/// A name and its list in brackets, in lines of at most 112 columns.
fn wrapped(start: &str, items: &[String]) -> String {
    let (mut text, indent) = (format!("{start}("), " ".repeat(start.len() - start.trim_start().len() + 8));
    for (index, item) in items.iter().enumerate() {
        let column = text.len() - text.rfind('\n').map_or(0, |at| at + 1);
        let gap = if column + item.len() > 110 { format!("\n{indent}") } else { " ".repeat(usize::from(index > 0)) };
        text += &format!("{}{gap}{item}", if index > 0 { "," } else { "" });
    }
    text + ")"
}
