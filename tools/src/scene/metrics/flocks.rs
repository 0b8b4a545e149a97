//! How flocks move, from where their members are in one frame after another.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{Asset, Flock, Object, Result, SceneQuery};

use super::{Meter, Metric, percentile};
use crate::scene::Stage;
use crate::scene::check::{in_range, invalid};

/// For characters that have flocks: `obstacle_penetrations` counts the members that touch the level, over all frames.
/// `heading_order_start` and `heading_order` are the length of the members' mean direction of travel, from 0 to 1, in
/// the first frame and over the last quarter of the run. `crowding` is the share of members that touch another one.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Flocking {
    /// A member is a ball of this radius, in metres.
    radius: f32,
    /// How far above its base the ball's centre is.
    #[serde(default)]
    height: f32,
}

/// Of a large flock, this many members are looked at for crowding.
const MOST_COMPARED: usize = 200;

struct FlockMeter {
    settings: Flocking,
    /// Each flock's actor, and where its members were.
    flocks: Vec<(usize, BTreeMap<u64, DVec3>)>,
    penetrations: u64,
    /// For each frame.
    orders: Vec<f64>,
    crowding: Vec<f64>,
}

impl Metric for Flocking {
    fn figures(&self) -> &'static [&'static str] {
        &["obstacle_penetrations", "heading_order_start", "heading_order", "crowding"]
    }

    fn start(&self, stage: &Stage, mut actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        let is_flock = |asset: &Asset| asset.get::<Flock>().is_some();
        actors.retain(|&actor| stage.world.components(stage.object(actor)).is_ok_and(|it| it.iter().any(is_flock)));
        if actors.is_empty() {
            return Err(invalid(
                "who: name the character that has the flock among its components, and not its members",
            ));
        }
        in_range("radius", self.radius, 1e-3..=1e3).and(in_range("height", self.height, -1e3..=1e3))?;
        let (flocks, settings) = (actors.into_iter().map(|actor| (actor, BTreeMap::new())).collect(), self.clone());
        Ok(Box::new(FlockMeter { settings, flocks, penetrations: 0, orders: Vec::new(), crowding: Vec::new() }))
    }
}

impl Meter for FlockMeter {
    fn sample(&mut self, stage: &Stage) -> Result<()> {
        let (world, Flocking { radius, height }) = (&stage.world, &self.settings);
        let (mut agents, mut orders, mut touching, mut compared) = (Vec::new(), Vec::new(), 0.0, 0.0);
        for (actor, last) in self.flocks.iter_mut().filter(|flock| stage.is_present(flock.0)) {
            agents.clear();
            world.agents(stage.object(*actor), &mut agents)?;
            let mut headings = Vec::new();
            for agent in &mut agents {
                if agent.object != Object::NULL {
                    agent.position = world.base(agent.object)?.position;
                }
                let ball = SceneQuery::overlap(agent.position + DVec3::Y * f64::from(*height), *radius, Vec3::ZERO);
                self.penetrations += u64::from(world.cast(&ball)?.is_some());
                headings
                    .extend(last.insert(agent.id, agent.position).and_then(|it| (agent.position - it).try_normalize()));
            }
            if !headings.is_empty() {
                orders.push(headings.iter().sum::<DVec3>().length() / headings.len() as f64);
            }
            for own in agents.iter().take(MOST_COMPARED) {
                let near = agents.iter().filter(|it| it.position.distance(own.position) < f64::from(2.0 * radius));
                (touching, compared) = (touching + f64::from(near.count() > 1), compared + 1.0);
            }
        }
        if !orders.is_empty() {
            self.orders.push(orders.iter().sum::<f64>() / orders.len() as f64);
            self.crowding.push(touching / compared);
        }
        Ok(())
    }

    fn finish(&mut self, _: &Stage) -> Result<Vec<f64>> {
        let (first, late) = (self.orders.first().copied().unwrap_or(f64::NAN), 3 * self.orders.len() / 4);
        let (order, crowding) = (percentile(&mut self.orders[late..], 0.5), percentile(&mut self.crowding, 0.5));
        Ok(vec![self.penetrations as f64, first, order, crowding])
    }
}
