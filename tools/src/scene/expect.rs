//! Bounds on measured figures.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Error, Result};

use super::check::{At, in_range, invalid};

/// What a figure must lie within. One that could not be measured misses.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Bound {
    /// The least allowed.
    min: Option<f64>,
    /// The most allowed.
    max: Option<f64>,
    /// Another figure, which is subtracted before comparing.
    minus: Option<String>,
    /// Another figure, which it is divided by before comparing.
    over: Option<String>,
    /// A run that is cut shorter than so many seconds is not held to it.
    #[serde(default)]
    after: f64,
}

pub(super) fn check(bounds: &BTreeMap<String, Bound>, figures: &[String], seconds: f64) -> Result<()> {
    let check = |name: &String, bound: &Bound| {
        let mut named = [name].into_iter().chain(&bound.minus).chain(&bound.over);
        if let Some(unknown) = named.find(|name| !figures.contains(name)) {
            return Err(Error::unknown_name("measured figure", unknown, figures.iter().map(String::as_str)));
        }
        in_range("after", bound.after, 0.0..=seconds)?;
        match (bound.min, bound.max) {
            (None, None) => Err(invalid("it needs a min or a max")),
            (Some(min), Some(max)) if min > max => Err(invalid(format!("its min, {min}, is above its max, {max}"))),
            _ => Ok(()),
        }
    };
    bounds.iter().try_for_each(|(name, bound)| check(name, bound).at(format_args!("expect.{name}")))
}

/// A sentence for each bound that the figures of a run of so many seconds miss.
pub(super) fn misses(bounds: &BTreeMap<String, Bound>, figures: &BTreeMap<String, f64>, seconds: f64) -> Vec<String> {
    let miss = |(name, bound): (&String, &Bound)| {
        let (mut what, mut value) = (name.clone(), figures[name]);
        if let Some(other) = &bound.minus {
            (what, value) = (format!("{what} minus {other}"), value - figures[other]);
        }
        if let Some(other) = &bound.over {
            (what, value) = (format!("{what} over {other}"), value / figures[other]);
        }
        match (bound.min, bound.max) {
            _ if value.is_nan() => Some(format!("{what} could not be measured")),
            (Some(min), _) if value < min => Some(format!("{what} is {value}, but at least {min} is expected")),
            (_, Some(max)) if value > max => Some(format!("{what} is {value}, but at most {max} is expected")),
            _ => None,
        }
    };
    bounds.iter().filter(|(_, bound)| bound.after <= seconds).filter_map(miss).collect()
}
