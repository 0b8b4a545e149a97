//! One frame of one animator.

use glam::Vec3;

use super::host::Request;
use super::tree::{Live, Moment, State, Tree};
use super::{Animator, Tick, program_of};
use crate::animation::graph::program::{ParameterKind, Program};
use crate::base::event::{EventKind, Warning};
use crate::base::simd::dispatch;
use crate::rig::analysis::Travel;
use crate::rig::inertia::Inertia;

/// Seconds by which a moment is overshot, so that rounding cannot leave a playhead just short of it.
const OVERSHOOT: f64 = 1e-9;
/// The most that one step does: substeps, live nodes that they settle, and events.
const MAX_SUBSTEPS: usize = 1 << 17;
const MAX_VISITS: usize = 1 << 21;
const MAX_EVENTS: usize = 1 << 18;

/// An animator's parts while it settles.
pub(super) struct Settling<'a, 'b> {
    pub program: &'a Program,
    pub lives: &'a mut Vec<Live>,
    pub values: &'a [f32],
    pub requests: &'a mut Vec<Request>,
    pub inertia: &'a mut Inertia,
    pub root_lead: Travel,
    pub tick: &'a mut Tick<'b>,
    /// Seconds until the next thing that was found to be due.
    pub horizon: f64,
    /// The length of the inertialization that was asked for, and the root's velocity before it.
    pub cut: Option<(f32, Travel)>,
}

impl Settling<'_, '_> {
    #[inline]
    pub fn tree(&self) -> Tree<'_> {
        Tree { program: self.program, lives: self.lives }
    }

    /// Has the graph settle again in so many seconds, at the latest.
    #[inline]
    pub fn due_in(&mut self, seconds: f64) {
        if seconds < self.horizon {
            self.horizon = seconds;
        }
    }

    /// Hides whatever jump the changes that follow would make. Call it before the first of them.
    pub fn inertialize(&mut self, seconds: f32) {
        if let Some((longest, _)) = &mut self.cut {
            *longest = seconds.max(*longest);
        } else if seconds > 0.0 && self.tree().cover(0, Moment::Ahead(0.0)) > 0.0 {
            self.push_poses(true);
            self.cut = Some((seconds, self.root_velocity().plus(self.root_lead, self.inertia.share_left())));
        }
    }

    /// Pushes the pose now, and a little later.
    fn push_poses(&mut self, with_inertia: bool) {
        let (tree, inertia) =
            (Tree { program: self.program, lives: self.lives }, with_inertia.then_some(&*self.inertia));
        for ahead in [0.0, Inertia::LOOK_AHEAD] {
            let Tick { level, skeleton, stack, .. } = self.tick;
            dispatch!(*level, simd => tree.push_whole(simd, skeleton, stack, ahead, inertia));
        }
    }

    fn root_velocity(&self) -> Travel {
        let players = self.lives.iter().filter_map(Live::player);
        players.fold(self.tree().matched_velocity().plus(self.tree().stepped_velocity(), 1.0), |sum, it| {
            sum.plus(it.head.velocity(it.source.get(self.program)), it.head.drive)
        })
    }

    fn finish_cut(&mut self) {
        let Some((seconds, velocity)) = self.cut else { return };
        self.push_poses(false);
        let [old, old_later, new, new_later] = self.tick.stack.take();
        dispatch!(self.tick.level, simd => self.inertia.start(simd, [old, old_later], [new, new_later], seconds));
        self.root_lead = velocity.plus(self.root_velocity(), -1.0);
    }
}

impl Animator {
    /// Advances by the tick's time, reports what happens on the way, and offers the root motion.
    #[inline]
    pub fn animate(&mut self, tick: &mut Tick) {
        tick.scratch.heard.clear();
        if self.pilot.is_some() {
            self.observe(tick);
        }
        let mut travel = Travel::NONE;
        if !self.requests.is_empty() || !self.owed.is_empty() {
            travel = self.serve_host(tick);
        }
        if program_of(&self.graph).smooths && tick.dt > 0.0 {
            self.smooth_parameters(tick.dt);
        }
        let (mut left, mut substeps) = (f64::from(tick.dt), 0);
        let most_events = tick.reports.events.len() + MAX_EVENTS;
        loop {
            if self.calm <= 0.0 {
                self.settle(tick);
            }
            if left <= 0.0 {
                break;
            }
            if substeps == MAX_SUBSTEPS
                || substeps * self.lives.len() > MAX_VISITS
                || tick.reports.events.len() > most_events
            {
                let message = "too much happens in its graph in one step, so the rest of the step was dropped";
                tick.reports.warnings.push(Warning { object: tick.object, message });
                break;
            }
            let seconds = if self.calm < left { self.calm } else { left };
            travel = travel.then(self.advance(seconds, tick));
            (left, substeps) = (left - seconds, substeps + 1);
        }
        let moves = travel != Travel::NONE;
        self.wanted =
            (if moves { tick.rotation * (travel.offset * tick.scale) } else { Vec3::ZERO }, glam::Quat::IDENTITY);
        if travel.yaw != 0.0 {
            self.wanted.1 = tick.rotation * travel.rotation() * tick.rotation.conjugate();
        }
        self.granted = (moves && !self.host_moves).then_some(self.wanted);
    }

