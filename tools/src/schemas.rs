//! The JSON Schemas that ship with the SDK.

use serde_json::Value;
use sinew::Library;

use crate::scene::Scene;

/// Every authored kind with its schema, and then `scene`.
pub fn all() -> Vec<(&'static str, Value)> {
    let mut schemas = Library::schemas();
    schemas.push(("scene", Scene::schema().to_value()));
    schemas.iter_mut().for_each(|(_, schema)| shorten_numbers(schema));
    schemas
}

/// An editor would otherwise offer an `f32` default of 0.3 as 0.30000001192092896.
fn shorten_numbers(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(shorten_numbers),
        Value::Object(keys) => keys.values_mut().for_each(shorten_numbers),
        Value::Number(number) if number.is_f64() => {
            let single = number.as_f64().filter(|&number| f64::from(number as f32) == number);
            if let Some(short) = single.and_then(|number| (number as f32).to_string().parse::<f64>().ok()) {
                *value = short.into();
            }
        }
        _ => {}
    }
}
