//! Values with a short and a long form. Serde's untagged enums would lose the message of a mistake inside them.

use std::fmt;
use std::marker::PhantomData;

use serde::de::value::{MapAccessDeserializer, SeqAccessDeserializer};
use serde::de::{Deserialize, Deserializer, Error, IntoDeserializer, MapAccess, SeqAccess, Visitor};

/// An object, or a string that stands for its main key.
#[derive(Debug)]
pub(crate) struct NameOr<T>(pub T);

/// A list, or its only item.
#[derive(Debug)]
pub(crate) struct OneOrMore<T>(pub Vec<T>);

/// A number, true or false, or a formula of parameters.
#[derive(Debug)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(untagged))]
pub(crate) enum Formula {
    Number(f32),
    Bool(bool),
    Text(String),
}

struct Reading<T>(PhantomData<T>);

/// Reads whole numbers as any other number.
macro_rules! whole_numbers {
    () => {
        fn visit_i64<E: Error>(self, value: i64) -> Result<Self::Value, E> {
            self.visit_f64(value as f64)
        }

        fn visit_u64<E: Error>(self, value: u64) -> Result<Self::Value, E> {
            self.visit_f64(value as f64)
        }
    };
}

impl<'de, T: Deserialize<'de> + From<String>> Visitor<'de> for Reading<NameOr<T>> {
    type Value = NameOr<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a name or an object")
    }

    fn visit_str<E: Error>(self, name: &str) -> Result<Self::Value, E> {
        Ok(NameOr(name.to_owned().into()))
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Self::Value, A::Error> {
        T::deserialize(MapAccessDeserializer::new(map)).map(NameOr)
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Reading<OneOrMore<T>> {
    type Value = OneOrMore<T>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("one value or a list")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Self::Value, E> {
        T::deserialize(text.into_deserializer()).map(|item| OneOrMore(vec![item]))
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Self::Value, E> {
        T::deserialize(value.into_deserializer()).map(|item| OneOrMore(vec![item]))
    }

    whole_numbers!();

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<Self::Value, A::Error> {
        Vec::deserialize(SeqAccessDeserializer::new(items)).map(OneOrMore)
    }
}

impl Visitor<'_> for Reading<Formula> {
    type Value = Formula;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a number, true, false or a string")
    }

    fn visit_str<E: Error>(self, text: &str) -> Result<Formula, E> {
        Ok(Formula::Text(text.into()))
    }

    fn visit_bool<E: Error>(self, value: bool) -> Result<Formula, E> {
        Ok(Formula::Bool(value))
    }

    fn visit_f64<E: Error>(self, value: f64) -> Result<Formula, E> {
        Ok(Formula::Number(value as f32))
    }

    whole_numbers!();
}

impl<'de, T: Deserialize<'de> + From<String>> Deserialize<'de> for NameOr<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Reading::<Self>(PhantomData))
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for OneOrMore<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Reading::<Self>(PhantomData))
    }
}

impl<'de> Deserialize<'de> for Formula {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Reading::<Self>(PhantomData))
    }
}

/// Describes a wrapper as either of two types.
#[cfg(feature = "schema")]
macro_rules! schema_of_either {
    ($wrapper:ident: $first:ty, $second:ty) => {
        impl<T: schemars::JsonSchema> schemars::JsonSchema for $wrapper<T> {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> std::borrow::Cow<'static, str> {
                format!("{}_{}", stringify!($wrapper), T::schema_name()).into()
            }

            fn json_schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({"anyOf": [generator.subschema_for::<$first>(), generator.subschema_for::<$second>()]})
            }
        }
    };
}

#[cfg(feature = "schema")]
schema_of_either!(NameOr: String, T);
#[cfg(feature = "schema")]
schema_of_either!(OneOrMore: T, Vec<T>);
