//! Compiling a motion-matching node.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{Compiler, Scope};
use crate::animation::graph::expression::{Expression, Type};
use crate::animation::graph::format::{Formula, MatchFormat};
use crate::animation::graph::program::{Kind, MatchRule};
use crate::animation::matching::{Handling, MatchSettings, MotionDatabase};
use crate::base::checks::Checks;
use crate::base::error::Result;
use crate::base::features::MatchingBox;
use crate::space::trajectory::Springs;

impl Compiler {
    pub(super) fn matching(&mut self, scope: &Scope, format: &MatchFormat, path: &str) -> Result<Kind> {
        crate::base::features::MATCHING.require()?;
        let at = |key: &str| format!("{path}.match.{key}");
        let found = scope.sources.borrow_mut().get(&format.database);
        let database: Arc<MotionDatabase> = scope.place(at("database"), found)?;
        scope
            .place(at("database"), self.adopt(database.skeleton(), format_args!("database \"{}\"", database.name())))?;
        let number = |key: &str, value: Option<f32>, default: f32, low: f32, high: f32| {
            let value = value.unwrap_or(default);
            Checks(scope.document).within(at(key), value, low..=high).map(|()| value)
        };
        let springs = Springs {
            velocity: number("velocity_half_life", format.velocity_half_life, 0.25, 0.001, 10.0)?,
            facing: number("facing_half_life", format.facing_half_life, 0.25, 0.001, 10.0)?,
        };
        let handling = Handling {
            springs,
            movement: format.movement,
            max_distance: number("max_distance", format.max_distance, 0.15, 0.0, 1000.0)?,
            max_angle: number("max_angle_deg", format.max_angle_deg, 90.0, 0.0, 180.0)?.to_radians(),
        };
        let slowest = number("speed_range[0]", format.speed_range.map(|range| range[0]), 0.8, 0.1, 1.0)?;
        let settings = MatchSettings {
            database: database.clone(),
            handling,
            interval: number("interval", format.interval, 0.15, 0.01, 60.0)?,
            blend: number("jump_seconds", format.jump_seconds, 0.4, 0.0, 10.0)?,
            continue_bias: number("continue_bias", format.continue_bias, 0.15, 0.0, 1e6)?,
            speed_range: [slowest, number("speed_range[1]", format.speed_range.map(|range| range[1]), 1.2, 1.0, 10.0)?],
            max_steering: number("max_steering_rate_deg", format.max_steering_rate_deg, 90.0, 0.0, 3600.0)?
                .to_radians(),
        };
        let mut weights: Vec<Expression> = database.channels().iter().map(|_| Expression::Constant(1.0)).collect();
        for (name, formula) in &format.weights {
            let path = at(&format!("weights.{name}"));
            let channel = scope.place(&path, database.channel_index(name))?;
            weights[channel] = self.formula(scope, &path, formula, Type::Number)?;
            if let Expression::Constant(weight) = weights[channel] {
                number(&format!("weights.{name}"), Some(weight), 1.0, 0.0, 1e6)?;
            }
        }
        let tags = |key: &str, tags: &BTreeMap<String, Formula>| {
            let rule = |(name, formula): (&String, _)| {
                let path = at(&format!("{key}.{name}"));
                Ok((
                    scope.place(&path, database.tag_mask(name))?,
                    self.formula(scope, &path, formula, Type::Condition)?,
                ))
            };
            tags.iter().map(rule).collect::<Result<Vec<_>>>()
        };
        let (required, forbidden) = (tags("require", &format.require)?, tags("forbid", &format.forbid)?);
        let interrupt = format.interrupt.as_ref().map(|it| self.formula(scope, at("interrupt"), it, Type::Condition));
        let interrupt = interrupt.transpose()?;
        let triggers = self.triggers(interrupt.as_ref());
        Ok(Kind::Matching(MatchingBox::new(MatchRule { settings, weights, required, forbidden, interrupt, triggers })))
    }
}
