//! Declaring parameters.

use super::{Compiler, Scope};
use crate::animation::graph::expression::is_name;
use crate::animation::graph::format::{Formula, ParameterFormat};
use crate::animation::graph::program::{Parameter, ParameterKind};
use crate::base::error::{Error, Result, ensure, error};
use crate::base::limits::{MAX_PARAMETERS, MAX_STEP, in_range};
use crate::base::name::NameId;

impl Compiler {
    pub(super) fn parameter(&mut self, scope: &Scope, name: &str, format: &ParameterFormat) -> Result<()> {
        let path = format!("parameters.{name}");
        let parameter = scope.place(&path, declared(name, format))?;
        let program = &mut self.program;
        match program.find_parameter(parameter.id).map(|index| &program.parameters[index]) {
            Some(outer) if (outer.kind, &outer.choices) == (parameter.kind, &parameter.choices) => {}
            Some(outer) => {
                let kind = outer.kind.name();
                return scope
                    .fail(path, error!(Mismatch, "it differs from the {kind} of this name in the graph around it"));
            }
            None if program.parameters.len() == MAX_PARAMETERS => {
                return scope.fail(path, error!(LimitExceeded, "a graph has at most {MAX_PARAMETERS} parameters"));
            }
            None => {
                program.smooths |= parameter.kind == ParameterKind::Float && parameter.seconds > 0.0;
                program.parameters.push(parameter);
            }
        }
        Ok(())
    }
}

fn declared(name: &str, format: &ParameterFormat) -> Result<Parameter> {
    let kind = ParameterKind::ALL.into_iter().find(|kind| kind.name() == format.kind);
    let kind =
        kind.ok_or_else(|| Error::unknown_name("type", &format.kind, ParameterKind::ALL.map(ParameterKind::name)))?;
    let choices = format.choices.clone().unwrap_or_default();
    for name in choices.iter().map(String::as_str).chain([name]) {
        ensure!(is_name(name), InvalidData, "a formula could not refer to \"{name}\": use letters, digits, _ and .");
    }
    ensure!(
        choices.is_empty() != (kind == ParameterKind::Choice),
        InvalidData,
        "a choice, and nothing else, has \"choices\""
    );
    ensure!(format.smoothing.is_none() || kind == ParameterKind::Float, InvalidData, "only a float has \"smoothing\"");
    ensure!(format.lasts.is_none() || kind == ParameterKind::Trigger, InvalidData, "only a trigger has \"lasts\"");
    let seconds = format.smoothing.or(format.lasts).unwrap_or(0.0);
    ensure!((0.0..=MAX_STEP).contains(&seconds), InvalidData, "{seconds} s is outside 0 to {MAX_STEP} s");
    let mut parameter = Parameter { id: NameId::of(name), kind, default: 0.0, seconds, name: name.into(), choices };
    let is_int = |value: f32| value.fract() == 0.0 && value.abs() <= Parameter::MAX_INT as f32;
    parameter.default = match (kind, &format.default) {
        (_, None) => 0.0,
        (ParameterKind::Float, &Some(Formula::Number(value))) if in_range(value) => value,
        (ParameterKind::Int, &Some(Formula::Number(value))) if is_int(value) => value,
        (ParameterKind::Bool, &Some(Formula::Bool(value))) => value.into(),
        (ParameterKind::Choice, Some(Formula::Text(choice))) => parameter.choice(choice)?,
        _ => return Err(error!(InvalidData, "its default does not suit the type {}", kind.name())),
    };
    Ok(parameter)
}
