//! One step of a physics engine: the motors that go in, and the bodies that come back.

use glam::DVec3;

use super::prepare::FLINCH;
use super::{Doll, Stage};
use crate::base::error::{Result, ensure};
use crate::ik::turn::smoothstep;
use crate::object::ragdoll_behavior::RagdollBehavior;
use crate::ragdoll::body::Motion;
use crate::ragdoll::control::{Figure, balance, brace, protect_head};
use crate::ragdoll::muscle::{Effort, motor};
use crate::ragdoll::{BodyDrive, BodyMode, BodyState, ControllerTask, RagdollPhysics};

/// A limp body that has rested for this many seconds is no longer simulated.
const ASLEEP_AFTER: f32 = 0.4;
/// Nor is one that has hardly moved for this long. A wedged limb could fidget for ever.
const FIDGETING: f32 = 1.2;
/// How much a limp body's joints stiffen once it has stopped.
const SET_FRICTION: f32 = 20.0;
/// The most seconds of a frame that the built-in back end simulates.
const LONGEST_FRAME: f32 = 0.25;

impl Doll {
    /// Sets the motors for a step of this length, and places the kinematic bodies.
    pub(in crate::ragdoll) fn control(&mut self, seconds: f32) {
        for link in &mut self.links {
            // What was hit goes soft, and firms up again.
            let softened = 1.0 - 0.97 * (link.flinch / FLINCH).sqrt();
            link.effort = Effort::toward(link.turn, link.rate);
            if !link.dynamic {
                (link.motion, link.reset) = (link.target.after(-self.left), true);
            } else if self.acting == RagdollBehavior::Animated {
                link.effort = link.effort.with_gain(0.3 * softened * softened.sqrt());
                link.effort.damping *= 0.5;
            }
        }
        self.left = (self.left - seconds).max(0.0);
        let weights = |task: ControllerTask| {
            self.controllers[task as usize].as_ref().map_or(task.starting_weights(), |it| it.weights())
        };
        let figure = self.ragdoll.anatomy.as_ref().ok().map(|parts| Figure {
            parts,
            bodies: &self.bodies,
            links: &mut self.links,
        });
        match (self.acting, figure) {
            (RagdollBehavior::Balance | RagdollBehavior::Stagger, Some(mut figure)) => {
                let may_step = self.behavior == RagdollBehavior::Stagger;
                balance(&mut figure, weights(ControllerTask::Balance), &mut self.stepper, may_step, seconds);
            }
            (RagdollBehavior::Brace, Some(mut figure)) => brace(&mut figure, weights(ControllerTask::Brace)),
            (RagdollBehavior::ProtectHead, Some(mut figure)) => protect_head(&mut figure),
            _ => {}
        }
        let tone = if self.acting == RagdollBehavior::Limp { 0.0 } else { 1.0 };
        // A limp body that has stopped sets, and so does not creep on and topple seconds later.
        let friction = 1.0 + (1.0 - tone) * SET_FRICTION * smoothstep(0.4, 1.2, self.slow / self.scale.sqrt());
        for (index, body) in self.bodies.iter().enumerate().skip(1) {
            let (parent, link) = (self.links[body.parent].motion, &mut self.links[index]);
            if link.dynamic {
                link.effort.strength *= tone * link.part.strength;
                link.effort.stiffness *= link.part.stiffness;
                link.effort.damping *= link.part.damping;
                link.effort.friction = friction;
                link.motor = motor(body, &parent, &link.motion, &link.effort);
            }
        }
    }

    fn check_count(&self, count: usize) -> Result<()> {
        let (name, needed) = (&self.ragdoll.name, self.links.len());
        ensure!(count == needed, InvalidArgument, "there are {count} bodies, and ragdoll \"{name}\" has {needed}");
        Ok(())
    }

    pub fn check_host(&self, count: usize) -> Result<()> {
        let is_hosts = self.physics == RagdollPhysics::Host;
        ensure!(is_hosts, InvalidArgument, "the built-in physics moves this ragdoll: choose the host's first");
        self.check_count(count)
    }

