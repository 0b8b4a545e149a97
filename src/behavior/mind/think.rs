//! One frame of a mind: from attention, through the journey, to the action.

use glam::Vec3Swizzles;

use super::attention::{Noticed, Viewer};
use super::choice::Outcome;
use super::format::Mind;
use super::journey::{Errand, Progress};
use super::lure::Sight;
use super::orders::Task;
use super::report::{MindReason, MindStage};
use super::{Brain, GROUND_QUERY, Tick, playback};
use crate::base::event::{Event, EventKind};
use crate::base::handle::Object;
use crate::base::name::NameId;
use crate::object::intent::{Build, Quarry};

/// Seconds that it stays put once nothing flies any more.
const AFTER_THROW: f32 = 0.6;
/// On the way it looks at its target if the path there is at most this many times the distance.
const IN_VIEW: f32 = 1.15;

impl Brain {
    pub fn think(&mut self, tick: &mut Tick) {
        let mind = &*self.mind.clone();
        self.body = mind.body(tick.intent.build, tick.base.scale);
        let body = &{ self.body };
        if tick.teleported {
            tick.queries.forget(GROUND_QUERY);
        }
        let allowed = self.travel.observe(&tick.base, tick.teleported, body);
        let (position, reach) = (tick.base.position, body.front + body.standing_height);
        let viewer = Viewer { object: tick.object, position, reach, target: self.task.target() };
        let noticed = self.attention.look_around(mind, &viewer, tick.sights, tick.dt);
        self.choice.recover(tick.dt);
        self.clock = (self.clock + tick.dt).min(1e6);

        let target = self.pick_task(mind, &noticed, tick);
        let cruise = self.carry_on(mind, target, body, allowed, tick);
        self.travel.advance(if tick.carried { 0.0 } else { cruise }, &mind.movement, body, tick);
        playback::update(mind, self.travel.pace, self.action, tick);
        self.tell_body(mind, &noticed, target, tick);
    }

    pub(super) fn is_under_way(&self) -> bool {
        matches!(self.stage, MindStage::Waiting | MindStage::Moving)
    }

    /// Whether the host has given its body something to catch.
    fn is_told_to_catch(&self, tick: &Tick) -> bool {
        tick.intent.catch.is_some() && !self.catches
    }

    /// Settles what it is about, by the host's orders, a throw or its own attention. Returns its target.
    fn pick_task<'a>(&mut self, mind: &Mind, noticed: &Noticed<'a>, tick: &mut Tick<'a>) -> Option<&'a Sight> {
        if std::mem::take(&mut self.orders.give_up) && (self.task.leads_somewhere() || self.stage == MindStage::Acting)
        {
            self.give_up(mind, MindReason::Ordered, tick);
        }
        let (ordered, mut chosen) = (self.orders.task, None);
        let is_free = !ordered.leads_somewhere();
        let is_catching = tick.intent.busy || self.is_told_to_catch(tick);
        if is_catching || (is_free && noticed.thrown.is_some()) {
            let thrown = noticed.thrown.map(|thrown| thrown.0).filter(|_| !is_catching);
            let task = thrown.map(|it| Task::Target { object: it.object });
            if self.stage != MindStage::Catching || task.is_some_and(|task| task != self.task) {
                self.take_up(mind, task.unwrap_or_default(), MindReason::Thrown, thrown, tick);
            }
            (self.stage, self.clock, chosen) = (MindStage::Catching, 0.0, thrown);
        } else if self.stage == MindStage::Catching && self.clock < AFTER_THROW && is_free {
            // It has yet to see that nothing more is coming.
        } else if ordered != Task::None && (ordered != self.task || self.stage == MindStage::Catching) {
            chosen = tick.sights.find(ordered.target());
            self.take_up(mind, ordered, MindReason::Ordered, chosen, tick);
        } else if self.stage == MindStage::Catching {
            self.attention.spend(self.task.target(), MindReason::Thrown, 0.0);
            self.leave(mind, MindReason::Done, tick);
        } else if ordered == Task::None && self.reason == MindReason::Ordered && self.task != Task::None {
            self.leave(mind, MindReason::Ordered, tick);
        } else if ordered == Task::None && (self.stage == MindStage::Idle || self.is_under_way()) {
            chosen = self.attention.choose(&mind.focus, noticed, self.task.target(), tick.dt);
            if let Some(sight) = chosen {
                let reason = if self.task == Task::None { MindReason::Highest } else { MindReason::Outdone };
                self.take_up(mind, Task::Target { object: sight.object }, reason, chosen, tick);
            }
        }
        if std::mem::take(&mut self.orders.new_path) {
            self.journey.begin();
        }
        let object = self.task.target();
        // An ordered target may be of a kind that it has no interest in, or out of its range.
        let anywhere =
            || (self.reason == MindReason::Ordered && object != Object::NULL).then(|| tick.sights.find(object));
        chosen.or(noticed.target.filter(|it| it.object == object)).or_else(|| anywhere().flatten())
    }

