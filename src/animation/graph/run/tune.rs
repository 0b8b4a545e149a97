//! The second half of settling: where new clips start, how fast each plays, and whose events are heard.

use glam::Vec3;

use super::step::Settling;
use super::tree::{Moment, State, Tree};
use crate::animation::graph::format::PlayMode;
use crate::animation::graph::play::MAX_SPEED;
use crate::animation::graph::program::NONE;
use crate::base::event::{EventKind, Warning};
use crate::base::name::NameId;

/// Seconds for which turning clips are blended as if each went straight.
const TURNING_STEP: f64 = 1.0 / 30.0;
/// Metres a second under which a clip has no stride to match.
const STANDING: f32 = 1e-3;

/// The sums over one sync group's members, each by its weight.
#[derive(Debug, Default)]
pub(super) struct Group {
    id: u32,
    phase: Option<f64>,
    weight: f32,
    /// Seconds and metres for a cycle, and playback speed.
    seconds: f32,
    stride: Vec3,
    speed: f32,
    /// The ground speed that is asked of it, and the last node that asked.
    demand: f32,
    matcher: Option<u32>,
    /// The member whose events are heard, and its voice.
    leader: (usize, f32),
}

#[inline]
fn group_of(groups: &mut Vec<Group>, id: u32) -> &mut Group {
    let index = groups.iter().position(|group| group.id == id).unwrap_or_else(|| {
        groups.push(Group { id, ..Group::default() });
        groups.len() - 1
    });
    &mut groups[index]
}

/// A mirrored gait is on the other foot.
pub(super) fn half_cycle(mirrored: bool) -> f64 {
    if mirrored { 0.5 } else { 0.0 }
}

impl Settling<'_, '_> {
    #[inline]
    fn group(&self, at: usize) -> u32 {
        self.tree().node(at).map_or(NONE, |node| node.group)
    }

    /// Notes a playing member's phase, for those that join its group.
    pub fn remember_phase(&mut self, at: usize) {
        let id = self.group(at);
        if let Some(player) = self.lives[at].player().filter(|player| id != NONE && player.head.placed) {
            let (head, timeline) = (&player.head, &player.source.get(self.program).timeline);
            let phase = timeline.phase_at(head.span, head.time) + half_cycle(head.mirrored);
            group_of(&mut self.tick.scratch.groups, id).phase.get_or_insert(phase);
        } else if let Some(stepper) = self.lives[at].stepper().filter(|stepper| id != NONE && stepper.placed) {
            group_of(&mut self.tick.scratch.groups, id)
                .phase
                .get_or_insert(stepper.phase + half_cycle(stepper.mirrored));
        }
    }

    /// The phase of a node's group, if any member has one.
    pub fn group_phase(&mut self, at: usize) -> Option<f64> {
        (0..self.lives.len()).for_each(|other| self.remember_phase(other));
        self.tick.scratch.groups.iter().find(|group| group.id == self.group(at))?.phase
    }

    /// The cycles a second of a node's group, and whether the node leads it.
    #[inline]
    pub fn group_pace(&self, at: usize) -> Option<(f64, bool)> {
        let (id, [slowest, fastest]) = (self.group(at), self.program.match_range);
        let group = self.tick.scratch.groups.iter().find(|group| group.id == id && group.seconds > 0.0)?;
        let (natural, mut speed) = (group.stride.length() * (1.0 / group.seconds), group.speed);
        if group.matcher.is_some() && natural > STANDING {
            speed = (group.demand / group.weight / natural).clamp(slowest, fastest).copysign(speed) * group.weight;
        }
        Some((f64::from(speed) / f64::from(group.seconds), group.leader.0 == at))
    }

    pub fn tune(&mut self) {
        Tree { program: self.program, lives: self.lives }.flows(Moment::Cell, &mut self.tick.scratch.flows);
        for at in 0..self.lives.len() {
            if let Some(player) = self.lives[at].player() {
                if !player.head.placed || player.head.mirrored != self.tick.scratch.flows[at].mirrored {
                    self.place(at);
                }
                self.join_player(at);
            } else if self.lives[at].stepper().is_some() {
                self.style_stepper(at);
            }
        }
        let (mut driving, mut turning, mut beginning) = (0, false, false);
        for at in 0..self.lives.len() {
            let is_state = self.tree().node(at).is_some_and(|node| node.state != NameId::NONE);
            let (live, current) = (&mut self.lives[at], self.tick.scratch.flows[at].current);
            beginning |= is_state && current && !live.entered;
            if live.entered && !current {
                live.entered = false;
                self.tick.report(EventKind::StateExited, self.program.nodes[live.node as usize].state, 0, 0.0);
            }
            if live.player().is_some() {
                let (drives, turns, opens) = self.tune_player(at);
                (driving, turning, beginning) = (driving + usize::from(drives), turning | turns, beginning | opens);
            } else if live.stepper().is_some() {
                let (drives, turns) = self.tune_stepper(at);
                (driving, turning) = (driving + usize::from(drives), turning | turns);
            }
        }
        if beginning {
            self.announce();
        }
        if turning && (driving > 1 || self.cut.is_some() || self.inertia.is_active()) {
            self.due_in(TURNING_STEP);
        }
        let by_cells = driving > 0 || !self.tick.scratch.groups.is_empty();
        for at in 0..self.lives.len() {
            let live = &self.lives[at];
            if live.is_fading() {
                let (cells, cell) = if by_cells { live.cell() } else { (1.0, 0.0) };
                self.due_in(((cell + 1.0) / cells * f64::from(live.fade.seconds) - live.age).max(0.0));
            }
        }
    }

