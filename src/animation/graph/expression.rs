//! Formulas of parameters, such as `speed > 0.1 && stance == crouch`. Types are checked when a graph is built.

use super::format::Formula;
use super::program::{Parameter, ParameterKind};
use crate::base::error::{Error, Result, ensure, error};
use crate::base::limits::MAX_EXPRESSION_TOKENS;
use crate::base::limits::in_range;

/// Every value is an f32: false and true are 0 and 1, and a choice is its index.
#[derive(Debug)]
pub(super) enum Expression {
    Constant(f32),
    Parameter(usize),
    Binary(Operator, Box<[Expression; 2]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    Distance,
    Length,
}

/// Each infix operator, and how tightly it binds.
const INFIX: [(&str, Operator, u8); 14] = [
    ("||", Operator::Or, 1),
    ("or", Operator::Or, 1),
    ("&&", Operator::And, 2),
    ("and", Operator::And, 2),
    ("==", Operator::Equal, 3),
    ("!=", Operator::Unequal, 3),
    ("<=", Operator::AtMost, 3),
    (">=", Operator::AtLeast, 3),
    ("<", Operator::Less, 3),
    (">", Operator::Greater, 3),
    ("+", Operator::Add, 4),
    ("-", Operator::Subtract, 4),
    ("*", Operator::Multiply, 5),
    ("/", Operator::Divide, 5),
];

const FUNCTIONS: [(&str, Operator); 4] =
    [("abs", Operator::Distance), ("min", Operator::Min), ("max", Operator::Max), ("length", Operator::Length)];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Number,
    Condition,
    /// A value of this parameter.
    Choice(usize),
}

impl Type {
    fn name(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Condition => "true or false",
            Self::Choice(_) => "a choice",
        }
    }
}

impl Expression {
    pub fn parse(formula: &Formula, wanted: Type, parameters: &[Parameter]) -> Result<Self> {
        let ((expression, found), text) = match formula {
            Formula::Number(value) => ((constant(*value)?, Type::Number), value.to_string()),
            Formula::Bool(value) => ((Self::Constant(f32::from(*value)), Type::Condition), value.to_string()),
            Formula::Text(text) => {
                let mut parser = Parser { tokens: &tokens(text)?, parameters };
                let parsed = parser.binary(0, None)?;
                parser.expect(None)?;
                (parsed, text.clone())
            }
        };
        let hint = if found == Type::Number { format!("; did you mean \"{text} > 0\"?") } else { String::new() };
        let (is, needed) = (found.name(), wanted.name());
        ensure!(found == wanted, InvalidData, "\"{text}\" is {is}, but {needed} is needed here{hint}");
        Ok(expression)
    }

    #[inline]
    pub fn value(&self, values: &[f32]) -> f32 {
        match self {
            Self::Constant(value) => *value,
            Self::Parameter(index) => values[*index],
            Self::Binary(operator, sides) => operator.apply(sides, values),
        }
    }

    #[inline]
    pub fn holds(&self, values: &[f32]) -> bool {
        self.value(values) != 0.0
    }

    pub fn visit_parameters(&self, visit: &mut impl FnMut(usize)) {
        match self {
            Self::Constant(_) => {}
            Self::Parameter(index) => visit(*index),
            Self::Binary(_, sides) => sides.iter().for_each(|side| side.visit_parameters(visit)),
        }
    }
}

impl Operator {
    fn apply(self, sides: &[Expression; 2], values: &[f32]) -> f32 {
        let (a, b) = (sides[0].value(values), sides[1].value(values));
        let result = match self {
            Self::Or => f32::from(a != 0.0 || b != 0.0),
            Self::And => f32::from(a != 0.0 && b != 0.0),
            Self::Equal => f32::from(a == b),
            Self::Unequal => f32::from(a != b),
            Self::Less => f32::from(a < b),
            Self::AtMost => f32::from(a <= b),
            Self::Greater => f32::from(a > b),
            Self::AtLeast => f32::from(a >= b),
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Min => [a, b][usize::from(b < a)],
            Self::Max => [a, b][usize::from(b > a)],
            Self::Distance => (a - b).abs(),
            Self::Length => (a * a + b * b).sqrt(),
        };
        if in_range(result) { result } else { 0.0 }
    }

    fn of(self, a: Expression, b: Expression) -> Expression {
        Expression::Binary(self, Box::new([a, b]))
    }
}

fn constant(value: f32) -> Result<Expression> {
    ensure!(in_range(value), InvalidData, "the number {value} is too large");
    Ok(Expression::Constant(value))
}

/// Whether a formula can refer to this name.
pub(super) fn is_name(text: &str) -> bool {
    let reserved = ["true", "false", "and", "or", "not"].contains(&text);
    !reserved && text.starts_with(|c: char| c.is_alphabetic() || c == '_') && text.chars().all(in_word)
}

fn in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

