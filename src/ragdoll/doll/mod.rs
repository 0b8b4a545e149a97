//! One object's ragdoll: what it has been asked to do, and its bodies while they are simulated.
//!
//! A frame [prepares](Doll::prepare) it from the animated pose, [controls](Doll::control) it before each step of a
//! physics engine, and [shows](Doll::show) the result.

mod drive;
mod inspect;
mod link;
mod prepare;
mod rise;
mod save;
mod show;
mod state;

use std::sync::Arc;

use glam::{DVec3, Vec3};

pub use self::link::RagdollPart;
pub(super) use self::link::{Link, Touch};
use self::rise::Rise;
pub use self::state::RagdollState;
use super::body::Body;
use super::control::Stepper;
use super::{Ragdoll, RagdollController, RagdollPhysics};
use crate::base::asset::{Asset, AssetType};
use crate::base::error::{Result, ensure};
use crate::base::features::RagdollBox;
use crate::base::limits::MAX_RAGDOLL_PUSHES;
use crate::base::transform::WorldTransform;
use crate::object::Posture;
use crate::object::edits::Edits;
use crate::object::ragdoll_behavior::RagdollBehavior;

/// The store.
pub(crate) type Dolls = Option<RagdollBox<Doll>>;

/// Where an object stands in this frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stand {
    pub base: WorldTransform,
    /// Whether the ragdoll may move the base.
    pub is_free: bool,
    pub teleported: bool,
    /// On its own clock.
    pub dt: f32,
    /// What its level of detail leaves of a ragdoll that is only for show.
    pub fade: f32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Off,
    /// It has seen one animated pose. The next gives the velocities.
    Watching,
    Simulating,
    /// A get-up clip plays.
    Rising,
}

#[derive(Clone, Copy, Debug)]
struct Push {
    body: u8,
    impulse: Vec3,
    point: Option<DVec3>,
}

#[derive(Debug)]
pub(crate) struct Doll {
    stage: Stage,
    /// Whether a frame has anything to do.
    busy: bool,
    pub(super) ragdoll: Arc<Ragdoll>,
    /// By task.
    controllers: [Option<Arc<RagdollController>>; 2],
    physics: RagdollPhysics,
    behavior: RagdollBehavior,
    /// The last behaviour that moved the whole body. It carries on while the animation fades back in.
    acting: RagdollBehavior,
    /// What the graph asked for when it was last heard.
    wished: Option<RagdollBehavior>,
    pushes: Vec<Push>,
    /// The metres a second that the latest pushes gave the whole body, and the frames for which that is still news.
    hit: (f32, u8),
    /// The bodies' places count from here.
    pub(super) origin: DVec3,
    pub(super) scale: f32,
    /// As of the end of the last frame, to follow a teleport.
    base: WorldTransform,
    /// The ragdoll's, at the object's scale. Derived.
    pub(super) bodies: Vec<Body>,
    pub(super) links: Vec<Link>,
    /// The frame that it was last prepared for, its length, and how much of that is not yet simulated.
    prepared: u64,
    pub(super) dt: f32,
    pub(super) left: f32,
    stepper: Stepper,
    rise: Rise,
    /// Seconds for which it has hardly moved, and for which it has not moved visibly at all.
    still: f32,
    resting: f32,
    /// Seconds for which it has been limp, with its centre of mass nearly still.
    slow: f32,
    /// For each joint that no body moves, its rotation when the body that carries it went slack.
    held: Vec<glam::Quat>,
    /// What the built-in back end keeps: the contacts that pressed, and the solids that were near.
    pub(super) contacts: Vec<Touch>,
    pub(super) solids: Vec<(u64, WorldTransform)>,
    edits: Edits,
}

impl Doll {
    /// Gives an object a ragdoll, in place of any other. The host's choice of physics carries over.
    pub fn set(store: &mut Dolls, ragdoll: Arc<Ragdoll>, posture: &mut Posture) -> Result<()> {
        posture.skeleton.check_layout(&ragdoll.skeleton, format_args!("ragdoll \"{}\"", ragdoll.name))?;
        let usual = if cfg!(feature = "physics") { RagdollPhysics::BuiltIn } else { RagdollPhysics::Host };
        store.iter_mut().for_each(|old| old.release(posture));
        let mut doll = Self {
            stage: Stage::Off,
            busy: false,
            controllers: [None, None],
            physics: store.as_ref().map_or(usual, |old| old.physics),
            behavior: RagdollBehavior::Animated,
            acting: RagdollBehavior::Animated,
            wished: None,
            pushes: Vec::new(),
            hit: (0.0, 0),
            origin: DVec3::ZERO,
            scale: 1.0,
            base: WorldTransform::IDENTITY,
            bodies: Vec::new(),
            links: vec![Link::default(); ragdoll.bodies.len()],
            prepared: 0,
            dt: 0.0,
            left: 0.0,
            stepper: Stepper::default(),
            rise: Rise::default(),
            still: 0.0,
            resting: 0.0,
            slow: 0.0,
            held: Vec::new(),
            contacts: Vec::new(),
            solids: Vec::new(),
            edits: Edits::default(),
            ragdoll,
        };
        doll.derive();
        *store = Some(RagdollBox::new(doll));
        Ok(())
    }

    /// Takes the ragdoll away, with its controllers, or one controller.
    pub fn remove(store: &mut Dolls, asset: &Asset, posture: &mut Posture) -> Result<()> {
        let hash = asset.content_hash();
        if let Some(mut doll) = store.take_if(|doll| doll.ragdoll.content_hash() == hash) {
            doll.release(posture);
            return Ok(());
        }
        let mut controllers = store.iter_mut().flat_map(|doll| &mut doll.controllers);
        let taken = controllers.find_map(|slot| slot.take_if(|it| it.content_hash() == hash));
        ensure!(taken.is_some(), NotFound, "the object does not have {asset}");
        Ok(())
    }

