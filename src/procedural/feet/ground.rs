//! The ground under one foot: the probes that find it, and its height and slope, smoothed.

use glam::{Vec2, Vec3, Vec3Swizzles};

use super::legs::Sole;
use crate::base::persist::{persist_enum, persist_struct};
use crate::base::transform::{Transform, WorldTransform};
use crate::ik::turn;
use crate::procedural::situation::Situation;
use crate::procedural::spring::{Spring, lag};
use crate::space::queries::Reply;
use crate::space::query::SceneHit;

/// Under the heel, under the toes, and where a swinging foot is about to be.
pub(super) const PROBES_PER_FOOT: usize = 3;
/// How far ahead the last probe looks, in seconds.
const LOOK_AHEAD: f32 = 0.12;
/// How fast a foot moves to another level, such as the next stair.
const LEVEL_RATE: f32 = 36.0;
/// A surface whose normal is less upright than this is a wall.
const STEEPEST: f32 = 0.45;

/// What is known of the ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Finding {
    /// Nobody answered, so the ground is taken to be the base's plane.
    #[default]
    Unanswered,
    /// There is nothing to stand on.
    Missed,
    Found,
}

persist_enum!(Finding { 0 => Unanswered, 1 => Missed, 2 => Found });

/// The body that was under the foot, and where that was in the frame that asked.
#[derive(Clone, Copy, Debug)]
pub(super) struct Body {
    pub id: u64,
    frame: u64,
    transform: WorldTransform,
}

persist_struct!(Body { id, frame, transform });

/// Everything is in base space.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Ground {
    pub finding: Finding,
    /// The height that the foot stands at, under its toe.
    pub level: Spring<f32>,
    /// The height that was found there.
    pub height: f32,
    /// The rise along X and Z, as found and as the foot has it.
    slope: Vec2,
    pub foot_slope: Vec2,
    /// Where the level is measured.
    spot: Vec2,
    pub body: Option<Body>,
    /// How that body moves there, and turns about the up axis, in a second.
    pub velocity: Vec3,
    pub spin: f32,
    /// How much the level changed in the last frame for any other reason than a stair.
    pub drift: f32,
}

persist_struct!(Ground { finding, level, height, slope, foot_slope, spot, body, velocity, spin, drift });

/// Where to probe for a foot whose toe is at `toe`. The footprint keeps its length as the heel rises, so a planted
/// foot does not lose the stair that it is on.
pub(super) fn probe_spots(sole: &Sole, toe: Vec3, velocity: Vec3, size: f32) -> [Vec3; PROBES_PER_FOOT] {
    let foot = sole.toe - sole.ankle;
    let length = (0.85 * foot.length()).max(0.1 * size);
    let ahead = sole.across.cross(Vec3::Y);
    let flat = foot.with_y(0.0).normalize_or_zero();
    let heading = ahead.lerp(flat, turn::smoothstep(0.2, 0.5, foot.dot(ahead) / length)).normalize_or(Vec3::Z);
    let tip = toe + heading * (0.3 * length);
    [toe - heading * (1.1 * length), tip, tip + (velocity * LOOK_AHEAD).clamp_length_max(0.5 * size)]
}

/// A hit that can be stood on, in base space.
#[derive(Clone, Copy)]
struct Patch {
    point: Vec3,
    slope: Vec2,
    hit: SceneHit,
    frame: u64,
}

impl Patch {
    fn new(reply: Option<Reply>, base: &WorldTransform) -> Option<Self> {
        let Reply { hit: Some(hit), frame, .. } = reply? else { return None };
        let normal = base.rotation.conjugate() * hit.normal;
        // A distance of 0 means that the probe began inside a wall.
        let point = (normal.y > STEEPEST && hit.distance > 0.0).then(|| base.inverse_transform_point(hit.position))?;
        point.is_finite().then_some(Self { point, slope: -normal.xz() / normal.y, hit, frame })
    }
}

/// What the ground is told in one frame.
pub(super) struct Survey<'a> {
    pub situation: &'a Situation,
    /// From the last frame's base space to this one's.
    pub motion: Transform,
    pub replies: [Option<Reply>; PROBES_PER_FOOT],
    pub toe: Vec3,
    /// How far the animation has the foot off the floor.
    pub lift: f32,
    /// How far from the base's plane a foot may go.
    pub range: f32,
    /// Whether there is no last frame to go on from.
    pub fresh: bool,
}

