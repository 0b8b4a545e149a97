//! The C# declarations.

use std::fs;

use crate::Result;
use crate::topics::Topic;

pub fn generate(topics: &[Topic]) -> Result<String> {
    let mut builder = csbindgen::Builder::default()
        .csharp_namespace("Sinew.Interop")
        .csharp_class_name("Native")
        .csharp_class_accessibility("public")
        .csharp_dll_name("sinew")
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        // Mono crashes on `delegate*`.
        .csharp_use_function_pointer(false)
        .csharp_generate_const_filter(|name| name.starts_with("SINEW_"));
    for topic in topics {
        // The items of a descriptor's arrays are in no signature.
        builder = builder.input_extern_file(&topic.path).always_included_types(topic.types());
    }
    // csbindgen writes only to files.
    let path = std::env::temp_dir().join(format!("sinew-{}.g.cs", std::process::id()));
    builder.generate_csharp_file(&path)?;
    let text = fs::read_to_string(&path);
    fs::remove_file(&path)?;
    Ok(text?.trim_end().lines().flat_map(|line| [line.trim_end(), "\n"]).collect())
}
