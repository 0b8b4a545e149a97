//! A creature's feet and body against the level. Only joint positions and the level's triangles are looked at.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use schemars::JsonSchema;
use serde::Deserialize;
use sinew::{CreatureRig, Result, SceneHit, SceneQuery, Skeleton, World};

use super::{Meter, Metric, joint_positions, percentile};
use crate::scene::Stage;
use crate::scene::check::{in_range, invalid};

/// A foot that is this near the ground, in metres, touches it. One that is this slow, in metres a second, stands.
const TOUCH: f64 = 0.01;
const STILL: f64 = 0.05;
/// A touch that lasts this many seconds is a foothold.
const FOOTHOLD_SECONDS: f64 = 0.1;
/// A foothold needs even ground this far round it, and no wall within the second length.
const RIM: f64 = 0.025;
const WALL: f32 = 0.05;

/// `foot_drift_m`: the farthest that a foot moves along the ground while it is within 1 cm of it.
/// `foot_height_error_m`: the 99th percentile of how far a foot that stands still, or is sunk in, is from the ground.
/// `bad_footholds`: the footholds that are too steep, on an edge, at the foot of a wall or under another character.
/// `body_penetrations`: the times that a bone goes through the level's surface, or the trunk into it.
/// `footholds` counts them all, and `planted_share` is the share of the time that a foot touches the ground.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, default)]
pub(crate) struct CreatureBody {
    /// The creature rig that names the spine and the feet. By default it is the character's own.
    rig: Option<String>,
    /// Steeper footholds are bad.
    max_slope_deg: f32,
    /// The trunk's thickness about the spine, as a share of the hips' height.
    girth: f32,
    /// Footholds this many metres from another character's base are bad.
    personal_space: f32,
    /// Seconds to leave out at the start.
    after: f64,
}

impl Default for CreatureBody {
    fn default() -> Self {
        Self { rig: None, max_slope_deg: 35.0, girth: 0.15, personal_space: 0.15, after: 0.0 }
    }
}

#[derive(Default)]
struct Foot {
    joint: usize,
    height: f64,
    last: Option<DVec3>,
    /// Where and when its present touch began, and whether that has been judged as a foothold.
    touch: Option<(DVec3, f64, bool)>,
}

struct Watched {
    actor: usize,
    skeleton: Arc<Skeleton>,
    spine: Vec<usize>,
    feet: Vec<Foot>,
    radius: f32,
    /// For each joint, whether the bone that leads to it was in the level in the last frame.
    inside: Vec<bool>,
}

#[derive(Default)]
struct Tally {
    drift: f64,
    heights: Vec<f64>,
    footholds: u32,
    bad: u32,
    penetrations: u32,
    touches: u32,
    samples: u32,
}

struct BodyMeter {
    settings: CreatureBody,
    watched: Vec<Watched>,
    tally: Tally,
}

impl Metric for CreatureBody {
    fn figures(&self) -> &'static [&'static str] {
        &["foot_drift_m", "foot_height_error_m", "bad_footholds", "body_penetrations", "footholds", "planted_share"]
    }

    fn start(&self, stage: &Stage, actors: Vec<usize>) -> Result<Box<dyn Meter>> {
        in_range("max_slope_deg", self.max_slope_deg, 0.0..=90.0)?;
        in_range("girth", self.girth, 0.001..=1.0)?;
        in_range("personal_space", self.personal_space, 0.0..=100.0)?;
        let watch = |actor: usize| self.watch(stage, actor).map_err(|error| error.within(&stage.actors[actor].name));
        let watched = actors.into_iter().map(watch).collect::<Result<_>>()?;
        Ok(Box::new(BodyMeter { settings: self.clone(), watched, tally: Tally::default() }))
    }
}

impl CreatureBody {
    fn watch(&self, stage: &Stage, actor: usize) -> Result<Watched> {
        let (object, skeleton) = (stage.object(actor), stage.world.skeleton(stage.object(actor))?);
        let rig: Arc<CreatureRig> = match &self.rig {
            Some(name) => stage.assets.library.get(name)?,
            None => (stage.world.components(object)?.iter().find_map(|asset| asset.downcast().ok()))
                .ok_or_else(|| invalid("it has no creature rig, so name one in \"rig\" or leave it out of \"who\""))?,
        };
        let foot = |(joint, height): (usize, f32)| Foot { joint, height: height.into(), ..Foot::default() };
        let (spine, feet) = (rig.spine(&skeleton)?, rig.tips(&skeleton)?.into_iter().map(foot).collect());
        let radius = self.girth * skeleton.rest_matrices()[spine[0]].w_axis.y.abs();
        Ok(Watched { actor, spine, feet, radius, inside: vec![false; skeleton.joint_count()], skeleton })
    }

