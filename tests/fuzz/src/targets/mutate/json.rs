//! Changes to JSON: numbers go to extremes, names are swapped, and keys are added from the format's schema.

use serde_json::{Map, Value, json};
use sinew::{JsonDocument, Random};

use super::text;
use crate::chance::Chance;

pub fn parse(bytes: &[u8]) -> Option<Value> {
    JsonDocument::parse("input", bytes).and_then(|document| document.read()).ok()
}

/// Every key and string in a value.
pub fn collect_words(value: &Value, words: &mut Vec<String>) {
    match value {
        Value::String(word) => words.push(word.clone()),
        Value::Array(items) => items.iter().for_each(|item| collect_words(item, words)),
        Value::Object(members) => {
            words.extend(members.keys().cloned());
            members.values().for_each(|member| collect_words(member, words));
        }
        _ => {}
    }
}

/// A place in a document.
struct Place<'a> {
    pointer: String,
    /// The last key on the way to it.
    key: String,
    value: &'a Value,
    /// The forms that the schema allows here.
    forms: Vec<&'a Value>,
}

pub struct Mutator<'a> {
    /// Null if the format has none.
    pub schema: &'a Value,
    /// Names that the document may refer to, such as joints.
    pub names: &'a [String],
    pub random: &'a mut Random,
}

impl<'a> Mutator<'a> {
    /// Changes one place.
    pub fn mutate(&mut self, document: &'a Value) -> Value {
        let mut places = Vec::new();
        let top = Place { pointer: String::new(), key: String::new(), value: document, forms: self.forms(self.schema) };
        self.list(top, &mut places);
        // Long lists of numbers would otherwise get all the attention.
        let wanted = [Value::is_number, Value::is_object, Value::is_object, Value::is_string, Value::is_array];
        let wanted = wanted[self.random.below(wanted.len())];
        let index = (0..40).map(|_| self.random.below(places.len())).find(|&index| wanted(places[index].value));
        let place = &places[index.unwrap_or(0)];
        let mut changed = document.clone();
        if let Some(value) = changed.pointer_mut(&place.pointer) {
            *value = self.change(place, &places);
        }
        changed
    }