impl Ground {
    pub fn advance(&mut self, survey: &Survey) {
        let (Situation { base, dt, frame, teleported, .. }, range) = (*survey.situation, survey.range);
        let [heel, tip, ahead] = survey.replies.map(|reply| Patch::new(reply, &base));
        let under = [heel, tip].into_iter().flatten();
        let answered = survey.replies[..2].iter().any(Option::is_some);
        let was_found = self.finding == Finding::Found;
        self.finding = match under.clone().count() {
            0 if answered => Finding::Missed,
            0 => Finding::Unanswered,
            _ => Finding::Found,
        };
        let (spot, last_spot) = (survey.toe.xz(), self.spot);
        self.spot = spot;
        self.foot_slope = turn_slope(self.foot_slope, &survey.motion);
        if self.finding != Finding::Found {
            (self.body, self.velocity, self.spin, self.drift) = (None, Vec3::ZERO, 0.0, 0.0);
            (self.height, self.slope) = (0.0, Vec2::ZERO);
            self.level.advance(0.0, 0.5 * LEVEL_RATE, dt);
            self.foot_slope *= 1.0 - lag(0.05, dt);
            return;
        }

        let slope = under.clone().map(|patch| patch.slope).sum::<Vec2>() / under.clone().count() as f32;
        let at_spot = |patch: &Patch| patch.point.y + slope.dot(spot - patch.point.xz());
        let Some(support) = under.max_by(|a, b| at_spot(a).total_cmp(&at_spot(b))) else { return };
        self.follow_body(&support, survey);
        // A late answer tells where a moving body was.
        let since = self.velocity * (frame.wrapping_sub(support.frame) as f32 * dt);
        let height_of = |patch: &Patch| (at_spot(patch) + since.y - slope.dot(since.xz())).clamp(-range, range);

        // Slopes and moving bodies are followed exactly. Only what is left, such as a stair, goes through the spring.
        let last =
            survey.motion.transform_point(Vec3::new(last_spot.x, self.level.value, last_spot.y)) + self.velocity * dt;
        let along = 0.5 * (slope + turn_slope(self.slope, &survey.motion));
        self.drift = if was_found { last.y + along.dot(spot - last.xz()) - self.level.value } else { 0.0 };
        let (height, expected) = (height_of(&support), self.height + self.drift);
        if survey.fresh || (teleported && (height - expected).abs() > 0.05 * range) {
            (self.drift, self.foot_slope) = (height - self.level.value, slope);
            self.level.velocity = 0.0;
        }
        (self.height, self.slope) = (height, slope);
        self.level.value = (self.level.value + self.drift).clamp(-range, range);
        let clearing = ahead.map_or(height, |patch| (height_of(&patch) - 0.5 * survey.lift).max(height));
        self.level.advance(clearing, LEVEL_RATE, dt);
        if was_found {
            self.level.value = self.level.value.max(height - survey.lift);
        }
        self.foot_slope += (slope - self.foot_slope) * lag(0.04, dt);
    }

    /// Finds how the body under the foot moves, from where two answers had it.
    fn follow_body(&mut self, support: &Patch, survey: &Survey) {
        let (Situation { base, dt, teleported, .. }, now) = (*survey.situation, support.hit.transform);
        self.velocity = survey.motion.rotation * self.velocity;
        match self.body.filter(|body| body.id == support.hit.id && body.id != 0) {
            Some(body) if body.frame >= support.frame || dt == 0.0 => return,
            // The body may have jumped along with the character, as when the origin is shifted.
            Some(_) if teleported => {}
            Some(body) if body.transform != now => {
                let toe = base.transform_point(survey.toe);
                let seconds = (support.frame - body.frame) as f32 * dt;
                let way = moved_with(&body.transform, &now, toe);
                let turned = turn::to_vector(now.rotation * body.transform.rotation.conjugate());
                self.velocity = (base.rotation.conjugate() * way / (base.scale * seconds)).clamp_length_max(1e4);
                self.spin = (base.rotation * Vec3::Y).dot(turned) / seconds;
            }
            _ => (self.velocity, self.spin) = (Vec3::ZERO, 0.0),
        }
        self.body = Some(Body { id: support.hit.id, frame: support.frame, transform: now });
    }
}

/// How far a body that went from `before` to `now` has brought what is at `point`.
fn moved_with(before: &WorldTransform, now: &WorldTransform, point: glam::DVec3) -> Vec3 {
    let back = (before.rotation.as_dquat() * now.rotation.as_dquat().conjugate()).normalize();
    (point - (before.position + back * (point - now.position))).as_vec3()
}

fn turn_slope(slope: Vec2, motion: &Transform) -> Vec2 {
    (motion.rotation * Vec3::new(slope.x, 0.0, slope.y)).xz()
}
