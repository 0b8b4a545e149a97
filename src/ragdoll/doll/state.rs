//! What a ragdoll senses, for the host's scripts and for graphs.

use glam::{DVec3, Vec3};

use super::{Doll, Stage};
use crate::base::axes::AxisMap;
use crate::base::name::NameId;
use crate::object::ragdoll_behavior::RagdollBehavior;
use crate::ragdoll::control::{Senses, Support};

/// Seconds of calm after which a standing body counts as steady.
const STEADY_AFTER: f32 = 0.3;
/// In legs: how far the centre of mass can be outside the feet before no step can save it.
const PAST_SAVING: f32 = 0.42;

/// What a ragdoll is doing, and what it senses. All but `behavior`, `active` and `hit` are 0 unless it is `simulated`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RagdollState {
    /// What it was last asked to do. After getting up it is `Animated`.
    pub behavior: RagdollBehavior,
    /// Whether it changes the pose, or is about to.
    pub active: bool,
    /// Whether its bodies are in a physics world.
    pub simulated: bool,
    /// Its centre of mass, while it is simulated.
    pub center: DVec3,
    /// The velocity of that.
    pub velocity: Vec3,
    /// The speed that pushes have just given the whole body. It holds for two frames.
    pub hit: f32,
    /// How far from its feet it would have to press the ground to stop. It is 0 while it is in balance.
    pub imbalance: f32,
    /// The radians by which its chest leans from upright.
    pub tilt: f32,
    /// The seconds for which no body has moved faster than 0.3 m/s.
    pub still: f32,
    /// Whether a foot is in the air for a step.
    pub stepping: bool,
    /// Whether it stands calmly on both feet, ready to be animated again.
    pub steady: bool,
    /// Whether it is past saving itself by a step, or has fallen.
    pub falling: bool,
    /// Whether its trunk or head is on the ground.
    pub down: bool,
    /// Whether its chest faces up rather than down.
    pub face_up: bool,
}

impl RagdollState {
    pub(crate) fn converted(self, map: &AxisMap) -> Self {
        Self {
            center: map.position(self.center),
            velocity: map.vector(self.velocity),
            hit: map.length(self.hit),
            imbalance: map.length(self.imbalance),
            ..self
        }
    }

    /// The parameters that a graph gets if it declares them, in metres.
    pub(crate) fn parameters(&self) -> [(NameId, f32); 11] {
        [
            (const { NameId::of("ragdoll_active") }, self.active.into()),
            (const { NameId::of("ragdoll_hit") }, self.hit),
            (const { NameId::of("ragdoll_speed") }, self.velocity.length()),
            (const { NameId::of("ragdoll_imbalance") }, self.imbalance),
            (const { NameId::of("ragdoll_tilt") }, self.tilt),
            (const { NameId::of("ragdoll_still") }, self.still),
            (const { NameId::of("ragdoll_stepping") }, self.stepping.into()),
            (const { NameId::of("ragdoll_steady") }, self.steady.into()),
            (const { NameId::of("ragdoll_falling") }, self.falling.into()),
            (const { NameId::of("ragdoll_down") }, self.down.into()),
            (const { NameId::of("ragdoll_face_up") }, self.face_up.into()),
        ]
    }
}

impl Doll {
    pub fn state(&self) -> RagdollState {
        let active = self.stage != Stage::Off || self.behavior != RagdollBehavior::Animated;
        let mut state = RagdollState { behavior: self.behavior, active, hit: self.hit.0, ..RagdollState::default() };
        if self.stage != Stage::Simulating {
            return state;
        }
        let (senses, parts) = (Senses::of(&self.bodies, &self.links), self.ragdoll.anatomy.as_ref().ok());
        let chest = &self.links[parts.map_or(0, |parts| parts.chest)];
        (state.simulated, state.still) = (true, self.still);
        (state.center, state.velocity) = (self.origin + senses.center.as_dvec3(), senses.velocity);
        state.tilt = libm::acosf((chest.motion.rotation * Vec3::Y).y.clamp(-1.0, 1.0));
        state.face_up = (chest.motion.rotation * Vec3::Z).y > 0.0;
        let trunk = parts.into_iter().flat_map(|parts| [Some(parts.chest), parts.belly, parts.head]).flatten();
        // A standing body that leans on a wall is not down.
        let touches = trunk.chain([0]).any(|body| self.links[body].touching);
        state.falling = state.tilt > 1.2;
        if let Some(parts) = parts {
            let support = Support::of(parts, &self.bodies, &self.links, &senses);
            state.imbalance = support.outside(support.capture);
            state.falling |=
                support.height < 0.72 * support.leg || support.outside(senses.center) > PAST_SAVING * support.leg;
            state.stepping = self.stepper.swinging.is_some();
            let balances = matches!(self.acting, RagdollBehavior::Balance | RagdollBehavior::Stagger);
            let calm = if balances { self.stepper.calm } else { self.still };
            state.steady = calm > STEADY_AFTER && !state.falling && state.imbalance == 0.0;
        }
        state.down = touches && (state.falling || parts.is_none());
        state
    }
}
