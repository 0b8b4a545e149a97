//! What `sinew.h` declares: its functions' parameters and its structs' layouts.

use std::collections::BTreeMap;
use std::sync::LazyLock;

pub static HEADER: LazyLock<Header> = LazyLock::new(|| Header::parse(include_str!("../../../../include/sinew.h")));

/// A parameter or a field.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slot {
    pub name: &'static str,
    /// Without `const`, `struct` and `*`.
    pub kind: &'static str,
    pub is_pointer: bool,
    pub is_const: bool,
    /// Of a field that is an array, or else 1.
    pub length: usize,
    pub offset: usize,
    /// The first line of a field's comment.
    pub comment: &'static str,
}

#[derive(Default)]
pub struct Struct {
    pub fields: Vec<Slot>,
    pub size: usize,
    alignment: usize,
}

#[derive(Default)]
pub struct Header {
    pub structs: BTreeMap<&'static str, Struct>,
    pub functions: BTreeMap<&'static str, Vec<Slot>>,
}

impl Slot {
    pub fn of(kind: &'static str, name: &'static str) -> Self {
        Self { kind, name, length: 1, ..Self::default() }
    }

    fn parse(text: &'static str) -> Self {
        let (text, length) = text.split_once('[').unwrap_or((text, "1]"));
        let mut words = text.split([' ', '\n', '*']).filter(|word| !["", "const", "struct"].contains(word));
        Self {
            is_pointer: text.contains('*'),
            is_const: text.contains("const "),
            length: length.trim_end_matches(']').parse().unwrap(),
            ..Self::of(words.next().unwrap(), words.next().unwrap())
        }
    }
}

impl Header {
    fn parse(text: &'static str) -> Self {
        let (mut header, mut open, mut comment, mut at) = (Self::default(), None, "", 0);
        for line in text.split_inclusive('\n') {
            let (code, rest) = (line.trim(), &text[at..]);
            at += line.len();
            if let Some(words) = code.strip_prefix("//") {
                comment = if comment.is_empty() { words.trim() } else { comment };
                continue;
            }
            if code.starts_with("typedef struct") && code.ends_with('{') {
                open = Some(Struct::default());
            } else if let Some(mut done) = open.take_if(|_| code.starts_with('}')) {
                done.size = done.size.next_multiple_of(done.alignment);
                header.structs.insert(code.trim_matches(['}', ' ', ';']), done);
            } else if let Some(growing) = &mut open {
                let field = Slot::parse(code.trim_end_matches(';'));
                let (size, alignment) = header.layout(&field);
                let offset = growing.size.next_multiple_of(alignment);
                (growing.size, growing.alignment) = (offset + size * field.length, growing.alignment.max(alignment));
                growing.fields.push(Slot { offset, comment, ..field });
            } else if let Some(start) = line.find("sinew_").filter(|_| code.contains('(') && !code.starts_with('#')) {
                let (name, parameters) = rest[start..rest.find(");").unwrap()].split_once('(').unwrap();
                header
                    .functions
                    .insert(name, parameters.split(',').filter(|it| *it != "void").map(Slot::parse).collect());
            }
            comment = "";
        }
        header
    }

    /// The size and alignment of one value.
    pub fn layout(&self, slot: &Slot) -> (usize, usize) {
        let size = match slot.kind {
            _ if slot.is_pointer => size_of::<usize>(),
            "char" | "uint8_t" | "void" => 1,
            "uint16_t" => 2,
            "float" | "uint32_t" | "int32_t" => 4,
            "double" | "uint64_t" | "int64_t" => 8,
            // The rest are functions.
            kind => return self.structs.get(kind).map_or((size_of::<usize>(), 8), |it| (it.size, it.alignment)),
        };
        (size, size)
    }
}
