//! Whatever a released schema accepted, the current one accepts, with the same defaults.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{in_each_release, read};
use crate::json;

/// Every current schema by its kind, without the words that are only for people.
pub fn bare() -> Value {
    fn strip(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(strip),
            Value::Object(keys) => {
                keys.retain(|key, it| {
                    !(it.is_string() && ["description", "title", "format", "$schema"].contains(&&**key))
                });
                // An object's default repeats those of its keys.
                keys.retain(|key, it| {
                    key != "default" || it.get("anyOf").is_some() || !(it.is_object() || it.is_null())
                });
                keys.values_mut().for_each(strip);
            }
            _ => {}
        }
    }
    let mut all: Value = sinew_tools::schemas::all().into_iter().collect();
    strip(&mut all);
    // Through text, as the pinned ones have come.
    json(all.to_string())
}

struct Comparison<'a> {
    /// The old schema and the new, which references lead into.
    roots: [&'a Value; 2],
    /// Pairs that are being compared or have passed, since nodes hold nodes.
    assumed: BTreeSet<[*const Value; 2]>,
}

/// A keyword's one value, or its several.
fn listed(value: &Value) -> &[Value] {
    match value {
        Value::Null => &[],
        Value::Array(items) => items,
        one => std::slice::from_ref(one),
    }
}

/// The plain forms that a schema allows.
fn forms<'a>(schema: &'a Value, root: &'a Value) -> Vec<&'a Value> {
    if let Some(reference) = schema["$ref"].as_str() {
        return forms(root.pointer(&reference[1..]).unwrap(), root);
    }
    match schema.get("anyOf").or(schema.get("oneOf")) {
        Some(choices) => listed(choices).iter().flat_map(|choice| forms(choice, root)).collect(),
        None => vec![schema],
    }
}

fn choices(form: &Value) -> &[Value] {
    listed(form.get("enum").unwrap_or(&form["const"]))
}

impl<'a> Comparison<'a> {
    fn of(old: &'a Value, new: &'a Value) -> Result<(), String> {
        Self { roots: [old, new], assumed: BTreeSet::new() }.schema(old, new)
    }

    fn schema(&mut self, old: &'a Value, new: &'a Value) -> Result<(), String> {
        let pair = [old, new].map(std::ptr::from_ref);
        if !self.assumed.insert(pair) {
            return Ok(());
        }
        let result = self.each_form(old, new);
        result.inspect_err(|_| _ = self.assumed.remove(&pair))
    }

    fn each_form(&mut self, old: &'a Value, new: &'a Value) -> Result<(), String> {
        if old.get("default").is_some_and(|default| *default != new["default"]) {
            return Err(format!("its default was {}", old["default"]));
        }
        let candidates = forms(new, self.roots[1]);
        for form in forms(old, self.roots[0]) {
            let is_kept = |choice: &&Value| candidates.iter().any(|new| choices(new).contains(choice));
            if let Some(lost) = choices(form).iter().find(|choice| !is_kept(choice)) {
                return Err(format!("the choice {lost} is gone"));
            }
            if choices(form).is_empty() {
                let results: Result<Vec<String>, ()> =
                    candidates.iter().map(|new| self.form(form, new).err().ok_or(())).collect();
                // The fault that lies deepest is that of the form which was meant.
                let deepest =
                    results.ok().and_then(|faults| faults.into_iter().max_by_key(|it| it.matches(": ").count()));
                deepest.map_or(Ok(()), Err)?;
            }
        }
        Ok(())
    }

    fn form(&mut self, old: &'a Value, new: &'a Value) -> Result<(), String> {
        let types = listed(&new["type"]);
        if !choices(new).is_empty() || !types.is_empty() && listed(&old["type"]).iter().any(|it| !types.contains(it)) {
            return Err(format!("it no longer takes any {}", old["type"]));
        }
        for (bound, sign) in [("minimum", -1.0), ("minItems", -1.0), ("maximum", 1.0), ("maxItems", 1.0)] {
            let [old, new] = [old, new].map(|form| form[bound].as_f64().map_or(f64::INFINITY, |it| sign * it));
            if new < old {
                return Err(format!("its {bound} is tighter"));
            }
        }
        for (key, schema) in old["properties"].as_object().into_iter().flatten() {
            let kept = new["properties"].get(key).ok_or_else(|| format!("the key {key} is gone"))?;
            self.schema(schema, kept).map_err(|fault| format!("{key}: {fault}"))?;
        }
        if let Some(key) = listed(&new["required"]).iter().find(|key| !listed(&old["required"]).contains(key)) {
            return Err(format!("the key {key} has become required"));
        }
        let inner = ["items", "additionalProperties"].into_iter().filter(|key| old[key].is_object());
        inner.into_iter().try_for_each(|key| self.schema(&old[key], &new[key]))
    }
}

#[test]
fn every_released_key_and_choice_is_still_taken_and_no_other_is_required() {
    let current = bare();
    for path in in_each_release("schemas.json") {
        for (kind, old) in json(read(&path)).as_object().unwrap() {
            assert_eq!(Comparison::of(old, &current[kind]), Ok(()), "{kind} in {}", path.display());
        }
    }
}

#[test]
fn the_comparison_allows_additions_and_nothing_else() {
    let old = &bare()["graph"];
    let changed = |pointer: &str, key: &str, value: Option<Value>| {
        let mut new = old.clone();
        let keys = new.pointer_mut(pointer).unwrap().as_object_mut().unwrap();
        _ = match value {
            Some(value) => keys.insert(key.into(), value),
            None => keys.remove(key),
        };
        Comparison::of(old, &new).err().unwrap_or_default()
    };
    let transition = "/$defs/TransitionFormat";
    assert_eq!(changed(&format!("{transition}/properties"), "novelty", Some(json!({"type": "number"}))), "");
    for (fault, cause) in [
        (changed(&format!("{transition}/properties"), "via", None), "the key via is gone"),
        (changed(transition, "required", Some(json!(["to", "on"]))), "\"on\" has become required"),
        (
            changed(&format!("{transition}/properties/priority"), "default", Some(json!(1))),
            "priority: its default was 0",
        ),
        (changed(&format!("{transition}/properties/to"), "type", Some(json!("number"))), "to: it no longer takes"),
        (changed("/$defs/Ease/oneOf/1", "const", Some(json!("even"))), "the choice \"linear\" is gone"),
    ] {
        assert!(fault.contains(cause), "{fault:?} lacks {cause:?}");
    }
}
