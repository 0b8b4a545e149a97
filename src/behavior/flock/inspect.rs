//! A flock's debug lines and decision.

use glam::{DVec3, Vec3};

use super::{FlockGoal, Herd};
use crate::base::asset::AssetType;
use crate::base::debug::{DebugDraw, Decision, Overlay};
use crate::space::shape::draw_capsule;

/// A larger flock draws an even sample.
const MOST_DRAWN: usize = 500;

impl Herd {
    pub fn draw(&self, home: DVec3, draw: &mut DebugDraw) {
        for agent in self.agents.iter().step_by(self.agents.len().div_ceil(MOST_DRAWN).max(1)) {
            let from = agent.position + DVec3::Y * 0.05;
            draw.line(Overlay::Trajectories, from, from + (agent.velocity * 0.5).as_dvec3(), 0x40c0ff);
        }
        match self.goal {
            FlockGoal::None => {}
            FlockGoal::Direction { direction } => {
                draw.line(Overlay::Trajectories, home, home + (direction * 3.0).as_dvec3(), 0xffd040);
            }
            FlockGoal::Position { position } => draw.cross(Overlay::Trajectories, position, 0.5, 0xffd040),
        }
        for (shapes, color) in [(&self.obstacles, 0xe060d0), (&self.threats, 0xff5040)] {
            shapes.iter().for_each(|it| draw_capsule(draw, Overlay::Colliders, [it.from, it.to], it.radius, color));
        }
    }

    pub fn explain(&self, decisions: &mut Vec<Decision>) {
        let (count, share) = (self.agents.len(), (self.agents.len().max(1) as f32).recip());
        let order = self.agents.iter().map(|agent| agent.rotation * Vec3::Z).sum::<Vec3>().length() * share;
        let speed = self.agents.iter().map(|agent| agent.velocity.length()).sum::<f32>() * share;
        let goal = match self.goal {
            FlockGoal::None => "no goal",
            FlockGoal::Direction { .. } => "going one way",
            FlockGoal::Position { .. } => "going to a place",
        };
        decisions.push(Decision {
            source: "flock".into(),
            choice: self.rules.name().into(),
            weight: order.min(1.0),
            detail: format!("{count} agents at {speed:.1} m/s, {:.0}% aligned, {goal}", 100.0 * order),
        });
    }
}
