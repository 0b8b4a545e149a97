//! Ragdolls: the host's calls, and the physics phase.

use glam::{DVec3, Vec3};

use super::World;
use super::chunk::Chunk;
use super::systems::Scratch;
use crate::animation::graph::Graph;
use crate::base::asset::{Asset, AssetType};
use crate::base::error::{Result, ensure, error};
use crate::base::event::Warning;
use crate::base::handle::Object;
use crate::base::limits::all_in_range;
use crate::base::simd::Level;
use crate::base::sort::Sort;
use crate::base::transform::WorldTransform;
use crate::object::family::own_dt;
use crate::object::ragdoll_behavior::RagdollBehavior;
use crate::ragdoll::{
    BodyDescription, BodyDrive, BodyState, Doll, Ragdoll, RagdollPart, RagdollPhysics, RagdollState, Stand, simulate,
};
use crate::space::scenery::Scenery;

/// The longest step of the host's physics that muscles can be set for, in seconds.
const LONGEST_STEP: f32 = 0.1;

/// Refuses a graph that asks for what the ragdoll cannot do.
pub(super) fn check_graph(ragdoll: &Ragdoll, graph: &Graph) -> Result<()> {
    let in_graph = |error: crate::Error| error.within(format_args!("graph \"{}\"", AssetType::name(graph)));
    graph.ragdoll_behaviors().try_for_each(|behavior| ragdoll.check_behavior(behavior)).map_err(in_graph)
}

fn no_ragdoll() -> crate::Error {
    error!(NotFound, "the object has no ragdoll")
}

impl Chunk {
    #[inline]
    pub(super) fn has_dolls(&self) -> bool {
        self.dolls.iter().any(Option::is_some)
    }

    fn doll(&self, row: usize) -> Result<&Doll> {
        self.dolls[row].as_deref().ok_or_else(no_ragdoll)
    }

    fn doll_mut(&mut self, row: usize) -> Result<&mut Doll> {
        self.dolls[row].as_deref_mut().ok_or_else(no_ragdoll)
    }

    /// Adds a ragdoll or a controller.
    pub(super) fn add_to_doll(&mut self, row: usize, asset: &Asset) -> Result<()> {
        let Ok(ragdoll) = asset.downcast::<Ragdoll>() else {
            return self.doll_mut(row).map_err(|error| error.within(asset))?.set_controller(asset.downcast()?);
        };
        self.animators[row].iter().filter_map(|it| it.graph()).try_for_each(|graph| check_graph(&ragdoll, graph))?;
        Doll::set(&mut self.dolls[row], ragdoll, &mut self.postures[row])
    }

    /// Before the pose phase, so that a pose which nothing animates does not take the ragdoll's for its own.
    #[inline]
    pub(super) fn release_doll(&mut self, row: usize) {
        if let Some(doll) = &mut self.dolls[row] {
            doll.release(&mut self.postures[row]);
        }
    }

    fn stand(&self, row: usize, dt: f32) -> Stand {
        let placement = &self.placements[row];
        Stand {
            base: self.families().base(row),
            is_free: placement.carrier.is_none(),
            teleported: placement.teleported,
            dt: own_dt(&self.placements, row, dt),
            fade: placement.fades.ragdoll,
        }
    }

    /// Lets a ragdoll hear its graph and read its animation. Returns whether it has anything to do.
    #[inline]
    fn prepare_doll(&mut self, row: usize, frame: crate::Frame) -> bool {
        let Some(doll) = &mut self.dolls[row] else { return false };
        doll.hear(self.animators[row].as_ref().and_then(|animator| animator.ragdoll_wish()));
        let busy = doll.is_busy();
        if busy {
            let stand = self.stand(row, frame.dt);
            self.dolls[row].iter_mut().for_each(|doll| doll.prepare(frame.index, &stand, &mut self.postures[row]));
        }
        busy
    }

    pub(super) fn run_dolls(&mut self, level: Level, frame: crate::Frame, scenery: &Scenery, scratch: &mut Scratch) {
        for row in 0..self.len() {
            if !self.prepare_doll(row, frame) {
                continue;
            }
            let stand = self.stand(row, frame.dt);
            let Some(doll) = self.dolls[row].as_deref_mut() else { continue };
            if doll.awaits_simulation() {
                simulate(&mut [doll], scenery);
            }
            doll.find_footing(scenery);
            let (base, failed) = doll.show(level, &stand, &mut self.postures[row], &mut scratch.stack);
            if stand.is_free {
                self.placements[row].move_to(base);
            }
            if failed {
                let message = "its ragdoll ran out of the range of numbers, and starts again from the animation";
                scratch.reports.warnings.push(Warning { object: self.objects[row], message });
            }
            self.tell_graph(row);
        }
    }

    fn tell_graph(&mut self, row: usize) {
        if let (Some(animator), Some(doll)) = (&mut self.animators[row], &self.dolls[row]) {
            doll.state().parameters().into_iter().for_each(|(name, value)| animator.offer_parameter(name, value));
        }
    }
}

impl World {
    /// Whether the physics phase must see all ragdolls at once, because some might collide.
    pub(super) fn ragdolls_may_meet(&mut self) -> bool {
        let dolls = self.storage.chunks.iter_mut().flat_map(|chunk| chunk.get_mut().dolls.iter().flatten());
        dolls.filter(|doll| doll.is_simulated_here()).nth(1).is_some()
    }