    fn list(&self, place: Place<'a>, places: &mut Vec<Place<'a>>) {
        let mut descend = |step: &str, key: &str, value: &'a Value| {
            let pointer = format!("{}/{}", place.pointer, step.replace('~', "~0").replace('/', "~1"));
            let schemas = place.forms.iter().flat_map(|form| {
                [&form["properties"][step], &form["additionalProperties"], &form["items"]]
                    .into_iter()
                    .find(|it| it.is_object())
            });
            let forms = schemas.flat_map(|schema| self.forms(schema)).collect();
            self.list(Place { pointer, key: key.into(), value, forms }, places);
        };
        match place.value {
            Value::Array(items) => {
                items.iter().enumerate().for_each(|(at, it)| descend(&at.to_string(), &place.key, it))
            }
            Value::Object(members) => members.iter().for_each(|(key, member)| descend(key, key, member)),
            _ => {}
        }
        places.push(place);
    }

    /// A schema with its references followed and its alternatives spread out.
    fn forms(&self, schema: &'a Value) -> Vec<&'a Value> {
        let referred = schema["$ref"].as_str().and_then(|path| self.schema.pointer(path.strip_prefix('#')?));
        let choices = ["anyOf", "oneOf", "allOf"].into_iter().filter_map(|key| schema[key].as_array()).flatten();
        let mut forms: Vec<_> = choices.chain(referred).flat_map(|inner| self.forms(inner)).collect();
        if forms.is_empty() || schema["properties"].is_object() {
            forms.push(schema);
        }
        forms
    }

    fn change(&mut self, place: &Place<'a>, places: &[Place]) -> Value {
        match (place.value.clone(), self.random.below(12)) {
            (_, 0) => self.borrow(&place.key, places, |_| true).unwrap_or_default(),
            (_, 1) if !place.pointer.is_empty() => self.invent(&place.forms, &place.key, places, 0),
            (Value::Number(old), 2 | 3) => {
                json!(old.as_f64().unwrap_or(1.0) * [-1.0, 0.001, 0.1, 10.0, 1000.0][self.random.below(5)])
            }
            (Value::Number(old), 4..=6) if old.is_u64() => json!(self.integer()),
            (Value::Number(_), _) => json!(self.random.extreme_real()),
            (Value::String(old), 2..=4) => text::mutate(&old, self.random).into(),
            (Value::String(_), _) => self.word(&place.key, places).into(),
            (Value::Array(items), _) => self.change_list(items).into(),
            (Value::Object(mut members), choice) => {
                let key = members.keys().nth(self.random.below(members.len())).cloned().unwrap_or_default();
                if choice == 2 {
                    members.remove(&key);
                } else if !self.add_member(&mut members, place, places) {
                    let moved = members.remove(&key).unwrap_or_default();
                    members.insert(self.word(&key, places), moved);
                }
                members.into()
            }
            (other, _) => (other != true).into(),
        }
    }

    fn change_list(&mut self, mut items: Vec<Value>) -> Vec<Value> {
        let [at, other] = [(); 2].map(|()| self.random.below(items.len()));
        match self.random.below(8) {
            _ if items.is_empty() => items.push(0.into()),
            0 => items.truncate(at),
            1 => _ = items.remove(at),
            2 => items.swap(at, other),
            3 => items = vec![items[at].clone(); items.len()],
            4 if items[at].to_string().len() < 200 => items.extend(vec![items[at].clone(); 70]),
            5 | 6 if items[at].is_number() => items.fill(json!(self.random.extreme_real())),
            _ => items.insert(other, items[at].clone()),
        }
        items
    }

    /// Sets a key that the schema has beside one of those that are there.
    fn add_member(&mut self, members: &mut Map<String, Value>, place: &Place<'a>, places: &[Place]) -> bool {
        let known = place.forms.iter().filter_map(|form| form["properties"].as_object());
        let fitting = known.filter(|known| members.is_empty() || members.keys().any(|key| known.contains_key(key)));
        let keys: Vec<_> = fitting.flatten().filter(|(key, _)| !["kind", "version"].contains(&key.as_str())).collect();
        let Some(&(key, schema)) = self.random.pick(&keys) else { return false };
        members.insert(key.clone(), self.invent(&self.forms(schema), key, places, 0));
        true
    }

    /// A value that the schema allows, but for the size of its numbers.
    fn invent(&mut self, forms: &[&'a Value], key: &str, places: &[Place], depth: usize) -> Value {
        let forms: Vec<_> = forms.iter().filter(|form| form["type"] != "null").collect();
        let Some(&&form) = self.random.pick(&forms).filter(|_| depth < 6) else { return Value::Null };
        let listed = form["enum"].as_array().and_then(|choices| self.random.pick(choices));
        if let Some(fixed) = form.get("const").or(listed) {
            return fixed.clone();
        }
        let inner =
            |this: &mut Self, schema: &'a Value, key: &str| this.invent(&this.forms(schema), key, places, depth + 1);
        match form["type"].as_str().or(form["type"][0].as_str()).unwrap_or("object") {
            "boolean" => self.random.one_in(2).into(),
            "integer" => json!(self.integer()),
            "number" if self.random.one_in(2 + 2 * depth) => json!(self.random.extreme_real()),
            "number" => json!(self.random.below(9) as f64 / 8.0),
            "string" => self.word(key, places).into(),
            "array" => {
                let count = form["minItems"].as_u64().unwrap_or_else(|| 1 + self.random.below(2) as u64);
                let item = |at: u64| form["prefixItems"].get(at as usize).unwrap_or(&form["items"]);
                (0..count).map(|at| inner(self, item(at), key)).collect()
            }
            _ => {
                let mut members = Map::new();
                for (key, schema) in form["properties"].as_object().into_iter().flatten() {
                    let required = form["required"].as_array().is_some_and(|keys| keys.iter().any(|it| it == key));
                    if required || self.random.one_in(6) {
                        members.insert(key.clone(), inner(self, schema, key));
                    }
                }
                if form["additionalProperties"].is_object() {
                    members.insert(self.word(key, places), inner(self, &form["additionalProperties"], key));
                }
                members.into()
            }
        }
    }

    fn integer(&mut self) -> u64 {
        if self.random.one_in(2) { self.random.below(12) as u64 } else { self.random.extreme_integer() }
    }

    /// A value from elsewhere in the document, under the same key if there is one.
    fn borrow(&mut self, key: &str, places: &[Place], fits: fn(&Value) -> bool) -> Option<Value> {
        let alike: Vec<_> = places.iter().filter(|place| place.key == key && fits(place.value)).collect();
        self.random.pick(&alike).map(|place| place.value.clone())
    }

    fn word(&mut self, key: &str, places: &[Place]) -> String {
        let place = &places[self.random.below(places.len())];
        let word = match self.random.below(4) {
            0 => self.borrow(key, places, Value::is_string).and_then(|word| word.as_str().map(String::from)),
            1 => None,
            _ => self.random.pick(self.names).cloned(),
        };
        word.unwrap_or_else(|| place.value.as_str().unwrap_or(&place.key).into())
    }
}
