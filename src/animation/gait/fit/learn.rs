//! Building a space from walks.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use bytemuck::Zeroable;

use super::axes;
use super::principal::Principal;
use crate::animation::gait::cycle::Cycle;
use crate::animation::gait::space::{GaitSpace, Parts};
use crate::animation::gait::walk::Walk;
use crate::base::error::{Result, ensure};
use crate::base::limits::{MAX_GAIT_COMPONENTS, MAX_WALKERS};
use crate::base::simd::FloatMode;

/// Walkers that differ by less along a component, in metres, differ by rounding.
const LEAST_DEVIATION: f64 = 1e-3;

/// What is known about a walker.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum GaitLabel {
    /// An amount, such as a weight. Its axis is learnt by regression, and has the label's name.
    Number(f32),
    /// One of some groups, such as a mood. The axis `LABEL.GROUP` is the group's mean less that of the others.
    Group(String),
}

/// One of the walks that a [`GaitSpace`] is built from.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Walker {
    /// Unique in its space.
    pub name: String,
    /// Of any size, and in any phase.
    pub walk: Walk,
    /// By name. A walker that lacks a label has no say in its axis.
    pub labels: BTreeMap<String, GaitLabel>,
}

impl Walker {
    /// A walker with no labels yet.
    pub fn new(name: impl Into<String>, walk: Walk) -> Self {
        Self { name: name.into(), walk, labels: BTreeMap::new() }
    }
}

impl GaitSpace {
    /// Aligns the walks, finds their principal components, and learns an axis for each attribute and label.
    pub fn new(name: impl Into<String>, walkers: &[Walker]) -> Result<Arc<Self>> {
        Self::learn(name.into(), walkers).map(Arc::new)
    }

    pub(in crate::animation::gait) fn learn(name: String, walkers: &[Walker]) -> Result<Self> {
        let (_mode, count) = (FloatMode::standard(), walkers.len());
        ensure!(count > 0, InvalidArgument, "a space needs at least one walker");
        ensure!(count <= MAX_WALKERS, LimitExceeded, "there are {count} walkers, over the limit of {MAX_WALKERS}");
        let cycles: Vec<Cycle> = walkers.iter().map(|walker| Cycle::of(&walker.walk)).collect();
        let (mut names, mut mean) = (BTreeSet::new(), Cycle::zeroed());
        for (Walker { name, .. }, cycle) in walkers.iter().zip(&cycles) {
            ensure!(names.insert(name), InvalidArgument, "two walkers are called \"{name}\"");
            let walks = cycle.is_sound() && cycle.frequency > 0.0 && cycle.stride > 0.0;
            ensure!(walks, InvalidArgument, "walker \"{name}\" needs legs that swing, a frequency and finite numbers");
            mean.add(cycle, 1.0 / count as f32);
        }
        let mut offsets = cycles.clone();
        offsets.iter_mut().for_each(|offset| offset.add(&mean, -1.0));
        let principal = Principal::new(count, |a, b| offsets[a].dot(&offsets[b]) / count as f64);
        let kept = principal.values.iter().take(MAX_GAIT_COMPONENTS).filter(|it| it.sqrt() > LEAST_DEVIATION).count();
        let component = |shares: &Vec<f64>| {
            let (mut sum, scale) = (Cycle::zeroed(), (count as f64).sqrt());
            offsets.iter().zip(shares).for_each(|(offset, share)| sum.add(offset, (share / scale) as f32));
            sum
        };
        let speeds = || cycles.iter().map(Cycle::speed);
        let mut parts = Parts {
            name,
            mean,
            components: principal.vectors[..kept].iter().map(component).collect(),
            walkers: Vec::new(),
            axes: Vec::new(),
            speeds: [speeds().fold(f32::MAX, f32::min), speeds().fold(0.0, f32::max)],
            variance_kept: if kept == 0 { 1.0 } else { principal.share(kept) },
        };
        parts.walkers = walkers.iter().zip(&cycles).map(|(it, cycle)| (it.name.clone(), parts.locate(cycle))).collect();
        parts.axes = axes::learn(&parts, walkers, &cycles)?;
        Ok(Self::of_parts(parts))
    }
}
