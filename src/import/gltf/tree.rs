//! A glTF's JSON as a tree of values, which takes many times the memory of its text.

use serde_json::Value;

use crate::base::budget::Budget;
use crate::base::error::{Result, ensure, error};
use crate::base::json::string_end;
use crate::base::limits::{MAX_GLTF_OBJECTS, MAX_GLTF_VALUES, MAX_JSON_DEPTH};

/// About what the tree takes for any value, and what more for an object.
const VALUE_BYTES: usize = 64;
const OBJECT_BYTES: usize = 640;

pub(super) fn parse(text: &str, budget: &Budget) -> Result<Value> {
    measure(text.as_bytes(), budget)?;
    let mut json = serde_json::from_str(text).map_err(|cause| {
        error!(InvalidData, "its JSON is {}: {cause}", if cause.is_eof() { "cut off" } else { "garbled" })
    })?;
    make_integers(&mut json);
    Ok(json)
}

fn measure(text: &[u8], budget: &Budget) -> Result<()> {
    let (mut at, mut depth, mut values, mut objects) = (0, 0_usize, 0, 0);
    while let Some(&byte) = text.get(at) {
        at = if byte == b'"' { string_end(text, at) } else { at + 1 };
        match byte {
            b'{' | b'[' => (depth, objects) = (depth + 1, objects + usize::from(byte == b'{')),
            b'}' | b']' => depth = depth.saturating_sub(1),
            b',' => {}
            _ => continue,
        }
        values += usize::from(!matches!(byte, b'}' | b']'));
        ensure!(depth <= MAX_JSON_DEPTH, LimitExceeded, "its JSON is nested deeper than the limit of {MAX_JSON_DEPTH}");
        ensure!(
            values <= MAX_GLTF_VALUES,
            LimitExceeded,
            "its JSON has more values than the limit of {MAX_GLTF_VALUES}"
        );
    }
    ensure!(
        objects <= MAX_GLTF_OBJECTS,
        LimitExceeded,
        "its JSON has more objects than the limit of {MAX_GLTF_OBJECTS}"
    );
    budget.spend(values, VALUE_BYTES, "JSON values")?;
    budget.spend(objects, OBJECT_BYTES, "JSON objects")
}

/// glTF lets an integer be written as `2.0` or `1e3`.
fn make_integers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(make_integers),
        Value::Object(members) => members.values_mut().for_each(make_integers),
        Value::Number(number) if number.is_f64() => {
            let is_whole = |it: &f64| it.is_sign_positive() && it.fract() == 0.0 && *it < 1e15;
            if let Some(whole) = number.as_f64().filter(is_whole) {
                *number = (whole as u64).into();
            }
        }
        _ => {}
    }
}
