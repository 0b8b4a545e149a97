//! Enums, and structs with the C layout.

use std::fmt::Write;

use super::Api;
use super::names::{block, camel, native_type, pascal, summary, type_name};
use crate::Result;
use crate::declarations::{Member, Struct};

const MASKS: &[&str] = &["SINEW_LAYER_FIELD_", "SINEW_OVERLAY_", "SINEW_REQUEST_", "SINEW_SENSED_"];
/// Structs that are made from their fields.
const VALUES: &[&str] = &["SinewVec3", "SinewPosition", "SinewQuat", "SinewTransform", "SinewWorldTransform"];

pub fn write_constants(out: &mut String, api: &Api) -> Result<()> {
    let group_of = |constant: &Member| api.groups.iter().rfind(|group| constant.name.starts_with(*group));
    for group in &api.groups {
        let (mut body, mut base) = (String::new(), None);
        for constant in api.constants.iter().filter(|constant| group_of(constant) == Some(group)) {
            writeln!(
                body,
                "{}{} = {},",
                summary(&constant.comment),
                pascal(&constant.name[group.len()..]),
                constant.value
            )?;
            base = Some(type_name(&constant.declared));
        }
        let base = base.ok_or_else(|| format!("a comment mentions {group}*, but no constant starts so"))?;
        let flags = if MASKS.contains(&group.as_str()) { "[Flags]\n" } else { "" };
        let head = format!("/// <summary>{group}*</summary>\n{flags}public enum {} : {base}", api.enum_name(group));
        write!(out, "\n{}", block(&head, &body))?;
    }
    let mut body = String::new();
    for Member { name, comment, declared, value } in api.constants.iter().filter(|it| group_of(it).is_none()) {
        writeln!(body, "{}public const {} {} = {value};", summary(comment), type_name(declared), pascal(&name[6..]))?;
    }
    Ok(write!(
        out,
        "\n{}",
        block("/// <summary>Constants that belong to no enum.</summary>\npublic static class SinewConstants", &body)
    )?)
}

/// Whether a field is a yes or no.
pub fn is_flag(field: &Member) -> bool {
    let first = field.comment.first().map_or("", String::as_str);
    field.declared == "u32" && first.starts_with("1 ") && !first.starts_with("1 or") && !first.starts_with("1 to")
}

/// The type that users see for a field that is no pointer or array.
pub fn field_type(api: &Api, field: &Member) -> String {
    let choice = api.enum_in(&field.comment).filter(|_| field.declared == "u32");
    if is_flag(field) { "bool".into() } else { choice.unwrap_or_else(|| native_type(&field.declared)) }
}

pub fn write_struct(out: &mut String, api: &Api, own: &Struct) -> Result<()> {
    let (name, mut body, mut bases) = (&own.name, String::new(), String::new());
    for field in &own.fields {
        write_field(&mut body, api, field, own.fields.len() == 1)?;
    }
    if let Some(init) =
        api.calls.iter().find(|call| call.name.ends_with("_desc_init") && pascal(&call.name) == format!("{name}Init"))
    {
        let get =
            format!("{name} desc;\nCheck.Status(Native.{}(&desc, (uint)sizeof({name})));\nreturn desc;", init.name);
        write!(
            body,
            "\n/// <summary>The defaults, from which to start.</summary>\n{}",
            block(&format!("public static {name} Default"), &block("get", &get))
        )?;
    }
    if VALUES.contains(&name.as_str()) {
        let list: Vec<_> = own.fields.iter().map(|it| format!("{} {}", field_type(api, it), camel(&it.name))).collect();
        let sets: String =
            own.fields.iter().map(|it| format!("{} = {};\n", pascal(&it.name), camel(&it.name))).collect();
        write!(body, "\n{}", block(&format!("public {name}({})", list.join(", ")), &sets))?;
    }
    if own.fields.len() == 1 && own.fields[0].name == "bits" {
        bases = format!(" : IEquatable<{name}>");
        body += &format!(
            "
public bool IsNull => Bits == 0;
public bool Equals({name} other) => Bits == other.Bits;
public override bool Equals(object obj) => obj is {name} other && Equals(other);
public override int GetHashCode() => Bits.GetHashCode();
public static bool operator ==({name} left, {name} right) => left.Bits == right.Bits;
public static bool operator !=({name} left, {name} right) => left.Bits != right.Bits;
"
        );
    }
    let head = format!(
        "{}[StructLayout(LayoutKind.Sequential)]\npublic unsafe partial struct {name}{bases}",
        summary(&own.comment)
    );
    Ok(write!(out, "\n{}", block(&head, &body))?)
}

fn write_field(body: &mut String, api: &Api, field: &Member, is_alone: bool) -> Result<()> {
    let (name, hidden, comment) = (pascal(&field.name), format!("_{}", field.name), summary(&field.comment));
    let array = field.declared.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')?.split_once("; "));
    if let Some((item, length)) = array {
        let (item, checked) = (type_name(item), format!("{hidden}[Check.Index(index, {length})]"));
        writeln!(body, "private fixed {item} {hidden}[{length}];")?;
        if field.name == "reserved" {
            return Ok(());
        } else if field.declared.contains("c_char") {
            let get = format!("get {{ fixed (byte* text = {hidden}) {{ return Utf8.Read(text, {length}); }} }}");
            writeln!(body, "{comment}public string {name} {{ {get} }}")?;
        } else if is_alone {
            writeln!(body, "{comment}public {item} this[int index] {{ get => {checked}; set => {checked} = value; }}")?;
        } else {
            writeln!(body, "{comment}public {item} Get{name}(int index) => {checked};")?;
            writeln!(body, "public void Set{name}(int index, {item} value) => {checked} = value;")?;
        }
    } else if field.name == "struct_size" || field.name.starts_with("reserved") {
        writeln!(body, "private {} {hidden};", type_name(&field.declared))?;
    } else if is_flag(field) {
        writeln!(body, "private uint {hidden};")?;
        writeln!(body, "{comment}public bool {name} {{ get => {hidden} != 0; set => {hidden} = value ? 1u : 0u; }}")?;
    } else {
        writeln!(body, "{comment}public {} {name};", field_type(api, field))?;
    }
    Ok(())
}