fn tokens(text: &str) -> Result<Vec<&str>> {
    let (mut tokens, mut rest) = (Vec::new(), text.trim_start());
    while let Some(first) = rest.chars().next() {
        let symbol =
            INFIX.iter().find(|infix| rest.starts_with(infix.0)).map_or(first.len_utf8(), |infix| infix.0.len());
        let length = if in_word(first) { rest.find(|c| !in_word(c)).unwrap_or(rest.len()) } else { symbol };
        ensure!(
            tokens.len() < MAX_EXPRESSION_TOKENS,
            LimitExceeded,
            "a formula has at most {MAX_EXPRESSION_TOKENS} parts"
        );
        tokens.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

struct Parser<'a> {
    tokens: &'a [&'a str],
    parameters: &'a [Parameter],
}

impl<'a> Parser<'a> {
    fn next(&mut self) -> Option<&'a str> {
        self.tokens.split_off_first().copied()
    }

    fn expect(&mut self, wanted: Option<&str>) -> Result<()> {
        let show = |token: Option<&str>| token.map_or("the end".into(), |token| format!("\"{token}\""));
        match self.next() {
            found if found == wanted => Ok(()),
            Some(half @ ("=" | "&" | "|")) => {
                Err(error!(InvalidData, "\"{half}\" is no operator; did you mean \"{half}{half}\"?"))
            }
            found => Err(error!(InvalidData, "the formula has {} where {} should be", show(found), show(wanted))),
        }
    }

    /// Reads operators that bind tighter than `level`. `compared` is the type on the other side of an `==`.
    fn binary(&mut self, level: u8, compared: Option<Type>) -> Result<(Expression, Type)> {
        let (mut left, mut kind) = self.operand(compared)?;
        while let Some(&(symbol, operator, binds)) =
            INFIX.iter().find(|it| self.tokens.first() == Some(&it.0) && it.2 > level)
        {
            self.next();
            let equality = matches!(operator, Operator::Equal | Operator::Unequal);
            let (right, other) = self.binary(binds, equality.then_some(kind))?;
            let needed = if equality {
                kind
            } else if binds < 3 {
                Type::Condition
            } else {
                Type::Number
            };
            let (a, b) = (kind.name(), other.name());
            ensure!(
                kind == needed && other == needed,
                InvalidData,
                "\"{symbol}\" cannot take {a} and {b}: both must be {}",
                needed.name()
            );
            (left, kind) = (operator.of(left, right), if binds > 3 { Type::Number } else { Type::Condition });
        }
        Ok((left, kind))
    }

    fn typed(&mut self, level: u8, wanted: Type, after: &str) -> Result<Expression> {
        let (expression, found) = self.binary(level, None)?;
        ensure!(found == wanted, InvalidData, "\"{after}\" needs {}, but is given {}", wanted.name(), found.name());
        Ok(expression)
    }

    fn operand(&mut self, compared: Option<Type>) -> Result<(Expression, Type)> {
        let token = self.next().ok_or_else(|| error!(InvalidData, "the formula ends where a value should be"))?;
        let zero = Expression::Constant(0.0);
        match token {
            "(" => self.binary(0, compared).and_then(|inside| self.expect(Some(")")).map(|()| inside)),
            "!" | "not" => Ok((Operator::Equal.of(self.typed(2, Type::Condition, token)?, zero), Type::Condition)),
            "-" => Ok((Operator::Subtract.of(zero, self.typed(5, Type::Number, token)?), Type::Number)),
            "true" | "false" => Ok((Expression::Constant(f32::from(token == "true")), Type::Condition)),
            _ if !is_name(token) => {
                let value = token
                    .parse()
                    .map_err(|_| error!(InvalidData, "the formula has \"{token}\" where a value should be"))?;
                Ok((constant(value)?, Type::Number))
            }
            _ if self.tokens.first() == Some(&"(") => self.call(token),
            _ => self.name(token, compared),
        }
    }

    fn call(&mut self, name: &str) -> Result<(Expression, Type)> {
        let found = FUNCTIONS.iter().find(|function| function.0 == name);
        let operator = found.ok_or_else(|| Error::unknown_name("function", name, FUNCTIONS.map(|it| it.0)))?.1;
        self.next();
        let (first, mut second) = (self.typed(0, Type::Number, name)?, Expression::Constant(0.0));
        if operator != Operator::Distance {
            self.expect(Some(","))?;
            second = self.typed(0, Type::Number, name)?;
        }
        self.expect(Some(")"))?;
        Ok((operator.of(first, second), Type::Number))
    }

    fn name(&self, name: &str, compared: Option<Type>) -> Result<(Expression, Type)> {
        if let Some(Type::Choice(index)) = compared {
            return Ok((Expression::Constant(self.parameters[index].choice(name)?), Type::Choice(index)));
        }
        let index = self.parameters.iter().position(|parameter| parameter.name == name).ok_or_else(|| {
            Error::unknown_name("parameter", name, self.parameters.iter().map(|parameter| parameter.name.as_str()))
        })?;
        let kind = match self.parameters[index].kind {
            ParameterKind::Float | ParameterKind::Int => Type::Number,
            ParameterKind::Bool | ParameterKind::Trigger => Type::Condition,
            ParameterKind::Choice => Type::Choice(index),
        };
        Ok((Expression::Parameter(index), kind))
    }
}
