//! Testing a place for a foot.

use glam::Vec3;

use super::Rules;
use crate::base::persist::{persist_enum, persist_struct};
use crate::base::transform::Transform;
use crate::ik::turn;
use crate::procedural::creature::Tick;
use crate::procedural::creature::probes::{Spot, apart};

/// A ray under the tip, four round the footprint, a sphere that is dropped on it, and a line of sight from the hip.
pub(super) const PROBES_PER_PLACE: usize = 7;
/// How much ground there must be round the tip, and how far it may be from even, in leg lengths.
const RIM: f32 = 0.06;
const EVEN: f32 = 0.025;
/// A surface whose normal is less upright than this is not stood on even as a last resort.
const WALL: f32 = 0.45;

/// What is wrong with a place, from the least to the worst.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Flaw {
    #[default]
    None,
    /// The foot fits, but steep or higher ground is close by.
    Cramped,
    /// Only the heel is past an edge.
    Overhang,
    Edge,
    Steep,
    Obstructed,
    OutOfSight,
}

persist_enum!(Flaw { 0 => None, 1 => Cramped, 2 => Overhang, 3 => Edge, 4 => Steep, 5 => Obstructed, 6 => OutOfSight });

impl Flaw {
    pub fn words(self) -> &'static str {
        match self {
            Self::None => "sound",
            Self::Cramped => "close to steep or higher ground",
            Self::Overhang => "past an edge at the heel",
            Self::Edge => "on an edge",
            Self::Steep => "too steep",
            Self::Obstructed => "too near a wall or an object",
            Self::OutOfSight => "behind a wall",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Foothold {
    /// Under the tip.
    pub spot: Spot,
    /// The normal of the ground from the heel to the tip.
    pub sole_normal: Vec3,
    pub flaw: Flaw,
}

persist_struct!(Foothold { spot, sole_normal, flaw });

impl Foothold {
    pub fn on(spot: Spot) -> Self {
        Self { spot, sole_normal: spot.normal, flaw: Flaw::None }
    }

    /// Whether its height and slope are anything to go by. What is out of sight may be the floor under a ramp.
    pub fn is_ground(&self) -> bool {
        self.spot.normal.y >= WALL && self.flaw != Flaw::OutOfSight
    }

    pub fn carry(&mut self, by: &Transform) {
        self.spot.carry(by);
        self.sole_normal = by.rotation * self.sole_normal;
    }
}

/// The foot that places are tested for.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Print {
    /// From the heel to the tip.
    pub span: Vec3,
    /// Where its hip will be.
    pub hip: Vec3,
}

persist_struct!(Print { span, hip });

impl Print {
    fn radius(&self, rules: &Rules) -> f32 {
        rules.format.wall_margin * rules.size + 0.5 * self.span.length()
    }

    /// Whether a point, given from the tip, is a margin away from the foot.
    fn is_clear_of(&self, point: Vec3, margin: f32) -> bool {
        let along = (point.dot(self.span) / (self.span.length_squared() + 1e-12)).clamp(-1.0, 0.0);
        apart(point, self.span * along) > margin
    }

    /// Asks about the place below `top`, with the tags from `first`.
    pub fn ask(&self, first: usize, top: Vec3, rules: &Rules, tick: &mut Tick) {
        let (format, down) = (rules.format, Vec3::NEG_Y * (2.0 * rules.size));
        let ahead = (self.span + Vec3::Z * (0.01 * rules.size)).normalize_or(Vec3::Z) * (RIM * rules.size);
        let (left, middle) = (Vec3::Y.cross(ahead), top - 0.5 * self.span);
        let heel = top - (self.span + 0.5 * ahead).clamp_length_min(RIM * rules.size);
        for (index, from) in [top, heel, top + ahead, top + left, top - left].into_iter().enumerate() {
            tick.cast(first + index, [from, down], 0.0, format.layers);
        }
        let solid = format.layers | format.obstacle_layers;
        tick.cast(first + 5, [middle, down], self.radius(rules), solid);
        tick.cast(first + 6, [self.hip, top - self.hip], 0.0, format.layers);
    }

    /// What the answers from the frame `since` on say: nothing yet, that there is no ground, or how good it is.
    /// A probe that is not answered raises no objection.
    pub fn judge(
        &self,
        first: usize,
        since: u64,
        drift: Vec3,
        rules: &Rules,
        tick: &mut Tick,
    ) -> Option<Option<Foothold>> {
        let centre = tick.answer(first).filter(|reply| reply.frame >= since)?;
        let Some(spot) = tick.ground(&centre, drift) else { return Some(None) };
        let mut hold = Foothold::on(spot);
        if spot.normal.y < rules.flattest {
            hold.flaw = if spot.normal.y < WALL { Flaw::Obstructed } else { Flaw::Steep };
        }
        let (even, radius) = (EVEN * rules.size, self.radius(rules));
        for index in 1..PROBES_PER_PLACE {
            let Some(reply) = tick.answer(first + index).filter(|reply| reply.frame == centre.frame) else { continue };
            let found = tick.ground(&reply, drift);
            let flaw = match (index, found) {
                (1..=4, Some(rim)) if rim.normal.y >= WALL && spot.steps_to(&rim).max_element() <= even => {
                    if index == 1 {
                        hold.sole_normal = spanning(&spot, rim.point);
                    }
                    if rim.normal.y < rules.flattest { Flaw::Cramped } else { Flaw::None }
                }
                (1, _) if found.is_none_or(|rim| rim.point.y < spot.height_at(rim.point)) => Flaw::Overhang,
                (1..=4, _) => Flaw::Edge,
                (_, _) if reply.hit.is_none() => Flaw::None,
                // In a crease the sphere rests a little above the plane.
                (5, Some(rest)) if rest.point.y - spot.height_at(rest.point) < even + 0.15 * radius => Flaw::None,
                (5, Some(rest)) if self.is_clear_of(rest.point - spot.point, RIM * rules.size) => Flaw::Cramped,
                (5, _) => Flaw::Obstructed,
                _ => Flaw::OutOfSight,
            };
            hold.flaw = hold.flaw.max(flaw);
        }
        if is_taken(spot.point - 0.5 * self.span, radius, rules.size, tick) {
            hold.flaw = hold.flaw.max(Flaw::Obstructed);
        }
        Some(Some(hold))
    }
}

/// A spot's normal, turned so that its plane meets the heel.
fn spanning(spot: &Spot, heel: Vec3) -> Vec3 {
    let on_plane = heel.with_y(spot.height_at(heel));
    turn::between(on_plane - spot.point, heel - spot.point) * spot.normal
}

/// Whether one of the obstacles that the object has been told of stands on or hangs low over a circle.
fn is_taken(centre: Vec3, radius: f32, size: f32, tick: &Tick) -> bool {
    let base = &tick.situation.base;
    tick.obstacles.iter().any(|obstacle| {
        let [from, to] = [obstacle.from, obstacle.to].map(|end| base.inverse_transform_point(end));
        let (along, girth) = ((to - from).with_y(0.0), obstacle.radius / base.scale);
        let nearest = from + along * ((centre - from).dot(along) / (along.length_squared() + 1e-12)).clamp(0.0, 1.0);
        let level = from.y.min(to.y) - girth < centre.y + 0.5 * size && from.y.max(to.y) + girth > centre.y;
        level && apart(nearest, centre) < girth + radius
    })
}
