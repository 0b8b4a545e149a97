//! The value of a parameter.

use super::error::{Result, error};
use super::name::NameId;
use super::persist::{Persist, Reader, Writer};

/// What a parameter is set to. Numbers are not converted between axes or units.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// For a float.
    Float(f32),
    /// For an int, or a float.
    Int(i32),
    /// For a bool. A trigger reads as one, and false withdraws it.
    Bool(bool),
    /// Sets a trigger.
    Trigger,
    /// For a choice.
    Name(NameId),
}

impl From<f32> for Value {
    fn from(value: f32) -> Self {
        Self::Float(value)
    }
}

impl From<i32> for Value {
    fn from(value: i32) -> Self {
        Self::Int(value)
    }
}

impl From<bool> for Value {
    fn from(value: bool) -> Self {
        Self::Bool(value)
    }
}

impl From<&str> for Value {
    fn from(name: &str) -> Self {
        Self::Name(name.into())
    }
}

impl Persist for Value {
    fn save(&self, writer: &mut Writer) {
        match *self {
            Self::Float(value) => writer.put(&(0_u8, value)),
            Self::Int(value) => writer.put(&(1_u8, value)),
            Self::Bool(value) => writer.put(&(2_u8, value)),
            Self::Trigger => writer.put(&3_u8),
            Self::Name(name) => writer.put(&(4_u8, name)),
        }
    }

    fn load(reader: &mut Reader) -> Result<Self> {
        match reader.get::<u8>()? {
            0 => reader.get().map(Self::Float),
            1 => reader.get().map(Self::Int),
            2 => reader.get().map(Self::Bool),
            3 => Ok(Self::Trigger),
            4 => reader.get().map(Self::Name),
            other => Err(error!(InvalidData, "{other} is no kind of value")),
        }
    }
}
