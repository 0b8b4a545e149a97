//! The choice of an action at a target, and the scene queries that check its space.

use glam::{DVec3, Vec3};

use super::format::{Action, Interest, Mind};
use super::lure::Sight;
use super::report::{ActionChoice, MindReason, Verdict};
use super::{SPACE_QUERIES, Tick, playback};
use crate::base::limits::{MAX_ACTIONS, MAX_STEP, all_in_range};
use crate::base::name::NameId;
use crate::base::persist::persist_struct;
use crate::base::simd::dispatch;
use crate::object::intent::Build;
use crate::space::queries::MAX_AGE;
use crate::space::query::{SceneHit, SceneQuery};

/// Each joint's way through a clip is checked as so many straight sweeps.
pub(super) const SWEEPS: usize = 8;
/// Any action may touch the ground: a surface whose normal points up by more than this, and whose plane passes the base
/// within this share of the body's height.
const GROUND: (f32, f32) = (0.7, 0.3);
/// The share of its score that an action has straight after it was done.
const JUST_DONE: f32 = 0.1;

pub(super) enum Outcome {
    Pending,
    /// With no name, it has no candidates and only came to look.
    Do(NameId),
    Failed(MindReason),
}

/// The queries that are out: for an action, or with no name for the view of the target.
#[derive(Clone, Copy, Debug)]
struct Asked {
    action: NameId,
    frame: u64,
    count: u32,
    /// Where the base was, since a jump spoils the answers.
    from: DVec3,
}

persist_struct!(Asked { action, frame, count, from });

#[derive(Debug, Default)]
pub(super) struct Choice {
    /// The candidates at the last target that was reached, best first.
    pub candidates: Vec<ActionChoice>,
    /// The actions that are recovering, each with the seconds since it was done.
    recovering: Vec<(NameId, f32)>,
    sees_target: bool,
    asked: Option<Asked>,
}

persist_struct!(Choice { candidates, recovering, sees_target, asked });

impl Choice {
    pub fn relink(&mut self, mind: &Mind) -> bool {
        self.candidates.retain(|it| mind.action(it.action).is_some());
        self.recovering.retain(|it| mind.action(it.0).is_some());
        self.candidates.reserve(mind.actions.len());
        self.recovering.reserve(mind.actions.len());
        let few = self.asked.is_none_or(|it| it.count <= 0xff) && self.candidates.len() <= MAX_ACTIONS;
        few && self.recovering.iter().all(|it| all_in_range(&[it.1]))
    }

    pub fn recover(&mut self, dt: f32) {
        self.recovering.iter_mut().for_each(|it| it.1 = (it.1 + dt).min(MAX_STEP));
    }

    pub fn note_done(&mut self, action: NameId) {
        self.recovering.retain(|it| it.0 != action);
        self.recovering.push((action, 0.0));
    }