    pub fn components(&self) -> impl Iterator<Item = Asset> {
        [Asset::from(&self.ragdoll)].into_iter().chain(self.controllers.iter().flatten().map(Asset::from))
    }

    pub fn ragdoll(&self) -> &Arc<Ragdoll> {
        &self.ragdoll
    }

    pub fn set_controller(&mut self, controller: Arc<RagdollController>) -> Result<()> {
        controller.check_fits(&self.ragdoll)?;
        let task = controller.task();
        self.controllers[task as usize] = Some(controller);
        Ok(())
    }

    pub fn set_physics(&mut self, physics: RagdollPhysics) -> Result<()> {
        let exists = cfg!(feature = "physics") || physics == RagdollPhysics::Host;
        ensure!(exists, Unsupported, "this build has no built-in physics: it needs the `physics` feature");
        if std::mem::replace(&mut self.physics, physics) != physics {
            self.contacts.clear();
            self.links.iter_mut().for_each(|link| (link.reset, link.forces) = (true, Default::default()));
        }
        Ok(())
    }

    pub fn set_behavior(&mut self, behavior: RagdollBehavior) -> Result<()> {
        self.ragdoll.check_behavior(behavior)?;
        self.change_to(behavior);
        Ok(())
    }

    /// Follows a graph, whenever that changes its mind.
    #[inline]
    pub fn hear(&mut self, wish: Option<RagdollBehavior>) {
        if std::mem::replace(&mut self.wished, wish) != wish {
            self.change_to(wish.unwrap_or_default());
        }
    }

    fn change_to(&mut self, behavior: RagdollBehavior) {
        if std::mem::replace(&mut self.behavior, behavior) != behavior {
            self.wake();
        }
    }

    /// Sets the bodies at and below a joint.
    pub fn set_part(&mut self, joint: usize, part: RagdollPart) -> Result<()> {
        part.check()?;
        let Ragdoll { skeleton, bindings, name, .. } = &*self.ragdoll;
        skeleton.check_joint(joint)?;
        let is_below = |body: &usize| skeleton.is_within(bindings[*body].joint, joint);
        let mut bodies = (0..bindings.len()).filter(is_below).peekable();
        let joint = &skeleton.joints()[joint].name;
        ensure!(bodies.peek().is_some(), NotFound, "ragdoll \"{name}\" has no body at or below joint \"{joint}\"");
        bodies.for_each(|body| self.links[body].part = part);
        self.wake();
        Ok(())
    }

    /// The impulse and the point are checked already.
    pub fn push(&mut self, joint: usize, impulse: Vec3, point: Option<DVec3>, scale: f32) -> Result<()> {
        self.ragdoll.skeleton.check_joint(joint)?;
        let room = self.pushes.len() < MAX_RAGDOLL_PUSHES;
        ensure!(room, LimitExceeded, "at most {MAX_RAGDOLL_PUSHES} pushes can wait for a frame");
        self.pushes.push(Push { body: self.ragdoll.body_of(joint) as u8, impulse, point });
        let speed = impulse.length() / (self.ragdoll.mass() * scale * scale * scale);
        self.hit = ((self.hit.0 + speed).min(1e6), 2);
        self.wake();
        Ok(())
    }

    pub(super) fn wake(&mut self) {
        (self.busy, self.still, self.resting) = (true, 0.0, 0.0);
    }

    #[inline]
    pub fn is_busy(&self) -> bool {
        self.busy
    }

    /// Whether a behaviour has the whole body, or is still handing it back.
    #[inline]
    pub fn moves_whole_body(&self) -> bool {
        self.stage == Stage::Rising || [self.behavior, self.acting] != [RagdollBehavior::Animated; 2]
    }

    /// Whether the built-in back end moves it.
    #[inline]
    pub fn is_simulated_here(&self) -> bool {
        self.stage == Stage::Simulating && self.physics == RagdollPhysics::BuiltIn
    }

    /// Gives back the joints that it wrote in the last frame, unless something has written them since.
    #[inline]
    pub fn release(&mut self, posture: &mut Posture) {
        self.edits.undo(&mut posture.pose);
    }

    /// Rebuilds what follows from the ragdoll and the scale, and makes room for all that a frame can need.
    fn derive(&mut self) {
        self.bodies.clear();
        self.bodies.extend(self.ragdoll.bodies.iter().map(|body| body.scaled(self.scale)));
        self.edits.fit(self.ragdoll.skeleton.joint_count(), self.ragdoll.joints.len());
        self.held.resize(self.ragdoll.carriers.len(), glam::Quat::IDENTITY);
        self.pushes.reserve(MAX_RAGDOLL_PUSHES - self.pushes.len());
    }
}

impl Ragdoll {
    /// Refuses a behaviour that it lacks the bodies or the clips for.
    pub(crate) fn check_behavior(&self, behavior: RagdollBehavior) -> Result<()> {
        match behavior {
            RagdollBehavior::Animated | RagdollBehavior::Limp | RagdollBehavior::Powered => {}
            RagdollBehavior::GetUp => {
                ensure!(!self.get_ups.is_empty(), Mismatch, "ragdoll \"{}\" has no get_up clips", self.name);
            }
            _ => return self.human().map(drop).map_err(|error| error.within(behavior.name())),
        }
        Ok(())
    }
}
