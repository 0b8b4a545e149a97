//! A mind's state as the host reads it, and as lines and words.

use glam::{DVec3, Vec3Swizzles};

use super::Brain;
use super::orders::Task;
use super::report::{ActionChoice, InterestLevel, MindStage, MindStatus};
use crate::base::debug::{DebugDraw, Decision, Overlay};
use crate::base::name::NameId;

const CURVE: u32 = 0xff_9f1c;
const WALL: u32 = 0x2e_c4b6;
/// Walls are drawn within so many lengths of the body.
const WALL_RANGE: f32 = 3.0;

impl Brain {
    pub(super) fn remaining(&self) -> f32 {
        let planned = self.is_under_way() && self.journey.planned.is_some();
        if planned { (self.travel.curve.length() - self.travel.along).max(0.0) + self.journey.beyond } else { 0.0 }
    }

    pub fn status(&self) -> MindStatus {
        let Self { stage, reason, action, .. } = *self;
        let (target, remaining) = (self.task.target(), self.remaining());
        MindStatus { stage, target, reason, action, remaining, speed: self.travel.speed }
    }

    pub fn levels(&self) -> &[InterestLevel] {
        &self.attention.levels
    }

    pub fn candidates(&self) -> &[ActionChoice] {
        &self.choice.candidates
    }

    /// The control points of each curve that is not yet behind it.
    pub fn curves(&self) -> impl Iterator<Item = [DVec3; 4]> {
        let mut before = self.travel.place.y;
        self.travel.curve.from(self.travel.along).iter().map(move |piece| {
            let start = std::mem::replace(&mut before, piece.height);
            let height = |index: usize| start + (piece.height - start) * index as f32 / 3.0;
            std::array::from_fn(|index| self.travel.world(piece.points[index], height(index)))
        })
    }

    pub fn draw(&self, draw: &mut DebugDraw) {
        let lift = DVec3::Y * f64::from(0.05 * self.body.width);
        for [a, b, c, d] in self.curves() {
            let middle = (a + d + (b + c) * 3.0) / 8.0;
            [a, d].into_iter().for_each(|end| draw.line(Overlay::Trajectories, end + lift, middle + lift, CURVE));
        }
        let range = WALL_RANGE * (self.body.front + self.body.back);
        let navmesh = self.travel.navmesh.as_ref().filter(|_| draw.wants(Overlay::Trajectories));
        for wall in navmesh.iter().flat_map(|navmesh| navmesh.walls()) {
            if wall.iter().any(|end| end.distance(self.travel.place) < range) {
                let [from, to] = wall.map(|end| self.travel.world(end.xz(), end.y) + lift);
                draw.line(Overlay::Trajectories, from, to, WALL);
            }
        }
    }

    pub fn explain(&self, decisions: &mut Vec<Decision>) {
        let (status, name) = (self.status(), |name: NameId| self.mind.name_of(name).unwrap_or("its target"));
        let kind = self.levels().iter().find(|it| it.object == status.target).map_or(NameId::NONE, |it| it.kind);
        let goal = if matches!(self.task, Task::Place { .. }) { "a place" } else { name(kind) };
        let choice = match self.stage {
            MindStage::Idle => "idle".into(),
            MindStage::Waiting => format!("wait to go to {goal}"),
            MindStage::Moving => format!("go to {goal}"),
            MindStage::Choosing => format!("choose at {goal}"),
            MindStage::Acting => name(self.action).into(),
            MindStage::Catching => "catch".into(),
        };
        let mut detail = self.reason.text().to_owned();
        if self.is_under_way() {
            detail += &format!("; {:.1} m to go at {:.2} m/s", status.remaining, status.speed);
        } else {
            let line =
                |it: &ActionChoice| format!("; {} {:.2}: {:?}", name(it.action), it.score, it.verdict).to_lowercase();
            detail.extend(self.candidates().iter().map(line));
        }
        decisions.push(Decision { source: "mind".into(), choice, weight: 1.0, detail });
        let highest = self.levels().iter().map(|it| it.level).fold(self.mind.focus.threshold, f32::max);
        decisions.extend(self.levels().iter().map(|it| {
            let mut detail = format!("level {:.2}: urge {:.2} at {:.1} m", it.level, it.urge, it.distance);
            if it.shunned > 0.0 {
                detail += &format!("; given up for {:.0} s more, since {}", it.shunned, it.outcome.text());
            }
            Decision { source: "interest".into(), choice: name(it.kind).into(), weight: it.level / highest, detail }
        }));
    }
}
