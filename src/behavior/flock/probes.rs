//! Agents take turns to ask the scene for the ground and for walls, and remember what they found.

use glam::{DVec3, Vec3};

use super::Herd;
use crate::base::handle::Object;
use crate::base::persist::persist_struct;
use crate::space::queries::Queries;
use crate::space::query::SceneQuery;
use crate::space::scenery::Scenery;

/// A surface whose normal points up more than this is ground, and no wall to what walks.
const WALKABLE: f32 = 0.64;

/// A point on a surface, and its normal.
pub(super) type Plane = (DVec3, Vec3);

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Sensed {
    pub ground: Option<Plane>,
    pub wall: Option<Plane>,
}

persist_struct!(Sensed { ground, wall });

impl Herd {
    /// Asks for this frame's agents, and takes in the answers that there are.
    pub fn probe(&mut self, object: Object, frame: u64, queries: &mut Queries, scenery: &Scenery) {
        let (format, count, flies) = (&self.rules.format, self.agents.len() as u64, self.rules.flies());
        let turns = u64::from(format.probes).min(count);
        self.sensed.resize(if turns > 0 { self.agents.len() } else { 0 }, Sensed::default());
        let agent_of = |frame: u64, turn: u64| ((frame % count * turns + turn) % count) as usize;
        // What walks looks from the height of a step that it could still take.
        let lift = if flies { 0.0 } else { 2.0 * format.radius + 0.1 };
        let depth = format.altitude.map_or(0.0, |[_, high]| 2.0 * high.abs()) + 4.0 * format.spacing + 2.0 * lift;
        let reach = format.speed.max * format.look_ahead + format.spacing;
        for turn in 0..turns {
            let agent = &self.agents[agent_of(frame, turn)];
            let (eye, heading) = (agent.position + DVec3::Y * f64::from(lift), agent.rotation * Vec3::Z);
            let ahead = agent.velocity.length() * format.look_ahead + format.spacing;
            let down = SceneQuery::ray(eye, Vec3::NEG_Y, depth);
            let forward = SceneQuery::sweep(eye, format.radius, Vec3::ZERO, heading, ahead);
            for (is_wall, query) in [(false, down), (true, forward)] {
                let tag = SceneQuery::FLOCK + 2 * turn as u32 + u32::from(is_wall);
                queries.ask(SceneQuery { object, tag, frame, layers: format.layers, ..query });
                let Some(reply) = queries.reply(tag, frame, scenery) else { continue };
                let index = agent_of(reply.frame, turn);
                // A late answer may be for an agent that has since left its place in the list.
                let is_near = |hit: &Plane| hit.0.distance(self.agents[index].position) < f64::from(depth + reach);
                let hit = reply.hit.map(|hit| (hit.position, hit.normal)).filter(is_near);
                let sensed = &mut self.sensed[index];
                if is_wall {
                    sensed.wall = hit.filter(|hit| flies || hit.1.y < WALKABLE);
                } else {
                    sensed.ground =
                        hit.map(|(point, normal)| (point, if normal.y < WALKABLE { Vec3::Y } else { normal }));
                }
            }
        }
    }
}
