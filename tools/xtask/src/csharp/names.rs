//! C#'s spelling of names, types and comments.

const KEYWORDS: &[&str] = &["base", "event", "fixed", "object", "params", "string"];

pub fn pascal(name: &str) -> String {
    let word = |word: &str| word[..1].to_uppercase() + &word[1..].to_lowercase();
    name.split('_').filter(|word| !word.is_empty()).map(word).collect()
}

/// A parameter's name.
pub fn camel(name: &str) -> String {
    let name = name[..1].to_lowercase() + &pascal(name)[1..];
    match name.as_str() {
        "object" => "obj".into(),
        keyword if KEYWORDS.contains(&keyword) => format!("@{name}"),
        _ => name,
    }
}

/// A type that is no pointer or array.
pub fn type_name(item: &str) -> &str {
    match item {
        "u8" | "c_char" | "c_void" => "byte",
        "u16" => "ushort",
        "u32" => "uint",
        "u64" => "ulong",
        "i32" | "SinewStatus" => "int",
        "f32" => "float",
        "f64" => "double",
        "SinewParallelFor" | "SinewAllocate" | "SinewFree" => "IntPtr",
        other => other,
    }
}

/// The same, with pointers.
pub fn native_type(declared: &str) -> String {
    match declared.strip_prefix("*const ").or(declared.strip_prefix("*mut ")) {
        Some("c_void") => "void*".into(),
        Some(item) => native_type(item) + "*",
        None => type_name(declared).into(),
    }
}

pub fn summary(comment: &[String]) -> String {
    let lines = comment.iter().filter(|line| !line.is_empty());
    let lines: Vec<_> = lines.map(|line| line.replace('&', "&amp;").replace('<', "&lt;")).collect();
    format!("/// <summary>{}</summary>\n", lines.join("\n/// "))
}

pub fn indented(text: &str) -> String {
    text.lines().map(|line| if line.is_empty() { "\n".into() } else { format!("    {line}\n") }).collect()
}

/// A declaration, and its body in braces.
pub fn block(head: &str, body: &str) -> String {
    format!("{head}\n{{\n{}}}\n", indented(body.trim_matches('\n')))
}