    /// Scores a target's candidates.
    pub fn begin(&mut self, mind: &Mind, interest: Option<&Interest>) {
        self.candidates.clear();
        for (name, score) in interest.iter().flat_map(|it| &it.actions) {
            let action = NameId::of(name);
            let since = self.recovering.iter().find(|it| it.0 == action).map(|it| it.1);
            let recovery = mind.action(action).map(|it| it.recovery).filter(|&seconds| seconds > 0.0);
            let share = since.zip(recovery).map_or(1.0, |(since, recovery)| (since / recovery).clamp(JUST_DONE, 1.0));
            self.candidates.push(ActionChoice { action, score: score * share, verdict: Verdict::Untried });
        }
        self.candidates.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.action.cmp(&b.action)));
        (self.sees_target, self.asked) = (false, None);
    }

    /// Reads the answers that are due, and asks about the next candidate.
    pub fn advance(&mut self, mind: &Mind, target: &Sight, body: &Build, tick: &mut Tick) -> Outcome {
        let layers = mind.movement.layers;
        if let Some(asked) = self.asked.filter(|asked| asked.from.distance(tick.base.position) < body.width.into()) {
            let Some(verdict) = read(asked, target, body, tick) else { return Outcome::Pending };
            if asked.action == NameId::NONE && verdict == Verdict::Touches {
                return Outcome::Failed(MindReason::Hidden);
            }
            self.sees_target = true;
            self.candidates.iter_mut().filter(|it| it.action == asked.action).for_each(|it| it.verdict = verdict);
        }
        tick.queries.forget(SPACE_QUERIES);
        let asked = Asked { action: NameId::NONE, frame: tick.frame, count: 1, from: tick.base.position };
        if !self.sees_target {
            let eyes = tick.base.position + DVec3::Y * f64::from(0.8 * body.crouching_height);
            let way = (target.focus - eyes).as_vec3();
            let length = (way.length() - 1.5 * target.radius).max(0.0);
            tick.ask(SPACE_QUERIES, layers, SceneQuery::ray(eyes, way.normalize_or(Vec3::Y), length));
            self.asked = Some(asked);
            return Outcome::Pending;
        }
        for candidate in &mut self.candidates {
            if let Some(action) = mind.action(candidate.action).filter(|_| candidate.verdict == Verdict::Untried) {
                match sweep(action, layers, tick) {
                    None => candidate.verdict = Verdict::NoClip,
                    Some(0) => candidate.verdict = Verdict::Clear,
                    Some(count) => {
                        self.asked = Some(Asked { action: candidate.action, count, ..asked });
                        return Outcome::Pending;
                    }
                }
            }
            if candidate.verdict == Verdict::Clear {
                return Outcome::Do(candidate.action);
            }
        }
        match self.candidates.iter().find(|it| it.verdict == Verdict::Unanswered) {
            Some(unchecked) => Outcome::Do(unchecked.action),
            None if self.candidates.is_empty() => Outcome::Do(NameId::NONE),
            None => Outcome::Failed(MindReason::NoAction),
        }
    }
}

/// What the answers say, or `None` while some may still come.
fn read(asked: Asked, target: &Sight, body: &Build, tick: &mut Tick) -> Option<Verdict> {
    let is_target = |hit: &SceneHit| hit.id != 0 && hit.id == target.body;
    let over = |hit: &SceneHit| (asked.from - hit.position).as_vec3().dot(hit.normal).abs();
    let is_ground = |hit: &SceneHit| hit.normal.y > GROUND.0 && over(hit) < GROUND.1 * body.standing_height;
    let mut unanswered = false;
    for tag in SPACE_QUERIES..SPACE_QUERIES + asked.count {
        match tick.queries.reply(tag, tick.frame, tick.scenery).map(|reply| reply.hit) {
            Some(Some(hit)) if !is_ground(&hit) && !is_target(&hit) => return Some(Verdict::Touches),
            Some(_) => {}
            None => unanswered = true,
        }
    }
    match unanswered {
        true => (tick.frame.wrapping_sub(asked.frame) >= MAX_AGE).then_some(Verdict::Unanswered),
        false => Some(Verdict::Clear),
    }
}

/// Sweeps a sphere along the way of each of an action's joints. Returns how many queries that takes, or `None` if
/// the object lacks the action's clip.
fn sweep(action: &Action, layers: u32, tick: &mut Tick) -> Option<u32> {
    let Some(name) = &action.clip else { return Some(0) };
    let (clip, (start, length)) = playback::clip(name, tick)?;
    let (mut before, mut count) = ([DVec3::ZERO; super::format::MAX_SWEPT_JOINTS], 0);
    for sample in (0..=SWEEPS).filter(|_| !action.space.is_empty()) {
        let time = start + action.seconds.unwrap_or(length).min(length) * sample as f32 / SWEEPS as f32;
        dispatch!(tick.level, simd => clip.sample(simd, time, &mut tick.scratch.pose));
        for ((joint, radius), from) in action.space.iter().zip(&mut before) {
            let chain = tick.skeleton.chain_to_top(tick.skeleton.find_joint(joint)?);
            let local = chain.fold(Vec3::ZERO, |point, joint| tick.scratch.pose.get(joint).transform_point(point));
            // A sweep reports only its first hit, so one that met the ground would miss a wall.
            let to = tick.base.transform_point(local.with_y(local.y.max(1.1 * radius)));
            let (origin, way) = (*from, (to - *from).as_vec3());
            if sample > 0 && way.is_finite() {
                let (radius, direction) = (radius * tick.base.scale, way.normalize_or(Vec3::Y));
                let query = SceneQuery::sweep(origin, radius, Vec3::ZERO, direction, way.length());
                tick.ask(SPACE_QUERIES + count, layers, query);
                count += 1;
            }
            *from = to;
        }
    }
    Some(count)
}