    pub(super) fn settle(&mut self, tick: &mut Tick) {
        let program = program_of(&self.graph);
        if self.lives.is_empty() {
            self.lives.push(Self::fresh_root(program));
        }
        tick.scratch.groups.clear();
        let Self { lives, values, requests, inertia, root_lead, pilot, .. } = self;
        let mut settling = Settling {
            program,
            lives,
            values,
            requests,
            inertia,
            root_lead: *root_lead,
            tick,
            horizon: f64::MAX,
            cut: None,
        };
        settling.decide(0, 0.0, true);
        settling.tick.scratch.heard.clear();
        settling.tune();
        pilot.iter_mut().for_each(|pilot| settling.tune_matchers(pilot));
        settling.finish_cut();
        (self.calm, self.root_lead) = (settling.horizon + OVERSHOOT, settling.root_lead);
        // Every machine has had its chance to see them.
        for trigger in tick.scratch.used.drain(..) {
            (self.values[trigger], self.values[program.parameters.len() + trigger]) = (0.0, 0.0);
        }
    }

    #[inline]
    fn advance(&mut self, seconds: f64, tick: &mut Tick) -> Travel {
        let (program, mut travel) = (program_of(&self.graph), Travel::NONE);
        self.calm -= seconds;
        for live in &mut self.lives {
            live.age += seconds;
            if let State::Player(player) = &mut live.state {
                let (own, passed) = player.head.advance(player.source.get(program), player.head.rate * seconds, tick);
                travel = travel.plus(own, player.head.drive);
                if passed {
                    self.calm = 0.0;
                }
            } else if let State::Stepper(stepper) = &mut live.state {
                let (own, landed) = stepper.play(seconds, tick);
                travel = travel.plus(own, stepper.drive);
                if landed {
                    self.calm = 0.0;
                }
            }
        }
        if self.inertia.is_active() {
            travel = travel.plus(self.root_lead, self.inertia.advance(seconds as f32));
        }
        if self.pilot.is_some() {
            travel = self.advance_matchers(seconds as f32, travel, tick);
        }
        if self.armed {
            self.age_triggers(seconds as f32);
        }
        travel
    }

    fn age_triggers(&mut self, seconds: f32) {
        let parameters = &program_of(&self.graph).parameters;
        let (values, lifetimes) = self.values.split_at_mut(parameters.len());
        self.armed = false;
        for ((parameter, value), left) in parameters.iter().zip(values).zip(lifetimes) {
            if parameter.kind == ParameterKind::Trigger && *value != 0.0 {
                *left -= seconds;
                if *left > 0.0 {
                    self.armed = true;
                } else {
                    (*value, *left, self.calm) = (0.0, 0.0, 0.0);
                }
            }
        }
    }

    fn smooth_parameters(&mut self, dt: f32) {
        let parameters = &program_of(&self.graph).parameters;
        let (values, targets) = self.values.split_at_mut(parameters.len());
        for ((parameter, value), &mut target) in parameters.iter().zip(values).zip(targets) {
            if parameter.kind == ParameterKind::Float && *value != target {
                let gap = (*value - target) * libm::expf(-dt / parameter.seconds);
                (*value, self.calm) =
                    (if gap.abs() < 1e-4 * (1.0 + target.abs()) { target } else { target + gap }, 0.0);
            }
        }
    }

    /// Ends what an earlier graph left open, and carries out the host's calls. Returns the root motion of any sweep.
    #[cold]
    fn serve_host(&mut self, tick: &mut Tick) -> Travel {
        for (name, is_window) in self.owed.drain(..) {
            tick.report(
                if is_window { EventKind::WindowEnded } else { EventKind::StateExited },
                name,
                is_window.into(),
                0.0,
            );
        }
        self.settle(tick);
        let (program, mut travel) = (program_of(&self.graph), Travel::NONE);
        for request in self.requests.drain(..) {
            let found = Tree { program, lives: &self.lives }.in_slot(request.slot());
            match (request, found.map(|at| &mut self.lives[at].state)) {
                (Request::Seek { time, sweep, .. }, Some(State::Player(player))) => {
                    let (played, head) = (player.source.get(program), &mut player.head);
                    let time = f64::from(time).min(played.timeline.length());
                    if sweep {
                        travel =
                            travel.then(Travel::NONE.plus(head.advance(played, time - head.time, tick).0, head.drive));
                    } else {
                        head.jump(played, time, head.rate < 0.0);
                        head.fresh = false;
                    }
                    self.calm = 0.0;
                }
                (Request::Play { .. }, _) => {
                    let message =
                        "a clip was played into a slot that is in no active state or layer, so it was dropped";
                    tick.reports.warnings.push(Warning { object: tick.object, message });
                }
                _ => {}
            }
        }
        travel
    }
}
