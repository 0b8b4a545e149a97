//! Compiling a gait node.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Compiler, Scope};
use crate::animation::gait::{Body, GaitSpace};
use crate::animation::graph::expression::Type;
use crate::animation::graph::format::{Formula, GaitFormat};
use crate::animation::graph::program::{GaitRule, Kind};
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::features::CrowdBox;
use crate::rig::retarget::RetargetSettings;

/// What it takes of the compiler's budget to learn from a rig, a clip or a mesh.
const FITTING_A_RIG: usize = 1 << 16;

impl Compiler {
    pub(super) fn gait(&mut self, scope: &Scope, format: &GaitFormat, path: &str) -> Result<Kind> {
        crate::base::features::CROWDS.require()?;
        let at = |key: &str| format!("{path}.gait.{key}");
        let found = scope.sources.borrow_mut().get(&format.space);
        let space: Arc<GaitSpace> = scope.place(at("space"), found)?;
        self.spend(scope, path, FITTING_A_RIG * (1 + format.learn_from.len() + format.meshes.len()))?;
        let mut lessons = RetargetSettings::default();
        for name in &format.learn_from {
            let found = scope.sources.borrow_mut().clip_for(name, self.skeleton.as_deref());
            let clip = scope.place(at("learn_from"), found)?;
            scope.place(at("learn_from"), self.adopt(clip.skeleton(), format_args!("clip \"{name}\"")))?;
            lessons.learn_from(&clip);
        }
        for name in &format.meshes {
            let found = scope.sources.borrow_mut().get(name);
            lessons.meshes.push(scope.place(at("meshes"), found)?);
        }
        Checks(scope.document).within(at("arm_spread_deg"), format.arm_spread_deg, -45.0..=45.0)?;
        let body =
            Body::new(&*self.skeleton(scope)?, &lessons.poses, &lessons.meshes, format.arm_spread_deg.to_radians());
        let body = scope.place(format_args!("{path}.gait"), body)?;

        let formula = |key: &str, formula: &Option<Formula>| {
            formula.as_ref().map(|formula| self.formula(scope, at(key), formula, Type::Number)).transpose()
        };
        let named = |key: &str, formulas: &BTreeMap<String, Formula>, find: fn(&GaitSpace, &str) -> Result<usize>| {
            let resolve = |(name, formula): (&String, _)| {
                let path = at(&format!("{key}.{name}"));
                Ok((scope.place(&path, find(&space, name))?, self.formula(scope, &path, formula, Type::Number)?))
            };
            formulas.iter().map(resolve).collect::<Result<Vec<_>>>()
        };
        Ok(Kind::Gait(CrowdBox::new(GaitRule {
            walkers: named("walkers", &format.walkers, GaitSpace::walker_index)?,
            axes: named("axes", &format.axes, GaitSpace::axis_index)?,
            variety: formula("variety", &format.variety)?,
            seed: formula("seed", &format.seed)?,
            exaggerate: formula("exaggerate", &format.exaggerate)?,
            turn: formula("turn_rate_deg", &format.turn_rate_deg)?,
            space,
            body,
        })))
    }
}