    /// Takes the present stage one frame further, and returns the speed that it wants.
    fn carry_on(&mut self, mind: &Mind, target: Option<&Sight>, body: &Build, allowed: f32, tick: &mut Tick) -> f32 {
        let has_place = self.task.place().or(self.orders.task.place()).is_some() || !self.journey.path.is_empty();
        if !has_place && !self.is_under_way() {
            self.travel.recentre(&tick.base);
        }
        let is_lost = target.is_none() && self.task.target() != Object::NULL;
        match self.stage {
            MindStage::Idle if self.orders.action != NameId::NONE => self.act(mind, self.orders.action, tick),
            MindStage::Waiting | MindStage::Moving | MindStage::Choosing if is_lost => {
                self.give_up(mind, MindReason::Lost, tick);
            }
            MindStage::Waiting | MindStage::Moving => return self.go(mind, target, body, allowed, tick),
            MindStage::Choosing => match target.filter(|_| self.orders.action == NameId::NONE) {
                None => self.act(mind, self.orders.action, tick),
                Some(target) => match self.choice.advance(mind, target, body, tick) {
                    Outcome::Pending => {}
                    Outcome::Do(action) => self.act(mind, action, tick),
                    Outcome::Failed(reason) => self.give_up(mind, reason, tick),
                },
            },
            MindStage::Acting if self.orders.action != NameId::NONE => self.act(mind, self.orders.action, tick),
            MindStage::Acting if self.clock >= self.duration => self.finish(mind, tick),
            MindStage::Idle | MindStage::Acting | MindStage::Catching => {}
        }
        0.0
    }

    fn go(&mut self, mind: &Mind, target: Option<&Sight>, body: &Build, allowed: f32, tick: &mut Tick) -> f32 {
        let (interest, scale) = (target.and_then(|it| mind.interest(it.kind)), tick.base.scale);
        let errand = match (target, self.task) {
            (Some(sight), _) => Errand {
                point: self.travel.local(sight.focus),
                object: sight.object,
                reach: body.front + sight.radius + interest.map_or(0.2, |it| it.gap) * scale,
                rise: 1.25 * body.standing_height + sight.below,
            },
            (None, Task::Place { point }) => {
                Errand { point, object: Object::NULL, reach: body.width, rise: body.standing_height }
            }
            _ => return 0.0,
        };
        let progress = match self.clock > mind.movement.pursuit && self.reason != MindReason::Ordered {
            true => Progress::Failed(MindReason::TookTooLong),
            false => self.journey.pursue(&errand, &mut self.travel, (&mind.movement, body), allowed, tick),
        };
        match progress {
            Progress::Going => {
                self.stage = MindStage::Moving;
                return interest.and_then(|it| it.speed).unwrap_or(mind.movement.speed) * scale;
            }
            Progress::Waiting => self.stage = MindStage::Waiting,
            Progress::Failed(reason) => self.give_up(mind, reason, tick),
            Progress::Arrived => {
                self.report(EventKind::Arrived, target.map_or(NameId::NONE, |it| it.kind), self.reason, tick);
                self.choice.begin(mind, interest);
                self.stage = MindStage::Choosing;
            }
        }
        0.0
    }

