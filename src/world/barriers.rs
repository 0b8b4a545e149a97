//! The steps that need the whole world. Each runs on one thread, before or after the ranges of its phase.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::World;
use super::chunk::Chunk;
use crate::base::asset::AssetType;
use crate::base::features;
use crate::base::frame::Phase;
use crate::{Colliders, CreatureRig, Flock, InteractionSet, Mind, Ragdoll};

pub(super) type Step = fn(&mut World);

pub(super) struct Barrier {
    pub phase: Phase,
    /// The kind of component without which it is never needed.
    component: &'static str,
    is_needed: fn(&mut World) -> bool,
    pub before: Option<Step>,
    pub after: Option<Step>,
}

/// In the order that they run.
static BARRIERS: [Option<Barrier>; 6] = [
    barrier::<Mind>(Phase::Decide, |world| world.storage.any(Chunk::has_minds), Some(World::look_around), None),
    barrier::<Flock>(
        Phase::Decide,
        |world| world.storage.any(Chunk::has_herds),
        Some(World::begin_flocking),
        Some(World::end_flocking),
    ),
    barrier::<InteractionSet>(
        Phase::Match,
        |world| world.storage.any(Chunk::has_participants),
        Some(World::begin_matching),
        Some(World::end_matching),
    ),
    barrier::<Ragdoll>(Phase::Physics, World::ragdolls_may_meet, Some(World::simulate_groups), None),
    barrier::<Colliders>(
        Phase::Secondary,
        |world| world.storage.any(Chunk::has_borrowers),
        Some(World::offer_loans),
        None,
    ),
    barrier::<CreatureRig>(Phase::Output, |_| true, None, Some(World::carry_catches)),
];

/// None if the build leaves the component out.
const fn barrier<Component: AssetType>(
    phase: Phase,
    is_needed: fn(&mut World) -> bool,
    before: Option<Step>,
    after: Option<Step>,
) -> Option<Barrier> {
    let component = Component::KIND;
    if features::of_kind(component).is_built {
        Some(Barrier { phase, component, is_needed, before, after })
    } else {
        None
    }
}

/// Some of the barriers, a bit each.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Barriers(u8);

impl Barriers {
    fn each(self) -> impl Iterator<Item = (u8, &'static Barrier)> {
        let all = BARRIERS.iter().enumerate().filter_map(|(index, barrier)| Some((1 << index, barrier.as_ref()?)));
        all.filter(move |(bit, _)| self.0 & bit != 0)
    }

    fn filter(self, mut keep: impl FnMut(&Barrier) -> bool) -> Self {
        Self(self.each().filter(|(_, barrier)| keep(barrier)).map(|(bit, _)| bit).sum())
    }

    pub fn of(self, phase: Phase) -> impl Iterator<Item = &'static Barrier> {
        self.each().map(|(_, barrier)| barrier).filter(move |barrier| barrier.phase == phase)
    }

    /// Whether every range must end one phase before any begins the next.
    pub fn divide(self, phase: Phase, next: Phase) -> bool {
        self.of(phase).any(|barrier| barrier.after.is_some()) || self.of(next).any(|barrier| barrier.before.is_some())
    }
}

/// The barriers whose component a world has ever had, so that a frame looks for users of no others.
#[derive(Debug, Default)]
pub(super) struct SeenBarriers(AtomicU8);

impl SeenBarriers {
    pub fn note(&self, component: &str) {
        self.0.fetch_or(Barriers(u8::MAX).filter(|barrier| barrier.component == component).0, Relaxed);
    }
}

impl World {
    pub(super) fn needed_barriers(&mut self, phases: &[Phase]) -> Barriers {
        let seen = Barriers(*self.seen_barriers.0.get_mut());
        seen.filter(|barrier| phases.contains(&barrier.phase) && (barrier.is_needed)(self))
    }
}
