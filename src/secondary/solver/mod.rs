//! What chains and cloth share: small-step XPBD in the frame of whatever carries them.
//!
//! Particles live in *carrier space*: the frame of one joint, or of the base, in the units of base space. So scale,
//! teleports and distance from the origin never reach them, and the carrier's motion is only felt as forces. A frame is:
//!
//! 1. At a weight of 0, [`Simulation::suspend`] and nothing else. It needs no frames once it is not running.
//! 2. [`Particles::next_targets`], through [`Carrier::from_base`], and [`Obstacles::update`].
//! 3. [`Simulation::begin`]. For each of the plan's steps: [`Particles::predict`], [`Links::solve`] and the system's own
//!    constraints, then [`Obstacles::collide`].
//! 4. [`Simulation::end`], and [`Particles::shown`] for the output, back through [`Carrier::to_base`].

mod carrier;
mod clock;
mod collide;
mod contact;
mod links;
mod obstacles;
mod particles;
mod settings;
mod wide;

pub(crate) use carrier::{Carrier, Step};
pub(crate) use collide::{CollisionScratch, Edges};
pub(crate) use links::{Link, Links};
pub(crate) use obstacles::Obstacles;
pub(crate) use particles::{MAX_PARTICLES, Particles, Properties, Rows, get_row, set_row};
pub(crate) use settings::{MotionFormat, OnTeleport};
pub(crate) use wide::{larger, multiply, smaller};

use self::carrier::{Felt, Inertia};
use self::clock::{Clock, Ticks};
use crate::base::persist::persist_struct;
use crate::base::simd::Simd;

/// Seconds of stillness before sleep.
const DOZE_TIME: f32 = 0.5;
/// How far targets and shapes may creep, in all, without waking a sleeper.
const WAKING_DISTANCE: f32 = 2e-4;

/// For so long after a start or a change of shapes, deep overlaps are taken to be new, and are left without a fling.
const SETTLING_TIME: f32 = 0.15;

/// The state of one set of chains or one cloth.
#[derive(Debug, Default)]
pub(crate) struct Simulation {
    pub particles: Particles,
    pub obstacles: Obstacles,
    clock: Clock,
    inertia: Inertia,
    running: bool,
    still_for: f32,
    /// How far its surroundings have moved since it was last stirred.
    creep: f32,
    /// Seconds that are left of [`SETTLING_TIME`].
    settling: f32,
}

persist_struct!(Simulation { particles, obstacles, clock, inertia, running, still_for, creep, settling });

/// What one frame has to simulate.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Plan {
    /// Whether the particles were just put on their targets.
    pub restarted: bool,
    ticks: Ticks,
    felt: Felt,
    settling: bool,
}

impl Plan {
    /// It is 0 while asleep.
    pub fn step_count(&self) -> u32 {
        self.ticks.count
    }

    pub fn step(&self, index: u32) -> Step {
        Step { settling: self.settling, ..self.felt.step(index, self.ticks.fractions(index)) }
    }

    /// The velocity through still air that the carrier is felt to have, in carrier space.
    pub fn velocity(&self) -> glam::Vec3 {
        self.felt.velocity()
    }

    /// The same for its turning, in radians a second.
    pub fn spin(&self) -> glam::Vec3 {
        self.felt.spin
    }
}

impl Simulation {
    pub fn new(particle_count: usize) -> Self {
        Self { particles: Particles::new(particle_count), ..Self::default() }
    }

    /// Stops it. The next frame that is begun starts from the targets, moving with the carrier.
    pub fn suspend(&mut self) {
        self.running = false;
    }

    pub fn is_running(&self) -> bool {
        self.running
    }

    pub fn is_asleep(&self) -> bool {
        self.running && self.still_for >= DOZE_TIME
    }

    /// For a change that it cannot see, such as new settings.
    pub fn wake(&mut self) {
        self.still_for = 0.0;
    }

    /// Where the frame's time lies between the last two steps, for [`Particles::shown`].
    pub fn blend(&self) -> f32 {
        self.clock.blend()
    }

    /// Plans a frame of `dt` seconds. `windy` keeps it awake.
    #[inline(always)]
    pub fn begin<S: Simd>(&mut self, simd: S, motion: &MotionFormat, carrier: &Carrier, dt: f32, windy: bool) -> Plan {
        let moved = self.particles.target_travel(simd);
        self.plan(motion, carrier, dt, if windy { f32::MAX } else { moved })
    }

    fn plan(&mut self, motion: &MotionFormat, carrier: &Carrier, dt: f32, moved: f32) -> Plan {
        let jumped = self.inertia.has_jumped(motion, carrier);
        let restarted = !self.running || jumped && motion.on_teleport == OnTeleport::Reset;
        if restarted {
            self.particles.restart();
            (self.clock, self.inertia, self.running) = (Clock::default(), Inertia::at(carrier), true);
        }
        if restarted || jumped {
            self.obstacles.forget_motion();
        }
        let stirred = self.inertia.follow(motion, carrier, dt, jumped);
        self.creep += moved.max(self.obstacles.travel()).max(stirred).min(1.0);
        if restarted || self.creep > WAKING_DISTANCE {
            (self.still_for, self.creep) = (0.0, 0.0);
        }
        // A restart shows the targets themselves, and learns the carrier's speed from the frame after.
        let ticks = if restarted || self.is_asleep() { Ticks::default() } else { self.clock.advance(motion, dt) };
        if restarted || self.obstacles.has_new() {
            self.settling = SETTLING_TIME;
        }
        let settling = self.settling > 0.0;
        self.settling = (self.settling - ticks.count as f32 / motion.rate).max(0.0);
        Plan { restarted, ticks, settling, felt: self.inertia.felt(motion, ticks.count) }
    }

    /// Decides on sleep. Particles that have left the range of numbers start again from their targets.
    #[inline(always)]
    pub fn end<S: Simd>(&mut self, simd: S, motion: &MotionFormat, plan: &Plan) {
        if plan.step_count() == 0 {
            return;
        }
        match self.particles.longest_move(simd) {
            Some(distance) if distance * motion.rate < motion.sleep_speed => {
                self.still_for += plan.step_count() as f32 / motion.rate;
            }
            Some(_) => self.still_for = 0.0,
            None => {
                self.particles.restart();
                self.running = false;
            }
        }
    }
}