    /// Simulates each group of ragdolls that are near enough to touch. The ranges then simulate the loners.
    pub(super) fn simulate_groups(&mut self) {
        let (frame, mut dolls) = (self.frame(), Vec::new());
        for chunk in self.storage.chunks.iter_mut().map(|chunk| chunk.get_mut()) {
            // One that starts in this frame joins in the next, however the frame is run.
            let rows = (0..chunk.len()).filter(|&row| chunk.doll(row).is_ok_and(|doll| doll.is_simulated_here()));
            let rows: smallvec::SmallVec<[usize; 8]> =
                rows.filter(|&row| chunk.placements[row].carrier.is_none()).collect();
            rows.iter().for_each(|&row| _ = chunk.prepare_doll(row, frame));
            let all = chunk.objects.iter().zip(&mut chunk.dolls).enumerate().filter(|it| rows.contains(&it.0));
            dolls.extend(all.filter_map(|(_, (object, doll))| Some((object.index(), doll.as_deref_mut()?))));
        }
        dolls.retain(|(_, doll)| doll.awaits_simulation());
        dolls.order_in_place(|entry| entry.0);
        crate::ragdoll::simulate_groups(dolls.into_iter().map(|entry| entry.1).collect(), &self.scenery);
    }

    /// An object's ragdoll.
    pub fn ragdoll(&self, object: Object) -> Result<std::sync::Arc<Ragdoll>> {
        self.read(object, |chunk, row| Ok(chunk.doll(row)?.ragdoll().clone()))
    }

    /// Sets what an object's [`Ragdoll`] does, until this or its graph next changes that.
    ///
    /// An animated ragdoll watches the animation for one frame before it starts, to take over its velocities.
    pub fn set_ragdoll_behavior(&self, object: Object, behavior: RagdollBehavior) -> Result<()> {
        self.write(object, |chunk, row| chunk.doll_mut(row)?.set_behavior(behavior))
    }

    /// Sets how much physics shows in the bodies at and below a joint, and how strong their muscles are.
    pub fn set_ragdoll_part(&self, object: Object, joint: usize, part: RagdollPart) -> Result<()> {
        self.write(object, |chunk, row| chunk.doll_mut(row)?.set_part(joint, part))
    }

    /// Gives the body that carries a joint an impulse (kilograms times a velocity), at a point in the world or else at
    /// its centre. If the ragdoll is animated, that part reacts to the hit and recovers.
    pub fn push_ragdoll(&self, object: Object, joint: usize, impulse: Vec3, point: Option<DVec3>) -> Result<()> {
        self.write(object, |chunk, row| {
            ensure!(
                all_in_range(&impulse.to_array()),
                InvalidArgument,
                "the impulse {impulse} is not finite or is too large"
            );
            point.iter().try_for_each(|&position| {
                WorldTransform { position, ..WorldTransform::IDENTITY }.checked().map(drop)
            })?;
            let (inward, scale) = (self.inward(), chunk.families().base(row).scale);
            chunk.doll_mut(row)?.push(joint, inward.vector(impulse), point.map(|it| inward.position(it)), scale)?;
            chunk.tell_graph(row);
            Ok(())
        })
    }

    /// What an object's ragdoll is doing, and what it senses.
    pub fn ragdoll_state(&self, object: Object) -> Result<RagdollState> {
        self.read(object, |chunk, row| Ok(chunk.doll(row)?.state().converted(&self.outward())))
    }

    /// Chooses the physics that moves an object's ragdoll. The default is the built-in one, if the build has it.
    pub fn set_ragdoll_physics(&self, object: Object, physics: RagdollPhysics) -> Result<()> {
        self.write(object, |chunk, row| chunk.doll_mut(row)?.set_physics(physics))
    }

    /// An object's ragdoll at the object's scale, for the host to build in its own physics.
    pub fn ragdoll_description(&self, object: Object) -> Result<Vec<BodyDescription>> {
        self.read(object, |chunk, row| {
            let bodies = chunk.doll(row)?.ragdoll().describe(chunk.families().base(row).scale);
            Ok(bodies.map(|body| body.converted(&self.outward())).collect())
        })
    }

    /// Runs the ragdoll's behaviour for the next step of the host's physics, which lasts `seconds`, and writes one drive
    /// for each body. Call it after the adjust phase, once before each step.
    pub fn drive_ragdoll(&self, object: Object, seconds: f32, drives: &mut [BodyDrive]) -> Result<()> {
        self.write(object, |chunk, row| {
            let sound = seconds > 0.0 && seconds <= LONGEST_STEP;
            ensure!(sound, InvalidArgument, "the step is {seconds} s, but must be above 0 and at most {LONGEST_STEP}");
            chunk.doll(row)?.check_host(drives.len())?;
            // Past the physics phase, the pose is the ragdoll's own.
            if self.last_phase() < Some(crate::Phase::Physics) {
                chunk.prepare_doll(row, self.frame());
            }
            let outward = self.outward();
            chunk
                .doll_mut(row)
                .map(|doll| doll.drive(seconds, |index, drive| drives[index] = drive.converted(&outward)))
        })
    }

    /// Hands back every body after a step of the host's physics. If one is refused, none is taken.
    pub fn set_ragdoll_bodies(&self, object: Object, bodies: &[BodyState]) -> Result<()> {
        let inward = self.inward();
        self.write(object, |chunk, row| chunk.doll_mut(row)?.set_bodies(bodies.iter().map(|it| it.converted(&inward))))
    }

    /// Appends the bodies of an object's ragdoll, if it is simulated.
    pub fn ragdoll_bodies(&self, object: Object, bodies: &mut Vec<BodyState>) -> Result<()> {
        self.read(object, |chunk, row| {
            chunk.doll(row).map(|doll| bodies.extend(doll.body_states().map(|it| it.converted(&self.outward()))))
        })
    }
}