    fn take_up(&mut self, mind: &Mind, task: Task, reason: MindReason, sight: Option<&Sight>, tick: &mut Tick) {
        self.leave(mind, reason, tick);
        self.task = task;
        if task.leads_somewhere() {
            self.stage = MindStage::Waiting;
            self.report(EventKind::TargetChosen, sight.map_or(NameId::NONE, |it| it.kind), reason, tick);
        }
    }

    fn act(&mut self, mind: &Mind, name: NameId, tick: &mut Tick) {
        self.end_action(mind, MindReason::Ordered, tick);
        self.orders.action = NameId::NONE;
        let Some(action) = mind.action(name) else { return self.finish(mind, tick) };
        (self.stage, self.action, self.clock, self.duration) =
            (MindStage::Acting, name, 0.0, playback::begin(action, tick));
        self.choice.note_done(name);
        self.report(EventKind::ActionBegan, name, self.reason, tick);
    }

    fn end_action(&mut self, mind: &Mind, reason: MindReason, tick: &mut Tick) {
        let name = std::mem::take(&mut self.action);
        if name != NameId::NONE {
            mind.action(name).into_iter().for_each(|action| playback::end(action, tick));
            self.attention.spend(self.task.target(), reason, 0.0);
            self.report(EventKind::ActionEnded, name, reason, tick);
        }
    }

    fn finish(&mut self, mind: &Mind, tick: &mut Tick) {
        self.attention.spend(self.task.target(), MindReason::Done, 0.0);
        self.discharge();
        self.leave(mind, MindReason::Done, tick);
    }

    fn give_up(&mut self, mind: &Mind, reason: MindReason, tick: &mut Tick) {
        self.end_action(mind, reason, tick);
        let kind = self.attention.level(self.task.target()).map_or(NameId::NONE, |it| it.kind);
        self.report(EventKind::GaveUp, kind, reason, tick);
        self.attention.spend(self.task.target(), reason, mind.focus.shun);
        if reason != MindReason::Ordered {
            self.orders.action = NameId::NONE;
            self.discharge();
        }
        self.leave(mind, reason, tick);
    }

    /// Ends the order that it has been carrying out. One to wait stands.
    fn discharge(&mut self) {
        if self.orders.task == self.task && self.task != Task::Wait {
            self.orders.task = Task::None;
        }
    }

    fn leave(&mut self, mind: &Mind, reason: MindReason, tick: &mut Tick) {
        self.end_action(mind, reason, tick);
        (self.task, self.stage, self.reason, self.clock) = (Task::None, MindStage::Idle, reason, 0.0);
        self.journey.begin();
        if !self.orders.new_path {
            self.journey.path.clear();
        }
    }

    fn report(&self, kind: EventKind, name: NameId, reason: MindReason, tick: &mut Tick) {
        let event = Event::new(kind, tick.object, name);
        tick.reports.events.push(Event { other: self.task.target(), index: reason as u32, ..event });
    }

    /// What it has not set is left to the host.
    fn tell_body(&mut self, mind: &Mind, noticed: &Noticed, target: Option<&Sight>, tick: &mut Tick) {
        let target = target.filter(|it| it.object == self.task.target());
        let distance = |it: &Sight| (it.focus - tick.base.position).xz().length() as f32;
        let seen = match self.stage {
            MindStage::Idle => noticed.best.map(|best| best.0),
            MindStage::Moving => target.filter(|it| self.remaining() <= IN_VIEW * distance(it)),
            MindStage::Acting => target.filter(|_| mind.action(self.action).is_some_and(|action| action.look)),
            MindStage::Waiting | MindStage::Choosing | MindStage::Catching => target,
        };
        let minds_throws = self.stage == MindStage::Catching && !self.is_told_to_catch(tick);
        let thrown = noticed.thrown.map(|thrown| thrown.0).filter(|_| minds_throws);
        let quarry =
            |it: &Sight| Quarry { object: it.object, position: it.focus, velocity: it.velocity, radius: it.radius };
        if std::mem::replace(&mut self.looks, seen.is_some()) || self.looks {
            tick.intent.look = seen.map(|it| it.focus);
        }
        if std::mem::replace(&mut self.catches, thrown.is_some()) || self.catches {
            tick.intent.catch = thrown.map(quarry);
        }
        tick.intent.way = Some(self.travel.way(&self.body));
    }
}
