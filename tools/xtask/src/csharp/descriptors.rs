//! Classes that stand for the structs which hold pointers. They hold strings and arrays, which are pinned for a call.

use std::fmt::Write;

use super::Api;
use super::names::{block, pascal, summary};
use super::types::field_type;
use crate::Result;
use crate::declarations::{Member, Struct};

/// These have no class. A call that takes one has a version of its own.
const NATIVE_ONLY: &[&str] = &["SinewArray", "SinewDeformDesc"];

pub fn class_name(name: &str) -> &str {
    name.strip_prefix("Sinew").unwrap_or(name)
}

pub fn has_class(api: &Api, name: &str) -> bool {
    api.is_managed(name) && !NATIVE_ONLY.contains(&name)
}

/// The type of an array's items, which its comment begins with, after any kind of shape.
fn item_of<'a>(api: &Api, field: &'a Member) -> Option<&'a str> {
    let head = field.comment.first()?.split([':', '.']).next()?;
    head.split(", ").find_map(|word| match word {
        "const char *" => Some("string"),
        "float" | "Floats" => Some("float"),
        "int32_t" => Some("int"),
        "uint32_t" => Some("uint"),
        "uint64_t" => Some("ulong"),
        name => api.find_struct(name).map(|_| name),
    })
}

pub fn write_class(out: &mut String, api: &Api, own: &Struct) -> Result<()> {
    if !has_class(api, &own.name) {
        return Ok(());
    }
    let (native, class) = (&own.name, class_name(&own.name));
    let start = if native.ends_with("Desc") { format!("{native}.Default") } else { format!("default({native})") };
    let (mut body, mut defaults, mut pins) = (String::new(), String::new(), String::new());
    let has_bytes = own.fields.iter().any(|field| field.declared == "*const c_void");
    for field in own.fields.iter().filter(|it| it.name != "struct_size" && !it.name.starts_with("reserved")) {
        let name = pascal(&field.name);
        let (declared, value) = match (field.declared.as_str(), item_of(api, field)) {
            ("u32", _) if has_bytes && field.name == "size" => {
                pins += "native.Size = (uint)(Bytes?.Length ?? 0);\n";
                continue;
            }
            ("*const c_char", _) => ("string".into(), format!("pins.Text({name})")),
            ("*const c_void", _) => ("byte[]".into(), format!("pins.Array({name}).Data")),
            ("SinewArray", Some("string")) => ("string[]".into(), format!("pins.Texts({name})")),
            ("SinewArray", Some(item)) if api.is_managed(item) => {
                (format!("{}[]", class_name(item)), format!("pins.Each({name}, item => item.Pin(pins))"))
            }
            ("SinewArray", Some(item)) => (format!("{item}[]"), format!("pins.Array({name})")),
            ("SinewArray", None) => ("Items".into(), format!("pins.Items({name})")),
            (other, _) if other.starts_with('*') => return Err(format!("C# has no form of {native}.{name}").into()),
            _ => {
                writeln!(defaults, "{name} = native.{name};")?;
                (field_type(api, field), name.clone())
            }
        };
        writeln!(body, "{}public {declared} {name} {{ get; set; }}", summary(&field.comment))?;
        writeln!(pins, "native.{name} = {value};")?;
    }
    if native.ends_with("Desc") {
        let head = format!("/// <summary>Starts from the defaults.</summary>\npublic {class}()");
        write!(body, "\n{}", block(&head, &format!("var native = {start};\n{defaults}")))?;
    }
    let pin = format!("var native = {start};\n{pins}return native;");
    write!(body, "\n{}", block(&format!("internal {native} Pin(Pins pins)"), &pin))?;
    Ok(write!(out, "\n{}", block(&format!("{}public sealed unsafe class {class}", summary(&own.comment)), &body))?)
}
