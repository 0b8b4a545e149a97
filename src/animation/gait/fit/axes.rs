//! Learning the direction in which an attribute changes, and how to read it off a walk.

use std::collections::BTreeSet;

use super::learn::{GaitLabel, Walker};
use crate::animation::gait::cycle::Cycle;
use crate::animation::gait::space::{GaitAxis, Parts, Place};
use crate::animation::gait::walk::Walk;
use crate::base::error::{Result, ensure, error};
use crate::base::limits::{MAX_GAIT_AXES, in_range};

/// Predictions lean half as much on a component that has this share of the first one's variance.
const RIDGE: f64 = 0.02;
const SWEEPS: usize = 100;

pub(super) fn learn(space: &Parts, walkers: &[Walker], cycles: &[Cycle]) -> Result<Vec<GaitAxis>> {
    let measured: Vec<[f32; 7]> = cycles.iter().map(Cycle::attributes).collect();
    let attribute = |(index, name): (usize, &str)| {
        regress(space, name, measured.iter().map(|values| Some(values[index])), Step::Deviation)
    };
    let mut axes: Vec<GaitAxis> = Walk::ATTRIBUTES.into_iter().enumerate().filter_map(attribute).collect();
    for label in walkers.iter().flat_map(|walker| walker.labels.keys()).collect::<BTreeSet<_>>() {
        let values: Vec<Option<&GaitLabel>> = walkers.iter().map(|walker| walker.labels.get(label)).collect();
        axes.extend(of_label(space, label, &values).map_err(|it| it.within(format_args!("label \"{label}\"")))?);
        ensure!(axes.len() <= MAX_GAIT_AXES, LimitExceeded, "the labels make over {MAX_GAIT_AXES} axes");
    }
    let mut names = BTreeSet::new();
    match axes.iter().find(|axis| !names.insert(&axis.name)) {
        Some(GaitAxis { name, .. }) => Err(error!(InvalidArgument, "two labels make an axis called \"{name}\"")),
        None => Ok(axes),
    }
}

fn of_label(space: &Parts, label: &str, values: &[Option<&GaitLabel>]) -> Result<Vec<GaitAxis>> {
    ensure!(!label.is_empty(), InvalidArgument, "it has no name");
    let number = |value: &Option<&GaitLabel>| if let Some(GaitLabel::Number(it)) = value { Some(*it) } else { None };
    let group = |value: &&GaitLabel| if let GaitLabel::Group(it) = value { Some(it.clone()) } else { None };
    let groups: BTreeSet<String> = values.iter().flatten().filter_map(group).collect();
    let axes: Option<Vec<GaitAxis>> = match (values.iter().find_map(number), groups.first()) {
        (Some(number), Some(group)) => {
            return Err(error!(InvalidArgument, "it mixes numbers such as {number} with groups such as \"{group}\""));
        }
        (Some(_), None) => {
            let is_free = !Walk::ATTRIBUTES.contains(&label);
            ensure!(is_free, InvalidArgument, "that attribute is measured from each walk; give yours another name");
            ensure!(values.iter().filter_map(number).all(in_range), InvalidArgument, "a value is out of range");
            regress(space, label, values.iter().map(number), Step::Deviation).map(|axis| vec![axis])
        }
        // The slope on membership is the difference between the means.
        (None, _) => (groups.into_iter().take(MAX_GAIT_AXES + 1))
            .map(|group| {
                let (name, own) = (format!("{label}.{group}"), GaitLabel::Group(group));
                regress(space, &name, values.iter().map(|value| value.map(|it| f32::from(*it == own))), Step::Unit)
            })
            .collect(),
    };
    axes.ok_or_else(|| error!(InvalidArgument, "every walker that has it has the same value, so it gives no axis"))
}

enum Step {
    Deviation,
    Unit,
}

/// `None` if the values do not vary.
fn regress(space: &Parts, name: &str, values: impl Iterator<Item = Option<f32>>, step: Step) -> Option<GaitAxis> {
    let known = values.zip(&space.walkers).filter_map(|(value, (_, place))| Some((f64::from(value?), place)));
    let (values, places): (Vec<f64>, Vec<&Place>) = known.unzip();
    let mean = |column: &[f64]| column.iter().sum::<f64>() / column.len() as f64;
    let covariance = |a: &[f64], b: &[f64]| {
        let means = (mean(a), mean(b));
        a.iter().zip(b).map(|(a, b)| (a - means.0) * (b - means.1)).sum::<f64>() / a.len() as f64
    };
    let variance = covariance(&values, &values);
    if variance.sqrt() <= 1e-5 * mean(&values).abs().max(1e-3) {
        return None;
    }
    let step = if matches!(step, Step::Unit) { 1.0 } else { variance.sqrt() };
    let column = |component: usize| places.iter().map(|place| f64::from(place.0[component])).collect();
    let columns: Vec<Vec<f64>> = (0..space.components.len()).map(column).collect();
    let links: Vec<f64> = columns.iter().map(|column| covariance(column, &values)).collect();

    // Ridge regression, by Gauss-Seidel sweeps. The columns are uncorrelated unless some walkers lack the label.
    let table: Vec<Vec<f64>> = columns.iter().map(|a| columns.iter().map(|b| covariance(a, b)).collect()).collect();
    let variances: Vec<f64> = space.components.iter().map(|component| component.dot(component)).collect();
    let mut weights = vec![0.0; columns.len()];
    for at in (0..SWEEPS).flat_map(|_| 0..columns.len()) {
        weights[at] = 0.0;
        let explained: f64 = table[at].iter().zip(&weights).map(|(link, weight)| link * weight).sum();
        weights[at] = (links[at] - explained) / (table[at][at] + RIDGE * variances[0] / variances[at]);
    }
    let place = |numbers: &[f64], scale: f64| {
        Place(std::array::from_fn(|at| numbers.get(at).map_or(0.0, |it| it * scale) as f32))
    };
    let offset: f64 = columns.iter().zip(&weights).map(|(column, weight)| mean(column) * weight).sum();
    Some(GaitAxis {
        name: name.into(),
        mean: (mean(&values) - offset) as f32,
        step: step as f32,
        direction: place(&links, step / variance),
        reading: place(&weights, 1.0),
    })
}