    /// Reports what begins, after all that ends.
    fn announce(&mut self) {
        for (at, live) in self.lives.iter_mut().enumerate() {
            let state = self.program.nodes.get(live.node as usize).map_or(NameId::NONE, |node| node.state);
            if state != NameId::NONE && self.tick.scratch.flows[at].current && !live.entered {
                live.entered = true;
                self.tick.report(EventKind::StateEntered, state, 0, 0.0);
            }
            if let State::Player(player) = &mut live.state {
                player.head.open_windows(player.source.get(self.program), self.tick);
            }
        }
    }

    /// Starts a clip at its group's phase, or else where it was asked to.
    #[cold]
    fn place(&mut self, at: usize) {
        let (phase, flow) = (self.group_phase(at), self.tick.scratch.flows[at]);
        let State::Player(player) = &mut self.lives[at].state else { return };
        let (played, head) = (player.source.get(self.program), &mut player.head);
        let backwards = flow.speed * played.speed < 0.0;
        if played.treads && !head.placed {
            let message = "a clip walks on the spot, since its graph's \"stride\" moves only loops: give the clip \
                           \"play\": \"loop\", or a \"root_motion\" of its own";
            self.tick.reports.warnings.push(Warning { object: self.tick.object, message });
        }
        head.mirrored = flow.mirrored;
        if let Some(phase) = phase {
            head.jump(played, played.timeline.time_at(phase + half_cycle(flow.mirrored)), backwards);
            head.fresh = false;
        } else if !head.placed {
            head.jump(played, if backwards { played.timeline.length() - head.time } else { head.time }, backwards);
        }
    }

    #[inline]
    fn join_player(&mut self, at: usize) {
        let Some(player) = self.lives[at].player().filter(|_| self.group(at) != NONE) else { return };
        let (played, flow) = (player.source.get(self.program), self.tick.scratch.flows[at]);
        let cycle = played.timeline.stops[player.head.span as usize].cycle;
        self.join_group(at, cycle, flow.speed * played.speed, played.velocity);
    }

    /// Counts a node in its group, if it has one. `cycle` is in seconds, and `velocity` is its own at a speed of 1.
    #[inline]
    pub fn join_group(&mut self, at: usize, cycle: f32, speed: f32, velocity: Vec3) {
        let (id, scratch) = (self.group(at), &mut *self.tick.scratch);
        if id == NONE {
            return;
        }
        let (flow, group) = (scratch.flows[at], group_of(&mut scratch.groups, id));
        let velocity = velocity * Vec3::new(if flow.mirrored { -1.0 } else { 1.0 }, 1.0, 1.0);
        group.weight += flow.weight;
        group.seconds += flow.weight * cycle;
        group.stride += velocity * (flow.weight * cycle);
        group.speed += flow.weight * speed;
        if flow.matcher == NONE {
            group.demand += flow.weight * (speed * velocity.length()).abs();
        } else if group.matcher.replace(flow.matcher) != Some(flow.matcher) {
            let matcher = flow.matcher as usize;
            group.demand += scratch.flows[matcher].weight * self.lives[matcher].wanted_speed / self.tick.scale;
        }
        if flow.voice > group.leader.1 {
            group.leader = (at, flow.voice);
        }
    }

    /// Returns whether it gives root motion, whether that can turn, and whether it has windows to open.
    #[inline]
    fn tune_player(&mut self, at: usize) -> (bool, bool, bool) {
        let (shared, flow, [slowest, fastest]) =
            (self.group_pace(at), self.tick.scratch.flows[at], self.program.match_range);
        let wanted = self.lives.get(flow.matcher as usize).map(|matcher| matcher.wanted_speed / self.tick.scale);
        let State::Player(player) = &mut self.lives[at].state else { return (false, false, false) };
        let (played, head) = (player.source.get(self.program), &mut player.head);
        let (mut speed, mut pace) = (flow.speed * played.speed, 1.0);
        (head.voice, head.drive) = (flow.voice, flow.drive);
        if let Some((cycles_per_second, leads)) = shared {
            // Every member covers its own span of the cycle in the same time.
            (speed, pace) = (1.0, cycles_per_second * f64::from(played.timeline.stops[head.span as usize].cycle));
            head.voice *= f32::from(leads);
        } else if let Some(wanted) = wanted.filter(|_| played.velocity.length() > STANDING) {
            speed = (wanted / played.velocity.length()).clamp(slowest, fastest).copysign(speed);
        }
        let rate = (f64::from(speed) * pace).clamp(-f64::from(MAX_SPEED), MAX_SPEED.into());
        head.rate = if head.returning { -rate } else { rate };
        head.ended &= head.mode == PlayMode::Hold;
        let windows = head.windows(played);
        head.close_windows(played, windows, true, self.tick);
        let (drives, opens, horizon) =
            (head.drive > 0.0 && played.has_root_motion(), windows != head.open, head.horizon(played));
        let (turns, fresh) = (drives && played.analysis.root.as_ref().is_some_and(|root| root.turns), head.fresh);
        // The events that a clip starts on come before any of another's, and transitions hear them on time.
        self.due_in(if fresh { 0.0 } else { horizon });
        (drives, turns, opens)
    }
}