    fn is_bad(&self, stage: &Stage, actor: usize, ground: &SceneHit, scale: f32) -> Result<bool> {
        let world = &stage.world;
        let (normal, centre) = (ground.normal.as_dvec3(), ground.position);
        let (across, along) = normal.any_orthonormal_pair();
        let rim = RIM * f64::from(scale);
        for way in [across, along, -across, -along] {
            let found = below(world, centre + way * rim, 0.3 * scale)?;
            if found.is_none_or(|hit| (hit.position - centre).dot(normal).abs() > rim) {
                return Ok(true);
            }
        }
        let over = centre + normal * f64::from(1.3 * WALL * scale);
        let walled = world.cast(&SceneQuery::overlap(over, WALL * scale, Vec3::ZERO))?.is_some();
        let space = f64::from(self.personal_space);
        let treads_on = |other: usize| {
            let way = world.base(stage.object(other)).map_or(DVec3::MAX, |base| base.position - centre);
            other != actor && way.with_y(0.0).length() < space && way.y.abs() < 2.0 * space
        };
        let steep = ground.normal.y < libm::cosf(self.max_slope_deg.to_radians());
        Ok(steep || walled || stage.select(None).into_iter().any(treads_on))
    }
}

/// The level's surface under a point, or up to `above` metres over it.
fn below(world: &World, point: DVec3, above: f32) -> Result<Option<SceneHit>> {
    world.cast(&SceneQuery::ray(point + DVec3::Y * f64::from(above), Vec3::NEG_Y, 1e3))
}

impl Meter for BodyMeter {
    fn sample(&mut self, stage: &Stage) -> Result<()> {
        let world = &stage.world;
        for it in self.watched.iter_mut().filter(|it| stage.is_present(it.actor) && stage.time() >= self.settings.after)
        {
            let (joints, scale) =
                (joint_positions(world, stage.object(it.actor))?, world.base(stage.object(it.actor))?.scale);
            for foot in &mut it.feet {
                if stage.actors[it.actor].jumped_in == stage.frame {
                    (foot.last, foot.touch) = (None, None);
                }
                if let Some(ground) = foot.follow(joints[foot.joint], scale, stage, &mut self.tally)? {
                    self.tally.footholds += 1;
                    let bad = self.settings.is_bad(stage, it.actor, &ground, scale)?;
                    self.tally.bad += u32::from(bad);
                }
            }
            self.tally.penetrations += it.enter_level(&joints, scale, stage)?;
        }
        Ok(())
    }

    fn finish(&mut self, _: &Stage) -> Result<Vec<f64>> {
        let Tally { drift, ref mut heights, footholds, bad, penetrations, touches, samples } = self.tally;
        let drift = if touches > 0 { drift } else { f64::NAN };
        let share = f64::from(touches) / f64::from(samples);
        Ok(vec![drift, percentile(heights, 0.99), bad.into(), penetrations.into(), footholds.into(), share])
    }
}

impl Foot {
    /// Returns the ground under it, once for each foothold.
    fn follow(&mut self, position: DVec3, scale: f32, stage: &Stage, tally: &mut Tally) -> Result<Option<SceneHit>> {
        let (ground, size) = (below(&stage.world, position, 0.3 * scale)?, f64::from(scale));
        let gap =
            ground.map_or(f64::INFINITY, |it| (position - it.position).dot(it.normal.as_dvec3()) - self.height * size);
        let still = self.last.replace(position).is_some_and(|last| last.distance(position) * stage.fps < STILL * size);
        tally.samples += 1;
        if still || gap < -TOUCH * size {
            tally.heights.push(gap.abs().min(1e3));
        }
        let Some(ground) = ground.filter(|_| gap < TOUCH * size) else {
            self.touch = None;
            return Ok(None);
        };
        tally.touches += 1;
        let (start, since, judged) = self.touch.get_or_insert((position, stage.time(), false));
        tally.drift = tally.drift.max((position - *start).with_y(0.0).length());
        let is_new = !*judged && stage.time() - *since >= FOOTHOLD_SECONDS - 1e-9;
        *judged |= is_new;
        Ok(is_new.then_some(ground))
    }
}

impl Watched {
    /// How many of the bones below the hips have gone into the level since the last frame.
    fn enter_level(&mut self, joints: &[DVec3], scale: f32, stage: &Stage) -> Result<u32> {
        let (hips, mut entered) = (self.spine[0], 0);
        for (joint, was_inside) in self.inside.iter_mut().enumerate() {
            let in_body = |&parent: &usize| self.skeleton.chain_to_top(parent).any(|above| above == hips);
            let Some(parent) = self.skeleton.parent(joint).filter(in_body) else { continue };
            let bone = (joints[joint] - joints[parent]).as_vec3();
            let query = match bone.try_normalize() {
                _ if self.spine.contains(&joint) => {
                    SceneQuery::overlap(joints[joint].midpoint(joints[parent]), self.radius * scale, 0.5 * bone)
                }
                Some(direction) => SceneQuery::ray(joints[parent], direction, bone.length()),
                None => continue,
            };
            let inside = stage.world.cast(&query)?.is_some();
            entered += u32::from(inside && !*was_inside);
            *was_inside = inside;
        }
        Ok(entered)
    }
}
