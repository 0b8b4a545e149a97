//! The C header. cbindgen runs once for each topic, so that constants, types and calls stand together.

use std::fmt::Write;

use cbindgen::{Builder, Config, DocumentationStyle, Language, SortKey, Style};

use crate::Result;
use crate::topics::Topic;

const OPENING: &str = r#"// Sinew: character animation. SPDX-License-Identifier: MIT OR Apache-2.0
// Generated from bindings/c/src by `cargo xtask bindings`. Do not edit.

#ifndef SINEW_H
#define SINEW_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
"#;

const CLOSING: &str = r#"
#ifdef __cplusplus
} // extern "C"
#endif

#endif // SINEW_H
"#;

pub fn generate(topics: &[Topic]) -> Result<String> {
    let mut header = String::from(OPENING);
    let rule = "=".repeat(117);
    for topic in topics {
        writeln!(header, "\n// {rule}")?;
        topic.introduction().try_for_each(|line| writeln!(header, "//{line}"))?;
        writeln!(header, "// {rule}\n\n{}", declarations(topic)?.trim())?;
    }
    Ok(header + CLOSING)
}

fn declarations(topic: &Topic) -> Result<String> {
    let mut config = Config {
        language: Language::C,
        style: Style::Both,
        no_includes: true,
        documentation_style: DocumentationStyle::C99,
        line_length: 120,
        tab_width: 4,
        sort_by: SortKey::None,
        ..Config::default()
    };
    config.export.include = topic.types().map(String::from).collect();
    let mut text = Vec::new();
    Builder::new().with_config(config).with_src(&topic.path).generate()?.write(&mut text);
    // cbindgen says `struct SinewX` for the types of the file in hand alone.
    let lines = String::from_utf8(text)?;
    let plain = |line: &str| match line.starts_with("typedef struct") {
        true => line.to_owned(),
        false => line.replace("struct Sinew", "Sinew"),
    };
    Ok(lines.lines().map(plain).collect::<Vec<_>>().join("\n"))
}
