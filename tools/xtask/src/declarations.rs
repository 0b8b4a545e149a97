//! The C crate's structs and constants, with their comments.

use crate::topics::Topic;

/// A constant, or a struct's field.
pub struct Member {
    pub name: String,
    pub comment: Vec<String>,
    /// As written in Rust.
    pub declared: String,
    /// A constant's literal.
    pub value: String,
}

pub struct Struct {
    pub name: String,
    pub comment: Vec<String>,
    pub fields: Vec<Member>,
}

/// Each line that is no comment or attribute, with the comment above it.
fn commented(source: &str) -> Vec<(&str, Vec<String>)> {
    let (mut lines, mut comment) = (Vec::new(), Vec::new());
    for line in source.lines() {
        match line.trim_start().strip_prefix("///") {
            Some(text) => comment.push(text.trim().into()),
            None if line.starts_with("#[") => {}
            None => lines.push((line, std::mem::take(&mut comment))),
        }
    }
    lines
}

pub fn constants(topic: &Topic) -> Vec<Member> {
    let constant = |(line, comment): (&str, Vec<String>)| {
        let (name, rest) = line.strip_prefix("pub const ")?.strip_suffix(';')?.split_once(": ")?;
        let (declared, value) = rest.split_once(" = ")?;
        Some(Member { name: name.into(), comment, declared: declared.into(), value: value.into() })
    };
    commented(topic.source()).into_iter().filter_map(constant).collect()
}

pub fn structs(topic: &Topic) -> Vec<Struct> {
    let (mut structs, mut is_open) = (Vec::<Struct>::new(), false);
    for (line, comment) in commented(topic.source()) {
        let field = line.strip_prefix("    pub ").and_then(|rest| rest.strip_suffix(',')?.split_once(": "));
        if let Some(name) = line.strip_prefix("pub struct ").and_then(|rest| rest.strip_suffix(" {")) {
            structs.push(Struct { name: name.into(), comment, fields: Vec::new() });
            is_open = true;
        } else if let (true, Some(own), Some((name, declared))) = (is_open, structs.last_mut(), field) {
            own.fields.push(Member { name: name.into(), comment, declared: declared.into(), value: String::new() });
        } else {
            is_open = false;
        }
    }
    structs
}