    /// Controls a step of the host's physics.
    pub fn drive(&mut self, seconds: f32, mut put: impl FnMut(usize, BodyDrive)) {
        if self.stage != Stage::Simulating {
            return (0..self.links.len()).for_each(|index| put(index, BodyDrive::default()));
        }
        self.control(seconds);
        for index in 0..self.links.len() {
            let (state, link) = (self.body_state(index), &mut self.links[index]);
            let (mode, motor) =
                if link.dynamic { (BodyMode::Dynamic, link.motor) } else { (BodyMode::Kinematic, Default::default()) };
            put(index, BodyDrive { mode, reset: std::mem::take(&mut link.reset), state, motor });
        }
    }

    fn body_state(&self, index: usize) -> BodyState {
        let Motion { position, rotation, velocity, spin } = self.links[index].motion;
        let (position, rotation) = (self.origin + position.as_dvec3(), rotation * self.bodies[index].shape_axes);
        BodyState { position, rotation, velocity, spin, touching: self.links[index].touching }
    }

    /// None, unless it is simulated.
    pub fn body_states(&self) -> impl Iterator<Item = BodyState> {
        (0..if self.stage == Stage::Simulating { self.links.len() } else { 0 }).map(|index| self.body_state(index))
    }

    /// Takes the host's bodies, all or none. They are ignored while it is not simulated, and where they are outdated.
    pub fn set_bodies(&mut self, states: impl ExactSizeIterator<Item = BodyState> + Clone) -> Result<()> {
        self.check_host(states.len())?;
        let motion = |(index, state): (usize, BodyState)| {
            let BodyState { position, rotation, velocity, spin, .. } = state.checked()?;
            let rotation = rotation * self.bodies[index].shape_axes.conjugate();
            let motion = Motion { position: (position - self.origin).as_vec3(), rotation, velocity, spin };
            ensure!(
                self.stage != Stage::Simulating || motion.is_sound(),
                InvalidArgument,
                "the position {position} is too far from the last"
            );
            Ok(motion)
        };
        for (index, state) in states.clone().enumerate() {
            let (body, name) = (&self.ragdoll.names[index], &self.ragdoll.name);
            motion((index, state)).map_err(|error: crate::base::error::Error| {
                error.within(format_args!("body \"{body}\" of ragdoll \"{name}\""))
            })?;
        }
        for (index, state) in states.enumerate().filter(|_| self.stage == Stage::Simulating) {
            if let (Ok(motion), link) = (motion((index, state)), &mut self.links[index])
                && !link.reset
            {
                (link.motion, link.touching) = (motion, state.touching);
            }
        }
        Ok(())
    }

    /// The box in the world that its bodies cannot leave in some seconds.
    pub fn reach_in(&self, seconds: f32) -> [DVec3; 2] {
        let seconds = seconds.min(LONGEST_FRAME);
        let (mut low, mut high) = (glam::Vec3::MAX, glam::Vec3::MIN);
        for (body, link) in self.bodies.iter().zip(&self.links) {
            let speed = body.speed(&link.motion).max(body.speed(&link.target) * f32::from(!link.dynamic));
            let margin = 1.2 * body.reach() + (speed + 10.0 * seconds + 1.0) * seconds;
            (low, high) = (low.min(link.motion.position - margin), high.max(link.motion.position + margin));
        }
        [low, high].map(|corner| self.origin + corner.as_dvec3())
    }

    /// Whether the built-in back end has yet to run this frame for it.
    pub fn awaits_simulation(&self) -> bool {
        self.is_simulated_here() && self.left > 0.0
    }

    /// Whether its bodies and their targets are within the range of numbers.
    pub(in crate::ragdoll) fn is_in_range(&self) -> bool {
        self.links.iter().all(|link| link.motion.is_sound() && link.target.is_sound())
    }

    pub(in crate::ragdoll) fn is_asleep(&self) -> bool {
        (self.resting > ASLEEP_AFTER || self.still > FIDGETING) && self.behavior == RagdollBehavior::Limp
    }
}
